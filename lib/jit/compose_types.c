/* The call's types as C has them, and whether they are what the call says. */
#include "lib/jit/composer.h"

static const struct jpc_type *c_number(struct jpc_program *program, const struct jpi_type *type)
{
    static const enum jpc_kind floats[] = {JPC_F16, JPC_BF16, JPC_FLOAT, JPC_DOUBLE};
    if (jpi_is_complex(type))
        return jpc_complex_of(program, type == JPI_NUMBER(C64) ? JPC_TYPE(FLOAT) : JPC_TYPE(DOUBLE));
    if (type == JPI_NUMBER(POINTER))
        return jpc_pointer_to(program, JPC_TYPE(VOID));
    if (!jpi_is_integer(type))
        return &jpc_basic_types[floats[type->number - JP_NUMBER_F16]];
    return type == JPI_NUMBER(BOOL) ? JPC_TYPE(BOOL)
                                    : jpc_integer_of_size(type->size, type->number <= JP_NUMBER_I128);
}

/* The built-in type that it is, or NULL. An enum counts as an int, as its constants do. */
static const struct jpi_type *number_of(struct jpi_composer *composer, const struct jpc_type *type)
{
    if (type->kind == JPC_POINTER)
        return JPI_NUMBER(POINTER);
    if (type->kind == JPC_UNSIGNED && type->record)
        return JPI_NUMBER(I32);
    if (jpc_is_integer(type) && type->kind != JPC_BOOL)
        type = jpc_integer_of_size(type->size, type->is_signed);
    for (const struct jpi_type *number = jpi_numbers; number < jpi_numbers + JP_NOT_A_NUMBER; number++)
        if (jpc_are_compatible(composer->program, c_number(composer->program, number), jpc_unqualified(type)))
            return number;
    return NULL;
}

bool jpi_is_same_item(struct jpi_composer *composer, const struct jpc_type *a, const struct jpc_type *b)
{
    return jpc_are_compatible(composer->program, jpc_unqualified(a), jpc_unqualified(b)) ||
           (number_of(composer, a) && number_of(composer, a) == number_of(composer, b));
}

bool jpi_takes(struct jpi_composer *composer, const struct jpc_type *parameter, const struct jpi_type *given)
{
    const struct jpi_type *number =
        number_of(composer, parameter->kind == JPC_LONG_DOUBLE ? JPC_TYPE(DOUBLE) : parameter);
    return jpi_is_same_item(composer, parameter, jpi_c_type(composer, given)) ||
           (number && jpi_converts(given, number, JPI_KEEPING_RANGE));
}

bool jpi_points_to(struct jpi_composer *composer, const struct jpc_type *parameter,
                   const struct jpi_type *item)
{
    return parameter->kind == JPC_POINTER &&
           (parameter->target->kind == JPC_VOID ||
            jpi_is_same_item(composer, parameter->target, jpi_c_type(composer, item)));
}

const char *jpi_name_c_type(struct jpi_composer *composer, const struct jpc_type *type)
{
    const struct jpi_type *number = type->kind == JPC_POINTER ? NULL : number_of(composer, type);
    return number ? jpc_format(composer->program, "%s", JPI_NAME(number))
                  : jpc_type_name(composer->program, type);
}

static const struct jpc_type *user_type(struct jpi_composer *composer, const struct jpi_type *type)
{
    struct jpc_program *program = composer->program;
    const struct jpi_op *op = jpi_function_in(composer->source->description, type->source);
    const char *name = type->name->raw,
               *owner = jpc_format(program, "%s%stype '%s'", op ? jpi_op_owner(op).text : "",
                                   op ? " and " : "", JPI_NAME(type));
    const struct jpc_source *source = jpi_read_source(composer, type->source, owner, name, true);
    const struct jpc_type *found = jpc_find_type(program, source->scope, name);
    if (found && found->kind == JPC_ARRAY)
        jpi_refuse_code(composer, JP_ERROR_TYPE, "type '%s' cannot be assigned; wrap an array in a struct",
                        name);
    if (!found || !jpc_is_complete(found) || found->kind == JPC_UNSUPPORTED)
        jpi_refuse_code(composer, JP_ERROR_COMPILE, "the source of type '%s' does not define it", name);
    /* The kernels move an item by its C++ type, which a typedef cannot realign. */
    if (jpc_align(found) < jpc_natural_align(found) || jpc_size(found) % jpc_align(found))
        jpi_refuse_code(composer, JP_ERROR_TYPE,
                        "type '%s' has an alignment from its typedef; put the attribute on a struct", name);
    return jpc_align(found) == jpc_natural_align(found)
               ? jpc_unqualified(found)
               : jpc_aligned(program, jpc_unqualified(found), jpc_align(found));
}

/* With these the kernels convert and compare a zip's items field by field. */
static const char *tuple_methods(struct jpc_program *program, const struct jpc_record *record)
{
    struct jpc_text text = {0};
    jpc_print(program, &text,
              "static constexpr int jp_fields = %zu;\ntemplate <class jp_to> JP_DEVICE jp_to jp_convert() "
              "const { return {",
              record->members.count);
    for (size_t i = 0; i < record->members.count; i++)
        jpc_print(program, &text, "jp::convert<decltype(jp_to::f%1$zu)>(f%1$zu), ", i);
    jpc_print(program, &text,
              "}; }\ntemplate <class jp_test> JP_DEVICE bool jp_any(const %s &jp_other, jp_test jp_f) const "
              "{ return ",
              record->spelling);
    for (size_t i = 0; i < record->members.count; i++)
        jpc_print(program, &text, "jp_f(f%1$zu, jp_other.f%1$zu) || ", i);
    jpc_print(program, &text, "false; }\n");
    return text.items;
}

static const struct jpc_type *our_struct(struct jpi_composer *composer, const struct jpi_type *type)
{
    struct jpc_program *program = composer->program;
    bool is_indexed = type->kind == JPI_TYPE_INDEXED;
    struct jpc_record *record = jpc_new_record(program, JPC_STRUCT, NULL);
    record->typedef_name = jpc_name(program, is_indexed ? "indexed" : "zip");
    record->template_name = is_indexed ? "jp::indexed_item" : NULL;
    record->methods = is_indexed ? NULL : tuple_methods;
    if (is_indexed)
        JPC_PUSH(program, record->members,
                 (struct jpc_member){jpc_name(program, "index"), .type = JPC_TYPE(UNSIGNED_LONG)});
    for (size_t i = 0; i < type->count; i++)
        JPC_PUSH(program, record->members,
                 (struct jpc_member){jpc_name(program, is_indexed ? "value" : jpc_format(program, "f%zu", i)),
                                     .type = jpi_c_type(composer, type->parts[i])});
    jpc_lay_out(program, record);
    return record->type;
}

const struct jpc_type *jpi_c_type(struct jpi_composer *composer, const struct jpi_type *type)
{
    if (type->kind == JPI_TYPE_NUMBER)
        return c_number(composer->program, type);
    const struct jpc_type **known = &composer->types[jpi_type_index(composer->source->description, type)];
    if (*known)
        return *known;
    for (size_t i = 0; i < type->count; i++)
        jpi_c_type(composer, type->parts[i]);
    *known = (type->kind == JPI_TYPE_USER ? user_type : our_struct)(composer, type);
    if (type != composer->unmeasured && (jpc_size(*known) != type->size || jpc_align(*known) != type->align))
        jpi_refuse_code(composer, JP_ERROR_TYPE,
                        "type '%s' has size %zu and alignment %zu on the host, but size %lu and alignment %u "
                        "on the device",
                        JPI_NAME(type), type->size, type->align, jpc_size(*known), jpc_align(*known));
    return *known;
}

/* A source that holds functions too comes late, since they may mention the call's other types. */
void jpi_read_types(struct jpi_composer *composer)
{
    const struct jpi_description *description = composer->source->description;
    for (size_t i = 0; i < description->type_count; i++)
        if (description->types[i]->kind == JPI_TYPE_USER &&
            !jpi_function_in(description, description->types[i]->source))
            jpi_c_type(composer, description->types[i]);
    for (size_t i = 0; i < description->type_count; i++)
        jpi_c_type(composer, description->types[i]);
}

/* Gives the struct's members, without its padding. */
static const struct jpc_member **check_zip(struct jpi_composer *composer, const struct jpi_view *zip,
                                           const char *argument)
{
    const struct jpc_type *type = jpi_c_type(composer, zip->type);
    const struct jpc_member **members = jpc_allocate(composer->program, zip->count * sizeof *members);
    size_t count = 0;
    for (size_t i = 0;
         type->kind == JPC_RECORD && type->record->tag == JPC_STRUCT && i < type->record->members.count;
         i++) {
        const struct jpc_member *member = &type->record->members.items[i];
        if (count < zip->count)
            members[count] = member;
        count += member->name ? 1 : member->is_bit_field ? 0 : zip->count + 1;
    }
    if (count != zip->count)
        jpi_refuse_code(composer, JP_ERROR_TYPE,
                        "%s: jp_zip has %zu field%s, but %s is no struct of as many members", argument,
                        zip->count, zip->count == 1 ? "" : "s", JPI_NAME(zip->type));
    for (size_t i = 0; i < count; i++)
        if (!jpi_is_same_item(composer, members[i]->type, jpi_c_type(composer, zip->parts[i]->type)))
            jpi_refuse_code(composer, JP_ERROR_TYPE,
                            "%s: member %zu of %s must be %s, as jp_zip's field is: it is %s", argument,
                            i + 1, JPI_NAME(zip->type), JPI_NAME(zip->parts[i]->type),
                            jpi_name_c_type(composer, members[i]->type));
    return members;
}

/* Defines the struct by which a zip makes its items and takes them apart. */
static void compose_zip(struct jpi_composer *composer, const struct jpi_view *zip, const char *argument)
{
    struct jpc_program *program = composer->program;
    const struct jpc_member **members = check_zip(composer, zip, argument);
    const struct jpc_record *record = jpi_c_type(composer, zip->type)->record;
    struct jpc_text *text = &composer->declarations, parameters = {0}, stores = {0};
    jpc_print(program, text,
              "struct jp_members%zu {\nusing item = %s;\ntemplate <unsigned N> JP_DEVICE static auto "
              "get(const item &whole) { return jp::nth<N>(",
              jpi_zip_number(composer->source, zip), JPI_TYPE_ALIAS(composer->source, zip->type));
    for (size_t i = 0; i < zip->count; i++) {
        const char *comma = i ? ", " : "";
        struct jpc_access access =
            jpc_spell_access(program, record, members[i], "whole", jpc_format(program, "f%zu", i));
        jpc_print(program, text, "%s%s", comma, access.load);
        jpc_print(program, &parameters, "%s%s const &f%zu", comma,
                  jpc_spell_type(program, jpc_unqualified(members[i]->type)), i);
        jpc_print(program, &stores, record->is_regular ? "f%zu, " : "%.0zu%s; ", record->is_regular ? i : 0,
                  access.store);
    }
    jpc_print(program, text,
              record->is_regular
                  ? "); }\nJP_DEVICE static item make(%s) { return {%s}; }\n};\n"
                  : "); }\nJP_DEVICE static item make(%s) { item whole{}; %sreturn whole; }\n};\n",
              parameters.items, stores.items);
}

static void compose_zips(struct jpi_composer *composer, const struct jpi_view *view, const char *argument)
{
    if ((view->kind == JPI_VIEW_ZIP || view->kind == JPI_VIEW_ZIP_OUTPUT) &&
        !jpc_get(composer->program, composer, view)) {
        jpc_put(composer->program, composer, view, view);
        compose_zip(composer, view, argument);
    }
    for (size_t i = 0; i < view->count; i++)
        compose_zips(composer, view->parts[i], argument);
}

void jpi_compose_types(struct jpi_composer *composer)
{
    const struct jpi_description *description = composer->source->description;
    for (size_t i = 0; i < description->type_count; i++)
        jpc_print(composer->program, &composer->declarations, "using %s = %s;\n",
                  JPI_TYPE_ALIAS(composer->source, description->types[i]),
                  jpc_spell_type(composer->program, composer->types[i]));
    for (const struct jpi_member *member = description->root.last_member; member;
         member = jpi_previous_member(member))
        if (member->kind == JPI_MEMBER_VIEW)
            compose_zips(composer, member->view, member->name);
}
