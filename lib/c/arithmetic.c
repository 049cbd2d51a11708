/* The unary, binary and conditional operators. */
#include "lib/c/tree.h"

struct jpi_c_expression *jpi_c_unary(struct jpi_c_program *program, char sign,
                                     struct jpi_c_expression *operand)
{
    struct jpi_c_expression *value = jpi_c_promote(program, operand);
    const struct jpi_c_type *type = value->type;
    if (!(sign == '!' ? jpi_c_is_scalar(type) : jpi_c_is_arithmetic(type)) ||
        (sign == '~' && jpi_c_is_floating(type)))
        jpi_c_fail(program, "'%c' cannot take a '%s'", sign, jpi_c_type_name(program, type));
    if (sign == '!')
        return jpi_c_binary(program, JPI_C_EQUAL, value, jpi_c_integer(program, JPI_C_TYPE(INT), 0));
    if (sign == '+')
        return value;
    if (type->kind == JPI_C_COMPLEX)
        return jpi_c_complex_unary(program, sign, value);
    if (value->kind == JPI_C_INTEGER)
        return jpi_c_integer(program, type, sign == '-' ? -value->integer : ~value->integer);
    if (value->kind == JPI_C_REAL)
        return jpi_c_real(program, type, -value->real);
    return JPI_C_NODE(program, sign == '-' ? JPI_C_NEGATE : JPI_C_COMPLEMENT, type, value);
}

static struct jpi_c_expression *node(struct jpi_c_program *program, enum jpi_c_operator op,
                                     const struct jpi_c_type *type, struct jpi_c_expression *left,
                                     struct jpi_c_expression *right)
{
    struct jpi_c_expression *binary = JPI_C_NODE(program, JPI_C_BINARY, type, left, right);
    binary->op = op;
    return binary;
}

static struct jpi_c_expression *folded(struct jpi_c_program *program, enum jpi_c_operator op,
                                       struct jpi_c_expression *left, struct jpi_c_expression *right)
{
    struct jpi_c_expression *constant = jpi_c_fold_binary(program, op, left, right);
    return constant ? constant
                    : node(program, op, jpi_c_gives_truth(op) ? JPI_C_TYPE(INT) : left->type, left, right);
}

static JPI_C_NORETURN void refuse(struct jpi_c_program *program, enum jpi_c_operator op,
                                  const struct jpi_c_expression *left, const struct jpi_c_expression *right)
{
    jpi_c_fail(program, "'%s' cannot take a '%s' and a '%s'", jpi_c_operators[op].text,
               jpi_c_type_name(program, left->type), jpi_c_type_name(program, right->type));
}

static struct jpi_c_expression *logical(struct jpi_c_program *program, enum jpi_c_operator op,
                                        struct jpi_c_expression *left, struct jpi_c_expression *right)
{
    left = jpi_c_condition(program, left);
    right = jpi_c_condition(program, right);
    if (left->kind == JPI_C_INTEGER)
        return (op == JPI_C_OR) == (left->integer != 0) ? left : right;
    return node(program, op, JPI_C_TYPE(INT), left, right);
}

/* Whether C++ steps over such objects as C does. */
static bool has_plain_stride(const struct jpi_c_type *type)
{
    return jpi_c_is_complete(type) && !jpi_c_has_variable_size(type) && jpi_c_size(type);
}

static struct jpi_c_expression *move_pointer(struct jpi_c_program *program, enum jpi_c_operator op,
                                             struct jpi_c_expression *pointer, struct jpi_c_expression *count)
{
    const struct jpi_c_type *type = pointer->type;
    count = jpi_c_promote(program, count);
    if (count->type->size > sizeof(long))
        count = jpi_c_cast(program, count, JPI_C_TYPE(LONG));
    if (has_plain_stride(type->target) && (pointer->kind != JPI_C_INTEGER || count->kind != JPI_C_INTEGER))
        return node(program, op, type, pointer, count);
    struct jpi_c_expression *bytes =
        jpi_c_binary(program, JPI_C_MULTIPLY, count, jpi_c_size_of(program, type->target));
    if (pointer->kind == JPI_C_INTEGER && bytes->kind == JPI_C_INTEGER)
        return jpi_c_fold_binary(program, op, pointer, bytes);
    const struct jpi_c_type *to_bytes = jpi_c_pointer_to(program, JPI_C_TYPE(CHAR));
    return jpi_c_cast(program, node(program, op, to_bytes, jpi_c_cast(program, pointer, to_bytes), bytes),
                      type);
}

static struct jpi_c_expression *distance(struct jpi_c_program *program, struct jpi_c_expression *left,
                                         struct jpi_c_expression *right)
{
    const struct jpi_c_type *target = left->type->target, *result = JPI_C_TYPE(LONG);
    struct jpi_c_relocation to, from;
    struct jpi_c_expression *bytes;
    if (jpi_c_constant_address(left, &to) && jpi_c_constant_address(right, &from) && to.symbol == from.symbol)
        bytes = jpi_c_integer(program, result, (uint64_t)to.addend - from.addend);
    else if (has_plain_stride(target))
        return node(program, JPI_C_SUBTRACT, result, left, jpi_c_cast(program, right, left->type));
    else
        bytes = folded(program, JPI_C_SUBTRACT, jpi_c_cast(program, left, result),
                       jpi_c_cast(program, right, result));
    return folded(program, JPI_C_DIVIDE, bytes, jpi_c_cast(program, jpi_c_size_of(program, target), result));
}

static struct jpi_c_expression *on_pointers(struct jpi_c_program *program, enum jpi_c_operator op,
                                            struct jpi_c_expression *left, struct jpi_c_expression *right)
{
    bool left_points = left->type->kind == JPI_C_POINTER,
         both_point = left_points && right->type->kind == JPI_C_POINTER;
    struct jpi_c_expression *pointer = left_points ? left : right, *other = left_points ? right : left;
    if (jpi_c_gives_truth(op) && (both_point || jpi_c_is_null(other)))
        return folded(program, op, jpi_c_cast(program, left, pointer->type),
                      jpi_c_cast(program, right, pointer->type));
    if (op == JPI_C_SUBTRACT && both_point && jpi_c_are_alike(program, left->type, right->type))
        return distance(program, left, right);
    if (jpi_c_is_integer(other->type) && (op == JPI_C_ADD || (op == JPI_C_SUBTRACT && left_points)))
        return move_pointer(program, op, pointer, other);
    refuse(program, op, left, right);
}

static bool is_array_member(const struct jpi_c_expression *expression)
{
    return expression->kind == JPI_C_MEMBER && expression->type->kind == JPI_C_ARRAY;
}

struct jpi_c_expression *jpi_c_binary(struct jpi_c_program *program, enum jpi_c_operator op,
                                      struct jpi_c_expression *left, struct jpi_c_expression *right)
{
    if (op == JPI_C_AND || op == JPI_C_OR)
        return logical(program, op, left, right);
    if (jpi_c_gives_truth(op) && is_array_member(left) && is_array_member(right))
        jpi_c_fail(program,
                   "'%s' on two arrays compares their addresses; compare their items, in a loop or with "
                   "memcmp or strcmp",
                   jpi_c_operators[op].text);
    left = jpi_c_value(program, left);
    right = jpi_c_value(program, right);
    if (left->type->kind == JPI_C_POINTER || right->type->kind == JPI_C_POINTER)
        return on_pointers(program, op, left, right);
    if (op == JPI_C_ADD && left->type->opaque && left->type->opaque->item && jpi_c_is_integer(right->type))
        return node(program, op, left->type, left, jpi_c_cast(program, right, JPI_C_TYPE(UNSIGNED_LONG)));
    bool (*fits)(const struct jpi_c_type *) = op >= JPI_C_REMAINDER && op <= JPI_C_BIT_OR ? jpi_c_is_integer
                                              : op >= JPI_C_LESS && op < JPI_C_EQUAL      ? jpi_c_is_real
                                                                                     : jpi_c_is_arithmetic;
    if (!fits(left->type) || !fits(right->type))
        refuse(program, op, left, right);
    if (jpi_c_is_shift(op))
        return folded(program, op, jpi_c_promote(program, left), jpi_c_promote(program, right));
    const struct jpi_c_type *type = jpi_c_common_type(program, left->type, right->type);
    if (type->kind == JPI_C_COMPLEX)
        return jpi_c_complex_binary(program, op, left, right);
    return folded(program, op, jpi_c_cast(program, left, type), jpi_c_cast(program, right, type));
}

static const struct jpi_c_type *type_of_either(struct jpi_c_program *program,
                                               const struct jpi_c_expression *first,
                                               const struct jpi_c_expression *second)
{
    const struct jpi_c_type *a = first->type, *b = second->type;
    if (jpi_c_is_arithmetic(a) && jpi_c_is_arithmetic(b))
        return jpi_c_common_type(program, a, b);
    if (a->kind == JPI_C_VOID || b->kind == JPI_C_VOID)
        return JPI_C_TYPE(VOID);
    if (a->kind == JPI_C_POINTER && jpi_c_is_null(second))
        return a;
    if (b->kind == JPI_C_POINTER && jpi_c_is_null(first))
        return b;
    if (a->kind == JPI_C_POINTER && b->kind == JPI_C_POINTER) {
        const struct jpi_c_type *target = jpi_c_are_alike(program, a, b) ? a->target : JPI_C_TYPE(VOID);
        return jpi_c_pointer_to(
            program, jpi_c_qualified(program, target, a->target->qualifiers | b->target->qualifiers));
    }
    if (!jpi_c_are_compatible(program, a, b))
        jpi_c_fail(program, "'?:' cannot choose between a '%s' and a '%s'", jpi_c_type_name(program, a),
                   jpi_c_type_name(program, b));
    return a;
}

struct jpi_c_expression *jpi_c_conditional(struct jpi_c_program *program, struct jpi_c_expression *condition,
                                           struct jpi_c_expression *first, struct jpi_c_expression *second)
{
    condition = jpi_c_condition(program, condition);
    first = jpi_c_value(program, first);
    second = jpi_c_value(program, second);
    const struct jpi_c_type *type = type_of_either(program, first, second);
    first = jpi_c_cast(program, first, type);
    second = jpi_c_cast(program, second, type);
    if (condition->kind == JPI_C_INTEGER)
        return condition->integer ? first : second;
    return JPI_C_NODE(program, JPI_C_CONDITIONAL, type, condition, first, second);
}
