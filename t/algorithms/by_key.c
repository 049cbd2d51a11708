/* jp_reduce_by_key and the scans by key. */
#include "t/harness/harness.h"

struct keyed {
    const char *name;
    enum { REDUCE, INCLUSIVE, EXCLUSIVE } form;
    struct item_type key;
    struct operation operation;
    uint64_t options;
};
enum { BY_TAGS = 1, OVER_KEYS = 2, OVER_VALUES = 4, DETERMINISTIC = 8, COUNTED = 16 };

struct views {
    jp_view keys, out_keys, out, count;
};

static jp_status call(const struct keyed *c, const struct views *v, const struct operands *values, size_t n,
                      jp_op equal)
{
    MUST(jp_set_deterministic(ctx, c->options & DETERMINISTIC));
    if (c->form == REDUCE)
        return jp_reduce_by_key(ctx, v->keys, values->in, v->out_keys, v->out, v->count, n, values->combine,
                                equal);
    return (c->form == INCLUSIVE ? jp_inclusive_scan_by_key : jp_exclusive_scan_by_key)(
        ctx, v->keys, values->in, v->out, n, values->combine, equal, values->init);
}

static struct views make_views(const struct keyed *c, jp_view keys, const struct operands *values, size_t n,
                               make_array *make)
{
    return (struct views){keys, c->form == REDUCE ? make(type_of(c->key), n) : JP_NONE,
                          c->options & OVER_KEYS     ? keys
                          : c->options & OVER_VALUES ? values->in
                                                     : make(values->type, n),
                          make(JP_U64, 1)};
}

/* If it is counted, only the first `used` items take part, and their count is also out_count. */
static void check_part(const struct keyed *c, size_t used, size_t n, enum shape shape)
{
    const jp_type *key = type_of(c->key);
    struct keys keys = random_keys(key, n, shape, !(c->options & BY_TAGS));
    struct operands values = random_operands_of(c->operation, n);
    inputs_end_at_guard = random_below(2); /* so that keys and values are aligned apart */
    struct views v = make_views(c, input(key, keys.items, n), &values, n, real_array);
    if (c->options & COUNTED) {
        v.count = INPUT(JP_U64, uint64_t, used);
        v.keys = jp_counted(partly_filled(key, keys.items, used, n), v.count);
        keys.runs = first_runs(keys.runs, used);
    }
    void *wanted = contents(v.out);
    MUST(call(c, &v, &values, n, keys.equal));
    if (c->form == REDUCE) {
        void *heads = unwritten(key, n);
        for (size_t run = 0; run < keys.runs.count; run++)
            memcpy(item_at(key, heads, run), item_at(key, keys.items, keys.runs.spans[run].begin), key->size);
        EXPECT_ITEMS(v.count, uint64_t, keys.runs.count);
        EXPECT(v.out_keys, heads);
        reduce_spans(&values, keys.runs, wanted);
    } else {
        scan_spans(&values, keys.runs, c->form == INCLUSIVE, wanted);
    }
    EXPECT(v.out, wanted);
}

static void check_shape(const struct keyed *c, size_t n, enum shape shape)
{
    check_part(c, n, n, shape);
}

static void check_case(const struct keyed *c)
{
    const jp_type *key = type_of(c->key);
    struct operands values = random_operands_of(c->operation, 0);
    size_t bytes = key->size + values.type->size;
    FOR_FEW_SIZES (n, bytes)
        FOR_SHAPES (shape)
            check_shape(c, n, shape);
    size_t n = pretend_count(bytes);
    values.in = pretend_array(values.type, n);
    struct views v = make_views(c, pretend_array(key, n), &values, n, pretend_array);
    jp_op equal = random_keys(key, 0, SINGLES, !(c->options & BY_TAGS)).equal;
    TAKES_LITTLE_SCRATCH(call(c, &v, &values, n, equal), n * bytes);
}

static const struct keyed main_cases[] = {
    {"reduce", REDUCE, OF(U32), INTERVALS(8, false), BY_TAGS},
    {"exclusive in place", EXCLUSIVE, OF(U32), INTERVALS(8, true), BY_TAGS | OVER_VALUES}};

TEST_EACH(keeps_order_and_sees_no_junk, EVERYWHERE, main_cases)
{
    check_case(row);
}

TEST_EACH(works_around_every_tile_size, SPREAD, main_cases)
{
    FOR_ALL_TILES (n)
        check_shape(row, n, any_shape());
}

TEST_EACH(looks_back_over_many_tiles, SPREAD, main_cases)
{
    check_shape(row, very_many(), ONE_WHOLE);
}

TEST_EACH(ends_at_a_count, SPREAD, main_cases)
{
    struct keyed c = *row;
    c.options |= COUNTED;
    FOR_COUNTS (count, many(8))
        check_part(&c, count, many(8), any_shape());
    for (size_t count = 128, deferred = deferred_count(); count <= 1 << 14;
         count *= 2, run_deferred(deferred))
        check_part(&c, count, 1 << 15, any_shape());
}

static const struct keyed cases[] = {
    {"reduce f32 by u32", REDUCE, OF(U32), BUILTIN(sum, F32, false), 0},
    {"reduce u8 by u8", REDUCE, OF(U8), BUILTIN(sum, U8, false), 0},
    {"reduce f16 by f64", REDUCE, OF(F64), BUILTIN(sum, F16, false), DETERMINISTIC},
    {"reduce i128 by 1001 bytes", REDUCE, BLOB(1001, 1), BUILTIN(max, I128, false), BY_TAGS},
    {"reduce 40 bytes by i128", REDUCE, OF(I128), INTERVALS(40, false), 0},
    {"reduce 4 KiB by bf16", REDUCE, OF(BF16), INTERVALS(4096, false), 0},
    {"inclusive u32 over its keys", INCLUSIVE, OF(U32), BUILTIN(sum, U32, false), OVER_KEYS},
    {"inclusive i8 from init by 3 bytes", INCLUSIVE, BLOB(3, 1), BUILTIN(min, I8, true), BY_TAGS},
    {"inclusive 12 bytes from init by f32", INCLUSIVE, OF(F32), INTERVALS(12, true), DETERMINISTIC},
    {"inclusive 260 bytes in place by bool", INCLUSIVE, OF(BOOL), INTERVALS(260, false), OVER_VALUES},
    {"exclusive f64 over its keys", EXCLUSIVE, OF(F64), BUILTIN(max, F64, false), BY_TAGS | OVER_KEYS},
    {"exclusive u16 from init by 4 KiB", EXCLUSIVE, BLOB(4096, 4), BUILTIN(product, U16, true), BY_TAGS},
    {"exclusive 4 KiB from init by u16", EXCLUSIVE, OF(U16), INTERVALS(4096, true), 0}};

TEST_EACH(combines_each_run, SPREAD, cases)
{
    check_case(row);
}

static const struct keyed wide_keys[] = {
    {"reduce u32 by u128", REDUCE, OF(U128), BUILTIN(sum, U32, false), 0},
    {"inclusive u8 by 120 bytes", INCLUSIVE, BLOB(120, 8), BUILTIN(sum, U8, false), BY_TAGS}};

TEST_EACH(keys_wider_than_their_values_fit_in_shared_memory, SPREAD | ON_COMPILERS, wide_keys)
{
    FOR_FEW_SIZES (n, type_of(row->key)->size)
        check_shape(row, n, POWER_LAW);
}

TEST(gives_the_same_bits_on_every_run, SPREAD)
{
    size_t n = heavy_or(1 << 22, 2 * many(4));
    jp_view keys = input(JP_U32, random_keys(JP_U32, n, FEW_HUGE, true).items, n);
    jp_view in = input(JP_F32, mixed_magnitudes(n), n), out = output(JP_F32, n), none = jp_discard(JP_U32);
    MUST(jp_set_deterministic(ctx, true));
    REPEATS_ITS_BITS(jp_reduce_by_key(ctx, keys, in, none, out, none, n, JP_SUM, JP_EQUAL), out);
    REPEATS_ITS_BITS(jp_inclusive_scan_by_key(ctx, keys, in, out, n, JP_SUM, JP_EQUAL, JP_NONE), out);
}

TEST(groups_by_two_columns_and_accumulates_in_the_type_of_the_output, SPREAD)
{
    jp_view columns[] = {INPUT(JP_U8, uint8_t, 1, 1, 1, 2, 2),
                         jp_reverse(INPUT(JP_F32, float, 5, 5, 5, -0.0f, 0), 5)};
    jp_view keys[] = {output(JP_U8, 3), output(JP_F32, 3)}, sums = output(JP_U32, 3);
    uint8_t count = 0;
    MUST(jp_reduce_by_key(ctx, jp_zip(columns, 2, NULL), jp_constant(&(uint8_t){200}, JP_U8),
                          jp_zip(keys, 2, NULL), sums, jp_result(&count, JP_U8), 5, JP_DEFAULT, JP_DEFAULT));
    SAME(count, 3);
    EXPECT_ITEMS(keys[0], uint8_t, 1, 1, 2);
    EXPECT_ITEMS(keys[1], float, 0, 5, 5);
    EXPECT_ITEMS(sums, uint32_t, 400, 200, 400);
}

TEST(scans_an_array_by_a_map_of_itself_in_place, SPREAD)
{
    FOR_FEW_SIZES (n, 4) {
        uint32_t *items = random_items(JP_U32, n), *wanted = room(4 * n);
        jp_view array = input(JP_U32, items, n);
        MUST(jp_exclusive_scan_by_key(ctx, jp_map(array, jp_expr("a % 16 == 0"), JP_BOOL),
                                      jp_map(array, jp_expr("a / 3"), JP_U32), array, n, JP_SUM, JP_EQUAL,
                                      jp_constant(&(uint8_t){5}, JP_U8)));
        for (size_t i = 0; i < n; i++)
            wanted[i] =
                i > 0 && !(items[i] % 16) == !(items[i - 1] % 16) ? wanted[i - 1] + items[i - 1] / 3 : 5;
        EXPECT(array, wanted);
    }
}

TEST(refuses_missing_and_unfit_arguments, ON_CPU)
{
    int32_t host;
    jp_view keys = output(JP_I32, 256), in = output(JP_I32, 256), out = output(JP_I32, 256),
            narrow = output(JP_U8, 256);
    jp_view none = jp_discard(JP_I32), result = jp_result(&host, JP_I32),
            shifted = jp_array(address(keys) + 4, JP_I32);
    jp_op sum = JP_SUM, equal = JP_EQUAL;
    FAILS(JP_ERROR_ARGUMENT, jp_reduce_by_key(ctx, JP_NONE, in, none, out, none, 3, sum, equal),
          "jp_reduce_by_key: keys");
    FAILS(JP_ERROR_ARGUMENT, jp_reduce_by_key(ctx, keys, in, JP_NONE, out, none, 3, sum, equal), "out_keys",
          "JP_NONE");
    FAILS(JP_ERROR_ARGUMENT, jp_reduce_by_key(ctx, keys, in, none, out, JP_NONE, 3, sum, equal), "out_count",
          "JP_NONE");
    FAILS(JP_ERROR_TYPE, jp_reduce_by_key(ctx, keys, in, none, out, narrow, 256, sum, equal), "out_count",
          "u8");
    FAILS(JP_ERROR_TYPE, jp_reduce_by_key(ctx, keys, in, narrow, out, none, 3, sum, equal), "out_keys: i32",
          "u8");
    FAILS(JP_ERROR_TYPE, jp_reduce_by_key(ctx, keys, in, none, narrow, none, 3, sum, equal), "i32", "u8");
    FAILS(JP_ERROR_ARGUMENT, jp_reduce_by_key(ctx, keys, in, none, result, none, 2, sum, equal), "out_values",
          "jp_result");
    FAILS(JP_ERROR_ARGUMENT, jp_reduce_by_key(ctx, keys, in, keys, out, none, 3, sum, equal), "out_keys",
          "overlap");
    FAILS(JP_ERROR_ARGUMENT, jp_reduce_by_key(ctx, keys, in, none, out, none, 3, JP_MINUS, equal),
          "jp_reduce_by_key: combine");
    FAILS(JP_ERROR_ARGUMENT, jp_reduce_by_key(ctx, keys, in, none, out, none, 3, sum, (jp_op){{0}}),
          "jp_reduce_by_key: equal");
    FAILS(JP_ERROR_ARGUMENT, jp_inclusive_scan_by_key(ctx, keys, in, shifted, 3, sum, equal, JP_NONE), "keys",
          "overlap");
    FAILS(JP_ERROR_ARGUMENT, jp_inclusive_scan_by_key(ctx, keys, in, out, 3, sum, equal, out), "init",
          "overlap");
    FAILS(JP_ERROR_ARGUMENT,
          jp_exclusive_scan_by_key(ctx, keys, in, out, 3, jp_expr("a + b"), equal, JP_NONE),
          "jp_exclusive_scan_by_key", "init");
}
