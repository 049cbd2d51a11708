/* A declaration is generic if it mentions an operand's type, such as jp_type_a, or a generic declaration.
 * The others are compiled once. An operator gets its own copy of the generic ones that it needs. */
#include <string.h>

#include "lib/jit/declarations.h"
#include "lib/jit/snippet.h"

#define PREFIX "jp_type_"

struct names {
    struct jpi_buffer called,
        mentioned; /* a function counts only where it is called, not as a member's name */
};

static void add(struct names *names, const struct jpi_declaration *declaration)
{
    bool is_function = declaration->kind == JPI_FUNCTION || declaration->kind == JPI_PROTOTYPE;
    jpi_add_name(is_function ? &names->called : &names->mentioned, declaration->name);
}

static bool has(const struct names *names, const struct jpi_declaration *declaration)
{
    return jpi_has_name(&names->called, declaration->name) ||
           jpi_has_name(&names->mentioned, declaration->name);
}

static bool is_generic_word(const struct names *generic, struct jpi_token word)
{
    return jpi_token_is(word, PREFIX "result") ||
           (word.length == strlen(PREFIX) + 1 && strncmp(word.start, PREFIX, strlen(PREFIX)) == 0) ||
           jpi_has_name(&generic->mentioned, word) ||
           (jpi_has_name(&generic->called, word) && jpi_is_sign(jpi_token_next(word), "("));
}

/* Adds the generic words that it finds to `found`, if that is given. */
static bool is_generic(const struct names *generic, const struct jpi_declaration *declaration,
                       struct names *found)
{
    bool any = false;
    for (struct jpi_token token = jpi_token_at(declaration->start); token.start < declaration->end;
         token = jpi_token_next(token)) {
        if (token.kind != JPI_TOKEN_WORD || !is_generic_word(generic, token))
            continue;
        any = true;
        if (found)
            jpi_add_name(&found->mentioned, token);
    }
    return any;
}

static size_t total_size(const struct names *a, const struct names *b)
{
    return a->called.size + a->mentioned.size + b->called.size + b->mentioned.size;
}

static void find_generic(const char *text, struct names *generic, struct names *needed)
{
    for (size_t before = SIZE_MAX; before != total_size(generic, needed);) {
        before = total_size(generic, needed);
        for (struct jpi_declaration declaration = {.end = text}; jpi_next_declaration(&declaration);)
            if (is_generic(generic, &declaration, has(needed, &declaration) ? needed : NULL))
                add(generic, &declaration);
    }
}

void jpi_append_declarations(struct jpi_buffer *to, const struct jpi_snippet *snippet, const char *function)
{
    const char *text = jpi_string(&snippet->text);
    struct names generic = {0}, needed = {0};
    if (function)
        jpi_add_name(&needed.called, jpi_token_at(function));
    find_generic(text, &generic, &needed);

    size_t start = to->size;
    jpi_append(to, text, snippet->text.size);
    to->failed |=
        generic.called.failed || generic.mentioned.failed || needed.called.failed || needed.mentioned.failed;
    for (struct jpi_declaration declaration = {.end = text};
         !to->failed && jpi_next_declaration(&declaration);) {
        bool shared = declaration.kind == JPI_DIRECTIVE || !is_generic(&generic, &declaration, NULL);
        bool wanted = function ? !shared && has(&needed, &declaration) : shared;
        for (const char *at = declaration.start; !wanted && at < declaration.end; at++)
            to->data[start + (at - text)] = *at == '\n' ? '\n' : ' ';
    }
    struct jpi_buffer *buffers[] = {&generic.called, &generic.mentioned, &needed.called, &needed.mentioned};
    for (size_t i = 0; i < JPI_COUNT(buffers); i++)
        jpi_buffer_free(buffers[i]);
}
