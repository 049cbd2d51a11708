#include "lib/algorithms/top_k/selection.h"

#include "lib/algorithms/ordering.h"
#include "lib/algorithms/tiles.h"
#include "lib/src_templates/device/top_k_interface.h"

/* The items are entries, which must fit in 48 KiB of shared memory. */
static const struct jpi_tuning tunings[] = {
    [JPI_AMD] = {256, 144, 1, 9, 1},
    [JPI_NVIDIA] = {256, 144, 1, 9, 3},
    [JPI_FIBERS] = {128, 160, 1, 5, 1},
};

enum { LARGEST_HELD_KEY = 16, LARGEST_ZIPPED = 128 };

struct column {
    const struct jpi_view *in, *out;
};

/* Gives the input in the output's type. */
static struct column read_column(struct jpi_call *call, struct jpi_selection_keys how, const jp_view *in,
                                 const jp_view *out, enum jpi_conversion conversion)
{
    const struct jpi_view *input = jpi_read_view(call, how.in_name, in, call->n, how.in_use);
    const struct jpi_view *output = jpi_read_view(call, how.out_name, out, how.out_count, how.out_use);
    jpi_require_conversion(call, how.in_name, input->type, output->type, conversion);
    return (struct column){jpi_input_as(call, input, output->type), output};
}

static const struct jpi_view *new_view(struct jpi_call *call, struct jpi_view view)
{
    view.parts = view.count ? jpi_keep_node(call, view.parts, view.count * sizeof *view.parts) : NULL;
    const struct jpi_view *kept = jpi_keep_node(call, &view, sizeof view);
    return kept ? kept : &jpi_no_view;
}

static struct column zipped(struct jpi_call *call, struct column first, struct column second)
{
    const struct jpi_type *type =
        jpi_tuple(call, (const struct jpi_type *[]){first.out->type, second.out->type}, 2);
    struct jpi_view in = {JPI_VIEW_ZIP, .type = type,
                          .parts = (const struct jpi_view *[]){first.in, second.in}, 2},
                    out = {JPI_VIEW_ZIP_OUTPUT, .type = type,
                           .parts = (const struct jpi_view *[]){first.out, second.out}, 2};
    return (struct column){new_view(call, in), new_view(call, out)};
}

/* An entry then holds a comparator's keys, so that no comparison looks anything up. The items go as values.
 */
static const struct jpi_op *select_by_joined_keys(struct jpi_call *call, struct column *keys,
                                                  struct column *values,
                                                  const struct jpi_keyed_ordering *ordering)
{
    const struct jpi_op *joined = jpi_joined_keys(ordering);
    const struct jpi_type *type = joined->key_bytes == sizeof(uint32_t) ? JPI_NUMBER(U32) : JPI_NUMBER(U64);
    *values = values->out == &jpi_no_view ? *keys : zipped(call, *keys, *values);
    keys->in = new_view(call, (struct jpi_view){JPI_VIEW_MAP, 0, type, joined, &keys->in, 1});
    keys->out = new_view(call, (struct jpi_view){JPI_VIEW_DISCARD, .type = type});
    return jpi_read_ordering(call, &JP_LESS, type, type);
}

struct jpi_selection jpi_pass_selection(struct jpi_call *call, struct jpi_selection_keys how,
                                        const jp_view *given_keys, const jp_view *given_values,
                                        const jp_view *out_keys, const jp_view *out_values, const jp_op *less)
{
    struct column keys = read_column(call, how, given_keys, out_keys, JPI_EXACTLY),
                  values = {&jpi_no_view, &jpi_no_view};
    if (!jpi_is_none(given_values) || !jpi_is_none(out_values)) {
        how.in_name = "values";
        how.out_name = "out_values";
        values = read_column(call, how, given_values, out_values, JPI_KEEPING_RANGE);
    }
    jpi_pass_counts(call, "counts");
    struct jpi_selection selection = {.given_out_keys = keys.out, .given_out_values = values.out};
    const struct jpi_type *key = keys.out->type;
    struct jpi_keyed_ordering ordering = jpi_find_keys(call, jpi_read_ordering(call, less, key, key));
    if (ordering.keys == JPI_COMPARATOR_KEYS && how.in_use == JPI_READ &&
        (key->size > LARGEST_HELD_KEY || ordering.is_costly) &&
        (values.out == &jpi_no_view || key->size + values.out->type->size <= LARGEST_ZIPPED))
        ordering.less = select_by_joined_keys(call, &keys, &values, &ordering);
    jpi_pass_view(call, "keys", keys.in);
    jpi_pass_view(call, "out_keys", keys.out);
    jpi_pass_view(call, "values", values.in);
    jpi_pass_view(call, "out_values", values.out);
    jpi_pass_op(call, "less", ordering.less);
    jpi_check_overlap(call);

    selection.out_keys = keys.out;
    selection.out_values = values.out;
    selection.holds_keys = keys.out->type->size <= LARGEST_HELD_KEY;
    selection.orders_numbers = ordering.keys == JPI_NUMBER_KEYS || keys.out != selection.given_out_keys;
    selection.descending = ordering.less->kind == JPI_OP_GREATER;
    return selection;
}

void jpi_set_selecting_block(struct jpi_call *call, struct jpi_selection *selection)
{
    const struct jpi_type *held = selection->holds_keys ? selection->out_keys->type : JPI_NUMBER(U8);
    struct jpi_tuning tuning = tunings[call->target->platform];
    selection->entry_size =
        jpi_round_up(jpi_round_up(held->size, sizeof(uint32_t)) + sizeof(uint64_t), held->align);
    selection->threads = tuning.threads;
    selection->thread_entries = jpi_thread_items(tuning, selection->entry_size) | 1;
    selection->capacity = (uint64_t)selection->threads * selection->thread_entries;
    selection->resident = selection->holds_keys ? tuning.resident : 1;
    jpi_set_block(call, tuning.threads, selection->resident);
    JPI_PASS_SETTINGS(call, entries, .holds_keys = selection->holds_keys,
                      .entry_bytes = selection->entry_size, .select_items = selection->thread_entries);
}
