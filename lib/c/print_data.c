/* Static variables in C++. Numbers and their arrays have their own types. Anything else with an initializer
 * is printed as its words and addresses, since C++ cannot initialize all that C can. */
#include <stdlib.h>

#include "lib/base/sizes.h"
#include "lib/c/print.h"

bool jpc_has_own_type(const struct jpc_symbol *variable)
{
    const struct jpc_type *item = jpc_innermost(variable->type);
    if (variable->kind != JPC_VARIABLE || variable->storage != JPC_STATIC)
        return true;
    return jpc_is_real(item) && !jpc_is_short_float(item) && !variable->relocations.count &&
           jpc_size(variable->type);
}

static bool is_constant(const struct jpc_symbol *variable)
{
    return !variable->is_written || variable->is_string || variable->type->qualifiers == JPC_CONST;
}

static void print_head(struct jpc_printer *printer, const struct jpc_symbol *variable, const char *prefix,
                       const char *type)
{
    struct jpc_program *program = printer->program;
    bool is_fixed = is_constant(variable);
    jpc_emit(printer, "namespace jp_n%u { alignas(%u) %s%s%s %s%s", variable->number,
             (uint32_t)jpi_max(jpi_max(variable->align, variable->relocations.count ? sizeof(void *) : 1),
                               jpi_max(jpc_align(variable->type), jpc_natural_align(variable->type))),
             prefix,
             variable->storage == JPC_SHARED                    ? "JP_SHARED "
             : is_fixed && !jpc_get(program, printer, variable) ? ""
                                                                : "JP_ON_DEVICE ",
             type, is_fixed && variable->storage != JPC_SHARED ? "const " : "",
             variable->name ? jpc_spell_name(program, variable->name) : "literal");
}

static void print_numbers(struct jpc_printer *printer, const struct jpc_symbol *variable, uint64_t from,
                          uint64_t to, const struct jpc_type *type)
{
    jpc_emit(printer, "{");
    for (uint64_t offset = from; offset < jpi_min(to, variable->image.count); offset += type->size) {
        const struct jpc_expression *number = jpc_number_in(printer->program, variable, offset, type);
        if (number->kind == JPC_INTEGER && number->integer <= INT64_MAX)
            jpc_emit(printer, "%lu", (uint64_t)number->integer);
        else
            jpc_print_number(printer, number);
        jpc_emit(printer, offset / type->size % 16 == 15 ? ",\n" : ",");
    }
    jpc_emit(printer, "}");
}

static int by_offset(const void *first, const void *second)
{
    const struct jpc_relocation *a = *(struct jpc_relocation *const *)first,
                                *b = *(struct jpc_relocation *const *)second;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static void order_relocations(struct jpc_symbol *variable)
{
    size_t kept = 0;
    for (size_t i = 0; i < variable->relocations.count; i++)
        if (variable->relocations.items[i]->symbol)
            variable->relocations.items[kept++] = variable->relocations.items[i];
    if (kept)
        qsort(variable->relocations.items, kept, sizeof *variable->relocations.items, by_offset);
    variable->relocations.count = kept ? kept : variable->relocations.count;
}

static void print_address(struct jpc_printer *printer, const struct jpc_relocation *address, bool as_member)
{
    struct jpc_program *program = printer->program;
    const struct jpc_symbol *target = address->symbol;
    if (as_member)
        jpc_emit(printer, "%s *jp_at%lu; ",
                 target->kind == JPC_VARIABLE ? "const char" : jpc_spell_object(program, target->type),
                 address->offset);
    else if (target->kind == JPC_VARIABLE)
        jpc_emit(printer, "(const char *)&%s + %ld,\n", jpc_spell_symbol(program, target), address->addend);
    else
        jpc_emit(printer, "&%s,\n", jpc_spell_symbol(program, target));
}

/* The members of the struct that stands for the variable, or their values. */
static void print_words(struct jpc_printer *printer, const struct jpc_symbol *variable, bool as_members)
{
    uint64_t size = jpi_max(jpi_max(jpc_size(variable->type), variable->image.count), 1), from = 0;
    for (size_t i = 0; i <= variable->relocations.count; i++) {
        const struct jpc_relocation *address =
            i < variable->relocations.count ? variable->relocations.items[i] : NULL;
        if (address && !address->symbol)
            continue;
        uint64_t to = address ? address->offset : size,
                 bits = from | to | jpc_natural_align(variable->type) | sizeof(long);
        const struct jpc_type *word = jpc_integer_of_size(bits & -bits, false);
        if (from < to && as_members) {
            jpc_emit(printer, "%s jp_at%lu[%lu]; ", word->name, from, (to - from) / word->size);
        } else if (from < to) {
            print_numbers(printer, variable, from, to, word);
            jpc_emit(printer, ", ");
        }
        if (address)
            print_address(printer, address, as_members);
        from = to + sizeof(void *);
    }
}

static const char *type_of(struct jpc_printer *printer, const struct jpc_symbol *variable)
{
    return jpc_has_own_type(variable) ? jpc_spell_object(printer->program, variable->type) : "jp_words";
}

static void print_words_type(struct jpc_printer *printer, struct jpc_symbol *variable)
{
    order_relocations(variable);
    jpc_emit(printer, "namespace jp_n%u { struct %sjp_words { ", variable->number,
             jpc_natural_align(variable->type) < sizeof(void *) && variable->relocations.count
                 ? "__attribute__((packed)) "
                 : "");
    print_words(printer, variable, true);
    jpc_emit(printer, "}; }\n");
}

/* Those that it points to and that are not yet defined. */
static void declare_targets(struct jpc_printer *printer, const struct jpc_symbol *variable)
{
    for (size_t i = 0; i < variable->relocations.count; i++) {
        const struct jpc_symbol *target = variable->relocations.items[i]->symbol;
        if (target && target->kind == JPC_VARIABLE && target->number < variable->number) {
            print_head(printer, target, "extern ", type_of(printer, target));
            jpc_emit(printer, "; }\n");
        }
    }
}

static void define(struct jpc_printer *printer, const struct jpc_symbol *variable)
{
    declare_targets(printer, variable);
    print_head(printer, variable, "", type_of(printer, variable));
    if (!jpc_has_own_type(variable)) {
        jpc_emit(printer, " = {");
        print_words(printer, variable, false);
        jpc_emit(printer, "}");
    } else if (variable->storage != JPC_SHARED) {
        jpc_emit(printer, " = ");
        print_numbers(printer, variable, 0, jpc_size(variable->type),
                      jpc_unqualified(jpc_innermost(variable->type)));
    }
    jpc_emit(printer, "; }\n");
}

/* The last come first, since what a variable points to is mostly reached after it. */
void jpc_print_data(struct jpc_printer *printer)
{
    struct jpc_symbol **reached = printer->program->reached.items;
    for (size_t i = 0; i < printer->program->reached.count; i++) {
        if (!jpc_has_own_type(reached[i]))
            print_words_type(printer, reached[i]);
        /* To clang, a constant's address is no constant on the device unless it is told where that lies. */
        for (size_t j = 0; j < reached[i]->relocations.count; j++)
            jpc_put(printer->program, printer, reached[i]->relocations.items[j]->symbol, printer);
    }
    for (size_t i = printer->program->reached.count; i-- > 0;)
        if (reached[i]->kind == JPC_VARIABLE)
            define(printer, reached[i]);
}
