/* Assignments, of which only the plain kind is left in the tree. */
#include "lib/c/tree.h"

struct jpc_expression *jpc_store(struct jpc_program *program, struct jpc_expression *place,
                                 struct jpc_expression *value)
{
    return JPC_NODE(program, JPC_ASSIGN,
                    place->kind == JPC_ITEM ? JPC_TYPE(VOID) : jpc_type_read_from(program, place), place,
                    value);
}

static void require_writable(struct jpc_program *program, const struct jpc_expression *place)
{
    const struct jpc_type *type = place->type;
    if (!jpc_is_place(place) || place->is_temporary || !(jpc_is_complete(type) || type->kind == JPC_ARRAY))
        jpc_fail(program, "this is no object, so it cannot be assigned to");
    if (type->kind == JPC_ARRAY)
        jpc_fail(program, "an array cannot be assigned to; copy it with memcpy");
    if (type->qualifiers & JPC_CONST)
        jpc_fail(program, "this is a '%s', so it cannot be assigned to", jpc_type_name(program, type));
    const struct jpc_opaque *opaque = place->kind == JPC_ITEM ? place->operands[0]->type->opaque : NULL;
    if (place->kind == JPC_ITEM && !(opaque && opaque->is_output))
        jpc_fail(program, "an input cannot be assigned to");
}

/* The same place, which can be named again without its effects. */
static struct jpc_expression *settled(struct jpc_program *program, struct jpc_expression *place,
                                      struct jpc_expressions *before)
{
    if (!place->has_effects || place->kind == JPC_ITEM)
        return place;
    if (place->kind == JPC_MEMBER)
        return jpc_part(program, settled(program, place->operands[0], before), place->member);
    struct jpc_expression *pointer = place->operands[0];
    if (jpc_known_align(place) < jpc_align(place->type))
        pointer =
            jpc_cast(program, pointer,
                     jpc_pointer_to(program, jpc_aligned(program, place->type, jpc_known_align(place))));
    return jpc_dereference(program, jpc_once(program, pointer, before));
}

static struct jpc_expression *store_converted(struct jpc_program *program, struct jpc_expression *place,
                                              struct jpc_expression *value)
{
    return jpc_store(program, place, jpc_convert(program, value, place->type, "the value assigned"));
}

/* Gives the new value, or the old. */
static struct jpc_expression *update_atomic(struct jpc_program *program, enum jpc_operator op,
                                            struct jpc_expression *place, struct jpc_expression *value,
                                            bool gives_old)
{
    struct jpc_expressions before = {0};
    struct jpc_expression *pointer = jpc_once(program, jpc_address_of(program, place), &before),
                          *old = jpc_temporary(program, jpc_unqualified(place->type)),
                          *new = jpc_temporary(program, old->type);
    value = jpc_once(program, jpc_value(program, value), &before);
    JPC_PUSH(program, before, jpc_store(program, old, jpc_value(program, jpc_dereference(program, pointer))));
    struct jpc_expressions attempt = {0};
    JPC_PUSH(program, attempt,
             store_converted(program, new, op ? jpc_binary(program, op, old, value) : value));
    struct jpc_expression *arguments[] = {pointer, jpc_address_of(program, old), new};
    struct jpc_expression *replaced =
        jpc_call_library(program, "__jitprim_atomic_replace", arguments, JPI_COUNT(arguments));
    struct jpc_statement *loop =
        jpc_statement(program, JPC_FOR, jpc_unary(program, '!', jpc_after(program, attempt, replaced)));
    loop->body = jpc_statement(program, JPC_BLOCK, NULL);
    struct jpc_expression *result =
        JPC_NODE(program, JPC_STATEMENTS, old->type, jpc_value(program, gives_old ? old : new));
    result->statements = loop;
    return jpc_after(program, before, result);
}

struct jpc_expression *jpc_assign(struct jpc_program *program, enum jpc_operator op,
                                  struct jpc_expression *place, struct jpc_expression *value)
{
    require_writable(program, place);
    if (place->type->qualifiers & JPC_ATOMIC)
        return update_atomic(program, op, place,
                             op ? value : jpc_convert(program, value, place->type, "the value assigned"),
                             false);
    if (!op)
        return store_converted(program, place, value);
    /* A call on the right may change the place, and C runs it before the place is read. */
    struct jpc_expressions before = {0};
    value = jpc_value(program, value);
    if (value->has_effects && jpc_is_scalar(value->type))
        value = jpc_once(program, value, &before);
    place = settled(program, place, &before);
    return jpc_after(program, before, store_converted(program, place, jpc_binary(program, op, place, value)));
}

struct jpc_expression *jpc_increment_after(struct jpc_program *program, enum jpc_operator op,
                                           struct jpc_expression *place)
{
    require_writable(program, place);
    struct jpc_expression *one = jpc_integer(program, JPC_TYPE(INT), 1);
    if (place->type->qualifiers & JPC_ATOMIC)
        return update_atomic(program, op, place, one, true);
    struct jpc_expressions before = {0};
    place = settled(program, place, &before);
    struct jpc_expression *old = jpc_once(program, jpc_value(program, place), &before),
                          *store = store_converted(program, place, jpc_binary(program, op, old, one));
    JPC_PUSH(program, before, store);
    return jpc_after(program, before, old);
}
