/* jp_set_operation. */
#include "t/harness/harness.h"

static uint32_t *sorted_labels(size_t n, size_t count, enum spread spread)
{
    uint32_t *labels = random_labels(n, count, spread);
    return gathered(JP_U32, labels, sorting_order(JP_U32, labels, n, false), n);
}

/* Where each item of the result comes from, with b's items after a's. Gives their number. */
static size_t sources_of(const uint32_t *a, const uint32_t *b, size_t na, size_t nb, jp_set_kind kind,
                         uint32_t *sources)
{
    size_t count = 0;
    for (size_t i = 0, j = 0; i < na || j < nb;) {
        bool a_alone = j == nb || (i < na && a[i] < b[j]), b_alone = !a_alone && (i == na || b[j] < a[i]);
        if (kind == JP_UNION || (a_alone   ? kind != JP_INTERSECTION
                                 : b_alone ? kind == JP_SYMMETRIC_DIFFERENCE
                                           : kind == JP_INTERSECTION))
            sources[count++] = b_alone ? na + j : i;
        i += !b_alone;
        j += !a_alone;
    }
    return count;
}

/* Keys begin with their label. */
static void check_kinds(const jp_type *type, jp_op less, bool has_values, size_t n, size_t labels)
{
    size_t na = random_below(4) ? random_below(n + 1) : n * random_below(2), nb = n - na;
    uint32_t *a = sorted_labels(na, labels, random_below(SPREAD_COUNT)),
             *b = sorted_labels(nb, labels, random_below(SPREAD_COUNT)), *sources = room(n * sizeof *sources);
    void *keys = random_items(type, n);
    for (size_t i = 0; i < n; i++)
        memcpy(item_at(type, keys, i), i < na ? &a[i] : &b[i - na], sizeof *a);
    jp_view in_a = input(type, keys, na), in_b = input(type, item_at(type, keys, na), nb);
    for (jp_set_kind kind = JP_UNION; kind <= JP_SYMMETRIC_DIFFERENCE; kind++) {
        size_t count = sources_of(a, b, na, nb, kind, sources);
        /* Even an empty result has a place for its first item. */
        jp_view out = output(type, count + !count), out_count = output(JP_U32, 1);
        jp_view out_values = has_values ? output(JP_U32, count + !count) : JP_NONE;
        MUST(jp_set_operation(ctx, in_a, has_values ? jp_counting(0, JP_U32) : JP_NONE, in_b,
                              has_values ? jp_counting((int64_t)na, JP_U32) : JP_NONE, out, out_values,
                              out_count, na, nb, kind, less));
        EXPECT_ITEMS(out_count, uint32_t, count);
        if (count)
            EXPECT(out, gathered(type, keys, sources, count));
        if (count && has_values)
            EXPECT(out_values, sources);
    }
}

TEST(pairs_off_repeated_keys, EVERYWHERE)
{
    FOR_FEW_SIZES (n, 8)
        for (size_t labels = 1; labels <= 20 * n + 1; labels *= 11)
            check_kinds(JP_U32, JP_DEFAULT, true, n, labels);
    for (size_t n = 250; n < 12000; n += n / 3)
        check_kinds(JP_U32, JP_DEFAULT, true, n, n / 3);
}

/* The count of `a` is also the result's. */
TEST(counts_each_input, SPREAD)
{
    size_t capacity = many(16);
    FOR_COUNTS (na, capacity) {
        for (jp_set_kind kind = JP_UNION; kind <= JP_SYMMETRIC_DIFFERENCE; kind++) {
            size_t nb = (size_t[]){random_below(capacity), na, 30, 0}[(kind + na) % 4];
            uint32_t *a = sorted_labels(na, capacity, EVEN), *b = sorted_labels(nb, capacity, EVEN);
            uint32_t *sources = unwritten(JP_U32, 2 * capacity);
            jp_view count = count_on_device(na), out = output(JP_U32, 2 * capacity);
            MUST(jp_set_operation(ctx, jp_counted(partly_filled(JP_U32, a, na, capacity), count),
                                  jp_counting(0, JP_U32), counted_input(JP_U32, b, nb, capacity),
                                  jp_counting((int64_t)na, JP_U32), jp_discard(JP_U32), out, count, capacity,
                                  capacity, kind, JP_DEFAULT));
            EXPECT_ITEMS(count, uint32_t, sources_of(a, b, na, nb, kind, sources));
            EXPECT(out, sources);
        }
    }
}

/* The CPU takes long streaks of pairs, and of items of one input, at once. */
TEST(takes_inputs_that_are_alike_or_lopsided, ON_CPU)
{
    size_t n = 100000;
    uint32_t *all = sorted_labels(n, n, EVEN), *some = room(n * sizeof *some),
             *sources = room(2 * n * sizeof *sources);
    for (unsigned round = 0; round < 16; round++) {
        size_t count = 0, odds = (size_t[]){9, 40, 300, 20000}[round % 4];
        for (size_t i = 0; i < n; i++)
            if ((random_below(odds) == 0) == (round / 4 % 2))
                some[count++] = all[i] + (round / 4 % 2 && all[i + (i + 1 < n)] > all[i] && i % 2);
        const uint32_t *a = round < 8 ? all : some, *b = round < 8 ? some : all;
        size_t na = round < 8 ? n : count, nb = n + count - na;
        for (jp_set_kind kind = JP_UNION; kind <= JP_SYMMETRIC_DIFFERENCE; kind++) {
            size_t deferred = deferred_count(), length = sources_of(a, b, na, nb, kind, sources);
            jp_view out = output(JP_U32, length + !length), out_count = output(JP_U32, 1);
            MUST(jp_set_operation(ctx, input(JP_U32, a, na), jp_counting(0, JP_U32), input(JP_U32, b, nb),
                                  jp_counting((int64_t)na, JP_U32), jp_discard(JP_U32), out, out_count, na,
                                  nb, kind, JP_DEFAULT));
            EXPECT_ITEMS(out_count, uint32_t, length);
            if (length)
                EXPECT(out, sources);
            run_deferred(deferred);
        }
    }
}

static const struct {
    const char *name;
    size_t bytes;
} records[] = {{"12 bytes", 12}, {"200 bytes", 200}};

TEST_EACH(takes_records_from_the_first_input, SPREAD, records)
{
    jp_op less =
        jp_function("f", "int f(const blob *a, const blob *b) { return *(uint32_t *)a < *(uint32_t *)b; }");
    FOR_FEW_SIZES (n, row->bytes)
        for (int round = 0; round < 3; round++)
            check_kinds(blob_type(row->bytes, 4), less, false, n, n / 2 + 1);
}

TEST(pairs_off_nans_and_zeros, SPREAD)
{
    jp_view out = output(JP_F32, 3), count = output(JP_U8, 1);
    MUST(jp_set_operation(ctx, INPUT(JP_F32, float, NAN, NAN, 2, 0.0f, -0.0f), JP_NONE,
                          INPUT(JP_F32, float, -NAN, 1, -0.0f, 0.0f, 0.0f), JP_NONE, out, JP_NONE, count, 5,
                          5, JP_INTERSECTION, JP_GREATER));
    EXPECT_ITEMS(out, float, NAN, 0.0f, -0.0f);
    EXPECT_ITEMS(count, uint8_t, 3);
}

TEST(stays_inside_with_inputs_that_are_not_sorted, EVERYWHERE)
{
    size_t na = many(8), nb = na / 3, most[] = {na + nb, nb, na, na + nb};
    jp_view a = input(JP_U32, random_labels(na, 5, EVEN), na),
            b = input(JP_U32, random_labels(nb, 5, EVEN), nb);
    for (jp_set_kind kind = JP_UNION; kind <= JP_SYMMETRIC_DIFFERENCE; kind++) {
        jp_view out = output(JP_U32, most[kind]), values = output(JP_U32, most[kind]),
                count = output(JP_U32, 1);
        MUST(jp_set_operation(ctx, a, jp_counting(0, JP_U32), b, jp_counting(0, JP_U32), out, values, count,
                              na, nb, kind, JP_DEFAULT));
        size_t written = *(const uint32_t *)fetch(count);
        CHECK(written <= most[kind]);
        const uint32_t *keys = fetch(out), *places = fetch(values);
        for (size_t i = 0; i < most[kind]; i++)
            SAME(keys[i] < 5 && places[i] < na, i < written);
    }
}

TEST(refuses_bad_arguments, ON_CPU)
{
    jp_view in = jp_counting(0, JP_U32), out = jp_discard(JP_U32), none = JP_NONE;
    FAILS(JP_ERROR_ARGUMENT, jp_set_operation(ctx, in, none, in, none, out, none, out, 1, 1, 4, JP_LESS),
          "jp_set_operation: kind");
    FAILS(JP_ERROR_ARGUMENT, jp_set_operation(ctx, in, in, in, none, out, out, out, 1, 1, JP_UNION, JP_LESS),
          "b_values", "JP_NONE");
    FAILS(JP_ERROR_TYPE,
          jp_set_operation(ctx, in, none, in, none, jp_discard(JP_F32), none, out, 1, 1, JP_UNION, JP_LESS),
          "exactly");
    FAILS(JP_ERROR_ARGUMENT,
          jp_set_operation(ctx, in, none, in, none, out, none, out, 1, 1, JP_UNION, JP_SUM), "no ordering");
}
