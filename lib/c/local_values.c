/* What a local variable holds, as a term, and reading and writing its parts. */
#include "lib/base/sizes.h"
#include "lib/c/terms.h"

/* A copy need not keep padding, so a key that is taken from it could change. */
static bool is_data(const struct jpi_c_type *type, uint64_t offset)
{
    if (type->kind == JPI_C_ARRAY)
        return jpi_c_size(type->target) && is_data(type->target, offset % jpi_c_size(type->target));
    if (type->kind != JPI_C_RECORD)
        return true;
    for (size_t i = 0; i < type->record->members.count; i++) {
        const struct jpi_c_member *member = &type->record->members.items[i];
        uint64_t size =
            member->is_bit_field ? (member->bit + member->width + 7u) / 8 : jpi_c_size(member->type);
        if (offset - member->offset < size && is_data(member->type, offset - member->offset))
            return true;
    }
    return false;
}

static bool names_local(const struct jpi_c_term *address)
{
    if (address->kind == JPI_C_TERM_LOCAL)
        return true;
    return address->kind == JPI_C_TERM_BINARY && names_local(address->operands[0]);
}

struct jpi_c_term *jpi_c_term_read(struct jpi_c_terms *terms, struct jpi_c_term *address,
                                   struct jpi_c_term access)
{
    uint64_t offset = 0;
    const struct jpi_c_term *base = jpi_c_base_of(address, &offset);
    if (names_local(base))
        jpi_c_give_up(terms, JPI_C_TOO_INTRICATE);
    if (base->sides && base->kind == JPI_C_TERM_ARGUMENT && jpi_c_is_scalar(access.type) && !access.width)
        for (uint64_t i = 0; i < jpi_c_size(access.type); i++)
            if (!is_data(terms->arguments[base->number], offset + i))
                jpi_c_give_up(terms, "reads padding");
    return JPI_C_TERM(terms, READ, .type = access.type, .operands = {address}, .align = access.align,
                      .field_bit = access.field_bit, .width = access.width);
}

static struct jpi_c_term *part_of_copy(struct jpi_c_terms *terms, const struct jpi_c_term *copy,
                                       uint64_t offset, struct jpi_c_term access)
{
    if (copy->align < jpi_c_natural_align(copy->type))
        access.align = jpi_min(access.align, copy->align);
    struct jpi_c_term *address =
        jpi_c_term_moved(terms, copy->operands[0], jpi_c_term_integer(terms, JPI_C_TYPE(LONG), offset));
    struct jpi_c_term *part = jpi_c_term_read(terms, address, access);
    part->is_always_run |= copy->is_always_run;
    return part;
}

struct jpi_c_term *jpi_c_term_part(struct jpi_c_terms *terms, struct jpi_c_term *whole, uint64_t offset,
                                   struct jpi_c_term access)
{
    uint64_t size = access.width ? (access.field_bit + access.width + 7u) / 8 : jpi_c_size(access.type);
    struct jpi_c_term *const *operands = whole->operands;
    jpi_c_step(terms);
    if (offset > jpi_c_size(whole->type) || size > jpi_c_size(whole->type) - offset)
        jpi_c_give_up(terms, "reads past a variable's end");
    if (whole->type == access.type && !access.width)
        return whole;
    if (whole->kind == JPI_C_TERM_READ && !whole->width)
        return part_of_copy(terms, whole, offset, access);
    if (whole->kind == JPI_C_TERM_PART)
        return jpi_c_term_part(terms, operands[0], whole->number + offset, access);
    if (whole->kind == JPI_C_TERM_CHOICE) {
        struct jpi_c_term *first = jpi_c_term_part(terms, operands[1], offset, access);
        return jpi_c_term_choice(terms, operands[0], first,
                                 jpi_c_term_part(terms, operands[2], offset, access));
    }
    if (whole->kind == JPI_C_TERM_UPDATED) {
        uint64_t first = whole->number, end = first + jpi_c_size(operands[1]->type);
        if (offset >= first && offset + size <= end)
            return jpi_c_term_part(terms, operands[1], offset - first, access);
        if (offset >= end || offset + size <= first)
            return jpi_c_term_part(terms, operands[0], offset, access);
    }
    if (whole->kind == JPI_C_TERM_UNSET)
        return JPI_C_TERM(terms, UNSET, .type = access.type);
    if (jpi_c_is_aggregate(access.type))
        return JPI_C_TERM(terms, PART, .type = access.type, .number = offset, .operands = {whole});
    if (whole->kind != JPI_C_TERM_ZEROS || access.type->kind == JPI_C_COMPLEX)
        jpi_c_give_up(terms, JPI_C_TOO_INTRICATE);
    return JPI_C_TERM(terms, CONSTANT, .type = access.type);
}

struct jpi_c_term *jpi_c_term_updated(struct jpi_c_terms *terms, struct jpi_c_term *whole, uint64_t offset,
                                      struct jpi_c_term *part)
{
    if (offset > jpi_c_size(whole->type) || jpi_c_size(part->type) > jpi_c_size(whole->type) - offset)
        jpi_c_give_up(terms, "writes past a variable's end");
    if (whole->type == part->type && part->kind != JPI_C_TERM_ZEROS)
        return part;
    return JPI_C_TERM(terms, UPDATED, .type = whole->type, .number = offset, .operands = {whole, part});
}
