#include "t/harness/harness.h"

#define COUNTS_OUT jp_discard(JP_U64)
#define SAME_PARITY jp_expr("a % 2 == b % 2")
#define IS_HEAD(i) ((i) == 0 || (i) == n || in[i] % 2 != in[(i)-1] % 2)

CALL_AS(unique, jp_unique(ctx, in, out, COUNTS_OUT, n, SAME_PARITY))
CALL_AS(unique_by_key,
        jp_unique_by_key(ctx, in, jp_counting(0, JP_U64), out, COUNTS_OUT, COUNTS_OUT, n, SAME_PARITY))
CALL_AS(encode, jp_run_length_encode(ctx, in, out, COUNTS_OUT, COUNTS_OUT, n, SAME_PARITY))
CALL_AS(non_trivial_runs, jp_non_trivial_runs(ctx, in, out, COUNTS_OUT, COUNTS_OUT, n, SAME_PARITY))

KEPT_WHERE(heads, IS_HEAD(i), in[i])
KEPT_WHERE(long_runs, IS_HEAD(i) && !IS_HEAD(i + 1), i)

ALGORITHMS({"jp_unique", "in", "out", unique, heads, .traits = IN_PLACE | LENGTH_BY_DATA | VARIANT},
           {"jp_unique_by_key", "keys", "out_keys", unique_by_key, heads,
            .traits = IN_PLACE | LENGTH_BY_DATA | VARIANT},
           {"jp_run_length_encode", "in", "out", encode, heads, .traits = LENGTH_BY_DATA},
           {"jp_non_trivial_runs", "in", "out_offsets", non_trivial_runs, long_runs,
            .traits = LENGTH_BY_DATA | VARIANT})
