/* Inputs whose length is on the device. */
#ifndef HARNESS_COUNTS_H
#define HARNESS_COUNTS_H

#include "buffers.h"

/* Room for `capacity` items, of which the first `count` are there. On the CPU modes a read of the rest
 * crashes. Elsewhere they are junk. */
jp_view partly_filled(const jp_type *type, const void *items, size_t count, size_t capacity);
jp_view count_on_device(size_t count); /* a u32 */
/* jp_counted of those two. */
jp_view counted_input(const jp_type *type, const void *items, size_t count, size_t capacity);

/* 0, 1, a partial wave, a half, one short and all. Each round frees what it made. */
#define FOR_COUNTS(count, capacity) \
    for (size_t count##_round = 0, count##_deferred = deferred_count(), count; \
         run_deferred(count##_deferred), pick_count(&count, count##_round, capacity); count##_round++)
bool pick_count(size_t *count, size_t round, size_t capacity);

#endif
