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

void jpc_emit(struct jpc_printer *printer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (strchr(format, '%'))
        jpc_vprint(printer->program, &printer->text, format, arguments);
    else
        jpc_append(printer->program, &printer->text, format, strlen(format));
    va_end(arguments);
}

static bool is_taken(const struct jpc_name *name)
{
    static const char *const prefixes[] = {"__", "jp_", "JP_", "cuda", "CU", "NV_"};
    for (size_t i = 0; i < JPI_COUNT(prefixes); i++)
        if (strncmp(name->text, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return (*name->text == '_' && isupper((unsigned char)name->text[1])) ||
           jpc_is_among(name->text, name->length, TAKEN);
}

const char *jpc_spell_name(struct jpc_program *program, const struct jpc_name *name)
{
    const char *known = jpc_get(program, name, name);
    if (known)
        return known;
    struct jpc_text text = {0};
    for (const unsigned char *at = (const unsigned char *)name->text; *at; at++)
        jpc_print(program, &text, isalnum(*at) || *at == '_' ? "%c" : "X%02x", *at);
    known = text.count > name->length ? jpc_format(program, "jp_u_%s", text.items)
            : is_taken(name)          ? jpc_format(program, "jp_c_%s", text.items)
                                      : text.items;
    jpc_put(program, name, name, known);
    return known;
}

static bool has_long_double(const struct jpc_type *function)
{
    return function->prototype->parameters.count &&
           function->prototype->parameters.items[0]->type->kind == JPC_LONG_DOUBLE;
}

const char *jpc_spell_symbol(struct jpc_program *program, const struct jpc_symbol *symbol)
{
    const struct jpc_name *name = symbol->name;
    if (symbol->storage == JPC_AUTOMATIC)
        return jpc_spell_name(program, name);
    if (symbol->storage == JPC_TEMPORARY)
        return jpc_format(program, "jp_%u", symbol->number);
    if (symbol->is_provided && has_long_double(symbol->type))
        return jpc_format(program, "JP_LONG_MATH(%.*s)", (int)name->length - 1, name->text);
    if (symbol->is_provided)
        return jpc_format(program, "jp_c::%s", name->text + strspn(name->text, "_"));
    if (!symbol->is_defined && strncmp(name->text, "__builtin_", strlen("__builtin_")) == 0)
        return name->text;
    return jpc_format(program, "jp_n%u::%s", symbol->number,
                      !symbol->is_defined ? name->text
                      : name              ? jpc_spell_name(program, name)
                                          : "literal");
}

bool jpc_needs_library(const struct jpc_program *program)
{
    for (size_t i = 0; i < program->reached.count; i++)
        if (program->reached.items[i]->is_provided)
            return true;
    return false;
}

static void find_collective_callers(struct jpc_program *program)
{
    JPC_LIST(struct jpc_symbol *) found = {0};
    for (size_t i = 0; i < program->reached.count; i++)
        if (program->reached.items[i]->is_collective)
            JPC_PUSH(program, found, program->reached.items[i]);
    for (size_t i = 0; i < found.count; i++) {
        const struct jpc_symbol *callee = found.items[i];
        for (size_t j = 0; j < callee->callers.count; j++) {
            if (!callee->callers.items[j]->is_collective)
                JPC_PUSH(program, found, callee->callers.items[j]);
            callee->callers.items[j]->is_collective = true;
        }
    }
}

struct jpc_printed jpc_print_program(struct jpc_program *program)
{
    struct jpc_printer code = {.program = program}, types = code;
    find_collective_callers(program);
    for (size_t i = 0; i < program->reached.count; i++)
        if (program->reached.items[i]->kind == JPC_FUNCTION_NAME && !program->reached.items[i]->is_provided)
            jpc_print_prototype(&code, program->reached.items[i]);
    jpc_print_data(&code);
    for (size_t i = 0; i < program->reached.count; i++)
        if (program->reached.items[i]->body)
            jpc_print_function(&code, program->reached.items[i]);
    jpc_print_types(&types);
    return (struct jpc_printed){jpc_string(&types.text), jpc_string(&code.text)};
}

struct jpc_access jpc_spell_access(struct jpc_program *program, const struct jpc_record *record,
                                   const struct jpc_member *member, const char *whole, const char *value)
{
    struct jpc_printer load = {.program = program}, store = load;
    struct jpc_expression *variable = jpc_refer_to(program, JPC_NEW(program, struct jpc_symbol,
                                                                    .name = jpc_name(program, whole),
                                                                    .type = record->type)),
                          *place = jpc_part(program, variable, member),
                          *given = jpc_node(program, JPC_FOREIGN, jpc_unqualified(member->type), NULL, 0);
    given->text = value;
    jpc_print_expression(&load, jpc_cast(program, place, member->type), JPC_ASSIGNMENT_PRECEDENCE);
    jpc_print_discarded(&store, jpc_store(program, place, given));
    return (struct jpc_access){load.text.items, store.text.items};
}

static const char *using_symbol(struct jpc_program *program, struct jpc_symbol *symbol, const char *name)
{
    struct jpc_printer printer = {.program = program};
    if (symbol->kind == JPC_TYPEDEF)
        return jpc_format(program, "using %s = %s;\n", name, jpc_spell_type(program, symbol->type));
    if (symbol->value && symbol->value->kind != JPC_PAIR && symbol->type->kind != JPC_POINTER &&
        !jpc_is_short_float(symbol->type)) {
        jpc_print_number(&printer, symbol->value);
        return jpc_format(program, "constexpr auto %s = %s;\n", name, printer.text.items);
    }
    if (!symbol->is_defined)
        return "";
    symbol->is_written = true;
    jpc_reach(program, symbol);
    if (symbol->kind == JPC_FUNCTION_NAME || jpc_has_own_type(symbol))
        return jpc_format(program, "using %s;\n", jpc_spell_symbol(program, symbol));
    return jpc_format(program, "#define %s (*(%s *)&%s)\n", name, jpc_spell_type(program, symbol->type),
                      jpc_spell_symbol(program, symbol));
}

const char *jpc_print_using(struct jpc_program *program, const struct jpc_scope *scope,
                            const struct jpc_name *name)
{
    struct jpc_symbol *symbol = NULL;
    const struct jpc_record *record = NULL;
    for (; scope != program->library && !symbol && !record; scope = scope->parent) {
        symbol = jpc_symbol_in(program, scope, name);
        record = jpc_tag_in(program, scope, name);
    }
    if (strcmp(jpc_spell_name(program, name), name->text) != 0)
        return "";
    if (record && (!symbol || (symbol->kind == JPC_TYPEDEF && symbol->type->record == record)))
        return record->tag == JPC_ENUM
                   ? jpc_format(program, "using %s = %s;\n", name->text,
                                jpc_spell_type(program, record->type))
                   : jpc_format(program, "using %s;\n", jpc_spell_type(program, record->type));
    return symbol ? using_symbol(program, symbol, name->text) : "";
}
