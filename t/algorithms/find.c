/* The searches that give one index. */
#include "t/harness/harness.h"

typedef jp_status search_function(jp_context *, jp_view, jp_view, jp_view, size_t, size_t, jp_op);

static size_t index_in(jp_view out)
{
    return *(const uint64_t *)fetch(out);
}

/* The references compare items by their bytes. */
static bool occurs_at(const jp_type *type, const void *items, size_t at, const void *pattern, size_t m)
{
    return m == 0 || memcmp(item_at(type, items, at), pattern, m * type->size) == 0;
}

static size_t occurrence(const jp_type *type, const void *items, const void *pattern, size_t n, size_t m,
                         bool last)
{
    for (size_t i = 0; i + m <= n; i++)
        if (occurs_at(type, items, last ? n - m - i : i, pattern, m))
            return last ? n - m - i : i;
    return n;
}

static size_t first_run(const jp_type *type, const void *items, const void *value, size_t n, size_t count)
{
    size_t i = 0, length = 0;
    for (; i < n && length < count; i++)
        length = occurs_at(type, items, i, value, 1) ? length + 1 : 0;
    return length == count ? i - count : n;
}

static size_t first_of(const jp_type *type, const void *items, const void *keys, size_t n, size_t m)
{
    size_t i = 0;
    while (i < n && occurrence(type, keys, item_at(type, items, i), m, 1, false) == m)
        i++;
    return i;
}

static size_t wanted_of(search_function *search, const jp_type *type, const void *items, const void *other,
                        size_t n, size_t m)
{
    return search == jp_search_n        ? first_run(type, items, other, n, m)
           : search == jp_find_first_of ? first_of(type, items, other, n, m)
                                        : occurrence(type, items, other, n, m, search == jp_find_end);
}

static void check_search(search_function *search, const jp_type *type, const void *items, const void *other,
                         size_t n, size_t m, jp_op match)
{
    jp_view out = output(JP_U64, 1);
    MUST(search(ctx, input(type, items, n), input(type, other, search == jp_search_n ? 1 : m), out, n, m,
                match));
    SAME(index_in(out), wanted_of(search, type, items, other, n, m));
}

/* The ends, anywhere, and nowhere. */
static size_t some_place(size_t n, int round)
{
    return round == 0 ? n : round == 1 || n == 0 ? 0 : round == 2 ? n - 1 : random_below(n);
}

TEST(find_if_gives_the_first_of_several, EVERYWHERE)
{
    FOR_ALL_TILES (n) {
        size_t first = some_place(n, n < 100 ? (int)n % 4 : (int)random_below(5));
        int32_t *items = (int32_t *)counted(0, n);
        for (size_t i = first; i < n; i += 1 + random_below(1000))
            items[i] = -1;
        jp_view out = output(JP_U64, 1);
        MUST(jp_find_if(ctx, input(JP_I32, items, n), out, n, jp_expr("a < 0")));
        SAME(index_in(out), first);
    }
}

TEST(adjacent_find_takes_the_left_item_first, SPREAD)
{
    FOR_ALL_TILES (n) {
        size_t fall = some_place(n, (int)random_below(5));
        uint32_t *items = counted(1, n);
        for (size_t i = fall; i < n; i += 1 + random_below(1000))
            items[i] = i ? 0 : 1;
        size_t wanted = 0;
        while (wanted < n && (wanted + 1 == n || items[wanted] <= items[wanted + 1]))
            wanted++;
        jp_view out = output(JP_U64, 1);
        MUST(jp_adjacent_find(ctx, input(JP_U32, items, n), out, n, JP_GREATER));
        SAME(index_in(out), wanted);
    }
}

TEST(find_first_of_tries_every_key, SPREAD)
{
    FOR_FEW_SIZES (n, 64) {
        static const size_t key_counts[] = {0, 1, 5, 256, 257, 600};
        for (size_t i = 0; i < COUNT(key_counts); i++) {
            size_t m = key_counts[i];
            uint32_t *items = counted(1000, n), *keys = counted(0, m);
            for (size_t plant = 0; n && m && plant < i % 3; plant++)
                items[random_below(n)] = plant ? random_below(m) : m - 1;
            check_search(jp_find_first_of, JP_U32, items, keys, n, m, JP_DEFAULT);
        }
    }
}

static const struct {
    const char *name;
    search_function *search;
} searches[] = {{"jp_search", jp_search}, {"jp_find_end", jp_find_end}, {"jp_search_n", jp_search_n}};

static uint8_t *random_text(size_t n, unsigned letters)
{
    uint8_t *text = room(n);
    for (size_t i = 0; i < n; i++)
        text[i] = random_below(letters);
    return text;
}

TEST_EACH(finds_patterns_at_every_size, EVERYWHERE, searches)
{
    FOR_SIZES (n, 4) {
        for (int round = 0; round < 4; round++) {
            size_t m = round == 0 ? n : 1 + random_below(n < 40 ? n + !n : round == 1 ? 4 : 40);
            uint8_t *text = random_text(n, 2 + random_below(20)), *pattern = random_text(m + 1, 2);
            if (row->search == jp_search_n)
                memset(pattern, 1, m + 1);
            if (m <= n && random_below(4))
                memcpy(text + some_place(n - m, (int)random_below(5)), pattern, m);
            check_search(row->search, JP_U8, text, pattern, n, m, JP_EQUAL);
        }
    }
}

static const struct {
    const char *name;
    search_function *search;
} with_two_sizes[] = {
    {"jp_search", jp_search}, {"jp_find_end", jp_find_end}, {"jp_find_first_of", jp_find_first_of}};

/* The pattern has more room than the input, so only its count leaves any place for it. */
TEST_EACH(counts_both_sizes, SPREAD, with_two_sizes)
{
    static const size_t lengths[] = {0, 1, 22, 300};
    size_t capacity = many(16);
    FOR_COUNTS (n, capacity) {
        for (size_t i = 0; i < 2 * COUNT(lengths); i++) {
            size_t m = lengths[i / 2];
            uint32_t *items = counted(1000, n), *other = counted(0, m);
            for (int plant = 0; i % 2 && m && m <= n && plant < 2; plant++)
                memcpy(items + random_below(n - m + 1), other, m * sizeof *other);
            jp_view out = output(JP_U64, 1);
            MUST(row->search(ctx, counted_input(JP_U32, items, n, capacity),
                             counted_input(JP_U32, other, m, 2 * capacity), out, capacity, 2 * capacity,
                             JP_EQUAL));
            SAME(index_in(out), wanted_of(row->search, JP_U32, items, other, n, m));
        }
    }
}

TEST(writes_the_index_over_its_count, SPREAD)
{
    jp_view count = INPUT(JP_U64, uint64_t, 5000), in = jp_counted(jp_counting(-3000, JP_I64), count);
    for (int round = 0; round < 2; round++) { /* the second finds nothing among its 3000 */
        MUST(jp_find_if(ctx, in, count, (size_t)1 << 50, jp_not(JP_IDENTITY)));
        SAME(index_in(count), 3000);
    }
}

/* Zeros, with a 1 after every `period` - 1 of them and a 2 in every `break_period` places. */
static uint8_t *periodic(size_t n, size_t period, size_t break_period)
{
    uint8_t *text = room(n);
    for (size_t i = 0; i < n; i++)
        text[i] = i % break_period == break_period - 1 ? 2 : period > 1 && i % period == period - 1;
    return text;
}

/* Each pattern of length m nearly matches in most places. */
static const struct near_miss {
    const char *name;
    search_function *search;
    size_t period;
    enum { AT_THE_END, IN_THE_MIDDLE, IN_THE_INPUT } fault;
} near_misses[] = {{"a run that ends in another item", jp_search, 1, AT_THE_END},
                   {"two runs", jp_search, 1, IN_THE_MIDDLE},
                   {"runs that are one short", jp_search, 1, IN_THE_INPUT},
                   {"a period of 2", jp_search, 2, AT_THE_END},
                   {"a period of 300, broken in the input", jp_search, 300, IN_THE_INPUT},
                   {"backwards, two runs", jp_find_end, 1, IN_THE_MIDDLE},
                   {"backwards, a period of 3", jp_find_end, 3, IN_THE_INPUT},
                   {"one value, in runs that are one short", jp_search_n, 1, IN_THE_INPUT}};

static void make_near_miss(const struct near_miss *miss, size_t n, size_t m, uint8_t **text,
                           uint8_t **pattern)
{
    *text = periodic(n, miss->period, miss->fault == IN_THE_INPUT ? m : SIZE_MAX);
    *pattern = periodic(m, miss->period, SIZE_MAX);
    if (miss->fault != IN_THE_INPUT)
        (*pattern)[miss->fault == AT_THE_END ? m - 1 : m / 2] = 2;
}

TEST_EACH(finds_the_match_among_near_ones, SPREAD, near_misses)
{
    size_t n = heavy_or(200000, 20000);
    for (size_t m = 70; m < n / 2; m = 11 * m + random_below(100)) {
        uint8_t *text, *pattern;
        make_near_miss(row, n, m, &text, &pattern);
        check_search(row->search, JP_U8, text, pattern, n, m, JP_EQUAL);
        memcpy(text + random_below(n - m + 1), pattern, m);
        check_search(row->search, JP_U8, text, pattern, n, m, JP_EQUAL);
    }
}

static jp_view counting_reads(jp_view bytes, jp_view counter)
{
    jp_op read = jp_expr("__atomic_fetch_add((uint64_t *)s, 1, __ATOMIC_RELAXED), a");
    return jp_map(bytes, jp_bind_array(read, address(counter), JP_U64), JP_U8);
}

TEST_EACH(reads_near_matches_a_few_times, ON_CPU | ON_FIBERS | IN_TURN, near_misses)
{
    size_t n = 1 << 17;
    for (size_t m = 1000; m < n; m *= 8) {
        uint8_t *text, *pattern;
        make_near_miss(row, n, m, &text, &pattern);
        jp_view reads = INPUT(JP_U64, uint64_t, 0), out = output(JP_U64, 1);
        MUST(row->search(ctx, counting_reads(input(JP_U8, text, n), reads), input(JP_U8, pattern, m), out, n,
                         m, JP_EQUAL));
        SAME(index_in(out), n);
        CHECK(index_in(reads) < 50 * n);
    }
}

/* The inputs are far too long to read. */
TEST(stops_at_a_match, SPREAD)
{
    size_t n = (size_t)1 << 50, at = 3 * many(4);
    jp_view in = jp_counting(-(int64_t)at, JP_I64), zero_on = jp_counting(0, JP_I64), out = output(JP_U64, 1);
    MUST(jp_find_if(ctx, in, out, n, jp_not(JP_IDENTITY)));
    SAME(index_in(out), at);
    MUST(jp_search(ctx, in, zero_on, out, n, 100, JP_EQUAL));
    SAME(index_in(out), at);
    MUST(jp_find_end(ctx, jp_counting((int64_t)(at - n), JP_I64), zero_on, out, n, 100, JP_EQUAL));
    SAME(index_in(out), n - at);
}

TEST(finds_past_32_bits, ON_GPU)
{
    skip_if_light();
    size_t at = ((size_t)1 << 32) + 1;
    jp_view in = jp_counting(-(int64_t)at, JP_I64), out = output(JP_U64, 1);
    MUST(jp_find_if(ctx, in, out, at + 2, jp_not(JP_IDENTITY)));
    SAME(index_in(out), at);
    MUST(jp_search(ctx, in, jp_counting(0, JP_I64), out, at + 2, 2, JP_EQUAL));
    SAME(index_in(out), at);
}

TEST(empty_and_overlong_patterns, SPREAD)
{
    jp_view in = INPUT(JP_U8, uint8_t, 7, 7, 7), four = INPUT(JP_U8, uint8_t, 7, 7, 7, 7),
            out = output(JP_U64, 1);
    static const size_t wanted[][5] = {{0, 0, 0, 0, 3}, {3, 2, 1, 0, 3}, {0, 0, 0, 0, 3}};
    for (size_t i = 0; i < COUNT(searches); i++)
        for (size_t m = 0; m <= 4; m++) {
            MUST(searches[i].search(ctx, in, m ? four : jp_array(NULL, JP_U8), out, 3, m, JP_EQUAL));
            SAME(index_in(out), wanted[i][m]);
        }
}

JP_STRUCT(range, { float low, high; });

TEST(match_takes_the_item_first, SPREAD)
{
    jp_view in = INPUT(JP_F32, float, 9, NAN, 1, 5, 1, 1, 5),
            ranges = INPUT(&range_type, range, {0, 2}, {4, 6});
    jp_op within = jp_expr("b.low <= a && a <= b.high");
    int8_t found;
    MUST(jp_find_first_of(ctx, in, ranges, jp_result(&found, JP_I8), 7, 2, within));
    SAME(found, 2);
    MUST(jp_find_end(ctx, in, ranges, jp_result(&found, JP_I8), 7, 2, within));
    SAME(found, 5);
    MUST(jp_search_n(ctx, in, jp_constant(&(range){0, 2}, &range_type), jp_result(&found, JP_I8), 7, 2,
                     within));
    SAME(found, 4);
}

static const struct {
    const char *name;
    search_function *search;
    size_t bytes, align;
} layouts[] = {{"search in 3 bytes", jp_search, 3, 1},
               {"search_n in 48 bytes", jp_search_n, 48, 16},
               {"search in 4 KiB", jp_search, 4096, 4},
               {"find_first_of in 24 bytes", jp_find_first_of, 24, 8},
               {"find_first_of in 4 KiB", jp_find_first_of, 4096, 1}};

TEST_EACH(takes_items_of_any_size, SPREAD, layouts)
{
    const jp_type *type = blob_type(row->bytes, row->align);
    jp_op match = jp_function("same", "int same(const blob *a, const blob *b)"
                                      "{ return a->bytes[sizeof *a - 1] == b->bytes[sizeof *b - 1]; }");
    FOR_FEW_SIZES (n, row->bytes) {
        uint8_t *items = room(n * row->bytes), *pattern = room(3 * row->bytes);
        size_t at = n / 4 * 3;
        for (size_t i = 0; i < n; i++)
            items[(i + 1) * row->bytes - 1] = i - at < 3 ? 0 : 1 + random_below(9);
        check_search(row->search, type, items, pattern, n, 3, match);
    }
}

TEST(refuses_bad_arguments, SPREAD)
{
    jp_view in = INPUT(JP_U8, uint8_t, 1, 2, 3), out = output(JP_U64, 1), null = jp_array(NULL, JP_U8);
    FAILS(JP_ERROR_ARGUMENT, jp_find_if(ctx, in, out, 3, JP_DEFAULT), "jp_find_if: match", "JP_DEFAULT");
    FAILS(JP_ERROR_TYPE, jp_adjacent_find(ctx, jp_counting(0, JP_U32), output(JP_U8, 1), 256, JP_EQUAL),
          "out_index", "u8", "256");
    FAILS(JP_ERROR_TYPE, jp_search(ctx, in, in, output(JP_F32, 1), 3, 1, JP_EQUAL), "out_index", "f32");
    FAILS(JP_ERROR_TYPE, jp_search(ctx, in, output(&range_type, 1), out, 3, 1, JP_EQUAL), "match", "range");
    FAILS(JP_ERROR_ARGUMENT, jp_find_first_of(ctx, in, null, out, 3, 1, JP_EQUAL), "keys", "NULL");
    FAILS(JP_ERROR_ARGUMENT, jp_find_end(ctx, in, null, out, 3, 1, JP_EQUAL), "pattern", "NULL");
    FAILS(JP_ERROR_ARGUMENT, jp_search_n(ctx, in, JP_NONE, out, 3, 1, JP_EQUAL), "value", "JP_NONE");
    FAILS(JP_ERROR_ARGUMENT, jp_search_n(ctx, in, jp_counted(in, in), out, 3, 1, JP_EQUAL), "value",
          "cannot be counted");
    FAILS(JP_ERROR_LIMIT, jp_search_n(ctx, in, in, out, 3, -1, JP_EQUAL), "count is", "negative");
    FAILS(JP_ERROR_LIMIT, jp_find_first_of(ctx, in, in, out, 3, -1, JP_EQUAL), "m is", "negative");
}
