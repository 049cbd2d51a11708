/* jp_group and jp_join. */
#include "t/harness/harness.h"

struct keying {
    const char *name;
    struct item_type type;
    const char *hash; /* NULL for the defaults */
    size_t most_labels;
    bool is_counted;
};

static const struct keying plain = {"u32", OF(U32), .most_labels = SIZE_MAX},
                           counted_keys = {"u32", OF(U32), .most_labels = SIZE_MAX, .is_counted = true},
                           keyings[] = {{"u64", OF(U64), .most_labels = SIZE_MAX},
                                        {"records", BLOB(72, 4), "*(uint32_t *)a.bytes", SIZE_MAX, false},
                                        {"a constant hash", BLOB(8, 4), "0", 150, false}};

static jp_op hash_of(const struct keying *keying)
{
    return keying->hash ? jp_expr(keying->hash) : JP_DEFAULT;
}

static jp_op equal_of(const struct keying *keying)
{
    return keying->hash ? jp_expr("memcmp(a.bytes, b.bytes, 4) == 0") : JP_DEFAULT;
}

/* Numbers include those with all bits clear and all set. Records differ beyond their labels. */
static void *keys_of(const struct keying *keying, const uint32_t *labels, size_t n)
{
    const jp_type *type = type_of(keying->type);
    void *keys = random_items(type, n);
    for (size_t i = 0; i < n; i++) {
        uint64_t bits = (labels[i] - UINT64_C(1)) * (labels[i] ? 0x9e3779b97f4a7c15 : 1);
        memcpy(item_at(type, keys, i), &bits, keying->hash ? 4 : type->size);
    }
    return keys;
}

static void check_groups(const struct keying *keying, size_t n, size_t count, enum spread spread)
{
    const jp_type *type = type_of(keying->type);
    struct extent size = random_extent(n, keying->is_counted, many(8));
    uint32_t *labels = random_labels(n, count, spread), *numbers = room(4 * count),
             *groups = unwritten(JP_U32, size.capacity), found = 0;
    void *keys = keys_of(keying, labels, n), *first_keys = unwritten(type, n);
    for (size_t i = 0; i < n; i++) {
        if (!numbers[labels[i]]) {
            memcpy(item_at(type, first_keys, found), item_at(type, keys, i), type->size);
            numbers[labels[i]] = ++found;
        }
        groups[i] = numbers[labels[i]] - 1;
    }
    jp_view out_groups = output(JP_U32, size.capacity), out_keys = output(type, n),
            out_count = output(JP_U32, 1);
    MUST(jp_group(ctx, input_of(type, keys, size), out_groups, out_keys, out_count, size.capacity,
                  hash_of(keying), equal_of(keying)));
    EXPECT(out_count, &found);
    EXPECT(out_groups, groups);
    EXPECT(out_keys, first_keys);
}

static void check_pairs(const struct keying *keying, size_t n, size_t count, enum spread spread)
{
    const jp_type *type = type_of(keying->type);
    size_t nb = random_below(3) ? n : random_below(40), na = random_below(n + 2),
           space = random_below(3 * n + 1);
    uint32_t *a = random_labels(na, count + 1, random_below(SPREAD_COUNT)),
             *b = random_labels(nb, count, spread);
    if (spread == RISING && count >= nb)
        b = random_permutation(nb);
    uint32_t *members = sorting_order(JP_U32, b, nb, false), *starts = room(4 * (count + 2));
    for (size_t j = 0; j < nb; j++)
        starts[b[j] + 1]++;
    for (size_t label = 0; label <= count; label++)
        starts[label + 1] += starts[label];
    uint32_t *from_a = unwritten(JP_U32, space), *from_b = unwritten(JP_U32, space);
    uint64_t pairs = 0, got;
    for (size_t i = 0; i < na; i++) {
        for (size_t at = starts[a[i]], place = pairs; at < starts[a[i] + 1] && place < space; at++, place++) {
            from_a[place] = i;
            from_b[place] = members[at];
        }
        pairs += starts[a[i] + 1] - starts[a[i]];
    }
    jp_view out_a = output(JP_U32, space), out_b = output(JP_U32, space);
    struct extent a_size = random_extent(na, keying->is_counted, many(8)),
                  b_size = random_extent(nb, keying->is_counted, many(8));
    MUST(jp_join(ctx, input_of(type, keys_of(keying, a, na), a_size),
                 input_of(type, keys_of(keying, b, nb), b_size), out_a, out_b, jp_result(&got, JP_U64),
                 a_size.capacity, b_size.capacity, space, hash_of(keying), equal_of(keying)));
    SAME(got, pairs);
    EXPECT(out_a, from_a);
    EXPECT(out_b, from_b);
}

static void try_spreads(void (*check)(const struct keying *, size_t, size_t, enum spread),
                        const struct keying *keying)
{
    FOR_FEW_SIZES (n, 2 * type_of(keying->type)->size) {
        size_t most = 2 * n < keying->most_labels ? 2 * n + 1 : keying->most_labels;
        for (enum spread spread = 0; spread < SPREAD_COUNT; spread++)
            check(keying, n, spread == RISING ? most / 9 + 1 : most, spread);
        check(keying, n, 16, EVEN);
        for (int round = 0; round < 3; round++) /* in which a join may find no key of b repeated */
            check(keying, n, most, RISING);
    }
}

TEST(groups_in_order_of_first_appearance, EVERYWHERE)
{
    try_spreads(check_groups, &plain);
}

TEST(joins_in_order, EVERYWHERE)
{
    try_spreads(check_pairs, &plain);
}

TEST_EACH(groups_other_keys, SPREAD, keyings)
{
    try_spreads(check_groups, row);
}

TEST_EACH(joins_other_keys, SPREAD, keyings)
{
    try_spreads(check_pairs, row);
}

TEST(groups_counted_keys, SPREAD)
{
    try_spreads(check_groups, &counted_keys);
}

TEST(joins_counted_keys, SPREAD)
{
    try_spreads(check_pairs, &counted_keys);
}

TEST(writes_its_count_over_that_of_its_keys, SPREAD)
{
    size_t n = many(8) / 2;
    uint32_t *labels = random_labels(n, 7, RISING), *groups = unwritten(JP_U32, 2 * n);
    jp_view count = count_on_device(n), out = output(JP_U32, 2 * n), keys = output(JP_U32, 7);
    MUST(jp_group(ctx, jp_counted(partly_filled(JP_U32, labels, n, 2 * n), count), out, keys, count, 2 * n,
                  JP_DEFAULT, JP_DEFAULT));
    EXPECT(out, memcpy(groups, labels, 4 * n));
    EXPECT(keys, counted(0, 7));
    EXPECT_ITEMS(count, uint32_t, 7);
}

TEST(has_more_keys_than_the_small_table_holds, ON_CPU | ON_GPU)
{
    size_t n = device.kind == ON_GPU ? 5000000 : 300000;
    check_groups(&plain, n, n, EVEN);
    check_pairs(&plain, n, n, EVEN);
    for (int round = 0; round < 3; round++) /* b is short in some */
        check_pairs(&plain, n, n, RISING);
}

TEST(takes_the_zeros_for_one_key_and_the_nans_for_another, SPREAD)
{
    jp_view floats = INPUT(JP_F32, float, -0.0f, NAN, 1, 0.0f, -NAN, nanf("7"), INFINITY, 0.0f);
    jp_view groups = output(JP_U8, 8), keys = output(JP_F32, 4), count = output(JP_U8, 1);
    MUST(jp_group(ctx, floats, groups, keys, count, 8, JP_DEFAULT, JP_DEFAULT));
    EXPECT_ITEMS(groups, uint8_t, 0, 1, 2, 0, 1, 1, 3, 0);
    EXPECT_ITEMS(keys, float, -0.0f, NAN, 1, INFINITY);
    EXPECT_ITEMS(count, uint8_t, 4);

    jp_view fields[] = {jp_map(floats, JP_IDENTITY, JP_C128),
                        INPUT(JP_I128, i128, 0, 0, 0, 0, 0, 1, 0, (i128)1 << 64),
                        jp_constant(&(void *){NULL}, JP_POINTER)};
    jp_view zip = jp_zip(fields, 3, NULL),
            nowhere[] = {jp_discard(JP_C128), jp_discard(JP_I128), jp_discard(JP_POINTER)};
    MUST(jp_group(ctx, zip, groups, jp_zip(nowhere, 3, NULL), count, 8, JP_DEFAULT, JP_DEFAULT));
    EXPECT_ITEMS(groups, uint8_t, 0, 1, 2, 0, 1, 3, 4, 5);
    EXPECT_ITEMS(count, uint8_t, 6);
}

TEST(counts_pairs_past_32_bits, ON_CPU | ON_GPU)
{
    enum { N = 100000 };
    jp_view same = input(JP_U32, room(4 * N), N), out_a = output(JP_U32, 2), out_b = output(JP_U32, 2);
    uint64_t pairs;
    MUST(jp_join(ctx, same, same, out_a, out_b, jp_result(&pairs, JP_U64), N, N, 2, JP_DEFAULT, JP_DEFAULT));
    SAME(pairs, (int64_t)N * N);
    EXPECT_ITEMS(out_a, uint32_t, 0, 0);
    EXPECT_ITEMS(out_b, uint32_t, 0, 1);
}

TEST(scratch_is_as_stated, ON_CPU | ON_GPU)
{
    size_t n = (size_t)1 << 31;
    jp_view none = jp_array(NULL, JP_U32);
    start_pretending();
    MUST(jp_group(ctx, none, none, none, none, n, JP_DEFAULT, JP_DEFAULT));
    CHECK(jp_scratch_size(ctx) > 0 && jp_scratch_size(ctx) <= 17 * n);
    MUST(jp_join(ctx, none, none, none, none, jp_result(NULL, JP_U64), n, n, n, JP_DEFAULT, JP_DEFAULT));
    CHECK(jp_scratch_size(ctx) <= (9 + 38) * n);
    MUST(jp_trim_scratch(ctx));
}

TEST(refuses_bad_arguments, ON_CPU)
{
    jp_view in = jp_counting(0, JP_U64), out = jp_discard(JP_U64), blobs = output(blob_type(4, 4), 1);
    FAILS(JP_ERROR_ARGUMENT, jp_group(ctx, in, out, out, out, 1, jp_expr("a"), JP_DEFAULT), "jp_group: equal",
          "both");
    FAILS(JP_ERROR_ARGUMENT, jp_group(ctx, in, out, out, out, 1, JP_DEFAULT, JP_EQUAL), "jp_group: hash",
          "both");
    FAILS(JP_ERROR_ARGUMENT, jp_group(ctx, in, out, out, out, 1, JP_DEFAULT, jp_not(JP_DEFAULT)), "jp_not");
    FAILS(JP_ERROR_TYPE, jp_join(ctx, blobs, blobs, out, out, out, 1, 1, 1, JP_DEFAULT, JP_DEFAULT), "blob",
          "jp_expr");
    FAILS(JP_ERROR_TYPE,
          jp_join(ctx, in, jp_counting(0, JP_U32), out, out, out, 1, 1, 1, JP_DEFAULT, JP_DEFAULT),
          "jp_join: b", "u32", "u64");
    FAILS(JP_ERROR_LIMIT, jp_join(ctx, in, in, out, out, out, 1, (1ul << 31) + 1, 1, JP_DEFAULT, JP_DEFAULT),
          "nb", "2^31");
}
