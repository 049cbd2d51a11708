/* The sample sort. Each shape of keys leads to another map of buckets, or to another way to finish them. On
 * the fibers its levels and its samples are small, so there they also reach the paths for bad luck. */
#include "t/harness/sorting.h"

/* `bits` are random, and so are the low `width` bits of the result, at most. */
#define SHAPE(name, value) \
    static uint64_t name(__attribute__((unused)) uint64_t i, __attribute__((unused)) uint64_t n, \
                         __attribute__((unused)) uint64_t bits, __attribute__((unused)) unsigned width) \
    { \
        return value; \
    }
#define HASHED(number) (((number) + 1) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - width))
#define RANDOM (bits >> (64 - width))
#define ONES (UINT64_MAX >> (64 - width))
#define ZIPF (bits >> 44 >> bits % 20)

SHAPE(even, RANDOM)
SHAPE(descending, (n - i) * (ONES / n))
SHAPE(nearly_sorted, i / 30 + (bits % 10 ? 0 : bits % 7))
SHAPE(bell, RANDOM / 4 + HASHED(bits) / 4 + HASHED(bits >> 7) / 4 + HASHED(bits >> 19) / 4)
SHAPE(clusters, HASHED(bits % 50) + (RANDOM >> 14))
SHAPE(of_every_size, RANDOM >> bits % width)
SHAPE(zipf, ZIPF)
SHAPE(hashed_zipf, HASHED(ZIPF))
SHAPE(both_signs, bits % 2001 - 1000)
SHAPE(around_both_zeros, bits << (width - 1) | (bits >> 1) % (n / 4))
/* As floats, these have many ties whose order shows. */
SHAPE(zeros_of_both_signs, bits % 3 ? RANDOM >> 2 : (bits >> 8 & 1) << (width - 1))
SHAPE(different_nans, bits % 3 ? RANDOM >> 2 : ONES >> (bits >> 8 & 1) ^ (bits >> 9) % 5)
SHAPE(all_equal, HASHED(n))
SHAPE(least_and_greatest, -(bits & 1) ^ (bits & 2) << (width - 2))
SHAPE(narrow_with_strays, i % 4999 == 7 ? RANDOM : 1000 + bits % 9)
SHAPE(as_wide_as_the_buckets, 1000 + (bits & 1 ? 0 : bits % (n < 20000 ? 15 : 255)))
SHAPE(pairs_of_equals, HASHED(bits % (n / 2)))
SHAPE(close_pairs, HASHED(bits % (n / 2)) ^ bits >> 61)
SHAPE(many_copies, HASHED(bits % (n / 70)))
SHAPE(many_copies_and_near_misses, HASHED(bits % (n / 70)) ^ (i % 97 == 0))

static uint64_t (*const shapes[])(uint64_t i, uint64_t n, uint64_t bits,
                                  unsigned width) = {even,
                                                     descending,
                                                     nearly_sorted,
                                                     bell,
                                                     clusters,
                                                     of_every_size,
                                                     zipf,
                                                     hashed_zipf,
                                                     both_signs,
                                                     around_both_zeros,
                                                     zeros_of_both_signs,
                                                     different_nans,
                                                     all_equal,
                                                     least_and_greatest,
                                                     narrow_with_strays,
                                                     as_wide_as_the_buckets,
                                                     pairs_of_equals,
                                                     close_pairs,
                                                     many_copies,
                                                     many_copies_and_near_misses};

static void *shaped_keys(size_t shape, const jp_type *type, size_t n)
{
    const uint64_t *bits = random_items(JP_U64, n);
    char *keys = room(n * type->size);
    for (size_t i = 0; i < n; i++) {
        uint64_t key = shapes[shape](i, n, bits[i], 8 * type->size);
        memcpy(keys + i * type->size, &key, type->size);
    }
    return keys;
}

/* Over the shapes, these take from one level to the most that the device has the time for. */
static size_t some_size(size_t turn)
{
    static const size_t on_fibers[] = {2000, 9000, 15000, 45000},
                        emulated[] = {5000, 12000, 7000, 9000, 150000};
    static const size_t on_others[] = {9000, 70000, 200000, 1200000};
    size_t n = device.kind == ON_FIBERS     ? on_fibers[turn % COUNT(on_fibers)]
               : device.kind == ON_EMULATOR ? emulated[turn % 10 ? turn % 4 : 4]
                                            : heavy_or(on_others[turn % 4], on_others[turn % 3]);
    return n + random_below(500);
}

static void check_shapes(const struct order *order, const jp_type *value)
{
    MUST(jp_set_config(ctx, "radix_sort", "planning_threshold", 1));
    MUST(jp_set_config(ctx, "merge_sort", "planning_threshold", 1));
    for (size_t shape = 0, turn = random_below(20); shape < COUNT(shapes) && !has_failed(); shape++) {
        size_t deferred = deferred_count(), n = some_size(turn++);
        check_sorting(order, shaped_keys(shape, order->key, n), value, n, NULL,
                      value ? any_places() : (int)random_below(2));
        if (has_failed())
            fail("of shape %zu", shape);
        run_deferred(deferred);
    }
}

static const struct {
    const char *name;
    const jp_type *key, *value;
    bool descending, by_bits;
} forms[] = {
    {"i32, descending", JP_I32, NULL, true, false}, {"u64", JP_U64, NULL, false, false},
    {"f32 with u32", JP_F32, JP_U32, false, false}, {"i64 with u8, descending", JP_I64, JP_U8, true, false},
    {"f64 by bits", JP_F64, NULL, false, true},     {"u32", JP_U32, NULL, false, false},
    {"i32 with u128", JP_I32, JP_U128, true, true}, {"f32, descending", JP_F32, NULL, true, false}};

TEST_EACH(sorts_every_shape, SPREAD & ~ON_CPU, forms)
{
    struct order order =
        row->by_bits ? by_bits(row->key, 0, 0, row->descending) : by_number(row->key, row->descending);
    check_shapes(&order, row->value);
}

/* Without them the scatter may keep no order, but only one kind of fibers does so. Hence this takes no turns.
 */
TEST(lone_floats_keep_the_order_of_zeros_and_nans, ON_FIBERS | ON_GPU)
{
    MUST(jp_set_config(ctx, "radix_sort", "planning_threshold", 1));
    struct order order = by_number(JP_F32, false);
    size_t n = device.kind == ON_GPU ? 200000 : 2500; /* for one level, which never declines */
    for (size_t shape = 0; shape < COUNT(shapes); shape++)
        if (shapes[shape] == zeros_of_both_signs || shapes[shape] == different_nans)
            check_sorting(&order, shaped_keys(shape, JP_F32, n), NULL, n, NULL, false);
}

TEST(sorts_every_shape_by_a_bit_range, SPREAD & ~ON_CPU)
{
    struct order order = by_bits(JP_U64, 3, 41, false);
    check_shapes(&order, JP_U32);
}

TEST(sorts_every_shape_by_fields, SPREAD & ~ON_CPU)
{
    struct order order = by_fields(blob_type(8, 4), (struct field[]){{JP_I16, 6}, {JP_F32, 0}}, 2);
    check_shapes(&order, NULL);
}

/* No key is found in these comparators. */
TEST(sorts_every_shape_by_a_comparator, SPREAD & ~ON_CPU)
{
    struct order order = {JP_U32, jp_expr("max(a, b) != a"), .fields = {{JP_U32, 0}}};
    check_shapes(&order, JP_U32);
}

TEST(sorts_wide_keys_with_many_ties_by_a_comparator, SPREAD & ~ON_CPU)
{
    MUST(jp_set_config(ctx, "merge_sort", "planning_threshold", 1));
    struct order order = by_last_byte(16, 4);
    for (size_t turn = 1; turn < 4; turn++) {
        size_t n = some_size(turn) + 10000;
        check_sorting(&order, random_items(order.key, n), NULL, n, NULL, (int)turn % 2);
    }
}

/* Chance seldom leaves a group of several tiles. Under a <= b, which merges as a < b does, a frequent key
 * gets no bucket of its own, and so leaves one with its neighbours. */
TEST(sorts_a_long_group_by_a_comparator, ON_FIBERS | IN_TURN)
{
    MUST(jp_set_config(ctx, "merge_sort", "planning_threshold", 1));
    struct order order = {JP_U32, jp_expr("max(a, b) == b"), .fields = {{JP_U32, 0}}};
    for (size_t n = 6000; n < 9000; n += 450) {
        uint32_t *keys = random_items(JP_U32, n);
        for (size_t i = 0; i < n / 2; i++)
            keys[i] = UINT32_MAX / 2;
        check_sorting(&order, keys, NULL, n, NULL, (int)random_below(2));
    }
}

/* It is no strict order, but people write it, and merge passes sort rightly by it. */
TEST(sorts_a_frequent_key_by_less_or_equal, ON_FIBERS | ON_GPU)
{
    MUST(jp_set_config(ctx, "merge_sort", "planning_threshold", 1));
    size_t n = device.kind == ON_GPU ? 600000 : 70000;
    uint32_t *keys = random_items(JP_U32, n);
    for (size_t i = 0; i < n; i++)
        keys[i] = keys[i] % 3 ? 1U << 31 : keys[i];
    jp_view out = output(JP_U32, n);
    MUST(jp_sort(ctx, input(JP_U32, keys, n), out, n, jp_expr("a <= b")));
    EXPECT(out, gathered(JP_U32, keys, sorting_order(JP_U32, keys, n, false), n));
}

TEST(sorts_every_shape_between_any_views, SPREAD & ~ON_CPU)
{
    MUST(jp_set_config(ctx, "radix_sort", "planning_threshold", 1));
    for (size_t shape = 0; shape < COUNT(shapes) && !has_failed(); shape++) {
        size_t deferred = deferred_count(), n = some_size(shape);
        uint64_t *keys = shaped_keys(shape, JP_U64, n);
        jp_view out = output(JP_U64, n);
        MUST(jp_sort(ctx, jp_reverse(input(JP_U64, keys, n), n), jp_reverse(out, n), n, JP_GREATER));
        EXPECT(out, gathered(JP_U64, keys, sorting_order(JP_U64, keys, n, false), n));
        run_deferred(deferred);
    }
}

/* Past one level, lone keys of 4 bytes have onesweep launched behind the sample sort, and only one of the two
 * may work. It is onesweep's turn if the sample needs splitters, as a frequent key always makes it. */
TEST(leaves_a_frequent_key_to_onesweep, ON_FIBERS | ON_GPU)
{
    enum { OF_TWO_LEVELS = 9, OF_ONESWEEP = 7 };
    MUST(jp_set_config(ctx, "radix_sort", "planning_threshold", 1));
    struct order order = by_number(JP_U32, false);
    size_t n = device.kind == ON_GPU ? 400000 : 20000;
    for (int round = 0; round < 8; round++) {
        uint32_t *keys = room(n * sizeof *keys), constant_digit = round & 4 ? 0xff00 : 0;
        for (size_t i = 0; i < n; i++)
            keys[i] = (round & 1 && i % 3 ? 1U << 31 : (n - i) * (UINT32_MAX / n)) | constant_digit;
        uint64_t before = launches();
        check_sorting(&order, keys, NULL, n, NULL, round & 2 ? KEYS_IN_PLACE : 0);
        CHECK(device.kind == ON_GPU || launches() - before >= OF_TWO_LEVELS + OF_ONESWEEP);
    }
}

/* This is as much as one level takes on the fibers, and several of these sorts get a bucket that is longer
 * than a tile. */
TEST(keeps_ties_in_order_in_a_misjudged_bucket, ON_FIBERS)
{
    enum { N = 2560 };
    MUST(jp_set_config(ctx, "radix_sort", "planning_threshold", 1));
    struct order order = by_bits(JP_U64, 0, 41, false);
    uint64_t *keys = room(N * sizeof *keys);
    for (int turn = 0; turn < 30; turn++) {
        for (size_t i = 0; i < N; i++) {
            uint64_t kind = random_below(N / 4);
            keys[i] = kind << kind % 30;
        }
        check_sorting(&order, keys, JP_U32, N, NULL, any_places());
    }
}

/* Two long runs leave a group of three between them, whose greatest digit is that of its unused slots. */
TEST(a_short_group_loses_no_item_where_lanes_keep_no_order, ON_FIBERS | ON_GPU)
{
    enum { N = 9000, LEAST = 500000, GREATEST = LEAST + 255 };
    MUST(jp_set_config(ctx, "radix_sort", "planning_threshold", 1));
    struct order order = by_bits(JP_U64, 0, 41, false);
    uint64_t *keys = room(N * sizeof *keys);
    for (size_t i = 0; i < N; i++)
        keys[i] = i == 0 || i == N - 1 ? GREATEST : i == N / 2 ? LEAST : i % 2 * 2 * LEAST;
    for (int turn = 0; turn < 4; turn++)
        check_sorting(&order, keys, JP_U32, N, NULL, 0);
}

TEST(sorts_pointers_as_addresses, ON_FIBERS | ON_GPU)
{
    MUST(jp_set_config(ctx, "radix_sort", "planning_threshold", 1));
    for (size_t n = 100; n <= 40000; n *= 400) {
        uint64_t *keys = random_items(JP_U64, n);
        jp_view out = output(JP_POINTER, n);
        MUST(jp_sort(ctx, input(JP_POINTER, keys, n), out, n, JP_GREATER));
        EXPECT(out, gathered(JP_U64, keys, sorting_order(JP_U64, keys, n, true), n));
    }
}
