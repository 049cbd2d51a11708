/* A rewritten snippet's declarations at file scope, as far as tokens can tell them. */
#ifndef JPI_DECLARATIONS_H
#define JPI_DECLARATIONS_H

#include "lib/jit/tokens.h"

enum jpi_declaration_kind { JPI_DIRECTIVE, JPI_FUNCTION, JPI_PROTOTYPE, JPI_OTHER_DECLARATION };

struct jpi_declaration {
    enum jpi_declaration_kind kind;
    const char *start, *end;
    struct jpi_token name; /* of a directive, the macro that it defines; empty if there is none */
};

/* Reads the one that follows `declaration->end`. False when there are no more. */
bool jpi_next_declaration(struct jpi_declaration *declaration);

/* The newline that ends the directive which holds this token. */
struct jpi_token jpi_end_of_directive(struct jpi_token token);

#endif
