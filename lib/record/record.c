/* Which calls get a line. */
#include "lib/record/record.h"

#include "lib/base/hash.h"
#include "lib/base/log.h"
#include "lib/call/call.h"
#include "lib/record/record_file.h"

void jpi_record(jp_context *ctx, jp_status status, const struct jpi_function *function,
                const void *const *arguments)
{
    /* A call that only lacks its kernels is just what should be warmed. */
    if (status && status != JP_ERROR_NOT_CACHED)
        return;
    const char *path = ctx->record_path;
    /* Settings that make no difference on this device may make one on another. */
    bool all = ctx->workspace->spans_families;
    const struct jpi_config *configs = ctx->configs + (all ? 0 : ctx->workspace->workload.family);
    size_t bytes = all ? sizeof ctx->configs : sizeof *configs;
    struct jpi_record_key key = {.function = (uintptr_t)function,
                                 .settings = XXH3_64bits_withSeed(configs, bytes, ctx->deterministic)};
    jpi_description_key(&ctx->workspace->description, key.description);
    if (jpi_record_has(path, &key))
        return;
    struct jpi_buffer line = {0};
    jpi_print(&line, "\n");
    jpi_write_call(&line, ctx, function, arguments);
    int error = jpi_record_append(path, &key, &line);
    jpi_buffer_free(&line);
    if (error)
        jpi_log(ctx->jit.settings.logs, "cannot record %s in %s: %s", function->name, path, strerror(error));
}
