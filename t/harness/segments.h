/* Random segments of n items: on the device as a call takes them, and on the host for a reference. */
#ifndef HARNESS_SEGMENTS_H
#define HARNESS_SEGMENTS_H

#include <jitprim.h>

/* How long segments or runs are. The first two are never empty. */
enum shape { SINGLES, ONE_WHOLE, TINY, AROUND_A_WAVE, POWER_LAW, FEW_HUGE, MOSTLY_EMPTY, SHAPE_COUNT };

/* Each round frees what it made, and is named in a failure's message. */
#define FOR_SHAPES(shape) for (enum shape shape = start_shapes(); next_shape(&shape);)
enum shape start_shapes(void);
bool next_shape(enum shape *shape);
const char *describe_shape(void);
enum shape any_shape(void);

struct layout {
    jp_segments segments;
    size_t count;
    struct span {
        size_t begin, end; /* cut to the n items; equal if the segment is empty */
    } * spans;
};

/* In these, `type` is that of the offsets or flags, and must hold n. */
typedef struct layout make_layout(const jp_type *type, size_t n, enum shape shape);
make_layout random_offsets;    /* which may leave out items at both ends */
make_layout random_ranges;     /* with gaps between them, in any order */
make_layout random_fixed;      /* which may leave out items at the end */
make_layout random_head_flags; /* of any value but zero; the first item's may be zero */
make_layout wild_ranges;       /* disjoint, but some run backwards, or past 0 or n as far as `type` goes */
make_layout bad_offsets;       /* some decrease, or lie past 0 or n, so that segments overlap */

struct layout even_offsets(const jp_type *type, size_t n, size_t first, size_t length); /* the last is cut */
struct layout short_and_long_offsets(const jp_type *type,
                                     size_t n); /* a few items each, or rarely thousands */
/* Copies of the first half, with an empty segment between each two, and last the second half. */
struct layout repeating_offsets(const jp_type *type, size_t n, size_t copies);

/* Segments that cover all n items, for a test to make its own keys or offsets from. No `segments`. */
struct layout random_spans(size_t n, enum shape shape);
struct layout random_runs(size_t n, enum shape shape);  /* none is empty */
struct layout first_runs(struct layout runs, size_t n); /* of the first n items; it cuts the spans in place */

#endif
