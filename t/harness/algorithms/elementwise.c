#include "t/harness/harness.h"

CALL_AS(copy, jp_copy(ctx, in, out, n))
CALL_AS(transform_n, jp_transform_n(ctx, (jp_view[]){in, in}, 2, out, n, JP_SUM))
CALL_WITH(transform, jp_expr("a + a"))
CALL_WITH(adjacent_difference, JP_DEFAULT)
CALL_WITH(adjacent_difference_right, JP_DEFAULT)

ITEM_BY_ITEM(copied, in[i])
ITEM_BY_ITEM(doubled, 2 * in[i])
ITEM_BY_ITEM(less_left, in[i] - (i > 0 ? in[i - 1] : 0))
ITEM_BY_ITEM(less_right, in[i] - (i + 1 < n ? in[i + 1] : 0))

ALGORITHMS({"jp_copy", "in", "out", copy, copied, .traits = IN_PLACE},
           {"jp_transform", "in", "out", transform, doubled, .traits = IN_PLACE | VARIANT},
           {"jp_transform_n", "in", "out", transform_n, doubled, .traits = IN_PLACE | VARIANT},
           {"jp_adjacent_difference", "in", "out", adjacent_difference, less_left, .traits = IN_PLACE},
           {"jp_adjacent_difference_right", "in", "out", adjacent_difference_right, less_right,
            .traits = IN_PLACE | VARIANT})
