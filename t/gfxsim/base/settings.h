/* The GFXSIM_* environment variables, which docs/emulator.md describes. */
#ifndef GFXSIM_SETTINGS_H
#define GFXSIM_SETTINGS_H

#include <stdint.h>

enum order { ORDER_RANDOM, ORDER_FORWARD, ORDER_REVERSE };

struct settings {
    enum order order;
    uint64_t seed;
    uint64_t resident_blocks;
    uint64_t compute_units;
    uint64_t memory_bytes;
    uint64_t patience;
    const char *counters_path, *listing_path; /* or NULL */
};

/* Reads the environment on the first call, and stops on a bad value. */
const struct settings *settings(void);

#endif
