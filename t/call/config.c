/* jp_set_config, and the tuning file as the library reads it. */
#include <unistd.h>

#include "t/harness/harness.h"

#define TILED (ON_FIBERS | ON_EMULATOR | ON_GPU)

static const struct {
    const char *family, *algorithm;
    unsigned block_size, items;
} families[] = {
    {"transform", "jp_transform", 192, 5},
    {"adjacent_difference", "jp_adjacent_difference", 1024, 1},
    {"reduce", "jp_reduce", 64, 64},
    {"scan", "jp_exclusive_scan", 320, 7},
    {"segmented_reduce", "jp_segmented_reduce", 192, 3},
    {"segmented_scan", "jp_segmented_inclusive_scan", 64, 32},
    {"reduce_by_key", "jp_reduce_by_key", 384, 4},
    {"scan_by_key", "jp_inclusive_scan_by_key", 64, 40},
    {"select", "jp_select", 512, 2},
    {"partition", "jp_partition", 192, 12},
    {"unique", "jp_unique", 64, 64},
    {"run_length_encode", "jp_run_length_encode", 192, 9},
    {"radix_sort", "jp_sort", 192, 7},
    {"merge_sort", "jp_sort_pairs", 320, 5},
    {"segmented_sort", "jp_segmented_sort", 64, 9},
    {"merge", "jp_merge", 192, 3},
    {"topk", "jp_topk", 0, 3},
    {"binary_search", "jp_lower_bound", 64, 8},
    {"find", "jp_find_if", 192, 6},
    {"histogram", "jp_histogram_even", 192, 0},
};

/* Gives the log of its launches. */
static const char *logged(const char *algorithm, size_t n)
{
    capture_stderr();
    MUST(jp_set_debug(ctx, true));
    try_algorithm(algorithm_named(algorithm), n);
    return captured_stderr();
}

TEST_EACH(every_family_follows_its_settings, TILED | IN_TURN, families)
{
    if (row->block_size)
        MUST(jp_set_config(ctx, row->family, "block_size", row->block_size));
    if (row->items)
        MUST(jp_set_config(ctx, row->family, "items_per_thread", row->items));
    FOR_FEW_SIZES (n, 4)
        try_algorithm(algorithm_named(row->algorithm), n);
    const char *log = logged(row->algorithm, 100);
    if (row->block_size)
        MENTIONS(log, text("of %u threads", row->block_size));
}

TEST(a_tile_is_the_block_times_the_items_until_they_are_taken_back, ON_FIBERS | IN_TURN)
{
    const char *usual = logged("jp_copy", 7680);
    MUST(jp_set_config(ctx, "transform", "block_size", 192));
    MUST(jp_set_config(ctx, "transform", "items_per_thread", 5)); /* one vector of 4 */
    MENTIONS(logged("jp_copy", 7680), "10 blocks of 192 threads");
    MUST(jp_set_config(ctx, "transform", "block_size", 0));
    MUST(jp_set_config(ctx, "transform", "items_per_thread", 0));
    MENTIONS(usual, "4 blocks of 128 threads");
    MENTIONS(logged("jp_copy", 7680), "4 blocks of 128 threads");
}

static const struct {
    const char *name;
    unsigned bits;
} digits[] = {{"4", 4}, {"5", 5}, {"7", 7}};

TEST_EACH(a_radix_sort_takes_a_pass_for_each_digit, TILED | IN_TURN, digits)
{
    MUST(jp_set_config(ctx, "radix_sort", "radix_bits", row->bits));
    MUST(jp_set_config(ctx, "radix_sort", "planning_threshold", 20000));
    FOR_FEW_SIZES (n, 4)
        try_algorithm(algorithm_named("jp_sort"), n);
    uint64_t before = launches();
    try_algorithm(algorithm_named("jp_sort"), 15000);
    enum { COUNTING_LAUNCHES = 2 };
    SAME(launches() - before, COUNTING_LAUNCHES + (32 + row->bits - 1) / row->bits);
}

static const struct {
    const char *name;
    unsigned wave, block;
} thresholds[] = {{"least", 16, 1024}, {"most", 1 << 16, 1 << 20}};

TEST_EACH(a_batch_is_right_at_any_thresholds, TILED | IN_TURN, thresholds)
{
    enum { COUNT = 300 };
    MUST(jp_set_config(ctx, "batch_copy", "block_size", 192));
    MUST(jp_set_config(ctx, "batch_copy", "wave_threshold", row->wave));
    MUST(jp_set_config(ctx, "batch_copy", "block_threshold", row->block));
    uint32_t sizes[COUNT], bytes = 0;
    for (size_t i = 0; i < COUNT; i++)
        bytes += sizes[i] = random_below(1 << random_below(i % 50 ? 10 : 18));
    void *items = random_items(JP_U8, bytes);
    jp_view in = input(JP_U8, items, bytes), out = output(JP_U8, bytes);
    char *from[COUNT], *to[COUNT];
    for (size_t i = 0, at = 0; i < COUNT; at += sizes[i++]) {
        from[i] = address(in) + at;
        to[i] = address(out) + at;
    }
    MUST(jp_batch_memcpy(ctx, input(JP_POINTER, from, COUNT), input(JP_POINTER, to, COUNT),
                         input(JP_U32, sizes, COUNT), COUNT));
    EXPECT(out, items);
}

TEST(a_bad_setting_is_refused_by_name, ON_CPU)
{
    FAILS(JP_ERROR_ARGUMENT, jp_set_config(ctx, "sort", "block_size", 64), "jp_set_config", "'sort'",
          "radix_sort, merge_sort");
    FAILS(JP_ERROR_ARGUMENT, jp_set_config(ctx, "scan", "radix_bits", 4), "scan", "'radix_bits'",
          "items_per_thread");
    FAILS(JP_ERROR_ARGUMENT, jp_set_config(ctx, "scan", "block_size", 100), "block_size is 100",
          "multiple of 64");
    FAILS(JP_ERROR_ARGUMENT, jp_set_config(ctx, "radix_sort", "block_size", 1024), "64 to 512");
    FAILS(JP_ERROR_ARGUMENT, jp_set_config(ctx, "radix_sort", "radix_bits", 3), "radix_bits is 3", "4 to 8");
    FAILS(JP_ERROR_ARGUMENT, jp_set_config(ctx, "scan", "items_per_thread", (1ULL << 32) + 1), "4294967297");
    FAILS(JP_ERROR_ARGUMENT, jp_set_config(ctx, NULL, "block_size", 64), "family is NULL");
    FAILS(JP_ERROR_ARGUMENT, jp_set_config(ctx, "scan", NULL, 64), "setting is NULL");
    GIVES(JP_ERROR_ARGUMENT, jp_set_config(NULL, "scan", "block_size", 64), "ctx is NULL");
}

TEST(the_plain_cpu_ignores_settings, ON_CPU)
{
    MUST(jp_set_config(ctx, "scan", "block_size", 1024));
    MENTIONS(logged("jp_inclusive_scan", 100), "of 1 threads");
}

TEST(a_tile_that_is_too_large_is_refused_by_name, ON_FIBERS | IN_TURN)
{
    jp_view keys = output(JP_U64, 3), wide = output(blob_type(64, 8), 3), count = output(JP_U32, 1);
    MUST(jp_set_config(ctx, "radix_sort", "block_size", 512));
    MUST(jp_set_config(ctx, "radix_sort", "items_per_thread", 12));
    FAILS(JP_ERROR_LIMIT, jp_sort(ctx, keys, keys, 3, JP_LESS), "radix_sort's items_per_thread is 12",
          "room for 11");
    MUST(jp_set_config(ctx, "select", "block_size", 1024));
    FAILS(JP_ERROR_LIMIT, jp_select(ctx, wide, wide, count, 3, jp_expr("1")), "select's block_size is 1024",
          "64 bytes");
}

static void remove_file(void *path)
{
    unlink(path);
}

/* '@' stands for the device. */
static void write_tuning(const char *lines)
{
    char *path = text("%s/jitprim tuning $(é) XXXXXX", setting("TMPDIR", "/tmp"));
    FILE *file = fdopen(mkstemp(path), "w");
    CHECK(file);
    defer(remove_file, path);
    for (; *lines; lines++)
        if (*lines == '@')
            fputs(device.name, file);
        else
            fputc(*lines == '~' ? '\0' : *lines, file);
    CHECK(fclose(file) == 0);
    set_variable("JITPRIM_TUNING", path);
}

#define HEADING "jitprim tuning 1\n"
#define LINE "@ scan 4 0 block_size=320 items_per_thread=7"

static const struct {
    const char *name, *lines;
    unsigned threads;
} files[] = {
    {"plain", HEADING LINE "\n", 320},
    {"as Windows saves it", "\xEF\xBB\xBFjitprim tuning 1\r\n\r\n" LINE "\r\n", 320},
    {"with CR, tabs, comments and no last line end", "# mine\r jitprim\ttuning 1 \r\t" LINE "# fast", 320},
    {"joined, where the last line wins", HEADING "@ scan 4 0 block_size=64\n\xEF\xBB\xBF" HEADING LINE "\n",
     320},
    {"for others",
     HEADING "gfx90a scan 4 0 block_size=64\n@ scan 8 0 block_size=64\n@ reduce 4 0 block_size=64", 128},
    {"beside cards of all forms", HEADING "gfx1201 scan 4 0\nsm_120 scan 4 0\ncpu scan 4 0\n" LINE, 320},
    {"empty", "", 128},
};

TEST_EACH(a_tuning_file_sets_its_own_workloads, ON_FIBERS, files)
{
    write_tuning(row->lines);
    reopen_context();
    MENTIONS(logged("jp_exclusive_scan", 100), text("of %u threads", row->threads));
}

TEST(the_caller_and_the_deterministic_mode_come_before_the_file, ON_FIBERS | IN_TURN)
{
    write_tuning(HEADING LINE "\n@ transform 4 0 block_size=192 items_per_thread=5\n@ select 4 0 "
                              "block_size=1024 items_per_thread=64");
    reopen_context();
    MENTIONS(logged("jp_select", 100), "of 128 threads"); /* the line does not fit */
    MUST(jp_set_deterministic(ctx, true));
    MENTIONS(logged("jp_exclusive_scan", 100), "of 128 threads");
    MENTIONS(logged("jp_copy", 100), "of 192 threads");
    MUST(jp_set_config(ctx, "transform", "block_size", 128));
    MENTIONS(logged("jp_copy", 7680), "4 blocks of 128 threads");
}

static const struct {
    const char *name, *lines, *cause;
} bad_files[] = {
    {"no heading", LINE, "line 1: a tuning file begins with 'jitprim tuning 1'"},
    {"a later format", "jitprim tuning 2\nanything", "format 2, which takes a later jitprim"},
    {"UTF-16", "\xFF\xFEj~i~t~", "UTF-16"},
    {"a cut line", HEADING "\r\n@ scan 4", "line 3: a line has an architecture, a family, two sizes"},
    {"a target's features", HEADING "gfx90a:xnack- scan 4 0 block_size=64", "write 'gfx90a' for"},
    {"capitals", HEADING "GFX90A scan 4 0 block_size=64", "line 2: 'GFX90A' is not an architecture"},
    {"a card's name", HEADING "mi250 scan 4 0 block_size=64", "'mi250' is not an architecture"},
    {"a letter for a digit", HEADING "gfx9oa scan 4 0 block_size=64", "'gfx9oa' is not an architecture"},
    {"a short architecture", HEADING "gfx90 scan 4 0 block_size=64", "'gfx90' is not an architecture"},
    {"no underscore", HEADING "sm90 scan 4 0 block_size=64", "'sm90' is not an architecture"},
    {"nvcc's suffix", HEADING "sm_90a scan 4 0 block_size=64", "'sm_90a' is not an architecture"},
    {"an unknown family", HEADING "sm_90 sort 4 0", "line 2: there is no family 'sort'"},
    {"a bad value", HEADING "sm_90 scan 4 0 block_size=100", "line 2: scan's block_size is 100"},
    {"spaces around =", HEADING "sm_90 scan 4 0 block_size = 64", "line 2: 'block_size' needs ="},
    {"a number that would wrap", HEADING "sm_90 scan 4 0 block_size=4294967360", "below 2^32"},
};

TEST_EACH(a_bad_tuning_file_is_refused_with_its_line, ON_CPU, bad_files)
{
    jp_context *other;
    write_tuning(row->lines);
    GIVES(JP_ERROR_ARGUMENT, jp_context_create(&other, "cpu"), "jitprim tuning $(é)", row->cause,
          "JITPRIM_TUNING=off");
}

TEST(a_tuning_file_may_be_missing_but_not_huge_or_a_directory, ON_CPU)
{
    jp_context *other;
    write_tuning(HEADING);
    CHECK(truncate(setting("JITPRIM_TUNING", ""), 1LL << 36) == 0);
    GIVES(JP_ERROR_LIMIT, jp_context_create(&other, "cpu"), "limit of 1048576 bytes");
    set_variable("JITPRIM_TUNING", "/");
    GIVES(JP_ERROR_ARGUMENT, jp_context_create(&other, "cpu"), "no regular file");
    set_variable("JITPRIM_TUNING", "/no/such/file");
    reopen_context();
}
