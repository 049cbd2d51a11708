/* From the tree to plain C++, which leaves a compiler no choice. The text needs snippet/c_support.h, and goes
 * inside namespace jp_c. */
#ifndef JPC_PRINT_H
#define JPC_PRINT_H

#include "lib/c/scopes.h"

/* A type that is spelled gets its definition in the program's text. */
const char *jpc_spell_type(struct jpc_program *program, const struct jpc_type *type);
const char *jpc_spell_symbol(struct jpc_program *program, const struct jpc_symbol *symbol); /* once reached */
const char *jpc_spell_name(struct jpc_program *program, const struct jpc_name *name);
const char *jpc_spell_object(struct jpc_program *program,
                             const struct jpc_type *type); /* with no qualifiers */
const char *jpc_spell_result(struct jpc_program *program, const struct jpc_type *type);

/* How C++ reads a member of its variable `whole`, and writes its variable `value` there. */
struct jpc_access {
    const char *load, *store;
};
struct jpc_access jpc_spell_access(struct jpc_program *program, const struct jpc_record *record,
                                   const struct jpc_member *member, const char *whole, const char *value);

/* All that has been reached or spelled. */
struct jpc_printed {
    const char *types, *code;
};
struct jpc_printed jpc_print_program(struct jpc_program *program);
bool jpc_needs_library(const struct jpc_program *program); /* snippet/c_library.h */

/* For C++ that is written by hand: reaches what the name means in the scope, and gives a declaration of that
 * under its own name, or "". */
const char *jpc_print_using(struct jpc_program *program, const struct jpc_scope *scope,
                            const struct jpc_name *name);

/* The rest is for the printer's own files. */

struct jpc_printer {
    struct jpc_program *program;
    struct jpc_text text;
    const struct jpc_symbol *function;
    struct jpc_location line; /* the last that a #line gave */
};

JPI_PRINTF(2) void jpc_emit(struct jpc_printer *printer, const char *format, ...);

/* NVRTC takes long over every copy of such a struct, so it goes by reference and is copied in a loop. */
static inline bool jpc_is_large(const struct jpc_type *type)
{
    return type->kind == JPC_RECORD && jpc_size(type) > 512;
}

/* print_types.c */
const char *jpc_spell_parameter(struct jpc_program *program, const struct jpc_type *type);
const char *jpc_spell_alignment(struct jpc_program *program, uint32_t align, const struct jpc_type *type);
bool jpc_has_named_members(const struct jpc_program *program, const struct jpc_record *record);
void jpc_print_types(struct jpc_printer *printer);

/* print_expressions.c. It gets parentheses if it binds less tightly than `precedence`. */
void jpc_print_expression(struct jpc_printer *printer, const struct jpc_expression *expression,
                          int precedence);
void jpc_print_condition(struct jpc_printer *printer, const struct jpc_expression *condition, int precedence);
void jpc_print_discarded(struct jpc_printer *printer, const struct jpc_expression *expression);
void jpc_print_number(struct jpc_printer *printer, const struct jpc_expression *number);

/* print_statements.c */
void jpc_print_prototype(struct jpc_printer *printer, const struct jpc_symbol *function);
void jpc_print_function(struct jpc_printer *printer, const struct jpc_symbol *function);

/* print_data.c */
bool jpc_has_own_type(const struct jpc_symbol *variable); /* and is not printed as words */
void jpc_print_data(struct jpc_printer *printer);

#endif
