#include "tools/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include "tools/command.h"

enum { BAR_WIDTH = 40 };

static unsigned long jobs;
static bool is_drawn;

bool take_jobs(const char *value)
{
    return take_number("jobs", value, MOST_JOBS, &jobs);
}

void run_in_parallel(void *(*work)(void *), void *argument, size_t most)
{
    cpu_set_t cores;
    if (!jobs)
        jobs = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    pthread_t threads[MOST_JOBS];
    size_t started = 0;
    while (started + 1 < jobs && started + 1 < most &&
           pthread_create(&threads[started], NULL, work, argument) == 0)
        started++;
    work(argument);
    while (started)
        pthread_join(threads[--started], NULL);
}

void draw_progress(size_t done, size_t total, const char *doing)
{
    if (!total || !(is_drawn = isatty(STDERR_FILENO)))
        return;
    fputs("\r[", stderr);
    for (size_t i = 0; i < BAR_WIDTH; i++)
        fputc(i < done * BAR_WIDTH / total ? '#' : '-', stderr);
    fprintf(stderr, "] %zu/%zu %s\033[K", done, total, doing);
}

void erase_progress(void)
{
    if (is_drawn)
        fputs("\r\033[K", stderr);
    is_drawn = false;
}
