/* Reading the sources of a program, and finding what they define.
 *
 * A function's body is skipped at first, and is read only when something reaches it.
 *
 * A source may mention *type parameters*, which stand for other types in each use of it. Its declarations
 * that depend on none are read once, so all uses share their types. jpc_specialize reads the others for one
 * use. */
#ifndef JPC_SOURCE_H
#define JPC_SOURCE_H

#include "lib/c/scopes.h"

struct jpc_source {
    const struct jpc_file *file;
    struct jpc_scope *scope;
    JPC_LIST(const struct jpc_token *) again; /* the declarations that each use reads */
};

struct jpc_source *jpc_read_source(struct jpc_program *program, const struct jpc_file *file,
                                   struct jpc_scope *outer);
/* `scope` lies directly inside the source's, and holds the type parameters. */
void jpc_specialize(struct jpc_program *program, const struct jpc_source *source, struct jpc_scope *scope);

/* A function of these parameters, which are C's text, that returns the file's expression. NULL if that is
 * empty. If `reference` names a parameter, that name means what the parameter points to. */
struct jpc_symbol *jpc_read_expression(struct jpc_program *program, const struct jpc_file *file,
                                       struct jpc_scope *scope, const char *parameters,
                                       const char *reference);
/* Reads one function that the caller has written, with no macros, and gives it. */
struct jpc_symbol *jpc_read_glue(struct jpc_program *program, struct jpc_scope *scope, const char *text);

/* These give NULL if there is none. A type's name may begin with `struct`, `union` or `enum`. */
const struct jpc_type *jpc_find_type(struct jpc_program *program, const struct jpc_scope *scope,
                                     const char *name);
struct jpc_symbol *jpc_find_function(struct jpc_program *program, const struct jpc_scope *scope,
                                     const char *name);

/* offsetof, for a designator such as "low.x[2]". */
uint64_t jpc_offset_of(struct jpc_program *program, const struct jpc_type *type,
                       const struct jpc_file *designator);

/* reach.c: reads and checks the function or static variable, and all that it needs. */
void jpc_reach(struct jpc_program *program, struct jpc_symbol *symbol);
/* The arm of an `if` that never runs and that nothing jumps into, or NULL. */
const struct jpc_statement *jpc_dead_arm(const struct jpc_statement *choice);

/* messages.c: with the owner, line and column, the line itself, and the chain of calls. */
void jpc_describe_error(const struct jpc_error *error, struct jpi_buffer *message);
void jpc_describe_location(struct jpc_location location, struct jpi_buffer *message); /* up to the line */

#endif
