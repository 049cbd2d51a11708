/* Plain C, shared with the host library: what the cpu runtime hands to a kernel. */
#pragma once

struct jp_cpu_thread {
    unsigned block, thread; /* flat, with x fastest */
    unsigned grid[3];
    unsigned seat;     /* of the host's thread, among those that run the launch */
    unsigned is_alone; /* no other thread takes tasks beside it */
    void (*barrier)(void);
    /* Waits for the wave's lanes that are `among` the mask, and gives what each offered. */
    const unsigned long long *(*exchange)(unsigned long long offered, unsigned long long among);
    /* Waits until no lane of the wave is at a lower place, and gives a mask of those that are at this one. */
    unsigned long long (*gather)(unsigned long long place);
    int (*yield)(void);
};

typedef void jp_cpu_task(const void *job, unsigned long index);

/* A module's variable jp_module. It stands in for thread-local variables, which the C library would allocate
 * in whichever call a thread first ran the module. */
struct jp_cpu_module {
    /* For one block. The module sets these as it loads, and the runtime then rounds the size up. */
    unsigned long shared_bytes, shared_align;
    char *shared; /* that many bytes for each seat */
    const struct jp_cpu_thread *(*running)(void);
    unsigned seats;
    /* Runs tasks 0 to count - 1 on the pool, and waits for them. If they `may_be_quick`, the first runs alone
     * and is timed, and other threads are woken only if that pays. */
    void (*run_tasks)(jp_cpu_task *task, const void *job, unsigned long count, int may_be_quick);
};

typedef void jp_cpu_kernel(const void *argument);
