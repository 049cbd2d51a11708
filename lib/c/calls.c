/* Calls, and what their arguments become. */
#include "lib/base/sizes.h"
#include "lib/c/parser.h"

/* A variadic function of the user's gets one pointer to all its further arguments, as va_arg expects them. */
enum { SLOT_BYTES = 16 };

static const char *title_of(struct jpc_program *program, const struct jpc_symbol *function)
{
    return function ? jpc_format(program, "'%s'", function->name->text) : "the function";
}

static void check_count(struct jpc_program *program, const struct jpc_symbol *function, size_t wanted,
                        bool takes_more, size_t given)
{
    if (given < wanted || (given > wanted && !takes_more))
        jpc_fail(program, "%s takes %s%zu argument%s, and is given %zu", title_of(program, function),
                 takes_more ? "at least " : "", wanted, wanted == 1 ? "" : "s", given);
}

static struct jpc_expression *promote_argument(struct jpc_program *program, struct jpc_expression *argument)
{
    argument = jpc_promote(program, argument);
    if (!jpc_is_complete(argument->type) || argument->type->kind == JPC_OPAQUE)
        jpc_fail_at(program, argument->location, "a '%s' cannot be passed here",
                    jpc_type_name(program, argument->type));
    return argument->type->kind == JPC_FLOAT ? jpc_cast(program, argument, JPC_TYPE(DOUBLE)) : argument;
}

static struct jpc_expression *pack(struct jpc_program *program, struct jpc_expression **arguments,
                                   size_t count)
{
    uint64_t bytes = SLOT_BYTES;
    for (size_t i = 0; i < count; i++)
        bytes += jpi_round_up(jpc_size(arguments[i]->type), SLOT_BYTES);
    struct jpc_expression *slots = jpc_temporary(
        program, jpc_aligned(program, jpc_array_of(program, JPC_TYPE(CHAR), bytes), SLOT_BYTES));
    struct jpc_expressions before = {0};
    for (uint64_t i = 0, offset = 0; i < count;
         offset += jpi_round_up(jpc_size(arguments[i++]->type), SLOT_BYTES)) {
        struct jpc_member *slot = JPC_NEW(program, struct jpc_member, .type = arguments[i]->type,
                                          .offset = offset, .is_nested = true);
        JPC_PUSH(program, before, jpc_store(program, jpc_part(program, slots, slot), arguments[i]));
    }
    return jpc_after(program, before, jpc_value(program, slots));
}

static struct jpc_expression *finish(struct jpc_program *program, const struct jpc_type *result,
                                     struct jpc_expression *callee, struct jpc_expressions arguments)
{
    if (!jpc_is_complete(result) && result->kind != JPC_VOID)
        jpc_fail(program, "the function's result, a '%s', is not defined here",
                 jpc_type_name(program, result));
    struct jpc_expressions operands = {0};
    JPC_PUSH(program, operands, callee);
    for (size_t i = 0; i < arguments.count; i++)
        JPC_PUSH(program, operands, arguments.items[i]);
    struct jpc_expression *call = jpc_node(program, JPC_CALL, result, operands.items, operands.count);
    JPC_RELEASE(program, operands);
    return call;
}

static struct jpc_expression *call_opaque(struct jpc_program *program, struct jpc_expression *callee,
                                          struct jpc_expressions arguments)
{
    const struct jpc_opaque *opaque = callee->type->opaque;
    check_count(program, NULL, opaque->operand_count, false, arguments.count);
    const struct jpc_type *first = arguments.items[0]->type;
    for (size_t i = 0; i < arguments.count; i++)
        arguments.items[i] = jpc_convert(program, arguments.items[i],
                                         opaque->operands ? opaque->operands[i] : first, "the operand");
    return finish(program, opaque->result ? opaque->result : first, callee, arguments);
}

/* A provided function with no prototype is a template, which takes scalars as they are. If its result is
 * inferred, that is the type of its first argument, or what that points to. */
static struct jpc_expression *call_template(struct jpc_program *program, struct jpc_expression *callee,
                                            struct jpc_expressions arguments)
{
    const struct jpc_type *result = callee->type->target->target;
    check_count(program, jpc_callee(callee), 1, true, arguments.count);
    for (size_t i = 0; i < arguments.count; i++)
        if (!jpc_is_scalar(arguments.items[i]->type))
            jpc_fail_at(program, arguments.items[i]->location, "%s cannot take a '%s'",
                        title_of(program, jpc_callee(callee)),
                        jpc_type_name(program, arguments.items[i]->type));
    const struct jpc_type *first = arguments.items[0]->type;
    if (result->kind == JPC_INFERRED)
        result = first->kind == JPC_POINTER ? jpc_unqualified(first->target) : first;
    return finish(program, result, callee, arguments);
}

/* With no prototype, a function is taken to have the parameters that its arguments suggest. */
static struct jpc_expression *with_prototype(struct jpc_program *program, struct jpc_expression *callee,
                                             struct jpc_expressions arguments)
{
    struct jpc_prototype *prototype = jpc_allocate(program, sizeof *prototype);
    for (size_t i = 0; i < arguments.count; i++)
        JPC_PUSH(
            program, prototype->parameters,
            JPC_NEW(program, struct jpc_symbol, .type = promote_argument(program, arguments.items[i])->type));
    const struct jpc_type *type = jpc_derive(program, (struct jpc_type){JPC_FUNCTION, .prototype = prototype},
                                             callee->type->target->target);
    return jpc_cast(program, callee, jpc_pointer_to(program, type));
}

static void refuse_abs_of_float(struct jpc_program *program, const struct jpc_symbol *function,
                                const struct jpc_expression *argument)
{
    if (function && function->scope == program->library && !jpc_is_integer(argument->type) &&
        jpc_is_arithmetic(argument->type) &&
        jpc_is_among(function->name->text, function->name->length, " abs labs llabs imaxabs "))
        jpc_fail(program, "'%s' takes an integer, and would drop this number's fraction; write %s",
                 function->name->text,
                 argument->type->kind == JPC_COMPLEX ? "cabs"
                 : argument->type->kind > JPC_FLOAT  ? "fabs"
                                                     : "fabsf");
}

struct jpc_expression *jpc_call(struct jpc_program *program, struct jpc_expression *callee,
                                struct jpc_expressions arguments)
{
    callee = jpc_value(program, callee);
    for (size_t i = 0; i < arguments.count; i++)
        arguments.items[i] = jpc_value(program, arguments.items[i]);
    if (callee->type->opaque && callee->type->opaque->operand_count)
        return call_opaque(program, callee, arguments);
    if (callee->type->kind != JPC_POINTER || callee->type->target->kind != JPC_FUNCTION)
        jpc_fail(program, "this is a '%s', and no function", jpc_type_name(program, callee->type));
    struct jpc_symbol *function = jpc_callee(callee);
    if (function && function->scope == program->library && function->name == jpc_name(program, "abort"))
        return jpc_failure(program, "abort was called");
    const struct jpc_prototype *prototype = callee->type->target->prototype;
    bool is_provided = function && function->is_provided;
    if (prototype->is_unspecified && is_provided)
        return call_template(program, callee, arguments);
    if (prototype->is_unspecified)
        callee = with_prototype(program, callee, arguments);
    else
        check_count(program, function, prototype->parameters.count, prototype->is_variadic, arguments.count);
    if (prototype->is_generic && function && function->is_defined)
        callee = jpc_value(program, jpc_refer_to(program, jpc_instantiate(program, function, arguments)));

    prototype = callee->type->target->prototype;
    size_t named = prototype->parameters.count;
    if (named)
        refuse_abs_of_float(program, function, arguments.items[0]);
    for (size_t i = 0; i < arguments.count; i++)
        arguments.items[i] = i < named ? jpc_convert(program, arguments.items[i],
                                                     prototype->parameters.items[i]->type, "the argument")
                                       : promote_argument(program, arguments.items[i]);
    if (prototype->is_variadic && !is_provided) {
        struct jpc_expression *rest =
            pack(program, arguments.count > named ? arguments.items + named : NULL, arguments.count - named);
        arguments.count = named;
        JPC_PUSH(program, arguments, rest);
    }
    return finish(program, callee->type->target->target, callee, arguments);
}

struct jpc_expression *jpc_call_library(struct jpc_program *program, const char *name,
                                        struct jpc_expression **arguments, size_t count)
{
    struct jpc_symbol *function = jpc_library_symbol(program, jpc_name(program, name));
    return jpc_call(program, jpc_refer_to(program, function), (struct jpc_expressions){arguments, count, 0});
}
