/* Calls, and what their arguments become. */
#include "lib/base/sizes.h"
#include "lib/c/parser.h"

/* A variadic function of the user's gets one pointer to all its further arguments, as va_arg expects them. */
enum { SLOT_BYTES = 16 };

static const char *title_of(struct jpi_c_program *program, const struct jpi_c_symbol *function)
{
    return function ? jpi_c_format(program, "'%s'", function->name->text) : "the function";
}

static void check_count(struct jpi_c_program *program, const struct jpi_c_symbol *function, size_t wanted,
                        bool takes_more, size_t given)
{
    if (given < wanted || (given > wanted && !takes_more))
        jpi_c_fail(program, "%s takes %s%zu argument%s, and is given %zu", title_of(program, function),
                   takes_more ? "at least " : "", wanted, wanted == 1 ? "" : "s", given);
}

static struct jpi_c_expression *promote_argument(struct jpi_c_program *program,
                                                 struct jpi_c_expression *argument)
{
    argument = jpi_c_promote(program, argument);
    if (!jpi_c_is_complete(argument->type) || argument->type->kind == JPI_C_OPAQUE)
        jpi_c_fail_at(program, argument->location, "a '%s' cannot be passed here",
                      jpi_c_type_name(program, argument->type));
    return argument->type->kind == JPI_C_FLOAT ? jpi_c_cast(program, argument, JPI_C_TYPE(DOUBLE)) : argument;
}

static struct jpi_c_expression *pack(struct jpi_c_program *program, struct jpi_c_expressions given,
                                     size_t named)
{
    struct jpi_c_expression **arguments = given.items;
    uint64_t bytes = SLOT_BYTES;
    for (size_t i = named; i < given.count; i++)
        bytes += jpi_round_up(jpi_c_size(arguments[i]->type), SLOT_BYTES);
    struct jpi_c_expression *slots = jpi_c_temporary(
        program, jpi_c_aligned(program, jpi_c_array_of(program, JPI_C_TYPE(CHAR), bytes), SLOT_BYTES));
    struct jpi_c_expressions before = {0};
    for (uint64_t i = given.count, offset = bytes - SLOT_BYTES; i-- > named;) {
        offset -= jpi_round_up(jpi_c_size(arguments[i]->type), SLOT_BYTES);
        struct jpi_c_member *slot = JPI_C_NEW(program, struct jpi_c_member, .type = arguments[i]->type,
                                              .offset = offset, .is_nested = true);
        JPI_C_PUSH(program, before, jpi_c_store(program, jpi_c_part(program, slots, slot), arguments[i]));
    }
    return jpi_c_after(program, before, jpi_c_value(program, slots));
}

static struct jpi_c_expression *finish(struct jpi_c_program *program, const struct jpi_c_type *result,
                                       struct jpi_c_expression *callee, struct jpi_c_expressions arguments)
{
    if (!jpi_c_is_complete(result) && result->kind != JPI_C_VOID)
        jpi_c_fail(program, "the function's result, a '%s', is not defined here",
                   jpi_c_type_name(program, result));
    struct jpi_c_expressions operands = {0};
    JPI_C_PUSH(program, operands, callee);
    for (size_t i = 0; i < arguments.count; i++)
        JPI_C_PUSH(program, operands, arguments.items[i]);
    struct jpi_c_expression *call = jpi_c_node(program, JPI_C_CALL, result, operands.items, operands.count);
    JPI_C_RELEASE(program, operands);
    return call;
}

static struct jpi_c_expression *call_opaque(struct jpi_c_program *program, struct jpi_c_expression *callee,
                                            struct jpi_c_expressions arguments)
{
    const struct jpi_c_opaque *opaque = callee->type->opaque;
    check_count(program, NULL, opaque->operand_count, false, arguments.count);
    const struct jpi_c_type *first = arguments.items[0]->type;
    for (size_t i = 0; i < arguments.count; i++)
        arguments.items[i] = jpi_c_convert(program, arguments.items[i],
                                           opaque->operands ? opaque->operands[i] : first, "the operand");
    return finish(program, opaque->result ? opaque->result : first, callee, arguments);
}

static bool points_to_integer(const struct jpi_c_type *type)
{
    return type->kind == JPI_C_POINTER && jpi_c_is_integer(type->target) &&
           !(type->target->qualifiers & JPI_C_CONST);
}

/* The templates that a source calls by their own names. */
static const struct template_parameters {
    const char *names;
    size_t count;
    bool (*accepts[3])(const struct jpi_c_type *);
} templates[] = {{" fpclassify isfinite isinf isnan isnormal signbit ", 1, {jpi_c_is_real}},
                 {" isgreater isgreaterequal isless islessequal islessgreater isunordered ",
                  2,
                  {jpi_c_is_real, jpi_c_is_real}},
                 {" __builtin_add_overflow __builtin_sub_overflow __builtin_mul_overflow ",
                  3,
                  {jpi_c_is_integer, jpi_c_is_integer, points_to_integer}}};

static const struct template_parameters *parameters_of(const struct jpi_c_name *name)
{
    for (size_t i = 0; i < JPI_COUNT(templates); i++)
        if (jpi_c_is_among(name->text, name->length, templates[i].names))
            return &templates[i];
    return NULL;
}

/* A provided function with no prototype is a template, which takes scalars as they are. If its result is
 * inferred, that is the type of its first argument, or what that points to. */
static struct jpi_c_expression *call_template(struct jpi_c_program *program, struct jpi_c_expression *callee,
                                              struct jpi_c_expressions arguments)
{
    const struct jpi_c_type *result = callee->type->target->target;
    const struct template_parameters *known = parameters_of(jpi_c_callee(callee)->name);
    check_count(program, jpi_c_callee(callee), known ? known->count : 1, !known, arguments.count);
    for (size_t i = 0; i < arguments.count; i++)
        if (!(known ? known->accepts[i] : jpi_c_is_scalar)(arguments.items[i]->type))
            jpi_c_fail_at(program, arguments.items[i]->location, "%s cannot take a '%s'",
                          title_of(program, jpi_c_callee(callee)),
                          jpi_c_type_name(program, arguments.items[i]->type));
    const struct jpi_c_type *first = arguments.items[0]->type;
    if (result->kind == JPI_C_INFERRED)
        result = first->kind == JPI_C_POINTER ? jpi_c_unqualified(first->target) : first;
    return finish(program, result, callee, arguments);
}

/* With no prototype, a function is taken to have the parameters that its arguments suggest. */
static struct jpi_c_expression *with_prototype(struct jpi_c_program *program, struct jpi_c_expression *callee,
                                               struct jpi_c_expressions arguments)
{
    struct jpi_c_prototype *prototype = jpi_c_allocate(program, sizeof *prototype);
    for (size_t i = 0; i < arguments.count; i++)
        JPI_C_PUSH(program, prototype->parameters,
                   JPI_C_NEW(program, struct jpi_c_symbol,
                             .type = promote_argument(program, arguments.items[i])->type));
    const struct jpi_c_type *type = jpi_c_derive(
        program, (struct jpi_c_type){JPI_C_FUNCTION, .prototype = prototype}, callee->type->target->target);
    return jpi_c_cast(program, callee, jpi_c_pointer_to(program, type));
}

static void refuse_abs_of_float(struct jpi_c_program *program, const struct jpi_c_symbol *function,
                                const struct jpi_c_expression *argument)
{
    if (function && function->scope == program->library && !jpi_c_is_integer(argument->type) &&
        jpi_c_is_arithmetic(argument->type) &&
        jpi_c_is_among(function->name->text, function->name->length, " abs labs llabs imaxabs "))
        jpi_c_fail(program, "'%s' takes an integer, and would drop this number's fraction; write %s",
                   function->name->text,
                   argument->type->kind == JPI_C_COMPLEX ? "cabs"
                   : argument->type->kind > JPI_C_FLOAT  ? "fabs"
                                                         : "fabsf");
}

struct jpi_c_expression *jpi_c_call(struct jpi_c_program *program, struct jpi_c_expression *callee,
                                    struct jpi_c_expressions arguments)
{
    callee = jpi_c_value(program, callee);
    for (size_t i = 0; i < arguments.count; i++)
        arguments.items[i] = jpi_c_value(program, arguments.items[i]);
    if (callee->type->opaque && callee->type->opaque->operand_count)
        return call_opaque(program, callee, arguments);
    if (callee->type->kind != JPI_C_POINTER || callee->type->target->kind != JPI_C_FUNCTION)
        jpi_c_fail(program, "this is a '%s', and no function", jpi_c_type_name(program, callee->type));
    struct jpi_c_symbol *function = jpi_c_callee(callee);
    if (function && function->scope == program->library && function->name == jpi_c_name(program, "abort"))
        return jpi_c_failure(program, "abort was called");
    const struct jpi_c_prototype *prototype = callee->type->target->prototype;
    bool is_provided = function && function->is_provided;
    if (prototype->is_unspecified && is_provided)
        return call_template(program, callee, arguments);
    if (prototype->is_unspecified)
        callee = with_prototype(program, callee, arguments);
    else
        check_count(program, function, prototype->parameters.count, prototype->is_variadic, arguments.count);
    if (prototype->is_generic && function && function->is_defined)
        callee =
            jpi_c_value(program, jpi_c_refer_to(program, jpi_c_instantiate(program, function, arguments)));

    prototype = callee->type->target->prototype;
    size_t named = prototype->parameters.count;
    if (named)
        refuse_abs_of_float(program, function, arguments.items[0]);
    for (size_t i = 0; i < arguments.count; i++)
        arguments.items[i] = i < named ? jpi_c_convert(program, arguments.items[i],
                                                       prototype->parameters.items[i]->type, "the argument")
                                       : promote_argument(program, arguments.items[i]);
    if (prototype->is_variadic && !is_provided) {
        struct jpi_c_expression *rest = pack(program, arguments, named);
        arguments.count = named;
        JPI_C_PUSH(program, arguments, rest);
    }
    return finish(program, callee->type->target->target, callee, arguments);
}

struct jpi_c_expression *jpi_c_call_library(struct jpi_c_program *program, const char *name,
                                            struct jpi_c_expression **arguments, size_t count)
{
    struct jpi_c_symbol *function = jpi_c_library_symbol(program, jpi_c_name(program, name));
    return jpi_c_call(program, jpi_c_refer_to(program, function),
                      (struct jpi_c_expressions){arguments, count, 0});
}
