/* Objects, their addresses and their parts. */
#include "lib/base/sizes.h"
#include "lib/c/tree.h"

struct jpc_expression *jpc_address_of(struct jpc_program *program, struct jpc_expression *place)
{
    if (!jpc_is_place(place) || place->is_temporary || place->kind == JPC_ITEM ||
        place->type->kind == JPC_OPAQUE)
        jpc_fail(program, "'&' needs an object or a function, and this value has no address");
    if (jpc_is_bit_field(place))
        jpc_fail(program, "a bit-field has no address");
    const struct jpc_type *type = jpc_pointer_to(program, place->type);
    if (place->kind == JPC_DEREFERENCE)
        return jpc_cast(program, place->operands[0], type);
    struct jpc_relocation address;
    if (jpc_constant_place(place, &address) && !address.symbol)
        return jpc_integer(program, type, address.addend);
    return JPC_NODE(program, JPC_ADDRESS, type, place);
}

struct jpc_expression *jpc_dereference(struct jpc_program *program, struct jpc_expression *pointer)
{
    pointer = jpc_value(program, pointer);
    if (pointer->type->kind == JPC_OPAQUE || pointer->type->kind == JPC_INFERRED)
        return jpc_subscript(program, pointer, jpc_integer(program, JPC_TYPE(INT), 0));
    if (pointer->type->kind != JPC_POINTER)
        jpc_fail(program, "this is a '%s', where a pointer is needed", jpc_type_name(program, pointer->type));
    return JPC_NODE(program, JPC_DEREFERENCE, pointer->type->target, pointer);
}

struct jpc_expression *jpc_subscript(struct jpc_program *program, struct jpc_expression *left,
                                     struct jpc_expression *right)
{
    left = jpc_value(program, left);
    right = jpc_value(program, right);
    const struct jpc_type *item = left->type->kind == JPC_INFERRED ? left->type
                                  : left->type->opaque             ? left->type->opaque->item
                                                                   : NULL;
    if (!item && left->type->kind != JPC_POINTER && right->type->kind != JPC_POINTER)
        jpc_fail(program, "this is a '%s', where an array or a pointer is needed",
                 jpc_type_name(program, left->type));
    if (!jpc_is_integer(right->type) && (item || !jpc_is_integer(left->type)))
        jpc_fail(program, "a subscript must be an integer, and this is a '%s'",
                 jpc_type_name(program, right->type));
    if (item)
        return JPC_NODE(program, JPC_ITEM, item, left, jpc_cast(program, right, JPC_TYPE(UNSIGNED_LONG)));
    return jpc_dereference(program, jpc_binary(program, JPC_ADD, left, right));
}

/* Gives a value a place, so that it has parts. */
static struct jpc_expression *materialize(struct jpc_program *program, struct jpc_expression *value)
{
    struct jpc_expressions before = {0};
    struct jpc_expression *temporary = jpc_temporary(program, value->type);
    JPC_PUSH(program, before, jpc_store(program, temporary, value));
    struct jpc_expression *place =
        jpc_dereference(program, jpc_after(program, before, jpc_address_of(program, temporary)));
    place->is_temporary = true;
    return place;
}

struct jpc_expression *jpc_part(struct jpc_program *program, struct jpc_expression *place,
                                const struct jpc_member *member)
{
    if (!jpc_is_place(place) || place->kind == JPC_ITEM)
        place = materialize(program, jpc_value(program, place));
    struct jpc_expression *part =
        JPC_NODE(program, JPC_MEMBER,
                 jpc_qualified(program, member->type, place->type->qualifiers & ~JPC_ATOMIC), place);
    part->member = member;
    part->is_temporary = place->is_temporary;
    return part;
}

struct jpc_expression *jpc_member(struct jpc_program *program, struct jpc_expression *whole,
                                  const struct jpc_name *name)
{
    const struct jpc_type *type = whole->type;
    if (type->kind != JPC_RECORD && type->kind != JPC_COMPLEX)
        jpc_fail(program, "'%s' is no struct or union, so it has no member '%s'%s",
                 jpc_type_name(program, type), name->text,
                 type->kind == JPC_POINTER && type->target->kind == JPC_RECORD ? "; write '->'" : "");
    if (!type->record->is_complete)
        jpc_fail(program, "'%s' is not defined here, so it has no member '%s'", jpc_type_name(program, type),
                 name->text);
    const struct jpc_member *member = jpc_find_member(program, type->record, name);
    if (!member)
        jpc_fail(program, "'%s' has no member '%s'", jpc_type_name(program, jpc_unqualified(type)),
                 name->text);
    return jpc_part(program, whole, member);
}

struct jpc_expression *jpc_size_of(struct jpc_program *program, const struct jpc_type *type)
{
    const struct jpc_type *size_type = JPC_TYPE(UNSIGNED_LONG);
    if (!jpc_is_complete(type) && type->kind != JPC_VOID && type->kind != JPC_FUNCTION)
        jpc_fail(program, "the size of '%s' is not known here", jpc_type_name(program, type));
    if (!jpc_has_variable_size(type))
        return jpc_integer(program, size_type, jpc_size(type));
    struct jpc_expression *length = type->length_variable ? jpc_refer_to(program, type->length_variable)
                                                          : jpc_integer(program, size_type, type->length);
    return jpc_binary(program, JPC_MULTIPLY, length, jpc_size_of(program, type->target));
}

static uint32_t align_after(uint32_t align, uint64_t offset)
{
    return offset ? jpi_min(align, offset & -offset) : align;
}

static uint32_t align_behind(const struct jpc_expression *pointer)
{
    if (pointer->kind == JPC_ADDRESS)
        return jpc_known_align(pointer->operands[0]);
    if (pointer->kind == JPC_BINARY)
        return align_after(align_behind(pointer->operands[0]), jpc_size(pointer->type->target));
    return jpc_align(pointer->type->target);
}

uint32_t jpc_known_align(const struct jpc_expression *place)
{
    if (place->kind == JPC_MEMBER)
        return align_after(jpc_known_align(place->operands[0]), place->member->offset);
    if (place->kind == JPC_DEREFERENCE)
        return align_behind(place->operands[0]);
    return jpi_max(jpc_align(place->type), jpc_natural_align(place->type));
}

bool jpc_constant_place(const struct jpc_expression *place, struct jpc_relocation *address)
{
    if (place->kind == JPC_SYMBOL) {
        *address = (struct jpc_relocation){.symbol = place->symbol};
        return place->symbol->storage == JPC_STATIC;
    }
    if (place->kind == JPC_DEREFERENCE)
        return jpc_constant_address(place->operands[0], address);
    if (place->kind != JPC_MEMBER || !jpc_constant_place(place->operands[0], address))
        return false;
    address->addend = (int64_t)(address->addend + place->member->offset);
    return true;
}

bool jpc_constant_address(const struct jpc_expression *pointer, struct jpc_relocation *address)
{
    if (jpc_size(pointer->type) != sizeof(void *) ||
        (pointer->type->kind != JPC_POINTER && !jpc_is_integer(pointer->type)))
        return false;
    if (pointer->kind == JPC_INTEGER) {
        *address = (struct jpc_relocation){.addend = (int64_t)pointer->integer};
        return true;
    }
    if (pointer->kind == JPC_ADDRESS)
        return jpc_constant_place(pointer->operands[0], address);
    if (pointer->kind == JPC_CAST)
        return jpc_constant_address(pointer->operands[0], address);
    if (pointer->kind != JPC_BINARY || (pointer->op != JPC_ADD && pointer->op != JPC_SUBTRACT) ||
        pointer->operands[1]->kind != JPC_INTEGER || !jpc_constant_address(pointer->operands[0], address))
        return false;
    uint64_t bytes = (uint64_t)pointer->operands[1]->integer *
                     (pointer->type->kind == JPC_POINTER ? jpc_size(pointer->type->target) : 1);
    address->addend = (int64_t)(address->addend + (pointer->op == JPC_ADD ? bytes : -bytes));
    return true;
}
