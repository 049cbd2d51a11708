/* jp_segmented_reduce and the segmented scans. */
#include "t/harness/harness.h"
#include "t/harness/vendor.h"

struct segmented {
    const char *name;
    enum { REDUCE, INCLUSIVE, EXCLUSIVE } form;
    make_layout *layout;
    const jp_type *bound; /* of the offsets or flags */
    struct operation operation;
    uint64_t options;
};
enum { OVER_ITEMS = 1, DETERMINISTIC = 2 };

static jp_status call(const struct segmented *c, const struct operands *items, jp_view out, size_t n,
                      jp_segments segments)
{
    MUST(jp_set_deterministic(ctx, c->options & DETERMINISTIC));
    return (c->form == REDUCE ? jp_segmented_reduce
            : c->form == INCLUSIVE
                ? jp_segmented_inclusive_scan
                : jp_segmented_exclusive_scan)(ctx, items->in, out, n, segments, items->combine, items->init);
}

static void check_layout(const struct segmented *c, size_t n, struct layout layout)
{
    struct operands items = random_operands_of(c->operation, n);
    jp_view out =
        c->options & OVER_ITEMS ? items.in : output(items.type, c->form == REDUCE ? layout.count : n);
    void *wanted = contents(out);
    MUST(call(c, &items, out, n, layout.segments));
    if (c->form == REDUCE)
        reduce_spans(&items, layout, wanted);
    else
        scan_spans(&items, layout, c->form == INCLUSIVE, wanted);
    EXPECT(out, wanted);
}

static void check_shape(const struct segmented *c, size_t n, enum shape shape)
{
    check_layout(c, n, c->layout(c->bound, n, shape));
}

static void check_scratch(const struct segmented *c, size_t length)
{
    struct operands items = random_operands_of(c->operation, 0);
    size_t n = pretend_count(items.type->size), count = n / length, bounds = 0;
    jp_view first = pretend_array(c->bound, n), second = pretend_array(c->bound, n);
    jp_segments segments = jp_fixed(length, count);
    if (c->layout == random_head_flags)
        segments = jp_head_flags(first), bounds = n;
    else if (c->layout == random_ranges || c->layout == wild_ranges)
        segments = jp_ranges(first, second, count), bounds = 2 * count;
    else if (c->layout != random_fixed)
        segments = jp_offsets(first, count), bounds = count;
    items.in = pretend_array(items.type, n);
    jp_view out = c->options & OVER_ITEMS ? items.in : pretend_array(items.type, n);
    TAKES_LITTLE_SCRATCH(call(c, &items, out, n, segments), n * items.type->size + bounds * c->bound->size);
}

static void check_case(const struct segmented *c)
{
    FOR_FEW_SIZES (n, operand_type(c->operation)->size)
        FOR_SHAPES (shape)
            check_shape(c, n, shape);
    for (size_t length = 1; length <= 1 << 20; length *= 32)
        check_scratch(c, length);
}

static const struct segmented main_cases[] = {
    {"reduce", REDUCE, random_offsets, JP_I32, INTERVALS(8, true), 0},
    {"inclusive in place", INCLUSIVE, random_offsets, JP_I32, INTERVALS(8, true), OVER_ITEMS}};

TEST_EACH(keeps_order_and_sees_no_junk, EVERYWHERE, main_cases)
{
    check_case(row);
}

TEST_EACH(works_around_every_tile_size, SPREAD, main_cases)
{
    FOR_ALL_TILES (n)
        check_shape(row, n, any_shape());
}

TEST_EACH(looks_back_over_many_tiles, SPREAD, main_cases)
{
    check_shape(row, very_many(), ONE_WHOLE);
}

/* Enough that a segment of half as many goes to several blocks. */
static size_t long_input(void)
{
    return device.kind == ON_GPU ? heavy_or(1 << 20, 1 << 17) + 3 : many(8);
}

TEST_EACH(takes_even_segments_of_any_length, EVERYWHERE, main_cases)
{
    size_t n = long_input(), deferred = deferred_count();
    for (size_t power = 256; power < n; power *= 2) {
        check_layout(row, n, even_offsets(row->bound, n, random_below(2), power));
        check_layout(row, n, even_offsets(row->bound, n, random_below(99), power + random_below(power)));
        run_deferred(deferred);
    }
}

/* So many that a block takes several batches, of which only some have long ones. */
TEST_EACH(takes_long_segments_among_many_short_ones, SPREAD, main_cases)
{
    size_t n = heavy_or(1 << 24, 3 * many(8));
    check_layout(row, n, short_and_long_offsets(row->bound, n));
}

TEST_EACH(takes_one_launch, SPREAD, main_cases)
{
    size_t n = long_input(), deferred = deferred_count();
    for (size_t length = 3; length < n; length *= 8) {
        uint64_t before = launches();
        check_layout(row, n, even_offsets(row->bound, n, 0, length));
        SAME(launches() - before, 1);
        run_deferred(deferred);
    }
}

/* Takes the layout's first `count` segments, cut to the first `used` of n items. */
static void check_counted(const struct segmented *c, size_t used, size_t n, struct layout layout,
                          size_t count)
{
    struct operands items = random_operands_of(c->operation, n);
    jp_view out = c->options & OVER_ITEMS ? items.in : output(items.type, layout.count);
    items.in = c->options & OVER_ITEMS ? jp_counted(out, count_on_device(used))
                                       : counted_input(items.type, items.items, used, n);
    void *wanted = contents(out);
    MUST(call(c, &items, out, n, jp_counted_segments(layout.segments, count_on_device(count))));
    layout.count = count;
    for (struct span *span = layout.spans; span < layout.spans + count; span++)
        *span = (struct span){span->begin < used ? span->begin : used, span->end < used ? span->end : used};
    if (c->form == REDUCE)
        reduce_spans(&items, layout, wanted);
    else
        scan_spans(&items, layout, c->form == INCLUSIVE, wanted);
    EXPECT(out, wanted);
}

/* The launch is planned for the capacities, so the segments are longer or shorter than it expects. */
TEST_EACH(takes_counts_of_items_and_of_segments, EVERYWHERE, main_cases)
{
    size_t n = long_input();
    FOR_COUNTS (used, n) {
        struct layout layout = random_offsets(row->bound, n, used % 2 ? FEW_HUGE : POWER_LAW);
        check_counted(row, used, n, layout, layout.count);
    }
    FOR_SHAPES (shape) {
        struct layout layout = random_offsets(row->bound, n, shape);
        check_counted(row, n, n, layout, random_below(layout.count + 1) >> random_below(8));
    }
    int32_t *offsets = room((n + 1) * sizeof *offsets);
    for (size_t count = 0; count < n; count = 9 * count + 1) {
        struct layout layout = {.count = n, .spans = room(n * sizeof *layout.spans)};
        for (size_t s = 0; s < count; s++) {
            offsets[s + 1] = (int32_t)((s + 1) * n / count);
            layout.spans[s] = (struct span){offsets[s], offsets[s + 1]};
        }
        layout.segments = jp_offsets(partly_filled(JP_I32, offsets, count + 1, n + 1), n);
        check_counted(row, n, n, layout, count);
    }
}

TEST(a_count_cuts_fixed_segments_short, SPREAD)
{
    jp_view in = counted_input(JP_U32, counted(1, 4), 4, 12), out = INPUT(JP_U32, uint32_t, 9, 9, 9, 9);
    MUST(jp_segmented_reduce(ctx, in, out, 12, jp_counted_segments(jp_fixed(3, 4), count_on_device(3)),
                             JP_SUM, JP_NONE));
    EXPECT_ITEMS(out, uint32_t, 6, 4, 0, 9);
}

TEST(counted_bounds_count_their_ranges, SPREAD)
{
    jp_view begins = counted_input(JP_U32, (uint32_t[]){3, 0}, 2, 3),
            out = INPUT(JP_U32, uint32_t, 9, 9, 9, 9, 9);
    MUST(jp_segmented_exclusive_scan(ctx, jp_counting(1, JP_U32), out, 5,
                                     jp_ranges(begins, INPUT(JP_U32, uint32_t, 5, 2, 3), 3), JP_SUM,
                                     JP_NONE));
    EXPECT_ITEMS(out, uint32_t, 0, 1, 9, 0, 4);
}

/* More groups than the CPU shares out at once, each with a segment that is cut into chunks. */
TEST(reduces_thousands_of_long_segments, ON_CPU)
{
    const uint32_t length = 70001, count = 2100;
    uint32_t *wanted = room(count * sizeof *wanted);
    for (uint64_t s = 0; s < count; s++)
        wanted[s] = s * length * length + (uint64_t)length * (length - 1) / 2;
    jp_view out = output(JP_U32, count);
    MUST(jp_segmented_reduce(ctx, jp_counting(0, JP_U32), out, (size_t)length * count,
                             jp_fixed(length, count), JP_SUM, JP_NONE));
    EXPECT(out, wanted);
}

static const struct {
    const char *name;
} float_operators[] = {{"sum"}, {"min"}, {"max"}};

/* The CPU reads whole vectors, whatever a segment's length. Its neighbours' NaNs must not show, nor padding.
 */
TEST_EACH(short_segments_keep_their_first_nan_or_zero, ON_CPU, float_operators)
{
    const uint32_t rare[] = {0, 0x80000000, 0x7fc00001, 0xffc00002, 0x7f800000, 0xff800000};
    bool sums = row == float_operators;
    for (size_t length = 1; length <= 140; length += 1 + length / 4) {
        size_t count = 300, n = length * count;
        float *items = room(n * sizeof *items), *wanted = room(count * sizeof *wanted);
        for (size_t i = 0; i < n; i++) {
            size_t s = i / length;
            items[i] = s % 5 == 0 ? -0.0F : (float)(1 + random_below(99)) * (s % 2 ? 1.0F : -1.0F);
            if (random_below(length) == 0)
                memcpy(&items[i], &rare[random_below(sums ? 3 : COUNT(rare))], sizeof *items);
            float a = wanted[s], b = items[i];
            bool wins = !isnan(a) && (isnan(b) || (row == float_operators + 1 ? b < a : b > a));
            wanted[s] = i % length == 0 ? b : sums ? a + b : wins ? b : a;
        }
        jp_view out = output(JP_F32, count);
        MUST(jp_segmented_reduce(ctx, input(JP_F32, items, n), out, n, jp_fixed(length, count),
                                 jp_builtin_op(row->name), JP_NONE));
        EXPECT(out, wanted);
    }
}

/* A few copies have more chunks than the scratch has room for, and many are also too many to list. */
static const struct overlap {
    const char *name;
    bool fills_list;
} overlaps[] = {{"a few", false}, {"many", true}};

static struct layout long_overlaps(const jp_type *type, size_t n, const struct overlap *overlap)
{
    return repeating_offsets(type, n, 5 + (overlap->fills_list ? n / 2048 : 0));
}

TEST_EACH(reduces_long_segments_that_overlap, EVERYWHERE, overlaps)
{
    size_t n = long_input();
    check_layout(&main_cases[REDUCE], n, long_overlaps(JP_I32, n, row));
}

static const struct segmented cases[] = {
    {"reduce f32 by u32 offsets", REDUCE, random_offsets, JP_U32, BUILTIN(sum, F32, false), 0},
    {"reduce u8 by u64 offsets", REDUCE, random_offsets, JP_U64, BUILTIN(max, U8, true), 0},
    {"reduce 4 KiB by offsets", REDUCE, random_offsets, JP_I32, INTERVALS(4096, true), 0},
    {"reduce f16 by bad i32 offsets", REDUCE, bad_offsets, JP_I32, BUILTIN(sum, F16, true), DETERMINISTIC},
    {"reduce 12 bytes by bad i64 offsets", REDUCE, bad_offsets, JP_I64, INTERVALS(12, false), 0},
    {"reduce 8 bytes by ranges", REDUCE, random_ranges, JP_I32, INTERVALS(8, false), 0},
    {"reduce f64 by wild i128 ranges", REDUCE, wild_ranges, JP_I128, BUILTIN(min, F64, false), 0},
    {"reduce 260 bytes by wild u64 ranges", REDUCE, wild_ranges, JP_U64, INTERVALS(260, true), 0},
    {"reduce 16 bytes by fixed lengths", REDUCE, random_fixed, JP_U8, INTERVALS(16, true), 0},
    {"reduce i16 by fixed lengths", REDUCE, random_fixed, JP_U8, BUILTIN(product, I16, false), 0},
    {"inclusive u8 by i64 offsets", INCLUSIVE, random_offsets, JP_I64, BUILTIN(sum, U8, false), 0},
    {"inclusive 8 bytes by ranges", INCLUSIVE, random_ranges, JP_U32, INTERVALS(8, false), DETERMINISTIC},
    {"inclusive bf16 in place by fixed lengths", INCLUSIVE, random_fixed, JP_U8, BUILTIN(sum, BF16, true),
     OVER_ITEMS},
    {"inclusive 40 bytes by f32 flags", INCLUSIVE, random_head_flags, JP_F32, INTERVALS(40, true), 0},
    {"inclusive 4 KiB in place by wild ranges", INCLUSIVE, wild_ranges, JP_I32, INTERVALS(4096, false),
     OVER_ITEMS},
    {"exclusive 260 bytes in place by offsets", EXCLUSIVE, random_offsets, JP_U32, INTERVALS(260, true),
     OVER_ITEMS},
    {"exclusive f32 in place by wild i64 ranges", EXCLUSIVE, wild_ranges, JP_I64, BUILTIN(max, F32, false),
     OVER_ITEMS},
    {"exclusive 12 bytes by fixed lengths", EXCLUSIVE, random_fixed, JP_U8, INTERVALS(12, true), 0},
    {"exclusive u128 by pointers as flags", EXCLUSIVE, random_head_flags, JP_POINTER,
     BUILTIN(sum, U128, false), 0},
    {"exclusive i32 in place by u8 flags", EXCLUSIVE, random_head_flags, JP_U8, BUILTIN(sum, I32, true),
     OVER_ITEMS}};

TEST_EACH(combines_each_segment, SPREAD, cases)
{
    check_case(row);
}

static const struct segmented long_cases[] = {
    {"reduce", REDUCE, random_offsets, JP_I32, INTERVALS(132, false), 0},
    {"exclusive in place", EXCLUSIVE, random_ranges, JP_U32, INTERVALS(132, true), OVER_ITEMS}};

TEST_EACH(takes_long_segments_of_large_items, SPREAD, long_cases)
{
    check_shape(row, many(4), ONE_WHOLE);
    check_shape(row, many(4), FEW_HUGE);
}

/* Together they are many times as long as the input. */
static struct layout overlapping_ranges(size_t n, size_t count)
{
    uint32_t *begins = room(4 * count), *ends = room(4 * count);
    struct layout layout = {.count = count, .spans = room(count * sizeof *layout.spans)};
    for (size_t s = 0; s < count; s++) {
        begins[s] = s % 2 ? random_below(n + 1) : 0;
        ends[s] = s % 3 ? begins[s] + random_below(n - begins[s] + 1) : n;
        layout.spans[s] = (struct span){begins[s], ends[s]};
    }
    layout.segments = jp_ranges(input(JP_U32, begins, count), input(JP_U32, ends, count), count);
    return layout;
}

TEST(reduces_segments_that_overlap, SPREAD)
{
    const struct segmented sums = {"", REDUCE, NULL, JP_U32, INTERVALS(8, false), 0};
    FOR_FEW_SIZES (n, 16)
        check_layout(&sums, n, overlapping_ranges(n, n < 100 ? 3000 : 24));
}

/* The guards around the arrays and the scratch are the check, and then a call that is right. */
TEST(a_scan_by_bad_segments_stays_inside_its_views, SPREAD)
{
    struct segmented sums = {"", INCLUSIVE, random_offsets, JP_I64, BUILTIN(sum, U32, false), 0};
    FOR_FEW_SIZES (n, 8) {
        struct operands items = random_operands_of(sums.operation, n);
        jp_view out = output(JP_U32, n);
        MUST(call(&sums, &items, out, n, overlapping_ranges(n, 24).segments));
        fetch(out);
        FOR_SHAPES (shape) {
            MUST(call(&sums, &items, out, n, bad_offsets(JP_I64, n, shape).segments));
            fetch(out);
        }
        check_shape(&sums, n, POWER_LAW);
    }
}

TEST(scans_a_segment_beside_others_that_overlap, SPREAD)
{
    const struct segmented sums = {"", INCLUSIVE, NULL, JP_I64, BUILTIN(sum, U32, false), 0};
    size_t n = long_input();
    for (size_t i = 0; i < COUNT(overlaps); i++) {
        struct layout layout = long_overlaps(JP_I64, n, &overlaps[i]);
        struct operands items = random_operands_of(sums.operation, n);
        jp_view out = output(JP_U32, n);
        MUST(call(&sums, &items, out, n, layout.segments));
        void *wanted = contents(out);
        scan_spans(&items, (struct layout){.count = 1, layout.spans + layout.count - 1}, true, wanted);
        EXPECT(out, wanted);
    }
}

TEST(cuts_segments_to_the_input, SPREAD)
{
    jp_view in = INPUT(JP_U8, uint8_t, 200, 100, 50, 25), out = output(JP_U32, 6);
    jp_segments segments = jp_offsets(INPUT(JP_I8, int8_t, -128, 2, 1, 127, 5, 0, 3), 6);
    MUST(jp_segmented_reduce(ctx, in, out, 4, segments, JP_SUM, jp_constant(&(uint8_t){1}, JP_U8)));
    EXPECT_ITEMS(out, uint32_t, 301, 1, 176, 1, 1, 351);
}

static jp_status sum_floats(bool scans, jp_view in, jp_view out, size_t n, struct layout layout)
{
    return (scans ? jp_segmented_exclusive_scan : jp_segmented_reduce)(ctx, in, out, n, layout.segments,
                                                                       JP_SUM, JP_NONE);
}

static void check_bits_at_any_alignment(bool scans, const float *items, size_t n, struct layout layout)
{
    float *moved = room(4 * (n + 1));
    memcpy(moved + 1, items, 4 * n);
    jp_view out = output(JP_F32, n), in_moved = input(JP_F32, moved, n + 1),
            out_moved = output(JP_F32, n + 1);
    MUST(sum_floats(scans, input(JP_F32, items, n), out, n, layout));
    MUST(sum_floats(scans, jp_array(address(in_moved) + 4, JP_F32), jp_array(address(out_moved) + 4, JP_F32),
                    n, layout));
    CHECK(memcmp(fetch(out), (const char *)fetch(out_moved) + 4, 4 * n) == 0);
}

TEST(gives_the_same_bits_on_every_run_and_at_any_alignment, SPREAD)
{
    size_t n = heavy_or(1 << 22, 2 * many(4));
    float *items = mixed_magnitudes(n);
    jp_view in = input(JP_F32, items, n), out = output(JP_F32, n);
    struct layout layouts[] = {random_offsets(JP_U32, n, FEW_HUGE), random_offsets(JP_U32, n, POWER_LAW)};
    MUST(jp_set_deterministic(ctx, true));
    for (size_t i = 0; i < COUNT(layouts); i++)
        for (int scans = 0; scans < 2; scans++) {
            REPEATS_ITS_BITS(sum_floats(scans, in, out, n, layouts[i]), out);
            check_bits_at_any_alignment(scans, items, n, layouts[i]);
        }

    /* Which of these find room on the list of long segments depends on timing. */
    struct layout copies = repeating_offsets(JP_U32, n, n / 3072 + 2);
    MUST(sum_floats(false, in, out, n, copies));
    const float *sums = fetch(out);
    for (size_t s = 2; s + 1 < copies.count; s += 2)
        CHECK(sums[s] == sums[0]);
}

TEST(picks_the_first_nan_or_else_the_first_best_of_computed_segments, SPREAD)
{
    jp_type indexed = jp_indexed_type(JP_F32);
    jp_view in = INPUT(JP_F32, float, 3, 1, 5, 5, 7, NAN, INFINITY, NAN, 0), places = output(JP_U64, 3);
    jp_view squares = jp_map(jp_counting(0, JP_U16), jp_expr("a * a"), JP_U16);
    MUST(jp_segmented_reduce(ctx, jp_indexed(in), jp_map_output(places, jp_expr("a.index"), &indexed), 9,
                             jp_offsets(squares, 3), JP_ARG_MAX, JP_NONE));
    EXPECT_ITEMS(places, uint64_t, 0, 2, 5);
}

TEST(a_result_keeps_its_value_if_its_segment_is_empty, SPREAD)
{
    for (size_t length = 0; length <= 3; length += 3) {
        int32_t result = 7;
        MUST(jp_segmented_reduce(ctx, jp_counting(1, JP_I32), jp_result(&result, JP_I32), 3,
                                 jp_fixed(length, 1), jp_expr("a + b"), JP_NONE));
        SAME(result, length ? 6 : 7);
    }
}

TEST(one_segment_may_add_to_its_output, SPREAD)
{
    size_t n = many(4);
    jp_view sum = INPUT(JP_U32, uint32_t, 5);
    MUST(jp_segmented_reduce(ctx, jp_constant(&(uint32_t){2}, JP_U32), sum, n, jp_fixed(n, 1), JP_SUM, sum));
    EXPECT_ITEMS(sum, uint32_t, 5 + 2 * n);
}

TEST(scans_over_its_own_flags, SPREAD)
{
    FOR_FEW_SIZES (n, 4) {
        uint32_t *flags = room(4 * n), *wanted = room(4 * n);
        for (size_t i = 0; i < n; i++) {
            flags[i] = random_below(i < n / 2 ? 3 : 5000) == 0;
            wanted[i] = i == 0 || flags[i] ? 1 : wanted[i - 1] + 1;
        }
        jp_view array = input(JP_U32, flags, n);
        MUST(jp_segmented_inclusive_scan(ctx, jp_constant(&(uint8_t){1}, JP_U8), array, n,
                                         jp_head_flags(array), JP_SUM, JP_NONE));
        EXPECT(array, wanted);
    }
}

/* Its list of long segments is in the scratch, where chunks that overran their room would find junk. */
TEST(a_graph_replays_on_other_segments, ON_EMULATOR | ON_GPU)
{
    const struct segmented *c = &main_cases[REDUCE];
    int32_t n = (int32_t)many(8),
            cuts[][4] = {{0, 3, 3, 5}, {0, 1, n - 1, n}, {n / 2, n, n, n}, {0, n, 0, n}};
    struct operands items = random_operands_of(c->operation, n);
    jp_view offsets = input(JP_I32, cuts[0], 4), out = output(items.type, 3);
    void *stream = use_new_stream(), *wanted = contents(out);
    MUST(call(c, &items, out, n, jp_offsets(offsets, 3)));
    fetch(out);
    begin_capture(stream);
    MUST(call(c, &items, out, n, jp_offsets(offsets, 3)));
    void *graph = end_capture(stream);
    for (size_t i = 1; i < COUNT(cuts); i++) {
        const int32_t *at = cuts[i];
        refill(offsets, at);
        replay(graph, stream);
        reduce_spans(
            &items,
            (struct layout){
                .count = 3,
                (struct span[]){{at[0], at[1]}, {at[1], at[2] < at[1] ? at[1] : at[2]}, {at[2], at[3]}}},
            wanted);
        EXPECT(out, wanted);
    }
}

TEST(refuses_segments_that_the_host_sees_are_bad, ON_CPU)
{
    jp_view in = output(JP_I32, 8), out = output(JP_I32, 8), offsets = output(JP_I32, 8);
    const struct {
        jp_segments segments;
        jp_status status;
        const char *name, *cause;
    } bad[] = {{{{0}}, JP_ERROR_ARGUMENT, "segments", "zero"},
               {jp_fixed(3, 3), JP_ERROR_ARGUMENT, "segments", "fit"},
               {jp_fixed((size_t)1 << 63, 2), JP_ERROR_ARGUMENT, "segments", "fit"},
               {jp_offsets(JP_NONE, 2), JP_ERROR_ARGUMENT, "offsets", "JP_NONE"},
               {jp_offsets(output(JP_F32, 3), 2), JP_ERROR_TYPE, "offsets", "f32"},
               {jp_offsets(offsets, SIZE_MAX), JP_ERROR_LIMIT, "segments", "18446744073709551615"},
               {jp_offsets(out, 2), JP_ERROR_ARGUMENT, "offsets", "overlap"},
               {jp_ranges(offsets, jp_array(NULL, JP_I32), 2), JP_ERROR_ARGUMENT, "ends", "NULL"}};
    for (size_t i = 0; i < COUNT(bad); i++) {
        FAILS(bad[i].status, jp_segmented_reduce(ctx, in, out, 8, bad[i].segments, JP_SUM, JP_NONE),
              "jp_segmented_reduce", bad[i].name, bad[i].cause);
        FAILS(bad[i].status, jp_segmented_inclusive_scan(ctx, in, out, 8, bad[i].segments, JP_SUM, JP_NONE),
              "jp_segmented_inclusive_scan", bad[i].name, bad[i].cause);
    }
    FAILS(JP_ERROR_ARGUMENT, jp_segmented_reduce(ctx, in, out, 8, jp_head_flags(offsets), JP_SUM, JP_NONE),
          "segments", "jp_head_flags");
    FAILS(JP_ERROR_TYPE,
          jp_segmented_exclusive_scan(ctx, in, out, 8, jp_head_flags(output(blob_type(4, 4), 8)), JP_SUM,
                                      JP_NONE),
          "flags", "blob");
}

TEST(refuses_unfit_arguments, ON_CPU)
{
    int32_t host;
    jp_view in = output(JP_I32, 8), out = output(JP_I32, 8);
    jp_segments pairs = jp_fixed(2, 4);
    FAILS(JP_ERROR_ARGUMENT,
          jp_segmented_reduce(ctx, in, jp_result(&host, JP_I32), 8, pairs, JP_SUM, JP_NONE),
          "jp_segmented_reduce: out", "jp_result");
    FAILS(JP_ERROR_ARGUMENT, jp_segmented_reduce(ctx, in, out, 8, pairs, JP_SUM, out), "out overlaps init");
    CHECK(!strstr(jp_last_error(), "in place"));
    FAILS(JP_ERROR_ARGUMENT, jp_segmented_reduce(ctx, in, out, 8, pairs, JP_MINUS, JP_NONE),
          "jp_segmented_reduce: combine");
    FAILS(JP_ERROR_TYPE, jp_segmented_inclusive_scan(ctx, in, output(JP_I16, 8), 8, pairs, JP_SUM, JP_NONE),
          "i32", "i16");
    FAILS(JP_ERROR_ARGUMENT, jp_segmented_exclusive_scan(ctx, in, out, 8, pairs, jp_expr("a + b"), JP_NONE),
          "jp_segmented_exclusive_scan", "init");
}
