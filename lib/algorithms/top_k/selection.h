/* The host's side of device/selection.h and block/select.h. */
#ifndef JPI_SELECTION_H
#define JPI_SELECTION_H

#include "lib/call/call.h"

struct jpi_selection {
    const struct jpi_view *out_keys, *out_values; /* the values may be jpi_no_view */
    /* The caller's, which differ where a comparator's keys are selected in place of the items. */
    const struct jpi_view *given_out_keys, *given_out_values;
    bool holds_keys;     /* an entry has a copy of its key */
    bool orders_numbers; /* as a radix sort could */
    bool descending;

    /* From jpi_set_selecting_block. */
    unsigned threads, resident, thread_entries;
    uint64_t capacity; /* entries that a block sorts at once */
    size_t entry_size;
};

/* How a function names and uses its keys. */
struct jpi_selection_keys {
    const char *in_name, *out_name;
    enum jpi_use in_use, out_use;
    uint64_t out_count;
};

/* Reads and passes n keys and values, their outputs and the ordering. */
struct jpi_selection jpi_pass_selection(struct jpi_call *call, struct jpi_selection_keys how,
                                        const jp_view *keys, const jp_view *values, const jp_view *out_keys,
                                        const jp_view *out_values, const jp_op *less);
/* For a GPU. */
void jpi_set_selecting_block(struct jpi_call *call, struct jpi_selection *selection);

#endif
