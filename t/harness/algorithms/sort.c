#include "t/harness/harness.h"

CALL_WITH(sort, JP_DEFAULT)

static jp_status sort_pairs(jp_view in, jp_view out, size_t n)
{
    return jp_sort_pairs(ctx, in, jp_counting(0, JP_U64), out, jp_discard(JP_U64), n, JP_DEFAULT);
}

static size_t sorted(const uint32_t *in, uint32_t *out, size_t n)
{
    memcpy(out, gathered(JP_U32, in, sorting_order(JP_U32, in, n, false), n), n * sizeof *out);
    return n;
}

ALGORITHMS({"jp_sort", "keys", "out_keys", sort, sorted, .traits = IN_PLACE},
           {"jp_sort_pairs", "keys", "out_keys", sort_pairs, sorted, .traits = IN_PLACE | VARIANT})
