/* Items of any type that carry a tag from 0 to 3, for predicates and `equal` to look at. */
#ifndef HARNESS_TAGS_H
#define HARNESS_TAGS_H

#include "segments.h"

/* A table's type: a built-in one, or else a blob. */
struct item_type {
    const jp_type *builtin;
    size_t bytes, align;
};
// clang-format off
#define OF(type) {.builtin = JP_##type}
#define BLOB(size, alignment) {.bytes = (size), .align = (alignment)}
// clang-format on
const jp_type *type_of(struct item_type item); /* NULL if it is all zero */

void *tagged_items(const jp_type *type, const uint8_t *tags, size_t n); /* otherwise random */
/* A condition on the tag `a`. It fails the test if it is given an item without a tag. */
jp_op tag_predicate(const char *condition);

struct keys {
    struct layout runs;
    void *items;
    jp_op equal;
};
/* For JP_EQUAL, neighbouring runs differ in one bit, and floats have NaNs and both zeros. Otherwise `equal`
 * holds only of neighbours, and only one way round. */
struct keys random_keys(const jp_type *type, size_t n, enum shape shape, bool builtin_equal);

#endif
