/* A fiber runs until it must wait for its wave or its block, and a wave runs as far as it can before the
 * next one starts. So a missing barrier shows as a wrong result. */
#undef _FORTIFY_SOURCE /* whose longjmp refuses to change stacks */
#include "lib/backend/cpu/fibers.h"

#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { MOST_THREADS = 1024, MOST_LANES = 64, STACK_BYTES = 1 << 20, GUARD_BYTES = 64 << 10 };

enum state { READY, AT_EXCHANGE, GATHERING, AT_BARRIER, DONE };

/* Changing a ucontext makes a system call, so that only starts a fiber. */
struct place {
    ucontext_t start;
    jmp_buf latest;
    bool started;
};

struct fiber {
    struct place place;
    char *stack;
    unsigned long long offered;
    unsigned long long meeting; /* an exchange's lanes; a gathering's place, and then its lanes */
    enum state state;
};

struct jpi_fibers {
    struct jp_cpu_thread shown; /* what the kernel sees; `thread` is the running fiber */
    const struct jpi_launch *launch;
    unsigned wave_size, prepared;
    struct place caller;
    unsigned long long exchanged[MOST_LANES];
    struct fiber all[MOST_THREADS];
};

static pthread_once_t key_made = PTHREAD_ONCE_INIT;
static pthread_key_t key;
static _Thread_local struct jpi_fibers *running;

static void free_fibers(void *pointer)
{
    struct jpi_fibers *fibers = pointer;
    for (unsigned i = 0; i < fibers->prepared; i++)
        munmap(fibers->all[i].stack, STACK_BYTES);
    free(fibers);
}

static void make_key(void)
{
    pthread_key_create(&key, free_fibers);
}

/* Makes the block's fibers that are in `state` ready, and gives the first of them, or the block's size. */
static unsigned wake_block(struct jpi_fibers *fibers, enum state state)
{
    unsigned woken = fibers->launch->threads;
    for (unsigned i = woken; i-- > 0;) {
        if (fibers->all[i].state == state) {
            fibers->all[i].state = READY;
            woken = i;
        }
    }
    return woken;
}

static uint64_t lanes_at(const struct fiber *wave, unsigned lanes, enum state state,
                         const struct fiber *meeting_with)
{
    uint64_t mask = 0;
    for (unsigned lane = 0; lane < lanes; lane++)
        if (wave[lane].state == state && (!meeting_with || wave[lane].meeting == meeting_with->meeting))
            mask |= UINT64_C(1) << lane;
    return mask;
}

/* An exchange that all its lanes have reached goes first. Then comes the gathering at the lowest place,
 * since a GPU finishes a branch before it goes on below. */
static uint64_t lanes_to_wake(const struct fiber *wave, unsigned lanes)
{
    uint64_t alive = ~lanes_at(wave, lanes, DONE, NULL) & UINT64_MAX >> (64 - lanes);
    uint64_t exchanging = lanes_at(wave, lanes, AT_EXCHANGE, NULL);
    for (uint64_t left = exchanging, together; left; left &= ~together) {
        const struct fiber *first = &wave[__builtin_ctzll(left)];
        together = lanes_at(wave, lanes, AT_EXCHANGE, first);
        if (!(first->meeting & alive & ~together))
            return together;
    }
    const struct fiber *earliest = NULL;
    for (unsigned lane = 0; lane < lanes; lane++)
        if (wave[lane].state == GATHERING && (!earliest || wave[lane].meeting < earliest->meeting))
            earliest = &wave[lane];
    return earliest ? lanes_at(wave, lanes, GATHERING, earliest) : exchanging;
}

/* Gives the first fiber that it woke, or `end`. */
static unsigned wake_lanes(struct jpi_fibers *fibers, unsigned first, unsigned end)
{
    uint64_t woken = lanes_to_wake(&fibers->all[first], end - first);
    for (unsigned lane = 0; lane < fibers->wave_size; lane++) {
        struct fiber *fiber = &fibers->all[first + lane];
        fibers->exchanged[lane] = woken >> lane & 1 ? fiber->offered : 0;
        if (woken >> lane & 1) {
            fiber->state = READY;
            fiber->meeting = woken;
        }
    }
    return woken ? first + __builtin_ctzll(woken) : end;
}

static unsigned first_ready(const struct jpi_fibers *fibers, unsigned first, unsigned end)
{
    while (first < end && fibers->all[first].state != READY)
        first++;
    return first;
}

/* Gives the block's size when all are done. */
static unsigned next_fiber(struct jpi_fibers *fibers, unsigned current)
{
    unsigned threads = fibers->launch->threads, wave = current - current % fibers->wave_size;
    unsigned wave_end = wave + fibers->wave_size < threads ? wave + fibers->wave_size : threads;
    unsigned next = first_ready(fibers, current + 1, wave_end);
    if (next == wave_end)
        next = wake_lanes(fibers, wave, wave_end);
    if (next == wave_end)
        next = first_ready(fibers, wave_end, threads);
    return next < threads ? next : wake_block(fibers, AT_BARRIER);
}

static void go(struct place *from, struct place *to)
{
#if defined(__SANITIZE_ADDRESS__) || \
    defined(__SANITIZE_THREAD__) /* which take a longjmp to stay on one stack */
    swapcontext(&from->start, &to->start);
#else
    from->started = true;
    if (_setjmp(from->latest))
        return;
    if (to->started)
        _longjmp(to->latest, 1);
    setcontext(&to->start);
#endif
}

static void stop(struct jpi_fibers *fibers, enum state state)
{
    unsigned current = fibers->shown.thread;
    fibers->all[current].state = state;
    unsigned next = fibers->shown.thread = next_fiber(fibers, current);
    if (next != current)
        go(&fibers->all[current].place,
           next < fibers->launch->threads ? &fibers->all[next].place : &fibers->caller);
}

static void barrier(void)
{
    stop(running, AT_BARRIER);
}

static const unsigned long long *exchange(unsigned long long offered, unsigned long long among)
{
    struct jpi_fibers *fibers = running;
    struct fiber *own = &fibers->all[fibers->shown.thread];
    own->offered = offered;
    own->meeting = among;
    stop(fibers, AT_EXCHANGE);
    return fibers->exchanged;
}

static unsigned long long gather(unsigned long long place)
{
    struct fiber *own = &running->all[running->shown.thread];
    own->meeting = place;
    stop(running, GATHERING);
    return own->meeting;
}

/* A fiber lives as long as its thread, and serves one block after another. */
static void serve_blocks(void)
{
    for (;;) {
        ((jp_cpu_kernel *)running->launch->kernel)(running->launch->argument);
        stop(running, DONE);
    }
}

static bool make_fiber(struct fiber *fiber)
{
    fiber->stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (fiber->stack == MAP_FAILED)
        return false;
    mprotect(fiber->stack, GUARD_BYTES, PROT_NONE);
    getcontext(&fiber->place.start);
    fiber->place.start.uc_stack =
        (stack_t){.ss_sp = fiber->stack + GUARD_BYTES, .ss_size = STACK_BYTES - GUARD_BYTES};
    makecontext(&fiber->place.start, serve_blocks, 0);
    return true;
}

struct jpi_fibers *jpi_fibers_prepare(unsigned threads)
{
    if (!running) {
        pthread_once(&key_made, make_key);
        running = calloc(1, sizeof *running);
        if (!running)
            return NULL;
        running->shown = (struct jp_cpu_thread){
            .barrier = barrier, .exchange = exchange, .gather = gather, .yield = sched_yield};
        pthread_setspecific(key, running);
    }
    for (; running->prepared < threads; running->prepared++)
        if (!make_fiber(&running->all[running->prepared]))
            return NULL;
    return running;
}

struct jp_cpu_thread *jpi_fibers_thread(struct jpi_fibers *fibers)
{
    return &fibers->shown;
}

void jpi_fibers_run_block(struct jpi_fibers *fibers, const struct jpi_launch *launch, unsigned block,
                          unsigned wave_size)
{
    fibers->launch = launch;
    fibers->wave_size = wave_size;
    fibers->shown.block = block;
    fibers->shown.thread = 0;
    memcpy(fibers->shown.grid, &launch->grid, sizeof fibers->shown.grid);
    wake_block(fibers, DONE);
    go(&fibers->caller, &fibers->all[0].place);
}
