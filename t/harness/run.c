#include <errno.h>
#include <limits.h>
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

#include "harness.h"
#include "t/tap.h"

enum { MOST_DEVICES = 32, MOST_DEFERRED = 4096, PATIENCE_SECONDS = 600 };

struct device device;
jp_context *ctx;

static struct test *tests;
static struct {
    char title[256], failure[8192];
    const char *skipped;
    jmp_buf end;
    struct {
        void (*action)(void *);
        void *argument;
    } deferred[MOST_DEFERRED];
    size_t deferred_count;
} running;

void register_test(struct test *test)
{
    struct test **place = &tests;
    while (*place && (*place)->line < test->line)
        place = &(*place)->next;
    test->next = *place;
    *place = test;
}

bool has_failed(void)
{
    return *running.failure;
}

static void keep_first_failure(const char *format, va_list args)
{
    if (has_failed())
        return;
    int length = snprintf(running.failure, sizeof running.failure, "%s", describe_round());
    vsnprintf(running.failure + length, sizeof running.failure - length, format, args);
}

#define WITH_ARGUMENTS(last, statement) \
    va_list args; \
    va_start(args, last); \
    statement; \
    va_end(args)

void note_failure(const char *format, ...)
{
    WITH_ARGUMENTS(format, keep_first_failure(format, args));
}

void fail(const char *format, ...)
{
    WITH_ARGUMENTS(format, keep_first_failure(format, args));
    longjmp(running.end, 1);
}

void skip_test(const char *reason)
{
    running.skipped = reason;
    longjmp(running.end, 1);
}

void skip_if_light(void)
{
    if (setting("JITPRIM_TEST_LIGHT", NULL))
        skip_test("JITPRIM_TEST_LIGHT is set");
}

void defer(void (*action)(void *), void *argument)
{
    CHECK(running.deferred_count < MOST_DEFERRED);
    running.deferred[running.deferred_count].action = action;
    running.deferred[running.deferred_count++].argument = argument;
}

size_t deferred_count(void)
{
    return running.deferred_count;
}

void run_deferred(size_t down_to)
{
    while (running.deferred_count > down_to) {
        size_t last = --running.deferred_count;
        running.deferred[last].action(running.deferred[last].argument);
    }
}

void *room(size_t bytes)
{
    void *memory = calloc(1, bytes + 1);
    CHECK(memory);
    defer(free, memory);
    return memory;
}

char *text(const char *format, ...)
{
    char *result;
    WITH_ARGUMENTS(format, int length = vasprintf(&result, format, args));
    CHECK(length >= 0);
    defer(free, result);
    return result;
}

bool runs_heavy(void)
{
    return device.kind == ON_GPU && !setting("JITPRIM_TEST_LIGHT", NULL);
}

size_t heavy_or(size_t whole, size_t smaller)
{
    return runs_heavy() ? whole : smaller;
}

void reopen_context(void)
{
    jp_context_destroy(ctx);
    ctx = NULL;
    MUST(jp_context_create(&ctx, device.name));
    use_dirty_scratch();
}

static uint64_t hash_of(const char *name)
{
    uint32_t hash = 0;
    while (*name)
        hash = hash * 31 + *name++;
    return hash;
}

/* A row begins with its name. */
static const char *const *row_of(const struct test *test, size_t index)
{
    return test->rows ? (const void *)((const char *)test->rows + index * test->row_size) : NULL;
}

static void name_case(char *name, size_t room, const struct test *test, size_t index)
{
    const char *const *row = row_of(test, index);
    snprintf(name, room, "%s%s%s", test->name, row ? ": " : "", row ? *row : "");
}

static bool is_variant(const struct test *test, size_t index)
{
    return test->rows == algorithms && algorithms[index].traits & VARIANT;
}

/* A quick run spares compiles, but plain `cpu` keeps every row that is not taken in turn. */
static bool is_left_to_matrix(const struct test *test, size_t index)
{
    enum { ROW_STRIDE = 4 }; /* prime to the number of CPU modes that take turns */
    if (device.kind == ON_GPU || !setting("JITPRIM_TEST_QUICK", NULL))
        return false;
    if (test->where & IN_TURN || is_variant(test, index))
        return index % ROW_STRIDE;
    return strcmp(device.name, "cpu:wave32") == 0 || (device.kind != ON_CPU && index % ROW_STRIDE);
}

static void run_case(const struct test *test, size_t index)
{
    const char *const *row = row_of(test, index);
    int at = snprintf(running.title, sizeof running.title, "%s: ", device.name);
    name_case(running.title + at, sizeof running.title - at, test, index);
    running.failure[0] = '\0';
    running.skipped = NULL;
    seed_random(hash_of(test->name) + index + (strtoull(setting("JITPRIM_TEST_SEED", "0"), NULL, 10) << 32));
    alarm(PATIENCE_SECONDS);
    if (is_left_to_matrix(test, index)) {
        running.skipped = "it is left to JITPRIM_TEST_MATRIX=1";
    } else if (setjmp(running.end) == 0) {
        reopen_context();
        test->run(row);
    }
    /* A failure in here jumps back, and goes on with the next action. */
    run_deferred(0);
    jp_context_destroy(ctx);
    ctx = NULL;
    finish_with_buffers();
    if (running.skipped && !has_failed())
        skip(running.title, running.skipped);
    else if (!ok(!has_failed(), "%s", running.title))
        diag("%s", running.failure);
}

/* A guard page or a hang ends the program, so say where. */
static void report_signal(int number)
{
    const char *cause = number == SIGALRM ? "hangs" : "crashes";
    // NOLINTNEXTLINE(bugprone-signal-handler)
    dprintf(STDOUT_FILENO, "not ok %d - %s\n# %s%s\n", tap_checks + 1, running.title, describe_round(),
            cause);
    signal(number, SIG_DFL);
    raise(number);
}

static enum where kind_of(const char *name)
{
    if (strncmp(name, "compile:", strlen("compile:")) == 0)
        return ON_COMPILERS;
    if (strncmp(name, "cpu", 3) == 0)
        return name[3] ? ON_FIBERS : ON_CPU;
    return strncmp(name, "hip", 3) == 0 && setting("GFXSIM_TARGETS", NULL) ? ON_EMULATOR : ON_GPU;
}

static bool is_out_of_reach(jp_status status)
{
    return status == JP_ERROR_NO_DEVICE ||
           (status == JP_ERROR_DEVICE && strstr(jp_last_error(), "no permission to open"));
}

/* A GPU out of reach is a skip, but for the emulator's. So is a missing vendor's compiler, but in CI. */
static bool is_usable(struct device candidate)
{
    jp_context *probe = NULL;
    jp_status status = jp_context_create(&probe, candidate.name);
    bool excused = is_out_of_reach(status) && candidate.kind == ON_GPU;
    if (!status && candidate.kind == ON_COMPILERS) {
        status = jp_copy(probe, jp_counting(0, JP_I32), jp_discard(JP_I32), 0);
        excused = status == JP_ERROR_COMPILE && strstr(jp_last_error(), "was not found") &&
                  strcmp(setting("CI", ""), "true") != 0;
    }
    if (!status)
        diag("%s", jp_device_name(probe));
    else if (excused)
        skip(candidate.name, jp_last_error());
    else if (!ok(false, "%s opens", candidate.name))
        diag("%s", jp_last_error());
    jp_context_destroy(probe);
    return !status;
}

/* Beside the test programs' folders, wherever the build directory has been copied to. */
static void use_shared_cache(void)
{
    char path[PATH_MAX + sizeof "/cache"];
    if (!realpath("/proc/self/exe", path))
        bail_out("cannot find this program's directory");
    *strrchr(path, '/') = '\0';
    if (strcmp(strrchr(path, '/'), "/.libs") == 0)
        *strrchr(path, '/') = '\0';
    memcpy(strrchr(path, '/'), "/cache", sizeof "/cache");
    setenv("JITPRIM_CACHE_DIR", path, 1);
    setenv("JITPRIM_TUNING", "off", 0);
}

struct turns {
    unsigned long share, shares; /* $JITPRIM_TEST_SHARE */
    unsigned seat, seats;        /* this device among those that take turns */
    enum where kinds[MOST_DEVICES];
};

/* A turn that falls to a device that the test is not for passes to the next, unless the emulator has it. */
static bool is_our_seat(int where, uint64_t turn, const struct turns *turns)
{
    for (unsigned passed = 0; passed < turns->seats; passed++) {
        unsigned seat = (turn + passed) % turns->seats;
        if (where & (turns->kinds[seat] | ON_EMULATOR))
            return seat == turns->seat;
    }
    return true;
}

static int where_to_run(const struct test *test, size_t index)
{
    return is_variant(test, index) ? test->where & ~ON_EMULATOR : test->where;
}

static bool runs_here(const struct test *test, size_t index, const struct turns *turns)
{
    uint64_t turn = hash_of(test->name) + index;
    int where = where_to_run(test, index);
    if (!(where & device.kind))
        return false;
    /* All of a variant's tests go to the same device, where they share their compiles. */
    if (is_variant(test, index))
        return device.kind == ON_GPU || where == ON_CPU || is_our_seat(where, index, turns);
    if (!(where & IN_TURN))
        return true;
    return turn % turns->shares == turns->share - 1 &&
           (device.kind & (ON_GPU | ON_COMPILERS) || is_our_seat(where, turn / turns->shares, turns));
}

/* For t/every_test_runs.sh: each case, after the least that a machine needs if it is to run there. */
static void list_cases(void)
{
    for (const struct test *test = tests; test; test = test->next)
        for (size_t index = 0; index < test->row_count; index++) {
            int where = where_to_run(test, index);
            /* The row with the same kernels stands for a variant in a test for the emulator alone. */
            if (where != test->where && !(where & ~IN_TURN))
                continue;
            bool may_be_left_to_emulator = where & IN_TURN && where & ON_EMULATOR && ~where & EVERYWHERE;
            const char *needs = where & (ON_CPU | ON_FIBERS) && !may_be_left_to_emulator ? "nothing"
                                : where & (ON_EMULATOR | ON_COMPILERS)                   ? "vendors"
                                : where & ON_GPU                                         ? "gpu"
                                                                                         : "nothing";
            name_case(running.title, sizeof running.title, test, index);
            printf("%s %s\n", needs, running.title);
        }
}

static bool is_wanted(const struct test *test, size_t index, char **names)
{
    const char *const *row = row_of(test, index);
    for (char **name = names; *name; name++)
        if (strstr(test->name, *name) || (row && strstr(*row, *name)))
            return true;
    return !*names;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--list") == 0) {
        list_cases();
        return 0;
    }
    diag("program %s", program_invocation_short_name);
    struct turns turns = {0};
    char *rest;
    turns.share = strtoul(setting("JITPRIM_TEST_SHARE", "1/1"), &rest, 10);
    turns.shares = *rest == '/' ? strtoul(rest + 1, NULL, 10) : 0;
    if (turns.share < 1 || turns.share > turns.shares)
        bail_out("JITPRIM_TEST_SHARE must be like 2/5");
    use_shared_cache();
    signal(SIGSEGV, report_signal);
    signal(SIGALRM, report_signal);

    static char names[1024];
    struct device devices[MOST_DEVICES];
    size_t count = 0;
    snprintf(names, sizeof names, "%s",
             setting("JITPRIM_TEST_DEVICES", "cpu,cpu:wave32,cpu:wave64,hip,cuda"));
    for (char *name = strtok_r(names, ", ", &rest); name && count < MOST_DEVICES;
         name = strtok_r(NULL, ", ", &rest)) {
        devices[count] = (struct device){name, kind_of(name)};
        if (!is_usable(devices[count]))
            continue;
        if (devices[count].kind != ON_GPU)
            turns.kinds[turns.seats++] = devices[count].kind;
        count++;
    }

    for (size_t i = 0; i < count; i++) {
        device = devices[i];
        for (const struct test *test = tests; test; test = test->next)
            for (size_t index = 0; index < test->row_count; index++)
                if (is_wanted(test, index, argv + 1) && runs_here(test, index, &turns))
                    run_case(test, index);
        turns.seat += device.kind != ON_GPU;
    }
    return done_testing();
}
