/* User types of any size, and an operator that catches wrong order, wrong neighbours and junk. */
#ifndef HARNESS_INTERVALS_H
#define HARNESS_INTERVALS_H

#include <jitprim.h>

const jp_type *blob_type(size_t bytes, size_t align); /* `blob`, with a member `bytes` */

/* `interval`, in 32-bit words: its start, its end, and then multiples of its length. */
const jp_type *interval_type(size_t bytes);
void *unit_intervals(const jp_type *type, size_t n);   /* (i, i + 1) */
void *joined_intervals(const jp_type *type, size_t n); /* (0, i + 1) */
/* An init for any segment: it meets whatever is on its right, and marks the result as `opened`. */
void *opening_interval(const jp_type *type);
void set_interval(const jp_type *type, void *item, size_t start, size_t end, bool opened);
/* Fails the test if it is ever given two intervals that do not meet, even for a result that is dropped. */
jp_op join_intervals(void);

#endif
