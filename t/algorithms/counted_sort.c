/* Sorts whose sizes are on the device. The host picks a plan by the capacity, so each plan meets counts that it
 * would never be picked for. */
#include "t/harness/sorting.h"

static void *keys_for(const struct order *order, size_t n)
{
    return order->key == order->fields[0].type ? awkward_keys(order->key, n) : random_items(order->key, n);
}

/* From one tile to several portions of onesweep on the fibers. */
static void check_capacities(const struct order *order, const jp_type *value, size_t largest)
{
    for (size_t capacity = largest; capacity > 100; capacity /= 7)
        FOR_COUNTS (count, capacity)
            check_counted_sorting(order, keys_for(order, count), value, count, capacity, NULL,
                                  any_places());
}

static void check_far_below(const struct order *order, const jp_type *value, size_t capacity)
{
    for (size_t count = 0; count < many(4) && count < capacity; count = 8 * count + 1) {
        size_t deferred = deferred_count();
        check_counted_sorting(order, keys_for(order, count), value, count, capacity, NULL,
                              any_places());
        run_deferred(deferred);
    }
}

/* The sample sort has several levels at the large capacity. On a GPU it has one at the other, with the most
 * buckets. */
static void check_every_plan(const struct order *order, const jp_type *value, const char *family)
{
    size_t large = heavy_or(20000000, device.kind == ON_FIBERS ? 60000 : 200000);
    MUST(jp_set_config(ctx, family, "planning_threshold", 1 << 30));
    check_capacities(order, value, many(3));
    check_far_below(order, value, large);
    MUST(jp_set_config(ctx, family, "planning_threshold", 1));
    check_capacities(order, value, many(16));
    check_far_below(order, value, large);
    if (device.kind & (ON_EMULATOR | ON_GPU))
        check_far_below(order, value, 140000);
}

TEST(sorts_numbers, EVERYWHERE)
{
    struct order order = by_number(JP_U32, false);
    check_every_plan(&order, NULL, "radix_sort");
}

TEST(sorts_pairs_by_fields, SPREAD)
{
    struct order order = by_fields(blob_type(8, 4), (struct field[]){{JP_I8, 6}, {JP_F32, 0}}, 2);
    check_every_plan(&order, JP_U32, "radix_sort");
}

TEST(sorts_by_a_comparator, SPREAD)
{
    struct order order = by_top_byte();
    check_every_plan(&order, NULL, "merge_sort");
}

/* On the fibers, the largest capacity is one at which indices lose their lowest bits. */
TEST(sorts_extracted_keys, SPREAD)
{
    struct order order = by_fields(blob_type(32, 4), (struct field[]){{JP_I16, 30}}, 1);
    check_capacities(&order, NULL, many(16));
}

TEST(sorts_large_keys_by_index, SPREAD)
{
    struct order order = by_last_byte(40, 8);
    check_capacities(&order, JP_U8, many(40));
}

TEST(works_between_two_buffers, SPREAD)
{
    for (size_t capacity = 100; capacity < many(4); capacity *= 100) {
        FOR_COUNTS (count, capacity) {
            uint32_t *items[] = {random_items(JP_U32, capacity), random_items(JP_U32, capacity)};
            jp_view arrays[] = {input(JP_U32, items[0], capacity), input(JP_U32, items[1], capacity)};
            int first = (int)random_below(2), current = first;
            jp_view keys[] = {arrays[0], arrays[1]};
            keys[first] = jp_counted(keys[first], count_on_device(count));
            MUST(jp_radix_sort_buffers(ctx, keys, NULL, &current, capacity, NULL));
            const uint32_t *from = sorting_order(JP_U32, items[first], count, false);
            memcpy(items[current], gathered(JP_U32, items[first], from, count), count * sizeof(uint32_t));
            memcpy(items[!current], fetch(arrays[!current]), count * sizeof(uint32_t));
            EXPECT(arrays[0], items[0]);
            EXPECT(arrays[1], items[1]);
        }
    }
}

TEST(the_count_may_be_among_the_keys, SPREAD)
{
    struct order order = by_number(JP_U32, false);
    size_t capacity = many(4);
    uint32_t *keys = random_items(JP_U32, capacity), count = keys[0] = capacity / 2;
    keys[1] = 0;
    jp_view array = input(JP_U32, keys, capacity);
    MUST(jp_sort(ctx, jp_counted(array, array), array, capacity, JP_LESS));
    memcpy(keys, in_order(&order, keys, count), count * sizeof *keys);
    EXPECT(array, keys);
}

/* Each count of items meets one of segments. */
static void check_segments(const struct order *order, const jp_type *value, make_layout *make,
                           size_t capacity)
{
    FOR_SHAPES (shape) {
        struct layout all = make(JP_I32, capacity, shape);
        for (size_t round = 0, count; pick_count(&count, round, capacity); round++) {
            struct layout layout = all;
            pick_count(&layout.count, (round + shape) % 6, all.count);
            layout.segments = jp_counted_segments(all.segments, count_on_device(layout.count));
            check_counted_sorting(order, keys_for(order, count), value, count, capacity, &layout,
                                  any_places());
        }
    }
}

/* A short input's long segments are merged by ranks. */
TEST(sorts_segments_of_numbers, SPREAD)
{
    struct order order = by_number(JP_F32, true);
    check_segments(&order, JP_U32, random_offsets, many(32));
    check_segments(&order, JP_U32, random_offsets, many(8));
}

TEST(cuts_fixed_segments, ON_CPU | ON_FIBERS | ON_GPU)
{
    struct order order = by_top_byte();
    check_segments(&order, NULL, random_fixed, many(16));
}

TEST(leaves_gaps_among_large_items_unwritten, SPREAD)
{
    struct order order = by_last_byte(40, 8);
    check_segments(&order, NULL, random_ranges, many(40));
}

/* As after a run-length encoding, there is room for a segment to each item, and offsets past the count are
 * not there. */
TEST(sorts_a_few_of_many_segments, SPREAD)
{
    struct order order = by_top_byte();
    size_t n = many(8), capacity = heavy_or(n, 10 * n);
    FOR_SHAPES (shape) {
        struct layout layout = random_runs(n, shape);
        int32_t *offsets = room((layout.count + 1) * sizeof *offsets);
        for (size_t s = 0; s < layout.count; s++)
            offsets[s + 1] = (int32_t)layout.spans[s].end;
        layout.segments = jp_counted_segments(
            jp_offsets(partly_filled(JP_I32, offsets, layout.count + 1, capacity + 1), capacity),
            count_on_device(layout.count));
        check_sorting(&order, random_items(JP_U32, n), NULL, n, &layout, any_places());
    }
}
