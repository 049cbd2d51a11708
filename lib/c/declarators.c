/* Declarators: pointers, arrays and functions around a name. */
#include "lib/c/parser.h"

const struct jpc_type *jpc_parameter_type(struct jpc_program *program, const struct jpc_type *declared)
{
    if (declared->kind == JPC_ARRAY)
        return jpc_pointer_to(program, declared->target);
    return declared->kind == JPC_FUNCTION ? jpc_pointer_to(program, declared) : declared;
}

struct jpc_expression *jpc_after_lengths(struct jpc_parser *parser, size_t count,
                                         struct jpc_expression *value)
{
    struct jpc_expressions before = {0};
    for (size_t i = count; i < parser->lengths.count; i++)
        JPC_PUSH(parser->program, before, parser->lengths.items[i]);
    parser->lengths.count = count;
    return jpc_after(parser->program, before, value);
}

static void add_parameter(struct jpc_parser *parser, struct jpc_prototype *prototype,
                          struct jpc_declarator declarator)
{
    struct jpc_program *program = parser->program;
    if (declarator.name && jpc_symbol_in(program, parser->scope, declarator.name))
        jpc_fail_at(program, declarator.location, "there is already a parameter named '%s'",
                    declarator.name->text);
    if (declarator.type->kind == JPC_VOID)
        jpc_fail_at(program, declarator.location, "a parameter cannot be void");
    prototype->is_generic |= declarator.type->kind == JPC_INFERRED;
    struct jpc_symbol parameter = {JPC_VARIABLE, .name = declarator.name,
                                   .type = jpc_parameter_type(program, declarator.type),
                                   .location = declarator.location, .is_defined = true};
    JPC_PUSH(program, prototype->parameters, jpc_declare(program, parser->scope, parameter));
}

static void parameter_declarations(struct jpc_parser *parser, struct jpc_prototype *prototype,
                                   const struct jpc_expressions *arguments)
{
    do {
        if ((prototype->is_variadic = jpc_accept(parser, "...")))
            return;
        size_t index = prototype->parameters.count;
        struct jpc_specifiers specifiers = jpc_specifiers(parser);
        struct jpc_declarator declarator = jpc_declarator(parser, &specifiers);
        if (!index && declarator.type->kind == JPC_VOID && !declarator.name && jpc_sees(parser, ")"))
            return;
        if (arguments && declarator.type->kind == JPC_INFERRED)
            declarator.type = arguments->items[index]->type;
        add_parameter(parser, prototype, declarator);
    } while (jpc_accept(parser, ","));
}

/* As in `int f(a, b) float b; {`. A prototype whose first type is misspelt looks the same at first. */
static bool lists_only_names(struct jpc_parser *parser)
{
    const struct jpc_token *token = parser->at;
    while (token->kind == JPC_IDENTIFIER && jpc_is(token + 1, ",") && !jpc_begins_specifiers(parser, token))
        token += 2;
    return token->kind == JPC_IDENTIFIER && jpc_is(token + 1, ")") && !jpc_begins_specifiers(parser, token) &&
           (jpc_is(token + 2, "{") || jpc_begins_specifiers(parser, token + 2));
}

struct jpc_prototype *jpc_parameter_list(struct jpc_parser *parser, const struct jpc_expressions *arguments)
{
    struct jpc_prototype *prototype = JPC_NEW(parser->program, struct jpc_prototype, .tokens = parser->at);
    size_t lengths = parser->lengths.count;
    bool was_in_prototype = parser->in_prototype;
    jpc_expect(parser, "(");
    jpc_open_scope(parser);
    prototype->scope = parser->scope;
    parser->in_prototype = true;
    prototype->is_unspecified = jpc_sees(parser, ")") || lists_only_names(parser);
    if (!prototype->is_unspecified)
        parameter_declarations(parser, prototype, arguments);
    for (; prototype->is_unspecified && !jpc_sees(parser, ")"); jpc_accept(parser, ","))
        add_parameter(parser, prototype,
                      (struct jpc_declarator){JPC_TYPE(INT), jpc_identifier(parser),
                                              .location = parser->at[-1].location});
    jpc_expect(parser, ")");
    if (parser->lengths.count > lengths)
        prototype->lengths = jpc_after_lengths(parser, lengths, jpc_nothing(parser->program));
    parser->in_prototype = was_in_prototype;
    jpc_close_scope(parser);
    return prototype;
}

static void read_length(struct jpc_parser *parser, struct jpc_type *array)
{
    struct jpc_program *program = parser->program;
    struct jpc_expression *length = jpc_value(program, jpc_assignment_expression(parser));
    if (!jpc_is_integer(length->type))
        jpc_fail_at(program, length->location, "an array's length must be an integer");
    if (length->kind == JPC_INTEGER) {
        if (length->type->is_signed && (__int128)length->integer < 0)
            jpc_fail_at(program, length->location, "an array's length cannot be negative");
        array->length = length->integer > UINT64_MAX ? UINT64_MAX : length->integer;
        return;
    }
    if (!parser->body && !parser->in_prototype)
        jpc_fail_at(program, length->location, "this array's length must be a constant");
    struct jpc_expression *variable = jpc_temporary(program, JPC_TYPE(UNSIGNED_LONG));
    JPC_PUSH(program, parser->lengths,
             jpc_store(program, variable, jpc_cast(program, length, variable->type)));
    array->length_variable = variable->symbol;
}

static struct jpc_type array_shape(struct jpc_parser *parser)
{
    struct jpc_type array = {.kind = JPC_ARRAY};
    do
        jpc_qualifiers(parser, &(struct jpc_attributes){0});
    while (jpc_accept(parser, "static"));
    array.has_length = !jpc_sees(parser, "]");
    if (jpc_sees(parser, "*") && jpc_is(parser->at + 1, "]") && jpc_advance(parser))
        array.length_variable = jpc_temporary(parser->program, JPC_TYPE(UNSIGNED_LONG))->symbol;
    else if (array.has_length)
        read_length(parser, &array);
    jpc_expect(parser, "]");
    return array;
}

static const struct jpc_type *suffixes(struct jpc_parser *parser, const struct jpc_type *type)
{
    if (!jpc_sees(parser, "(") && (!jpc_sees(parser, "[") || jpc_is(parser->at + 1, "[")))
        return type;
    jpc_enter(parser->program, parser->at->location);
    struct jpc_type shape =
        jpc_accept(parser, "[")
            ? array_shape(parser)
            : (struct jpc_type){JPC_FUNCTION, .prototype = jpc_parameter_list(parser, NULL)};
    type = jpc_derive(parser->program, shape, suffixes(parser, type));
    jpc_leave(parser->program);
    return type;
}

/* Whether the '(' here holds a declarator, and not parameters. */
static bool nests_declarator(struct jpc_parser *parser)
{
    struct jpc_parser ahead = *parser;
    if (!jpc_sees(parser, "("))
        return false;
    for (ahead.at++; jpc_sees(&ahead, "__attribute__") && jpc_is(ahead.at + 1, "(");
         jpc_skip_brackets(&ahead))
        ahead.at++;
    return !jpc_sees(&ahead, ")") && !jpc_sees(&ahead, "...") && !jpc_begins_specifiers(parser, ahead.at);
}

static void derive(struct jpc_parser *parser, struct jpc_declarator *declarator)
{
    struct jpc_program *program = parser->program;
    jpc_attributes(parser, &declarator->attributes);
    while (jpc_accept(parser, "*"))
        declarator->type = jpc_qualified(program, jpc_pointer_to(program, declarator->type),
                                         jpc_qualifiers(parser, &declarator->attributes));
    declarator->location = parser->at->location;
    if (!nests_declarator(parser)) {
        declarator->name = parser->at->kind == JPC_IDENTIFIER ? jpc_identifier(parser) : NULL;
        declarator->type = suffixes(parser, declarator->type);
        return;
    }
    /* What follows the parentheses applies first. */
    const struct jpc_token *inner = parser->at + 1;
    jpc_skip_brackets(parser);
    declarator->type = suffixes(parser, declarator->type);
    const struct jpc_token *end = parser->at;
    parser->at = inner;
    jpc_enter(program, inner->location);
    derive(parser, declarator);
    jpc_leave(program);
    jpc_expect(parser, ")");
    parser->at = end;
}

struct jpc_declarator jpc_declarator(struct jpc_parser *parser, const struct jpc_specifiers *specifiers)
{
    struct jpc_declarator declarator = {specifiers->type, .attributes = specifiers->attributes};
    derive(parser, &declarator);
    /* An assembler's name for it means nothing here. */
    if (jpc_sees(parser, "asm") && jpc_is(parser->at + 1, "(") && jpc_advance(parser))
        jpc_skip_brackets(parser);
    jpc_attributes(parser, &declarator.attributes);
    const struct jpc_attributes *attributes = &declarator.attributes;
    if (attributes->mode_bytes && jpc_is_integer(declarator.type))
        declarator.type = jpc_qualified(
            parser->program, jpc_integer_of_size(attributes->mode_bytes, declarator.type->is_signed),
            declarator.type->qualifiers);
    if (attributes->vector_bytes)
        declarator.type = JPC_NEW(parser->program, struct jpc_type, JPC_UNSUPPORTED,
                                  .size = attributes->vector_bytes, .name = "vector");
    return declarator;
}

const struct jpc_type *jpc_parse_type_name(struct jpc_parser *parser)
{
    struct jpc_specifiers specifiers = jpc_specifiers(parser);
    struct jpc_declarator declarator = jpc_declarator(parser, &specifiers);
    if (declarator.name || specifiers.storage_class)
        jpc_fail_at(parser->program, declarator.location, "expected a type alone, and no declaration");
    return declarator.attributes.align
               ? jpc_aligned(parser->program, declarator.type, declarator.attributes.align)
               : declarator.type;
}
