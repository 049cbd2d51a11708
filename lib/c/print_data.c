/* Static variables in C++. Numbers and their arrays have their own types. Anything else with an initializer
 * is printed as its words and addresses, since C++ cannot initialize all that C can. */
#include <stdlib.h>

#include "lib/base/sizes.h"
#include "lib/c/print.h"

bool jpi_c_has_own_type(const struct jpi_c_symbol *variable)
{
    const struct jpi_c_type *item = jpi_c_innermost(variable->type);
    if (variable->kind != JPI_C_VARIABLE || variable->storage != JPI_C_STATIC)
        return true;
    return jpi_c_is_real(item) && !jpi_c_is_short_float(item) && !variable->relocations.count &&
           jpi_c_size(variable->type);
}

static bool is_constant(const struct jpi_c_symbol *variable)
{
    return !variable->is_written || variable->is_string || variable->type->qualifiers == JPI_C_CONST;
}

static void print_head(struct jpi_c_printer *printer, const struct jpi_c_symbol *variable, const char *prefix,
                       const char *type)
{
    struct jpi_c_program *program = printer->program;
    bool is_fixed = is_constant(variable);
    jpi_c_emit(printer, "namespace jp_n%u { alignas(%u) %s%s%s %s%s", variable->number,
               (uint32_t)jpi_max(jpi_max(variable->align, variable->relocations.count ? sizeof(void *) : 1),
                                 jpi_max(jpi_c_align(variable->type), jpi_c_natural_align(variable->type))),
               prefix,
               variable->storage == JPI_C_SHARED                    ? "JP_SHARED "
               : is_fixed && !jpi_c_get(program, printer, variable) ? ""
                                                                    : "JP_ON_DEVICE ",
               type, is_fixed && variable->storage != JPI_C_SHARED ? "const " : "",
               variable->name ? jpi_c_spell_name(program, variable->name) : "literal");
}

static void print_numbers(struct jpi_c_printer *printer, const struct jpi_c_symbol *variable, uint64_t from,
                          uint64_t to, const struct jpi_c_type *type)
{
    jpi_c_emit(printer, "{");
    for (uint64_t offset = from; offset < jpi_min(to, variable->image.count); offset += type->size) {
        const struct jpi_c_expression *number = jpi_c_number_in(printer->program, variable, offset, type);
        if (number->kind == JPI_C_INTEGER && number->integer <= INT64_MAX)
            jpi_c_emit(printer, "%lu", (uint64_t)number->integer);
        else
            jpi_c_print_number(printer, number);
        jpi_c_emit(printer, offset / type->size % 16 == 15 ? ",\n" : ",");
    }
    jpi_c_emit(printer, "}");
}

static int by_offset(const void *first, const void *second)
{
    const struct jpi_c_relocation *a = *(struct jpi_c_relocation *const *)first,
                                  *b = *(struct jpi_c_relocation *const *)second;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static void order_relocations(struct jpi_c_symbol *variable)
{
    size_t kept = 0;
    for (size_t i = 0; i < variable->relocations.count; i++)
        if (variable->relocations.items[i]->symbol)
            variable->relocations.items[kept++] = variable->relocations.items[i];
    if (kept)
        qsort(variable->relocations.items, kept, sizeof *variable->relocations.items, by_offset);
    variable->relocations.count = kept ? kept : variable->relocations.count;
}

static void print_address(struct jpi_c_printer *printer, const struct jpi_c_relocation *address,
                          bool as_member)
{
    struct jpi_c_program *program = printer->program;
    const struct jpi_c_symbol *target = address->symbol;
    if (as_member)
        jpi_c_emit(printer, "%s *jp_at%lu; ",
                   target->kind == JPI_C_VARIABLE ? "const char" : jpi_c_spell_object(program, target->type),
                   address->offset);
    else if (target->kind == JPI_C_VARIABLE)
        jpi_c_emit(printer, "(const char *)&%s + %ld,\n", jpi_c_spell_symbol(program, target),
                   address->addend);
    else
        jpi_c_emit(printer, "&%s,\n", jpi_c_spell_symbol(program, target));
}

/* The members of the struct that stands for the variable, or their values. */
static void print_words(struct jpi_c_printer *printer, const struct jpi_c_symbol *variable, bool as_members)
{
    uint64_t size = jpi_max(jpi_max(jpi_c_size(variable->type), variable->image.count), 1), from = 0;
    for (size_t i = 0; i <= variable->relocations.count; i++) {
        const struct jpi_c_relocation *address =
            i < variable->relocations.count ? variable->relocations.items[i] : NULL;
        if (address && !address->symbol)
            continue;
        uint64_t to = address ? address->offset : size,
                 bits = from | to | jpi_c_natural_align(variable->type) | sizeof(long);
        const struct jpi_c_type *word = jpi_c_integer_of_size(bits & -bits, false);
        if (from < to && as_members) {
            jpi_c_emit(printer, "%s jp_at%lu[%lu]; ", word->name, from, (to - from) / word->size);
        } else if (from < to) {
            print_numbers(printer, variable, from, to, word);
            jpi_c_emit(printer, ", ");
        }
        if (address)
            print_address(printer, address, as_members);
        from = to + sizeof(void *);
    }
}

static const char *type_of(struct jpi_c_printer *printer, const struct jpi_c_symbol *variable)
{
    return jpi_c_has_own_type(variable) ? jpi_c_spell_object(printer->program, variable->type) : "jp_words";
}

static void print_words_type(struct jpi_c_printer *printer, struct jpi_c_symbol *variable)
{
    order_relocations(variable);
    jpi_c_emit(printer, "namespace jp_n%u { struct %sjp_words { ", variable->number,
               jpi_c_natural_align(variable->type) < sizeof(void *) && variable->relocations.count
                   ? "__attribute__((packed)) "
                   : "");
    print_words(printer, variable, true);
    jpi_c_emit(printer, "}; }\n");
}

/* Those that it points to and that are not yet defined. */
static void declare_targets(struct jpi_c_printer *printer, const struct jpi_c_symbol *variable)
{
    for (size_t i = 0; i < variable->relocations.count; i++) {
        const struct jpi_c_symbol *target = variable->relocations.items[i]->symbol;
        if (target && target->kind == JPI_C_VARIABLE && target->number < variable->number) {
            print_head(printer, target, "extern ", type_of(printer, target));
            jpi_c_emit(printer, "; }\n");
        }
    }
}

static void define(struct jpi_c_printer *printer, const struct jpi_c_symbol *variable)
{
    declare_targets(printer, variable);
    print_head(printer, variable, "", type_of(printer, variable));
    if (!jpi_c_has_own_type(variable)) {
        jpi_c_emit(printer, " = {");
        print_words(printer, variable, false);
        jpi_c_emit(printer, "}");
    } else if (variable->storage != JPI_C_SHARED) {
        jpi_c_emit(printer, " = ");
        print_numbers(printer, variable, 0, jpi_c_size(variable->type),
                      jpi_c_unqualified(jpi_c_innermost(variable->type)));
    }
    jpi_c_emit(printer, "; }\n");
}

/* The last come first, since what a variable points to is mostly reached after it. */
void jpi_c_print_data(struct jpi_c_printer *printer)
{
    struct jpi_c_symbol **reached = printer->program->reached.items;
    for (size_t i = 0; i < printer->program->reached.count; i++) {
        if (!jpi_c_has_own_type(reached[i]))
            print_words_type(printer, reached[i]);
        /* To clang, a constant's address is no constant on the device unless it is told where that lies. */
        for (size_t j = 0; j < reached[i]->relocations.count; j++)
            jpi_c_put(printer->program, printer, reached[i]->relocations.items[j]->symbol, printer);
    }
    for (size_t i = printer->program->reached.count; i-- > 0;)
        if (reached[i]->kind == JPI_C_VARIABLE)
            define(printer, reached[i]);
}
