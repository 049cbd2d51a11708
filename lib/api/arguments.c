#include "lib/api/arguments.h"

static jp_argument argument_from(struct jpi_argument_record record)
{
    jp_argument argument = {{0}};
    _Static_assert(sizeof record <= sizeof argument, "a record fits its descriptor");
    memcpy(&argument, &record, sizeof record);
    return argument;
}

jp_argument jp_value(const void *host_value, const jp_type *type)
{
    return argument_from(
        (struct jpi_argument_record){JPI_ARGUMENT_VALUE, 1, .view = jp_constant(host_value, type)});
}

/* A kernel may be given NULL, so that has no first item to check. */
jp_argument jp_pointer(const void *device, const jp_type *type)
{
    return argument_from(
        (struct jpi_argument_record){JPI_ARGUMENT_POINTER, device != NULL, .view = jp_array(device, type)});
}

jp_argument jp_input(jp_view view, size_t n)
{
    return argument_from((struct jpi_argument_record){JPI_ARGUMENT_INPUT, n, .view = view});
}

jp_argument jp_output(jp_view view, size_t n)
{
    return argument_from((struct jpi_argument_record){JPI_ARGUMENT_OUTPUT, n, .view = view});
}

jp_argument jp_operator(jp_op op, const jp_type *result, const jp_type *const *operands, size_t count)
{
    struct jpi_argument_record record = {JPI_ARGUMENT_OPERATOR, count, .op = op, .result = result};
    for (size_t i = 0; operands && i < count && i < JPI_MOST_OPERANDS; i++)
        record.operands[i] = operands[i];
    return argument_from(record);
}
