/* The typed tree, and the functions that build it by C's rules.
 *
 * Nothing in it is implicit. Reading an object is a JPC_LOAD, and every conversion a JPC_CAST. Conditions are
 * comparisons. Constants are folded. Compound assignments, initializers, complex arithmetic and statement
 * expressions are spelled out with temporaries. */
#ifndef JPC_TREE_H
#define JPC_TREE_H

#include "lib/c/operators.h"

enum jpc_expression_kind {
    JPC_INTEGER, /* or a pointer with a constant address */
    JPC_REAL,

    /* Places, which are C's lvalues. */
    JPC_SYMBOL,      /* a variable or a function */
    JPC_DEREFERENCE, /* pointer */
    JPC_MEMBER,      /* place */
    JPC_ITEM,        /* an opaque value, index */

    JPC_LOAD,        /* place */
    JPC_ADDRESS,     /* place; of its first item, if the type says so */
    JPC_CAST,        /* value */
    JPC_NEGATE,      /* value */
    JPC_COMPLEMENT,  /* value */
    JPC_BINARY,      /* left, right; of one type, but in a shift or beside a pointer */
    JPC_CONDITIONAL, /* condition, first, second */
    JPC_SEQUENCE,    /* any number, of which the last gives the value */
    JPC_PAIR,        /* a complex number's real and imaginary parts */
    JPC_ASSIGN,      /* place, value */
    JPC_CLEAR,       /* place, all of whose bytes become 0 */
    JPC_CALL,        /* a pointer to a function or an opaque value, arguments... */
    JPC_FOREIGN,     /* C++ that a built-in stands for, and any arguments; places go by reference */
    JPC_REFUSAL,     /* an error, if it is reached */
    JPC_STATEMENTS   /* a statement expression's value; none is left in a finished body */
};

struct jpc_expression {
    enum jpc_expression_kind kind;
    uint16_t depth;
    bool has_effects : 1, has_statements : 1;
    bool is_temporary : 1; /* a place that C counts as a value, as in f().x */
    const struct jpc_type *type;
    struct jpc_location location;
    union {
        unsigned __int128 integer; /* as jpc_wrap gives it */
        long double real;
        struct jpc_symbol *symbol;
        const struct jpc_member *member;
        enum jpc_operator op;
        struct jpc_statement *statements;
        struct {
            const char *text; /* of JPC_FOREIGN and JPC_REFUSAL */
            bool is_call;
            bool is_collective; /* the statements around it are marked; see JP_STATEMENT */
        };
    };
    size_t count;
    struct jpc_expression *operands[];
};

struct jpc_expressions {
    struct jpc_expression **items;
    size_t count, capacity;
};

enum jpc_statement_kind {
    JPC_BLOCK,
    JPC_EVALUATE,
    JPC_DECLARE, /* with no initializer: assignments follow */
    JPC_IF,
    JPC_FOR,
    JPC_DO,
    JPC_SWITCH,
    JPC_CASE, /* with no expression for `default` */
    JPC_LABEL,
    JPC_GOTO,
    JPC_BREAK,
    JPC_CONTINUE,
    JPC_RETURN,
    JPC_FAIL /* notes a failed assertion, and leaves the function */
};

enum { JPC_UNROLL_ALL = -1 };

struct jpc_statement {
    enum jpc_statement_kind kind;
    bool has_label; /* that something outside it may jump to */
    int number;     /* of a label or a failure; how far a loop is unrolled, or 0 */
    struct jpc_location location;
    struct jpc_expression *expression, *step;
    struct jpc_statement *body, *otherwise;
    struct jpc_symbol *symbol;
    const char *text; /* of a failure */
    JPC_LIST(struct jpc_statement *) statements;
};

struct jpc_failure {
    struct jpc_location location;
    const char *text;
};

/* Where static data holds an address. */
struct jpc_relocation {
    uint64_t offset;
    int64_t addend;
    struct jpc_symbol *symbol; /* NULL once it has been overwritten */
};

struct jpc_parser;

/* A name that is called, and is no function. It has one of the two: `parse` reads what is between the
 * parentheses. */
struct jpc_builtin {
    const char *name;
    struct jpc_expression *(*apply)(struct jpc_program *program, const struct jpc_builtin *builtin,
                                    struct jpc_expressions arguments);
    struct jpc_expression *(*parse)(struct jpc_parser *parser);
};

enum jpc_symbol_kind { JPC_VARIABLE, JPC_FUNCTION_NAME, JPC_TYPEDEF, JPC_CONSTANT, JPC_BUILTIN };
enum jpc_storage { JPC_AUTOMATIC, JPC_TEMPORARY, JPC_STATIC, JPC_SHARED, JPC_PER_THREAD };
enum jpc_inlining { JPC_MAY_INLINE, JPC_INLINE, JPC_ALWAYS_INLINE, JPC_NEVER_INLINE };

struct jpc_symbol {
    enum jpc_symbol_kind kind;
    enum jpc_storage storage;
    const struct jpc_name *name; /* NULL for a temporary or a literal */
    const struct jpc_type *type;
    struct jpc_location location;
    struct jpc_scope *scope;
    uint32_t order; /* among all declarations, so that a body which is read late sees no later ones */
    uint32_t align; /* by its declaration, or 0 */
    bool is_defined, is_initialized, is_string, is_weak, never_returns;
    bool is_provided; /* by snippet/c_library.h */
    enum jpc_inlining inlining;
    const struct jpc_name *alias;
    struct jpc_expression *value; /* of a constant, or of a const variable if it is known */
    const struct jpc_builtin *builtin;

    /* A static variable's first bytes. The rest are 0. */
    struct jpc_text image;
    JPC_LIST(struct jpc_relocation *) relocations;

    /* A function's body is read when the function is first reached. */
    const struct jpc_token *body_tokens;
    uint32_t horizon;   /* the last declaration that it sees */
    bool is_expression; /* which is all of its text */
    struct jpc_statement *body;
    JPC_LIST(struct jpc_symbol *) instances; /* of a generic one */

    /* What reach.c finds. */
    uint32_t number;             /* 0 until it is reached */
    bool is_written, is_exposed; /* the second if its address is taken */
    bool result_is_used, has_return, is_collective;
    const struct jpc_symbol *caller; /* that first reached it, and where */
    struct jpc_location reached_at;
    JPC_LIST(struct jpc_symbol *) temporaries, callers;
};

/* tree.c. What is built gets the program's `here` as its location. */
struct jpc_expression *jpc_node(struct jpc_program *program, enum jpc_expression_kind kind,
                                const struct jpc_type *type, struct jpc_expression *const *operands,
                                size_t count);
#define JPC_NODE(program, kind, type, ...) \
    jpc_node(program, kind, type, (struct jpc_expression *[]){__VA_ARGS__}, \
             sizeof(struct jpc_expression *[]){__VA_ARGS__} / sizeof(void *))
struct jpc_expression *jpc_integer(struct jpc_program *program, const struct jpc_type *type,
                                   unsigned __int128 bits);
struct jpc_expression *jpc_real(struct jpc_program *program, const struct jpc_type *type, long double value);
struct jpc_expression *jpc_nothing(struct jpc_program *program); /* of type void */
struct jpc_expression *jpc_refer_to(struct jpc_program *program, struct jpc_symbol *symbol);
struct jpc_expression *jpc_refusal(struct jpc_program *program, const struct jpc_type *type,
                                   const char *text);
struct jpc_expression *jpc_failure(struct jpc_program *program, const char *text); /* as of an assertion */
struct jpc_expression *jpc_temporary(struct jpc_program *program, const struct jpc_type *type);
/* For a value that is used twice: adds its evaluation to `before`, and gives what then holds it. */
struct jpc_expression *jpc_once(struct jpc_program *program, struct jpc_expression *value,
                                struct jpc_expressions *before);
struct jpc_expression *jpc_after(struct jpc_program *program, struct jpc_expressions before,
                                 struct jpc_expression *value);
struct jpc_statement *jpc_statement(struct jpc_program *program, enum jpc_statement_kind kind,
                                    struct jpc_expression *expression);
void jpc_add_statement(struct jpc_program *program, struct jpc_statement *block,
                       struct jpc_statement *statement);

static inline bool jpc_is_place(const struct jpc_expression *expression)
{
    return expression->kind >= JPC_SYMBOL && expression->kind <= JPC_ITEM;
}

static inline bool jpc_is_bit_field(const struct jpc_expression *expression)
{
    return expression->kind == JPC_MEMBER && expression->member->is_bit_field;
}

static inline bool jpc_is_constant(const struct jpc_expression *expression)
{
    if (expression->kind == JPC_PAIR)
        return expression->operands[0]->kind == JPC_REAL && expression->operands[1]->kind == JPC_REAL;
    return expression->kind == JPC_INTEGER || expression->kind == JPC_REAL;
}

/* The function that a call names, or NULL. */
static inline struct jpc_symbol *jpc_callee(const struct jpc_expression *pointer)
{
    const struct jpc_expression *place = pointer->kind == JPC_ADDRESS ? pointer->operands[0] : pointer;
    return place->kind == JPC_SYMBOL && place->symbol->kind == JPC_FUNCTION_NAME ? place->symbol : NULL;
}

/* places.c */
struct jpc_expression *jpc_address_of(struct jpc_program *program, struct jpc_expression *place);
struct jpc_expression *jpc_dereference(struct jpc_program *program, struct jpc_expression *pointer);
struct jpc_expression *jpc_subscript(struct jpc_program *program, struct jpc_expression *left,
                                     struct jpc_expression *right);
struct jpc_expression *jpc_member(struct jpc_program *program, struct jpc_expression *whole,
                                  const struct jpc_name *name);
struct jpc_expression *jpc_part(struct jpc_program *program, struct jpc_expression *place,
                                const struct jpc_member *member);
struct jpc_expression *jpc_size_of(struct jpc_program *program, const struct jpc_type *type);
uint32_t jpc_known_align(const struct jpc_expression *place);
/* Whether it is known before the program runs. The symbol is NULL for a plain number. */
bool jpc_constant_address(const struct jpc_expression *pointer, struct jpc_relocation *address);
bool jpc_constant_place(const struct jpc_expression *place, struct jpc_relocation *address);

/* conversions.c. The functions below take places too, and read them. */
struct jpc_expression *jpc_value(struct jpc_program *program, struct jpc_expression *expression);
const struct jpc_type *jpc_type_read_from(struct jpc_program *program, const struct jpc_expression *place);
struct jpc_expression *jpc_promote(struct jpc_program *program, struct jpc_expression *expression);
const struct jpc_type *jpc_common_type(struct jpc_program *program, const struct jpc_type *a,
                                       const struct jpc_type *b);
struct jpc_expression *jpc_cast(struct jpc_program *program, struct jpc_expression *expression,
                                const struct jpc_type *type);
/* As in an assignment. `use` begins the message: "the result". */
struct jpc_expression *jpc_convert(struct jpc_program *program, struct jpc_expression *expression,
                                   const struct jpc_type *type, const char *use);
struct jpc_expression *jpc_condition(struct jpc_program *program, struct jpc_expression *expression);
bool jpc_is_null(const struct jpc_expression *value);

/* folding.c. These give NULL where the operands are no constants. */
struct jpc_expression *jpc_fold_cast(struct jpc_program *program, const struct jpc_expression *value,
                                     const struct jpc_type *type);
struct jpc_expression *jpc_fold_binary(struct jpc_program *program, enum jpc_operator op,
                                       const struct jpc_expression *left, const struct jpc_expression *right);
long double jpc_round(long double value, const struct jpc_type *type);

/* arithmetic.c */
struct jpc_expression *jpc_unary(struct jpc_program *program, char sign, struct jpc_expression *operand);
struct jpc_expression *jpc_binary(struct jpc_program *program, enum jpc_operator op,
                                  struct jpc_expression *left, struct jpc_expression *right);
struct jpc_expression *jpc_conditional(struct jpc_program *program, struct jpc_expression *condition,
                                       struct jpc_expression *first, struct jpc_expression *second);

/* complex.c. At least one operand is a complex value. */
struct jpc_expression *jpc_complex_cast(struct jpc_program *program, struct jpc_expression *value,
                                        const struct jpc_type *type);
struct jpc_expression *jpc_complex_unary(struct jpc_program *program, char sign,
                                         struct jpc_expression *value);
struct jpc_expression *jpc_complex_binary(struct jpc_program *program, enum jpc_operator op,
                                          struct jpc_expression *left, struct jpc_expression *right);
struct jpc_expression *jpc_complex_part(struct jpc_program *program, struct jpc_expression *expression,
                                        bool imaginary);

/* assignments.c */
struct jpc_expression *jpc_store(struct jpc_program *program, struct jpc_expression *place,
                                 struct jpc_expression *value); /* with no checks */
/* With JPC_NO_OPERATOR for '='. */
struct jpc_expression *jpc_assign(struct jpc_program *program, enum jpc_operator op,
                                  struct jpc_expression *place, struct jpc_expression *value);
struct jpc_expression *jpc_increment_after(struct jpc_program *program, enum jpc_operator op,
                                           struct jpc_expression *place);

/* calls.c */
struct jpc_expression *jpc_call(struct jpc_program *program, struct jpc_expression *callee,
                                struct jpc_expressions arguments);
struct jpc_expression *jpc_call_library(struct jpc_program *program, const char *name,
                                        struct jpc_expression **arguments, size_t count);

/* hoisting.c: adds the statements in the expression to the block, and gives what is left of it. */
struct jpc_expression *jpc_hoist(struct jpc_program *program, struct jpc_statement *block,
                                 struct jpc_expression *expression);
void jpc_evaluate(struct jpc_program *program, struct jpc_statement *block,
                  struct jpc_expression *expression);

/* static_data.c. With no value, the member's bytes become 0. */
struct jpc_symbol *jpc_static_literal(struct jpc_program *program, const struct jpc_type *type);
void jpc_write_static(struct jpc_program *program, struct jpc_symbol *variable,
                      const struct jpc_member *member, const struct jpc_expression *value);
/* The number that a place holds, if it lies in const data, or NULL. */
struct jpc_expression *jpc_read_static(struct jpc_program *program, const struct jpc_expression *place);
struct jpc_expression *jpc_number_in(struct jpc_program *program, const struct jpc_symbol *variable,
                                     uint64_t offset, const struct jpc_type *type);

#endif
