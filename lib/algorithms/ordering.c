#include "lib/algorithms/ordering.h"

const struct jpi_op *jpi_read_ordering(struct jpi_call *call, const jp_op *less, const struct jpi_type *left,
                                       const struct jpi_type *right)
{
    call->argument = "less";
    struct jpi_op_record record = jpi_op_record_of(less);
    if (record.kind > JPI_OP_DEFAULT && record.kind < JPI_OP_EXPRESSION && record.kind != JPI_OP_LESS &&
        record.kind != JPI_OP_GREATER)
        jpi_refuse(call, JP_ERROR_ARGUMENT,
                   "the built-in %s is no ordering; use JP_LESS, JP_GREATER, jp_expr or jp_function",
                   jpi_builtin_names[record.kind]);
    return jpi_read_op(call, record, JPI_OP_LESS, (const struct jpi_type *[]){left, right}, 2,
                       JPI_NUMBER(BOOL));
}
