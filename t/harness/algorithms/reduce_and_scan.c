#include "t/harness/harness.h"

CALL_WITH(reduce, JP_DEFAULT, JP_NONE)
CALL_WITH(inclusive_scan, JP_DEFAULT, JP_NONE)
CALL_WITH(exclusive_scan, JP_DEFAULT, JP_NONE)

static size_t sum(const uint32_t *in, uint32_t *out, size_t n)
{
    for (size_t i = 0; i < n; i++)
        *out += in[i];
    return 1;
}

ITEM_BY_ITEM(sums_through, in[i] + (i > 0 ? out[i - 1] : 0))
ITEM_BY_ITEM(sums_before, i > 0 ? out[i - 1] + in[i - 1] : 0)

ALGORITHMS({"jp_reduce", "in", "out", reduce, sum, .out_count = one_item},
           {"jp_inclusive_scan", "in", "out", inclusive_scan, sums_through, .traits = IN_PLACE},
           {"jp_exclusive_scan", "in", "out", exclusive_scan, sums_before, .traits = IN_PLACE | VARIANT})
