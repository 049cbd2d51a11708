/* As much of C's tokens as rewriting a snippet needs. */
#ifndef JPI_TOKENS_H
#define JPI_TOKENS_H

#include "lib/base/buffer.h"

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
struct jpi_token jpi_token_next(struct jpi_token token); /* past newlines too */
bool jpi_is_sign(struct jpi_token token, const char *one_of);
int jpi_nesting(struct jpi_token token); /* 1 for a bracket that opens, -1 for one that closes */
bool jpi_is_identifier(const char *text);

/* A set of names is text, with a space on each side of each. */
bool jpi_has_name(const struct jpi_buffer *names, struct jpi_token name);
void jpi_add_name(struct jpi_buffer *names, struct jpi_token name);

#endif
