// Views as kernels see them. Each is made from the call's values, where the host put its own at offset At,
// and has read(i, item), write(i, item) or both. Those that lead to plain arrays can also move a run of N
// items in wide accesses, if runs_aligned<N>() and the run starts at a multiple of N.
#pragma once

#include "in_registers.h"
#include "numbers.h"

namespace jp
{
template <class T, unsigned At> JP_DEVICE const T &value_at(const char *values)
{
    return *(const T *)(values + At);
}

template <class View> using item_of = typename bare<View>::item;

template <class View> JP_DEVICE item_of<View> load(const View &view, u64 i)
{
    item_of<View> item;
    view.read(i, item);
    return item;
}

template <class View> using aligning_runs = decltype(some<View>().template runs_aligned<1>());
template <class View> using addressing = decltype(some<View>().address(0));
template <class View> using prefetching = decltype(some<View>().template prefetch<1>(0));
template <class View> using holding_data = decltype(some<View>().data);

// A bulky item moves whole: in parts, clang takes a minute to compile it, and in ROCm 5.2 gets it wrong.
template <class View>
constexpr bool has_runs = vector_bytes && !is_bulky<item_of<View>> && can<aligning_runs, View>;
template <class View> constexpr bool has_address = can<addressing, View>;
template <class View> constexpr bool is_array = can<holding_data, View>;

template <unsigned N, class View> JP_DEVICE bool runs_aligned(const View &view)
{
    if constexpr (has_runs<View>)
        return view.template runs_aligned<N>();
    else
        return true;
}

template <class View, unsigned N>
JP_DEVICE void read_run(const View &view, u64 first, item_of<View> (&items)[N])
{
    if constexpr (has_runs<View>) {
        view.read_run(first, items);
    } else {
        JP_UNROLL
        for (unsigned i = 0; i < N; i++)
            view.read(first + i, items[i]);
    }
}

template <class View, unsigned N>
JP_DEVICE void write_run(const View &view, u64 first, const item_of<View> (&items)[N])
{
    if constexpr (has_runs<View>) {
        view.write_run(first, items);
    } else {
        JP_UNROLL
        for (unsigned i = 0; i < N; i++)
            view.write(first + i, items[i]);
    }
}

// All lanes call it, for items that some wave will soon read.
template <unsigned Count, class View> JP_DEVICE void prefetch(const View &view, u64 first)
{
    if constexpr (line_bytes > 0 && has_runs<View> && can<prefetching, View>)
        view.template prefetch<Count>(first);
}

// Bytes that move in one access.
template <unsigned Bytes> struct alignas(Bytes) chunk {
    unsigned_of<(Bytes < 4 ? Bytes : 4)> words[Bytes < 4 ? 1 : Bytes / 4];
};

// Views whose items are in memory as they are. A large item then needs no copy in between.
template <class View, class T> struct in_memory {
    using item = T;
    JP_DEVICE void read(u64 i, T &to) const { assign(to, *static_cast<const View *>(this)->address(i)); }
    JP_DEVICE void write(u64 i, const T &from) const
    {
        assign(*static_cast<const View *>(this)->address(i), from);
    }
};

template <class T> struct buffer : in_memory<buffer<T>, T> {
    T *data;

    JP_DEVICE buffer(T *data) : data(data) {}
    JP_DEVICE T *address(u64 i) const { return data + i; }

    template <unsigned N>
    static constexpr unsigned access_bytes = sizeof(T) * N % 16 ? sizeof(T) * N & -(sizeof(T) * N) : 16;

    template <unsigned N> JP_DEVICE bool runs_aligned() const
    {
        return access_bytes<N> <= alignof(T) || u64(data) % access_bytes<N> == 0;
    }

    template <unsigned Count> JP_DEVICE void prefetch(u64 first) const
    {
        JP_UNROLL
        for (unsigned row = 0; row < Count * sizeof(T); row += wave_size * line_bytes)
            if (unsigned at = row + lane_id() * line_bytes; at < Count * sizeof(T))
                prefetch_line((const char *)(data + first) + at);
    }

    template <unsigned N> JP_DEVICE void read_run(u64 first, T (&items)[N]) const
    {
        using part = chunk<access_bytes<N>>;
        part parts[N * sizeof(T) / sizeof(part)];
        JP_UNROLL
        for (unsigned i = 0; i < N * sizeof(T) / sizeof(part); i++) {
            if constexpr (goes_by_parts<T> && alignof(T) == 2)
                assign_halves(parts[i], ((const part *)(data + first))[i]);
            else
                parts[i] = ((const part *)(data + first))[i];
        }
        // Item by item: clang leaves an array that is only ever copied whole on the stack.
        JP_UNROLL
        for (unsigned i = 0; i < N; i++) {
            if constexpr (goes_by_parts<T>)
                assign(items[i], ((const T *)parts)[i]);
            else
                copy_bytes(&items[i], (const char *)parts + i * sizeof(T), sizeof(T));
        }
    }

    // For a run of whole vectors that starts halfway between two.
    template <unsigned N> JP_DEVICE void read_run_from_halfway(u64 first, T (&items)[N]) const
    {
        constexpr unsigned words = N * sizeof(T) / 8;
        const char *from = (const char *)(data + first);
        chunk<8> parts[words];
        parts[0] = *(const chunk<8> *)from;
        JP_UNROLL
        for (unsigned i = 1; i < words - 1; i += 2) {
            chunk<16> both = *(const chunk<16> *)(from + 8 * i);
            parts[i] = {both.words[0], both.words[1]};
            parts[i + 1] = {both.words[2], both.words[3]};
        }
        parts[words - 1] = ((const chunk<8> *)from)[words - 1];
        copy_bytes(items, parts, sizeof items);
    }

    template <unsigned N> JP_DEVICE void write_run(u64 first, const T (&items)[N]) const
    {
        using part = chunk<access_bytes<N>>;
        part parts[N * sizeof(T) / sizeof(part)];
        // Items of whole words need no help here, and with it their stores are split.
        if constexpr (goes_by_parts<T> && alignof(T) < 4) {
            JP_UNROLL
            for (unsigned i = 0; i < N; i++)
                assign(((T *)parts)[i], items[i]);
        } else {
            copy_bytes(parts, items, sizeof items);
        }
        JP_UNROLL
        for (unsigned i = 0; i < N * sizeof(T) / sizeof(part); i++)
            ((part *)(data + first))[i] = parts[i];
    }
};

template <class T, unsigned At> struct array : buffer<T> {
    JP_DEVICE array(const char *values) : buffer<T>(global<T>(value_at<u64, At>(values))) {}
};

template <class T, unsigned At> struct strided : in_memory<strided<T, At>, T> {
    char *base;
    u64 stride;

    JP_DEVICE strided(const char *values)
        : base(global<char>(value_at<u64, At>(values))), stride(value_at<u64, At + 8>(values))
    {
    }
    JP_DEVICE T *address(u64 i) const { return (T *)(base + i64(i * stride)); }
};

template <class T, unsigned At> struct constant : in_memory<constant<T, At>, T> {
    const T *value;

    JP_DEVICE constant(const char *values) : value(&value_at<T, At>(values)) {}
    JP_DEVICE const T *address(u64) const { return value; }
};

template <class T, unsigned At> struct counting {
    using item = T;
    i64 first;

    JP_DEVICE counting(const char *values) : first(value_at<i64, At>(values)) {}
    JP_DEVICE void read(u64 i, T &to) const
    {
        if constexpr (is_float<T>)
            to = convert<T>(i64(first + i));
        else
            to = T(unsigned_of<sizeof(T)>(first) + i);
    }
};

template <class T> struct discard {
    using item = T;
    JP_DEVICE discard(const char *) {}
    JP_DEVICE void write(u64, const T &) const {}
};

// An optional view that was left out.
struct none {
    using item = u8;
    JP_DEVICE none(const char *) {}
};
template <class View> constexpr bool present = !same<bare<View>, none>;
}
