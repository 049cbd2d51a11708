/* jp_histogram_even and jp_histogram_range. */
#include <float.h>

#include "t/harness/bins.h"
#include "t/harness/harness.h"

#define I32(value) jp_constant(&(int32_t){value}, JP_I32)
#define F32(value) jp_constant(&(float){value}, JP_F32)
#define F64(value) jp_constant(&(double){value}, JP_F64)

static jp_status count_into(const struct bins *bins, jp_view in, jp_view out, size_t n)
{
    if (!bins->even)
        return jp_histogram_range(ctx, in, out, n, bins->count,
                                  input(bins->type, bins->edges, bins->count + 1));
    return jp_histogram_even(ctx, in, out, n, bins->count, jp_constant(bins->edges, bins->type),
                             jp_constant(upper_of(bins), bins->type));
}

static void check_bins(struct bins bins, size_t n, enum skew skew, const jp_type *count_type)
{
    void *samples = random_samples(&bins, n, skew);
    jp_view out = output(count_type, bins.count);
    MUST(count_into(&bins, input(bins.type, samples, n), out, n));
    EXPECT(out, counts_of(&bins, samples, n, count_type));
}

/* Only the first round may compile, so the number of bins does not. */
static void check_all_counts(struct bins make(const jp_type *, size_t), const jp_type *type,
                             const jp_type *count_type)
{
    FOR_FEW_SIZES (n, type->size) {
        size_t counts[] = {1, 3, 256, 2000 + random_below(2000), 70001};
        for (size_t i = 0; i < COUNT(counts); i++)
            if (n > 1 || i % 4 == 0)
                check_bins(make(type, counts[i]), n, random_below(2) ? ALL_OVER : FEW_VALUES, count_type);
    }
}

static const jp_type *const count_types[] = {JP_U32, JP_I64, JP_I32, JP_U128, JP_U64, JP_I128};

TEST_EACH(bins_every_number_evenly, SPREAD, numbers)
{
    check_all_counts(random_even_bins, row->type, count_types[(row - numbers) % COUNT(count_types)]);
}

static const struct {
    const char *name;
    const jp_type *type;
} edge_types[] = {{"i8", JP_I8}, {"f16", JP_F16}, {"f32", JP_F32}, {"u64", JP_U64}, {"i128", JP_I128}};

TEST_EACH(bins_between_edges, SPREAD, edge_types)
{
    check_all_counts(random_edges, row->type, count_types[row - edge_types]);
}

TEST(counts_any_skew_around_every_limit_of_shared_memory, EVERYWHERE)
{
    size_t limits[] = {128, 4 << 10, 6 << 10, 10 << 10, device.kind == ON_CPU ? 256 << 10 : 64 << 10};
    for (size_t i = 0; i < 2 * COUNT(limits); i++)
        check_bins(random_even_bins(JP_U32, limits[i / 2] + i % 2), many(4), i % SKEW_COUNT, JP_U32);
}

TEST(rereads_a_large_input_for_a_few_windows_of_bins, ON_FIBERS | ON_GPU)
{
    size_t n = 5000000, bins = device.kind == ON_FIBERS ? 5001 : 30001;
    uint32_t *wanted = room(4 * bins);
    for (size_t i = 0; i < n - 9; i++)
        wanted[i * bins / (n - 9)]++;
    jp_view out = output(JP_U32, bins);
    MUST(jp_histogram_even(ctx, jp_counting(0, JP_I32), jp_reverse(jp_reverse(out, bins), bins), n, bins,
                           I32(0), I32(n - 9)));
    EXPECT(out, wanted);
    CHECK(launches() > 3);
}

TEST(counts_any_size_at_any_alignment, EVERYWHERE)
{
    FOR_SIZES (n, 4) {
        struct bins bins = random_even_bins(JP_U32, 100);
        size_t skipped = random_below(2) * random_below(4);
        uint32_t *samples = random_samples(&bins, skipped + n, ALL_OVER);
        jp_view all = input(JP_U32, samples, skipped + n), out = output(JP_U32, 100);
        MUST(count_into(&bins, jp_array(address(all) + 4 * skipped, JP_U32), out, n));
        EXPECT(out, counts_of(&bins, samples + skipped, n, JP_U32));
    }
}

TEST(counts_only_as_many_samples_as_the_device_says, SPREAD)
{
    FOR_FEW_SIZES (n, 4) {
        for (size_t count = 7; count < 1000000; count *= 200) {
            struct bins bins = random_even_bins(JP_U32, count);
            struct extent size = random_extent(n, true, 5 * many(4));
            uint32_t *samples = random_samples(&bins, n, random_below(SKEW_COUNT));
            jp_view out = output(JP_U32, count);
            MUST(count_into(&bins, input_of(JP_U32, samples, size), out, size.capacity));
            EXPECT(out, counts_of(&bins, samples, n, JP_U32));
        }
    }
}

TEST(divides_integers_exactly, SPREAD)
{
    jp_view six = output(JP_U32, 6), three = output(JP_U32, 3);
    MUST(jp_histogram_even(ctx, INPUT(JP_I16, int16_t, -30000, -1, 0, 29999, 30000), six, 5, 6, I32(-30000),
                           I32(30000)));
    EXPECT_ITEMS(six, uint32_t, 1, 0, 1, 1, 0, 1);
    MUST(jp_histogram_even(ctx, INPUT(JP_I16, int16_t, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9), three, 10, 3, I32(0),
                           I32(10)));
    EXPECT_ITEMS(three, uint32_t, 4, 3, 3);
}

TEST(gives_each_integer_a_bin, ON_CPU | ON_GPU)
{
    jp_view out = output(JP_U32, 4), in = INPUT(JP_I64, int64_t, -3, -2, 1, 1, 2, 1l << 32, INT64_MIN, -1);
    MUST(jp_histogram_even(ctx, in, out, 8, 4, I32(-2), I32(2)));
    EXPECT_ITEMS(out, uint32_t, 1, 1, 0, 2);
}

TEST(takes_bounds_past_the_samples_type, SPREAD)
{
    jp_view out = output(JP_U32, 2);
    MUST(jp_histogram_even(ctx, INPUT(JP_U64, uint64_t, 0, INT64_MAX, 1ul << 63, UINT64_MAX, UINT64_MAX), out,
                           5, 2, I32(0), jp_constant(&(i128){(i128)1 << 64}, JP_I128)));
    EXPECT_ITEMS(out, uint32_t, 2, 3);
}

TEST(compares_integers_with_float_edges_exactly, SPREAD)
{
    jp_view out = output(JP_U32, 2);
    MUST(jp_histogram_range(ctx, INPUT(JP_I32, int32_t, 0, 1, (1 << 30) - 1, 1 << 30), out, 4, 2,
                            INPUT(JP_F32, float, 0.5f, 0x1p30f, INFINITY)));
    EXPECT_ITEMS(out, uint32_t, 2, 1);
}

TEST(keeps_floats_inside_ranges_of_any_width, SPREAD | ON_COMPILERS)
{
    const double ranges[][2] = {
        {-DBL_MAX, DBL_MAX},      {0, DBL_MAX}, {0, 4 * DBL_TRUE_MIN}, {-DBL_MIN, DBL_MIN},
        {1, 1 + 4 * DBL_EPSILON}, {0.1, 0.7},   {-1, 1e-300}};
    for (size_t i = 0; i < COUNT(ranges); i++) {
        double lower = ranges[i][0], upper = ranges[i][1];
        jp_view in = INPUT(JP_F64, double, lower, lower / 2 + upper / 2, nextafter(upper, lower), upper,
                           nextafter(lower, -INFINITY), NAN, -NAN, INFINITY);
        jp_view out = output(JP_U32, 3);
        MUST(jp_histogram_even(ctx, in, out, 8, 3, F64(lower), F64(upper)));
        EXPECT_ITEMS(out, uint32_t, 1, 1, 1);
    }
    /* 49 * (1.0 / 49) is less than 1. */
    jp_view out = output(JP_U32, 3);
    MUST(jp_histogram_even(ctx, INPUT(JP_F64, double, -0.0, 49, 49, 98), out, 4, 3, F64(0), F64(147)));
    EXPECT_ITEMS(out, uint32_t, 1, 2, 1);
}

TEST(bad_bounds_on_the_device_count_nothing, SPREAD)
{
    const float bounds[][2] = {{0, 4}, {2, 2}, {4, 0}, {NAN, 4}, {0, NAN}, {-INFINITY, 4}, {0, INFINITY}};
    for (size_t i = 0; i < COUNT(bounds); i++) {
        jp_view in = INPUT(JP_I16, int16_t, 1, 2, 3), out[] = {output(JP_U32, 2), output(JP_U32, 2)};
        jp_view lower[] = {input(JP_F32, bounds[i], 1), INPUT(JP_I32, int32_t, 2 * (int)i)};
        jp_view upper[] = {input(JP_F32, bounds[i] + 1, 1), I32(4)};
        MUST(jp_histogram_even(ctx, in, out[0], 3, 2, lower[0], upper[0]));
        MUST(jp_histogram_even(ctx, in, out[1], 3, 2, lower[1], upper[1]));
        EXPECT_ITEMS(out[0], uint32_t, i == 0, 2 * (i == 0));
        EXPECT_ITEMS(out[1], uint32_t, i < 2, i == 0 ? 2 : i == 1);
    }
}

TEST(edges_out_of_order_count_each_sample_in_range_once, SPREAD)
{
    size_t n = 5000, counts[] = {5, 3000, 70001};
    for (size_t i = 0; i < COUNT(counts); i++) {
        float *edges = random_items(JP_F32, counts[i] + 1), *samples = random_items(JP_F32, n);
        edges[0] = -1;
        edges[counts[i]] = 1e20f;
        jp_view out = output(JP_I32, counts[i]);
        MUST(jp_histogram_range(ctx, input(JP_F32, samples, n), out, n, counts[i],
                                input(JP_F32, edges, counts[i] + 1)));
        const int32_t *got = fetch(out);
        int64_t total = 0, inside = 0;
        for (size_t bin = 0; bin < counts[i]; bin++)
            total += got[bin];
        for (size_t at = 0; at < n; at++)
            inside += samples[at] >= -1 && samples[at] < 1e20f;
        SAME(total, inside);
    }
}

TEST(reads_and_writes_through_views, SPREAD)
{
    FOR_FEW_SIZES (n, 4) {
        for (size_t bins = 7; bins < 100000; bins *= 10001) {
            uint32_t *samples = random_items(JP_U32, n), *doubled = room(4 * bins);
            for (size_t i = 0; i < n; i++)
                if (samples[i] % 100000 < bins)
                    doubled[bins - 1 - samples[i] % 100000] += 2;
            jp_view out = output(JP_U32, bins);
            MUST(jp_histogram_range(ctx, jp_map(input(JP_U32, samples, n), jp_expr("a % 100000"), JP_I32),
                                    jp_map_output(jp_reverse(out, bins), jp_expr("2 * a"), JP_U32), n, bins,
                                    jp_counting(0, JP_I32)));
            EXPECT(out, doubled);
        }
    }
}

TEST(gives_one_bin_to_the_host, SPREAD)
{
    uint32_t count = 77;
    MUST(
        jp_histogram_even(ctx, jp_counting(0, JP_I32), jp_result(&count, JP_U32), 1000, 1, I32(10), I32(20)));
    SAME(count, 10);
}

static const struct {
    const char *name;
    const jp_type *sample, *count;
    size_t n;
} narrow_counts[] = {{"u8 of i32", JP_I32, JP_U8, 255}, {"i16 of u8", JP_U8, JP_I16, 32767}};

TEST_EACH(fills_millions_of_narrow_counts_from_little_scratch, ON_CPU | ON_GPU, narrow_counts)
{
    check_bins(random_even_bins(row->sample, 3500001), row->n, ALL_OVER, row->count);
    check_bins(random_even_bins(row->sample, 2), row->n, ONE_VALUE, row->count);
    CHECK(scratch.peak_bytes < 16 << 20);
}

TEST(counts_into_millions_of_bins_with_no_scratch, ON_CPU | ON_GPU)
{
    for (enum skew skew = 0; skew < SKEW_COUNT; skew++)
        check_bins(random_even_bins(JP_U32, 1 << 21), many(4), skew, JP_U32);
    SAME(scratch.peak_bytes, 0);
}

TEST(takes_little_scratch_for_any_number_of_bins, ON_CPU | ON_GPU)
{
    size_t n = pretend_count(4);
    TAKES_LITTLE_SCRATCH(
        jp_histogram_even(ctx, pretend_array(JP_I32, n), jp_discard(JP_U64), n, n, I32(0), I32(9)), 4 * n);
}

TEST(counts_past_32_bits, ON_GPU)
{
    skip_if_light();
    uint64_t n = (1ul << 33) + 5, bins = (1ul << 32) + 7, sum = 0;
    jp_view two = output(JP_U64, 2), bound = jp_constant(&n, JP_U64), zero = jp_counting(0, JP_U64);
    MUST(jp_histogram_even(ctx, zero, two, n + 9, 2, zero, bound));
    EXPECT_ITEMS(two, uint64_t, n / 2 + 1, n / 2);

    void *counts;
    MUST(jp_malloc(ctx, &counts, bins));
    jp_view out = jp_array(counts, JP_U8);
    MUST(jp_histogram_even(ctx, jp_counting((int64_t)bins - 100, JP_U64), out, 200, bins, zero,
                           jp_constant(&bins, JP_U64)));
    MUST(jp_reduce(ctx, jp_map_n((jp_view[]){out, zero}, 2, JP_PRODUCT, JP_U64), jp_result(&sum, JP_U64),
                   bins, JP_SUM, JP_NONE));
    MUST(jp_free(ctx, counts));
    SAME(sum, 100 * bins - 5050);
}

TEST_EACH(refuses_lower_not_below_upper, ON_CPU, numbers)
{
    void *bounds = REALS(row->type, row->kind == BOOLEAN || row->kind == UNSIGNED ? 0 : -3, 1);
    jp_view in = output(row->type, 1), out = output(JP_U32, 1);
    jp_view low = jp_constant(bounds, row->type),
            high = jp_constant(item_at(row->type, bounds, 1), row->type);
    FAILS(JP_ERROR_ARGUMENT, jp_histogram_even(ctx, in, out, 1, 1, high, low), "lower: ", "not below upper");
    FAILS(JP_ERROR_ARGUMENT, jp_histogram_even(ctx, in, out, 1, 1, low, low), "lower: ", "not below upper");
    for (int i = 0; i < 2 && row->kind == FLOAT; i++) {
        jp_view bad = jp_constant(REALS(row->type, i ? NAN : INFINITY), row->type);
        FAILS(JP_ERROR_ARGUMENT, jp_histogram_even(ctx, in, out, 1, 1, low, bad), "upper: ", "finite");
        FAILS(JP_ERROR_ARGUMENT, jp_histogram_even(ctx, in, out, 0, 1, bad, in), "lower: ", "finite");
    }
}

TEST(refuses_bad_arguments_by_name, ON_CPU | ON_GPU)
{
    jp_view in = output(JP_I32, 300), out = output(JP_U32, 4), edges = output(JP_I32, 5);
    FAILS(JP_ERROR_ARGUMENT, jp_histogram_even(ctx, in, out, 3, 0, I32(0), I32(9)), "jp_histogram_even",
          "bins is 0");
    FAILS(JP_ERROR_ARGUMENT, jp_histogram_range(ctx, in, out, 0, 0, edges), "jp_histogram_range",
          "bins is 0");
    FAILS(JP_ERROR_LIMIT, jp_histogram_range(ctx, in, out, 3, -1, edges), "bins", "negative");
    FAILS(JP_ERROR_ARGUMENT, jp_histogram_even(ctx, in, out, 3, 4, I32(1), F32(0.5f)),
          "lower: ", "not below");
    FAILS(JP_ERROR_ARGUMENT, jp_histogram_even(ctx, in, out, 3, 4, jp_counting(9, JP_U8), I32(9)),
          "not below");
    FAILS(JP_ERROR_ARGUMENT, jp_histogram_even(ctx, in, out, 3, 4, I32(0), JP_NONE), "upper: ", "JP_NONE");
    FAILS(JP_ERROR_ARGUMENT, jp_histogram_even(ctx, in, out, 3, 4, out, I32(9)), "out overlaps lower");
    FAILS(JP_ERROR_TYPE, jp_histogram_range(ctx, in, output(JP_U8, 4), 256, 4, edges), "out: ", "u8", "256");
    FAILS(JP_ERROR_TYPE, jp_histogram_range(ctx, in, output(JP_F32, 4), 3, 4, edges), "out: ", "f32");
    FAILS(JP_ERROR_TYPE, jp_histogram_range(ctx, jp_indexed(in), out, 3, 4, edges), "in: ", "numbers");
    FAILS(JP_ERROR_TYPE, jp_histogram_range(ctx, in, out, 3, 4, output(JP_POINTER, 5)), "edges: ", "numbers");
    FAILS(JP_ERROR_TYPE, jp_histogram_even(ctx, output(JP_I64, 3), out, 3, 4, I32(0), F64(1)),
          "upper: ", "i64", "f64");
    FAILS(JP_ERROR_ARGUMENT, jp_histogram_range(ctx, in, out, 3, 4, jp_counted(edges, I32(2))),
          "edges: ", "counted");
    FAILS(JP_ERROR_ARGUMENT, jp_histogram_range(ctx, in, out, 3, 4, I32(1)), "edges: ", "rise");
    FAILS(JP_ERROR_ARGUMENT, jp_histogram_range(ctx, in, out, 3, 4, jp_reverse(jp_counting(0, JP_I32), 5)),
          "edges: ", "rise");
}
