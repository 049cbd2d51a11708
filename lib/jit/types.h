/* What the host knows of types: their names, and which convert to which. */
#ifndef JPI_TYPES_H
#define JPI_TYPES_H

#include "lib/jit/description.h"

extern const struct jpi_type jpi_numbers[JP_NOT_A_NUMBER];
#define JPI_NUMBER(NAME) (&jpi_numbers[JP_NUMBER_##NAME])

enum jpi_conversion { JPI_AS_IN_C, JPI_KEEPING_RANGE, JPI_EXACTLY };

bool jpi_converts(const struct jpi_type *from, const struct jpi_type *to, enum jpi_conversion how);

static inline bool jpi_is_arithmetic(const struct jpi_type *type)
{
    return type->number <= JP_NUMBER_F64;
}

/* Which jpi_is_arithmetic leaves out, since they have no order. */
static inline bool jpi_is_complex(const struct jpi_type *type)
{
    return type->number == JP_NUMBER_C64 || type->number == JP_NUMBER_C128;
}

static inline bool jpi_is_integer(const struct jpi_type *type)
{
    return type->number <= JP_NUMBER_U128;
}

static inline bool jpi_is_float(const struct jpi_type *type)
{
    return jpi_is_arithmetic(type) && !jpi_is_integer(type);
}

static inline bool jpi_is_short_float(const struct jpi_type *type)
{
    return type->number == JP_NUMBER_F16 || type->number == JP_NUMBER_BF16;
}

/* Whether a built-in arithmetic type's range holds the value. */
bool jpi_holds(const struct jpi_type *type, __int128 value);

/* For messages: "u32", "point", "indexed f32", "zip(u8, point)". */
struct jpi_type_name {
    char text[160];
};
struct jpi_type_name jpi_name_type(const struct jpi_type *type);
#define JPI_NAME(type) (jpi_name_type(type).text)

#endif
