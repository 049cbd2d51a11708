/* Work on several threads, and a progress bar for it. */
#ifndef PARALLEL_H
#define PARALLEL_H

#include <stdbool.h>
#include <stddef.h>

enum { MOST_JOBS = 1024 };

bool take_jobs(const char *value); /* of --jobs; false after complaining */
/* Runs `work` on this thread and others: as many as --jobs says or there are cores, but at most `most`. */
void run_in_parallel(void *(*work)(void *), void *argument, size_t most);

/* On standard error, if that is a terminal. */
void draw_progress(size_t done, size_t total, const char *doing);
void erase_progress(void);

#endif
