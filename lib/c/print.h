/* From the tree to plain C++, which leaves a compiler no choice. The text needs snippet/c_support.h, and goes
 * inside namespace jp_c. */
#ifndef JPI_C_PRINT_H
#define JPI_C_PRINT_H

#include "lib/c/scopes.h"

/* A type that is spelled gets its definition in the program's text. */
const char *jpi_c_spell_type(struct jpi_c_program *program, const struct jpi_c_type *type);
const char *jpi_c_spell_symbol(struct jpi_c_program *program,
                               const struct jpi_c_symbol *symbol); /* once reached */
const char *jpi_c_spell_name(struct jpi_c_program *program, const struct jpi_c_name *name);
const char *jpi_c_spell_object(struct jpi_c_program *program,
                               const struct jpi_c_type *type); /* with no qualifiers */
const char *jpi_c_spell_result(struct jpi_c_program *program, const struct jpi_c_type *type);

/* How C++ reads a member of its variable `whole`, and writes its variable `value` there. */
struct jpi_c_access {
    const char *load, *store;
};
struct jpi_c_access jpi_c_spell_access(struct jpi_c_program *program, const struct jpi_c_record *record,
                                       const struct jpi_c_member *member, const char *whole,
                                       const char *value);

/* All that has been reached or spelled. */
struct jpi_c_printed {
    const char *types, *code;
};
struct jpi_c_printed jpi_c_print_program(struct jpi_c_program *program);
bool jpi_c_needs_library(const struct jpi_c_program *program); /* snippet/c_library.h */

/* For C++ that is written by hand: reaches what the name means in the scope, and gives a declaration of that
 * under its own name, or "". */
const char *jpi_c_print_using(struct jpi_c_program *program, const struct jpi_c_scope *scope,
                              const struct jpi_c_name *name);

/* The rest is for the printer's own files. */

struct jpi_c_printer {
    struct jpi_c_program *program;
    struct jpi_c_text text;
    const struct jpi_c_symbol *function;
    struct jpi_c_location line;                       /* the last that a #line gave */
    JPI_C_LIST(struct jpi_c_symbol *) early_operands; /* temporaries that the function must declare */
};

JPI_PRINTF(2) void jpi_c_emit(struct jpi_c_printer *printer, const char *format, ...);

/* NVRTC takes long over every copy of such a struct, so it goes by reference and is copied in a loop. */
static inline bool jpi_c_is_large(const struct jpi_c_type *type)
{
    return type->kind == JPI_C_RECORD && jpi_c_size(type) > 512;
}

/* print_types.c */
const char *jpi_c_spell_parameter(struct jpi_c_program *program, const struct jpi_c_type *type);
const char *jpi_c_spell_alignment(struct jpi_c_program *program, uint32_t align,
                                  const struct jpi_c_type *type);
bool jpi_c_has_named_members(const struct jpi_c_program *program, const struct jpi_c_record *record);
void jpi_c_print_types(struct jpi_c_printer *printer);

/* print_expressions.c. It gets parentheses if it binds less tightly than `precedence`. */
void jpi_c_print_expression(struct jpi_c_printer *printer, const struct jpi_c_expression *expression,
                            int precedence);
void jpi_c_print_condition(struct jpi_c_printer *printer, const struct jpi_c_expression *condition,
                           int precedence);
void jpi_c_print_discarded(struct jpi_c_printer *printer, const struct jpi_c_expression *expression);
void jpi_c_print_number(struct jpi_c_printer *printer, const struct jpi_c_expression *number);

/* print_order.c. Steady is a value that nothing which a function does can change while that function runs. */
bool jpi_c_is_steady(const struct jpi_c_printer *printer, const struct jpi_c_expression *value);
/* These give what is left to print. Unless that is the expression itself, a ')' must follow it. */
const struct jpi_c_expression *jpi_c_print_early_arguments(struct jpi_c_printer *printer,
                                                           const struct jpi_c_expression *call);
const struct jpi_c_expression *jpi_c_print_early_operands(struct jpi_c_printer *printer,
                                                          const struct jpi_c_expression *binary);

/* print_statements.c */
void jpi_c_print_prototype(struct jpi_c_printer *printer, const struct jpi_c_symbol *function);
void jpi_c_print_function(struct jpi_c_printer *printer, const struct jpi_c_symbol *function);

/* print_data.c */
bool jpi_c_has_own_type(const struct jpi_c_symbol *variable); /* and is not printed as words */
void jpi_c_print_data(struct jpi_c_printer *printer);

#endif
