/* jp_segmented_sort and jp_segmented_radix_sort. */
#include "t/harness/sorting.h"
#include "t/harness/vendor.h"

static void check_shapes(const struct order *order, const jp_type *value, make_layout *make, size_t n)
{
    FOR_SHAPES (shape) {
        struct layout layout = make(JP_I32, n, shape);
        check_sorting(order, random_items(order->key, n), value, n, &layout, any_places());
    }
}

TEST(sorts_segments_of_every_shape, EVERYWHERE)
{
    struct order order = by_top_byte();
    FOR_FEW_SIZES (n, 8)
        check_shapes(&order, NULL, random_offsets, n);
}

/* Lengths climb through those of a thread's items, of a tile and of a few passes. */
TEST(sorts_segments_of_every_length, EVERYWHERE)
{
    struct order order = by_top_byte();
    size_t n = many(2), count = 0;
    int32_t *offsets = room((n + 1) * sizeof *offsets);
    struct span *spans = room(n * sizeof *spans);
    for (size_t length = 0, end = 0; end + length <= n; length += 1 + length / 32 * 8) {
        spans[count] = (struct span){end, end + length};
        offsets[++count] = (int32_t)(end += length);
    }
    struct layout layout = {jp_offsets(input(JP_I32, offsets, count + 1), count), count, spans};
    check_sorting(&order, random_items(JP_U32, n), NULL, n, &layout, any_places());
}

static const struct {
    const char *name;
    const jp_type *type;
    bool descending;
} integers[] = {{"u32", JP_U32, false}, {"i16, descending", JP_I16, true}, {"i64", JP_I64, false}};

/* These alone take an unstable sort, whose padding must tie with the real keys at the end of their range. */
TEST_EACH(sorts_integers_with_no_values, ON_FIBERS | ON_GPU, integers)
{
    struct order order = by_number(row->type, row->descending);
    FOR_FEW_SIZES (n, 16) {
        FOR_SHAPES (shape) {
            struct layout layout = random_offsets(JP_I32, n, shape);
            check_sorting(&order, awkward_keys(row->type, n), NULL, n, &layout, any_places());
        }
    }
}

/* The lengths end at a negative one. */
static struct layout of_lengths(const int32_t *lengths)
{
    size_t count = 0;
    while (lengths[count] >= 0)
        count++;
    int32_t *offsets = room((count + 1) * sizeof *offsets);
    struct span *spans = room(count * sizeof *spans);
    offsets[0] = 0;
    for (size_t s = 0; s < count; s++) {
        offsets[s + 1] = offsets[s] + lengths[s];
        spans[s] = (struct span){offsets[s], offsets[s + 1]};
    }
    return (struct layout){jp_offsets(input(JP_I32, offsets, count + 1), count), count, spans};
}

enum key_spread { EVENLY, FEW_VALUES, NARROW, OUTLIERS, SMALL_KNOTS, LARGE_KNOTS, SPREADS };

/* Keys of 4 or 8 bytes, by their bits. Outliers ask for more passes. The keys of a knot differ only in their
 * last bits and are neighbours, which no sample sees: small knots are mended, and large ones are too much. */
static void *spread_keys(const jp_type *type, size_t n, enum key_spread spread)
{
    uint64_t *bits = random_items(JP_U64, n), last_byte = UINT64_C(0xff) << (64 - 8 * type->size);
    size_t knot = spread == SMALL_KNOTS ? 5 : 50;
    char *keys = room(n * type->size);
    for (size_t i = 0; i < n; i++) {
        uint64_t key = bits[i];
        if (spread == FEW_VALUES)
            key = bits[key % 7];
        else if (spread == NARROW || spread == OUTLIERS)
            key = bits[0] ^ (key & (spread == OUTLIERS && key % 50 == 0 ? last_byte << 20 : last_byte));
        else if (spread == SMALL_KNOTS || spread == LARGE_KNOTS)
            key = (bits[i / knot * knot] & ~last_byte) | (key & last_byte);
        key >>= 64 - 8 * type->size;
        memcpy(keys + i * type->size, &key, type->size);
    }
    return keys;
}

static const struct {
    const char *name;
    const jp_type *key, *value;
    bool descending;
} numbered[] = {{"f32 with u32", JP_F32, JP_U32, true}, {"u64", JP_U64, NULL, false}};

/* Tiles of one segment, of a long one's parts, and of several with padding between them. */
TEST_EACH(sorts_numbers_however_they_spread, ON_FIBERS | ON_EMULATOR | ON_GPU, numbered)
{
    struct order order = by_number(row->key, row->descending);
    if (device.kind == ON_FIBERS) /* whose tiles would be too small to share */
        MUST(jp_set_config(ctx, "segmented_sort", "items_per_thread", 11));
    struct span even[9];
    for (size_t s = 0; s < COUNT(even); s++)
        even[s] = (struct span){298 * s, 298 * (s + 1)};
    for (enum key_spread spread = EVENLY; spread < SPREADS; spread++) {
        struct layout layouts[] = {of_lengths((int32_t[]){200, 0, 333, 1, 257, 640, 3, 1024, 3500, 6001, -1}),
                                   {jp_fixed(298, COUNT(even)), COUNT(even), even}};
        for (size_t i = 0; i < COUNT(layouts); i++) {
            size_t n = layouts[i].spans[layouts[i].count - 1].end;
            check_sorting(&order, spread_keys(row->key, n, spread), row->value, n, &layouts[i], any_places());
        }
    }
}

/* As n grows, long segments of numbers are merged by ranks, by blocks that find their own cuts, and by
 * launches that find them first. */
TEST(merges_long_segments_of_numbers_in_every_way, ON_FIBERS | ON_EMULATOR | ON_GPU)
{
    struct order order = by_number(JP_F32, true);
    int32_t most = (int32_t)heavy_or(1000000, device.kind == ON_GPU ? 10000 : 1000);
    for (int32_t unit = 100; unit < most; unit *= 3) {
        struct layout layout = of_lengths((int32_t[]){unit, 7, 13 * unit + 1, 0, 4 * unit, -1});
        size_t n = layout.spans[layout.count - 1].end;
        check_sorting(&order, awkward_keys(JP_F32, n), JP_U32, n, &layout, any_places());
    }
}

/* One segment of n items switches from one kernel to the other at a tile's size. */
TEST(sorts_one_fixed_segment_at_every_size, SPREAD)
{
    struct order order = by_top_byte();
    FOR_SIZES (n, 8) {
        struct layout layout = {jp_fixed(n, 1), 1, &(struct span){0, n}};
        check_sorting(&order, random_items(JP_U32, n), JP_U16, n, &layout, any_places());
    }
    check_shapes(&order, JP_U16, random_fixed, many(16));
}

TEST(leaves_gaps_unwritten_and_cuts_wild_ranges, SPREAD)
{
    struct order order = by_number(JP_F32, true);
    check_shapes(&order, JP_U32, random_ranges, many(16));
    check_shapes(&order, JP_U32, wild_ranges, many(16));
}

TEST(moves_large_items_by_index, SPREAD)
{
    struct order small = by_top_byte(), large = by_last_byte(40, 8);
    check_shapes(&small, blob_type(36, 4), random_ranges, many(40));
    check_shapes(&large, JP_U8, random_offsets, many(40));
}

TEST(writes_through_views, SPREAD)
{
    struct order order = by_top_byte();
    size_t n = many(4);
    uint32_t *keys = random_items(JP_U32, n), *wanted = room(n * sizeof *wanted);
    int32_t ends[] = {0, 50, (int32_t)n / 10, (int32_t)n};
    for (size_t s = 0; s < 3; s++)
        for (uint32_t *from = stable_order(&order, keys + ends[s], ends[s + 1] - ends[s]), i = ends[s];
             i < (uint32_t)ends[s + 1]; i++)
            wanted[n - 1 - i] = ends[s] + *from++;
    jp_view indices = output(JP_U32, n);
    MUST(jp_segmented_sort(ctx, input(JP_U32, keys, n), jp_counting(0, JP_U32), jp_discard(JP_U32),
                           jp_reverse(indices, n), n, jp_offsets(input(JP_I32, ends, 4), 3), order.less));
    EXPECT(indices, wanted);
}

TEST(radix_sorts_by_bits, SPREAD)
{
    struct order order = by_bits(JP_F32, 0, 0, false);
    FOR_FEW_SIZES (n, 16) {
        struct layout layout = random_offsets(JP_I32, n, POWER_LAW);
        check_sorting(&order, awkward_keys(JP_F32, n), JP_U32, n, &layout, any_places());
    }
}

TEST(radix_sorts_by_a_range_of_bits, SPREAD)
{
    struct order order = by_bits(JP_I64, 5, 11, true);
    check_shapes(&order, NULL, random_offsets, many(16));
    uint64_t modules = modules_fetched();
    order = by_bits(JP_I64, 60, 0, true);
    check_shapes(&order, NULL, random_offsets, 1000);
    SAME(modules_fetched(), modules);
}

TEST(radix_sorts_by_fields, SPREAD)
{
    struct order order = by_fields(blob_type(20, 4), (struct field[]){{JP_I8, 19}, {JP_U128, 0}}, 2);
    order.options.begin_bit = 124;
    order.options.end_bit = 133;
    check_shapes(&order, NULL, random_offsets, many(40));
}

TEST(a_bad_comparator_spoils_no_other_segment, SPREAD)
{
    jp_view switches;
    jp_op less = bad_comparator(&switches);
    size_t n = many(8);
    for (uint32_t which = 0; which < BAD_COMPARATORS; which++) {
        refill(switches, (uint32_t[]){which, 0});
        struct layout layout = random_offsets(JP_I32, n, which % 2 ? FEW_HUGE : POWER_LAW);
        float *keys = marked_keys(n);
        for (size_t s = 0; s < layout.count; s += 2) /* these have no NaN */
            for (size_t i = layout.spans[s].begin; i < layout.spans[s].end; i++)
                ((uint32_t *)keys)[i] &= ~(1u << 30);
        jp_view array = input(JP_F32, keys, n);
        MUST(jp_segmented_sort(ctx, array, JP_NONE, array, JP_NONE, n, layout.segments, less));
        check_permutation(array, keys, n);
        const float *sorted = fetch(array);
        for (size_t s = 0; s < layout.count && which < 2; s += 2)
            for (size_t i = layout.spans[s].begin + 1; i < layout.spans[s].end; i++)
                CHECK(sorted[i - 1] <= sorted[i]);
        EXPECT_ITEMS(switches, uint32_t, which, 0);
    }
}

/* Their outputs race, which the emulator would report. */
TEST(overlapping_segments_stay_inside, ON_CPU | ON_FIBERS | ON_GPU)
{
    jp_view switches;
    jp_op less = bad_comparator(&switches);
    size_t n = many(16);
    int32_t there_and_back[41] = {0};
    for (size_t i = 1; i < COUNT(there_and_back); i += 2)
        there_and_back[i] = (int32_t)(n - i);
    jp_segments layouts[] = {bad_offsets(JP_I32, n, FEW_HUGE).segments,
                             jp_offsets(input(JP_I32, there_and_back, 41), 40)};
    for (size_t i = 0; i < 2 * COUNT(layouts); i++) {
        jp_view out = output(JP_F32, n);
        MUST(jp_segmented_sort(ctx, input(JP_F32, marked_keys(n), n), JP_NONE, out, JP_NONE, n,
                               layouts[i / 2], i % 2 ? JP_LESS : less));
        fetch(out);
        EXPECT_ITEMS(switches, uint32_t, 0, 0);
    }
}

TEST(a_graph_replays_on_new_offsets, ON_EMULATOR | ON_GPU)
{
    jp_view keys = INPUT(JP_U32, uint32_t, 3, 1, 2, 9, 8), offsets = INPUT(JP_I32, int32_t, 0, 3, 3, 5);
    jp_view out = output(JP_U32, 5);
    void *stream = use_new_stream();
    MUST(jp_segmented_sort(ctx, keys, JP_NONE, out, JP_NONE, 5, jp_offsets(offsets, 3), JP_LESS));
    EXPECT_ITEMS(out, uint32_t, 1, 2, 3, 8, 9);
    begin_capture(stream);
    MUST(jp_segmented_sort(ctx, keys, JP_NONE, out, JP_NONE, 5, jp_offsets(offsets, 3), JP_LESS));
    void *graph = end_capture(stream);
    refill(keys, (uint32_t[]){5, 4, 3, 2, 1});
    refill(offsets, (int32_t[]){0, 1, 1, 5});
    replay(graph, stream);
    EXPECT_ITEMS(out, uint32_t, 5, 1, 2, 3, 4);
}

TEST(refuses_bad_arguments_by_name, SPREAD)
{
    jp_view keys = output(JP_U32, 4), other = output(JP_U32, 4);
    jp_segments halves = jp_fixed(2, 2);
    FAILS(JP_ERROR_ARGUMENT, jp_segmented_sort(ctx, keys, JP_NONE, keys, JP_NONE, 3, halves, JP_LESS),
          "jp_segmented_sort", "segments", "do not fit");
    FAILS(JP_ERROR_ARGUMENT,
          jp_segmented_sort(ctx, keys, JP_NONE, keys, JP_NONE, 4, jp_head_flags(other), JP_LESS), "segments",
          "jp_head_flags");
    FAILS(JP_ERROR_ARGUMENT, jp_segmented_sort(ctx, keys, JP_NONE, keys, other, 4, halves, JP_LESS), "values",
          "JP_NONE");
    FAILS(JP_ERROR_ARGUMENT,
          jp_segmented_sort(ctx, keys, JP_NONE, other, JP_NONE, 4, jp_offsets(other, 2), JP_LESS), "out_keys",
          "overlaps", "offsets");
    FAILS(JP_ERROR_ARGUMENT,
          jp_segmented_radix_sort(ctx, keys, JP_NONE, keys, JP_NONE, 4, halves,
                                  &(jp_radix_options){.end_bit = 40}),
          "jp_segmented_radix_sort", "end_bit");
}
