// Balanced path (Baxter, 2013): a merge path on which the k-th copy of a key in one run stands beside the
// k-th in the other. Whatever `less` answers, it looks only inside the runs, and gives places inside them.
#pragma once

#include "partition_point.h"

namespace jp
{
// partition_point from 0, for a prefix that is likely short.
template <class Index, class Passes> JP_DEVICE Index gallop(Index most, Passes passes)
{
    Index low = 0, reach = 0;
    JP_ROLLED
    for (; reach < most && passes(reach); reach = 2 * reach + 1)
        low = reach + 1;
    return partition_point(low, reach < most ? reach : most, passes);
}

template <class Index> struct balanced_cut {
    Index a, b;
};

// Where [0, middle) and [middle, end) stand after `rank` items, or after one more if that would part a pair.
// `a` is where the first stands on the merge path.
template <class Index, class At, class Less>
JP_DEVICE balanced_cut<Index> balanced_path(Index middle, Index end, Index rank, Index a, At at,
                                            const Less &less)
{
    Index b = middle + rank - a;
    if (b == end)
        return {a, b};
    // The merge path has passed all of this key's copies in the first run before any in the second.
    const auto &key = at(b);
    Index in_a = gallop(a, [&](Index back) { return !less(at(a - 1 - back), key); });
    if (in_a == 0)
        return {a, b};
    Index in_b = gallop(b - middle, [&](Index back) { return !less(at(b - 1 - back), key); });
    if (in_b >= in_a)
        return {a, b};
    Index surplus = in_a - in_b, wanted = (surplus + 1) / 2;
    Index moved =
        gallop(wanted < end - b ? wanted : end - b, [&](Index on) { return !less(key, at(b + on)); });
    return {a - moved + (moved > surplus / 2), b + moved};
}
}
