/* The kernels in an entry's code. */
#ifndef CODE_OBJECT_H
#define CODE_OBJECT_H

#include <jansson.h>

#include "cache/entry.h"
#include "lib/base/error.h"

/* Adds each kernel's name and size to a list, and for AMD what it takes of the GPU. Without comgr that fails,
 * but leaves the rest. */
jp_status list_kernels(const struct jpi_entry *entry, json_t *kernels);
jp_status disassemble(const struct jpi_entry *entry, struct jpi_buffer *text);

#endif
