#include "lib/call/scratch.h"

#include "lib/base/sizes.h"

static jp_status release(const struct jpi_scratch *scratch, struct jpi_device *device, struct jpi_block block)
{
    if (!block.memory)
        return JP_OK;
    if (!scratch->allocator.release)
        return device->runtime->release(device, block.memory);
    scratch->allocator.release(scratch->allocator.user, block.memory, block.bytes);
    return JP_OK;
}

/* The whole device, since the stream that used the scratch may be gone, and graphs run on any stream. */
static jp_status wait_until_unused(struct jpi_scratch *scratch, struct jpi_device *device)
{
    scratch->in_use = false;
    return device->runtime->streams && jpi_scratch_held(scratch)
               ? device->runtime->streams->wait_for_device(device)
               : JP_OK;
}

/* The old block goes first, so that the two need not fit at once. */
static jp_status give_up_block(struct jpi_scratch *scratch, struct jpi_device *device)
{
    jp_status status = wait_until_unused(scratch, device);
    if (status)
        return status;
    if (scratch->captured) {
        jpi_append(&scratch->retired, &scratch->block, sizeof scratch->block);
        if (scratch->retired.failed) {
            scratch->retired.failed = false;
            return jpi_out_of_memory();
        }
    } else {
        status = release(scratch, device, scratch->block);
    }
    scratch->block = (struct jpi_block){0};
    scratch->captured = false;
    return status;
}

static jp_status allocate(struct jpi_scratch *scratch, struct jpi_device *device, size_t bytes)
{
    void *memory = NULL;
    jp_status status = JP_OK;
    if (!scratch->allocator.allocate)
        status = device->runtime->allocate(device, &memory, bytes);
    else if (!(memory = scratch->allocator.allocate(scratch->allocator.user, bytes, scratch->callers_stream)))
        status = jpi_fail(JP_ERROR_MEMORY, "the caller's allocator gave NULL");
    if (!status)
        scratch->block = (struct jpi_block){memory, bytes};
    return status;
}

static jp_status grow(struct jpi_scratch *scratch, struct jpi_device *device, size_t bytes)
{
    /* Some room to spare keeps sizes that creep upward from allocating each time. */
    size_t ample = bytes + jpi_max(bytes / 32, jpi_min(bytes, 1 << 20));
    jp_status status = give_up_block(scratch, device);
    if (!status && (ample < bytes || (status = allocate(scratch, device, ample)) == JP_ERROR_MEMORY))
        status = allocate(scratch, device, bytes);
    /* A pool's memory may still be in use by work queued on this stream. */
    if (!status && scratch->allocator.allocate)
        return jpi_scratch_used(scratch, device, false);
    if (status != JP_ERROR_MEMORY)
        return status;
    return jpi_fail(status,
                    "cannot get %zu bytes of scratch (%s); free some memory, or work in smaller pieces",
                    bytes, jp_last_error());
}

static jp_status follow_last_use(struct jpi_scratch *scratch, struct jpi_device *device)
{
    if (!scratch->in_use || scratch->ordered)
        return JP_OK;
    const struct jpi_streams *streams = device->runtime->streams;
    jp_status status = scratch->marked ? JP_OK : streams->mark(device, NULL);
    scratch->marked = !status;
    if (!status)
        status = streams->follow_mark(device);
    scratch->ordered = !status && device->stream != JPI_STREAM_PER_THREAD;
    return status;
}

jp_status jpi_scratch_acquire(struct jpi_scratch *scratch, struct jpi_device *device, size_t bytes,
                              size_t align, bool capturing, uint64_t *address)
{
    size_t needed = bytes + align < bytes ? SIZE_MAX : bytes + align;
    if (needed > scratch->block.bytes && capturing)
        return jpi_fail(JP_ERROR_NOT_CACHED,
                        "the scratch would have to grow to %zu bytes while a graph is captured; make "
                        "the call once before, or under jp_set_reserving",
                        needed);
    jp_status status = needed > scratch->block.bytes ? grow(scratch, device, needed) : JP_OK;
    *address = jpi_round_up((uintptr_t)scratch->block.memory, align);
    /* A graph cannot wait for work outside it. */
    return status || capturing ? status : follow_last_use(scratch, device);
}

jp_status jpi_scratch_used(struct jpi_scratch *scratch, struct jpi_device *device, bool capturing)
{
    scratch->captured |= capturing;
    if (capturing || !device->runtime->streams)
        return JP_OK;
    scratch->in_use = true;
    scratch->ordered = device->stream != JPI_STREAM_PER_THREAD;
    scratch->marked = device->stream != NULL;
    /* The caller may destroy a stream before naming another, but never the default one. */
    return device->stream ? device->runtime->streams->mark(device, device->stream) : JP_OK;
}

/* If another stream's capture is in the way, the next call that uses the scratch tries again. */
static jp_status try_to_follow(struct jpi_scratch *scratch, struct jpi_device *device, bool *follows)
{
    char *message = jpi_set_error_aside();
    jp_status status = follow_last_use(scratch, device);
    *follows = !status;
    return jpi_restore_error_if_ok(message, status == JP_ERROR_UNSUPPORTED ? JP_OK : status);
}

jp_status jpi_scratch_change_stream(struct jpi_scratch *scratch, struct jpi_device *device, void *stream)
{
    scratch->callers_stream = stream;
    if (stream == JPI_STREAM_LEGACY)
        stream = NULL;
    if (stream == device->stream)
        return JP_OK;
    device->stream = stream;
    scratch->ordered = false;
    bool capturing = false;
    jp_status status = scratch->in_use ? device->runtime->streams->is_capturing(device, &capturing) : JP_OK;
    return status || capturing ? status : try_to_follow(scratch, device, &(bool){0});
}

jp_status jpi_scratch_wait_for_stream(struct jpi_scratch *scratch, struct jpi_device *device)
{
    if (!device->runtime->streams)
        return JP_OK;
    bool follows;
    jp_status status = try_to_follow(scratch, device, &follows);
    if (!status && !(status = device->runtime->streams->wait_for_stream(device)) && follows)
        scratch->in_use = false;
    return status;
}

jp_status jpi_scratch_trim(struct jpi_scratch *scratch, struct jpi_device *device)
{
    /* After a failure the blocks still go, since nothing could free them later. */
    jp_status status = wait_until_unused(scratch, device);
    const struct jpi_block *retired = (const struct jpi_block *)scratch->retired.data;
    for (size_t i = 0, count = scratch->retired.size / sizeof *retired; i <= count; i++) {
        jp_status released = release(scratch, device, i < count ? retired[i] : scratch->block);
        status = released ? released : status;
    }
    jpi_buffer_free(&scratch->retired);
    scratch->block = (struct jpi_block){0};
    scratch->captured = false;
    return status;
}

size_t jpi_scratch_held(const struct jpi_scratch *scratch)
{
    size_t bytes = scratch->block.bytes;
    const struct jpi_block *retired = (const struct jpi_block *)scratch->retired.data;
    for (size_t i = 0; i < scratch->retired.size / sizeof *retired; i++)
        bytes += retired[i].bytes;
    return bytes;
}
