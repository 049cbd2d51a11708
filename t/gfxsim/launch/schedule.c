/* The order in which blocks start and waves take turns. */
#include "../base/chance.h"
#include "../base/settings.h"
#include "../base/stop.h"
#include "block.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

/* Most turns last until a barrier or a global update, which shows up a missing barrier. Some are cut short,
 * which shows up what only fails when waves interleave. */
enum { LONG_TURN = 8192, SHORT_TURN = 64, TURNS_PER_SHORT_ONE = 4 };

struct turn {
    struct block *block;
    struct wave *wave;
};

struct schedule {
    struct dispatch dispatch;
    uint64_t block_count, started;
    uint64_t shuffle_start, shuffle_step;
    struct turn *ready; /* a ring */
    size_t capacity, first_ready, ready_count;
};

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* Steps of a size prime to the count visit every block once, with no table. */
static void choose_block_order(struct schedule *schedule)
{
    uint64_t count = schedule->block_count;
    schedule->shuffle_step = 1;
    if (settings()->order == ORDER_REVERSE) {
        schedule->shuffle_start = schedule->shuffle_step = count - 1;
    } else if (settings()->order == ORDER_RANDOM) {
        schedule->shuffle_start = chance_below(count);
        do
            schedule->shuffle_step = 1 + chance_below(count);
        while (common_divisor(count, schedule->shuffle_step) != 1);
    }
}

static struct turn *ready_at(const struct schedule *schedule, size_t place)
{
    return &schedule->ready[(schedule->first_ready + place) % schedule->capacity];
}

static void make_ready(struct schedule *schedule, struct turn turn)
{
    *ready_at(schedule, schedule->ready_count++) = turn;
}

static struct turn take_turn(struct schedule *schedule)
{
    size_t place = settings()->order == ORDER_RANDOM ? chance_below(schedule->ready_count) : 0;
    struct turn turn = *ready_at(schedule, place);
    *ready_at(schedule, place) = *ready_at(schedule, 0);
    schedule->first_ready++;
    schedule->ready_count--;
    return turn;
}

static void release_waves(struct schedule *schedule, struct block *block)
{
    block->at_barrier = 0;
    for (unsigned i = 0; i < block->wave_count; i++) {
        struct wave *wave = &block->waves[settings()->order == ORDER_REVERSE ? block->wave_count - 1 - i : i];
        if (wave->state != WAVE_ENDED)
            make_ready(schedule, (struct turn){block, wave});
    }
}

static void start_next_block(struct schedule *schedule, struct block *block)
{
    if (schedule->started == schedule->block_count)
        return;
    unsigned __int128 steps = (unsigned __int128)schedule->started++ * schedule->shuffle_step;
    block_start(block, &schedule->dispatch, (schedule->shuffle_start + steps) % schedule->block_count);
    release_waves(schedule, block);
}

static void run_turn(struct schedule *schedule)
{
    struct turn turn = take_turn(schedule);
    struct block *block = turn.block;
    bool is_short = settings()->order == ORDER_RANDOM && chance_below(TURNS_PER_SHORT_ONE) == 0;
    wave_run(turn.wave, is_short ? 1 + chance_below(SHORT_TURN) : LONG_TURN);
    if (schedule->dispatch.run.idleness > settings()->patience)
        wave_fault(turn.wave, "deadlock or endless loop, with %" PRIu64 " of %" PRIu64 " blocks yet to start",
                   schedule->block_count - schedule->started, schedule->block_count);

    if (turn.wave->state == WAVE_ENDED)
        block->unfinished--;
    else if (turn.wave->state == WAVE_AT_BARRIER)
        block->at_barrier++;
    else
        make_ready(schedule, turn);

    /* As on the hardware, a barrier does not wait for waves that have ended. */
    if (block->unfinished == 0)
        start_next_block(schedule, block);
    else if (block->at_barrier == block->unfinished)
        release_waves(schedule, block);
}

void launch_run(const struct launch *launch, const uint8_t *arguments)
{
    struct schedule schedule = {.block_count = volume(launch->blocks)};
    dispatch_begin(&schedule.dispatch, launch, arguments);
    choose_block_order(&schedule);

    size_t resident = settings()->resident_blocks;
    resident = resident < schedule.block_count ? resident : schedule.block_count;
    assert(resident > 0);
    struct block *blocks = allocate(resident * sizeof *blocks);
    for (size_t i = 0; i < resident; i++)
        block_create(&blocks[i], &schedule.dispatch);
    schedule.capacity = resident * blocks[0].wave_count;
    schedule.ready = allocate(schedule.capacity * sizeof *schedule.ready);

    for (size_t i = 0; i < resident; i++)
        start_next_block(&schedule, &blocks[i]);
    while (schedule.ready_count)
        run_turn(&schedule);

    if (settings()->counters_path)
        counters_write(launch, &schedule.dispatch.run.counters);
    if (settings()->listing_path)
        listing_write(launch->kernel);
    for (size_t i = 0; i < resident; i++)
        block_destroy(&blocks[i]);
    free(blocks);
    free(schedule.ready);
    dispatch_end(&schedule.dispatch);
}
