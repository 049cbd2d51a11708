/* Sends some of a snippet's operators through snippet/amd_guards.h. Words put around the sign do that with no
 * knowledge of where the operands end:
 *
 *     x / y     x * 1 * !jp_guard / + y             and % likewise
 *     x < y     x + jp_promoted + jp_guard < + y    and <=, >, >= and <<
 *     x | y     x | 0 | jp_guard | 0 ^ y
 *     x |= y    x |= jp_guard = y
 *
 * The rest of those words promote the operands as C does, bit-fields too. A macro so changed still serves in
 * an #if, where an unknown word counts as 0. */
#include <string.h>

#include "lib/jit/declarations.h"
#include "lib/jit/editor.h"

static const struct guard {
    const char *sign, *before, *after;
} guards[] = {{"/", " * 1 * !jp_guard ", " + "},
              {"%", " * 1 * !jp_guard ", " + "},
              {"<", " + jp_promoted + jp_guard ", " + "},
              {">", " + jp_promoted + jp_guard ", " + "},
              {"<=", " + jp_promoted + jp_guard ", " + "},
              {">=", " + jp_promoted + jp_guard ", " + "},
              {"<<", " + jp_promoted + jp_guard ", " + "},
              {"|", " | 0 | jp_guard ", " 0 ^ "},
              {"|=", "", " jp_guard = "}};

/* A sign is one byte, and this makes it the whole of an operator such as >>= or ->. */
static struct jpi_token whole_operator(struct jpi_token token)
{
    if (jpi_is_sign(token, "<>|/%"))
        token.length = strspn(token.start, (const char[]){*token.start, '\0'});
    if (jpi_is_sign(token, "<>|/%") ? token.start[token.length] == '='
                                    : jpi_is_sign(token, "-") && strspn(token.start + 1, "->"))
        token.length++;
    return token;
}

/* Gives the last token of what begins here, if that is no code of the user's. */
static struct jpi_token skip_other_text(struct jpi_token token, bool begins_line)
{
    if (begins_line && jpi_is_sign(token, "#") && !jpi_token_is(jpi_token_after(token), "define"))
        return jpi_end_of_directive(token);
    if (jpi_token_is(token, "jp") && strncmp(token.start, "jp::as<", strlen("jp::as<")) == 0)
        return jpi_token_at(strchrnul(token.start, '>'));
    return token;
}

static void guard(struct jpi_editor *editor, struct jpi_token previous, struct jpi_token sign)
{
    /* A sign may also stand by itself, to be given to a macro or pasted. */
    struct jpi_token next = jpi_token_next(sign);
    if (jpi_is_sign(previous, "(,#") || jpi_is_sign(next, "),#") || next.kind == JPI_TOKEN_END)
        return;
    for (size_t i = 0; i < JPI_COUNT(guards); i++)
        if (jpi_token_is(sign, guards[i].sign)) {
            jpi_insert(editor, sign.start, guards[i].before);
            jpi_insert(editor, sign.start + sign.length, guards[i].after);
        }
}

bool jpi_guard_operators(struct jpi_snippet *snippet)
{
    struct jpi_editor editor = {.snippet = snippet};
    struct jpi_token previous = {JPI_TOKEN_NEWLINE, jpi_string(&snippet->text), 0};
    for (struct jpi_token token; (token = jpi_token_after(previous)).kind != JPI_TOKEN_END;
         previous = token) {
        token = whole_operator(token);
        if (token.kind == JPI_TOKEN_SIGN)
            guard(&editor, previous, token);
        token = skip_other_text(token, previous.kind == JPI_TOKEN_NEWLINE);
    }
    return jpi_finish_editing(&editor);
}
