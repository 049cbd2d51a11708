/* JITPRIM_RECORD: a file of the calls that a program made. docs/command.md gives the format. */
#ifndef JPI_RECORD_H
#define JPI_RECORD_H

#include "lib/api/functions.h"
#include "lib/base/error.h"

/* After a call. `arguments` has the address of each. */
void jpi_record(jp_context *ctx, jp_status status, const struct jpi_function *function,
                const void *const *arguments);

/* ---- write_call.c ---- */

void jpi_write_call(struct jpi_buffer *line, const jp_context *ctx, const struct jpi_function *function,
                    const void *const *arguments);

#endif
