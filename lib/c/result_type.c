#include "lib/c/result_type.h"

#include <float.h>
#include <math.h>

#include "lib/c/scopes.h"

/* What is inferred of a value, or of both parts of a complex one. */
struct inferred {
    const struct jpi_c_type *type;
    bool is_weak;          /* it comes from literals alone */
    long double low, high; /* and lies between these, if it is finite */
};

static const char variables; /* the owner of what is inferred of parameters and temporaries */

static struct inferred infer(struct jpi_c_program *program, const struct jpi_c_expression *expression);

static struct inferred strong(const struct jpi_c_type *type)
{
    return (struct inferred){.type = jpi_c_unqualified(type->kind == JPI_C_COMPLEX ? type->target : type)};
}

static struct inferred weak(const struct jpi_c_type *type, long double value)
{
    value = isfinite(value) ? value : 0;
    return (struct inferred){type, true, value, value};
}

static bool has_room(const struct jpi_c_type *type, struct inferred literal)
{
    if (jpi_c_is_floating(type)) {
        long double most = type->kind == JPI_C_F16 ? 65504 : type->kind < JPI_C_DOUBLE ? FLT_MAX : LDBL_MAX;
        return -most <= literal.low && literal.high <= most;
    }
    long double end = ldexpl(1, (int)jpi_c_width(type) - type->is_signed);
    return literal.low >= (type->is_signed ? -end : 0) && literal.high < end;
}

/* The smallest that holds both, or a double if none does. */
static const struct jpi_c_type *promote(const struct jpi_c_type *a, const struct jpi_c_type *b)
{
    if (a->kind > b->kind)
        return promote(b, a);
    if (a->kind == b->kind || a->kind == JPI_C_BOOL)
        return b;
    if (jpi_c_is_floating(a))
        return jpi_c_is_short_float(b) ? JPI_C_TYPE(FLOAT) : b;
    if (jpi_c_is_floating(b))
        return b->size > a->size ? b : a->size == 2 ? JPI_C_TYPE(FLOAT) : JPI_C_TYPE(DOUBLE);
    if (a->is_signed == b->is_signed || (b->is_signed && b->size > a->size) || b->size == 16)
        return b;
    return b->size == 8 ? JPI_C_TYPE(DOUBLE) : jpi_c_integer_of_size(2 * b->size, true);
}

/* `in_c` is the type in which C has both. */
static struct inferred meet(struct inferred a, struct inferred b, const struct jpi_c_type *in_c)
{
    in_c = strong(in_c).type;
    if (a.is_weak && b.is_weak)
        return (struct inferred){in_c, true, fminl(a.low, b.low), fmaxl(a.high, b.high)};
    if (!a.is_weak && !b.is_weak)
        return strong(promote(a.type, b.type));
    if (a.is_weak)
        return meet(b, a, in_c);
    if (jpi_c_is_integer(a.type) && jpi_c_is_floating(b.type))
        return strong(in_c);
    const struct jpi_c_type *type = a.type->kind == JPI_C_BOOL ? JPI_C_TYPE(LONG) : a.type;
    return strong(has_room(type, b) || type->size > in_c->size ? type : in_c);
}

/* As 1000L does to an int. */
static bool widens_by_suffix(const struct jpi_c_expression *literal, const struct jpi_c_expression *other)
{
    return literal->kind == JPI_C_INTEGER && literal->type->kind > JPI_C_INT && other->kind == JPI_C_CAST &&
           !other->is_written_cast;
}

static struct inferred either(struct jpi_c_program *program, const struct jpi_c_expression *left,
                              const struct jpi_c_expression *right)
{
    if (widens_by_suffix(left, right) || widens_by_suffix(right, left))
        return strong(left->type);
    return meet(infer(program, left), infer(program, right), left->type);
}

static struct inferred binary(struct jpi_c_program *program, const struct jpi_c_expression *node)
{
    enum jpi_c_operator op = node->op;
    const struct jpi_c_expression *left = node->operands[0], *right = node->operands[1];
    if (jpi_c_gives_truth(op))
        return strong(JPI_C_TYPE(BOOL));
    if (!jpi_c_is_real(left->type))
        return strong(node->type);
    struct inferred result = jpi_c_is_shift(op) ? infer(program, left) : either(program, left, right);
    bool keeps_truth = op == JPI_C_MULTIPLY || op >= JPI_C_BIT_AND,
         suits_floats = op == JPI_C_MULTIPLY || op == JPI_C_ADD || op == JPI_C_SUBTRACT;
    if (jpi_c_is_integer(node->type) && (result.is_weak || (jpi_c_is_floating(result.type) && !suits_floats)))
        return strong(node->type);
    return result.type->kind == JPI_C_BOOL && !keeps_truth ? strong(JPI_C_TYPE(LONG)) : result;
}

static struct inferred unary(struct jpi_c_program *program, const struct jpi_c_expression *node)
{
    struct inferred operand = infer(program, node->operands[0]);
    int less = node->kind == JPI_C_COMPLEMENT;
    if (operand.type->kind == JPI_C_BOOL || (less && jpi_c_is_floating(operand.type)))
        return strong(node->type);
    return (struct inferred){operand.type, operand.is_weak, -operand.high - less, -operand.low - less};
}

/* The functions of math.h and complex.h follow their arguments, but are no wider than they are declared. */
static struct inferred math_call(struct jpi_c_program *program, const struct jpi_c_expression *call)
{
    struct inferred declared = strong(call->type), result = {0};
    for (size_t i = 1; i < call->count; i++) {
        if (!jpi_c_is_floating(strong(call->operands[i]->type).type))
            continue;
        struct inferred argument = infer(program, call->operands[i]);
        result = result.type ? meet(result, argument, call->type) : argument;
    }
    if (result.is_weak)
        return weak(declared.type, 0);
    return result.type && jpi_c_is_floating(result.type) && result.type->kind < declared.type->kind
               ? result
               : declared;
}

static struct inferred call(struct jpi_c_program *program, const struct jpi_c_expression *node)
{
    const struct jpi_c_symbol *function = jpi_c_callee(node->operands[0]);
    if (!function || function->scope != program->library)
        return strong(node->type);
    const struct jpi_c_name *name = function->name;
    if (strncmp(name->text, "is", 2) == 0 || strcmp(name->text, "signbit") == 0)
        return strong(JPI_C_TYPE(BOOL));
    if (jpi_c_is_among(name->text, name->length, " abs labs llabs ")) {
        struct inferred argument = infer(program, node->operands[1]);
        return argument.is_weak ? strong(node->type) : argument;
    }
    return jpi_c_is_floating(strong(node->type).type) ? math_call(program, node) : strong(node->type);
}

static void remember(struct jpi_c_program *program, const struct jpi_c_symbol *variable,
                     const struct jpi_c_expression *value)
{
    struct inferred inferred = infer(program, value);
    jpi_c_put(program, &variables, variable, jpi_c_copy(program, &inferred, sizeof inferred));
}

static struct inferred sequence(struct jpi_c_program *program, const struct jpi_c_expression *node)
{
    for (size_t i = 0; i + 1 < node->count; i++) {
        const struct jpi_c_expression *step = node->operands[i];
        if (step->kind == JPI_C_ASSIGN && step->operands[0]->kind == JPI_C_SYMBOL)
            remember(program, step->operands[0]->symbol, step->operands[1]);
    }
    return infer(program, node->operands[node->count - 1]);
}

static struct inferred infer(struct jpi_c_program *program, const struct jpi_c_expression *expression)
{
    struct jpi_c_expression *const *operands = expression->operands;
    const struct jpi_c_type *type = expression->type;
    const struct inferred *known;
    jpi_c_spend(program, 1);
    if (expression->is_written_cast || !jpi_c_is_arithmetic(type))
        return strong(type);
    switch (expression->kind) {
    case JPI_C_INTEGER:
        return weak(type, type->is_signed ? (long double)(__int128)expression->integer
                                          : (long double)expression->integer);
    case JPI_C_REAL:
        return weak(type, expression->real);
    case JPI_C_SYMBOL:
        known = jpi_c_get(program, &variables, expression->symbol);
        return known ? *known : strong(type);
    case JPI_C_MEMBER:
        return operands[0]->type->kind == JPI_C_COMPLEX ? infer(program, operands[0]) : strong(type);
    case JPI_C_LOAD:
    case JPI_C_CAST:
        return jpi_c_is_arithmetic(operands[0]->type) ? infer(program, operands[0]) : strong(type);
    case JPI_C_NEGATE:
    case JPI_C_COMPLEMENT:
        return unary(program, expression);
    case JPI_C_BINARY:
        return binary(program, expression);
    case JPI_C_CONDITIONAL:
        return either(program, operands[1], operands[2]);
    case JPI_C_PAIR:
        return either(program, operands[0], operands[1]);
    case JPI_C_SEQUENCE:
        return sequence(program, expression);
    case JPI_C_CALL:
        return call(program, expression);
    default:
        return strong(type);
    }
}

const struct jpi_c_type *jpi_c_result_type(struct jpi_c_program *program, const struct jpi_c_symbol *function,
                                           struct jpi_c_expression *const *stand_ins)
{
    const struct jpi_c_type *in_c = function->type->target;
    if (!jpi_c_is_arithmetic(in_c))
        return in_c;
    const struct jpi_c_prototype *prototype = function->type->prototype;
    for (size_t i = 0; i < prototype->parameters.count; i++)
        if (stand_ins[i])
            remember(program,
                     jpi_c_symbol_in(program, prototype->scope, prototype->parameters.items[i]->name),
                     stand_ins[i]);
    struct inferred result = infer(program, JPI_C_LAST(function->body->statements)->expression);
    if (result.is_weak && jpi_c_is_integer(result.type) && has_room(JPI_C_TYPE(LONG), result))
        result.type = JPI_C_TYPE(LONG);
    if (in_c->kind != JPI_C_COMPLEX)
        return result.type;
    return jpi_c_complex_of(program, promote(result.type, JPI_C_TYPE(FLOAT)));
}
