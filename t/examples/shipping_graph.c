/* For t/examples/shipping.sh: captures the example's query once, and replays it on the tables of each seed.
 *
 * usage: with-gfx TARGET shipping_graph CUSTOMERS DAY SEED... */
#include <dlfcn.h>
#include <err.h>
#include <stdlib.h>

#include "examples/shipping/query.h"

enum { SEGMENT = 1, NON_BLOCKING = 1, CAPTURE_GLOBALLY = 0 };

static void *hip_function(const char *name)
{
    void *function = dlsym(RTLD_DEFAULT, name);
    if (!function)
        errx(1, "the runtime has no %s", name);
    return function;
}

/* Arguments must have the parameters' exact types. */
#define HIP(name, ...) (((int (*)())hip_function(#name))(__VA_ARGS__) ? errx(1, #name " failed") : (void)0)

int main(int argc, char **argv)
{
    if (argc < 4)
        errx(2, "usage: shipping_graph CUSTOMERS DAY SEED...");
    size_t customers = strtoul(argv[1], NULL, 10), bytes = bytes_of_tables(customers);
    void *block = malloc(bytes), *stream, *captured, *graph;
    struct tables tables = tables_in(block, customers);
    jp_context *ctx;
    check(jp_context_create(&ctx, "hip"));
    HIP(hipStreamCreateWithFlags, &stream, NON_BLOCKING);
    check(jp_set_stream(ctx, stream));
    struct query query = prepare_query(ctx, customers, SEGMENT, (int32_t)strtol(argv[2], NULL, 10));

    HIP(hipStreamBeginCapture, stream, CAPTURE_GLOBALLY);
    queue_query(&query);
    HIP(hipStreamEndCapture, stream, &captured);
    HIP(hipGraphInstantiateWithFlags, &graph, captured, 0ULL);
    for (int i = 3; i < argc; i++) {
        generate_tables(&tables, strtoul(argv[i], NULL, 10));
        check(jp_upload(ctx, query.block, block, bytes));
        HIP(hipGraphLaunch, graph, stream);
        print_answer(&query);
    }

    HIP(hipGraphExecDestroy, graph);
    HIP(hipGraphDestroy, captured);
    free_query(&query);
    jp_context_destroy(ctx);
    free(block);
    return 0;
}
