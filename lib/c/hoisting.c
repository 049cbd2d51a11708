/* Statement expressions, which NVRTC lacks. Their statements move in front of the statement that holds them,
 * and what decides whether they run becomes an `if`. */
#include "lib/c/tree.h"

void jpc_evaluate(struct jpc_program *program, struct jpc_statement *block, struct jpc_expression *expression)
{
    expression = jpc_hoist(program, block, jpc_value(program, expression));
    if (expression->has_effects)
        jpc_add_statement(program, block, jpc_statement(program, JPC_EVALUATE, expression));
}

static struct jpc_statement *arm(struct jpc_program *program, struct jpc_expression *result,
                                 struct jpc_expression *value)
{
    struct jpc_statement *block = jpc_statement(program, JPC_BLOCK, NULL);
    jpc_evaluate(program, block, result ? jpc_store(program, result, value) : value);
    return block;
}

static struct jpc_expression *branch(struct jpc_program *program, struct jpc_statement *block,
                                     struct jpc_expression *condition, struct jpc_expression *first,
                                     struct jpc_expression *second)
{
    struct jpc_expression *result =
        first->type->kind == JPC_VOID ? NULL : jpc_temporary(program, first->type);
    struct jpc_statement *choice =
        jpc_statement(program, JPC_IF, jpc_condition(program, jpc_hoist(program, block, condition)));
    choice->body = arm(program, result, first);
    choice->otherwise = arm(program, result, second);
    jpc_add_statement(program, block, choice);
    return result ? jpc_value(program, result) : jpc_nothing(program);
}

struct jpc_expression *jpc_hoist(struct jpc_program *program, struct jpc_statement *block,
                                 struct jpc_expression *expression)
{
    struct jpc_expression **operands = expression->operands;
    if (!expression->has_statements)
        return expression;
    if (expression->kind == JPC_STATEMENTS) {
        jpc_add_statement(program, block, expression->statements);
        return operands[0];
    }
    if (expression->kind == JPC_SEQUENCE) {
        for (size_t i = 0; i + 1 < expression->count; i++)
            jpc_evaluate(program, block, operands[i]);
        return jpc_hoist(program, block, operands[expression->count - 1]);
    }
    if (expression->kind == JPC_CONDITIONAL && (operands[1]->has_statements || operands[2]->has_statements))
        return branch(program, block, operands[0], operands[1], operands[2]);
    if (expression->kind == JPC_BINARY && expression->op >= JPC_AND && operands[1]->has_statements) {
        struct jpc_expression *settled = jpc_integer(program, JPC_TYPE(INT), expression->op == JPC_OR);
        return expression->op == JPC_OR ? branch(program, block, operands[0], settled, operands[1])
                                        : branch(program, block, operands[0], operands[1], settled);
    }
    for (size_t i = 0; i < expression->count; i++)
        operands[i] = jpc_hoist(program, block, operands[i]);
    expression->has_statements = false;
    return expression;
}
