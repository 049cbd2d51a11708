#include "t/harness/harness.h"

enum { SEGMENT = 5000 };

CALL_WITH(sort, JP_DEFAULT)

/* Its comparator has no key, so this is the merge sort. */
static jp_status sort_pairs(jp_view in, jp_view out, size_t n)
{
    return jp_sort_pairs(ctx, in, jp_counting(0, JP_U64), out, jp_discard(JP_U64), n,
                         jp_expr("max(a, b) != a"));
}

static jp_status radix_sort(jp_view in, jp_view out, size_t n)
{
    return jp_radix_sort(ctx, in, JP_NONE, out, JP_NONE, n, NULL);
}

/* The last offset lies past n. */
static jp_segments segments(size_t n)
{
    return jp_offsets(jp_map(jp_counting(0, JP_U64), jp_expr("a * 5000"), JP_U64), n / SEGMENT + 1);
}

static jp_status segmented_sort(jp_view in, jp_view out, size_t n)
{
    return jp_segmented_sort(ctx, in, JP_NONE, out, JP_NONE, n, segments(n), JP_DEFAULT);
}

static jp_status segmented_radix_sort(jp_view in, jp_view out, size_t n)
{
    return jp_segmented_radix_sort(ctx, in, JP_NONE, out, JP_NONE, n, segments(n), NULL);
}

/* Random items are in no order, so there is nothing to merge them with. */
static jp_status merge(jp_view in, jp_view out, size_t n)
{
    return jp_merge(ctx, in, jp_counting(0, JP_U32), out, n, 0, JP_DEFAULT);
}

ITEM_BY_ITEM(copied, in[i])

static size_t sorted(const uint32_t *in, uint32_t *out, size_t n)
{
    memcpy(out, gathered(JP_U32, in, sorting_order(JP_U32, in, n, false), n), n * sizeof *out);
    return n;
}

static size_t sorted_by_segment(const uint32_t *in, uint32_t *out, size_t n)
{
    for (size_t i = 0; i < n; i += SEGMENT)
        sorted(in + i, out + i, n - i < SEGMENT ? n - i : SEGMENT);
    return n;
}

ALGORITHMS({"jp_sort", "keys", "out_keys", sort, sorted, .traits = IN_PLACE},
           {"jp_sort_pairs", "keys", "out_keys", sort_pairs, sorted, .traits = IN_PLACE | VARIANT},
           {"jp_radix_sort", "keys", "out_keys", radix_sort, sorted, .traits = IN_PLACE | VARIANT},
           {"jp_segmented_sort", "keys", "out_keys", segmented_sort, sorted_by_segment, .traits = IN_PLACE},
           {"jp_segmented_radix_sort", "keys", "out_keys", segmented_radix_sort, sorted_by_segment,
            .traits = IN_PLACE | VARIANT},
           {"jp_merge", "a", "out", merge, copied, .traits = 0})
