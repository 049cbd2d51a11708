// Segments that are too long for one block. The *owners*, which are the launch's first blocks, put them on a
// list. The *helpers*, its last, wait until that is complete. They then take the segments' chunks by ticket,
// and look back within each segment.
#pragma once

#include "block_segments.h"
#include "segments_interface.h"

namespace jp
{
template <class Call> class long_segments
{
    using spans = block_spans<Call>;

    // Each counter has a line of memory to itself. Two of them count the entries in their low bits. One
    // addition to `claims` so gives an entry its place and the tiles before it, and the list comes out
    // sorted.
    enum counter {
        started,  // owners
        arrivals, // owners that will list no more
        claims,   // tiles that follow a segment's first
        tickets,
    };
    static constexpr u64 above_entries = 1 << JP_LIST_ENTRY_BITS;

    struct storage {
        u64 ticket, tickets;
        u32 entries, doublings; // a chunk is a tile doubled so often
        u32 entry;              // the latest that a ticket led to, and what it holds
        u64 first_ticket, chunks;
        numbered_span segment;
    };
    storage &found = shared<storage>();

    const u64 scratch, owners, most_further_chunks;
    const u32 capacity;
    u32 on_arrival = 0; // in flight during the owner's own work

    // The last wave is the likeliest to be idle.
    JP_DEVICE bool reports() const { return scratch && thread_in_block() == Call::threads - 1; }

    JP_DEVICE u64 *word_of(counter which) const
    {
        return zeroed(scratch) + which * (JP_LIST_HEADER_WORDS / 4);
    }
    JP_DEVICE u64 *entry(u32 index) const
    {
        return zeroed(scratch) + JP_LIST_HEADER_WORDS + index * JP_LIST_ENTRY_WORDS;
    }

    JP_DEVICE static u64 further_tiles(span items)
    {
        return (items.end - spans::start_for(items.begin) - 1) / spans::tile_items;
    }

    // Gives what `arrivals` then holds. Blocks may start in any order, so a helper gives up while owners
    // cannot start.
    JP_DEVICE u64 wait_for_owners() const
    {
        constexpr unsigned patience = 64;
        JP_ROLLED
        for (u64 polls = 1, seen_started = owners;; polls++, pause()) {
            u64 seen = device_load(word_of(arrivals));
            if (seen / above_entries == owners)
                return seen;
            if (polls % patience)
                continue;
            u64 earlier = seen_started;
            seen_started = device_load(word_of(started));
            if (seen_started < owners && seen_started == earlier)
                return seen;
        }
    }

    // Only segments that overlap can fill the list, or have more tiles than the input. A reduction's chunks
    // then grow. Failing that, a chunk is a whole segment, which gives the same bits as if it were not
    // listed.
    JP_DEVICE void plan_chunks(u32 entries) const
    {
        constexpr unsigned whole = 63;
        found.tickets = entries;
        found.doublings = whole;
        found.entry = found.first_ticket = found.chunks = 0;
        if (entries == capacity)
            return;
        u64 claimed;
        while ((claimed = device_load(word_of(claims))) % above_entries != entries)
            pause();
        u64 tiles = claimed / above_entries;
        unsigned doublings = 0;
        while (tiles >> doublings > most_further_chunks)
            doublings = Call::scans ? whole : doublings + 1;
        found.tickets += tiles >> doublings;
        found.doublings = doublings;
    }

    // All threads call it. A block's tickets only grow, so it searches on from its last entry.
    JP_DEVICE void find_segment(const Call &call, u64 n, u64 ticket) const
    {
        u32 first = found.entry;
        for (bool done = false; !done; first += Call::threads) {
            u32 own = first + thread_in_block();
            u64 tiles_before = 0, number = 0, first_ticket = ~0ul;
            if (own < found.entries) {
                for (;; pause()) {
                    device_load_pair(entry(own), tiles_before, number);
                    if (tiles_before && number)
                        break;
                }
                first_ticket = ((tiles_before - 1) >> found.doublings) + own;
            }
            block_barrier();
            if (unsigned lanes = count_bits(ballot(first_ticket <= ticket)); lane_id() + 1 == lanes)
                shared_max(&found.entry, own);
            block_barrier();
            done = found.entry + 1 != first + Call::threads;
            if (found.entry == own) {
                span items = segment_at(call, number - 1, n);
                assign(found.segment, numbered_span{items, number - 1});
                found.first_ticket = first_ticket;
                found.chunks = (further_tiles(items) >> found.doublings) + 1;
            }
        }
        block_barrier();
    }

public:
    JP_DEVICE long_segments(u64 scratch, u64 owners, u64 capacity, u64 most_further_chunks)
        : scratch(scratch), owners(owners), most_further_chunks(most_further_chunks), capacity(capacity)
    {
    }

    // All threads of an owner call `start` first, and `arrive` after a barrier that follows the last `add`.
    JP_DEVICE void start() const
    {
        if (reports())
            device_add(word_of(started), 1);
    }

    JP_DEVICE void arrive()
    {
        if (!reports())
            return;
        device_add(word_of(arrivals), above_entries);
        on_arrival = device_load(word_of(arrivals)); // NVIDIA's compiler would wait here for the sum's result
    }

    // Gives false if the list is full.
    JP_DEVICE bool add(const numbered_span &segment) const
    {
        u64 before = device_add(word_of(claims), further_tiles(segment) * above_entries + 1);
        u32 index = before % above_entries;
        if (index >= capacity) {
            device_add(word_of(claims), ~0ul); // or the count could run into the tiles
            return false;
        }
        device_store(entry(index), before / above_entries + 1);
        device_store(entry(index) + 1, segment.number + 1);
        device_add(word_of(arrivals), 1);
        return true;
    }

    // All threads call it, when the block has no segments of its own left. Gives whether it is to take
    // chunks. An owner does if it finds the list complete. The last to arrive finds that, so the work is done
    // even if all helpers give up. One barrier.
    JP_DEVICE bool join(grid grid) const
    {
        if (!scratch)
            return false;
        if (grid.block >= owners)
            zero_other_buffer<Call::threads>(scratch, {grid.block - owners, grid.blocks - owners});
        if (reports()) {
            u64 seen = grid.block >= owners         ? wait_for_owners()
                       : on_arrival % above_entries ? device_load(word_of(arrivals))
                                                    : 0;
            u32 entries = seen / above_entries == owners ? seen % above_entries : 0;
            found.entries = entries;
            if (entries)
                plan_chunks(entries);
        }
        block_barrier();
        return found.entries;
    }

    // All threads call it. Gives false if no ticket is left. Else it ends with a barrier.
    JP_DEVICE bool take_chunk(const Call &call, u64 n, spans &batch) const
    {
        u64 ticket = take_ticket(word_of(tickets), found.ticket);
        if (ticket >= found.tickets)
            return false;
        if (ticket - found.first_ticket >= found.chunks)
            find_segment(call, n, ticket);
        // Doubling can leave a segment one ticket too many.
        if (u64 index = ticket - found.first_ticket; index < found.chunks && thread_in_block() == 0) {
            // Earlier segments have slots for their chunks, and for their groups of chunks.
            u64 slot = found.first_ticket + found.first_ticket / wave_size;
            chunk_place place{index, found.chunks, u64(entry(capacity) + slot * Call::slot_words),
                              found.segment.end};
            auto edge = [&](u64 index) {
                return spans::start_for(found.segment.begin) + (index * spans::tile_items << found.doublings);
            };
            batch.add({{place.is_first() ? found.segment.begin : edge(index),
                        place.is_last() ? found.segment.end : edge(index + 1)},
                       found.segment.number},
                      place);
        }
        block_barrier();
        return true;
    }
};
}
