#include "lib/jit/declarations.h"

#include <string.h>

struct jpi_token jpi_end_of_directive(struct jpi_token token)
{
    while (token.kind != JPI_TOKEN_NEWLINE && token.kind != JPI_TOKEN_END)
        token = jpi_token_after(token);
    return token;
}

static bool can_name_function(struct jpi_token word)
{
    return strncmp(word.start, "__", 2) != 0 && !jpi_token_is(word, "alignas");
}

static void read_code(struct jpi_declaration *declaration, struct jpi_token token)
{
    bool named = false;
    int depth = 0;
    for (struct jpi_token previous = token; token.kind != JPI_TOKEN_END;
         previous = token, token = jpi_token_next(token)) {
        if (jpi_is_sign(token, "#")) {
            token = jpi_end_of_directive(token);
            continue;
        }
        if (depth == 0 && !named && previous.kind == JPI_TOKEN_WORD && jpi_is_sign(token, "(;,[=") &&
            can_name_function(previous)) {
            declaration->name = previous;
            named = *token.start != '('; /* what seems a function may be a macro's use before one */
            declaration->kind = named ? JPI_OTHER_DECLARATION : JPI_PROTOTYPE;
        }
        if (depth == 0 && jpi_is_sign(token, "{") && jpi_is_sign(previous, ")") &&
            declaration->kind == JPI_PROTOTYPE)
            declaration->kind = JPI_FUNCTION;
        /* The braces of extern "C" stand alone. */
        bool opens_linkage = depth == 0 && jpi_is_sign(token, "{") && previous.kind == JPI_TOKEN_QUOTED;
        depth += jpi_nesting(token);
        if (opens_linkage || depth < 0 ||
            (depth == 0 && jpi_is_sign(token, declaration->kind == JPI_FUNCTION ? "}" : ";")))
            break;
    }
    declaration->end = token.start + token.length;
}

bool jpi_next_declaration(struct jpi_declaration *declaration)
{
    struct jpi_token nothing = {JPI_TOKEN_END, declaration->end, 0}, token = jpi_token_next(nothing);
    *declaration = (struct jpi_declaration){JPI_OTHER_DECLARATION, token.start, token.start, nothing};
    if (jpi_is_sign(token, "#")) {
        declaration->kind = JPI_DIRECTIVE;
        declaration->end = jpi_end_of_directive(token).start;
        if (jpi_token_is(jpi_token_after(token), "define"))
            declaration->name = jpi_token_after(jpi_token_after(token));
    } else {
        read_code(declaration, token);
    }
    return token.kind != JPI_TOKEN_END;
}
