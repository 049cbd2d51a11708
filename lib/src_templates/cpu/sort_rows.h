// The places that a sort moves keys and their values between.
#pragma once

#include "parallel.h"
#include "sort_interface.h"

namespace jp::cpu
{
template <class Call> struct row_types {
    using key_type = item_of<decltype(Call::keys)>;
    using value_type = item_of<decltype(Call::values)>;
    static constexpr bool has_values = present<decltype(Call::values)>;
    static constexpr u64 bytes = sizeof(key_type) + has_values * sizeof(value_type);
};

template <class Call> struct array_rows : row_types<Call> {
    using typename row_types<Call>::key_type;
    using typename row_types<Call>::value_type;
    using row_types<Call>::has_values;
    static constexpr bool are_arrays = true;

    key_type *keys;
    value_type *values;

    JP_DEVICE array_rows operator+(u64 count) const
    {
        return {{}, keys + count, values + has_values * count};
    }
    JP_DEVICE const key_type &key(u64 i) const { return keys[i]; }
    JP_DEVICE void take_key(u64 i, const array_rows &from, u64 at) const { keys[i] = from.keys[at]; }

    JP_DEVICE void take(u64 i, const array_rows &from, u64 at) const
    {
        keys[i] = from.keys[at];
        if constexpr (has_values)
            values[i] = from.values[at];
    }

    JP_DEVICE void take_all(const array_rows &from, u64 n) const
    {
        if (keys != from.keys)
            copy_bytes(keys, from.keys, n * sizeof(key_type));
        if (has_values && values != from.values)
            copy_bytes(values, from.values, n * sizeof(value_type));
    }

    JP_DEVICE void prefetch_keys(u64 n) const
    {
        for (u64 at = 0; sizeof(key_type) <= 16 && at < n * sizeof(key_type); at += 64)
            __builtin_prefetch((char *)keys + at, 0, 2);
    }

    // The processor cannot follow hundreds of streams by itself.
    JP_DEVICE void prefetch_after(u64 i) const
    {
        __builtin_prefetch((char *)(keys + i) + 64, 1);
        if constexpr (has_values)
            __builtin_prefetch((char *)(values + i) + 64, 1);
    }
};

// One side of a double buffer of other views. Rows always come from the other side.
template <class Call> struct buffer_rows : row_types<Call> {
    static constexpr bool are_arrays = false;

    const Call *call;
    u64 first;
    bool is_second;

    JP_DEVICE buffer_rows operator+(u64 count) const { return {{}, call, first + count, is_second}; }
    JP_DEVICE auto key(u64 i) const
    {
        return is_second ? load(call->back_keys, first + i) : load(call->keys, first + i);
    }

    JP_DEVICE void take_key(u64 i, const buffer_rows &from, u64 at) const
    {
        if (is_second)
            call->out_keys.write(first + i, operand(call->keys, from.first + at));
        else
            call->back_out_keys.write(first + i, operand(call->back_keys, from.first + at));
    }

    JP_OUT_OF_LINE void take(u64 i, const buffer_rows &from, u64 at) const
    {
        take_key(i, from, at);
        if constexpr (row_types<Call>::has_values) {
            if (is_second)
                call->out_values.write(first + i, operand(call->values, from.first + at));
            else
                call->back_out_values.write(first + i, operand(call->back_values, from.first + at));
        }
    }

    JP_DEVICE void take_all(const buffer_rows &from, u64 n) const
    {
        for (u64 i = 0; is_second != from.is_second && i < n; i++)
            take(i, from, i);
    }

    JP_DEVICE void prefetch_keys(u64) const {}
    JP_DEVICE void prefetch_after(u64) const {}
};

template <class Call> constexpr bool has_back_views = requires(Call call)
{
    call.back_keys;
};
template <class Call> using rows_of = either<has_back_views<Call>, buffer_rows<Call>, array_rows<Call>>;

// Items that are sorted together. `from` is where they are now. Unless that is `spare`, it may be `home`.
template <class Rows> struct sort_range {
    Rows from, spare, home;
    u64 at, n; // `at` is its place in the call's spare
    bool is_in_spare;

    JP_DEVICE Rows other_side() const { return is_in_spare ? home : spare; }
};
}
