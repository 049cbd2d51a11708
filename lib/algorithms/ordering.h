/* The comparator of a sort, a merge or a search. */
#ifndef JPI_ORDERING_H
#define JPI_ORDERING_H

#include "lib/call/call.h"

/* The argument `less`. Templates use it through thread/ordering.h. */
const struct jpi_op *jpi_read_ordering(struct jpi_call *call, const jp_op *less, const struct jpi_type *left,
                                       const struct jpi_type *right);

/* The bytes of a real number, or of all those in a zip with no struct; else 0. */
size_t jpi_bytes_of_numbers(const struct jpi_type *type);

/* An ordering of items of one type, as numbers that can be taken from each. */
struct jpi_keyed_ordering {
    enum jpi_keys {
        JPI_NO_KEYS,
        JPI_NUMBER_KEYS,    /* `less` is JP_LESS or JP_GREATER on numbers */
        JPI_ZIP_KEYS,       /* the same on zips */
        JPI_COMPARATOR_KEYS /* in a snippet */
    } keys;
    const struct jpi_op *less;
    size_t bytes;
    bool is_costly;       /* a key is looked up, or takes long to work out */
    bool may_vary;        /* from one copy of an item to another */
    const char *obstacle; /* to having keys; it follows "the comparator" */
};

/* Follows all that reads a snippet or a type. A snippet that only restates a built-in is replaced by that. */
struct jpi_keyed_ordering jpi_find_keys(struct jpi_call *call, const struct jpi_op *less);
/* Turns a comparator with JPI_COMPARATOR_KEYS into an operator that gives an item's keys, as one u32 or u64
 * of the same order. */
const struct jpi_op *jpi_joined_keys(const struct jpi_keyed_ordering *ordering);

#endif
