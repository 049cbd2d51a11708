/* For the tests of the cache: sums 1, 2 and 3 on the default device, and prints the sum and where its kernel
 * came from.
 *
 * Usage: cached_sum [FUNCTION ERROR]
 * FUNCTION, one of those in caching/faults.c or "any", then fails on the cache's files with ERROR. That is
 * the name of an errno value, or KILL1, KILL2 ... to die at that call. */
#include <errno.h>
#include <inttypes.h>
#include <jitprim.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "faults.h"

static void arrange(const char *function, const char *fault)
{
    faults.function = function;
    if (strncmp(fault, "KILL", 4) == 0)
        faults.fatal_call = (int)strtol(fault + 4, NULL, 10);
    else
        faults.error = strcmp(fault, "ESTALE") == 0   ? ESTALE
                       : strcmp(fault, "EBUSY") == 0  ? EBUSY
                       : strcmp(fault, "ENOSPC") == 0 ? ENOSPC
                                                      : EROFS;
}

static bool has_loaded(const char *name)
{
    char line[PATH_MAX + 128];
    bool found = false;
    FILE *maps = fopen("/proc/self/maps", "re");
    while (maps && fgets(line, sizeof line, maps))
        found |= strstr(line, name) != NULL;
    if (maps)
        fclose(maps);
    return found;
}

int main(int argc, char **argv)
{
    if (argc == 3)
        arrange(argv[1], argv[2]);
    jp_context *ctx;
    int32_t sum = 0;
    jp_status status = jp_context_create(&ctx, NULL);
    if (!status)
        status = jp_reduce(ctx, jp_counting(1, JP_I32), jp_result(&sum, JP_I32), 3, JP_SUM, JP_NONE);
    if (status)
        printf("%s: %s\n", jp_status_name(status), jp_last_error());
    else
        printf("%d, %" PRIu64 " compiled, %" PRIu64 " from disk%s%s\n", sum, jp_count(ctx, JP_COUNT_COMPILES),
               jp_count(ctx, JP_COUNT_DISK_HITS), faults.calls ? ", despite faults" : "",
               has_loaded("libamd_comgr") || has_loaded("libnvrtc") ? ", compiler loaded" : "");
    jp_context_destroy(ctx);
    return 0;
}
