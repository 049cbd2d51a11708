/* Plain C, shared with the host library: the CPU's sorts. */
#pragma once

#include "../device/sort_columns_interface.h"

enum {
    JP_CPU_SORT_BUCKETS = 256,
    JP_CPU_SORT_LEAST_SHARE_BYTES = 1 << 16, /* of the items that one task counts and scatters */
    JP_CPU_SORT_MOST_SHARES = 256
};

JP_SETTINGS(cpu_sort, segmented, has_bit_range);

JP_KERNEL_ARGS(sort_ranges)
{
    jp_u64 n, segments;
    unsigned begin_bit, end_bit;
    /* `home` takes the result, and is in scratch where the output is no array. */
    struct jp_places input, spare, home;
    jp_device_address notes; /* a byte for each of the first `noted` items; others find their buckets twice */
    jp_u64 noted;
    jp_device_address starts; /* a u64 for each bucket of each share, and of one more */
    unsigned starts_in_spare; /* since an input lies under the other column's output */
    unsigned home_buffer;     /* of a double buffer that is no arrays */
};
