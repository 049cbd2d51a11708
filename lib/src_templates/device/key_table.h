// A hash table with linear probing. A slot holds 32 bits of a key's hash, its tag, and the least index at
// which the key has been seen. So no key is reserved, and what the table ends with does not depend on timing.
#pragma once

#include "../platform/atomics.h"
#include "../thread/hashing.h"
#include "../wave/scan.h"
#include "key_table_interface.h"
#include "ticket.h"

namespace jp
{
constexpr unsigned hashed_rows = JP_HASHED_ROWS;

struct hashed_share {
    u64 begin, per_block;
};

// Any number of blocks share the items from `begin` to `end`, in whole steps.
template <unsigned Threads> JP_DEVICE hashed_share own_hashed_share(grid grid, u64 begin, u64 end)
{
    constexpr unsigned step = hashed_rows * Threads;
    u32 steps = end > begin ? (end - begin - 1) / step : 0;
    u64 per_block = u64(steps / u32(grid.blocks) + 1) * step;
    return {begin + grid.block * per_block, per_block};
}

// All threads of a block, or of a wave, call it. For each step through its items, calls f(items, real) with
// the thread's own. Those past the first `real` repeat the last item.
template <unsigned Threads, class F> JP_DEVICE void each_hashed_step(hashed_share share, u64 end, F f)
{
    unsigned valid = items_in_span(end, share.begin, share.per_block);
    JP_ROLLED
    for (unsigned step = 0; step < valid; step += hashed_rows * Threads) {
        u64 items[hashed_rows];
        unsigned real = 0;
        JP_UNROLL
        for (unsigned row = 0; row < hashed_rows; row++) {
            unsigned at = step + row * Threads + thread_in_block() % Threads;
            items[row] = share.begin + (at < valid ? at : valid - 1);
            real += at < valid;
        }
        f(items, real);
    }
}

JP_DEVICE u64 *flag_of(const jp_key_table &table, jp_key_flag flag)
{
    return (u64 *)table.flags + flag;
}

template <class Call> constexpr bool counts_keys = present<decltype(Call::key_counts)>;

JP_DEVICE u64 mark_words(u64 keys)
{
    return (keys + JP_MARKS_IN_WORD - 1) / JP_MARKS_IN_WORD;
}

// Makes a table that was planned for the keys' capacity into one for their count, and gives that.
template <class Call> JP_DEVICE u64 cut_table(const Call &call, jp_key_table &table)
{
    u64 n = counted(call.key_counts, load(call.key_capacity, 0));
    table.slots.bits = table.marks.bits + mark_words(n) * sizeof(u64);
    table.small_slots = clamped(JP_AMPLE_SLOTS(n), table.small_slots);
    table.large_slots = JP_ENOUGH_SLOTS(n) > table.small_slots ? JP_ENOUGH_SLOTS(n) : table.small_slots;
    return n;
}

// Where a search stands. An entry is 0 if its slot is empty. Of two with one tag, the greater is the earlier.
struct table_probe {
    u64 entry;
    u32 tag, slot, steps_left;

    JP_DEVICE u32 index() const { return ~u32(entry); }
};

// The table of `call.keys`.
template <class Call> class key_table
{
    using Key = item_of<decltype(Call::keys)>;
    static constexpr bool tag_is_key =
        !Call::has_operators && is_arithmetic<Key> && sizeof(Key) <= sizeof(u32);
    static constexpr u32 most_small_steps = 64;

    const Call &call;
    const jp_key_table &table;
    u64 *const slots = table.slots;
    const u32 capacity;

    JP_DEVICE void advance(table_probe &probe) const
    {
        probe.slot = probe.slot + 1 == capacity ? 0 : probe.slot + 1;
        probe.steps_left--;
    }

    JP_DEVICE void toggle_mark(u32 item) const
    {
        fetch_and_update<update::bit_xor>((u32 *)((u64 *)table.marks + item / JP_MARKS_IN_WORD),
                                          1u << item % JP_MARKS_IN_WORD);
    }

public:
    JP_DEVICE key_table(const Call &call, const jp_key_table &table, bool is_large)
        : call(call), table(table), capacity(is_large ? table.large_slots : table.small_slots)
    {
    }

    // For keys with the same tag.
    template <class View> JP_DEVICE bool is_equal(const View &keys, u64 item, u32 own_item) const
    {
        if constexpr (tag_is_key)
            return true;
        else
            return are_equal_under(call, operand(keys, item), operand(call.keys, own_item));
    }

    template <class View>
    JP_DEVICE void start(const View &keys, const u64 (&items)[hashed_rows],
                         table_probe (&probes)[hashed_rows]) const
    {
        JP_UNROLL
        for (unsigned row = 0; row < hashed_rows; row++) {
            const auto &key = operand(keys, items[row]);
            u64 hash = hash_under(call, key);
            probes[row] = {0, u32(hash), u32((hash >> 32) * capacity >> 32),
                           capacity < table.large_slots ? most_small_steps : capacity};
            if constexpr (tag_is_key)
                probes[row].tag = key_bits(key);
        }
        JP_UNROLL
        for (table_probe &probe : probes)
            probe.entry = cached_load(slots + probe.slot);
    }

    // While keys are inserted, this may miss one, or give a later index than the table has by now.
    template <class View> JP_DEVICE bool find(const View &keys, u64 item, table_probe &probe) const
    {
        JP_ROLLED
        while (probe.entry) {
            if (probe.entry >> 32 == probe.tag && is_equal(keys, item, probe.index()))
                return true;
            advance(probe);
            probe.entry = probe.steps_left ? cached_load(slots + probe.slot) : 0;
        }
        return false;
    }

    // Goes on from where find stopped. Gives an earlier item with the same key, or else this one.
    JP_DEVICE u32 insert(u32 item, table_probe probe) const
    {
        u64 own = u64(probe.tag) << 32 | ~item;
        JP_ROLLED
        for (; probe.steps_left; advance(probe)) {
            u64 *slot = slots + probe.slot;
            if (!(probe.entry = device_load(slot)) && !(probe.entry = compare_exchange<u64>(slot, 0, own))) {
                toggle_mark(item);
                return item;
            }
            if (probe.entry >> 32 != probe.tag || !is_equal(call.keys, item, probe.index()))
                continue;
            if (probe.entry > own || (probe.entry = fetch_and_update<update::max>(slot, own)) > own)
                return probe.index();
            toggle_mark(item);
            toggle_mark(probe.index());
            ((u32 *)table.links)[probe.index()] = item;
            return item;
        }
        device_store(flag_of(table, JP_TABLE_OVERFLOWED), u64(1));
        return item;
    }

    // All lanes call it, with neighbouring items. Of a run of equal keys, only the first goes to the table.
    JP_DEVICE u32 insert_runs(bool pending, u32 item, const table_probe &probe) const
    {
        bool is_beside = from_previous_lane(probe.tag) == probe.tag;
        is_beside &= ballot(pending) << 1 >> lane_id() & 1;
        bool follows = pending && is_beside && is_equal(call.keys, item, item - 1);
        u32 earlier = pending && !follows ? insert(item, probe) : probe.index();
        return from_any_lane(earlier, highest_lane(through_own_lane(ballot(!follows))));
    }
};

template <class Call> JP_DEVICE void insert_keys(const Call &call, grid grid, jp_insert_keys_args args)
{
    if constexpr (counts_keys<Call>)
        args.end = clamped(cut_table(call, args.table), args.end);
    hashed_share share = own_hashed_share<Call::threads>(grid, args.begin, args.end);
    if (share.begin >= args.end)
        return;
    if ((ballot(device_load(flag_of(args.table, JP_TABLE_OVERFLOWED))) != 0) != args.is_retry)
        return;
    key_table<Call> table(call, args.table, args.is_retry);
    auto insert = [&](const u64(&items)[hashed_rows], unsigned real) {
        table_probe probes[hashed_rows];
        table.start(call.keys, items, probes);
        JP_UNROLL
        for (unsigned row = 0; row < hashed_rows; row++) {
            u32 item = items[row];
            bool pending =
                row < real && !(table.find(call.keys, item, probes[row]) && probes[row].index() < item);
            u32 earlier =
                ballot(pending) ? table.insert_runs(pending, item, probes[row]) : probes[row].index();
            if (row < real && earlier != item)
                ((u32 *)args.table.links)[item] = earlier;
        }
    };
    each_hashed_step<Call::threads>(share, args.end, insert);
}

template <class Call>
JP_DEVICE void clear_counted_table(const Call &call, grid grid, jp_clear_counted_table_args args)
{
    if constexpr (counts_keys<Call>) {
        u64 n = cut_table(call, args.table), *words = args.table.flags;
        each_in_share<Call::threads>(grid, JP_KEY_FLAGS + mark_words(n) + args.table.small_slots,
                                     JP_CLEARED_WORDS, [&](u64 i) { words[i] = 0; });
    }
}

template <class Call> JP_DEVICE void enlarge_table(const Call &call, grid grid, jp_enlarge_table_args args)
{
    if constexpr (counts_keys<Call>) {
        u64 n = cut_table(call, args.table);
        args.words = mark_words(n) + args.table.large_slots;
        args.per_block = (args.words / grid.blocks / JP_CLEARED_WORDS + 1) * JP_CLEARED_WORDS;
    }
    u64 *words = args.table.marks;
    if (*flag_of(args.table, JP_TABLE_OVERFLOWED))
        each_in_share<Call::threads>(grid, args.words, args.per_block, [&](u64 i) { words[i] = 0; });
}

// Once all n keys are inserted. Calls f(item, its key's first item, the word that marks that).
template <unsigned Threads, class F>
JP_DEVICE void each_with_first(grid grid, const jp_key_table &table, u64 n, F f)
{
    const u64 *marks = table.marks;
    const u32 *links = table.links;
    auto is_marked = [](u64 word, u32 item) { return word >> item % JP_MARKS_IN_WORD & 1; };
    each_hashed_step<Threads>(
        own_hashed_share<Threads>(grid, 0, n), n, [&](const u64(&items)[hashed_rows], unsigned real) {
            u32 firsts[hashed_rows];
            u64 words[hashed_rows];
            JP_UNROLL
            for (unsigned row = 0; row < hashed_rows; row++) {
                u32 item = items[row], link = links[item];
                firsts[row] = is_marked(marks[item / JP_MARKS_IN_WORD], item) ? item : link;
                words[row] = marks[firsts[row] / JP_MARKS_IN_WORD];
            }
            JP_UNROLL
            for (unsigned row = 0; row < hashed_rows; row++) {
                JP_ROLLED
                while (!is_marked(words[row], firsts[row])) {
                    firsts[row] = links[firsts[row]];
                    words[row] = marks[firsts[row] / JP_MARKS_IN_WORD];
                }
                if (row < real)
                    f(u32(items[row]), firsts[row], words[row]);
            }
        });
}
}
