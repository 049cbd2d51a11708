/* C's types, with gcc's layouts for 64-bit Linux. */
#ifndef JPC_TYPES_H
#define JPC_TYPES_H

#include "lib/c/program.h"

/* Numbers come in the order of their ranks. An enum has its integer's kind. */
enum jpc_kind {
    JPC_VOID,
    JPC_BOOL,
    JPC_CHAR,
    JPC_SIGNED_CHAR,
    JPC_UNSIGNED_CHAR,
    JPC_SHORT,
    JPC_UNSIGNED_SHORT,
    JPC_INT,
    JPC_UNSIGNED,
    JPC_LONG,
    JPC_UNSIGNED_LONG,
    JPC_LONG_LONG,
    JPC_UNSIGNED_LONG_LONG,
    JPC_INT128,
    JPC_UNSIGNED_INT128,
    JPC_F16,
    JPC_BF16,
    JPC_FLOAT,
    JPC_DOUBLE,
    JPC_LONG_DOUBLE,
    JPC_INFERRED, /* __auto_type, which a parameter takes from its argument */
    JPC_COMPLEX,
    JPC_POINTER,
    JPC_ARRAY,
    JPC_FUNCTION,
    JPC_RECORD,     /* a struct or a union */
    JPC_OPAQUE,     /* a class of C++'s, which C only passes around */
    JPC_UNSUPPORTED /* has a layout and no more, as a vector does */
};

enum { JPC_CONST = 1, JPC_VOLATILE = 2, JPC_ATOMIC = 4 };
#define JPC_LARGEST_TYPE ((uint64_t)1 << 40)

struct jpc_type {
    enum jpc_kind kind;
    uint8_t qualifiers; /* an array's are its items' */
    uint8_t width;      /* of an integer that was a bit-field wider than an int, or 0 */
    bool is_signed;
    bool has_length; /* of an array */
    bool is_variably_modified;
    uint16_t depth;
    uint32_t align;                /* that a typedef gave it, or 0 */
    uint64_t size, length;         /* a record's size is in the record */
    const char *name;              /* of a basic or an unsupported type */
    const struct jpc_type *plain;  /* without its qualifiers and alignment, or NULL if it has none */
    const struct jpc_type *target; /* what it points to, holds or returns; a complex number's part */
    struct jpc_symbol *length_variable;
    struct jpc_record *record; /* of an enum and a complex number too */
    const struct jpc_prototype *prototype;
    const struct jpc_opaque *opaque;
};

struct jpc_member {
    const struct jpc_name *name; /* NULL for padding and for an anonymous struct or union */
    const struct jpc_type *type;
    struct jpc_location location;
    uint64_t offset;
    uint32_t wanted_align, align; /* by its declaration or 0, and in the end */
    uint8_t bit, width;           /* a bit-field begins that many bits past the offset */
    bool is_bit_field, is_packed;
    bool is_nested; /* found inside another member, whose offset it includes */
};

enum jpc_tag { JPC_STRUCT, JPC_UNION, JPC_ENUM };

struct jpc_record {
    enum jpc_tag tag;
    const struct jpc_name *name, *typedef_name; /* either may be NULL */
    struct jpc_type *type;
    uint32_t order; /* see jpc_symbol */
    JPC_LIST(struct jpc_member) members;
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
    const char *(*methods)(struct jpc_program *program, const struct jpc_record *record);
};

struct jpc_prototype {
    JPC_LIST(struct jpc_symbol *) parameters;
    bool is_variadic;
    bool is_unspecified; /* it was declared with () or with only its parameters' names */
    bool is_generic;     /* a parameter's type is inferred */
    /* For a definition: the parameters' scope, what works out their arrays' lengths, and their text. */
    struct jpc_scope *scope;
    struct jpc_expression *lengths;
    const struct jpc_token *tokens;
};

/* It acts as a pointer if it has an item, and as a function if it has operands. */
struct jpc_opaque {
    const char *name, *spelling;
    const struct jpc_type *item;
    bool is_output;
    size_t operand_count;
    const struct jpc_type *const *operands, *result; /* NULL for its first argument's type */
};

extern const struct jpc_type jpc_basic_types[JPC_INFERRED + 1];
#define JPC_TYPE(KIND) (&jpc_basic_types[JPC_##KIND])

static inline bool jpc_is_integer(const struct jpc_type *type)
{
    return type->kind >= JPC_BOOL && type->kind <= JPC_UNSIGNED_INT128;
}

static inline bool jpc_is_floating(const struct jpc_type *type)
{
    return type->kind >= JPC_F16 && type->kind <= JPC_LONG_DOUBLE;
}

static inline bool jpc_is_short_float(const struct jpc_type *type)
{
    return type->kind == JPC_F16 || type->kind == JPC_BF16;
}

static inline bool jpc_is_real(const struct jpc_type *type)
{
    return jpc_is_integer(type) || jpc_is_floating(type);
}

static inline bool jpc_is_arithmetic(const struct jpc_type *type)
{
    return jpc_is_real(type) || type->kind == JPC_COMPLEX;
}

static inline bool jpc_is_scalar(const struct jpc_type *type)
{
    return jpc_is_arithmetic(type) || type->kind == JPC_POINTER;
}

static inline bool jpc_is_aggregate(const struct jpc_type *type)
{
    return type->kind == JPC_ARRAY || type->kind == JPC_RECORD;
}

static inline const struct jpc_type *jpc_unqualified(const struct jpc_type *type)
{
    return type->plain ? type->plain : type;
}

/* What an array holds in the end, or any other type itself. */
static inline const struct jpc_type *jpc_innermost(const struct jpc_type *type)
{
    while (type->kind == JPC_ARRAY)
        type = type->target;
    return type;
}

static inline uint64_t jpc_size(const struct jpc_type *type)
{
    return type->kind == JPC_RECORD ? type->record->size : type->size;
}

static inline unsigned jpc_width(const struct jpc_type *type)
{
    return type->width ? type->width : 8 * type->size;
}

bool jpc_is_complete(const struct jpc_type *type);
bool jpc_has_variable_size(const struct jpc_type *type);
uint32_t jpc_align(const struct jpc_type *type);
uint32_t jpc_natural_align(const struct jpc_type *type); /* whatever typedefs say */
uint64_t jpc_data_bytes(const struct jpc_type *type);    /* without padding */
/* The integer type's value with those low bits, extended to 128 by its sign. */
unsigned __int128 jpc_wrap(unsigned __int128 bits, const struct jpc_type *type);

const struct jpc_type *jpc_long_double(const struct jpc_program *program);
const struct jpc_type *jpc_integer_of_size(uint64_t size, bool is_signed);
const struct jpc_type *jpc_integer_of_width(struct jpc_program *program, unsigned width, bool is_signed);
const struct jpc_type *jpc_qualified(struct jpc_program *program, const struct jpc_type *type,
                                     unsigned qualifiers);
const struct jpc_type *jpc_aligned(struct jpc_program *program, const struct jpc_type *type, uint32_t align);
const struct jpc_type *jpc_pointer_to(struct jpc_program *program, const struct jpc_type *target);
const struct jpc_type *jpc_complex_of(struct jpc_program *program, const struct jpc_type *part);
const struct jpc_type *jpc_opaque_type(struct jpc_program *program, struct jpc_opaque opaque);
/* `shape` is an array or a function, with its own fields set. */
const struct jpc_type *jpc_derive(struct jpc_program *program, struct jpc_type shape,
                                  const struct jpc_type *target);
const struct jpc_type *jpc_array_of(struct jpc_program *program, const struct jpc_type *item,
                                    uint64_t length);

bool jpc_are_compatible(struct jpc_program *program, const struct jpc_type *a, const struct jpc_type *b);
/* The same but for qualifiers and integers' signs at any depth, of which gcc only warns. */
bool jpc_are_alike(struct jpc_program *program, const struct jpc_type *a, const struct jpc_type *b);

/* As C writes it, for messages. */
const char *jpc_type_name(struct jpc_program *program, const struct jpc_type *type);

/* layout.c */
struct jpc_record *jpc_new_record(struct jpc_program *program, enum jpc_tag tag, const struct jpc_name *name);
void jpc_lay_out(struct jpc_program *program, struct jpc_record *record); /* which completes it */
const struct jpc_member *jpc_find_member(const struct jpc_program *program, const struct jpc_record *record,
                                         const struct jpc_name *name);

#endif
