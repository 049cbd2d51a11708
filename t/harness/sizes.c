#include "harness.h"

enum { MOST_ROUNDS = 512, LIKELY_UNIT = 64 };

static struct {
    enum size_plan plan;
    struct round {
        size_t n;
        bool done;
        uint64_t launches;
    } rounds[MOST_ROUNDS]; /* by size */
    size_t count, n, deferred, first_switch;
    uint64_t launches_before, modules;
    bool started;
} loop;

size_t many(size_t item_size)
{
    size_t bytes = runs_heavy() ? 4 << 20 : device.kind == ON_CPU ? 1 << 20 : 160 << 10;
    size_t n = bytes / (item_size < 2 ? 2 : item_size);
    size_t least = item_size > 4096 ? 2 : 300;
    return (n < least ? least : n) + 3;
}

size_t very_many(void)
{
    return heavy_or(1 << 23, device.kind == ON_CPU ? 1 << 20 : 9000 * jp_wave_size(ctx)) + 3;
}

static void add(size_t n)
{
    size_t at = 0;
    while (at < loop.count && loop.rounds[at].n < n)
        at++;
    if (at < loop.count && loop.rounds[at].n == n)
        return;
    if (loop.count == MOST_ROUNDS)
        fail("the search for switches does not end: a round's launches must follow from n alone");
    memmove(loop.rounds + at + 1, loop.rounds + at, (loop.count++ - at) * sizeof *loop.rounds);
    loop.rounds[at] = (struct round){.n = n};
}

static void add_around(size_t n)
{
    add(n - 1);
    add(n);
    add(n + 1);
}

static void forget_loop(__attribute__((unused)) void *nothing)
{
    loop.started = false;
}

size_t start_sizes(size_t item_size, enum size_plan plan)
{
    memset(&loop, 0, sizeof loop);
    defer(forget_loop, NULL);
    /* Waves pass a large item word by word, which only a real GPU does quickly. */
    loop.plan = plan = item_size > 64 && device.kind & (ON_FIBERS | ON_EMULATOR) ? FEW : plan;
    loop.deferred = deferred_count();
    size_t largest = many(item_size);
    add(0);
    add(1);
    add(largest < 77 ? largest : 77);
    add(largest);
    if (plan == SEARCH) {
        add(2);
        add_around(32);
        add_around(64);
        for (size_t n = 256; n < largest / 2; n *= 4)
            add(n + random_below(n));
    }
    for (size_t n = 256; plan == SWEEP && n <= heavy_or(32768, 8192); n += 256)
        add_around(n);
    for (size_t n = 16384; plan == SWEEP && n < largest; n *= 2)
        add_around(n);
    return 0;
}

/* Between each two sizes that launched differently. Tiles are whole waves, so try those first. */
static void close_in(void)
{
    for (size_t i = loop.count - 1; i > 1; i--) {
        size_t low = loop.rounds[i - 1].n, high = loop.rounds[i].n;
        if (!loop.rounds[i - 1].done || !loop.rounds[i].done ||
            loop.rounds[i - 1].launches == loop.rounds[i].launches)
            continue;
        size_t middle = low + (high - low) / 2,
               whole = (middle + LIKELY_UNIT / 2) / LIKELY_UNIT * LIKELY_UNIT;
        if (high > low + 1) {
            add(whole > low && whole < high ? whole : low % LIKELY_UNIT == 0 ? low + 1 : middle);
            continue;
        }
        loop.first_switch = low;
        if (2 * low < loop.rounds[loop.count - 1].n)
            add_around(2 * low);
        add(low - 1);
    }
}

static struct round *next_round(void)
{
    for (size_t i = 0; i < loop.count; i++)
        if (!loop.rounds[i].done)
            return &loop.rounds[i];
    return NULL;
}

static void end_round(void)
{
    struct round *round = next_round();
    CHECK(round);
    round->done = true;
    /* A second tile may need no further launch, but it needs scratch. */
    round->launches = 2 * (launches() - loop.launches_before) + (jp_scratch_size(ctx) > 0);
    if (round->n == 0)
        loop.modules = modules_fetched();
    SAME(modules_fetched(), loop.modules);
    run_deferred(loop.deferred);
    MUST(jp_trim_scratch(ctx));
    if (has_failed())
        fail("a round failed");
}

bool next_size(size_t *n)
{
    if (loop.started)
        end_round();
    if (!next_round() && loop.plan == SEARCH)
        close_in();
    struct round *round = next_round();
    loop.started = round;
    if (!round)
        return false;
    *n = loop.n = round->n;
    loop.launches_before = launches();
    inputs_end_at_guard = random_below(2);
    return true;
}

size_t first_switch(void)
{
    if (!loop.first_switch)
        fail("the number of launches never changed, so the tile's size is unknown");
    return loop.first_switch;
}

const char *describe_round(void)
{
    static char description[64];
    snprintf(description, sizeof description, "with n = %zu: %s", loop.n, describe_shape());
    return loop.started ? description : describe_shape();
}
