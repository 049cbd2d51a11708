/* From tokens to the tree. The functions are named after the standard's grammar. */
#ifndef JPI_C_PARSER_H
#define JPI_C_PARSER_H

#include "lib/c/scopes.h"

struct jpi_c_parser {
    struct jpi_c_program *program;
    const struct jpi_c_token *at;
    struct jpi_c_scope *scope;
    uint32_t horizon;
    struct jpi_c_body *body;          /* NULL outside a function's */
    struct jpi_c_expressions lengths; /* of the variable arrays just read, still to be evaluated */
    bool in_prototype, in_static_initializer;
};

struct jpi_c_attributes {
    uint32_t align, vector_bytes, mode_bytes;
    bool is_packed, is_weak, never_returns, is_constructor, has_cleanup;
    enum jpi_c_inlining inlining;
    const struct jpi_c_name *alias;
};

struct jpi_c_specifiers {
    const struct jpi_c_type *type;
    struct jpi_c_attributes attributes;
    const struct jpi_c_token *storage_class; /* or NULL */
    bool is_typedef, is_static, is_extern, is_per_thread, is_shared, is_provided;
    bool defines_record;
};

struct jpi_c_declarator {
    const struct jpi_c_type *type;
    const struct jpi_c_name *name; /* NULL in an abstract one */
    struct jpi_c_location location;
    struct jpi_c_attributes attributes; /* with the specifiers' */
};

/* What an initializer gives to one part of its object, at an offset from the object's start. */
struct jpi_c_initial {
    struct jpi_c_member member;
    struct jpi_c_expression *value; /* NULL for zeros */
};

struct jpi_c_initializer {
    const struct jpi_c_type *type; /* with its length, if it lacked one */
    JPI_C_LIST(struct jpi_c_initial) parts;
    uint64_t end;
    bool goes_back; /* to bytes that it has passed */
};

/* parser.c */
static inline bool jpi_c_sees(const struct jpi_c_parser *parser, const char *text)
{
    return jpi_c_is(parser->at, text);
}

/* Passes the token, whose location becomes the program's `here`. */
static inline const struct jpi_c_token *jpi_c_advance(struct jpi_c_parser *parser)
{
    const struct jpi_c_token *token = parser->at;
    if (token->location.file)
        parser->program->here = token->location;
    parser->at += token->kind != JPI_C_END;
    return token;
}

static inline bool jpi_c_accept(struct jpi_c_parser *parser, const char *text)
{
    return jpi_c_sees(parser, text) && jpi_c_advance(parser);
}

void jpi_c_expect(struct jpi_c_parser *parser, const char *text);
const struct jpi_c_name *jpi_c_identifier(struct jpi_c_parser *parser);
JPI_C_NORETURN void jpi_c_expected(struct jpi_c_parser *parser, const char *what);
JPI_C_NORETURN void jpi_c_fail_undeclared(struct jpi_c_parser *parser, const struct jpi_c_token *token,
                                          const char *what);
void jpi_c_skip_brackets(struct jpi_c_parser *parser); /* from the one that opens here */
void jpi_c_open_scope(struct jpi_c_parser *parser);
void jpi_c_close_scope(struct jpi_c_parser *parser);

/* attributes.c: gives whether there were any. */
bool jpi_c_attributes(struct jpi_c_parser *parser, struct jpi_c_attributes *attributes);
uint32_t jpi_c_alignment(struct jpi_c_parser *parser, const struct jpi_c_expression *value);

/* specifiers.c */
bool jpi_c_begins_specifiers(struct jpi_c_parser *parser, const struct jpi_c_token *token);
struct jpi_c_specifiers jpi_c_specifiers(struct jpi_c_parser *parser);
unsigned jpi_c_qualifiers(struct jpi_c_parser *parser, struct jpi_c_attributes *attributes);

/* tagged_types.c: from `struct`, `union` or `enum` on. */
const struct jpi_c_type *jpi_c_tagged_specifier(struct jpi_c_parser *parser, bool *defines);

/* declarators.c */
struct jpi_c_declarator jpi_c_declarator(struct jpi_c_parser *parser,
                                         const struct jpi_c_specifiers *specifiers);
const struct jpi_c_type *jpi_c_parse_type_name(struct jpi_c_parser *parser);
const struct jpi_c_type *jpi_c_parameter_type(struct jpi_c_program *program,
                                              const struct jpi_c_type *declared);
/* From the '(' on. `arguments`, if given, have the types of the parameters that are inferred. */
struct jpi_c_prototype *jpi_c_parameter_list(struct jpi_c_parser *parser,
                                             const struct jpi_c_expressions *arguments);
/* Takes the lengths that have been read since there were `count`. */
struct jpi_c_expression *jpi_c_after_lengths(struct jpi_c_parser *parser, size_t count,
                                             struct jpi_c_expression *value);

/* declarations.c: `block` gets its statements, and is NULL at file scope. */
void jpi_c_declaration(struct jpi_c_parser *parser, struct jpi_c_statement *block);
void jpi_c_external_declaration(struct jpi_c_parser *parser);
bool jpi_c_static_assertion(struct jpi_c_parser *parser);

/* functions.c */
void jpi_c_function_definition(struct jpi_c_parser *parser, const struct jpi_c_specifiers *specifiers,
                               struct jpi_c_declarator declarator);
struct jpi_c_symbol *jpi_c_declare_linked(struct jpi_c_parser *parser,
                                          const struct jpi_c_specifiers *specifiers,
                                          const struct jpi_c_declarator *declarator);
struct jpi_c_symbol *jpi_c_instantiate(struct jpi_c_program *program, struct jpi_c_symbol *generic,
                                       struct jpi_c_expressions arguments);

/* initializers.c */
struct jpi_c_initializer jpi_c_initializer(struct jpi_c_parser *parser, const struct jpi_c_type *type);

/* initialization.c */
void jpi_c_initialize_static(struct jpi_c_program *program, struct jpi_c_symbol *variable,
                             struct jpi_c_initializer initializer);
/* Gives the assignments. It may make a const variable static instead. */
struct jpi_c_expressions jpi_c_initialize(struct jpi_c_program *program, struct jpi_c_symbol *variable,
                                          struct jpi_c_initializer initializer);

/* expressions.c */
struct jpi_c_expression *jpi_c_expression(struct jpi_c_parser *parser);
struct jpi_c_expression *jpi_c_assignment_expression(struct jpi_c_parser *parser);
struct jpi_c_expression *jpi_c_integer_constant(struct jpi_c_parser *parser);
struct jpi_c_expressions jpi_c_arguments(struct jpi_c_parser *parser); /* up to the ')' */

/* primary_expressions.c */
struct jpi_c_expression *jpi_c_primary_expression(struct jpi_c_parser *parser);
struct jpi_c_expression *jpi_c_compound_literal(struct jpi_c_parser *parser, const struct jpi_c_type *type);
struct jpi_c_symbol *jpi_c_string_literal(struct jpi_c_parser *parser);

/* statements.c */
void jpi_c_read_body(struct jpi_c_program *program, struct jpi_c_symbol *function);
struct jpi_c_expression *jpi_c_statement_expression(struct jpi_c_parser *parser); /* from the '{' on */

/* builtins.c */
void jpi_c_declare_builtins(struct jpi_c_program *program);

#endif
