/* The expression of an #if, in which every number has 64 bits. */
#include "lib/c/literals.h"
#include "lib/c/operators.h"
#include "lib/c/preprocessor.h"

struct reader {
    struct jpi_c_program *program;
    const struct jpi_c_token *at;
    bool is_dead; /* the operand is not evaluated, so it may divide by zero */
};

struct value {
    unsigned __int128 bits;
    const struct jpi_c_type *type;
};

static struct value conditional(struct reader *reader, bool is_dead);

static struct value truth(bool holds)
{
    return (struct value){holds, JPI_C_TYPE(LONG)};
}

static struct value as(const struct jpi_c_type *type, unsigned __int128 bits)
{
    return (struct value){jpi_c_wrap(bits, type), type};
}

static void expect(struct reader *reader, const char *text)
{
    if (!jpi_c_is(reader->at, text))
        jpi_c_fail_at(reader->program, reader->at->location, "expected '%s' in the condition", text);
    reader->at++;
}

static struct value operand(struct reader *reader)
{
    struct jpi_c_program *program = reader->program;
    const struct jpi_c_token *token = reader->at++;
    if (token->name && jpi_c_is(reader->at, "("))
        jpi_c_fail_at(program, token->location, "no macro '%s' is defined", token->name->text);
    if (token->name)
        return truth(jpi_c_is(token, "true"));
    if (token->kind != JPI_C_NUMBER && token->kind != JPI_C_CHARACTER)
        jpi_c_fail_at(program, token->location, "expected a number in the condition");
    struct jpi_c_literal literal =
        (token->kind == JPI_C_NUMBER ? jpi_c_read_number : jpi_c_read_character)(program, token);
    if (!jpi_c_is_integer(literal.type))
        jpi_c_fail_at(program, token->location, "a condition takes only integers");
    bool is_unsigned = token->kind == JPI_C_NUMBER &&
                       (literal.integer > INT64_MAX || memchr(token->text, 'u', token->length) ||
                        memchr(token->text, 'U', token->length));
    return as(is_unsigned ? JPI_C_TYPE(UNSIGNED_LONG) : JPI_C_TYPE(LONG), literal.integer);
}

static struct value unary(struct reader *reader)
{
    const struct jpi_c_token *token = reader->at;
    if (token->kind != JPI_C_PUNCTUATOR || token->length > 1 || !strchr("(+-~!", *token->text))
        return operand(reader);
    reader->at++;
    jpi_c_enter(reader->program, token->location);
    struct value value = jpi_c_is(token, "(") ? conditional(reader, false) : unary(reader);
    jpi_c_leave(reader->program);
    if (jpi_c_is(token, "("))
        expect(reader, ")");
    if (jpi_c_is(token, "!"))
        return truth(!value.bits);
    return as(value.type, jpi_c_is(token, "-")   ? -value.bits
                          : jpi_c_is(token, "~") ? ~value.bits
                                                 : value.bits);
}

static const struct jpi_c_type *common_type(struct value left, struct value right)
{
    return left.type->is_signed ? right.type : left.type;
}

static struct value binary(struct reader *reader, int lowest)
{
    struct value left = unary(reader);
    for (enum jpi_c_operator op;
         jpi_c_operators[op = jpi_c_binary_operator(reader->at)].precedence >= lowest;) {
        struct jpi_c_location location = reader->at++->location;
        bool was_dead = reader->is_dead;
        reader->is_dead |= (op == JPI_C_AND && !left.bits) || (op == JPI_C_OR && left.bits);
        struct value right = binary(reader, jpi_c_operators[op].precedence + 1);
        reader->is_dead = was_dead;
        const struct jpi_c_type *type = jpi_c_is_shift(op) ? left.type : common_type(left, right);
        unsigned __int128 bits = 0;
        if (!jpi_c_compute(op, type, jpi_c_wrap(left.bits, type), jpi_c_wrap(right.bits, type), &bits) &&
            !was_dead && !jpi_c_is_shift(op))
            jpi_c_fail_at(reader->program, location, "the condition divides by zero");
        left = jpi_c_gives_truth(op) ? truth(bits) : as(type, bits);
    }
    return left;
}

static struct value conditional(struct reader *reader, bool is_dead)
{
    bool was_dead = reader->is_dead;
    reader->is_dead |= is_dead;
    struct value value = binary(reader, jpi_c_operators[JPI_C_OR].precedence);
    if (jpi_c_is(reader->at, "?")) {
        jpi_c_enter(reader->program, reader->at++->location);
        struct value first = conditional(reader, !value.bits);
        expect(reader, ":");
        struct value second = conditional(reader, value.bits);
        value = as(common_type(first, second), value.bits ? first.bits : second.bits);
        jpi_c_leave(reader->program);
    }
    reader->is_dead = was_dead;
    return value;
}

bool jpi_c_condition_holds(struct jpi_c_preprocessor *preprocessor, struct jpi_c_tokens line,
                           struct jpi_c_location location)
{
    struct jpi_c_program *program = preprocessor->program;
    preprocessor->in_condition = true;
    struct jpi_c_tokens tokens = jpi_c_expand(preprocessor, line.items, line.count);
    preprocessor->in_condition = false;
    JPI_C_PUSH(program, tokens, (struct jpi_c_token){.text = "", .location = location});
    struct reader reader = {program, tokens.items, false};
    bool holds = conditional(&reader, false).bits;
    if (reader.at->kind != JPI_C_END)
        jpi_c_fail_at(program, reader.at->location, "expected an operator in the condition");
    JPI_C_RELEASE(program, tokens);
    return holds;
}
