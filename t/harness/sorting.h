/* What the tests of the sorts and merges share. */
#ifndef HARNESS_SORTING_H
#define HARNESS_SORTING_H

#include "harness.h"

/* An order as a call takes it, and the same as numbers inside the key for the reference. */
struct order {
    const jp_type *key;
    jp_op less;
    bool by_bits; /* a radix sort with `options`, which has no use for `less` */
    struct field {
        const jp_type *type;
        size_t offset;
    } fields[4];              /* the most significant first */
    jp_radix_options options; /* the reference takes its direction and bits from here */
};

struct order by_number(const jp_type *type, bool descending);
struct order by_bits(const jp_type *type, unsigned begin, unsigned end, bool descending);
/* A radix sort of a blob_type. The fields end at `most`, or at one with no type. */
struct order by_fields(const jp_type *blob, const struct field *fields, size_t most);
/* These two have a comparator in which a sort finds no key, and many ties between keys that differ. */
struct order by_top_byte(void); /* of a u32 */
struct order by_last_byte(size_t bytes, size_t align);

/* Random numbers, with the type's extremes and many ties among them. */
void *awkward_keys(const jp_type *type, size_t n);
uint32_t *stable_order(const struct order *order, const void *keys, size_t n);
void *in_order(const struct order *order, const void *keys, size_t n);

/* Calls the sort that the arguments ask for. `values` and `layout` may be NULL. */
jp_status run_sort(const struct order *order, jp_view keys, const jp_view *values, jp_view out_keys,
                   const jp_view *out_values, size_t n, const struct layout *layout);

enum { KEYS_IN_PLACE = 1, VALUES_IN_PLACE = 2 };
int any_places(void);
/* Sorts the keys, with random values unless `value` is NULL, and checks all of both outputs. */
void check_sorting(const struct order *order, const void *keys, const jp_type *value, size_t n,
                   const struct layout *layout, int in_place);
/* The same, with n on the device. The layout's spans may reach past it. */
void check_counted_sorting(const struct order *order, const void *keys, const jp_type *value, size_t n,
                           size_t capacity, const struct layout *layout, int in_place);

/* A comparator of floats that is no strict weak order. It makes `switches`, two u32: the first picks a < b on
 * NaNs, a <= b, always true, or answers at random. The second is set if it sees what marked_keys cannot give.
 */
enum { BAD_COMPARATORS = 4 };
jp_op bad_comparator(jp_view *switches);
float *marked_keys(size_t n);                                       /* of which many are NaN */
void check_permutation(jp_view array, const void *items, size_t n); /* of 4-byte items */

#endif
