/* Edits that give a snippet C's meaning among its neighbours in one C++ file. */
#include <string.h>

#include "lib/jit/declarations.h"
#include "lib/jit/snippet.h"

/* Builds the snippet anew, from insertions in rising order. */
struct editor {
    struct jpi_snippet *snippet;
    struct jpi_buffer text, origins;
    size_t copied;
};

static void copy_up_to(struct editor *editor, size_t end)
{
    const struct jpi_snippet *snippet = editor->snippet;
    size_t start = editor->copied;
    jpi_append(&editor->text, jpi_string(&snippet->text) + start, end - start);
    jpi_append(&editor->origins, jpi_string(&snippet->origins) + start * sizeof start,
               (end - start) * sizeof start);
    editor->copied = end;
}

/* `before` is a byte of the text. */
static void insert(struct editor *editor, const char *before, const char *words)
{
    copy_up_to(editor, before - editor->snippet->text.data);
    jpi_append(&editor->text, words, strlen(words));
    for (; *words; words++)
        jpi_append(&editor->origins, editor->snippet->origins.data + editor->copied * sizeof(size_t),
                   sizeof(size_t));
}

static bool finish(struct editor *editor)
{
    struct jpi_snippet *snippet = editor->snippet;
    copy_up_to(editor, snippet->text.size);
    jpi_buffer_free(&snippet->text);
    jpi_buffer_free(&snippet->origins);
    snippet->text = editor->text;
    snippet->origins = editor->origins;
    return !snippet->text.failed && !snippet->origins.failed;
}

static void edit_function(struct editor *editor, const struct jpi_declaration *function,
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
            insert(editor, token.start, "(");
            insert(editor, token.start + token.length, ")");
        }
        previous = token;
    }
    /* C++ may delete a path with no return, so compilers are told to refuse one. They cannot see that a
     * switch covers every case. */
    if (returns_value && function->kind == JPI_FUNCTION && jpi_is_sign(previous, "}"))
        insert(editor, previous.start, "return {};");
}

bool jpi_settle_functions(struct jpi_snippet *snippet, const struct jpi_buffer *inherited,
                          struct jpi_buffer *defined)
{
    const char *text = jpi_string(&snippet->text);
    struct editor editor = {.snippet = snippet};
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
    return finish(&editor);
}

bool jpi_rename_macros(struct jpi_snippet *snippet, const struct jpi_buffer *inherited)
{
    struct editor editor = {.snippet = snippet};
    struct jpi_buffer renamed = {0};
    struct jpi_token previous = {JPI_TOKEN_END, jpi_string(&snippet->text), 0};
    for (struct jpi_token token = jpi_token_next(previous); token.kind != JPI_TOKEN_END;
         token = jpi_token_next(token)) {
        if ((jpi_token_is(previous, "define") || jpi_token_is(previous, "undef")) &&
            jpi_has_name(inherited, token))
            jpi_add_name(&renamed, token);
        if (token.kind == JPI_TOKEN_WORD && jpi_has_name(&renamed, token))
            insert(&editor, token.start, JPI_OWN_MACRO);
        previous = token;
    }
    editor.text.failed |= renamed.failed;
    jpi_buffer_free(&renamed);
    return finish(&editor);
}
