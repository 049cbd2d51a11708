/* The type to give an operator's results, where the caller names none. */
#include "lib/c/result_type.h"
#include "lib/jit/composer.h"

static struct jpi_c_expression *literal_of(struct jpi_c_program *program, const struct jpi_type *type,
                                           const void *value)
{
    union {
        uint64_t integer;
        double parts[2];
    } number;
    if (type->kind != JPI_TYPE_NUMBER)
        return NULL;
    memcpy(&number, value, type->size);
    if (type == JPI_NUMBER(I64) || type == JPI_NUMBER(U64))
        return jpi_c_integer(program, jpi_c_integer_of_size(8, type == JPI_NUMBER(I64)), number.integer);
    if (type == JPI_NUMBER(F64))
        return jpi_c_real(program, JPI_C_TYPE(DOUBLE), number.parts[0]);
    if (type != JPI_NUMBER(C128))
        return NULL;
    return JPI_C_NODE(program, JPI_C_PAIR, jpi_c_complex_of(program, JPI_C_TYPE(DOUBLE)),
                      jpi_c_real(program, JPI_C_TYPE(DOUBLE), number.parts[0]),
                      jpi_c_real(program, JPI_C_TYPE(DOUBLE), number.parts[1]));
}

static const struct jpi_c_type *of_expression(struct jpi_composer *composer, const struct jpi_op *op,
                                              const struct jpi_c_symbol *function, const void *untyped_state)
{
    struct jpi_c_program *program = composer->program;
    struct jpi_c_expression *stand_ins[JPI_MOST_OPERANDS + 1] = {0};
    for (size_t i = 0; i < op->count + (op->state_kind == JPI_STATE_VALUE); i++) {
        const struct jpi_type *type = i < op->count ? op->operands[i] : op->state;
        if (jpi_is_short_float(type)) /* which the expression has as floats */
            stand_ins[i] = jpi_c_temporary(program, jpi_c_type(composer, type));
        else if (i == op->count && untyped_state)
            stand_ins[i] = literal_of(program, type, untyped_state);
    }
    return jpi_c_result_type(program, function, stand_ins);
}

static bool is_described_as(struct jpi_composer *composer, const struct jpi_c_type *found,
                            const struct jpi_type *type)
{
    return jpi_is_same_item(composer, found, jpi_c_type(composer, type));
}

const struct jpi_type *jpi_infer_result(struct jpi_composer *composer, const struct jpi_op *op,
                                        const void *untyped_state)
{
    const struct jpi_description *description = composer->source->description;
    const struct jpi_c_symbol *function = jpi_function_of(composer, op);
    const struct jpi_c_type *found = function->is_expression
                                         ? of_expression(composer, op, function, untyped_state)
                                         : function->type->target;
    if (found->kind == JPI_C_LONG_DOUBLE)
        return JPI_NUMBER(F64);
    for (size_t i = 0; i < JP_NOT_A_NUMBER; i++)
        if (is_described_as(composer, found, &jpi_numbers[i]))
            return &jpi_numbers[i];
    for (size_t i = 0; i < description->type_count; i++)
        if (is_described_as(composer, found, description->types[i]))
            return description->types[i];
    jpi_refuse_code(composer, JP_ERROR_TYPE, "%s gives '%s', which is none of the call's types",
                    jpi_op_owner(op).text, jpi_name_c_type(composer, found));
}
