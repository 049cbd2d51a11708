/* Which of so many keys or bins each item has, and inputs of those that may be counted. */
#ifndef HARNESS_LABELS_H
#define HARNESS_LABELS_H

#include <jitprim.h>

enum spread { EVEN, ZIPF, ONE_REPEATED, RISING, SPREAD_COUNT };

/* Below `count`, unless that is 0. They come from room(). */
uint32_t *random_labels(size_t n, size_t count, enum spread spread);

/* What a call is given as its n. For counted inputs it is the count, or up to `most` more. */
struct extent {
    size_t count, capacity;
    bool is_counted;
};
struct extent random_extent(size_t count, bool is_counted, size_t most);
jp_view input_of(const jp_type *type, const void *items, struct extent extent);

#endif
