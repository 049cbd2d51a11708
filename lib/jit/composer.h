/* Between a description and the C front end. A function here that fails jumps out, as those of lib/c do. */
#ifndef JPI_COMPOSER_H
#define JPI_COMPOSER_H

#include "lib/c/print.h"
#include "lib/c/source.h"
#include "lib/jit/source.h"
#include "lib/jit/types.h"

struct jpi_composer {
    struct jpi_source *source;
    struct jpi_c_program *program;
    struct jpi_c_scope *scope;         /* has all that the types' sources declare */
    struct jpi_c_source **sources;     /* for each of the description's texts, once it is read */
    const struct jpi_c_type **types;   /* likewise for its types */
    const struct jpi_type *unmeasured; /* whose size and alignment are to be found, and not checked */
    struct jpi_c_text declarations,
        definitions; /* C++ for before the call's struct, and for after the user's code */
};

#define jpi_refuse_code(composer, status, ...) \
    jpi_c_refuse((composer)->program, status, (struct jpi_c_location){0}, __VA_ARGS__)

/* compose_snippets.c */
const struct jpi_c_file *jpi_file_of(struct jpi_composer *composer, const struct jpi_text *text,
                                     const char *owner, const char *title);
/* Once for each text. Its macros outlast it only if it is a type's. */
struct jpi_c_source *jpi_read_source(struct jpi_composer *composer, const struct jpi_text *text,
                                     const char *owner, const char *title, bool of_type);
const struct jpi_op *jpi_function_in(const struct jpi_description *description,
                                     const struct jpi_text *text); /* or NULL */

/* compose_types.c */
void jpi_read_types(struct jpi_composer *composer);
void jpi_compose_types(struct jpi_composer *composer); /* their aliases, and the zips' members */
const struct jpi_c_type *jpi_c_type(struct jpi_composer *composer, const struct jpi_type *type);
bool jpi_is_same_item(struct jpi_composer *composer, const struct jpi_c_type *a, const struct jpi_c_type *b);
/* Whether a parameter of that type takes the value with no loss of range. */
bool jpi_takes(struct jpi_composer *composer, const struct jpi_c_type *parameter,
               const struct jpi_type *given);
bool jpi_points_to(struct jpi_composer *composer, const struct jpi_c_type *parameter,
                   const struct jpi_type *item);
/* For messages: as JPI_NAME has it, if it is a number. */
const char *jpi_name_c_type(struct jpi_composer *composer, const struct jpi_c_type *type);

/* compose_operators.c */
void jpi_compose_operator(struct jpi_composer *composer, const struct jpi_op *op);
void jpi_seek_sort_key(struct jpi_composer *composer, const struct jpi_op *less, struct jpi_found_key *found);

/* compose_own_kernel.c */
void jpi_compose_own_kernel(struct jpi_composer *composer);
const char *jpi_kernel_owner(struct jpi_composer *composer);

/* kernel_builtins.c: the toolkit, for a kernel in C. */
void jpi_declare_kernel_builtins(struct jpi_c_program *program);

/* cplusplus_kernel.c: its text, with what it uses of the types' sources. */
void jpi_compose_cplusplus(struct jpi_composer *composer, const char *definitions);

/* votes.c: for each token of a kernel in C++, whether JP_STATEMENT goes in front of it. */
bool *jpi_find_voting_statements(struct jpi_c_program *program, struct jpi_c_tokens tokens);

#endif
