/* The scratch that huge calls take. Reserving touches no memory, so addresses need nothing behind them. */
#ifndef HARNESS_PRETEND_H
#define HARNESS_PRETEND_H

#include "checks.h"

void start_pretending(void); /* turns reserving on, with an allocator that only pretends */

/* So that a test can build the same call on either. */
typedef jp_view make_array(const jp_type *type, size_t n);
make_array real_array; /* an output */
make_array pretend_array;

size_t pretend_count(size_t item_size); /* gigabytes of them, and a count that fits an i32 */

/* Under 2% of the input's bytes, with the 16 MiB that every cap allows on top. */
#define TAKES_LITTLE_SCRATCH(call, input_bytes) \
    (start_pretending(), MUST(call), check_little_scratch(HERE, input_bytes))
void check_little_scratch(const char *where, size_t input_bytes);

#endif
