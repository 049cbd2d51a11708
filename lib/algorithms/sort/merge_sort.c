#include "lib/algorithms/sort/merge_sort.h"

static const struct jpi_tuning tunings[] = {
    [JPI_AMD] = {256, 60, 1, 15, 1},
    [JPI_NVIDIA] = {256, 144, 1, 31, 4},
    [JPI_FIBERS] = {128, 28, 1, 23, 1},
};

/* Up to so many tiles, these ways are the quicker. AMD's are untimed, and low. */
static const struct {
    unsigned cut_by_waves;   /* a wave reads more than a thread does, but waits less */
    unsigned cut_themselves; /* in place of a launch before each pass */
    unsigned ranked;         /* in place of all passes */
} few_tiles[] = {[JPI_AMD] = {16, 256, 8}, [JPI_NVIDIA] = {6144, 2048, 32}, [JPI_FIBERS] = {16, 32, 10}};

enum {
    TILE_START_BYTES = JP_TILE_START_BYTES(JP_SORT_WAYS),
    MOST_TILE_BYTES = 38 << 10, /* the tables beside it must fit in 48 KiB too */
    LARGEST_FOR_WHOLE_BLOCK = 32,
    MOST_SORTED_ITEMS = 23,
    MOST_LIST_BLOCKS = 4096,
    MOST_RANKING_BLOCKS = 512,
    MOST_SEARCHED_SEGMENTS = 256,
    AMPLE_BLOCKS = 4096,
    IDLE_BLOCKS = 256, /* about as many as a GPU runs without their slowing each other */
    GROUP_SEGMENTS = 8
};

struct jpi_tuning jpi_merge_tuning(const struct jpi_call *call)
{
    return tunings[call->target->platform];
}

struct jpi_tuning jpi_tune_merging(struct jpi_call *call, enum jpi_family family, const struct jpi_type *key,
                                   const struct jpi_type *value, size_t record_size)
{
    struct jpi_tuning usual = jpi_merge_tuning(call);
    usual.resident = jpi_max(usual.resident - (record_size > 4), 1);
    if (record_size > LARGEST_FOR_WHOLE_BLOCK) {
        usual.threads = jpi_min(usual.threads, 128);
        usual.resident = 1;
    }
    return jpi_tune(call, (struct jpi_workload){family, key->size, value ? value->size : 0}, usual,
                    (struct jpi_tile_cost){record_size, MOST_TILE_BYTES / record_size});
}

unsigned jpi_merge_items(const struct jpi_call *call, struct jpi_tuning tuning, size_t record_size,
                         bool sorts)
{
    unsigned threads = call->description->root.threads;
    unsigned items = jpi_thread_items(tuning, record_size);
    /* A thread's own stable sort takes the square of its items. */
    if (sorts)
        items = jpi_min(items, MOST_SORTED_ITEMS);
    unsigned fitting = jpi_max(MOST_TILE_BYTES / threads / record_size, 1);
    return (jpi_min(jpi_max(items, 3), fitting) - 1) | 1;
}

struct jpi_cutting jpi_plan_cutting(const struct jpi_call *call, uint64_t tiles)
{
    unsigned lanes = call->target->wave_size;
    unsigned waves = jpi_min(jpi_max(call->description->root.threads / lanes, 1), JP_MOST_CUTTING_WAVES);
    if (tiles <= few_tiles[call->target->platform].cut_by_waves)
        return (struct jpi_cutting){jpi_divide_up(tiles, waves), true};
    return (struct jpi_cutting){jpi_divide_up(tiles, (uint64_t)waves * (lanes - 1)), false};
}

/* Merging four runs takes a spare thread. Whole waves keep the tiles' stores aligned. */
static uint64_t tile_items(unsigned threads, unsigned thread_items)
{
    return (threads - 1) * thread_items / 32 * 32;
}

/* The fewest items for a thread that give tiles of `needed`, among those of thread/sort_interface.h. */
static unsigned fewest_thread_items(unsigned threads, unsigned most, uint64_t needed)
{
    unsigned items = JP_LEAST_THREAD_ITEMS;
    while (items < most && tile_items(threads, items) < needed)
        items += JP_THREAD_ITEMS_STEP;
    return jpi_min(items, most);
}

/* The next of those below `items`, which is above the least. */
static unsigned fewer_thread_items(unsigned items)
{
    return items - 1 - (items - 1 - JP_LEAST_THREAD_ITEMS) % JP_THREAD_ITEMS_STEP;
}

struct jpi_merge_sort jpi_plan_merge_sort(struct jpi_call *call, struct jpi_tuning tuning, size_t record_size,
                                          bool of_integers, uint64_t n, const struct jpi_segments *segments)
{
    struct jpi_merge_sort sort = {jpi_merge_items(call, tuning, record_size, !of_integers), n,
                                  .segmented = segments};
    unsigned threads = call->description->root.threads;
    sort.tile_items = sort.most_tile_items = tile_items(threads, sort.thread_items);
    JPI_PASS_SETTINGS(call, merge_sort, .sort_items = sort.thread_items, .sort_tile = sort.tile_items,
                      .sorts_integers = of_integers);

    uint64_t longest = segments ? segments->longest : n;
    for (uint64_t run = sort.tile_items; run < longest; run *= JP_SORT_WAYS)
        sort.passes++;
    sort.tiles = jpi_divide_up(n, sort.tile_items);
    if (segments) {
        sort.segments = *segments;
        sort.tiles = sort.passes ? sort.tiles + jpi_min(segments->count, sort.tiles) : 0;
        sort.totals = jpi_carve_zeroed(call, sort.tiles > 0, sizeof(struct jp_list_totals));
        sort.list = jpi_carve(call, sort.tiles, sizeof(struct jp_segment_tile) + TILE_START_BYTES);
        sort.starts = sort.list + sort.tiles * sizeof(struct jp_segment_tile);
    } else {
        /* While the device has room for more blocks, tiles are as small as the same passes allow. */
        uint64_t most_tiles = jpi_min(UINT64_C(1) << 2 * sort.passes, IDLE_BLOCKS);
        sort.starts = jpi_carve(call, sort.passes ? jpi_max(sort.tiles, most_tiles) : 0, TILE_START_BYTES);
        sort.thread_items = fewest_thread_items(threads, sort.thread_items, jpi_divide_up(n, most_tiles));
        sort.tile_items = tile_items(threads, sort.thread_items);
        sort.tiles = jpi_divide_up(n, sort.tile_items);
    }
    return sort;
}

/* Of the launch that sorts the segments that fit a tile. */
struct segment_shares {
    uint64_t per_block, per_group;
    unsigned thread_items;
};

static struct segment_shares share_segments(const struct jpi_call *call, const struct jpi_merge_sort *sort)
{
    /* A block takes a tile's worth of segments of the mean length. While blocks are plenty it takes several,
     * since its last tile is seldom full. */
    uint64_t count = sort->segments.count;
    uint64_t mean = jpi_max(sort->segments.fixed ? sort->segments.longest : sort->n / count, 1);
    unsigned threads = call->description->root.threads;
    /* Where blocks are few, each leaves a quarter of its tile for segments that are longer. */
    unsigned usable = sort->segments.fixed ? threads : threads * 3 / 4;
    uint64_t idle_share = sort->n / IDLE_BLOCKS;
    unsigned each =
        sort->by_numbers && jpi_max(mean, idle_share) <= usable
            ? 1
            : fewest_thread_items(threads, sort->thread_items,
                                  jpi_max(mean, sort->segments.fixed ? idle_share : idle_share * 4 / 3));
    unsigned busy = each < sort->thread_items ? usable : threads;
    /* A segment's threads are done when the fullest is. */
    uint64_t team = jpi_divide_up(mean, each);
    while (team > 1 && each > JP_LEAST_THREAD_ITEMS && team * fewer_thread_items(each) >= mean)
        each = fewer_thread_items(each);
    uint64_t per_block = jpi_max(busy / team, 1);
    per_block *= jpi_min(jpi_divide_up(count / per_block + 1, AMPLE_BLOCKS), 8);
    /* Neighbours share their accesses, which matters only once the device is busy. */
    uint64_t per_group = sort->segments.fixed                            ? per_block
                         : idle_share <= threads * JP_LEAST_THREAD_ITEMS ? 1
                                                                         : jpi_min(per_block, GROUP_SEGMENTS);
    return (struct segment_shares){per_block - per_block % per_group, per_group, each};
}

/* `totals` and `blocks` are for the list of long segments. */
static void launch_passes(struct jpi_call *call, const struct jpi_merge_sort *sort,
                          const struct jp_route *route, uint64_t totals, uint64_t blocks)
{
    struct jpi_cutting cutting = jpi_plan_cutting(call, sort->tiles);
    /* Most passes over segments turn out to have nothing to do, and then cost what their launches do. */
    bool cut_apart = !sort->by_numbers || sort->tiles > few_tiles[call->target->platform].cut_themselves;
    struct jp_tile_list list = {.room = sort->tiles, .tiles = call->scratch + sort->list, .totals = totals};
    uint64_t starts = cut_apart ? call->scratch + sort->starts : 0;
    for (uint64_t pass = 0; pass < sort->passes; pass++) {
        if (cut_apart)
            JPI_LAUNCH(call, partition_runs, cutting.blocks, .n = sort->n, .list = list,
                       .tile_items = sort->tile_items, .by_waves = cutting.by_waves, .starts = starts,
                       .pass = pass, .spare_keys = route->spare.keys, .second_keys = route->second.keys);
        JPI_LAUNCH(call, merge_runs, blocks, .n = sort->n, .list = list, .thread_items = sort->thread_items,
                   .tile_items = sort->tile_items, .starts = starts, .pass = pass, .spare = route->spare,
                   .second = route->second, .to = route->to);
    }
}

static void launch_segmented(struct jpi_call *call, const struct jpi_merge_sort *sort,
                             const struct jp_route *route)
{
    struct segment_shares shares = share_segments(call, sort);
    uint64_t count = sort->segments.count, list = call->scratch + sort->list;
    bool by_ranks =
        sort->by_numbers && sort->n <= few_tiles[call->target->platform].ranked * sort->tile_items;
    uint64_t finding_blocks = by_ranks && count <= MOST_SEARCHED_SEGMENTS ? sort->tiles : 0;
    uint64_t listed_blocks = finding_blocks ? 0 : jpi_min(sort->tiles, MOST_LIST_BLOCKS);
    uint64_t zeroed = listed_blocks ? jpi_zeroed(call, sort->totals) : call->scratch + sort->totals.offset;
    jp_sort_segments_args args = {.n = sort->n,
                                  .segments = count,
                                  .per_group = shares.per_group,
                                  .per_block = shares.per_block,
                                  .thread_items = shares.thread_items,
                                  .finding_blocks = finding_blocks,
                                  .room = sort->tiles,
                                  .tiles = list,
                                  .totals = zeroed,
                                  .route = *route};
    /* Ranking takes every tile from `spare`, however many passes it stands for. */
    if (by_ranks)
        args.route.second = route->spare;
    JPI_LAUNCH_WITH(call, sort_segments, jpi_divide_up(count, shares.per_block) + finding_blocks, args);
    args.segments = 0;
    JPI_LAUNCH_WITH(call, sort_segments, listed_blocks, args);
    if (by_ranks)
        JPI_LAUNCH(call, merge_by_ranks, jpi_min(sort->tiles * sort->thread_items, MOST_RANKING_BLOCKS),
                   .list = {.room = sort->tiles, .tiles = list, .totals = JP_ZEROED_ADDRESS(zeroed)},
                   .from = route->spare, .to = route->to);
    else
        launch_passes(call, sort, route, JP_ZEROED_ADDRESS(zeroed), listed_blocks);
}

static void launch_whole(struct jpi_call *call, const struct jpi_merge_sort *sort,
                         const struct jp_route *route)
{
    JPI_LAUNCH(call, sort_tiles, sort->tiles, .n = sort->n, .thread_items = sort->thread_items,
               .tile_items = sort->tile_items, .starts = call->scratch + sort->starts, .from = route->from,
               .to = jpi_stage_output(route, sort->passes), .spare = route->spare, .second = route->second,
               .last = route->to);
    launch_passes(call, sort, route, 0, sort->tiles);
}

void jpi_launch_merge_sort(struct jpi_call *call, const struct jpi_merge_sort *sort,
                           const struct jp_route *route)
{
    if (!sort->segmented)
        launch_whole(call, sort, route);
    else if (sort->segments.longest > 0)
        launch_segmented(call, sort, route);
}
