// The one layer that knows a vendor. Each platform gives, in namespace jp:
//
//   thread_in_block, block_in_launch   indices from 0
//   block_in_grid, grid_shape          the same in three dimensions, and their extent
//   shared<T>()                        the block's one T in shared memory, uninitialized
//   global<T>(address)                 a pointer known to lead to device memory
//   read_only<T>(address)              the same, for what no thread of this launch writes; AMD reads it as
//   scalars block_barrier, wave_barrier        wait for all threads or lanes, and order their memory accesses
//   ballot, uniform                    a mask of the lanes that pass; a value that all lanes agree on
//   agreeing_on_bit                    a ballot of that bit of a word, inverted in the lanes that lack it
//   matching_lanes                     those with the same word, only if can_match; quick for few words
//   active_lanes                       those that run this line of source together
//   word_from_*, scan_step_*           see wave/shuffle.h
//   shared_add, shared_or, shared_max  relaxed atomics within a block; additions give the old value
//   device_add, device_min             the same across the device
//   add_anywhere                       device_add on a word that may be in shared memory too
//   device_load, device_store          relaxed, and seen across the whole device
//   device_load_pair                   two such loads of 64 bits, from an address aligned to both
//   streaming_load, streaming_store    for device memory that is used once
//   prefetch_line                      asks for line_bytes at an address to be brought near; may do nothing
//   pause                              for loops that wait for another block
//   rematerialized                     the same word, but what was computed from it is not kept in registers
//                                      for this use: held comparisons with a tile's end would cause spills
//   pinned                             the same pointer to shared memory, not worked out again at each use
//   unhoisted                          the same pointer to device memory, but constant offsets from it are
//                                      not added before a loop, where each would take registers
//   rough_quotient                     of floats, within 2 ulp; NVIDIA's exact one is a call, which spills
//   unrolls_freely                     whether more reads in flight are worth their time to compile
//   JP_KERNEL_ENTRY                    begins each kernel, which may have started before the last has ended
//   JP_LATE                            the same count, for a loop that is quicker to compile if unrolled
//                                      after inlining. Arrays that it indexes may end up on the stack
//   count_bits, leading_zeros, trailing_zeros, copy_bytes, float_from_half, half_from_float
//
// Every lane of a wave must reach its wave's operations, or those `among` a mask where one is given. There is
// no device-wide fence: blocks talk only through words that carry their own flag, which is right on every GPU
// and flushes no cache.
#pragma once

// g++ 12 misjudges what a function reads through a pointer into a member array, and drops its caller's
// stores. This is no flag because other compilers would refuse it. Before 12, the pragma resets the other
// flags.
#if __GNUC__ >= 11 && !defined(__clang__) && !defined(__CUDACC__)
#pragma GCC optimize("no-ipa-modref")
#if __GNUC__ == 11
#pragma GCC optimize("no-strict-aliasing", "fp-contract=off", "no-math-errno")
#endif
// Without this, a choice between floats stays a branch. It brings a fault that `convert` steps around, so it
// is not for kernels in C++, which run on fibers.
#if JP_WAVE_SIZE == 1
#pragma GCC optimize("no-trapping-math")
#define JP_IGNORES_TRAPS
#endif
#endif

#include "types.h"

// Goes around a product of floats. Where sums and differences of those alternate, as in a complex product,
// the vectorizers of g++ 11 and 12 fuse them in spite of -ffp-contract=off (GCC's bug 107647).
#if __GNUC__ == 12 && !defined(__CUDACC__)
#define JP_UNFUSED(...) __builtin_assoc_barrier(__VA_ARGS__)
#elif __GNUC__ == 11 && defined(__ARM_FEATURE_SVE) && !defined(__CUDACC__)
#define JP_UNFUSED(...) \
    [](auto product) { \
        asm("" : "+w"(product)); \
        return product; \
    }(__VA_ARGS__)
#else
#define JP_UNFUSED(...) (__VA_ARGS__)
#endif

#if defined(JP_PLATFORM_AMD)
#include "amd.h"
#elif defined(JP_PLATFORM_NVIDIA)
#include "nvidia.h"
#else
#include "cpu.h"
#endif

namespace jp
{
#ifndef JP_PLATFORM_NVIDIA // clang and g++ spell these alike
#define JP_KERNEL_ENTRY
constexpr bool unrolls_freely = false;
constexpr unsigned line_bytes = 0;
JP_DEVICE void prefetch_line(const void *) {}

JP_DEVICE lane_mask agreeing_on_bit(u32 word, u32 bit)
{
    lane_mask set = ballot(word & bit);
    return word & bit ? set : ~set;
}

constexpr bool can_match = false;
JP_DEVICE lane_mask matching_lanes(u32)
{
    __builtin_trap();
}

template <class Word> JP_DEVICE Word add_anywhere(Word *word, Word amount)
{
    return device_add(word, amount);
}

JP_DEVICE void device_load_pair(u64 *words, u64 &first, u64 &second)
{
    first = device_load(words);
    second = device_load(words + 1);
}

template <class T> JP_DEVICE T *pinned(T *pointer)
{
    return pointer;
}

JP_DEVICE u32 rematerialized(u32 word)
{
    return word;
}

JP_DEVICE float rough_quotient(float dividend, float divisor)
{
    return dividend / divisor;
}

JP_DEVICE unsigned count_bits(lane_mask bits)
{
    return __builtin_popcountl(bits);
}
JP_DEVICE unsigned leading_zeros(u64 bits)
{
    return __builtin_clzl(bits);
}
JP_DEVICE unsigned trailing_zeros(lane_mask bits)
{
    return __builtin_ctzl(bits);
}
JP_DEVICE void copy_bytes(void *to, const void *from, u64 size)
{
    __builtin_memcpy(to, from, size);
}
#endif

#ifndef JP_PLATFORM_AMD
template <class T> JP_DEVICE const T *read_only(u64 address)
{
    return global<T>(address);
}

template <class T> JP_DEVICE T *unhoisted(T *pointer)
{
    return pointer;
}
#endif

JP_DEVICE unsigned lane_id()
{
    return thread_in_block() % wave_size;
}

JP_DEVICE unsigned wave_id()
{
    return uniform(thread_in_block() / wave_size);
}

template <class T> JP_OUT_OF_LINE const T &some(); // for decltype only

// A block's last wave may be short.
template <unsigned Threads> JP_DEVICE unsigned lanes_in_wave()
{
    return Threads % wave_size && wave_id() == Threads / wave_size ? Threads % wave_size : wave_size;
}

template <class To, class From> JP_DEVICE To bits_as(const From &from)
{
    static_assert(sizeof(To) == sizeof(From));
    To to;
    copy_bytes(&to, &from, sizeof to);
    return to;
}

// How many of `count` items lie in the span of at most `most` that starts at `first`.
template <class Count> JP_DEVICE unsigned items_in_span(Count count, Count first, unsigned most)
{
    return count <= first ? 0 : count - first < most ? unsigned(count - first) : most;
}
}
