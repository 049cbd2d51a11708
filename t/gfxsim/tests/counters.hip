// Kernels whose costs can be counted by hand.
#include "types.h"

// NOLINTBEGIN(misc-unused-parameters): all kernels take the same.

template <u32 stride> __device__ void gather(const u32 *in, u32 *out)
{
    u32 i = blockIdx.x * 128 + threadIdx.x;
    out[i] = in[i * stride];
}

#define KERNEL(name) extern "C" __global__ void name(const u32 *in, u32 *out)

KERNEL(coalesced)
{
    gather<1>(in, out);
}

KERNEL(strided)
{
    gather<16>(in, out);
}

KERNEL(through_lds)
{
    __shared__ u32 tile[128];
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = tile[127 - threadIdx.x];
}

KERNEL(through_scratch)
{
    volatile u32 word = threadIdx.x;
    out[threadIdx.x] = word;
}

KERNEL(eight_instructions)
{
    asm volatile("s_nop 0\n s_nop 0\n"
                 "v_mov_b32 v20, 0\n v_mov_b32 v20, 1\n v_mov_b32 v20, 2\n v_mov_b32 v20, 3\n"
                 "ds_swizzle_b32 v20, v20" ::
                     : "v20");
}
// NOLINTEND(misc-unused-parameters)
