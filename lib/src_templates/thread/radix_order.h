// A key as the string of bits that a radix sort orders by: the key's own, those of its fields in turn,
// or those that a comparator's keys were joined into.
#pragma once

#include "ordering.h"
#include "views.h"

namespace jp
{
// Of a zip, in order.
template <class T, class F> JP_DEVICE void each_number(const T &item, F &f)
{
    if constexpr (has_fields<T>) {
        item.jp_any(item, [&](const auto &field, const auto &) {
            each_number(field, f);
            return false;
        });
    } else {
        f(item);
    }
}

template <class Call> struct radix_order {
    using key = item_of<decltype(Call::keys)>;
    static constexpr unsigned bytes = Call::radix_bytes;
    // As many of the bits as one integer holds.
    using window = unsigned_of<(bytes <= 4 ? 4 : bytes <= 8 ? 8 : 16)>;
    static constexpr unsigned window_bits = 8 * sizeof(window);

    const Call &call;

    JP_DEVICE static window low_bits(int count)
    {
        return count <= 0 ? 0 : count >= int(window_bits) ? ~window(0) : (window(1) << count) - 1;
    }

    // The bits from `first` up. Bit 0 is in the last field.
    JP_DEVICE window from(const key &item, unsigned first) const
    {
        if constexpr (Call::fields == 0)
            return ordered(item) >> first;
        else if constexpr (requires { call.joined_keys; })
            return call.joined_keys(item) >> first;
        else if constexpr (is_bulky<key>)
            return from_bulky(u64(&item), first);
        else
            return from_fields(item, first);
    }

private:
    template <class Number> JP_DEVICE static window ordered(const Number &number)
    {
        using codec = radix_key<Number, Call::descending, Call::by_bits>;
        return codec::ordered(bits_as<typename codec::bits>(number));
    }

    JP_OUT_OF_LINE window from_bulky(u64 item, unsigned first) const
    {
        return from_fields(*(const key *)item, first);
    }

    JP_DEVICE window from_fields(const key &item, unsigned first) const
    {
        constexpr bool fits = bytes <= sizeof(window);
        window bits = 0;
        int shift = 8 * bytes - (fits ? 0 : first);
        auto add = [&](const auto &number) {
            shift -= 8 * sizeof number;
            bits |= field_in_window<window>(ordered(number), shift);
        };
        if constexpr (!requires { call.field0; })
            each_number(item, add);
#define JP_FIELD(n) \
    if constexpr (requires { call.field##n; }) \
        add(call.field##n(item));
#define JP_FIELDS(a, b, c, d) JP_FIELD(a) JP_FIELD(b) JP_FIELD(c) JP_FIELD(d)
        JP_FIELDS(0, 1, 2, 3)
        JP_FIELDS(4, 5, 6, 7)
        JP_FIELDS(8, 9, 10, 11)
        JP_FIELDS(12, 13, 14, 15)
#undef JP_FIELDS
#undef JP_FIELD
        return fits ? bits >> first : bits;
    }
};

// The same order as a comparator, on the call's bits from `begin_bit` to `end_bit`.
template <class Call> class radix_less
{
    using order = radix_order<Call>;
    static constexpr int width = order::window_bits, windows = (8 * order::bytes + width - 1) / width;

    order bits;
    typename order::window masks[windows];

public:
    JP_DEVICE radix_less(const Call &call) : bits{call}
    {
        JP_UNROLL
        for (int i = 0; i < windows; i++)
            masks[i] = order::low_bits(int(load(call.end_bit, 0)) - i * width) &
                       ~order::low_bits(int(load(call.begin_bit, 0)) - i * width);
    }

    // Orders the keys in the same way, if one window holds their bits.
    JP_DEVICE auto number(const typename order::key &item) const { return bits.from(item, 0) & masks[0]; }

    JP_DEVICE bool operator()(const typename order::key &a, const typename order::key &b) const
    {
        JP_UNROLL
        for (int i = windows - 1;; i--) {
            auto left = bits.from(a, i * width) & masks[i], right = bits.from(b, i * width) & masks[i];
            if (i == 0 || left != right)
                return left < right;
        }
    }
};
}
