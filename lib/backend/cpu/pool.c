/* A kernel's phases follow each other within microseconds, so threads watch for the next run for a while
 * before they sleep, and join or leave one without a lock. */
#include "lib/backend/cpu/pool.h"

#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "lib/backend/cpu/quota.h"
#include "lib/backend/once.h"
#include "lib/base/environment.h"
#include "lib/base/log.h"
#include "lib/base/thread.h"

enum { MOST_THREADS = 1024, CACHE_LINE_BYTES = 128, WOKEN_BY_EACH = 4 };
enum { WATCHING_NANOSECONDS = 50000 };

static unsigned thread_limit;

/* Small enough to change at once. */
struct run {
    _Alignas(uint64_t) uint32_t number;
    uint16_t open_seats; /* seats 1 to this may join */
    uint16_t working;
};

static struct pool {
    _Atomic struct run run;
    jpi_pool_work *work;
    void *job;
    atomic_bool is_taken; /* its taker may start a run, and threads */
    unsigned started;
} pool;

/* Seat 0 is for whoever has taken the pool. */
static struct seat {
    _Alignas(CACHE_LINE_BYTES) atomic_bool is_asleep;
    sem_t woken;
} seats[MOST_THREADS];

/* A child of fork has none of the threads. */
static void forget_threads(void)
{
    memset(&pool, 0, sizeof pool);
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget_threads);
}

static jp_status configure(void)
{
    const char *setting = jpi_environment("JITPRIM_CPU_THREADS", NULL);
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : MOST_THREADS;
    if (!setting) {
        count = jpi_cores_within_quota(count);
    } else {
        char *end;
        count = strtol(setting, &end, 10);
        if (*end || count < 1 || count > MOST_THREADS)
            return jpi_fail(JP_ERROR_ARGUMENT, "JITPRIM_CPU_THREADS is '%s'; give a number from 1 to %d",
                            setting, MOST_THREADS);
    }
    thread_limit = count;
    return JP_OK;
}

jp_status jpi_pool_configure(unsigned *threads)
{
    static struct jpi_once configured = JPI_ONCE_INIT;
    jp_status status = jpi_once(&configured, configure);
    *threads = thread_limit;
    return status;
}

unsigned jpi_pool_threads(void)
{
    return thread_limit;
}

static void wake(unsigned seat)
{
    if (atomic_exchange(&seats[seat].is_asleep, false))
        sem_post(&seats[seat].woken);
}

/* Threads wake each other as a tree, so that the caller's cost does not grow with their number. */
static void wake_next(unsigned seat, unsigned open_seats)
{
    for (unsigned next = seat * WOKEN_BY_EACH + 1; next <= (seat + 1) * WOKEN_BY_EACH && next <= open_seats;
         next++)
        wake(next);
}

/* The caller waits for all to leave, and the others for a run that is new to them. */
static bool is_awaited(struct run run, unsigned seat, uint32_t joined)
{
    return seat == 0 ? run.working == 0 : seat <= run.open_seats && run.number != joined;
}

static struct run await(unsigned seat, uint32_t joined)
{
    for (uint64_t since = jpi_nanoseconds();; sched_yield()) {
        struct run run = pool.run;
        if (is_awaited(run, seat, joined))
            return run;
        if (jpi_nanoseconds() - since < WATCHING_NANOSECONDS)
            continue;
        seats[seat].is_asleep = true;
        if (is_awaited(pool.run, seat, joined))
            wake(seat);
        while (sem_wait(&seats[seat].woken) != 0) /* the caller's thread takes signals */
            ;
        since = jpi_nanoseconds();
    }
}

static void leave(void)
{
    struct run run = pool.run;
    while (!atomic_compare_exchange_weak(&pool.run, &run,
                                         ((struct run){run.number, run.open_seats, run.working - 1})))
        ;
    if (run.working == 1 && run.open_seats == 0)
        wake(0);
}

static void *serve(void *own)
{
    unsigned seat = (struct seat *)own - seats;
    for (uint32_t joined = 0;;) {
        struct run run = await(seat, joined);
        if (!atomic_compare_exchange_strong(&pool.run, &run,
                                            ((struct run){run.number, run.open_seats, run.working + 1})))
            continue;
        joined = run.number;
        wake_next(seat, run.open_seats);
        pool.work(pool.job, seat);
        leave();
    }
    return NULL;
}

static void prepare_seat(unsigned seat)
{
    seats[seat].is_asleep = false;
    sem_init(&seats[seat].woken, 0, 0);
}

/* Fewer threads than asked for only cost time. */
static void start_threads(unsigned count)
{
    for (pthread_t thread; pool.started < count; pool.started++) {
        if (pool.started == 0)
            prepare_seat(0);
        prepare_seat(pool.started + 1);
        if (!jpi_start_thread(&thread, serve, &seats[pool.started + 1]))
            return;
        pthread_detach(thread);
    }
}

unsigned jpi_pool_start(void)
{
    /* If it is taken, they are being started, or have been. */
    if (!atomic_exchange(&pool.is_taken, true)) {
        start_threads(thread_limit - 1);
        pool.is_taken = false;
    }
    return thread_limit;
}

void jpi_pool_run(unsigned most, jpi_pool_work *work, void *job)
{
    unsigned threads = most < thread_limit ? most : thread_limit;
    if (threads <= 1 || atomic_exchange(&pool.is_taken, true)) {
        work(job, 0);
        return;
    }
    start_threads(threads - 1); /* after a fork */
    pool.work = work;
    pool.job = job;
    struct run run = pool.run;
    run = (struct run){run.number + 1, threads - 1 < pool.started ? threads - 1 : pool.started, 0};
    pool.run = run;
    wake_next(0, run.open_seats);

    work(job, 0);
    while (!atomic_compare_exchange_weak(&pool.run, &run, ((struct run){run.number, 0, run.working})))
        ;
    await(0, 0);
    pool.is_taken = false;
}
