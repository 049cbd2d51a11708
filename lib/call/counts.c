/* Sizes that are on the device. A call takes each jp_counted apart: its view is used as if it were plain, and
 * its count goes to the template in a list, with the others of the same size. */
#include "lib/call/call.h"

void jpi_add_count(struct jpi_call *call, const struct jpi_view *count)
{
    if (!jpi_is_integer(count->type))
        jpi_refuse(call, JP_ERROR_TYPE, "its count is %s, not an integer", JPI_NAME(count->type));
    if (jpi_has_room(call, call->waiting_counts < JPI_MOST_COUNTS))
        call->workspace->waiting_counts[call->waiting_counts++] =
            (struct jpi_waiting_count){call->argument, count};
    call->is_counted = true;
}

void jpi_add_count_in_memory(struct jpi_call *call, const struct jpi_view *view, uint64_t address)
{
    if (jpi_has_room(call, call->counts_in_memory < JPI_MOST_COUNTS))
        call->workspace->counts_in_memory[call->counts_in_memory++] =
            (struct jpi_count_in_memory){address, view->type->size, .at = view->at};
    call->description->root.reads_count = true;
}

bool jpi_pass_later_counts(struct jpi_call *call, const char *name, size_t kept)
{
    size_t count = call->waiting_counts - kept;
    if (count == 0) {
        jpi_pass_view(call, name, &jpi_no_view);
        return false;
    }
    const struct jpi_view *views[JPI_MOST_COUNTS];
    for (size_t i = 0; i < count; i++)
        views[i] = call->workspace->waiting_counts[kept + i].view;
    call->waiting_counts = kept;
    jpi_pass_view(call, name, jpi_list(call, views, count));
    return true;
}

bool jpi_pass_counts(struct jpi_call *call, const char *name)
{
    return jpi_pass_later_counts(call, name, 0);
}

static bool is_overwritten(const struct jpi_call *call, const struct jpi_count_in_memory *count)
{
    /* Nobody can tell where such an operator writes. */
    for (const struct jpi_op *op = call->description->root.last_op; op; op = op->previous)
        if (op->for_effects)
            return true;
    struct jpi_span span = {count->address, 0, count->size, 1};
    for (size_t i = 0; i < call->access_count; i++)
        if (call->workspace->accesses[i].use == JPI_WRITE &&
            jpi_spans_overlap(call->workspace->accesses[i].span, span))
            return true;
    return false;
}

void jpi_plan_counts(struct jpi_call *call)
{
    if (call->waiting_counts) {
        call->argument = call->workspace->waiting_counts[0].argument;
        jpi_refuse(call, JP_ERROR_ARGUMENT, "it cannot be counted, since it decides no size of this call");
    }
    /* The count may turn out to be 0. */
    for (size_t i = 0; i < call->result_count; i++)
        call->workspace->results[i].may_be_skipped = true;
    for (size_t i = 0; i < call->counts_in_memory; i++) {
        struct jpi_count_in_memory *count = &call->workspace->counts_in_memory[i];
        count->is_saved = call->ctx->reserving || is_overwritten(call, count);
        count->in_scratch = jpi_carve(call, count->is_saved, count->size);
    }
}
