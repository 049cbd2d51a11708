/* Declarators: pointers, arrays and functions around a name. */
#include "lib/c/parser.h"

const struct jpi_c_type *jpi_c_parameter_type(struct jpi_c_program *program,
                                              const struct jpi_c_type *declared)
{
    if (declared->kind == JPI_C_ARRAY)
        return jpi_c_pointer_to(program, declared->target);
    return declared->kind == JPI_C_FUNCTION ? jpi_c_pointer_to(program, declared) : declared;
}

struct jpi_c_expression *jpi_c_after_lengths(struct jpi_c_parser *parser, size_t count,
                                             struct jpi_c_expression *value)
{
    struct jpi_c_expressions before = {0};
    for (size_t i = count; i < parser->lengths.count; i++)
        JPI_C_PUSH(parser->program, before, parser->lengths.items[i]);
    parser->lengths.count = count;
    return jpi_c_after(parser->program, before, value);
}

static void add_parameter(struct jpi_c_parser *parser, struct jpi_c_prototype *prototype,
                          struct jpi_c_declarator declarator)
{
    struct jpi_c_program *program = parser->program;
    if (declarator.name && jpi_c_symbol_in(program, parser->scope, declarator.name))
        jpi_c_fail_at(program, declarator.location, "there is already a parameter named '%s'",
                      declarator.name->text);
    if (declarator.type->kind == JPI_C_VOID)
        jpi_c_fail_at(program, declarator.location, "a parameter cannot be void");
    prototype->is_generic |= declarator.type->kind == JPI_C_INFERRED;
    struct jpi_c_symbol parameter = {JPI_C_VARIABLE, .name = declarator.name,
                                     .type = jpi_c_parameter_type(program, declarator.type),
                                     .location = declarator.location, .is_defined = true};
    JPI_C_PUSH(program, prototype->parameters, jpi_c_declare(program, parser->scope, parameter));
}

static void parameter_declarations(struct jpi_c_parser *parser, struct jpi_c_prototype *prototype,
                                   const struct jpi_c_expressions *arguments)
{
    do {
        if ((prototype->is_variadic = jpi_c_accept(parser, "...")))
            return;
        size_t index = prototype->parameters.count;
        struct jpi_c_specifiers specifiers = jpi_c_specifiers(parser);
        struct jpi_c_declarator declarator = jpi_c_declarator(parser, &specifiers);
        if (!index && declarator.type->kind == JPI_C_VOID && !declarator.name && jpi_c_sees(parser, ")"))
            return;
        if (arguments && declarator.type->kind == JPI_C_INFERRED)
            declarator.type = arguments->items[index]->type;
        add_parameter(parser, prototype, declarator);
    } while (jpi_c_accept(parser, ","));
}

/* As in `int f(a, b) float b; {`. A prototype whose first type is misspelt looks the same at first. */
static bool lists_only_names(struct jpi_c_parser *parser)
{
    const struct jpi_c_token *token = parser->at;
    while (token->kind == JPI_C_IDENTIFIER && jpi_c_is(token + 1, ",") &&
           !jpi_c_begins_specifiers(parser, token))
        token += 2;
    return token->kind == JPI_C_IDENTIFIER && jpi_c_is(token + 1, ")") &&
           !jpi_c_begins_specifiers(parser, token) &&
           (jpi_c_is(token + 2, "{") || jpi_c_begins_specifiers(parser, token + 2));
}

struct jpi_c_prototype *jpi_c_parameter_list(struct jpi_c_parser *parser,
                                             const struct jpi_c_expressions *arguments)
{
    struct jpi_c_prototype *prototype =
        JPI_C_NEW(parser->program, struct jpi_c_prototype, .tokens = parser->at);
    size_t lengths = parser->lengths.count;
    bool was_in_prototype = parser->in_prototype;
    jpi_c_expect(parser, "(");
    jpi_c_open_scope(parser);
    prototype->scope = parser->scope;
    parser->in_prototype = true;
    prototype->is_unspecified = jpi_c_sees(parser, ")") || lists_only_names(parser);
    if (!prototype->is_unspecified)
        parameter_declarations(parser, prototype, arguments);
    for (; prototype->is_unspecified && !jpi_c_sees(parser, ")"); jpi_c_accept(parser, ","))
        add_parameter(parser, prototype,
                      (struct jpi_c_declarator){JPI_C_TYPE(INT), jpi_c_identifier(parser),
                                                .location = parser->at[-1].location});
    jpi_c_expect(parser, ")");
    if (parser->lengths.count > lengths)
        prototype->lengths = jpi_c_after_lengths(parser, lengths, jpi_c_nothing(parser->program));
    parser->in_prototype = was_in_prototype;
    jpi_c_close_scope(parser);
    return prototype;
}

static void read_length(struct jpi_c_parser *parser, struct jpi_c_type *array)
{
    struct jpi_c_program *program = parser->program;
    struct jpi_c_expression *length = jpi_c_value(program, jpi_c_assignment_expression(parser));
    if (!jpi_c_is_integer(length->type))
        jpi_c_fail_at(program, length->location, "an array's length must be an integer");
    if (length->kind == JPI_C_INTEGER) {
        if (length->type->is_signed && (__int128)length->integer < 0)
            jpi_c_fail_at(program, length->location, "an array's length cannot be negative");
        array->length = length->integer > UINT64_MAX ? UINT64_MAX : length->integer;
        return;
    }
    if (!parser->body && !parser->in_prototype)
        jpi_c_fail_at(program, length->location, "this array's length must be a constant");
    struct jpi_c_expression *variable = jpi_c_temporary(program, JPI_C_TYPE(UNSIGNED_LONG));
    JPI_C_PUSH(program, parser->lengths,
               jpi_c_store(program, variable, jpi_c_cast(program, length, variable->type)));
    array->length_variable = variable->symbol;
}

static struct jpi_c_type array_shape(struct jpi_c_parser *parser)
{
    struct jpi_c_type array = {.kind = JPI_C_ARRAY};
    do
        jpi_c_qualifiers(parser, &(struct jpi_c_attributes){0});
    while (jpi_c_accept(parser, "static"));
    array.has_length = !jpi_c_sees(parser, "]");
    if (jpi_c_sees(parser, "*") && jpi_c_is(parser->at + 1, "]") && jpi_c_advance(parser))
        array.length_variable = jpi_c_temporary(parser->program, JPI_C_TYPE(UNSIGNED_LONG))->symbol;
    else if (array.has_length)
        read_length(parser, &array);
    jpi_c_expect(parser, "]");
    return array;
}

static const struct jpi_c_type *suffixes(struct jpi_c_parser *parser, const struct jpi_c_type *type)
{
    if (!jpi_c_sees(parser, "(") && (!jpi_c_sees(parser, "[") || jpi_c_is(parser->at + 1, "[")))
        return type;
    jpi_c_enter(parser->program, parser->at->location);
    struct jpi_c_type shape =
        jpi_c_accept(parser, "[")
            ? array_shape(parser)
            : (struct jpi_c_type){JPI_C_FUNCTION, .prototype = jpi_c_parameter_list(parser, NULL)};
    type = jpi_c_derive(parser->program, shape, suffixes(parser, type));
    jpi_c_leave(parser->program);
    return type;
}

/* Whether the '(' here holds a declarator, and not parameters. */
static bool nests_declarator(struct jpi_c_parser *parser)
{
    struct jpi_c_parser ahead = *parser;
    if (!jpi_c_sees(parser, "("))
        return false;
    for (ahead.at++; jpi_c_sees(&ahead, "__attribute__") && jpi_c_is(ahead.at + 1, "(");
         jpi_c_skip_brackets(&ahead))
        ahead.at++;
    return !jpi_c_sees(&ahead, ")") && !jpi_c_sees(&ahead, "...") &&
           !jpi_c_begins_specifiers(parser, ahead.at);
}

static void derive(struct jpi_c_parser *parser, struct jpi_c_declarator *declarator)
{
    struct jpi_c_program *program = parser->program;
    jpi_c_attributes(parser, &declarator->attributes);
    while (jpi_c_accept(parser, "*"))
        declarator->type = jpi_c_qualified(program, jpi_c_pointer_to(program, declarator->type),
                                           jpi_c_qualifiers(parser, &declarator->attributes));
    declarator->location = parser->at->location;
    if (!nests_declarator(parser)) {
        declarator->name = parser->at->kind == JPI_C_IDENTIFIER ? jpi_c_identifier(parser) : NULL;
        declarator->type = suffixes(parser, declarator->type);
        return;
    }
    /* What follows the parentheses applies first. */
    const struct jpi_c_token *inner = parser->at + 1;
    jpi_c_skip_brackets(parser);
    declarator->type = suffixes(parser, declarator->type);
    const struct jpi_c_token *end = parser->at;
    parser->at = inner;
    jpi_c_enter(program, inner->location);
    derive(parser, declarator);
    jpi_c_leave(program);
    jpi_c_expect(parser, ")");
    parser->at = end;
}

struct jpi_c_declarator jpi_c_declarator(struct jpi_c_parser *parser,
                                         const struct jpi_c_specifiers *specifiers)
{
    struct jpi_c_declarator declarator = {specifiers->type, .attributes = specifiers->attributes};
    derive(parser, &declarator);
    /* An assembler's name for it means nothing here. */
    if (jpi_c_sees(parser, "asm") && jpi_c_is(parser->at + 1, "(") && jpi_c_advance(parser))
        jpi_c_skip_brackets(parser);
    jpi_c_attributes(parser, &declarator.attributes);
    const struct jpi_c_attributes *attributes = &declarator.attributes;
    if (attributes->mode_bytes && jpi_c_is_integer(declarator.type))
        declarator.type = jpi_c_qualified(
            parser->program, jpi_c_integer_of_size(attributes->mode_bytes, declarator.type->is_signed),
            declarator.type->qualifiers);
    if (attributes->vector_bytes)
        declarator.type = JPI_C_NEW(parser->program, struct jpi_c_type, JPI_C_UNSUPPORTED,
                                    .size = attributes->vector_bytes, .name = "vector");
    return declarator;
}

const struct jpi_c_type *jpi_c_parse_type_name(struct jpi_c_parser *parser)
{
    struct jpi_c_specifiers specifiers = jpi_c_specifiers(parser);
    struct jpi_c_declarator declarator = jpi_c_declarator(parser, &specifiers);
    if (declarator.name || specifiers.storage_class)
        jpi_c_fail_at(parser->program, declarator.location, "expected a type alone, and no declaration");
    return declarator.attributes.align
               ? jpi_c_aligned(parser->program, declarator.type, declarator.attributes.align)
               : declarator.type;
}
