/* The program as a whole, and its names. Each function, variable and record has a namespace of its own, so
 * that it keeps its name for a debugger. */
#include "lib/c/print.h"

#include <ctype.h>

#include "lib/c/source.h"

/* What C leaves to the programmer, and C++ or a vendor's compiler takes. */
#define TAKEN \
    " alignas alignof and and_eq bitand bitor bool catch char16_t char32_t char8_t class co_await " \
    "co_return " \
    "co_yield compl concept const_cast consteval constexpr constinit decltype delete dynamic_cast explicit " \
    "export " \
    "false friend jp mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected " \
    "public " \
    "reinterpret_cast requires static_assert static_cast template this thread_local throw true try typeid " \
    "typename using virtual wchar_t xor xor_eq NOMINMAX NULL STD THROWBADALLOC alloca assert offsetof " \
    "va_arg " \
    "va_copy va_end va_start warpSize "

void jpi_c_emit(struct jpi_c_printer *printer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (strchr(format, '%'))
        jpi_c_vprint(printer->program, &printer->text, format, arguments);
    else
        jpi_c_append(printer->program, &printer->text, format, strlen(format));
    va_end(arguments);
}

static bool is_taken(const struct jpi_c_name *name)
{
    static const char *const prefixes[] = {"__", "jp_", "JP_", "cuda", "CU", "NV_"};
    for (size_t i = 0; i < JPI_COUNT(prefixes); i++)
        if (strncmp(name->text, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return (*name->text == '_' && isupper((unsigned char)name->text[1])) ||
           jpi_c_is_among(name->text, name->length, TAKEN);
}

const char *jpi_c_spell_name(struct jpi_c_program *program, const struct jpi_c_name *name)
{
    const char *known = jpi_c_get(program, name, name);
    if (known)
        return known;
    struct jpi_c_text text = {0};
    for (const unsigned char *at = (const unsigned char *)name->text; *at; at++)
        jpi_c_print(program, &text, isalnum(*at) || *at == '_' ? "%c" : "X%02x", *at);
    known = text.count > name->length ? jpi_c_format(program, "jp_u_%s", text.items)
            : is_taken(name)          ? jpi_c_format(program, "jp_c_%s", text.items)
                                      : text.items;
    jpi_c_put(program, name, name, known);
    return known;
}

static bool has_long_double(const struct jpi_c_type *function)
{
    return function->prototype->parameters.count &&
           function->prototype->parameters.items[0]->type->kind == JPI_C_LONG_DOUBLE;
}

const char *jpi_c_spell_symbol(struct jpi_c_program *program, const struct jpi_c_symbol *symbol)
{
    const struct jpi_c_name *name = symbol->name;
    if (symbol->storage == JPI_C_AUTOMATIC)
        return jpi_c_spell_name(program, name);
    if (symbol->storage == JPI_C_TEMPORARY)
        return jpi_c_format(program, "jp_%u", symbol->number);
    if (symbol->is_provided && has_long_double(symbol->type))
        return jpi_c_format(program, "JP_LONG_MATH(%.*s)", (int)name->length - 1, name->text);
    if (symbol->is_provided)
        return jpi_c_format(program, "jp_c::%s", name->text + strspn(name->text, "_"));
    if (!symbol->is_defined && strncmp(name->text, "__builtin_", strlen("__builtin_")) == 0)
        return name->text;
    return jpi_c_format(program, "jp_n%u::%s", symbol->number,
                        !symbol->is_defined ? name->text
                        : name              ? jpi_c_spell_name(program, name)
                                            : "literal");
}

bool jpi_c_needs_library(const struct jpi_c_program *program)
{
    for (size_t i = 0; i < program->reached.count; i++)
        if (program->reached.items[i]->is_provided)
            return true;
    return false;
}

static void find_collective_callers(struct jpi_c_program *program)
{
    JPI_C_LIST(struct jpi_c_symbol *) found = {0};
    for (size_t i = 0; i < program->reached.count; i++)
        if (program->reached.items[i]->is_collective)
            JPI_C_PUSH(program, found, program->reached.items[i]);
    for (size_t i = 0; i < found.count; i++) {
        const struct jpi_c_symbol *callee = found.items[i];
        for (size_t j = 0; j < callee->callers.count; j++) {
            if (!callee->callers.items[j]->is_collective)
                JPI_C_PUSH(program, found, callee->callers.items[j]);
            callee->callers.items[j]->is_collective = true;
        }
    }
}

struct jpi_c_printed jpi_c_print_program(struct jpi_c_program *program)
{
    struct jpi_c_printer code = {.program = program}, types = code;
    find_collective_callers(program);
    for (size_t i = 0; i < program->reached.count; i++)
        if (program->reached.items[i]->kind == JPI_C_FUNCTION_NAME && !program->reached.items[i]->is_provided)
            jpi_c_print_prototype(&code, program->reached.items[i]);
    jpi_c_print_data(&code);
    for (size_t i = 0; i < program->reached.count; i++)
        if (program->reached.items[i]->body)
            jpi_c_print_function(&code, program->reached.items[i]);
    jpi_c_print_types(&types);
    return (struct jpi_c_printed){jpi_c_string(&types.text), jpi_c_string(&code.text)};
}

struct jpi_c_access jpi_c_spell_access(struct jpi_c_program *program, const struct jpi_c_record *record,
                                       const struct jpi_c_member *member, const char *whole,
                                       const char *value)
{
    struct jpi_c_printer load = {.program = program}, store = load;
    struct jpi_c_expression *variable = jpi_c_refer_to(program, JPI_C_NEW(program, struct jpi_c_symbol,
                                                                          .name = jpi_c_name(program, whole),
                                                                          .type = record->type)),
                            *place = jpi_c_part(program, variable, member),
                            *given =
                                jpi_c_node(program, JPI_C_FOREIGN, jpi_c_unqualified(member->type), NULL, 0);
    given->text = value;
    jpi_c_print_expression(&load, jpi_c_cast(program, place, member->type), JPI_C_ASSIGNMENT_PRECEDENCE);
    jpi_c_print_discarded(&store, jpi_c_store(program, place, given));
    return (struct jpi_c_access){load.text.items, store.text.items};
}

static const char *using_symbol(struct jpi_c_program *program, struct jpi_c_symbol *symbol, const char *name)
{
    struct jpi_c_printer printer = {.program = program};
    if (symbol->kind == JPI_C_TYPEDEF)
        return jpi_c_format(program, "using %s = %s;\n", name, jpi_c_spell_type(program, symbol->type));
    if (symbol->value && symbol->value->kind != JPI_C_PAIR && symbol->type->kind != JPI_C_POINTER &&
        !jpi_c_is_short_float(symbol->type)) {
        jpi_c_print_number(&printer, symbol->value);
        return jpi_c_format(program, "constexpr auto %s = %s;\n", name, printer.text.items);
    }
    if (!symbol->is_defined)
        return "";
    symbol->is_written = true;
    jpi_c_reach(program, symbol);
    if (symbol->kind == JPI_C_FUNCTION_NAME || jpi_c_has_own_type(symbol))
        return jpi_c_format(program, "using %s;\n", jpi_c_spell_symbol(program, symbol));
    return jpi_c_format(program, "#define %s (*(%s *)&%s)\n", name, jpi_c_spell_type(program, symbol->type),
                        jpi_c_spell_symbol(program, symbol));
}

const char *jpi_c_print_using(struct jpi_c_program *program, const struct jpi_c_scope *scope,
                              const struct jpi_c_name *name)
{
    struct jpi_c_symbol *symbol = NULL;
    const struct jpi_c_record *record = NULL;
    for (; scope != program->library && !symbol && !record; scope = scope->parent) {
        symbol = jpi_c_symbol_in(program, scope, name);
        record = jpi_c_tag_in(program, scope, name);
    }
    if (strcmp(jpi_c_spell_name(program, name), name->text) != 0)
        return "";
    if (record && (!symbol || (symbol->kind == JPI_C_TYPEDEF && symbol->type->record == record)))
        return record->tag == JPI_C_ENUM
                   ? jpi_c_format(program, "using %s = %s;\n", name->text,
                                  jpi_c_spell_type(program, record->type))
                   : jpi_c_format(program, "using %s;\n", jpi_c_spell_type(program, record->type));
    return symbol ? using_symbol(program, symbol, name->text) : "";
}
