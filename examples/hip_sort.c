/* jitprim inside a HIP program: it sorts structs in the program's own memory, on the program's own stream.
 * Nothing here is device code, so a C compiler builds it.
 *
 *     cc -o hip_sort hip_sort.c $(pkg-config --cflags --libs jitprim) \
 *         -D__HIP_PLATFORM_AMD__ -I"$ROCM_PATH/include" -L"$ROCM_PATH/lib" -lamdhip64
 */
#include <err.h>
#include <hip/hip_runtime_api.h>
#include <jitprim.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 10000 };

JP_STRUCT(hit, {
    float energy;
    int id;
});

static void check(jp_status status)
{
    if (status != JP_OK)
        errx(1, "%s", jp_last_error());
}

static void check_hip(hipError_t error)
{
    if (error != hipSuccess)
        errx(1, "HIP: %s", hipGetErrorString(error));
}

/* jp_sort is stable, so hits of one energy stay in the order of their ids. */
static int by_energy_and_id(const void *left, const void *right)
{
    const hit *a = left, *b = right;
    return a->energy != b->energy ? (a->energy > b->energy ? -1 : 1) : a->id - b->id;
}

int main(void)
{
    static hit hits[N], sorted[N];
    for (int i = 0; i < N; i++)
        hits[i] = (hit){rand() % 1000 * 0.25F, i};

    void *memory;
    hipStream_t stream;
    check_hip(hipSetDevice(0));
    check_hip(hipMalloc(&memory, sizeof hits));
    check_hip(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));

    jp_context *ctx;
    check(jp_context_create(&ctx, "hip:0"));
    check(jp_set_stream(ctx, stream));

    /* The sort is queued between the two copies, as a kernel of the program's own would be. */
    jp_view view = jp_array(memory, &hit_type);
    check_hip(hipMemcpyAsync(memory, hits, sizeof hits, hipMemcpyHostToDevice, stream));
    check(jp_sort(ctx, view, view, N, jp_expr("a.energy > b.energy")));
    check_hip(hipMemcpyAsync(sorted, memory, sizeof sorted, hipMemcpyDeviceToHost, stream));
    check_hip(hipStreamSynchronize(stream));

    qsort(hits, N, sizeof *hits, by_energy_and_id);
    for (int i = 0; i < N; i++)
        if (sorted[i].id != hits[i].id || sorted[i].energy != hits[i].energy)
            errx(1, "hit %d is not the one that qsort puts there", i);
    printf("%d hits on %s: the same order as qsort's\n", N, jp_device_name(ctx));

    jp_context_destroy(ctx);
    check_hip(hipStreamDestroy(stream));
    check_hip(hipFree(memory));
    return 0;
}
