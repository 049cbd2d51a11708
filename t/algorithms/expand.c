/* jp_expand. */
#include "t/harness/harness.h"

static void check_expansion(const int32_t *sizes, size_t n, size_t total, size_t space, bool is_counted)
{
    uint32_t *items = unwritten(JP_U32, space);
    uint64_t *ranks = unwritten(JP_U64, space), count;
    for (size_t i = 0, place = 0; i < n; i++)
        for (int32_t rank = 0; rank < sizes[i] && place < space; rank++) {
            items[place] = i;
            ranks[place++] = rank;
        }
    jp_view out_items = output(JP_U32, space), out_ranks = output(JP_U64, space);
    struct extent size = random_extent(n, is_counted, many(4));
    MUST(jp_expand(ctx, input_of(JP_I32, sizes, size), out_items, out_ranks, jp_result(&count, JP_U64),
                   size.capacity, space));
    SAME(count, total);
    EXPECT(out_items, items);
    EXPECT(out_ranks, ranks);
}

static void check_shapes(size_t total, bool is_counted)
{
    FOR_SHAPES (shape) {
        struct layout layout = random_spans(total, shape);
        int32_t *sizes = room(layout.count * sizeof *sizes);
        for (size_t i = 0; i < layout.count; i++) {
            sizes[i] = (int32_t)(layout.spans[i].end - layout.spans[i].begin);
            if (sizes[i] == 0 && random_below(2))
                sizes[i] = -(int32_t)random_below(INT32_MAX);
        }
        check_expansion(sizes, layout.count, total, total + random_below(2) * 9, is_counted);
        check_expansion(sizes, layout.count, total, random_below(total + 1), is_counted);
    }
}

TEST(numbers_the_outputs_of_each_item, EVERYWHERE)
{
    FOR_FEW_SIZES (total, 8)
        check_shapes(total, false);
    check_expansion(room(very_many() * sizeof(int32_t)), very_many(), 0, 5, false);
}

TEST(takes_counted_sizes, SPREAD)
{
    FOR_FEW_SIZES (total, 16)
        check_shapes(total, true);
}

TEST(divides_the_outputs_of_heavy_pieces, ON_CPU)
{
    enum { N = 30000 };
    int32_t *sizes = room(N * sizeof *sizes);
    size_t total = 0;
    for (size_t i = 0; i < N; i++)
        total += sizes[i] = i % 9000 == 77 ? 300000 : (int32_t)random_below(i / 4096 == 3 ? 200 : 3);
    check_expansion(sizes, N, total, total, false);
    for (int round = 0; round < 4; round++)
        check_expansion(sizes, N, total, random_below(total), false);
}

TEST(counts_up_to_the_largest_value_of_its_type, ON_CPU | ON_GPU)
{
    enum { N = 70000 };
    uint64_t size = 1ull << 40, count;
    jp_view sizes = jp_constant(&size, JP_U64), out = output(JP_U32, 3), ranks = output(JP_U8, 3);
    MUST(jp_expand(ctx, sizes, out, ranks, jp_result(&count, JP_U64), N, 3));
    SAME(count, N * size);
    size = UINT64_MAX - 1;
    MUST(jp_expand(ctx, sizes, out, ranks, jp_result(&count, JP_U64), N, 3));
    CHECK(count == UINT64_MAX);
    int8_t narrow;
    MUST(jp_expand(ctx, INPUT(JP_I128, i128, 2, -((i128)1 << 64) + 1, (i128)1 << 64), out, ranks,
                   jp_result(&narrow, JP_I8), 3, 3));
    SAME(narrow, INT8_MAX);
    EXPECT_ITEMS(out, uint32_t, 0, 0, 2);
    EXPECT_ITEMS(ranks, uint8_t, 0, 1, 0);
}

TEST(refuses_bad_arguments, ON_CPU)
{
    jp_view sizes = jp_counting(0, JP_U32), wide = jp_discard(JP_U64), narrow = jp_discard(JP_U8);
    FAILS(JP_ERROR_TYPE, jp_expand(ctx, jp_counting(0, JP_F32), wide, wide, wide, 1, 1), "jp_expand: sizes",
          "f32");
    FAILS(JP_ERROR_TYPE, jp_expand(ctx, sizes, narrow, wide, wide, 300, 1), "out_items", "u8");
    FAILS(JP_ERROR_TYPE, jp_expand(ctx, sizes, wide, narrow, wide, 1, 300), "out_ranks", "u8");
    FAILS(JP_ERROR_TYPE, jp_expand(ctx, sizes, wide, wide, narrow, 1, 255), "out_count", "256");
    FAILS(JP_ERROR_LIMIT, jp_expand(ctx, sizes, wide, wide, wide, 1, -1), "room", "negative");
}
