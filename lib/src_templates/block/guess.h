// Guessing a bound that few more than the top k of a segment pass. Each thread finds the least of some keys,
// and the guess is the entry of a certain rank among those. It is the same in every block, and on every run.
#pragma once

#include "../thread/ranking.h"
#include "thread_group.h"

namespace jp
{
// A guess that ranks later than this lets too many pass.
template <unsigned Threads> constexpr unsigned latest_guess = Threads / 4 * 3;

constexpr unsigned sampled_run = 4;

JP_DEVICE int floor_log2(unsigned number)
{
    return 63 - leading_zeros(number);
}

template <unsigned Threads> struct guess_plan {
    static constexpr unsigned most_items = 32; // for a thread that samples for its own group
    unsigned rank = 0, items = 0;              // a rank of 0 is no guess

    guess_plan() = default;

    // The number of the top k that fall in a sample follows Poisson's law, and the rank lies so many
    // `deviations` past its mean. A `wide` sample may take far more items, as for a launch of its own.
    JP_DEVICE guess_plan(unsigned count, unsigned k, unsigned deviations, bool wide = false)
    {
        if (count / 3 < k || count < sampled_run * (Threads + 1))
            return;
        int each = floor_log2(count / Threads), useful = floor_log2(count) - floor_log2(k) - 3;
        int log_items = each < 6 ? 2 : each < 9 ? each - 4 : wide && each > 13 ? each - 8 : 5;
        items = 1 << (useful < 0 ? 0 : useful < log_items ? useful : log_items);
        float mean = float(k) * float(items * Threads) / float(count);
        unsigned margin = 0;
        JP_UNROLL
        for (unsigned bit = 32; bit; bit /= 2)
            margin +=
                float((margin + bit) * (margin + bit)) <= mean * float(deviations * deviations) ? bit : 0;
        rank = unsigned(mean) + margin + deviations;
        rank = rank < k ? rank : k;
        rank = rank <= latest_guess<Threads> ? rank : 0;
    }
};

// The least of `items` keys, for one of so many `samplers`. Both are powers of two. The keys lie in runs that
// share a memory access, one in each stratum of the segment, and `Runs` of them are read together.
template <unsigned Runs, class Call>
JP_DEVICE local_entry<Call> least_sampled(const local_ranking<Call> &segment, unsigned sampler,
                                          unsigned samplers, unsigned items)
{
    constexpr unsigned run = Call::holds_keys ? sampled_run : 1;
    constexpr unsigned together = Call::holds_keys && sizeof(local_entry<Call>) <= 16 ? Runs : 1;
    unsigned runs = (items + run - 1) / run, shift = floor_log2(runs * samplers);
    unsigned skipped = -u32(segment.first) % run, places = (segment.count - skipped) / run;
    auto start = [&](unsigned number) {
        unsigned stratum = (number & (runs - 1)) * samplers + sampler, jitter = stratum * 0x9e3779b9;
        return skipped +
               run * u32((u64(stratum) * places >> shift) + (u64(jitter) * (places >> shift) >> 32));
    };
    local_entry<Call> least{};
    JP_ROLLED
    for (unsigned done = 0; done < runs; done += together) {
        if constexpr (Call::holds_keys) {
            const auto &view = segment.call.keys;
            selected_key<Call> keys[together][run];
            if (runs_aligned<run>(view)) {
                JP_UNROLL
                for (unsigned i = 0; i < together; i++)
                    read_run(view, segment.first + start(done + i), keys[i]);
            } else {
                JP_UNROLL
                for (unsigned i = 0; i < together * run; i++)
                    view.read(segment.first + start(done + i / run) + i % run, keys[i / run][i % run]);
            }
            JP_UNROLL
            for (unsigned i = 0; i < together * run; i++) {
                local_entry<Call> item{JP_LOADED(keys[i / run][i % run]), start(done + i / run) + i % run};
                bool is_less =
                    done + i == 0 || (i % run < items && ordering(segment.call.less)(item.key, least.key));
                least = JP_ONE_OF(is_less, item, least);
            }
        } else if (local_entry<Call> item = segment.at(start(done)); done == 0 || segment(item, least)) {
            least = item;
        }
    }
    return least;
}

// A thread reads so many `Runs` of its sample together.
template <class Call, unsigned Threads, unsigned Runs> class guesser
{
    using group = thread_group<Threads>;
    static constexpr unsigned waves = group::waves;
    local_entry<Call> posted[waves]; // this class lives in shared memory

public:
    // All threads call these. One barrier, which must not be the next after another guess's.

    // Gives an entry that at least `rank` of the threads' own do not come after. Each wave answers for a
    // share.
    JP_DEVICE local_entry<Call> ranked(const local_entry<Call> &own, unsigned rank,
                                       const local_ranking<Call> &before)
    {
        unsigned share = (rank + waves - 1) / waves;
        local_entry<Call> guess = quickselect_in_wave(own, all_lanes, share, share + share / 4, before);
        if constexpr (waves > 1) {
            unsigned needed = (rank + share - 1) / share;
            group::transpose(posted, guess);
            guess = quickselect_in_wave(guess, (1u << waves) - 1, needed, needed, before);
        }
        return guess;
    }

    // `sampled` is null, or has the least of each sampler.
    JP_DEVICE local_entry<Call> guess(const local_ranking<Call> &segment, guess_plan<Threads> plan,
                                      const local_entry<Call> *sampled = nullptr)
    {
        auto least_of = [&](unsigned sampler) -> local_entry<Call> {
            if (sampled)
                return JP_LOADED(sampled[sampler]);
            return least_sampled<Runs>(segment, sampler, Threads, plan.items);
        };
        // Neighbouring strata go to different waves, which then share sorted keys evenly.
        return ranked(least_of(lane_id() * waves + group::member() / wave_size), plan.rank, segment);
    }
};
}
