/* Of the orders that one segment's customers placed before a day, the ten with the most revenue that had yet
 * to ship on that day. */
#ifndef QUERY_H
#define QUERY_H

#include <jitprim.h>

#include "tables.h"

enum { TOP = 10 };

JP_STRUCT(answer_row, {
    int64_t revenue; /* in hundredths of a cent */
    int32_t key, day, priority;
});

/* All that comes back to the host. */
struct answer {
    answer_row rows[TOP];
    uint32_t buyers, early_orders, open_orders, late_items, open_items, groups; /* what each step kept */
};

/* Every pointer is the device's. A step's output has room for all the rows of its table. */
struct query {
    jp_context *ctx;
    int32_t segment, day;
    void *block; /* holds the tables */
    struct tables tables;
    void *buyers, *early_orders, *open_orders, *late_items, *open_items, *their_orders, *groups,
        *group_orders, *revenues;
    struct answer *answer;
};

void check(jp_status status); /* exits on a failure */

/* Takes the device's memory, and loads the kernels. */
struct query prepare_query(jp_context *ctx, size_t customers, int32_t segment, int32_t day);
void queue_query(const struct query *query); /* never waits */
void print_answer(const struct query *query);
void free_query(const struct query *query);

#endif
