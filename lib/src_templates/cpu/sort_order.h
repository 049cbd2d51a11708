// A sort's order: by a comparator, or by the bits of thread/radix_order.h. Those of up to 64 bits are one
// number, the key's rank.
#pragma once

#include "../thread/radix_order.h"
#include "sort_rows.h"

namespace jp::cpu
{
template <class Call> struct comparator_order {
    using rows = rows_of<Call>;
    using key = typename rows::key_type;
    using probe = key; // what is compared
    static constexpr bool has_bits = false, has_ranks = false, ties_are_alike = false;

    const Call *call;

    JP_DEVICE comparator_order(const Call &call, unsigned, unsigned) : call(&call) {}
    JP_DEVICE const key &probe_of(const key &item) const { return item; }

    JP_DEVICE bool operator()(const key &a, const key &b) const
    {
        if constexpr (is_wide<key>)
            return compare_wide(a, b);
        else
            return ordering(call->less)(a, b);
    }

private:
    JP_OUT_OF_LINE bool compare_wide(const key &a, const key &b) const { return ordering(call->less)(a, b); }
};

template <class Call> struct bit_order {
    using rows = rows_of<Call>;
    using key = typename rows::key_type;
    static constexpr unsigned bytes = Call::radix_bytes;
    static constexpr bool has_bits = true, has_ranks = bytes <= 8;
    using probe = either<has_ranks, typename radix_order<Call>::window, key>;

    // A lone number can be made again from its rank, but for zeros and NaNs, unless some bits are left out.
    static constexpr bool ties_are_alike =
        has_ranks && !Call::fields && !rows::has_values && rows::are_arrays;
    using codec = radix_key<key, Call::descending, Call::by_bits>;

    const Call *call;
    unsigned begin, end;

    JP_DEVICE bit_order(const Call &call, unsigned begin, unsigned end) : call(&call), begin(begin), end(end)
    {
    }
    JP_DEVICE bool takes_all_bits() const { return !Call::has_bit_range || end - begin == 8 * bytes; }

    // From 1 to 64 of them.
    JP_DEVICE u64 bits(const key &item, unsigned first, unsigned count) const
    {
        return u64(radix_order<Call>{*call}.from(item, first)) & ~0ul >> (64 - count);
    }

    JP_DEVICE either<has_ranks, probe, const key &> probe_of(const key &item) const
    {
        if constexpr (!has_ranks)
            return item;
        else if constexpr (Call::has_bit_range)
            return radix_order<Call>{*call}.from(item, begin) &
                   ~probe(0) >> (8 * sizeof(probe) - (end - begin));
        else
            return radix_order<Call>{*call}.from(item, 0);
    }

    JP_DEVICE bool operator()(const probe &a, const probe &b) const
    {
        if constexpr (has_ranks)
            return a < b;
        else
            return compare_bits(a, b);
    }

private:
    JP_OUT_OF_LINE JP_INLINING_ALL bool compare_bits(const key &a, const key &b) const
    {
        for (unsigned top = end;; top -= 64) {
            unsigned count = least(top - begin, 64);
            u64 left = bits(a, top - count, count), right = bits(b, top - count, count);
            if (left != right || top - count == begin)
                return left < right;
        }
    }
};

template <class Call> constexpr bool has_radix_order = requires
{
    Call::radix_bytes;
};
template <class Call> using order_of = either<has_radix_order<Call>, bit_order<Call>, comparator_order<Call>>;
}
