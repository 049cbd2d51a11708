/* XXH3, inlined so that the library has no run-time dependency. */
#ifndef JPI_HASH_H
#define JPI_HASH_H

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* With its NUL, so that neighbouring strings cannot run together. */
static inline void jpi_hash_string(XXH3_state_t *state, const char *string)
{
    XXH3_128bits_update(state, string, strlen(string) + 1);
}

#endif
