/* Large radix sorts that the sample sort does not take, whose passes the device chooses from the keys. */
#include "t/harness/sorting.h"

/* The bits that vary. */
static const uint64_t masks[] = {UINT64_MAX, 0, 0xff00, 0xff0000000000ffff, UINT64_MAX >> 8, 0xff00ff00ff00};

static uint64_t *masked_keys(uint64_t mask, size_t n)
{
    uint64_t *keys = random_items(JP_U64, n);
    for (size_t i = 0; i < n; i++)
        keys[i] = (keys[i] & mask) | (0x8123456789abcdef & ~mask);
    return keys;
}

static void check_masks(const struct order *order, const jp_type *value)
{
    MUST(jp_set_config(ctx, "radix_sort", "planning_threshold", 1));
    for (size_t i = 0; i < COUNT(masks) && !has_failed(); i++) {
        size_t deferred = deferred_count(), n = many(8) + random_below(1000);
        check_sorting(order, masked_keys(masks[i], n), value, n, NULL,
                      value ? any_places() : (int)random_below(2));
        run_deferred(deferred);
    }
}

TEST(leaves_out_digits_beside_large_values, SPREAD & ~ON_CPU)
{
    struct order order = by_number(JP_U64, false);
    check_masks(&order, blob_type(24, 8));
}

TEST(leaves_out_digits_of_a_bit_range, SPREAD & ~ON_CPU)
{
    struct order order = by_bits(JP_U64, 3, 41, false);
    check_masks(&order, NULL);
}

TEST(leaves_out_digits_on_the_way_to_any_view, SPREAD & ~ON_CPU)
{
    MUST(jp_set_config(ctx, "radix_sort", "planning_threshold", 1));
    size_t n = many(16);
    uint64_t *keys = masked_keys(masks[COUNT(masks) - 1], 2 * n);
    jp_view out = output(JP_U128, n);
    MUST(jp_sort(ctx, jp_reverse(input(JP_U128, keys, n), n), jp_reverse(out, n), n, JP_GREATER));
    EXPECT(out, gathered(JP_U128, keys, sorting_order(JP_U128, keys, n, false), n));
}
