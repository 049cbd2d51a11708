/* The type that an array library would give an expression. C's own would make an int of every small integer,
 * and a double of a float times 0.5. Here operands promote only each other, and a literal promotes nothing
 * that has room for it. */
#ifndef JPI_C_RESULT_TYPE_H
#define JPI_C_RESULT_TYPE_H

#include "lib/c/tree.h"

/* For a function from jpi_c_read_expression. `stand_ins` has, for each parameter, NULL or an expression that
 * it is taken for. */
const struct jpi_c_type *jpi_c_result_type(struct jpi_c_program *program, const struct jpi_c_symbol *function,
                                           struct jpi_c_expression *const *stand_ins);

#endif
