#include "lib/backend/cpu/launch.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "lib/backend/cpu/fibers.h"
#include "lib/backend/cpu/pool.h"
#include "lib/backend/once.h"
#include "lib/base/float_mode.h"
#include "lib/base/log.h"
#include "lib/base/sizes.h"

/* Each fiber's stack takes two of the process's limited memory mappings. */
enum { MOST_THREADS_WITH_FIBERS = 16 };

/* About what it takes to wake a thread and to move its share into its cache. */
enum { LEAST_NANOSECONDS_TO_A_THREAD = 25000 };

/* Not a thread-local variable: where this library is loaded by dlopen, a thread's first use of one allocates.
 */
static pthread_key_t running_key;

static jp_status make_key(void)
{
    return pthread_key_create(&running_key, NULL) ? jpi_out_of_memory() : JP_OK;
}

jp_status jpi_prepare_launches(void)
{
    static struct jpi_once key_made = JPI_ONCE_INIT;
    return jpi_once(&key_made, make_key);
}

const struct jp_cpu_thread *jpi_running_thread(void)
{
    return pthread_getspecific(running_key);
}

/* Gives false if memory has run out. */
static bool take_seat(struct jp_cpu_thread *thread, unsigned seat)
{
    thread->seat = seat;
    return pthread_setspecific(running_key, thread) == 0;
}

struct tasks {
    jp_cpu_task *task;
    const void *job;
    uint64_t count;
    _Atomic uint64_t taken;
};

static void take_tasks(void *pointer, unsigned seat)
{
    struct tasks *tasks = pointer;
    struct jp_cpu_thread thread = {.yield = sched_yield};
    if (!take_seat(&thread, seat))
        return;
    struct jpi_float_mode before = jpi_use_default_float_mode();
    for (uint64_t index; (index = atomic_fetch_add(&tasks->taken, 1)) < tasks->count;)
        tasks->task(tasks->job, index);
    jpi_restore_float_mode(before);
}

void jpi_run_tasks(jp_cpu_task *task, const void *job, unsigned long count, int may_be_quick)
{
    uint64_t done = 0, threads = jpi_min(count, jpi_pool_threads());
    if (may_be_quick && threads > 1) {
        uint64_t started = jpi_nanoseconds();
        task(job, done++);
        uint64_t left = (jpi_nanoseconds() - started) * (count - done);
        threads = jpi_min(jpi_min(threads, count - done), left / LEAST_NANOSECONDS_TO_A_THREAD);
    }
    if (threads <= 1) {
        while (done < count)
            task(job, done++);
        return;
    }
    const struct jp_cpu_thread *kernels = jpi_running_thread();
    struct tasks tasks = {task, job, count, done};
    jpi_pool_run(threads, take_tasks, &tasks);
    pthread_setspecific(running_key, kernels);
}

struct blocks {
    const struct jpi_launch *launch;
    uint64_t count;
    _Atomic uint64_t taken;
};

static void run_plain_blocks(struct blocks *blocks, unsigned seat)
{
    struct jp_cpu_thread thread = {.is_alone = blocks->count == 1, .yield = sched_yield};
    if (!take_seat(&thread, seat))
        return;
    for (uint64_t block; (block = atomic_fetch_add(&blocks->taken, 1)) < blocks->count;) {
        thread.block = block;
        ((jp_cpu_kernel *)blocks->launch->kernel)(blocks->launch->argument);
    }
}

/* Last block first: a kernel that trusts the order of blocks then fails here, not on someone's GPU. */
static void run_fiber_blocks(struct blocks *blocks, unsigned seat)
{
    struct jpi_fibers *fibers = jpi_fibers_prepare(blocks->launch->threads);
    if (!fibers || !take_seat(jpi_fibers_thread(fibers), seat))
        return;
    for (uint64_t taken; (taken = atomic_fetch_add(&blocks->taken, 1)) < blocks->count;)
        jpi_fibers_run_block(fibers, blocks->launch, blocks->count - 1 - taken, blocks->launch->wave_size);
}

static void run_blocks(void *pointer, unsigned seat)
{
    struct blocks *blocks = pointer;
    struct jpi_float_mode callers = jpi_use_default_float_mode();
    if (blocks->launch->wave_size == 1)
        run_plain_blocks(blocks, seat);
    else
        run_fiber_blocks(blocks, seat);
    jpi_restore_float_mode(callers);
}

jp_status jpi_cpu_launch(struct jpi_device *device, const struct jpi_launch *launch)
{
    (void)device;
    struct blocks blocks = {launch, jpi_volume(launch->grid), 0};
    bool limited = launch->wave_size > 1 && blocks.count > MOST_THREADS_WITH_FIBERS;
    jpi_pool_run(limited ? MOST_THREADS_WITH_FIBERS : blocks.count, run_blocks, &blocks);
    return blocks.taken < blocks.count ? jpi_out_of_memory() : JP_OK;
}
