/* What every algorithm accepts and refuses: working in place, overlap, and bad views (rules 1, 4, 8 and 13).
 */
#include "harness/harness.h"

TEST_EACH(stays_inside_arrays_that_touch_guards, EVERYWHERE, algorithms)
{
    size_t sizes[] = {1, 3, 1001, many(4)};
    for (size_t i = 0; i < 2 * COUNT(sizes); i++) {
        inputs_end_at_guard = i % 2;
        try_algorithm(row, sizes[i / 2]);
    }
}

TEST_EACH(compiles_once_for_any_size_and_alignment_and_in_place, SPREAD, algorithms)
{
    use_empty_cache();
    MUST(row->call(jp_array(NULL, JP_U32),
                   row->gives_one_item ? INPUT(JP_U32, uint32_t, 0) : jp_array(NULL, JP_U32), 0));
    SAME(jp_count(ctx, JP_COUNT_COMPILES), 1);
    try_algorithm(row, 5);
    inputs_end_at_guard = false;
    for (size_t skipped = 0, n = many(4); skipped < 2 && !row->gives_one_item; skipped++) {
        uint32_t *items = random_items(JP_U32, skipped + n);
        jp_view array = input(JP_U32, items, skipped + n),
                rest = jp_array(address(array) + 4 * skipped, JP_U32);
        MUST(row->call(rest, rest, n));
        memcpy(items + skipped, row->reference(items + skipped, n), 4 * n);
        EXPECT(array, items);
    }
    try_algorithm(row, many(4));
    SAME(modules_fetched(), 1);
}

TEST_EACH(refuses_other_overlap, SPREAD, algorithms)
{
    jp_view array = output(JP_U32, 20), indices = input(JP_U32, counted(0, 10), 10);
    char *at = address(array);
    const struct {
        jp_view in, out;
    } overlaps[] = {
        {array, jp_array(at + 36, JP_U32)},
        {jp_array(at + 4, JP_U32), jp_array(at + (row->gives_one_item ? 8 : 0), JP_U32)},
        {jp_reverse(array, 10), array},
        {array, jp_reverse(array, 10)},
        {jp_permute(array, indices), array},
        {jp_array(at, JP_U8), array},
        {jp_strided(at, JP_U32, 8), jp_strided(at + 8, JP_U32, 8)},
        {jp_map(array, JP_IDENTITY, JP_U32), jp_map_output(jp_array(at + 4, JP_U32), JP_IDENTITY, JP_U32)}};
    for (size_t i = 0; i < COUNT(overlaps); i++)
        FAILS(JP_ERROR_ARGUMENT, row->call(overlaps[i].in, overlaps[i].out, 10), row->name, row->out_name,
              "overlap");
}

TEST_EACH(accepts_arrays_that_only_touch, SPREAD, algorithms)
{
    size_t n = 10, count = output_count(row, n);
    uint32_t *items = random_items(JP_U32, n + count);
    jp_view array = input(JP_U32, items, n + count);
    MUST(row->call(array, jp_array(address(array) + 4 * n, JP_U32), n));
    memcpy(items + n, row->reference(items, n), 4 * count);
    EXPECT(array, items);
}

TEST_EACH(refuses_bad_views, SPREAD, algorithms)
{
    jp_view in = output(JP_U32, 4), out = output(JP_U32, 4);
    const struct {
        jp_view view;
        jp_status status;
        const char *word;
    } bad[] = {{jp_array(NULL, JP_U32), JP_ERROR_ARGUMENT, "NULL"},
               {jp_array(address(output(JP_U32, 4)) + 2, JP_U32), JP_ERROR_ARGUMENT, "align"},
               {{{0}}, JP_ERROR_ARGUMENT, "zero"},
               {JP_NONE, JP_ERROR_ARGUMENT, "JP_NONE"}};
    for (size_t i = 0; i < COUNT(bad); i++) {
        FAILS(bad[i].status, row->call(bad[i].view, out, 3), text("%s: %s", row->name, row->in_name),
              bad[i].word);
        FAILS(bad[i].status, row->call(in, bad[i].view, 3), text("%s: %s", row->name, row->out_name),
              bad[i].word);
    }
}

TEST_EACH(refuses_a_count_that_went_negative, SPREAD, algorithms)
{
    uint64_t before = launches();
    jp_status status = row->call(output(JP_U32, 4), output(JP_U32, 4), (size_t)-1);
    CHECK(status == JP_ERROR_ARGUMENT || status == JP_ERROR_LIMIT);
    MENTIONS(jp_last_error(), row->name, "18446744073709551615");
    SAME(launches(), before);
}

TEST_EACH(refuses_no_context, ON_CPU, algorithms)
{
    struct trial trial = new_trial(row, 3);
    jp_context *real = ctx;
    ctx = NULL;
    jp_status status = run_trial(&trial);
    ctx = real;
    GIVES(JP_ERROR_ARGUMENT, status, row->name, "ctx");
}
