#ifndef JPI_LOG_H
#define JPI_LOG_H

#include "lib/base/buffer.h"

JPI_PRINTF(2) void jpi_log(bool enabled, const char *format, ...); /* one line on standard error */
double jpi_milliseconds(void);

#endif
