/* jp_unique, jp_unique_by_key, jp_run_length_encode and jp_non_trivial_runs. */
#include "t/harness/harness.h"

struct run_case {
    const char *name;
    enum { UNIQUE, UNIQUE_BY_KEY, ENCODE, NON_TRIVIAL } form;
    struct item_type key, second; /* the values, the lengths, or both offsets and lengths */
    uint64_t options;
};
enum { BY_TAGS = 1, OVER_KEYS = 2, OVER_VALUES = 4, COUNTED = 8 };

struct views {
    jp_view keys, values, out, second_out, count;
};

static jp_status call(const struct run_case *c, const struct views *v, size_t n, jp_op equal)
{
    if (c->form == UNIQUE)
        return jp_unique(ctx, v->keys, v->out, v->count, n, equal);
    if (c->form == UNIQUE_BY_KEY)
        return jp_unique_by_key(ctx, v->keys, v->values, v->out, v->second_out, v->count, n, equal);
    return (c->form == ENCODE ? jp_run_length_encode
                              : jp_non_trivial_runs)(ctx, v->keys, v->out, v->second_out, v->count, n, equal);
}

static struct views make_views(const struct run_case *c, jp_view keys, jp_view values, size_t n,
                               make_array *make)
{
    const jp_type *second = type_of(c->second), *first = c->form == NON_TRIVIAL ? second : type_of(c->key);
    return (struct views){keys, values, c->options & OVER_KEYS ? keys : make(first, n),
                          c->options & OVER_VALUES ? values
                          : second                 ? make(second, n)
                                                   : JP_NONE,
                          make(JP_U32, 1)};
}

/* If it is counted, only the first `used` items take part, and their count is also out_count. */
static void check_part(const struct run_case *c, size_t used, size_t n, enum shape shape)
{
    const jp_type *type = type_of(c->key), *second = type_of(c->second);
    struct keys keys = random_keys(type, n, shape, !(c->options & BY_TAGS));
    void *values = second && c->form == UNIQUE_BY_KEY ? random_items(second, n) : NULL;
    jp_view in = used < n && !(c->options & OVER_KEYS) ? partly_filled(type, keys.items, used, n)
                                                       : input(type, keys.items, n);
    struct views v = make_views(c, in, values ? input(second, values, n) : JP_NONE, n, real_array);
    if (c->options & COUNTED) {
        v.count = count_on_device(used);
        v.keys = jp_counted(in, v.count);
        keys.runs = first_runs(keys.runs, used);
    }

    void *wanted = contents(v.out), *second_wanted = second ? contents(v.second_out) : NULL;
    uint32_t count = 0;
    for (const struct span *run = keys.runs.spans; run < keys.runs.spans + keys.runs.count; run++) {
        if (c->form == NON_TRIVIAL && run->end == run->begin + 1)
            continue;
        if (c->form == NON_TRIVIAL)
            set_real(second, wanted, count, (double)run->begin);
        else
            memcpy(item_at(type, wanted, count), item_at(type, keys.items, run->begin), type->size);
        if (values)
            memcpy(item_at(second, second_wanted, count), item_at(second, values, run->begin), second->size);
        else if (second)
            set_real(second, second_wanted, count, (double)(run->end - run->begin));
        count++;
    }
    MUST(call(c, &v, n, keys.equal));
    EXPECT(v.count, &count);
    EXPECT(v.out, wanted);
    if (second)
        EXPECT(v.second_out, second_wanted);
}

static void check_shape(const struct run_case *c, size_t n, enum shape shape)
{
    check_part(c, n, n, shape);
}

static void check_case(const struct run_case *c)
{
    const jp_type *key = type_of(c->key), *value = c->form == UNIQUE_BY_KEY ? type_of(c->second) : NULL;
    size_t bytes = key->size + (value ? value->size : 0);
    FOR_FEW_SIZES (n, bytes)
        FOR_SHAPES (shape)
            check_shape(c, n, shape);
    size_t n = pretend_count(bytes);
    struct views v =
        make_views(c, pretend_array(key, n), value ? pretend_array(value, n) : JP_NONE, n, pretend_array);
    jp_op equal = random_keys(key, 0, SINGLES, !(c->options & BY_TAGS)).equal;
    TAKES_LITTLE_SCRATCH(call(c, &v, n, equal), n * bytes);
}

static const struct run_case main_cases[] = {{"unique in place", UNIQUE, OF(U32), {0}, BY_TAGS | OVER_KEYS},
                                             {"encode", ENCODE, OF(U32), OF(U32), 0},
                                             {"non-trivial", NON_TRIVIAL, OF(U32), OF(U32), BY_TAGS}};

TEST_EACH(finds_runs_of_any_shape_around_every_tile_size, SPREAD, main_cases)
{
    FOR_ALL_TILES (n)
        check_shape(row, n, n % 2 ? TINY : any_shape());
    check_shape(row, very_many(), FEW_HUGE);
    check_case(row);
}

static const struct run_case cases[] = {
    {"unique u8", UNIQUE, OF(U8), {0}, 0},
    {"unique f64 in place", UNIQUE, OF(F64), {0}, OVER_KEYS},
    {"unique 6 bytes", UNIQUE, BLOB(6, 2), {0}, BY_TAGS},
    {"unique 4 KiB in place", UNIQUE, BLOB(4096, 8), {0}, BY_TAGS | OVER_KEYS},
    {"by i16, 12 bytes, both in place", UNIQUE_BY_KEY, OF(I16), BLOB(12, 4), OVER_KEYS | OVER_VALUES},
    {"by pointers, u8", UNIQUE_BY_KEY, OF(POINTER), OF(U8), 0},
    {"by f32, 64 KiB in place", UNIQUE_BY_KEY, OF(F32), BLOB(65536, 4), OVER_VALUES},
    {"by 201 bytes in place, f64", UNIQUE_BY_KEY, BLOB(201, 1), OF(F64), BY_TAGS | OVER_KEYS},
    {"encode bool", ENCODE, OF(BOOL), OF(I64), 0},
    {"encode f16", ENCODE, OF(F16), OF(I32), 0},
    {"encode u128", ENCODE, OF(U128), OF(U128), 0},
    {"encode 1000 bytes", ENCODE, BLOB(1000, 4), OF(U32), BY_TAGS},
    {"non-trivial i8", NON_TRIVIAL, OF(I8), OF(U64), BY_TAGS},
    {"non-trivial f64", NON_TRIVIAL, OF(F64), OF(I32), 0},
    {"non-trivial 130 bytes", NON_TRIVIAL, BLOB(130, 2), OF(U32), BY_TAGS}};

TEST_EACH(takes_the_first_of_each_run, SPREAD, cases)
{
    check_case(row);
}

static const struct run_case counted_cases[] = {
    {"by u32, u16 in place", UNIQUE_BY_KEY, OF(U32), OF(U16), COUNTED | BY_TAGS | OVER_VALUES},
    {"encode u64", ENCODE, OF(U64), OF(U32), COUNTED | BY_TAGS}};

/* The last run ends at the count, which may be where a tile ends. */
TEST_EACH(ends_at_a_count, SPREAD, counted_cases)
{
    FOR_COUNTS (count, many(4))
        check_part(row, count, many(4), any_shape());
    for (size_t count = 128, deferred = deferred_count(); count <= 1 << 14;
         count *= 2, run_deferred(deferred))
        check_part(row, count, 1 << 15, any_shape());
}

/* More than fits in the scratch at once. */
TEST(drops_megabytes_of_large_items_in_place, SPREAD)
{
    struct run_case large = {"", UNIQUE_BY_KEY, BLOB(136, 4), BLOB(2000, 16),
                             BY_TAGS | OVER_KEYS | OVER_VALUES};
    size_t n = heavy_or(100000, 9000);
    check_shape(&large, n, TINY);
    large.options |= COUNTED;
    check_part(&large, n / 2, n, TINY);
}

TEST(each_nan_is_a_run, SPREAD)
{
    jp_view in = INPUT(JP_F32, float, NAN, NAN, 4, 4), lengths = output(JP_U8, 3);
    int8_t count = 0;
    MUST(jp_run_length_encode(ctx, in, jp_discard(JP_F32), lengths, jp_result(&count, JP_I8), 4, JP_DEFAULT));
    EXPECT_ITEMS(lengths, uint8_t, 1, 1, 2);
    SAME(count, 3);
}

/* As f32, the first two keys would be equal. */
TEST(compares_keys_as_they_are_and_converts_them_for_the_output, SPREAD)
{
    jp_view keys = INPUT(JP_I32, int32_t, 1 << 24, (1 << 24) + 1, -5, -5), out_keys = output(JP_F32, 3);
    jp_view out_values = output(JP_I64, 3);
    MUST(jp_unique_by_key(ctx, keys, jp_counting(-1, JP_I8), out_keys, out_values, jp_discard(JP_U8), 4,
                          JP_EQUAL));
    EXPECT_ITEMS(out_keys, float, 0x1p24f, 0x1p24f, -5);
    EXPECT_ITEMS(out_values, int64_t, -1, 0, 1);
}

TEST(drops_repeated_rows_of_two_columns_in_place_through_a_map, SPREAD)
{
    FOR_FEW_SIZES (n, 8) {
        uint8_t *left = random_keys(JP_U8, n, TINY, true).items;
        int32_t *right = random_keys(JP_I32, n, AROUND_A_WAVE, true).items;
        jp_view to[] = {input(JP_U8, left, n), input(JP_I32, right, n)};
        jp_view from[] = {to[0], jp_map(to[1], jp_expr("~a"), JP_I32)};
        uint8_t *wanted_left = contents(to[0]);
        int32_t *wanted_right = contents(to[1]), count = -1, kept = 0;
        MUST(jp_unique(ctx, jp_zip(from, 2, NULL), jp_zip(to, 2, NULL), jp_result(&count, JP_I32), n,
                       JP_DEFAULT));
        for (size_t i = 0; i < n; i++)
            if (i == 0 || left[i] != left[i - 1] || right[i] != right[i - 1]) {
                wanted_left[kept] = left[i];
                wanted_right[kept++] = ~right[i];
            }
        SAME(count, kept);
        EXPECT(to[0], wanted_left);
        EXPECT(to[1], wanted_right);
    }
}

/* A key that was already written would equal the next. */
TEST(compares_no_key_that_was_written_over, EVERYWHERE)
{
    size_t n = many(4);
    jp_view array = input(JP_U32, counted(0, n), n), count = output(JP_U64, 1);
    MUST(jp_unique(ctx, jp_map(array, jp_expr("a + 1"), JP_U32), array, count, n, JP_EQUAL));
    EXPECT_ITEMS(count, uint64_t, n);
    EXPECT(array, counted(1, n));
}

TEST(one_item_is_no_long_run_and_results_keep_their_values, SPREAD)
{
    uint32_t offset = 7, length = 8, count = 9;
    MUST(jp_non_trivial_runs(ctx, jp_counting(0, JP_U32), jp_result(&offset, JP_U32),
                             jp_result(&length, JP_U32), jp_result(&count, JP_U32), 1, JP_EQUAL));
    CHECK(offset == 7 && length == 8 && count == 0);
}

TEST(refuses_missing_and_unfit_arguments, ON_CPU)
{
    int32_t host;
    const jp_type *blob = blob_type(8, 1);
    jp_view in = output(JP_I32, 256), out = output(JP_I32, 256), more = output(JP_I32, 256);
    jp_view count = output(JP_I32, 1), narrow = output(JP_U8, 256), result = jp_result(&host, JP_I32);
    FAILS(JP_ERROR_ARGUMENT, jp_unique(ctx, in, out, JP_NONE, 3, JP_EQUAL), "jp_unique: out_count",
          "JP_NONE");
    FAILS(JP_ERROR_TYPE, jp_unique(ctx, in, out, narrow, 256, JP_EQUAL), "jp_unique: out_count", "u8");
    FAILS(JP_ERROR_ARGUMENT, jp_unique(ctx, in, result, count, 2, JP_EQUAL), "jp_unique: out", "jp_result");
    FAILS(JP_ERROR_ARGUMENT, jp_unique(ctx, in, out, count, 3, (jp_op){{0}}), "jp_unique: equal");
    FAILS(JP_ERROR_TYPE, jp_unique(ctx, output(blob, 3), output(blob, 3), count, 3, JP_DEFAULT),
          "jp_unique: equal", "blob");
    FAILS(JP_ERROR_ARGUMENT, jp_unique_by_key(ctx, in, JP_NONE, out, more, count, 3, JP_EQUAL),
          "jp_unique_by_key: values");
    FAILS(JP_ERROR_ARGUMENT, jp_unique_by_key(ctx, in, in, out, JP_NONE, count, 3, JP_EQUAL), "out_values",
          "JP_NONE");
    FAILS(JP_ERROR_TYPE, jp_unique_by_key(ctx, in, in, out, narrow, count, 3, JP_EQUAL), "out_values: i32",
          "u8");
    FAILS(JP_ERROR_ARGUMENT, jp_unique_by_key(ctx, in, more, out, out, count, 3, JP_EQUAL), "out_values",
          "overlap");
    FAILS(JP_ERROR_TYPE, jp_run_length_encode(ctx, in, out, narrow, count, 256, JP_EQUAL), "out_lengths",
          "u8");
    FAILS(JP_ERROR_TYPE, jp_run_length_encode(ctx, in, out, output(JP_F32, 3), count, 3, JP_EQUAL),
          "out_lengths", "f32");
    FAILS(JP_ERROR_ARGUMENT, jp_run_length_encode(ctx, in, out, result, count, 2, JP_EQUAL), "out_lengths",
          "jp_result");
    FAILS(JP_ERROR_ARGUMENT, jp_run_length_encode(ctx, in, out, in, count, 3, JP_EQUAL), "out_lengths",
          "overlap");
    FAILS(JP_ERROR_TYPE, jp_non_trivial_runs(ctx, in, narrow, more, count, 256, JP_EQUAL), "out_offsets",
          "u8");
    FAILS(JP_ERROR_ARGUMENT, jp_non_trivial_runs(ctx, in, out, JP_NONE, count, 3, JP_EQUAL), "out_lengths",
          "JP_NONE");
}
