// NVIDIA GPUs, from sm_70.
#pragma once

#include "types.h"

#define JP_DEVICE __device__ __forceinline__
#define JP_ANYWHERE __host__ __device__
#define JP_OUT_OF_LINE __device__ __noinline__
#define JP_SHARED __shared__
#define JP_CALLING_LINE 0
#define JP_UNROLL _Pragma("unroll")
#define JP_ROLLED _Pragma("unroll 1")
#define JP_LATE(count) (count)
#define JP_KERNEL(name, threads, resident, Argument) \
    extern "C" __global__ __launch_bounds__(threads, resident) void name( \
        const __grid_constant__ Argument argument)
// A call's later launches may start while the one before them ends. This waits until its writes can be seen.
#if __CUDA_ARCH__ >= 900
#define JP_KERNEL_ENTRY asm volatile("griddepcontrol.wait;" ::: "memory");
#else
#define JP_KERNEL_ENTRY
#endif
#define JP_SNIPPETS_BEGIN
#define JP_SNIPPETS_END
#define JP_DECLARE_MATH(result, name, suffix, width, parameters)
#define JP_MATH(name, suffix, width) ::name##suffix

namespace jp
{
constexpr unsigned vector_bytes = 16, most_shared_bytes = 48 << 10;
constexpr bool realigns_stores = true, unrolls_freely = true;

JP_DEVICE unsigned thread_in_block()
{
#ifdef JP_SHAPED_BLOCKS
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
#else
    return threadIdx.x;
#endif
}
JP_DEVICE dim launched_block_shape()
{
    return {blockDim.x, blockDim.y, blockDim.z};
}
JP_DEVICE dim block_in_grid()
{
    return {blockIdx.x, blockIdx.y, blockIdx.z};
}
JP_DEVICE dim grid_shape()
{
    return {gridDim.x, gridDim.y, gridDim.z};
}
JP_DEVICE unsigned block_in_launch()
{
    return blockIdx.x;
}

template <class T> JP_DEVICE T &shared()
{
    __shared__ T storage;
    return storage;
}

// Not __cvta_global_to_generic, on which NVRTC 13.0 can loop forever.
template <class T> JP_DEVICE T *global(u64 address)
{
    __builtin_assume(__isGlobal((const void *)address));
    return (T *)address;
}

JP_DEVICE void block_barrier()
{
    __syncthreads();
}
JP_DEVICE void wave_barrier(lane_mask among = all_lanes)
{
    __syncwarp(among);
}
JP_DEVICE lane_mask ballot(bool passes, lane_mask among = all_lanes)
{
    return __ballot_sync(among, passes);
}
// Written in C++, this makes a block's radix sort take half as long again.
JP_DEVICE lane_mask agreeing_on_bit(u32 word, u32 bit)
{
    lane_mask lanes;
    asm volatile("{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0;"
                 "vote.sync.ballot.b32 %0, set, 0xffffffff; @!set not.b32 %0, %0; }"
                 : "=r"(lanes)
                 : "r"(word), "r"(bit));
    return lanes;
}
constexpr bool can_match = true;
JP_DEVICE lane_mask matching_lanes(u32 word)
{
    return __match_any_sync(all_lanes, word);
}
JP_DEVICE lane_mask active_lanes(unsigned)
{
    return __activemask();
}
JP_DEVICE u32 uniform(u32 word)
{
    return word;
}
JP_DEVICE u32 word_from_lane(u32 word, unsigned lane)
{
    return __shfl_sync(all_lanes, word, lane);
}
JP_DEVICE u32 word_from_any_lane(u32 word, unsigned lane, lane_mask among = all_lanes)
{
    return __shfl_sync(among, word, lane);
}
JP_DEVICE u32 word_from_next_lane(u32 word)
{
    return __shfl_down_sync(all_lanes, word, 1);
}
JP_DEVICE u32 word_from_previous_lane(u32 word)
{
    return __shfl_up_sync(all_lanes, word, 1);
}
JP_DEVICE u32 scan_step_word(u32 word, unsigned distance, lane_mask among)
{
    return __shfl_up_sync(among, word, distance);
}
JP_DEVICE bool scan_step_takes(unsigned lane, unsigned distance, unsigned first_lane)
{
    return lane - first_lane >= distance;
}

JP_DEVICE u32 shared_add(u32 *word, u32 amount)
{
    return atomicAdd(word, amount);
}
JP_DEVICE void shared_or(lane_mask *word, lane_mask bits)
{
    atomicOr(word, bits);
}
JP_DEVICE void shared_max(u32 *word, u32 value)
{
    atomicMax(word, value);
}
JP_DEVICE void device_min(u64 *word, u64 value)
{
    atomicMin((unsigned long long *)word, value);
}
JP_DEVICE u32 device_add(u32 *word, u32 amount)
{
    return atomicAdd(word, amount);
}
template <class Word> JP_DEVICE Word add_anywhere(Word *word, Word amount)
{
    return atomicAdd((either<sizeof(Word) == 4, unsigned, unsigned long long> *)word, amount);
}
JP_DEVICE u64 device_add(u64 *word, u64 amount)
{
    // Not atomicAdd, which may not know that the word is global, and then waits even for an unused result.
    u64 old;
    asm volatile("atom.relaxed.gpu.global.add.u64 %0, [%1], %2;"
                 : "=l"(old)
                 : "l"(__cvta_generic_to_global(word)), "l"(amount)
                 : "memory");
    return old;
}

JP_DEVICE u32 device_load(u32 *word)
{
    u32 value;
    asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];"
                 : "=r"(value)
                 : "l"(__cvta_generic_to_global(word))
                 : "memory");
    return value;
}

JP_DEVICE u64 device_load(u64 *word)
{
    u64 value;
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];"
                 : "=l"(value)
                 : "l"(__cvta_generic_to_global(word))
                 : "memory");
    return value;
}

JP_DEVICE void device_load_pair(u64 *words, u64 &first, u64 &second)
{
    asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                 : "=l"(first), "=l"(second)
                 : "l"(__cvta_generic_to_global(words))
                 : "memory");
}

JP_DEVICE void device_store(u32 *word, u32 value)
{
    asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" ::"l"(__cvta_generic_to_global(word)), "r"(value)
                 : "memory");
}

JP_DEVICE void device_store(u64 *word, u64 value)
{
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(__cvta_generic_to_global(word)), "l"(value)
                 : "memory");
}

template <class Word> JP_DEVICE Word streaming_load(const Word *word)
{
    return __ldcs(word);
}
template <class Word> JP_DEVICE void streaming_store(Word *word, Word value)
{
    __stcs(word, value);
}

JP_DEVICE void pause() {}

// Kernels prefetch some megabytes, which is more than the L2 cache of many older cards holds.
#if __CUDA_ARCH__ >= 900
constexpr unsigned line_bytes = 128;
#else
constexpr unsigned line_bytes = 0;
#endif
JP_DEVICE void prefetch_line(const void *address)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(address)));
}

JP_DEVICE u32 rematerialized(u32 word)
{
    asm volatile("" : "+r"(word));
    return word;
}

template <class T> JP_DEVICE T *pinned(T *pointer)
{
    return (T *)__cvta_shared_to_generic(rematerialized(__cvta_generic_to_shared(pointer)));
}

JP_DEVICE float rough_quotient(float dividend, float divisor)
{
    return __fdividef(dividend, divisor);
}

JP_DEVICE unsigned count_bits(lane_mask bits)
{
    return __popc(bits);
}
JP_DEVICE unsigned leading_zeros(u64 bits)
{
    return __clzll(bits);
}
JP_DEVICE unsigned trailing_zeros(lane_mask bits)
{
    return __ffs(bits) - 1;
}
JP_DEVICE void copy_bytes(void *to, const void *from, u64 size)
{
    memcpy(to, from, size);
}

JP_DEVICE float float_from_half(u16 bits)
{
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
}

JP_DEVICE u16 half_from_float(float value)
{
    u16 bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
}
}
