/* The vector levels of this kind of processor. A processor runs the code of its own level and of all below.
 */
#ifndef JPI_CPU_LEVELS_H
#define JPI_CPU_LEVELS_H

#include "lib/base/error.h"

struct jpi_cpu_level {
    const char *name;  /* the target's */
    const char *flags; /* the compiler's, with spaces between */
};

enum { JPI_MOST_CPU_LEVELS = 4 };

/* From the lowest up, until one with no name. */
extern const struct jpi_cpu_level jpi_cpu_levels[JPI_MOST_CPU_LEVELS + 1];

const struct jpi_cpu_level *jpi_cpu_level_named(const char *name); /* or NULL */
/* This processor's, or $JITPRIM_CPU_LEVEL if that is lower. */
jp_status jpi_choose_cpu_level(const struct jpi_cpu_level **level);

#endif
