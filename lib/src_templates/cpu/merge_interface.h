/* Plain C, shared with the host library: the CPU's merges and set operations. */
#pragma once

#include "../device/kernel_interface.h"
#include "../thread/pages_interface.h"

enum { JP_LEAST_PAGE_BYTES = 64 << 10 };

/* For a merge in place of n items. It never falls as n grows. */
JP_FOR_BOTH jp_u64 jp_page_items(jp_u64 n, jp_u64 size)
{
    jp_u64 needed = n / JP_MOST_PAGES + 1, least = JP_LEAST_PAGE_BYTES / size;
    return needed > least ? needed : least;
}

JP_KERNEL_ARGS(merge_pieces)
{
    jp_u64 na, nb;
};

JP_KERNEL_ARGS(merge_by_pages)
{
    jp_u64 na, n;
    jp_device_address spare;
    jp_u64 spare_items; /* n, or more than JP_LAGGING_PAGES pages */
};

JP_KERNEL_ARGS(combine_pieces)
{
    jp_u64 na, nb, keeps;
};
