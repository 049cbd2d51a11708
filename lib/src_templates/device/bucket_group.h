// A group of the sample sort's buckets: where it lies, and its way to the output.
#pragma once

#include "buckets.h"

namespace jp
{
template <class Call> struct bucket_group {
    using key = carried_key<Call>;
    using value = carried_value<Call>;

    struct side {
        key *keys;
        value *values;

        JP_DEVICE key key_at(u64 i) const { return load_widely(buffer(keys), i); }
        JP_DEVICE value value_at(u64 i) const { return load_widely(buffer(values), i); }
    };

    carried_columns<Call> columns;
    const jp_sort_number_groups_args &args;
    unsigned begin, count;
    bool in_spare, is_sorted;

    JP_DEVICE bucket_group(const Call &call, const jp_sort_number_groups_args &args,
                           const jp_bucket_group &group)
        : columns(call), args(args), begin(uniform(group.begin)), count(uniform(group.size)),
          in_spare(uniform(group.in_spare)), is_sorted(uniform(group.is_sorted))
    {
    }

    JP_DEVICE side side_at(bool spare) const
    {
        // NVRTC forgets that an address is global if it is chosen, but not if it is moved.
        auto choose = [&](u64 first, u64 second) {
            return global<char>(first) + (spare ? 0 : second - first);
        };
        return {(key *)choose(args.spare.keys, args.second.keys) + begin,
                (value *)choose(args.spare.values, args.second.values) + begin};
    }

    JP_DEVICE void write_key(u64 i, const key &item) const
    {
        store_widely(at_address(columns.out_keys, args.to.keys), begin + i, item);
    }

    JP_DEVICE void write_value(u64 i, const value &item) const
    {
        store_widely(at_address(columns.out_values, args.to.values), begin + i, item);
    }

    // All threads call it.
    JP_DEVICE void copy_out() const
    {
        side from = side_at(in_spare);
        each_in_batches<Call::threads, key>(
            count, [&](u64 i) { return from.key_at(i); },
            [&](u64 i, const key &item) { write_key(i, item); });
        if constexpr (carries_values<Call>)
            each_in_batches<Call::threads, value>(
                count, [&](u64 i) { return from.value_at(i); },
                [&](u64 i, const value &item) { write_value(i, item); });
    }
};
}
