/* jp_multi_histogram_even and jp_multi_histogram_range. */
#include "t/harness/bins.h"
#include "t/harness/harness.h"

enum { MOST_CHANNELS = 16 };

static const struct form {
    const char *name;
    const jp_type *type;
    size_t count;
    bool even, is_counted;
} forms[] = {
    {"three of u8, even", JP_U8, 3, true, false},      {"three of f32, even", JP_F32, 3, true, false},
    {"one of u16, even", JP_U16, 1, true, false},      {"four of i16, by edges", JP_I16, 4, false, false},
    {"two of f64, by edges", JP_F64, 2, false, false}, {"sixteen of i8, even", JP_I8, 16, true, false},
    {"five of i32, even", JP_I32, 5, true, false},     {"three of u8, counted", JP_U8, 3, true, true},
    {"two of i32, counted", JP_I32, 2, true, true}};

/* What lies in the gaps and the other channels is in range too, so that counting it would show. */
static void check_image(const struct form *form, jp_image image, size_t most_bins)
{
    const jp_type *type = form->type;
    size_t pixels = image.width * image.height, row = image.width * image.channels, counts[MOST_CHANNELS];
    size_t stride = image.row_stride ? image.row_stride : row,
           n = pixels ? (image.height - 1) * stride + row : 0;
    struct extent size = {form->is_counted && random_below(4) ? random_below(n + 1) : n, n, form->is_counted};
    size_t whole = 0; /* pixels */
    while (whole < pixels &&
           whole / image.width * stride + (whole % image.width + 1) * image.channels <= size.count)
        whole++;
    jp_view out[MOST_CHANNELS], lower[MOST_CHANNELS], upper[MOST_CHANNELS], edges[MOST_CHANNELS];
    void *samples = NULL, *wanted[MOST_CHANNELS];
    for (size_t c = 0; c < form->count; c++) {
        counts[c] = c + 1 == form->count ? most_bins : 1 + random_below(most_bins);
        struct bins bins = (form->even ? random_even_bins : random_edges)(type, counts[c]);
        samples = samples ? samples : random_samples(&bins, n, ALL_OVER);
        void *channel = random_samples(&bins, pixels, random_below(SKEW_COUNT));
        for (size_t i = 0; i < pixels; i++)
            memcpy(item_at(type, samples, i / image.width * stride + i % image.width * image.channels + c),
                   item_at(type, channel, i), type->size);
        const jp_type *count_type = c % 3 == 0 ? JP_U32 : c % 3 == 1 ? JP_U128 : JP_I64;
        wanted[c] = counts_of(&bins, channel, whole, count_type);
        out[c] = output(count_type, counts[c]);
        edges[c] = input(type, bins.edges, counts[c] + 1);
        lower[c] = c % 2 ? edges[c] : jp_constant(bins.edges, type);
        upper[c] = jp_constant(upper_of(&bins), type);
    }
    inputs_end_at_guard = random_below(2); /* else it starts aligned */
    jp_view in = input_of(type, samples, size);
    MUST(form->even ? jp_multi_histogram_even(ctx, in, out, form->count, &image, counts, lower, upper)
                    : jp_multi_histogram_range(ctx, in, out, form->count, &image, counts, edges));
    for (size_t c = 0; c < form->count; c++)
        EXPECT(out[c], wanted[c]);
}

/* Only the first round may compile, so the image's layout does not. */
TEST_EACH(counts_each_channel_of_any_layout, SPREAD, forms)
{
    FOR_FEW_SIZES (n, row->type->size) {
        for (size_t channels = row->count; channels <= row->count + 1; channels++) {
            CHECK(channels > 0);
            size_t pixels = n < 100 ? n : n / channels, wide = 100 + random_below(100),
                   narrow = 1 + random_below(5);
            size_t aligned = (wide * channels + 16) / 16 * 16, most_bins = row->count > 5 ? 300 : 33000;
            check_image(row, (jp_image){.width = pixels, .height = 1, .channels = channels}, 256);
            check_image(row, (jp_image){.width = narrow, .height = pixels / narrow, .channels = channels}, 5);
            check_image(row, (jp_image){wide, pixels / wide, channels, aligned, {0}}, n > 100 ? 100 : 9);
            if (n > 1)
                check_image(row, (jp_image){narrow, pixels / narrow, channels, narrow * channels + 3, {0}},
                            channels > row->count ? most_bins : 40);
        }
    }
}

TEST(counts_need_only_hold_the_pixels, SPREAD | ON_COMPILERS)
{
    jp_view out[] = {output(JP_U8, 2), output(JP_U8, 1)},
            edges[] = {jp_counting(0, JP_I32), jp_counting(1, JP_I32)};
    jp_view in = jp_map(jp_counting(0, JP_I32), jp_expr("a % 1000"), JP_I32);
    jp_image image = {.width = 15, .height = 17, .channels = 1000, .row_stride = 16000};
    MUST(jp_multi_histogram_range(ctx, in, out, 2, &image, (size_t[]){2, 1}, edges));
    EXPECT_ITEMS(out[0], uint8_t, 255, 0);
    EXPECT_ITEMS(out[1], uint8_t, 255);
    image.width++;
    FAILS(JP_ERROR_TYPE, jp_multi_histogram_range(ctx, in, out, 2, &image, (size_t[]){2, 1}, edges),
          "out[0]: ", "272");
}

TEST(refuses_bad_arguments_by_name, ON_CPU | ON_GPU)
{
    jp_view in = output(JP_U8, 24), out[] = {output(JP_U32, 4), output(JP_U32, 4)};
    jp_view low[] = {jp_counting(0, JP_I32), jp_counting(5, JP_I32)}, high[] = {low[1], low[1]};
    size_t bins[] = {4, 4}, huge = 1ul << 40;
    jp_image image = {.width = 4, .height = 2, .channels = 3};
#define BY_EDGES(...) jp_multi_histogram_range(ctx, in, __VA_ARGS__)
    FAILS(JP_ERROR_ARGUMENT, BY_EDGES(NULL, 2, &image, bins, low), "jp_multi_histogram_range", "out is NULL");
    FAILS(JP_ERROR_ARGUMENT, BY_EDGES(out, 2, NULL, bins, low), "image is NULL");
    FAILS(JP_ERROR_ARGUMENT, BY_EDGES(out, 2, &image, NULL, low), "bins is NULL");
    FAILS(JP_ERROR_ARGUMENT, BY_EDGES(out, 2, &image, bins, NULL), "edges is NULL");
    FAILS(JP_ERROR_ARGUMENT, BY_EDGES(out, 0, &image, bins, low), "count is 0");
    FAILS(JP_ERROR_ARGUMENT, BY_EDGES(out, 4, &image, bins, low), "count is 4", "3 channels");
    FAILS(JP_ERROR_LIMIT, BY_EDGES(out, 17, &(jp_image){.channels = 17}, bins, low), "count is 17", "16");
    FAILS(JP_ERROR_ARGUMENT, BY_EDGES(out, 2, &image, (size_t[]){4, 0}, low), "bins[1] is 0");
    FAILS(JP_ERROR_ARGUMENT, BY_EDGES((jp_view[]){out[0], JP_NONE}, 2, &image, bins, low), "out[1]: ");
    FAILS(JP_ERROR_ARGUMENT, BY_EDGES((jp_view[]){out[0], out[0]}, 2, &image, bins, low),
          "out[0] overlaps out[1]");
    FAILS(JP_ERROR_ARGUMENT, BY_EDGES(out, 2, &(jp_image){4, 2, 3, 11, {0}}, bins, low),
          "image: ", "row_stride");
    FAILS(JP_ERROR_ARGUMENT, BY_EDGES(out, 2, &(jp_image){4, 2, 3, 0, {1}}, bins, low),
          "image: ", "reserved");
    FAILS(JP_ERROR_LIMIT, BY_EDGES(out, 2, &(jp_image){4, -1, 3, 0, {0}}, bins, low), "height", "negative");
    FAILS(JP_ERROR_LIMIT, BY_EDGES(out, 2, &(jp_image){huge, huge, huge, 0, {0}}, bins, low), "image",
          "samples");
    FAILS(JP_ERROR_ARGUMENT, jp_multi_histogram_even(ctx, in, out, 2, &image, bins, NULL, high),
          "lower is NULL");
    FAILS(JP_ERROR_ARGUMENT, jp_multi_histogram_even(ctx, in, out, 2, &image, bins, low, NULL),
          "upper is NULL");
    FAILS(JP_ERROR_ARGUMENT, jp_multi_histogram_even(ctx, in, out, 2, &image, bins, low, high),
          "lower[1]: ", "not below upper[1]");
    GIVES(JP_ERROR_ARGUMENT, jp_multi_histogram_range(NULL, in, out, 2, &image, bins, low), "ctx");
}
