// jp_join. The keys of b are numbered. If none repeats, those numbers are b's indices. Otherwise a counting
// sort puts each key's items together. Each item of `a` then looks up its key, and expands to its pairs.
#pragma once

#include "expansion.h"
#include "key_table.h"
#include "scan.h"

namespace jp
{
// Leaves the items of group g in their order, from members[starts[g]] up to members[starts[g + 1]].
JP_DEVICE void list_members(const jp_join_keys_args &args, u64 n, u64 group_count)
{
    u32 *groups = args.groups, *ranks = args.ranks, *members = args.members, *starts = args.starts;
    cpu::fill(starts, group_count + 1, 0u);
    cpu::scatter_in_bands(
        n,
        [=](u64 begin, u64 end, auto f) {
            for (u64 item = begin; item < end; item++)
                f(groups[item], item);
        },
        [=](u64 group, u64 item) { ranks[item] = starts[group]++; },
        [=](u64 group) { return starts + group; });

    cpu::scan_in_parallel<true>(0u, buffer(starts), buffer(starts), 0, group_count + 1,
                                builtin<op_sum, u32, u32>(nullptr));
    cpu::each_range(n, sizeof(u32), [=](u64 begin, u64 end) {
        for (u64 item = begin; item < end; item++)
            members[starts[groups[item]] + ranks[item]] = item;
    });
}

template <class Call> JP_DEVICE void join_keys(const Call &call, grid, jp_join_keys_args args)
{
    struct matches { // the items of a piece that have any
        u64 count;
        u32 items[cpu::hashed_piece], firsts[cpu::hashed_piece], sizes[cpu::hashed_piece];
    };
    cpu::key_table<Call> table = {call, args.keys.slots, args.keys.firsts, 0};
    u32 *groups = args.groups, *members = args.members, *starts = args.starts;
    u64 n = counted(call.key_counts, args.keys.n);
    u64 group_count = cpu::number_keys(
        table, n, [=](u64 item, u32 group) { groups[item] = group; }, [](u64, u32) {});
    bool repeats = group_count < n;
    if (repeats)
        list_members(args, n, group_count);

    auto look_up = [=](u64 begin, u64 end) {
        auto &own = shared<matches>();
        u64 count = 0, pairs = 0;
        table.each_hashed(
            table.call.a, end - begin, [=](u64 k) { return begin + k; },
            [&](u64 k, u32 tag, u64 slot) {
                u32 code = table.find(table.call.a, begin + k, tag, slot);
                own.items[count] = k;
                own.firsts[count] = code - 1;
                count += code != 0;
            });
        for (u64 k = 0; repeats && k < count; k++) {
            u32 first = starts[own.firsts[k]];
            pairs += own.sizes[k] = starts[own.firsts[k] + 1] - first;
            own.firsts[k] = first;
            __builtin_prefetch(members + first);
        }
        own.count = count;
        return repeats ? pairs : count;
    };
    auto write = [=](u64 begin, u64, cpu::output_span span) {
        const auto &own = shared<matches>();
        auto write_pairs = [&](u64 k, u64 place, u64 first, u64 last) {
            for (u64 rank = first; rank < last; rank++) {
                call.out_a.write(place + rank, begin + own.items[k]);
                call.out_b.write(place + rank, members[own.firsts[k] + rank]);
            }
        };
        if (repeats)
            return cpu::each_expanded(
                0, own.count, span, [&](u64 k) { return own.sizes[k]; }, write_pairs);
        JP_INDEPENDENT
        for (u64 k = span.from; k < span.to; k++) {
            call.out_a.write(span.start + k, begin + own.items[k]);
            call.out_b.write(span.start + k, own.firsts[k]);
        }
    };
    cpu::expand_and_count(call, args.expansion, look_up, write);
}
}
