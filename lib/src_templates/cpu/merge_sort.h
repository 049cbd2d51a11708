// A stable sort of small items on one thread, with no branch on the comparator's answers. Whatever those are,
// the result is a permutation, and the comparator sees only the items.
#pragma once

#include "parallel.h"

namespace jp::cpu
{
constexpr u64 few_to_sort = 4;

// Each item is compared all the way to the front. `to` may be `from`.
template <class T, class Less> JP_DEVICE void sort_few(const T *from, T *to, u64 n, const Less less)
{
    for (u64 i = 0; i < n; i++) {
        to[i] = from[i];
        for (u64 at = i; at > 0; at--) {
            bool swaps = less(to[at], to[at - 1]);
            T first = to[at - 1 + swaps], second = to[at - swaps];
            to[at - 1] = first, to[at] = second;
        }
    }
}

template <class T, class Less> struct merge_sorter {
    Less less;

    // The items are in `items`, and end there unless `to_other`.
    JP_OUT_OF_LINE JP_INLINING_ALL void sort(T *items, T *other, u64 n, bool to_other) const
    {
        T *from = to_other ? items : other, *to = to_other ? other : items;
        if (n <= few_to_sort)
            return sort_few(items, to, n, less);
        u64 half = n / 2;
        sort(items, other, half, !to_other);
        sort(items + half, other + half, n - half, !to_other);
        if (!merge_from_both_ends(from, to, n))
            copy_bytes(to, from, n * sizeof(T));
    }

private:
    JP_DEVICE static u64 choice(bool takes_second, u64 first, u64 second)
    {
        return first ^ ((first ^ second) & -u64(takes_second));
    }

    // The two ends do not wait for each other, and neither can run out. They fail to meet only under a
    // comparator that is no order.
    JP_DEVICE bool merge_from_both_ends(const T *from, T *to, u64 n) const
    {
        const Less less = this->less;
        u64 left = 0, right = n / 2, last_left = n / 2 - 1, last_right = n - 1;
        for (u64 at = 0; at < n / 2; at++) {
            bool takes_right = less(from[right], from[left]),
                 takes_left = less(from[last_right], from[last_left]);
            to[at] = from[choice(takes_right, left, right)];
            to[n - 1 - at] = from[choice(takes_left, last_right, last_left)];
            left += !takes_right, right += takes_right;
            last_left -= takes_left, last_right -= !takes_left;
        }
        if (n % 2) {
            bool takes_left = left < last_left + 1;
            to[n / 2] = from[takes_left ? left : right];
            left += takes_left, right += !takes_left;
        }
        return left == last_left + 1 && right == last_right + 1;
    }
};

// `temporary` has room for n. Sort large items through their indices.
template <class T, class Less> JP_DEVICE void merge_sort(T *items, T *temporary, u64 n, Less less)
{
    merge_sorter<T, Less>{less}.sort(items, temporary, n, false);
}
}
