/* The bits that a radix sort orders by. */
#ifndef JPI_RADIX_ORDER_H
#define JPI_RADIX_ORDER_H

#include "lib/algorithms/ordering.h"

struct jpi_bit_range {
    unsigned begin, end;
    bool of_fields; /* else of the key, which is a number */
    size_t bytes;   /* that the range is taken from */
};

/* With the settings of thread/radix_order.h. */
struct jpi_radix_order {
    struct jpi_bit_range bits;
    bool descending, by_bits;
    unsigned fields; /* 1 for a zip, and for a comparator's keys */
};

/* These pass the operators that give the bits. `options` may be NULL. */
struct jpi_radix_order jpi_read_radix_order(struct jpi_call *call, const jp_radix_options *options,
                                            const struct jpi_type *key);
/* For an ordering that has keys. */
struct jpi_radix_order jpi_radix_order_of(struct jpi_call *call, const struct jpi_keyed_ordering *ordering);

struct jpi_bit_range jpi_pass_radix_order(struct jpi_call *call, const struct jpi_radix_order *order);

#endif
