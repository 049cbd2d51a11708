#include "lib/c/source.h"

#include "lib/c/parser.h"
#include "lib/c/preprocessor.h"

/* What can be told of a declaration without parsing it. A function's body does not count. */
struct outline {
    const struct jpc_token *head_end, *end;
    bool has_type_parameter, defines_type;
};

static struct outline outline_of(struct jpc_parser parser)
{
    struct outline outline = {0};
    bool after_parameters = false, has_initializer = false, after_tag = false;
    for (int depth = 0; parser.at->kind != JPC_END && !outline.head_end; parser.at++) {
        const struct jpc_token *token = parser.at;
        if (!depth && (jpc_is(token, ";") ||
                       (jpc_is(token, "{") && after_parameters && !has_initializer && !after_tag)))
            outline.head_end = token;
        outline.has_type_parameter |= token->name && token->name->is_type_parameter;
        outline.defines_type |= after_tag && jpc_is(token, "{");
        has_initializer |= !depth && jpc_is(token, "=");
        if (!depth && token->kind == JPC_KEYWORD &&
            jpc_is_among(token->text, token->length, " struct union enum "))
            after_tag = true;
        else if (!depth && token->kind == JPC_PUNCTUATOR &&
                 !(jpc_is(token, "(") && jpc_is(token - 1, "__attribute__")))
            after_tag = false;
        depth += jpc_bracket(token);
        after_parameters = jpc_is(token, ")");
    }
    if (outline.head_end && jpc_is(outline.head_end, "{")) {
        parser.at = outline.head_end;
        jpc_skip_brackets(&parser);
    }
    outline.end = parser.at;
    outline.head_end = outline.head_end ? outline.head_end : parser.at;
    return outline;
}

static void parse_declaration(struct jpc_program *program, void *parser)
{
    (void)program;
    jpc_external_declaration(parser);
}

/* Gives whether it parsed. Only a mistake in the text is let pass. */
static bool try_declaration(struct jpc_parser parser)
{
    jp_status status = jpc_try(parser.program, parse_declaration, &parser);
    if (status && status != JP_ERROR_COMPILE)
        jpc_fail_again(parser.program, &parser.program->error);
    return !status;
}

static void defer_error(struct jpc_parser parser, struct outline outline)
{
    const struct jpc_error *error = jpc_copy(parser.program, &parser.program->error, sizeof *error);
    for (const struct jpc_token *token = parser.at; token < outline.head_end; token++)
        if (token->kind == JPC_IDENTIFIER && !token->name->is_type_parameter)
            jpc_defer_error(parser.program, parser.scope, token->name, error);
}

/* A declaration that fails after one was put off may only need that one. */
static void read_shared_part(struct jpc_parser *parser, struct jpc_source *source, bool *any_put_off)
{
    struct outline outline = outline_of(*parser);
    bool is_shared = !outline.has_type_parameter && try_declaration(*parser);
    if (!is_shared && !outline.has_type_parameter && !*any_put_off)
        jpc_fail_again(parser->program, &parser->program->error);
    *any_put_off |= !is_shared;
    bool only_names_tag = outline.end - parser->at == 3 &&
                          jpc_is_among(parser->at->text, parser->at->length, " struct union enum ");
    if (!is_shared || !(outline.defines_type || only_names_tag))
        JPC_PUSH(parser->program, source->again, parser->at);
    parser->at = outline.end;
}

/* Passes C++'s extern "C" and its braces, and gives whether there was any. */
static bool skip_linkage(struct jpc_parser *parser, size_t *open_braces)
{
    if (*open_braces && jpc_accept(parser, "}"))
        return (*open_braces)--;
    if (!jpc_sees(parser, "extern") || !jpc_is(parser->at + 1, "\"C\""))
        return false;
    parser->at += 2;
    *open_braces += jpc_accept(parser, "{");
    return true;
}

struct jpc_source *jpc_read_source(struct jpc_program *program, const struct jpc_file *file,
                                   struct jpc_scope *outer)
{
    struct jpc_source *source =
        JPC_NEW(program, struct jpc_source, file, .scope = jpc_new_scope(program, outer, true));
    program->function = NULL;
    struct jpc_parser parser = {program, jpc_preprocess(program, file), source->scope,
                                .horizon = JPC_ALL_DECLARATIONS};
    bool is_generic = false, any_put_off = false;
    for (const struct jpc_token *token = parser.at; token->kind != JPC_END; token++)
        is_generic |= token->name && token->name->is_type_parameter;
    size_t open_braces = 0;
    while (parser.at->kind != JPC_END || open_braces) {
        if (skip_linkage(&parser, &open_braces))
            continue;
        if (parser.at->kind == JPC_END)
            jpc_expected(&parser, "'}'");
        if (is_generic)
            read_shared_part(&parser, source, &any_put_off);
        else
            jpc_external_declaration(&parser);
    }
    return source;
}

void jpc_specialize(struct jpc_program *program, const struct jpc_source *source, struct jpc_scope *scope)
{
    scope->redeclares = true;
    program->function = NULL;
    for (size_t i = 0; i < source->again.count; i++) {
        struct jpc_parser parser = {program, source->again.items[i], scope, .horizon = JPC_ALL_DECLARATIONS};
        struct outline outline = outline_of(parser);
        jpc_spend(program, outline.end - parser.at);
        if (try_declaration(parser))
            continue;
        /* An assertion has no name by which to be needed. */
        if (jpc_sees(&parser, "_Static_assert") &&
            program->error.location.offset == parser.at->location.offset)
            jpc_fail_again(program, &program->error);
        defer_error(parser, outline);
    }
}

static struct jpc_parser parser_of(struct jpc_program *program, struct jpc_scope *scope,
                                   const struct jpc_file *file, const char *text)
{
    struct jpc_tokens tokens = jpc_lex_all(program, file, text, strlen(text));
    for (size_t i = 0; i < tokens.count; i++)
        jpc_finish_token(program, &tokens.items[i]);
    program->function = NULL;
    return (struct jpc_parser){program, tokens.items, scope, .horizon = JPC_ALL_DECLARATIONS};
}

struct jpc_symbol *jpc_read_glue(struct jpc_program *program, struct jpc_scope *scope, const char *text)
{
    struct jpc_parser parser = parser_of(program, jpc_new_scope(program, scope, true), NULL, text);
    struct jpc_specifiers specifiers = jpc_specifiers(&parser);
    struct jpc_declarator declarator = jpc_declarator(&parser, &specifiers);
    specifiers.is_static = true;
    declarator.attributes.inlining = JPC_ALWAYS_INLINE;
    jpc_function_definition(&parser, &specifiers, declarator);
    return jpc_symbol_in(program, parser.scope, declarator.name);
}

struct jpc_symbol *jpc_read_expression(struct jpc_program *program, const struct jpc_file *file,
                                       struct jpc_scope *scope, const char *parameters, const char *reference)
{
    struct jpc_symbol *function =
        jpc_read_glue(program, scope, jpc_format(program, "void jp_expression(%s) {}", parameters));
    const struct jpc_token *first = function->body_tokens = jpc_preprocess(program, file);
    while (jpc_is(first, ";"))
        first++;
    if (first->kind == JPC_END)
        return NULL;
    if (reference) {
        struct jpc_scope *inner = function->type->prototype->scope;
        const struct jpc_name *name = jpc_name(program, reference);
        struct jpc_expression *place =
            jpc_dereference(program, jpc_refer_to(program, jpc_symbol_in(program, inner, name)));
        jpc_declare(program, inner, (struct jpc_symbol){JPC_CONSTANT, .name = name, .value = place});
    }
    function->is_expression = true;
    function->location = first->location;
    jpc_read_body(program, function);
    return function;
}

const struct jpc_type *jpc_find_type(struct jpc_program *program, const struct jpc_scope *scope,
                                     const char *name)
{
    const char *space = strchr(name, ' ');
    const struct jpc_name *word = jpc_name(program, space ? space + 1 : name);
    if (space) {
        const struct jpc_record *record = jpc_look_up_tag(program, scope, word, JPC_ALL_DECLARATIONS);
        return record && "sue"[record->tag] == *name ? record->type : NULL;
    }
    const struct jpc_symbol *symbol = jpc_look_up(program, scope, word, JPC_ALL_DECLARATIONS);
    return symbol && symbol->kind == JPC_TYPEDEF ? symbol->type : NULL;
}

struct jpc_symbol *jpc_find_function(struct jpc_program *program, const struct jpc_scope *scope,
                                     const char *name)
{
    const struct jpc_name *word = jpc_name(program, name);
    struct jpc_symbol *symbol = jpc_look_up(program, scope, word, JPC_ALL_DECLARATIONS);
    if (!symbol || symbol->scope != scope)
        jpc_raise_deferred_error(program, scope, word);
    return symbol && symbol->kind == JPC_FUNCTION_NAME ? jpc_definition_of(program, scope, symbol) : NULL;
}

uint64_t jpc_offset_of(struct jpc_program *program, const struct jpc_type *type,
                       const struct jpc_file *designator)
{
    struct jpc_parser parser = parser_of(program, program->library, designator, designator->text);
    struct jpc_expression *place =
        jpc_dereference(program, jpc_integer(program, jpc_pointer_to(program, type), 0));
    do {
        place = jpc_member(program, place, jpc_identifier(&parser));
        while (jpc_accept(&parser, "[")) {
            struct jpc_expression *index = jpc_integer_constant(&parser);
            if (place->type->kind != JPC_ARRAY ||
                (place->type->has_length && index->integer >= place->type->length))
                jpc_fail(program, "a '%s' has no such item", jpc_type_name(program, place->type));
            place = jpc_subscript(program, place, index);
            jpc_expect(&parser, "]");
        }
    } while (jpc_accept(&parser, "."));
    if (parser.at->kind != JPC_END)
        jpc_expected(&parser, "'.' or '['");
    return jpc_address_of(program, place)->integer;
}
