/* Describing a call. */
#include "lib/call/call.h"

#include <inttypes.h>
#include <string.h>

/* Far more than any device holds, and low enough that sums of counts cannot overflow. */
#define MOST_ITEMS (UINT64_C(1) << 56)

bool jpi_limit_count(struct jpi_call *call, const char *name, uint64_t count)
{
    if (count > MOST_ITEMS) {
        call->argument = NULL;
        jpi_refuse(call, JP_ERROR_LIMIT,
                   "%s is %" PRIu64 ", and the limit is 2^56; was a negative number passed?", name, count);
    }
    return !call->status;
}

bool jpi_begin(struct jpi_call *call, jp_context *ctx, const char *function,
               const struct jpi_algorithm *algorithm, size_t n)
{
    *call = (struct jpi_call){.ctx = ctx,
                              .function = function,
                              .n = n,
                              .operator_runs = n > 0,
                              .narrowest_read = SIZE_MAX,
                              .scratch_align = JPI_SCRATCH_ALIGN};
    if (!jpi_limit_count(call, "n", n))
        return false;
    call->workspace = ctx->workspace;
    call->description = &ctx->workspace->description;
    call->target = &ctx->block_target;
    ctx->workspace->workload = (struct jpi_workload){0};
    ctx->workspace->config = (struct jpi_config){0};
    ctx->workspace->spans_families = false;
    jpi_description_reset(call->description, call->function, algorithm);
    return true;
}

void jpi_refuse(struct jpi_call *call, jp_status status, const char *format, ...)
{
    if (call->status)
        return;
    struct jpi_buffer cause = {0};
    va_list args;
    va_start(args, format);
    jpi_vprint(&cause, format, args);
    va_end(args);
    call->status = jpi_fail(status, "%s%s%s", call->argument ? call->argument : "",
                            call->argument ? ": " : "", jpi_string(&cause));
    jpi_buffer_free(&cause);
}

const struct jpi_text *jpi_read_text(struct jpi_call *call, const char *raw)
{
    if (!call->status && strnlen(raw, JPI_LONGEST_TEXT + 1) > JPI_LONGEST_TEXT)
        jpi_refuse(call, JP_ERROR_LIMIT, "a snippet or a name is longer than the limit of %d bytes",
                   JPI_LONGEST_TEXT);
    if (!call->status && !call->description->text_count)
        call->description->root.texts_hash[0] = call->ctx->jit.headers.generation;
    const struct jpi_text *kept = call->status ? NULL : jpi_keep_text(call->description, raw);
    return jpi_has_room(call, kept) ? kept : NULL;
}

static inline uint32_t add_value(struct jpi_call *call, const void *value, size_t size, size_t align)
{
    struct jpi_root *root = &call->description->root;
    size_t at = (root->value_bytes + align - 1) & -align;
    if (at + size > JPI_VALUE_BYTES)
        jpi_refuse(call, JP_ERROR_LIMIT, "the call's constants and state take more than %d bytes",
                   JPI_VALUE_BYTES);
    if (call->status)
        return 0;
    memcpy(call->workspace->argument.values + at, value, size);
    root->value_bytes = at + size;
    /* A kernel's argument is small, and aligned to 16 bytes at most. */
    root->staged |= root->value_bytes > JP_INLINE_VALUE_BYTES || align > 16;
    return at;
}

uint32_t jpi_add_value(struct jpi_call *call, const void *value, size_t size, size_t align)
{
    return add_value(call, value, size, align);
}

uint32_t jpi_add_word(struct jpi_call *call, uint64_t word)
{
    return add_value(call, &word, sizeof word, sizeof word);
}

static inline void pass(struct jpi_call *call, struct jpi_member member)
{
    struct jpi_root *root = &call->description->root;
    struct jpi_member *kept = jpi_new_node(call->description, sizeof *kept);
    if (!jpi_has_room(call, kept))
        return;
    member.after_previous = root->last_member ? (const char *)kept - (const char *)root->last_member : 0;
    *kept = member;
    root->last_member = kept;
}

void jpi_pass_view(struct jpi_call *call, const char *name, const struct jpi_view *view)
{
    pass(call, (struct jpi_member){name, .view = view, JPI_MEMBER_VIEW, 0});
}

void jpi_pass_op(struct jpi_call *call, const char *name, const struct jpi_op *op)
{
    pass(call, (struct jpi_member){name, .op = op, JPI_MEMBER_OP, 0});
}

void *jpi_new_settings(struct jpi_call *call, const char *names, size_t size)
{
    uint64_t *words = jpi_new_node(call->description, size);
    if (!jpi_has_room(call, words) || !words)
        return call->workspace->argument.values; /* which a call that has failed never reads */
    words[size / sizeof *words - 1] = 0;         /* padding is a part of the key too */
    pass(call, (struct jpi_member){names, .settings = (const unsigned *)words, JPI_MEMBER_SETTINGS, 0});
    return words;
}

/* A compiler ignores a wish for more blocks than could fit. */
static unsigned fitting_blocks(const struct jpi_call *call, unsigned resident)
{
    unsigned threads = call->description->root.threads, most = call->ctx->gpu_family->resident_threads;
    return resident * threads <= most ? resident : most / threads;
}

void jpi_set_block(struct jpi_call *call, unsigned threads, unsigned resident)
{
    call->description->root.threads = threads;
    memset(call->description->root.resident, (int)fitting_blocks(call, resident),
           sizeof call->description->root.resident);
}

void jpi_set_resident(struct jpi_call *call, const char *kernel, unsigned resident)
{
    call->description->root.resident[jpi_kernel_index(call, kernel)] = fitting_blocks(call, resident);
}
