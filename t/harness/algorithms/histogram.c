#include "t/harness/harness.h"

enum { BINS = 4 };
static const uint32_t lower = 0, upper = 1u << 31;

static size_t bin_count(__attribute__((unused)) size_t n)
{
    return BINS;
}

static jp_view edges(void)
{
    return jp_map(jp_counting(0, JP_U32), jp_expr("a << 29"), JP_U32);
}

static jp_status even(jp_view in, jp_view out, size_t n)
{
    return jp_histogram_even(ctx, in, out, n, BINS, jp_constant(&lower, JP_U32), jp_constant(&upper, JP_U32));
}

static jp_status range(jp_view in, jp_view out, size_t n)
{
    return jp_histogram_range(ctx, in, out, n, BINS, edges());
}

static size_t counts(const uint32_t *in, uint32_t *out, size_t n)
{
    for (size_t i = 0; i < n; i++)
        if (in[i] < upper)
            out[in[i] >> 29]++;
    return BINS;
}

ALGORITHMS({"jp_histogram_even", "in", "out", even, counts, .out_count = bin_count},
           {"jp_histogram_range", "in", "out", range, counts, .traits = VARIANT, .out_count = bin_count})
