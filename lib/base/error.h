/* The message behind jp_last_error. */
#ifndef JPI_ERROR_H
#define JPI_ERROR_H

#include "jitprim.h"
#include "lib/base/buffer.h"

/* The arguments may include jp_last_error() itself, to put words in front of it. */
JPI_PRINTF(1) void jpi_set_error(const char *format, ...);

/* Around work that may fail on the way and still succeed, which must leave the caller's last message valid.
 * The second takes what the first gave, and gives the status. */
char *jpi_set_error_aside(void);
jp_status jpi_restore_error_if_ok(char *message, jp_status status);

/* Records the message and gives the status, so that a failure is one statement. */
#define jpi_fail(status, ...) (jpi_set_error(__VA_ARGS__), (status))
#define jpi_out_of_memory() jpi_fail(JP_ERROR_MEMORY, "the host is out of memory")

/* Puts the public function's name in front of a failure's message. */
static inline jp_status jpi_report(const char *function, jp_status status)
{
    return status ? jpi_fail(status, "%s: %s", function, jp_last_error()) : JP_OK;
}

#endif
