/* The call's types as C has them, and whether they are what the call says. */
#include "lib/jit/composer.h"

static const struct jpi_c_type *c_number(struct jpi_c_program *program, const struct jpi_type *type)
{
    static const enum jpi_c_kind floats[] = {JPI_C_F16, JPI_C_BF16, JPI_C_FLOAT, JPI_C_DOUBLE};
    if (jpi_is_complex(type))
        return jpi_c_complex_of(program, type == JPI_NUMBER(C64) ? JPI_C_TYPE(FLOAT) : JPI_C_TYPE(DOUBLE));
    if (type == JPI_NUMBER(POINTER))
        return jpi_c_pointer_to(program, JPI_C_TYPE(VOID));
    if (!jpi_is_integer(type))
        return &jpi_c_basic_types[floats[type->number - JP_NUMBER_F16]];
    return type == JPI_NUMBER(BOOL) ? JPI_C_TYPE(BOOL)
                                    : jpi_c_integer_of_size(type->size, type->number <= JP_NUMBER_I128);
}

/* The built-in type that it is, or NULL. An enum counts as an int, as its constants do. */
static const struct jpi_type *number_of(struct jpi_composer *composer, const struct jpi_c_type *type)
{
    if (type->kind == JPI_C_POINTER)
        return JPI_NUMBER(POINTER);
    if (type->kind == JPI_C_UNSIGNED && type->record)
        return JPI_NUMBER(I32);
    if (jpi_c_is_integer(type) && type->kind != JPI_C_BOOL)
        type = jpi_c_integer_of_size(type->size, type->is_signed);
    for (const struct jpi_type *number = jpi_numbers; number < jpi_numbers + JP_NOT_A_NUMBER; number++)
        if (jpi_c_are_compatible(composer->program, c_number(composer->program, number),
                                 jpi_c_unqualified(type)))
            return number;
    return NULL;
}

bool jpi_is_same_item(struct jpi_composer *composer, const struct jpi_c_type *a, const struct jpi_c_type *b)
{
    return jpi_c_are_compatible(composer->program, jpi_c_unqualified(a), jpi_c_unqualified(b)) ||
           (number_of(composer, a) && number_of(composer, a) == number_of(composer, b));
}

bool jpi_takes(struct jpi_composer *composer, const struct jpi_c_type *parameter,
               const struct jpi_type *given)
{
    const struct jpi_type *number =
        number_of(composer, parameter->kind == JPI_C_LONG_DOUBLE ? JPI_C_TYPE(DOUBLE) : parameter);
    return jpi_is_same_item(composer, parameter, jpi_c_type(composer, given)) ||
           (number && jpi_converts(given, number, JPI_KEEPING_RANGE));
}

bool jpi_points_to(struct jpi_composer *composer, const struct jpi_c_type *parameter,
                   const struct jpi_type *item)
{
    return parameter->kind == JPI_C_POINTER &&
           (parameter->target->kind == JPI_C_VOID ||
            jpi_is_same_item(composer, parameter->target, jpi_c_type(composer, item)));
}

const char *jpi_name_c_type(struct jpi_composer *composer, const struct jpi_c_type *type)
{
    const struct jpi_type *number = type->kind == JPI_C_POINTER ? NULL : number_of(composer, type);
    return number ? jpi_c_format(composer->program, "%s", JPI_NAME(number))
                  : jpi_c_type_name(composer->program, type);
}

static const struct jpi_c_type *user_type(struct jpi_composer *composer, const struct jpi_type *type)
{
    struct jpi_c_program *program = composer->program;
    const struct jpi_op *op = jpi_function_in(composer->source->description, type->source);
    const char *name = type->name->raw,
               *owner = jpi_c_format(program, "%s%stype '%s'", op ? jpi_op_owner(op).text : "",
                                     op ? " and " : "", JPI_NAME(type));
    const struct jpi_c_source *source = jpi_read_source(composer, type->source, owner, name, true);
    const struct jpi_c_type *found = jpi_c_find_type(program, source->scope, name);
    if (found && found->kind == JPI_C_ARRAY)
        jpi_refuse_code(composer, JP_ERROR_TYPE, "type '%s' cannot be assigned; wrap an array in a struct",
                        name);
    if (!found || !jpi_c_is_complete(found) || found->kind == JPI_C_UNSUPPORTED)
        jpi_refuse_code(composer, JP_ERROR_COMPILE, "the source of type '%s' does not define it", name);
    /* The kernels move an item by its C++ type, which a typedef cannot realign. */
    if (jpi_c_align(found) < jpi_c_natural_align(found) || jpi_c_size(found) % jpi_c_align(found))
        jpi_refuse_code(composer, JP_ERROR_TYPE,
                        "type '%s' has an alignment from its typedef; put the attribute on a struct", name);
    return jpi_c_align(found) == jpi_c_natural_align(found)
               ? jpi_c_unqualified(found)
               : jpi_c_aligned(program, jpi_c_unqualified(found), jpi_c_align(found));
}

/* With these the kernels convert, compare and combine a zip's items field by field. */
static const char *tuple_methods(struct jpi_c_program *program, const struct jpi_c_record *record)
{
    struct jpi_c_text text = {0};
    jpi_c_print(program, &text,
                "static constexpr int jp_fields = %zu;\ntemplate <class jp_to> JP_DEVICE jp_to jp_convert() "
                "const { return {",
                record->members.count);
    for (size_t i = 0; i < record->members.count; i++)
        jpi_c_print(program, &text, "jp::convert<decltype(jp_to::f%1$zu)>(f%1$zu), ", i);
    jpi_c_print(
        program, &text,
        "}; }\ntemplate <class jp_test> JP_DEVICE bool jp_any(const %s &jp_other, jp_test jp_f) const "
        "{ return ",
        record->spelling);
    for (size_t i = 0; i < record->members.count; i++)
        jpi_c_print(program, &text, "jp_f(f%1$zu, jp_other.f%1$zu) || ", i);
    jpi_c_print(program, &text,
                "false; }\ntemplate <class jp_op> JP_DEVICE %1$s jp_combine(const %1$s &jp_other) const "
                "{ return {",
                record->spelling);
    for (size_t i = 0; i < record->members.count; i++)
        jpi_c_print(program, &text, "jp_op::apply(f%1$zu, jp_other.f%1$zu), ", i);
    jpi_c_print(program, &text, "}; }\ntemplate <class jp_op> JP_DEVICE static %s jp_identity() { return {",
                record->spelling);
    for (size_t i = 0; i < record->members.count; i++)
        jpi_c_print(program, &text, "jp_op::template identity<decltype(f%zu)>(), ", i);
    jpi_c_print(program, &text, "}; }\n");
    return text.items;
}

static const struct jpi_c_type *our_struct(struct jpi_composer *composer, const struct jpi_type *type)
{
    struct jpi_c_program *program = composer->program;
    bool is_indexed = type->kind == JPI_TYPE_INDEXED;
    struct jpi_c_record *record = jpi_c_new_record(program, JPI_C_STRUCT, NULL);
    record->typedef_name = jpi_c_name(program, is_indexed ? "indexed" : "zip");
    record->template_name = is_indexed ? "jp::indexed_item" : NULL;
    record->methods = is_indexed ? NULL : tuple_methods;
    if (is_indexed)
        JPI_C_PUSH(program, record->members,
                   (struct jpi_c_member){jpi_c_name(program, "index"), .type = JPI_C_TYPE(UNSIGNED_LONG)});
    for (size_t i = 0; i < type->count; i++)
        JPI_C_PUSH(program, record->members,
                   (struct jpi_c_member){
                       jpi_c_name(program, is_indexed ? "value" : jpi_c_format(program, "f%zu", i)),
                       .type = jpi_c_type(composer, type->parts[i])});
    jpi_c_lay_out(program, record);
    return record->type;
}

const struct jpi_c_type *jpi_c_type(struct jpi_composer *composer, const struct jpi_type *type)
{
    if (type->kind == JPI_TYPE_NUMBER)
        return c_number(composer->program, type);
    const struct jpi_c_type **known = &composer->types[jpi_type_index(composer->source->description, type)];
    if (*known)
        return *known;
    for (size_t i = 0; i < type->count; i++)
        jpi_c_type(composer, type->parts[i]);
    *known = (type->kind == JPI_TYPE_USER ? user_type : our_struct)(composer, type);
    if (type != composer->unmeasured &&
        (jpi_c_size(*known) != type->size || jpi_c_align(*known) != type->align))
        jpi_refuse_code(composer, JP_ERROR_TYPE,
                        "type '%s' has size %zu and alignment %zu on the host, but size %lu and alignment %u "
                        "on the device",
                        JPI_NAME(type), type->size, type->align, jpi_c_size(*known), jpi_c_align(*known));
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
static const struct jpi_c_member **check_zip(struct jpi_composer *composer, const struct jpi_view *zip,
                                             const char *argument)
{
    const struct jpi_c_type *type = jpi_c_type(composer, zip->type);
    const struct jpi_c_member **members = jpi_c_allocate(composer->program, zip->count * sizeof *members);
    size_t count = 0;
    for (size_t i = 0;
         type->kind == JPI_C_RECORD && type->record->tag == JPI_C_STRUCT && i < type->record->members.count;
         i++) {
        const struct jpi_c_member *member = &type->record->members.items[i];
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
    struct jpi_c_program *program = composer->program;
    const struct jpi_c_member **members = check_zip(composer, zip, argument);
    const struct jpi_c_record *record = jpi_c_type(composer, zip->type)->record;
    struct jpi_c_text *text = &composer->declarations, parameters = {0}, stores = {0};
    jpi_c_print(program, text,
                "struct jp_members%zu {\nusing item = %s;\ntemplate <unsigned N> JP_DEVICE static auto "
                "get(const item &whole) { return jp::nth<N>(",
                jpi_zip_number(composer->source, zip), JPI_TYPE_ALIAS(composer->source, zip->type));
    for (size_t i = 0; i < zip->count; i++) {
        const char *comma = i ? ", " : "";
        struct jpi_c_access access =
            jpi_c_spell_access(program, record, members[i], "whole", jpi_c_format(program, "f%zu", i));
        jpi_c_print(program, text, "%s%s", comma, access.load);
        jpi_c_print(program, &parameters, "%s%s const &f%zu", comma,
                    jpi_c_spell_type(program, jpi_c_unqualified(members[i]->type)), i);
        jpi_c_print(program, &stores, record->is_regular ? "f%zu, " : "%.0zu%s; ", record->is_regular ? i : 0,
                    access.store);
    }
    jpi_c_print(program, text,
                record->is_regular
                    ? "); }\nJP_DEVICE static item make(%s) { return {%s}; }\n};\n"
                    : "); }\nJP_DEVICE static item make(%s) { item whole{}; %sreturn whole; }\n};\n",
                parameters.items, stores.items);
}

static void compose_zips(struct jpi_composer *composer, const struct jpi_view *view, const char *argument)
{
    if ((view->kind == JPI_VIEW_ZIP || view->kind == JPI_VIEW_ZIP_OUTPUT) &&
        !jpi_c_get(composer->program, composer, view)) {
        jpi_c_put(composer->program, composer, view, view);
        compose_zip(composer, view, argument);
    }
    for (size_t i = 0; i < view->count; i++)
        compose_zips(composer, view->parts[i], argument);
}

void jpi_compose_types(struct jpi_composer *composer)
{
    const struct jpi_description *description = composer->source->description;
    for (size_t i = 0; i < description->type_count; i++)
        jpi_c_print(composer->program, &composer->declarations, "using %s = %s;\n",
                    JPI_TYPE_ALIAS(composer->source, description->types[i]),
                    jpi_c_spell_type(composer->program, composer->types[i]));
    for (const struct jpi_member *member = description->root.last_member; member;
         member = jpi_previous_member(member))
        if (member->kind == JPI_MEMBER_VIEW)
            compose_zips(composer, member->view, member->name);
}
