/* The unary, binary and conditional operators. */
#include "lib/c/tree.h"

struct jpc_expression *jpc_unary(struct jpc_program *program, char sign, struct jpc_expression *operand)
{
    struct jpc_expression *value = jpc_promote(program, operand);
    const struct jpc_type *type = value->type;
    if (!(sign == '!' ? jpc_is_scalar(type) : jpc_is_arithmetic(type)) ||
        (sign == '~' && jpc_is_floating(type)))
        jpc_fail(program, "'%c' cannot take a '%s'", sign, jpc_type_name(program, type));
    if (sign == '!')
        return jpc_binary(program, JPC_EQUAL, value, jpc_integer(program, JPC_TYPE(INT), 0));
    if (sign == '+')
        return value;
    if (type->kind == JPC_COMPLEX)
        return jpc_complex_unary(program, sign, value);
    if (value->kind == JPC_INTEGER)
        return jpc_integer(program, type, sign == '-' ? -value->integer : ~value->integer);
    if (value->kind == JPC_REAL)
        return jpc_real(program, type, -value->real);
    return JPC_NODE(program, sign == '-' ? JPC_NEGATE : JPC_COMPLEMENT, type, value);
}

static struct jpc_expression *node(struct jpc_program *program, enum jpc_operator op,
                                   const struct jpc_type *type, struct jpc_expression *left,
                                   struct jpc_expression *right)
{
    struct jpc_expression *binary = JPC_NODE(program, JPC_BINARY, type, left, right);
    binary->op = op;
    return binary;
}

static struct jpc_expression *folded(struct jpc_program *program, enum jpc_operator op,
                                     struct jpc_expression *left, struct jpc_expression *right)
{
    struct jpc_expression *constant = jpc_fold_binary(program, op, left, right);
    return constant ? constant
                    : node(program, op, jpc_gives_truth(op) ? JPC_TYPE(INT) : left->type, left, right);
}

static JPC_NORETURN void refuse(struct jpc_program *program, enum jpc_operator op,
                                const struct jpc_expression *left, const struct jpc_expression *right)
{
    jpc_fail(program, "'%s' cannot take a '%s' and a '%s'", jpc_operators[op].text,
             jpc_type_name(program, left->type), jpc_type_name(program, right->type));
}

static struct jpc_expression *logical(struct jpc_program *program, enum jpc_operator op,
                                      struct jpc_expression *left, struct jpc_expression *right)
{
    left = jpc_condition(program, left);
    right = jpc_condition(program, right);
    if (left->kind == JPC_INTEGER)
        return (op == JPC_OR) == (left->integer != 0) ? left : right;
    return node(program, op, JPC_TYPE(INT), left, right);
}

/* Whether C++ steps over such objects as C does. */
static bool has_plain_stride(const struct jpc_type *type)
{
    return jpc_is_complete(type) && !jpc_has_variable_size(type) && jpc_size(type);
}

static struct jpc_expression *move_pointer(struct jpc_program *program, enum jpc_operator op,
                                           struct jpc_expression *pointer, struct jpc_expression *count)
{
    const struct jpc_type *type = pointer->type;
    count = jpc_promote(program, count);
    if (count->type->size > sizeof(long))
        count = jpc_cast(program, count, JPC_TYPE(LONG));
    if (has_plain_stride(type->target) && (pointer->kind != JPC_INTEGER || count->kind != JPC_INTEGER))
        return node(program, op, type, pointer, count);
    struct jpc_expression *bytes =
        jpc_binary(program, JPC_MULTIPLY, count, jpc_size_of(program, type->target));
    if (pointer->kind == JPC_INTEGER && bytes->kind == JPC_INTEGER)
        return jpc_fold_binary(program, op, pointer, bytes);
    const struct jpc_type *to_bytes = jpc_pointer_to(program, JPC_TYPE(CHAR));
    return jpc_cast(program, node(program, op, to_bytes, jpc_cast(program, pointer, to_bytes), bytes), type);
}

static struct jpc_expression *distance(struct jpc_program *program, struct jpc_expression *left,
                                       struct jpc_expression *right)
{
    const struct jpc_type *target = left->type->target, *result = JPC_TYPE(LONG);
    struct jpc_relocation to, from;
    struct jpc_expression *bytes;
    if (jpc_constant_address(left, &to) && jpc_constant_address(right, &from) && to.symbol == from.symbol)
        bytes = jpc_integer(program, result, (uint64_t)to.addend - from.addend);
    else if (has_plain_stride(target))
        return node(program, JPC_SUBTRACT, result, left, jpc_cast(program, right, left->type));
    else
        bytes =
            folded(program, JPC_SUBTRACT, jpc_cast(program, left, result), jpc_cast(program, right, result));
    return folded(program, JPC_DIVIDE, bytes, jpc_cast(program, jpc_size_of(program, target), result));
}

static struct jpc_expression *on_pointers(struct jpc_program *program, enum jpc_operator op,
                                          struct jpc_expression *left, struct jpc_expression *right)
{
    bool left_points = left->type->kind == JPC_POINTER,
         both_point = left_points && right->type->kind == JPC_POINTER;
    struct jpc_expression *pointer = left_points ? left : right, *other = left_points ? right : left;
    if (jpc_gives_truth(op) && (both_point || jpc_is_null(other)))
        return folded(program, op, jpc_cast(program, left, pointer->type),
                      jpc_cast(program, right, pointer->type));
    if (op == JPC_SUBTRACT && both_point && jpc_are_alike(program, left->type, right->type))
        return distance(program, left, right);
    if (jpc_is_integer(other->type) && (op == JPC_ADD || (op == JPC_SUBTRACT && left_points)))
        return move_pointer(program, op, pointer, other);
    refuse(program, op, left, right);
}

static bool is_array_member(const struct jpc_expression *expression)
{
    return expression->kind == JPC_MEMBER && expression->type->kind == JPC_ARRAY;
}

struct jpc_expression *jpc_binary(struct jpc_program *program, enum jpc_operator op,
                                  struct jpc_expression *left, struct jpc_expression *right)
{
    if (op == JPC_AND || op == JPC_OR)
        return logical(program, op, left, right);
    if (jpc_gives_truth(op) && is_array_member(left) && is_array_member(right))
        jpc_fail(program,
                 "'%s' on two arrays compares their addresses; compare their items, in a loop or with "
                 "memcmp or strcmp",
                 jpc_operators[op].text);
    left = jpc_value(program, left);
    right = jpc_value(program, right);
    if (left->type->kind == JPC_POINTER || right->type->kind == JPC_POINTER)
        return on_pointers(program, op, left, right);
    if (op == JPC_ADD && left->type->opaque && left->type->opaque->item && jpc_is_integer(right->type))
        return node(program, op, left->type, left, jpc_cast(program, right, JPC_TYPE(UNSIGNED_LONG)));
    bool (*fits)(const struct jpc_type *) = op >= JPC_REMAINDER && op <= JPC_BIT_OR ? jpc_is_integer
                                            : op >= JPC_LESS && op < JPC_EQUAL      ? jpc_is_real
                                                                                    : jpc_is_arithmetic;
    if (!fits(left->type) || !fits(right->type))
        refuse(program, op, left, right);
    if (jpc_is_shift(op))
        return folded(program, op, jpc_promote(program, left), jpc_promote(program, right));
    const struct jpc_type *type = jpc_common_type(program, left->type, right->type);
    if (type->kind == JPC_COMPLEX)
        return jpc_complex_binary(program, op, left, right);
    return folded(program, op, jpc_cast(program, left, type), jpc_cast(program, right, type));
}

static const struct jpc_type *type_of_either(struct jpc_program *program, const struct jpc_expression *first,
                                             const struct jpc_expression *second)
{
    const struct jpc_type *a = first->type, *b = second->type;
    if (jpc_is_arithmetic(a) && jpc_is_arithmetic(b))
        return jpc_common_type(program, a, b);
    if (a->kind == JPC_VOID || b->kind == JPC_VOID)
        return JPC_TYPE(VOID);
    if (a->kind == JPC_POINTER && jpc_is_null(second))
        return a;
    if (b->kind == JPC_POINTER && jpc_is_null(first))
        return b;
    if (a->kind == JPC_POINTER && b->kind == JPC_POINTER) {
        const struct jpc_type *target = jpc_are_alike(program, a, b) ? a->target : JPC_TYPE(VOID);
        return jpc_pointer_to(program,
                              jpc_qualified(program, target, a->target->qualifiers | b->target->qualifiers));
    }
    if (!jpc_are_compatible(program, a, b))
        jpc_fail(program, "'?:' cannot choose between a '%s' and a '%s'", jpc_type_name(program, a),
                 jpc_type_name(program, b));
    return a;
}

struct jpc_expression *jpc_conditional(struct jpc_program *program, struct jpc_expression *condition,
                                       struct jpc_expression *first, struct jpc_expression *second)
{
    condition = jpc_condition(program, condition);
    first = jpc_value(program, first);
    second = jpc_value(program, second);
    const struct jpc_type *type = type_of_either(program, first, second);
    first = jpc_cast(program, first, type);
    second = jpc_cast(program, second, type);
    if (condition->kind == JPC_INTEGER)
        return condition->integer ? first : second;
    return JPC_NODE(program, JPC_CONDITIONAL, type, condition, first, second);
}
