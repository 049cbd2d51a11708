/* Where a struct's or a union's members lie. */
#include "lib/base/sizes.h"
#include "lib/c/types.h"

struct jpc_record *jpc_new_record(struct jpc_program *program, enum jpc_tag tag, const struct jpc_name *name)
{
    struct jpc_record *record =
        JPC_NEW(program, struct jpc_record, tag, name, .order = ++program->declarations);
    record->type = JPC_NEW(program, struct jpc_type, .kind = JPC_RECORD);
    if (tag == JPC_ENUM)
        *record->type = *JPC_TYPE(UNSIGNED);
    record->type->record = record;
    return record;
}

static uint32_t within_pack(const struct jpc_record *record, uint32_t align)
{
    return record->pack ? jpi_min(align, record->pack) : align;
}

/* Gives the bit at which it begins. */
static uint64_t place_bit_field(const struct jpc_record *record, struct jpc_member *member, uint64_t bit)
{
    uint64_t align = jpc_align(member->type), unit = 8 * align;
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

static uint64_t place_member(const struct jpc_record *record, struct jpc_member *member, uint64_t bit)
{
    uint32_t align = record->is_packed || member->is_packed ? 1 : jpc_align(member->type);
    member->align = within_pack(record, jpi_max(align, member->wanted_align));
    return jpi_round_up(bit, 8ul * member->align);
}

static bool is_regular(const struct jpc_member *member)
{
    return !member->is_bit_field && jpc_size(member->type) &&
           member->align >= jpc_natural_align(member->type) &&
           jpc_innermost(member->type)->kind != JPC_UNSUPPORTED;
}

/* The members of an anonymous struct or union are found as if they were the outer one's. */
static void index_member(struct jpc_program *program, const struct jpc_record *record,
                         const struct jpc_member *member)
{
    jpc_spend(program, 1);
    if (member->name && jpc_find_member(program, record, member->name))
        jpc_fail_at(program, member->location, "there is already a member named '%s'", member->name->text);
    if (member->name)
        jpc_put(program, record, member->name, member);
    if (member->name || member->is_bit_field)
        return;
    const struct jpc_record *inner = member->type->record;
    for (size_t i = 0; i < inner->members.count; i++) {
        struct jpc_member *nested = jpc_copy(program, &inner->members.items[i], sizeof *nested);
        nested->type = jpc_qualified(program, nested->type, member->type->qualifiers);
        nested->offset += member->offset;
        nested->is_nested = true;
        index_member(program, record, nested);
    }
}

void jpc_lay_out(struct jpc_program *program, struct jpc_record *record)
{
    uint64_t end = 0; /* in bits */
    record->align = jpi_max(record->wanted_align, 1);
    record->is_regular = record->members.count;
    for (size_t i = 0; i < record->members.count; i++) {
        struct jpc_member *member = &record->members.items[i];
        uint64_t bit = (member->is_bit_field ? place_bit_field : place_member)(
            record, member, record->tag == JPC_UNION ? 0 : end);
        member->offset = bit / 8;
        member->bit = bit % 8;
        end = jpi_max(end, bit + (member->is_bit_field ? member->width : 8 * jpc_size(member->type)));
        if (end / 8 > JPC_LARGEST_TYPE)
            jpc_fail_at(program, member->location, "this struct is too large");
        record->align = jpi_max(record->align, member->align);
        record->data_bytes += jpc_data_bytes(member->type);
        record->is_regular &= is_regular(member);
        record->type->depth =
            jpi_max(record->type->depth, jpc_innermost(member->type)->kind == JPC_RECORD
                                             ? jpc_innermost(member->type)->record->type->depth + 1
                                             : 1);
        index_member(program, record, member);
    }
    if (record->type->depth > JPC_DEEPEST_NESTING)
        jpc_refuse(program, JP_ERROR_LIMIT, program->here, "this type nests more than %d deep",
                   JPC_DEEPEST_NESTING);
    record->size = jpi_round_up(jpi_divide_up(end, 8), record->align);
    if (record->tag == JPC_UNION || !record->is_regular)
        record->data_bytes = record->size;
    record->is_complete = true;
    JPC_PUSH(program, program->records, record);
}

const struct jpc_member *jpc_find_member(const struct jpc_program *program, const struct jpc_record *record,
                                         const struct jpc_name *name)
{
    return jpc_get(program, record, name);
}
