/* Moving through the tokens. */
#include "lib/c/parser.h"

#include "lib/c/library.h"

void jpc_expected(struct jpc_parser *parser, const char *what)
{
    const struct jpc_token *token = parser->at;
    if (token->kind == JPC_END)
        jpc_fail_at(parser->program, token->location, "expected %s at the end", what);
    jpc_fail_at(parser->program, token->location, "expected %s before '%.*s'", what,
                token->length < 40 ? (int)token->length : 40, token->text);
}

void jpc_expect(struct jpc_parser *parser, const char *text)
{
    if (!jpc_accept(parser, text))
        jpc_expected(parser, jpc_format(parser->program, "'%s'", text));
}

const struct jpc_name *jpc_identifier(struct jpc_parser *parser)
{
    if (parser->at->kind != JPC_IDENTIFIER)
        jpc_expected(parser, "a name");
    return jpc_advance(parser)->name;
}

void jpc_fail_undeclared(struct jpc_parser *parser, const struct jpc_token *token, const char *what)
{
    struct jpc_program *program = parser->program;
    const struct jpc_name *name = token->name;
    jpc_raise_deferred_error(program, parser->scope, name);
    const char *header = jpc_header_that_declares(program, name), *cure = "";
    if (jpc_look_up(program, parser->scope, name, JPC_ALL_DECLARATIONS) && !header)
        cure = "; declare it before this";
    else if (jpc_look_up_tag(program, parser->scope, name, JPC_ALL_DECLARATIONS) && !header)
        cure = "; put 'struct', 'union' or 'enum' before it";
    else if (header)
        cure = jpc_format(program, "; include <%s>", header);
    jpc_fail_at(program, token->location, "%s '%s'%s", what, name->text, cure);
}

void jpc_skip_brackets(struct jpc_parser *parser)
{
    const struct jpc_token *open = parser->at;
    const char closer = (char)(*open->text == '(' ? ')' : *open->text + 2);
    size_t depth = 0;
    do {
        if (parser->at->kind == JPC_END)
            jpc_fail_at(parser->program, open->location, "this '%c' is never closed", *open->text);
        if (parser->at->kind == JPC_PUNCTUATOR)
            depth += (*parser->at->text == *open->text) - (*parser->at->text == closer);
        parser->at++;
    } while (depth);
    jpc_spend(parser->program, parser->at - open);
}

void jpc_open_scope(struct jpc_parser *parser)
{
    parser->scope = jpc_new_scope(parser->program, parser->scope, false);
}

void jpc_close_scope(struct jpc_parser *parser)
{
    parser->scope = parser->scope->parent;
}
