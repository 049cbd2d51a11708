/* From tokens to the tree. The functions are named after the standard's grammar. */
#ifndef JPC_PARSER_H
#define JPC_PARSER_H

#include "lib/c/scopes.h"

struct jpc_parser {
    struct jpc_program *program;
    const struct jpc_token *at;
    struct jpc_scope *scope;
    uint32_t horizon;
    struct jpc_body *body;          /* NULL outside a function's */
    struct jpc_expressions lengths; /* of the variable arrays just read, still to be evaluated */
    bool in_prototype, in_static_initializer;
};

struct jpc_attributes {
    uint32_t align, vector_bytes, mode_bytes;
    bool is_packed, is_weak, never_returns, is_constructor, has_cleanup;
    enum jpc_inlining inlining;
    const struct jpc_name *alias;
};

struct jpc_specifiers {
    const struct jpc_type *type;
    struct jpc_attributes attributes;
    const struct jpc_token *storage_class; /* or NULL */
    bool is_typedef, is_static, is_extern, is_per_thread, is_shared, is_provided;
    bool defines_record;
};

struct jpc_declarator {
    const struct jpc_type *type;
    const struct jpc_name *name; /* NULL in an abstract one */
    struct jpc_location location;
    struct jpc_attributes attributes; /* with the specifiers' */
};

/* What an initializer gives to one part of its object, at an offset from the object's start. */
struct jpc_initial {
    struct jpc_member member;
    struct jpc_expression *value; /* NULL for zeros */
};

struct jpc_initializer {
    const struct jpc_type *type; /* with its length, if it lacked one */
    JPC_LIST(struct jpc_initial) parts;
    uint64_t end;
    bool goes_back; /* to bytes that it has passed */
};

/* parser.c */
static inline bool jpc_sees(const struct jpc_parser *parser, const char *text)
{
    return jpc_is(parser->at, text);
}

/* Passes the token, whose location becomes the program's `here`. */
static inline const struct jpc_token *jpc_advance(struct jpc_parser *parser)
{
    const struct jpc_token *token = parser->at;
    if (token->location.file)
        parser->program->here = token->location;
    parser->at += token->kind != JPC_END;
    return token;
}

static inline bool jpc_accept(struct jpc_parser *parser, const char *text)
{
    return jpc_sees(parser, text) && jpc_advance(parser);
}

void jpc_expect(struct jpc_parser *parser, const char *text);
const struct jpc_name *jpc_identifier(struct jpc_parser *parser);
JPC_NORETURN void jpc_expected(struct jpc_parser *parser, const char *what);
JPC_NORETURN void jpc_fail_undeclared(struct jpc_parser *parser, const struct jpc_token *token,
                                      const char *what);
void jpc_skip_brackets(struct jpc_parser *parser); /* from the one that opens here */
void jpc_open_scope(struct jpc_parser *parser);
void jpc_close_scope(struct jpc_parser *parser);

/* attributes.c: gives whether there were any. */
bool jpc_attributes(struct jpc_parser *parser, struct jpc_attributes *attributes);
uint32_t jpc_alignment(struct jpc_parser *parser, const struct jpc_expression *value);

/* specifiers.c */
bool jpc_begins_specifiers(struct jpc_parser *parser, const struct jpc_token *token);
struct jpc_specifiers jpc_specifiers(struct jpc_parser *parser);
unsigned jpc_qualifiers(struct jpc_parser *parser, struct jpc_attributes *attributes);

/* tagged_types.c: from `struct`, `union` or `enum` on. */
const struct jpc_type *jpc_tagged_specifier(struct jpc_parser *parser, bool *defines);

/* declarators.c */
struct jpc_declarator jpc_declarator(struct jpc_parser *parser, const struct jpc_specifiers *specifiers);
const struct jpc_type *jpc_parse_type_name(struct jpc_parser *parser);
const struct jpc_type *jpc_parameter_type(struct jpc_program *program, const struct jpc_type *declared);
/* From the '(' on. `arguments`, if given, have the types of the parameters that are inferred. */
struct jpc_prototype *jpc_parameter_list(struct jpc_parser *parser, const struct jpc_expressions *arguments);
/* Takes the lengths that have been read since there were `count`. */
struct jpc_expression *jpc_after_lengths(struct jpc_parser *parser, size_t count,
                                         struct jpc_expression *value);

/* declarations.c: `block` gets its statements, and is NULL at file scope. */
void jpc_declaration(struct jpc_parser *parser, struct jpc_statement *block);
void jpc_external_declaration(struct jpc_parser *parser);
bool jpc_static_assertion(struct jpc_parser *parser);

/* functions.c */
void jpc_function_definition(struct jpc_parser *parser, const struct jpc_specifiers *specifiers,
                             struct jpc_declarator declarator);
struct jpc_symbol *jpc_declare_linked(struct jpc_parser *parser, const struct jpc_specifiers *specifiers,
                                      const struct jpc_declarator *declarator);
struct jpc_symbol *jpc_instantiate(struct jpc_program *program, struct jpc_symbol *generic,
                                   struct jpc_expressions arguments);

/* initializers.c */
struct jpc_initializer jpc_initializer(struct jpc_parser *parser, const struct jpc_type *type);

/* initialization.c */
void jpc_initialize_static(struct jpc_program *program, struct jpc_symbol *variable,
                           struct jpc_initializer initializer);
/* Gives the assignments. It may make a const variable static instead. */
struct jpc_expressions jpc_initialize(struct jpc_program *program, struct jpc_symbol *variable,
                                      struct jpc_initializer initializer);

/* expressions.c */
struct jpc_expression *jpc_expression(struct jpc_parser *parser);
struct jpc_expression *jpc_assignment_expression(struct jpc_parser *parser);
struct jpc_expression *jpc_integer_constant(struct jpc_parser *parser);
struct jpc_expressions jpc_arguments(struct jpc_parser *parser); /* up to the ')' */

/* primary_expressions.c */
struct jpc_expression *jpc_primary_expression(struct jpc_parser *parser);
struct jpc_expression *jpc_compound_literal(struct jpc_parser *parser, const struct jpc_type *type);
struct jpc_symbol *jpc_string_literal(struct jpc_parser *parser);

/* statements.c */
void jpc_read_body(struct jpc_program *program, struct jpc_symbol *function);
struct jpc_expression *jpc_statement_expression(struct jpc_parser *parser); /* from the '{' on */

/* builtins.c */
void jpc_declare_builtins(struct jpc_program *program);

#endif
