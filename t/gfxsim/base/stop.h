/* Ending the run on something that hardware would punish later, or never. */
#ifndef GFXSIM_STOP_H
#define GFXSIM_STOP_H

#include <stddef.h>

/* Prints the message and exits with EX_SOFTWARE. */
__attribute__((noreturn, format(printf, 1, 2))) void stop(const char *format, ...);

/* Zeroed memory. Stops if there is none. */
__attribute__((returns_nonnull)) void *allocate(size_t bytes);
__attribute__((returns_nonnull)) void *duplicate(const void *from, size_t bytes);

#endif
