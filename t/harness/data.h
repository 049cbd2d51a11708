/* Inputs, seeded by the test's name and $JITPRIM_TEST_SEED. They come from room(). */
#ifndef HARNESS_DATA_H
#define HARNESS_DATA_H

#include <jitprim.h>

void seed_random(uint64_t seed);
uint64_t random_below(uint64_t limit);
void *random_items(const jp_type *type, size_t n); /* any bits that the type allows, NaNs included */
/* Items on which the operator ("sum", "min" ...) is exact in any grouping, and does not saturate early. */
void *random_operands(const jp_type *type, size_t n, const char *op);
float *mixed_magnitudes(size_t n); /* whose sum depends on the grouping */
uint32_t *random_permutation(size_t n);
uint32_t *counted(uint32_t first, size_t n);
void *repeated(const jp_type *type, const void *item, size_t n);
/* Numbers or pointers that are not zero where `set`, often by a single bit. Floats have both zeros, and NaN.
 */
void *as_flags(const jp_type *type, const bool *set, size_t n);

#endif
