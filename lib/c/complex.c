/* Complex arithmetic, part by part. A real operand stays real, as in gcc, so that its missing part adds no
 * zero and no NaN. */
#include "lib/c/tree.h"

struct parts {
    struct jpi_c_expression *real, *imaginary; /* the second is NULL in a real number */
};

struct jpi_c_expression *jpi_c_complex_part(struct jpi_c_program *program,
                                            struct jpi_c_expression *expression, bool imaginary)
{
    if (!jpi_c_is_arithmetic(expression->type))
        jpi_c_fail(program, "a '%s' has no real or imaginary part",
                   jpi_c_type_name(program, expression->type));
    if (expression->type->kind != JPI_C_COMPLEX)
        return imaginary ? jpi_c_cast(program, jpi_c_integer(program, JPI_C_TYPE(INT), 0), expression->type)
                         : expression;
    if (jpi_c_is_constant(expression))
        return expression->operands[imaginary];
    return jpi_c_part(program, expression, &expression->type->record->members.items[imaginary]);
}

static struct parts split(struct jpi_c_program *program, struct jpi_c_expression *value,
                          const struct jpi_c_type *part, struct jpi_c_expressions *before)
{
    if (value->type->kind != JPI_C_COMPLEX)
        return (struct parts){jpi_c_once(program, jpi_c_cast(program, value, part), before), NULL};
    value = jpi_c_once(program, value, before);
    value = value->kind == JPI_C_LOAD ? value->operands[0] : value;
    return (struct parts){jpi_c_cast(program, jpi_c_complex_part(program, value, false), part),
                          jpi_c_cast(program, jpi_c_complex_part(program, value, true), part)};
}

static struct jpi_c_expression *or_zero(struct jpi_c_program *program, struct parts parts)
{
    return parts.imaginary ? parts.imaginary : jpi_c_real(program, parts.real->type, 0);
}

static struct jpi_c_expression *join(struct jpi_c_program *program, struct parts parts)
{
    return JPI_C_NODE(program, JPI_C_PAIR, jpi_c_complex_of(program, parts.real->type), parts.real,
                      or_zero(program, parts));
}

struct jpi_c_expression *jpi_c_complex_cast(struct jpi_c_program *program, struct jpi_c_expression *value,
                                            const struct jpi_c_type *type)
{
    struct jpi_c_expressions before = {0};
    if (type->kind == JPI_C_BOOL)
        return jpi_c_cast(program, jpi_c_condition(program, value), type);
    if (type->kind != JPI_C_COMPLEX)
        return jpi_c_cast(program, jpi_c_complex_part(program, value, false), type);
    struct parts parts = split(program, value, type->target, &before);
    return jpi_c_after(program, before, join(program, parts));
}

/* '~' gives the conjugate. */
struct jpi_c_expression *jpi_c_complex_unary(struct jpi_c_program *program, char sign,
                                             struct jpi_c_expression *value)
{
    struct jpi_c_expressions before = {0};
    struct parts parts = split(program, value, value->type->target, &before);
    parts = (struct parts){sign == '-' ? jpi_c_unary(program, '-', parts.real) : parts.real,
                           jpi_c_unary(program, '-', parts.imaginary)};
    return jpi_c_after(program, before, join(program, parts));
}

static struct jpi_c_expression *sum_of_products(struct jpi_c_program *program, enum jpi_c_operator op,
                                                struct parts a, struct jpi_c_expression *for_real,
                                                struct jpi_c_expression *for_imaginary)
{
    return jpi_c_binary(program, op, jpi_c_binary(program, JPI_C_MULTIPLY, a.real, for_real),
                        jpi_c_binary(program, JPI_C_MULTIPLY, or_zero(program, a), for_imaginary));
}

/* By the plain formulas, so that a static variable can have it as its initializer. */
static struct parts fold_product(struct jpi_c_program *program, enum jpi_c_operator op, struct parts a,
                                 struct parts b)
{
    struct jpi_c_expression *norm = sum_of_products(program, JPI_C_ADD, b, b.real, b.imaginary);
    if (op == JPI_C_DIVIDE)
        b.imaginary = jpi_c_unary(program, '-', b.imaginary);
    struct parts product = {sum_of_products(program, JPI_C_SUBTRACT, a, b.real, b.imaginary),
                            sum_of_products(program, JPI_C_ADD, a, b.imaginary, b.real)};
    if (op == JPI_C_DIVIDE)
        return (struct parts){jpi_c_binary(program, op, product.real, norm),
                              jpi_c_binary(program, op, product.imaginary, norm)};
    return product;
}

static struct jpi_c_expression *combine(struct jpi_c_program *program, enum jpi_c_operator op, struct parts a,
                                        struct parts b)
{
    if (jpi_c_gives_truth(op))
        return jpi_c_binary(program, op == JPI_C_EQUAL ? JPI_C_AND : JPI_C_OR,
                            jpi_c_binary(program, op, a.real, b.real),
                            jpi_c_binary(program, op, or_zero(program, a), or_zero(program, b)));
    bool scales = op == JPI_C_MULTIPLY || op == JPI_C_DIVIDE;
    if (scales && b.imaginary && (a.imaginary || op == JPI_C_DIVIDE)) {
        if (a.real->kind == JPI_C_REAL && b.real->kind == JPI_C_REAL)
            return join(program, fold_product(program, op, a, b));
        return jpi_c_call_library(
            program, op == JPI_C_DIVIDE ? "__jitprim_complex_quotient" : "__jitprim_complex_product",
            (struct jpi_c_expression *[]){join(program, a), join(program, b)}, 2);
    }
    struct parts result = {jpi_c_binary(program, op, a.real, b.real), a.imaginary};
    if (scales)
        result.imaginary =
            jpi_c_binary(program, op, a.imaginary ? a.imaginary : a.real, b.imaginary ? b.imaginary : b.real);
    else if (b.imaginary)
        result.imaginary = a.imaginary ? jpi_c_binary(program, op, a.imaginary, b.imaginary)
                                       : jpi_c_unary(program, *jpi_c_operators[op].text, b.imaginary);
    return join(program, result);
}

struct jpi_c_expression *jpi_c_complex_binary(struct jpi_c_program *program, enum jpi_c_operator op,
                                              struct jpi_c_expression *left, struct jpi_c_expression *right)
{
    const struct jpi_c_type *part = jpi_c_common_type(program, left->type, right->type)->target;
    struct jpi_c_expressions before = {0};
    struct parts a = split(program, left, part, &before), b = split(program, right, part, &before);
    return jpi_c_after(program, before, combine(program, op, a, b));
}
