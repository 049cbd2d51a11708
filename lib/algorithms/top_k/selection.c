#include "lib/algorithms/top_k/selection.h"

#include "lib/algorithms/ordering.h"
#include "lib/algorithms/tiles.h"
#include "lib/src_templates/device/top_k_interface.h"

/* The items are entries, which must fit in 48 KiB of shared memory. */
static const struct jpi_tuning tunings[] = {
    [JPI_AMD] = {256, 144, 1, 9, 1},
    [JPI_NVIDIA] = {256, 144, 1, 9, 3},
    [JPI_SERIAL] = {1, 1 << 16, 1, 2304, 1},
    [JPI_FIBERS] = {128, 160, 1, 5, 1},
};

enum { LARGEST_HELD_KEY = 16 };

/* Passes the input in the output's type, and gives the output. */
static const struct jpi_view *pass_column(struct jpi_call *call, const char *in_member,
                                          const char *out_member, struct jpi_selection_keys how,
                                          const jp_view *in, const jp_view *out,
                                          enum jpi_conversion conversion)
{
    const struct jpi_view *input = jpi_read_view(call, how.in_name, in, call->n, how.in_use);
    const struct jpi_view *output = jpi_read_view(call, how.out_name, out, how.out_count, how.out_use);
    jpi_require_conversion(call, how.in_name, input->type, output->type, conversion);
    jpi_pass_view(call, in_member, jpi_input_as(call, input, output->type));
    jpi_pass_view(call, out_member, output);
    return output;
}

struct jpi_selection jpi_pass_selection(struct jpi_call *call, struct jpi_selection_keys how,
                                        const jp_view *keys, const jp_view *values, const jp_view *out_keys,
                                        const jp_view *out_values, const jp_op *less)
{
    struct jpi_selection selection = {.out_values = &jpi_no_view};
    selection.out_keys = pass_column(call, "keys", "out_keys", how, keys, out_keys, JPI_EXACTLY);
    if (jpi_is_none(values) && jpi_is_none(out_values)) {
        jpi_pass_view(call, "values", &jpi_no_view);
        jpi_pass_view(call, "out_values", &jpi_no_view);
    } else {
        how.in_name = "values";
        how.out_name = "out_values";
        selection.out_values =
            pass_column(call, "values", "out_values", how, values, out_values, JPI_KEEPING_RANGE);
    }
    const struct jpi_type *key = selection.out_keys->type;
    const struct jpi_op *order = jpi_read_ordering(call, less, key, key);
    selection.orders_numbers = jpi_is_number_order(order);
    jpi_pass_op(call, "less", order);
    jpi_check_overlap(call);

    bool holds_keys = selection.holds_keys = key->size <= LARGEST_HELD_KEY;
    const struct jpi_type *held = holds_keys ? key : JPI_NUMBER(U8);
    struct jpi_tuning tuning = tunings[call->target->platform];
    selection.entry_size =
        jpi_round_up(jpi_round_up(held->size, sizeof(uint32_t)) + sizeof(uint64_t), held->align);
    selection.threads = tuning.threads;
    selection.thread_entries = jpi_thread_items(tuning, selection.entry_size) | 1;
    selection.capacity = (uint64_t)selection.threads * selection.thread_entries;
    selection.resident = holds_keys ? tuning.resident : 1;
    jpi_set_block(call, tuning.threads, selection.resident);
    JPI_PASS_SETTINGS(call, entries, .holds_keys = holds_keys, .entry_bytes = selection.entry_size,
                      .select_items = selection.thread_entries);
    return selection;
}
