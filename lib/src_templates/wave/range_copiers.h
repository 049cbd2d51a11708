// The two ways to fill a batch's ranges. Both work in pieces: the `run` items that share an aligned chunk of
// the destination. `to` is an address, and `from` grows by one with each item.
//
//   origin(range)                     `from` at the range's first item
//   margin(to, from)                  whole pieces at each end that fill_pieces may not be given
//   fill_pieces(range, to, from, n)   all lanes call it, for n whole pieces
//   fill_piece(range, to, from, begin, end)   one lane calls it, for some of a piece's items
#pragma once

#include "../thread/adaptors.h"
#include "../thread/byte_chunks.h"

namespace jp
{
// The wave starts up to 7 pieces early, so that each of its stores fills whole lines of the cache.
JP_DEVICE int first_piece_of_lane(u64 to)
{
    return int(lane_id()) - int(to / chunk_bytes % 8);
}

// Copies bytes from pointers.
template <class Call> struct byte_copier {
    static constexpr unsigned run = chunk_bytes, item_bytes = 1, items_per_size = Call::item_size;
    const Call &call;

    JP_DEVICE u64 origin(u64 range) const { return u64(load(call.sources, range)); }
    JP_DEVICE static unsigned margin(u64 to, u64 from) { return (to - from) % chunk_bytes != 0; }

    template <class Chunk, unsigned Depth> JP_DEVICE static void copy_chunks(u64 to, u64 from, unsigned count)
    {
        JP_ROLLED
        for (int first = first_piece_of_lane(to); first < int(count); first += Depth * wave_size) {
            Chunk chunks[Depth] = {};
            JP_UNROLL
            for (unsigned i = 0; i < Depth; i++)
                if (first + i * wave_size < count)
                    chunks[i].load(from + i64(first) * chunk_bytes + i * wave_size * chunk_bytes);
            JP_UNROLL
            for (unsigned i = 0; i < Depth; i++)
                if (first + i * wave_size < count)
                    (global<whole_chunk>(to) + first)[i * wave_size] = chunks[i].at(from);
        }
    }

    JP_DEVICE static void fill_pieces(u64, u64 to, u64 from, unsigned count)
    {
        if (from % chunk_bytes == 0)
            copy_chunks<aligned_chunk, Call::depth>(to, from, count);
        else
            copy_chunks<straddling_chunk, Call::depth / 2>(to, from, count);
    }

    JP_DEVICE static void fill_piece(u64, u64 to, u64 from, unsigned begin, unsigned end)
    {
        store_part<1>(to, load_part(from, {begin, end}), {begin, end});
    }
};

// Writes what the operator makes of a range's source and an index.
template <class Call> struct item_copier {
    using T = item_of<decltype(Call::item)>;
    static constexpr unsigned item_bytes = sizeof(T), items_per_size = 1;
    static constexpr unsigned run =
        item_bytes == alignof(T) && item_bytes < chunk_bytes ? chunk_bytes / item_bytes : 1;
    static constexpr bool wide = any_wide<decltype(Call::sources), decltype(Call::item)>;
    const Call &call;

    JP_DEVICE static u64 origin(u64) { return 0; }
    JP_DEVICE static unsigned margin(u64, u64) { return 0; }

    JP_OUT_OF_LINE void write_wide(u64 range, u64 to, u64 from) const
    {
        *global<T>(to) = call.read(operand(call.sources, range), from);
    }

    // A wide source is passed on as its index.
    JP_DEVICE auto source_of(u64 range) const
    {
        if constexpr (wide)
            return range;
        else
            return load(call.sources, range);
    }

    template <class Source>
    JP_DEVICE void write(const Source &source, u64 to, u64 from, unsigned begin, unsigned end) const
    {
        if constexpr (wide) {
            JP_ROLLED
            for (unsigned i = begin; i < end; i++)
                write_wide(source, to + i * sizeof(T), from + i);
        } else if constexpr (run == 1) {
            *global<T>(to) = call.read(source, from);
        } else {
            T items[run] = {};
            JP_UNROLL
            for (unsigned i = 0; i < run; i++)
                if (i >= begin && i < end)
                    items[i] = call.read(source, from + i);
            store_part<sizeof(T)>(to, bits_as<whole_chunk>(items), {begin * item_bytes, end * item_bytes});
        }
    }

    JP_DEVICE void fill_piece(u64 range, u64 to, u64 from, unsigned begin, unsigned end) const
    {
        write(source_of(range), to, from, begin, end);
    }

    JP_DEVICE void fill_pieces(u64 range, u64 to, u64 from, unsigned count) const
    {
        auto source = source_of(range);
        JP_ROLLED
        for (int i = first_piece_of_lane(to); i < int(count); i += wave_size)
            if (i >= 0)
                write(source, to + u32(i) * (run * sizeof(T)), from + u32(i) * run, 0, run);
    }
};
}
