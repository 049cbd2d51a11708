// Atomics on integers of 4 and 8 bytes, in device memory or in shared memory. None has an order of its own.
//
//   fetch_and_update   gives the old value; InBlock says that only this block reaches the word
//   compare_exchange   gives the old value
//   cached_load        of device memory; it may give an older value, for as long as the kernel runs
//   fence              orders all of a thread's accesses, across the device
#pragma once

#include "platform.h"

namespace jp
{
enum class update { add, bit_and, bit_or, bit_xor, min, max, exchange };

template <update How, class Word> JP_DEVICE Word updated(Word old, Word value)
{
    using bits = unsigned_of<sizeof(Word)>;
    return How == update::add       ? Word(bits(old) + bits(value))
           : How == update::bit_and ? old & value
           : How == update::bit_or  ? old | value
           : How == update::bit_xor ? old ^ value
           : How == update::min     ? (value < old ? value : old)
           : How == update::max     ? (value > old ? value : old)
                                    : value;
}

#ifdef JP_PLATFORM_NVIDIA
template <class Word> using native_bits = either<sizeof(Word) == 4, unsigned, unsigned long long>;

JP_DEVICE void fence()
{
    __threadfence();
}

template <class Word> JP_DEVICE Word compare_exchange(Word *word, Word expected, Word value)
{
    using bits = native_bits<Word>;
    return atomicCAS((bits *)word, bits(expected), bits(value));
}

template <update How, bool InBlock = false, class Word>
JP_DEVICE Word fetch_and_update(Word *word, Word value)
{
    using bits = native_bits<Word>;
    using number = either<(Word(-1) > 0), bits, either<sizeof(Word) == 4, int, long long>>;
    if constexpr (How == update::add)
        return atomicAdd((bits *)word, bits(value));
    else if constexpr (How == update::bit_and)
        return atomicAnd((bits *)word, bits(value));
    else if constexpr (How == update::bit_or)
        return atomicOr((bits *)word, bits(value));
    else if constexpr (How == update::bit_xor)
        return atomicXor((bits *)word, bits(value));
    else if constexpr (How == update::min)
        return atomicMin((number *)word, number(value));
    else if constexpr (How == update::max)
        return atomicMax((number *)word, number(value));
    else
        return atomicExch((bits *)word, bits(value));
}

JP_DEVICE u64 cached_load(u64 *word)
{
    u64 value;
    asm volatile("ld.relaxed.cta.global.u64 %0, [%1];" : "=l"(value) : "l"(__cvta_generic_to_global(word)));
    return value;
}

// False if the hardware's own addition could give other bits than `+`. It takes subnormal floats for zeros,
// which cannot show beside a value of this size.
template <class Float> JP_DEVICE bool try_float_add(Float *at, Float value, Float &old)
{
    if (sizeof(Float) == 4 && !(value >= 0x1p-100f || value <= -0x1p-100f))
        return false;
    old = atomicAdd(at, value);
    return true;
}
#else
template <class Word> JP_DEVICE Word compare_exchange(Word *word, Word expected, Word value)
{
    __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return expected;
}

// AMD's own does nothing in some kinds of memory.
template <class Float> JP_DEVICE bool try_float_add(Float *, Float, Float &)
{
    return false;
}

#ifdef JP_PLATFORM_AMD
JP_DEVICE void fence()
{
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");
}

template <update How, bool InBlock = false, class Word>
JP_DEVICE Word fetch_and_update(Word *word, Word value)
{
    constexpr int scope = InBlock ? block_scope : device_scope;
    if constexpr (How == update::add)
        return JP_ATOMIC(fetch_add)(word, value, __ATOMIC_RELAXED, scope);
    else if constexpr (How == update::bit_and)
        return JP_ATOMIC(fetch_and)(word, value, __ATOMIC_RELAXED, scope);
    else if constexpr (How == update::bit_or)
        return JP_ATOMIC(fetch_or)(word, value, __ATOMIC_RELAXED, scope);
    else if constexpr (How == update::bit_xor)
        return JP_ATOMIC(fetch_xor)(word, value, __ATOMIC_RELAXED, scope);
    else if constexpr (How == update::min)
        return JP_ATOMIC(fetch_min)(word, value, __ATOMIC_RELAXED, scope);
    else if constexpr (How == update::max)
        return JP_ATOMIC(fetch_max)(word, value, __ATOMIC_RELAXED, scope);
    else
        return JP_ATOMIC_ACCESS(exchange)(word, value, __ATOMIC_RELAXED, scope);
}

JP_DEVICE u64 cached_load(u64 *word)
{
    return JP_ATOMIC_ACCESS(load)(word, __ATOMIC_RELAXED, block_scope);
}
#else
JP_DEVICE void fence()
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

template <update How, bool InBlock = false, class Word>
JP_DEVICE Word fetch_and_update(Word *word, Word value)
{
    if constexpr (How == update::add && !InBlock)
        return __atomic_fetch_add(word, value, __ATOMIC_RELAXED);
    Word old = InBlock ? *word : __atomic_load_n(word, __ATOMIC_RELAXED);
    if constexpr (InBlock)
        *word = updated<How>(old, value);
    else
        while (!__atomic_compare_exchange_n(word, &old, updated<How>(old, value), true, __ATOMIC_RELAXED,
                                            __ATOMIC_RELAXED)) {
        }
    return old;
}

JP_DEVICE u64 cached_load(u64 *word)
{
    return device_load(word);
}
#endif
#endif
}
