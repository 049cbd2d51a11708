#include "lib/jit/tokens.h"

#include <string.h>

/* Not isalnum, which follows the caller's locale. */
static size_t word_length(const char *text)
{
    const char *end = text;
    while ((*end >= 'a' && *end <= 'z') || (*end >= 'A' && *end <= 'Z') || (*end >= '0' && *end <= '9') ||
           *end == '_')
        end++;
    return end - text;
}

/* Up to the first `last` or newline that no backslash stands before. */
static size_t length_before(const char *text, char last)
{
    size_t length = 1;
    while (text[length] && text[length] != last && text[length] != '\n')
        length +=
            text[length] == '\\' && text[length + 1] && (last != '\n' || text[length + 1] == '\n') ? 2 : 1;
    return length;
}

struct jpi_token jpi_token_at(const char *text)
{
    size_t length;
    if (!*text)
        return (struct jpi_token){JPI_TOKEN_END, text, 0};
    if (*text == '\n')
        return (struct jpi_token){JPI_TOKEN_NEWLINE, text, 1};
    if ((length = strspn(text, " \t\f\v")))
        return (struct jpi_token){JPI_TOKEN_SPACE, text, length};
    if (*text == '\\' && text[length = 1 + strspn(text + 1, " \t")] == '\n')
        return (struct jpi_token){JPI_TOKEN_SPACE, text, length + 1};
    if ((length = word_length(text))) {
        while (*text <= '9' && text[length] == '\'' && word_length(text + length + 1)) /* as in 1'000 */
            length += 1 + word_length(text + length + 1);
        return (struct jpi_token){JPI_TOKEN_WORD, text, length};
    }
    if (*text == '"' || *text == '\'') {
        length = length_before(text, *text);
        return (struct jpi_token){JPI_TOKEN_QUOTED, text, length + (text[length] == *text)};
    }
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0)
        return (struct jpi_token){JPI_TOKEN_COMMENT, text, 3};
    if (strncmp(text, "//", 2) == 0)
        return (struct jpi_token){JPI_TOKEN_COMMENT, text, length_before(text, '\n')};
    if (strncmp(text, "/*", 2) != 0)
        return (struct jpi_token){JPI_TOKEN_SIGN, text, 1};
    const char *end = strstr(text + 2, "*/");
    return end ? (struct jpi_token){JPI_TOKEN_COMMENT, text, end + 2 - text}
               : (struct jpi_token){JPI_TOKEN_OPEN_COMMENT, text, strlen(text)};
}

struct jpi_token jpi_token_after(struct jpi_token token)
{
    do
        token = jpi_token_at(token.start + token.length);
    while (token.kind == JPI_TOKEN_SPACE || token.kind == JPI_TOKEN_COMMENT);
    return token;
}

bool jpi_token_is(struct jpi_token token, const char *text)
{
    return strlen(text) == token.length && memcmp(token.start, text, token.length) == 0;
}

bool jpi_is_identifier(const char *text)
{
    return *text > '9' && !text[word_length(text)];
}

struct jpi_token jpi_token_next(struct jpi_token token)
{
    do
        token = jpi_token_after(token);
    while (token.kind == JPI_TOKEN_NEWLINE);
    return token;
}

bool jpi_is_sign(struct jpi_token token, const char *one_of)
{
    return token.kind == JPI_TOKEN_SIGN && strchr(one_of, *token.start);
}

int jpi_nesting(struct jpi_token token)
{
    return jpi_is_sign(token, "{([") - jpi_is_sign(token, "})]");
}

bool jpi_has_name(const struct jpi_buffer *names, struct jpi_token name)
{
    const char *at = jpi_string(names), *end = at + names->size;
    for (; name.kind == JPI_TOKEN_WORD && (at = memmem(at, end - at, name.start, name.length)); at++)
        if (at[-1] == ' ' && at[name.length] == ' ')
            return true;
    return false;
}

void jpi_add_name(struct jpi_buffer *names, struct jpi_token name)
{
    if (name.kind == JPI_TOKEN_WORD && !jpi_has_name(names, name))
        jpi_print(names, " %.*s ", (int)name.length, name.start);
}
