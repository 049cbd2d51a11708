// Selection by rank, after Floyd and Rivest (1975). A sample brackets the rank, and one pass keeps the few
// entries in the bracket. A second puts what precedes the chosen one at the front, in order, and the rest at
// the back. Whatever the comparator answers, that is a permutation.
#pragma once

#include "../block/move.h"
#include "shortlist.h"

namespace jp::cpu
{
template <class Call> class rank_search
{
    using entry = typename entry_order<Call>::entry;
    static constexpr u64 piece_items = piece_items_of(sizeof(item_of<decltype(Call::keys)>));
    static constexpr u64 most_unsampled = entry_order<Call>::most_bisected, deviations = 5;

    struct bracket {
        entry low, high; // the first lies outside, and the second inside
        bool has_low, has_high;
    };
    struct tally {
        u64 below, inside;
    };

    JP_DEVICE bracket guess() const
    {
        u64 samples = 1ul << (2 * (64 - leading_zeros(n)) / 3), stratum = n / samples, spare = n % samples;
        each_range(samples, 64, [=, *this](u64 begin, u64 end) {
            for (u64 i = begin; i < end; i++)
                entries[i] = order.at(i * stratum + i * spare / samples + scrambled(i, 0) % stratum);
        });
        double share = double(rank) / double(n);
        u64 middle = share * double(samples);
        u64 margin = deviations * (1 + __builtin_sqrt(share * (1 - share) * double(samples)));
        bracket bounds{{}, {}, middle >= margin, middle + margin < samples};
        if (bounds.has_high) {
            order.select(entries, samples, middle + margin);
            samples = middle + margin;
            bounds.high = entries[samples];
        }
        if (bounds.has_low) {
            order.select(entries, samples, middle - margin);
            bounds.low = entries[middle - margin];
        }
        return bounds;
    }

    // Keeps those inside, as far as there is room.
    JP_DEVICE tally keep(const bracket &bounds) const
    {
        relay<tally> earlier;
        earlier.value = {};
        each_piece(n, piece_items, [=, *this, &earlier](u64 piece, u64 begin, u64 end) {
            constexpr u64 most_words = (piece_items - 1) / word_items + 1;
            u64 below[most_words], inside[most_words], words = divide_up(end - begin, word_items);
            if (bounds.has_low)
                order.mark_up_to(bounds.low, begin, end - begin, below);
            if (bounds.has_high)
                order.mark_up_to(bounds.high, begin, end - begin, inside);
            tally own{};
            for (u64 word = 0; word < words; word++) {
                u64 all = first_bits(least(end - begin - word * word_items, word_items));
                u64 low = bounds.has_low ? below[word] : 0;
                inside[word] = (bounds.has_high ? inside[word] : all) & ~low;
                own = {own.below + __builtin_popcountl(low), own.inside + __builtin_popcountl(inside[word])};
            }
            earlier.wait_for(piece);
            u64 place = earlier.value.inside;
            earlier.value = {earlier.value.below + own.below, place + own.inside};
            earlier.pass_on(piece);
            for (u64 word = 0; word < words && place + own.inside <= room; word++)
                each_marked(inside[word], begin + word * word_items, [&](u64 i) {
                    entries[place++] = order.at(i);
                    own.inside--;
                });
        });
        return earlier.value;
    }

    JP_DEVICE entry find_among_few_numbers() const
    {
        auto *values = shared<typename entry_order<Call>::numbers>().values;
        JP_INDEPENDENT
        for (u64 i = 0; i < n; i++)
            values[i] = order.score_at(i);
        auto cut = bisect(values, n, rank + 1);
        entry chosen{cut.value, 0};
        marks tests;
        for (u64 first = 0; first < n && cut.ties > 0; first += word_items) {
            u64 ties = tests.mark(least(n - first, word_items),
                                  [&](u64 i) { return values[first + i] == cut.value; });
            for (; ties && cut.ties > 0; ties &= ties - 1, cut.ties--)
                chosen.index = first + __builtin_ctzl(ties);
        }
        return chosen;
    }

    // The slow way, for an input that is built against the sample: one thread lists batch after batch.
    JP_DEVICE entry find_by_batches() const
    {
        shortlist<Call> list{order, entries};
        entry last;
        for (u64 done = 0; done <= rank; done += list_batch(room)) {
            u64 wanted = least(rank + 1 - done, list_batch(room));
            list.gather(0, n, wanted, done ? &last : nullptr);
            last = list.prune(wanted);
        }
        return last;
    }

public:
    entry_order<Call> order;
    entry *entries;
    u64 room, n, rank;

    JP_DEVICE entry find() const
    {
        if constexpr (Call::by_number)
            if (n <= most_unsampled)
                return find_among_few_numbers();
        tally kept = keep(n > most_unsampled ? guess() : bracket{});
        if (rank - kept.below >= kept.inside || kept.inside > room)
            return find_by_batches();
        order.select(entries, kept.inside, rank - kept.below);
        return entries[rank - kept.below];
    }
};

struct front_keys;
struct front_values;
struct back_keys;

// Gives the length of the front, and leaves a gap after it. Top-k writes no more than `rank` items.
template <class Call>
JP_DEVICE u64 partition_around(const Call &call, typename entry_order<Call>::entry chosen, u64 n, u64 rank,
                               item_of<decltype(Call::keys)> *staged_front,
                               item_of<decltype(Call::keys)> *staged_back)
{
    using key = item_of<decltype(Call::keys)>;
    using value = item_of<decltype(Call::values)>;
    constexpr bool has_values = present<decltype(Call::values)>;
    constexpr u64 capacity = piece_items_of(sizeof(key) + has_values * sizeof(value));
    constexpr u64 back_capacity = Call::only_top ? 1 : capacity, value_capacity = has_values ? capacity : 1;
    using packed_front = packed_items<key, capacity, front_keys>;
    using packed_back = packed_items<key, back_capacity, back_keys>;
    using packed_values = packed_items<value, value_capacity, front_values>;
    relay<u64> fronts;
    fronts.value = 0;
    each_piece(n, capacity, [=, &fronts](u64 piece, u64 begin, u64 end) {
        u64 words[(capacity - 1) / word_items + 1];
        entry_order<Call>{call}.mark_up_to(chosen, begin, end - begin, words);
        packed_front front;
        packed_back back;
        packed_values values;
        for (u64 first = begin, *word = words; first < end; first += word_items, word++) {
            unsigned valid = least(end - first, word_items);
            u64 others =
                first_bits(valid) ^ (chosen.index - first < valid ? 1ul << (chosen.index - first) : 0);
            front.add(call.keys, first, valid, others & *word);
            if constexpr (has_values)
                values.add(call.values, first, valid, others & *word);
            if constexpr (!Call::only_top)
                back.add(call.keys, first, valid, others & ~*word);
        }
        fronts.wait_for(piece);
        u64 place = fronts.value;
        if constexpr (Call::only_top)
            values.count = front.count = least(front.count, rank - place);
        fronts.value += front.count;
        fronts.pass_on(piece);

        auto write = [&](const auto &items, key *staged, u64 to) {
            staged ? items.write(buffer(staged), to) : items.write(call.out_keys, to);
        };
        write(front, staged_front, place);
        if constexpr (has_values)
            values.write(call.out_values, place);
        if constexpr (!Call::only_top)
            write(back, staged_back, n - (begin - place - (chosen.index < begin)) - back.count);
    });
    return fronts.value;
}
}

namespace jp
{
template <class Call> JP_DEVICE void partition_at_rank(const Call &call, grid, jp_partition_at_rank_args args)
{
    using key = item_of<decltype(Call::keys)>;
    u64 n = counted(call.counts, args.n), rank = cpu::least(args.rank, n - 1);
    if (u64 *front_count = args.front_count)
        *front_count = n ? rank + 1 : 0;
    if (n == 0)
        return;
    auto chosen = cpu::rank_search<Call>{{call}, args.entries, args.room, n, rank}.find();
    key item = load(call.keys, chosen.index), *staged = args.staged;
    // In place, the front can go over keys that have been read, unless the chosen one is looked up there.
    key *staged_front = Call::only_top || !Call::holds_keys ? staged : nullptr;
    u64 gap = cpu::partition_around(call, chosen, n, rank, staged_front, staged);
    // Top-k's front falls short only if the comparator is no ordering. Any pair will then do.
    for (u64 place = gap; place <= (Call::only_top ? rank : gap); place++) {
        staged_front ? buffer(staged).write(place, item) : call.out_keys.write(place, item);
        move_one(call.values, chosen.index, call.out_values, place);
    }
    if constexpr (!Call::only_top) {
        u64 first = !staged ? n : staged_front ? 0 : gap + 1;
        cpu::each_range(n - first, sizeof(key), [=](u64 begin, u64 end) {
            JP_INDEPENDENT
            for (u64 i = first + begin; i < first + end; i++)
                call.out_keys.write(i, staged[i]);
        });
    }
}
}
