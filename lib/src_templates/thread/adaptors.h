// Views made of other views.
#pragma once

#include "views.h"

namespace jp
{
// One of a map's or zip's views. Position keeps two of the same type apart.
template <unsigned Position, class View> struct slot {
    using item = item_of<View>;
    static constexpr unsigned position = Position;
    View view;
    template <unsigned N> struct run {
        item items[N];
    };
    JP_DEVICE slot(const char *values) : view(values) {}
};

template <class... Views> constexpr bool any_wide = (is_wide<item_of<Views>> || ...);

// A wide item that is in memory is used where it lies.
template <class View> JP_DEVICE decltype(auto) operand(const View &view, u64 i)
{
    if constexpr (any_wide<View> && has_address<View>)
        return *view.address(i);
    else
        return load(view, i);
}

template <class T, class Op, class... Slots> struct map : Slots... {
    using item = T;
    Op op;

    JP_DEVICE map(const char *values) : Slots(values)..., op(values) {}
    JP_DEVICE void read(u64 i, T &to) const
    {
        if constexpr (any_wide<Slots...>)
            to = read_wide(i);
        else
            to = op(load(Slots::view, i)...);
    }

    template <unsigned N>
    requires(!any_wide<Slots...>) JP_DEVICE bool runs_aligned() const
    {
        return (jp::runs_aligned<N>(Slots::view) && ...);
    }

    template <unsigned N> JP_DEVICE void read_run(u64 first, T (&items)[N]) const
    {
        apply(first, items, typename Slots::template run<N>{}...);
    }

    template <unsigned Count> JP_DEVICE void prefetch(u64 first) const
    {
        (jp::prefetch<Count>(Slots::view, first), ...);
    }

private:
    JP_OUT_OF_LINE T read_wide(u64 i) const { return op(operand(Slots::view, i)...); }

    template <unsigned N>
    JP_DEVICE void apply(u64 first, T (&items)[N], typename Slots::template run<N>... runs) const
    {
        (jp::read_run(Slots::view, first, runs.items), ...);
        JP_UNROLL
        for (unsigned i = 0; i < N; i++)
            items[i] = op(runs.items[i]...);
    }
};

template <class T, class Op, class View> struct map_output {
    using item = T;
    View view;
    Op op;

    JP_DEVICE map_output(const char *values) : view(values), op(values) {}
    JP_OUT_OF_LINE void write_wide(u64 i, const T &from) const { view.write(i, op(from)); }
    JP_DEVICE void write(u64 i, const T &from) const
    {
        if constexpr (any_wide<View>)
            write_wide(i, T(from)); // a copy, so that the caller's items can stay in registers
        else
            view.write(i, op(from));
    }

    template <unsigned N>
    requires(!any_wide<View>) JP_DEVICE bool runs_aligned() const { return jp::runs_aligned<N>(view); }

    template <unsigned N> JP_DEVICE void write_run(u64 first, const T (&items)[N]) const
    {
        item_of<View> results[N];
        JP_UNROLL
        for (unsigned i = 0; i < N; i++)
            results[i] = op(items[i]);
        jp::write_run(view, first, results);
    }
};

// A zip is read as a map that joins its fields. It is written as this: each slot takes its member.
template <class T, class... Slots> struct fan_out : Slots... {
    using item = T;

    JP_DEVICE fan_out(const char *values) : Slots(values)... {}
    JP_DEVICE void write(u64 i, const T &from) const { (Slots::view.write(i, from), ...); }

    template <unsigned N> JP_DEVICE bool runs_aligned() const
    {
        return (jp::runs_aligned<N>(Slots::view) && ...);
    }

    template <unsigned N> JP_DEVICE void write_run(u64 first, const T (&items)[N]) const
    {
        (jp::write_run(Slots::view, first, items), ...);
    }
};

template <unsigned N, class First, class... Rest> JP_DEVICE auto nth(First first, Rest... rest)
{
    if constexpr (N == 0)
        return first;
    else
        return nth<N - 1>(rest...);
}

// Members is generated for each zip: `item` is its struct, get<N>(item) a member, and make(members...) an
// item.
template <class Members, unsigned N> using member = decltype(Members::template get<N>(item_of<Members>()));

template <class Members, class... Slots> struct join {
    JP_DEVICE join(const char *) {}
    JP_DEVICE item_of<Members> operator()(const item_of<Slots> &...fields) const
    {
        return Members::make(convert<member<Members, Slots::position>>(fields)...);
    }
};

template <class Members, class Slot> struct pick {
    JP_DEVICE pick(const char *) {}
    JP_DEVICE item_of<Slot> operator()(const item_of<Members> &whole) const
    {
        return convert<item_of<Slot>>(Members::template get<Slot::position>(whole));
    }
};

template <class Members, class... Slots> using zip = map<item_of<Members>, join<Members, Slots...>, Slots...>;
template <class Members, class... Slots>
using zip_output = fan_out<
    item_of<Members>,
    slot<Slots::position, map_output<item_of<Members>, pick<Members, Slots>, decltype(Slots::view)>>...>;

struct positions {
    using item = u64;
    JP_DEVICE positions(const char *) {}
    JP_DEVICE void read(u64 i, u64 &to) const { to = i; }
};

template <class T> struct join_index {
    JP_DEVICE join_index(const char *) {}
    JP_DEVICE indexed_item<T> operator()(u64 index, const T &value) const { return {index, value}; }
};

template <class View>
using indexed =
    map<indexed_item<item_of<View>>, join_index<item_of<View>>, slot<0, positions>, slot<1, View>>;

template <class View, class Indices> struct permute {
    using item = item_of<View>;
    View view;
    Indices indices;

    JP_DEVICE permute(const char *values) : view(values), indices(values) {}
    JP_DEVICE void read(u64 i, item &to) const { view.read(u64(load(indices, i)), to); }
    JP_DEVICE void write(u64 i, const item &from) const { view.write(u64(load(indices, i)), from); }
    JP_DEVICE auto address(u64 i) const requires has_address<View>
    {
        return view.address(u64(load(indices, i)));
    }
};

template <unsigned At> struct backwards {
    using item = u64;
    u64 count;
    JP_DEVICE backwards(const char *values) : count(value_at<u64, At>(values)) {}
    JP_DEVICE void read(u64 i, u64 &to) const { to = count - 1 - i; }
};

template <class View, unsigned At> using reverse = permute<View, backwards<At>>;

template <unsigned At> struct down_columns {
    using item = u64;
    u64 rows, columns;
    JP_DEVICE down_columns(const char *values)
        : rows(value_at<u64, At>(values)), columns(value_at<u64, At + 8>(values))
    {
    }
    JP_DEVICE void read(u64 i, u64 &to) const
    {
        u64 column = i / rows, row = i - column * rows;
        if (column >= columns) // the first matrix needs no second division
            row += column / columns * (rows - 1);
        to = row * columns + column;
    }
};

template <class View, unsigned At> using transpose = permute<View, down_columns<At>>;
}
