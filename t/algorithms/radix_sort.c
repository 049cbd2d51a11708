/* jp_radix_sort and jp_radix_sort_buffers. */
#include "t/harness/sorting.h"

TEST(sorts_by_a_range_of_bits_at_every_size, EVERYWHERE)
{
    struct order order = by_bits(JP_U32, 16, 32, false);
    jp_view keys = INPUT(JP_U32, uint32_t, 0x20001, 0x10009, 0x10002);
    MUST(jp_radix_sort(ctx, keys, JP_NONE, keys, JP_NONE, 3, &order.options));
    EXPECT_ITEMS(keys, uint32_t, 0x10009, 0x10002, 0x20001);
    for (int in_place = 0; in_place < 2; in_place++)
        FOR_SIZES (n, 8)
            check_sorting(&order, awkward_keys(JP_U32, n), NULL, n, NULL, in_place);
}

/* A short input is ranked in one launch, where the highest key takes a way of its own. */
TEST(keeps_the_order_of_highest_keys, EVERYWHERE)
{
    struct order order = by_number(JP_F32, false);
    size_t n = 250;
    float *keys = awkward_keys(JP_F32, n);
    for (size_t i = 0; i < n; i += 3)
        keys[i] = NAN;
    uint64_t before = launches();
    check_sorting(&order, keys, JP_U32, n, NULL, 0);
    SAME(launches() - before, 1);
}

static const struct {
    const char *name;
    const jp_type *type, *value;
    bool descending;
} ranged[] = {
    {"i8", JP_I8, JP_U16, false}, {"i64, descending", JP_I64, JP_U32, true}, {"u128", JP_U128, NULL, false}};

TEST_EACH(no_range_compiles_again, SPREAD, ranged)
{
    unsigned bits = 8 * row->type->size;
    uint64_t modules = 0;
    for (int round = 0; round < 12; round++) {
        unsigned begin = random_below(bits), end = begin + 1 + random_below(bits - begin);
        struct order order = by_bits(row->type, begin, round ? end : 0, row->descending);
        size_t n = round % 2 ? 100 : many(16 + row->type->size), deferred = deferred_count();
        check_sorting(&order, awkward_keys(row->type, n), row->value, n, NULL, round / 2 % 4);
        run_deferred(deferred);
        modules = round ? modules : modules_fetched();
    }
    SAME(modules_fetched(), modules);
}

static const struct {
    const char *name;
    const jp_type *type;
    bool descending;
} floats[] = {{"f32", JP_F32, false}, {"f16, descending", JP_F16, true}, {"f64, descending", JP_F64, true}};

TEST_EACH(orders_floats_by_their_bits, SPREAD, floats)
{
    struct order order = by_bits(row->type, 0, 0, row->descending);
    FOR_FEW_SIZES (n, 16)
        check_sorting(&order, awkward_keys(row->type, n), JP_U32, n, NULL, any_places());
}

TEST(ties_the_zeros_and_puts_nans_at_both_ends, SPREAD)
{
    jp_view keys = INPUT(JP_F32, float, NAN, 0.0f, INFINITY, -0.0f, -NAN, 0.0f, -INFINITY);
    jp_view values = input(JP_U32, counted(0, 7), 7);
    MUST(jp_radix_sort(ctx, keys, values, keys, values, 7, NULL));
    EXPECT_ITEMS(keys, float, -NAN, -INFINITY, 0.0f, -0.0f, 0.0f, INFINITY, NAN);
    EXPECT_ITEMS(values, uint32_t, 4, 6, 1, 3, 5, 2, 0);
}

static const struct {
    const char *name;
    size_t bytes;
    const jp_type *value;
    struct field fields[3];
    bool descending;
} decomposed[] = {
    {"8 bytes", 8, JP_U32, {{JP_I8, 7}, {JP_F32, 0}}, false},
    {"16 bytes, descending", 16, NULL, {{JP_U8, 0}, {JP_F64, 8}, {JP_I16, 2}}, true},
    {"more bits than an integer has", 24, JP_U8, {{JP_U8, 16}, {JP_I128, 0}, {JP_I16, 18}}, false},
    {"1000 bytes, by too many bits to extract", 1000, NULL, {{JP_I16, 998}, {JP_U128, 0}}, false}};

TEST_EACH(sorts_structs_by_their_fields, SPREAD, decomposed)
{
    struct order order = by_fields(blob_type(row->bytes, 1), row->fields, COUNT(row->fields));
    order.options.descending = row->descending;
    unsigned bits = 0;
    for (size_t i = 0; i < order.options.field_count; i++)
        bits += 8 * row->fields[i].type->size;
    FOR_FEW_SIZES (n, row->bytes + 16) {
        order.options.begin_bit = order.options.end_bit = 0;
        check_sorting(&order, random_items(order.key, n), row->value, n, NULL, any_places());
        order.options.begin_bit = 3;
        order.options.end_bit = bits - 6;
        check_sorting(&order, random_items(order.key, n), row->value, n, NULL, any_places());
    }
}

JP_STRUCT(two_words, {
    int32_t high;
    float low;
});

/* ROCm 7's compiler crashes on this if it may join the words of two keys into vectors. */
TEST(sorts_by_an_integer_and_then_a_float, SPREAD)
{
    struct order order = by_fields(&two_words_type, (struct field[]){{JP_I32, 0}, {JP_F32, 4}}, 2);
    order.options.fields = (jp_op[]){jp_expr("a.high"), jp_expr("a.low")};
    size_t n = many(8);
    check_sorting(&order, random_items(order.key, n), NULL, n, NULL, any_places());
}

TEST(fields_see_only_real_keys, SPREAD)
{
    jp_view flag = INPUT(JP_U32, uint32_t, 0);
    jp_op field = jp_bind_array(jp_expr("a % 256 == 90 ? a : (*(uint32_t *)s = 1)"), address(flag), JP_U32);
    struct order order = by_bits(JP_U32, 0, 0, false);
    order.options =
        (jp_radix_options){.fields = &field, .field_types = (const jp_type *[]){JP_U32}, .field_count = 1};
    FOR_FEW_SIZES (n, 8)
        check_sorting(&order, marked_keys(n), NULL, n, NULL, any_places());
    EXPECT_ITEMS(flag, uint32_t, 0);
}

/* Tiles of these pairs are small, so a pass takes several launches, and at this n the last has a tile over.
 */
TEST(reads_no_key_past_the_end_of_a_long_input, ON_FIBERS | ON_GPU | IN_TURN)
{
    size_t n = (device.kind == ON_GPU ? 22 << 20 : 48 << 10) + 1;
    jp_op key = with_alarm(jp_expr(text("a < %zu ? a : (*(uint32_t *)s = 1)", n)), "the keys");
    jp_op field = jp_expr("a");
    jp_radix_options options = {
        .fields = &field, .field_types = (const jp_type *[]){JP_U8}, .field_count = 1};
    jp_view out = output(JP_U8, n);
    MUST(jp_radix_sort(ctx, jp_map(jp_counting(0, JP_U32), key, JP_U8), jp_counting(0, JP_U128), out,
                       jp_discard(JP_U128), n, &options));
    uint8_t *wanted = room(n);
    for (size_t i = 1; i < n; i++)
        wanted[i] = (i - 1) / (n / 256);
    EXPECT(out, wanted);
}

static const struct {
    const char *name;
    size_t value_bytes;
    bool second_is_reversed;
} buffered[] = {{"keys", 0, false}, {"values of 40 bytes", 40, false}, {"through views", 4, true}};

TEST_EACH(works_between_two_buffers, SPREAD, buffered)
{
    const jp_type *value = row->value_bytes ? blob_type(row->value_bytes, 4) : JP_U8;
    FOR_FEW_SIZES (n, 16 + row->value_bytes) {
        uint32_t *backwards = room(n * sizeof *backwards);
        for (size_t i = 0; i < n; i++)
            backwards[i] = n - 1 - i;
        for (int round = 0; round < 4; round++) {
            struct order order = by_bits(JP_U32, 0, round < 2 ? 32 : 20, false);
            const void *keys[] = {random_items(JP_U32, n), random_items(JP_U32, n)};
            const void *values[] = {random_items(value, n), random_items(value, n)};
            jp_view key_arrays[] = {input(JP_U32, keys[0], n), input(JP_U32, keys[1], n)};
            jp_view value_arrays[] = {input(value, values[0], n), input(value, values[1], n)};
            jp_view key_views[] = {key_arrays[0], key_arrays[1]};
            if (row->second_is_reversed) {
                key_views[1] = jp_reverse(key_arrays[1], n);
                keys[1] = gathered(JP_U32, keys[1], backwards, n);
            }
            int first = round % 2, current = first;
            MUST(jp_radix_sort_buffers(ctx, key_views, row->value_bytes ? value_arrays : NULL, &current, n,
                                       &order.options));
            const uint32_t *from = stable_order(&order, keys[first], n);
            const void *wanted = gathered(JP_U32, keys[first], from, n);
            EXPECT(key_arrays[current],
                   current && row->second_is_reversed ? gathered(JP_U32, wanted, backwards, n) : wanted);
            fetch(key_arrays[!current]);
            if (row->value_bytes) {
                EXPECT(value_arrays[current], gathered(value, values[first], from, n));
                fetch(value_arrays[!current]);
            }
        }
    }
}

static jp_status sort_with(jp_view keys, jp_radix_options options)
{
    return jp_radix_sort(ctx, keys, JP_NONE, keys, JP_NONE, 2, &options);
}

TEST(refuses_bad_options_by_name, SPREAD)
{
    jp_view keys = output(JP_U32, 2), reals = output(JP_F32, 2), blobs = output(blob_type(4, 4), 2);
    const jp_op fields[] = {jp_expr("a"), JP_DEFAULT};
    const jp_type *const types[] = {JP_U8, JP_U8}, *const odd_types[] = {blob_type(4, 4)};
    FAILS(JP_ERROR_ARGUMENT, sort_with(keys, (jp_radix_options){.end_bit = 33}), "jp_radix_sort", "end_bit",
          "32");
    FAILS(JP_ERROR_ARGUMENT, sort_with(keys, (jp_radix_options){.begin_bit = 32}), "begin_bit", "32");
    FAILS(JP_ERROR_ARGUMENT, sort_with(keys, (jp_radix_options){.begin_bit = 9, .end_bit = 8}), "begin_bit",
          "9");
    FAILS(JP_ERROR_ARGUMENT, sort_with(reals, (jp_radix_options){.begin_bit = 1}), "begin_bit", "f32");
    FAILS(JP_ERROR_ARGUMENT, sort_with(keys, (jp_radix_options){.reserved = {0, 1}}), "options", "reserved");
    FAILS(JP_ERROR_TYPE, sort_with(blobs, (jp_radix_options){0}), "keys", "blob", "fields");
    jp_radix_options options = {.field_count = 1};
    FAILS(JP_ERROR_ARGUMENT, sort_with(keys, options), "fields", "NULL");
    options.fields = fields;
    FAILS(JP_ERROR_ARGUMENT, sort_with(keys, options), "field_types", "NULL");
    options.field_types = odd_types;
    FAILS(JP_ERROR_TYPE, sort_with(keys, options), "field_types[0]", "blob");
    options.field_types = types;
    options.end_bit = 9;
    FAILS(JP_ERROR_ARGUMENT, sort_with(keys, options), "end_bit", "fields have 8");
    options.field_count = 2;
    FAILS(JP_ERROR_ARGUMENT, sort_with(keys, options), "fields[1]", "JP_DEFAULT");
    options.field_count = 17;
    FAILS(JP_ERROR_LIMIT, sort_with(keys, options), "field_count", "16");
    FAILS(JP_ERROR_ARGUMENT, jp_radix_sort(ctx, keys, reals, keys, JP_NONE, 2, NULL), "out_values",
          "JP_NONE");
}

TEST(refuses_bad_buffers_by_name, SPREAD)
{
    jp_view keys[] = {output(JP_U32, 2), output(JP_U32, 2)}, same[] = {keys[0], keys[0]};
    jp_view mixed[] = {output(JP_I16, 2), output(JP_I32, 2)};
    int current = 1, neither = 2;
    FAILS(JP_ERROR_ARGUMENT, jp_radix_sort_buffers(ctx, NULL, NULL, &current, 2, NULL), "keys", "NULL");
    FAILS(JP_ERROR_ARGUMENT, jp_radix_sort_buffers(ctx, keys, NULL, NULL, 2, NULL), "current", "NULL");
    FAILS(JP_ERROR_ARGUMENT, jp_radix_sort_buffers(ctx, keys, NULL, &neither, 2, NULL), "current", "2");
    FAILS(JP_ERROR_ARGUMENT, jp_radix_sort_buffers(ctx, same, NULL, &current, 2, NULL), "keys[0]",
          "overlaps");
    FAILS(JP_ERROR_ARGUMENT, jp_radix_sort_buffers(ctx, keys, keys, &current, 2, NULL), "values[",
          "overlaps");
    FAILS(JP_ERROR_TYPE, jp_radix_sort_buffers(ctx, keys, mixed, &current, 2, NULL), "values[1]", "i16",
          "i32");
    SAME(current, 1);
}
