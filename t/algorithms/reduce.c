/* jp_reduce. */
#include "t/harness/combining.h"
#include "t/harness/harness.h"
#include "t/harness/vendor.h"

static void check_builtin(const jp_type *type, const char *op, bool with_init)
{
    FOR_SIZES (n, type->size) {
        void *items = random_operands(type, n, op), *init = with_init ? random_operands(type, 1, op) : NULL;
        jp_view out = output(type, 1);
        MUST(jp_reduce(ctx, input(type, items, n), out, n, jp_builtin_op(op),
                       init ? jp_constant(init, type) : JP_NONE));
        EXPECT(out, item_at(type, running_totals(type, items, n, op, init), n));
    }
}

TEST(sums_around_every_tile_size, EVERYWHERE)
{
    FOR_ALL_TILES (n)
        try_algorithm(algorithm_named("jp_reduce"), n);
}

TEST_EACH(sums_every_number, SPREAD, numbers)
{
    check_builtin(row->type, row->type == JP_BOOL ? "or" : "sum", (row - numbers) % 2);
}

TEST_EACH(has_each_builtin_and_its_identity, SPREAD, builtin_cases)
{
    check_builtin(row->type, row->op, false);
}

static void check_intervals(const jp_type *type, bool with_init)
{
    FOR_SIZES (n, type->size) {
        void *items = unit_intervals(type, n + 1);
        jp_view in = input(type, item_at(type, items, with_init), n), out = output(type, 1);
        MUST(jp_reduce(ctx, in, out, n, join_intervals(), with_init ? input(type, items, 1) : JP_NONE));
        if (n > 0 || with_init)
            EXPECT(out, item_at(type, joined_intervals(type, n + 1), n + with_init - 1));
    }
}

TEST(keeps_order_and_sees_no_junk, EVERYWHERE)
{
    check_intervals(interval_type(8), false);
}

TEST_EACH(takes_init_once_on_the_left, SPREAD, interval_cases)
{
    if (row->bytes > 1024)
        skip_if_light();
    check_intervals(interval_type(row->bytes), true);
}

TEST(composes_functions_left_first, EVERYWHERE)
{
    size_t n = device.kind & (ON_CPU | ON_GPU) ? 1000000 : 100000;
    affine *items = repeated(&affine_type, &(affine){1, 0}, n), result;
    items[n / 7] = (affine){2, 1};
    items[n / 2 + 1] = (affine){3, 0};
    items[n - 2] = (affine){1, 5};
    MUST(jp_reduce(ctx, input(&affine_type, items, n), jp_result(&result, &affine_type), n, COMPOSE_AFFINE,
                   JP_NONE));
    SAME(result.a, 6);
    SAME(result.b, 8);
}

TEST(leaves_an_empty_result_unwritten, SPREAD)
{
    affine result = {7, 9};
    MUST(jp_reduce(ctx, jp_array(NULL, &affine_type), jp_result(&result, &affine_type), 0, COMPOSE_AFFINE,
                   JP_NONE));
    CHECK(result.a == 7 && result.b == 9);
}

TEST(sums_from_any_offset, EVERYWHERE)
{
    size_t n = 10001;
    inputs_end_at_guard = false;
    jp_view ones = input(JP_I16, repeated(JP_I16, &(int16_t){1}, n + 8), n + 8);
    for (size_t offset = 0; offset < 8; offset++) {
        int16_t sum = 0;
        MUST(jp_reduce(ctx, jp_array(address(ones) + 2 * offset, JP_I16), jp_result(&sum, JP_I16), n, JP_SUM,
                       JP_NONE));
        SAME(sum, 10001);
    }
}

static const struct {
    const char *name;
    const jp_type *from, *to;
    double item, count;
} accumulators[] = {{"u8 into u32", JP_U8, JP_U32, 255, 20001},
                    {"bool into u64", JP_BOOL, JP_U64, 1, 20001},
                    {"i32 into f64", JP_I32, JP_F64, -2147483647, 20001},
                    {"f16 into f32", JP_F16, JP_F32, 60000, 256},
                    {"f16 carried in f32", JP_F16, JP_F16, 1 + 0x1p-10, 20001},
                    {"bf16 carried in f32", JP_BF16, JP_BF16, 1 + 0x1p-7, 20001}};

TEST_EACH(accumulates_in_the_type_of_the_output, SPREAD, accumulators)
{
    size_t n = (size_t)row->count;
    jp_view in = input(row->from, repeated(row->from, REALS(row->from, row->item), n), n),
            out = output(row->to, 1);
    MUST(jp_reduce(ctx, in, out, n, JP_SUM, JP_NONE));
    EXPECT(out, REALS(row->to, row->item * row->count));
}

TEST(adds_to_its_own_output, SPREAD)
{
    size_t n = many(4);
    uint32_t *items = random_items(JP_U32, n), *totals = running_totals(JP_U32, items, n, "sum", NULL);
    jp_view in = input(JP_U32, items, n), total = INPUT(JP_U32, uint32_t, 5);
    MUST(jp_reduce(ctx, in, total, n, JP_SUM, total));
    MUST(jp_reduce(ctx, in, total, n, JP_SUM, total));
    EXPECT_ITEMS(total, uint32_t, 5 + 2 * totals[n]);
}

static const struct extreme_case {
    const char *name;
    const jp_op *op, *arg_op;
    const jp_type *type;
    double best;
} extremes[] = {{"min of f32", &JP_MIN, &JP_ARG_MIN, JP_F32, -INFINITY},
                {"max of f64", &JP_MAX, &JP_ARG_MAX, JP_F64, 9},
                {"max of f16", &JP_MAX, &JP_ARG_MAX, JP_F16, INFINITY}};

TEST_EACH(any_nan_wins, SPREAD, extremes)
{
    size_t n = many(8), places[] = {0, 1, 64, n / 2, n - 1};
    for (size_t i = 0; i < COUNT(places); i++) {
        void *items = random_operands(row->type, n, "sum");
        set_real(row->type, items, n / 3, row->best);
        set_real(row->type, items, places[i], i % 2 ? NAN : -NAN);
        jp_view out = output(row->type, 1);
        MUST(jp_reduce(ctx, input(row->type, items, n), out, n, *row->op, JP_NONE));
        CHECK(isnan(real_at(row->type, fetch(out), 0)));
    }
}

static void check_arg(const struct extreme_case *row, const void *items, size_t n, uint64_t wanted)
{
    jp_type indexed = jp_indexed_type(row->type);
    uint64_t result[2];
    MUST(jp_reduce(ctx, jp_indexed(input(row->type, items, n)), jp_result(result, &indexed), n, *row->arg_op,
                   JP_NONE));
    SAME(result[0], wanted);
    CHECK(memcmp(&result[1], item_at(row->type, items, wanted), row->type->size) == 0);
}

TEST_EACH(picks_the_first_nan_or_else_the_first_best, SPREAD, extremes)
{
    size_t n = many(16);
    void *items = random_operands(row->type, n, "sum");
    const struct {
        size_t place;
        double value;
        size_t wanted;
    } steps[] = {{n - 1, row->best, n - 1}, {n / 3, row->best, n / 3}, {n / 3 + 1, row->best, n / 3},
                 {n - 2, NAN, n - 2},       {n / 2, NAN, n / 2},       {0, row->best, n / 2}};
    for (size_t i = 0; i < COUNT(steps); i++) {
        set_real(row->type, items, steps[i].place, steps[i].value);
        check_arg(row, items, n, steps[i].wanted);
    }
    check_arg(row, REALS(row->type, INFINITY), 1, 0);
    check_arg(row, REALS(row->type, -INFINITY, -INFINITY), 2, 0);
}

TEST_EACH(of_zeros_or_nans_the_first_stays, SPREAD, extremes)
{
    size_t n = many(8), places[] = {0, 5, 700, n / 2, n - 40};
    for (size_t i = 0; i < 2 * COUNT(places); i++) {
        size_t first = places[i / 2];
        double twin = copysign(i % 2 ? NAN : 0, i / 2 % 2 ? 1 : -1);
        void *items = room(n * row->type->size);
        for (size_t k = 0; k < n; k++)
            set_real(row->type, items, k, k < first ? -row->best : k == first ? twin : -twin);
        jp_view out = output(row->type, 1);
        MUST(jp_reduce(ctx, input(row->type, items, n), out, n, *row->op, JP_NONE));
        /* Halves are compared as floats, and NVIDIA's conversions give one NaN for all. */
        if (!(row->type == JP_F16 && isnan(twin) && is_cuda()))
            CHECK(signbit(real_at(row->type, fetch(out), 0)) == signbit(twin));
        jp_view kept = input(row->type, item_at(row->type, items, first), 1), wanted = output(row->type, 1);
        if (row->type == JP_F16) {
            float wide;
            MUST(jp_copy(ctx, kept, jp_result(&wide, JP_F32), 1));
            kept = jp_map(input(JP_F32, &wide, 1), JP_IDENTITY, JP_F16);
        }
        MUST(jp_copy(ctx, kept, wanted, 1));
        EXPECT(out, fetch(wanted));
        check_arg(row, items, n, first);
    }
}

TEST(gives_the_same_bits_on_every_run, EVERYWHERE)
{
    size_t n = heavy_or(1 << 24, many(4));
    jp_view in = input(JP_F32, mixed_magnitudes(n), n);
    uint32_t bits[2];
    MUST(jp_set_deterministic(ctx, true));
    for (size_t run = 0; run < heavy_or(100, 4); run++) {
        MUST(jp_reduce(ctx, in, jp_result(&bits[run > 0], JP_F32), n, JP_SUM, JP_NONE));
        SAME(bits[run > 0], bits[0]);
    }
}

TEST(gives_the_same_bits_at_any_alignment, EVERYWHERE)
{
    size_t n = many(4);
    const float *items = mixed_magnitudes(n);
    jp_view room = output(JP_F32, n + 3);
    uint32_t bits[2];
    for (size_t offset = 0; offset < 4; offset++) {
        jp_view in = jp_array(address(room) + offset * sizeof *items, JP_F32);
        MUST(jp_copy(ctx, input(JP_F32, items, n), in, n));
        MUST(jp_reduce(ctx, in, jp_result(&bits[offset > 0], JP_F32), n, JP_SUM, JP_NONE));
        SAME(bits[offset > 0], bits[0]);
    }
    fetch(room);
}

/* Items of 48 bytes have ways of their own to be read from such an address, and to be shuffled. */
TEST(keeps_the_order_of_large_items_that_lie_between_vectors, ON_FIBERS | ON_GPU)
{
    size_t n = many(48);
    const jp_type *type = &(jp_type){.name = "interval",
                                     .source = "typedef struct { _Alignas(8) uint32_t words[12]; } interval;",
                                     .size = 48,
                                     .align = 8};
    const char *joined = joined_intervals(type, n);
    jp_view room = output(type, n + 1), out = output(type, 1);
    for (size_t offset = 0; offset <= 8; offset += 8) {
        jp_view in = jp_array(address(room) + offset, type);
        MUST(jp_copy(ctx, input(type, unit_intervals(type, n), n), in, n));
        MUST(jp_reduce(ctx, in, out, n, join_intervals(), JP_NONE));
        EXPECT(out, joined + (n - 1) * type->size);
    }
    fetch(room);
}

/* A graph takes two launches where a plain call takes one. */
TEST(gives_the_same_bits_in_a_graph, ON_EMULATOR | ON_GPU)
{
    size_t n = many(4);
    jp_view in = input(JP_F32, mixed_magnitudes(n), n), plain = output(JP_F32, 1),
            replayed = output(JP_F32, 1);
    void *stream = use_new_stream();
    uint64_t before = launches();
    MUST(jp_reduce(ctx, in, plain, n, JP_SUM, JP_NONE));
    SAME(launches() - before, 1);
    const void *wanted = fetch(plain);
    begin_capture(stream);
    MUST(jp_reduce(ctx, in, replayed, n, JP_SUM, JP_NONE));
    replay(end_capture(stream), stream);
    EXPECT(replayed, wanted);
}

TEST(checks_the_state_of_init_even_with_no_items, SPREAD)
{
    jp_view init = jp_map(jp_counting(0, JP_I32), jp_bind_array(jp_expr("s[a]"), NULL, JP_I32), JP_I32);
    FAILS(JP_ERROR_ARGUMENT, jp_reduce(ctx, jp_counting(0, JP_I32), output(JP_I32, 1), 0, JP_SUM, init),
          "init", "NULL");
}

TEST(refuses_what_cannot_combine, SPREAD)
{
    jp_view in = INPUT(JP_I32, int32_t, 1, 2, 3), out = output(JP_I32, 1);
    const jp_op *unfit[] = {&JP_MINUS, &JP_LESS, &JP_GREATER, &JP_EQUAL, &JP_NOT_EQUAL, &JP_IDENTITY};
    for (size_t i = 0; i < COUNT(unfit); i++)
        FAILS(JP_ERROR_ARGUMENT, jp_reduce(ctx, in, out, 3, *unfit[i], JP_NONE), "jp_reduce: combine");
    FAILS(JP_ERROR_TYPE, jp_reduce(ctx, in, out, 3, JP_ARG_MIN, JP_NONE), "combine", "indexed");
    FAILS(JP_ERROR_TYPE, jp_reduce(ctx, in, output(JP_F32, 1), 3, JP_XOR, JP_NONE), "combine", "f32");
    FAILS(JP_ERROR_TYPE, jp_reduce(ctx, in, output(JP_F16, 1), 3, JP_SUM, JP_NONE), "i32", "f16");
    FAILS(JP_ERROR_TYPE, jp_reduce(ctx, in, out, 3, JP_SUM, jp_constant(&(double){1}, JP_F64)), "init", "f64",
          "i32");
    FAILS(JP_ERROR_TYPE, jp_reduce(ctx, output(&affine_type, 3), output(&affine_type, 1), 3, JP_SUM, JP_NONE),
          "combine", "affine");
    FAILS(JP_ERROR_ARGUMENT, jp_reduce(ctx, in, out, 3, JP_SUM, jp_array(NULL, JP_I32)), "init", "NULL");
}
