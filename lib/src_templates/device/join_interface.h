/* Plain C, shared with the host library: joins by hashing. */
#pragma once

#include "expansion_interface.h"
#include "key_table_interface.h"

JP_KERNEL_ARGS(find_firsts)
{
    struct jp_key_table table;
    jp_u64 n;
    jp_device_address firsts; /* for each item of b, the first with its key */
};

JP_KERNEL_ARGS(note_spans)
{
    struct jp_key_table table;
    jp_u64 n;
    jp_device_address sorted_firsts;
    jp_device_address spans; /* of each key among those, in 8 bytes at its first item */
};

JP_KERNEL_ARGS(match_keys)
{
    struct jp_key_table table;
    jp_u64 n;
    jp_device_address spans, matches; /* 8 bytes for each item of a */
};

JP_KERNEL_ARGS(sum_pairs)
{
    struct jp_key_table table;
    struct jp_expansion expansion;
    jp_device_address matches, members; /* the items of b, in order of key */
};
JP_SAME_ARGS(write_pairs, sum_pairs);
JP_SAME_ARGS(pair_once, sum_pairs);
