/* Structs, unions and enums. */
#include <limits.h>

#include "lib/c/parser.h"

static void read_width(struct jpc_parser *parser, struct jpc_member *member)
{
    const struct jpc_expression *width = jpc_integer_constant(parser);
    if (!jpc_is_integer(member->type))
        jpc_fail(parser->program, "a bit-field must be an integer");
    unsigned most = member->type->kind == JPC_BOOL ? 1 : jpc_width(member->type);
    if (width->integer > most || (!width->integer && member->name))
        jpc_fail(parser->program, "this bit-field can have from 1 to %u bits", most);
    member->is_bit_field = true;
    member->width = width->integer;
}

static void add_member(struct jpc_parser *parser, struct jpc_record *record, struct jpc_member member)
{
    struct jpc_program *program = parser->program;
    const struct jpc_type *type = member.type;
    if (record->members.count && !jpc_is_complete(JPC_LAST(record->members).type))
        jpc_fail_at(program, JPC_LAST(record->members).location,
                    "only the last member can be an array with no length");
    if ((!jpc_is_complete(type) && type->kind != JPC_ARRAY) || type->kind == JPC_OPAQUE ||
        type->is_variably_modified)
        jpc_fail_at(program, member.location, "a member cannot be a '%s', which has no fixed size here",
                    jpc_type_name(program, type));
    JPC_PUSH(program, record->members, member);
}

static void struct_declaration(struct jpc_parser *parser, struct jpc_record *record)
{
    struct jpc_specifiers specifiers = jpc_specifiers(parser);
    if (specifiers.storage_class)
        jpc_fail_at(parser->program, specifiers.storage_class->location, "a member has no storage class");
    if (jpc_accept(parser, ";")) {
        if (specifiers.defines_record && specifiers.type->kind == JPC_RECORD &&
            !specifiers.type->record->name)
            add_member(parser, record,
                       (struct jpc_member){NULL, specifiers.type, parser->program->here,
                                           .wanted_align = specifiers.attributes.align});
        return;
    }
    do {
        struct jpc_declarator declarator = jpc_declarator(parser, &specifiers);
        struct jpc_member member = {declarator.name, declarator.type, .location = declarator.location};
        if (jpc_accept(parser, ":"))
            read_width(parser, &member);
        else if (!member.name)
            jpc_expected(parser, "a member's name");
        jpc_attributes(parser, &declarator.attributes);
        member.wanted_align = declarator.attributes.align;
        member.is_packed = declarator.attributes.is_packed;
        add_member(parser, record, member);
    } while (jpc_accept(parser, ","));
    if (!jpc_sees(parser, "}"))
        jpc_expect(parser, ";");
}

static void define_record(struct jpc_parser *parser, struct jpc_record *record,
                          struct jpc_attributes *attributes)
{
    while (!jpc_sees(parser, "}"))
        if (!jpc_accept(parser, ";") && !jpc_static_assertion(parser))
            struct_declaration(parser, record);
    record->pack = jpc_advance(parser)->pack;
    jpc_attributes(parser, attributes);
    record->is_packed = attributes->is_packed;
    record->wanted_align = attributes->align;
    jpc_lay_out(parser->program, record);
}

static bool holds(const struct jpc_type *type, __int128 value)
{
    return (__int128)jpc_wrap(value, type) == value;
}

static struct jpc_symbol *enumerator(struct jpc_parser *parser, __int128 *value)
{
    struct jpc_program *program = parser->program;
    const struct jpc_name *name = jpc_identifier(parser);
    struct jpc_location location = program->here;
    jpc_attributes(parser, &(struct jpc_attributes){0});
    const struct jpc_expression *given = jpc_accept(parser, "=") ? jpc_integer_constant(parser) : NULL;
    *value = given ? (__int128)given->integer : *value + 1;
    if (!holds(JPC_TYPE(LONG), *value) && !holds(JPC_TYPE(UNSIGNED_LONG), *value))
        jpc_fail_at(program, location, "'%s' has more than 64 bits", name->text);
    if (jpc_symbol_in(program, parser->scope, name))
        jpc_fail_at(program, location, "'%s' is already declared", name->text);
    const struct jpc_type *type = holds(JPC_TYPE(INT), *value) ? JPC_TYPE(INT)
                                  : given                      ? given->type
                                                               : jpc_integer_of_size(8, *value < 0);
    return jpc_declare(program, parser->scope,
                       (struct jpc_symbol){JPC_CONSTANT, .name = name, .type = type, .location = location,
                                           .value = jpc_integer(program, type, *value)});
}

/* As in gcc, an enum is unsigned unless a constant is negative, and a constant that is no int has the enum's
 * type. */
static void define_enum(struct jpc_parser *parser, struct jpc_record *record,
                        struct jpc_attributes *attributes)
{
    struct jpc_program *program = parser->program;
    JPC_LIST(struct jpc_symbol *) wide = {0};
    __int128 value = -1, lowest = 0, highest = 0;
    do {
        struct jpc_symbol *constant = enumerator(parser, &value);
        lowest = value < lowest ? value : lowest;
        highest = value > highest ? value : highest;
        if (constant->type != JPC_TYPE(INT))
            JPC_PUSH(program, wide, constant);
    } while (jpc_accept(parser, ",") && !jpc_sees(parser, "}"));
    jpc_expect(parser, "}");
    jpc_attributes(parser, attributes);
    const struct jpc_type *type = jpc_integer_of_size(attributes->is_packed ? 1 : sizeof(int), lowest < 0);
    while (type->size < sizeof(long) && !(holds(type, lowest) && holds(type, highest)))
        type = jpc_integer_of_size(2 * type->size, lowest < 0);
    *record->type = attributes->mode_bytes ? *jpc_integer_of_size(attributes->mode_bytes, lowest < 0) : *type;
    record->type->record = record;
    record->is_complete = true;
    for (size_t i = 0; i < wide.count; i++)
        wide.items[i]->value =
            jpc_integer(program, wide.items[i]->type = record->type, wide.items[i]->value->integer);
}

static struct jpc_record *record_named(struct jpc_parser *parser, enum jpc_tag tag,
                                       const struct jpc_name *name)
{
    struct jpc_program *program = parser->program;
    bool declares_here = jpc_sees(parser, "{") || jpc_sees(parser, ";");
    struct jpc_record *record = !name ? NULL
                                : declares_here
                                    ? jpc_tag_in(program, parser->scope, name)
                                    : jpc_look_up_tag(program, parser->scope, name, parser->horizon);
    if (record && record->tag != tag)
        jpc_fail(program, "this tag already stands for '%s'", jpc_type_name(program, record->type));
    if (record)
        return record;
    record = jpc_new_record(program, tag, name);
    /* A tag that is first met among parameters would be of no use to any caller. */
    struct jpc_scope *scope = parser->in_prototype && !declares_here ? parser->scope->parent : parser->scope;
    if (name && !declares_here)
        jpc_raise_deferred_error(program, scope, name);
    if (name)
        jpc_declare_tag(program, scope, record);
    return record;
}

const struct jpc_type *jpc_tagged_specifier(struct jpc_parser *parser, bool *defines)
{
    const struct jpc_token *keyword = jpc_advance(parser);
    enum jpc_tag tag = jpc_is(keyword, "enum") ? JPC_ENUM : jpc_is(keyword, "union") ? JPC_UNION : JPC_STRUCT;
    struct jpc_attributes attributes = {0};
    jpc_attributes(parser, &attributes);
    struct jpc_record *record =
        record_named(parser, tag, jpc_sees(parser, "{") ? NULL : jpc_identifier(parser));
    if (!jpc_sees(parser, "{"))
        return record->type;
    if (record->is_complete || record->is_being_defined)
        jpc_fail(parser->program, "'%s' is already defined", jpc_type_name(parser->program, record->type));
    jpc_advance(parser);
    *defines = record->is_being_defined = true;
    (tag == JPC_ENUM ? define_enum : define_record)(parser, record, &attributes);
    return record->type;
}
