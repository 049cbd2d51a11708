/* What jp_argument holds. */
#ifndef JPI_ARGUMENTS_H
#define JPI_ARGUMENTS_H

#include "lib/api/descriptors.h"

struct __attribute__((may_alias)) jpi_argument_record {
    uint64_t kind;  /* an enum jpi_argument_kind */
    uint64_t count; /* of a view's items, or an operator's operands */
    union {
        jp_view view; /* a jp_constant for a value, and a jp_array for a pointer */
        struct {
            jp_op op;
            const jp_type *result, *operands[JPI_MOST_OPERANDS];
        };
    };
};

static inline const struct jpi_argument_record *jpi_argument_record_of(const jp_argument *argument)
{
    return (const struct jpi_argument_record *)argument;
}

#endif
