/* "compile:TARGET": a compiler, and a runtime that does nothing. */
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "lib/backend/backend.h"
#include "lib/backend/cpu/levels.h"

#define UNUSED __attribute__((unused))

/* Addresses are told apart as real ones are, since calls check their views for overlap. These lie
 * above any that a process can map. */
static jp_status allocate(UNUSED struct jpi_device *device, void **memory, size_t bytes)
{
    static _Atomic uint64_t used;
    const uint64_t base = UINT64_C(1) << 60, largest = UINT64_C(1) << 52;
    if (bytes > largest)
        return jpi_fail(JP_ERROR_MEMORY, "no device has %zu bytes of memory", bytes);
    *memory = (void *)(base + atomic_fetch_add(&used, (bytes + 255) / 256 * 256) % base);
    return JP_OK;
}

static jp_status release(UNUSED struct jpi_device *device, UNUSED void *memory)
{
    return JP_OK;
}

static jp_status upload(UNUSED struct jpi_device *device, UNUSED void *to, UNUSED const void *from,
                        UNUSED size_t bytes)
{
    return JP_OK;
}

static jp_status download(UNUSED struct jpi_device *device, void *to, UNUSED const void *from, size_t bytes)
{
    memset(to, 0, bytes);
    return JP_OK;
}

/* With no `load`, no module is made and nothing is launched. */
static const struct jpi_runtime runtime = {.enter = jpi_enter_nothing,
                                           .leave = jpi_leave_nothing,
                                           .allocate = allocate,
                                           .release = release,
                                           .upload = upload,
                                           .download = download};

jp_status jpi_gpu_target(struct jpi_target *target, const char *name)
{
    if (strncmp(name, "sm_", 3) == 0)
        return jpi_nvidia_target(target, name);
    if (strncmp(name, "gfx", 3) == 0)
        return jpi_amd_target(target, name);
    return jpi_fail(JP_ERROR_ARGUMENT, "unknown target '%s'; name one such as gfx90a, sm_90 or %s", name,
                    jpi_cpu_levels[0].name);
}

jp_status jpi_compile_only_open(struct jpi_device *device, const char *target)
{
    jp_status status = jpi_cpu_level_named(target) ? jpi_cpu_target(&device->target, target, 1)
                                                   : jpi_gpu_target(&device->target, target);
    if (status)
        return status;
    device->runtime = &runtime;
    device->host_threads = 1;
    snprintf(device->name, sizeof device->name, "compile:%s", target);
    return JP_OK;
}
