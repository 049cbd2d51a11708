/* Types in C++. An enum is its integer. Only what a pointer points to keeps its const, and volatile is said
 * at each access. A record whose layout compilers could differ on is printed as words, and its members are
 * reached by their offsets. */
#include "lib/base/sizes.h"
#include "lib/c/print.h"

static const char *name_derived(struct jpc_program *program, const char *meaning)
{
    const char *name = jpc_format(program, "jp_t%u", ++program->serial);
    jpc_print(program, &program->type_names, "using %s = %s;\n", name, meaning);
    return name;
}

static const char *own_name(struct jpc_program *program, const struct jpc_record *record)
{
    const struct jpc_name *name = record->name ? record->name : record->typedef_name;
    return name ? jpc_spell_name(program, name) : "jp_record";
}

static const char *spell_record(struct jpc_program *program, struct jpc_record *record)
{
    if (record->spelling)
        return record->spelling;
    if (record->template_name) {
        record->spelling =
            name_derived(program, jpc_format(program, "%s<%s>", record->template_name,
                                             jpc_spell_object(program, JPC_LAST(record->members).type)));
    } else {
        record->number = ++program->serial;
        record->spelling = jpc_format(program, "jp_n%u::%s", record->number, own_name(program, record));
        jpc_print(program, &program->type_names, "namespace jp_n%u { %s %s; }\n", record->number,
                  record->tag == JPC_UNION ? "union" : "struct", own_name(program, record));
    }
    JPC_PUSH(program, program->spelled, record);
    return record->spelling;
}

const char *jpc_spell_parameter(struct jpc_program *program, const struct jpc_type *type)
{
    const char *spelling = jpc_spell_object(program, type);
    return jpc_is_large(type) ? jpc_format(program, "const %s &", spelling) : spelling;
}

const char *jpc_spell_result(struct jpc_program *program, const struct jpc_type *type)
{
    const char *spelling = jpc_spell_object(program, type);
    return jpc_is_large(type) ? jpc_format(program, "jp_c::large<%s>", spelling) : spelling;
}

static const char *spell_function(struct jpc_program *program, const struct jpc_type *type)
{
    const struct jpc_prototype *prototype = type->prototype;
    struct jpc_text text = {0};
    jpc_print(program, &text, "%s(", jpc_spell_result(program, type->target));
    for (size_t i = 0; i < prototype->parameters.count; i++)
        jpc_print(program, &text, "%s%s", i ? ", " : "",
                  jpc_spell_parameter(program, prototype->parameters.items[i]->type));
    jpc_print(program, &text, "%s)",
              !prototype->is_variadic       ? ""
              : prototype->parameters.count ? ", char *"
                                            : "char *");
    return name_derived(program, text.items);
}

static const char *spell_anew(struct jpc_program *program, const struct jpc_type *type)
{
    switch (type->kind) {
    case JPC_POINTER:
        return jpc_format(program, "%s *", jpc_spell_type(program, type->target));
    case JPC_ARRAY: /* one of variable size is only ever pointed to */
        if (jpc_has_variable_size(type))
            return jpc_spell_object(program, type->target);
        return name_derived(program, jpc_format(program, "%s[%lu]", jpc_spell_object(program, type->target),
                                                jpi_max(type->length, 1)));
    case JPC_FUNCTION:
        return spell_function(program, type);
    default:
        return jpc_format(program, "jp_c::unsupported<%lu>", type->size);
    }
}

const char *jpc_spell_object(struct jpc_program *program, const struct jpc_type *type)
{
    type = jpc_unqualified(type);
    if (jpc_is_short_float(type))
        return type->kind == JPC_F16 ? "jp::f16" : "jp::bf16";
    if (type->kind == JPC_LONG_DOUBLE && type->size == sizeof(double))
        return "double";
    if (type->kind < JPC_INFERRED)
        return type->name;
    if (type->record || type->opaque)
        return type->opaque ? type->opaque->spelling : spell_record(program, type->record);
    const char *spelling = jpc_get(program, type, &type->name);
    if (!spelling)
        jpc_put(program, type, &type->name, spelling = spell_anew(program, type));
    return spelling;
}

const char *jpc_spell_type(struct jpc_program *program, const struct jpc_type *type)
{
    const char *spelling = jpc_spell_object(program, type);
    return type->qualifiers & JPC_CONST ? jpc_format(program, "%s const", spelling) : spelling;
}

const char *jpc_spell_alignment(struct jpc_program *program, uint32_t align, const struct jpc_type *type)
{
    return align > jpc_natural_align(type) ? jpc_format(program, "alignas(%u) ", align) : "";
}

bool jpc_has_named_members(const struct jpc_program *program, const struct jpc_record *record)
{
    return record->is_regular || record->keeps_member_names || program->options.keeps_member_names;
}

static void print_members(struct jpc_printer *printer, const struct jpc_record *record);

static void print_member(struct jpc_printer *printer, const struct jpc_record *record,
                         const struct jpc_member *member)
{
    struct jpc_program *program = printer->program;
    const char *name = member->name ? jpc_spell_name(program, member->name) : "";
    if (member->is_bit_field) {
        jpc_emit(printer, "%s %s : %u", jpc_spell_object(program, member->type), name, member->width);
    } else if (!member->name && (record->keeps_member_names || program->options.keeps_member_names)) {
        jpc_emit(printer, "%s {\n", member->type->record->tag == JPC_UNION ? "union" : "struct");
        print_members(printer, member->type->record);
        jpc_emit(printer, "}");
    } else {
        jpc_emit(printer, "%s%s %s", jpc_spell_alignment(program, member->align, member->type),
                 jpc_spell_object(program, member->type),
                 member->name ? name
                              : jpc_format(program, "jp_anonymous%td", member - record->members.items));
    }
    jpc_emit(printer, member->is_packed ? " __attribute__((packed));\n" : ";\n");
}

static void print_members(struct jpc_printer *printer, const struct jpc_record *record)
{
    for (size_t i = 0; i < record->members.count; i++)
        if (jpc_size(record->members.items[i].type))
            print_member(printer, record, &record->members.items[i]);
}

static void print_definition(struct jpc_printer *printer, const struct jpc_record *record)
{
    struct jpc_program *program = printer->program;
    bool is_named = jpc_has_named_members(program, record), is_packed = is_named && !record->is_regular;
    uint32_t word = jpi_min(record->align, sizeof(long));
    if (is_packed && record->pack)
        jpc_emit(printer, "#pragma pack(push, %u)\n", record->pack);
    jpc_emit(printer, "namespace jp_n%u { %s alignas(%u) %s {\n", record->number,
             record->tag == JPC_UNION ? "union" : "struct", record->align, own_name(program, record));
    if (is_named)
        print_members(printer, record);
    else if (record->size)
        jpc_emit(printer, "%s jp_words[%lu];\n", jpc_integer_of_size(word, false)->name, record->size / word);
    jpc_emit(printer, "%s}%s; }\n%s", record->methods ? record->methods(program, record) : "",
             is_packed && record->is_packed ? " __attribute__((packed))" : "",
             is_packed && record->pack ? "#pragma pack(pop)\n" : "");
}

void jpc_print_types(struct jpc_printer *printer)
{
    struct jpc_program *program = printer->program;
    for (size_t i = 0; i < program->spelled.count; i++) {
        struct jpc_record *record = program->spelled.items[i];
        struct jpc_printer own = {.program = program};
        if (record->is_complete && !record->template_name)
            print_definition(&own, record);
        if (record->is_complete && record->size)
            jpc_emit(&own, "static_assert(sizeof(%1$s) == %2$lu && alignof(%1$s) == %3$u);\n",
                     record->spelling, record->size, record->align);
        record->definition = own.text.items;
    }
    jpc_emit(printer, "%s", jpc_string(&program->type_names));
    for (size_t i = 0; i < program->records.count; i++)
        if (program->records.items[i]->definition)
            jpc_emit(printer, "%s", program->records.items[i]->definition);
}
