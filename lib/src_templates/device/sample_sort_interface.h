/* Plain C, shared with the host library: the sample sort. */
#pragma once

#include "sort_columns_interface.h"

/* The items are a thread's. `scatter_items` is 0 in a module that has no sample sort. */
JP_SETTINGS(sample_sort, scatter_items, finish_items, thread_bins, samples_per_bucket, ties_are_alike, x0, x1, x2, x3);

enum { JP_FEWEST_BUCKETS = 16, JP_MOST_BUCKETS = 256, JP_MOST_LEVELS = 5 };

/* How a segment's numbers map to its buckets, from the quickest way to the surest. */
enum jp_bucket_map {
    JP_EVENLY,      /* over the range from `lowest` to `highest` */
    JP_BY_CURVE,    /* that range has even cells, whose shares of the buckets are their shares of the sample */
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

/* A segment's table has rows of a word for each bucket: two for the curve or the splitters, one of the
 * buckets' sizes, and then one for each tile. */
enum { JP_SIZES_ROW = 2, JP_FIRST_TILE_ROW = 3 };

/* The first level needs no list of these. */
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
};

/* What the kernels of one level share. */
struct JP_BY_NAME jp_level {
    jp_device_address lengths, segments, tiles, words;
    unsigned depth;
    unsigned batch_tiles; /* that one block counts */
};

/* `mask` has the bits of the keys' numbers that are compared. */

JP_KERNEL_ARGS(choose_buckets)
{
    struct jp_level level;
    jp_device_address keys;
    jp_u64 mask;
    unsigned n, bucket_size, seed;
};

JP_KERNEL_ARGS(count_buckets)
{
    struct jp_level level;
    jp_device_address keys;
    jp_u64 mask;
    jp_device_address arrivals;
};

JP_KERNEL_ARGS(scan_buckets)
{
    struct jp_level level;
    unsigned slice_bits; /* two to that many blocks share a segment */
};

JP_KERNEL_ARGS(scatter_buckets)
{
    struct jp_level level;
    jp_u64 mask;
    struct jp_places from, to;
    jp_device_address groups, next_segments; /* the second is 0 at the last level */
    unsigned short listing_blocks, to_output; unsigned n;
    jp_device_address arrivals;
};

JP_KERNEL_ARGS(finish_groups)
{
    jp_device_address lengths, groups;
    jp_u64 mask;
    struct jp_places spare, second, to;
};
