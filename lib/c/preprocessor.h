/* From a file to C's tokens. */
#ifndef JPI_C_PREPROCESSOR_H
#define JPI_C_PREPROCESSOR_H

#include "lib/c/tokens.h"

/* Ends with JPI_C_END. The macros that the file defines stay defined. */
const struct jpi_c_token *jpi_c_preprocess(struct jpi_c_program *program, const struct jpi_c_file *file);

/* `definition` is what would follow #define. It must last, since it is read only if the macro is used. */
void jpi_c_define_lazily(struct jpi_c_program *program, const char *definition);

static inline size_t jpi_c_mark_macros(const struct jpi_c_program *program)
{
    return program->macro_changes.count;
}
void jpi_c_restore_macros(struct jpi_c_program *program, size_t mark);

/* What would follow #define for the macro that has this name now, or NULL. */
const char *jpi_c_macro_definition(struct jpi_c_program *program, const struct jpi_c_name *name);

/* The rest is for the preprocessor's own files. */

struct jpi_c_preprocessor;

struct jpi_c_macro {
    const char *unread; /* a lazy macro's definition */
    /* For __LINE__ and its like: turns the name into its value. */
    void (*compute)(struct jpi_c_preprocessor *preprocessor, struct jpi_c_token *token);
    struct jpi_c_tokens definition; /* from the name on */
    size_t body, parameter_count;   /* where the body begins */
    const int *parameter_of;        /* for each token, its parameter's number or -1 */
    bool is_function, is_variadic, is_expanding;
};

struct jpi_c_macro_change {
    struct jpi_c_name *name;
    struct jpi_c_macro *before;
};

struct jpi_c_preprocessor {
    struct jpi_c_program *program;
    JPI_C_LIST(struct jpi_c_open_file) files;
    JPI_C_LIST(struct jpi_c_conditional) conditionals;
    JPI_C_LIST(struct jpi_c_expansion) expansions;
    JPI_C_LIST(uint8_t) packs;
    uint8_t pack;
    bool in_condition;
};

struct jpi_c_open_file {
    struct jpi_c_lexer lexer;
    size_t conditionals; /* that were open before it */
};

/* macros.c */
void jpi_c_set_macro(struct jpi_c_program *program, struct jpi_c_name *name, struct jpi_c_macro *macro);
void jpi_c_define(struct jpi_c_program *program, struct jpi_c_tokens definition,
                  struct jpi_c_location location);
struct jpi_c_macro *jpi_c_macro_of(struct jpi_c_program *program, const struct jpi_c_name *name);

/* expansion.c */
struct jpi_c_token jpi_c_next_unexpanded(struct jpi_c_preprocessor *preprocessor);
struct jpi_c_token jpi_c_next_expanded(struct jpi_c_preprocessor *preprocessor);
struct jpi_c_tokens jpi_c_expand(struct jpi_c_preprocessor *preprocessor, const struct jpi_c_token *tokens,
                                 size_t count);
void jpi_c_insert_tokens(struct jpi_c_preprocessor *preprocessor, struct jpi_c_tokens tokens);
void jpi_c_count_tokens(struct jpi_c_program *program, size_t count, struct jpi_c_location location);
/* As they were written, with single spaces. */
const char *jpi_c_spell_tokens(struct jpi_c_program *program, const struct jpi_c_token *tokens, size_t count);

/* directives.c */
struct jpi_c_token jpi_c_next_in_file(struct jpi_c_preprocessor *preprocessor);

/* includes.c */
void jpi_c_open_file(struct jpi_c_preprocessor *preprocessor, const struct jpi_c_file *file);
void jpi_c_include(struct jpi_c_preprocessor *preprocessor, struct jpi_c_tokens operand,
                   struct jpi_c_location location);
bool jpi_c_can_include(struct jpi_c_preprocessor *preprocessor, struct jpi_c_tokens operand,
                       struct jpi_c_location location);
void jpi_c_include_only_once(struct jpi_c_preprocessor *preprocessor);

/* pragmas.c */
void jpi_c_pragma(struct jpi_c_preprocessor *preprocessor, const struct jpi_c_token *tokens, size_t count);
void jpi_c_pragma_operator(struct jpi_c_preprocessor *preprocessor, struct jpi_c_location location);

/* conditions.c */
bool jpi_c_condition_holds(struct jpi_c_preprocessor *preprocessor, struct jpi_c_tokens line,
                           struct jpi_c_location location);

/* computed_macros.c */
void jpi_c_define_computed_macros(struct jpi_c_program *program);
void jpi_c_compute_defined(struct jpi_c_preprocessor *preprocessor, struct jpi_c_token *token);

#endif
