/* The order of operands where a call among them could show it. C leaves it open, and C++'s compilers differ,
 * so those that gcc on x86-64 evaluates early go into temporaries. */
#include "lib/c/print.h"

/* A longer one goes piece by piece into temporaries too, since as nested calls it overflows clang's stack. */
enum { LONGEST_CHAIN = 64 };

bool jpi_c_is_steady(const struct jpi_c_printer *printer, const struct jpi_c_expression *value)
{
    if (value->kind != JPI_C_LOAD || !printer->function->location.file)
        return value->kind == JPI_C_CALL || !printer->function->location.file;
    for (value = value->operands[0]; value->kind == JPI_C_MEMBER;)
        value = value->operands[0];
    return value->kind == JPI_C_SYMBOL && !value->symbol->is_exposed &&
           (value->symbol->storage <= JPI_C_TEMPORARY || !value->symbol->is_written);
}

/* Whether it gives the same before a call as after it. */
static bool is_isolated(const struct jpi_c_printer *printer, const struct jpi_c_expression *value)
{
    bool isolated = !value->has_effects && (value->kind != JPI_C_LOAD || jpi_c_is_steady(printer, value));
    for (size_t i = 0; i < value->count && isolated; i++)
        isolated = is_isolated(printer, value->operands[i]);
    return isolated;
}

static bool needs_order(const struct jpi_c_printer *printer, const struct jpi_c_expression *operand)
{
    return !operand->type->opaque && !jpi_c_is_large(operand->type) && !is_isolated(printer, operand);
}

/* Prints the value's assignment to a temporary, and gives what reads that. */
static struct jpi_c_expression *print_early(struct jpi_c_printer *printer,
                                            const struct jpi_c_expression *value, bool is_first)
{
    struct jpi_c_program *program = printer->program;
    struct jpi_c_expression *temporary = jpi_c_temporary(program, value->type);
    temporary->symbol->number = ++program->serial;
    JPI_C_PUSH(program, printer->early_operands, temporary->symbol);
    jpi_c_emit(printer, "%s%s = ", is_first ? "(" : "", jpi_c_spell_symbol(program, temporary->symbol));
    jpi_c_print_expression(printer, value, JPI_C_ASSIGNMENT_PRECEDENCE);
    jpi_c_emit(printer, ", ");
    return jpi_c_value(program, temporary);
}

static struct jpi_c_expression *copy_of(struct jpi_c_printer *printer,
                                        const struct jpi_c_expression *expression)
{
    return jpi_c_copy(printer->program, expression, sizeof *expression + expression->count * sizeof(void *));
}

const struct jpi_c_expression *jpi_c_print_early_arguments(struct jpi_c_printer *printer,
                                                           const struct jpi_c_expression *call)
{
    bool has_effects = false;
    for (size_t i = 1; i < call->count; i++)
        has_effects |= call->operands[i]->has_effects;
    if (!has_effects)
        return call;
    size_t first = 1;
    while (first < call->count && !needs_order(printer, call->operands[first]))
        first++;
    struct jpi_c_expression *rest = NULL;
    for (size_t i = call->count - 1; i > first; i--) {
        if (!needs_order(printer, call->operands[i]))
            continue;
        struct jpi_c_expression *early = print_early(printer, call->operands[i], !rest);
        rest = rest ? rest : copy_of(printer, call);
        rest->operands[i] = early;
    }
    return rest ? rest : call;
}

/* Of a chain: `a + b - c` has two. */
static bool is_link(const struct jpi_c_expression *expression)
{
    return expression->kind == JPI_C_BINARY && expression->op < JPI_C_AND && !expression->type->opaque;
}

/* Gives the chain's last piece, or NULL if it has only one. `link` is that many below the chain's end. */
static struct jpi_c_expression *print_early_pieces(struct jpi_c_printer *printer,
                                                   const struct jpi_c_expression *link, unsigned below)
{
    if (!is_link(link))
        return NULL;
    struct jpi_c_expression *left = print_early_pieces(printer, link->operands[0], below + 1), *rest = NULL;
    if (left) {
        rest = copy_of(printer, link);
        rest->operands[0] = left;
    }
    return below && below % LONGEST_CHAIN == 0 ? print_early(printer, rest ? rest : link, !rest) : rest;
}

/* gcc goes from left to right, but reads a plain variable last if the operands can be swapped. */
static size_t earlier_operand(const struct jpi_c_expression *binary)
{
    const struct jpi_c_expression *left = binary->operands[0];
    bool can_swap = binary->op == JPI_C_MULTIPLY || binary->op >= JPI_C_BIT_AND ||
                    (binary->op == JPI_C_ADD && left->type->kind != JPI_C_POINTER);
    return can_swap && !left->has_effects && left->kind == JPI_C_LOAD &&
           left->operands[0]->kind == JPI_C_SYMBOL;
}

const struct jpi_c_expression *jpi_c_print_early_operands(struct jpi_c_printer *printer,
                                                          const struct jpi_c_expression *binary)
{
    struct jpi_c_expression *rest = print_early_pieces(printer, binary, 0);
    const struct jpi_c_expression *left = (rest ? rest : binary)->operands[0];
    if (!is_link(binary) || !binary->operands[1]->has_effects || !needs_order(printer, left))
        return rest ? rest : binary;
    bool is_first = !rest;
    size_t index = earlier_operand(binary);
    rest = rest ? rest : copy_of(printer, binary);
    rest->operands[index] = print_early(printer, rest->operands[index], is_first);
    return rest;
}
