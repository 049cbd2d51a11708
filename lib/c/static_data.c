/* The bytes of static variables, and the addresses among them. */
#include <math.h>

#include "lib/base/sizes.h"
#include "lib/c/tree.h"

struct jpi_c_symbol *jpi_c_static_literal(struct jpi_c_program *program, const struct jpi_c_type *type)
{
    return JPI_C_NEW(program, struct jpi_c_symbol, JPI_C_VARIABLE, JPI_C_STATIC, .type = type,
                     .location = program->here, .is_defined = true);
}

static struct jpi_c_relocation *relocation_at(struct jpi_c_program *program,
                                              const struct jpi_c_symbol *variable, uint64_t offset)
{
    struct jpi_c_relocation *relocation = jpi_c_get(program, &variable->relocations, (void *)offset);
    return relocation && relocation->symbol ? relocation : NULL;
}

static void relocate(struct jpi_c_program *program, struct jpi_c_symbol *variable, uint64_t offset,
                     struct jpi_c_relocation address)
{
    address.offset = offset;
    struct jpi_c_relocation *kept = jpi_c_copy(program, &address, sizeof address);
    JPI_C_PUSH(program, variable->relocations, kept);
    jpi_c_put(program, &variable->relocations, (void *)offset, kept);
}

/* Gives those bytes of the image, with no address left in them. */
static char *open_bytes(struct jpi_c_program *program, struct jpi_c_symbol *variable, uint64_t offset,
                        uint64_t size)
{
    static const char zeros[256];
    struct jpi_c_text *image = &variable->image;
    if (offset + size > JPI_C_LARGEST_TABLE)
        jpi_c_refuse(program, JP_ERROR_LIMIT, program->here, "this initializer fills more than %d MiB",
                     JPI_C_LARGEST_TABLE >> 20);
    jpi_c_spend(program, size / 8);
    for (uint64_t at = offset - jpi_min(offset, sizeof(void *) - 1);
         variable->relocations.count && at < jpi_min(offset + size, image->count); at++)
        if (relocation_at(program, variable, at))
            relocation_at(program, variable, at)->symbol = NULL;
    while (image->count < offset + size || !image->items)
        jpi_c_append(program, image, zeros, jpi_min(sizeof zeros, offset + size - image->count));
    return image->items + offset;
}

static uint16_t half_bits(long double value)
{
    long double magnitude = fabsl(value);
    int exponent = isfinite(value) && magnitude >= 0x1p-14L ? ilogbl(magnitude) : -14;
    unsigned bits = isnan(value)   ? 0x7e00
                    : isinf(value) ? 0x7c00
                                   : ((exponent + 14) << 10) + (unsigned)ldexpl(magnitude, 10 - exponent);
    return bits | (signbit(value) ? 0x8000 : 0);
}

static void write_real(char *to, const struct jpi_c_expression *value)
{
    const struct jpi_c_type *type = value->type;
    float single = (float)value->real;
    if (type->kind == JPI_C_F16)
        memcpy(to, &(uint16_t){half_bits(value->real)}, type->size);
    else if (type->size <= sizeof single)
        memcpy(to, (char *)&single + sizeof single - type->size, type->size);
    else if (type->size == sizeof(double))
        memcpy(to, &(double){(double)value->real}, type->size);
    else /* x86's has 6 bytes of padding, which would make keys differ */
        memcpy(memset(to, 0, type->size), &value->real, __LDBL_MANT_DIG__ == 64 ? 10 : type->size);
}

static void write_bits(char *to, const struct jpi_c_member *member, unsigned __int128 bits)
{
    for (unsigned i = 0, at = member->bit; i < member->width; i++, at++)
        to[at / 8] = (char)((to[at / 8] & ~(1 << at % 8)) | (unsigned)(bits >> i & 1) << at % 8);
}

/* The variable that holds the place, if the place lies in it and its bytes are settled. */
static const struct jpi_c_symbol *settled_source(const struct jpi_c_expression *place, uint64_t *offset)
{
    struct jpi_c_relocation address;
    if (!jpi_c_constant_place(place, &address) || !address.symbol || !address.symbol->is_initialized ||
        jpi_c_is_bit_field(place))
        return NULL;
    const struct jpi_c_symbol *variable = address.symbol;
    *offset = address.addend;
    bool is_constant = (variable->type->qualifiers & (JPI_C_CONST | JPI_C_VOLATILE)) == JPI_C_CONST;
    return (is_constant || !variable->name) && *offset <= jpi_c_size(variable->type) &&
                   jpi_c_size(place->type) <= jpi_c_size(variable->type) - *offset
               ? variable
               : NULL;
}

static void read_bytes(void *to, const struct jpi_c_symbol *variable, uint64_t offset, uint64_t size)
{
    memset(to, 0, size);
    if (offset < variable->image.count)
        memcpy(to, variable->image.items + offset, jpi_min(size, variable->image.count - offset));
}

void jpi_c_write_static(struct jpi_c_program *program, struct jpi_c_symbol *variable,
                        const struct jpi_c_member *member, const struct jpi_c_expression *value)
{
    uint64_t size = member->is_bit_field ? jpi_divide_up(member->bit + member->width, 8)
                                         : jpi_c_size(member->type),
             from;
    char *to = open_bytes(program, variable, member->offset, size);
    struct jpi_c_relocation address;
    const struct jpi_c_symbol *source;
    if (!value) {
        memset(to, 0, size);
    } else if (value->kind == JPI_C_INTEGER) {
        member->is_bit_field ? write_bits(to, member, value->integer)
                             : (void)memcpy(to, &value->integer, size);
    } else if (value->kind == JPI_C_REAL) {
        write_real(to, value);
    } else if (jpi_c_is_constant(value)) {
        write_real(to, value->operands[0]);
        write_real(to + size / 2, value->operands[1]);
    } else if (!member->is_bit_field && jpi_c_constant_address(value, &address) && address.symbol) {
        uint32_t align = value->type->kind == JPI_C_POINTER ? jpi_c_align(value->type->target) : 1;
        address.is_misaligned = align > 1 && (address.addend | jpi_c_align(address.symbol->type)) % align;
        relocate(program, variable, member->offset, address);
    } else if (!member->is_bit_field && value->kind == JPI_C_LOAD &&
               (source = settled_source(value->operands[0], &from))) {
        read_bytes(to, source, from, size);
        for (uint64_t at = 0; source->relocations.count && at + sizeof(void *) <= size; at++)
            if (relocation_at(program, source, from + at))
                relocate(program, variable, member->offset + at, *relocation_at(program, source, from + at));
    } else {
        jpi_c_fail_at(program, value->location, "a static variable's initializer must be constant");
    }
}

struct jpi_c_expression *jpi_c_number_in(struct jpi_c_program *program, const struct jpi_c_symbol *variable,
                                         uint64_t offset, const struct jpi_c_type *type)
{
    union {
        unsigned __int128 integer;
        float single;
        double real;
        long double extended;
    } number = {0};
    read_bytes(&number, variable, offset, type->size);
    if (jpi_c_is_integer(type))
        return jpi_c_integer(program, type, number.integer);
    return jpi_c_real(program, type,
                      type->size == sizeof(float)    ? number.single
                      : type->size == sizeof(double) ? number.real
                                                     : number.extended);
}

struct jpi_c_expression *jpi_c_read_static(struct jpi_c_program *program,
                                           const struct jpi_c_expression *place)
{
    uint64_t offset;
    bool is_number = jpi_c_is_real(place->type) && !jpi_c_is_short_float(place->type) &&
                     place->type->qualifiers == JPI_C_CONST;
    const struct jpi_c_symbol *variable = is_number ? settled_source(place, &offset) : NULL;
    return variable && variable->type->qualifiers == JPI_C_CONST && !variable->relocations.count
               ? jpi_c_number_in(program, variable, offset, jpi_c_unqualified(place->type))
               : NULL;
}
