/* Sizes on the device: what all algorithms share. Each family tests its other sizes and its own paths. */
#include "t/harness/harness.h"

TEST_ALGORITHMS(does_what_it_would_with_n_as_the_count, SPREAD | ON_COMPILERS)
{
    if (row->traits & USES_N)
        skip_test("its family has a test of its own");
    const size_t capacities[] = {many(4), 300};
    for (size_t i = 0; i < COUNT(capacities); i++) {
        size_t capacity = capacities[i], out_count = output_count(row, capacity);
        FOR_COUNTS (count, capacity) {
            const uint32_t *items = random_items(JP_U32, count);
            uint32_t *expected = unwritten(JP_U32, out_count);
            apply_reference(row, items, expected, count);
            jp_view out = output(JP_U32, out_count);
            MUST(row->call(counted_input(JP_U32, items, count, capacity), out, capacity));
            check_array(text("%zu of %zu", count, capacity), out, expected, SIZE_MAX);
        }
    }
}
