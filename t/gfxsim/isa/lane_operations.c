/* Turns the rows of vector_integer.def and vector_float.def into loops over lanes. */
#include "lane_operations.h"

#include "float_steps.h"
#include "numbers.h"
#include "syntax.h"

#include <math.h>

#define FOUR_BITS(at) 1u << (at), 2u << (at), 4u << (at), 8u << (at)
const uint32_t lane_bit[GROUP] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
                                  FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28)};

static inline u32 add_with_carry(u32 a, u32 b, u32 carry, u32 *carry_out)
{
    u32 sum = a + b + carry;
    *carry_out = ((a & b) | ((a | b) & ~sum)) >> 31;
    return sum;
}

static inline u32 subtract_with_borrow(u32 a, u32 b, u32 borrow, u32 *borrow_out)
{
    u32 difference = a - b - borrow;
    *borrow_out = ((~a & b) | ((~a | b) & difference)) >> 31;
    return difference;
}

static inline u64 add_wide(u64 a, u64 b, u32 *carry_out)
{
    *carry_out = a + b < a;
    return a + b;
}

/* The flag is bit 64 of the exact sum. */
static inline u64 add_wide_signed(i64 a, i64 b, u32 *flag)
{
    *flag = (__int128)a + b < 0;
    return (u64)a + (u64)b;
}

/* Unlike the builtin, this vectorizes on any host. */
static inline u32 count_ones(u32 x)
{
    x -= x >> 1 & 0x55555555;
    x = (x & 0x33333333) + (x >> 2 & 0x33333333);
    x = (x + (x >> 4)) & 0x0f0f0f0f;
    x += x >> 8;
    return (x + (x >> 16)) & 63;
}

static inline u32 permute_bytes(u64 bytes, u32 selectors)
{
    u32 result = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        u32 selector = selectors >> shift & 255, byte;
        if (selector < 8)
            byte = bytes >> 8 * selector & 255;
        else if (selector < 12)
            byte = (bytes >> (16 * (selector - 8) + 15) & 1) * 255;
        else
            byte = selector == 12 ? 0 : 255;
        result |= byte << shift;
    }
    return result;
}

/* The dot product of the fields packed in two words. */
static inline u32 dot(u32 a, bool a_signed, u32 b, bool b_signed, unsigned bits)
{
    i64 sum = 0;
    for (unsigned shift = 0; shift < 32; shift += bits)
        sum += (a_signed ? sign_extended(a >> shift, bits) : (i64)(a >> shift & low_bits(bits))) *
               (b_signed ? sign_extended(b >> shift, bits) : (i64)(b >> shift & low_bits(bits)));
    return (u32)sum;
}

#define U24(x) ((u64)((x)&0xffffff))
#define I24(x) sign_extended(x, 24)
#define MEDIAN(a, b, c) GREATER(LESSER(a, b), LESSER(GREATER(a, b), c))
#define WHEN(test, bit) (-(u32)(test) & (bit))
#define HOLDS(a, b, unordered) \
    (in.condition & (WHEN(a < b, IF_LESS) | WHEN(a == b, IF_EQUAL) | WHEN(a > b, IF_GREATER) | \
                     WHEN(unordered, IF_UNORDERED)))

typedef u32 none, mask;

#define WIDE(n) (in.low[n][i] | (u64)in.high[n][i] << 32)
#define GET_none(n) 0
#define GET_mask(n) ((in.mask & lane_bit[i]) != 0)
#define GET_u16(n) (u16) in.low[n][i]
#define GET_i16(n) (i16) in.low[n][i]
#define GET_f16(n) double_of_half(in.low[n][i])
#define GET_u32(n) in.low[n][i]
#define GET_i32(n) (i32) in.low[n][i]
#define GET_f32(n) float_of_bits(in.low[n][i])
#define GET_u64(n) WIDE(n)
#define GET_i64(n) (i64) WIDE(n)
#define GET_f64(n) double_of_bits(WIDE(n))

#define BITS_none(value) (flag = (value) != 0)
#define BITS_u16(value) (u16)(value)
#define BITS_f16(value) half_of_double(value)
#define BITS_u32(value) (u32)(value)
#define BITS_f32(value) bits_of_float((float)(value))
#define BITS_u64(value) (u64)(value)
#define BITS_f64(value) bits_of_double(value)

#define SHAPED(name, shape, D, A, B, C, expression) \
    static u32 name(const struct lane_inputs *inputs, u32 *restrict low, u32 *restrict high) \
    { \
        const struct lane_inputs in = *inputs; \
        u32 flags = 0; \
        for (unsigned i = 0; i < GROUP; i++) { \
            __attribute__((unused)) A a = GET_##A(0); \
            __attribute__((unused)) B b = GET_##B(1); \
            __attribute__((unused)) C c = GET_##C(2); \
            u32 flag = 0; \
            u64 bits = BITS_##D(expression); \
            low[i] = (u32)bits; \
            if (type_bits(TYPE_##D) == 64) \
                high[i] = bits >> 32; \
            flags |= -flag & lane_bit[i]; \
        } \
        return flags; \
    }
#define VECTOR(name, D, A, B, C, expression) SHAPED(name, PLAIN, D, A, B, C, expression)
#define FIRST_GROUP (in.first_lane == 0)
#define VCC GET_mask(0)

/* Nested minima and maxima repeat their operands. */
/* NOLINTBEGIN(bugprone-branch-clone,misc-redundant-expression) */
#include "vector_float.def"
#include "vector_integer.def"
#include "vector_later.def"
/* NOLINTEND(bugprone-branch-clone,misc-redundant-expression) */
#undef SHAPED

static const struct lane_operation operations[] = {
#define SHAPED(name, shape, D, A, B, C, expression) \
    {#name, name, TYPE_##D, {TYPE_##A, TYPE_##B, TYPE_##C}, SHAPE_##shape},
#include "vector_float.def"
#include "vector_integer.def"
#include "vector_later.def"
};

const struct lane_operation *find_lane_operation(const char *name)
{
    return FIND_ROW(operations, name);
}
