// The order of a stable sort: by key, and then by index. No two items tie, so one of them splits the rest at
// an exact rank, however many keys are equal.
#pragma once

#include "compare_at.h"
#include "ordering.h"

namespace jp
{
template <class Call> using selected_key = item_of<decltype(Call::keys)>;

// Stands for one of the call's keys. A large key is looked up each time.
template <class Call> struct entry {
    either<Call::holds_keys, selected_key<Call>, u8> key;
    u32 index_low, index_high; // a u64 would bring padding

    JP_DEVICE u64 index() const { return u64(index_high) << 32 | index_low; }
};

// The same within a segment of under 2^31 keys, which is cheaper to move and to compare.
template <class Call> struct alignas(Call::local_entry_align) local_entry {
    either<Call::holds_keys, selected_key<Call>, u8> key;
    u32 offset;

    JP_DEVICE u32 index() const { return offset; }
};

// For entries whose indices count from `first`.
template <class Call, class Entry>
JP_DEVICE bool comes_before(const Call &call, u64 first, const Entry &a, const Entry &b)
{
    bool earlier = a.index() < b.index();
    if constexpr (Call::holds_keys) {
        selected_key<Call> left = JP_ONE_OF(earlier, b.key, a.key), right = JP_ONE_OF(earlier, a.key, b.key);
        return ordering(call.less)(left, right) != earlier;
    } else {
        return compare_at(ordering(call.less), call.keys, first + (earlier ? b.index() : a.index()),
                          call.keys, first + (earlier ? a.index() : b.index())) != earlier;
    }
}

template <class Call> struct ranking {
    static_assert(sizeof(entry<Call>) == Call::entry_bytes);
    const Call &call;

    JP_DEVICE entry<Call> at(u64 index) const
    {
        if constexpr (Call::holds_keys)
            return {load(call.keys, index), u32(index), u32(index >> 32)};
        else
            return {0, u32(index), u32(index >> 32)};
    }

    JP_DEVICE bool operator()(const entry<Call> &a, const entry<Call> &b) const
    {
        return comes_before(call, 0, a, b);
    }
};

// A segment's keys, and their order.
template <class Call> struct local_ranking {
    static_assert(sizeof(local_entry<Call>) == Call::local_entry_bytes);
    const Call &call;
    u64 first;
    u32 count;

    JP_DEVICE local_entry<Call> at(u32 offset) const
    {
        if constexpr (Call::holds_keys)
            return {load(call.keys, first + offset), offset};
        else
            return {0, offset};
    }

    JP_DEVICE bool operator()(const local_entry<Call> &a, const local_entry<Call> &b) const
    {
        return comes_before(call, first, a, b);
    }
};

// The same order, for one entry against many keys that lie at small offsets from `first`.
template <class Call> class pivot
{
    const Call &call;
    selected_key<Call> key;
    unsigned leading; // the offsets that win a tie, or are the pivot's own

public:
    JP_DEVICE pivot(const Call &call, const entry<Call> &chosen, u64 first)
        : call(call), leading(items_in_span(chosen.index() + 1, first, 1 << 30))
    {
        if constexpr (Call::holds_keys)
            key = chosen.key;
        else
            call.keys.read(chosen.index(), key);
    }

    JP_DEVICE bool precedes(unsigned offset, const selected_key<Call> &other) const
    {
        return offset < leading ? ordering(call.less)(key, other) : !ordering(call.less)(other, key);
    }
};

// The entries after `low` and up to `high`, either of which may be missing.
template <class Call> struct bracket {
    entry<Call> low, high;
    u32 has_low, has_high;
    u64 below, inside; // counts

    JP_DEVICE bool holds(u64 rank) const { return rank - below < inside; }
    JP_DEVICE bool lies_above(const ranking<Call> &before, const entry<Call> &item) const
    {
        return has_low && !before(low, item);
    }
    JP_DEVICE bool lies_below(const ranking<Call> &before, const entry<Call> &item) const
    {
        return has_high && before(high, item);
    }
};
}
