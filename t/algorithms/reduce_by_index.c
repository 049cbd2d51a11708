/* jp_reduce_by_index. */
#include "t/harness/harness.h"

/* Some are out of range, on both sides. */
static int32_t *random_indices(size_t n, size_t bins, enum spread spread)
{
    int32_t *indices = (int32_t *)random_labels(n, bins, spread);
    for (size_t i = 0; i < n; i++)
        if (random_below(20) == 0)
            indices[i] = (int32_t[]){-1, bins, INT32_MIN, INT32_MAX, indices[i] + (1 << 24)}[random_below(5)];
    return indices;
}

struct bins_case {
    const char *name;
    struct operation operation;
    const jp_type *index_type;
    bool is_counted;
};

/* The operands' items are the values in order of bin, so that each bin is a span of them. */
static void check_bins(const struct bins_case *row, size_t n, size_t bins, enum spread spread)
{
    int32_t *indices = random_indices(n, bins, spread);
    struct layout layout = {.count = bins, .spans = room((bins + 1) * sizeof(struct span))};
    for (size_t i = 0; i < n; i++)
        layout.spans[(uint32_t)indices[i] < bins ? (size_t)indices[i] : bins].end++;
    for (size_t bin = 0, begin = 0; bin <= bins; bin++) {
        size_t length = layout.spans[bin].end;
        layout.spans[bin] = (struct span){begin, begin};
        begin += length;
    }
    uint32_t *places = room(n * sizeof *places);
    for (size_t i = 0; i < n; i++)
        places[i] = layout.spans[(uint32_t)indices[i] < bins ? (size_t)indices[i] : bins].end++;

    struct operands operands = random_operands_of(row->operation, n);
    const jp_type *type = operands.type;
    jp_view out = output(type, bins);
    struct extent size = random_extent(n, row->is_counted, 2 * many(type->size));
    void *keys = converted(row->index_type, JP_I32, indices, n);
    /* Only the values have the count, which a sort of the indices must still heed. */
    MUST(jp_reduce_by_index(ctx,
                            row->is_counted ? partly_filled(row->index_type, keys, n, size.capacity)
                                            : input(row->index_type, keys, n),
                            input_of(type, gathered(type, operands.items, places, n), size), out,
                            size.capacity, bins, operands.combine, operands.init));
    void *wanted = unwritten(type, bins);
    reduce_spans(&operands, layout, wanted);
    EXPECT(out, wanted);
}

static void check_case(const struct bins_case *row)
{
    size_t size = operand_type(row->operation)->size, most = many(size < 16 ? 16 : size);
    FOR_FEW_SIZES (n, size) {
        check_bins(row, n, 0, EVEN);
        for (size_t bins = 1; bins < 4 * most; bins = bins * 23 + random_below(9))
            check_bins(row, n, bins, random_below(SPREAD_COUNT));
        for (enum spread spread = 0; spread < SPREAD_COUNT; spread++)
            check_bins(row, n, most, spread);
    }
}

/* The two that go in order share a sort's kernels. */
static const struct bins_case main_cases[] = {{"by atomics", BUILTIN(sum, I64, true), JP_I32, false},
                                              {"in order", INTERVALS(12, true), JP_I32, false}},
                              cases[] = {{"min of i8", BUILTIN(min, I8, false), JP_I64, false},
                                         {"max of u64", BUILTIN(max, U64, false), JP_I128, false},
                                         {"and of u32", BUILTIN(and, U32, true), JP_U32, false},
                                         {"xor of u16", BUILTIN(xor, U16, false), JP_I32, false},
                                         {"min of f32", BUILTIN(min, F32, false), JP_I32, false},
                                         {"1 KiB with no init", INTERVALS(1024, false), JP_I32, false}};

TEST_EACH(combines_each_bin, EVERYWHERE, main_cases)
{
    check_case(row);
}

TEST_EACH(takes_other_operators_and_types, SPREAD, cases)
{
    check_case(row);
}

static const struct bins_case counted_cases[] = {{"by atomics", BUILTIN(sum, I32, false), JP_I32, true},
                                                 {"in order", INTERVALS(12, true), JP_I32, true},
                                                 {"floats", BUILTIN(sum, F32, false), JP_I32, true}};

TEST_EACH(takes_counted_values, SPREAD, counted_cases)
{
    check_case(row);
}

TEST(sums_to_minus_zero_only_from_minus_zeros, SPREAD)
{
    jp_view out = output(JP_F32, 4);
    MUST(jp_reduce_by_index(ctx, INPUT(JP_I32, int32_t, 0, 1, 3, 0, 1, 3),
                            INPUT(JP_F32, float, -0.0F, -0.0F, 2, -0.0F, 0, -2), out, 6, 4, JP_SUM, JP_NONE));
    EXPECT_ITEMS(out, float, -0.0F, 0, 0, 0);
}

/* The sort of the indices gets the values' count. */
TEST(indices_need_no_room_for_a_count, ON_FIBERS | IN_TURN)
{
    jp_view indices, larger = INPUT(JP_I32, int32_t, 1, 0, 1, 0);
    larger = jp_map_n(repeated(&(jp_type){.size = sizeof larger}, &larger, 16), 16, JP_MAX, JP_I32);
    do {
        indices = larger;
        larger = jp_permute(indices, jp_counting(0, JP_I32));
    } while (jp_result_type(ctx, &larger, 1, JP_IDENTITY, false, &(const jp_type *){NULL}) == JP_OK);
    jp_view values = jp_counted(jp_counting(5, JP_I32), count_on_device(3)), out = output(JP_I32, 2);
    MUST(jp_reduce_by_index(ctx, indices, jp_zip(&values, 1, NULL), jp_zip(&out, 1, NULL), 4, 2, JP_SUM,
                            JP_NONE));
    EXPECT_ITEMS(out, int32_t, 6, 12);
}

TEST_EACH(has_more_bins_than_a_thread_can_copy, ON_CPU, main_cases)
{
    for (enum spread spread = 0; spread < SPREAD_COUNT; spread++)
        check_bins(row, 600000, 300000, spread);
}

/* The lone item in a far bin is where no sample looks. */
TEST(finds_the_few_bins_in_use, ON_CPU)
{
    enum { N = 600000, BINS = 300000 };
    for (int has_stray = 0; has_stray < 2; has_stray++) {
        int32_t *indices = room(N * sizeof *indices);
        float *values = room(N * sizeof *values), *wanted = room(BINS * sizeof *wanted);
        for (size_t i = 0; i < N; i++) {
            indices[i] = i != N - 99 ? 200000 + (int32_t)random_below(3000) : has_stray ? 5 : 199990;
            wanted[indices[i]] += values[i] = (float)random_below(9);
        }
        jp_view out = output(JP_F32, BINS);
        MUST(jp_reduce_by_index(ctx, input(JP_I32, indices, N), input(JP_F32, values, N), out, N, BINS,
                                JP_SUM, JP_NONE));
        EXPECT(out, wanted);
    }
}

TEST(float_sums_repeat_their_bits, ON_CPU | ON_GPU)
{
    size_t n = very_many();
    jp_view values = input(JP_F32, mixed_magnitudes(n), n);
    for (size_t bins = 5; bins < 1000000; bins *= 200) {
        jp_view indices = input(JP_I32, random_indices(n, bins, ZIPF), n), out = output(JP_F32, bins);
        REPEATS_ITS_BITS(jp_reduce_by_index(ctx, indices, values, out, n, bins, JP_SUM, JP_NONE), out);
    }
    jp_view out = output(JP_F32, 5);
    MUST(jp_reduce_by_index(ctx, INPUT(JP_I32, int32_t, 0, 2, 0, 2, 3, 3, 4, 4, 4),
                            INPUT(JP_F32, float, -0.0f, 1, -0.0f, INFINITY, -0.0f, 0, 2, -2, -0.0f), out, 9,
                            5, JP_SUM, JP_NONE));
    EXPECT_ITEMS(out, float, -0.0f, 0, INFINITY, 0, 0);
}

TEST(has_more_bins_than_its_indices_reach, ON_CPU | ON_GPU | ON_COMPILERS)
{
    enum { BINS = 200000 };
    jp_view out = output(JP_F64, BINS);
    MUST(jp_reduce_by_index(ctx, INPUT(JP_I16, int16_t, 32767, -1, 3, -32768, 32767),
                            INPUT(JP_F32, float, 1, 2, 4, 8, 16), out, 5, BINS, JP_SUM, JP_NONE));
    double *wanted = room(BINS * sizeof *wanted);
    wanted[3] = 4;
    wanted[32767] = 17;
    EXPECT(out, wanted);
}

TEST(refuses_bad_arguments, ON_CPU)
{
    jp_view ints = INPUT(JP_I32, int32_t, 0, 1), floats = INPUT(JP_F32, float, 0, 1), out = output(JP_I32, 2);
    FAILS(JP_ERROR_TYPE, jp_reduce_by_index(ctx, floats, ints, out, 2, 2, JP_SUM, JP_NONE),
          "jp_reduce_by_index: indices", "f32");
    FAILS(JP_ERROR_TYPE, jp_reduce_by_index(ctx, ints, floats, out, 2, 2, JP_SUM, JP_NONE), "values", "f32");
    FAILS(JP_ERROR_ARGUMENT, jp_reduce_by_index(ctx, ints, ints, out, 2, 2, JP_MINUS, JP_NONE), "associate");
    FAILS(JP_ERROR_ARGUMENT, jp_reduce_by_index(ctx, ints, ints, out, 2, 2, JP_SUM, out), "init", "overlaps");
    FAILS(JP_ERROR_LIMIT, jp_reduce_by_index(ctx, ints, ints, out, 2, -1, JP_SUM, JP_NONE), "bins",
          "negative");
}
