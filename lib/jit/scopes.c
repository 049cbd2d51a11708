/* Edits that give a snippet C's meaning among its neighbours in one C++ file. */
#include <string.h>

#include "lib/jit/declarations.h"
#include "lib/jit/editor.h"

static void edit_function(struct jpi_editor *editor, const struct jpi_declaration *function,
                          const struct jpi_buffer *twice_defined)
{
    bool returns_value = false;
    struct jpi_token previous = {JPI_TOKEN_END, function->start, 0};
    for (struct jpi_token token = jpi_token_next(previous); token.start < function->end;
         token = jpi_token_next(token)) {
        returns_value |= jpi_token_is(previous, "return") && !jpi_is_sign(token, ";");
        /* f(p) would also look for f where p's type is declared, and (f)(p) does not. */
        if (token.kind == JPI_TOKEN_WORD && token.start != function->name.start &&
            jpi_has_name(twice_defined, token) && jpi_is_sign(jpi_token_next(token), "(") &&
            !jpi_is_sign(previous, ".#")) {
            jpi_insert(editor, token.start, "(");
            jpi_insert(editor, token.start + token.length, ")");
        }
        previous = token;
    }
    /* C++ may delete a path with no return, so compilers are told to refuse one. They cannot see that a
     * switch covers every case. */
    if (returns_value && function->kind == JPI_FUNCTION && jpi_is_sign(previous, "}"))
        jpi_insert(editor, previous.start, "return {};");
}

bool jpi_settle_functions(struct jpi_snippet *snippet, const struct jpi_buffer *inherited,
                          struct jpi_buffer *defined)
{
    const char *text = jpi_string(&snippet->text);
    struct jpi_editor editor = {.snippet = snippet};
    struct jpi_buffer twice_defined = {0};
    for (struct jpi_declaration each = {.end = text}; jpi_next_declaration(&each);)
        if (each.kind == JPI_FUNCTION && jpi_has_name(inherited, each.name) &&
            !jpi_has_name(&snippet->macros, each.name))
            jpi_add_name(&twice_defined, each.name);
    for (struct jpi_declaration each = {.end = text}; jpi_next_declaration(&each);) {
        if (each.kind == JPI_FUNCTION || (each.kind == JPI_DIRECTIVE && each.name.length))
            edit_function(&editor, &each, &twice_defined);
        if (each.kind == JPI_FUNCTION && defined)
            jpi_add_name(defined, each.name);
    }
    editor.text.failed |= twice_defined.failed || (defined && defined->failed);
    jpi_buffer_free(&twice_defined);
    return jpi_finish_editing(&editor);
}

bool jpi_rename_macros(struct jpi_snippet *snippet, const struct jpi_buffer *inherited)
{
    struct jpi_editor editor = {.snippet = snippet};
    struct jpi_buffer renamed = {0};
    struct jpi_token previous = {JPI_TOKEN_END, jpi_string(&snippet->text), 0};
    for (struct jpi_token token = jpi_token_next(previous); token.kind != JPI_TOKEN_END;
         token = jpi_token_next(token)) {
        if ((jpi_token_is(previous, "define") || jpi_token_is(previous, "undef")) &&
            jpi_has_name(inherited, token))
            jpi_add_name(&renamed, token);
        if (token.kind == JPI_TOKEN_WORD && jpi_has_name(&renamed, token))
            jpi_insert(&editor, token.start, JPI_OWN_MACRO);
        previous = token;
    }
    editor.text.failed |= renamed.failed;
    jpi_buffer_free(&renamed);
    return jpi_finish_editing(&editor);
}
