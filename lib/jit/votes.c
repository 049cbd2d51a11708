/* On a GPU, lanes that a branch or a loop parted vote apart, and join again where it ends. The CPU can do the
 * same if it knows the statements that hold votes and shuffles, so these get JP_STATEMENT in front. */
#include <string.h>

#include "lib/jit/declarations.h"
#include "lib/jit/editor.h"

#define VOTES \
    " ballot match_any wave_barrier warp_permute warp_shuffle warp_shuffle_down warp_shuffle_up " \
    "warp_shuffle_xor "

struct marker {
    struct jpi_editor editor;
    struct jpi_buffer voters; /* the set of votes, and of the functions and macros that hold one */
    struct jpi_token vote;    /* the next of those in the text */
};

static bool votes(const struct marker *marker, struct jpi_token token)
{
    if (token.kind != JPI_TOKEN_WORD)
        return false;
    size_t prefix = token.length > 3 && strncmp(token.start, "jp_", 3) == 0 ? 3 : 0;
    return jpi_has_name(&marker->voters,
                        (struct jpi_token){token.kind, token.start + prefix, token.length - prefix});
}

/* Calls come in rising order. */
static bool vote_between(struct marker *marker, const char *start, const char *end)
{
    struct jpi_token *vote = &marker->vote;
    while (vote->kind != JPI_TOKEN_END && (vote->start < start || !votes(marker, *vote)))
        *vote = jpi_token_next(*vote);
    return vote->kind != JPI_TOKEN_END && vote->start < end;
}

static void find_voters(struct marker *marker, const char *text)
{
    jpi_append(&marker->voters, VOTES, strlen(VOTES));
    for (struct jpi_declaration each = {.end = text}; jpi_next_declaration(&each);) {
        struct jpi_token token = jpi_token_at(each.start);
        while (token.start < each.end && !votes(marker, token))
            token = jpi_token_next(token);
        if (token.start < each.end && each.name.length && each.kind != JPI_OTHER_DECLARATION)
            jpi_add_name(&marker->voters, each.name);
    }
}

/* The first of `signs` from here on that leaves no bracket open. */
static struct jpi_token closing(struct jpi_token token, const char *signs)
{
    for (int depth = 0; token.kind != JPI_TOKEN_END; token = jpi_token_next(token))
        if ((depth += jpi_nesting(token)) < 0 || (depth == 0 && jpi_is_sign(token, signs)))
            break;
    return token;
}

/* Marks the statement that begins here, if it votes. */
static void mark(struct marker *marker, struct jpi_token first)
{
    struct jpi_token last = closing(first, ";}");
    while (jpi_token_is(jpi_token_next(last), "else"))
        last = closing(jpi_token_next(last), ";}");
    if (!jpi_is_sign(first, "#") && vote_between(marker, first.start, last.start))
        jpi_insert(&marker->editor, first.start, " JP_STATEMENT ");
}

static void mark_at(struct marker *marker, struct jpi_token word, bool after_pragma)
{
    if (jpi_token_is(word, "if") || jpi_token_is(word, "switch")) {
        mark(marker, word);
    } else if (jpi_token_is(word, "else")) {
        mark(marker, jpi_token_next(word));
    } else if (jpi_token_is(word, "do") || jpi_token_is(word, "for") || jpi_token_is(word, "while")) {
        struct jpi_token body = jpi_token_next(jpi_token_is(word, "do") ? word : closing(word, ")"));
        if (jpi_is_sign(body, ";")) /* perhaps the end of a `do` */
            return;
        if (!after_pragma) /* which must stay next to its loop */
            mark(marker, word);
        mark(marker, body);
    }
}

bool jpi_mark_votes(struct jpi_snippet *snippet)
{
    struct jpi_token token = jpi_token_at(jpi_string(&snippet->text));
    struct marker marker = {.editor = {.snippet = snippet}, .vote = token};
    find_voters(&marker, token.start);
    for (bool after_pragma = false; token.kind != JPI_TOKEN_END; token = jpi_token_next(token)) {
        /* Once a loop's body is marked, nothing can go into its head. */
        if (token.start >= snippet->text.data + marker.editor.copied)
            mark_at(&marker, token, after_pragma);
        after_pragma = jpi_is_sign(token, "#") && jpi_token_is(jpi_token_after(token), "pragma");
        if (jpi_is_sign(token, "#"))
            token = jpi_end_of_directive(token);
    }
    marker.editor.text.failed |= marker.voters.failed;
    jpi_buffer_free(&marker.voters);
    return jpi_finish_editing(&marker.editor);
}
