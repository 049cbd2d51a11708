/* Plain C, shared with the host library. In a merge sort's tile that is not full, a thread takes one of 5, 9,
 * 13
 * ... items. Its unrolled loops can end after each of those. */
#pragma once

enum { JP_LEAST_THREAD_ITEMS = 5, JP_THREAD_ITEMS_STEP = 4 };

#define JP_IS_THREAD_ITEMS(count) \
    ((count) >= JP_LEAST_THREAD_ITEMS && ((count)-JP_LEAST_THREAD_ITEMS) % JP_THREAD_ITEMS_STEP == 0)
