/* Complex arithmetic, part by part. A real operand stays real, as in gcc, so that its missing part adds no
 * zero and no NaN. */
#include "lib/c/tree.h"

struct parts {
    struct jpc_expression *real, *imaginary; /* the second is NULL in a real number */
};

struct jpc_expression *jpc_complex_part(struct jpc_program *program, struct jpc_expression *expression,
                                        bool imaginary)
{
    if (!jpc_is_arithmetic(expression->type))
        jpc_fail(program, "a '%s' has no real or imaginary part", jpc_type_name(program, expression->type));
    if (expression->type->kind != JPC_COMPLEX)
        return imaginary ? jpc_cast(program, jpc_integer(program, JPC_TYPE(INT), 0), expression->type)
                         : expression;
    if (jpc_is_constant(expression))
        return expression->operands[imaginary];
    return jpc_part(program, expression, &expression->type->record->members.items[imaginary]);
}

static struct parts split(struct jpc_program *program, struct jpc_expression *value,
                          const struct jpc_type *part, struct jpc_expressions *before)
{
    if (value->type->kind != JPC_COMPLEX)
        return (struct parts){jpc_once(program, jpc_cast(program, value, part), before), NULL};
    value = jpc_once(program, value, before);
    value = value->kind == JPC_LOAD ? value->operands[0] : value;
    return (struct parts){jpc_cast(program, jpc_complex_part(program, value, false), part),
                          jpc_cast(program, jpc_complex_part(program, value, true), part)};
}

static struct jpc_expression *or_zero(struct jpc_program *program, struct parts parts)
{
    return parts.imaginary ? parts.imaginary : jpc_real(program, parts.real->type, 0);
}

static struct jpc_expression *join(struct jpc_program *program, struct parts parts)
{
    return JPC_NODE(program, JPC_PAIR, jpc_complex_of(program, parts.real->type), parts.real,
                    or_zero(program, parts));
}

struct jpc_expression *jpc_complex_cast(struct jpc_program *program, struct jpc_expression *value,
                                        const struct jpc_type *type)
{
    struct jpc_expressions before = {0};
    if (type->kind == JPC_BOOL)
        return jpc_cast(program, jpc_condition(program, value), type);
    if (type->kind != JPC_COMPLEX)
        return jpc_cast(program, jpc_complex_part(program, value, false), type);
    struct parts parts = split(program, value, type->target, &before);
    return jpc_after(program, before, join(program, parts));
}

/* '~' gives the conjugate. */
struct jpc_expression *jpc_complex_unary(struct jpc_program *program, char sign, struct jpc_expression *value)
{
    struct jpc_expressions before = {0};
    struct parts parts = split(program, value, value->type->target, &before);
    parts = (struct parts){sign == '-' ? jpc_unary(program, '-', parts.real) : parts.real,
                           jpc_unary(program, '-', parts.imaginary)};
    return jpc_after(program, before, join(program, parts));
}

static struct jpc_expression *sum_of_products(struct jpc_program *program, enum jpc_operator op,
                                              struct parts a, struct jpc_expression *for_real,
                                              struct jpc_expression *for_imaginary)
{
    return jpc_binary(program, op, jpc_binary(program, JPC_MULTIPLY, a.real, for_real),
                      jpc_binary(program, JPC_MULTIPLY, or_zero(program, a), for_imaginary));
}

/* By the plain formulas, so that a static variable can have it as its initializer. */
static struct parts fold_product(struct jpc_program *program, enum jpc_operator op, struct parts a,
                                 struct parts b)
{
    struct jpc_expression *norm = sum_of_products(program, JPC_ADD, b, b.real, b.imaginary);
    if (op == JPC_DIVIDE)
        b.imaginary = jpc_unary(program, '-', b.imaginary);
    struct parts product = {sum_of_products(program, JPC_SUBTRACT, a, b.real, b.imaginary),
                            sum_of_products(program, JPC_ADD, a, b.imaginary, b.real)};
    if (op == JPC_DIVIDE)
        return (struct parts){jpc_binary(program, op, product.real, norm),
                              jpc_binary(program, op, product.imaginary, norm)};
    return product;
}

static struct jpc_expression *combine(struct jpc_program *program, enum jpc_operator op, struct parts a,
                                      struct parts b)
{
    if (jpc_gives_truth(op))
        return jpc_binary(program, op == JPC_EQUAL ? JPC_AND : JPC_OR,
                          jpc_binary(program, op, a.real, b.real),
                          jpc_binary(program, op, or_zero(program, a), or_zero(program, b)));
    bool scales = op == JPC_MULTIPLY || op == JPC_DIVIDE;
    if (scales && b.imaginary && (a.imaginary || op == JPC_DIVIDE)) {
        if (a.real->kind == JPC_REAL && b.real->kind == JPC_REAL)
            return join(program, fold_product(program, op, a, b));
        return jpc_call_library(program,
                                op == JPC_DIVIDE ? "__jitprim_complex_quotient" : "__jitprim_complex_product",
                                (struct jpc_expression *[]){join(program, a), join(program, b)}, 2);
    }
    struct parts result = {jpc_binary(program, op, a.real, b.real), a.imaginary};
    if (scales)
        result.imaginary =
            jpc_binary(program, op, a.imaginary ? a.imaginary : a.real, b.imaginary ? b.imaginary : b.real);
    else if (b.imaginary)
        result.imaginary = a.imaginary ? jpc_binary(program, op, a.imaginary, b.imaginary)
                                       : jpc_unary(program, *jpc_operators[op].text, b.imaginary);
    return join(program, result);
}

struct jpc_expression *jpc_complex_binary(struct jpc_program *program, enum jpc_operator op,
                                          struct jpc_expression *left, struct jpc_expression *right)
{
    const struct jpc_type *part = jpc_common_type(program, left->type, right->type)->target;
    struct jpc_expressions before = {0};
    struct parts a = split(program, left, part, &before), b = split(program, right, part, &before);
    return jpc_after(program, before, combine(program, op, a, b));
}
