#include "lib/c/source.h"

#include "lib/c/parser.h"
#include "lib/c/preprocessor.h"

/* What can be told of a declaration without parsing it. A function's body does not count. */
struct outline {
    const struct jpi_c_token *head_end, *end;
    bool has_type_parameter, defines_type;
};

static struct outline outline_of(struct jpi_c_parser parser)
{
    struct outline outline = {0};
    bool after_parameters = false, has_initializer = false, after_tag = false;
    for (int depth = 0; parser.at->kind != JPI_C_END && !outline.head_end; parser.at++) {
        const struct jpi_c_token *token = parser.at;
        if (!depth && (jpi_c_is(token, ";") ||
                       (jpi_c_is(token, "{") && after_parameters && !has_initializer && !after_tag)))
            outline.head_end = token;
        outline.has_type_parameter |= token->name && token->name->is_type_parameter;
        outline.defines_type |= after_tag && jpi_c_is(token, "{");
        has_initializer |= !depth && jpi_c_is(token, "=");
        if (!depth && token->kind == JPI_C_KEYWORD &&
            jpi_c_is_among(token->text, token->length, " struct union enum "))
            after_tag = true;
        else if (!depth && token->kind == JPI_C_PUNCTUATOR &&
                 !(jpi_c_is(token, "(") && jpi_c_is(token - 1, "__attribute__")))
            after_tag = false;
        depth += jpi_c_bracket(token);
        after_parameters = jpi_c_is(token, ")");
    }
    if (outline.head_end && jpi_c_is(outline.head_end, "{")) {
        parser.at = outline.head_end;
        jpi_c_skip_brackets(&parser);
    }
    outline.end = parser.at;
    outline.head_end = outline.head_end ? outline.head_end : parser.at;
    return outline;
}

static void parse_declaration(struct jpi_c_program *program, void *parser)
{
    (void)program;
    jpi_c_external_declaration(parser);
}

/* Gives whether it parsed. Only a mistake in the text is let pass. */
static bool try_declaration(struct jpi_c_parser parser)
{
    jp_status status = jpi_c_try(parser.program, parse_declaration, &parser);
    if (status && status != JP_ERROR_COMPILE)
        jpi_c_fail_again(parser.program, &parser.program->error);
    return !status;
}

static void defer_error(struct jpi_c_parser parser, struct outline outline)
{
    const struct jpi_c_error *error = jpi_c_copy(parser.program, &parser.program->error, sizeof *error);
    for (const struct jpi_c_token *token = parser.at; token < outline.head_end; token++)
        if (token->kind == JPI_C_IDENTIFIER && !token->name->is_type_parameter)
            jpi_c_defer_error(parser.program, parser.scope, token->name, error);
}

/* A declaration that fails after one was put off may only need that one. */
static void read_shared_part(struct jpi_c_parser *parser, struct jpi_c_source *source, bool *any_put_off)
{
    struct outline outline = outline_of(*parser);
    bool is_shared = !outline.has_type_parameter && try_declaration(*parser);
    if (!is_shared && !outline.has_type_parameter && !*any_put_off)
        jpi_c_fail_again(parser->program, &parser->program->error);
    *any_put_off |= !is_shared;
    bool only_names_tag = outline.end - parser->at == 3 &&
                          jpi_c_is_among(parser->at->text, parser->at->length, " struct union enum ");
    if (!is_shared || !(outline.defines_type || only_names_tag))
        JPI_C_PUSH(parser->program, source->again, parser->at);
    parser->at = outline.end;
}

/* Passes C++'s extern "C" and its braces, and gives whether there was any. */
static bool skip_linkage(struct jpi_c_parser *parser, size_t *open_braces)
{
    if (*open_braces && jpi_c_accept(parser, "}"))
        return (*open_braces)--;
    if (!jpi_c_sees(parser, "extern") || !jpi_c_is(parser->at + 1, "\"C\""))
        return false;
    parser->at += 2;
    *open_braces += jpi_c_accept(parser, "{");
    return true;
}

struct jpi_c_source *jpi_c_read_source(struct jpi_c_program *program, const struct jpi_c_file *file,
                                       struct jpi_c_scope *outer)
{
    struct jpi_c_source *source =
        JPI_C_NEW(program, struct jpi_c_source, file, .scope = jpi_c_new_scope(program, outer, true));
    program->function = NULL;
    struct jpi_c_parser parser = {program, jpi_c_preprocess(program, file), source->scope,
                                  .horizon = JPI_C_ALL_DECLARATIONS};
    bool is_generic = false, any_put_off = false;
    for (const struct jpi_c_token *token = parser.at; token->kind != JPI_C_END; token++)
        is_generic |= token->name && token->name->is_type_parameter;
    size_t open_braces = 0;
    while (parser.at->kind != JPI_C_END || open_braces) {
        if (skip_linkage(&parser, &open_braces))
            continue;
        if (parser.at->kind == JPI_C_END)
            jpi_c_expected(&parser, "'}'");
        if (is_generic)
            read_shared_part(&parser, source, &any_put_off);
        else
            jpi_c_external_declaration(&parser);
    }
    return source;
}

void jpi_c_specialize(struct jpi_c_program *program, const struct jpi_c_source *source,
                      struct jpi_c_scope *scope)
{
    scope->redeclares = true;
    program->function = NULL;
    for (size_t i = 0; i < source->again.count; i++) {
        struct jpi_c_parser parser = {program, source->again.items[i], scope,
                                      .horizon = JPI_C_ALL_DECLARATIONS};
        struct outline outline = outline_of(parser);
        jpi_c_spend(program, outline.end - parser.at);
        if (try_declaration(parser))
            continue;
        /* An assertion has no name by which to be needed. */
        if (jpi_c_sees(&parser, "_Static_assert") &&
            program->error.location.offset == parser.at->location.offset)
            jpi_c_fail_again(program, &program->error);
        defer_error(parser, outline);
    }
}

static struct jpi_c_parser parser_of(struct jpi_c_program *program, struct jpi_c_scope *scope,
                                     const struct jpi_c_file *file, const char *text)
{
    struct jpi_c_tokens tokens = jpi_c_lex_all(program, file, text, strlen(text));
    for (size_t i = 0; i < tokens.count; i++)
        jpi_c_finish_token(program, &tokens.items[i]);
    program->function = NULL;
    return (struct jpi_c_parser){program, tokens.items, scope, .horizon = JPI_C_ALL_DECLARATIONS};
}

struct jpi_c_symbol *jpi_c_read_glue(struct jpi_c_program *program, struct jpi_c_scope *scope,
                                     const char *text)
{
    struct jpi_c_parser parser = parser_of(program, jpi_c_new_scope(program, scope, true), NULL, text);
    struct jpi_c_specifiers specifiers = jpi_c_specifiers(&parser);
    struct jpi_c_declarator declarator = jpi_c_declarator(&parser, &specifiers);
    specifiers.is_static = true;
    declarator.attributes.inlining = JPI_C_ALWAYS_INLINE;
    jpi_c_function_definition(&parser, &specifiers, declarator);
    return jpi_c_symbol_in(program, parser.scope, declarator.name);
}

struct jpi_c_symbol *jpi_c_read_expression(struct jpi_c_program *program, const struct jpi_c_file *file,
                                           struct jpi_c_scope *scope, const char *parameters,
                                           const char *reference)
{
    struct jpi_c_symbol *function =
        jpi_c_read_glue(program, scope, jpi_c_format(program, "void jp_expression(%s) {}", parameters));
    const struct jpi_c_token *first = function->body_tokens = jpi_c_preprocess(program, file);
    while (jpi_c_is(first, ";"))
        first++;
    if (first->kind == JPI_C_END)
        return NULL;
    if (reference) {
        struct jpi_c_scope *inner = function->type->prototype->scope;
        const struct jpi_c_name *name = jpi_c_name(program, reference);
        struct jpi_c_expression *place =
            jpi_c_dereference(program, jpi_c_refer_to(program, jpi_c_symbol_in(program, inner, name)));
        jpi_c_declare(program, inner, (struct jpi_c_symbol){JPI_C_CONSTANT, .name = name, .value = place});
    }
    function->is_expression = true;
    function->location = first->location;
    jpi_c_read_body(program, function);
    return function;
}

const struct jpi_c_type *jpi_c_find_type(struct jpi_c_program *program, const struct jpi_c_scope *scope,
                                         const char *name)
{
    const char *space = strchr(name, ' ');
    const struct jpi_c_name *word = jpi_c_name(program, space ? space + 1 : name);
    if (space) {
        const struct jpi_c_record *record = jpi_c_look_up_tag(program, scope, word, JPI_C_ALL_DECLARATIONS);
        return record && "sue"[record->tag] == *name ? record->type : NULL;
    }
    const struct jpi_c_symbol *symbol = jpi_c_look_up(program, scope, word, JPI_C_ALL_DECLARATIONS);
    return symbol && symbol->kind == JPI_C_TYPEDEF ? symbol->type : NULL;
}

struct jpi_c_symbol *jpi_c_find_function(struct jpi_c_program *program, const struct jpi_c_scope *scope,
                                         const char *name)
{
    const struct jpi_c_name *word = jpi_c_name(program, name);
    struct jpi_c_symbol *symbol = jpi_c_look_up(program, scope, word, JPI_C_ALL_DECLARATIONS);
    if (!symbol || symbol->scope != scope)
        jpi_c_raise_deferred_error(program, scope, word);
    return symbol && symbol->kind == JPI_C_FUNCTION_NAME ? jpi_c_definition_of(program, scope, symbol) : NULL;
}

uint64_t jpi_c_offset_of(struct jpi_c_program *program, const struct jpi_c_type *type,
                         const struct jpi_c_file *designator)
{
    struct jpi_c_parser parser = parser_of(program, program->library, designator, designator->text);
    struct jpi_c_expression *place =
        jpi_c_dereference(program, jpi_c_integer(program, jpi_c_pointer_to(program, type), 0));
    do {
        place = jpi_c_member(program, place, jpi_c_identifier(&parser));
        while (jpi_c_accept(&parser, "[")) {
            struct jpi_c_expression *index = jpi_c_integer_constant(&parser);
            if (place->type->kind != JPI_C_ARRAY ||
                (place->type->has_length && index->integer >= place->type->length))
                jpi_c_fail(program, "a '%s' has no such item", jpi_c_type_name(program, place->type));
            place = jpi_c_subscript(program, place, index);
            jpi_c_expect(&parser, "]");
        }
    } while (jpi_c_accept(&parser, "."));
    if (parser.at->kind != JPI_C_END)
        jpi_c_expected(&parser, "'.' or '['");
    return jpi_c_address_of(program, place)->integer;
}
