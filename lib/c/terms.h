/* Terms: the values that a comparator works out from its operands and its state, with no variables, calls
 * that can be followed, or effects. Equal terms are one node, so comparing two is comparing pointers.
 *
 * Memory that is not a local variable never changes. Every pointer is a `char *`, and every integer has the
 * basic type of its size and sign. */
#ifndef JPI_C_TERMS_H
#define JPI_C_TERMS_H

#include "lib/c/tree.h"

enum jpi_c_term_kind {
    JPI_C_TERM_CONSTANT,

    /* Addresses. */
    JPI_C_TERM_ARGUMENT, /* `number` is a jpi_c_argument */
    JPI_C_TERM_LOCAL,    /* `number` says which */
    JPI_C_TERM_STATIC,

    JPI_C_TERM_READ,   /* address */
    JPI_C_TERM_CAST,   /* value */
    JPI_C_TERM_NEGATE, /* value */
    JPI_C_TERM_BINARY, /* left, right; a pointer moves by bytes */
    JPI_C_TERM_CHOICE, /* an integer, what is taken unless it is 0, and what else; only one is worked out */
    JPI_C_TERM_CALL,   /* arguments of a pure function */

    /* What a local struct or array holds. `number` is an offset. */
    JPI_C_TERM_UNSET,
    JPI_C_TERM_ZEROS,
    JPI_C_TERM_PART,   /* whole */
    JPI_C_TERM_UPDATED /* whole, part */
};

enum jpi_c_argument { JPI_C_FIRST, JPI_C_SECOND, JPI_C_STATE };
enum { JPI_C_OF_BOTH = 1 << JPI_C_FIRST | 1 << JPI_C_SECOND, JPI_C_MOST_TERM_OPERANDS = 8 };

struct jpi_c_term {
    /* What makes it this term, with no padding. */
    unsigned __int128 number; /* an integer's value; a real's bits, as a double */
    const struct jpi_c_type *type;
    struct jpi_c_symbol *symbol; /* a static variable, or a function; NULL for a call of jp::rank_of */
    struct jpi_c_term *operands[JPI_C_MOST_TERM_OPERANDS];
    enum jpi_c_term_kind kind;
    enum jpi_c_operator op;
    uint16_t count, align;     /* the second of what is read */
    uint16_t field_bit, width; /* of a bit-field that is read, else 0 */

    /* What follows from that. */
    uint8_t sides; /* a bit for each operand that it depends on */
    uint8_t bits;  /* that an integer needs, with the sign if `may_be_negative` */
    bool may_be_negative;
    bool is_transient; /* it may be the address of a copy, which differs from call to call */
    bool may_fault;    /* itself, whatever its operands do; or it may never end */
    uint16_t depth;
    struct jpi_c_term *mirror;

    bool is_always_run; /* the comparator works it out, whatever it is given */
};

struct jpi_c_terms {
    struct jpi_c_program *program;
    const struct jpi_c_type *pointer;
    const struct jpi_c_type *arguments[JPI_C_STATE + 1]; /* what each points to; NULL for a bound array */
    size_t steps;
    bool lends_memory; /* to a call that is not followed */
};

/* Ends the search for keys. The text follows "the comparator". */
#define jpi_c_give_up(terms, ...) \
    jpi_c_refuse((terms)->program, JP_ERROR_UNSUPPORTED, (struct jpi_c_location){0}, __VA_ARGS__)
#define JPI_C_TOO_INTRICATE "is too intricate"

/* terms.c */
void jpi_c_step(struct jpi_c_terms *terms); /* gives up after too many */
const struct jpi_c_type *jpi_c_term_type(struct jpi_c_terms *terms, const struct jpi_c_type *type);
struct jpi_c_term *jpi_c_term(struct jpi_c_terms *terms, struct jpi_c_term shape);
#define JPI_C_TERM(terms, KIND, ...) \
    jpi_c_term(terms, (struct jpi_c_term){.kind = JPI_C_TERM_##KIND, __VA_ARGS__})

/* These fold constants. */
struct jpi_c_term *jpi_c_term_constant(struct jpi_c_terms *terms, const struct jpi_c_expression *constant);
struct jpi_c_term *jpi_c_term_integer(struct jpi_c_terms *terms, const struct jpi_c_type *type,
                                      unsigned __int128 value);
struct jpi_c_term *jpi_c_term_cast(struct jpi_c_terms *terms, struct jpi_c_term *value,
                                   const struct jpi_c_type *type);
struct jpi_c_term *jpi_c_term_binary(struct jpi_c_terms *terms, enum jpi_c_operator op,
                                     struct jpi_c_term *left, struct jpi_c_term *right);
struct jpi_c_term *jpi_c_term_choice(struct jpi_c_terms *terms, struct jpi_c_term *condition,
                                     struct jpi_c_term *first, struct jpi_c_term *second);
struct jpi_c_term *jpi_c_term_moved(struct jpi_c_terms *terms, struct jpi_c_term *address,
                                    struct jpi_c_term *bytes);

struct jpi_c_expression *jpi_c_constant_of(struct jpi_c_terms *terms, const struct jpi_c_term *constant);
/* The address without its constant offset, which is added to `*offset`. */
struct jpi_c_term *jpi_c_base_of(struct jpi_c_term *address, uint64_t *offset);
/* The same with the comparator's operands swapped. */
struct jpi_c_term *jpi_c_mirror(struct jpi_c_terms *terms, struct jpi_c_term *term);
/* Without the casts around it that keep every value. */
struct jpi_c_term *jpi_c_narrowest(struct jpi_c_term *term);
/* Whether it can be worked out for any item. */
bool jpi_c_is_safe(struct jpi_c_terms *terms, struct jpi_c_term *term);
/* Whether two values may come from the same bytes. An index that leads to those does not count. */
bool jpi_c_share_bytes(struct jpi_c_terms *terms, struct jpi_c_term *first, struct jpi_c_term *second);

static inline bool jpi_c_is_flag(const struct jpi_c_term *term)
{
    return jpi_c_is_integer(term->type) && term->bits == 1 && !term->may_be_negative;
}

/* local_values.c: what a variable holds, and its parts. */
struct jpi_c_term *jpi_c_term_read(struct jpi_c_terms *terms, struct jpi_c_term *address,
                                   struct jpi_c_term access);
/* `access` has the type, alignment and bit-field of a JPI_C_TERM_READ. */
struct jpi_c_term *jpi_c_term_part(struct jpi_c_terms *terms, struct jpi_c_term *whole, uint64_t offset,
                                   struct jpi_c_term access);
struct jpi_c_term *jpi_c_term_updated(struct jpi_c_terms *terms, struct jpi_c_term *whole, uint64_t offset,
                                      struct jpi_c_term *part);

/* symbolic_execution.c: the result of a function that takes the arguments' addresses, and has been reached.
 */
struct jpi_c_term *jpi_c_result_of(struct jpi_c_terms *terms, struct jpi_c_symbol *function);

/* purity.c: whether a call of it changes nothing, and gives a result that depends only on what it reads. */
bool jpi_c_is_pure(struct jpi_c_program *program, const struct jpi_c_symbol *function);

/* term_code.c: makes the term the body of a function that takes the addresses of an item and of any state.
 * Gives whether it looks something up, or takes long. */
bool jpi_c_define_as(struct jpi_c_terms *terms, struct jpi_c_symbol *function, struct jpi_c_term *result);

#endif
