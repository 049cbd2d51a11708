/* From places to values, and from one type to another. */
#include "lib/c/tree.h"

const struct jpi_c_type *jpi_c_type_read_from(struct jpi_c_program *program,
                                              const struct jpi_c_expression *place)
{
    const struct jpi_c_type *type = jpi_c_unqualified(place->type);
    if (!jpi_c_is_bit_field(place) || type->kind == JPI_C_BOOL || place->member->width == jpi_c_width(type))
        return type;
    /* gcc gives a wide bit-field a type of its own width, in which arithmetic wraps. */
    return place->member->width < 32 ? JPI_C_TYPE(INT)
                                     : jpi_c_integer_of_width(program, place->member->width, type->is_signed);
}

static struct jpi_c_expression *load(struct jpi_c_program *program, struct jpi_c_expression *place)
{
    const struct jpi_c_type *type = place->type;
    if (type->kind == JPI_C_VOID)
        return JPI_C_NODE(program, JPI_C_CAST, JPI_C_TYPE(VOID), place->operands[0]);
    if (!jpi_c_is_complete(type) && type->kind != JPI_C_INFERRED)
        jpi_c_fail(program, "'%s' is not defined here, so it has no value", jpi_c_type_name(program, type));
    if (place->kind == JPI_C_ITEM && place->operands[0]->type->opaque &&
        place->operands[0]->type->opaque->is_output)
        jpi_c_fail(program, "an output can only be assigned to, with '='");
    if (type->qualifiers & JPI_C_ATOMIC)
        return jpi_c_call_library(program, "__jitprim_atomic_read",
                                  (struct jpi_c_expression *[]){jpi_c_address_of(program, place)}, 1);
    struct jpi_c_expression *known = place->kind == JPI_C_SYMBOL && place->symbol->value
                                         ? place->symbol->value
                                         : jpi_c_read_static(program, place);
    return known ? known : JPI_C_NODE(program, JPI_C_LOAD, jpi_c_type_read_from(program, place), place);
}

static struct jpi_c_expression *decay(struct jpi_c_program *program, struct jpi_c_expression *array)
{
    const struct jpi_c_type *type = jpi_c_pointer_to(program, array->type->target);
    struct jpi_c_relocation address;
    if (jpi_c_constant_place(array, &address) && !address.symbol)
        return jpi_c_integer(program, type, address.addend);
    return JPI_C_NODE(program, JPI_C_ADDRESS, type, array);
}

struct jpi_c_expression *jpi_c_value(struct jpi_c_program *program, struct jpi_c_expression *expression)
{
    if (!jpi_c_is_place(expression))
        return expression;
    struct jpi_c_location here = program->here;
    program->here = expression->location;
    enum jpi_c_kind kind = expression->type->kind;
    expression = (kind == JPI_C_ARRAY      ? decay
                  : kind == JPI_C_FUNCTION ? jpi_c_address_of
                                           : load)(program, expression);
    program->here = here;
    return expression;
}

static const struct jpi_c_type *promoted(const struct jpi_c_type *type)
{
    if (jpi_c_is_short_float(type))
        return JPI_C_TYPE(FLOAT);
    if (!jpi_c_is_integer(type) || type->width)
        return type;
    return type->kind < JPI_C_INT ? JPI_C_TYPE(INT) : &jpi_c_basic_types[type->kind];
}

struct jpi_c_expression *jpi_c_promote(struct jpi_c_program *program, struct jpi_c_expression *expression)
{
    expression = jpi_c_value(program, expression);
    return jpi_c_is_real(expression->type) ? jpi_c_cast(program, expression, promoted(expression->type))
                                           : expression;
}

const struct jpi_c_type *jpi_c_common_type(struct jpi_c_program *program, const struct jpi_c_type *a,
                                           const struct jpi_c_type *b)
{
    if (a->kind == JPI_C_COMPLEX || b->kind == JPI_C_COMPLEX)
        return jpi_c_complex_of(program, jpi_c_common_type(program, a->kind == JPI_C_COMPLEX ? a->target : a,
                                                           b->kind == JPI_C_COMPLEX ? b->target : b));
    a = promoted(a);
    b = promoted(b);
    const struct jpi_c_type *higher = a->kind > b->kind ? a : b;
    if (jpi_c_is_floating(higher))
        return higher;
    if (jpi_c_width(a) != jpi_c_width(b))
        return jpi_c_width(a) > jpi_c_width(b) ? a : b;
    /* An unsigned long beside a long long. */
    return higher->is_signed && !(a->is_signed && b->is_signed) ? &jpi_c_basic_types[higher->kind + 1]
                                                                : higher;
}

bool jpi_c_is_null(const struct jpi_c_expression *value)
{
    const struct jpi_c_type *target = value->type->target;
    return value->kind == JPI_C_INTEGER && !value->integer && (!target || target == JPI_C_TYPE(VOID));
}

static bool can_cast(const struct jpi_c_type *from, const struct jpi_c_type *to)
{
    if (from->kind == JPI_C_POINTER || to->kind == JPI_C_POINTER)
        return from->kind == to->kind || jpi_c_is_integer(from) || jpi_c_is_integer(to);
    return jpi_c_is_arithmetic(from) && jpi_c_is_arithmetic(to);
}

struct jpi_c_expression *jpi_c_cast(struct jpi_c_program *program, struct jpi_c_expression *expression,
                                    const struct jpi_c_type *type)
{
    struct jpi_c_expression *value = jpi_c_value(program, expression), *cast;
    type = jpi_c_unqualified(type);
    if (value->type == type || (!jpi_c_is_scalar(type) && jpi_c_are_compatible(program, value->type, type)))
        return value;
    if (type->kind != JPI_C_VOID && !can_cast(value->type, type))
        jpi_c_fail(program, "a '%s' cannot be cast to '%s'", jpi_c_type_name(program, value->type),
                   jpi_c_type_name(program, type));
    if (type->kind != JPI_C_VOID && (value->type->kind == JPI_C_COMPLEX || type->kind == JPI_C_COMPLEX))
        return jpi_c_complex_cast(program, value, type);
    if (!(cast = jpi_c_fold_cast(program, value, type)))
        cast = JPI_C_NODE(program, JPI_C_CAST, type, value);
    cast->location = value->location;
    return cast;
}

static bool can_assign(struct jpi_c_program *program, const struct jpi_c_expression *value,
                       const struct jpi_c_type *to)
{
    const struct jpi_c_type *from = value->type;
    if (to->kind == JPI_C_POINTER && from->kind == JPI_C_POINTER)
        return to->target->kind == JPI_C_VOID || from->target->kind == JPI_C_VOID ||
               jpi_c_are_alike(program, from, to);
    if (to->kind == JPI_C_POINTER || from->kind == JPI_C_POINTER)
        return to->kind == JPI_C_BOOL || (to->kind == JPI_C_POINTER && jpi_c_is_null(value));
    return (jpi_c_is_arithmetic(from) && jpi_c_is_arithmetic(to)) ||
           (to->kind != JPI_C_VOID && jpi_c_are_compatible(program, from, to));
}

struct jpi_c_expression *jpi_c_convert(struct jpi_c_program *program, struct jpi_c_expression *expression,
                                       const struct jpi_c_type *type, const char *use)
{
    struct jpi_c_expression *value = jpi_c_value(program, expression);
    type = jpi_c_unqualified(type);
    if (can_assign(program, value, type))
        return jpi_c_cast(program, value, type);
    const char *from = jpi_c_type_name(program, value->type), *to = jpi_c_type_name(program, type);
    jpi_c_fail_at(program, expression->location, "%s is a '%s', which does not convert to '%s'%s", use, from,
                  to,
                  strcmp(from, to) == 0 ? ", since two sources each define one; name the type in `uses`"
                  : can_cast(value->type, type) ? " without a cast"
                                                : "");
}

struct jpi_c_expression *jpi_c_condition(struct jpi_c_program *program, struct jpi_c_expression *expression)
{
    struct jpi_c_expression *value = jpi_c_value(program, expression);
    if (value->kind == JPI_C_BINARY && jpi_c_gives_truth(value->op))
        return value;
    if (!jpi_c_is_scalar(value->type))
        jpi_c_fail_at(program, expression->location, "this is a '%s', where a number or a pointer is needed",
                      jpi_c_type_name(program, value->type));
    return jpi_c_binary(program, JPI_C_NOT_EQUAL, value, jpi_c_integer(program, JPI_C_TYPE(INT), 0));
}
