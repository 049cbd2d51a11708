/* Moving through the tokens. */
#include "lib/c/parser.h"

#include "lib/c/library.h"

void jpi_c_expected(struct jpi_c_parser *parser, const char *what)
{
    const struct jpi_c_token *token = parser->at;
    if (token->kind == JPI_C_END)
        jpi_c_fail_at(parser->program, token->location, "expected %s at the end", what);
    jpi_c_fail_at(parser->program, token->location, "expected %s before '%.*s'", what,
                  token->length < 40 ? (int)token->length : 40, token->text);
}

void jpi_c_expect(struct jpi_c_parser *parser, const char *text)
{
    if (!jpi_c_accept(parser, text))
        jpi_c_expected(parser, jpi_c_format(parser->program, "'%s'", text));
}

const struct jpi_c_name *jpi_c_identifier(struct jpi_c_parser *parser)
{
    if (parser->at->kind != JPI_C_IDENTIFIER)
        jpi_c_expected(parser, "a name");
    return jpi_c_advance(parser)->name;
}

void jpi_c_fail_undeclared(struct jpi_c_parser *parser, const struct jpi_c_token *token, const char *what)
{
    struct jpi_c_program *program = parser->program;
    const struct jpi_c_name *name = token->name;
    jpi_c_raise_deferred_error(program, parser->scope, name);
    const char *header = jpi_c_header_that_declares(program, name), *cure = "";
    if (jpi_c_look_up(program, parser->scope, name, JPI_C_ALL_DECLARATIONS) && !header)
        cure = "; declare it before this";
    else if (jpi_c_look_up_tag(program, parser->scope, name, JPI_C_ALL_DECLARATIONS) && !header)
        cure = "; put 'struct', 'union' or 'enum' before it";
    else if (header)
        cure = jpi_c_format(program, "; include <%s>", header);
    jpi_c_fail_at(program, token->location, "%s '%s'%s", what, name->text, cure);
}

void jpi_c_skip_brackets(struct jpi_c_parser *parser)
{
    const struct jpi_c_token *open = parser->at;
    const char closer = (char)(*open->text == '(' ? ')' : *open->text + 2);
    size_t depth = 0;
    do {
        if (parser->at->kind == JPI_C_END)
            jpi_c_fail_at(parser->program, open->location, "this '%c' is never closed", *open->text);
        if (parser->at->kind == JPI_C_PUNCTUATOR)
            depth += (*parser->at->text == *open->text) - (*parser->at->text == closer);
        parser->at++;
    } while (depth);
    jpi_c_spend(parser->program, parser->at - open);
}

void jpi_c_open_scope(struct jpi_c_parser *parser)
{
    parser->scope = jpi_c_new_scope(parser->program, parser->scope, false);
}

void jpi_c_close_scope(struct jpi_c_parser *parser)
{
    parser->scope = parser->scope->parent;
}
