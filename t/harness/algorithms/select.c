#include "t/harness/harness.h"

#define COUNT_OUT jp_discard(JP_U64)
#define REST_OUT jp_discard(JP_U32)
#define KEEP jp_expr("a % 3")
#define FLAGS jp_map(jp_counting(0, JP_U64), KEEP, JP_U8)

CALL_AS(keep, jp_select(ctx, in, out, COUNT_OUT, n, KEEP))
CALL_AS(keep_flagged, jp_select_flagged(ctx, in, FLAGS, out, COUNT_OUT, n))
CALL_AS(partition, jp_partition(ctx, in, out, COUNT_OUT, n, KEEP))
CALL_AS(partition_flagged, jp_partition_flagged(ctx, in, FLAGS, out, COUNT_OUT, n))
CALL_AS(two_way, jp_partition_two_way(ctx, in, REST_OUT, out, COUNT_OUT, n, jp_not(KEEP)))
CALL_AS(two_way_flagged, jp_partition_two_way_flagged(ctx, in, FLAGS, out, REST_OUT, COUNT_OUT, n))
CALL_AS(three_way, jp_partition_three_way(ctx, in, REST_OUT, out, REST_OUT, COUNT_OUT, COUNT_OUT, n,
                                          jp_not(KEEP), jp_expr("a != 0")))

KEPT_WHERE(kept, in[i] % 3, in[i])
KEPT_WHERE(flagged, i % 3, in[i])

static size_t split(const uint32_t *in, uint32_t *out, size_t n, bool by_place)
{
    for (size_t i = 0, front = 0, back = n; i < n; i++)
        out[(by_place ? i : in[i]) % 3 ? front++ : --back] = in[i];
    return n;
}

static size_t split_by_value(const uint32_t *in, uint32_t *out, size_t n)
{
    return split(in, out, n, false);
}

static size_t split_by_place(const uint32_t *in, uint32_t *out, size_t n)
{
    return split(in, out, n, true);
}

ALGORITHMS({"jp_select", "in", "out", keep, kept, .traits = IN_PLACE | LENGTH_BY_DATA},
           {"jp_select_flagged", "in", "out", keep_flagged, flagged,
            .traits = IN_PLACE | LENGTH_BY_DATA | VARIANT},
           {"jp_partition", "in", "out", partition, split_by_value, .traits = VARIANT},
           {"jp_partition_flagged", "in", "out", partition_flagged, split_by_place, .traits = VARIANT},
           {"jp_partition_two_way", "in", "out_rest", two_way, kept, .traits = LENGTH_BY_DATA | VARIANT},
           {"jp_partition_two_way_flagged", "in", "out", two_way_flagged, flagged,
            .traits = LENGTH_BY_DATA | VARIANT},
           {"jp_partition_three_way", "in", "out_second", three_way, kept,
            .traits = LENGTH_BY_DATA | VARIANT})
