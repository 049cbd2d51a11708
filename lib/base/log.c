#include "lib/base/log.h"

#include <stdio.h>
#include <time.h>

void jpi_log(bool enabled, const char *format, ...)
{
    if (!enabled)
        return;
    struct jpi_buffer line = {0};
    va_list args;
    va_start(args, format);
    jpi_vprint(&line, format, args);
    va_end(args);
    /* One write, so that the lines of threads and ranks do not mix. */
    fprintf(stderr, "jitprim: %s\n", jpi_string(&line));
    jpi_buffer_free(&line);
}

uint64_t jpi_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

double jpi_milliseconds(void)
{
    return (double)jpi_nanoseconds() / 1e6;
}
