// A tile that several segments share. Each gets a team of as many threads as its length needs.
#pragma once

#include "../thread/partition_point.h"
#include "../thread/segments.h"
#include "number_sort.h"

namespace jp
{
struct no_number {
};

// `Bits` is the unsigned number that orders a record, or no_number.
template <class Record, class Bits, unsigned Threads, unsigned Items> class shared_tile
{
    using merging = block_merge_sort<Record, Threads, Items>;
    static constexpr bool has_numbers = !same<Bits, no_number>;
    static constexpr unsigned team_bit = 20; // a sum has a count of threads below this, and of teams above
    // Bins take what the tile and the tables below leave, which may not do for a full tile.
    static constexpr unsigned spare_bytes = most_shared_bytes - sizeof(merging) - 12 * Threads - 64;
    static constexpr unsigned spare_rows = (spare_bytes - 320) / (2 * Threads),
                              binned_rows = spare_rows < Items ? spare_rows : Items;
    using numbering = block_number_sort<Bits, Threads, binned_rows>;

    JP_ANYWHERE static constexpr bool has_room_for_bins()
    {
        if constexpr (has_numbers)
            return sizeof(numbering) <= spare_bytes;
        else
            return false;
    }

    union { // this class lives in shared memory
        merging tile;
        Bits numbers[Threads];
        struct {
            u64 begins[Threads];
            u32 lengths[Threads], sums[Threads];
            block_scan<u32, Threads> scan;
        } offered;
    };
    either<has_room_for_bins(), numbering, no_number> bins;
    u64 shifts[Threads]; // for each thread: from its slots to their positions
    struct alignas(4) {
        u16 end, team; // the slot where its segment ends, and how many teams come before
    } holders[Threads];
    lane_mask members; // a team's highest member has no bit above these
    u32 taken, taken_sum;

    // Divides slots by a thread's items.
    struct divisor {
        unsigned each, inverse = (1 << 18) / each + 1;
        static_assert((Threads + 1) * Items * Items <= 1 << 18);
        JP_DEVICE unsigned operator()(unsigned slot) const { return slot * inverse >> 18; }
    };

public:
    // All threads call it, and each offers a segment. The first so many that fit are sorted, with `each`
    // items to a thread, which for numbers may also be 1. Gives how many. The job has fetch(position),
    // order(), number(record), and with_store(f), which calls f(store) for store(position, record).
    template <class Job> JP_DEVICE unsigned sort_some(const Job &job, span segment, unsigned each)
    {
        divisor holder{each};
        admit(segment, holder);
        unsigned count = uniform(taken), sum = uniform(taken_sum), busy = threads_in(sum);
        unsigned longest = (uniform(u32(members)) + 1) * each;
        team own = join_team(each, busy);
        if (busy && has_numbers && each == 1)
            rank_one_each(job, own);
        else if (busy)
            sort(job, own, holder, uniform(holders[busy - 1].end), sum >> team_bit, longest);
        block_barrier();
        return count;
    }

private:
    JP_DEVICE static unsigned threads_in(u32 sum) { return sum % (1 << team_bit); }

    JP_DEVICE void admit(span segment, divisor holder)
    {
        unsigned thread = thread_in_block(), length = segment.length();
        if (thread == 0)
            members = 0;
        unsigned needed = length > Threads * holder.each ? Threads + 1 : holder(length + holder.each - 1);
        u32 own = needed | u32(needed > 0) << team_bit, before = offered.scan.exclusive_sum(own);
        offered.begins[thread] = segment.begin;
        offered.lengths[thread] = length;
        offered.sums[thread] = before;
        bool fits = threads_in(before) + needed <= Threads;
        if (fits && needed > 1)
            shared_or(&members, needed - 1);
        if (threads_in(before) <= Threads && (!fits || thread == Threads - 1)) {
            taken = thread + fits;
            taken_sum = fits ? before + own : before;
        }
        block_barrier();
    }

    JP_DEVICE team join_team(unsigned each, unsigned busy)
    {
        unsigned thread = thread_in_block();
        unsigned segment =
            last_passing<Threads>([&](unsigned i) { return threads_in(offered.sums[i]) <= thread; });
        u32 before = offered.sums[segment];
        unsigned leader = threads_in(before), begin = leader * each, end = begin + offered.lengths[segment];
        shifts[thread] = offered.begins[segment] - begin;
        holders[thread] = {u16(end), u16(before >> team_bit)};
        block_barrier();
        return thread < busy ? team{begin, end, thread - leader} : team{};
    }

    // Each thread counts the items that belong before its own. That ends soonest, if the device is idle.
    template <class Job> JP_DEVICE void rank_one_each(const Job &job, team own)
    {
        if constexpr (has_numbers) {
            unsigned thread = thread_in_block(), slot = own.begin;
            Record record{};
            Bits number = 0;
            if (own.end)
                numbers[thread] = number = job.number(record = job.fetch(shifts[thread] + thread));
            block_barrier();
            JP_ROLLED
            for (unsigned first = own.begin; first < own.end; first += 8) {
                JP_UNROLL
                for (unsigned i = first; i < first + 8; i++) {
                    Bits other = numbers[i < own.end ? i : thread];
                    slot += (other < number) | ((other == number) & (i < thread));
                }
            }
            if (own.end)
                job.with_store([&](auto store) { store(shifts[thread] + slot, record); });
        }
    }

    // A lone team has no padding, and one shift for all its slots.
    template <class Job>
    JP_DEVICE void sort(const Job &job, team own, divisor holder, unsigned slots, unsigned teams,
                        unsigned longest)
    {
        if (teams == 1)
            tile.fill(slots, [&, shift = shifts[0]](int slot) { return job.fetch(shift + slot); });
        else
            tile.fill(slots, [&](unsigned slot) {
                unsigned last = holders[holder(slot)].end - 1;
                return job.fetch(shifts[holder(slot)] + (slot < last ? slot : last));
            });
        bool binned = sort_by_bins(job, own, holder, slots, teams, longest);
        if (!binned)
            tile.sort_each(own, longest, job.order(), holder.each);
        auto sorted = [&](unsigned slot) -> const Record & {
            if constexpr (has_room_for_bins())
                slot = binned ? bins.source(slot) : slot;
            return tile.items[slot];
        };
        job.with_store([&](auto store) {
            if (teams == 1)
                tile.drain(slots, [&, shift = shifts[0]](int slot, const Record &) {
                    store(shift + slot, sorted(slot));
                });
            else
                tile.drain(slots, [&](unsigned slot, const Record &) {
                    if (slot < holders[holder(slot)].end)
                        store(shifts[holder(slot)] + slot, sorted(slot));
                });
        });
    }

    // False if merging is the quicker way.
    template <class Job>
    JP_DEVICE bool sort_by_bins(const Job &job, team own, divisor holder, unsigned slots, unsigned teams,
                                unsigned longest)
    {
        if constexpr (has_room_for_bins()) {
            // A counting sort takes about as long as three merges. So does a thread's own stable sort, and so
            // does comparing wide numbers throughout.
            unsigned merges = 63 - leading_zeros(longest / 12 | 1);
            unsigned most_passes = merges / 3 + !can<sorting_own, decltype(job.order())> + (sizeof(Bits) > 4);
            // Teams get equal shares of the bins, which one long segment among many short ones would crowd.
            if (most_passes < 2 || teams > numbering::most_teams || teams * longest > 4 * tile.capacity ||
                slots > binned_rows * Threads)
                return false;
            auto number = [&](const Record &record) { return job.number(record); };
            auto owner_of = [&](unsigned slot) {
                auto held = holders[holder(slot)];
                return slot_owner{held.team, slot >= held.end};
            };
            using numbered = numbered_tile<Record, decltype(number), decltype(owner_of)>;
            return bins.sort(numbered{tile.items, slots, teams, holder.each, own, number, owner_of},
                             most_passes);
        }
        return false;
    }
};
}
