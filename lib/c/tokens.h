/* Files, and the tokens in them. */
#ifndef JPI_C_TOKENS_H
#define JPI_C_TOKENS_H

#include "lib/c/program.h"

enum jpi_c_token_kind {
    JPI_C_END,
    JPI_C_IDENTIFIER,
    JPI_C_KEYWORD, /* only after preprocessing */
    JPI_C_PUNCTUATOR,
    JPI_C_NUMBER,
    JPI_C_CHARACTER,
    JPI_C_STRING,
    JPI_C_STRAY /* any other character, or a quote that is never closed */
};

struct jpi_c_token {
    const char *text; /* with no NUL after it */
    struct jpi_c_name *name;
    struct jpi_c_location location; /* of the macro's use, for a token from a macro's body */
    uint32_t length;
    uint8_t kind;
    uint8_t pack; /* the #pragma pack in force, or 0 */
    bool starts_line : 1, after_space : 1, never_expands : 1;
};

struct jpi_c_tokens {
    struct jpi_c_token *items;
    size_t count, capacity;
};

static inline bool jpi_c_is(const struct jpi_c_token *token, const char *text)
{
    return token->length == strlen(text) && memcmp(token->text, text, strlen(text)) == 0;
}

/* 1 for a bracket that opens, and -1 for one that closes. */
static inline int jpi_c_bracket(const struct jpi_c_token *token)
{
    if (token->kind != JPI_C_PUNCTUATOR)
        return 0;
    return strchr("([{", *token->text) ? 1 : strchr(")]}", *token->text) ? -1 : 0;
}

/* Whether a list of words, with a space on each side of each, has this one. */
bool jpi_c_is_among(const char *word, size_t length, const char *words);
bool jpi_c_is_identifier(const char *text);

/* Copies the text, and gives the file a label that ends in `title`. */
const struct jpi_c_file *jpi_c_add_file(struct jpi_c_program *program, struct jpi_c_file file, size_t size,
                                        const char *title);

struct jpi_c_lexer {
    struct jpi_c_program *program;
    const struct jpi_c_file *file;
    const char *start, *at, *end; /* in the text with its continued lines joined */
    JPI_C_LIST(struct jpi_c_splice) splices;
    size_t splices_passed;
    uint32_t line, removed;
    bool starts_line;
};

/* `text` is the file's, unless there is no file. */
struct jpi_c_lexer jpi_c_lexer_of(struct jpi_c_program *program, const struct jpi_c_file *file,
                                  const char *text, size_t size);
struct jpi_c_token jpi_c_lex(struct jpi_c_lexer *lexer);
bool jpi_c_line_has_ended(struct jpi_c_lexer *lexer);
/* All of a text's tokens, with no preprocessing, and then JPI_C_END. */
struct jpi_c_tokens jpi_c_lex_all(struct jpi_c_program *program, const struct jpi_c_file *file,
                                  const char *text, size_t size);

void jpi_c_learn_keywords(struct jpi_c_program *program);
/* Makes a keyword of an identifier that is one, and refuses a stray. */
void jpi_c_finish_token(struct jpi_c_program *program, struct jpi_c_token *token);

#endif
