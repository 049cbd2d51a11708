/* jp_merge, jp_merge_pairs and jp_merge_in_place. */
#include "t/harness/sorting.h"

/* The keys as two sorted runs, whose merge is their stable sort. */
static void *as_runs(const struct order *order, void *keys, size_t na, size_t n)
{
    void *second = item_at(order->key, keys, na);
    memcpy(keys, in_order(order, keys, na), na * order->key->size);
    memcpy(second, in_order(order, second, n - na), (n - na) * order->key->size);
    return keys;
}

static size_t any_split(size_t n)
{
    size_t few = random_below(n < 5 ? n + 1 : 5);
    return (size_t[]){few, n - few, n / 2, random_below(n + 1), random_below(n + 1)}[random_below(5)];
}

/* With no `value` this is jp_merge. */
static void check_merge(const struct order *order, void *keys, const jp_type *value, size_t na, size_t n)
{
    const jp_type *key = order->key;
    const uint32_t *from = stable_order(order, as_runs(order, keys, na, n), n);
    jp_view a = input(key, keys, na), b = input(key, item_at(key, keys, na), n - na), out = output(key, n);
    if (value) {
        void *values = random_items(value, n);
        jp_view out_values = output(value, n);
        MUST(jp_merge_pairs(ctx, a, input(value, values, na), b,
                            input(value, item_at(value, values, na), n - na), out, out_values, na, n - na,
                            order->less));
        EXPECT(out_values, gathered(value, values, from, n));
    } else {
        MUST(jp_merge(ctx, a, b, out, na, n - na, order->less));
    }
    EXPECT(out, gathered(key, keys, from, n));
}

static void check_in_place(const struct order *order, void *keys, size_t na, size_t n)
{
    size_t deferred = deferred_count();
    jp_view items = input(order->key, as_runs(order, keys, na, n), n);
    MUST(jp_merge_in_place(ctx, items, na, n - na, order->less));
    EXPECT(items, in_order(order, keys, n));
    run_deferred(deferred);
}

TEST(merges_keys_at_every_size, EVERYWHERE)
{
    struct order order = by_top_byte();
    FOR_SIZES (n, 4)
        check_merge(&order, random_items(JP_U32, n), NULL, any_split(n), n);
}

TEST(reads_nothing_past_either_input, EVERYWHERE)
{
    inputs_end_at_guard = true;
    jp_view out = output(JP_U32, 3);
    MUST(jp_merge(ctx, INPUT(JP_U32, uint32_t, 2 << 24), INPUT(JP_U32, uint32_t, 1 << 24, 3 << 24), out, 1, 2,
                  by_top_byte().less));
    EXPECT_ITEMS(out, uint32_t, 1 << 24, 2 << 24, 3 << 24);
}

TEST(merges_pairs_with_nan_highest, SPREAD)
{
    struct order order = by_number(JP_F16, true);
    FOR_SIZES (n, 8)
        check_merge(&order, awkward_keys(JP_F16, n), JP_U32, any_split(n), n);
}

/* The CPU takes long streaks of turns at once. */
TEST(merges_inputs_that_mostly_take_turns, ON_CPU)
{
    struct order order = by_number(JP_U32, false);
    size_t na = 30000;
    uint32_t *keys = room(2 * na * sizeof *keys);
    for (size_t i = 0; i < 2 * na; i++)
        keys[i] = random_below(200) ? i % na : random_below(na);
    check_merge(&order, keys, JP_U32, na, 2 * na);
}

TEST(merges_large_items, SPREAD)
{
    struct order small = by_top_byte(), large = by_last_byte(200, 8);
    FOR_FEW_SIZES (n, 65540)
        check_merge(&small, random_items(JP_U32, n), blob_type(65536, 4), n / 2, n);
    FOR_FEW_SIZES (n, 200)
        check_merge(&large, random_items(large.key, n), JP_U8, n / 3, n);
}

static const struct {
    const char *name;
    size_t bytes;
    bool is_zipped;
} value_kinds[] = {
    {"12 bytes", 12, false}, {"a zip of 12 bytes", 12, true}, {"a zip of 100 bytes", 100, true}};

/* The CPU has a way for each to choose between two values. */
TEST_EACH(merges_values_of_odd_sizes, ON_CPU, value_kinds)
{
    struct order order = by_number(JP_U32, false);
    const jp_type *type = blob_type(row->bytes, 4);
    size_t n = 10000, na = n / 3;
    uint32_t *keys = as_runs(&order, random_items(JP_U32, n), na, n);
    void *values = random_items(type, n);
    jp_view out = output(type, n),
            views[] = {input(type, values, na), input(type, item_at(type, values, na), n - na), out};
    for (size_t i = 0; row->is_zipped && i < COUNT(views); i++)
        views[i] = jp_zip(&views[i], 1, NULL);
    MUST(jp_merge_pairs(ctx, input(JP_U32, keys, na), views[0], input(JP_U32, keys + na, n - na), views[1],
                        jp_discard(JP_U32), views[2], na, n - na, JP_LESS));
    EXPECT(out, gathered(type, values, stable_order(&order, keys, n), n));
}

/* The count of `b` comes with its values. The capacities take one tile, short tiles, and too many for waves
 * to cut. */
TEST(counts_each_input, SPREAD)
{
    struct order order = by_top_byte();
    const size_t capacities[] = {200, many(8), heavy_or(1 << 24, 200000)};
    for (size_t i = 0; i < COUNT(capacities); i++) {
        size_t capacity = capacities[i];
        FOR_COUNTS (na, capacity < many(8) ? capacity : many(8)) {
            size_t nb = na == 21 ? 0 : random_below(na < 2 ? 2 : na + 1), n = na + nb;
            uint32_t *keys = as_runs(&order, random_items(JP_U32, n), na, n);
            jp_view out = output(JP_U32, 2 * capacity), places = output(JP_U32, 2 * capacity);
            MUST(jp_merge_pairs(ctx, counted_input(JP_U32, keys, na, capacity), jp_counting(0, JP_U32),
                                partly_filled(JP_U32, keys + na, nb, capacity),
                                jp_counted(jp_counting((int64_t)na, JP_U32), count_on_device(nb)), out,
                                places, capacity, capacity, order.less));
            EXPECT(out, memcpy(unwritten(JP_U32, 2 * capacity), in_order(&order, keys, n), 4 * n));
            EXPECT(places, memcpy(unwritten(JP_U32, 2 * capacity), stable_order(&order, keys, n), 4 * n));
        }
    }
}

TEST(merges_views_of_different_types, SPREAD)
{
    jp_view out = output(JP_I32, 7);
    MUST(jp_merge(ctx, INPUT(JP_I8, int8_t, -5, 1, 100), jp_counting(0, JP_U16), jp_reverse(out, 7), 3, 4,
                  JP_DEFAULT));
    EXPECT_ITEMS(out, int32_t, 100, 3, 2, 1, 1, 0, -5);
}

TEST(merges_in_place_at_every_size, EVERYWHERE)
{
    struct order order = by_top_byte();
    FOR_SIZES (n, 4)
        check_in_place(&order, random_items(JP_U32, n), n / 2, n);
}

static const struct {
    const char *name;
    size_t bytes;
} paged[] = {{"32 bytes", 32}, {"200 bytes, by index", 200}};

/* Past 2 MiB the result goes into pages that the inputs have left, in an order that the keys decide. */
TEST_EACH(merges_in_place_through_pages, SPREAD, paged)
{
    struct order order = by_last_byte(row->bytes, 8);
    for (int pattern = 0; pattern < 5; pattern++) {
        size_t n = (heavy_or(40 << 20, 3 << 20) + random_below(1 << 20)) / row->bytes;
        size_t na = pattern ? 1 + random_below(n - 1) : any_split(n);
        uint8_t *keys = random_items(order.key, n);
        for (size_t i = 0; i < n; i++) {
            uint8_t *key = &keys[(i + 1) * row->bytes - 1], first = i < na;
            *key = (uint8_t[]){*key, *key, first, !first, *key / 64 * 2 + first}[pattern];
        }
        check_in_place(&order, keys, na, n);
        CHECK(jp_scratch_size(ctx) < n * row->bytes);
        MUST(jp_trim_scratch(ctx));
    }
}

/* The last count is past the spare pages. */
TEST(a_count_ends_both_runs_in_place, SPREAD)
{
    struct order order = by_last_byte(32, 8);
    size_t capacity = (5 << 20) / 32, na = 1000;
    const size_t counts[] = {0, na - 1, na, na + 1, 5 * na, capacity / 2};
    for (size_t i = 0; i < COUNT(counts); i++) {
        size_t n = counts[i], deferred = deferred_count();
        void *keys = random_items(order.key, capacity);
        jp_view items = input(order.key, as_runs(&order, keys, na < n ? na : n, n), capacity);
        MUST(jp_merge_in_place(ctx, jp_counted(items, count_on_device(n)), na, capacity - na, order.less));
        EXPECT(items, memcpy(keys, in_order(&order, keys, n), n * 32));
        run_deferred(deferred);
    }
}

TEST(merges_a_zip_in_place, SPREAD)
{
    size_t n = device.kind & (ON_CPU | ON_GPU) ? 300000 : 5000, na = n / 3;
    struct order order = by_number(JP_U8, false);
    uint8_t *keys = as_runs(&order, random_items(JP_U8, n), na, n);
    uint64_t *values = random_items(JP_U64, n);
    jp_view columns[] = {input(JP_U8, keys, n), input(JP_U64, values, n)};
    MUST(jp_merge_in_place(ctx, jp_zip(columns, 2, NULL), na, n - na, jp_expr("a.f0 < b.f0")));
    EXPECT(columns[0], in_order(&order, keys, n));
    EXPECT(columns[1], gathered(JP_U64, values, stable_order(&order, keys, n), n));
}

TEST(merges_a_permuted_view_in_place, SPREAD)
{
    jp_view items = INPUT(JP_I32, int32_t, 2, 9, 1, 4, 3), at = INPUT(JP_I32, int32_t, 0, 3, 2, 4);
    MUST(jp_merge_in_place(ctx, jp_permute(items, at), 2, 2, JP_LESS));
    EXPECT_ITEMS(items, int32_t, 1, 9, 3, 2, 4);
    FAILS(JP_ERROR_ARGUMENT, jp_merge_in_place(ctx, jp_permute(at, at), 2, 2, JP_LESS), "items overlaps");
}

TEST(unsorted_inputs_and_bad_comparators_lose_nothing, SPREAD)
{
    jp_view switches;
    jp_op less = bad_comparator(&switches);
    for (uint32_t which = 0; which < BAD_COMPARATORS; which++) {
        refill(switches, (uint32_t[]){which, 0});
        size_t n = which == 0 && device.kind & (ON_CPU | ON_GPU) ? 1000000 : many(16), na = n / 3;
        float *keys = marked_keys(n);
        jp_view items = input(JP_F32, keys, n), out = output(JP_F32, n);
        MUST(jp_merge(ctx, input(JP_F32, keys, na), input(JP_F32, keys + na, n - na), out, na, n - na, less));
        check_permutation(out, keys, n);
        MUST(jp_merge_in_place(ctx, items, na, n - na, less));
        check_permutation(items, keys, n);
        EXPECT_ITEMS(switches, uint32_t, which, 0);
    }
}

/* Both cuts of a tile must go wrong alike, which takes many tries. Past the inputs lie keys that are not 1.
 */
TEST(a_comparator_that_changes_its_answers_reads_only_the_inputs, ON_FIBERS)
{
    enum { NA = 893, NB = 4, TRIES = 2000 };
    uint32_t keys[2 * NA] = {0};
    for (size_t i = 0; i < NA; i++)
        keys[i] = 1;
    jp_view a = input(JP_U32, keys, COUNT(keys)), b = input(JP_U32, keys + NA - NB, NA);
    jp_view state = INPUT(JP_U64, uint64_t, 1), out = output(JP_U32, NA + NB);
    jp_op less =
        jp_bind_array(jp_expr("(*(uint64_t *)s = *s * 6364136223846793005u + 1442695040888963407u) >> 63"),
                      address(state), JP_U64);
    for (int try = 0; try < TRIES; try++) {
        MUST(jp_merge(ctx, a, b, out, NA, NB, less));
        const uint32_t *items = fetch(out);
        for (size_t i = 0; i < NA + NB; i++)
            SAME(items[i], 1);
    }
    fetch(state);
}

TEST(refuses_bad_arguments_by_name, SPREAD)
{
    jp_view a = output(JP_I32, 4), b = output(JP_I32, 4), out = output(JP_I32, 4), wide = output(JP_I64, 4);
    FAILS(JP_ERROR_TYPE, jp_merge(ctx, a, wide, out, 2, 2, JP_LESS), "jp_merge: b:", "i64", "i32");
    FAILS(JP_ERROR_TYPE, jp_merge(ctx, a, b, output(JP_F32, 4), 2, 2, JP_LESS), "a:", "i32", "f32",
          "exactly");
    FAILS(JP_ERROR_TYPE, jp_merge_pairs(ctx, a, a, b, wide, out, output(JP_I32, 4), 2, 2, JP_LESS),
          "b_values", "i64");
    FAILS(JP_ERROR_ARGUMENT, jp_merge(ctx, a, b, a, 2, 2, JP_LESS), "out overlaps a");
    FAILS(JP_ERROR_ARGUMENT, jp_merge(ctx, a, b, out, 2, 2, JP_MIN), "less", "no ordering");
    FAILS(JP_ERROR_LIMIT, jp_merge(ctx, a, b, out, 2, SIZE_MAX, JP_LESS), "nb");
    FAILS(JP_ERROR_LIMIT, jp_merge_in_place(ctx, a, SIZE_MAX, 2, JP_LESS), "jp_merge_in_place", "na");
    FAILS(JP_ERROR_ARGUMENT, jp_merge_in_place(ctx, jp_counting(0, JP_I32), 2, 2, JP_LESS), "items",
          "written");
}
