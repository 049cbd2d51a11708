/* The grammar of expressions, above the primary ones. */
#include "lib/base/sizes.h"
#include "lib/c/parser.h"

static struct jpi_c_expression *cast_expression(struct jpi_c_parser *parser);

/* What is built next gets the operator's location. */
static struct jpi_c_program *at(struct jpi_c_parser *parser, const struct jpi_c_token *token)
{
    parser->program->here = token->location;
    return parser->program;
}

struct jpi_c_expressions jpi_c_arguments(struct jpi_c_parser *parser)
{
    struct jpi_c_expressions arguments = {0};
    if (jpi_c_sees(parser, ")"))
        return arguments;
    do
        JPI_C_PUSH(parser->program, arguments, jpi_c_assignment_expression(parser));
    while (jpi_c_accept(parser, ","));
    return arguments;
}

static struct jpi_c_expression *postfix_operators(struct jpi_c_parser *parser,
                                                  struct jpi_c_expression *operand)
{
    struct jpi_c_program *program = parser->program;
    for (;;) {
        const struct jpi_c_token *token = parser->at;
        if (jpi_c_accept(parser, "[")) {
            struct jpi_c_expression *index = jpi_c_expression(parser);
            jpi_c_expect(parser, "]");
            operand = jpi_c_subscript(at(parser, token), operand, index);
        } else if (jpi_c_accept(parser, "(")) {
            struct jpi_c_expressions arguments = jpi_c_arguments(parser);
            jpi_c_expect(parser, ")");
            program->here = operand->location;
            operand = jpi_c_call(program, operand, arguments);
        } else if (jpi_c_accept(parser, ".") || jpi_c_accept(parser, "->")) {
            operand = jpi_c_is(token, "->") ? jpi_c_dereference(program, operand) : operand;
            operand = jpi_c_member(program, operand, jpi_c_identifier(parser));
        } else if (jpi_c_accept(parser, "++") || jpi_c_accept(parser, "--")) {
            operand =
                jpi_c_increment_after(program, jpi_c_is(token, "++") ? JPI_C_ADD : JPI_C_SUBTRACT, operand);
        } else {
            return operand;
        }
    }
}

static bool sees_type_in_parentheses(struct jpi_c_parser *parser)
{
    return jpi_c_sees(parser, "(") && jpi_c_begins_specifiers(parser, parser->at + 1);
}

static const struct jpi_c_type *type_in_parentheses(struct jpi_c_parser *parser)
{
    jpi_c_advance(parser);
    const struct jpi_c_type *type = jpi_c_parse_type_name(parser);
    jpi_c_expect(parser, ")");
    return type;
}

static struct jpi_c_expression *nested(struct jpi_c_parser *parser,
                                       struct jpi_c_expression *(*rule)(struct jpi_c_parser *))
{
    jpi_c_enter(parser->program, parser->at->location);
    struct jpi_c_expression *expression = rule(parser);
    jpi_c_leave(parser->program);
    return expression;
}

static uint32_t declared_align(const struct jpi_c_expression *operand)
{
    if (operand->kind == JPI_C_MEMBER)
        return operand->member->align;
    return jpi_max(operand->kind == JPI_C_SYMBOL ? operand->symbol->align : 0, jpi_c_align(operand->type));
}

static struct jpi_c_expression *size_or_alignment(struct jpi_c_parser *parser)
{
    const struct jpi_c_token *token = jpi_c_advance(parser);
    size_t lengths = parser->lengths.count;
    const struct jpi_c_type *type = sees_type_in_parentheses(parser) ? type_in_parentheses(parser) : NULL;
    struct jpi_c_expression *operand = !type ? nested(parser, cast_expression)
                                       : jpi_c_sees(parser, "{")
                                           ? postfix_operators(parser, jpi_c_compound_literal(parser, type))
                                           : NULL;
    struct jpi_c_program *program = at(parser, token);
    if (operand && jpi_c_is_bit_field(operand))
        jpi_c_fail(program, "a bit-field has no size or alignment in bytes");
    struct jpi_c_expression *size = jpi_c_size_of(program, operand ? operand->type : type);
    if (!jpi_c_is(token, "sizeof"))
        size = jpi_c_integer(program, size->type, operand ? declared_align(operand) : jpi_c_align(type));
    if (size->kind == JPI_C_INTEGER)
        parser->lengths.count = lengths;
    return jpi_c_after_lengths(parser, lengths, size);
}

static struct jpi_c_expression *prefix_operation(struct jpi_c_parser *parser)
{
    const struct jpi_c_token *token = jpi_c_advance(parser);
    struct jpi_c_expression *operand = nested(parser, cast_expression);
    struct jpi_c_program *program = at(parser, token);
    if (token->kind == JPI_C_KEYWORD)
        return jpi_c_is(token, "__extension__")
                   ? operand
                   : jpi_c_complex_part(program, operand, jpi_c_is(token, "__imag__"));
    if (token->length == 2)
        return jpi_c_assign(program, jpi_c_is(token, "++") ? JPI_C_ADD : JPI_C_SUBTRACT, operand,
                            jpi_c_integer(program, JPI_C_TYPE(INT), 1));
    if (jpi_c_is(token, "&"))
        return operand->type->kind == JPI_C_POINTER && operand->type->target->kind == JPI_C_FUNCTION &&
                       operand->kind == JPI_C_INTEGER
                   ? operand /* a weak function that is missing */
                   : jpi_c_address_of(program, operand);
    return jpi_c_is(token, "*") ? jpi_c_dereference(program, operand)
                                : jpi_c_unary(program, *token->text, operand);
}

static struct jpi_c_expression *cast_or_literal(struct jpi_c_parser *parser)
{
    const struct jpi_c_token *token = parser->at;
    size_t lengths = parser->lengths.count;
    const struct jpi_c_type *type = type_in_parentheses(parser);
    if (jpi_c_sees(parser, "{"))
        return postfix_operators(parser, jpi_c_compound_literal(parser, type));
    struct jpi_c_expression *operand = nested(parser, cast_expression);
    struct jpi_c_expression *cast = jpi_c_cast(at(parser, token), operand, type);
    cast->is_written_cast = true;
    return jpi_c_after_lengths(parser, lengths, cast);
}

/* Unary expressions too. */
static struct jpi_c_expression *cast_expression(struct jpi_c_parser *parser)
{
    const struct jpi_c_token *token = parser->at;
    if (sees_type_in_parentheses(parser))
        return cast_or_literal(parser);
    if (jpi_c_is(token, "sizeof") || jpi_c_is(token, "_Alignof"))
        return size_or_alignment(parser);
    if (jpi_c_is(token, "&&"))
        jpi_c_fail_at(parser->program, token->location, "a label has no address on a GPU; use a switch");
    if ((token->kind == JPI_C_PUNCTUATOR || token->kind == JPI_C_KEYWORD) &&
        jpi_c_is_among(token->text, token->length, " - + ~ ! * & ++ -- __extension__ __real__ __imag__ "))
        return prefix_operation(parser);
    return postfix_operators(parser, jpi_c_primary_expression(parser));
}

static struct jpi_c_expression *binary_expression(struct jpi_c_parser *parser, int lowest)
{
    struct jpi_c_expression *left = cast_expression(parser);
    for (enum jpi_c_operator op;
         jpi_c_operators[op = jpi_c_binary_operator(parser->at)].precedence >= lowest;) {
        const struct jpi_c_token *token = jpi_c_advance(parser);
        jpi_c_enter(parser->program, token->location);
        struct jpi_c_expression *right = binary_expression(parser, jpi_c_operators[op].precedence + 1);
        jpi_c_leave(parser->program);
        left = jpi_c_binary(at(parser, token), op, left, right);
    }
    return left;
}

static struct jpi_c_expression *conditional_expression(struct jpi_c_parser *parser)
{
    struct jpi_c_expression *condition = binary_expression(parser, jpi_c_operators[JPI_C_OR].precedence);
    const struct jpi_c_token *token = parser->at;
    if (!jpi_c_accept(parser, "?"))
        return condition;
    struct jpi_c_program *program = parser->program;
    struct jpi_c_expressions before = {0};
    struct jpi_c_expression *first =
        jpi_c_sees(parser, ":") ? condition = jpi_c_once(program, jpi_c_value(program, condition), &before)
                                : jpi_c_expression(parser);
    jpi_c_expect(parser, ":");
    struct jpi_c_expression *second = nested(parser, conditional_expression);
    return jpi_c_after(program, before, jpi_c_conditional(at(parser, token), condition, first, second));
}

struct jpi_c_expression *jpi_c_assignment_expression(struct jpi_c_parser *parser)
{
    jpi_c_enter(parser->program, parser->at->location);
    struct jpi_c_expression *left = conditional_expression(parser);
    const struct jpi_c_token *token = parser->at;
    enum jpi_c_operator op = jpi_c_compound_operator(token);
    if ((op || jpi_c_is(token, "=")) && jpi_c_advance(parser)) {
        struct jpi_c_expression *right = jpi_c_assignment_expression(parser);
        left = jpi_c_assign(at(parser, token), op, left, right);
    }
    jpi_c_leave(parser->program);
    return left;
}

struct jpi_c_expression *jpi_c_expression(struct jpi_c_parser *parser)
{
    struct jpi_c_expressions before = {0};
    struct jpi_c_expression *last = jpi_c_assignment_expression(parser);
    while (jpi_c_accept(parser, ",")) {
        last = jpi_c_value(parser->program, last);
        if (last->has_effects)
            JPI_C_PUSH(parser->program, before, last);
        last = jpi_c_value(parser->program, jpi_c_assignment_expression(parser));
    }
    return jpi_c_after(parser->program, before, last);
}

struct jpi_c_expression *jpi_c_integer_constant(struct jpi_c_parser *parser)
{
    struct jpi_c_location location = parser->at->location;
    struct jpi_c_expression *value = jpi_c_value(parser->program, nested(parser, conditional_expression));
    if (value->kind != JPI_C_INTEGER || !jpi_c_is_integer(value->type))
        jpi_c_fail_at(parser->program, location, "this must be a constant integer");
    parser->program->here = location;
    return jpi_c_integer(parser->program, value->type, value->integer);
}
