/* Files, and the tokens in them. */
#ifndef JPC_TOKENS_H
#define JPC_TOKENS_H

#include "lib/c/program.h"

enum jpc_token_kind {
    JPC_END,
    JPC_IDENTIFIER,
    JPC_KEYWORD, /* only after preprocessing */
    JPC_PUNCTUATOR,
    JPC_NUMBER,
    JPC_CHARACTER,
    JPC_STRING,
    JPC_STRAY /* any other character, or a quote that is never closed */
};

struct jpc_token {
    const char *text; /* with no NUL after it */
    struct jpc_name *name;
    struct jpc_location location; /* of the macro's use, for a token from a macro's body */
    uint32_t length;
    uint8_t kind;
    uint8_t pack; /* the #pragma pack in force, or 0 */
    bool starts_line : 1, after_space : 1, never_expands : 1;
};

struct jpc_tokens {
    struct jpc_token *items;
    size_t count, capacity;
};

static inline bool jpc_is(const struct jpc_token *token, const char *text)
{
    return token->length == strlen(text) && memcmp(token->text, text, strlen(text)) == 0;
}

/* 1 for a bracket that opens, and -1 for one that closes. */
static inline int jpc_bracket(const struct jpc_token *token)
{
    if (token->kind != JPC_PUNCTUATOR)
        return 0;
    return strchr("([{", *token->text) ? 1 : strchr(")]}", *token->text) ? -1 : 0;
}

/* Whether a list of words, with a space on each side of each, has this one. */
bool jpc_is_among(const char *word, size_t length, const char *words);
bool jpc_is_identifier(const char *text);

/* Copies the text, and gives the file a label that ends in `title`. */
const struct jpc_file *jpc_add_file(struct jpc_program *program, struct jpc_file file, size_t size,
                                    const char *title);

struct jpc_lexer {
    struct jpc_program *program;
    const struct jpc_file *file;
    const char *start, *at, *end; /* in the text with its continued lines joined */
    JPC_LIST(struct jpc_splice) splices;
    size_t splices_passed;
    uint32_t line, removed;
    bool starts_line;
};

/* `text` is the file's, unless there is no file. */
struct jpc_lexer jpc_lexer_of(struct jpc_program *program, const struct jpc_file *file, const char *text,
                              size_t size);
struct jpc_token jpc_lex(struct jpc_lexer *lexer);
bool jpc_line_has_ended(struct jpc_lexer *lexer);
/* All of a text's tokens, with no preprocessing, and then JPC_END. */
struct jpc_tokens jpc_lex_all(struct jpc_program *program, const struct jpc_file *file, const char *text,
                              size_t size);

void jpc_learn_keywords(struct jpc_program *program);
/* Makes a keyword of an identifier that is one, and refuses a stray. */
void jpc_finish_token(struct jpc_program *program, struct jpc_token *token);

#endif
