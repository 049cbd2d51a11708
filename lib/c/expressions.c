/* The grammar of expressions, above the primary ones. */
#include "lib/base/sizes.h"
#include "lib/c/parser.h"

static struct jpc_expression *cast_expression(struct jpc_parser *parser);

/* What is built next gets the operator's location. */
static struct jpc_program *at(struct jpc_parser *parser, const struct jpc_token *token)
{
    parser->program->here = token->location;
    return parser->program;
}

struct jpc_expressions jpc_arguments(struct jpc_parser *parser)
{
    struct jpc_expressions arguments = {0};
    if (jpc_sees(parser, ")"))
        return arguments;
    do
        JPC_PUSH(parser->program, arguments, jpc_assignment_expression(parser));
    while (jpc_accept(parser, ","));
    return arguments;
}

static struct jpc_expression *postfix_operators(struct jpc_parser *parser, struct jpc_expression *operand)
{
    struct jpc_program *program = parser->program;
    for (;;) {
        const struct jpc_token *token = parser->at;
        if (jpc_accept(parser, "[")) {
            struct jpc_expression *index = jpc_expression(parser);
            jpc_expect(parser, "]");
            operand = jpc_subscript(at(parser, token), operand, index);
        } else if (jpc_accept(parser, "(")) {
            struct jpc_expressions arguments = jpc_arguments(parser);
            jpc_expect(parser, ")");
            program->here = operand->location;
            operand = jpc_call(program, operand, arguments);
        } else if (jpc_accept(parser, ".") || jpc_accept(parser, "->")) {
            operand = jpc_is(token, "->") ? jpc_dereference(program, operand) : operand;
            operand = jpc_member(program, operand, jpc_identifier(parser));
        } else if (jpc_accept(parser, "++") || jpc_accept(parser, "--")) {
            operand = jpc_increment_after(program, jpc_is(token, "++") ? JPC_ADD : JPC_SUBTRACT, operand);
        } else {
            return operand;
        }
    }
}

static bool sees_type_in_parentheses(struct jpc_parser *parser)
{
    return jpc_sees(parser, "(") && jpc_begins_specifiers(parser, parser->at + 1);
}

static const struct jpc_type *type_in_parentheses(struct jpc_parser *parser)
{
    jpc_advance(parser);
    const struct jpc_type *type = jpc_parse_type_name(parser);
    jpc_expect(parser, ")");
    return type;
}

static struct jpc_expression *nested(struct jpc_parser *parser,
                                     struct jpc_expression *(*rule)(struct jpc_parser *))
{
    jpc_enter(parser->program, parser->at->location);
    struct jpc_expression *expression = rule(parser);
    jpc_leave(parser->program);
    return expression;
}

static uint32_t declared_align(const struct jpc_expression *operand)
{
    if (operand->kind == JPC_MEMBER)
        return operand->member->align;
    return jpi_max(operand->kind == JPC_SYMBOL ? operand->symbol->align : 0, jpc_align(operand->type));
}

static struct jpc_expression *size_or_alignment(struct jpc_parser *parser)
{
    const struct jpc_token *token = jpc_advance(parser);
    size_t lengths = parser->lengths.count;
    const struct jpc_type *type = sees_type_in_parentheses(parser) ? type_in_parentheses(parser) : NULL;
    struct jpc_expression *operand = !type ? nested(parser, cast_expression)
                                     : jpc_sees(parser, "{")
                                         ? postfix_operators(parser, jpc_compound_literal(parser, type))
                                         : NULL;
    struct jpc_program *program = at(parser, token);
    if (operand && jpc_is_bit_field(operand))
        jpc_fail(program, "a bit-field has no size or alignment in bytes");
    struct jpc_expression *size = jpc_size_of(program, operand ? operand->type : type);
    if (!jpc_is(token, "sizeof"))
        size = jpc_integer(program, size->type, operand ? declared_align(operand) : jpc_align(type));
    if (size->kind == JPC_INTEGER)
        parser->lengths.count = lengths;
    return jpc_after_lengths(parser, lengths, size);
}

static struct jpc_expression *prefix_operation(struct jpc_parser *parser)
{
    const struct jpc_token *token = jpc_advance(parser);
    struct jpc_expression *operand = nested(parser, cast_expression);
    struct jpc_program *program = at(parser, token);
    if (token->kind == JPC_KEYWORD)
        return jpc_is(token, "__extension__") ? operand
                                              : jpc_complex_part(program, operand, jpc_is(token, "__imag__"));
    if (token->length == 2)
        return jpc_assign(program, jpc_is(token, "++") ? JPC_ADD : JPC_SUBTRACT, operand,
                          jpc_integer(program, JPC_TYPE(INT), 1));
    if (jpc_is(token, "&"))
        return operand->type->kind == JPC_POINTER && operand->type->target->kind == JPC_FUNCTION &&
                       operand->kind == JPC_INTEGER
                   ? operand /* a weak function that is missing */
                   : jpc_address_of(program, operand);
    return jpc_is(token, "*") ? jpc_dereference(program, operand) : jpc_unary(program, *token->text, operand);
}

static struct jpc_expression *cast_or_literal(struct jpc_parser *parser)
{
    const struct jpc_token *token = parser->at;
    size_t lengths = parser->lengths.count;
    const struct jpc_type *type = type_in_parentheses(parser);
    if (jpc_sees(parser, "{"))
        return postfix_operators(parser, jpc_compound_literal(parser, type));
    struct jpc_expression *operand = nested(parser, cast_expression);
    return jpc_after_lengths(parser, lengths, jpc_cast(at(parser, token), operand, type));
}

/* Unary expressions too. */
static struct jpc_expression *cast_expression(struct jpc_parser *parser)
{
    const struct jpc_token *token = parser->at;
    if (sees_type_in_parentheses(parser))
        return cast_or_literal(parser);
    if (jpc_is(token, "sizeof") || jpc_is(token, "_Alignof"))
        return size_or_alignment(parser);
    if (jpc_is(token, "&&"))
        jpc_fail_at(parser->program, token->location, "a label has no address on a GPU; use a switch");
    if ((token->kind == JPC_PUNCTUATOR || token->kind == JPC_KEYWORD) &&
        jpc_is_among(token->text, token->length, " - + ~ ! * & ++ -- __extension__ __real__ __imag__ "))
        return prefix_operation(parser);
    return postfix_operators(parser, jpc_primary_expression(parser));
}

static struct jpc_expression *binary_expression(struct jpc_parser *parser, int lowest)
{
    struct jpc_expression *left = cast_expression(parser);
    for (enum jpc_operator op; jpc_operators[op = jpc_binary_operator(parser->at)].precedence >= lowest;) {
        const struct jpc_token *token = jpc_advance(parser);
        jpc_enter(parser->program, token->location);
        struct jpc_expression *right = binary_expression(parser, jpc_operators[op].precedence + 1);
        jpc_leave(parser->program);
        left = jpc_binary(at(parser, token), op, left, right);
    }
    return left;
}

static struct jpc_expression *conditional_expression(struct jpc_parser *parser)
{
    struct jpc_expression *condition = binary_expression(parser, jpc_operators[JPC_OR].precedence);
    const struct jpc_token *token = parser->at;
    if (!jpc_accept(parser, "?"))
        return condition;
    struct jpc_program *program = parser->program;
    struct jpc_expressions before = {0};
    struct jpc_expression *first = jpc_sees(parser, ":")
                                       ? condition = jpc_once(program, jpc_value(program, condition), &before)
                                       : jpc_expression(parser);
    jpc_expect(parser, ":");
    struct jpc_expression *second = nested(parser, conditional_expression);
    return jpc_after(program, before, jpc_conditional(at(parser, token), condition, first, second));
}

struct jpc_expression *jpc_assignment_expression(struct jpc_parser *parser)
{
    jpc_enter(parser->program, parser->at->location);
    struct jpc_expression *left = conditional_expression(parser);
    const struct jpc_token *token = parser->at;
    enum jpc_operator op = jpc_compound_operator(token);
    if ((op || jpc_is(token, "=")) && jpc_advance(parser)) {
        struct jpc_expression *right = jpc_assignment_expression(parser);
        left = jpc_assign(at(parser, token), op, left, right);
    }
    jpc_leave(parser->program);
    return left;
}

struct jpc_expression *jpc_expression(struct jpc_parser *parser)
{
    struct jpc_expressions before = {0};
    struct jpc_expression *last = jpc_assignment_expression(parser);
    while (jpc_accept(parser, ",")) {
        last = jpc_value(parser->program, last);
        if (last->has_effects)
            JPC_PUSH(parser->program, before, last);
        last = jpc_value(parser->program, jpc_assignment_expression(parser));
    }
    return jpc_after(parser->program, before, last);
}

struct jpc_expression *jpc_integer_constant(struct jpc_parser *parser)
{
    struct jpc_location location = parser->at->location;
    struct jpc_expression *value = jpc_value(parser->program, nested(parser, conditional_expression));
    if (value->kind != JPC_INTEGER || !jpc_is_integer(value->type))
        jpc_fail_at(parser->program, location, "this must be a constant integer");
    parser->program->here = location;
    return jpc_integer(parser->program, value->type, value->integer);
}
