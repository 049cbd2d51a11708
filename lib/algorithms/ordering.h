/* The comparator of a sort, a merge or a search. */
#ifndef JPI_ORDERING_H
#define JPI_ORDERING_H

#include "lib/call/call.h"

/* The argument `less`. Templates use it through thread/ordering.h. */
const struct jpi_op *jpi_read_ordering(struct jpi_call *call, const jp_op *less, const struct jpi_type *left,
                                       const struct jpi_type *right);

/* Whether it is JP_LESS or JP_GREATER on numbers, which thread/radix_key.h can stand in for. */
static inline bool jpi_is_number_order(const struct jpi_op *less)
{
    return (less->kind == JPI_OP_LESS || less->kind == JPI_OP_GREATER) && !less->negated && less->work &&
           less->work->kind == JPI_TYPE_NUMBER;
}

#endif
