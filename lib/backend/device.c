/* From a device's name to its back end. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/backend/backend.h"
#include "lib/backend/cpu/levels.h"
#include "lib/base/environment.h"

/* Matches "hip" and "hip:1". */
static bool names_gpu(const char *name, const char *vendor, int *ordinal)
{
    size_t length = strlen(vendor);
    if (strncmp(name, vendor, length) != 0)
        return false;
    *ordinal = 0;
    if (!name[length])
        return true;
    const char *number = name + length + 1;
    size_t digits = strspn(number, "0123456789");
    if (name[length] != ':' || digits == 0 || digits > 6 || number[digits])
        return false;
    *ordinal = (int)strtol(number, NULL, 10);
    return true;
}

static jp_status open_named(struct jpi_device *device, const char *name)
{
    int ordinal;
    if (names_gpu(name, "hip", &ordinal))
        return jpi_hip_open(device, ordinal);
    if (names_gpu(name, "cuda", &ordinal))
        return jpi_cuda_open(device, ordinal);
    if (strcmp(name, "cpu") == 0)
        return jpi_cpu_open(device, 1);
    if (strcmp(name, "cpu:wave32") == 0)
        return jpi_cpu_open(device, 32);
    if (strcmp(name, "cpu:wave64") == 0)
        return jpi_cpu_open(device, 64);
    if (strncmp(name, "compile:", strlen("compile:")) == 0)
        return jpi_compile_only_open(device, name + strlen("compile:"));
    return jpi_fail(JP_ERROR_ARGUMENT,
                    "unknown device '%s'; use hip, hip:N, cuda, cuda:N, cpu, cpu:wave32, cpu:wave64 or "
                    "compile:TARGET",
                    name);
}

/* A GPU that is there but unusable is an error, not a silent move to the CPU. */
static jp_status open_default(struct jpi_device *device)
{
    jp_status amd = jpi_hip_open(device, 0);
    if (amd != JP_ERROR_NO_DEVICE && amd != JP_ERROR_DEVICE)
        return amd;
    /* A user of an NVIDIA card may well have no access to the GPU inside an AMD processor. */
    char *amds_message = jpi_set_error_aside();
    jp_status nvidia = jpi_cuda_open(device, 0);
    jpi_restore_error_if_ok(amds_message, nvidia == JP_ERROR_NO_DEVICE ? JP_OK : nvidia);
    if (nvidia != JP_ERROR_NO_DEVICE)
        return nvidia;
    return amd == JP_ERROR_NO_DEVICE ? jpi_cpu_open(device, 1) : amd;
}

jp_status jpi_device_open(struct jpi_device *device, const char *name)
{
    if (name)
        return open_named(device, name);
    name = jpi_environment("JITPRIM_DEVICE", NULL);
    if (name)
        return jpi_report("JITPRIM_DEVICE", open_named(device, name));
    char *message = jpi_set_error_aside();
    return jpi_restore_error_if_ok(message, open_default(device));
}

struct jpi_target jpi_block_target(const struct jpi_device *device)
{
    struct jpi_target target = device->target;
    if (target.platform == JPI_SERIAL)
        jpi_cpu_target(&target, jpi_cpu_levels[0].name, 32);
    return target;
}

void jpi_architecture_of(const struct jpi_target *target, char architecture[32])
{
    if (target->platform == JPI_AMD || target->platform == JPI_NVIDIA)
        snprintf(architecture, 32, "%.*s", (int)strcspn(target->name, ":"), target->name);
    else
        snprintf(architecture, 32, target->wave_size > 1 ? "cpu:wave%u" : "cpu", target->wave_size);
}

jp_status jpi_enter_nothing(struct jpi_device *device)
{
    (void)device;
    return JP_OK;
}

void jpi_leave_nothing(struct jpi_device *device)
{
    (void)device;
}
