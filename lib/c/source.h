/* Reading the sources of a program, and finding what they define.
 *
 * A function's body is skipped at first, and is read only when something reaches it.
 *
 * A source may mention *type parameters*, which stand for other types in each use of it. Its declarations
 * that depend on none are read once, so all uses share their types. jpi_c_specialize reads the others for one
 * use. */
#ifndef JPI_C_SOURCE_H
#define JPI_C_SOURCE_H

#include "lib/c/scopes.h"

struct jpi_c_source {
    const struct jpi_c_file *file;
    struct jpi_c_scope *scope;
    JPI_C_LIST(const struct jpi_c_token *) again; /* the declarations that each use reads */
};

struct jpi_c_source *jpi_c_read_source(struct jpi_c_program *program, const struct jpi_c_file *file,
                                       struct jpi_c_scope *outer);
/* `scope` lies directly inside the source's, and holds the type parameters. */
void jpi_c_specialize(struct jpi_c_program *program, const struct jpi_c_source *source,
                      struct jpi_c_scope *scope);

/* A function of these parameters, which are C's text, that returns the file's expression. NULL if that is
 * empty. If `reference` names a parameter, that name means what the parameter points to. */
struct jpi_c_symbol *jpi_c_read_expression(struct jpi_c_program *program, const struct jpi_c_file *file,
                                           struct jpi_c_scope *scope, const char *parameters,
                                           const char *reference);
/* Reads one function that the caller has written, with no macros, and gives it. */
struct jpi_c_symbol *jpi_c_read_glue(struct jpi_c_program *program, struct jpi_c_scope *scope,
                                     const char *text);

/* These give NULL if there is none. A type's name may begin with `struct`, `union` or `enum`. */
const struct jpi_c_type *jpi_c_find_type(struct jpi_c_program *program, const struct jpi_c_scope *scope,
                                         const char *name);
struct jpi_c_symbol *jpi_c_find_function(struct jpi_c_program *program, const struct jpi_c_scope *scope,
                                         const char *name);

/* offsetof, for a designator such as "low.x[2]". */
uint64_t jpi_c_offset_of(struct jpi_c_program *program, const struct jpi_c_type *type,
                         const struct jpi_c_file *designator);

/* reach.c: reads and checks the function or static variable, and all that it needs. */
void jpi_c_reach(struct jpi_c_program *program, struct jpi_c_symbol *symbol);
/* The arm of an `if` that never runs and that nothing jumps into, or NULL. */
const struct jpi_c_statement *jpi_c_dead_arm(const struct jpi_c_statement *choice);

/* messages.c: with the owner, line and column, the line itself, and the chain of calls. */
void jpi_c_describe_error(const struct jpi_c_error *error, struct jpi_buffer *message);
void jpi_c_describe_location(struct jpi_c_location location, struct jpi_buffer *message); /* up to the line */

#endif
