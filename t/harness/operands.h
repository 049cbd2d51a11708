/* Items to combine in runs or segments, and what that should give. */
#ifndef HARNESS_OPERANDS_H
#define HARNESS_OPERANDS_H

#include "segments.h"

/* A table's entry: a built-in operator on a number, or else intervals of so many bytes. */
struct operation {
    const char *op;
    const jp_type *number;
    size_t interval_bytes;
    bool with_init;
};
// clang-format off
#define BUILTIN(op, type, with_init) {#op, JP_##type, 0, with_init}
#define INTERVALS(bytes, with_init) {NULL, NULL, bytes, with_init}
// clang-format on
const jp_type *operand_type(struct operation operation);

struct operands {
    struct operation operation;
    const jp_type *type;
    void *items, *first; /* the value of init, or NULL */
    jp_op combine;
    jp_view in, init;
};
struct operands random_operands_of(struct operation operation, size_t n);

/* These leave alone the items of `out` that a call should. `out` may be the operands' own items. */
void reduce_spans(const struct operands *operands, struct layout layout, void *out);
void scan_spans(const struct operands *operands, struct layout layout, bool inclusive, void *out);

/* Repeats a call on dirty scratch, which must write the same bits to the array `out` each time. */
#define REPEATS_ITS_BITS(call, out) \
    for (struct repeats repeats = {0}; is_repeat_due(&repeats, HERE, out);) \
    MUST(call)
struct repeats {
    size_t done;
    const void *first;
};
bool is_repeat_due(struct repeats *repeats, const char *where, jp_view out);

#endif
