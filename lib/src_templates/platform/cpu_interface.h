/* Plain C, shared with the host library: what the cpu runtime hands to a kernel. */
#pragma once

struct jp_cpu_thread {
    unsigned block, thread;
    void (*barrier)(void);
    /* Waits for the wave, and gives what each of its lanes offered. */
    const unsigned long long *(*exchange)(unsigned long long offered);
    int (*yield)(void);
};

typedef void jp_cpu_kernel(const void *argument, const struct jp_cpu_thread *thread);
