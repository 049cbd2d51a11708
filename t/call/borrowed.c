/* jp_borrow, and the views that are too large to make without it. */
#include "t/harness/harness.h"

enum { DEEPEST_VIEW = 32, COLUMNS = 32, WIDEST_ZIP = 16 };

static jp_view kept(jp_view view)
{
    return jp_borrow(memcpy(room(sizeof view), &view, sizeof view));
}

static jp_view zip_of_two(jp_view a, jp_view b)
{
    return jp_zip((jp_view[]){a, b}, 2, NULL);
}

TEST(a_borrowed_view_is_that_view, SPREAD)
{
    jp_view in = INPUT(JP_I32, int32_t, 1, 2, 3), out = output(JP_I32, 1);
    MUST(jp_reduce(ctx, jp_counted(in, count_on_device(3)), out, 3, JP_SUM, JP_NONE));
    EXPECT_ITEMS(out, int32_t, 6);

    uint64_t fetched = modules_fetched();
    jp_view later = JP_NONE, borrowed = jp_borrow(&later);
    later = kept(jp_counted(kept(in), kept(count_on_device(2))));
    MUST(jp_reduce(ctx, borrowed, jp_borrow(&out), 3, JP_SUM, kept(jp_borrow(&JP_NONE))));
    EXPECT_ITEMS(out, int32_t, 3);
    SAME(modules_fetched(), fetched);
}

TEST(borrowing_hides_nothing_from_the_checks, ON_CPU)
{
    jp_view in = INPUT(JP_I32, int32_t, 1, 2, 3), out = output(JP_I32, 3);
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, in, kept(jp_counting(0, JP_I32)), 3), "out: jp_counting");
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, jp_reverse(jp_borrow(&in), 3), kept(in), 3), "out overlaps in");
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, jp_reverse(kept(jp_counted(in, count_on_device(1))), 3), out, 3),
          "cannot be reversed");
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, jp_borrow(&JP_NONE), out, 3), "in: a view is needed");
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, kept((jp_view){{0}}), out, 3), "in: ", "all zero");
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, jp_indexed(jp_borrow(NULL)), out, 3), "in: jp_borrow", "NULL");
}

/* A smaller one is described a second time, by rows. Refusing the operator shows that the view passed. */
TEST(a_huge_view_of_columns_has_room, ON_CPU)
{
    jp_view thirds[3], chains[12];
    for (size_t third = 0; third < COUNT(thirds); third++) {
        for (size_t i = 0; i < COUNT(chains); i++) {
            chains[i] = kept(jp_transpose(output(JP_F32, 16), 4, 4));
            for (int depth = 0; depth < 19; depth++)
                chains[i] = kept(jp_map(chains[i], jp_expr("a + 1"), JP_F32));
        }
        thirds[third] = kept(jp_map_n(chains, COUNT(chains), jp_expr("a"), JP_F32));
    }
    GIVES(JP_ERROR_COMPILE,
          jp_segmented_reduce(ctx, jp_map_n(thirds, COUNT(thirds), jp_expr("a"), JP_F32), output(JP_F32, 4),
                              16, jp_fixed(4, 4), jp_expr("a +"), JP_NONE),
          "combine");
}

TEST(a_cycle_is_refused, ON_CPU)
{
    jp_view in = INPUT(JP_I32, int32_t, 1), out = output(JP_I32, 1), itself, one, other;
    itself = jp_borrow(&itself);
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, itself, out, 1), "jp_copy: in", "cycle");
    FAILS(JP_ERROR_ARGUMENT, jp_reduce(ctx, in, out, 1, JP_SUM, itself), "jp_reduce: init", "cycle");
    one = zip_of_two(jp_borrow(&other), jp_borrow(&other));
    other = jp_map(jp_borrow(&one), jp_expr("a.f0"), JP_I32);
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, other, out, 1), "jp_copy: in", "cycle");
    /* An output's count is not read, but it is recorded. */
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, in, jp_counted(out, other), 1), "jp_copy: out", "cycle");
}

static jp_view wide(jp_view part, size_t count)
{
    return kept(jp_map_n(repeated(&(jp_type){.size = sizeof part}, &part, count), count, JP_SUM, JP_I32));
}

TEST(a_view_may_be_made_of_1024, ON_CPU)
{
    jp_view out = output(JP_I32, 1);
    jp_view most = wide(wide(wide(wide(wide(jp_counting(1, JP_I32), 4), 4), 4), 4), 3); /* 1 + 3 * 341 */
    MUST(jp_copy(ctx, most, out, 1));
    EXPECT_ITEMS(out, int32_t, 768);
    FAILS(JP_ERROR_LIMIT, jp_copy(ctx, jp_reverse(most, 1), out, 1), "jp_copy: in", "1024");

    jp_view shared = jp_counting(1, JP_I32), counts = shared;
    for (int depth = 0; depth < DEEPEST_VIEW - 1; depth++) {
        shared = wide(shared, WIDEST_ZIP);
        counts = kept(jp_counted(counts, counts));
    }
    FAILS(JP_ERROR_LIMIT, jp_copy(ctx, shared, out, 1), "jp_copy: in", "1024");
    FAILS(JP_ERROR_LIMIT, jp_copy(ctx, counts, out, 1), "jp_copy: in", "1024");
    FAILS(JP_ERROR_LIMIT, jp_copy(ctx, jp_counting(1, JP_I32), jp_counted(out, shared), 1), "jp_copy: out",
          "1024");
}

TEST(borrowing_is_no_level_of_nesting, ON_CPU)
{
    jp_view in = jp_counting(5, JP_I32), chain = in, out = output(JP_I32, 1);
    for (int depth = 0; depth < DEEPEST_VIEW; depth++)
        in = kept(jp_map(in, jp_expr("a + 1"), JP_I32));
    MUST(jp_copy(ctx, in, out, 1));
    EXPECT_ITEMS(out, int32_t, 5 + DEEPEST_VIEW);
    FAILS(JP_ERROR_LIMIT, jp_copy(ctx, jp_reverse(in, 1), out, 1), "jp_copy: in", "32 deep");
    for (int link = 0; link < 1000; link++)
        chain = kept(chain);
    FAILS(JP_ERROR_LIMIT, jp_copy(ctx, chain, out, 1), "jp_copy: in", "32 deep");
}

/* A column of strings as Arrow lays it out, and each row's weight: 0 for a null, else its length plus its
 * first byte. */
static jp_view weights_of_a_column(size_t n, int32_t *weights)
{
    uint8_t *bitmap = random_items(JP_U8, n / 8 + 1);
    int32_t *offsets = room((n + 1) * sizeof *offsets);
    for (size_t i = 0; i < n; i++)
        offsets[i + 1] = offsets[i] + 1 + (int32_t)random_below(3);
    uint8_t *bytes = random_items(JP_U8, offsets[n] + 1);
    for (size_t i = 0; i < n; i++)
        weights[i] = bitmap[i / 8] >> i % 8 & 1 ? offsets[i + 1] - offsets[i] + bytes[offsets[i]] : 0;

    jp_view row = jp_counting(0, JP_U32), begins = input(JP_I32, offsets, n + 1);
    jp_view flags = jp_permute(input(JP_U8, bitmap, n / 8 + 1), jp_map(row, jp_expr("a / 8"), JP_U32));
    jp_view parts[] = {jp_map_n((jp_view[]){flags, row}, 2, jp_expr("a >> b % 8 & 1"), JP_BOOL), begins,
                       jp_array(address(begins) + sizeof *offsets, JP_I32),
                       jp_permute(input(JP_U8, bytes, offsets[n] + 1), begins)};
    return jp_map(jp_zip(parts, COUNT(parts), NULL), jp_expr("a.f0 ? a.f2 - a.f1 + a.f3 : 0"), JP_I32);
}

static jp_view table_of(const jp_view *columns)
{
    return zip_of_two(kept(jp_zip(columns, WIDEST_ZIP, NULL)),
                      kept(jp_zip(columns + WIDEST_ZIP, WIDEST_ZIP, NULL)));
}

TEST(a_view_holds_a_table_of_32_nullable_strings, EVERYWHERE | ON_COMPILERS)
{
    enum { N = 1500 };
    int32_t(*weights)[N] = room(COLUMNS * sizeof *weights), sums[COLUMNS] = {0};
    jp_view columns[COLUMNS], unborrowed[COLUMNS], totals[COLUMNS], out = output(JP_I32, COLUMNS);
    for (size_t column = 0; column < COLUMNS; column++) {
        unborrowed[column] = weights_of_a_column(N, weights[column]);
        columns[column] = jp_borrow(&unborrowed[column]);
        totals[column] = jp_array(address(out) + column * sizeof *sums, JP_I32);
        for (size_t i = 0; i < N; i++)
            sums[column] += weights[column][i];
    }
    GIVES(JP_ERROR_LIMIT, jp_reduce(ctx, table_of(unborrowed), table_of(totals), N, JP_SUM, JP_NONE),
          "jp_reduce: in", "jp_borrow");
    MUST(jp_reduce(ctx, table_of(columns), table_of(totals), N, JP_SUM, JP_NONE));
    EXPECT(out, sums);

    char *expression = text("%s", "0");
    int64_t *scores = room(N * sizeof *scores);
    for (size_t column = 0; column < COLUMNS; column++) {
        expression = text("%s + %zu * a.f%zu.f%zu", expression, column + 1, column / 16, column % 16);
        for (size_t i = 0; i < N; i++)
            scores[i] += 3 * (int64_t)(column + 1) * weights[column][i];
    }
    jp_view scored = jp_map(table_of(columns), jp_expr(expression), JP_I32), copied = output(JP_I64, N);
    scored = jp_map(jp_map(scored, jp_expr("-a"), JP_I64), jp_expr("-3 * a"), JP_I64);
    MUST(jp_copy(ctx, scored, copied, N));
    EXPECT(copied, scores);
}
