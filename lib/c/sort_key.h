/* Comparators that only compare keys: k(a) < k(b) for a pure k, and chains of such as tie-breaks. */
#ifndef JPI_C_SORT_KEY_H
#define JPI_C_SORT_KEY_H

#include "lib/c/tree.h"

enum { JPI_C_MOST_KEY_BITS = 64 };

/* All the keys together, as one unsigned number that orders the items as the comparator does. */
struct jpi_c_sort_key {
    unsigned bits, fields;
    bool is_item, descending; /* the only key is the item itself, which is a number, in that direction */
    bool is_costly;           /* it looks something up, or takes long to work out */
    bool may_vary;            /* it may read padding, which a copy of the item need not keep */
};

struct jpi_c_comparator {
    struct jpi_c_symbol
        *function; /* takes the addresses of two items and of any state, and has been reached */
    const struct jpi_c_type *item, *state; /* the second is NULL unless it is bound by value */
    bool negated;
    bool item_is_number; /* and no enum or typedef of the caller's */
};

/* Makes the key the body of `function`, which takes the addresses of an item and of any state. Where there is
 * none it fails, with a cause that follows "the comparator" if the status is JP_ERROR_UNSUPPORTED. */
struct jpi_c_sort_key jpi_c_find_sort_key(struct jpi_c_program *program, struct jpi_c_comparator comparator,
                                          struct jpi_c_symbol *function);

#endif
