/* For t/examples/shipping.sh: captures the example's query once, and replays it on the tables of each seed.
 *
 * usage: JITPRIM_DEVICE=hip|cuda shipping_graph CUSTOMERS DAY SEED... */
#include <dlfcn.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "examples/shipping/query.h"

enum { SEGMENT = 1, NON_BLOCKING = 1, CAPTURE_GLOBALLY = 0 };

static bool is_cuda;

static void *vendor_function(const char *name)
{
    void *function = dlsym(is_cuda ? dlopen("libcuda.so.1", RTLD_NOW) : RTLD_DEFAULT, name);
    if (!function)
        errx(1, "the runtime has no %s", name);
    return function;
}

/* Arguments must have the parameters' exact types. */
#define VENDOR(hip, cuda, ...) \
    (((int (*)())vendor_function(is_cuda ? #cuda : #hip))(__VA_ARGS__) \
         ? errx(1, "%s failed", is_cuda ? #cuda : #hip) \
         : (void)0)

int main(int argc, char **argv)
{
    if (argc < 4)
        errx(2, "usage: shipping_graph CUSTOMERS DAY SEED...");
    size_t customers = strtoul(argv[1], NULL, 10), bytes = bytes_of_tables(customers);
    void *block = malloc(bytes), *stream, *captured, *graph;
    struct tables tables = tables_in(block, customers);
    jp_context *ctx;
    check(jp_context_create(&ctx, NULL));
    is_cuda = strncmp(jp_device_name(ctx), "cuda", strlen("cuda")) == 0;
    if (is_cuda) {
        void *primary;
        VENDOR(, cuDevicePrimaryCtxRetain, &primary, 0);
        VENDOR(, cuCtxSetCurrent, primary);
    }
    VENDOR(hipStreamCreateWithFlags, cuStreamCreate, &stream, NON_BLOCKING);
    check(jp_set_stream(ctx, stream));
    struct query query = prepare_query(ctx, customers, SEGMENT, (int32_t)strtol(argv[2], NULL, 10));

    VENDOR(hipStreamBeginCapture, cuStreamBeginCapture_v2, stream, CAPTURE_GLOBALLY);
    queue_query(&query);
    VENDOR(hipStreamEndCapture, cuStreamEndCapture, stream, &captured);
    VENDOR(hipGraphInstantiateWithFlags, cuGraphInstantiateWithFlags, &graph, captured, 0ULL);
    for (int i = 3; i < argc; i++) {
        generate_tables(&tables, strtoul(argv[i], NULL, 10));
        check(jp_upload(ctx, query.block, block, bytes));
        VENDOR(hipGraphLaunch, cuGraphLaunch, graph, stream);
        print_answer(&query);
    }

    VENDOR(hipGraphExecDestroy, cuGraphExecDestroy, graph);
    VENDOR(hipGraphDestroy, cuGraphDestroy, captured);
    free_query(&query);
    jp_context_destroy(ctx);
    free(block);
    return 0;
}
