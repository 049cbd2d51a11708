// jp_group.
#pragma once

#include "key_table.h"

namespace jp
{
template <class Call> JP_DEVICE void group_keys(const Call &call, grid, jp_group_keys_args args)
{
    cpu::key_table<Call> table = {call, args.keys.slots, args.keys.firsts, 0};
    u64 groups = cpu::number_keys(
        table, counted(call.key_counts, args.keys.n),
        [=](u64 item, u32 group) { call.out_groups.write(item, group); },
        [=](u64 item, u32 group) { call.out_keys.write(group, operand(call.keys, item)); });
    call.out_count.write(0, groups);
}
}
