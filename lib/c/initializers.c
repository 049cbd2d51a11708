/* Reading an initializer into a flat list of its parts. */
#include "lib/base/sizes.h"
#include "lib/c/parser.h"

/* An aggregate that is being filled, and which of its parts comes next. */
struct level {
    struct jpc_member whole;
    uint64_t index;
};

struct range {
    uint64_t stride, count; /* of the items before the last, for gcc's [first ... last] */
};

/* One pair of braces. It has more than one level where inner braces are left out. */
struct braces {
    struct jpc_parser *parser;
    struct jpc_initializer *initializer;
    JPC_LIST(struct level) levels;
    JPC_LIST(struct range) ranges;
};

static void add(struct jpc_program *program, struct jpc_initializer *initializer, struct jpc_member member,
                struct jpc_expression *value)
{
    initializer->goes_back |= member.offset < initializer->end;
    initializer->end = jpi_max(initializer->end, member.offset + jpc_size(member.type));
    JPC_PUSH(program, initializer->parts, (struct jpc_initial){member, value});
}

/* An aggregate that is given anew loses all that it was given before. */
static void start_anew(struct jpc_program *program, struct jpc_initializer *initializer,
                       struct jpc_member whole)
{
    if (whole.offset < initializer->end)
        add(program, initializer, whole, NULL);
}

static bool takes_string(const struct jpc_type *type, const struct jpc_expression *value)
{
    return type->kind == JPC_ARRAY && jpc_is_integer(type->target) && value->kind == JPC_SYMBOL &&
           value->symbol->is_string && value->type->target->size == type->target->size;
}

/* Gives the array's length, if the value is a string. */
static uint64_t add_value(struct jpc_program *program, struct jpc_initializer *initializer,
                          struct jpc_member member, struct jpc_expression *value)
{
    if (!takes_string(member.type, value)) {
        add(program, initializer, member, jpc_convert(program, value, member.type, "the initializer"));
        return 0;
    }
    uint64_t length = value->type->length;
    if (member.type->has_length && length > member.type->length + 1)
        jpc_fail_at(program, value->location, "this string is longer than its array");
    start_anew(program, initializer, member);
    length = member.type->has_length ? jpi_min(length, member.type->length) : length;
    member.type = jpc_array_of(program, jpc_unqualified(member.type->target), length);
    member.is_nested = true;
    value =
        jpc_part(program, value, JPC_NEW(program, struct jpc_member, .type = member.type, .is_nested = true));
    add(program, initializer, member, JPC_NODE(program, JPC_LOAD, member.type, value));
    return length;
}

static bool is_padding(const struct jpc_member *member)
{
    return !member->name && member->is_bit_field;
}

static bool is_full(struct level *level)
{
    const struct jpc_type *type = level->whole.type;
    if (type->kind == JPC_ARRAY)
        return type->has_length && level->index >= type->length;
    const struct jpc_record *record = type->record;
    while (level->index < record->members.count && is_padding(&record->members.items[level->index]))
        level->index++;
    return level->index >= record->members.count;
}

static void pass(struct level *level)
{
    const struct jpc_type *type = level->whole.type;
    level->index = type->kind == JPC_RECORD && type->record->tag == JPC_UNION ? type->record->members.count
                                                                              : level->index + 1;
}

static struct jpc_member next_part(const struct braces *braces)
{
    const struct level *level = &JPC_LAST(braces->levels);
    const struct jpc_type *type = level->whole.type;
    struct jpc_member part =
        type->kind == JPC_ARRAY
            ? (struct jpc_member){.type = type->target, .offset = level->index * jpc_size(type->target)}
            : type->record->members.items[level->index];
    part.offset += level->whole.offset;
    part.is_nested = type->kind == JPC_ARRAY || level->whole.type != braces->initializer->type;
    return part;
}

static void descend(struct braces *braces)
{
    struct level level = {next_part(braces), 0};
    if (!jpc_is_aggregate(level.whole.type))
        jpc_fail(braces->parser->program, "a '%s' has no parts to designate",
                 jpc_type_name(braces->parser->program, level.whole.type));
    JPC_PUSH(braces->parser->program, braces->levels, level);
}

static void designate_member(struct braces *braces, const struct jpc_name *name)
{
    struct jpc_program *program = braces->parser->program;
    for (;; descend(braces)) {
        struct level *level = &JPC_LAST(braces->levels);
        const struct jpc_record *record =
            level->whole.type->kind == JPC_RECORD ? level->whole.type->record : NULL;
        const struct jpc_member *found = record ? jpc_find_member(program, record, name) : NULL, *member;
        if (!found)
            jpc_fail(program, "'%s' has no member '%s'", jpc_type_name(program, level->whole.type),
                     name->text);
        if (!found->is_nested) {
            level->index = found - record->members.items;
            return;
        }
        for (member = record->members.items;
             member->name || member->is_bit_field || !jpc_find_member(program, member->type->record, name);)
            member++;
        jpc_spend(program, level->index = member - record->members.items);
    }
}

static void designate_item(struct braces *braces)
{
    struct jpc_parser *parser = braces->parser;
    struct level *level = &JPC_LAST(braces->levels);
    const struct jpc_type *array = level->whole.type;
    unsigned __int128 first = jpc_integer_constant(parser)->integer,
                      last = jpc_accept(parser, "...") ? jpc_integer_constant(parser)->integer : first;
    jpc_expect(parser, "]");
    if (array->kind != JPC_ARRAY)
        jpc_fail(parser->program, "'%s' is no array", jpc_type_name(parser->program, array));
    if (first > last ||
        last >= (array->has_length ? array->length : JPC_LARGEST_TYPE / jpi_max(jpc_size(array->target), 1)))
        jpc_fail(parser->program, "this index is outside the array");
    level->index = last;
    if (first < last)
        JPC_PUSH(parser->program, braces->ranges, (struct range){jpc_size(array->target), last - first});
}

static void designation(struct braces *braces)
{
    struct jpc_parser *parser = braces->parser;
    braces->levels.count = 1;
    for (;; descend(braces)) {
        if (jpc_accept(parser, "["))
            designate_item(braces);
        else if (jpc_advance(parser))
            designate_member(braces, jpc_identifier(parser));
        if (!jpc_sees(parser, "[") && !jpc_sees(parser, "."))
            break;
    }
    jpc_expect(parser, "=");
}

static void find_room(struct braces *braces)
{
    while (is_full(&JPC_LAST(braces->levels))) {
        if (braces->levels.count == 1)
            jpc_fail_at(braces->parser->program, braces->parser->at->location,
                        "'%s' has no room for this initializer",
                        jpc_type_name(braces->parser->program, braces->levels.items->whole.type));
        braces->levels.count--;
        pass(&JPC_LAST(braces->levels));
    }
}

/* Repeats what the last item of a range was given for the others. */
static void fill_ranges(struct braces *braces, size_t first_part)
{
    struct jpc_program *program = braces->parser->program;
    struct jpc_initializer *initializer = braces->initializer;
    for (; braces->ranges.count; braces->ranges.count--) {
        struct range range = JPC_LAST(braces->ranges);
        for (size_t part = first_part, end = initializer->parts.count; part < end; part++) {
            struct jpc_initial copy = initializer->parts.items[part];
            if (copy.value && copy.value->has_effects)
                jpc_fail_at(program, copy.value->location,
                            "a range's value cannot have side effects; put it in a variable");
            jpc_spend(program, 16 * range.count);
            for (uint64_t i = 0; i < range.count; i++) {
                copy.member.offset -= range.stride;
                add(program, initializer, copy.member, copy.value);
            }
        }
    }
}

static uint64_t braced(struct jpc_parser *parser, struct jpc_initializer *initializer,
                       struct jpc_member whole);

static bool takes_whole(struct jpc_program *program, const struct jpc_type *type,
                        const struct jpc_expression *value)
{
    return !jpc_is_aggregate(type) || takes_string(type, value) ||
           (type->kind == JPC_RECORD &&
            jpc_are_compatible(program, jpc_unqualified(type), jpc_unqualified(value->type)));
}

/* Gives the length of a string that fills the braces' own array, or 0. */
static uint64_t item(struct braces *braces, bool may_be_whole)
{
    struct jpc_parser *parser = braces->parser;
    if (jpc_sees(parser, "{")) {
        braced(parser, braces->initializer, next_part(braces));
        return 0;
    }
    struct jpc_expression *value = jpc_assignment_expression(parser);
    struct jpc_member whole = braces->levels.items->whole;
    if (may_be_whole && takes_string(whole.type, value))
        return add_value(parser->program, braces->initializer, whole, value);
    while (!takes_whole(parser->program, next_part(braces).type, value)) {
        descend(braces);
        find_room(braces);
        jpc_spend(parser->program, 1);
    }
    add_value(parser->program, braces->initializer, next_part(braces), value);
    return 0;
}

static uint64_t aggregate_items(struct jpc_parser *parser, struct jpc_initializer *initializer,
                                struct jpc_member whole)
{
    struct braces braces = {parser, .initializer = initializer};
    uint64_t length = 0, string_length = 0;
    JPC_PUSH(parser->program, braces.levels, (struct level){whole, 0});
    for (bool is_first = true; !jpc_sees(parser, "}") && !string_length; is_first = false) {
        bool is_designated = jpc_sees(parser, "[") || jpc_sees(parser, ".");
        (is_designated ? designation : find_room)(&braces);
        size_t first_part = initializer->parts.count;
        string_length = item(&braces, is_first && !is_designated);
        fill_ranges(&braces, first_part);
        length = jpi_max(length, braces.levels.items->index + 1);
        pass(&JPC_LAST(braces.levels));
        if (!jpc_accept(parser, ","))
            break;
    }
    JPC_RELEASE(parser->program, braces.levels);
    return string_length ? string_length : length;
}

/* A complex number may have its two parts in the braces. */
static void scalar_item(struct jpc_parser *parser, struct jpc_initializer *initializer,
                        struct jpc_member whole)
{
    struct jpc_program *program = parser->program;
    if (jpc_sees(parser, "{")) {
        braced(parser, initializer, whole);
    } else {
        struct jpc_expression *value = jpc_sees(parser, "}") ? jpc_integer(program, JPC_TYPE(INT), 0)
                                                             : jpc_assignment_expression(parser);
        if (whole.type->kind == JPC_COMPLEX && jpc_sees(parser, ",") && !jpc_is(parser->at + 1, "}") &&
            jpc_advance(parser))
            value = JPC_NODE(program, JPC_PAIR, jpc_unqualified(whole.type),
                             jpc_convert(program, value, whole.type->target, "the initializer"),
                             jpc_convert(program, jpc_assignment_expression(parser), whole.type->target,
                                         "the initializer"));
        add_value(program, initializer, whole, value);
    }
    jpc_accept(parser, ",");
}

/* Gives the length that an array needs. */
static uint64_t braced(struct jpc_parser *parser, struct jpc_initializer *initializer,
                       struct jpc_member whole)
{
    uint64_t length = 0;
    jpc_enter(parser->program, jpc_advance(parser)->location);
    if (jpc_is_aggregate(whole.type)) {
        start_anew(parser->program, initializer, whole);
        length = aggregate_items(parser, initializer, whole);
    } else {
        scalar_item(parser, initializer, whole);
    }
    jpc_expect(parser, "}");
    jpc_leave(parser->program);
    return length;
}

struct jpc_initializer jpc_initializer(struct jpc_parser *parser, const struct jpc_type *type)
{
    struct jpc_program *program = parser->program;
    struct jpc_initializer initializer = {.type = type};
    struct jpc_expression *value = jpc_sees(parser, "{") ? NULL : jpc_assignment_expression(parser);
    if (value && type->kind == JPC_INFERRED) {
        value = jpc_value(program, value);
        initializer.type = type = jpc_qualified(program, value->type, type->qualifiers);
    }
    struct jpc_member whole = {.type = type, .is_nested = true};
    uint64_t length =
        value ? add_value(program, &initializer, whole, value) : braced(parser, &initializer, whole);
    if (type->kind == JPC_ARRAY && !type->has_length) {
        initializer.type = jpc_array_of(program, type->target, length);
        initializer.type =
            type->align ? jpc_aligned(program, initializer.type, type->align) : initializer.type;
    }
    return initializer;
}
