// AMD GPUs: gfx9 with waves of 64 lanes, gfx10 and later with 32.
#pragma once

#include "types.h"

#define JP_DEVICE __attribute__((device, always_inline)) inline
#define JP_ANYWHERE __attribute__((host, device))
#define JP_OUT_OF_LINE __attribute__((device, noinline))
#define JP_SHARED static __attribute__((shared))
#define JP_CALLING_LINE 0
#define JP_UNROLL _Pragma("unroll")
#define JP_ROLLED _Pragma("nounroll")
#define JP_LATE(count) jp::late(count)
#define JP_STRUCTS_BY_PARTS // see thread/in_registers.h
#define JP_KERNEL(name, threads, resident, Argument) \
    extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, threads))) void name( \
        const Argument argument)
#define JP_SNIPPETS_BEGIN _Pragma("clang force_cuda_host_device begin")
#define JP_SNIPPETS_END _Pragma("clang force_cuda_host_device end")

// The compiler's own sinf, expf and others are bare approximate instructions; OCML's are exact enough.
#define JP_DECLARE_MATH(result, name, suffix, width, parameters) \
    extern "C" __attribute__((device)) result __ocml_##name##_##width parameters;
#define JP_MATH(name, suffix, width) __ocml_##name##_##width

namespace jp
{
constexpr unsigned vector_bytes = 16, most_shared_bytes = 64 << 10;
constexpr bool realigns_stores = false; // it would cost compile time, for a gain that nobody has timed

JP_DEVICE dim launched_block_shape()
{
    return {__builtin_amdgcn_workgroup_size_x(), __builtin_amdgcn_workgroup_size_y(),
            __builtin_amdgcn_workgroup_size_z()};
}
JP_DEVICE unsigned thread_in_block()
{
#ifdef JP_SHAPED_BLOCKS
    dim shape = launched_block_shape();
    return __builtin_amdgcn_workitem_id_x() +
           shape.x * (__builtin_amdgcn_workitem_id_y() + shape.y * __builtin_amdgcn_workitem_id_z());
#else
    return __builtin_amdgcn_workitem_id_x();
#endif
}
JP_DEVICE dim block_in_grid()
{
    return {__builtin_amdgcn_workgroup_id_x(), __builtin_amdgcn_workgroup_id_y(),
            __builtin_amdgcn_workgroup_id_z()};
}
JP_DEVICE dim grid_shape()
{
    dim block = launched_block_shape();
    return {__builtin_amdgcn_grid_size_x() / block.x, __builtin_amdgcn_grid_size_y() / block.y,
            __builtin_amdgcn_grid_size_z() / block.z};
}
JP_DEVICE unsigned block_in_launch()
{
    return __builtin_amdgcn_workgroup_id_x();
}

template <class T> JP_DEVICE T &shared()
{
    JP_SHARED T storage;
    return storage;
}

template <class T> JP_DEVICE T *global(u64 address)
{
    return (T *)(__attribute__((address_space(1))) char *)address;
}

template <class T> JP_DEVICE const T *read_only(u64 address)
{
    return (const T *)(const __attribute__((address_space(4))) char *)address;
}

template <class T> JP_DEVICE T *unhoisted(T *pointer)
{
    u64 address = u64(pointer);
    asm volatile("" : "+v"(address));
    return global<T>(address);
}

// The same value, of which the optimizer knows nothing.
template <class T> JP_DEVICE T opaque(T value)
{
    asm("" : "+v"(value));
    return value;
}

JP_DEVICE void block_barrier()
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

JP_DEVICE void wave_barrier(lane_mask = all_lanes)
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

JP_DEVICE lane_mask ballot(bool passes, lane_mask among = all_lanes)
{
#if JP_WAVE_SIZE == 64 && __has_builtin(__builtin_amdgcn_ballot_w64)
    return __builtin_amdgcn_ballot_w64(passes) & among;
#elif JP_WAVE_SIZE == 32 && __has_builtin(__builtin_amdgcn_ballot_w32)
    return __builtin_amdgcn_ballot_w32(passes) & among;
#else
    constexpr int not_equal = 33;
    return __builtin_amdgcn_uicmp(passes, 0, not_equal) & among;
#endif
}

JP_DEVICE lane_mask active_lanes(unsigned)
{
#if __clang_major__ < 18
    // These versions merge like votes in the two arms of a branch, unless something pins each to its place.
    unsigned one = 1;
    lane_mask active;
    [[clang::nomerge]]
    {
        asm volatile("" : "+v"(one));
        active = ballot(one);
        asm volatile("" : "+s"(active));
    }
    return active;
#else
    return ballot(true);
#endif
}

// The address is never a constant, but LLVM settles that only when it has finished inlining.
JP_DEVICE unsigned late(unsigned count)
{
    u64 address = __builtin_amdgcn_s_getpc();
    return count + __builtin_constant_p(address);
}

JP_DEVICE u32 uniform(u32 word)
{
    return __builtin_amdgcn_readfirstlane(word);
}
JP_DEVICE u32 word_from_lane(u32 word, unsigned lane)
{
    return __builtin_amdgcn_readlane(word, uniform(lane));
}
JP_DEVICE u32 word_from_any_lane(u32 word, unsigned lane, lane_mask = all_lanes)
{
    return __builtin_amdgcn_ds_bpermute(lane % wave_size * 4, word);
}

enum dpp_control {
    row_shift_right = 0x110,
    wave_shift_left = 0x130,
    wave_shift_right = 0x138,
    row_broadcast_15 = 0x142,
    row_broadcast_31
};

template <int Control> JP_DEVICE u32 dpp(u32 word)
{
    constexpr int all = 0xf;
    return __builtin_amdgcn_update_dpp(0, word, Control, all, all, true);
}

JP_DEVICE u32 word_from_next_lane(u32 word)
{
#if JP_WAVE_SIZE == 64
    return dpp<wave_shift_left>(word);
#else
    return word_from_any_lane(word, thread_in_block() + 1);
#endif
}

JP_DEVICE u32 word_from_previous_lane(u32 word)
{
#if JP_WAVE_SIZE == 64
    return dpp<wave_shift_right>(word);
#else
    return word_from_any_lane(word, thread_in_block() - 1);
#endif
}

// DPP shifts scan each row of 16 lanes. Then the last lane of a row, or of a half, goes to all of the next.
JP_DEVICE u32 scan_step_word(u32 word, unsigned distance, lane_mask)
{
    switch (distance) {
    case 1:
        return dpp<row_shift_right + 1>(word);
    case 2:
        return dpp<row_shift_right + 2>(word);
    case 4:
        return dpp<row_shift_right + 4>(word);
    case 8:
        return dpp<row_shift_right + 8>(word);
#if JP_WAVE_SIZE == 64
    case 16:
        return dpp<row_broadcast_15>(word);
    default:
        return dpp<row_broadcast_31>(word);
#else
    default:
        return __builtin_amdgcn_ds_swizzle(word, 15 << 5); // gfx10 dropped the broadcasts; all read lane 15
#endif
    }
}

JP_DEVICE bool scan_step_takes(unsigned lane, unsigned distance, unsigned first_lane)
{
    if (distance < 16)
        return lane % 16 >= distance && lane - first_lane >= distance;
    return lane & distance && (lane & -distance) > first_lane;
}

// With a scope, the compiler picks each family's cache bits: glc, glc dlc, sc1 or scope:SCOPE_DEV.
#if __has_builtin(__scoped_atomic_load_n)
enum memory_scope { block_scope = __MEMORY_SCOPE_WRKGRP, device_scope = __MEMORY_SCOPE_DEVICE };
#define JP_ATOMIC(operation) __scoped_atomic_##operation
#define JP_ATOMIC_ACCESS(operation) __scoped_atomic_##operation##_n
#else
enum memory_scope { block_scope = 3, device_scope = 4 };
#define JP_ATOMIC(operation) __hip_atomic_##operation
#define JP_ATOMIC_ACCESS JP_ATOMIC
#endif

JP_DEVICE u32 shared_add(u32 *word, u32 amount)
{
    return JP_ATOMIC(fetch_add)(word, amount, __ATOMIC_RELAXED, block_scope);
}
JP_DEVICE void shared_max(u32 *word, u32 value)
{
    JP_ATOMIC(fetch_max)(word, value, __ATOMIC_RELAXED, block_scope);
}
JP_DEVICE void shared_or(lane_mask *word, lane_mask bits)
{
    JP_ATOMIC(fetch_or)(word, bits, __ATOMIC_RELAXED, block_scope);
}
JP_DEVICE void device_min(u64 *word, u64 value)
{
    JP_ATOMIC(fetch_min)(word, value, __ATOMIC_RELAXED, device_scope);
}
template <class Word> JP_DEVICE Word device_add(Word *word, bare<Word> amount)
{
    return JP_ATOMIC(fetch_add)(word, amount, __ATOMIC_RELAXED, device_scope);
}
template <class Word> JP_DEVICE Word device_load(Word *word)
{
    return JP_ATOMIC_ACCESS(load)(word, __ATOMIC_RELAXED, device_scope);
}
template <class Word> JP_DEVICE void device_store(Word *word, Word value)
{
    JP_ATOMIC_ACCESS(store)(word, value, __ATOMIC_RELAXED, device_scope);
}

template <class Word> JP_DEVICE Word streaming_load(const Word *word)
{
    return __builtin_nontemporal_load(word);
}
template <class Word> JP_DEVICE void streaming_store(Word *word, Word value)
{
    __builtin_nontemporal_store(value, word);
}

// Early gfx908 can starve the writer of a word that is polled without rest.
JP_DEVICE void pause()
{
    __builtin_amdgcn_s_sleep(1);
}

JP_DEVICE float float_from_half(u16 bits)
{
    return __builtin_bit_cast(_Float16, bits);
}
// LLVM would fold a product into the rounding, as a multiply and an add of +0, which loses -0.
JP_DEVICE u16 half_from_float(float value)
{
    return __builtin_bit_cast(u16, _Float16(__builtin_constant_p(value) ? value : opaque(value)));
}
}
