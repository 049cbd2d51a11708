#include "lib/c/tree.h"

struct jpi_c_expression *jpi_c_node(struct jpi_c_program *program, enum jpi_c_expression_kind kind,
                                    const struct jpi_c_type *type, struct jpi_c_expression *const *operands,
                                    size_t count)
{
    struct jpi_c_expression *node = jpi_c_allocate(program, sizeof *node + count * sizeof *operands);
    node->kind = kind;
    node->type = type;
    node->location = program->here;
    node->count = count;
    node->has_effects =
        kind >= JPI_C_ASSIGN || (kind == JPI_C_LOAD && operands[0]->type->qualifiers & JPI_C_VOLATILE);
    node->has_statements = kind == JPI_C_STATEMENTS;
    for (size_t i = 0; i < count; i++) {
        node->operands[i] = operands[i];
        node->has_effects |= operands[i]->has_effects;
        node->has_statements |= operands[i]->has_statements;
        node->depth = operands[i]->depth >= node->depth ? operands[i]->depth + 1 : node->depth;
    }
    if (node->depth > JPI_C_DEEPEST_EXPRESSION)
        jpi_c_refuse(program, JP_ERROR_LIMIT, program->here,
                     "this expression is more than %d operations deep; split it", JPI_C_DEEPEST_EXPRESSION);
    return node;
}

struct jpi_c_expression *jpi_c_integer(struct jpi_c_program *program, const struct jpi_c_type *type,
                                       unsigned __int128 bits)
{
    struct jpi_c_expression *node = jpi_c_node(program, JPI_C_INTEGER, type, NULL, 0);
    node->integer = jpi_c_wrap(bits, type);
    return node;
}

struct jpi_c_expression *jpi_c_real(struct jpi_c_program *program, const struct jpi_c_type *type,
                                    long double value)
{
    struct jpi_c_expression *node = jpi_c_node(program, JPI_C_REAL, type, NULL, 0);
    node->real = jpi_c_round(value, type);
    return node;
}

struct jpi_c_expression *jpi_c_nothing(struct jpi_c_program *program)
{
    return JPI_C_NODE(program, JPI_C_CAST, JPI_C_TYPE(VOID), jpi_c_integer(program, JPI_C_TYPE(INT), 0));
}

struct jpi_c_expression *jpi_c_refer_to(struct jpi_c_program *program, struct jpi_c_symbol *symbol)
{
    struct jpi_c_expression *node = jpi_c_node(program, JPI_C_SYMBOL, symbol->type, NULL, 0);
    node->symbol = symbol;
    return node;
}

struct jpi_c_expression *jpi_c_refusal(struct jpi_c_program *program, const struct jpi_c_type *type,
                                       const char *text)
{
    struct jpi_c_expression *node = jpi_c_node(program, JPI_C_REFUSAL, type, NULL, 0);
    node->text = text;
    return node;
}

struct jpi_c_expression *jpi_c_failure(struct jpi_c_program *program, const char *text)
{
    struct jpi_c_expression *node =
        JPI_C_NODE(program, JPI_C_STATEMENTS, JPI_C_TYPE(VOID), jpi_c_nothing(program));
    node->statements = jpi_c_statement(program, JPI_C_FAIL, NULL);
    node->statements->text = text;
    return node;
}

struct jpi_c_expression *jpi_c_temporary(struct jpi_c_program *program, const struct jpi_c_type *type)
{
    if (!jpi_c_is_complete(type) || type->kind == JPI_C_OPAQUE)
        jpi_c_fail(program, "a '%s' cannot be used here", jpi_c_type_name(program, type));
    return jpi_c_refer_to(program, JPI_C_NEW(program, struct jpi_c_symbol, JPI_C_VARIABLE, JPI_C_TEMPORARY,
                                             .type = type, .location = program->here, .is_defined = true));
}

struct jpi_c_expression *jpi_c_once(struct jpi_c_program *program, struct jpi_c_expression *value,
                                    struct jpi_c_expressions *before)
{
    if (jpi_c_is_constant(value))
        return value;
    struct jpi_c_expression *temporary = jpi_c_temporary(program, value->type);
    JPI_C_PUSH(program, *before, jpi_c_store(program, temporary, value));
    return jpi_c_value(program, temporary);
}

struct jpi_c_expression *jpi_c_after(struct jpi_c_program *program, struct jpi_c_expressions before,
                                     struct jpi_c_expression *value)
{
    if (!before.count)
        return value;
    JPI_C_PUSH(program, before, value);
    struct jpi_c_expression *sequence =
        jpi_c_node(program, JPI_C_SEQUENCE, value->type, before.items, before.count);
    JPI_C_RELEASE(program, before);
    return sequence;
}

struct jpi_c_statement *jpi_c_statement(struct jpi_c_program *program, enum jpi_c_statement_kind kind,
                                        struct jpi_c_expression *expression)
{
    return JPI_C_NEW(program, struct jpi_c_statement, kind,
                     .has_label = kind == JPI_C_CASE || kind == JPI_C_LABEL, .location = program->here,
                     .expression = expression);
}

void jpi_c_add_statement(struct jpi_c_program *program, struct jpi_c_statement *block,
                         struct jpi_c_statement *statement)
{
    JPI_C_PUSH(program, block->statements, statement);
    block->has_label |= statement->has_label;
}
