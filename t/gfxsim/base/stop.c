#include "stop.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sysexits.h>
#include <unistd.h>

void stop(const char *format, ...)
{
    va_list args;
    fflush(stdout);
    va_start(args, format);
    fputs("gfxsim: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    /* Exit handlers would call back into the runtime, whose lock is held. */
    _exit(EX_SOFTWARE);
}

void *allocate(size_t bytes)
{
    void *memory = calloc(1, bytes ? bytes : 1);
    if (!memory)
        stop("the host has no room for %zu bytes", bytes);
    return memory;
}

void *duplicate(const void *from, size_t bytes)
{
    return memcpy(allocate(bytes), from, bytes);
}
