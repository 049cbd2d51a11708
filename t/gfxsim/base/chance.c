#include "chance.h"

#include "settings.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static uint32_t draw(void)
{
    static unsigned short state[3];
    static bool seeded;
    if (!seeded) {
        /* Spreads neighbouring seeds over the generator's 48 bits. */
        uint64_t spread = (settings()->seed + 1) * 0x9e3779b97f4a7c15 >> 16;
        memcpy(state, &spread, sizeof state);
        seeded = true;
    }
    return (uint32_t)jrand48(state);
}

uint64_t chance_below(uint64_t bound)
{
    if (bound >> 32) {
        uint64_t high = draw();
        return (high << 32 | draw()) % bound;
    }
    return draw() * bound >> 32;
}

/* Copies stretches of a pool, since every wave's registers pass through here. */
void fill_with_junk(void *memory, size_t bytes)
{
    enum { STRETCH = 16384 };
    static uint32_t pool[2 * STRETCH / sizeof(uint32_t)];
    static bool filled;
    if (!filled) {
        for (size_t i = 0; i < sizeof pool / sizeof *pool; i++)
            pool[i] = draw();
        filled = true;
    }
    for (size_t at = 0; at < bytes; at += STRETCH)
        memcpy((char *)memory + at, (char *)pool + chance_below(STRETCH),
               bytes - at < STRETCH ? bytes - at : STRETCH);
}
