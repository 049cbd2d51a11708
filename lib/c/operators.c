#include "lib/c/operators.h"

const struct jpi_c_operator_facts jpi_c_operators[] = {
    [JPI_C_MULTIPLY] = {"*", 12},     [JPI_C_DIVIDE] = {"/", 12},        [JPI_C_REMAINDER] = {"%", 12},
    [JPI_C_ADD] = {"+", 11},          [JPI_C_SUBTRACT] = {"-", 11},      [JPI_C_SHIFT_LEFT] = {"<<", 10},
    [JPI_C_SHIFT_RIGHT] = {">>", 10}, [JPI_C_LESS] = {"<", 9},           [JPI_C_GREATER] = {">", 9},
    [JPI_C_LESS_EQUAL] = {"<=", 9},   [JPI_C_GREATER_EQUAL] = {">=", 9}, [JPI_C_EQUAL] = {"==", 8},
    [JPI_C_NOT_EQUAL] = {"!=", 8},    [JPI_C_BIT_AND] = {"&", 7},        [JPI_C_BIT_XOR] = {"^", 6},
    [JPI_C_BIT_OR] = {"|", 5},        [JPI_C_AND] = {"&&", 4},           [JPI_C_OR] = {"||", 3}};

static enum jpi_c_operator find(const char *text, size_t length, enum jpi_c_operator last)
{
    for (enum jpi_c_operator op = JPI_C_MULTIPLY; op <= last; op++) {
        const char *spelling = jpi_c_operators[op].text;
        if (*spelling == *text && !spelling[length] && memcmp(spelling, text, length) == 0)
            return op;
    }
    return JPI_C_NO_OPERATOR;
}

enum jpi_c_operator jpi_c_binary_operator(const struct jpi_c_token *token)
{
    return token->kind == JPI_C_PUNCTUATOR ? find(token->text, token->length, JPI_C_OR) : JPI_C_NO_OPERATOR;
}

enum jpi_c_operator jpi_c_compound_operator(const struct jpi_c_token *token)
{
    return token->kind == JPI_C_PUNCTUATOR && token->text[token->length - 1] == '='
               ? find(token->text, token->length - 1, JPI_C_BIT_OR)
               : JPI_C_NO_OPERATOR;
}

static unsigned __int128 divide(bool gives_remainder, bool is_signed, unsigned __int128 left,
                                unsigned __int128 right)
{
    if (!is_signed)
        return gives_remainder ? left % right : left / right;
    if ((__int128)right == -1) /* which can overflow */
        return gives_remainder ? 0 : -left;
    return gives_remainder ? (__int128)left % (__int128)right : (__int128)left / (__int128)right;
}

bool jpi_c_compute(enum jpi_c_operator op, const struct jpi_c_type *type, unsigned __int128 left,
                   unsigned __int128 right, unsigned __int128 *result)
{
    bool below = type->is_signed ? (__int128)left < (__int128)right : left < right;
    if (op == JPI_C_DIVIDE || op == JPI_C_REMAINDER) {
        if (right)
            *result = divide(op == JPI_C_REMAINDER, type->is_signed, left, right);
        return right != 0;
    }
    if (jpi_c_is_shift(op)) {
        /* As gcc does, this lets a constant be shifted out altogether. */
        unsigned __int128 sign = type->is_signed && (__int128)left < 0 ? -1 : 0;
        if (right < 128)
            *result = op == JPI_C_SHIFT_LEFT ? left << right : ((left ^ sign) >> right) ^ sign;
        return right < 128;
    }
    const unsigned __int128 results[] = {[JPI_C_MULTIPLY] = left * right,
                                         [JPI_C_ADD] = left + right,
                                         [JPI_C_SUBTRACT] = left - right,
                                         [JPI_C_BIT_AND] = left & right,
                                         [JPI_C_BIT_XOR] = left ^ right,
                                         [JPI_C_BIT_OR] = left | right,
                                         [JPI_C_LESS] = below,
                                         [JPI_C_GREATER] = !below && left != right,
                                         [JPI_C_LESS_EQUAL] = below || left == right,
                                         [JPI_C_GREATER_EQUAL] = !below,
                                         [JPI_C_EQUAL] = left == right,
                                         [JPI_C_NOT_EQUAL] = left != right,
                                         [JPI_C_AND] = left && right,
                                         [JPI_C_OR] = left || right};
    *result = results[op];
    return true;
}
