#include "harness.h"

const jp_type *operand_type(struct operation operation)
{
    if (operation.interval_bytes > 1024)
        skip_if_light();
    return operation.op ? operation.number : interval_type(operation.interval_bytes);
}

struct operands random_operands_of(struct operation operation, size_t n)
{
    const jp_type *type = operand_type(operation);
    const char *op = operation.op;
    struct operands operands = {operation, type, op ? random_operands(type, n, op) : unit_intervals(type, n),
                                .combine = op ? jp_builtin_op(op) : join_intervals(), .init = JP_NONE};
    operands.in = input(type, operands.items, n);
    if (operation.with_init) {
        operands.first = op ? random_operands(type, 1, op) : opening_interval(type);
        operands.init = op ? jp_constant(operands.first, type) : input(type, operands.first, 1);
    }
    return operands;
}

/* Copies `count` of the span's running totals, as running_totals numbers them, starting at `from`. */
static void copy_totals(const struct operands *operands, struct span span, size_t from, size_t count,
                        void *out)
{
    const jp_type *type = operands->type;
    if (operands->operation.op) {
        size_t deferred = deferred_count();
        void *totals = running_totals(type, item_at(type, operands->items, span.begin), span.end - span.begin,
                                      operands->operation.op, operands->first);
        memcpy(out, item_at(type, totals, from), count * type->size);
        run_deferred(deferred);
        return;
    }
    for (size_t i = 0; i < count; i++)
        if (from + i > 0)
            set_interval(type, item_at(type, out, i), span.begin, span.begin + from + i, operands->first);
        else if (operands->first)
            memcpy(out, operands->first, type->size);
}

void reduce_spans(const struct operands *operands, struct layout layout, void *out)
{
    for (size_t s = 0; s < layout.count; s++) {
        struct span span = layout.spans[s];
        copy_totals(operands, span, span.end - span.begin, 1, item_at(operands->type, out, s));
    }
}

void scan_spans(const struct operands *operands, struct layout layout, bool inclusive, void *out)
{
    for (size_t s = 0; s < layout.count; s++) {
        struct span span = layout.spans[s];
        copy_totals(operands, span, inclusive, span.end - span.begin,
                    item_at(operands->type, out, span.begin));
    }
}

bool is_repeat_due(struct repeats *repeats, const char *where, jp_view out)
{
    if (repeats->done == 1)
        repeats->first = contents(out);
    else if (repeats->done > 1)
        check_array(where, out, repeats->first, SIZE_MAX);
    erase(out);
    dirty_scratch_again();
    return repeats->done++ < heavy_or(20, 3);
}
