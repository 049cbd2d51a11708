/* From a file to C's tokens. */
#ifndef JPC_PREPROCESSOR_H
#define JPC_PREPROCESSOR_H

#include "lib/c/tokens.h"

/* Ends with JPC_END. The macros that the file defines stay defined. */
const struct jpc_token *jpc_preprocess(struct jpc_program *program, const struct jpc_file *file);

/* `definition` is what would follow #define. It must last, since it is read only if the macro is used. */
void jpc_define_lazily(struct jpc_program *program, const char *definition);

static inline size_t jpc_mark_macros(const struct jpc_program *program)
{
    return program->macro_changes.count;
}
void jpc_restore_macros(struct jpc_program *program, size_t mark);

/* What would follow #define for the macro that has this name now, or NULL. */
const char *jpc_macro_definition(struct jpc_program *program, const struct jpc_name *name);

/* The rest is for the preprocessor's own files. */

struct jpc_preprocessor;

struct jpc_macro {
    const char *unread; /* a lazy macro's definition */
    /* For __LINE__ and its like: turns the name into its value. */
    void (*compute)(struct jpc_preprocessor *preprocessor, struct jpc_token *token);
    struct jpc_tokens definition; /* from the name on */
    size_t body, parameter_count; /* where the body begins */
    const int *parameter_of;      /* for each token, its parameter's number or -1 */
    bool is_function, is_variadic, is_expanding;
};

struct jpc_macro_change {
    struct jpc_name *name;
    struct jpc_macro *before;
};

struct jpc_preprocessor {
    struct jpc_program *program;
    JPC_LIST(struct jpc_open_file) files;
    JPC_LIST(struct jpc_conditional) conditionals;
    JPC_LIST(struct jpc_expansion) expansions;
    JPC_LIST(uint8_t) packs;
    uint8_t pack;
    bool in_condition;
};

struct jpc_open_file {
    struct jpc_lexer lexer;
    size_t conditionals; /* that were open before it */
};

/* macros.c */
void jpc_set_macro(struct jpc_program *program, struct jpc_name *name, struct jpc_macro *macro);
void jpc_define(struct jpc_program *program, struct jpc_tokens definition, struct jpc_location location);
struct jpc_macro *jpc_macro_of(struct jpc_program *program, const struct jpc_name *name);

/* expansion.c */
struct jpc_token jpc_next_unexpanded(struct jpc_preprocessor *preprocessor);
struct jpc_token jpc_next_expanded(struct jpc_preprocessor *preprocessor);
struct jpc_tokens jpc_expand(struct jpc_preprocessor *preprocessor, const struct jpc_token *tokens,
                             size_t count);
void jpc_insert_tokens(struct jpc_preprocessor *preprocessor, struct jpc_tokens tokens);
void jpc_count_tokens(struct jpc_program *program, size_t count, struct jpc_location location);
/* As they were written, with single spaces. */
const char *jpc_spell_tokens(struct jpc_program *program, const struct jpc_token *tokens, size_t count);

/* directives.c */
struct jpc_token jpc_next_in_file(struct jpc_preprocessor *preprocessor);

/* includes.c */
void jpc_open_file(struct jpc_preprocessor *preprocessor, const struct jpc_file *file);
void jpc_include(struct jpc_preprocessor *preprocessor, struct jpc_tokens operand,
                 struct jpc_location location);
bool jpc_can_include(struct jpc_preprocessor *preprocessor, struct jpc_tokens operand,
                     struct jpc_location location);
void jpc_include_only_once(struct jpc_preprocessor *preprocessor);

/* pragmas.c */
void jpc_pragma(struct jpc_preprocessor *preprocessor, const struct jpc_token *tokens, size_t count);
void jpc_pragma_operator(struct jpc_preprocessor *preprocessor, struct jpc_location location);

/* conditions.c */
bool jpc_condition_holds(struct jpc_preprocessor *preprocessor, struct jpc_tokens line,
                         struct jpc_location location);

/* computed_macros.c */
void jpc_define_computed_macros(struct jpc_program *program);
void jpc_compute_defined(struct jpc_preprocessor *preprocessor, struct jpc_token *token);

#endif
