/* For the files that define the functions of functions.h. There jp_sort is linked as jpi_unrecorded_sort,
 * and record/entry_points.c has the public name. */
#ifndef JPI_UNRECORDED_H
#define JPI_UNRECORDED_H

#include "lib/functions.h"

#define JPI_RENAME(function, ...) \
    __typeof__(jp_##function) jp_##function __asm__("jpi_unrecorded_" #function);
JPI_FUNCTIONS(JPI_RENAME) // NOLINT(readability-redundant-declaration)

#endif
