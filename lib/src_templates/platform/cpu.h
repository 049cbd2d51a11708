// The CPU. With waves of one lane a block is one thread, as the algorithms in cpu/ have it. With 32 or
// 64, a block's threads are fibers on one thread of the host.
#pragma once

#include "cpu_interface.h"
#include "types.h"

#if JP_WAVE_SIZE == 1
#define JP_DEVICE __attribute__((always_inline)) inline
#define JP_INLINING_ALL __attribute__((flatten)) // the user's functions too, which -O2 would often call
#else
#define JP_DEVICE inline
#define JP_INLINING_ALL
#endif
#define JP_ANYWHERE
#define JP_OUT_OF_LINE __attribute__((noinline))
#define JP_SHARED thread_local
#define JP_CALLING_LINE __builtin_LINE()
#define JP_UNROLL
#define JP_ROLLED
#define JP_LATE(count) (count)
#define JP_KERNEL(name, threads, resident, Argument) \
    extern "C" JP_INLINING_ALL __attribute__((visibility("default"))) void name(const Argument &argument)
#define JP_SNIPPETS_BEGIN
#define JP_SNIPPETS_END
#define JP_DECLARE_MATH(result, name, suffix, width, parameters)
#define JP_MATH(name, suffix, width) __builtin_##name##suffix

__attribute__((visibility("default"))) jp_cpu_module jp_module;

namespace jp
{
// Fibers take the GPUs' vector path too, so that it is tested.
constexpr unsigned vector_bytes = wave_size == 1 ? 0 : 16, most_shared_bytes = 64 << 10;
constexpr bool realigns_stores = wave_size > 1;

// The same throughout a kernel, so the compiler may ask just once.
JP_OUT_OF_LINE __attribute__((const)) static const jp_cpu_thread *running()
{
    return jp_module.running();
}

JP_DEVICE unsigned thread_in_block()
{
    return wave_size == 1 ? 0 : running()->thread;
}
JP_DEVICE unsigned block_in_launch()
{
    return running()->block;
}
JP_DEVICE dim block_in_grid()
{
    return {running()->block % running()->grid[0], running()->block / running()->grid[0] % running()->grid[1],
            running()->block / running()->grid[0] / running()->grid[1]};
}
JP_DEVICE dim grid_shape()
{
    return {running()->grid[0], running()->grid[1], running()->grid[2]};
}

static u64 reserve_shared(u64 bytes, u64 align)
{
    u64 offset = (jp_module.shared_bytes + align - 1) & -align;
    jp_module.shared_bytes = offset + bytes;
    jp_module.shared_align = align > jp_module.shared_align ? align : jp_module.shared_align;
    return offset;
}
template <class T> static const u64 shared_offset = reserve_shared(sizeof(T), alignof(T));

template <class T> JP_OUT_OF_LINE __attribute__((const)) static T *find_shared()
{
    return (T *)(jp_module.shared + running()->seat * jp_module.shared_bytes + shared_offset<T>);
}
template <class T> JP_DEVICE T &shared()
{
    return *find_shared<T>();
}

template <class T> JP_DEVICE T *global(u64 address)
{
    return (T *)address;
}

JP_DEVICE void block_barrier()
{
    if constexpr (wave_size > 1)
        running()->barrier();
}

JP_DEVICE void wave_barrier(lane_mask among = all_lanes)
{
    if constexpr (wave_size > 1)
        running()->exchange(0, among);
}

JP_DEVICE lane_mask ballot(bool passes, lane_mask among = all_lanes)
{
    if constexpr (wave_size == 1)
        return passes;
    const unsigned long long *votes = running()->exchange(passes, among);
    lane_mask mask = 0;
    for (unsigned lane = 0; lane < wave_size; lane++)
        mask |= lane_mask(votes[lane]) << lane;
    return mask;
}

// A statement that holds votes. Lanes in deeper ones go first, and all meet at its end.
struct statement {
    struct nesting {
        u32 depth, path;
    };
    static inline thread_local nesting of_threads[wave_size > 1 ? 1024 : 1];
    static constexpr unsigned end_line = (1 << 24) - 1;

    nesting outer = own();

    static nesting &own() { return of_threads[thread_in_block()]; }
    static u64 place(unsigned line) { return u64(~own().depth) << 56 | u64(line) << 32 | own().path; }

    explicit statement(unsigned number) { own() = {outer.depth + 1, outer.path * 0x9E3779B1 + number + 1}; }
    ~statement()
    {
        running()->gather(place(end_line));
        own() = outer;
    }
};

JP_DEVICE lane_mask active_lanes(unsigned line)
{
    return running()->gather(statement::place(line));
}

JP_DEVICE u32 uniform(u32 word)
{
    return word;
}
JP_DEVICE u32 word_from_any_lane(u32 word, unsigned lane, lane_mask among = all_lanes)
{
    return wave_size == 1 ? word : running()->exchange(word, among)[lane % wave_size];
}
JP_DEVICE u32 word_from_lane(u32 word, unsigned lane)
{
    return word_from_any_lane(word, lane);
}
JP_DEVICE u32 word_from_next_lane(u32 word)
{
    return word_from_lane(word, thread_in_block() + 1);
}
JP_DEVICE u32 word_from_previous_lane(u32 word)
{
    return word_from_lane(word, thread_in_block() - 1);
}
JP_DEVICE u32 scan_step_word(u32 word, unsigned distance, lane_mask among)
{
    return word_from_any_lane(word, thread_in_block() - distance, among);
}
JP_DEVICE bool scan_step_takes(unsigned lane, unsigned distance, unsigned first_lane)
{
    return lane - first_lane >= distance;
}

JP_DEVICE u32 shared_add(u32 *word, u32 amount)
{
    return (*word += amount) - amount;
}
JP_DEVICE void shared_max(u32 *word, u32 value)
{
    *word = value > *word ? value : *word;
}
JP_DEVICE void shared_or(lane_mask *word, lane_mask bits)
{
    *word |= bits;
}
JP_DEVICE void device_min(u64 *word, u64 value)
{
    u64 seen = __atomic_load_n(word, __ATOMIC_RELAXED);
    while (value < seen &&
           !__atomic_compare_exchange_n(word, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
}
template <class Word> JP_DEVICE Word device_add(Word *word, bare<Word> amount)
{
    return __atomic_fetch_add(word, amount, __ATOMIC_RELAXED);
}
template <class Word> JP_DEVICE Word device_load(Word *word)
{
    return __atomic_load_n(word, __ATOMIC_RELAXED);
}
template <class Word> JP_DEVICE void device_store(Word *word, Word value)
{
    __atomic_store_n(word, value, __ATOMIC_RELAXED);
}

template <class Word> JP_DEVICE Word streaming_load(const Word *word)
{
    return *word;
}
template <class Word> JP_DEVICE void streaming_store(Word *word, Word value)
{
    *word = value;
}

// The block that we wait for may need this core.
JP_DEVICE void pause()
{
    if (thread_in_block() % wave_size == 0)
        running()->yield();
}

// g++ has no _Float16 on x86-64 before version 12. Scaling by 2^112 moves the exponent's bias.
JP_DEVICE float float_from_half(u16 bits)
{
    u32 sign = u32(bits & 0x8000) << 16, magnitude = u32(bits & 0x7fff) << 13;
    if (magnitude >= 0x0f800000)
        return __builtin_bit_cast(float, sign | 0x7f800000 | magnitude);
    return __builtin_bit_cast(float, sign | magnitude) * 0x1p112f;
}

JP_DEVICE u16 half_from_float(float value)
{
    u32 bits = __builtin_bit_cast(u32, value), sign = bits >> 16 & 0x8000;
    float magnitude = __builtin_fabsf(value);
    if (!(magnitude < 65520.f))
        return sign | (__builtin_isnan(value) ? 0x7e00 : 0x7c00);
    // Floats from 0.5 to 1 are as far apart as subnormal halves, so the addition rounds for us.
    if (magnitude < 0x1p-14f)
        return sign | (__builtin_bit_cast(u32, magnitude + 0.5f) & 0x7ff);
    u32 rebiased = (bits & 0x7fffffff) - (112 << 23);
    return sign | (rebiased + 0xfff + (rebiased >> 13 & 1)) >> 13;
}
}
