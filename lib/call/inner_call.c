/* A call that another makes between its own launches. */
#include <stdlib.h>

#include "lib/call/call.h"

static void swap_workspaces(jp_context *ctx)
{
    struct jpi_workspace *workspace = ctx->workspace;
    ctx->workspace = ctx->inner.workspace;
    ctx->inner.workspace = workspace;
}

static void run(struct jpi_call *call, struct jpi_inner_call inner, bool reserving, uint64_t scratch)
{
    jp_context *ctx = call->ctx;
    if (!call->status && !ctx->inner.workspace && !(ctx->inner.workspace = malloc(sizeof *ctx->workspace)))
        call->status = jpi_out_of_memory();
    if (call->status)
        return;
    call->workspace->spans_families = true;
    if (call->entered)
        ctx->device.runtime->leave(&ctx->device);
    bool was_reserving = ctx->reserving;
    ctx->reserving = reserving;
    ctx->function = inner.function;
    ctx->inner = (struct jpi_inner_state){ctx->inner.workspace, .is_running = true, .scratch = scratch};
    swap_workspaces(ctx);
    call->status = inner.make(ctx, inner.arguments);
    swap_workspaces(ctx);
    ctx->inner.is_running = false;
    ctx->function = call->function;
    ctx->reserving = was_reserving;
    jp_status entered = call->entered ? ctx->device.runtime->enter(&ctx->device) : JP_OK;
    call->entered &= !entered;
    call->status = call->status ? call->status : entered;
}

size_t jpi_carve_inner_call(struct jpi_call *call, struct jpi_inner_call inner)
{
    run(call, inner, true, 0);
    return jpi_carve(call, call->status ? 0 : call->ctx->inner.scratch_bytes, 1);
}

void jpi_make_inner_call(struct jpi_call *call, struct jpi_inner_call inner, size_t carved)
{
    run(call, inner, false, call->scratch + carved);
}
