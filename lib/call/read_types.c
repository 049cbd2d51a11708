/* From the caller's types to a description's. */
#include <string.h>

#include "lib/c/tokens.h"
#include "lib/call/call.h"

#define STAND_IN JPI_NUMBER(U8)

static const struct jpi_type *keep(struct jpi_call *call, struct jpi_type type)
{
    if (type.size > JPI_LARGEST_ITEM)
        jpi_refuse(call, JP_ERROR_LIMIT, "type '%s' takes %zu bytes, and the limit is %d", JPI_NAME(&type),
                   type.size, JPI_LARGEST_ITEM);
    const struct jpi_type *kept = call->status ? NULL : jpi_keep_type(call->description, type);
    if (!jpi_has_room(call, kept) || !kept)
        return STAND_IN;
    call->scratch_align = jpi_max(call->scratch_align, kept->align);
    return kept;
}

static void lay_out(struct jpi_type *type, const struct jpi_type *const *members, size_t count)
{
    type->align = 1;
    for (size_t i = 0; i < count; i++) {
        type->size = jpi_round_up(type->size, members[i]->align) + members[i]->size;
        type->align = jpi_max(type->align, members[i]->align);
    }
    type->size = jpi_round_up(type->size, type->align);
}

const struct jpi_type *jpi_indexed(struct jpi_call *call, const struct jpi_type *value)
{
    struct jpi_type type = {.kind = JPI_TYPE_INDEXED, .parts = &value, .count = 1};
    lay_out(&type, (const struct jpi_type *[]){JPI_NUMBER(U64), value}, 2);
    return keep(call, type);
}

const struct jpi_type *jpi_tuple(struct jpi_call *call, const struct jpi_type *const *fields, size_t count)
{
    struct jpi_type type = {.kind = JPI_TYPE_TUPLE, .parts = fields, .count = count};
    lay_out(&type, fields, count);
    return keep(call, type);
}

void jpi_limit_operand(struct jpi_call *call, const struct jpi_type *type, const char *what)
{
    if (type->size > JPI_LARGEST_OPERAND)
        jpi_refuse(call, JP_ERROR_LIMIT, "%s of type '%s' takes %zu bytes, and the limit is %d", what,
                   JPI_NAME(type), type->size, JPI_LARGEST_OPERAND);
}

static bool is_type_name(const char *name)
{
    static const char *const tags[] = {"struct ", "union ", "enum "};
    for (size_t i = 0; i < JPI_COUNT(tags); i++)
        if (strncmp(name, tags[i], strlen(tags[i])) == 0)
            return jpi_c_is_identifier(name + strlen(tags[i]));
    return jpi_c_is_identifier(name);
}

static void check_user_type(struct jpi_call *call, const jp_type *given)
{
    if (!given->name)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "the type's name is NULL");
    else if (!is_type_name(given->name))
        jpi_refuse(call, JP_ERROR_ARGUMENT,
                   "the type's name, '%.80s', is no identifier such as point or struct point", given->name);
    else if (!given->source)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "the source of type '%s' is NULL", given->name);
    else if (!given->size || !given->align || given->align & (given->align - 1) ||
             given->align > JPI_LARGEST_ITEM)
        jpi_refuse(call, JP_ERROR_TYPE,
                   "type '%s' has size %zu and alignment %zu; give its sizeof and alignof", given->name,
                   given->size, given->align);
}

static const struct jpi_type *read_type(struct jpi_call *call, const jp_type *given, unsigned depth);

static const struct jpi_type *read_user_type(struct jpi_call *call, const jp_type *given, unsigned depth)
{
    check_user_type(call, given);
    const struct jpi_type *uses[JPI_MOST_TYPES];
    struct jpi_type type = {.kind = JPI_TYPE_USER, .size = given->size, .align = given->align, .parts = uses};
    for (; !call->status && given->uses && given->uses[type.count]; type.count++)
        if (jpi_has_room(call, type.count < JPI_MOST_TYPES))
            uses[type.count] = read_type(call, given->uses[type.count], depth + 1);
    type.name = jpi_read_text(call, given->name);
    type.source = jpi_read_text(call, given->source);
    return call->status ? STAND_IN : keep(call, type);
}

/* Each descriptor is read once, however many types use it. */
static const struct jpi_type *recall_user_type(struct jpi_call *call, const jp_type *given, unsigned depth)
{
    struct jpi_known_type *known = call->workspace->known_types, *end = known + call->known_type_count;
    while (known < end && known->given != given)
        known++;
    if (known < end && !known->type)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "type '%s' uses itself, in a cycle", given->name);
    if (known == end && jpi_has_room(call, call->known_type_count < JPI_MOST_ACCESSES)) {
        call->known_type_count++;
        *known = (struct jpi_known_type){given, NULL};
        known->type = read_user_type(call, given, depth);
    }
    return call->status ? STAND_IN : known->type;
}

static const struct jpi_type *read_type(struct jpi_call *call, const jp_type *given, unsigned depth)
{
    if (!given)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "the type is NULL");
    if (depth > JPI_DEEPEST_TYPE)
        jpi_refuse(call, JP_ERROR_LIMIT, "types nest more than %d deep", JPI_DEEPEST_TYPE);
    if (!given || call->status)
        return STAND_IN;
    bool is_indexed;
    const jp_type *value = jpi_indexed_value_of(given, &is_indexed);
    if (is_indexed)
        return jpi_indexed(call, read_type(call, value, depth + 1));
    for (size_t i = 0; i < JPI_COUNT(given->reserved); i++)
        if (given->reserved[i])
            jpi_refuse(call, JP_ERROR_ARGUMENT, "the type has a reserved field that is not zero");
    enum jp_number number = jpi_number_of(given);
    if (number == JP_NOT_A_NUMBER)
        return recall_user_type(call, given, depth);
    const struct jpi_type *type = &jpi_numbers[number];
    if (given->size != type->size || given->align != type->align)
        jpi_refuse(call, JP_ERROR_TYPE,
                   "type '%s' has size %zu and alignment %zu on the host, but size %zu and alignment %zu on "
                   "the device",
                   given->name, given->size, given->align, type->size, type->align);
    return type;
}

const struct jpi_type *jpi_read_type(struct jpi_call *call, const jp_type *type)
{
    /* A built-in type itself needs no checks. */
#define IF_BUILTIN(NAME, name, ...) type == &jp_type_##name ? JPI_NUMBER(NAME):
    return call->status ? STAND_IN : JP_NUMBERS(IF_BUILTIN) read_type(call, type, 0);
}
