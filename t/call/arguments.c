/* What every algorithm accepts and refuses: working in place, overlap, and bad views (rules 1, 4, 8 and 13).
 */
#include "t/harness/harness.h"

TEST_ALGORITHMS(stays_inside_arrays_that_touch_guards, EVERYWHERE)
{
    size_t sizes[] = {1, 3, 1001, many(4)};
    for (size_t i = 0; i < 2 * COUNT(sizes); i++) {
        inputs_end_at_guard = i % 2;
        try_algorithm(row, sizes[i / 2]);
    }
}

TEST_ALGORITHMS(compiles_once_for_any_size_and_alignment_and_in_place, SPREAD)
{
    use_empty_cache();
    struct trial empty = new_trial(row, 0);
    MUST(row->call(jp_array(NULL, JP_U32), output_count(row, 0) ? empty.out : jp_array(NULL, JP_U32), 0));
    check_trial(&empty);
    uint64_t modules = row->traits & (device.kind == ON_CPU ? MAY_SORT_ON_CPU : MAY_SORT) ? 2 : 1;
    SAME(jp_count(ctx, JP_COUNT_COMPILES), modules);
    try_algorithm(row, 5);
    inputs_end_at_guard = false;
    for (size_t skipped = 0, n = many(4); skipped < 2 && row->traits & IN_PLACE; skipped++) {
        uint32_t *items = random_items(JP_U32, skipped + n);
        jp_view array = input(JP_U32, items, skipped + n),
                rest = jp_array(address(array) + 4 * skipped, JP_U32);
        MUST(row->call(rest, rest, n));
        apply_reference(row, items + skipped, items + skipped, n);
        EXPECT(array, items);
    }
    try_algorithm(row, many(4));
    SAME(modules_fetched(), modules);
}

TEST_ALGORITHMS(refuses_other_overlap, SPREAD)
{
    jp_view array = output(JP_U32, 20), indices = input(JP_U32, counted(0, 10), 10);
    char *at = address(array);
    bool has_a_second_item = output_count(row, 10) > 1 && !(row->traits & LENGTH_BY_DATA);
    const struct {
        jp_view in, out;
    } overlaps[] = {
        {array, jp_array(at + 36, JP_U32)},
        {jp_array(at + 4, JP_U32), jp_array(at + (has_a_second_item ? 0 : 8), JP_U32)},
        {jp_reverse(array, 10), array},
        {array, jp_reverse(array, 10)},
        {jp_permute(array, indices), array},
        {jp_array(at, JP_U8), array},
        {jp_strided(at, JP_U32, 8), jp_strided(at + 8, JP_U32, 8)},
        {jp_map(array, JP_IDENTITY, JP_U32), jp_map_output(jp_array(at + 4, JP_U32), JP_IDENTITY, JP_U32)}};
    for (size_t i = 0; i < COUNT(overlaps); i++)
        FAILS(JP_ERROR_ARGUMENT, row->call(overlaps[i].in, overlaps[i].out, 10), row->name, row->out_name,
              "overlap");
    if (!(row->traits & IN_PLACE))
        FAILS(JP_ERROR_ARGUMENT, row->call(array, array, 10), row->name, row->out_name, "overlap");
}

TEST_ALGORITHMS(accepts_arrays_that_only_touch, SPREAD)
{
    size_t n = 10, count = output_count(row, n);
    uint32_t *items = random_items(JP_U32, n + count);
    jp_view array = input(JP_U32, items, n + count);
    MUST(row->call(array, jp_array(address(array) + 4 * n, JP_U32), n));
    apply_reference(row, items, items + n, n);
    EXPECT(array, items);
}

TEST_ALGORITHMS(refuses_bad_views, SPREAD)
{
    jp_view in = output(JP_U32, 4), out = output(JP_U32, output_count(row, 3));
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

TEST_ALGORITHMS(refuses_a_count_that_went_negative, SPREAD)
{
    uint64_t before = launches();
    jp_status status = row->call(output(JP_U32, 4), output(JP_U32, 4), (size_t)-1);
    CHECK(status == JP_ERROR_ARGUMENT || status == JP_ERROR_LIMIT);
    MENTIONS(jp_last_error(), row->name, "18446744073709551615");
    SAME(launches(), before);
}

TEST_ALGORITHMS(refuses_no_context, ON_CPU)
{
    struct trial trial = new_trial(row, 3);
    jp_context *real = ctx;
    ctx = NULL;
    jp_status status = run_trial(&trial);
    ctx = real;
    GIVES(JP_ERROR_ARGUMENT, status, row->name, "ctx");
}
