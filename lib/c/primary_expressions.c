/* Names, literals and what stands in parentheses. */
#include "lib/c/library.h"
#include "lib/c/literals.h"
#include "lib/c/parser.h"

#define BUILTIN "__builtin_"

static struct jpc_symbol *string_of(struct jpc_program *program, const struct jpc_type *item,
                                    struct jpc_text bytes)
{
    jpc_append(program, &bytes, "\0\0\0", item->size);
    struct jpc_symbol *string =
        jpc_static_literal(program, jpc_array_of(program, item, bytes.count / item->size));
    string->image = bytes;
    string->is_initialized = string->is_string = true;
    return string;
}

struct jpc_symbol *jpc_string_literal(struct jpc_parser *parser)
{
    const struct jpc_type *item = JPC_TYPE(CHAR);
    struct jpc_text bytes = {0};
    if (parser->at->kind != JPC_STRING)
        jpc_expected(parser, "a string");
    for (const struct jpc_token *token = parser->at; token->kind == JPC_STRING; token++)
        item = item == JPC_TYPE(CHAR) ? jpc_character_type(token) : item;
    while (parser->at->kind == JPC_STRING)
        jpc_decode_quoted(parser->program, jpc_advance(parser), item->size, &bytes);
    return string_of(parser->program, item, bytes);
}

static struct jpc_expression *constant(struct jpc_parser *parser)
{
    struct jpc_program *program = parser->program;
    const struct jpc_token *token = jpc_advance(parser);
    struct jpc_literal literal =
        (token->kind == JPC_NUMBER ? jpc_read_number : jpc_read_character)(program, token);
    if (jpc_is_integer(literal.type))
        return jpc_integer(program, literal.type, literal.integer);
    struct jpc_expression *real = jpc_real(program, literal.type, literal.real);
    return literal.is_imaginary ? JPC_NODE(program, JPC_PAIR, jpc_complex_of(program, literal.type),
                                           jpc_real(program, literal.type, 0), real)
                                : real;
}

struct jpc_expression *jpc_compound_literal(struct jpc_parser *parser, const struct jpc_type *type)
{
    struct jpc_program *program = parser->program;
    struct jpc_location location = parser->at->location;
    if ((!jpc_is_complete(type) && type->kind != JPC_ARRAY) || type->is_variably_modified)
        jpc_fail(program, "a literal cannot be a '%s', which has no fixed size here",
                 jpc_type_name(program, type));
    struct jpc_initializer initializer = jpc_initializer(parser, type);
    program->here = location;
    if (parser->in_static_initializer) {
        struct jpc_symbol *literal = jpc_static_literal(program, initializer.type);
        jpc_initialize_static(program, literal, initializer);
        return jpc_refer_to(program, literal);
    }
    struct jpc_expression *place = jpc_temporary(program, initializer.type);
    struct jpc_expressions assignments = jpc_initialize(program, place->symbol, initializer);
    return jpc_dereference(program, jpc_after(program, assignments, jpc_address_of(program, place)));
}

static struct jpc_expression *generic_selection(struct jpc_parser *parser)
{
    struct jpc_program *program = parser->program;
    struct jpc_location location = program->here;
    jpc_expect(parser, "(");
    const struct jpc_type *given = jpc_value(program, jpc_assignment_expression(parser))->type;
    struct jpc_expression *chosen = NULL, *otherwise = NULL;
    while (jpc_accept(parser, ",")) {
        const struct jpc_type *type = jpc_accept(parser, "default") ? NULL : jpc_parse_type_name(parser);
        jpc_expect(parser, ":");
        struct jpc_expression *result = jpc_assignment_expression(parser);
        if (!type)
            otherwise = result;
        else if (!chosen && jpc_are_compatible(program, given, type))
            chosen = result;
    }
    jpc_expect(parser, ")");
    if (!chosen && !otherwise)
        jpc_fail_at(program, location, "_Generic has no choice for a '%s'", jpc_type_name(program, given));
    return chosen ? chosen : otherwise;
}

static struct jpc_expression *use_builtin(struct jpc_parser *parser, const struct jpc_builtin *builtin)
{
    struct jpc_program *program = parser->program;
    struct jpc_location location = program->here;
    if (!jpc_accept(parser, "("))
        jpc_fail(program, "'%s' is built in, and can only be called", builtin->name);
    struct jpc_expression *result = builtin->parse ? builtin->parse(parser) : NULL;
    struct jpc_expressions arguments = result ? (struct jpc_expressions){0} : jpc_arguments(parser);
    jpc_expect(parser, ")");
    program->here = location;
    return result ? result : builtin->apply(program, builtin, arguments);
}

static struct jpc_expression *identifier(struct jpc_parser *parser)
{
    struct jpc_program *program = parser->program;
    const struct jpc_token *token = jpc_advance(parser);
    const struct jpc_name *name = token->name;
    struct jpc_symbol *symbol = jpc_look_up(program, parser->scope, name, parser->horizon);
    if (!symbol && parser->body &&
        jpc_is_among(name->text, name->length, " __func__ __FUNCTION__ __PRETTY_FUNCTION__ ")) {
        struct jpc_text text = {0};
        jpc_print(program, &text, "%s", program->function->name->text);
        return jpc_refer_to(program,
                            string_of(program, jpc_qualified(program, JPC_TYPE(CHAR), JPC_CONST), text));
    }
    if (!symbol && strncmp(name->text, BUILTIN, strlen(BUILTIN)) == 0)
        symbol = jpc_any_library_symbol(program, jpc_name(program, name->text + strlen(BUILTIN)));
    if (!symbol)
        jpc_fail_undeclared(parser, token, "use of undeclared identifier");
    program->here = token->location;
    if (symbol->kind == JPC_TYPEDEF)
        jpc_fail(program, "'%s' is a type, where a value is needed", name->text);
    if (symbol->kind == JPC_BUILTIN)
        return use_builtin(parser, symbol->builtin);
    if (symbol->kind == JPC_CONSTANT)
        return symbol->value->kind == JPC_INTEGER
                   ? jpc_integer(program, symbol->value->type, symbol->value->integer)
                   : symbol->value;
    /* Bodies are read last, so by then every definition is known. */
    if (parser->body)
        symbol = jpc_definition_of(program, parser->scope, symbol);
    program->here = token->location;
    if (parser->body && symbol->is_weak && !symbol->is_defined && symbol->kind == JPC_FUNCTION_NAME)
        return jpc_integer(program, jpc_pointer_to(program, symbol->type), 0);
    return jpc_refer_to(program, symbol);
}

struct jpc_expression *jpc_primary_expression(struct jpc_parser *parser)
{
    enum jpc_token_kind kind = parser->at->kind;
    if (kind == JPC_IDENTIFIER)
        return identifier(parser);
    if (kind == JPC_NUMBER || kind == JPC_CHARACTER)
        return constant(parser);
    if (kind == JPC_STRING)
        return jpc_refer_to(parser->program, jpc_string_literal(parser));
    if (jpc_accept(parser, "_Generic"))
        return generic_selection(parser);
    if (!jpc_accept(parser, "("))
        jpc_expected(parser, "an expression");
    struct jpc_expression *inner =
        jpc_sees(parser, "{") ? jpc_statement_expression(parser) : jpc_expression(parser);
    jpc_expect(parser, ")");
    return inner;
}
