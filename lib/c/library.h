/* Our own headers, in headers/. Including one only notes its names: a macro or a declaration is read when its
 * name is first used. So they follow a form:
 *
 * - Each #include, #define, declaration and function begins at the left margin, and goes on indented, but for
 * a function's braces. There are no conditionals.
 * - Declarations use no macros, so the user's cannot change them.
 * - A function that is `__jitprim_provided` comes from snippet/c_library.h. One with neither that nor a body
 *   is an error where it is reached. */
#ifndef JPI_C_LIBRARY_H
#define JPI_C_LIBRARY_H

#include "lib/c/program.h"

/* Made from headers/ at build time. The last has no name. */
extern const struct jpi_c_our_header {
    const char *name, *text;
} jpi_c_our_headers[];

/* The first thing to do with a program. Gives the library's scope. */
struct jpi_c_scope *jpi_c_open_library(struct jpi_c_program *program);
/* Adds a lasting text of the same form. */
void jpi_c_extend_library(struct jpi_c_program *program, const char *text);

bool jpi_c_is_our_header(const char *name);
bool jpi_c_is_standard_header(const char *name);
void jpi_c_include_our_header(struct jpi_c_program *program, const char *name);

void jpi_c_read_library_declaration(struct jpi_c_program *program, const struct jpi_c_name *name);
bool jpi_c_has_builtin(struct jpi_c_program *program, const struct jpi_c_name *name);
/* These look in every header, included or not, and give NULL if none has the name. */
const char *jpi_c_header_that_declares(struct jpi_c_program *program, const struct jpi_c_name *name);
struct jpi_c_symbol *jpi_c_any_library_symbol(struct jpi_c_program *program, const struct jpi_c_name *name);

#endif
