/* Keys as they come from real work, each made from 64 random bits. */
#ifndef BENCH_KEYS_H
#define BENCH_KEYS_H

#include <cmath>
#include <cstring>

#include "bench/operands.h"

JP_STRUCT(particle, {
    float x, y, z, vx, vy, vz, energy;
    uint32_t id;
});
JP_STRUCT(edge, { uint32_t high, low; });
JP_STRUCT(point, { float x, y, z; });
template <> inline const jp_type *const type_of<particle> = &particle_type;
template <> inline const jp_type *const type_of<edge> = &edge_type;
template <> inline const jp_type *const type_of<point> = &point_type;

inline uint64_t other_bits(uint64_t bits)
{
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    return bits ^ bits >> 32;
}

/* Nearly: it is the sum of four even parts. */
template <class K> K normal(uint64_t bits)
{
    double sum = 0;
    for (int part = 0; part < 4; part++, bits *= 0x9e3779b97f4a7c15)
        sum += static_cast<double>(static_cast<int64_t>(bits ^ bits << 29)) * 0x1p-63;
    return static_cast<K>(sum);
}

template <class K> K log_normal(uint64_t bits)
{
    return std::exp(3 * normal<K>(bits));
}

inline float of_100_values(uint64_t bits)
{
    return static_cast<float>(bits % 100) / 7;
}

/* Id k, up to 2^40, comes with a chance near 1 / k. */
template <class K> K zipf_ids(uint64_t bits)
{
    return static_cast<K>(exp2(static_cast<double>(bits >> 11) * 0x1p-53 * 40));
}

inline uint64_t hashed_zipf_ids(uint64_t bits)
{
    return other_bits(zipf_ids<uint64_t>(bits));
}

/* Most of their range is empty. */
inline uint32_t small_or_missing(uint64_t bits)
{
    return bits % 100 ? bits >> 48 : UINT32_MAX;
}

/* Nanoseconds since 1970. */
inline int64_t timestamp_within_a_year(uint64_t bits)
{
    const int64_t second = 1000000000, year = second * 365 * 24 * 3600;
    return 1700000000 * second + static_cast<int64_t>(bits % year);
}

inline int64_t small_of_both_signs(uint64_t bits)
{
    return static_cast<int64_t>(normal<double>(bits) * 100000);
}

/* Moves each of 21 bits to three times its place. */
inline uint64_t spread_by_3(uint64_t x)
{
    x &= 0x1fffff;
    x = (x | x << 32) & 0x1f00000000ffff;
    x = (x | x << 16) & 0x1f0000ff0000ff;
    x = (x | x << 8) & 0x100f00f00f00f00f;
    x = (x | x << 4) & 0x10c30c30c30c30c3;
    return (x | x << 2) & 0x1249249249249249;
}

/* Of a point in one of so many clouds. Their widths are 1 to 128 times the least, in a space of 2^21. */
template <int clouds, int least_width> uint64_t clustered_morton_code(uint64_t bits)
{
    uint64_t cloud = bits % clouds, centre = other_bits(other_bits(cloud + 1)), code = 0;
    double width = least_width << cloud % 8;
    for (int axis = 0; axis < 3; axis++, centre >>= 21) {
        bits = other_bits(bits);
        code |= spread_by_3(centre + static_cast<int64_t>(normal<double>(bits) * width)) << axis;
    }
    return code;
}

inline particle random_particle(uint64_t bits)
{
    auto x = random_key<float>(bits), v = random_key<float>(other_bits(bits));
    return {x, -x, x / 2, v, -v, v / 2, log_normal<float>(bits), static_cast<uint32_t>(bits)};
}

inline edge random_edge(uint64_t bits)
{
    return {static_cast<uint32_t>(bits >> 32), static_cast<uint32_t>(bits)};
}

/* On a grid, so that squares and their sums are exact, however a compiler fuses them. */
inline point random_point(uint64_t bits)
{
    auto on_grid = [](uint64_t part) {
        return static_cast<float>(static_cast<int>(part % 4096) - 2048) / 2048;
    };
    return {on_grid(bits), on_grid(bits >> 12), on_grid(bits >> 24)};
}

#endif
