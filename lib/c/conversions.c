/* From places to values, and from one type to another. */
#include "lib/c/tree.h"

const struct jpc_type *jpc_type_read_from(struct jpc_program *program, const struct jpc_expression *place)
{
    const struct jpc_type *type = jpc_unqualified(place->type);
    if (!jpc_is_bit_field(place) || type->kind == JPC_BOOL || place->member->width == jpc_width(type))
        return type;
    /* gcc gives a wide bit-field a type of its own width, in which arithmetic wraps. */
    return place->member->width < 32 ? JPC_TYPE(INT)
                                     : jpc_integer_of_width(program, place->member->width, type->is_signed);
}

static struct jpc_expression *load(struct jpc_program *program, struct jpc_expression *place)
{
    const struct jpc_type *type = place->type;
    if (type->kind == JPC_VOID)
        return JPC_NODE(program, JPC_CAST, JPC_TYPE(VOID), place->operands[0]);
    if (!jpc_is_complete(type) && type->kind != JPC_INFERRED)
        jpc_fail(program, "'%s' is not defined here, so it has no value", jpc_type_name(program, type));
    if (place->kind == JPC_ITEM && place->operands[0]->type->opaque &&
        place->operands[0]->type->opaque->is_output)
        jpc_fail(program, "an output can only be assigned to, with '='");
    if (type->qualifiers & JPC_ATOMIC)
        return jpc_call_library(program, "__jitprim_atomic_read",
                                (struct jpc_expression *[]){jpc_address_of(program, place)}, 1);
    struct jpc_expression *known = place->kind == JPC_SYMBOL && place->symbol->value
                                       ? place->symbol->value
                                       : jpc_read_static(program, place);
    return known ? known : JPC_NODE(program, JPC_LOAD, jpc_type_read_from(program, place), place);
}

static struct jpc_expression *decay(struct jpc_program *program, struct jpc_expression *array)
{
    const struct jpc_type *type = jpc_pointer_to(program, array->type->target);
    struct jpc_relocation address;
    if (jpc_constant_place(array, &address) && !address.symbol)
        return jpc_integer(program, type, address.addend);
    return JPC_NODE(program, JPC_ADDRESS, type, array);
}

struct jpc_expression *jpc_value(struct jpc_program *program, struct jpc_expression *expression)
{
    if (!jpc_is_place(expression))
        return expression;
    struct jpc_location here = program->here;
    program->here = expression->location;
    enum jpc_kind kind = expression->type->kind;
    expression = (kind == JPC_ARRAY      ? decay
                  : kind == JPC_FUNCTION ? jpc_address_of
                                         : load)(program, expression);
    program->here = here;
    return expression;
}

static const struct jpc_type *promoted(const struct jpc_type *type)
{
    if (jpc_is_short_float(type))
        return JPC_TYPE(FLOAT);
    if (!jpc_is_integer(type) || type->width)
        return type;
    return type->kind < JPC_INT ? JPC_TYPE(INT) : &jpc_basic_types[type->kind];
}

struct jpc_expression *jpc_promote(struct jpc_program *program, struct jpc_expression *expression)
{
    expression = jpc_value(program, expression);
    return jpc_is_real(expression->type) ? jpc_cast(program, expression, promoted(expression->type))
                                         : expression;
}

const struct jpc_type *jpc_common_type(struct jpc_program *program, const struct jpc_type *a,
                                       const struct jpc_type *b)
{
    if (a->kind == JPC_COMPLEX || b->kind == JPC_COMPLEX)
        return jpc_complex_of(program, jpc_common_type(program, a->kind == JPC_COMPLEX ? a->target : a,
                                                       b->kind == JPC_COMPLEX ? b->target : b));
    a = promoted(a);
    b = promoted(b);
    const struct jpc_type *higher = a->kind > b->kind ? a : b;
    if (jpc_is_floating(higher))
        return higher;
    if (jpc_width(a) != jpc_width(b))
        return jpc_width(a) > jpc_width(b) ? a : b;
    /* An unsigned long beside a long long. */
    return higher->is_signed && !(a->is_signed && b->is_signed) ? &jpc_basic_types[higher->kind + 1] : higher;
}

bool jpc_is_null(const struct jpc_expression *value)
{
    const struct jpc_type *target = value->type->target;
    return value->kind == JPC_INTEGER && !value->integer && (!target || target == JPC_TYPE(VOID));
}

static bool can_cast(const struct jpc_type *from, const struct jpc_type *to)
{
    if (from->kind == JPC_POINTER || to->kind == JPC_POINTER)
        return from->kind == to->kind || jpc_is_integer(from) || jpc_is_integer(to);
    return jpc_is_arithmetic(from) && jpc_is_arithmetic(to);
}

struct jpc_expression *jpc_cast(struct jpc_program *program, struct jpc_expression *expression,
                                const struct jpc_type *type)
{
    struct jpc_expression *value = jpc_value(program, expression), *cast;
    type = jpc_unqualified(type);
    if (value->type == type || (!jpc_is_scalar(type) && jpc_are_compatible(program, value->type, type)))
        return value;
    if (type->kind != JPC_VOID && !can_cast(value->type, type))
        jpc_fail(program, "a '%s' cannot be cast to '%s'", jpc_type_name(program, value->type),
                 jpc_type_name(program, type));
    if (type->kind != JPC_VOID && (value->type->kind == JPC_COMPLEX || type->kind == JPC_COMPLEX))
        return jpc_complex_cast(program, value, type);
    if (!(cast = jpc_fold_cast(program, value, type)))
        cast = JPC_NODE(program, JPC_CAST, type, value);
    cast->location = value->location;
    return cast;
}

static bool can_assign(struct jpc_program *program, const struct jpc_expression *value,
                       const struct jpc_type *to)
{
    const struct jpc_type *from = value->type;
    if (to->kind == JPC_POINTER && from->kind == JPC_POINTER)
        return to->target->kind == JPC_VOID || from->target->kind == JPC_VOID ||
               jpc_are_alike(program, from, to);
    if (to->kind == JPC_POINTER || from->kind == JPC_POINTER)
        return to->kind == JPC_BOOL || (to->kind == JPC_POINTER && jpc_is_null(value));
    return (jpc_is_arithmetic(from) && jpc_is_arithmetic(to)) ||
           (to->kind != JPC_VOID && jpc_are_compatible(program, from, to));
}

struct jpc_expression *jpc_convert(struct jpc_program *program, struct jpc_expression *expression,
                                   const struct jpc_type *type, const char *use)
{
    struct jpc_expression *value = jpc_value(program, expression);
    type = jpc_unqualified(type);
    if (can_assign(program, value, type))
        return jpc_cast(program, value, type);
    const char *from = jpc_type_name(program, value->type), *to = jpc_type_name(program, type);
    jpc_fail_at(program, expression->location, "%s is a '%s', which does not convert to '%s'%s", use, from,
                to,
                strcmp(from, to) == 0         ? ", since two sources each define one; name the type in `uses`"
                : can_cast(value->type, type) ? " without a cast"
                                              : "");
}

struct jpc_expression *jpc_condition(struct jpc_program *program, struct jpc_expression *expression)
{
    struct jpc_expression *value = jpc_value(program, expression);
    if (value->kind == JPC_BINARY && jpc_gives_truth(value->op))
        return value;
    if (!jpc_is_scalar(value->type))
        jpc_fail_at(program, expression->location, "this is a '%s', where a number or a pointer is needed",
                    jpc_type_name(program, value->type));
    return jpc_binary(program, JPC_NOT_EQUAL, value, jpc_integer(program, JPC_TYPE(INT), 0));
}
