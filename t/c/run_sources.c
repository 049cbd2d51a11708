/* For t/c/agrees_with_cc.sh: prints run(0), run(1) ... of each file's `uint64_t run(int)`, all from one
 * module.
 *
 * usage: run_sources COUNT FILE... */
#include <inttypes.h>
#include <jitprim.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_FILES = 5, MOST_RESULTS = 256 };

static void check(jp_status status)
{
    if (status) {
        fprintf(stderr, "%s\n", jp_last_error());
        exit(1);
    }
}

int main(int argc, char **argv)
{
    size_t count = argc > 2 ? strtoul(argv[1], NULL, 10) : 0, files = argc - 2;
    if (!count || count > MOST_RESULTS || files > MOST_FILES)
        return 2;
    jp_context *ctx;
    uint64_t *device, results[MOST_FILES * MOST_RESULTS];
    check(jp_context_create(&ctx, NULL));
    check(jp_malloc(ctx, (void **)&device, sizeof results));
    jp_view in[MOST_FILES], out[MOST_FILES];
    char sources[MOST_FILES][1024];
    for (size_t i = 0; i < files; i++) {
        snprintf(sources[i], sizeof sources[i], "#include \"%s\"", argv[i + 2]);
        in[i] = jp_map(jp_counting(0, JP_I32), jp_function("run", sources[i]), JP_U64);
        out[i] = jp_array(device + i * count, JP_U64);
    }
    check(jp_copy(ctx, jp_zip(in, files, NULL), jp_zip(out, files, NULL), count));
    check(jp_download(ctx, results, device, files * count * sizeof *results));
    for (size_t i = 0; i < files * count; i++)
        printf("%zu: %" PRIx64 "\n", i % count, results[i]);
    check(jp_free(ctx, device));
    jp_context_destroy(ctx);
    return 0;
}
