/* The bits that a radix sort orders by. */
#ifndef JPI_RADIX_ORDER_H
#define JPI_RADIX_ORDER_H

#include "lib/call/call.h"

struct jpi_bit_range {
    unsigned begin, end;
    bool of_fields; /* else of the key, which is a number */
    size_t bytes;   /* that the range is taken from */
};

/* These pass what thread/radix_order.h needs. `options` may be NULL. */
struct jpi_bit_range jpi_pass_radix_order(struct jpi_call *call, const jp_radix_options *options,
                                          const struct jpi_type *key);
/* For an operator of which jpi_is_number_order holds. */
struct jpi_bit_range jpi_pass_number_order(struct jpi_call *call, const struct jpi_op *less,
                                           const struct jpi_type *key);

#endif
