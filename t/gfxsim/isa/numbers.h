/* The number formats, and the bit tricks that scalar and vector instructions share. */
#ifndef GFXSIM_NUMBERS_H
#define GFXSIM_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef uint16_t u16;
typedef int16_t i16;
typedef uint32_t u32;
typedef int32_t i32;
typedef uint64_t u64;
typedef int64_t i64;
typedef float f32;
typedef double f64;
typedef double f16; /* worked on as a double, and rounded when stored */

#define REINTERPRET(name, From, To) \
    static inline To name(From from) \
    { \
        To to; \
        memcpy(&to, &from, sizeof to); \
        return to; \
    }
REINTERPRET(bits_of_float, float, u32)
REINTERPRET(float_of_bits, u32, float)
REINTERPRET(bits_of_double, double, u64)
REINTERPRET(double_of_bits, u64, double)
#undef REINTERPRET

double double_of_half(u16 half);
u16 half_of_double(double value);
u16 half_toward_zero(double value);

#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

static inline i64 clamped(i64 value, i64 least, i64 most)
{
    return value < least ? least : value > most ? most : value;
}

static inline u64 low_bits(unsigned count)
{
    return count >= 64 ? UINT64_MAX : (1ull << count) - 1;
}

static inline i64 sign_extended(u64 value, unsigned bits)
{
    return bits == 0 ? 0 : bits >= 64 ? (i64)value : (i64)(value << (64 - bits)) >> (64 - bits);
}

/* The searches give -1 when they find nothing. */
static inline i32 first_one(u64 value)
{
    return value ? __builtin_ctzll(value) : -1;
}

static inline i32 leading_zeros(u64 value, int bits)
{
    return value ? __builtin_clzll(value) - (64 - bits) : -1;
}

static inline i32 leading_sign_bits(i64 value, int bits)
{
    return leading_zeros(value < 0 ? ~value : value, bits);
}

static inline u64 reversed_bits(u64 value, int bits)
{
    value = __builtin_bswap64(value);
    value = (value & 0x0f0f0f0f0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f0f0f0f0f);
    value = (value & 0x3333333333333333) << 2 | (value >> 2 & 0x3333333333333333);
    value = (value & 0x5555555555555555) << 1 | (value >> 1 & 0x5555555555555555);
    return value >> (64 - bits);
}

/* Bit 4a + 2b + c of the table is the result for the bits a, b and c. */
static inline u32 by_truth_table(unsigned table, u32 a, u32 b, u32 c)
{
    u32 result = 0;
    for (unsigned row = 0; row < 8; row++)
        result |= -(table >> row & 1) & (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}

#endif
