/* The typed tree, and the functions that build it by C's rules.
 *
 * Nothing in it is implicit. Reading an object is a JPI_C_LOAD, and every conversion a JPI_C_CAST. Conditions
 * are comparisons. Constants are folded. Compound assignments, initializers, complex arithmetic and statement
 * expressions are spelled out with temporaries. */
#ifndef JPI_C_TREE_H
#define JPI_C_TREE_H

#include "lib/c/operators.h"

enum jpi_c_expression_kind {
    JPI_C_INTEGER, /* or a pointer with a constant address */
    JPI_C_REAL,

    /* Places, which are C's lvalues. */
    JPI_C_SYMBOL,      /* a variable or a function */
    JPI_C_DEREFERENCE, /* pointer */
    JPI_C_MEMBER,      /* place */
    JPI_C_ITEM,        /* an opaque value, index */

    JPI_C_LOAD,        /* place */
    JPI_C_ADDRESS,     /* place; of its first item, if the type says so */
    JPI_C_CAST,        /* value */
    JPI_C_NEGATE,      /* value */
    JPI_C_COMPLEMENT,  /* value */
    JPI_C_BINARY,      /* left, right; of one type, but in a shift or beside a pointer */
    JPI_C_CONDITIONAL, /* condition, first, second */
    JPI_C_SEQUENCE,    /* any number, of which the last gives the value */
    JPI_C_PAIR,        /* a complex number's real and imaginary parts */
    JPI_C_ASSIGN,      /* place, value */
    JPI_C_CLEAR,       /* place, all of whose bytes become 0 */
    JPI_C_CALL,        /* a pointer to a function or an opaque value, arguments... */
    JPI_C_FOREIGN,     /* C++ that a built-in stands for, and any arguments; places go by reference */
    JPI_C_REFUSAL,     /* an error, if it is reached */
    JPI_C_STATEMENTS   /* a statement expression's value; none is left in a finished body */
};

struct jpi_c_expression {
    enum jpi_c_expression_kind kind;
    uint16_t depth;
    bool has_effects : 1, has_statements : 1;
    bool is_temporary : 1;    /* a place that C counts as a value, as in f().x */
    bool is_written_cast : 1; /* the source names its type, even if that converts nothing */
    const struct jpi_c_type *type;
    struct jpi_c_location location;
    union {
        unsigned __int128 integer; /* as jpi_c_wrap gives it */
        long double real;
        struct jpi_c_symbol *symbol;
        const struct jpi_c_member *member;
        enum jpi_c_operator op;
        struct jpi_c_statement *statements;
        struct {
            const char *text; /* of JPI_C_FOREIGN and JPI_C_REFUSAL */
            bool is_call;
            bool is_collective; /* the statements around it are marked; see JP_STATEMENT */
        };
    };
    size_t count;
    struct jpi_c_expression *operands[];
};

struct jpi_c_expressions {
    struct jpi_c_expression **items;
    size_t count, capacity;
};

enum jpi_c_statement_kind {
    JPI_C_BLOCK,
    JPI_C_EVALUATE,
    JPI_C_DECLARE, /* with no initializer: assignments follow */
    JPI_C_IF,
    JPI_C_FOR,
    JPI_C_DO,
    JPI_C_SWITCH,
    JPI_C_CASE, /* with no expression for `default` */
    JPI_C_LABEL,
    JPI_C_GOTO,
    JPI_C_BREAK,
    JPI_C_CONTINUE,
    JPI_C_RETURN,
    JPI_C_FAIL /* notes a failed assertion, and leaves the function */
};

enum { JPI_C_UNROLL_ALL = -1 };

struct jpi_c_statement {
    enum jpi_c_statement_kind kind;
    bool has_label; /* that something outside it may jump to */
    int number;     /* of a label or a failure; how far a loop is unrolled, or 0 */
    struct jpi_c_location location;
    struct jpi_c_expression *expression, *step;
    struct jpi_c_statement *body, *otherwise;
    struct jpi_c_symbol *symbol;
    const char *text; /* of a failure */
    JPI_C_LIST(struct jpi_c_statement *) statements;
};

struct jpi_c_failure {
    struct jpi_c_location location;
    const char *text;
};

/* Where static data holds an address. */
struct jpi_c_relocation {
    uint64_t offset;
    int64_t addend;
    struct jpi_c_symbol *symbol; /* NULL once it has been overwritten */
    bool is_misaligned;          /* for the pointer's type */
};

struct jpi_c_parser;

/* A name that is called, and is no function. It has one of the two: `parse` reads what is between the
 * parentheses. */
struct jpi_c_builtin {
    const char *name;
    struct jpi_c_expression *(*apply)(struct jpi_c_program *program, const struct jpi_c_builtin *builtin,
                                      struct jpi_c_expressions arguments);
    struct jpi_c_expression *(*parse)(struct jpi_c_parser *parser);
};

enum jpi_c_symbol_kind { JPI_C_VARIABLE, JPI_C_FUNCTION_NAME, JPI_C_TYPEDEF, JPI_C_CONSTANT, JPI_C_BUILTIN };
enum jpi_c_storage { JPI_C_AUTOMATIC, JPI_C_TEMPORARY, JPI_C_STATIC, JPI_C_SHARED, JPI_C_PER_THREAD };
enum jpi_c_inlining { JPI_C_MAY_INLINE, JPI_C_INLINE, JPI_C_ALWAYS_INLINE, JPI_C_NEVER_INLINE };

struct jpi_c_symbol {
    enum jpi_c_symbol_kind kind;
    enum jpi_c_storage storage;
    const struct jpi_c_name *name; /* NULL for a temporary or a literal */
    const struct jpi_c_type *type;
    struct jpi_c_location location;
    struct jpi_c_scope *scope;
    uint32_t order; /* among all declarations, so that a body which is read late sees no later ones */
    uint32_t align; /* by its declaration, or 0 */
    bool is_defined, is_initialized, is_string, is_weak, never_returns;
    bool is_provided; /* by snippet/c_library.h */
    enum jpi_c_inlining inlining;
    const struct jpi_c_name *alias;
    struct jpi_c_expression *value; /* of a constant, or of a const variable if it is known */
    const struct jpi_c_builtin *builtin;

    /* A static variable's first bytes. The rest are 0. */
    struct jpi_c_text image;
    JPI_C_LIST(struct jpi_c_relocation *) relocations;

    /* A function's body is read when the function is first reached. */
    const struct jpi_c_token *body_tokens;
    uint32_t horizon;   /* the last declaration that it sees */
    bool is_expression; /* which is all of its text */
    struct jpi_c_statement *body;
    JPI_C_LIST(struct jpi_c_symbol *) instances; /* of a generic one */

    /* What reach.c finds. */
    uint32_t number;             /* 0 until it is reached */
    bool is_written, is_exposed; /* the second if its address is taken */
    unsigned origins;            /* how many values it is given, but for steps such as p + 1 */
    bool result_is_used, has_return, is_collective;
    const struct jpi_c_symbol *caller; /* that first reached it, and where */
    struct jpi_c_location reached_at;
    JPI_C_LIST(struct jpi_c_symbol *) temporaries, callers;
};

/* tree.c. What is built gets the program's `here` as its location. */
struct jpi_c_expression *jpi_c_node(struct jpi_c_program *program, enum jpi_c_expression_kind kind,
                                    const struct jpi_c_type *type, struct jpi_c_expression *const *operands,
                                    size_t count);
#define JPI_C_NODE(program, kind, type, ...) \
    jpi_c_node(program, kind, type, (struct jpi_c_expression *[]){__VA_ARGS__}, \
               sizeof(struct jpi_c_expression *[]){__VA_ARGS__} / sizeof(void *))
struct jpi_c_expression *jpi_c_integer(struct jpi_c_program *program, const struct jpi_c_type *type,
                                       unsigned __int128 bits);
struct jpi_c_expression *jpi_c_real(struct jpi_c_program *program, const struct jpi_c_type *type,
                                    long double value);
struct jpi_c_expression *jpi_c_nothing(struct jpi_c_program *program); /* of type void */
struct jpi_c_expression *jpi_c_refer_to(struct jpi_c_program *program, struct jpi_c_symbol *symbol);
struct jpi_c_expression *jpi_c_refusal(struct jpi_c_program *program, const struct jpi_c_type *type,
                                       const char *text);
struct jpi_c_expression *jpi_c_failure(struct jpi_c_program *program,
                                       const char *text); /* as of an assertion */
struct jpi_c_expression *jpi_c_temporary(struct jpi_c_program *program, const struct jpi_c_type *type);
/* For a value that is used twice: adds its evaluation to `before`, and gives what then holds it. */
struct jpi_c_expression *jpi_c_once(struct jpi_c_program *program, struct jpi_c_expression *value,
                                    struct jpi_c_expressions *before);
struct jpi_c_expression *jpi_c_after(struct jpi_c_program *program, struct jpi_c_expressions before,
                                     struct jpi_c_expression *value);
struct jpi_c_statement *jpi_c_statement(struct jpi_c_program *program, enum jpi_c_statement_kind kind,
                                        struct jpi_c_expression *expression);
void jpi_c_add_statement(struct jpi_c_program *program, struct jpi_c_statement *block,
                         struct jpi_c_statement *statement);

static inline bool jpi_c_is_place(const struct jpi_c_expression *expression)
{
    return expression->kind >= JPI_C_SYMBOL && expression->kind <= JPI_C_ITEM;
}

static inline bool jpi_c_is_bit_field(const struct jpi_c_expression *expression)
{
    return expression->kind == JPI_C_MEMBER && expression->member->is_bit_field;
}

static inline bool jpi_c_is_constant(const struct jpi_c_expression *expression)
{
    if (expression->kind == JPI_C_PAIR)
        return expression->operands[0]->kind == JPI_C_REAL && expression->operands[1]->kind == JPI_C_REAL;
    return expression->kind == JPI_C_INTEGER || expression->kind == JPI_C_REAL;
}

/* The function that a call names, or NULL. */
static inline struct jpi_c_symbol *jpi_c_callee(const struct jpi_c_expression *pointer)
{
    const struct jpi_c_expression *place = pointer->kind == JPI_C_ADDRESS ? pointer->operands[0] : pointer;
    return place->kind == JPI_C_SYMBOL && place->symbol->kind == JPI_C_FUNCTION_NAME ? place->symbol : NULL;
}

/* places.c */
struct jpi_c_expression *jpi_c_address_of(struct jpi_c_program *program, struct jpi_c_expression *place);
struct jpi_c_expression *jpi_c_dereference(struct jpi_c_program *program, struct jpi_c_expression *pointer);
struct jpi_c_expression *jpi_c_subscript(struct jpi_c_program *program, struct jpi_c_expression *left,
                                         struct jpi_c_expression *right);
struct jpi_c_expression *jpi_c_member(struct jpi_c_program *program, struct jpi_c_expression *whole,
                                      const struct jpi_c_name *name);
struct jpi_c_expression *jpi_c_part(struct jpi_c_program *program, struct jpi_c_expression *place,
                                    const struct jpi_c_member *member);
struct jpi_c_expression *jpi_c_size_of(struct jpi_c_program *program, const struct jpi_c_type *type);
uint32_t jpi_c_known_align(const struct jpi_c_expression *place);
/* The variable or literal that it points into, or lies in. NULL if that is not known. */
const struct jpi_c_expression *jpi_c_whole_behind(const struct jpi_c_expression *pointer);
const struct jpi_c_expression *jpi_c_whole_of(const struct jpi_c_expression *place);
/* Whether it is known before the program runs. The symbol is NULL for a plain number. */
bool jpi_c_constant_address(const struct jpi_c_expression *pointer, struct jpi_c_relocation *address);
bool jpi_c_constant_place(const struct jpi_c_expression *place, struct jpi_c_relocation *address);

/* conversions.c. The functions below take places too, and read them. */
struct jpi_c_expression *jpi_c_value(struct jpi_c_program *program, struct jpi_c_expression *expression);
const struct jpi_c_type *jpi_c_type_read_from(struct jpi_c_program *program,
                                              const struct jpi_c_expression *place);
struct jpi_c_expression *jpi_c_promote(struct jpi_c_program *program, struct jpi_c_expression *expression);
const struct jpi_c_type *jpi_c_common_type(struct jpi_c_program *program, const struct jpi_c_type *a,
                                           const struct jpi_c_type *b);
struct jpi_c_expression *jpi_c_cast(struct jpi_c_program *program, struct jpi_c_expression *expression,
                                    const struct jpi_c_type *type);
/* As in an assignment. `use` begins the message: "the result". */
struct jpi_c_expression *jpi_c_convert(struct jpi_c_program *program, struct jpi_c_expression *expression,
                                       const struct jpi_c_type *type, const char *use);
struct jpi_c_expression *jpi_c_condition(struct jpi_c_program *program, struct jpi_c_expression *expression);
bool jpi_c_is_null(const struct jpi_c_expression *value);

/* folding.c. These give NULL where the operands are no constants. */
struct jpi_c_expression *jpi_c_fold_cast(struct jpi_c_program *program, const struct jpi_c_expression *value,
                                         const struct jpi_c_type *type);
struct jpi_c_expression *jpi_c_fold_binary(struct jpi_c_program *program, enum jpi_c_operator op,
                                           const struct jpi_c_expression *left,
                                           const struct jpi_c_expression *right);
long double jpi_c_round(long double value, const struct jpi_c_type *type);

/* arithmetic.c */
struct jpi_c_expression *jpi_c_unary(struct jpi_c_program *program, char sign,
                                     struct jpi_c_expression *operand);
struct jpi_c_expression *jpi_c_binary(struct jpi_c_program *program, enum jpi_c_operator op,
                                      struct jpi_c_expression *left, struct jpi_c_expression *right);
struct jpi_c_expression *jpi_c_conditional(struct jpi_c_program *program, struct jpi_c_expression *condition,
                                           struct jpi_c_expression *first, struct jpi_c_expression *second);

/* complex.c. At least one operand is a complex value. */
struct jpi_c_expression *jpi_c_complex_cast(struct jpi_c_program *program, struct jpi_c_expression *value,
                                            const struct jpi_c_type *type);
struct jpi_c_expression *jpi_c_complex_unary(struct jpi_c_program *program, char sign,
                                             struct jpi_c_expression *value);
struct jpi_c_expression *jpi_c_complex_binary(struct jpi_c_program *program, enum jpi_c_operator op,
                                              struct jpi_c_expression *left, struct jpi_c_expression *right);
struct jpi_c_expression *jpi_c_complex_part(struct jpi_c_program *program,
                                            struct jpi_c_expression *expression, bool imaginary);

/* assignments.c */
struct jpi_c_expression *jpi_c_store(struct jpi_c_program *program, struct jpi_c_expression *place,
                                     struct jpi_c_expression *value); /* with no checks */
/* With JPI_C_NO_OPERATOR for '='. */
struct jpi_c_expression *jpi_c_assign(struct jpi_c_program *program, enum jpi_c_operator op,
                                      struct jpi_c_expression *place, struct jpi_c_expression *value);
struct jpi_c_expression *jpi_c_increment_after(struct jpi_c_program *program, enum jpi_c_operator op,
                                               struct jpi_c_expression *place);

/* calls.c */
struct jpi_c_expression *jpi_c_call(struct jpi_c_program *program, struct jpi_c_expression *callee,
                                    struct jpi_c_expressions arguments);
struct jpi_c_expression *jpi_c_call_library(struct jpi_c_program *program, const char *name,
                                            struct jpi_c_expression **arguments, size_t count);

/* hoisting.c: adds the statements in the expression to the block, and gives what is left of it. */
struct jpi_c_expression *jpi_c_hoist(struct jpi_c_program *program, struct jpi_c_statement *block,
                                     struct jpi_c_expression *expression);
void jpi_c_evaluate(struct jpi_c_program *program, struct jpi_c_statement *block,
                    struct jpi_c_expression *expression);

/* static_data.c. With no value, the member's bytes become 0. */
struct jpi_c_symbol *jpi_c_static_literal(struct jpi_c_program *program, const struct jpi_c_type *type);
void jpi_c_write_static(struct jpi_c_program *program, struct jpi_c_symbol *variable,
                        const struct jpi_c_member *member, const struct jpi_c_expression *value);
/* The number that a place holds, if it lies in const data, or NULL. */
struct jpi_c_expression *jpi_c_read_static(struct jpi_c_program *program,
                                           const struct jpi_c_expression *place);
struct jpi_c_expression *jpi_c_number_in(struct jpi_c_program *program, const struct jpi_c_symbol *variable,
                                         uint64_t offset, const struct jpi_c_type *type);

#endif
