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

ALGORITHMS({"jp_reduce_by_index", "values", "out", sum_by_index, sums, VARIANT, bin_count})
