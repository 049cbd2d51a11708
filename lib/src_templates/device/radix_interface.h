/* Plain C, shared with the host library: the radix sort. */
#pragma once

#include "sort_columns_interface.h"

/* Of thread/radix_order.h. */
JP_SETTINGS(radix_order, descending, by_bits, fields, radix_bytes);

JP_SETTINGS(radix_pass, radix_bits, items, /* that a thread holds */
            large_keys, large_values,      /* which stay in memory until their places are known */
            persists,                      /* a block may take tile after tile */
            most_ranked                    /* keys that rank_keys has room for, which may be 0 */
);
JP_SETTINGS(radix_counts, count_rows, count_run, count_copies);

/* Of a block's counts in shared memory. Where there are several copies, two places share a word. */
#define JP_COUNTS_IN_WORD(copies) ((copies) > 1 ? 2 : 1)
#define JP_COUNT_WORDS(places, radix, copies) \
    (((places) + JP_COUNTS_IN_WORD(copies) - 1) / JP_COUNTS_IN_WORD(copies) * (radix) * (copies))

enum { JP_MOST_PLANNED_PASSES = 16 };

/* Whether a pass that the host launches runs, after how many others, and on which digit. */
struct jp_radix_pass {
    unsigned char runs, turn, place;
};

/* In scratch, where it starts as zeros. */
struct jp_radix_plan {
    bool is_constant[JP_MOST_PLANNED_PASSES]; /* each place's digit, over all keys */
    struct jp_radix_pass passes[JP_MOST_PLANNED_PASSES];
};

/* Below, `plan` is the address of that, or 0 where the host's passes all run. A `condition` is 0, or the
 * address of a word that says whether to sort at all. */

JP_KERNEL_ARGS(digit_histogram)
{
    jp_u64 n, per_block;
    jp_device_address keys, counts, condition;
    jp_u64 first_bit, bits;
    jp_zeroed_scratch tables; /* which hold the counts */
};
JP_SAME_ARGS(digit_histogram_back, digit_histogram);

JP_KERNEL_ARGS(scan_histogram)
{
    jp_u64 n;
    jp_device_address counts, plan;
};

JP_KERNEL_ARGS(plan_passes)
{
    jp_device_address plan, condition;
    jp_u64 passes, counted_places;
};

JP_KERNEL_ARGS(onesweep)
{
    jp_u64 n, portion, portions;
    jp_u64 tiles; /* in a portion */
    unsigned begin_bit, end_bit;
    jp_u64 pass; /* without a plan, the digit's place */
    jp_device_address plan, counter, tile_states;
    jp_device_address starts; /* those of two portions, which take turns, and then those of each place */
    struct jp_places from, to;
};
JP_SAME_ARGS(onesweep_back, onesweep);

JP_KERNEL_ARGS(rank_keys)
{
    jp_u64 n, first_bit, bits;
    struct jp_places from, to;
};
