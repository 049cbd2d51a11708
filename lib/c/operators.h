/* C's binary operators, as the preprocessor, the parser and the printer all know them. */
#ifndef JPC_OPERATORS_H
#define JPC_OPERATORS_H

#include "lib/c/tokens.h"
#include "lib/c/types.h"

enum jpc_operator {
    JPC_NO_OPERATOR,
    JPC_MULTIPLY,
    JPC_DIVIDE,
    JPC_ADD,
    JPC_SUBTRACT,
    JPC_REMAINDER, /* from here to the comparisons they take only integers */
    JPC_SHIFT_LEFT,
    JPC_SHIFT_RIGHT,
    JPC_BIT_AND,
    JPC_BIT_XOR,
    JPC_BIT_OR,
    JPC_LESS,
    JPC_GREATER,
    JPC_LESS_EQUAL,
    JPC_GREATER_EQUAL,
    JPC_EQUAL,
    JPC_NOT_EQUAL,
    JPC_AND,
    JPC_OR
};

/* Around those of the binary operators. A higher one binds tighter. */
enum {
    JPC_COMMA_PRECEDENCE = 1,
    JPC_ASSIGNMENT_PRECEDENCE,
    JPC_UNARY_PRECEDENCE = 13,
    JPC_POSTFIX_PRECEDENCE
};

extern const struct jpc_operator_facts {
    char text[4];
    int precedence;
} jpc_operators[JPC_OR + 1];

/* These give JPC_NO_OPERATOR for any other token. */
enum jpc_operator jpc_binary_operator(const struct jpc_token *token);
enum jpc_operator jpc_compound_operator(const struct jpc_token *token); /* JPC_ADD for += */

static inline bool jpc_is_shift(enum jpc_operator op)
{
    return op == JPC_SHIFT_LEFT || op == JPC_SHIFT_RIGHT;
}

static inline bool jpc_gives_truth(enum jpc_operator op)
{
    return op >= JPC_LESS;
}

/* On integers of that type, as jpc_wrap holds them. The result is not yet wrapped. False where C gives none.
 */
bool jpc_compute(enum jpc_operator op, const struct jpc_type *type, unsigned __int128 left,
                 unsigned __int128 right, unsigned __int128 *result);

#endif
