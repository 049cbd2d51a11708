// Where merged runs part. Among equal items, those of the earlier run come first. Whatever `less` answers,
// these end, look only inside the runs, and give places inside them.
#pragma once

#include "../platform/platform.h"

namespace jp
{
// Merge path (Odeh et al., 2012): where [begin, middle) stands once `rank` items are merged from it and from
// [middle, end).
template <class Index, class At, class Less>
JP_DEVICE Index merge_path(Index begin, Index middle, Index end, Index rank, At at, const Less &less)
{
    Index low = rank > end - middle ? begin + rank - (end - middle) : begin;
    Index high = rank < middle - begin ? begin + rank : middle, mirror = begin + middle + rank - 1;
    JP_ROLLED
    while (low < high) {
        Index probe = (low + high) / 2;
        if (less(at(mirror - probe), at(probe)))
            high = probe;
        else
            low = probe + 1;
    }
    return low;
}

// A place in each of several runs.
template <unsigned Ways> struct cut {
    u64 at[Ways];

    JP_DEVICE u64 items_since(const cut &earlier) const
    {
        u64 items = 0;
        JP_UNROLL
        for (unsigned way = 0; way < Ways; way++)
            items += at[way] - earlier.at[way];
        return items;
    }

    JP_DEVICE bool precedes(const cut &later) const
    {
        bool precedes = true;
        JP_UNROLL
        for (unsigned way = 0; way < Ways; way++)
            precedes &= at[way] <= later.at[way];
        return precedes;
    }
};

template <unsigned Ways> struct cut_pair {
    cut<Ways> low, high;
};

// Sorted runs that lie one after another. Any may be empty.
template <unsigned Ways> struct runs {
    u64 bounds[Ways + 1];

    JP_DEVICE u64 length() const { return bounds[Ways] - bounds[0]; }

    // After `rank` items, if the runs are taken one after another.
    JP_DEVICE cut<Ways> unmerged_cut(u64 rank) const
    {
        cut<Ways> cut;
        u64 place = bounds[0] + rank;
        JP_UNROLL
        for (unsigned way = 0; way < Ways; way++)
            cut.at[way] = place < bounds[way]       ? bounds[way]
                          : place < bounds[way + 1] ? place
                                                    : bounds[way + 1];
        return cut;
    }

    // After `rank` items, if they are merged. Steps are powers of two, so that the searches for neighbouring
    // ranks read mostly the same items, as those of merge_path do not.
    template <class At, class Less> JP_DEVICE cut<Ways> merged_cut(u64 rank, At at, const Less &less) const
    {
        cut<Ways> cut = unmerged_cut(0);
        JP_ROLLED
        for (u64 step = 1ul << (63 - leading_zeros((rank + Ways - 1) / Ways | 1)); step; step /= 2)
            advance(cut, rank, step, at, less);
        return cut;
    }

private:
    // Of the items `step` ahead in each run, the least has at most Ways * (step - 1) others before it. While
    // more than that are left to take, its run may advance to it.
    template <class At, class Less>
    JP_DEVICE void advance(cut<Ways> &cut, u64 &left, u64 step, At at, const Less &less) const
    {
        using T = bare<decltype(at(0))>;
        T ahead[Ways] = {};
        auto reaches = [&](unsigned way) { return cut.at[way] + step <= bounds[way + 1]; };
        unsigned moved = Ways;
        JP_ROLLED
        for (; left > Ways * (step - 1); left -= step) {
            JP_UNROLL
            for (unsigned way = 0; way < Ways; way++)
                if ((moved == Ways || moved == way) && reaches(way))
                    ahead[way] = at(cut.at[way] + step - 1);
            T least = ahead[0];
            moved = Ways;
            JP_UNROLL
            for (unsigned way = 0; way < Ways; way++) {
                if (reaches(way) && (moved == Ways || less(ahead[way], least))) {
                    least = ahead[way];
                    moved = way;
                }
            }
            JP_UNROLL
            for (unsigned way = 0; way < Ways; way++)
                cut.at[way] += moved == way ? step : 0;
        }
    }
};
}
