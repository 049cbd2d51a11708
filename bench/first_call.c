/* Times a new process's first call of an algorithm, for bench/compile-times. */
#include <inttypes.h>
#include <jitprim.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "bench/block_kernels.h"

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * now.tv_sec + 1e-6 * now.tv_nsec;
}

static bool is_block_kernel(const char *name)
{
    return strncmp(name, "block_", strlen("block_")) == 0;
}

/* With no items, a call gets its kernels ready and does nothing else. */
static jp_status call(jp_context *ctx, const char *algorithm)
{
    if (is_block_kernel(algorithm))
        return launch_block_kernel(ctx, algorithm, NULL, NULL, 0);
    if (strcmp(algorithm, "sort") == 0)
        return jp_sort(ctx, jp_array(NULL, JP_U32), jp_array(NULL, JP_U32), 0, JP_LESS);
    jp_op combine = strcmp(algorithm, "scan") == 0 ? JP_SUM : jp_expr("a + b");
    return jp_inclusive_scan(ctx, jp_array(NULL, JP_F32), jp_array(NULL, JP_F32), 0, combine, JP_NONE);
}

int main(int argc, char **argv)
{
    if (argc != 3 || (strcmp(argv[2], "scan") != 0 && strcmp(argv[2], "user_scan") != 0 &&
                      strcmp(argv[2], "sort") != 0 && !is_block_kernel(argv[2]))) {
        fprintf(stderr, "usage: first_call DEVICE scan|user_scan|sort|block_KERNEL\n"
                        "Prints the milliseconds to make a context, those of the call, and its compiles.\n");
        return 2;
    }
    jp_context *ctx = NULL;
    double start = milliseconds();
    jp_status status = jp_context_create(&ctx, argv[1]);
    double created = milliseconds();
    if (status == JP_OK)
        status = call(ctx, argv[2]);
    if (status == JP_OK)
        printf("%.2f %.2f %" PRIu64 "\n", created - start, milliseconds() - created,
               jp_count(ctx, JP_COUNT_COMPILES));
    else
        fprintf(stderr, "%s\n", jp_last_error());
    jp_context_destroy(ctx);
    return status != JP_OK;
}
