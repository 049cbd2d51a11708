/* Names, literals and what stands in parentheses. */
#include "lib/c/library.h"
#include "lib/c/literals.h"
#include "lib/c/parser.h"

#define BUILTIN "__builtin_"

static struct jpi_c_symbol *string_of(struct jpi_c_program *program, const struct jpi_c_type *item,
                                      struct jpi_c_text bytes)
{
    jpi_c_append(program, &bytes, "\0\0\0", item->size);
    struct jpi_c_symbol *string =
        jpi_c_static_literal(program, jpi_c_array_of(program, item, bytes.count / item->size));
    string->image = bytes;
    string->is_initialized = string->is_string = true;
    return string;
}

struct jpi_c_symbol *jpi_c_string_literal(struct jpi_c_parser *parser)
{
    const struct jpi_c_type *item = JPI_C_TYPE(CHAR);
    struct jpi_c_text bytes = {0};
    if (parser->at->kind != JPI_C_STRING)
        jpi_c_expected(parser, "a string");
    for (const struct jpi_c_token *token = parser->at; token->kind == JPI_C_STRING; token++)
        item = item == JPI_C_TYPE(CHAR) ? jpi_c_character_type(token) : item;
    while (parser->at->kind == JPI_C_STRING)
        jpi_c_decode_quoted(parser->program, jpi_c_advance(parser), item->size, &bytes);
    return string_of(parser->program, item, bytes);
}

static struct jpi_c_expression *constant(struct jpi_c_parser *parser)
{
    struct jpi_c_program *program = parser->program;
    const struct jpi_c_token *token = jpi_c_advance(parser);
    struct jpi_c_literal literal =
        (token->kind == JPI_C_NUMBER ? jpi_c_read_number : jpi_c_read_character)(program, token);
    if (jpi_c_is_integer(literal.type))
        return jpi_c_integer(program, literal.type, literal.integer);
    struct jpi_c_expression *real = jpi_c_real(program, literal.type, literal.real);
    return literal.is_imaginary ? JPI_C_NODE(program, JPI_C_PAIR, jpi_c_complex_of(program, literal.type),
                                             jpi_c_real(program, literal.type, 0), real)
                                : real;
}

struct jpi_c_expression *jpi_c_compound_literal(struct jpi_c_parser *parser, const struct jpi_c_type *type)
{
    struct jpi_c_program *program = parser->program;
    struct jpi_c_location location = parser->at->location;
    if ((!jpi_c_is_complete(type) && type->kind != JPI_C_ARRAY) || type->is_variably_modified)
        jpi_c_fail(program, "a literal cannot be a '%s', which has no fixed size here",
                   jpi_c_type_name(program, type));
    struct jpi_c_initializer initializer = jpi_c_initializer(parser, type);
    program->here = location;
    if (parser->in_static_initializer) {
        struct jpi_c_symbol *literal = jpi_c_static_literal(program, initializer.type);
        jpi_c_initialize_static(program, literal, initializer);
        return jpi_c_refer_to(program, literal);
    }
    struct jpi_c_expression *place = jpi_c_temporary(program, initializer.type);
    struct jpi_c_expressions assignments = jpi_c_initialize(program, place->symbol, initializer);
    return jpi_c_dereference(program, jpi_c_after(program, assignments, jpi_c_address_of(program, place)));
}

static struct jpi_c_expression *generic_selection(struct jpi_c_parser *parser)
{
    struct jpi_c_program *program = parser->program;
    struct jpi_c_location location = program->here;
    jpi_c_expect(parser, "(");
    const struct jpi_c_type *given = jpi_c_value(program, jpi_c_assignment_expression(parser))->type;
    struct jpi_c_expression *chosen = NULL, *otherwise = NULL;
    while (jpi_c_accept(parser, ",")) {
        const struct jpi_c_type *type =
            jpi_c_accept(parser, "default") ? NULL : jpi_c_parse_type_name(parser);
        jpi_c_expect(parser, ":");
        struct jpi_c_expression *result = jpi_c_assignment_expression(parser);
        if (!type)
            otherwise = result;
        else if (!chosen && jpi_c_are_compatible(program, given, type))
            chosen = result;
    }
    jpi_c_expect(parser, ")");
    if (!chosen && !otherwise)
        jpi_c_fail_at(program, location, "_Generic has no choice for a '%s'",
                      jpi_c_type_name(program, given));
    return chosen ? chosen : otherwise;
}

static struct jpi_c_expression *use_builtin(struct jpi_c_parser *parser, const struct jpi_c_builtin *builtin)
{
    struct jpi_c_program *program = parser->program;
    struct jpi_c_location location = program->here;
    if (!jpi_c_accept(parser, "("))
        jpi_c_fail(program, "'%s' is built in, and can only be called", builtin->name);
    struct jpi_c_expression *result = builtin->parse ? builtin->parse(parser) : NULL;
    struct jpi_c_expressions arguments = result ? (struct jpi_c_expressions){0} : jpi_c_arguments(parser);
    jpi_c_expect(parser, ")");
    program->here = location;
    return result ? result : builtin->apply(program, builtin, arguments);
}

static struct jpi_c_expression *identifier(struct jpi_c_parser *parser)
{
    struct jpi_c_program *program = parser->program;
    const struct jpi_c_token *token = jpi_c_advance(parser);
    const struct jpi_c_name *name = token->name;
    struct jpi_c_symbol *symbol = jpi_c_look_up(program, parser->scope, name, parser->horizon);
    if (!symbol && parser->body &&
        jpi_c_is_among(name->text, name->length, " __func__ __FUNCTION__ __PRETTY_FUNCTION__ ")) {
        struct jpi_c_text text = {0};
        jpi_c_print(program, &text, "%s", program->function->name->text);
        return jpi_c_refer_to(
            program, string_of(program, jpi_c_qualified(program, JPI_C_TYPE(CHAR), JPI_C_CONST), text));
    }
    if (!symbol && strncmp(name->text, BUILTIN, strlen(BUILTIN)) == 0)
        symbol = jpi_c_any_library_symbol(program, jpi_c_name(program, name->text + strlen(BUILTIN)));
    if (!symbol)
        jpi_c_fail_undeclared(parser, token, "use of undeclared identifier");
    program->here = token->location;
    if (symbol->kind == JPI_C_TYPEDEF)
        jpi_c_fail(program, "'%s' is a type, where a value is needed", name->text);
    if (symbol->kind == JPI_C_BUILTIN)
        return use_builtin(parser, symbol->builtin);
    if (symbol->kind == JPI_C_CONSTANT)
        return symbol->value->kind == JPI_C_INTEGER
                   ? jpi_c_integer(program, symbol->value->type, symbol->value->integer)
                   : symbol->value;
    /* Bodies are read last, so by then every definition is known. */
    if (parser->body)
        symbol = jpi_c_definition_of(program, parser->scope, symbol);
    program->here = token->location;
    if (parser->body && symbol->is_weak && !symbol->is_defined && symbol->kind == JPI_C_FUNCTION_NAME)
        return jpi_c_integer(program, jpi_c_pointer_to(program, symbol->type), 0);
    return jpi_c_refer_to(program, symbol);
}

struct jpi_c_expression *jpi_c_primary_expression(struct jpi_c_parser *parser)
{
    enum jpi_c_token_kind kind = parser->at->kind;
    if (kind == JPI_C_IDENTIFIER)
        return identifier(parser);
    if (kind == JPI_C_NUMBER || kind == JPI_C_CHARACTER)
        return constant(parser);
    if (kind == JPI_C_STRING)
        return jpi_c_refer_to(parser->program, jpi_c_string_literal(parser));
    if (jpi_c_accept(parser, "_Generic"))
        return generic_selection(parser);
    if (!jpi_c_accept(parser, "("))
        jpi_c_expected(parser, "an expression");
    struct jpi_c_expression *inner =
        jpi_c_sees(parser, "{") ? jpi_c_statement_expression(parser) : jpi_c_expression(parser);
    jpi_c_expect(parser, ")");
    return inner;
}
