// Finds the stable order of a tile whose items compare as unsigned numbers. The items stay in their slots.
//
// Counting sorts into thousands of bins order the top two digits of the numbers' range, or more if a sample
// shows that they lie close together. The few neighbours that are left the wrong way round are mended by
// insertion.
#pragma once

#include "../thread/packed.h"
#include "merge_sort.h"
#include "scan.h"

namespace jp
{
// The team that has a slot, counted from 0, and whether the slot lies past that team's items.
struct slot_owner {
    unsigned team;
    bool is_padding;
};

// The teams of a tile, as for block_merge_sort, with `each` below 32. Their slots end at `slots`, and padding
// repeats real items.
template <class Record, class Number, class OwnerOf> struct numbered_tile {
    Record *items;
    unsigned slots, teams, each;
    team own;
    Number number;
    OwnerOf owner_of;

    JP_DEVICE auto number_at(unsigned slot) const { return number(items[slot]); }
};

template <class Bits, unsigned Threads, unsigned Items> class block_number_sort
{
    // Beyond a digit's bins there is one for each team's padding, and one for each lane's unused slots.
    static constexpr unsigned thread_bins = Items > 9 ? 9 : 5, bins = Threads * thread_bins;
    static constexpr unsigned waves = Threads / wave_size, rounds = 6, most_moves = 40, row_batch = 4;
    enum finding : unsigned { moved = 1, gave_up = 2 };

    // `gap` is the least by which an item exceeds a later one, less one.
    struct spread {
        Bits low, high, gap;
    };

    union {               // this class lives in shared memory
        u32 counts[bins]; // the earlier waves have each one's lower half, and the later its upper
        u16 sources[Threads * Items];
    };
    block_scan<u32, Threads> scan;
    spread spreads[waves];
    lane_mask findings[rounds];

public:
    static constexpr unsigned most_teams = Threads - wave_size + 1;

    // All threads call it. False if it would take over `most_passes`, or if too much was left to mend. Ends
    // with a barrier.
    template <class Tile> JP_DEVICE bool sort(const Tile &tile, unsigned most_passes)
    {
        unsigned rows = (tile.slots + row_batch * Threads - 1) / (row_batch * Threads) * row_batch;
        rows = rows < Items ? rows : Items;
        spread all = spread_of(tile, rows);
        unsigned digit_bits = log2(bins - Threads), top_bits = digit_bits - log2(2 * tile.teams - 1);
        unsigned top = excess(log2(all.high - all.low) + 1, top_bits);
        // A bin that is so many bits wide holds about one item of a team.
        unsigned sparse_bits = excess(log2(all.gap), excess(log2(4 * waves), log2(tile.teams)));
        unsigned lower_passes = (excess(top, sparse_bits) + digit_bits - 1) / digit_bits;
        lower_passes += top > 0 && lower_passes == 0;
        if (lower_passes >= most_passes)
            return false;
        JP_ROLLED
        for (unsigned left = lower_passes + 1; left--;)
            sort_by(tile, rows, {all.low, excess(top, left * digit_bits), left ? digit_bits : top_bits},
                    left == 0 && tile.teams > 1);
        return mend(tile);
    }

    // The slot of the item that belongs in this one.
    JP_DEVICE unsigned source(unsigned slot) const { return sources[slot]; }

private:
    struct digit {
        Bits zero;
        unsigned shift, bits;
        JP_DEVICE unsigned of(Bits number) const { return u32((number - zero) >> shift) & ((1 << bits) - 1); }
    };

    JP_DEVICE static unsigned log2(u64 number) { return 63 - leading_zeros(number | 1); }
    JP_DEVICE static unsigned excess(unsigned a, unsigned b) { return a > b ? a - b : 0; }
    template <class T> JP_DEVICE static T least(T a, T b) { return a < b ? a : b; }
    template <class T> JP_DEVICE static T most(T a, T b) { return a > b ? a : b; }

    template <class F> JP_DEVICE static void each_row(unsigned rows, F f)
    {
        JP_UNROLL
        for (unsigned row = 0; row < Items; row++) {
            if (row > 0 && row % row_batch == 0 && row == rows)
                break;
            f(row);
        }
    }

    // Also fills the rows' unused slots with a real item, and makes each slot its own source. Its gap is the
    // greatest of the waves', which chance moves far less than the least. One barrier.
    template <class Tile> JP_DEVICE spread spread_of(const Tile &tile, unsigned rows)
    {
        unsigned thread = rematerialized(thread_in_block());
        JP_ROLLED
        for (int slot = (rows - 1) * Threads + thread; slot >= int(tile.slots); slot -= Threads)
            assign(tile.items[slot], JP_LOADED(tile.items[0]));
        spread own{~Bits(0), 0, ~Bits(0)};
        Bits earlier = 0;
        each_row(rows, [&](unsigned row) {
            Bits number = tile.number((tile.items + thread)[row * Threads]);
            own = {least(own.low, number), most(own.high, number),
                   row ? least(own.gap, Bits(earlier + ~number)) : own.gap};
            earlier = number;
            (sources + thread)[row * Threads] = row * Threads + thread;
        });
        wave_inclusive_scan(own, [](spread a, spread b) {
            return spread{least(a.low, b.low), most(a.high, b.high), least(a.gap, b.gap)};
        });
        if (lane_id() == wave_size - 1)
            spreads[wave_id()] = own;
        if (thread < rounds)
            findings[thread] = 0;
        block_barrier();
        own = spreads[0];
        JP_UNROLL
        for (unsigned wave = 1; wave < waves; wave++)
            own = {least(own.low, spreads[wave].low), most(own.high, spreads[wave].high),
                   most(own.gap, spreads[wave].gap)};
        return own;
    }

    // One counting sort. A wave has neighbouring rows of slots, and the waves take turns at drawing new ones.
    // So it is stable where lanes that add to one word go lowest first. No vendor promises that, and `mend`
    // does not rely on it.
    template <class Tile> JP_DEVICE void sort_by(const Tile &tile, unsigned rows, digit by, bool parts_teams)
    {
        constexpr unsigned turns = (waves + 1) / 2;
        unsigned wave = whole_wave_id(), half = wave < turns ? 0 : 16;
        unsigned lane = rematerialized(lane_id()), first = wave * rows * wave_size + lane;
        int used = tile.slots - rematerialized(first);
        // Were rows left undefined, ptxas would reserve their registers throughout the kernel.
        packed<u16, Items> held{};
        u32 drawn[Items] = {}; // a bin's offset, and later what was drawn from it; all counts are of bytes
        auto draw = [&](unsigned row) { return shared_add((u32 *)((char *)counts + drawn[row]), 2 << half); };
        each_row(rows, [&](unsigned row) {
            unsigned source = (sources + first)[row * wave_size], bin = by.of(tile.number_at(source));
            held.set(row, source);
            drawn[row] = 4 * (int(row * wave_size) < used ? bin : bins - 1 - lane);
        });
        if (parts_teams)
            each_row(rows, [&](unsigned row) {
                bool is_used = int(row * wave_size) < used;
                slot_owner owner = tile.owner_of(is_used ? held[row] : 0);
                drawn[row] = (is_used && owner.is_padding ? 4 << by.bits : drawn[row]) +
                             owner.team * ((4 << by.bits) + 4);
            });
        block_barrier();
        JP_UNROLL
        for (unsigned i = 0; i < thread_bins; i++)
            counts[i * Threads + thread_in_block()] = 0;
        block_barrier();
        each_row(rows, draw);
        block_barrier();
        counts_to_starts();
        JP_ROLLED
        for (unsigned turn = 0; turn < turns; turn++) {
            block_barrier();
            if (turn == wave % turns)
                each_row(rows, [&](unsigned row) {
                    drawn[row] = draw(row);
                    wave_barrier();
                });
        }
        block_barrier();
        each_row(rows,
                 [&](unsigned row) { *(u16 *)((char *)sources + u16(drawn[row] >> half)) = held[row]; });
        block_barrier();
    }

    // Two barriers.
    JP_DEVICE void counts_to_starts()
    {
        u32 *own = counts + thread_in_block() * thread_bins, total = 0;
        JP_UNROLL
        for (unsigned i = 0; i < thread_bins; i++)
            total += own[i];
        u32 start = scan.exclusive_sum(total * 0x10001 >> 16);
        JP_UNROLL
        for (unsigned i = 0; i < thread_bins; i++) {
            u32 both = own[i];
            own[i] = start * 0x10001 + (both << 16);
            start += both * 0x10001 >> 16;
        }
    }

    struct entry {
        Bits number;
        unsigned source;

        JP_DEVICE bool operator<(const entry &other) const
        {
            if constexpr (sizeof(Bits) == 4)
                return (u64(number) << 32 | source) < (u64(other.number) << 32 | other.source);
            return (number < other.number) | ((number == other.number) & (source < other.source));
        }
    };

    template <class Tile> JP_DEVICE entry entry_at(const Tile &tile, unsigned slot) const
    {
        unsigned source = sources[slot];
        return {tile.number_at(source), source};
    }

    // Each thread sorts its own slots. Then, in turn, it merges their first half with the half before, and
    // their two halves. All is in order once that moves nothing.
    template <class Tile> JP_DEVICE bool mend(const Tile &tile)
    {
        unsigned own = tile.own.begin + tile.own.member * tile.each, half = tile.each / 2;
        u32 suspects = own < tile.own.end ? descents(tile, own) : 0;
        JP_ROLLED
        for (unsigned round = 0; round < rounds; round++) {
            unsigned begin = own;
            if (round % 2 == 0) {
                suspects = round ? 1 << (tile.each - half) : suspects;
            } else if (tile.own.member > 0) {
                begin -= half;
                suspects = 1 << half;
            } else {
                suspects = 0;
            }
            if (unsigned found = insert(tile, begin, items_in_span(tile.own.end, begin, tile.each), suspects))
                shared_or(&findings[round], found);
            block_barrier();
            unsigned found = uniform(u32(findings[round]));
            if (found & gave_up || (round > 0 && !found))
                return !found;
        }
        return false;
    }

    // Bit i is set if the item i slots after `begin` belongs before its neighbour.
    template <class Tile> JP_DEVICE u32 descents(const Tile &tile, unsigned begin) const
    {
        unsigned last = begin + items_in_span(tile.own.end, begin, tile.each) - 1;
        u32 found = 0;
        entry before = entry_at(tile, begin);
        JP_ROLLED
        for (unsigned first = 1; first < tile.each; first += row_batch) {
            u32 in_batch = 0;
            JP_UNROLL
            for (unsigned i = 0; i < row_batch; i++) {
                entry next = entry_at(tile, least(begin + first + i, last));
                in_batch += next < before ? 1 << i : 0;
                before = next;
            }
            found |= in_batch << first;
        }
        return found;
    }

    // Sorts `count` slots, whose only descents are among the `suspects`.
    template <class Tile>
    JP_DEVICE unsigned insert(const Tile &tile, unsigned begin, unsigned count, u32 suspects)
    {
        unsigned moves = 0;
        JP_ROLLED
        while ((suspects &= (1u << count) - 1) && moves <= most_moves) {
            unsigned offset = trailing_zeros(suspects), slot = begin + offset;
            suspects &= suspects - 1;
            entry item = entry_at(tile, slot);
            JP_ROLLED
            for (; slot > begin && item < entry_at(tile, slot - 1); slot--, moves++) {
                sources[slot] = sources[slot - 1];
                suspects |= 2 << offset;
            }
            sources[slot] = item.source;
        }
        return suspects ? gave_up : moves ? moved : 0;
    }
};
}
