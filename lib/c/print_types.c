/* Types in C++. An enum is its integer. Only what a pointer points to keeps its const, and volatile is said
 * at each access. A record whose layout compilers could differ on is printed as words, and its members are
 * reached by their offsets. */
#include "lib/base/sizes.h"
#include "lib/c/print.h"

static const char *name_derived(struct jpi_c_program *program, const char *meaning)
{
    const char *name = jpi_c_format(program, "jp_t%u", ++program->serial);
    jpi_c_print(program, &program->type_names, "using %s = %s;\n", name, meaning);
    return name;
}

static const char *own_name(struct jpi_c_program *program, const struct jpi_c_record *record)
{
    const struct jpi_c_name *name = record->name ? record->name : record->typedef_name;
    return name ? jpi_c_spell_name(program, name) : "jp_record";
}

static const char *spell_record(struct jpi_c_program *program, struct jpi_c_record *record)
{
    if (record->spelling)
        return record->spelling;
    if (record->template_name) {
        record->spelling = name_derived(
            program, jpi_c_format(program, "%s<%s>", record->template_name,
                                  jpi_c_spell_object(program, JPI_C_LAST(record->members).type)));
    } else {
        record->number = ++program->serial;
        record->spelling = jpi_c_format(program, "jp_n%u::%s", record->number, own_name(program, record));
        jpi_c_print(program, &program->type_names, "namespace jp_n%u { %s %s; }\n", record->number,
                    record->tag == JPI_C_UNION ? "union" : "struct", own_name(program, record));
    }
    JPI_C_PUSH(program, program->spelled, record);
    return record->spelling;
}

const char *jpi_c_spell_parameter(struct jpi_c_program *program, const struct jpi_c_type *type)
{
    const char *spelling = jpi_c_spell_object(program, type);
    return jpi_c_is_large(type) ? jpi_c_format(program, "const %s &", spelling) : spelling;
}

const char *jpi_c_spell_result(struct jpi_c_program *program, const struct jpi_c_type *type)
{
    const char *spelling = jpi_c_spell_object(program, type);
    return jpi_c_is_large(type) ? jpi_c_format(program, "jp_c::large<%s>", spelling) : spelling;
}

static const char *spell_function(struct jpi_c_program *program, const struct jpi_c_type *type)
{
    const struct jpi_c_prototype *prototype = type->prototype;
    struct jpi_c_text text = {0};
    jpi_c_print(program, &text, "%s(", jpi_c_spell_result(program, type->target));
    for (size_t i = 0; i < prototype->parameters.count; i++)
        jpi_c_print(program, &text, "%s%s", i ? ", " : "",
                    jpi_c_spell_parameter(program, prototype->parameters.items[i]->type));
    jpi_c_print(program, &text, "%s)",
                !prototype->is_variadic       ? ""
                : prototype->parameters.count ? ", char *"
                                              : "char *");
    return name_derived(program, text.items);
}

static const char *spell_anew(struct jpi_c_program *program, const struct jpi_c_type *type)
{
    switch (type->kind) {
    case JPI_C_POINTER:
        return jpi_c_format(program, "%s *", jpi_c_spell_type(program, type->target));
    case JPI_C_ARRAY: /* one of variable size is only ever pointed to */
        if (jpi_c_has_variable_size(type))
            return jpi_c_spell_object(program, type->target);
        return name_derived(program,
                            jpi_c_format(program, "%s[%lu]", jpi_c_spell_object(program, type->target),
                                         jpi_max(type->length, 1)));
    case JPI_C_FUNCTION:
        return spell_function(program, type);
    default:
        return jpi_c_format(program, "jp_c::unsupported<%lu>", type->size);
    }
}

const char *jpi_c_spell_object(struct jpi_c_program *program, const struct jpi_c_type *type)
{
    type = jpi_c_unqualified(type);
    if (jpi_c_is_short_float(type))
        return type->kind == JPI_C_F16 ? "jp::f16" : "jp::bf16";
    if (type->kind == JPI_C_LONG_DOUBLE && type->size == sizeof(double))
        return "double";
    if (type->kind < JPI_C_INFERRED)
        return type->name;
    if (type->record || type->opaque)
        return type->opaque ? type->opaque->spelling : spell_record(program, type->record);
    const char *spelling = jpi_c_get(program, type, &type->name);
    if (!spelling)
        jpi_c_put(program, type, &type->name, spelling = spell_anew(program, type));
    return spelling;
}

const char *jpi_c_spell_type(struct jpi_c_program *program, const struct jpi_c_type *type)
{
    const char *spelling = jpi_c_spell_object(program, type);
    return type->qualifiers & JPI_C_CONST ? jpi_c_format(program, "%s const", spelling) : spelling;
}

const char *jpi_c_spell_alignment(struct jpi_c_program *program, uint32_t align,
                                  const struct jpi_c_type *type)
{
    return align > jpi_c_natural_align(type) ? jpi_c_format(program, "alignas(%u) ", align) : "";
}

bool jpi_c_has_named_members(const struct jpi_c_program *program, const struct jpi_c_record *record)
{
    return record->is_regular || record->keeps_member_names || program->options.keeps_member_names;
}

static void print_members(struct jpi_c_printer *printer, const struct jpi_c_record *record);

static void print_member(struct jpi_c_printer *printer, const struct jpi_c_record *record,
                         const struct jpi_c_member *member)
{
    struct jpi_c_program *program = printer->program;
    const char *name = member->name ? jpi_c_spell_name(program, member->name) : "";
    if (member->is_bit_field) {
        jpi_c_emit(printer, "%s %s : %u", jpi_c_spell_object(program, member->type), name, member->width);
    } else if (!member->name && (record->keeps_member_names || program->options.keeps_member_names)) {
        jpi_c_emit(printer, "%s {\n", member->type->record->tag == JPI_C_UNION ? "union" : "struct");
        print_members(printer, member->type->record);
        jpi_c_emit(printer, "}");
    } else {
        jpi_c_emit(printer, "%s%s %s", jpi_c_spell_alignment(program, member->align, member->type),
                   jpi_c_spell_object(program, member->type),
                   member->name ? name
                                : jpi_c_format(program, "jp_anonymous%td", member - record->members.items));
    }
    jpi_c_emit(printer, member->is_packed ? " __attribute__((packed));\n" : ";\n");
}

static void print_members(struct jpi_c_printer *printer, const struct jpi_c_record *record)
{
    for (size_t i = 0; i < record->members.count; i++)
        if (jpi_c_size(record->members.items[i].type))
            print_member(printer, record, &record->members.items[i]);
}

static void print_definition(struct jpi_c_printer *printer, const struct jpi_c_record *record)
{
    struct jpi_c_program *program = printer->program;
    bool is_named = jpi_c_has_named_members(program, record), is_packed = is_named && !record->is_regular;
    uint32_t word = jpi_min(record->align, sizeof(long));
    if (is_packed && record->pack)
        jpi_c_emit(printer, "#pragma pack(push, %u)\n", record->pack);
    jpi_c_emit(printer, "namespace jp_n%u { %s alignas(%u) %s {\n", record->number,
               record->tag == JPI_C_UNION ? "union" : "struct", record->align, own_name(program, record));
    if (is_named)
        print_members(printer, record);
    else if (record->size)
        jpi_c_emit(printer, "%s jp_words[%lu];\n", jpi_c_integer_of_size(word, false)->name,
                   record->size / word);
    jpi_c_emit(printer, "%s}%s; }\n%s", record->methods ? record->methods(program, record) : "",
               is_packed && record->is_packed ? " __attribute__((packed))" : "",
               is_packed && record->pack ? "#pragma pack(pop)\n" : "");
}

void jpi_c_print_types(struct jpi_c_printer *printer)
{
    struct jpi_c_program *program = printer->program;
    for (size_t i = 0; i < program->spelled.count; i++) {
        struct jpi_c_record *record = program->spelled.items[i];
        struct jpi_c_printer own = {.program = program};
        if (record->is_complete && !record->template_name)
            print_definition(&own, record);
        if (record->is_complete && record->size)
            jpi_c_emit(&own, "static_assert(sizeof(%1$s) == %2$lu && alignof(%1$s) == %3$u);\n",
                       record->spelling, record->size, record->align);
        record->definition = own.text.items;
    }
    jpi_c_emit(printer, "%s", jpi_c_string(&program->type_names));
    for (size_t i = 0; i < program->records.count; i++)
        if (program->records.items[i]->definition)
            jpi_c_emit(printer, "%s", program->records.items[i]->definition);
}
