/* The caps on the scratch of sorts and merges, at sizes that are only reserved. */
#include "t/harness/pretend.h"
#include "t/harness/sorting.h"

enum form { WHOLE, BY_KEY, SEGMENTED, RADIX, BUFFERS, IN_PLACE_MERGE };

static const struct cap {
    const char *name;
    enum form form;
    size_t key, value;
    double share; /* of the input's bytes */
} caps[] = {{"sort of 1 byte in segments", SEGMENTED, 1, 0, 1.1},
            {"sort of keys by index", WHOLE, 33, 0, 1.1},
            {"sort of items by a key", BY_KEY, 32, 0, 1.1},
            {"radix sort of values by index", RADIX, 4, 33, 1.1},
            {"radix sort between buffers", BUFFERS, 4, 0, 0.1},
            {"merge in place", IN_PLACE_MERGE, 32, 0, 0.1}};

static jp_status reserve(const struct cap *row, size_t n)
{
    struct order order = row->key == 4 ? by_bits(JP_U32, 0, 0, false) : by_last_byte(row->key, 1);
    jp_view keys = jp_array(NULL, order.key), values = jp_array(NULL, blob_type(row->value, 1));
    struct layout layout = {.segments = jp_offsets(jp_array(NULL, JP_U64), n)};
    if (row->form == BY_KEY)
        order.less = jp_expr("*(const double *)&a < *(const double *)&b");
    if (row->form == BUFFERS)
        return jp_radix_sort_buffers(ctx, (jp_view[]){keys, keys}, NULL, &(int){0}, n, NULL);
    if (row->form == IN_PLACE_MERGE)
        return jp_merge_in_place(ctx, keys, n / 2, n - n / 2, order.less);
    return run_sort(&order, keys, row->value ? &values : NULL, keys, &values, n,
                    row->form == SEGMENTED ? &layout : NULL);
}

TEST_EACH(scratch_grows_with_n_and_stays_under_its_cap, SPREAD, caps)
{
    start_pretending();
    for (size_t n = 1 << 16, before = 0; n <= (size_t)1 << 34; n += n / 7) {
        MUST(reserve(row, n));
        size_t held = jp_scratch_size(ctx);
        double input_bytes = (double)n * (double)(row->key + row->value);
        if (held < before || held == 0 || (double)held > row->share * input_bytes + (16 << 20))
            fail("%zu items take %zu bytes, %.3f of the input", n, held, (double)held / input_bytes);
        before = held;
        MUST(jp_trim_scratch(ctx));
    }
}

TEST(the_sample_sort_takes_at_most_a_byte_an_item, ON_CPU | ON_EMULATOR | ON_GPU)
{
    start_pretending();
    jp_view keys = jp_array(NULL, JP_U32);
    size_t tenths = device.kind == ON_CPU ? 54 : 50; /* the CPU's also takes the manual's 10% on top */
    for (size_t n = 1 << 10, before = 0; n <= (size_t)1 << 34; n += n / 7) {
        MUST(jp_sort(ctx, keys, keys, n, JP_LESS));
        size_t held = jp_scratch_size(ctx);
        if (held < before || held > tenths * n / 10 + (16 << 20))
            fail("%zu items take %zu bytes, and fewer took %zu", n, held, before);
        before = held;
        MUST(jp_trim_scratch(ctx));
    }
}
