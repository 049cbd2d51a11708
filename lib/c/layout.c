/* Where a struct's or a union's members lie. */
#include "lib/base/sizes.h"
#include "lib/c/types.h"

struct jpi_c_record *jpi_c_new_record(struct jpi_c_program *program, enum jpi_c_tag tag,
                                      const struct jpi_c_name *name)
{
    struct jpi_c_record *record =
        JPI_C_NEW(program, struct jpi_c_record, tag, name, .order = ++program->declarations);
    record->type = JPI_C_NEW(program, struct jpi_c_type, .kind = JPI_C_RECORD);
    if (tag == JPI_C_ENUM)
        *record->type = *JPI_C_TYPE(UNSIGNED);
    record->type->record = record;
    return record;
}

static uint32_t within_pack(const struct jpi_c_record *record, uint32_t align)
{
    return record->pack ? jpi_min(align, record->pack) : align;
}

/* Gives the bit at which it begins. */
static uint64_t place_bit_field(const struct jpi_c_record *record, struct jpi_c_member *member, uint64_t bit)
{
    uint64_t align = jpi_c_align(member->type), unit = 8 * align;
    bool is_packed = record->is_packed || member->is_packed;
    member->align = 1;
    if (!member->width)
        return jpi_round_up(bit, jpi_max(unit, 8ul * member->wanted_align));
    if (member->wanted_align)
        bit = jpi_round_up(bit, 8ul * within_pack(record, member->wanted_align));
    if (!is_packed && !record->pack &&
        jpi_divide_up(bit % unit + member->width, unit) > member->type->size / align)
        bit = jpi_round_up(bit, unit);
    if (member->name)
        member->align =
            within_pack(record, jpi_max(is_packed && !record->pack ? 1 : align, member->wanted_align));
    return bit;
}

static uint64_t place_member(const struct jpi_c_record *record, struct jpi_c_member *member, uint64_t bit)
{
    uint32_t align = record->is_packed || member->is_packed ? 1 : jpi_c_align(member->type);
    member->align = within_pack(record, jpi_max(align, member->wanted_align));
    return jpi_round_up(bit, 8ul * member->align);
}

static bool is_regular(const struct jpi_c_member *member)
{
    return !member->is_bit_field && jpi_c_size(member->type) &&
           member->align >= jpi_c_natural_align(member->type) &&
           jpi_c_innermost(member->type)->kind != JPI_C_UNSUPPORTED;
}

/* The members of an anonymous struct or union are found as if they were the outer one's. */
static void index_member(struct jpi_c_program *program, const struct jpi_c_record *record,
                         const struct jpi_c_member *member)
{
    jpi_c_spend(program, 1);
    if (member->name && jpi_c_find_member(program, record, member->name))
        jpi_c_fail_at(program, member->location, "there is already a member named '%s'", member->name->text);
    if (member->name)
        jpi_c_put(program, record, member->name, member);
    if (member->name || member->is_bit_field)
        return;
    const struct jpi_c_record *inner = member->type->record;
    for (size_t i = 0; i < inner->members.count; i++) {
        struct jpi_c_member *nested = jpi_c_copy(program, &inner->members.items[i], sizeof *nested);
        nested->type = jpi_c_qualified(program, nested->type, member->type->qualifiers);
        nested->offset += member->offset;
        nested->is_nested = true;
        index_member(program, record, nested);
    }
}

void jpi_c_lay_out(struct jpi_c_program *program, struct jpi_c_record *record)
{
    uint64_t end = 0; /* in bits */
    record->align = jpi_max(record->wanted_align, 1);
    record->is_regular = record->members.count;
    for (size_t i = 0; i < record->members.count; i++) {
        struct jpi_c_member *member = &record->members.items[i];
        uint64_t bit = (member->is_bit_field ? place_bit_field : place_member)(
            record, member, record->tag == JPI_C_UNION ? 0 : end);
        member->offset = bit / 8;
        member->bit = bit % 8;
        end = jpi_max(end, bit + (member->is_bit_field ? member->width : 8 * jpi_c_size(member->type)));
        if (end / 8 > JPI_C_LARGEST_TYPE)
            jpi_c_fail_at(program, member->location, "this struct is too large");
        record->align = jpi_max(record->align, member->align);
        record->data_bytes += jpi_c_data_bytes(member->type);
        record->is_regular &= is_regular(member);
        record->type->depth =
            jpi_max(record->type->depth, jpi_c_innermost(member->type)->kind == JPI_C_RECORD
                                             ? jpi_c_innermost(member->type)->record->type->depth + 1
                                             : 1);
        index_member(program, record, member);
    }
    if (record->type->depth > JPI_C_DEEPEST_NESTING)
        jpi_c_refuse(program, JP_ERROR_LIMIT, program->here, "this type nests more than %d deep",
                     JPI_C_DEEPEST_NESTING);
    record->size = jpi_round_up(jpi_divide_up(end, 8), record->align);
    if (record->tag == JPI_C_UNION || !record->is_regular)
        record->data_bytes = record->size;
    record->is_complete = true;
    JPI_C_PUSH(program, program->records, record);
}

const struct jpi_c_member *jpi_c_find_member(const struct jpi_c_program *program,
                                             const struct jpi_c_record *record, const struct jpi_c_name *name)
{
    return jpi_c_get(program, record, name);
}
