/* C's types, with gcc's layouts for 64-bit Linux. */
#ifndef JPI_C_TYPES_H
#define JPI_C_TYPES_H

#include "lib/c/program.h"

/* Numbers come in the order of their ranks. An enum has its integer's kind. */
enum jpi_c_kind {
    JPI_C_VOID,
    JPI_C_BOOL,
    JPI_C_CHAR,
    JPI_C_SIGNED_CHAR,
    JPI_C_UNSIGNED_CHAR,
    JPI_C_SHORT,
    JPI_C_UNSIGNED_SHORT,
    JPI_C_INT,
    JPI_C_UNSIGNED,
    JPI_C_LONG,
    JPI_C_UNSIGNED_LONG,
    JPI_C_LONG_LONG,
    JPI_C_UNSIGNED_LONG_LONG,
    JPI_C_INT128,
    JPI_C_UNSIGNED_INT128,
    JPI_C_F16,
    JPI_C_BF16,
    JPI_C_FLOAT,
    JPI_C_DOUBLE,
    JPI_C_LONG_DOUBLE,
    JPI_C_INFERRED, /* __auto_type, which a parameter takes from its argument */
    JPI_C_COMPLEX,
    JPI_C_POINTER,
    JPI_C_ARRAY,
    JPI_C_FUNCTION,
    JPI_C_RECORD,     /* a struct or a union */
    JPI_C_OPAQUE,     /* a class of C++'s, which C only passes around */
    JPI_C_UNSUPPORTED /* has a layout and no more, as a vector does */
};

enum { JPI_C_CONST = 1, JPI_C_VOLATILE = 2, JPI_C_ATOMIC = 4 };
#define JPI_C_LARGEST_TYPE ((uint64_t)1 << 40)

struct jpi_c_type {
    enum jpi_c_kind kind;
    uint8_t qualifiers; /* an array's are its items' */
    uint8_t width;      /* of an integer that was a bit-field wider than an int, or 0 */
    bool is_signed;
    bool has_length; /* of an array */
    bool is_variably_modified;
    uint16_t depth;
    uint32_t align;                  /* that a typedef gave it, or 0 */
    uint64_t size, length;           /* a record's size is in the record */
    const char *name;                /* of a basic or an unsupported type */
    const struct jpi_c_type *plain;  /* without its qualifiers and alignment, or NULL if it has none */
    const struct jpi_c_type *target; /* what it points to, holds or returns; a complex number's part */
    struct jpi_c_symbol *length_variable;
    struct jpi_c_record *record; /* of an enum and a complex number too */
    const struct jpi_c_prototype *prototype;
    const struct jpi_c_opaque *opaque;
};

struct jpi_c_member {
    const struct jpi_c_name *name; /* NULL for padding and for an anonymous struct or union */
    const struct jpi_c_type *type;
    struct jpi_c_location location;
    uint64_t offset;
    uint32_t wanted_align, align; /* by its declaration or 0, and in the end */
    uint8_t bit, width;           /* a bit-field begins that many bits past the offset */
    bool is_bit_field, is_packed;
    bool is_nested; /* found inside another member, whose offset it includes */
};

enum jpi_c_tag { JPI_C_STRUCT, JPI_C_UNION, JPI_C_ENUM };

struct jpi_c_record {
    enum jpi_c_tag tag;
    const struct jpi_c_name *name, *typedef_name; /* either may be NULL */
    struct jpi_c_type *type;
    uint32_t order; /* see jpi_c_symbol */
    JPI_C_LIST(struct jpi_c_member) members;
    uint64_t size, data_bytes; /* the second leaves padding out */
    uint32_t wanted_align, align;
    uint8_t pack;
    bool is_packed, is_being_defined, is_complete;
    bool is_regular; /* C++ lays its members out alike, unasked */
    bool keeps_member_names;
    const char *spelling, *definition; /* in C++, once it is printed */
    uint32_t number;
    /* For one that C++ has already, the template that makes it from its last member's type. */
    const char *template_name;
    /* For one that has more in C++: gives the text that follows its members. */
    const char *(*methods)(struct jpi_c_program *program, const struct jpi_c_record *record);
};

struct jpi_c_prototype {
    JPI_C_LIST(struct jpi_c_symbol *) parameters;
    bool is_variadic;
    bool is_unspecified; /* it was declared with () or with only its parameters' names */
    bool is_generic;     /* a parameter's type is inferred */
    /* For a definition: the parameters' scope, what works out their arrays' lengths, and their text. */
    struct jpi_c_scope *scope;
    struct jpi_c_expression *lengths;
    const struct jpi_c_token *tokens;
};

/* It acts as a pointer if it has an item, and as a function if it has operands. */
struct jpi_c_opaque {
    const char *name, *spelling;
    const struct jpi_c_type *item;
    bool is_output;
    size_t operand_count;
    const struct jpi_c_type *const *operands, *result; /* NULL for its first argument's type */
};

extern const struct jpi_c_type jpi_c_basic_types[JPI_C_INFERRED + 1];
#define JPI_C_TYPE(KIND) (&jpi_c_basic_types[JPI_C_##KIND])

static inline bool jpi_c_is_integer(const struct jpi_c_type *type)
{
    return type->kind >= JPI_C_BOOL && type->kind <= JPI_C_UNSIGNED_INT128;
}

static inline bool jpi_c_is_floating(const struct jpi_c_type *type)
{
    return type->kind >= JPI_C_F16 && type->kind <= JPI_C_LONG_DOUBLE;
}

static inline bool jpi_c_is_short_float(const struct jpi_c_type *type)
{
    return type->kind == JPI_C_F16 || type->kind == JPI_C_BF16;
}

static inline bool jpi_c_is_real(const struct jpi_c_type *type)
{
    return jpi_c_is_integer(type) || jpi_c_is_floating(type);
}

static inline bool jpi_c_is_arithmetic(const struct jpi_c_type *type)
{
    return jpi_c_is_real(type) || type->kind == JPI_C_COMPLEX;
}

static inline bool jpi_c_is_scalar(const struct jpi_c_type *type)
{
    return jpi_c_is_arithmetic(type) || type->kind == JPI_C_POINTER;
}

static inline bool jpi_c_is_aggregate(const struct jpi_c_type *type)
{
    return type->kind == JPI_C_ARRAY || type->kind == JPI_C_RECORD;
}

static inline const struct jpi_c_type *jpi_c_unqualified(const struct jpi_c_type *type)
{
    return type->plain ? type->plain : type;
}

/* What an array holds in the end, or any other type itself. */
static inline const struct jpi_c_type *jpi_c_innermost(const struct jpi_c_type *type)
{
    while (type->kind == JPI_C_ARRAY)
        type = type->target;
    return type;
}

static inline uint64_t jpi_c_size(const struct jpi_c_type *type)
{
    return type->kind == JPI_C_RECORD ? type->record->size : type->size;
}

static inline unsigned jpi_c_width(const struct jpi_c_type *type)
{
    return type->width ? type->width : 8 * type->size;
}

bool jpi_c_is_complete(const struct jpi_c_type *type);
bool jpi_c_has_variable_size(const struct jpi_c_type *type);
uint32_t jpi_c_align(const struct jpi_c_type *type);
uint32_t jpi_c_natural_align(const struct jpi_c_type *type); /* whatever typedefs say */
uint64_t jpi_c_data_bytes(const struct jpi_c_type *type);    /* without padding */
/* The integer type's value with those low bits, extended to 128 by its sign. */
unsigned __int128 jpi_c_wrap(unsigned __int128 bits, const struct jpi_c_type *type);

const struct jpi_c_type *jpi_c_long_double(const struct jpi_c_program *program);
const struct jpi_c_type *jpi_c_integer_of_size(uint64_t size, bool is_signed);
const struct jpi_c_type *jpi_c_integer_of_width(struct jpi_c_program *program, unsigned width,
                                                bool is_signed);
const struct jpi_c_type *jpi_c_qualified(struct jpi_c_program *program, const struct jpi_c_type *type,
                                         unsigned qualifiers);
const struct jpi_c_type *jpi_c_aligned(struct jpi_c_program *program, const struct jpi_c_type *type,
                                       uint32_t align);
const struct jpi_c_type *jpi_c_pointer_to(struct jpi_c_program *program, const struct jpi_c_type *target);
const struct jpi_c_type *jpi_c_complex_of(struct jpi_c_program *program, const struct jpi_c_type *part);
const struct jpi_c_type *jpi_c_opaque_type(struct jpi_c_program *program, struct jpi_c_opaque opaque);
/* `shape` is an array or a function, with its own fields set. */
const struct jpi_c_type *jpi_c_derive(struct jpi_c_program *program, struct jpi_c_type shape,
                                      const struct jpi_c_type *target);
const struct jpi_c_type *jpi_c_array_of(struct jpi_c_program *program, const struct jpi_c_type *item,
                                        uint64_t length);

bool jpi_c_are_compatible(struct jpi_c_program *program, const struct jpi_c_type *a,
                          const struct jpi_c_type *b);
/* The same but for qualifiers and integers' signs at any depth, of which gcc only warns. */
bool jpi_c_are_alike(struct jpi_c_program *program, const struct jpi_c_type *a, const struct jpi_c_type *b);

/* As C writes it, for messages. */
const char *jpi_c_type_name(struct jpi_c_program *program, const struct jpi_c_type *type);

/* layout.c */
struct jpi_c_record *jpi_c_new_record(struct jpi_c_program *program, enum jpi_c_tag tag,
                                      const struct jpi_c_name *name);
void jpi_c_lay_out(struct jpi_c_program *program, struct jpi_c_record *record); /* which completes it */
const struct jpi_c_member *jpi_c_find_member(const struct jpi_c_program *program,
                                             const struct jpi_c_record *record,
                                             const struct jpi_c_name *name);

#endif
