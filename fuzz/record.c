/* A line of a record file, which is then called as far as its source's lookup. */
#include "fuzz/fuzz.h"
#include "tools/replay.h"

static jp_context *context(void)
{
    static jp_context *ctx;
    if (!ctx) {
        setenv("JITPRIM_COMPILE", "never", 1);
        setenv("JITPRIM_CACHE_DIR", "off", 1);
        unsetenv("JITPRIM_CACHE_PATH");
        unsetenv("JITPRIM_RECORD");
        REQUIRE(jp_context_create(&ctx, "compile:gfx90a") == JP_OK && jp_set_reserving(ctx, true) == JP_OK);
    }
    return ctx;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct replay *replay;
    if (replay_parse(&replay, (const char *)data, size) != JP_OK) {
        REQUIRE(!replay && *jp_last_error());
        return 0;
    }
    replay_run(replay, context());
    replay_free(replay);
    return 0;
}
