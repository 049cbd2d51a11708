/* Giving a variable what its initializer says. */
#include "lib/c/parser.h"

/* With more constants than this, a local variable is copied from a table. */
enum { MOST_ASSIGNED_CONSTANTS = 16 };

static void note_constant(struct jpc_symbol *variable, struct jpc_initializer initializer)
{
    if (variable->type->qualifiers == JPC_CONST && jpc_is_scalar(variable->type) &&
        initializer.parts.count == 1 && jpc_is_constant(initializer.parts.items->value))
        variable->value = initializer.parts.items->value;
}

void jpc_initialize_static(struct jpc_program *program, struct jpc_symbol *variable,
                           struct jpc_initializer initializer)
{
    for (size_t i = 0; i < initializer.parts.count; i++)
        jpc_write_static(program, variable, &initializer.parts.items[i].member,
                         initializer.parts.items[i].value);
    note_constant(variable, initializer);
    variable->is_initialized = true;
    JPC_RELEASE(program, initializer.parts);
}

static bool is_table(struct jpc_initializer initializer)
{
    for (size_t i = 0; i < initializer.parts.count; i++) {
        const struct jpc_expression *value = initializer.parts.items[i].value;
        if (value && !jpc_is_constant(value) && value->type->kind != JPC_ARRAY)
            return false;
    }
    return initializer.parts.count > MOST_ASSIGNED_CONSTANTS;
}

static bool leaves_gaps(struct jpc_initializer initializer)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < initializer.parts.count; i++) {
        if (initializer.parts.items[i].member.is_bit_field)
            return true;
        bytes += jpc_data_bytes(initializer.parts.items[i].member.type);
    }
    return initializer.goes_back || bytes < jpc_data_bytes(initializer.type);
}

struct jpc_expressions jpc_initialize(struct jpc_program *program, struct jpc_symbol *variable,
                                      struct jpc_initializer initializer)
{
    struct jpc_expressions assignments = {0};
    struct jpc_expression *place = jpc_refer_to(program, variable);
    if (is_table(initializer) && initializer.end <= jpc_size(variable->type)) {
        if (variable->type->qualifiers == JPC_CONST) {
            variable->storage = JPC_STATIC;
            jpc_initialize_static(program, variable, initializer);
            return assignments;
        }
        struct jpc_symbol *table = jpc_static_literal(program, jpc_unqualified(variable->type));
        jpc_initialize_static(program, table, initializer);
        JPC_PUSH(program, assignments,
                 jpc_store(program, place,
                           JPC_NODE(program, JPC_LOAD, table->type, jpc_refer_to(program, table))));
        return assignments;
    }
    if (leaves_gaps(initializer))
        JPC_PUSH(program, assignments, JPC_NODE(program, JPC_CLEAR, JPC_TYPE(VOID), place));
    for (size_t i = 0; i < initializer.parts.count; i++) {
        const struct jpc_initial *initial = &initializer.parts.items[i];
        if (!initial->member.is_bit_field &&
            initial->member.offset + jpc_size(initial->member.type) > jpc_size(variable->type))
            jpc_fail(program, "only a static variable's last member can have items beyond its size");
        struct jpc_expression *part =
            initial->member.type == variable->type
                ? place
                : jpc_part(program, place, jpc_copy(program, &initial->member, sizeof initial->member));
        JPC_PUSH(program, assignments,
                 initial->value ? jpc_store(program, part, initial->value)
                                : JPC_NODE(program, JPC_CLEAR, JPC_TYPE(VOID), part));
    }
    note_constant(variable, initializer);
    JPC_RELEASE(program, initializer.parts);
    return assignments;
}
