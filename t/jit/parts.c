/* Compiling a sort's module in parts, each in a worker of its own. */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "t/harness/sorting.h"

static void begin(const char *jobs)
{
    set_variable("JITPRIM_COMPILE", NULL);
    set_variable("JITPRIM_COMPILE_JOBS", jobs);
    set_variable("JITPRIM_LOG", "1");
    capture_stderr();
    use_empty_cache();
}

static void check_has_no_child(void)
{
    CHECK(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
}

/* Between them, these launch kernels of every part. */
static void check_sorts(void)
{
    struct order order = by_number(JP_U32, false);
    MUST(jp_set_config(ctx, "radix_sort", "planning_threshold", 10000));
    MUST(jp_set_debug(ctx, true));
    check_sorting(&order, random_items(JP_U32, 9000), NULL, 9000, NULL, 0);
    check_sorting(&order, random_items(JP_U32, 12000), NULL, 12000, NULL, 0);
}

TEST(parts_are_one_compile_and_one_entry, ON_FIBERS | ON_EMULATOR | ON_GPU)
{
    begin("4");
    check_sorts();
    MENTIONS(captured_stderr(), "compiled (in 4 parts)", "launch of onesweep", "launch of choose_buckets",
             "launch of scatter_buckets", "launch of sort_number_groups");
    SAME(jp_count(ctx, JP_COUNT_COMPILES), 1);
    check_has_no_child();

    set_variable("JITPRIM_CACHE_PATH", "/no/such/cache"); /* or the process's own copy would serve */
    set_variable("JITPRIM_COMPILE", "never");
    set_variable("JITPRIM_COMPILE_JOBS", "1");
    reopen_context();
    check_sorts();
    SAME(jp_count(ctx, JP_COUNT_DISK_HITS), 1);
}

/* Values too large for a kernel's argument are copied by a kernel that is in no algorithm's list. */
TEST(a_large_state_reaches_the_parts, ON_FIBERS)
{
    begin("2");
    const jp_type *table = blob_type(4096, 1);
    uint8_t *ranks = room(table->size);
    ranks[4001] = 2;
    ranks[4002] = 1;
    jp_op less =
        jp_function("f", "_Bool f(int a, int b, blob t) { return t.bytes[4000 + a] < t.bytes[4000 + b]; }");
    jp_view out = output(JP_U8, 3);
    MUST(jp_sort(ctx, INPUT(JP_U8, uint8_t, 1, 2, 3), out, 3, jp_bind(less, ranks, table)));
    EXPECT_ITEMS(out, uint8_t, 3, 2, 1);
    MENTIONS(captured_stderr(), "compiled (in 2 parts)");
}

static const char *cached_file(const char *name)
{
    return text("%s/%s", getenv("JITPRIM_CACHE_DIR"), name);
}

/* Each worker notes that it has started, and then runs these commands. */
static void use_stand_in(const char *commands)
{
    int script = open(cached_file("worker"), O_WRONLY | O_CREAT | O_CLOEXEC, 0700);
    CHECK(dprintf(script, "#!/bin/sh\necho >>\"$0.starts\"\n%s\n", commands) > 0 && close(script) == 0);
    set_variable("JITPRIM_WORKER", cached_file("worker"));
}

static int64_t workers_started(void)
{
    struct stat starts;
    return stat(cached_file("worker.starts"), &starts) == 0 ? starts.st_size : 0;
}

static jp_status compile_sort(const jp_type *key, jp_op less)
{
    return jp_sort(ctx, jp_array(NULL, key), jp_array(NULL, key), 0, less);
}

static void allow_cores(void *cores)
{
    sched_setaffinity(0, sizeof(cpu_set_t), cores);
}

static void keep_to_cores(int count)
{
    cpu_set_t *allowed = room(sizeof *allowed), kept;
    SAME(sched_getaffinity(0, sizeof *allowed, allowed), 0);
    if (CPU_COUNT(allowed) < count)
        skip_test("this process has too few cores");
    defer(allow_cores, allowed);
    kept = *allowed;
    for (int core = 0; CPU_COUNT(&kept) > count; core++)
        CPU_CLR(core, &kept);
    allow_cores(&kept);
}

static const struct {
    const char *name, *jobs;
    const char *statement; /* of the comparator */
    int cores, parts;
} cases[] = {{"one core", NULL, "", 1, 1},
             {"two cores", NULL, "", 2, 2},
             {"one job", "1", "", 1, 1},
             {"three jobs are no quicker than two", "3", "", 1, 2},
             {"many jobs", "1000", "", 1, 4},
             {"a constant table", "4", "static const int t[] = {1, 2}; a += t[b & 1];", 1, 4},
             {"a static variable", "4", "static int calls; calls++;", 1, 1},
             {"an assertion", "4", "assert(a);", 1, 1}};

/* After parts have failed, the whole is tried. */
TEST_EACH(the_count_of_parts_suits, ON_FIBERS, cases)
{
    begin(row->jobs);
    keep_to_cores(row->cores);
    use_stand_in("exit 1");
    char *less = text("#include <assert.h>\n_Bool f(int a, int b) { %s return a < b; }", row->statement);
    GIVES(JP_ERROR_COMPILE, compile_sort(JP_I32, jp_function("f", less)), "ended with no answer");
    SAME(workers_started(), row->parts + (row->parts > 1));
    check_has_no_child();
}

TEST(parts_that_never_end_are_stopped, ON_FIBERS)
{
    set_variable("JITPRIM_COMPILE_TIMEOUT", "1");
    begin("4");
    use_stand_in("exec cat");
    GIVES(JP_ERROR_COMPILE, compile_sort(JP_U32, JP_LESS), "did not finish in 1 s");
    SAME(workers_started(), 4);
    check_has_no_child();
}

TEST(the_whole_is_compiled_if_a_part_fails, ON_FIBERS)
{
    const char *built = text("%s/tools/jitprim-worker", setting("top_builddir", "."));
    begin("2");
    set_variable("REAL_WORKER", setting("JITPRIM_WORKER", built));
    use_stand_in("mkdir \"$0.failed\" || exec \"$REAL_WORKER\"");
    struct order order = by_number(JP_U8, false);
    check_sorting(&order, random_items(JP_U8, 1000), NULL, 1000, NULL, 0);
    MENTIONS(captured_stderr(), "compiling in one part, since", "ended with no answer", "compiled,");
    SAME(workers_started(), 3);
    SAME(jp_count(ctx, JP_COUNT_COMPILES), 1);
}
