/* Objects, their addresses and their parts. */
#include "lib/base/sizes.h"
#include "lib/c/tree.h"

struct jpi_c_expression *jpi_c_address_of(struct jpi_c_program *program, struct jpi_c_expression *place)
{
    if (!jpi_c_is_place(place) || place->is_temporary || place->kind == JPI_C_ITEM ||
        place->type->kind == JPI_C_OPAQUE)
        jpi_c_fail(program, "'&' needs an object or a function, and this value has no address");
    if (jpi_c_is_bit_field(place))
        jpi_c_fail(program, "a bit-field has no address");
    const struct jpi_c_type *type = jpi_c_pointer_to(program, place->type);
    if (place->kind == JPI_C_DEREFERENCE)
        return jpi_c_cast(program, place->operands[0], type);
    struct jpi_c_relocation address;
    if (jpi_c_constant_place(place, &address) && !address.symbol)
        return jpi_c_integer(program, type, address.addend);
    return JPI_C_NODE(program, JPI_C_ADDRESS, type, place);
}

struct jpi_c_expression *jpi_c_dereference(struct jpi_c_program *program, struct jpi_c_expression *pointer)
{
    pointer = jpi_c_value(program, pointer);
    if (pointer->type->kind == JPI_C_OPAQUE || pointer->type->kind == JPI_C_INFERRED)
        return jpi_c_subscript(program, pointer, jpi_c_integer(program, JPI_C_TYPE(INT), 0));
    if (pointer->type->kind != JPI_C_POINTER)
        jpi_c_fail(program, "this is a '%s', where a pointer is needed",
                   jpi_c_type_name(program, pointer->type));
    return JPI_C_NODE(program, JPI_C_DEREFERENCE, pointer->type->target, pointer);
}

struct jpi_c_expression *jpi_c_subscript(struct jpi_c_program *program, struct jpi_c_expression *left,
                                         struct jpi_c_expression *right)
{
    left = jpi_c_value(program, left);
    right = jpi_c_value(program, right);
    const struct jpi_c_type *item = left->type->kind == JPI_C_INFERRED ? left->type
                                    : left->type->opaque               ? left->type->opaque->item
                                                                       : NULL;
    if (!item && left->type->kind != JPI_C_POINTER && right->type->kind != JPI_C_POINTER)
        jpi_c_fail(program, "this is a '%s', where an array or a pointer is needed",
                   jpi_c_type_name(program, left->type));
    if (!jpi_c_is_integer(right->type) && (item || !jpi_c_is_integer(left->type)))
        jpi_c_fail(program, "a subscript must be an integer, and this is a '%s'",
                   jpi_c_type_name(program, right->type));
    if (item)
        return JPI_C_NODE(program, JPI_C_ITEM, item, left,
                          jpi_c_cast(program, right, JPI_C_TYPE(UNSIGNED_LONG)));
    return jpi_c_dereference(program, jpi_c_binary(program, JPI_C_ADD, left, right));
}

/* Gives a value a place, so that it has parts. */
static struct jpi_c_expression *materialize(struct jpi_c_program *program, struct jpi_c_expression *value)
{
    struct jpi_c_expressions before = {0};
    struct jpi_c_expression *temporary = jpi_c_temporary(program, value->type);
    JPI_C_PUSH(program, before, jpi_c_store(program, temporary, value));
    struct jpi_c_expression *place =
        jpi_c_dereference(program, jpi_c_after(program, before, jpi_c_address_of(program, temporary)));
    place->is_temporary = true;
    return place;
}

struct jpi_c_expression *jpi_c_part(struct jpi_c_program *program, struct jpi_c_expression *place,
                                    const struct jpi_c_member *member)
{
    if (!jpi_c_is_place(place) || place->kind == JPI_C_ITEM)
        place = materialize(program, jpi_c_value(program, place));
    struct jpi_c_expression *part =
        JPI_C_NODE(program, JPI_C_MEMBER,
                   jpi_c_qualified(program, member->type, place->type->qualifiers & ~JPI_C_ATOMIC), place);
    part->member = member;
    part->is_temporary = place->is_temporary;
    return part;
}

struct jpi_c_expression *jpi_c_member(struct jpi_c_program *program, struct jpi_c_expression *whole,
                                      const struct jpi_c_name *name)
{
    const struct jpi_c_type *type = whole->type;
    if (type->kind != JPI_C_RECORD && type->kind != JPI_C_COMPLEX)
        jpi_c_fail(program, "'%s' is no struct or union, so it has no member '%s'%s",
                   jpi_c_type_name(program, type), name->text,
                   type->kind == JPI_C_POINTER && type->target->kind == JPI_C_RECORD ? "; write '->'" : "");
    if (!type->record->is_complete)
        jpi_c_fail(program, "'%s' is not defined here, so it has no member '%s'",
                   jpi_c_type_name(program, type), name->text);
    const struct jpi_c_member *member = jpi_c_find_member(program, type->record, name);
    if (!member)
        jpi_c_fail(program, "'%s' has no member '%s'", jpi_c_type_name(program, jpi_c_unqualified(type)),
                   name->text);
    return jpi_c_part(program, whole, member);
}

struct jpi_c_expression *jpi_c_size_of(struct jpi_c_program *program, const struct jpi_c_type *type)
{
    const struct jpi_c_type *size_type = JPI_C_TYPE(UNSIGNED_LONG);
    if (!jpi_c_is_complete(type) && type->kind != JPI_C_VOID && type->kind != JPI_C_FUNCTION)
        jpi_c_fail(program, "the size of '%s' is not known here", jpi_c_type_name(program, type));
    if (!jpi_c_has_variable_size(type))
        return jpi_c_integer(program, size_type, jpi_c_size(type));
    struct jpi_c_expression *length = type->length_variable ? jpi_c_refer_to(program, type->length_variable)
                                                            : jpi_c_integer(program, size_type, type->length);
    return jpi_c_binary(program, JPI_C_MULTIPLY, length, jpi_c_size_of(program, type->target));
}

static uint32_t align_after(uint32_t align, uint64_t offset)
{
    return offset ? jpi_min(align, offset & -offset) : align;
}

static uint32_t align_behind(const struct jpi_c_expression *pointer)
{
    if (pointer->kind == JPI_C_ADDRESS)
        return jpi_c_known_align(pointer->operands[0]);
    if (pointer->kind == JPI_C_BINARY)
        return align_after(align_behind(pointer->operands[0]), jpi_c_size(pointer->type->target));
    return jpi_c_align(pointer->type->target);
}

uint32_t jpi_c_known_align(const struct jpi_c_expression *place)
{
    if (place->kind == JPI_C_MEMBER)
        return align_after(jpi_c_known_align(place->operands[0]), place->member->offset);
    if (place->kind == JPI_C_DEREFERENCE)
        return align_behind(place->operands[0]);
    return jpi_max(jpi_c_align(place->type), jpi_c_natural_align(place->type));
}

const struct jpi_c_expression *jpi_c_whole_behind(const struct jpi_c_expression *pointer)
{
    while (pointer->kind == JPI_C_BINARY)
        pointer = pointer->operands[0];
    return pointer->kind == JPI_C_ADDRESS ? jpi_c_whole_of(pointer->operands[0]) : NULL;
}

const struct jpi_c_expression *jpi_c_whole_of(const struct jpi_c_expression *place)
{
    while (place->kind == JPI_C_MEMBER)
        place = place->operands[0];
    return place->kind == JPI_C_DEREFERENCE ? jpi_c_whole_behind(place->operands[0]) : place;
}

bool jpi_c_constant_place(const struct jpi_c_expression *place, struct jpi_c_relocation *address)
{
    if (place->kind == JPI_C_SYMBOL) {
        *address = (struct jpi_c_relocation){.symbol = place->symbol};
        return place->symbol->storage == JPI_C_STATIC;
    }
    if (place->kind == JPI_C_DEREFERENCE)
        return jpi_c_constant_address(place->operands[0], address);
    if (place->kind != JPI_C_MEMBER || !jpi_c_constant_place(place->operands[0], address))
        return false;
    address->addend = (int64_t)(address->addend + place->member->offset);
    return true;
}

bool jpi_c_constant_address(const struct jpi_c_expression *pointer, struct jpi_c_relocation *address)
{
    if (jpi_c_size(pointer->type) != sizeof(void *) ||
        (pointer->type->kind != JPI_C_POINTER && !jpi_c_is_integer(pointer->type)))
        return false;
    if (pointer->kind == JPI_C_INTEGER) {
        *address = (struct jpi_c_relocation){.addend = (int64_t)pointer->integer};
        return true;
    }
    if (pointer->kind == JPI_C_ADDRESS)
        return jpi_c_constant_place(pointer->operands[0], address);
    if (pointer->kind == JPI_C_CAST)
        return jpi_c_constant_address(pointer->operands[0], address);
    if (pointer->kind != JPI_C_BINARY || (pointer->op != JPI_C_ADD && pointer->op != JPI_C_SUBTRACT) ||
        pointer->operands[1]->kind != JPI_C_INTEGER || !jpi_c_constant_address(pointer->operands[0], address))
        return false;
    uint64_t bytes = (uint64_t)pointer->operands[1]->integer *
                     (pointer->type->kind == JPI_C_POINTER ? jpi_c_size(pointer->type->target) : 1);
    address->addend = (int64_t)(address->addend + (pointer->op == JPI_C_ADD ? bytes : -bytes));
    return true;
}
