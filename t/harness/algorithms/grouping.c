#include "t/harness/harness.h"

enum { BINS = 4 };

static size_t bin_count(__attribute__((unused)) size_t n)
{
    return BINS;
}

static jp_view bins_in_turn(void)
{
    return jp_map(jp_counting(0, JP_U32), jp_expr("a % 5"), JP_U32);
}

CALL_AS(sum_by_index, jp_reduce_by_index(ctx, bins_in_turn(), in, out, n, BINS, JP_SUM, JP_NONE))

static size_t sums(const uint32_t *in, uint32_t *out, size_t n)
{
    for (size_t i = 0; i < n; i++)
        if (i % 5 < BINS)
            out[i % 5] += in[i];
    return BINS;
}

#define UNUSED jp_discard(JP_U64)

CALL_AS(expand, jp_expand(ctx, in, UNUSED, out, UNUSED, n, n))

static size_t ranks(const uint32_t *in, uint32_t *out, size_t n)
{
    size_t count = 0;
    for (size_t i = 0; i < n; i++)
        for (uint32_t rank = 0; rank < in[i] && count < n; rank++)
            out[count++] = rank;
    return count;
}

/* The values whose positions are no multiples of three. */
CALL_AS(difference,
        jp_set_operation(ctx, jp_counting(0, JP_U64), in,
                         jp_map(jp_counting(0, JP_U64), jp_expr("3 * a"), JP_U64), jp_counting(0, JP_U32),
                         UNUSED, out, UNUSED, n, n / 2 + 1, JP_DIFFERENCE, JP_LESS))
KEPT_WHERE(two_in_three, i % 3, in[i])

CALL_AS(group, jp_group(ctx, in, out, UNUSED, UNUSED, n, jp_expr("a % 256"), jp_expr("a % 256 == b % 256")))

static size_t groups(const uint32_t *in, uint32_t *out, size_t n)
{
    uint32_t numbers[256] = {0}, count = 0;
    for (size_t i = 0; i < n; i++) {
        if (!numbers[in[i] % 256])
            numbers[in[i] % 256] = ++count;
        out[i] = numbers[in[i] % 256] - 1;
    }
    return n;
}

/* Each of the 100 keys of b matches a 256th of the items. */
CALL_AS(join, jp_join(ctx, jp_map(in, JP_IDENTITY, JP_U32), jp_counting(0, JP_U32), UNUSED, out, UNUSED, n,
                      100, n, jp_expr("a % 256"), jp_expr("a % 256 == b % 256")))
KEPT_WHERE(matches, in[i] % 256 < 100, in[i] % 256)

ALGORITHMS({"jp_group", "keys", "out_groups", group, groups, .traits = VARIANT},
           {"jp_join", "a", "out_b", join, matches, .traits = LENGTH_BY_DATA | VARIANT | MAY_SORT},
           {"jp_reduce_by_index", "values", "out", sum_by_index, sums, VARIANT, bin_count},
           {"jp_expand", "sizes", "out_ranks", expand, ranks, .traits = LENGTH_BY_DATA | VARIANT | USES_N},
           {"jp_set_operation", "a_values", "out_values", difference, two_in_three,
            .traits = LENGTH_BY_DATA | VARIANT})
