// Each kernel comes as a sound and a faulty twin. faults.c says what they should compute.
#include "types.h"

// NOLINTBEGIN(misc-unused-parameters): all kernels take the same.

constexpr u32 threads = 256, blocks = 32, items = threads * blocks;

#define TWINS(name) \
    template <bool faulty> __device__ void name(const u32 *in, u32 *out, u64 *zeros, u32 t, u32 i); \
    TWIN(name, sound, false) \
    TWIN(name, faulty, true) \
    template <bool faulty> __device__ void name(const u32 *in, u32 *out, u64 *zeros, u32 t, u32 i)
#define TWIN(name, suffix, faulty) \
    extern "C" __global__ void name##_##suffix(const u32 *in, u32 *out, u64 *zeros) \
    { \
        name<faulty>(in, out, zeros, threadIdx.x, blockIdx.x * threads + threadIdx.x); \
    }

TWINS(barrier)
{
    __shared__ u32 tile[threads];
    tile[t] = in[i];
    if (!faulty)
        __syncthreads();
    out[i] = tile[threads - 1 - t];
}

TWINS(short_mask)
{
    u64 odd = __ballot(in[i] & 1);
    if (faulty)
        odd = u32(odd);
    out[i] = __builtin_popcountll(odd & ((1ull << t % WAVE) - 1));
}

template <int control, int rows = 0xf> __device__ u32 dpp(u32 word)
{
    return __builtin_amdgcn_update_dpp(0, word, control, rows, 0xf, false);
}

TWINS(row_mask)
{
    u32 sum = in[i];
    sum += dpp<0x111>(sum);
    sum += dpp<0x112>(sum);
    sum += dpp<0x114>(sum);
#if WAVE == 64
    sum += dpp<0x118>(sum);
    sum += dpp < 0x142, faulty ? 0xe : 0xa > (sum);
    sum += dpp<0x143, 0xc>(sum);
#else
    sum += dpp < 0x118, faulty ? 0x1 : 0x3 > (sum);
    u32 first_row = __builtin_amdgcn_readlane(sum, 15);
    sum += t % WAVE >= 16 ? first_row : 0;
#endif
    out[i] = sum;
}

// The faulty twin's results are right, since it drops what it should not have read.
TWINS(read_past_end)
{
    u32 next = faulty || i + 1 < items ? *(volatile const u32 *)&in[i + 1] : 0;
    out[i] = i + 1 < items ? next : 0;
}

TWINS(block_order)
{
    constexpr u64 ready = 1ull << 32;
    __shared__ u32 tile, before;
    if (t == 0) {
        tile = faulty ? blockIdx.x : atomicAdd(&zeros[blocks], 1ull);
        u64 status = tile == 0 ? ready : 0;
        while (status < ready)
            status = __atomic_load_n(&zeros[tile - 1], __ATOMIC_RELAXED);
        before = u32(status);
        __atomic_store_n(&zeros[tile], ready | u32(before + in[tile * threads]), __ATOMIC_RELAXED);
    }
    __syncthreads();
    out[tile * threads + t] = before;
}

TWINS(write_past_end)
{
    out[i + (faulty && i == items - 1)] = in[i];
}

TWINS(lds_past_end)
{
    __shared__ volatile u32 tile[threads];
    tile[t + faulty] = in[i];
    out[i] = tile[t + faulty];
}

TWINS(scratch_past_end)
{
    volatile u32 stack[64];
    u32 at = in[i] % 64 + (faulty ? 1000 : 0);
    stack[at] = in[i];
    out[i] = stack[at];
}

TWINS(fresh_lds)
{
    __shared__ u32 sums[threads];
    if (!faulty)
        sums[t] = 0;
    atomicAdd(&sums[t], in[i]);
    __syncthreads();
    out[i] = sums[t];
}

TWINS(fresh_memory)
{
    out[i] = in[i] + (faulty ? out[i] : 0);
}

TWINS(fresh_register)
{
    u32 zero = 0;
    if (faulty)
        asm volatile("v_mov_b32 %0, v40" : "=v"(zero) : : "v40");
    out[i] = in[i] + zero;
}

TWINS(unknown_instruction)
{
    out[i] = in[i];
    if (faulty)
        asm volatile("s_incperflevel 1");
}
// NOLINTEND(misc-unused-parameters)
