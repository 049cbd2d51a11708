#include "../base/settings.h"
#include "runtime.h"

#include <stdio.h>
#include <string.h>

enum { NAME_SIZE = 256 };

/* hipDeviceProp_t changed in ROCm 6. Both layouts start with the name, and what is not listed reads as zero.
 */
enum layout { LAYOUT_OLD, LAYOUT_R0600 };
static const size_t struct_size[] = {792, 1472};
static const size_t target_id_at[] = {396, 1160};
static const size_t memory_size_at[] = {256, 288};

static const struct {
    int attribute;
    size_t at[2];
} members[] = {
    {hipDeviceAttributeMaxSharedMemoryPerBlock, {264, 296}},
    {hipDeviceAttributeWarpSize, {276, 308}},
    {hipDeviceAttributeMaxThreadsPerBlock, {280, 320}},
    {hipDeviceAttributeMaxBlockDimX, {284, 324}},
    {hipDeviceAttributeMaxBlockDimY, {288, 328}},
    {hipDeviceAttributeMaxBlockDimZ, {292, 332}},
    {hipDeviceAttributeMaxGridDimX, {296, 336}},
    {hipDeviceAttributeMaxGridDimY, {300, 340}},
    {hipDeviceAttributeMaxGridDimZ, {304, 344}},
    {hipDeviceAttributeComputeCapabilityMajor, {328, 360}},
    {hipDeviceAttributeComputeCapabilityMinor, {332, 364}},
    {hipDeviceAttributeMultiprocessorCount, {336, 388}},
};

/* Negative if the attribute is unknown. */
static int attribute_of(const struct target *target, int attribute)
{
    switch (attribute) {
    case hipDeviceAttributeL2CacheSize:
        return target->l2_bytes;
    case hipDeviceAttributeComputeCapabilityMajor:
        return target->generation;
    case hipDeviceAttributeComputeCapabilityMinor:
        return target->minor;
    case hipDeviceAttributeMaxBlockDimX:
    case hipDeviceAttributeMaxBlockDimY:
    case hipDeviceAttributeMaxBlockDimZ:
    case hipDeviceAttributeMaxThreadsPerBlock:
        return MAX_THREADS_PER_BLOCK;
    case hipDeviceAttributeMaxGridDimX:
    case hipDeviceAttributeMaxGridDimY:
    case hipDeviceAttributeMaxGridDimZ:
        return INT32_MAX;
    case hipDeviceAttributeMaxThreadsPerMultiProcessor:
        return 2 * MAX_THREADS_PER_BLOCK;
    case hipDeviceAttributeMultiprocessorCount:
        return (int)settings()->compute_units;
    case hipDeviceAttributeMaxSharedMemoryPerBlock:
        return MAX_LDS_BYTES;
    case hipDeviceAttributeWarpSize:
        return (int)target->wave_size;
    case hipDeviceAttributeMemoryPoolsSupported:
        return 0;
    default:
        return -1;
    }
}

static hipError_t get_attribute(int *value, int attribute, int device)
{
    const struct target *target = device_target(device);
    if (!target)
        return hipErrorInvalidDevice;
    if (!value || attribute_of(target, attribute) < 0)
        return hipErrorInvalidValue;
    *value = attribute_of(target, attribute);
    return hipSuccess;
}

static hipError_t get_properties(char *properties, enum layout layout, int device)
{
    const struct target *target = device_target(device);
    if (!target)
        return hipErrorInvalidDevice;
    if (!properties)
        return hipErrorInvalidValue;
    memset(properties, 0, struct_size[layout]);
    snprintf(properties, NAME_SIZE, "Emulated %s", target->processor);
    snprintf(properties + target_id_at[layout], NAME_SIZE, "%s", target->id);
    memcpy(properties + memory_size_at[layout], &settings()->memory_bytes, sizeof(uint64_t));
    for (size_t i = 0; i < sizeof members / sizeof *members; i++) {
        int value = attribute_of(target, members[i].attribute);
        memcpy(properties + members[i].at[layout], &value, sizeof value);
    }
    return hipSuccess;
}

hipError_t hipDeviceGetAttribute(int *value, int attribute, int device)
{
    return API_CALL(get_attribute(value, attribute, device));
}

hipError_t hipGetDeviceProperties(void *properties, int device)
{
    return API_CALL(get_properties(properties, LAYOUT_OLD, device));
}

hipError_t hipGetDevicePropertiesR0000(void *properties, int device)
{
    return hipGetDeviceProperties(properties, device);
}

hipError_t hipGetDevicePropertiesR0600(void *properties, int device)
{
    return API_CALL(get_properties(properties, LAYOUT_R0600, device));
}
