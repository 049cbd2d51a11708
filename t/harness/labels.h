/* Which of so many keys or bins each item has. */
#ifndef HARNESS_LABELS_H
#define HARNESS_LABELS_H

#include <stddef.h>
#include <stdint.h>

enum spread { EVEN, ZIPF, ONE_REPEATED, RISING, SPREAD_COUNT };

/* Below `count`, unless that is 0. They come from room(). */
uint32_t *random_labels(size_t n, size_t count, enum spread spread);

#endif
