// Finds the stable order of a tile of any numbers, by a counting sort for each digit of their range.
#pragma once

#include "hopeful_rank.h"
#include "range.h"
#include "striped.h"

namespace jp
{
// Short of `sure`, the order has to be checked: see hopeful_rank.h. The first also leaves out the lowest
// digits, if they look needless.
enum class digit_effort { top_digits, all_digits, sure };

template <unsigned Threads, unsigned Items, bool Hopes> class block_digit_sort
{
    using ranking = block_hopeful_rank<Threads, Hopes>;
    static constexpr unsigned row_batch = unrolls_freely ? 4 : 3;

    ranking ranks; // this class lives in shared memory
    union {
        u32 words[Threads * Items];
        u8 digits[Threads * Items][4];
    };
    block_range<u32, Threads> gaps;

public:
    // All threads call it.
    template <class Number, class NumberAt>
    JP_DEVICE void sort(NumberAt number_at, unsigned count, number_range<Number> range, u16 *order,
                        digit_effort effort)
    {
        unsigned width = range.excess_bits(0),
                 first = effort == digit_effort::top_digits ? range.excess_bits(32) : 0;
        JP_ROLLED
        for (bool begun = false; first < width; first += 32) {
            block_barrier();
            each_in_batches<Threads, u32>(
                count, [&](unsigned offset) { return u32((number_at(offset) - range.lowest) >> first); },
                [&](unsigned offset, u32 word) {
                    words[offset] = word;
                    if (!begun)
                        order[offset] = offset;
                });
            unsigned place = 0;
            if (!begun && first > 0) {
                block_barrier();
                unsigned needed = needed_bits(count);
                if (needed > 32) {
                    first = -32;
                    continue;
                }
                place = (32 - needed) / radix_bits;
            }
            begun = true;
            JP_ROLLED
            for (; place < 32 / radix_bits && first + place * radix_bits < width; place++) {
                block_barrier();
                sort_by(place, count, order, effort == digit_effort::sure);
            }
        }
    }

private:
    // How many top bits of the words most likely tell the numbers apart, from the gaps between neighbours.
    // Those are few of all the pairs, but a greater share if numbers repeat. One barrier.
    JP_DEVICE unsigned needed_bits(unsigned count)
    {
        number_range<u32> seen;
        JP_ROLLED
        for (unsigned i = thread_in_block(); i + 1 < count; i += Threads) {
            u32 gap = words[i] > words[i + 1] ? words[i] - words[i + 1] : words[i + 1] - words[i];
            seen.include(gap - 1, gap == 0);
        }
        seen = gaps.combine(seen);
        return leading_zeros(seen.lowest | 1) - 32 + (seen.highest ? 9 : 14);
    }

    // A wave has neighbouring rows of slots, as few batches of them as will do. Unused slots stay last.
    JP_DEVICE void sort_by(unsigned place, unsigned count, u16 *order, bool careful)
    {
        unsigned rows = ((count - 1) / (Threads * row_batch) + 1) * row_batch;
        rows = rows < Items ? rows : Items;
        u64 first = rematerialized(wave_id() * rows * wave_size + lane_id());
        // Calls f for each row of a batch, and then g.
        auto each_batch = [&](auto f, auto g) {
            JP_UNROLL
            for (unsigned start = 0; start < Items; start += row_batch) {
                if (start > 0 && start >= rows)
                    break;
                decltype(f(0)) found[row_batch];
                JP_UNROLL
                for (unsigned row = start; row < start + row_batch && row < Items; row++)
                    found[row - start] = f(row);
                JP_UNROLL
                for (unsigned row = start; row < start + row_batch && row < Items; row++)
                    g(row, found[row - start]);
            }
        };
        // A digit above an offset. Were rows left undefined, ptxas would reserve their registers.
        u32 held[Items] = {};
        ranks.clear();
        wave_barrier();
        each_batch(
            [&](unsigned row) {
                bool is_real = int(row * wave_size) < int(count - unsigned(first));
                unsigned listed = order[first + row * wave_size], offset = is_real ? listed : 0;
                unsigned digit = digits[offset][place] | (is_real ? 0 : ranking::unused);
                held[row] = rematerialized(digit << 16 | offset);
                return digit;
            },
            [&](unsigned, unsigned digit) { ranks.count(digit); });
        ranks.starts(ranks.totals());
        ranks.rank_each(careful, held[row_batch < Items ? row_batch - 1 : 0] >> 16, [&](auto rank_of) {
            each_batch([&](unsigned row) { return rank_of(held[row] >> 16); },
                       [&](unsigned row, unsigned rank) { order[rank] = held[row]; });
        });
    }
};
}
