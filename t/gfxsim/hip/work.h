/* An item in a stream or a graph. */
#ifndef GFXSIM_WORK_H
#define GFXSIM_WORK_H

#include "../launch/launch.h"

/* The point in a stream after this many of its items. */
struct mark {
    struct stream *stream;
    uint64_t count;
};

enum work_kind { WORK_LAUNCH, WORK_COPY, WORK_FILL, WORK_WAIT };

struct work {
    enum work_kind kind;
    union {
        struct launch launch;
        struct {
            uint64_t to, from, size;
            int byte;
        };
        struct mark awaited;
    };
    uint8_t *payload; /* owned: a launch's arguments, or the bytes of a copy that was staged */
    size_t payload_size;
    uint64_t ticket; /* rises with the time of queueing */
    struct work *next;
};

struct work_list {
    struct work *first, *last;
};

/* Takes over the payload. */
struct work *work_append(struct work_list *list, struct work work);
struct work work_copy(const struct work *work);
void work_drop_first(struct work_list *list);
void work_perform(const struct work *work);

#endif
