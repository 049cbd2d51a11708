#include "lib/algorithms/sort/sample_sort.h"

#include "lib/base/log.h"

static const struct shape {
    unsigned scatter_words;    /* of a thread's registers, for its items */
    unsigned resident_threads; /* that scatter, on a compute unit */
    unsigned group_items, bins, samples_per_bucket;
    unsigned usual_buckets; /* the most that the host reckons with */
    unsigned ample_blocks;  /* to keep the device busy */
} shapes[] = {
    [JPI_AMD] = {32, 128, 2304, 1024, 16, JP_MOST_BUCKETS, 512},
    [JPI_NVIDIA] = {90, 512, 4864, 3072, 16, JP_MOST_BUCKETS, 512},
    /* So few samples often misjudge, which takes the tests down every path. */
    [JPI_FIBERS] = {12, 128, 640, 512, 2, JP_FEWEST_BUCKETS, 3},
};

enum {
    LARGEST_NUMBER = 8,
    LARGEST_ITEM = 16,
    MOST_TILE_BYTES = 46 << 10,
    MOST_GROUP_BYTES = (47 << 10) + 512,
    MOST_GROUP_ROWS = 29, /* a lane of block/bin_sort.h has a bit for each, and a few more */
    SLACK = 4,            /* how many buckets of the last level should fit a group */
    IMBALANCE = 2,        /* how much longer than the mean a bucket may come out */
    SLICE_BUCKETS = 8,
    MANY_TILES = 16
};

static size_t widest_column(const struct jpi_columns *columns)
{
    return jpi_max(columns->keys.carried->size, columns->values.carried ? columns->values.carried->size : 0);
}

/* Beside narrower items its tables would be large. */
static bool suits(const struct jpi_columns *columns)
{
    return widest_column(columns) >= sizeof(uint32_t) && widest_column(columns) <= LARGEST_ITEM;
}

static struct jpi_sample_sort leave_out(struct jpi_call *call)
{
    JPI_PASS_SETTINGS(call, sample_sort, .scatter_items = 0);
    return (struct jpi_sample_sort){0};
}

static void set_resident(struct jpi_call *call, const char *kernel, unsigned threads)
{
    jpi_set_resident(call, kernel, jpi_max(threads / call->description->root.threads, 1));
}

static uint64_t last_bucket_size(const struct jpi_sample_sort *sort)
{
    return sort->group_items / SLACK;
}

/* Whether its tables take at most a byte an item, as jpi_carve_sample_sort has them for the longest input. */
static bool tables_are_small(const struct jp_sample_sort_settings *settings, uint64_t tile_items)
{
    size_t for_tile = JP_MOST_BUCKETS * sizeof(uint32_t) + sizeof(struct jp_bucket_tile);
    size_t for_group = JP_TABLE_ROWS(settings->map_rows, 1) * sizeof(uint32_t) * JP_FEWEST_BUCKETS +
                       sizeof(struct jp_bucket_tile) + 2 * sizeof(struct jp_sampled_segment) +
                       (2 + 2 * JP_MOST_LEVELS) * sizeof(struct jp_bucket_group);
    return for_tile * settings->group_items + for_group * tile_items <= tile_items * settings->group_items;
}

/* What both orders share. `settings` has their own. */
static struct jpi_sample_sort plan(struct jpi_call *call, const struct jpi_columns *columns,
                                   size_t sample_size, uint64_t most_items,
                                   struct jp_sample_sort_settings settings)
{
    const struct shape *shape = &shapes[call->target->platform];
    unsigned threads = call->description->root.threads, size = widest_column(columns);
    settings.scatter_items = jpi_min(MOST_TILE_BYTES / size / threads,
                                     shape->scatter_words / (1 + jpi_divide_up(size, sizeof(uint32_t))));
    /* Shared memory has room for only half as many wide samples. */
    settings.samples_per_bucket = jpi_max(shape->samples_per_bucket >> (sample_size > LARGEST_NUMBER), 2);
    /* Half of the fibers do, whose lanes keep no order, so that the tests take both ways. */
    settings.hopes = call->target->platform == JPI_NVIDIA ||
                     (call->target->platform == JPI_FIBERS && call->target->wave_size == 32);
    settings.counting_blocks = shape->ample_blocks;
    settings.map_rows = sample_size > LARGEST_NUMBER ? 4 : 2;
    uint64_t tile_items = (uint64_t)threads * settings.scatter_items;
    /* The fibers have small tiles for the tests' sake. */
    if (call->target->platform != JPI_FIBERS && !tables_are_small(&settings, tile_items))
        return leave_out(call);
    jpi_pass_settings(call, jpi_sample_sort_names, &settings, sizeof settings);
    set_resident(call, JPI_KERNEL(choose_buckets), 0);
    set_resident(call, JPI_KERNEL(count_buckets), 2 * shape->resident_threads);
    set_resident(call, JPI_KERNEL(scan_buckets), 2 * shape->resident_threads);
    set_resident(call, JPI_KERNEL(scatter_buckets), shape->resident_threads);

    struct jpi_sample_sort sort = {.can_run = call->n <= most_items,
                                   .listed_items = jpi_min(call->n, most_items),
                                   .has_values = columns->values.carried != NULL,
                                   .levels = 1,
                                   .map_rows = settings.map_rows,
                                   .tile_items = tile_items,
                                   .group_items = settings.group_items};
    uint64_t reach = last_bucket_size(&sort) * shape->usual_buckets;
    for (; reach < sort.listed_items && sort.levels < JP_MOST_LEVELS; sort.levels++)
        reach *= shape->usual_buckets / IMBALANCE;
    return sort;
}

struct jpi_sample_sort jpi_plan_number_samples(struct jpi_call *call, const struct jpi_columns *columns,
                                               struct jpi_bit_range bits)
{
    if (!suits(columns) || bits.bytes < sizeof(uint32_t) || bits.bytes > LARGEST_NUMBER)
        return leave_out(call);
    const struct shape *shape = &shapes[call->target->platform];
    unsigned threads = call->description->root.threads, size = widest_column(columns);
    /* A group's items lie in shared memory beside their order. */
    unsigned rows = jpi_min(MOST_GROUP_BYTES / (size + sizeof(uint16_t)), shape->group_items) / threads;
    bool are_alike = !columns->values.carried && !bits.of_fields && !jpi_is_float(columns->keys.carried);
    unsigned group_items = threads * jpi_min(rows, MOST_GROUP_ROWS);
    /* Four passes take less time than three busy levels. */
    uint64_t most_items =
        bits.end - bits.begin > 32 ? UINT32_MAX : group_items * JP_MOST_BUCKETS * JP_MOST_BUCKETS / 8 * 7;
    struct jpi_sample_sort sort =
        plan(call, columns, bits.bytes, most_items,
             (struct jp_sample_sort_settings){.group_items = group_items,
                                              .ties_are_alike = are_alike,
                                              .thread_bins = jpi_max(shape->bins / threads / 4, 1) * 4});
    set_resident(call, JPI_KERNEL(sort_number_groups), shape->resident_threads * (size > 4 ? 3 : 4) / 2);
    sort.by_numbers = true;
    sort.mask = UINT64_MAX >> (64 - bits.end) & UINT64_MAX << bits.begin;
    /* Keys that tie in some of their bits are not alike, and a new range must not compile again. */
    sort.can_run &= !are_alike || bits.end - bits.begin == 8 * bits.bytes;
    return sort;
}

struct jpi_sample_sort jpi_plan_compared_samples(struct jpi_call *call, const struct jpi_columns *columns,
                                                 uint64_t group_items)
{
    if (!suits(columns) || columns->carrying == JP_CARRY_INDICES)
        return leave_out(call);
    return plan(call, columns, columns->keys.carried->size, UINT32_MAX,
                (struct jp_sample_sort_settings){.group_items = group_items});
}

/* A segment below the first level is longer than a group. */
static uint64_t most_segments(const struct jpi_sample_sort *sort, unsigned depth)
{
    return depth ? jpi_min(UINT64_C(1) << 8 * depth, sort->listed_items / sort->group_items) : 1;
}

static uint64_t most_tiles(const struct jpi_sample_sort *sort, unsigned depth)
{
    return (sort->listed_items - 1) / sort->tile_items + most_segments(sort, depth);
}

/* A short input has short groups, which are sorted sooner. */
static uint64_t joined_items(const struct jpi_call *call, const struct jpi_sample_sort *sort)
{
    return jpi_min(sort->listed_items / (shapes[call->target->platform].ample_blocks / 2) + 1,
                   sort->group_items);
}

/* The groups that n items make if each is full. */
static uint64_t full_groups(const struct jpi_call *call, const struct jpi_sample_sort *sort)
{
    return jpi_max(sort->listed_items / sort->group_items + 1,
                   shapes[call->target->platform].ample_blocks / 2);
}

void jpi_carve_sample_sort(struct jpi_call *call, struct jpi_sample_sort *sort, size_t first)
{
    if (!sort->levels || call->n == 0)
        return;
    size_t others = call->scratch_bytes;
    call->scratch_bytes = first;
    uint64_t n = sort->listed_items, segments = most_segments(sort, sort->levels - 1);
    /* Of all a level's segments, none of which has over twice what it needs, or else the fewest. */
    uint64_t buckets = jpi_min(segments * JP_MOST_BUCKETS, (n / sort->group_items + 1) * JP_FEWEST_BUCKETS);
    _Static_assert(2 * SLACK < JP_FEWEST_BUCKETS, "the bound on the buckets");
    sort->lengths = jpi_carve(call, 1, sizeof(struct jp_list_lengths));
    for (unsigned depth = sort->levels - jpi_min(sort->levels, 2); depth < sort->levels; depth++)
        sort->segments[depth % 2] =
            jpi_carve(call, most_segments(sort, depth), sizeof(struct jp_sampled_segment));
    sort->tiles = jpi_carve(call, most_tiles(sort, sort->levels - 1), sizeof(struct jp_bucket_tile));
    sort->words =
        jpi_carve(call, n / sort->tile_items * JP_MOST_BUCKETS + JP_TABLE_ROWS(sort->map_rows, 1) * buckets,
                  sizeof(uint32_t));
    /* Two neighbours are together more than full, unless a long bucket or a segment's end lies between. */
    sort->groups =
        jpi_carve(call, (2 + 2 * sort->levels) * full_groups(call, sort), sizeof(struct jp_bucket_group));
    call->scratch_bytes = jpi_max(call->scratch_bytes, others);
}

/* What the buckets of a level should have at most. Two levels share the work evenly, since fewer buckets take
 * a smaller sample. */
static unsigned bucket_size_at(const struct jpi_call *call, const struct jpi_sample_sort *sort,
                               unsigned depth)
{
    uint64_t last = last_bucket_size(sort), size = last, widest = call->n;
    while (sort->levels == 2 && depth == 0 && size * size < call->n * last)
        size *= 2;
    for (unsigned above = 0; above <= depth; above++)
        widest = jpi_divide_up(widest, shapes[call->target->platform].usual_buckets);
    return depth + 1 < sort->levels ? jpi_max(size, widest) : size;
}

/* How many blocks scan one segment's table, as a power of two. */
static unsigned slice_bits_at(const struct jpi_call *call, const struct jpi_sample_sort *sort, unsigned depth)
{
    if (depth > 0)
        return depth == 1 && most_tiles(sort, depth) > MANY_TILES * most_segments(sort, depth) ? 2 : 0;
    uint64_t buckets = jpi_min(jpi_divide_up(call->n, bucket_size_at(call, sort, depth)), JP_MOST_BUCKETS);
    unsigned bits = 0;
    while ((uint64_t)SLICE_BUCKETS << bits < buckets)
        bits++;
    return bits;
}

static void launch_level(struct jpi_call *call, const struct jpi_sample_sort *sort, unsigned depth,
                         struct jp_places from, struct jp_places to, bool to_output)
{
    uint64_t at = call->scratch, ample = shapes[call->target->platform].ample_blocks;
    /* From the third level on there is often nothing to do, so few blocks take turns. */
    uint64_t most_blocks = depth < 2 ? UINT32_MAX : 2 * ample;
    uint64_t segments = jpi_min(most_segments(sort, depth), most_blocks);
    uint64_t tiles = jpi_min(most_tiles(sort, depth), most_blocks);
    struct jp_level level = {.lengths = at + sort->lengths,
                             .segments = at + sort->segments[depth % 2],
                             .tiles = at + sort->tiles,
                             .words = at + sort->words,
                             .mask = sort->mask,
                             .depth = depth,
                             .batch_tiles = depth ? 1 : jpi_divide_up(tiles, ample)};
    unsigned slice_bits = slice_bits_at(call, sort, depth);
    /* No input can be made to suit the clock's last digits. */
    JPI_LAUNCH(call, choose_buckets, segments, .level = level, .keys = from.keys, .n = call->n,
               .bucket_size = bucket_size_at(call, sort, depth), .seed = (unsigned)jpi_nanoseconds(),
               .declined = depth ? 0 : sort->declined, .hurries = sort->by_numbers && sort->levels <= 2);
    JPI_LAUNCH(call, count_buckets, jpi_divide_up(tiles, level.batch_tiles), .level = level,
               .keys = from.keys);
    JPI_LAUNCH(call, scan_buckets, segments << slice_bits, .level = level, .slice_bits = slice_bits);
    JPI_LAUNCH(call, scatter_buckets, segments + tiles, .level = level, .from = from, .to = to,
               .groups = at + sort->groups,
               .next_segments = depth + 1 < sort->levels ? at + sort->segments[(depth + 1) % 2] : 0,
               .listing_blocks = segments, .to_output = to_output, .joined_items = joined_items(call, sort));
}

void jpi_launch_sample_sort(struct jpi_call *call, const struct jpi_sample_sort *sort,
                            const struct jp_route *route)
{
    bool second_is_output = route->second.keys == route->to.keys &&
                            (route->second.values == route->to.values || !sort->has_values);
    struct jp_places from = route->from;
    for (unsigned depth = 0; depth < sort->levels; depth++) {
        struct jp_places to = depth % 2 ? route->second : route->spare;
        launch_level(call, sort, depth, from, to, depth % 2 && second_is_output);
        from = to;
    }
    jp_sort_number_groups_args args = {.lengths = call->scratch + sort->lengths,
                                       .groups = call->scratch + sort->groups,
                                       .mask = sort->mask,
                                       .spare = route->spare,
                                       .second = route->second,
                                       .to = route->to};
    uint64_t blocks = full_groups(call, sort) * 3 / 2;
    if (sort->by_numbers)
        JPI_LAUNCH_WITH(call, sort_number_groups, blocks, args);
    else
        JPI_LAUNCH_WITH(call, sort_compared_groups, blocks, args);
}
