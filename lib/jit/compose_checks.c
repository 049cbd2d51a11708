/* What only the compiler can tell: whether the user's types and functions are what the call says. */
#include "lib/jit/source.h"
#include "lib/jit/types.h"

static struct jpi_part type_error(enum jpi_finding finding)
{
    return (struct jpi_part){.status = JP_ERROR_TYPE, .finding = finding};
}

void jpi_check_type(struct jpi_source *source, const struct jpi_type *type)
{
    struct jpi_alias alias = jpi_type_alias(source, type);
    jpi_begin_part(source, type_error(JPI_FINDS_LAYOUT),
                   "type '%s' has size %zu and alignment %zu on the host", JPI_NAME(type), type->size,
                   type->align);
    jpi_print(&source->text, "static_assert(jp::check_layout<%s, %zu, %zu>::passed);", alias.text, type->size,
              type->align);
    jpi_begin_part(source, type_error(JPI_FINDS_NOTHING),
                   "type '%s' cannot be assigned; wrap an array in a struct, and drop const from members",
                   JPI_NAME(type));
    jpi_print(&source->text, "static_assert(jp::is_plain_item<%s>);", alias.text);
}

uint32_t jpi_lossless_targets(const struct jpi_type *type)
{
    uint32_t lossless = 0;
    for (int number = 0; number < JP_NOT_A_NUMBER; number++)
        lossless |= (uint32_t)jpi_converts(type, &jpi_numbers[number], JPI_KEEPING_RANGE) << number;
    return lossless;
}

static void check_parameter(struct jpi_source *source, const struct jpi_op *op, size_t index,
                            const struct jpi_type *given)
{
    jpi_begin_part(source, type_error(JPI_FINDS_NUMBER),
                   "%s: parameter %zu cannot take the %s that it is given", jpi_op_owner(op).text, index + 1,
                   JPI_NAME(given));
    jpi_print(&source->text,
              "static_assert(jp::check_parameter<%s_function::parameter<%zu>, %s, %u>::passed);",
              JPI_OP_ALIAS(source, op), index, JPI_TYPE_ALIAS(source, given), jpi_lossless_targets(given));
}

static void check_parameters(struct jpi_source *source, const struct jpi_op *op)
{
    size_t count = op->count + (op->state_kind != JPI_NO_STATE);
    jpi_begin_part(source, type_error(JPI_FINDS_COUNT), "%s is given %zu operand%s%s", jpi_op_owner(op).text,
                   op->count, op->count == 1 ? "" : "s", op->state ? " and its state" : "");
    jpi_print(&source->text, "static_assert(jp::check_count<%s_function::count, %zu>::passed);",
              JPI_OP_ALIAS(source, op), count);
    for (size_t i = 0; i < op->count; i++)
        check_parameter(source, op, i, op->operands[i]);
    if (op->state_kind == JPI_STATE_VALUE)
        check_parameter(source, op, op->count, op->state);
    if (op->state_kind != JPI_STATE_ARRAY)
        return;
    jpi_begin_part(source, type_error(JPI_FINDS_NOTHING),
                   "%s: the last parameter must point to the bound array's %s", jpi_op_owner(op).text,
                   JPI_NAME(op->state));
    jpi_print(&source->text,
              "static_assert(jp::check_array_parameter<%s_function::parameter<%zu>, %s>::passed);",
              JPI_OP_ALIAS(source, op), op->count, JPI_TYPE_ALIAS(source, op->state));
}

void jpi_check_op(struct jpi_source *source, const struct jpi_op *op)
{
    if (op->kind == JPI_OP_FUNCTION)
        check_parameters(source, op);
    if (op->for_effects)
        return;
    const struct jpi_type *wanted = op->negated ? JPI_NUMBER(BOOL) : op->result;
    jpi_begin_part(source, type_error(JPI_FINDS_NUMBER), "%s: its result does not convert to %s",
                   jpi_op_owner(op).text, JPI_NAME(wanted));
    jpi_print(&source->text, "static_assert(jp::check_result<%s_function::result, %s>::passed);",
              JPI_OP_ALIAS(source, op), JPI_TYPE_ALIAS(source, wanted));
}

/* Defines jp_membersN, by which a zip reaches its struct's members. */
void jpi_check_zip(struct jpi_source *source, const struct jpi_view *zip, const char *argument, size_t serial)
{
    struct jpi_buffer names = {0};
    for (size_t i = 0; i < zip->count; i++)
        jpi_print(&names, "%sf%zu", i ? ", " : "", i);
    jpi_begin_part(source, type_error(JPI_FINDS_NOTHING),
                   "%s: jp_zip has %zu field%s, but %s is no struct of as many members", argument, zip->count,
                   zip->count == 1 ? "" : "s", JPI_NAME(zip->type));
    jpi_print(&source->text,
              "struct jp_members%1$zu { using item = %2$s; template <unsigned N> JP_DEVICE static auto "
              "get(const item &whole) "
              "{ auto [%3$s] = whole; return jp::nth<N>(%3$s); } };",
              serial, JPI_TYPE_ALIAS(source, zip->type), jpi_string(&names));
    source->text.failed |= names.failed;
    jpi_buffer_free(&names);

    for (size_t i = 0; i < zip->count; i++) {
        jpi_begin_part(source, type_error(JPI_FINDS_NUMBER),
                       "%s: member %zu of %s must be %s, as jp_zip's field is", argument, i + 1,
                       JPI_NAME(zip->type), JPI_NAME(zip->parts[i]->type));
        jpi_print(&source->text,
                  "static_assert(jp::check_member<jp::member<jp_members%zu, %zu>, %s>::passed);", serial, i,
                  JPI_TYPE_ALIAS(source, zip->parts[i]->type));
    }
}
