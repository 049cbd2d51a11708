/* On a GPU, lanes that a branch or a loop parted vote apart, and join again where it ends. The CPU can do the
 * same if it knows the statements that hold votes and shuffles. For C the printer marks those. In C++ they
 * are told from the tokens. */
#include "lib/jit/composer.h"

#define VOTES \
    " ballot match_any wave_barrier warp_permute warp_shuffle warp_shuffle_down warp_shuffle_up " \
    "warp_shuffle_xor "

struct marker {
    struct jpi_c_program *program;
    const struct jpi_c_token *first;
    size_t *votes_before; /* each token */
    bool *marks;
};

static bool votes(const struct marker *marker, const struct jpi_c_token *token)
{
    size_t prefix = token->length > 3 && strncmp(token->text, "jp_", 3) == 0 ? 3 : 0;
    return token->name && (jpi_c_is_among(token->text + prefix, token->length - prefix, VOTES) ||
                           jpi_c_get(marker->program, marker, token->name));
}

static bool begins_directive(const struct jpi_c_token *token)
{
    return token->starts_line && jpi_c_is(token, "#");
}

static const struct jpi_c_token *end_of_line(const struct jpi_c_token *token)
{
    while (token[1].kind != JPI_C_END && !token[1].starts_line)
        token++;
    return token;
}

/* A function or a macro that holds a vote counts as one from then on. */
static void count_votes(struct marker *marker)
{
    const struct jpi_c_name *function = NULL, *macro = NULL;
    int depth = 0;
    for (const struct jpi_c_token *token = marker->first; token->kind != JPI_C_END; token++) {
        if (token->starts_line)
            macro = begins_directive(token) && jpi_c_is(token + 1, "define") ? token[2].name : NULL;
        if (!macro && depth <= 0 && token->name && jpi_c_is(token + 1, "(") &&
            strncmp(token->text, "__", 2) != 0)
            function = token->name;
        bool opens_linkage = token > marker->first && token[-1].kind == JPI_C_STRING;
        depth = jpi_c_bracket(token) > 0 && opens_linkage ? depth
                : depth + jpi_c_bracket(token) < 0        ? 0
                                                          : depth + jpi_c_bracket(token);
        size_t *count = &marker->votes_before[token - marker->first];
        count[1] = count[0] + votes(marker, token);
        if (count[1] > count[0] && (macro || (depth && function)))
            jpi_c_put(marker->program, marker, macro ? macro : function, marker);
    }
}

/* The first of `signs` from here on that leaves no bracket open. */
static const struct jpi_c_token *closing(const struct marker *marker, const struct jpi_c_token *token,
                                         const char *signs)
{
    for (int depth = 0; token->kind != JPI_C_END; token++) {
        jpi_c_spend(marker->program, 1);
        if ((depth += jpi_c_bracket(token)) < 0 ||
            (!depth && token->kind == JPI_C_PUNCTUATOR && strchr(signs, *token->text)))
            break;
    }
    return token;
}

/* Marks the statement that begins here, if it votes. */
static void mark(struct marker *marker, const struct jpi_c_token *first)
{
    const struct jpi_c_token *last = closing(marker, first, ";}");
    while (last->kind != JPI_C_END && jpi_c_is(last + 1, "else"))
        last = closing(marker, last + 1, ";}");
    if (!jpi_c_is(first, "#") &&
        marker->votes_before[last - marker->first] > marker->votes_before[first - marker->first])
        marker->marks[first - marker->first] = true;
}

static void mark_at(struct marker *marker, const struct jpi_c_token *word, bool after_pragma)
{
    if (jpi_c_is(word, "if") || jpi_c_is(word, "switch")) {
        mark(marker, word);
    } else if (jpi_c_is(word, "else")) {
        mark(marker, word + 1);
    } else if (jpi_c_is(word, "do") || jpi_c_is(word, "for") || jpi_c_is(word, "while")) {
        const struct jpi_c_token *head_end = jpi_c_is(word, "do") ? word : closing(marker, word, ")");
        if (head_end->kind == JPI_C_END || jpi_c_is(head_end + 1, ";")) /* perhaps the end of a `do` */
            return;
        if (!after_pragma) /* which must stay next to its loop */
            mark(marker, word);
        mark(marker, head_end + 1);
    }
}

bool *jpi_find_voting_statements(struct jpi_c_program *program, struct jpi_c_tokens tokens)
{
    struct marker marker = {program, tokens.items, jpi_c_allocate(program, tokens.count * sizeof(size_t)),
                            jpi_c_allocate(program, tokens.count)};
    count_votes(&marker);
    bool after_pragma = false;
    for (const struct jpi_c_token *token = tokens.items; token->kind != JPI_C_END; token++) {
        mark_at(&marker, token, after_pragma);
        after_pragma = begins_directive(token) && jpi_c_is(token + 1, "pragma");
        token = begins_directive(token) ? end_of_line(token) : token;
    }
    return marker.marks;
}
