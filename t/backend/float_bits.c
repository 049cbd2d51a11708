/* For t/backend/cpu_levels.sh: prints a hash of the results of each algorithm that rounds floats. */
#include <inttypes.h>
#include <jitprim.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/hash.h"

enum { N = 700001, SEGMENTS = 600 };
static float items[N], results[N];
static uint32_t keys[N], bins[N], offsets[SEGMENTS + 1];

static void report(const char *name, jp_status status)
{
    if (status) {
        fprintf(stderr, "%s\n", jp_last_error());
        exit(1);
    }
    printf("%s %016" PRIx64 "\n", name, XXH3_64bits(results, sizeof results));
    memset(results, 0, sizeof results);
}
#define REPORT(function, ...) report(#function, function(ctx, __VA_ARGS__))

int main(void)
{
    /* Segments and runs of 1 to 600 items, and then one of more than half of all. */
    for (uint32_t i = 1; i <= SEGMENTS; i++)
        offsets[i] = i < SEGMENTS ? offsets[i - 1] + i : N;
    for (uint32_t i = 0, state = 1; i < N; i++) {
        state = state * 1664525 + 1013904223;
        items[i] = (float)(int32_t)state / (float)(1 << (state >> 8) % 24);
        keys[i] = i ? keys[i - 1] + (i == offsets[keys[i - 1] + 1]) : 0;
        bins[i] = state >> 24;
    }
    jp_context *ctx;
    if (jp_context_create(&ctx, "cpu"))
        return 1;
    jp_view in = jp_array(items, JP_F32), out = jp_array(results, JP_F32), runs = jp_array(keys, JP_U32);
    jp_segments segments = jp_offsets(jp_array(offsets, JP_U32), SEGMENTS);
    REPORT(jp_reduce, jp_map(in, jp_expr("a * a * 0.3f + a"), JP_F32), out, N, JP_SUM, JP_NONE);
    REPORT(jp_inclusive_scan, in, out, N, jp_expr("a + b"), JP_NONE);
    REPORT(jp_segmented_reduce, in, out, N, segments, JP_SUM, JP_NONE);
    REPORT(jp_segmented_inclusive_scan, in, out, N, segments, JP_SUM, JP_NONE);
    REPORT(jp_reduce_by_key, runs, in, jp_discard(JP_U32), out, jp_discard(JP_U32), N, JP_SUM, JP_EQUAL);
    REPORT(jp_inclusive_scan_by_key, runs, in, out, N, JP_SUM, JP_EQUAL, JP_NONE);
    REPORT(jp_reduce_by_index, jp_array(bins, JP_U32), in, out, N, 256, JP_SUM, JP_NONE);
    enum { ROWS = 7000, COLUMNS = 100 };
    jp_view columns = jp_transpose(in, ROWS, COLUMNS);
    REPORT(jp_segmented_reduce, columns, out, ROWS * COLUMNS, jp_fixed(ROWS, COLUMNS), JP_SUM, JP_NONE);
    REPORT(jp_segmented_exclusive_scan, columns, jp_transpose(out, ROWS, COLUMNS), ROWS * COLUMNS,
           jp_fixed(ROWS, COLUMNS), JP_SUM, JP_NONE);
    jp_context_destroy(ctx);
    return 0;
}
