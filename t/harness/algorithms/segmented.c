/* By key and by segments. Each group has seven items, but for the last. */
#include "t/harness/harness.h"

static size_t group_count(size_t n)
{
    return n / 7 + (n % 7 != 0);
}

#define BY_PLACE(expression) jp_map(jp_counting(0, JP_U64), jp_expr(expression), JP_U64)
#define KEYS BY_PLACE("a / 7")
#define OFFSETS jp_offsets(BY_PLACE("a * 7"), group_count(n))

CALL_AS(reduce_by_key, jp_reduce_by_key(ctx, KEYS, in, jp_discard(JP_U64), out, jp_discard(JP_U64), n,
                                        JP_DEFAULT, JP_DEFAULT))
CALL_AS(inclusive_by_key, jp_inclusive_scan_by_key(ctx, KEYS, in, out, n, JP_DEFAULT, JP_DEFAULT, JP_NONE))
CALL_AS(exclusive_by_key, jp_exclusive_scan_by_key(ctx, KEYS, in, out, n, JP_DEFAULT, JP_DEFAULT, JP_NONE))
/* With this operator, the segments that a count leaves empty stay unwritten. */
CALL_WITH(segmented_reduce, OFFSETS, jp_expr("a + b"), JP_NONE)
CALL_WITH(segmented_inclusive_scan, OFFSETS, JP_DEFAULT, JP_NONE)
CALL_WITH(segmented_exclusive_scan, jp_head_flags(BY_PLACE("a % 7 == 0")), JP_DEFAULT, JP_NONE)

static size_t sums(const uint32_t *in, uint32_t *out, size_t n)
{
    for (size_t i = 0; i < n; i++)
        out[i / 7] += in[i];
    return group_count(n);
}

ITEM_BY_ITEM(sums_through, in[i] + (i % 7 ? out[i - 1] : 0))
ITEM_BY_ITEM(sums_before, i % 7 ? out[i - 1] + in[i - 1] : 0)

ALGORITHMS({"jp_reduce_by_key", "values", "out_values", reduce_by_key, sums, .traits = LENGTH_BY_DATA},
           {"jp_inclusive_scan_by_key", "in", "out", inclusive_by_key, sums_through, .traits = IN_PLACE},
           {"jp_exclusive_scan_by_key", "in", "out", exclusive_by_key, sums_before,
            .traits = IN_PLACE | VARIANT},
           {"jp_segmented_reduce", "in", "out", segmented_reduce, sums, .out_count = group_count},
           {"jp_segmented_inclusive_scan", "in", "out", segmented_inclusive_scan, sums_through,
            .traits = IN_PLACE},
           {"jp_segmented_exclusive_scan", "in", "out", segmented_exclusive_scan, sums_before,
            .traits = IN_PLACE | VARIANT})
