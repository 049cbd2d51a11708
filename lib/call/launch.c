/* Running a call that has been described. */
#include <inttypes.h>
#include <string.h>

#include "lib/base/log.h"
#include "lib/call/call.h"
#include "lib/src_templates/device/zeroed_interface.h"

size_t jpi_carve(struct jpi_call *call, uint64_t count, size_t size)
{
    size_t offset = call->scratch_bytes, bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4 || offset > SIZE_MAX / 4) {
        call->argument = NULL;
        jpi_refuse(call, JP_ERROR_MEMORY,
                   "it needs more scratch than any device has memory; work in smaller pieces");
        return 0;
    }
    offset = (offset + call->scratch_align - 1) & -call->scratch_align;
    if (bytes)
        call->scratch_bytes = offset + bytes;
    return offset;
}

/* The first line comes before the launch, so that the log ends with a kernel that hangs or crashes. */
__attribute__((cold)) static jp_status launch_and_log(struct jpi_call *call, const char *name,
                                                      const struct jpi_launch *launch)
{
    struct jpi_device *device = &call->ctx->device;
    jpi_log(true, "%s: launch of %s, %" PRIu64 " blocks of %" PRIu32 " threads", call->function, name,
            jpi_volume(launch->grid), launch->threads);
    uint64_t started = jpi_nanoseconds();
    jp_status status = device->runtime->launch(device, launch);
    call->ctx->launches += !status;
    if (!status && device->runtime->streams && !call->capturing)
        status = device->runtime->streams->wait_for_stream(device);
    uint64_t microseconds = (jpi_nanoseconds() - started) / 1000;
    jpi_log(true, "%s: end of %s: %s, %" PRIu64 ".%03" PRIu64 " ms", call->function, name,
            jp_status_name(status), microseconds / 1000, microseconds % 1000);
    return jpi_report(name, status);
}

static inline jp_status launch_once(struct jpi_call *call, const char *name, void *kernel, jp_dim grid,
                                    void *argument, bool follows_own)
{
    struct jpi_launch launch = {
        kernel, grid, call->description->root.threads, call->target->wave_size, argument, follows_own};
    if (call->ctx->debug)
        return launch_and_log(call, name, &launch);
    jp_status status = call->ctx->device.runtime->launch(&call->ctx->device, &launch);
    call->ctx->launches += !status;
    return status;
}

void jpi_launch_blocks(struct jpi_call *call, const char *kernel, uint64_t blocks)
{
    size_t index = jpi_kernel_index(call, kernel);
    const struct jpi_root *root = &call->description->root;
    struct jp_launch_header *header = &call->workspace->argument.header;
    /* Only newer drivers can capture a launch that overlaps another. */
    bool follows_own = call->launched && !call->capturing;
    call->launched = true;
    if (!call->ctx->device.runtime->launch)
        return;
    header->blocks = blocks;
    /* AMD caps a launch's threads, and NVIDIA its blocks. */
    uint32_t most = jpi_min(UINT32_MAX / root->threads, INT32_MAX);
    for (uint64_t first = 0; first < blocks && !call->status; first += most) {
        header->first_block = first;
        call->status = launch_once(call, kernel, call->module->kernels[index],
                                   (jp_dim){jpi_min(blocks - first, most), 1, 1}, header, follows_own);
    }
}

void jpi_launch_grid(struct jpi_call *call, const char *name, jp_dim grid)
{
    call->launched = true;
    if (call->ctx->device.runtime->launch)
        call->status =
            launch_once(call, name, call->module->kernels[0], grid, &call->workspace->argument.header, false);
}

void jpi_launch_clear(struct jpi_call *call, uint64_t address, uint64_t bytes)
{
    uint64_t words = jpi_divide_up(bytes, sizeof(uint64_t)), per_block = 1 << 10;
    JPI_LAUNCH(call, clear, jpi_divide_up(words, per_block), .words = address, .count = words,
               .per_block = per_block);
}

struct jpi_zeroed jpi_carve_zeroed(struct jpi_call *call, uint64_t count, size_t size)
{
    call->wants_zeroed_buffer = true;
    return (struct jpi_zeroed){jpi_carve(call, count, size), count * size};
}

uint64_t jpi_take_zeroed_buffer(struct jpi_call *call, uint64_t bytes)
{
    return bytes && !call->capturing && !call->status
               ? jpi_zeroed_buffers_take(&call->ctx->zeroed_buffers, bytes)
               : 0;
}

uint64_t jpi_zeroed(struct jpi_call *call, struct jpi_zeroed carved)
{
    uint64_t zeroed = jpi_take_zeroed_buffer(call, carved.bytes);
    if (zeroed)
        return zeroed;
    jpi_launch_clear(call, call->scratch + carved.offset, carved.bytes);
    return call->scratch + carved.offset;
}

/* Of the kernels that run ahead of an algorithm's own. */
struct staging_argument {
    _Alignas(16) struct jp_launch_header header;
    unsigned char values[JP_INLINE_VALUE_BYTES];
};

static const jp_dim one_block = {1, 1, 1};

/* Its view is then moved, so that the call's kernels read the copy. */
static jp_status save_count(struct jpi_call *call, const struct jpi_count_in_memory *count)
{
    jp_save_count_args args = {
        .from = count->address, .to = call->scratch + count->in_scratch, .bytes = count->size};
    unsigned char *value = call->workspace->argument.values + count->at;
    uint64_t base;
    memcpy(&base, value, sizeof base);
    base += args.to - args.from;
    memcpy(value, &base, sizeof base);

    struct staging_argument argument = {0};
    memcpy(argument.header.args, &args, sizeof args);
    return launch_once(call, JPI_KERNEL(save_count), call->module->save_count, one_block, &argument, false);
}

/* An upload that does not wait. It writes whole words of 4 bytes. */
static jp_status stage(struct jpi_call *call, uint64_t address, const void *bytes, size_t size)
{
    struct staging_argument piece = {0};
    jp_status status = JP_OK;
    for (size_t at = 0; at < size && !status; at += sizeof piece.values) {
        jp_stage_values_args args = {.to = address + at, .bytes = jpi_min(size - at, sizeof piece.values)};
        memcpy(piece.header.args, &args, sizeof args);
        memcpy(piece.values, (const char *)bytes + at, args.bytes);
        status =
            launch_once(call, JPI_KERNEL(stage_values), call->module->stage_values, one_block, &piece, false);
    }
    return status;
}

static size_t carve_for_staging(struct jpi_call *call, size_t size)
{
    return jpi_carve(call, jpi_round_up(size, sizeof(uint32_t)), 1);
}

/* What the kernels leave unwritten must come back as it was. A counted call may end a pipeline, which is to
 * wait only once. */
static jp_status preset_result(struct jpi_call *call, const struct jpi_result *result, uint64_t address)
{
    struct jpi_device *device = &call->ctx->device;
    if (call->description->root.reads_count && device->runtime->streams)
        return stage(call, address, result->host, result->size);
    return device->runtime->upload(device, (void *)address, result->host, result->size);
}

static jp_status find_module(struct jpi_call *call)
{
    jp_context *ctx = call->ctx;
    jp_status status = jpi_is_capturing(&ctx->device, &call->capturing);
    if (status || (call->module = jpi_use_module(&ctx->modules, call->description, call->capturing)))
        return status;
    if (call->capturing)
        return jpi_fail(JP_ERROR_NOT_CACHED,
                        "kernels cannot be loaded while a graph is captured; make the call once "
                        "before, or under jp_set_reserving");
    return jpi_add_module(&ctx->modules, call->description, call->target, &ctx->jit, &ctx->device,
                          call->function, &call->module);
}

static jp_status acquire_scratch(struct jpi_call *call)
{
    jp_context *ctx = call->ctx;
    jp_status status = call->wants_zeroed_buffer && !call->capturing
                           ? jpi_zeroed_buffers_make(&ctx->zeroed_buffers, &ctx->device)
                           : JP_OK;
    if (status || !call->scratch_bytes)
        return status;
    if (call->capturing && call->result_count)
        return jpi_fail(JP_ERROR_ARGUMENT,
                        "jp_result waits, so it cannot be captured in a graph; write to an array");
    if (ctx->inner.is_running) {
        ctx->inner.scratch_bytes =
            jpi_max(ctx->inner.scratch_bytes, call->scratch_bytes + call->scratch_align);
        call->scratch = jpi_round_up(ctx->inner.scratch, call->scratch_align);
        return JP_OK;
    }
    return jpi_scratch_acquire(&ctx->scratch, &ctx->device, call->scratch_bytes, call->scratch_align,
                               call->capturing, &call->scratch);
}

bool jpi_prepare(struct jpi_call *call)
{
    struct jpi_device *device = &call->ctx->device;
    const struct jpi_root *root = &call->description->root;
    struct jpi_result *results = call->workspace->results;
    if (call->is_counted)
        jpi_plan_counts(call);
    size_t staged = root->staged ? carve_for_staging(call, root->value_bytes) : 0;
    for (size_t i = 0; i < call->result_count; i++)
        results[i].in_scratch = carve_for_staging(call, results[i].size);
    if (call->status || (call->status = device->runtime->enter(device)))
        return false;
    call->entered = true;
    if ((call->status = find_module(call)) || (call->status = acquire_scratch(call)) || call->ctx->reserving)
        return false;

    for (size_t i = 0; i < call->result_count && !call->status; i++) {
        uint64_t address = call->scratch + results[i].in_scratch;
        memcpy(call->workspace->argument.values + results[i].at, &address, sizeof address);
        if (results[i].may_be_skipped)
            call->status = preset_result(call, &results[i], address);
    }
    for (size_t i = 0; i < call->counts_in_memory && !call->status && device->runtime->launch; i++)
        if (call->workspace->counts_in_memory[i].is_saved)
            call->status = save_count(call, &call->workspace->counts_in_memory[i]);
    if (!call->status && root->staged && device->runtime->launch) {
        call->workspace->argument.header.staged_values = call->scratch + staged;
        call->status =
            stage(call, call->scratch + staged, call->workspace->argument.values, root->value_bytes);
    }
    return !call->status;
}

jp_status jpi_finish(struct jpi_call *call)
{
    if (!call->entered)
        return jpi_report(call->function, call->status);
    struct jpi_device *device = &call->ctx->device;
    if (call->status && call->wants_zeroed_buffer && call->launched)
        call->ctx->zeroed_buffers.next = 0;
    bool used_scratch =
        call->scratch && (call->launched || call->description->root.staged || call->is_counted);
    jp_status status = used_scratch ? jpi_scratch_used(&call->ctx->scratch, device, call->capturing) : JP_OK;
    status = status ? status : call->status;
    for (size_t i = 0; i < call->result_count && call->launched && !status; i++) {
        const struct jpi_result *result = &call->workspace->results[i];
        status = device->runtime->download(device, result->host, (void *)(call->scratch + result->in_scratch),
                                           result->size);
    }
    bool has_waited = call->result_count || !device->runtime->streams || call->ctx->debug;
    if (!status && call->launched && has_waited && !call->capturing)
        status = jpi_check_assertions(&call->ctx->modules, device);
    device->runtime->leave(device);
    return jpi_report(call->function, status);
}
