/* jitprim inside a CUDA program, on the program's own memory and stream. A sort and a scan are captured in a
 * graph once, and replayed on each new batch. With "hip" for "cuda" it is a HIP program, whose capture needs
 * ROCm 5.3 or later.
 *
 *     nvcc --forward-unknown-to-host-compiler -o cuda_graph cuda_graph.c \
 *         $(pkg-config --cflags --libs jitprim)
 */
#include <cuda_runtime_api.h>
#include <err.h>
#include <jitprim.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 10000, BATCHES = 3 };

JP_STRUCT(bid, { int price, quantity; });

static void check(jp_status status)
{
    if (status != JP_OK)
        errx(1, "%s", jp_last_error());
}

static void check_cuda(cudaError_t error)
{
    if (error != cudaSuccess)
        errx(1, "CUDA: %s", cudaGetErrorString(error));
}

/* The highest bids first, and for each the quantity that is wanted up to it. */
static void queue_demand(jp_context *ctx, void *device_bids, void *device_demand)
{
    jp_view bids = jp_array(device_bids, &bid_type);
    jp_op higher = jp_expr("a.price != b.price ? a.price > b.price : a.quantity > b.quantity");
    check(jp_sort(ctx, bids, bids, N, higher));
    check(jp_inclusive_scan(ctx, jp_map(bids, jp_expr("a.quantity"), JP_I32), jp_array(device_demand, JP_I32),
                            N, JP_SUM, JP_NONE));
}

static int highest_first(const void *left, const void *right)
{
    const bid *a = left, *b = right;
    return a->price != b->price ? b->price - a->price : b->quantity - a->quantity;
}

static void check_on_host(bid *bids, const int *demand)
{
    qsort(bids, N, sizeof *bids, highest_first);
    for (int i = 0, total = 0; i < N; i++)
        if (demand[i] != (total += bids[i].quantity))
            errx(1, "the demand at bid %d is %d, not %d", i, demand[i], total);
}

int main(void)
{
    static bid bids[N];
    static int demand[N];

    void *device_bids, *device_demand;
    cudaStream_t stream;
    check_cuda(cudaSetDevice(0));
    check_cuda(cudaMalloc(&device_bids, sizeof bids));
    check_cuda(cudaMalloc(&device_demand, sizeof demand));
    check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));

    jp_context *ctx;
    check(jp_context_create(&ctx, "cuda:0"));
    check(jp_set_stream(ctx, stream));

    /* A capture can neither compile nor allocate. This does both beforehand, and launches nothing. */
    check(jp_set_reserving(ctx, true));
    queue_demand(ctx, device_bids, device_demand);
    check(jp_set_reserving(ctx, false));

    cudaGraph_t graph;
    cudaGraphExec_t replay;
    check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    queue_demand(ctx, device_bids, device_demand);
    check_cuda(cudaStreamEndCapture(stream, &graph));
    check_cuda(cudaGraphInstantiateWithFlags(&replay, graph, 0));

    for (int batch = 0; batch < BATCHES; batch++) {
        for (int i = 0; i < N; i++)
            bids[i] = (bid){rand() % 1000, 1 + rand() % 100};
        check_cuda(cudaMemcpyAsync(device_bids, bids, sizeof bids, cudaMemcpyHostToDevice, stream));
        check_cuda(cudaGraphLaunch(replay, stream));
        check_cuda(cudaMemcpyAsync(demand, device_demand, sizeof demand, cudaMemcpyDeviceToHost, stream));
        check_cuda(cudaStreamSynchronize(stream));
        check_on_host(bids, demand);
    }
    printf("%d replays on %s: the same demand as the host's\n", BATCHES, jp_device_name(ctx));

    /* The graph uses the context's kernels and scratch, so it goes first. */
    check_cuda(cudaGraphExecDestroy(replay));
    check_cuda(cudaGraphDestroy(graph));
    jp_context_destroy(ctx);
    check_cuda(cudaStreamDestroy(stream));
    check_cuda(cudaFree(device_demand));
    check_cuda(cudaFree(device_bids));
    return 0;
}
