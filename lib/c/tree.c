#include "lib/c/tree.h"

struct jpc_expression *jpc_node(struct jpc_program *program, enum jpc_expression_kind kind,
                                const struct jpc_type *type, struct jpc_expression *const *operands,
                                size_t count)
{
    struct jpc_expression *node = jpc_allocate(program, sizeof *node + count * sizeof *operands);
    node->kind = kind;
    node->type = type;
    node->location = program->here;
    node->count = count;
    node->has_effects =
        kind >= JPC_ASSIGN || (kind == JPC_LOAD && operands[0]->type->qualifiers & JPC_VOLATILE);
    node->has_statements = kind == JPC_STATEMENTS;
    for (size_t i = 0; i < count; i++) {
        node->operands[i] = operands[i];
        node->has_effects |= operands[i]->has_effects;
        node->has_statements |= operands[i]->has_statements;
        node->depth = operands[i]->depth >= node->depth ? operands[i]->depth + 1 : node->depth;
    }
    if (node->depth > JPC_DEEPEST_EXPRESSION)
        jpc_refuse(program, JP_ERROR_LIMIT, program->here,
                   "this expression is more than %d operations deep; split it", JPC_DEEPEST_EXPRESSION);
    return node;
}

struct jpc_expression *jpc_integer(struct jpc_program *program, const struct jpc_type *type,
                                   unsigned __int128 bits)
{
    struct jpc_expression *node = jpc_node(program, JPC_INTEGER, type, NULL, 0);
    node->integer = jpc_wrap(bits, type);
    return node;
}

struct jpc_expression *jpc_real(struct jpc_program *program, const struct jpc_type *type, long double value)
{
    struct jpc_expression *node = jpc_node(program, JPC_REAL, type, NULL, 0);
    node->real = jpc_round(value, type);
    return node;
}

struct jpc_expression *jpc_nothing(struct jpc_program *program)
{
    return JPC_NODE(program, JPC_CAST, JPC_TYPE(VOID), jpc_integer(program, JPC_TYPE(INT), 0));
}

struct jpc_expression *jpc_refer_to(struct jpc_program *program, struct jpc_symbol *symbol)
{
    struct jpc_expression *node = jpc_node(program, JPC_SYMBOL, symbol->type, NULL, 0);
    node->symbol = symbol;
    return node;
}

struct jpc_expression *jpc_refusal(struct jpc_program *program, const struct jpc_type *type, const char *text)
{
    struct jpc_expression *node = jpc_node(program, JPC_REFUSAL, type, NULL, 0);
    node->text = text;
    return node;
}

struct jpc_expression *jpc_failure(struct jpc_program *program, const char *text)
{
    struct jpc_expression *node = JPC_NODE(program, JPC_STATEMENTS, JPC_TYPE(VOID), jpc_nothing(program));
    node->statements = jpc_statement(program, JPC_FAIL, NULL);
    node->statements->text = text;
    return node;
}

struct jpc_expression *jpc_temporary(struct jpc_program *program, const struct jpc_type *type)
{
    if (!jpc_is_complete(type) || type->kind == JPC_OPAQUE)
        jpc_fail(program, "a '%s' cannot be used here", jpc_type_name(program, type));
    return jpc_refer_to(program, JPC_NEW(program, struct jpc_symbol, JPC_VARIABLE, JPC_TEMPORARY,
                                         .type = type, .location = program->here, .is_defined = true));
}

struct jpc_expression *jpc_once(struct jpc_program *program, struct jpc_expression *value,
                                struct jpc_expressions *before)
{
    if (jpc_is_constant(value))
        return value;
    struct jpc_expression *temporary = jpc_temporary(program, value->type);
    JPC_PUSH(program, *before, jpc_store(program, temporary, value));
    return jpc_value(program, temporary);
}

struct jpc_expression *jpc_after(struct jpc_program *program, struct jpc_expressions before,
                                 struct jpc_expression *value)
{
    if (!before.count)
        return value;
    JPC_PUSH(program, before, value);
    struct jpc_expression *sequence =
        jpc_node(program, JPC_SEQUENCE, value->type, before.items, before.count);
    JPC_RELEASE(program, before);
    return sequence;
}

struct jpc_statement *jpc_statement(struct jpc_program *program, enum jpc_statement_kind kind,
                                    struct jpc_expression *expression)
{
    return JPC_NEW(program, struct jpc_statement, kind, .has_label = kind == JPC_CASE || kind == JPC_LABEL,
                   .location = program->here, .expression = expression);
}

void jpc_add_statement(struct jpc_program *program, struct jpc_statement *block,
                       struct jpc_statement *statement)
{
    JPC_PUSH(program, block->statements, statement);
    block->has_label |= statement->has_label;
}
