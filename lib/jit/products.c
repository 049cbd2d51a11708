#include "lib/jit/products.h"

#include <string.h>

static bool is_one_of(struct jpi_token word, char *words)
{
    return jpi_has_name(&(struct jpi_buffer){.data = words, .size = strlen(words)}, word);
}

static bool is_number(struct jpi_token token)
{
    return token.kind == JPI_TOKEN_WORD && *token.start <= '9';
}

static bool is_name(struct jpi_token token)
{
    return token.kind == JPI_TOKEN_WORD && !is_one_of(token, " case do else return ");
}

/* Within a value a type has no declarator, so the only word that can follow its * is a qualifier. */
static bool begins_factor(struct jpi_token token)
{
    if (token.kind != JPI_TOKEN_WORD)
        return jpi_is_sign(token, "(-+~!.");
    return !is_one_of(token, " const volatile ") && !memmem(token.start, token.length, "restrict", 8) &&
           !memmem(token.start, token.length, "RESTRICT", 8);
}

static bool multiplies(const struct jpi_product_finder *finder, struct jpi_token previous,
                       struct jpi_token next)
{
    if (is_number(next) || is_number(previous) || jpi_is_sign(previous, "]"))
        return true;
    if (!finder->in_value)
        return false;
    if (jpi_is_sign(previous, ")"))
        return finder->after_value;
    /* A macro's parameter may stand for an operator or a cast. */
    return !finder->in_macro && is_name(previous) && !jpi_token_is(previous, "sizeof") && begins_factor(next);
}

static void follow_value(struct jpi_product_finder *finder, struct jpi_token previous, struct jpi_token token)
{
    finder->depth += jpi_nesting(token);
    if (finder->depth < 0 || jpi_is_sign(token, finder->depth ? ";#" : ";#,") ||
        (jpi_is_sign(token, "{") && jpi_is_sign(previous, "(")) ||
        (finder->in_macro && token.kind == JPI_TOKEN_NEWLINE))
        finder->in_value = false;
    if (!finder->in_value) {
        finder->depth = 0;
        finder->in_value = (token.kind == JPI_TOKEN_SIGN && token.start[token.length - 1] == '=') ||
                           jpi_token_is(token, "return") ||
                           (jpi_is_sign(token, "(") && is_one_of(previous, " if switch while "));
    }
    finder->in_macro = token.kind != JPI_TOKEN_NEWLINE && (finder->in_macro || jpi_is_sign(token, "#"));
}

bool jpi_is_product(struct jpi_product_finder *finder, struct jpi_token token)
{
    struct jpi_token previous = finder->previous;
    if (token.kind == JPI_TOKEN_NEWLINE && !finder->in_macro)
        return false;
    finder->previous = token;
    bool is_star = jpi_token_is(token, "*");
    bool is_product = is_star && multiplies(finder, previous, jpi_token_next(token));
    follow_value(finder, previous, token);
    if (jpi_nesting(token) > 0) {
        finder->values = finder->values << 1 | is_name(previous);
    } else if (jpi_nesting(token) < 0) {
        finder->after_value = finder->values & 1;
        finder->values >>= 1;
    } else {
        finder->values |= is_product || is_number(token) ||
                          (token.kind == JPI_TOKEN_SIGN && !is_star && *token.start != '#');
    }
    return is_product;
}
