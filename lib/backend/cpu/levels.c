/* A level's flags name just the features that are tested for it, which also suits compilers that are older
 * than the levels' names. */
#include "lib/backend/cpu/levels.h"

#include <string.h>
#include <sys/auxv.h>

#include "lib/backend/backend.h"
#include "lib/base/environment.h"

#if defined(__x86_64__)
#define V2 "-msse4.2 -mpopcnt"
#define V3 V2 " -mavx2 -mfma -mbmi -mbmi2"
const struct jpi_cpu_level jpi_cpu_levels[] = {
    {"x86-64", ""},
    {"x86-64-v2", V2},
    {"x86-64-v3", V3},
    {"x86-64-v4", V3 " -mavx512f -mavx512bw -mavx512cd -mavx512dq -mavx512vl"},
    {0}};

#define HAS __builtin_cpu_supports
static size_t own_level(void)
{
    __builtin_cpu_init();
    if (!(HAS("sse3") && HAS("ssse3") && HAS("sse4.1") && HAS("sse4.2") && HAS("popcnt")))
        return 0;
    if (!(HAS("avx2") && HAS("fma") && HAS("bmi") && HAS("bmi2")))
        return 1;
    return HAS("avx512f") && HAS("avx512bw") && HAS("avx512cd") && HAS("avx512dq") && HAS("avx512vl") ? 3 : 2;
}
#elif defined(__aarch64__)
const struct jpi_cpu_level jpi_cpu_levels[] = {
    {"aarch64", ""}, {"aarch64-lse", "-march=armv8-a+lse"}, {"aarch64-sve", "-march=armv8-a+lse+sve"}, {0}};

static size_t own_level(void)
{
    unsigned long features = getauxval(AT_HWCAP);
    return !(features & HWCAP_ATOMICS) ? 0 : features & HWCAP_SVE ? 2 : 1;
}
#else
const struct jpi_cpu_level jpi_cpu_levels[] = {{JPI_HOST_CPU, ""}, {0}};

static size_t own_level(void)
{
    return 0;
}
#endif

const struct jpi_cpu_level *jpi_cpu_level_named(const char *name)
{
    for (const struct jpi_cpu_level *level = jpi_cpu_levels; level->name; level++)
        if (strcmp(level->name, name) == 0)
            return level;
    return NULL;
}

const char *jpi_lower_cpu_level(const char *level)
{
    const struct jpi_cpu_level *known = jpi_cpu_level_named(level);
    return known && known != jpi_cpu_levels ? known[-1].name : NULL;
}

jp_status jpi_choose_cpu_level(const struct jpi_cpu_level **level)
{
    *level = &jpi_cpu_levels[own_level()];
    const char *name = jpi_environment("JITPRIM_CPU_LEVEL", (*level)->name);
    const struct jpi_cpu_level *highest = jpi_cpu_level_named(name);
    if (!highest)
        return jpi_fail(JP_ERROR_ARGUMENT, "JITPRIM_CPU_LEVEL is '%s'; give a level such as %s or %s", name,
                        jpi_cpu_levels[0].name, (*level)->name);
    *level = highest < *level ? highest : *level;
    return JP_OK;
}
