// The device's side of machine.def, and kernels for the other memories.
#include "types.h"

#define KERNEL(name, T) extern "C" __global__ void name(const T *x, T *out)
#define t threadIdx.x

#define MOVE(name, expression, source) \
    KERNEL(name, u32) \
    { \
        u32 v = x[t]; \
        out[t] = expression; \
    }
#if WAVE == 64
#define MOVE64 MOVE
#define MOVE32(...)
#else
#define MOVE64(...)
#define MOVE32 MOVE
#endif

template <class T> __device__ void multiply_atomically(T *p, T factor)
{
    T old = 0;
    while (!__atomic_compare_exchange_n(p, &old, old * factor, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
}

// Every thread updates one of the first `cells` items in global memory, and its like in LDS.
constexpr u32 cells = 64;
#define ATOMIC(name, T, expression, result) \
    KERNEL(name, T) \
    { \
        __shared__ T in_lds[cells]; \
        auto update = [v = x[t]](T *p) { expression; }; \
        if (t < cells) \
            out[t] = in_lds[t] = ~x[t]; \
        __syncthreads(); \
        update(&out[t * 7 / 2 % cells]); \
        update(&in_lds[t * 7 / 2 % cells]); \
        __syncthreads(); \
        if (t < cells) \
            out[cells + t] = in_lds[t]; \
    }
#include "machine.def"

struct table {
    u32 word[1020];
};

// These all give x[x[t] % size], by way of another place each.
extern "C" __global__ void from_arguments(const u32 *x, u32 *out, const table copy)
{
    out[t] = copy.word[x[t] % 1020];
}

template <u32 size> __device__ void from_local_array(const u32 *x, u32 *out)
{
    u32 copy[size];
    for (u32 i = 0; i < size; i++)
        copy[i] = x[i] ^ t;
    out[t] = copy[x[t] % size] ^ t;
}

KERNEL(from_registers, u32)
{
    from_local_array<16>(x, out);
}

KERNEL(from_scratch, u32)
{
    from_local_array<300>(x, out);
}

__device__ __attribute__((noinline)) u32 load_flat(const u32 *anywhere)
{
    return *anywhere;
}

KERNEL(from_flat_pointers, u32)
{
    __shared__ u32 in_lds[256];
    u32 on_stack = x[x[t] % 256];
    in_lds[t] = x[t];
    __syncthreads();
    out[t] = load_flat(t % 3 == 0 ? &on_stack : t % 3 == 1 ? &in_lds[x[t] % 256] : &x[x[t] % 256]);
}
