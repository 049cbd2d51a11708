/* The built-in operators on zips, which work on each field as they would on it alone. */
#include "t/harness/harness.h"

#define ZIP(...) jp_zip((jp_view[]){__VA_ARGS__}, COUNT(((jp_view[]){__VA_ARGS__})), NULL)

enum { TYPES = 3, MOST_TRIPLES = 5, GROUP = 7 };
enum job { REDUCE, SCAN, BY_KEY, BY_SEGMENT, BY_INDEX };

/* The last segment or bin is empty. */
static jp_status accumulate(enum job job, jp_view in, jp_view out, size_t groups, jp_op op)
{
    size_t n = groups * GROUP;
    jp_view group = jp_map(jp_counting(0, JP_U32), jp_expr(text("a / %d", GROUP)), JP_U32);
    jp_view offsets = jp_map(jp_counting(0, JP_U32), jp_expr(text("a * %d", GROUP)), JP_U32);
    switch (job) {
    case REDUCE:
        return jp_reduce(ctx, in, out, n, op, JP_NONE);
    case SCAN:
        return jp_exclusive_scan(ctx, in, out, n, op, JP_NONE);
    case BY_KEY:
        return jp_reduce_by_key(ctx, group, in, jp_discard(JP_U32), out, jp_discard(JP_U32), n, op, JP_EQUAL);
    case BY_SEGMENT:
        return jp_segmented_reduce(ctx, in, out, n, jp_offsets(offsets, groups + 1), op, JP_NONE);
    default:
        return jp_reduce_by_index(ctx, group, in, out, n, groups + 1, op, JP_NONE);
    }
}

static size_t results_of(enum job job, size_t groups)
{
    return job == REDUCE ? 1 : job == SCAN ? groups * GROUP : groups + (job != BY_KEY);
}

static void *expected(enum job job, const jp_type *type, const void *items, size_t groups, const char *op)
{
    if (job == REDUCE || job == SCAN)
        return item_at(type, running_totals(type, items, groups * GROUP, op, NULL),
                       job == SCAN ? 0 : groups * GROUP);
    void *totals = room((groups + 1) * type->size);
    memcpy(item_at(type, totals, groups), running_totals(type, items, 0, op, NULL), type->size);
    for (size_t i = 0, deferred = deferred_count(); i < groups; i++, run_deferred(deferred)) {
        void *running = running_totals(type, item_at(type, items, i * GROUP), GROUP, op, NULL);
        memcpy(item_at(type, totals, i), item_at(type, running, GROUP), type->size);
    }
    return totals;
}

static const struct {
    const char *name;
    enum job job;
    const char *op;
    const jp_type *types[TYPES];
    size_t triples; /* five make an item that is too large for registers */
} accumulations[] = {{"reduce, sum", REDUCE, "sum", {JP_U8, JP_F32, JP_I64}, 1},
                     {"scan, sum", SCAN, "sum", {JP_I16, JP_F64, JP_U32}, 1},
                     {"by key, sum", BY_KEY, "sum", {JP_F32, JP_U8, JP_I32}, 1},
                     {"by segment, sum", BY_SEGMENT, "sum", {JP_I64, JP_F32, JP_U16}, 1},
                     {"by index, sum", BY_INDEX, "sum", {JP_U32, JP_I32, JP_F32}, 1},
                     {"reduce, min", REDUCE, "min", {JP_I8, JP_F16, JP_U64}, 1},
                     {"scan, max", SCAN, "max", {JP_F32, JP_I32, JP_BF16}, 1},
                     {"reduce, and", REDUCE, "and", {JP_BOOL, JP_U16, JP_I64}, 1},
                     {"reduce, max, wide", REDUCE, "max", {JP_I128, JP_F64, JP_I32}, 5},
                     {"scan, min, wide", SCAN, "min", {JP_I128, JP_F64, JP_I32}, 5},
                     {"by key, sum, wide", BY_KEY, "sum", {JP_I128, JP_F64, JP_I32}, 5},
                     {"by segment, max, wide", BY_SEGMENT, "max", {JP_I128, JP_F64, JP_I32}, 5},
                     {"by index, min, wide", BY_INDEX, "min", {JP_I128, JP_F64, JP_I32}, 5}};

static jp_view nested(const jp_view *fields, size_t triples)
{
    jp_view *zips = room(triples * sizeof *zips), borrowed[MOST_TRIPLES];
    for (size_t i = 0; i < triples; i++, fields += TYPES) {
        zips[i] = ZIP(fields[0], ZIP(fields[1], fields[2]));
        borrowed[i] = jp_borrow(&zips[i]);
    }
    return jp_zip(borrowed, triples, NULL);
}

TEST_EACH(one_pass_gives_several_totals, SPREAD | ON_COMPILERS, accumulations)
{
    FOR_FEW_SIZES (groups, 32 * row->triples * GROUP) {
        jp_view in[MOST_TRIPLES * TYPES], out[COUNT(in)];
        void *items[COUNT(in)];
        for (size_t i = 0; i < row->triples * TYPES; i++) {
            const jp_type *type = row->types[i % TYPES];
            items[i] = random_operands(type, groups * GROUP, row->op);
            in[i] = input(type, items[i], groups * GROUP);
            out[i] = output(type, results_of(row->job, groups));
        }
        MUST(accumulate(row->job, nested(in, row->triples), nested(out, row->triples), groups,
                        jp_builtin_op(row->op)));
        for (size_t i = 0; i < row->triples * TYPES; i++)
            EXPECT(out[i], expected(row->job, row->types[i % TYPES], items[i], groups, row->op));
    }
}

/* In f16, 2048 + 1 is 2048, and in u8 the sum would wrap. */
TEST(fields_accumulate_in_the_outputs_types_and_f16_in_f32, SPREAD | ON_COMPILERS)
{
    jp_view halves = input(JP_F16, REALS(JP_F16, 2048, 1, 1, 1, 1), 5), half = output(JP_F16, 5);
    jp_view bytes = INPUT(JP_U8, uint8_t, 200, 200, 200, 200, 200), word = output(JP_U32, 5);
    jp_view start = ZIP(jp_constant(&(uint8_t){1}, JP_U8), ZIP(jp_constant(REALS(JP_F16, 0), JP_F16)));
    MUST(jp_inclusive_scan(ctx, ZIP(bytes, ZIP(halves)), ZIP(word, ZIP(half)), 5, JP_DEFAULT, start));
    EXPECT_ITEMS(word, uint32_t, 201, 401, 601, 801, 1001);
    EXPECT(half, REALS(JP_F16, 2048, 2048, 2050, 2052, 2052));
}

TEST(a_nan_wins_in_its_own_field_only, SPREAD)
{
    jp_view a = INPUT(JP_F32, float, 3, NAN, 1), b = INPUT(JP_F32, float, 5, 7, 4);
    jp_view least[] = {output(JP_F32, 1), output(JP_F32, 1)};
    MUST(jp_reduce(ctx, ZIP(a, b), jp_zip(least, 2, NULL), 3, JP_MIN, JP_NONE));
    CHECK(isnan(*(const float *)fetch(least[0])));
    EXPECT_ITEMS(least[1], float, 4);

    jp_type indexed = jp_indexed_type(JP_F32);
    jp_view where[] = {output(JP_U32, 1), output(JP_U32, 1)};
    jp_view indices = ZIP(jp_map_output(where[0], jp_expr("a.index"), &indexed),
                          jp_map_output(where[1], jp_expr("a.index"), &indexed));
    MUST(jp_reduce(ctx, ZIP(jp_indexed(a), jp_indexed(b)), indices, 3, JP_ARG_MIN, JP_NONE));
    EXPECT_ITEMS(where[0], uint32_t, 1);
    EXPECT_ITEMS(where[1], uint32_t, 2);
}

TEST(each_field_computes_in_a_type_of_its_own, SPREAD | ON_COMPILERS)
{
    jp_view a = ZIP(INPUT(JP_U8, uint8_t, 1), INPUT(JP_F64, double, 1e10 + 1), INPUT(JP_C64, float, 1, 2));
    jp_view b = ZIP(INPUT(JP_U8, uint8_t, 2), INPUT(JP_F32, float, 1e10f), INPUT(JP_I8, int8_t, 4));
    jp_view out[] = {output(JP_I32, 1), output(JP_F32, 1), output(JP_C64, 1)};
    MUST(jp_transform_n(ctx, (jp_view[]){a, b}, 2, jp_zip(out, 3, NULL), 1, JP_MINUS));
    EXPECT_ITEMS(out[0], int32_t, -1);
    EXPECT_ITEMS(out[1], float, 1);
    EXPECT_ITEMS(out[2], float, -3, 2);

    const jp_type *result = JP_U8;
    MUST(jp_result_type(ctx, (jp_view[]){a, a}, 2, JP_SUM, false, &result));
    CHECK(result == NULL);
}

JP_STRUCT(pair, { int32_t a, b; });

TEST(every_field_must_suit_the_operator, ON_CPU)
{
    jp_view word = jp_counting(0, JP_I32), real = jp_counting(0, JP_F32);
    jp_view to_word = jp_discard(JP_I32), to_real = jp_discard(JP_F32);
    FAILS(JP_ERROR_TYPE, jp_reduce(ctx, ZIP(word, ZIP(real)), ZIP(to_word, ZIP(to_real)), 1, JP_XOR, JP_NONE),
          "JP_XOR takes integers", "zip(i32, zip(f32))");
    FAILS(JP_ERROR_TYPE,
          jp_reduce(ctx, jp_zip((jp_view[]){word, word}, 2, &pair_type), jp_discard(&pair_type), 1, JP_SUM,
                    JP_NONE),
          "JP_SUM takes numbers", "pair");
    FAILS(JP_ERROR_TYPE, jp_reduce(ctx, ZIP(word, real), ZIP(to_word, to_word), 1, JP_SUM, JP_NONE),
          "does not convert");
    FAILS(JP_ERROR_TYPE,
          jp_transform_n(ctx, (jp_view[]){ZIP(word, word), ZIP(word)}, 2, ZIP(to_word), 1, JP_SUM),
          "finds no type");
    FAILS(JP_ERROR_TYPE, jp_transform_n(ctx, (jp_view[]){ZIP(word), ZIP(word)}, 2, to_word, 1, JP_SUM),
          "gives zip(i32)");
}
