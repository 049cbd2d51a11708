#include "lib/algorithms/accumulate.h"

#include "lib/src_templates/device/tiles_interface.h"

const struct jpi_op *jpi_pass_accumulation(struct jpi_call *call, const char *in_name,
                                           const struct jpi_view *in, const struct jpi_view *out,
                                           const jp_op *combine, const struct jpi_view *init)
{
    jpi_require_conversion(call, in_name, in->type, out->type, JPI_KEEPING_RANGE);
    if (init)
        jpi_require_conversion(call, "init", init->type, out->type, JPI_KEEPING_RANGE);
    const struct jpi_op *op = jpi_read_combine(call, combine, out->type);
    jpi_pass_op(call, "combine", op);
    jpi_pass_view(call, "in", jpi_input_as(call, in, op->result));
    jpi_pass_view(call, "out", jpi_output_as(call, out, op->result));
    jpi_pass_view(call, "init", init ? jpi_input_as(call, init, op->result) : &jpi_no_view);
    jpi_check_overlap(call);
    return op;
}

const struct jpi_type *jpi_pass_scan(struct jpi_call *call, const struct jpi_view *in,
                                     const struct jpi_view *out, const jp_op *combine, const jp_view *init,
                                     bool exclusive)
{
    const struct jpi_view *start =
        jpi_is_none(init) ? NULL : jpi_read_view(call, "init", init, call->n > 0, JPI_READ);
    const struct jpi_op *op = jpi_pass_accumulation(call, "in", in, out, combine, start);
    call->argument = "init";
    if (exclusive && !start && jpi_is_snippet(op))
        jpi_refuse(call, JP_ERROR_ARGUMENT,
                   "an exclusive scan with the caller's operator needs one, not JP_NONE");
    JPI_PASS_SETTINGS(call, scan, .exclusive = exclusive);
    return op->result;
}
