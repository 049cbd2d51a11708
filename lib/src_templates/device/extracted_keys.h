// The kernels around a radix sort of keys that were taken from the call's items, with the items' indices.
#pragma once

#include "../block/move.h"
#include "../thread/adaptors.h"
#include "../thread/radix_order.h"
#include "sort_columns.h"

namespace jp
{
template <class Call> constexpr bool extracts_keys = requires(Call call)
{
    call.item_keys;
};

// The call as radix_order must see it, to give the items' keys.
template <class Call> struct on_items : Call {
    static constexpr unsigned descending = Call::item_descending, by_bits = Call::item_by_bits,
                              fields = Call::item_fields, radix_bytes = Call::item_radix_bytes;
    decltype(Call::item_keys) keys = Call::item_keys;

    JP_DEVICE on_items(const Call &call) : Call(call) {}

    JP_DEVICE item_of<decltype(Call::keys)> key_at(u64 i, jp_extract_keys_args args) const
    {
        using order = radix_order<on_items>;
        if constexpr (has_address<decltype(keys)>)
            return order{*this}.from(*keys.address(i), args.first_bit) & order::low_bits(args.bits);
        else
            return order{*this}.from(load(keys, i), args.first_bit) & order::low_bits(args.bits);
    }
};

// Calls store(i, fetch(i)) for this thread's numbers below `count`. A few are fetched together, so that their
// reads overlap.
template <unsigned Threads, class Fetch, class Store>
JP_DEVICE void fetch_and_store(unsigned count, Fetch fetch, Store store)
{
    constexpr unsigned batch = 4;
    JP_ROLLED
    for (unsigned first = thread_in_block(); first < count; first += batch * Threads) {
        decltype(fetch(0)) fetched[batch];
        JP_UNROLL
        for (unsigned i = 0; i < batch; i++)
            assign(fetched[i], fetch(first + i * Threads < count ? first + i * Threads : first));
        JP_UNROLL
        for (unsigned i = 0; i < batch; i++)
            if (first + i * Threads < count)
                store(first + i * Threads, fetched[i]);
    }
}

template <class Call> JP_DEVICE void extract_keys(const Call &call, grid grid, jp_extract_keys_args args)
{
    if constexpr (extracts_keys<Call>) {
        on_items<Call> items(call);
        item_of<decltype(Call::keys)> *keys = args.keys;
        u32 *order = args.order;
        args.n = counted(call.counts, args.n);
        u64 first = grid.block * args.per_block;
        fetch_and_store<Call::threads>(
            items_in_span(args.n, first, args.per_block),
            [&](unsigned i) { return items.key_at(first + i, args); },
            [&](unsigned i, auto key) {
                keys[first + i] = key;
                order[first + i] = (first + i) >> args.index_shift;
            });
    }
}

// Finds the bits that the sorted indices have lost. Items that share a key and the rest of an index are
// neighbours, in their first order. So the k-th of those is the k-th with that key among a few of the input.
template <class Call>
JP_DEVICE void complete_indices(const Call &call, grid grid, jp_complete_indices_args args)
{
    if constexpr (extracts_keys<Call>) {
        on_items<Call> items(call);
        const item_of<decltype(Call::keys)> *keys = args.keys;
        const u32 *order = args.order;
        u8 *low_bits = args.low_bits;
        args.n = counted(call.counts, args.n);
        u64 first = grid.block * args.per_block, end = first + items_in_span(args.n, first, args.per_block);
        JP_ROLLED
        for (u64 i = first + thread_in_block(); i < end; i += Call::threads) {
            unsigned earlier = 0, low = 0;
            JP_ROLLED
            while (earlier < i && order[i - earlier - 1] == order[i] && keys[i - earlier - 1] == keys[i])
                earlier++;
            u64 start = u64(order[i]) << args.index_shift;
            JP_ROLLED
            while (low + 1 < items_in_span(args.n, start, 1 << args.index_shift) &&
                   (items.key_at(start + low, args) != keys[i] || earlier-- > 0))
                low++;
            low_bits[i] = low;
        }
    }
}

// Neighbouring threads take neighbouring parts of one item, so that their accesses coalesce.
template <unsigned Threads, unsigned Bytes, class In, class Out, class Source>
JP_DEVICE void gather_parts(const In &in, const Out &out, u64 first, unsigned count, Source source)
{
    using part = chunk<Bytes>;
    constexpr unsigned parts = sizeof(item_of<In>) / Bytes;
    fetch_and_store<Threads>(
        count * parts,
        [&](unsigned i) {
            return part(JP_LOADED(((const part *)in.address(source(first + i / parts)))[i % parts]));
        },
        [&](unsigned i, const part &moved) {
            assign(((part *)out.address(first + i / parts))[i % parts], moved);
        });
}

// Moves in[source(i)] to out[i], for this block's share of [first, end).
template <class Call, class In, class Out, class Source>
JP_DEVICE void gather_share(const In &in, const Out &out, grid grid, u64 first, u64 end, Source source)
{
    using T = item_of<In>;
    first += grid.block * Call::items_gathered;
    unsigned count = items_in_span(end, first, Call::items_gathered);
    if constexpr (has_address<In> && has_address<Out>) {
        constexpr unsigned usual = alignof(T) < 16 ? alignof(T) : 16,
                           widest = buffer<T>::template access_bytes<1>;
        if constexpr (is_array<In> && is_array<Out> && widest > usual)
            if (in.template runs_aligned<1>() && out.template runs_aligned<1>())
                return gather_parts<Call::threads, widest>(in, out, first, count, source);
        gather_parts<Call::threads, usual>(in, out, first, count, source);
    } else {
        move_items<Call::threads>(
            in, out, count, [&](unsigned k) { return source(first + k); },
            [&](unsigned k) { return first + k; });
    }
}

template <class Call> JP_DEVICE void gather_items(const Call &call, grid grid, jp_gather_args args)
{
    const u32 *order = args.order;
    const u8 *low_bits = args.low_bits;
    auto source = [&](u64 i) {
        return args.index_shift ? u64(order[i]) << args.index_shift | low_bits[i] : order[i];
    };
    auto move = [&](const auto &from, const auto &out, void *address) {
        if constexpr (present<decltype(from)>)
            with_column(out, address, [&](const auto &to) {
                gather_share<Call>(from, to, grid, args.first, args.end, source);
            });
    };
    move(call.item_keys, call.out_item_keys, args.to.keys);
    move(call.item_values, call.out_item_values, args.to.values);
}

template <class Call> JP_DEVICE void put_items_back(const Call &call, grid grid, jp_put_back_args args)
{
    auto move = [&](void *address, const auto &out) {
        if constexpr (present<decltype(out)>)
            gather_share<Call>(buffer((item_of<decltype(out)> *)address), out, grid, args.first, args.end,
                               [](u64 i) { return i; });
    };
    move(args.from.keys, call.out_item_keys);
    move(args.from.values, call.out_item_values);
}
}
