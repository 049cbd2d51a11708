/* Reading an initializer into a flat list of its parts. */
#include "lib/base/sizes.h"
#include "lib/c/parser.h"

/* An aggregate that is being filled, and which of its parts comes next. */
struct level {
    struct jpi_c_member whole;
    uint64_t index;
};

struct range {
    uint64_t stride, count; /* of the items before the last, for gcc's [first ... last] */
};

/* One pair of braces. It has more than one level where inner braces are left out. */
struct braces {
    struct jpi_c_parser *parser;
    struct jpi_c_initializer *initializer;
    JPI_C_LIST(struct level) levels;
    JPI_C_LIST(struct range) ranges;
};

static void add(struct jpi_c_program *program, struct jpi_c_initializer *initializer,
                struct jpi_c_member member, struct jpi_c_expression *value)
{
    initializer->goes_back |= member.offset < initializer->end;
    initializer->end = jpi_max(initializer->end, member.offset + jpi_c_size(member.type));
    JPI_C_PUSH(program, initializer->parts, (struct jpi_c_initial){member, value});
}

/* An aggregate that is given anew loses all that it was given before. */
static void start_anew(struct jpi_c_program *program, struct jpi_c_initializer *initializer,
                       struct jpi_c_member whole)
{
    if (whole.offset < initializer->end)
        add(program, initializer, whole, NULL);
}

static bool takes_string(const struct jpi_c_type *type, const struct jpi_c_expression *value)
{
    return type->kind == JPI_C_ARRAY && jpi_c_is_integer(type->target) && value->kind == JPI_C_SYMBOL &&
           value->symbol->is_string && value->type->target->size == type->target->size;
}

/* Gives the array's length, if the value is a string. */
static uint64_t add_value(struct jpi_c_program *program, struct jpi_c_initializer *initializer,
                          struct jpi_c_member member, struct jpi_c_expression *value)
{
    if (!takes_string(member.type, value)) {
        add(program, initializer, member, jpi_c_convert(program, value, member.type, "the initializer"));
        return 0;
    }
    uint64_t length = value->type->length;
    if (member.type->has_length && length > member.type->length + 1)
        jpi_c_fail_at(program, value->location, "this string is longer than its array");
    start_anew(program, initializer, member);
    length = member.type->has_length ? jpi_min(length, member.type->length) : length;
    member.type = jpi_c_array_of(program, jpi_c_unqualified(member.type->target), length);
    member.is_nested = true;
    value = jpi_c_part(program, value,
                       JPI_C_NEW(program, struct jpi_c_member, .type = member.type, .is_nested = true));
    add(program, initializer, member, JPI_C_NODE(program, JPI_C_LOAD, member.type, value));
    return length;
}

static bool is_padding(const struct jpi_c_member *member)
{
    return !member->name && member->is_bit_field;
}

static bool is_full(struct level *level)
{
    const struct jpi_c_type *type = level->whole.type;
    if (type->kind == JPI_C_ARRAY)
        return type->has_length && level->index >= type->length;
    const struct jpi_c_record *record = type->record;
    while (level->index < record->members.count && is_padding(&record->members.items[level->index]))
        level->index++;
    return level->index >= record->members.count;
}

static void pass(struct level *level)
{
    const struct jpi_c_type *type = level->whole.type;
    level->index = type->kind == JPI_C_RECORD && type->record->tag == JPI_C_UNION
                       ? type->record->members.count
                       : level->index + 1;
}

static struct jpi_c_member next_part(const struct braces *braces)
{
    const struct level *level = &JPI_C_LAST(braces->levels);
    const struct jpi_c_type *type = level->whole.type;
    struct jpi_c_member part =
        type->kind == JPI_C_ARRAY
            ? (struct jpi_c_member){.type = type->target, .offset = level->index * jpi_c_size(type->target)}
            : type->record->members.items[level->index];
    part.offset += level->whole.offset;
    part.is_nested = type->kind == JPI_C_ARRAY || level->whole.type != braces->initializer->type;
    return part;
}

static void descend(struct braces *braces)
{
    struct level level = {next_part(braces), 0};
    if (!jpi_c_is_aggregate(level.whole.type))
        jpi_c_fail(braces->parser->program, "a '%s' has no parts to designate",
                   jpi_c_type_name(braces->parser->program, level.whole.type));
    JPI_C_PUSH(braces->parser->program, braces->levels, level);
}

static void designate_member(struct braces *braces, const struct jpi_c_name *name)
{
    struct jpi_c_program *program = braces->parser->program;
    for (;; descend(braces)) {
        struct level *level = &JPI_C_LAST(braces->levels);
        const struct jpi_c_record *record =
            level->whole.type->kind == JPI_C_RECORD ? level->whole.type->record : NULL;
        const struct jpi_c_member *found = record ? jpi_c_find_member(program, record, name) : NULL, *member;
        if (!found)
            jpi_c_fail(program, "'%s' has no member '%s'", jpi_c_type_name(program, level->whole.type),
                       name->text);
        if (!found->is_nested) {
            level->index = found - record->members.items;
            return;
        }
        for (member = record->members.items;
             member->name || member->is_bit_field || !jpi_c_find_member(program, member->type->record, name);)
            member++;
        jpi_c_spend(program, level->index = member - record->members.items);
    }
}

static void designate_item(struct braces *braces)
{
    struct jpi_c_parser *parser = braces->parser;
    struct level *level = &JPI_C_LAST(braces->levels);
    const struct jpi_c_type *array = level->whole.type;
    unsigned __int128 first = jpi_c_integer_constant(parser)->integer,
                      last = jpi_c_accept(parser, "...") ? jpi_c_integer_constant(parser)->integer : first;
    jpi_c_expect(parser, "]");
    if (array->kind != JPI_C_ARRAY)
        jpi_c_fail(parser->program, "'%s' is no array", jpi_c_type_name(parser->program, array));
    if (first > last ||
        last >=
            (array->has_length ? array->length : JPI_C_LARGEST_TYPE / jpi_max(jpi_c_size(array->target), 1)))
        jpi_c_fail(parser->program, "this index is outside the array");
    level->index = last;
    if (first < last)
        JPI_C_PUSH(parser->program, braces->ranges, (struct range){jpi_c_size(array->target), last - first});
}

static void designation(struct braces *braces)
{
    struct jpi_c_parser *parser = braces->parser;
    braces->levels.count = 1;
    for (;; descend(braces)) {
        if (jpi_c_accept(parser, "["))
            designate_item(braces);
        else if (jpi_c_advance(parser))
            designate_member(braces, jpi_c_identifier(parser));
        if (!jpi_c_sees(parser, "[") && !jpi_c_sees(parser, "."))
            break;
    }
    jpi_c_expect(parser, "=");
}

static void find_room(struct braces *braces)
{
    while (is_full(&JPI_C_LAST(braces->levels))) {
        if (braces->levels.count == 1)
            jpi_c_fail_at(braces->parser->program, braces->parser->at->location,
                          "'%s' has no room for this initializer",
                          jpi_c_type_name(braces->parser->program, braces->levels.items->whole.type));
        braces->levels.count--;
        pass(&JPI_C_LAST(braces->levels));
    }
}

/* Repeats what the last item of a range was given for the others. */
static void fill_ranges(struct braces *braces, size_t first_part)
{
    struct jpi_c_program *program = braces->parser->program;
    struct jpi_c_initializer *initializer = braces->initializer;
    for (; braces->ranges.count; braces->ranges.count--) {
        struct range range = JPI_C_LAST(braces->ranges);
        for (size_t part = first_part, end = initializer->parts.count; part < end; part++) {
            struct jpi_c_initial copy = initializer->parts.items[part];
            if (copy.value && copy.value->has_effects)
                jpi_c_fail_at(program, copy.value->location,
                              "a range's value cannot have side effects; put it in a variable");
            jpi_c_spend(program, 16 * range.count);
            for (uint64_t i = 0; i < range.count; i++) {
                copy.member.offset -= range.stride;
                add(program, initializer, copy.member, copy.value);
            }
        }
    }
}

static uint64_t braced(struct jpi_c_parser *parser, struct jpi_c_initializer *initializer,
                       struct jpi_c_member whole);

static bool takes_whole(struct jpi_c_program *program, const struct jpi_c_type *type,
                        const struct jpi_c_expression *value)
{
    return !jpi_c_is_aggregate(type) || takes_string(type, value) ||
           (type->kind == JPI_C_RECORD &&
            jpi_c_are_compatible(program, jpi_c_unqualified(type), jpi_c_unqualified(value->type)));
}

/* Gives the length of a string that fills the braces' own array, or 0. */
static uint64_t item(struct braces *braces, bool may_be_whole)
{
    struct jpi_c_parser *parser = braces->parser;
    if (jpi_c_sees(parser, "{")) {
        braced(parser, braces->initializer, next_part(braces));
        return 0;
    }
    struct jpi_c_expression *value = jpi_c_assignment_expression(parser);
    struct jpi_c_member whole = braces->levels.items->whole;
    if (may_be_whole && takes_string(whole.type, value))
        return add_value(parser->program, braces->initializer, whole, value);
    while (!takes_whole(parser->program, next_part(braces).type, value)) {
        descend(braces);
        find_room(braces);
        jpi_c_spend(parser->program, 1);
    }
    add_value(parser->program, braces->initializer, next_part(braces), value);
    return 0;
}

static uint64_t aggregate_items(struct jpi_c_parser *parser, struct jpi_c_initializer *initializer,
                                struct jpi_c_member whole)
{
    struct braces braces = {parser, .initializer = initializer};
    uint64_t length = 0, string_length = 0;
    JPI_C_PUSH(parser->program, braces.levels, (struct level){whole, 0});
    for (bool is_first = true; !jpi_c_sees(parser, "}") && !string_length; is_first = false) {
        bool is_designated = jpi_c_sees(parser, "[") || jpi_c_sees(parser, ".");
        (is_designated ? designation : find_room)(&braces);
        size_t first_part = initializer->parts.count;
        string_length = item(&braces, is_first && !is_designated);
        fill_ranges(&braces, first_part);
        length = jpi_max(length, braces.levels.items->index + 1);
        pass(&JPI_C_LAST(braces.levels));
        if (!jpi_c_accept(parser, ","))
            break;
    }
    JPI_C_RELEASE(parser->program, braces.levels);
    return string_length ? string_length : length;
}

/* A complex number may have its two parts in the braces. */
static void scalar_item(struct jpi_c_parser *parser, struct jpi_c_initializer *initializer,
                        struct jpi_c_member whole)
{
    struct jpi_c_program *program = parser->program;
    if (jpi_c_sees(parser, "{")) {
        braced(parser, initializer, whole);
    } else {
        struct jpi_c_expression *value = jpi_c_sees(parser, "}") ? jpi_c_integer(program, JPI_C_TYPE(INT), 0)
                                                                 : jpi_c_assignment_expression(parser);
        if (whole.type->kind == JPI_C_COMPLEX && jpi_c_sees(parser, ",") && !jpi_c_is(parser->at + 1, "}") &&
            jpi_c_advance(parser))
            value = JPI_C_NODE(program, JPI_C_PAIR, jpi_c_unqualified(whole.type),
                               jpi_c_convert(program, value, whole.type->target, "the initializer"),
                               jpi_c_convert(program, jpi_c_assignment_expression(parser), whole.type->target,
                                             "the initializer"));
        add_value(program, initializer, whole, value);
    }
    jpi_c_accept(parser, ",");
}

/* Gives the length that an array needs. */
static uint64_t braced(struct jpi_c_parser *parser, struct jpi_c_initializer *initializer,
                       struct jpi_c_member whole)
{
    uint64_t length = 0;
    jpi_c_enter(parser->program, jpi_c_advance(parser)->location);
    if (jpi_c_is_aggregate(whole.type)) {
        start_anew(parser->program, initializer, whole);
        length = aggregate_items(parser, initializer, whole);
    } else {
        scalar_item(parser, initializer, whole);
    }
    jpi_c_expect(parser, "}");
    jpi_c_leave(parser->program);
    return length;
}

struct jpi_c_initializer jpi_c_initializer(struct jpi_c_parser *parser, const struct jpi_c_type *type)
{
    struct jpi_c_program *program = parser->program;
    struct jpi_c_initializer initializer = {.type = type};
    struct jpi_c_expression *value = jpi_c_sees(parser, "{") ? NULL : jpi_c_assignment_expression(parser);
    if (value && type->kind == JPI_C_INFERRED) {
        value = jpi_c_value(program, value);
        initializer.type = type = jpi_c_qualified(program, value->type, type->qualifiers);
    }
    struct jpi_c_member whole = {.type = type, .is_nested = true};
    uint64_t length =
        value ? add_value(program, &initializer, whole, value) : braced(parser, &initializer, whole);
    if (type->kind == JPI_C_ARRAY && !type->has_length) {
        initializer.type = jpi_c_array_of(program, type->target, length);
        initializer.type =
            type->align ? jpi_c_aligned(program, initializer.type, type->align) : initializer.type;
    }
    return initializer;
}
