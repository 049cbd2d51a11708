/* Whether a function has effects, as far as its text shows. */
#include "lib/c/source.h"
#include "lib/c/terms.h"

#define READERS " memcmp memchr strcmp strncmp strlen strnlen strchr strrchr strstr "
#define WRITERS " memcpy memmove memset " /* through their first argument */

static bool is_named(const struct jpi_c_symbol *function, const char *names)
{
    return jpi_c_is_among(function->name->text, function->name->length, names);
}

static bool is_own(const struct jpi_c_expression *place);

static bool points_to_own(const struct jpi_c_expression *pointer)
{
    if (pointer->kind == JPI_C_ADDRESS)
        return is_own(pointer->operands[0]);
    return (pointer->kind == JPI_C_BINARY || pointer->kind == JPI_C_CAST) &&
           points_to_own(pointer->operands[0]);
}

static bool is_own(const struct jpi_c_expression *place)
{
    if (place->kind == JPI_C_SYMBOL)
        return place->symbol->storage <= JPI_C_TEMPORARY;
    return place->kind == JPI_C_MEMBER
               ? is_own(place->operands[0])
               : place->kind == JPI_C_DEREFERENCE && points_to_own(place->operands[0]);
}

/* Those of <math.h> and the like. With no prototype, the call must show that they take only numbers. */
static bool takes_only_numbers(const struct jpi_c_symbol *function)
{
    const struct jpi_c_prototype *prototype = function->type->prototype;
    for (size_t i = 0; i < prototype->parameters.count; i++)
        if (!jpi_c_is_arithmetic(prototype->parameters.items[i]->type))
            return false;
    if (prototype->is_unspecified)
        return strncmp(function->name->text, "is", 2) == 0 ||
               is_named(function,
                        " fpclassify signbit __jitprim_complex_product __jitprim_complex_quotient ");
    return prototype->parameters.count && function->type->target->kind != JPI_C_VOID;
}

static bool is_pure_by_itself(struct jpi_c_program *program, const struct jpi_c_expression *expression)
{
    struct jpi_c_expression *const *operands = expression->operands;
    const struct jpi_c_symbol *callee = expression->kind == JPI_C_CALL ? jpi_c_callee(operands[0]) : NULL;
    switch (expression->kind) {
    case JPI_C_SYMBOL:
        return expression->symbol->storage <= JPI_C_STATIC;
    case JPI_C_LOAD:
        return !(operands[0]->type->qualifiers & JPI_C_VOLATILE);
    case JPI_C_CAST:
        return operands[0]->type->kind != JPI_C_POINTER || !jpi_c_is_integer(expression->type) ||
               expression->type->kind == JPI_C_BOOL;
    case JPI_C_ASSIGN:
    case JPI_C_CLEAR:
        return is_own(operands[0]);
    case JPI_C_CALL:
        if (callee && callee->is_provided && is_named(callee, WRITERS))
            return points_to_own(operands[1]);
        return callee && jpi_c_is_pure(program, callee);
    default:
        return expression->kind < JPI_C_ASSIGN && expression->kind != JPI_C_ITEM;
    }
}

static bool is_pure_expression(struct jpi_c_program *program, const struct jpi_c_expression *expression)
{
    if (!expression)
        return true;
    jpi_c_enter(program, expression->location);
    jpi_c_spend(program, 1);
    bool pure = is_pure_by_itself(program, expression);
    for (size_t i = 0; i < expression->count && pure; i++)
        pure = is_pure_expression(program, expression->operands[i]);
    jpi_c_leave(program);
    return pure;
}

static bool is_pure_statement(struct jpi_c_program *program, const struct jpi_c_statement *statement)
{
    bool pure = true;
    jpi_c_enter(program, program->here);
    for (const struct jpi_c_statement *dead = NULL; statement && statement != dead && pure;
         statement = statement->otherwise) {
        dead = jpi_c_dead_arm(statement);
        pure = statement->kind != JPI_C_FAIL && is_pure_expression(program, statement->expression) &&
               is_pure_expression(program, statement->step) &&
               (statement->body == dead || is_pure_statement(program, statement->body));
        for (size_t i = 0; i < statement->statements.count && pure; i++)
            pure = is_pure_statement(program, statement->statements.items[i]);
    }
    jpi_c_leave(program);
    return pure;
}

/* One that calls itself counts as impure. */
bool jpi_c_is_pure(struct jpi_c_program *program, const struct jpi_c_symbol *function)
{
    static const bool answers[] = {false, true};
    if (function->is_provided)
        return is_named(function, READERS) || takes_only_numbers(function);
    const bool *known = jpi_c_get(program, answers, function);
    if (known)
        return *known;
    jpi_c_put(program, answers, function, &answers[false]);
    bool pure = function->body && is_pure_statement(program, function->body);
    jpi_c_put(program, answers, function, &answers[pure]);
    return pure;
}
