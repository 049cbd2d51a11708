#include "lib/algorithms/sort/sample_sort.h"

#include "lib/base/log.h"
#include <stdlib.h>
static unsigned X(const char *name, unsigned usual) { return getenv(name) ? (unsigned)atoi(getenv(name)) : usual; }

static const struct shape {
    unsigned scatter_words, scatter_threads; /* a thread's registers for its items; resident threads */
    unsigned group_items, bins, samples_per_bucket;
    unsigned counting_blocks, idle_blocks;
} shapes[] = {
    [JPI_AMD] = {32, 256, 2304, 2048, 16, 1024, 1024},
    [JPI_NVIDIA] = {90, 512, 4864, 3072, 16, 512, 1056},
    [JPI_SERIAL] = {1 << 15, 1, 3072, 4096, 16, 64, 64},
    /* So few samples often misjudge, which takes the tests down every path. */
    [JPI_FIBERS] = {12, 128, 640, 512, 1, 5, 3},
};

enum {
    LARGEST_NUMBER = 8,
    LARGEST_ITEM = 16,
    MOST_SHARED_BYTES = 47 << 10,
    MOST_FINISH_ITEMS = 29,
    SLACK = 4,     /* how many buckets of the last level should fit a group */
    IMBALANCE = 2, /* how much longer than the mean a bucket may come out */
    SLICE_BUCKETS = 8
};

/* The kernels assert that these fit. */
struct jpi_sample_sort jpi_plan_sample_sort(struct jpi_call *call, const struct jpi_columns *columns,
                                            struct jpi_bit_range bits)
{
    const struct shape *shape = &shapes[call->target->platform];
    const struct jpi_type *value = columns->values.carried;
    size_t key_size = columns->keys.carried->size, size = jpi_max(key_size, value ? value->size : 0);
    if (bits.bytes <= 2 || bits.bytes > LARGEST_NUMBER || size > LARGEST_ITEM) {
        JPI_PASS_SETTINGS(call, sample_sort, .scatter_items = 0);
        return (struct jpi_sample_sort){0};
    }
    bool ties_are_alike = call->target->wave_size > 1 && !value && !bits.of_fields && jpi_is_integer(columns->keys.carried);
    unsigned threads = call->description->root.threads, words = jpi_divide_up(size, sizeof(uint32_t));
    uint64_t room = (MOST_SHARED_BYTES - 1024) / jpi_max(size, sizeof(uint32_t));
    unsigned scatter_items = jpi_min(room / threads, X("SW", shape->scatter_words) / (1 + words));
    room = jpi_min((MOST_SHARED_BYTES + 512) / (size + sizeof(uint16_t)), shape->group_items);
    unsigned finish_items = threads > 1 ? jpi_min(room / threads, MOST_FINISH_ITEMS) : room;

    jpi_set_resident(call, JPI_KERNEL(choose_buckets), 1);
    jpi_set_resident(call, JPI_KERNEL(scan_buckets), jpi_max(shape->scatter_threads * 2 / threads, 1));
    jpi_set_resident(call, JPI_KERNEL(count_buckets), X("CR", jpi_max(shape->scatter_threads * 2 / threads, 1)));
    jpi_set_resident(call, JPI_KERNEL(scatter_buckets), X("SR", jpi_max(shape->scatter_threads / threads, 1)));
    jpi_set_resident(call, JPI_KERNEL(finish_groups), X("FR", jpi_max(shape->scatter_threads * (size > 4 ? 3 : 4) / 2 / threads, 1)));
    JPI_PASS_SETTINGS(call, sample_sort, .scatter_items = scatter_items, .finish_items = finish_items,
                      .thread_bins = jpi_max(X("BI", shape->bins) / threads / 4, 1) * 4,
                      .ties_are_alike = ties_are_alike, .samples_per_bucket = shape->samples_per_bucket, .x0 = X("X0", 0), .x1 = X("X1", 0), .x2 = X("X2", 0), .x3 = X("X3", 0));
    if (ties_are_alike && bits.end - bits.begin < 8 * bits.bytes)
        return (struct jpi_sample_sort){0};
    return (struct jpi_sample_sort){.tile_items = (uint64_t)threads * scatter_items,
                                    .group_items = (uint64_t)threads * finish_items, .has_values = value != NULL};
}

/* A segment below the first level is longer than a group. */
static uint64_t most_segments(const struct jpi_call *call, const struct jpi_sample_sort *sort, unsigned depth)
{
    return depth ? jpi_min(UINT64_C(1) << 8 * depth, call->n / sort->group_items) : 1;
}

static uint64_t most_tiles(const struct jpi_call *call, const struct jpi_sample_sort *sort, unsigned depth)
{
    return (call->n - 1) / sort->tile_items + most_segments(call, sort, depth);
}

void jpi_carve_sample_sort(struct jpi_call *call, struct jpi_sample_sort *sort)
{
    uint64_t n = call->n, bucket_size = sort->group_items / SLACK, reach = bucket_size * JP_MOST_BUCKETS;
    for (sort->levels = 1; reach < n; sort->levels++)
        reach *= JP_MOST_BUCKETS / IMBALANCE;
    uint64_t segments = most_segments(call, sort, sort->levels - 1);
    /* Of all a level's segments. */
    uint64_t buckets = jpi_min(segments * JP_MOST_BUCKETS, 2 * n / bucket_size + segments * JP_FEWEST_BUCKETS);
    sort->lengths = jpi_carve(call, 1, sizeof(struct jp_list_lengths));
    for (unsigned depth = sort->levels - jpi_min(sort->levels, 2); depth < sort->levels; depth++)
        sort->segments[depth % 2] = jpi_carve(call, most_segments(call, sort, depth), sizeof(struct jp_sampled_segment));
    sort->tiles = jpi_carve(call, most_tiles(call, sort, sort->levels - 1), sizeof(struct jp_bucket_tile));
    sort->words = jpi_carve(call, n / sort->tile_items * JP_MOST_BUCKETS + (JP_FIRST_TILE_ROW + 1) * buckets,
                            sizeof(uint32_t));
    /* Two neighbours in a segment do not fit one group, and each level leaves at most one gap for each group's
     * length. */
    sort->groups = jpi_carve(call, (2 + 2 * sort->levels) * (n / sort->group_items + 1), sizeof(struct jp_bucket_group));
    sort->arrivals = jpi_carve(call, most_tiles(call, sort, sort->levels - 1) + 1024, 4);
}

/* Two levels share the work evenly, since fewer buckets take a smaller sample. */
static unsigned bucket_size_at(const struct jpi_call *call, const struct jpi_sample_sort *sort, unsigned depth)
{
    uint64_t last = sort->group_items / SLACK, size = last;
    while (sort->levels == 2 && depth == 0 && size * size < call->n * last)
        size *= 2;
    return size;
}

void jpi_launch_sample_sort(struct jpi_call *call, const struct jpi_sample_sort *sort, struct jpi_bit_range bits,
                            const struct jp_route *route)
{
    const struct shape *shape = &shapes[call->target->platform];
    uint64_t at = call->scratch, groups = at + sort->groups;
    uint64_t mask = UINT64_MAX >> (64 - bits.end) & UINT64_MAX << bits.begin;
    bool second_is_output = route->second.keys == route->to.keys &&
                            (route->second.values == route->to.values || !sort->has_values);
    /* The clock's last digits cannot be foreseen. */
    unsigned seed = (unsigned)(uint64_t)(jpi_milliseconds() * 1e6);
    struct jp_places from = route->from;
    for (unsigned depth = 0; depth < sort->levels; depth++) {
        /* From the third level on there is often nothing to do, so few blocks take turns. */
        uint64_t most_blocks = depth < 2 ? UINT32_MAX : shape->idle_blocks;
        uint64_t segments = jpi_min(most_segments(call, sort, depth), most_blocks);
        uint64_t tiles = jpi_min(most_tiles(call, sort, depth), most_blocks);
        struct jp_level level = {.lengths = at + sort->lengths,
                                 .segments = at + sort->segments[depth % 2],
                                 .tiles = at + sort->tiles,
                                 .words = at + sort->words,
                                 .depth = depth,
                                 .batch_tiles = depth ? 1 : jpi_divide_up(tiles, X("CB", shape->counting_blocks))};
        struct jp_places to = depth % 2 ? route->second : route->spare;
        unsigned bucket_size = bucket_size_at(call, sort, depth), slice_bits = depth == 1 && tiles > 16 * segments ? 2 : 0;
        while (depth == 0 && (SLICE_BUCKETS << slice_bits) < JP_MOST_BUCKETS &&
               (uint64_t)bucket_size * SLICE_BUCKETS << slice_bits < call->n)
            slice_bits++;
        JPI_LAUNCH(call, choose_buckets, segments, .level = level, .keys = from.keys, .mask = mask, .n = call->n,
                   .bucket_size = bucket_size, .seed = seed + depth);
        JPI_LAUNCH(call, count_buckets, jpi_divide_up(tiles, level.batch_tiles), .level = level, .keys = from.keys,
                   .mask = mask, .arrivals = at + sort->arrivals);
        JPI_LAUNCH(call, scan_buckets, segments << slice_bits, .level = level, .slice_bits = slice_bits);
        JPI_LAUNCH(call, scatter_buckets, segments + tiles, .level = level, .mask = mask, .n = call->n,
                   .from = from, .to = to, .arrivals = at + sort->arrivals, .groups = groups,
                   .next_segments = depth + 1 < sort->levels ? at + sort->segments[(depth + 1) % 2] : 0,
                   .listing_blocks = segments, .to_output = depth % 2 && second_is_output);
        from = to;
    }
    JPI_LAUNCH(call, finish_groups, call->n / sort->group_items * 3 / 2 + 1, .lengths = at + sort->lengths,
               .groups = groups, .mask = mask, .spare = route->spare, .second = route->second, .to = route->to);
}
