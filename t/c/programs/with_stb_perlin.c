#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_perlin.h>
#include <stdint.h>
#include <string.h>

uint64_t run(int i)
{
    float results[] = {stb_perlin_noise3(i * 0.37f, 1.1f, -2.3f, 0, 0, 0), stb_perlin_turbulence_noise3(0.2f, i * 0.11f, 3, 2, 0.5f, 4)};
    uint64_t bits;
    memcpy(&bits, results, sizeof bits);
    return bits;
}
