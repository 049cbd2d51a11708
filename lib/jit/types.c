#include "lib/jit/types.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

#define NODE(NAME, name, spelling, bytes) \
    {.kind = JPI_TYPE_NUMBER, \
     .number = JP_NUMBER_##NAME, \
     .size = bytes, \
     .align = JP_NUMBER_ALIGN(NAME, bytes)},
const struct jpi_type jpi_numbers[JP_NOT_A_NUMBER] = {JP_NUMBERS(NODE)};

/* An integer's values lie below its bound, which is 2 to the power of its digits. */
static const struct range {
    bool is_signed;
    int digits;
    double bound;
} ranges[] = {
    [JP_NUMBER_BOOL] = {false, 1, 0x1p1},     [JP_NUMBER_I8] = {true, 7, 0x1p7},
    [JP_NUMBER_I16] = {true, 15, 0x1p15},     [JP_NUMBER_I32] = {true, 31, 0x1p31},
    [JP_NUMBER_I64] = {true, 63, 0x1p63},     [JP_NUMBER_I128] = {true, 127, 0x1p127},
    [JP_NUMBER_U8] = {false, 8, 0x1p8},       [JP_NUMBER_U16] = {false, 16, 0x1p16},
    [JP_NUMBER_U32] = {false, 32, 0x1p32},    [JP_NUMBER_U64] = {false, 64, 0x1p64},
    [JP_NUMBER_U128] = {false, 128, 0x1p128}, [JP_NUMBER_F16] = {true, 11, 65504},
    [JP_NUMBER_BF16] = {true, 8, 0x1.fep127}, [JP_NUMBER_F32] = {true, 24, FLT_MAX},
    [JP_NUMBER_F64] = {true, 53, DBL_MAX},
};

static bool number_converts(const struct jpi_type *from, const struct jpi_type *to, enum jpi_conversion how)
{
    const struct range *source = &ranges[from->number], *target = &ranges[to->number];
    bool keeps_range = source->bound <= target->bound && source->is_signed <= target->is_signed &&
                       (jpi_is_integer(from) || !jpi_is_integer(to));
    return how == JPI_AS_IN_C ||
           (keeps_range && (how == JPI_KEEPING_RANGE || source->digits <= target->digits));
}

static const struct jpi_type *part_of(const struct jpi_type *type)
{
    return type == JPI_NUMBER(C64) ? JPI_NUMBER(F32) : type == JPI_NUMBER(C128) ? JPI_NUMBER(F64) : type;
}

bool jpi_converts(const struct jpi_type *from, const struct jpi_type *to, enum jpi_conversion how)
{
    if (from == to)
        return true;
    if (jpi_is_arithmetic(part_of(from)) && jpi_is_arithmetic(part_of(to)))
        return number_converts(part_of(from), part_of(to), how) &&
               (how == JPI_AS_IN_C || jpi_is_complex(from) <= jpi_is_complex(to));
    if (from == JPI_NUMBER(POINTER) && to == JPI_NUMBER(BOOL))
        return how == JPI_AS_IN_C;
    if (from->kind != to->kind || from->kind < JPI_TYPE_INDEXED || from->count != to->count)
        return false;
    for (size_t i = 0; i < from->count; i++)
        if (!jpi_converts(from->parts[i], to->parts[i], how))
            return false;
    return true;
}

bool jpi_holds(const struct jpi_type *type, __int128 value)
{
    const struct range *range = &ranges[type->number];
    if (value < 0 && !range->is_signed)
        return false;
    if (!jpi_is_integer(type))
        return (double)(value < 0 ? -value : value) <= range->bound;
    return range->digits >= 127 || (value < 0 ? ~value : value) >> range->digits == 0;
}

static void append(struct jpi_type_name *name, const char *words)
{
    size_t length = strlen(name->text);
    snprintf(name->text + length, sizeof name->text - length, "%s", words);
}

static void append_name(struct jpi_type_name *name, const struct jpi_type *type)
{
#define SHORT_NAME(NAME, name, ...) #name,
    static const char *const numbers[] = {JP_NUMBERS(SHORT_NAME)};
    switch (type->kind) {
    case JPI_TYPE_NUMBER:
        append(name, numbers[type->number]);
        break;
    case JPI_TYPE_USER:
        append(name, type->name->raw);
        break;
    case JPI_TYPE_INDEXED:
        append(name, "indexed ");
        append_name(name, type->parts[0]);
        break;
    case JPI_TYPE_TUPLE:
        for (size_t i = 0; i < type->count; i++) {
            append(name, i ? ", " : "zip(");
            append_name(name, type->parts[i]);
        }
        append(name, ")");
        break;
    }
}

struct jpi_type_name jpi_name_type(const struct jpi_type *type)
{
    struct jpi_type_name name = {""};
    append_name(&name, type);
    return name;
}
