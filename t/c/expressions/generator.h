/* Random C expressions in a, b and c that are well defined for any operands, and operands for them. */
#ifndef EXPRESSIONS_GENERATOR_H
#define EXPRESSIONS_GENERATOR_H

#include "t/harness/numbers.h"

/* In the order of their widths, with each unsigned type after its signed one. */
enum c_type { I8, U8, I16, U16, I32, U32, I64, U64, I128, U128, F16, F32, F64, C_TYPES };

extern const struct c_type_facts {
    const char *name;
    const jp_type *type;
} c_types[C_TYPES];

enum { OPERANDS = 3 };

struct expression {
    enum c_type operands[OPERANDS], result;
    const char *text; /* from room() */
};

/* Most of its operands and constants have the `main` type. */
struct expression random_expression(enum c_type main);
/* Mostly small numbers, limits and runs of bits. A NaN is a quiet one. */
void set_edgy(enum c_type type, void *items, size_t i);

#endif
