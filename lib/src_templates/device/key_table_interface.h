/* Plain C, shared with the host library: a hash table that finds where each key first appears. */
#pragma once

#include "tiles_interface.h"

JP_SETTINGS(key_table, has_operators /* the caller's `hash` and `equal` */
);

enum {
    JP_MARKS_IN_WORD = 32,
    JP_HASHED_ROWS = 4,     /* a thread takes so many items at once, and waits for all their loads together */
    JP_CLEARED_WORDS = 4096 /* by a block, at least */
};
/* Only a join notes that keys repeat. If their number is on the device, it does so with that. */
enum jp_key_flag { JP_TABLE_OVERFLOWED, JP_KEYS_REPEAT, JP_KEY_FLAGS };

/* For n keys: the most that a small table needs, and the fewest that a large one does. */
#define JP_AMPLE_SLOTS(n) (4 * (n) + 1)
#define JP_ENOUGH_SLOTS(n) ((n) + (n) / 2)

/* The keys first go into a small table, which the cache holds. If that overflows, they start again in a large
 * one. The first three addresses follow each other, and are cleared as far as the table in use goes. */
struct JP_BY_NAME jp_key_table {
    jp_device_address flags; /* a word for each jp_key_flag */
    jp_device_address marks; /* in the low half of each word, a bit for each item that is its key's first */
    jp_device_address slots;
    jp_device_address links; /* for each of the other items, an earlier one with its key */
    jp_u64 small_slots, large_slots;
};

JP_KERNEL_ARGS(insert_keys)
{
    struct jp_key_table table;
    jp_u64 begin, end, is_retry;
};

JP_KERNEL_ARGS(enlarge_table)
{
    struct jp_key_table table;
    jp_u64 words, per_block; /* to clear, from the marks on */
};

JP_KERNEL_ARGS(clear_counted_table)
{
    struct jp_key_table table;
};
