#include "lib/c/operators.h"

const struct jpc_operator_facts jpc_operators[] = {
    [JPC_MULTIPLY] = {"*", 12},     [JPC_DIVIDE] = {"/", 12},        [JPC_REMAINDER] = {"%", 12},
    [JPC_ADD] = {"+", 11},          [JPC_SUBTRACT] = {"-", 11},      [JPC_SHIFT_LEFT] = {"<<", 10},
    [JPC_SHIFT_RIGHT] = {">>", 10}, [JPC_LESS] = {"<", 9},           [JPC_GREATER] = {">", 9},
    [JPC_LESS_EQUAL] = {"<=", 9},   [JPC_GREATER_EQUAL] = {">=", 9}, [JPC_EQUAL] = {"==", 8},
    [JPC_NOT_EQUAL] = {"!=", 8},    [JPC_BIT_AND] = {"&", 7},        [JPC_BIT_XOR] = {"^", 6},
    [JPC_BIT_OR] = {"|", 5},        [JPC_AND] = {"&&", 4},           [JPC_OR] = {"||", 3}};

static enum jpc_operator find(const char *text, size_t length, enum jpc_operator last)
{
    for (enum jpc_operator op = JPC_MULTIPLY; op <= last; op++) {
        const char *spelling = jpc_operators[op].text;
        if (*spelling == *text && !spelling[length] && memcmp(spelling, text, length) == 0)
            return op;
    }
    return JPC_NO_OPERATOR;
}

enum jpc_operator jpc_binary_operator(const struct jpc_token *token)
{
    return token->kind == JPC_PUNCTUATOR ? find(token->text, token->length, JPC_OR) : JPC_NO_OPERATOR;
}

enum jpc_operator jpc_compound_operator(const struct jpc_token *token)
{
    return token->kind == JPC_PUNCTUATOR && token->text[token->length - 1] == '='
               ? find(token->text, token->length - 1, JPC_BIT_OR)
               : JPC_NO_OPERATOR;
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

bool jpc_compute(enum jpc_operator op, const struct jpc_type *type, unsigned __int128 left,
                 unsigned __int128 right, unsigned __int128 *result)
{
    bool below = type->is_signed ? (__int128)left < (__int128)right : left < right;
    if (op == JPC_DIVIDE || op == JPC_REMAINDER) {
        if (right)
            *result = divide(op == JPC_REMAINDER, type->is_signed, left, right);
        return right != 0;
    }
    if (jpc_is_shift(op)) {
        /* As gcc does, this lets a constant be shifted out altogether. */
        unsigned __int128 sign = type->is_signed && (__int128)left < 0 ? -1 : 0;
        if (right < 128)
            *result = op == JPC_SHIFT_LEFT ? left << right : ((left ^ sign) >> right) ^ sign;
        return right < 128;
    }
    const unsigned __int128 results[] = {[JPC_MULTIPLY] = left * right,
                                         [JPC_ADD] = left + right,
                                         [JPC_SUBTRACT] = left - right,
                                         [JPC_BIT_AND] = left & right,
                                         [JPC_BIT_XOR] = left ^ right,
                                         [JPC_BIT_OR] = left | right,
                                         [JPC_LESS] = below,
                                         [JPC_GREATER] = !below && left != right,
                                         [JPC_LESS_EQUAL] = below || left == right,
                                         [JPC_GREATER_EQUAL] = !below,
                                         [JPC_EQUAL] = left == right,
                                         [JPC_NOT_EQUAL] = left != right,
                                         [JPC_AND] = left && right,
                                         [JPC_OR] = left || right};
    *result = results[op];
    return true;
}
