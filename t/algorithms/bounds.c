/* jp_lower_bound, jp_upper_bound and jp_binary_search. */
#include "t/harness/harness.h"

typedef jp_status bound_function(jp_context *, jp_view, jp_view, jp_view, size_t, size_t, jp_op);

static const struct bound {
    const char *name;
    bound_function *function;
} bounds[] = {{"jp_lower_bound", jp_lower_bound},
              {"jp_upper_bound", jp_upper_bound},
              {"jp_binary_search", jp_binary_search}};

/* Sorted items and needles from 0 to `limit`, and the answers, from a count of each value. */
struct problem {
    uint32_t *sorted, *needles, *answers;
};

static struct problem new_problem(bound_function *function, size_t n, size_t m, uint32_t limit)
{
    struct problem problem = {room(4 * n), room(4 * m), room(4 * m)};
    uint32_t *below = room(4 * (limit + 2));
    for (size_t i = 0; i < n; i++)
        below[2 + random_below(limit - 1)]++;
    for (uint32_t value = 0; value <= limit; value++) {
        below[value + 1] += below[value];
        for (size_t i = below[value]; i < below[value + 1]; i++)
            problem.sorted[i] = value;
    }
    for (size_t i = 0; i < m; i++) {
        uint32_t needle = problem.needles[i] = i < 2 ? i * limit : random_below(limit);
        problem.answers[i] = function == jp_lower_bound   ? below[needle]
                             : function == jp_upper_bound ? below[needle + 1]
                                                          : below[needle + 1] > below[needle];
    }
    return problem;
}

static void check_bound(bound_function *function, size_t n, size_t m)
{
    struct problem problem = new_problem(function, n, m, 2 + random_below(2 * n + 1));
    jp_view out = output(JP_U32, m);
    MUST(function(ctx, input(JP_U32, problem.sorted, n), input(JP_U32, problem.needles, m), out, n, m,
                  JP_DEFAULT));
    EXPECT(out, problem.answers);
}

TEST_EACH(places_needles_at_every_size, SPREAD, bounds)
{
    FOR_SIZES (n, 16) {
        check_bound(row->function, n, 1 + random_below(300));
        check_bound(row->function, 40001, n);
    }
    for (size_t n = 15; n < 50; n += 1 + random_below(16))
        check_bound(row->function, n, 5000);
}

/* On the CPU, each group of needles is first sought near the one before. Some stray from the order. */
TEST_EACH(places_needles_that_are_nearly_in_order, ON_CPU, bounds)
{
    size_t n = 40001;
    for (size_t round = 0; round < 12; round++) {
        size_t m = round % 2 ? 60000 : 9000;
        struct problem problem = new_problem(row->function, n, m, round % 3 ? 2 * n : 300);
        uint32_t *order = sorting_order(JP_U32, problem.needles, m, round % 4 < 2);
        for (size_t i = 0; round >= 4 && i < m; i += random_below(400))
            order[i] = order[round >= 8 ? random_below(m) : (i + random_below(300)) % m];
        jp_view out = output(JP_U32, m),
                needles = input(JP_U32, gathered(JP_U32, problem.needles, order, m), m);
        MUST(row->function(ctx, input(JP_U32, problem.sorted, n), needles, out, n, m, JP_DEFAULT));
        EXPECT(out, gathered(JP_U32, problem.answers, order, m));
    }
}

/* Half of the needles are still enough for an index, and half of the items give it more entries. */
TEST_EACH(counts_items_and_needles, SPREAD, bounds)
{
    enum { MOST_ITEMS = 33000, MOST_NEEDLES = 8400 };
    static const size_t sizes[][2] = {{0, 4200},        {1, 1},
                                      {21, 4200},       {16000, 0},
                                      {16000, 4200},    {16000, MOST_NEEDLES},
                                      {MOST_ITEMS, 77}, {MOST_ITEMS, MOST_NEEDLES}};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        size_t n = sizes[i][0], m = sizes[i][1];
        struct problem problem = new_problem(row->function, n, m, 2 + 2 * n);
        jp_view out = output(JP_U32, MOST_NEEDLES);
        MUST(row->function(ctx, counted_input(JP_U32, problem.sorted, n, MOST_ITEMS),
                           counted_input(JP_U32, problem.needles, m, MOST_NEEDLES), out, MOST_ITEMS,
                           MOST_NEEDLES, JP_DEFAULT));
        EXPECT(out, memcpy(unwritten(JP_U32, MOST_NEEDLES), problem.answers, m * sizeof *problem.answers));
        dirty_scratch_again();
    }
}

TEST_EACH(ranks_nan_last_and_ties_the_zeros, SPREAD, bounds)
{
    jp_view falling = INPUT(JP_F32, float, NAN, -NAN, INFINITY, 0.1f, 0.0f, -0.0f), out = output(JP_U8, 5);
    static const uint8_t answers[][5] = {{0, 2, 4, 4, 6}, {2, 3, 4, 6, 6}, {1, 1, 0, 1, 0}};
    MUST(row->function(ctx, falling, INPUT(JP_F64, double, NAN, INFINITY, 0.1, -0.0, -1), out, 6, 5,
                       JP_GREATER));
    EXPECT(out, answers[row - bounds]);
}

static const struct {
    const char *name;
    size_t bytes;
} records[] = {{"12 bytes", 12}, {"40 bytes", 40}, {"4 KiB", 4096}};

TEST_EACH(compares_records_with_numbers, SPREAD, records)
{
    const jp_type *type = blob_type(row->bytes, 4);
    bool upper = (row - records) % 2;
    bound_function *function = upper ? jp_upper_bound : jp_lower_bound;
    jp_op less = upper ? jp_function("f", "int f(uint32_t a, const blob *b) { return a < *(uint32_t *)b; }")
                       : jp_function("f", "int f(const blob *a, uint32_t b) { return *(uint32_t *)a < b; }");
    FOR_FEW_SIZES (n, row->bytes) {
        size_t m = 5000;
        struct problem problem = new_problem(function, n, m, 1000);
        void *sorted = random_items(type, n);
        for (size_t i = 0; i < n; i++)
            memcpy(item_at(type, sorted, i), &problem.sorted[i], 4);
        jp_view out = output(JP_U32, m);
        MUST(function(ctx, input(type, sorted, n), input(JP_U32, problem.needles, m), out, n, m, less));
        EXPECT(out, problem.answers);
    }
}

TEST(gives_bounds_past_32_bits, SPREAD)
{
    int64_t n = (int64_t)1 << 50;
    for (size_t m = 3; m < 10000; m *= 2000) {
        uint64_t *wanted = room(8 * m);
        for (size_t i = 0; i < m; i++)
            wanted[i] = i ? random_below(n) : (uint64_t)n;
        jp_view out = output(JP_U64, m);
        MUST(jp_lower_bound(ctx, jp_counting(0, JP_U64), input(JP_U64, wanted, m), out, n, m, JP_LESS));
        EXPECT(out, wanted);
    }
}

TEST(stays_inside_unsorted_items, SPREAD)
{
    FOR_FEW_SIZES (n, 4) {
        size_t m = 5000;
        jp_view out = output(JP_U32, m);
        MUST(jp_upper_bound(ctx, input(JP_U32, random_items(JP_U32, n), n), jp_counting(0, JP_U32), out, n, m,
                            jp_expr("(a ^ b) * 2654435761u >> 31")));
        const uint32_t *answers = fetch(out);
        for (size_t i = 0; i < m; i++)
            CHECK(answers[i] <= n);
    }
}

TEST(refuses_bad_arguments, SPREAD)
{
    jp_view in = INPUT(JP_U32, uint32_t, 1, 2, 3), out = output(JP_U8, 3), blobs = output(blob_type(4, 4), 3);
    FAILS(JP_ERROR_TYPE, jp_lower_bound(ctx, jp_counting(0, JP_U32), in, out, 256, 3, JP_LESS),
          "jp_lower_bound: out", "u8", "256");
    FAILS(JP_ERROR_TYPE, jp_binary_search(ctx, in, in, blobs, 3, 3, JP_LESS), "out_found", "blob");
    FAILS(JP_ERROR_TYPE, jp_upper_bound(ctx, in, blobs, out, 3, 3, JP_LESS), "less", "u32", "blob");
    FAILS(JP_ERROR_ARGUMENT, jp_upper_bound(ctx, in, in, out, 3, 3, JP_SUM), "less", "no ordering");
    FAILS(JP_ERROR_ARGUMENT, jp_lower_bound(ctx, in, jp_array(NULL, JP_U32), out, 3, 3, JP_LESS), "needles",
          "NULL");
    FAILS(JP_ERROR_LIMIT, jp_lower_bound(ctx, in, in, out, 3, -1, JP_LESS), "m is", "negative");
}
