/* The rows' types, data and operators, each written once for jitprim and the peer. */
#ifndef BENCH_OPERANDS_H
#define BENCH_OPERANDS_H

#include <jitprim.h>

#include "bench/peers/peer.h"

JP_STRUCT(affine, { uint32_t times, plus; });

template <class T> inline const jp_type *const type_of = T::no_such_type;
template <> inline const jp_type *const type_of<uint8_t> = JP_U8;
template <> inline const jp_type *const type_of<uint16_t> = JP_U16;
template <> inline const jp_type *const type_of<int32_t> = JP_I32;
template <> inline const jp_type *const type_of<int64_t> = JP_I64;
template <> inline const jp_type *const type_of<uint32_t> = JP_U32;
template <> inline const jp_type *const type_of<uint64_t> = JP_U64;
template <> inline const jp_type *const type_of<float> = JP_F32;
template <> inline const jp_type *const type_of<double> = JP_F64;
template <> inline const jp_type *const type_of<affine> = &affine_type;

template <class T> jp_view view(T *items)
{
    return jp_array(items, type_of<T>);
}

template <class T> T random_item(uint64_t bits)
{
    return static_cast<T>(bits);
}

/* Small whole numbers around zero. Their sums are exact in any order, so outputs compare bit for bit. */
template <> inline float random_item(uint64_t bits)
{
    return static_cast<float>(static_cast<int>(bits % 65) - 32);
}

/* An odd factor keeps long products from becoming zero. */
template <> inline affine random_item(uint64_t bits)
{
    return {static_cast<uint32_t>(bits) | 1, static_cast<uint32_t>(bits >> 32)};
}

template <class K> K random_key(uint64_t bits)
{
    return static_cast<K>(bits);
}

/* Spread evenly from -1 to 1. */
template <> inline float random_key(uint64_t bits)
{
    return static_cast<float>(static_cast<int64_t>(bits)) * 0x1p-63F;
}

inline jp_op op_of(peer::Sum)
{
    return JP_SUM;
}

inline jp_op op_of(peer::Minus)
{
    return JP_MINUS;
}

/* A user's operator: a functor for the peer, and the same text as a snippet. */
#define OPERATOR(result, name, parameters, ...) \
    struct name { \
        HOST_DEVICE result operator() parameters const __VA_ARGS__ \
    }; \
    inline jp_op op_of(name) \
    { \
        return jp_function(#name, #result " " #name #parameters #__VA_ARGS__); \
    }

OPERATOR(float, Scale, (float x), { return 3 * x + 1; })
OPERATOR(float, Add, (float a, float b), { return a + b; })
OPERATOR(affine, Compose, (affine f, affine g), {
    affine both = {f.times * g.times, f.plus * g.times + g.plus};
    return both;
})

#endif
