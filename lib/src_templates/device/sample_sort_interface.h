/* Plain C, shared with the host library: the sample sort. */
#pragma once

#include "sort_columns_interface.h"

JP_SETTINGS(sample_sort, scatter_items, /* a thread's, or 0 in a module that has no sample sort */
            group_items,                /* the most that a block sorts */
            samples_per_bucket, map_rows, ties_are_alike, /* so that their order cannot show */
            counting_blocks,                              /* that the first level's batches are made for */
            hopes,                                        /* of block/hopeful_rank.h */
            thread_bins                                   /* of block/bin_sort.h */
);

enum { JP_FEWEST_BUCKETS = 16, JP_MOST_BUCKETS = 256, JP_MOST_LEVELS = 5 };

/* How a segment's keys map to its buckets, from the quickest way to the surest. Only numbers have the first
 * two. */
enum jp_bucket_map {
    JP_EVENLY,   /* over the range from `lowest` to `highest` */
    JP_BY_CURVE, /* that range has even cells, whose shares of the buckets are their shares of the sample */
    JP_BY_SPLITTERS /* from the sorted sample */
};

/* Items that one level splits into buckets. */
struct jp_sampled_segment {
    jp_u64 lowest, highest;
    unsigned shift, scale;
    unsigned begin, size;
    unsigned short buckets, map;
    unsigned table; /* its first word */
};

/* A segment's table has rows of a word for each bucket: `map_rows` for the curve or the splitters, one of the
 * buckets' sizes, and then one for each tile. */
#define JP_TABLE_ROWS(map_rows, tiles) ((map_rows) + 1 + (tiles))

/* The first level lists only its first tile. */
struct __attribute__((aligned(16))) jp_bucket_tile {
    struct jp_sampled_segment segment;
    unsigned index;
};

/* Whole buckets, for one block to sort and write out. */
struct __attribute__((aligned(16))) jp_bucket_group {
    unsigned begin, size;
    unsigned in_spare, is_sorted;
};

/* How much of each list is in use. */
struct jp_list_lengths {
    struct {
        unsigned segments, tiles, words;
    } levels[JP_MOST_LEVELS];
    unsigned groups;
    unsigned has_twins; /* lone floats of which some are -0 or NaN, and so tie with other bits */
};

/* What the kernels of one level share. */
struct JP_BY_NAME jp_level {
    jp_device_address lengths, segments, tiles, words;
    jp_u64 mask; /* the bits of the keys' numbers that are compared */
    unsigned depth;
    unsigned batch_tiles; /* that one block counts */
};

JP_KERNEL_ARGS(choose_buckets)
{
    struct jp_level level;
    jp_device_address keys;
    unsigned n, bucket_size, seed;
    jp_device_address
        declined;     /* if given, it learns whether splitters were needed, and then nothing is sorted */
    unsigned hurries; /* splitters come from half of the samples */
};

JP_KERNEL_ARGS(count_buckets)
{
    struct jp_level level;
    jp_device_address keys;
};

JP_KERNEL_ARGS(scan_buckets)
{
    struct jp_level level;
    unsigned slice_bits; /* two to that many blocks share a segment */
};

JP_KERNEL_ARGS(scatter_buckets)
{
    struct jp_level level;
    struct jp_places from, to;
    jp_device_address groups, next_segments; /* the second is 0 at the last level */
    unsigned listing_blocks, to_output;
    unsigned joined_items; /* the most that a group of several buckets has */
};

JP_KERNEL_ARGS(sort_number_groups)
{
    jp_device_address lengths, groups;
    jp_u64 mask;
    struct jp_places spare, second, to;
};
JP_SAME_ARGS(sort_compared_groups, sort_number_groups);
