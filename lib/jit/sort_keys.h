/* The keys that a context has found in comparators. A sort needs to know before it can be described in full.
 */
#ifndef JPI_SORT_KEYS_H
#define JPI_SORT_KEYS_H

#include "lib/jit/source.h"
#include "lib/jit/table.h"

struct jpi_sort_keys {
    struct jpi_known_key *table;
};

/* For a snippet among the description's operators. Only the first time for a description reads it. One that
 * cannot be read has no key, and its compile says why. What this gives lasts until the next call. */
const struct jpi_found_key *jpi_sort_key_of(struct jpi_sort_keys *keys,
                                            const struct jpi_description *description,
                                            const struct jpi_op *less, const struct jpi_target *target,
                                            struct jpi_headers *headers);
void jpi_sort_keys_free(struct jpi_sort_keys *keys);

#endif
