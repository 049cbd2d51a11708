/* The expression of an #if, in which every number has 64 bits. */
#include "lib/c/literals.h"
#include "lib/c/operators.h"
#include "lib/c/preprocessor.h"

struct reader {
    struct jpc_program *program;
    const struct jpc_token *at;
    bool is_dead; /* the operand is not evaluated, so it may divide by zero */
};

struct value {
    unsigned __int128 bits;
    const struct jpc_type *type;
};

static struct value conditional(struct reader *reader, bool is_dead);

static struct value truth(bool holds)
{
    return (struct value){holds, JPC_TYPE(LONG)};
}

static struct value as(const struct jpc_type *type, unsigned __int128 bits)
{
    return (struct value){jpc_wrap(bits, type), type};
}

static void expect(struct reader *reader, const char *text)
{
    if (!jpc_is(reader->at, text))
        jpc_fail_at(reader->program, reader->at->location, "expected '%s' in the condition", text);
    reader->at++;
}

static struct value operand(struct reader *reader)
{
    struct jpc_program *program = reader->program;
    const struct jpc_token *token = reader->at++;
    if (token->name && jpc_is(reader->at, "("))
        jpc_fail_at(program, token->location, "no macro '%s' is defined", token->name->text);
    if (token->name)
        return truth(jpc_is(token, "true"));
    if (token->kind != JPC_NUMBER && token->kind != JPC_CHARACTER)
        jpc_fail_at(program, token->location, "expected a number in the condition");
    struct jpc_literal literal =
        (token->kind == JPC_NUMBER ? jpc_read_number : jpc_read_character)(program, token);
    if (!jpc_is_integer(literal.type))
        jpc_fail_at(program, token->location, "a condition takes only integers");
    bool is_unsigned = token->kind == JPC_NUMBER &&
                       (literal.integer > INT64_MAX || memchr(token->text, 'u', token->length) ||
                        memchr(token->text, 'U', token->length));
    return as(is_unsigned ? JPC_TYPE(UNSIGNED_LONG) : JPC_TYPE(LONG), literal.integer);
}

static struct value unary(struct reader *reader)
{
    const struct jpc_token *token = reader->at;
    if (token->kind != JPC_PUNCTUATOR || token->length > 1 || !strchr("(+-~!", *token->text))
        return operand(reader);
    reader->at++;
    jpc_enter(reader->program, token->location);
    struct value value = jpc_is(token, "(") ? conditional(reader, false) : unary(reader);
    jpc_leave(reader->program);
    if (jpc_is(token, "("))
        expect(reader, ")");
    if (jpc_is(token, "!"))
        return truth(!value.bits);
    return as(value.type, jpc_is(token, "-") ? -value.bits : jpc_is(token, "~") ? ~value.bits : value.bits);
}

static const struct jpc_type *common_type(struct value left, struct value right)
{
    return left.type->is_signed ? right.type : left.type;
}

static struct value binary(struct reader *reader, int lowest)
{
    struct value left = unary(reader);
    for (enum jpc_operator op; jpc_operators[op = jpc_binary_operator(reader->at)].precedence >= lowest;) {
        struct jpc_location location = reader->at++->location;
        bool was_dead = reader->is_dead;
        reader->is_dead |= (op == JPC_AND && !left.bits) || (op == JPC_OR && left.bits);
        struct value right = binary(reader, jpc_operators[op].precedence + 1);
        reader->is_dead = was_dead;
        const struct jpc_type *type = jpc_is_shift(op) ? left.type : common_type(left, right);
        unsigned __int128 bits = 0;
        if (!jpc_compute(op, type, jpc_wrap(left.bits, type), jpc_wrap(right.bits, type), &bits) &&
            !was_dead && !jpc_is_shift(op))
            jpc_fail_at(reader->program, location, "the condition divides by zero");
        left = jpc_gives_truth(op) ? truth(bits) : as(type, bits);
    }
    return left;
}

static struct value conditional(struct reader *reader, bool is_dead)
{
    bool was_dead = reader->is_dead;
    reader->is_dead |= is_dead;
    struct value value = binary(reader, jpc_operators[JPC_OR].precedence);
    if (jpc_is(reader->at, "?")) {
        jpc_enter(reader->program, reader->at++->location);
        struct value first = conditional(reader, !value.bits);
        expect(reader, ":");
        struct value second = conditional(reader, value.bits);
        value = as(common_type(first, second), value.bits ? first.bits : second.bits);
        jpc_leave(reader->program);
    }
    reader->is_dead = was_dead;
    return value;
}

bool jpc_condition_holds(struct jpc_preprocessor *preprocessor, struct jpc_tokens line,
                         struct jpc_location location)
{
    struct jpc_program *program = preprocessor->program;
    preprocessor->in_condition = true;
    struct jpc_tokens tokens = jpc_expand(preprocessor, line.items, line.count);
    preprocessor->in_condition = false;
    JPC_PUSH(program, tokens, (struct jpc_token){.text = "", .location = location});
    struct reader reader = {program, tokens.items, false};
    bool holds = conditional(&reader, false).bits;
    if (reader.at->kind != JPC_END)
        jpc_fail_at(program, reader.at->location, "expected an operator in the condition");
    JPC_RELEASE(program, tokens);
    return holds;
}
