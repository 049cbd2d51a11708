// A hash table with linear probing, which numbers the distinct `call.keys` as they first appear.
//
// A slot holds 32 bits of a key's hash, its tag, and a code. That is the key's number plus one, or while the
// number is open, 2^31 plus the least index at which the key has been seen. Once all earlier pieces have been
// through the table, a task knows which of its items are their keys' first, and it numbers those.
#pragma once

#include "../thread/hashing.h"
#include "hashing_interface.h"
#include "scatter.h"

namespace jp::cpu
{
constexpr unsigned hashed_piece = JP_EXPANDED_PIECE_ITEMS;

template <class Call> struct key_table {
    using Key = item_of<decltype(Call::keys)>;
    static constexpr bool tag_is_key =
        !Call::has_operators && is_arithmetic<Key> && sizeof(Key) <= sizeof(u32);
    static constexpr u32 open_codes = 1u << 31; // item 0 is never open
    static constexpr unsigned ahead = 16;
    struct storage {
        u32 tags[hashed_piece], homes[hashed_piece + ahead];
    };

    Call call;
    u64 *slots;
    u32 *firsts; // the first item of each number
    u64 capacity;

    JP_DEVICE static bool is_open(u32 code) { return code > open_codes; }
    JP_DEVICE u64 entry_at(u64 slot) const { return __atomic_load_n(slots + slot, __ATOMIC_ACQUIRE); }
    JP_DEVICE u64 after(u64 slot) const { return slot + 1 == capacity ? 0 : slot + 1; }

    JP_DEVICE u32 tag_of(const Key &key) const
    {
        if constexpr (tag_is_key) {
            u32 bits = key_bits(key) * 0x85ebca6b; // each step can be undone
            return (bits ^ bits >> 15) * 0x9e3779b1;
        } else {
            return hash_under(call, key) >> 32;
        }
    }

    // Calls f(k, tag, home slot) for the key item_at(k), for up to a piece of them.
    template <class View, class ItemAt, class F>
    JP_DEVICE void each_hashed(const View &keys, u64 count, ItemAt item_at, F f) const
    {
        auto &own = shared<storage>();
        JP_INDEPENDENT
        for (u64 k = 0; k < count; k++) {
            own.tags[k] = tag_of(operand(keys, item_at(k)));
            own.homes[k] = u64(own.tags[k]) * u32(capacity) >> 32;
        }
        for (unsigned k = 0; k < ahead; k++)
            own.homes[count + k] = 0;
        for (u64 k = 0; k < count; k++) {
            __builtin_prefetch(slots + own.homes[k + ahead]);
            f(k, own.tags[k], own.homes[k]);
        }
    }

    // Moves `slot` on to the key's, or to an empty one, and gives its code, or 0.
    template <class View> JP_DEVICE u32 find(const View &keys, u64 item, u32 tag, u64 &slot) const
    {
        for (;; slot = after(slot)) {
            u64 entry = entry_at(slot);
            u32 code = entry;
            if (__builtin_expect(entry >> 32 == tag, true)) {
                if (tag_is_key || !code ||
                    are_equal_under(call, operand(keys, item),
                                    operand(call.keys, is_open(code) ? code - open_codes : firsts[code - 1])))
                    return code;
            } else if (!code) {
                return 0;
            }
        }
    }

    // Leaves the key in the table with this item or an earlier one, from the slot where find gave `code`.
    JP_DEVICE u64 claim(u32 item, u32 tag, u64 slot, u32 code) const
    {
        while (!code || code > open_codes + item) {
            u64 seen = code ? u64(tag) << 32 | code : 0;
            if (__atomic_compare_exchange_n(slots + slot, &seen, u64(tag) << 32 | (open_codes + item), false,
                                            __ATOMIC_RELAXED, __ATOMIC_RELAXED))
                break;
            code = find(call.keys, item, tag, slot);
        }
        return slot;
    }

    JP_DEVICE void settle(u64 slot, u32 tag, u32 item, u32 number) const
    {
        firsts[number] = item;
        __atomic_store_n(slots + slot, u64(tag) << 32 | (number + 1), __ATOMIC_RELEASE);
    }

    // Starts again from the keys that have a number.
    JP_DEVICE void resize(u64 new_capacity, u64 numbers)
    {
        capacity = new_capacity;
        fill(slots, capacity, 0ul);
        each_piece(numbers, hashed_piece, [table = *this](u64, u64 begin, u64 end) {
            auto put = [&](u64 k, u32 tag, u64 slot) {
                u64 entry = u64(tag) << 32 | (begin + k + 1);
                while (table.entry_at(slot) || !__sync_bool_compare_and_swap(table.slots + slot, 0, entry))
                    slot = table.after(slot);
            };
            table.each_hashed(
                table.call.keys, end - begin, [&](u64 k) { return table.firsts[begin + k]; }, put);
        });
    }
};

struct numbering {
    relay<bool> claimed;
    relay<u32> numbered;
    alignas(64) u64 next_piece = 0;
    bool is_full = false;
};

// Calls label(item, number) for each item, and found(item, number) for those that are their key's first.
template <class Call, class Label, class Found>
JP_DEVICE void number_piece(const key_table<Call> &table, numbering &state, u64 piece, u64 n,
                            u64 most_numbers, Label label, Found found)
{
    struct storage {
        u32 numbers[hashed_piece]; // or the slots of those that wait
        u16 waiting[hashed_piece], leading[hashed_piece];
    };
    auto &own = shared<storage>();
    u64 begin = piece * hashed_piece, count = least(n - begin, hashed_piece);
    bool alone = is_alone();
    u32 next = alone ? state.numbered.value : 0;
    unsigned waiting = 0, leading = 0, following = 0;
    table.each_hashed(
        table.call.keys, count, [=](u64 k) { return begin + k; },
        [&](u64 k, u32 tag, u64 slot) {
            u32 code = table.find(table.call.keys, begin + k, tag, slot);
            if (__builtin_expect(code - 1 < table.open_codes, true)) {
                own.numbers[k] = code - 1;
            } else if (alone) {
                table.settle(slot, tag, begin + k, next);
                own.numbers[k] = next++;
                own.leading[leading++] = k;
            } else {
                own.numbers[k] = table.claim(begin + k, tag, slot, code);
                own.waiting[waiting++] = k;
            }
        });

    state.claimed.wait_for(piece);
    state.claimed.pass_on(piece);
    for (unsigned i = 0; i < waiting; i++) {
        unsigned k = own.waiting[i];
        bool leads = u32(table.entry_at(own.numbers[k])) == table.open_codes + begin + k;
        own.leading[leading] = own.waiting[following] = k;
        leading += leads;
        following += !leads;
    }
    state.numbered.wait_for(piece);
    u32 first = state.numbered.value;
    if ((state.numbered.value += leading) > most_numbers)
        device_store(&state.is_full, true);
    state.numbered.pass_on(piece);

    for (unsigned i = 0; i < leading && !alone; i++) {
        u32 &slot = own.numbers[own.leading[i]];
        table.settle(slot, table.entry_at(slot) >> 32, begin + own.leading[i], first + i);
        slot = first + i;
    }
    for (unsigned i = 0; i < leading; i++)
        found(begin + own.leading[i], first + i);
    for (unsigned i = 0; i < following; i++) {
        u32 &slot = own.numbers[own.waiting[i]], code;
        while (table.is_open(code = table.entry_at(slot)))
            pause();
        slot = code - 1;
    }
    JP_INDEPENDENT
    for (u64 k = 0; k < count; k++)
        label(begin + k, own.numbers[k]);
}

// Fills a table that has no capacity yet, and gives the number of distinct keys. Tasks take no more pieces
// once it is nearly half full, and it then grows.
template <class Call, class Label, class Found>
JP_DEVICE u64 number_keys(key_table<Call> &table, u64 n, Label label, Found found)
{
    u64 pieces = divide_up(n, hashed_piece), workers = least(seats(), pieces / 4 + 1);
    u64 largest = JP_MOST_KEY_SLOTS(n), in_flight = workers * hashed_piece;
    numbering progress, *state = &progress;
    progress.numbered.value = 0;
    for (u64 wanted = 8 * in_flight;;) {
        if (table.capacity < least(wanted, largest))
            table.resize(least(wanted, largest), progress.numbered.value);
        u64 most_numbers = table.capacity == largest ? n : table.capacity / 2 - in_flight;
        bool is_first = progress.next_piece == 0; // it goes alone, and settles the common keys
        parallel_for(is_first ? 1 : workers, [=](u64) {
            for (u64 piece;
                 !device_load(&state->is_full) && (piece = device_add(&state->next_piece, 1)) < pieces;) {
                number_piece(table, *state, piece, n, most_numbers, label, found);
                if (is_first)
                    break;
            }
        });
        u64 numbers = progress.numbered.value;
        if (progress.next_piece >= pieces)
            return numbers;
        bool are_mostly_new = numbers > 1 << 16 && 8 * numbers > 7 * progress.next_piece * hashed_piece;
        if (progress.is_full)
            wanted *= are_mostly_new ? 64 : 4;
        progress.is_full = false;
    }
}
}
