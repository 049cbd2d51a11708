/* What names mean, and where. */
#ifndef JPI_C_SCOPES_H
#define JPI_C_SCOPES_H

#include "lib/c/tree.h"

/* A source's file scope lies inside those of the sources that it sees, and all lie inside the library's. */
struct jpi_c_scope {
    struct jpi_c_scope *parent;
    bool is_file;
    bool redeclares; /* it holds declarations of its parent's, read again; see source.h */
    /* Their addresses own the scope's entries in the program's table. */
    bool has_symbols, has_tags, has_labels, has_errors;
};

enum { JPI_C_ALL_DECLARATIONS = INT32_MAX }; /* as a horizon */

struct jpi_c_scope *jpi_c_new_scope(struct jpi_c_program *program, struct jpi_c_scope *parent, bool is_file);

struct jpi_c_symbol *jpi_c_declare(struct jpi_c_program *program, struct jpi_c_scope *scope,
                                   struct jpi_c_symbol symbol);
void jpi_c_declare_type(struct jpi_c_program *program, struct jpi_c_scope *scope, const char *name,
                        const struct jpi_c_type *type);
void jpi_c_declare_builtin(struct jpi_c_program *program, const struct jpi_c_builtin *builtin);
void jpi_c_declare_tag(struct jpi_c_program *program, struct jpi_c_scope *scope, struct jpi_c_record *record);

/* These give NULL if there is none. In file scopes they see no declaration past the horizon. */
struct jpi_c_symbol *jpi_c_symbol_in(const struct jpi_c_program *program, const struct jpi_c_scope *scope,
                                     const struct jpi_c_name *name);
struct jpi_c_record *jpi_c_tag_in(const struct jpi_c_program *program, const struct jpi_c_scope *scope,
                                  const struct jpi_c_name *name);
struct jpi_c_symbol *jpi_c_look_up(struct jpi_c_program *program, const struct jpi_c_scope *scope,
                                   const struct jpi_c_name *name, uint32_t horizon);
struct jpi_c_record *jpi_c_look_up_tag(struct jpi_c_program *program, const struct jpi_c_scope *scope,
                                       const struct jpi_c_name *name, uint32_t horizon);
struct jpi_c_symbol *jpi_c_library_symbol(struct jpi_c_program *program, const struct jpi_c_name *name);

/* As a linker would: the definition of a function or variable that is only declared, or else the same. */
struct jpi_c_symbol *jpi_c_definition_of(struct jpi_c_program *program, const struct jpi_c_scope *scope,
                                         struct jpi_c_symbol *symbol);
void jpi_c_export(struct jpi_c_program *program, struct jpi_c_symbol *definition);

/* For a declaration that failed and may never be needed: its error is raised by the first use of a name. */
void jpi_c_defer_error(struct jpi_c_program *program, struct jpi_c_scope *scope,
                       const struct jpi_c_name *name, const struct jpi_c_error *error);
void jpi_c_raise_deferred_error(struct jpi_c_program *program, const struct jpi_c_scope *scope,
                                const struct jpi_c_name *name);

#endif
