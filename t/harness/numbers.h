/* Plain C references for the built-in types and operators. Results come from room(). */
#ifndef HARNESS_NUMBERS_H
#define HARNESS_NUMBERS_H

#include <jitprim.h>

typedef __int128 i128;
typedef unsigned __int128 u128;

extern const struct number {
    const char *name;
    const jp_type *type;
    enum { BOOLEAN, SIGNED, UNSIGNED, FLOAT } kind;
    int fraction_bits;
} numbers[15];
const struct number *number_of(const jp_type *type);
bool is_float(const jp_type *type); /* of any type */

void *item_at(const jp_type *type, const void *items, size_t i);
double real_at(const jp_type *type, const void *items, size_t i);
void set_real(const jp_type *type, void *items, size_t i, double value); /* rounds to nearest */
void *reals(const jp_type *type, const double *values, size_t n);
#define REALS(type, ...) reals(type, (double[]){__VA_ARGS__}, COUNT(((double[]){__VA_ARGS__})))

void *converted(const jp_type *to, const jp_type *from, const void *items, size_t n);
/* The n + 1 running totals, from `init` or else the identity: an exclusive scan, and then the reduction. */
void *running_totals(const jp_type *type, const void *items, size_t n, const char *op, const void *init);
/* Where each item of a stable sort comes from. NaNs rank above infinity, and the zeros tie. */
uint32_t *sorting_order(const jp_type *type, const void *keys, size_t n, bool descending);
void *gathered(const jp_type *type, const void *items, const uint32_t *indices, size_t n);

#endif
