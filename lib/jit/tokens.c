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
    if ((length = word_length(text)))
        return (struct jpi_token){JPI_TOKEN_WORD, text, length};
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
