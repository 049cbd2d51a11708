/* Giving a variable what its initializer says. */
#include "lib/c/parser.h"

/* With more constants than this, a local variable is copied from a table. */
enum { MOST_ASSIGNED_CONSTANTS = 16 };

static void note_constant(struct jpi_c_symbol *variable, struct jpi_c_initializer initializer)
{
    if (variable->type->qualifiers == JPI_C_CONST && jpi_c_is_scalar(variable->type) &&
        initializer.parts.count == 1 && jpi_c_is_constant(initializer.parts.items->value))
        variable->value = initializer.parts.items->value;
}

void jpi_c_initialize_static(struct jpi_c_program *program, struct jpi_c_symbol *variable,
                             struct jpi_c_initializer initializer)
{
    for (size_t i = 0; i < initializer.parts.count; i++)
        jpi_c_write_static(program, variable, &initializer.parts.items[i].member,
                           initializer.parts.items[i].value);
    note_constant(variable, initializer);
    variable->is_initialized = true;
    JPI_C_RELEASE(program, initializer.parts);
}

static bool is_table(struct jpi_c_initializer initializer)
{
    for (size_t i = 0; i < initializer.parts.count; i++) {
        const struct jpi_c_expression *value = initializer.parts.items[i].value;
        if (value && !jpi_c_is_constant(value) && value->type->kind != JPI_C_ARRAY)
            return false;
    }
    return initializer.parts.count > MOST_ASSIGNED_CONSTANTS;
}

static bool leaves_gaps(struct jpi_c_initializer initializer)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < initializer.parts.count; i++) {
        if (initializer.parts.items[i].member.is_bit_field)
            return true;
        bytes += jpi_c_data_bytes(initializer.parts.items[i].member.type);
    }
    return initializer.goes_back || bytes < jpi_c_data_bytes(initializer.type);
}

struct jpi_c_expressions jpi_c_initialize(struct jpi_c_program *program, struct jpi_c_symbol *variable,
                                          struct jpi_c_initializer initializer)
{
    struct jpi_c_expressions assignments = {0};
    struct jpi_c_expression *place = jpi_c_refer_to(program, variable);
    if (is_table(initializer) && initializer.end <= jpi_c_size(variable->type)) {
        if (variable->type->qualifiers == JPI_C_CONST) {
            variable->storage = JPI_C_STATIC;
            jpi_c_initialize_static(program, variable, initializer);
            return assignments;
        }
        struct jpi_c_symbol *table = jpi_c_static_literal(program, jpi_c_unqualified(variable->type));
        jpi_c_initialize_static(program, table, initializer);
        JPI_C_PUSH(program, assignments,
                   jpi_c_store(program, place,
                               JPI_C_NODE(program, JPI_C_LOAD, table->type, jpi_c_refer_to(program, table))));
        return assignments;
    }
    if (leaves_gaps(initializer))
        JPI_C_PUSH(program, assignments, JPI_C_NODE(program, JPI_C_CLEAR, JPI_C_TYPE(VOID), place));
    for (size_t i = 0; i < initializer.parts.count; i++) {
        const struct jpi_c_initial *initial = &initializer.parts.items[i];
        if (!initial->member.is_bit_field &&
            initial->member.offset + jpi_c_size(initial->member.type) > jpi_c_size(variable->type))
            jpi_c_fail(program, "only a static variable's last member can have items beyond its size");
        struct jpi_c_expression *part =
            initial->member.type == variable->type
                ? place
                : jpi_c_part(program, place, jpi_c_copy(program, &initial->member, sizeof initial->member));
        JPI_C_PUSH(program, assignments,
                   initial->value ? jpi_c_store(program, part, initial->value)
                                  : JPI_C_NODE(program, JPI_C_CLEAR, JPI_C_TYPE(VOID), part));
    }
    note_constant(variable, initializer);
    JPI_C_RELEASE(program, initializer.parts);
    return assignments;
}
