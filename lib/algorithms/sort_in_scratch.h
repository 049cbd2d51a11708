/* A stable radix sort of numbers into an algorithm's scratch, between its own launches. */
#ifndef JPI_SORT_IN_SCRATCH_H
#define JPI_SORT_IN_SCRATCH_H

#include "lib/call/call.h"

struct jpi_sort_in_scratch {
    /* The algorithm sets these. Only the addresses of arrays may change once the sort is planned. */
    jp_view keys, values;
    enum jp_number key_number, value_number;
    uint64_t n; /* 0 only loads the kernels */
    unsigned begin_bit, end_bit;
    bool is_counted; /* n is then the capacity */
    uint64_t count;  /* in that case, the address of a uint64_t, which may come with the launch */

    size_t keys_at, values_at, own_at; /* in scratch */
    uint64_t sorted_keys, sorted_values;
};

/* Before jpi_prepare, and once the call's arguments are checked. */
void jpi_plan_sort_in_scratch(struct jpi_call *call, struct jpi_sort_in_scratch *sort);
/* Sets the addresses of the results. */
void jpi_launch_sort_in_scratch(struct jpi_call *call, struct jpi_sort_in_scratch *sort);

#endif
