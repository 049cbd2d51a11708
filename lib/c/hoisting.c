/* Statement expressions, which NVRTC lacks. Their statements move in front of the statement that holds them,
 * and what decides whether they run becomes an `if`. */
#include "lib/c/tree.h"

void jpi_c_evaluate(struct jpi_c_program *program, struct jpi_c_statement *block,
                    struct jpi_c_expression *expression)
{
    expression = jpi_c_hoist(program, block, jpi_c_value(program, expression));
    if (expression->has_effects)
        jpi_c_add_statement(program, block, jpi_c_statement(program, JPI_C_EVALUATE, expression));
}

static struct jpi_c_statement *arm(struct jpi_c_program *program, struct jpi_c_expression *result,
                                   struct jpi_c_expression *value)
{
    struct jpi_c_statement *block = jpi_c_statement(program, JPI_C_BLOCK, NULL);
    jpi_c_evaluate(program, block, result ? jpi_c_store(program, result, value) : value);
    return block;
}

static struct jpi_c_expression *branch(struct jpi_c_program *program, struct jpi_c_statement *block,
                                       struct jpi_c_expression *condition, struct jpi_c_expression *first,
                                       struct jpi_c_expression *second)
{
    struct jpi_c_expression *result =
        first->type->kind == JPI_C_VOID ? NULL : jpi_c_temporary(program, first->type);
    struct jpi_c_statement *choice =
        jpi_c_statement(program, JPI_C_IF, jpi_c_condition(program, jpi_c_hoist(program, block, condition)));
    choice->body = arm(program, result, first);
    choice->otherwise = arm(program, result, second);
    jpi_c_add_statement(program, block, choice);
    return result ? jpi_c_value(program, result) : jpi_c_nothing(program);
}

struct jpi_c_expression *jpi_c_hoist(struct jpi_c_program *program, struct jpi_c_statement *block,
                                     struct jpi_c_expression *expression)
{
    struct jpi_c_expression **operands = expression->operands;
    if (!expression->has_statements)
        return expression;
    if (expression->kind == JPI_C_STATEMENTS) {
        jpi_c_add_statement(program, block, expression->statements);
        return operands[0];
    }
    if (expression->kind == JPI_C_SEQUENCE) {
        for (size_t i = 0; i + 1 < expression->count; i++)
            jpi_c_evaluate(program, block, operands[i]);
        return jpi_c_hoist(program, block, operands[expression->count - 1]);
    }
    if (expression->kind == JPI_C_CONDITIONAL && (operands[1]->has_statements || operands[2]->has_statements))
        return branch(program, block, operands[0], operands[1], operands[2]);
    if (expression->kind == JPI_C_BINARY && expression->op >= JPI_C_AND && operands[1]->has_statements) {
        struct jpi_c_expression *settled =
            jpi_c_integer(program, JPI_C_TYPE(INT), expression->op == JPI_C_OR);
        return expression->op == JPI_C_OR ? branch(program, block, operands[0], settled, operands[1])
                                          : branch(program, block, operands[0], operands[1], settled);
    }
    for (size_t i = 0; i < expression->count; i++)
        operands[i] = jpi_c_hoist(program, block, operands[i]);
    expression->has_statements = false;
    return expression;
}
