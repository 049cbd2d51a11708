/* The values of numbers, characters and strings. */
#ifndef JPI_C_LITERALS_H
#define JPI_C_LITERALS_H

#include "lib/c/tokens.h"
#include "lib/c/types.h"

struct jpi_c_literal {
    const struct jpi_c_type *type;
    unsigned __int128 integer;
    long double real;
    bool is_imaginary;
};

struct jpi_c_literal jpi_c_read_number(struct jpi_c_program *program, const struct jpi_c_token *token);
struct jpi_c_literal jpi_c_read_character(struct jpi_c_program *program, const struct jpi_c_token *token);

/* The type of the items of a string or a character with this token's prefix. */
const struct jpi_c_type *jpi_c_character_type(const struct jpi_c_token *token);
/* Appends what the text stands for, as UTF-8, UTF-16 or UTF-32, in items of `unit` bytes. */
void jpi_c_decode(struct jpi_c_program *program, const struct jpi_c_token *token, const char *text,
                  const char *end, size_t unit, struct jpi_c_text *to);
/* The same for what lies between a token's quotes. */
void jpi_c_decode_quoted(struct jpi_c_program *program, const struct jpi_c_token *token, size_t unit,
                         struct jpi_c_text *to);

#endif
