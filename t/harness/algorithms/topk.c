#include "t/harness/harness.h"

enum { BEST = 100 };

static size_t few(size_t n)
{
    return n < BEST ? n : BEST;
}

static jp_status topk(jp_view in, jp_view out, size_t n)
{
    return jp_topk(ctx, in, JP_NONE, out, JP_NONE, n, BEST, JP_DEFAULT);
}

static jp_status segmented_topk(jp_view in, jp_view out, size_t n)
{
    return jp_segmented_topk(ctx, in, JP_NONE, out, JP_NONE, n, BEST, jp_fixed(n, 1), JP_DEFAULT);
}

CALL_WITH(partial_sort, n, JP_DEFAULT)

/* By selecting at any size. The partial sort of everything goes the other way, through a full sort. */
static jp_status nth_element(jp_view in, jp_view out, size_t n)
{
    jp_set_config(ctx, "topk", "planning_threshold", 1);
    return jp_nth_element(ctx, in, out, n, n - (n > 0), JP_DEFAULT);
}

/* The items before the nth happen to keep their order, which partial_sort relies on. */
static size_t greatest_last(const uint32_t *in, uint32_t *out, size_t n)
{
    size_t greatest = 0;
    for (size_t i = 0; i < n; i++)
        greatest = in[i] >= in[greatest] ? i : greatest;
    for (size_t i = 0; i < n; i++)
        out[i] = in[i + 1 == n ? greatest : i + (i >= greatest)];
    return n;
}

static size_t least(const uint32_t *in, uint32_t *out, size_t n, size_t k)
{
    const uint32_t *order = sorting_order(JP_U32, in, n, false);
    for (size_t i = 0; i < k; i++)
        out[i] = in[order[i]];
    return k;
}

static size_t least_few(const uint32_t *in, uint32_t *out, size_t n)
{
    return least(in, out, n, few(n));
}

static size_t all_sorted(const uint32_t *in, uint32_t *out, size_t n)
{
    return least(in, out, n, n);
}

ALGORITHMS({"jp_topk", "keys", "out_keys", topk, least_few, VARIANT | MAY_SORT_ON_CPU, few},
           {"jp_segmented_topk", "keys", "out_keys", segmented_topk, least_few, VARIANT, few},
           {"jp_partial_sort", "in", "out", partial_sort, all_sorted,
            .traits = IN_PLACE | VARIANT | MAY_SORT | MAY_SORT_ON_CPU},
           {"jp_nth_element", "in", "out", nth_element, greatest_last, .traits = IN_PLACE | MAY_SORT})
