// What reductions and scans have in common: `in`, `out`, `init` and `combine`.
#pragma once

#include "bulky.h"
#include "operators.h"

namespace jp
{
template <class Call> using total_of = item_of<decltype(Call::out)>;

template <class Call> struct bulky_accumulation : Call {
    template <class View> using wrapped = either<present<View>, bulky_view<View>, none>;
    wrapped<decltype(Call::in)> in{Call::in};
    wrapped<decltype(Call::out)> out{Call::out};
    wrapped<decltype(Call::init)> init{Call::init};
    bulky_op<decltype(Call::combine)> combine{Call::combine};

    JP_DEVICE bulky_accumulation(const Call &call) : Call(call) {}
};

// A reduction's or a scan's call, with its items wrapped if they need it.
template <class Call> using accumulation = either<is_bulky<total_of<Call>>, bulky_accumulation<Call>, Call>;

template <class T, class Op> struct identity_view {
    using item = T;
    JP_DEVICE void read(u64, T &to) const { to = Op::identity(); }
};

// Without `init`, an exclusive scan starts from its operator's identity.
template <class Call> JP_DEVICE auto scan_start(const Call &call)
{
    if constexpr (Call::exclusive && !present<decltype(call.init)>)
        return identity_view<total_of<Call>, decltype(call.combine)>{};
    else
        return call.init;
}

// What goes to the left of a segment's first item, or none.
template <class Call> JP_DEVICE auto segment_start(const Call &call)
{
    if constexpr (Call::scans)
        return scan_start(call);
    else
        return call.init;
}

template <class Op> constexpr bool has_identity = is_builtin<Op>;
template <class Op> constexpr bool has_identity<bulky_op<Op>> = is_builtin<Op>;

template <class Call> JP_DEVICE void write_empty_reduction(const Call &call, u64 place)
{
    if constexpr (present<decltype(call.init)>)
        call.out.write(place, load(call.init, 0));
    else if constexpr (has_identity<decltype(call.combine)>)
        call.out.write(place, call.combine.identity());
}

// A built-in operator may as well run on the zeros past the end, which spares a guard on every item.
template <class Op> JP_DEVICE unsigned items_to_combine(unsigned valid, unsigned held)
{
    return is_builtin<Op> ? held : rematerialized(valid);
}
}
