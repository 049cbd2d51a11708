/* C's binary operators, as the preprocessor, the parser and the printer all know them. */
#ifndef JPI_C_OPERATORS_H
#define JPI_C_OPERATORS_H

#include "lib/c/tokens.h"
#include "lib/c/types.h"

enum jpi_c_operator {
    JPI_C_NO_OPERATOR,
    JPI_C_MULTIPLY,
    JPI_C_DIVIDE,
    JPI_C_ADD,
    JPI_C_SUBTRACT,
    JPI_C_REMAINDER, /* from here to the comparisons they take only integers */
    JPI_C_SHIFT_LEFT,
    JPI_C_SHIFT_RIGHT,
    JPI_C_BIT_AND,
    JPI_C_BIT_XOR,
    JPI_C_BIT_OR,
    JPI_C_LESS,
    JPI_C_GREATER,
    JPI_C_LESS_EQUAL,
    JPI_C_GREATER_EQUAL,
    JPI_C_EQUAL,
    JPI_C_NOT_EQUAL,
    JPI_C_AND,
    JPI_C_OR
};

/* Around those of the binary operators. A higher one binds tighter. */
enum {
    JPI_C_COMMA_PRECEDENCE = 1,
    JPI_C_ASSIGNMENT_PRECEDENCE,
    JPI_C_UNARY_PRECEDENCE = 13,
    JPI_C_POSTFIX_PRECEDENCE
};

extern const struct jpi_c_operator_facts {
    char text[4];
    int precedence;
} jpi_c_operators[JPI_C_OR + 1];

/* These give JPI_C_NO_OPERATOR for any other token. */
enum jpi_c_operator jpi_c_binary_operator(const struct jpi_c_token *token);
enum jpi_c_operator jpi_c_compound_operator(const struct jpi_c_token *token); /* JPI_C_ADD for += */

static inline bool jpi_c_is_shift(enum jpi_c_operator op)
{
    return op == JPI_C_SHIFT_LEFT || op == JPI_C_SHIFT_RIGHT;
}

static inline bool jpi_c_gives_truth(enum jpi_c_operator op)
{
    return op >= JPI_C_LESS;
}

/* On integers of that type, as jpi_c_wrap holds them. The result is not yet wrapped. False where C gives
 * none.
 */
bool jpi_c_compute(enum jpi_c_operator op, const struct jpi_c_type *type, unsigned __int128 left,
                   unsigned __int128 right, unsigned __int128 *result);

#endif
