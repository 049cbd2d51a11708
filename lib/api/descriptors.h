/* What jp_op, jp_view and jp_segments hold. Programs embed their sizes, but never their contents. */
#ifndef JPI_DESCRIPTORS_H
#define JPI_DESCRIPTORS_H

#include "jitprim.h"
#include "lib/jit/description.h"

enum { JPI_DEEPEST_TYPE = 64, JPI_DEEPEST_VIEW = 32, JPI_MOST_VIEWS = 1024 /* in one */ };

struct __attribute__((packed)) jpi_op_record {
    uint8_t kind, negated, state_kind;
    const char *name, *source;
    const jp_type *const *uses;
    const void *state;
    const jp_type *state_type;
};

struct jpi_op_record jpi_op_record_of(const jp_op *op);

/* A view is a tape of records, each before those of the views inside it. A record takes only as many of these
 * fields as its kind needs. */
struct __attribute__((packed, may_alias)) jpi_view_record {
    uint8_t kind, count;
    union __attribute__((packed)) {
        const jp_type *type;
        uint64_t length; /* of a reversed view, or of a transposed one's columns */
        const jp_view *borrowed;
    };
    union __attribute__((packed)) {
        struct __attribute__((packed)) {
            uint64_t address; /* or the first of a count */
            int64_t stride;
        };
        uint64_t columns;
        struct jpi_op_record op;
    };
};

/* In place of a tape's size, where a constructor could not do its job. None is 0, so that what a constructor
 * gives never looks left out. */
enum jpi_view_fault {
    JPI_VIEW_UNSET = 0x1000,
    JPI_VIEW_NO_PARTS,
    JPI_VIEW_BORROWS_NULL,
    JPI_VIEW_TOO_MANY_PARTS,
    JPI_VIEW_OUT_OF_ROOM
};

struct jpi_tape {
    const unsigned char *next, *end;
    const struct jpi_tape *borrower; /* for those who follow jp_borrow */
};

bool jpi_tape_open(struct jpi_tape *tape, const jp_view *view, enum jpi_view_fault *fault);
const struct jpi_view_record *jpi_tape_read(struct jpi_tape *tape); /* NULL if it is damaged */

static inline bool jpi_tape_borrows_next(const struct jpi_tape *tape)
{
    return tape->next < tape->end && *tape->next == JPI_VIEW_BORROWED;
}

enum jpi_segments_kind { JPI_SEGMENTS_UNSET, JPI_OFFSETS, JPI_RANGES, JPI_FIXED, JPI_HEAD_FLAGS };

/* jp_counted_segments counts the second view: the ends of ranges, or else a stand-in. */
struct __attribute__((may_alias)) jpi_segments_record {
    uint64_t kind, count, length, spare[5];
    jp_view views[2];
};

static inline bool jpi_has_second_view(const struct jpi_segments_record *record)
{
    return record->kind == JPI_RANGES || record->views[1].private_[0];
}

/* JP_NOT_A_NUMBER for any but a built-in type, or a copy of one. */
enum jp_number jpi_number_of(const jp_type *type);
const jp_type *jpi_indexed_value_of(const jp_type *type, bool *is_indexed);

#endif
