#include "lib/call/context.h"

#include <stdlib.h>

#include "lib/call/call.h"

const char *jp_version(void)
{
    return PACKAGE_VERSION;
}

jp_status jpi_context_create(jp_context **ctx, const char *device)
{
    jp_context *made = calloc(1, sizeof *made);
    jp_status status =
        made && (made->workspace = malloc(sizeof *made->workspace)) ? JP_OK : jpi_out_of_memory();
    if (status || (status = jpi_settings_read(&made->jit.settings)) ||
        (status = jpi_tuning_read(&made->tuning, made->jit.settings.tuning_path)) ||
        (status = jpi_device_open(&made->device, device))) {
        jp_context_destroy(made);
        made = NULL;
    } else {
        made->block_target = jpi_block_target(&made->device);
        jpi_architecture_of(&made->device.target, made->architecture);
        made->gpu_family = jpi_gpu_family_of(made->architecture);
    }
    *ctx = made;
    return status;
}

void jp_context_destroy(jp_context *ctx)
{
    if (!ctx)
        return;
    struct jpi_device *device = &ctx->device;
    if (device->runtime &&
        (ctx->modules.table || jpi_scratch_held(&ctx->scratch) || ctx->zeroed_buffers.memory)) {
        jp_status entered = device->runtime->enter(device);
        if (device->runtime->streams) {
            device->runtime->streams->wait_for_device(device);
            device->runtime->streams->drop_mark(device);
        }
        jpi_scratch_trim(&ctx->scratch, device);
        jpi_zeroed_buffers_free(&ctx->zeroed_buffers, device);
        jpi_unload_modules(&ctx->modules, device);
        if (entered == JP_OK)
            device->runtime->leave(device);
    }
    jpi_headers_free(&ctx->jit.headers);
    jpi_sort_keys_free(&ctx->jit.sort_keys);
    jpi_settings_free(&ctx->jit.settings);
    jpi_tuning_free(&ctx->tuning);
    free(ctx->record_path);
    free(ctx->workspace);
    free(ctx->inner.workspace);
    free(ctx);
}

const char *jp_device_name(const jp_context *ctx)
{
    return ctx ? ctx->device.name : "";
}

unsigned jp_wave_size(const jp_context *ctx)
{
    return ctx ? ctx->block_target.wave_size : 0;
}

uint64_t jp_count(const jp_context *ctx, jp_counter which)
{
    if (!ctx)
        return 0;
    const uint64_t counts[] = {[JP_COUNT_COMPILES] = ctx->jit.compiles,
                               [JP_COUNT_DISK_HITS] = ctx->jit.disk_hits,
                               [JP_COUNT_LAUNCHES] = ctx->launches};
    return (size_t)which < JPI_COUNT(counts) ? counts[which] : 0;
}

size_t jp_scratch_size(const jp_context *ctx)
{
    return ctx ? jpi_scratch_held(&ctx->scratch) : 0;
}

static jp_status need_context(const jp_context *ctx, const char *function)
{
    return ctx ? JP_OK : jpi_report(function, jpi_fail(JP_ERROR_ARGUMENT, JPI_NO_CONTEXT));
}

jp_status jp_set_deterministic(jp_context *ctx, bool on)
{
    if (ctx)
        ctx->deterministic = on;
    return need_context(ctx, __func__);
}

jp_status jp_set_config(jp_context *ctx, const char *family, const char *setting, uint64_t value)
{
    if (!ctx || !family || !setting)
        return jpi_report(__func__, jpi_fail(JP_ERROR_ARGUMENT, "%s is NULL",
                                             !ctx     ? "ctx"
                                             : family ? "setting"
                                                      : "family"));
    enum jpi_family named;
    jp_status status = jpi_family_named(family, &named);
    return jpi_report(__func__,
                      status ? status : jpi_config_set(&ctx->configs[named], named, setting, value));
}

jp_status jp_set_debug(jp_context *ctx, bool on)
{
    if (ctx)
        ctx->debug = on;
    return need_context(ctx, __func__);
}

jp_status jp_set_reserving(jp_context *ctx, bool on)
{
    if (ctx)
        ctx->reserving = on;
    return need_context(ctx, __func__);
}

static jp_status enter(jp_context *ctx, const char *function)
{
    return ctx ? jpi_report(function, ctx->device.runtime->enter(&ctx->device)) : need_context(ctx, function);
}

static jp_status leave(jp_context *ctx, const char *function, jp_status status)
{
    ctx->device.runtime->leave(&ctx->device);
    return jpi_report(function, status);
}

/* A public function's body: `work` runs with the context's device current. */
#define ON_DEVICE(ctx, work) \
    do { \
        jp_status entered = enter(ctx, __func__); \
        return entered ? entered : leave(ctx, __func__, work); \
    } while (0)

jp_status jp_set_stream(jp_context *ctx, void *stream)
{
    ON_DEVICE(ctx, jpi_scratch_change_stream(&ctx->scratch, &ctx->device, stream));
}

static jp_status after_waiting(jp_context *ctx, jp_status status)
{
    return status ? status : jpi_check_assertions(&ctx->modules, &ctx->device);
}

jp_status jp_synchronize(jp_context *ctx)
{
    ON_DEVICE(ctx, after_waiting(ctx, jpi_scratch_wait_for_stream(&ctx->scratch, &ctx->device)));
}

static jp_status allocate(struct jpi_device *device, void **memory, size_t bytes)
{
    if (!memory)
        return jpi_fail(JP_ERROR_ARGUMENT, "device is NULL");
    *memory = NULL;
    jp_status status = device->runtime->allocate(device, memory, bytes ? bytes : 1);
    if (status != JP_ERROR_MEMORY)
        return status;
    return jpi_fail(status, "cannot get %zu bytes (%s); free some memory, or work in smaller pieces", bytes,
                    jp_last_error());
}

jp_status jp_malloc(jp_context *ctx, void **device, size_t bytes)
{
    ON_DEVICE(ctx, allocate(&ctx->device, device, bytes));
}

static jp_status release(struct jpi_device *device, void *memory)
{
    jp_status status = device->runtime->streams ? device->runtime->streams->wait_for_device(device) : JP_OK;
    return status ? status : device->runtime->release(device, memory);
}

jp_status jp_free(jp_context *ctx, void *device)
{
    ON_DEVICE(ctx, device ? release(&ctx->device, device) : JP_OK);
}

static jp_status transfer(struct jpi_device *device, bool upward, void *to, const void *from, size_t bytes)
{
    if (bytes == 0)
        return JP_OK;
    if (!to || !from)
        return jpi_fail(JP_ERROR_ARGUMENT, "%s is NULL", !to == upward ? "device" : "host");
    bool capturing;
    jp_status status = jpi_is_capturing(device, &capturing);
    if (!status && capturing)
        return jpi_fail(JP_ERROR_ARGUMENT, "it waits, so it cannot be captured in a graph");
    return status ? status
                  : (upward ? device->runtime->upload : device->runtime->download)(device, to, from, bytes);
}

jp_status jp_upload(jp_context *ctx, void *device, const void *host, size_t bytes)
{
    ON_DEVICE(ctx, bytes ? after_waiting(ctx, transfer(&ctx->device, true, device, host, bytes)) : JP_OK);
}

jp_status jp_download(jp_context *ctx, void *host, const void *device, size_t bytes)
{
    ON_DEVICE(ctx, bytes ? after_waiting(ctx, transfer(&ctx->device, false, host, device, bytes)) : JP_OK);
}

static jp_status set_allocator(jp_context *ctx, const jp_allocator *allocator)
{
    if (allocator && (!allocator->allocate || !allocator->release))
        return jpi_fail(JP_ERROR_ARGUMENT, "allocator needs both allocate and release");
    for (size_t i = 0; allocator && i < JPI_COUNT(allocator->reserved); i++)
        if (allocator->reserved[i])
            return jpi_fail(JP_ERROR_ARGUMENT, "allocator has a reserved field that is not zero");
    jp_status status = jpi_scratch_trim(&ctx->scratch, &ctx->device);
    if (!status)
        ctx->scratch.allocator = allocator ? *allocator : (jp_allocator){0};
    return status;
}

jp_status jp_set_allocator(jp_context *ctx, const jp_allocator *allocator)
{
    ON_DEVICE(ctx, set_allocator(ctx, allocator));
}

static jp_status reserve(jp_context *ctx, size_t bytes)
{
    bool capturing;
    uint64_t address;
    jp_status status = jpi_is_capturing(&ctx->device, &capturing);
    return status ? status
                  : jpi_scratch_acquire(&ctx->scratch, &ctx->device, bytes, JPI_SCRATCH_ALIGN, capturing,
                                        &address);
}

jp_status jp_reserve_scratch(jp_context *ctx, size_t bytes)
{
    ON_DEVICE(ctx, bytes ? reserve(ctx, bytes) : JP_OK);
}

jp_status jp_trim_scratch(jp_context *ctx)
{
    ON_DEVICE(ctx, jpi_scratch_trim(&ctx->scratch, &ctx->device));
}
