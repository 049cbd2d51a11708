#ifndef JPI_SIZES_H
#define JPI_SIZES_H

#include <stdint.h>

static inline uint64_t jpi_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t jpi_max(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t jpi_divide_up(uint64_t count, uint64_t unit)
{
    return count / unit + (count % unit != 0);
}

static inline uint64_t jpi_round_up(uint64_t count, uint64_t unit)
{
    return jpi_divide_up(count, unit) * unit;
}

/* How many bits the numbers below `count` need. */
static inline unsigned jpi_bits_below(uint64_t count)
{
    return count > 1 ? 64 - __builtin_clzll(count - 1) : 0;
}

#endif
