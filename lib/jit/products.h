/* Tells the * of a product from a pointer's, with no knowledge of which names are types. */
#ifndef JPI_PRODUCTS_H
#define JPI_PRODUCTS_H

#include <stdint.h>

#include "lib/jit/tokens.h"

struct jpi_product_finder {
    bool in_value; /* an initializer, an assignment, a result or a condition; set for an expression's text */
    bool in_macro;
    struct jpi_token previous;
    int depth;        /* of brackets, since that value began */
    uint64_t values;  /* a bit for each open bracket, the innermost lowest: is it sure to be no cast? */
    bool after_value; /* the last bracket that closed was */
};

/* Takes each token in turn. Gives false where it is not sure. */
bool jpi_is_product(struct jpi_product_finder *finder, struct jpi_token token);

#endif
