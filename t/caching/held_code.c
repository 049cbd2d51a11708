/* The code that a process holds in memory: its bound, and what a fork makes of it. Needs the stand-in
 * compiler. */
#include <jitprim.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "t/tap.h"

enum { MODULE_BYTES = 2 << 20, MODULES = 40, BOUND = 32 << 20 };

/* Gives the compiles that a new context needs for this variant of one kernel. */
static uint64_t compiles_for(int variant, jp_context **kept)
{
    char flag[32];
    snprintf(flag, sizeof flag, "-DV%d", variant);
    setenv("JITPRIM_CXXFLAGS", flag, 1);
    jp_context *ctx;
    int32_t sum = 0;
    if (jp_context_create(&ctx, "cpu") ||
        jp_reduce(ctx, jp_counting(1, JP_I32), jp_result(&sum, JP_I32), 3, JP_SUM, JP_NONE) || sum != 6)
        bail_out(jp_last_error());
    uint64_t compiles = jp_count(ctx, JP_COUNT_COMPILES);
    if (kept)
        *kept = ctx;
    else
        jp_context_destroy(ctx);
    return compiles;
}

static void *compile_in_thread(void *unused)
{
    compiles_for(-3, NULL);
    return unused;
}

static bool a_child_does_not_wait_for_its_parents_thread(void)
{
    pthread_t thread;
    int status = -1;
    if (system("cd \"$STAND_IN\" && echo 'cd \"$STAND_IN\"; mv first held; while [ -e held ]; do sleep 0.1; "
               "done' "
               ">first") != 0 ||
        pthread_create(&thread, NULL, compile_in_thread, NULL) != 0 ||
        system("until [ -e \"$STAND_IN/held\" ]; do sleep 0.1; done") != 0)
        bail_out("cannot hold up a compile");
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(compiles_for(-3, NULL) != 1);
    }
    waitpid(child, &status, 0);
    return system("rm \"$STAND_IN/held\"") == 0 && pthread_join(thread, NULL) == 0 && status == 0;
}

int main(void)
{
    setenv("JITPRIM_CACHE_DIR", "off", 1);
    if (!getenv("STAND_IN"))
        bail_out("this needs the stand-in compiler");
    ok(a_child_does_not_wait_for_its_parents_thread(), "a child does not wait for its parent's compile");
    char pad[64];
    snprintf(pad, sizeof pad, "truncate -s %d \"$STAND_IN\"/*.so", MODULE_BYTES);
    if (system(pad) != 0)
        bail_out("cannot lengthen the stand-in compiler's module");

    jp_context *open_context;
    uint64_t compiles = compiles_for(-1, &open_context);
    for (int i = 0; i < MODULES; i++)
        compiles += compiles_for(i, NULL) + compiles_for(0, NULL);
    ok(compiles == MODULES + 1, "code that is used again and again stays");
    struct mallinfo2 heap = mallinfo2();
    if (heap.uordblks)
        ok(heap.uordblks + heap.hblkhd < BOUND + 8 * MODULE_BYTES, "80 MiB of code leave under 48 in memory");
    else
        skip("the heap's size", "a sanitizer has replaced malloc");
    ok(compiles_for(MODULES - 1, NULL) == 0, "the latest stays");
    ok(compiles_for(-1, NULL) == 0, "the oldest stays while a context has it loaded");
    ok(compiles_for(1, NULL) == 1, "the least recently used has gone");
    jp_context_destroy(open_context);
    return done_testing();
}
