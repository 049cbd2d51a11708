/* The values of numbers, characters and strings. */
#ifndef JPC_LITERALS_H
#define JPC_LITERALS_H

#include "lib/c/tokens.h"
#include "lib/c/types.h"

struct jpc_literal {
    const struct jpc_type *type;
    unsigned __int128 integer;
    long double real;
    bool is_imaginary;
};

struct jpc_literal jpc_read_number(struct jpc_program *program, const struct jpc_token *token);
struct jpc_literal jpc_read_character(struct jpc_program *program, const struct jpc_token *token);

/* The type of the items of a string or a character with this token's prefix. */
const struct jpc_type *jpc_character_type(const struct jpc_token *token);
/* Appends what the text stands for, as UTF-8, UTF-16 or UTF-32, in items of `unit` bytes. */
void jpc_decode(struct jpc_program *program, const struct jpc_token *token, const char *text, const char *end,
                size_t unit, struct jpc_text *to);
/* The same for what lies between a token's quotes. */
void jpc_decode_quoted(struct jpc_program *program, const struct jpc_token *token, size_t unit,
                       struct jpc_text *to);

#endif
