/* Structs, unions and enums. */
#include <limits.h>

#include "lib/c/parser.h"

static void read_width(struct jpi_c_parser *parser, struct jpi_c_member *member)
{
    const struct jpi_c_expression *width = jpi_c_integer_constant(parser);
    if (!jpi_c_is_integer(member->type))
        jpi_c_fail(parser->program, "a bit-field must be an integer");
    unsigned most = member->type->kind == JPI_C_BOOL ? 1 : jpi_c_width(member->type);
    if (width->integer > most || (!width->integer && member->name))
        jpi_c_fail(parser->program, "this bit-field can have from 1 to %u bits", most);
    member->is_bit_field = true;
    member->width = width->integer;
}

static void add_member(struct jpi_c_parser *parser, struct jpi_c_record *record, struct jpi_c_member member)
{
    struct jpi_c_program *program = parser->program;
    const struct jpi_c_type *type = member.type;
    if (record->members.count && !jpi_c_is_complete(JPI_C_LAST(record->members).type))
        jpi_c_fail_at(program, JPI_C_LAST(record->members).location,
                      "only the last member can be an array with no length");
    if ((!jpi_c_is_complete(type) && type->kind != JPI_C_ARRAY) || type->kind == JPI_C_OPAQUE ||
        type->is_variably_modified)
        jpi_c_fail_at(program, member.location, "a member cannot be a '%s', which has no fixed size here",
                      jpi_c_type_name(program, type));
    JPI_C_PUSH(program, record->members, member);
}

static void struct_declaration(struct jpi_c_parser *parser, struct jpi_c_record *record)
{
    struct jpi_c_specifiers specifiers = jpi_c_specifiers(parser);
    if (specifiers.storage_class)
        jpi_c_fail_at(parser->program, specifiers.storage_class->location, "a member has no storage class");
    if (jpi_c_accept(parser, ";")) {
        if (specifiers.defines_record && specifiers.type->kind == JPI_C_RECORD &&
            !specifiers.type->record->name)
            add_member(parser, record,
                       (struct jpi_c_member){NULL, specifiers.type, parser->program->here,
                                             .wanted_align = specifiers.attributes.align});
        return;
    }
    do {
        struct jpi_c_declarator declarator = jpi_c_declarator(parser, &specifiers);
        struct jpi_c_member member = {declarator.name, declarator.type, .location = declarator.location};
        if (jpi_c_accept(parser, ":"))
            read_width(parser, &member);
        else if (!member.name)
            jpi_c_expected(parser, "a member's name");
        jpi_c_attributes(parser, &declarator.attributes);
        member.wanted_align = declarator.attributes.align;
        member.is_packed = declarator.attributes.is_packed;
        add_member(parser, record, member);
    } while (jpi_c_accept(parser, ","));
    if (!jpi_c_sees(parser, "}"))
        jpi_c_expect(parser, ";");
}

static void define_record(struct jpi_c_parser *parser, struct jpi_c_record *record,
                          struct jpi_c_attributes *attributes)
{
    while (!jpi_c_sees(parser, "}"))
        if (!jpi_c_accept(parser, ";") && !jpi_c_static_assertion(parser))
            struct_declaration(parser, record);
    record->pack = jpi_c_advance(parser)->pack;
    jpi_c_attributes(parser, attributes);
    record->is_packed = attributes->is_packed;
    record->wanted_align = attributes->align;
    jpi_c_lay_out(parser->program, record);
}

static bool holds(const struct jpi_c_type *type, __int128 value)
{
    return (__int128)jpi_c_wrap(value, type) == value;
}

static struct jpi_c_symbol *enumerator(struct jpi_c_parser *parser, __int128 *value)
{
    struct jpi_c_program *program = parser->program;
    const struct jpi_c_name *name = jpi_c_identifier(parser);
    struct jpi_c_location location = program->here;
    jpi_c_attributes(parser, &(struct jpi_c_attributes){0});
    const struct jpi_c_expression *given = jpi_c_accept(parser, "=") ? jpi_c_integer_constant(parser) : NULL;
    *value = given ? (__int128)given->integer : *value + 1;
    if (!holds(JPI_C_TYPE(LONG), *value) && !holds(JPI_C_TYPE(UNSIGNED_LONG), *value))
        jpi_c_fail_at(program, location, "'%s' has more than 64 bits", name->text);
    if (jpi_c_symbol_in(program, parser->scope, name))
        jpi_c_fail_at(program, location, "'%s' is already declared", name->text);
    const struct jpi_c_type *type = holds(JPI_C_TYPE(INT), *value) ? JPI_C_TYPE(INT)
                                    : given                        ? given->type
                                                                   : jpi_c_integer_of_size(8, *value < 0);
    return jpi_c_declare(program, parser->scope,
                         (struct jpi_c_symbol){JPI_C_CONSTANT, .name = name, .type = type,
                                               .location = location,
                                               .value = jpi_c_integer(program, type, *value)});
}

/* As in gcc, an enum is unsigned unless a constant is negative, and a constant that is no int has the enum's
 * type. */
static void define_enum(struct jpi_c_parser *parser, struct jpi_c_record *record,
                        struct jpi_c_attributes *attributes)
{
    struct jpi_c_program *program = parser->program;
    JPI_C_LIST(struct jpi_c_symbol *) wide = {0};
    __int128 value = -1, lowest = 0, highest = 0;
    do {
        struct jpi_c_symbol *constant = enumerator(parser, &value);
        lowest = value < lowest ? value : lowest;
        highest = value > highest ? value : highest;
        if (constant->type != JPI_C_TYPE(INT))
            JPI_C_PUSH(program, wide, constant);
    } while (jpi_c_accept(parser, ",") && !jpi_c_sees(parser, "}"));
    jpi_c_expect(parser, "}");
    jpi_c_attributes(parser, attributes);
    const struct jpi_c_type *type =
        jpi_c_integer_of_size(attributes->is_packed ? 1 : sizeof(int), lowest < 0);
    while (type->size < sizeof(long) && !(holds(type, lowest) && holds(type, highest)))
        type = jpi_c_integer_of_size(2 * type->size, lowest < 0);
    *record->type =
        attributes->mode_bytes ? *jpi_c_integer_of_size(attributes->mode_bytes, lowest < 0) : *type;
    record->type->record = record;
    record->is_complete = true;
    for (size_t i = 0; i < wide.count; i++)
        wide.items[i]->value =
            jpi_c_integer(program, wide.items[i]->type = record->type, wide.items[i]->value->integer);
}

static struct jpi_c_record *record_named(struct jpi_c_parser *parser, enum jpi_c_tag tag,
                                         const struct jpi_c_name *name)
{
    struct jpi_c_program *program = parser->program;
    bool declares_here = jpi_c_sees(parser, "{") || jpi_c_sees(parser, ";");
    struct jpi_c_record *record = !name ? NULL
                                  : declares_here
                                      ? jpi_c_tag_in(program, parser->scope, name)
                                      : jpi_c_look_up_tag(program, parser->scope, name, parser->horizon);
    if (record && record->tag != tag)
        jpi_c_fail(program, "this tag already stands for '%s'", jpi_c_type_name(program, record->type));
    if (record)
        return record;
    record = jpi_c_new_record(program, tag, name);
    /* A tag that is first met among parameters would be of no use to any caller. */
    struct jpi_c_scope *scope =
        parser->in_prototype && !declares_here ? parser->scope->parent : parser->scope;
    if (name && !declares_here)
        jpi_c_raise_deferred_error(program, scope, name);
    if (name)
        jpi_c_declare_tag(program, scope, record);
    return record;
}

const struct jpi_c_type *jpi_c_tagged_specifier(struct jpi_c_parser *parser, bool *defines)
{
    const struct jpi_c_token *keyword = jpi_c_advance(parser);
    enum jpi_c_tag tag = jpi_c_is(keyword, "enum")    ? JPI_C_ENUM
                         : jpi_c_is(keyword, "union") ? JPI_C_UNION
                                                      : JPI_C_STRUCT;
    struct jpi_c_attributes attributes = {0};
    jpi_c_attributes(parser, &attributes);
    struct jpi_c_record *record =
        record_named(parser, tag, jpi_c_sees(parser, "{") ? NULL : jpi_c_identifier(parser));
    if (!jpi_c_sees(parser, "{"))
        return record->type;
    if (record->is_complete || record->is_being_defined)
        jpi_c_fail(parser->program, "'%s' is already defined",
                   jpi_c_type_name(parser->program, record->type));
    jpi_c_advance(parser);
    *defines = record->is_being_defined = true;
    (tag == JPI_C_ENUM ? define_enum : define_record)(parser, record, &attributes);
    return record->type;
}
