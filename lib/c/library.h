/* Our own headers, in headers/. Including one only notes its names: a macro or a declaration is read when its
 * name is first used. So they follow a form:
 *
 * - Each #include, #define, declaration and function begins at the left margin, and goes on indented, but for
 * a function's braces. There are no conditionals.
 * - Declarations use no macros, so the user's cannot change them.
 * - A function that is `__jitprim_provided` comes from snippet/c_library.h. One with neither that nor a body
 *   is an error where it is reached. */
#ifndef JPC_LIBRARY_H
#define JPC_LIBRARY_H

#include "lib/c/program.h"

/* Made from headers/ at build time. The last has no name. */
extern const struct jpc_our_header {
    const char *name, *text;
} jpc_our_headers[];

/* The first thing to do with a program. Gives the library's scope. */
struct jpc_scope *jpc_open_library(struct jpc_program *program);
/* Adds a lasting text of the same form. */
void jpc_extend_library(struct jpc_program *program, const char *text);

bool jpc_is_our_header(const char *name);
bool jpc_is_standard_header(const char *name);
void jpc_include_our_header(struct jpc_program *program, const char *name);

void jpc_read_library_declaration(struct jpc_program *program, const struct jpc_name *name);
bool jpc_has_builtin(struct jpc_program *program, const struct jpc_name *name);
/* These look in every header, included or not, and give NULL if none has the name. */
const char *jpc_header_that_declares(struct jpc_program *program, const struct jpc_name *name);
struct jpc_symbol *jpc_any_library_symbol(struct jpc_program *program, const struct jpc_name *name);

#endif
