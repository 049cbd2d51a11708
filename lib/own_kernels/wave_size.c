/* The wave size that the caller's own kernels find on other devices than a context's. */
#include "lib/call/context.h"

static jp_status give(const struct jpi_device *device, unsigned *size)
{
    if (!size)
        return jpi_fail(JP_ERROR_ARGUMENT, "size is NULL");
    *size = jpi_block_target(device).wave_size;
    return JP_OK;
}

jp_status jp_device_wave_size(const char *device, unsigned *size)
{
    struct jpi_device opened;
    jp_status status = jpi_device_open(&opened, device);
    return jpi_report(__func__, status ? status : give(&opened, size));
}

jp_status jp_stream_wave_size(const jp_context *ctx, void *stream, unsigned *size)
{
    if (!ctx)
        return jpi_report(__func__, jpi_fail(JP_ERROR_ARGUMENT, JPI_NO_CONTEXT));
    struct jpi_device device = ctx->device;
    jp_status status = jpi_follow_stream(&device, stream);
    return jpi_report(__func__, status ? status : give(&device, size));
}
