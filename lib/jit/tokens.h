/* As much of C's tokens as rewriting a snippet needs. */
#ifndef JPI_TOKENS_H
#define JPI_TOKENS_H

#include <stdbool.h>
#include <stddef.h>

enum jpi_token_kind {
    JPI_TOKEN_END,
    JPI_TOKEN_SPACE, /* a line's continuation too */
    JPI_TOKEN_NEWLINE,
    JPI_TOKEN_COMMENT, /* a stray byte order mark too */
    JPI_TOKEN_OPEN_COMMENT,
    JPI_TOKEN_WORD, /* an identifier, a keyword or part of a number */
    JPI_TOKEN_QUOTED,
    JPI_TOKEN_SIGN /* any other one byte */
};

struct jpi_token {
    enum jpi_token_kind kind;
    const char *start;
    size_t length;
};

struct jpi_token jpi_token_at(const char *text);
struct jpi_token jpi_token_after(struct jpi_token token); /* past spaces and comments, but not newlines */
bool jpi_token_is(struct jpi_token token, const char *text);
bool jpi_is_identifier(const char *text);

#endif
