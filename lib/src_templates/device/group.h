// jp_group. A key's number is the count of the marks before that of its first item.
#pragma once

#include "group_interface.h"
#include "key_table.h"
#include "tile_prefix.h"

namespace jp
{
// Leaves in the high half of each word the count of the marks in all words before it.
template <class Call> JP_DEVICE void count_groups(const Call &call, grid grid, jp_count_groups_args args)
{
    if constexpr (counts_keys<Call>) {
        u64 n = load(call.key_capacity, 0);
        if (!cut_to_count(call.key_counts, n, grid, Call::threads * Call::lane_words * JP_MARKS_IN_WORD))
            return;
        args.words = mark_words(n);
    }
    tile_prefix<u32, Call> pass(args.tile_states, grid.blocks);
    u64 first = (pass.share() * wave_size + lane_id()) * Call::lane_words, *words = (u64 *)args.marks + first;
    unsigned valid = items_in_span(args.words, first, Call::lane_words), own = 0;
    for (unsigned i = 0; i < valid; i++)
        own += count_bits(u32(words[i]));
    u32 through = wave_inclusive_sum(own);
    u32 before = pass.before_wave(through, [](u32 a, u32 b) { return a + b; }) + through - own;
    for (unsigned i = 0; i < valid; i++) {
        u32 marks = words[i];
        words[i] = u64(before) << 32 | marks;
        before += count_bits(marks);
    }
    if (pass.tile + 1 == grid.blocks && thread_in_block() == Call::threads - 1)
        call.out_count.write(0, before);
}

template <class Call> JP_DEVICE void label_items(const Call &call, grid grid, jp_label_items_args args)
{
    args.n = counted(call.key_counts, args.n);
    each_with_first<Call::threads>(grid, args.table, args.n, [&](u32 item, u32 first, u64 word) {
        u32 group = u32(word >> 32) + count_bits(u32(word) & ((1u << first % JP_MARKS_IN_WORD) - 1));
        call.out_groups.write(item, group);
        if (item == first)
            call.out_keys.write(group, operand(call.keys, item));
    });
}
}
