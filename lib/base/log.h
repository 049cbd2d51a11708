#ifndef JPI_LOG_H
#define JPI_LOG_H

#include <stdint.h>

#include "lib/base/buffer.h"

JPI_PRINTF(2) void jpi_log(bool enabled, const char *format, ...); /* one line on standard error */

/* A warm call may use only the first: work on floats would trip the caller's traps, or raise its flags. */
uint64_t jpi_nanoseconds(void);
double jpi_milliseconds(void);

#endif
