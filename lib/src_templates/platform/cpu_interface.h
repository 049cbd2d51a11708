/* Plain C, shared with the host library: what the cpu runtime hands to a kernel. */
#pragma once

struct jp_cpu_thread {
    unsigned block, thread; /* flat, with x fastest */
    unsigned grid[3];
    void (*barrier)(void);
    /* Waits for the wave's lanes that are `among` the mask, and gives what each offered. */
    const unsigned long long *(*exchange)(unsigned long long offered, unsigned long long among);
    /* Waits until no lane of the wave is at a lower place, and gives a mask of those that are at this one. */
    unsigned long long (*gather)(unsigned long long place);
    int (*yield)(void);
};

typedef void jp_cpu_kernel(const void *argument, const struct jp_cpu_thread *thread);
