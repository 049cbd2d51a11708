#ifndef JPI_ENVIRONMENT_H
#define JPI_ENVIRONMENT_H

#include <stdlib.h>

/* An empty variable counts as unset. Several name code to run, so a setuid program sees none. */
static inline const char *jpi_environment(const char *name, const char *otherwise)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : otherwise;
}

#endif
