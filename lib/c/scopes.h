/* What names mean, and where. */
#ifndef JPC_SCOPES_H
#define JPC_SCOPES_H

#include "lib/c/tree.h"

/* A source's file scope lies inside those of the sources that it sees, and all lie inside the library's. */
struct jpc_scope {
    struct jpc_scope *parent;
    bool is_file;
    bool redeclares; /* it holds declarations of its parent's, read again; see source.h */
    /* Their addresses own the scope's entries in the program's table. */
    bool has_symbols, has_tags, has_labels, has_errors;
};

enum { JPC_ALL_DECLARATIONS = INT32_MAX }; /* as a horizon */

struct jpc_scope *jpc_new_scope(struct jpc_program *program, struct jpc_scope *parent, bool is_file);

struct jpc_symbol *jpc_declare(struct jpc_program *program, struct jpc_scope *scope,
                               struct jpc_symbol symbol);
void jpc_declare_type(struct jpc_program *program, struct jpc_scope *scope, const char *name,
                      const struct jpc_type *type);
void jpc_declare_builtin(struct jpc_program *program, const struct jpc_builtin *builtin);
void jpc_declare_tag(struct jpc_program *program, struct jpc_scope *scope, struct jpc_record *record);

/* These give NULL if there is none. In file scopes they see no declaration past the horizon. */
struct jpc_symbol *jpc_symbol_in(const struct jpc_program *program, const struct jpc_scope *scope,
                                 const struct jpc_name *name);
struct jpc_record *jpc_tag_in(const struct jpc_program *program, const struct jpc_scope *scope,
                              const struct jpc_name *name);
struct jpc_symbol *jpc_look_up(struct jpc_program *program, const struct jpc_scope *scope,
                               const struct jpc_name *name, uint32_t horizon);
struct jpc_record *jpc_look_up_tag(struct jpc_program *program, const struct jpc_scope *scope,
                                   const struct jpc_name *name, uint32_t horizon);
struct jpc_symbol *jpc_library_symbol(struct jpc_program *program, const struct jpc_name *name);

/* As a linker would: the definition of a function or variable that is only declared, or else the same. */
struct jpc_symbol *jpc_definition_of(struct jpc_program *program, const struct jpc_scope *scope,
                                     struct jpc_symbol *symbol);
void jpc_export(struct jpc_program *program, struct jpc_symbol *definition);

/* For a declaration that failed and may never be needed: its error is raised by the first use of a name. */
void jpc_defer_error(struct jpc_program *program, struct jpc_scope *scope, const struct jpc_name *name,
                     const struct jpc_error *error);
void jpc_raise_deferred_error(struct jpc_program *program, const struct jpc_scope *scope,
                              const struct jpc_name *name);

#endif
