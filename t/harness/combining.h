/* Cases for the algorithms that take a `combine`. */
#ifndef HARNESS_COMBINING_H
#define HARNESS_COMBINING_H

#include <jitprim.h>

#define BUILTIN_CASE(op, type) \
    { \
#op " of " #type, #op, JP_##type \
    }

/* Besides sums, which are tried on every number. */
static const struct builtin_case {
    const char *name, *op;
    const jp_type *type;
} builtin_cases[] = {BUILTIN_CASE(product, U16), BUILTIN_CASE(product, I128), BUILTIN_CASE(product, F32),
                     BUILTIN_CASE(min, I8),      BUILTIN_CASE(min, U128),     BUILTIN_CASE(min, F16),
                     BUILTIN_CASE(max, I64),     BUILTIN_CASE(max, BF16),     BUILTIN_CASE(max, F64),
                     BUILTIN_CASE(and, U64),     BUILTIN_CASE(and, BOOL),     BUILTIN_CASE(or, I16),
                     BUILTIN_CASE(xor, U32)};

static const struct interval_case {
    const char *name;
    size_t bytes;
} interval_cases[] = {
    {"12 bytes", 12}, {"16 bytes", 16}, {"40 bytes", 40}, {"260 bytes", 260}, {"4 KiB", 4096}};

/* x -> ax + b. Composing these associates and does not commute. */
JP_STRUCT(affine, { uint32_t a, b; });
#define COMPOSE_AFFINE jp_expr("(affine){a.a * b.a, a.b * b.a + b.b}")

#endif
