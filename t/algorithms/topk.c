/* jp_topk, jp_segmented_topk, jp_nth_element and jp_partial_sort. */
#include "t/harness/sorting.h"

static size_t lesser(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Keys, and where each item of their stable sort comes from. */
struct problem {
    const jp_type *type;
    const void *keys;
    size_t n;
    jp_op less;
    const uint32_t *order;
    size_t capacity; /* unless it is 0, the call's n, and `n` is on the device */
};

static struct problem within(struct problem p, size_t capacity)
{
    p.capacity = capacity;
    return p;
}

static size_t given_n(struct problem p)
{
    return p.capacity ? p.capacity : p.n;
}

static jp_view keys_of(struct problem p)
{
    return p.capacity ? counted_input(p.type, p.keys, p.n, p.capacity) : input(p.type, p.keys, p.n);
}

/* The first `count` items of an array of `length`, whose others are unwritten. */
static void *padded(const jp_type *type, const void *items, size_t count, size_t length)
{
    return memcpy(unwritten(type, length), items, count * type->size);
}

static struct problem of_numbers(const jp_type *type, const void *keys, size_t n, bool descending)
{
    return (struct problem){
        type, keys, n, descending ? JP_GREATER : JP_LESS, sorting_order(type, keys, n, descending), 0};
}

/* Ordered by their first two bytes, in a way that shows no key. */
static struct problem of_blobs(const jp_type *type, size_t n)
{
    void *keys = random_items(type, n);
    uint16_t *heads = awkward_keys(JP_U16, n);
    for (size_t i = 0; i < n; i++)
        memcpy(item_at(type, keys, i), &heads[i], sizeof *heads);
    jp_op less = jp_function(
        "before", "int head(const blob *a) { return a->bytes[0] + 256 * a->bytes[1]; }\n"
                  "int before(const blob *a, const blob *b) { return max(head(a), head(b)) != head(a); }");
    return (struct problem){type, keys, n, less, sorting_order(JP_U16, heads, n, false), 0};
}

static void check_topk(struct problem p, const jp_type *value_type, size_t k)
{
    size_t best = lesser(k, p.n), length = lesser(k, given_n(p));
    void *values = value_type ? random_items(value_type, p.n) : NULL;
    jp_view out = output(p.type, length), out_values = values ? output(value_type, length) : JP_NONE;
    jp_view in_values = !values      ? JP_NONE
                        : p.capacity ? partly_filled(value_type, values, p.n, p.capacity)
                                     : input(value_type, values, p.n);
    MUST(jp_topk(ctx, keys_of(p), in_values, out, out_values, given_n(p), k, p.less));
    EXPECT(out, padded(p.type, gathered(p.type, p.keys, p.order, best), best, length));
    if (values)
        EXPECT(out_values, padded(value_type, gathered(value_type, values, p.order, best), best, length));
}

static int compare_bytes(const void *a, const void *b, void *size)
{
    return memcmp(a, b, *(size_t *)size);
}

static void check_same_items(const jp_type *type, const void *got, const void *wanted, size_t n)
{
    size_t size = type->size;
    void *copies[] = {memcpy(room(n * size), got, n * size), memcpy(room(n * size), wanted, n * size)};
    qsort_r(copies[0], n, size, compare_bytes, &size);
    qsort_r(copies[1], n, size, compare_bytes, &size);
    CHECK(memcmp(copies[0], copies[1], n * size) == 0);
}

enum { PARTIAL_SORT = 1, SAME_ARRAY = 2 };

/* By default, inputs as short as a test's are sorted whole. */
static void always_select(void)
{
    MUST(jp_set_config(ctx, "topk", "planning_threshold", 1));
}

static void check_arranging(struct problem p, size_t k, int how)
{
    size_t n = given_n(p);
    jp_view out = how & SAME_ARRAY ? input(p.type, padded(p.type, p.keys, p.n, n), n) : output(p.type, n);
    jp_view in = !(how & SAME_ARRAY) ? keys_of(p) : p.capacity ? jp_counted(out, count_on_device(p.n)) : out;
    MUST((how & PARTIAL_SORT ? jp_partial_sort : jp_nth_element)(ctx, in, out, n, k, p.less));
    const void *got = fetch(out), *sorted = gathered(p.type, p.keys, p.order, p.n);
    CHECK(memcmp(got, padded(p.type, got, p.n, n), n * p.type->size) == 0);
    k = lesser(k, how & PARTIAL_SORT || p.n == 0 ? p.n : p.n - 1);
    size_t first = how & PARTIAL_SORT ? 0 : k, end = how & PARTIAL_SORT ? k : lesser(k + 1, p.n);
    check_same_items(p.type, got, sorted, first);
    CHECK(memcmp(item_at(p.type, got, first), item_at(p.type, sorted, first), (end - first) * p.type->size) ==
          0);
    check_same_items(p.type, item_at(p.type, got, end), item_at(p.type, sorted, end), p.n - end);
}

static size_t any_rank(size_t n)
{
    size_t choice = random_below(6);
    return n == 0 || choice == 0 ? 0 : choice == 1 ? n - 1 : random_below(n);
}

/* Enough for two levels of pivots; on the emulator, for one. */
static size_t enough_for_levels(void)
{
    return device.kind == ON_FIBERS ? 50000 : device.kind == ON_EMULATOR ? 70000 : 1400000;
}

TEST(topk_at_every_size, EVERYWHERE)
{
    FOR_SIZES (n, 8) {
        struct problem p = of_numbers(JP_F32, awkward_keys(JP_F32, n), n, true);
        check_topk(p, JP_U32, 1 + random_below(128));
        check_topk(p, JP_U32, 300);
        check_topk(p, JP_U32, n - n / 3);
    }
    size_t n = 5000;
    struct problem p = of_numbers(JP_F32, awkward_keys(JP_F32, n), n, true);
    static const size_t ks[] = {
        0, 1, 128, 129, 256, 257, 426, 427, 1920, 1921, 2218, 2219, 5000, 5001, (size_t)1 << 56};
    for (size_t i = 0; i < COUNT(ks); i++)
        check_topk(p, JP_U32, ks[i]);
}

TEST(nth_element_at_every_size, EVERYWHERE)
{
    always_select();
    FOR_SIZES (n, 8) {
        struct problem p = of_numbers(JP_U32, awkward_keys(JP_U32, n), n, false);
        check_arranging(p, any_rank(n), 0);
        check_arranging(p, any_rank(n), SAME_ARRAY);
    }
}

TEST(partial_sort_counts_its_k, SPREAD)
{
    always_select();
    FOR_FEW_SIZES (n, 4) {
        struct problem p = of_numbers(JP_U32, awkward_keys(JP_U32, n), n, false);
        size_t ks[] = {0, lesser(1, n), lesser(2, n), random_below(n + 1), n};
        for (size_t i = 0; i < COUNT(ks); i++)
            check_arranging(p, ks[i], PARTIAL_SORT | (random_below(2) ? SAME_ARRAY : 0));
    }
}

/* Only a real GPU tries each type with each function. */
TEST_EACH(takes_every_number, SPREAD, numbers)
{
    always_select();
    size_t n = heavy_or(300000, 9000), place = row - numbers;
    struct problem p = of_numbers(row->type, awkward_keys(row->type, n), n, place % 2);
    check_arranging(p, random_below(n), place % 3 ? 0 : SAME_ARRAY);
    if (device.kind != ON_GPU)
        return;
    check_arranging(p, random_below(n), PARTIAL_SORT);
    check_topk(p, JP_U16, 500);
    check_topk(p, JP_U16, n / 5);
}

static const struct pattern {
    const char *name;
    uint32_t mask, step;
    size_t period; /* at which keys are far lower, so that one thread holds all the least */
} patterns[] = {{"random", ~0u, 0, 0},  {"all equal", 0, 0, 0},   {"sorted", 0, 1, 0},
                {"reversed", 0, -1, 0}, {"four values", 5, 0, 0}, {"one column", 0xffff, 0, 256}};

static uint32_t *keys_in_pattern(const struct pattern *pattern, size_t n)
{
    uint32_t *keys = random_items(JP_U32, n);
    for (size_t i = 0; i < n; i++) {
        keys[i] = (keys[i] & pattern->mask) + (uint32_t)(i + 1) * pattern->step;
        keys[i] += pattern->period && i % pattern->period ? 1 << 20 : 0;
    }
    return keys;
}

TEST_EACH(narrows_uneven_keys, SPREAD, patterns)
{
    always_select();
    size_t n = enough_for_levels();
    uint32_t *keys = keys_in_pattern(row, n);
    check_arranging(of_numbers(JP_U32, keys, n, false), n / 3, 0);
    struct problem p = of_numbers(JP_F32, keys, n, true);
    check_topk(p, JP_U32, 300);
    check_topk(p, JP_U32, 2000);
    check_topk(p, JP_U32, 12500);
}

/* A first call shows which keys are read most, and those become the least. So the sample misleads. */
TEST(is_right_on_keys_built_against_its_sample, ON_CPU | ON_FIBERS | IN_TURN)
{
    always_select();
    static const size_t sizes[] = {7000, 100000};
    for (size_t size = 0; size < COUNT(sizes); size++) {
        size_t n = sizes[size];
        uint32_t *keys = random_permutation(n);
        for (int round = 0; round < 6; round++) {
            jp_view in = input(JP_U32, keys, n), reads = input(JP_U32, room(4 * n), n),
                    out = output(JP_U32, n);
            jp_op read = jp_expr("__atomic_fetch_add((uint32_t *)s + b, 1, __ATOMIC_RELAXED), a");
            jp_view watched = jp_map_n((jp_view[]){in, jp_counting(0, JP_U32)}, 2,
                                       jp_bind_array(read, address(reads), JP_U32), JP_U32);
            size_t nth = round % 2 ? n / 2 : n / 50;
            MUST(jp_nth_element(ctx, watched, out, n, nth, JP_LESS));
            const uint32_t *got = fetch(out);
            for (size_t i = 0; i < n; i++)
                CHECK(i < nth ? got[i] < nth : i == nth ? got[i] == nth : got[i] > nth);
            const uint32_t *by_reads = sorting_order(JP_U32, fetch(reads), n, round < 3);
            for (size_t i = 0; i < n; i++)
                keys[by_reads[i]] = i;
        }
    }
}

/* Gives how often each key was read. */
static const uint32_t *watch_topk(const uint32_t *keys, size_t n, size_t k)
{
    jp_view reads = input(JP_U32, room(4 * n), n), order = output(JP_U32, k);
    jp_op read = jp_bind_array(jp_expr("__atomic_fetch_add((uint32_t *)s + b, 1, __ATOMIC_RELAXED), a"),
                               address(reads), JP_U32);
    jp_view positions = jp_counting(0, JP_U32);
    jp_view watched = jp_map_n((jp_view[]){input(JP_U32, keys, n), positions}, 2, read, JP_U32);
    MUST(jp_topk(ctx, watched, positions, jp_discard(JP_U32), order, n, k, JP_LESS));
    EXPECT(order, sorting_order(JP_U32, keys, n, false));
    return fetch(reads);
}

static size_t count_reread(const uint32_t *reads, size_t n)
{
    size_t count = 0;
    for (size_t i = 0; i < n; i++)
        count += reads[i] > 1;
    return count;
}

/* Of equal keys only the first are listed, so any later one that is read twice was sampled. Those then become
 * the least, and too few keys pass the guess. */
TEST(topk_reads_once_unless_its_sample_misleads, ON_FIBERS | ON_EMULATOR | ON_GPU | IN_TURN)
{
    /* For one block, for several, and for several with a launch that only samples. */
    size_t sizes[] = {device.kind == ON_FIBERS ? 8000 : 30000, 70000, (1 << 22) + 5};
    size_t k = 120;
    for (size_t size = 0; size < COUNT(sizes); size++) {
        size_t n = sizes[size];
        uint32_t *keys = room(4 * n);
        const uint32_t *reads = watch_topk(keys, n, k);
        CHECK(count_reread(reads, n) < n / 2);
        for (size_t i = 0; i < n; i++)
            keys[i] = (i > n / 2 && reads[i] > 1 ? 0 : 1 << 20) + random_below(1 << 20);
        CHECK(count_reread(watch_topk(keys, n, k), n) > n / 2);
    }
}

TEST(the_cpu_reads_random_keys_and_ties_about_once, ON_CPU)
{
    size_t n = 200000;
    CHECK(count_reread(watch_topk(room(4 * n), n, 120), n) < n / 2);
    CHECK(count_reread(watch_topk(random_items(JP_U32, n), n, 120), n) < n / 2);
}

/* Registers, ranking by counting, a list that is pruned, pieces, and selection by rank. */
TEST_EACH(the_cpu_takes_each_way, ON_CPU, patterns)
{
    static const size_t sizes[] = {40, 3001, 300001}, ks[] = {1, 4, 5, 17, 100, 1000, 8192, 8193, 290000};
    for (size_t size = 0; size < COUNT(sizes); size++) {
        size_t n = sizes[size];
        uint32_t *keys = keys_in_pattern(row, n);
        struct problem p = of_numbers(JP_F32, keys, n, true);
        for (size_t i = 0; i < COUNT(ks); i++)
            check_topk(i % 2 ? p : within(p, n + n / 2), JP_U32, ks[i]);
        check_arranging(of_numbers(JP_U32, keys, n, false), any_rank(n), size % 2 ? 0 : SAME_ARRAY);
    }
}

/* Keys that are discarded are sorted in scratch. */
TEST(the_cpu_gives_the_indices_of_a_large_k, ON_CPU)
{
    size_t n = 50000, k = 9000;
    float *keys = awkward_keys(JP_F32, n);
    jp_view order = output(JP_U32, k);
    MUST(jp_topk(ctx, input(JP_F32, keys, n), jp_counting(0, JP_U32), jp_discard(JP_F32), order, n, k,
                 JP_GREATER));
    EXPECT(order, sorting_order(JP_F32, keys, n, true));
}

/* For one block, for buckets, for pieces and by rank. */
TEST(topk_cuts_k_to_the_count, SPREAD)
{
    size_t capacity = enough_for_levels(), ks[] = {10, 300, 12500};
    FOR_COUNTS (count, capacity)
        for (size_t i = 0; i < COUNT(ks); i++)
            check_topk(within(of_numbers(JP_F32, awkward_keys(JP_F32, count), count, true), capacity), JP_U32,
                       ks[i]);
    /* The launch that only samples finds nothing to do. */
    check_topk(within(of_numbers(JP_F32, awkward_keys(JP_F32, 40000), 40000, true), 5000000), JP_U32, 10);
}

static const struct {
    const char *name;
    int how;
    size_t key_bytes;
} arrangings[] = {
    {"nth_element", 0, 4}, {"partial_sort", PARTIAL_SORT, 4}, {"large items", PARTIAL_SORT, 100}};

TEST_EACH(arranges_only_the_counted_items, SPREAD, arrangings)
{
    always_select();
    size_t capacity = row->key_bytes > 4 ? 5000 : enough_for_levels();
    FOR_COUNTS (count, capacity) {
        struct problem p = row->key_bytes > 4 ? of_blobs(blob_type(row->key_bytes, 4), count)
                                              : of_numbers(JP_U32, awkward_keys(JP_U32, count), count, false);
        int places = random_below(2) ? SAME_ARRAY : 0;
        check_arranging(within(p, capacity), count / 3, row->how | places);
        check_arranging(within(p, capacity), capacity - 1, row->how | (places ^ SAME_ARRAY));
    }
}

TEST(partial_sort_may_overwrite_its_count, SPREAD)
{
    always_select();
    jp_view items = INPUT(JP_U32, uint32_t, 4, 9, 1, 7, 0, 0);
    MUST(jp_partial_sort(ctx, jp_counted(items, items), items, 6, 6, JP_LESS));
    EXPECT_ITEMS(items, uint32_t, 1, 4, 7, 9, 0, 0);
}

static bool sorts_for_nth_element(size_t n)
{
    struct problem p = of_numbers(JP_U32, awkward_keys(JP_U32, n), n, false);
    jp_view out = output(JP_U32, n);
    MUST(jp_nth_element(ctx, input(JP_U32, p.keys, n), out, n, n / 2, JP_LESS));
    return memcmp(fetch(out), gathered(JP_U32, p.keys, p.order, n), 4 * n) == 0;
}

TEST(short_inputs_are_sorted_and_long_ones_are_not, ON_FIBERS | ON_EMULATOR | ON_GPU | IN_TURN)
{
    MUST(jp_set_config(ctx, "topk", "planning_threshold", 3000));
    CHECK(sorts_for_nth_element(2999));
    CHECK(!sorts_for_nth_element(3000));
}

TEST(a_tuning_file_chooses_the_way_unless_results_must_repeat, ON_FIBERS | IN_TURN)
{
    use_empty_cache();
    const char *path = text("%s/tuning", getenv("JITPRIM_CACHE_DIR"));
    FILE *file = fopen(path, "w");
    CHECK(file && fprintf(file, "jitprim tuning 1\n%s topk 4 0 planning_threshold=1\n", device.name) > 0);
    SAME(fclose(file), 0);
    set_variable("JITPRIM_TUNING", path);
    reopen_context();
    for (int deterministic = 0; deterministic < 2; deterministic++) {
        MUST(jp_set_deterministic(ctx, deterministic));
        SAME(sorts_for_nth_element(500), deterministic);
    }
}

TEST(either_way_is_warm_after_reserving, SPREAD)
{
    size_t n = 9000;
    struct problem p = of_numbers(JP_U32, awkward_keys(JP_U32, n), n, false);
    MUST(jp_set_config(ctx, "topk", "planning_threshold", n));
    MUST(jp_set_reserving(ctx, true));
    MUST(jp_partial_sort(ctx, jp_array(NULL, JP_U32), jp_array(NULL, JP_U32), n, 10, JP_LESS));
    MUST(jp_set_reserving(ctx, false));
    size_t scratch = jp_scratch_size(ctx);
    uint64_t modules = modules_fetched();
    check_arranging(p, 10, PARTIAL_SORT | SAME_ARRAY);
    check_arranging(of_numbers(JP_U32, p.keys, n - 1, false), 10, PARTIAL_SORT | SAME_ARRAY);
    SAME(jp_scratch_size(ctx), scratch);
    SAME(modules_fetched(), modules);
}

TEST(a_record_has_the_settings_of_both_ways, ON_CPU)
{
    use_empty_cache();
    const char *path = text("%s/record", getenv("JITPRIM_CACHE_DIR"));
    set_variable("JITPRIM_RECORD", path);
    reopen_context();
    MUST(jp_set_config(ctx, "topk", "items_per_thread", 8));
    MUST(jp_set_config(ctx, "radix_sort", "radix_bits", 6));
    MUST(jp_nth_element(ctx, jp_counting(0, JP_U8), jp_discard(JP_U8), 3, 1, JP_LESS));
    char *lines = room(1000);
    FILE *record = fopen(path, "r");
    CHECK(record && fread(lines, 1, 999, record) > 0 && fclose(record) == 0);
    MENTIONS(lines, "\"config\":{\"radix_sort\":{\"radix_bits\":6},\"topk\":{\"items_per_thread\":8}}");
}

static const struct {
    const char *name;
    size_t key_bytes, key_align, value_bytes;
} layouts[] = {{"keys of 16 bytes", 16, 16, 0},
               {"keys of 40 bytes", 40, 8, 0},
               {"keys of 4 KiB", 4096, 4, 0},
               {"keys of 3 bytes, values of 1000", 3, 1, 1000},
               {"values of 64 KiB", 2, 2, 65536}};

TEST_EACH(takes_items_of_any_size, SPREAD, layouts)
{
    always_select();
    const jp_type *type = blob_type(row->key_bytes, row->key_align);
    static const jp_type kilobyte = {"load", "typedef struct { char bytes[1000]; } load;", 1000, 1, NULL,
                                     {0}},
                         largest = {"load", "typedef struct { int words[16384]; } load;", 65536, 4, NULL,
                                    {0}};
    FOR_FEW_SIZES (n, row->key_bytes + row->value_bytes) {
        size_t count = n > 77 && row->value_bytes <= 1000 ? n + 3000 : n;
        struct problem p = of_blobs(type, count);
        if (row->value_bytes) {
            check_topk(p, row->value_bytes == 1000 ? &kilobyte : &largest, 3);
            check_topk(p, row->value_bytes == 1000 ? &kilobyte : &largest, count - count / 4);
        } else {
            check_arranging(p, count / 2, PARTIAL_SORT);
            check_arranging(p, count - count / 4, PARTIAL_SORT | SAME_ARRAY);
        }
    }
}

TEST(topk_gives_indices_alone, SPREAD)
{
    size_t n = many(4);
    int16_t *keys = awkward_keys(JP_I16, n);
    for (size_t k = 10; k < n; k *= 30) {
        jp_view order = output(JP_U32, k);
        MUST(jp_topk(ctx, input(JP_I16, keys, n), jp_counting(0, JP_U32), jp_discard(JP_F32),
                     jp_strided(address(order), JP_U32, 4), n, k, jp_expr("min(a, b) != a")));
        EXPECT(order, sorting_order(JP_I16, keys, n, true));
    }
}

TEST(partial_sort_works_in_place_in_a_strided_view, SPREAD)
{
    always_select();
    size_t n = many(8), k = n / 2;
    uint32_t *pairs = random_items(JP_U32, 2 * n), *keys = room(4 * n), *got_keys = room(4 * n);
    jp_view array = input(JP_U32, pairs, 2 * n), even = jp_strided(address(array), JP_U32, 8);
    MUST(jp_partial_sort(ctx, even, even, n, k, JP_LESS));
    const uint32_t *got = fetch(array);
    for (size_t i = 0; i < n; i++) {
        keys[i] = pairs[2 * i];
        got_keys[i] = got[2 * i];
        SAME(got[2 * i + 1], pairs[2 * i + 1]);
    }
    check_same_items(JP_U32, got_keys, keys, n);
    CHECK(memcmp(got_keys, gathered(JP_U32, keys, sorting_order(JP_U32, keys, n, false), k), 4 * k) == 0);
}

TEST(selects_past_32_bits, ON_GPU)
{
    skip_if_light();
    size_t n = ((size_t)1 << 32) + 3;
    jp_view keys = jp_map(jp_counting(0, JP_U64), jp_expr("a >> 32"), JP_U8), order = output(JP_U64, 2000);
    uint64_t wanted[2000];
    for (size_t i = 0; i < COUNT(wanted); i++)
        wanted[i] = i < 3 ? n - 3 + i : i - 3;
    MUST(jp_topk(ctx, keys, jp_counting(0, JP_U64), jp_discard(JP_U8), order, n, 2000, JP_GREATER));
    EXPECT(order, wanted);
}

/* `in` holds the keys, as far as the layout's spans reach. */
static void check_segments_in(jp_view in, const jp_type *type, const void *keys, size_t n, size_t k,
                              struct layout layout)
{
    void *wanted = unwritten(type, layout.count * k);
    uint32_t *wanted_order = unwritten(JP_U32, layout.count * k);
    for (size_t s = 0; s < layout.count; s++) {
        size_t deferred = deferred_count(), begin = layout.spans[s].begin,
               length = layout.spans[s].end - begin;
        const uint32_t *order = sorting_order(type, item_at(type, keys, begin), length, false);
        for (size_t i = 0; i < k && i < length; i++) {
            wanted_order[s * k + i] = begin + order[i];
            memcpy(item_at(type, wanted, s * k + i), item_at(type, keys, begin + order[i]), type->size);
        }
        run_deferred(deferred);
    }
    jp_view out = output(type, layout.count * k), order = output(JP_U32, layout.count * k);
    MUST(jp_segmented_topk(ctx, in, jp_counting(0, JP_U32), out, order, n, k, layout.segments, JP_LESS));
    EXPECT(out, wanted);
    EXPECT(order, wanted_order);
}

static void check_segments_of(const jp_type *type, const void *keys, size_t n, size_t k, struct layout layout)
{
    check_segments_in(input(type, keys, n), type, keys, n, k, layout);
}

static void check_segments(const jp_type *type, size_t n, size_t k, struct layout layout)
{
    check_segments_of(type, awkward_keys(type, n), n, k, layout);
}

static struct layout rows_of(size_t length, size_t count)
{
    struct span *spans = room(count * sizeof *spans);
    int32_t *offsets = room((count + 1) * sizeof *offsets);
    for (size_t s = 0; s < count; s++) {
        spans[s] = (struct span){s * length, (s + 1) * length};
        offsets[s + 1] = (int32_t)spans[s].end;
    }
    return (struct layout){jp_offsets(input(JP_I32, offsets, count + 1), count), count, spans};
}

static const struct {
    const char *name;
    make_layout *make;
    const jp_type *key;
} segmentings[] = {{"offsets", random_offsets, JP_F32},
                   {"ranges", random_ranges, JP_I16},
                   {"fixed", random_fixed, JP_F64},
                   {"wild ranges", wild_ranges, JP_I16},
                   {"overlapping", bad_offsets, JP_F32}};

TEST_EACH(segmented_topk_of_every_shape, SPREAD, segmentings)
{
    FOR_FEW_SIZES (n, row->make == bad_offsets ? 64 : 16)
        FOR_SHAPES (shape)
            check_segments(row->key, n, random_below(12), row->make(JP_I32, n, shape));
}

/* Single items, and then enough entries to sort by digits, of which some are the same in all. */
TEST(the_cpu_takes_rows_of_one_item_and_of_many, ON_CPU)
{
    enum { N = 9000 };
    double *whole = room(N * sizeof *whole);
    for (size_t i = 0; i < N; i++)
        whole[i] = (double)random_below(500);
    for (size_t length = 1; length <= 900; length *= 30)
        for (size_t k = 1; k <= 400; k *= 20) {
            struct layout layout = rows_of(length, N / length);
            layout.segments = jp_fixed(length, N / length);
            check_segments(JP_F64, N, k, layout);
            check_segments_of(JP_F64, whole, N, k, layout);
        }
}

TEST(segmented_topk_of_long_segments, SPREAD)
{
    size_t n = device.kind & (ON_FIBERS | ON_EMULATOR) ? enough_for_levels() + 9000 : 1200000;
    int32_t offsets[] = {3, 10, 10, 3000, (int32_t)n};
    struct layout layout = {jp_offsets(input(JP_I32, offsets, 5), 4), 4,
                            (struct span[]){{3, 10}, {10, 10}, {10, 3000}, {3000, n}}};
    size_t ks[] = {300, 1200, n / 3};
    for (size_t i = 0; i < COUNT(ks); i++)
        check_segments(JP_F32, n, ks[i], layout);
}

/* Rows for a sort, a wave, a block and several blocks: with a guess from one tile, from a sample or from
 * nothing, and in one batch or more. */
TEST_EACH(segmented_topk_of_rows, SPREAD, patterns)
{
    static const struct {
        size_t length, k, count;
    } shapes[] = {{7, 2, 70},     {33, 1, 9},      {250, 8, 9},    {500, 24, 3},
                  {700, 49, 3},   {2048, 100, 2},  {2000, 300, 2}, {4000, 32, 2},
                  {9000, 150, 1}, {7000, 3000, 1}, {40000, 50, 2}, {40000, 2400, 1}};
    for (size_t i = 0; i < COUNT(shapes); i++) {
        size_t count = shapes[i].count * heavy_or(20, 1), n = shapes[i].length * count;
        check_segments_of(JP_F32, keys_in_pattern(row, n), n, shapes[i].k, rows_of(shapes[i].length, count));
    }
}

static const struct {
    const char *name;
    bool is_fixed;
} counted_segmentings[] = {{"offsets", false}, {"fixed", true}};

/* Rows for a sort, a wave, a block, even shares, listed pieces and selection by rank. */
TEST_EACH(segmented_topk_takes_counts_of_items_and_segments, SPREAD, counted_segmentings)
{
    static const struct {
        size_t length, k, count;
    } shapes[] = {{7, 2, 700}, {250, 8, 9}, {9000, 40, 3}, {40000, 50, 2}, {20000, 12000, 2}, {100, 5, 6000}};
    for (size_t i = 0; i < COUNT(shapes); i++) {
        size_t n = shapes[i].length * shapes[i].count, rows = shapes[i].count;
        size_t counts[][2] = {{0, rows}, {n, 0}, {n / 3 + 1, rows}, {n - 1, rows / 2}};
        bool has_long_first = i + 1 == COUNT(shapes) && !row->is_fixed;
        for (size_t round = 0; round < COUNT(counts); round++) {
            size_t deferred = deferred_count(), count = counts[round][0] / (rows > 1000 ? 8 : 1);
            struct layout layout = rows_of(shapes[i].length, rows);
            if (has_long_first) {
                int32_t *offsets = room((rows + 1) * sizeof *offsets);
                for (size_t s = 0; s < rows; s++) {
                    offsets[s + 1] = (int32_t)(n / 2 + s);
                    layout.spans[s] = (struct span){offsets[s], offsets[s + 1]};
                }
                layout.segments = jp_offsets(input(JP_I32, offsets, rows + 1), rows);
            }
            for (size_t s = 0; s < rows; s++) {
                size_t end = s < counts[round][1] ? count : 0;
                layout.spans[s] =
                    (struct span){lesser(layout.spans[s].begin, end), lesser(layout.spans[s].end, end)};
            }
            layout.segments =
                jp_counted_segments(row->is_fixed ? jp_fixed(shapes[i].length, rows) : layout.segments,
                                    count_on_device(counts[round][1]));
            float *keys = awkward_keys(JP_F32, count);
            check_segments_in(counted_input(JP_F32, keys, count, n), JP_F32, keys, n, shapes[i].k, layout);
            run_deferred(deferred);
        }
    }
}

/* The long ones are cut, until their pieces fill the list. */
TEST(segmented_topk_finds_long_ranges_among_short_ones, SPREAD)
{
    enum { RANGES = 1500 };
    size_t n = device.kind == ON_FIBERS     ? 20000
               : device.kind == ON_EMULATOR ? 70000
                                            : heavy_or(5000000, 600000);
    int32_t begins[RANGES], ends[RANGES];
    struct span spans[RANGES];
    for (size_t s = 0; s < RANGES; s++) {
        size_t length = s % 500 == 499 || s == 3 ? n - random_below(n / 4) : s % 50 ? 0 : random_below(5000);
        begins[s] = (int32_t)random_below(n - length + 1);
        ends[s] = (int32_t)(begins[s] + length);
        spans[s] = (struct span){begins[s], ends[s]};
    }
    jp_segments ranges = jp_ranges(input(JP_I32, begins, RANGES), input(JP_I32, ends, RANGES), RANGES);
    check_segments(JP_I16, n, 20, (struct layout){ranges, RANGES, spans});
}

TEST(segmented_topk_moves_large_pairs, SPREAD)
{
    const jp_type *type = blob_type(200, 8);
    size_t n = 3000;
    struct problem p = of_blobs(type, n);
    for (size_t length = 100; length <= n; length *= 30) {
        jp_view in = input(type, p.keys, n), out = output(type, 5), out_values = output(type, 5);
        MUST(jp_segmented_topk(ctx, in, in, out, out_values, n, 5, jp_fixed(length, 1), p.less));
        uint32_t best[5];
        for (size_t i = 0, found = 0; found < COUNT(best); i++)
            if (p.order[i] < length)
                best[found++] = p.order[i];
        EXPECT(out, gathered(type, p.keys, best, 5));
        EXPECT(out_values, gathered(type, p.keys, best, 5));
    }
}

TEST(partial_sort_permutes_whatever_the_comparator_says, SPREAD)
{
    always_select();
    size_t n = heavy_or(1400000, 10000);
    jp_view switches;
    jp_op less = bad_comparator(&switches);
    for (uint32_t kind = 0; kind < BAD_COMPARATORS; kind++) {
        float *keys = marked_keys(n);
        jp_view items = input(JP_F32, keys, n);
        refill(switches, (uint32_t[]){kind, 0});
        MUST(jp_partial_sort(ctx, items, items, n, n / 2, less));
        check_permutation(items, keys, n);
        EXPECT_ITEMS(switches, uint32_t, kind, 0);
    }
}

TEST(topk_gives_real_pairs_whatever_the_comparator_says, SPREAD)
{
    size_t n = heavy_or(1400000, 10000);
    jp_view switches, positions = jp_counting(0, JP_U32);
    jp_op less = bad_comparator(&switches);
    for (uint32_t round = 0; round < 4 * BAD_COMPARATORS; round++) {
        static const size_t ks[] = {40, 1200, 4000, 10000};
        size_t k = ks[round % 2 ? 1 + random_below(3) : 0], count = 1 + round / 2 % 2;
        size_t length = random_below(3) ? n / 2 : random_below(2) ? 50 : 500;
        const uint32_t *keys = (uint32_t *)marked_keys(n);
        jp_view in = input(JP_F32, keys, n), out = output(JP_F32, count * k),
                order = output(JP_U32, count * k);
        refill(switches, (uint32_t[]){round / 4, 0});
        MUST(count > 1
                 ? jp_segmented_topk(ctx, in, positions, out, order, n, k, jp_fixed(length, count), less)
                 : jp_topk(ctx, in, positions, out, order, n, k, less));
        const uint32_t *got = fetch(out), *from = fetch(order);
        for (size_t i = 0; i < count * k; i++)
            CHECK(from[i] < n ? got[i] == keys[from[i]] : count > 1 && got[i] == from[i]);
        EXPECT_ITEMS(switches, uint32_t, round / 4, 0);
    }
}

TEST(needs_one_copy_of_scratch_at_most, ON_CPU | ON_GPU)
{
    size_t n = pretend_count(4), most = 4 * n + 4 * n / 10 + (16 << 20);
    jp_view in = pretend_array(JP_U32, n), out = pretend_array(JP_U32, n);
    start_pretending();
    MUST(jp_nth_element(ctx, in, in, n, n / 2, JP_LESS));
    MUST(jp_segmented_topk(ctx, in, JP_NONE, out, JP_NONE, n, n, jp_fixed(n, 1), JP_LESS));
    CHECK(jp_scratch_size(ctx) <= most);
    MUST(jp_partial_sort(ctx, in, in, n, n, JP_LESS));
    MUST(jp_topk(ctx, in, JP_NONE, out, JP_NONE, n, n, JP_LESS));
    /* On the CPU these call jp_sort, which takes its byte for each item. */
    CHECK(jp_scratch_size(ctx) <= most + (device.kind == ON_CPU ? n : 0));
}

TEST(refuses_bad_arguments, SPREAD)
{
    jp_view in = INPUT(JP_I32, int32_t, 3, 1, 2), out = output(JP_I32, 3), floats = output(JP_F32, 3);
    FAILS(JP_ERROR_ARGUMENT, jp_nth_element(ctx, in, out, 3, 3, JP_LESS), "jp_nth_element: nth is 3");
    FAILS(JP_ERROR_ARGUMENT, jp_partial_sort(ctx, in, out, 3, 4, JP_LESS), "jp_partial_sort: k is 4");
    FAILS(JP_ERROR_LIMIT, jp_topk(ctx, in, JP_NONE, out, JP_NONE, 3, -1, JP_LESS), "k is", "negative");
    FAILS(JP_ERROR_TYPE, jp_nth_element(ctx, in, floats, 3, 1, JP_LESS), "in:", "i32", "f32");
    FAILS(JP_ERROR_TYPE, jp_topk(ctx, in, floats, out, output(JP_I8, 3), 3, 1, JP_LESS), "values", "f32",
          "i8");
    FAILS(JP_ERROR_ARGUMENT, jp_topk(ctx, in, in, out, JP_NONE, 3, 1, JP_LESS), "out_values", "JP_NONE");
    FAILS(JP_ERROR_ARGUMENT, jp_partial_sort(ctx, in, out, 3, 1, JP_MIN), "less", "no ordering");
    FAILS(
        JP_ERROR_LIMIT,
        jp_segmented_topk(ctx, in, JP_NONE, out, JP_NONE, 3, (size_t)1 << 40, jp_fixed(0, 1 << 30), JP_LESS),
        "k times the count of segments");
    FAILS(JP_ERROR_ARGUMENT,
          jp_segmented_topk(ctx, in, JP_NONE, out, JP_NONE, 3, 1, jp_head_flags(in), JP_LESS), "segments",
          "jp_head_flags");
}
