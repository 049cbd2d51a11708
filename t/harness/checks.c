#include <inttypes.h>

#include "harness.h"

void check_same(const char *where, int64_t got, int64_t wanted)
{
    if (got != wanted)
        fail("%s is %" PRId64 ", not %" PRId64, where, got, wanted);
}

void check_mentions(const char *where, const char *string, const char *const *words)
{
    for (; *words; words++)
        if (!strstr(string, *words))
            fail("%s: no \"%s\" in: %s", where, *words, string);
}

void check_status(const char *where, jp_status got, jp_status wanted, const char *const *words)
{
    if (got != wanted)
        fail("%s: %s, not %s\n%s", where, jp_status_name(got), jp_status_name(wanted),
             got ? jp_last_error() : "");
    check_mentions(where, jp_last_error(), words);
}

void check_context_works(void)
{
    jp_view sum = output(JP_U32, 1);
    MUST(jp_reduce(ctx, INPUT(JP_U32, uint32_t, 1, 2, 3), sum, 3, JP_SUM, JP_NONE));
    EXPECT_ITEMS(sum, uint32_t, 6);
}

uint64_t launches(void)
{
    return jp_count(ctx, JP_COUNT_LAUNCHES);
}

uint64_t modules_fetched(void)
{
    return jp_count(ctx, JP_COUNT_COMPILES) + jp_count(ctx, JP_COUNT_DISK_HITS);
}
