/* Assignments, of which only the plain kind is left in the tree. */
#include "lib/c/tree.h"

struct jpi_c_expression *jpi_c_store(struct jpi_c_program *program, struct jpi_c_expression *place,
                                     struct jpi_c_expression *value)
{
    return JPI_C_NODE(program, JPI_C_ASSIGN,
                      place->kind == JPI_C_ITEM ? JPI_C_TYPE(VOID) : jpi_c_type_read_from(program, place),
                      place, value);
}

static void require_writable(struct jpi_c_program *program, const struct jpi_c_expression *place)
{
    const struct jpi_c_type *type = place->type;
    if (!jpi_c_is_place(place) || place->is_temporary ||
        !(jpi_c_is_complete(type) || type->kind == JPI_C_ARRAY))
        jpi_c_fail(program, "this is no object, so it cannot be assigned to");
    if (type->kind == JPI_C_ARRAY)
        jpi_c_fail(program, "an array cannot be assigned to; copy it with memcpy");
    if (type->qualifiers & JPI_C_CONST)
        jpi_c_fail(program, "this is a '%s', so it cannot be assigned to", jpi_c_type_name(program, type));
    const struct jpi_c_opaque *opaque = place->kind == JPI_C_ITEM ? place->operands[0]->type->opaque : NULL;
    if (place->kind == JPI_C_ITEM && !(opaque && opaque->is_output))
        jpi_c_fail(program, "an input cannot be assigned to");
}

/* The same place, which can be named again without its effects. */
static struct jpi_c_expression *settled(struct jpi_c_program *program, struct jpi_c_expression *place,
                                        struct jpi_c_expressions *before)
{
    if (!place->has_effects || place->kind == JPI_C_ITEM)
        return place;
    if (place->kind == JPI_C_MEMBER)
        return jpi_c_part(program, settled(program, place->operands[0], before), place->member);
    struct jpi_c_expression *pointer = place->operands[0];
    if (jpi_c_known_align(place) < jpi_c_align(place->type))
        pointer = jpi_c_cast(
            program, pointer,
            jpi_c_pointer_to(program, jpi_c_aligned(program, place->type, jpi_c_known_align(place))));
    return jpi_c_dereference(program, jpi_c_once(program, pointer, before));
}

static struct jpi_c_expression *store_converted(struct jpi_c_program *program, struct jpi_c_expression *place,
                                                struct jpi_c_expression *value)
{
    return jpi_c_store(program, place, jpi_c_convert(program, value, place->type, "the value assigned"));
}

/* The function that does `place op= value` in one step, which is far quicker than a loop. NULL if none does.
 */
static const char *atomic_function(enum jpi_c_operator op, const struct jpi_c_type *place,
                                   const struct jpi_c_type *value)
{
    static const char *const names[JPI_C_BIT_OR + 1] = {[JPI_C_ADD] = "__jitprim_atomic_add",
                                                        [JPI_C_SUBTRACT] = "__jitprim_atomic_sub",
                                                        [JPI_C_BIT_AND] = "__jitprim_atomic_and",
                                                        [JPI_C_BIT_XOR] = "__jitprim_atomic_xor",
                                                        [JPI_C_BIT_OR] = "__jitprim_atomic_or"};
    bool may_convert_first = jpi_c_is_integer(value) ? jpi_c_is_real(place)
                                                     : jpi_c_is_floating(place) && value->kind == place->kind;
    return may_convert_first && jpi_c_size(place) >= sizeof(int) && op <= JPI_C_BIT_OR ? names[op] : NULL;
}

/* Gives the new value, or the old. */
static struct jpi_c_expression *update_atomic(struct jpi_c_program *program, enum jpi_c_operator op,
                                              struct jpi_c_expression *place, struct jpi_c_expression *value,
                                              bool gives_old)
{
    struct jpi_c_expressions before = {0};
    struct jpi_c_expression *pointer = jpi_c_once(program, jpi_c_address_of(program, place), &before),
                            *old = jpi_c_temporary(program, jpi_c_unqualified(place->type)),
                            *new = jpi_c_temporary(program, old->type);
    value = jpi_c_once(program, jpi_c_value(program, value), &before);
    const char *function = atomic_function(op, old->type, value->type);
    if (function) {
        struct jpi_c_expression *operands[] = {pointer, value};
        JPI_C_PUSH(
            program, before,
            jpi_c_store(program, old, jpi_c_call_library(program, function, operands, JPI_COUNT(operands))));
        struct jpi_c_expression *sum = jpi_c_cast(program, jpi_c_binary(program, op, old, value), old->type);
        return jpi_c_after(program, before, gives_old ? jpi_c_value(program, old) : sum);
    }
    JPI_C_PUSH(program, before,
               jpi_c_store(program, old, jpi_c_value(program, jpi_c_dereference(program, pointer))));
    struct jpi_c_expressions attempt = {0};
    JPI_C_PUSH(program, attempt,
               store_converted(program, new, op ? jpi_c_binary(program, op, old, value) : value));
    struct jpi_c_expression *arguments[] = {pointer, jpi_c_address_of(program, old), new};
    struct jpi_c_expression *replaced =
        jpi_c_call_library(program, "__jitprim_atomic_replace", arguments, JPI_COUNT(arguments));
    struct jpi_c_statement *loop = jpi_c_statement(
        program, JPI_C_FOR, jpi_c_unary(program, '!', jpi_c_after(program, attempt, replaced)));
    loop->body = jpi_c_statement(program, JPI_C_BLOCK, NULL);
    struct jpi_c_expression *result =
        JPI_C_NODE(program, JPI_C_STATEMENTS, old->type, jpi_c_value(program, gives_old ? old : new));
    result->statements = loop;
    return jpi_c_after(program, before, result);
}

struct jpi_c_expression *jpi_c_assign(struct jpi_c_program *program, enum jpi_c_operator op,
                                      struct jpi_c_expression *place, struct jpi_c_expression *value)
{
    require_writable(program, place);
    if (place->type->qualifiers & JPI_C_ATOMIC)
        return update_atomic(program, op, place,
                             op ? value : jpi_c_convert(program, value, place->type, "the value assigned"),
                             false);
    if (!op)
        return store_converted(program, place, value);
    /* A call on the right may change the place, and C runs it before the place is read. */
    struct jpi_c_expressions before = {0};
    value = jpi_c_value(program, value);
    if (value->has_effects && jpi_c_is_scalar(value->type))
        value = jpi_c_once(program, value, &before);
    place = settled(program, place, &before);
    return jpi_c_after(program, before,
                       store_converted(program, place, jpi_c_binary(program, op, place, value)));
}

struct jpi_c_expression *jpi_c_increment_after(struct jpi_c_program *program, enum jpi_c_operator op,
                                               struct jpi_c_expression *place)
{
    require_writable(program, place);
    struct jpi_c_expression *one = jpi_c_integer(program, JPI_C_TYPE(INT), 1);
    if (place->type->qualifiers & JPI_C_ATOMIC)
        return update_atomic(program, op, place, one, true);
    struct jpi_c_expressions before = {0};
    place = settled(program, place, &before);
    struct jpi_c_expression *old = jpi_c_once(program, jpi_c_value(program, place), &before),
                            *store = store_converted(program, place, jpi_c_binary(program, op, old, one));
    JPI_C_PUSH(program, before, store);
    return jpi_c_after(program, before, old);
}
