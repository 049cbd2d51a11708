#include "lib/algorithms/tiles.h"

#include <inttypes.h>

enum { VECTOR_BYTES = 16, MOST_THREAD_BYTES = 512 };

/* False if the tile would be too large, and then `tuning` has the most items that would fit. */
static bool apply(struct jpi_tuning *tuning, const struct jpi_config *config, struct jpi_tile_cost cost)
{
    const uint32_t *chosen = config->settings;
    unsigned threads = chosen[JPI_BLOCK_SIZE] ? chosen[JPI_BLOCK_SIZE] : tuning->threads;
    unsigned resident = chosen[JPI_RESIDENT_BLOCKS] ? chosen[JPI_RESIDENT_BLOCKS]
                                                    : tuning->resident * tuning->threads / threads;
    unsigned items =
        chosen[JPI_ITEMS_PER_THREAD] ? chosen[JPI_ITEMS_PER_THREAD] : jpi_thread_items(*tuning, cost.size);
    unsigned fitting = jpi_min(items, jpi_min(cost.room / threads, MOST_THREAD_BYTES / cost.size));
    *tuning = (struct jpi_tuning){threads, 0, fitting, fitting, jpi_max(1, resident)};
    return fitting > 0 && fitting >= chosen[JPI_ITEMS_PER_THREAD];
}

static void refuse_tile(struct jpi_call *call, struct jpi_workload workload, struct jpi_tuning fitting)
{
    const char *family = jpi_family_rules[workload.family].name;
    unsigned bytes = workload.item_size + workload.value_size;
    call->argument = NULL;
    if (fitting.most_items)
        jpi_refuse(call, JP_ERROR_LIMIT,
                   "%s's items_per_thread is %" PRIu32
                   ", but a block of %u threads has room for %u items of %u bytes in each",
                   family, call->ctx->configs[workload.family].settings[JPI_ITEMS_PER_THREAD],
                   fitting.threads, fitting.most_items, bytes);
    else
        jpi_refuse(call, JP_ERROR_LIMIT,
                   "%s's block_size is %u, but a block has no room for so many items of %u bytes", family,
                   fitting.threads, bytes);
}

/* A line that does not fit may be another release's, so it is passed over. */
static struct jpi_tuning choose(struct jpi_call *call, struct jpi_workload workload, struct jpi_tuning usual,
                                struct jpi_tile_cost cost)
{
    jp_context *ctx = call->ctx;
    const struct jpi_config *config = &ctx->configs[workload.family];
    bool callers = jpi_config_is_set(config);
    if (!callers) {
        const struct jpi_tuned *line = jpi_heeds_tuning(ctx, workload.family)
                                           ? jpi_tuning_find(&ctx->tuning, ctx->architecture, workload)
                                           : NULL;
        if (!line)
            return usual;
        config = &line->config;
    }
    struct jpi_tuning tuning = usual;
    if (apply(&tuning, config, cost)) {
        call->workspace->config = *config;
        return tuning;
    }
    if (callers)
        refuse_tile(call, workload, tuning);
    return usual;
}

struct jpi_tuning jpi_tune(struct jpi_call *call, struct jpi_workload workload, struct jpi_tuning usual,
                           struct jpi_tile_cost cost)
{
    if (cost.room < UINT64_MAX) {
        usual.bytes >>= call->ctx->gpu_family->tile_halvings;
        usual.most_items >>= call->ctx->gpu_family->tile_halvings;
    }
    if (jpi_max(workload.item_size, workload.value_size) <= JPI_LARGEST_CONFIGURED) {
        call->workspace->workload = workload;
        usual = choose(call, workload, usual, cost);
    }
    jpi_set_block(call, usual.threads, usual.resident);
    usual.resident = call->description->root.resident[0];
    uint32_t *in_use = call->workspace->config.settings;
    in_use[JPI_BLOCK_SIZE] = usual.threads;
    in_use[JPI_ITEMS_PER_THREAD] = jpi_min(jpi_thread_items(usual, cost.size), cost.room / usual.threads);
    in_use[JPI_RESIDENT_BLOCKS] = usual.resident;
    return usual;
}

/* The fewest items that fill whole vectors. */
static unsigned vector_items(size_t size)
{
    return size % VECTOR_BYTES ? VECTOR_BYTES / (size & -size) : 1;
}

struct jpi_tile jpi_shape_tile(struct jpi_tuning tuning, size_t size, size_t read_size)
{
    unsigned items = jpi_thread_items(tuning, size);
    unsigned run = jpi_max(vector_items(size), read_size < size ? vector_items(read_size) : 1);
    while (run > 1 && run > items)
        run /= 2;
    unsigned rows = run > 1 ? items / run : items;
    return (struct jpi_tile){tuning.threads, rows, run, (uint64_t)tuning.threads * rows * run};
}

struct jpi_tile jpi_pass_tile(struct jpi_call *call, enum jpi_family family, const struct jpi_tuning *tunings,
                              size_t size, size_t read_size)
{
    struct jpi_tuning tuning = tunings[call->target->platform];
    tuning.resident = size <= VECTOR_BYTES ? tuning.resident : 1;
    tuning = jpi_tune(call, (struct jpi_workload){family, size, 0}, tuning,
                      (struct jpi_tile_cost){size, UINT64_MAX});
    struct jpi_tile tile = jpi_shape_tile(tuning, size, read_size);
    JPI_PASS_SETTINGS(call, tile, .rows = tile.rows, .run = tile.run);
    return tile;
}

uint64_t jpi_blocks_for_tiles(const struct jpi_call *call, uint64_t tiles)
{
    static const unsigned most_counted[] = {[JPI_AMD] = 8192, [JPI_NVIDIA] = 8192, [JPI_FIBERS] = 3};
    return call->is_counted ? jpi_min(tiles, most_counted[call->target->platform]) : tiles;
}
