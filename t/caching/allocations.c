/* Fails each of the library's allocations in turn. A call must then give JP_ERROR_MEMORY or its usual answer,
 * and the same context must go on working. The address sanitizer adds the search for leaks.
 *
 * The linker sends the library's calls of these functions here. */
#include <dirent.h>
#include <errno.h>
#include <jitprim.h>
#include <limits.h>
#include <unistd.h>

#include "t/tap.h"

static struct {
    long countdown; /* to the failure; 0 for none */
    bool lasting, met;
} shortage;

static bool fails(void)
{
    if (!shortage.countdown || --shortage.countdown)
        return false;
    shortage.countdown = shortage.lasting;
    errno = ENOMEM;
    return shortage.met = true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
#define WRAP(result, name, parameters, arguments, failure) \
    result __real_##name parameters; \
    result __wrap_##name parameters \
    { \
        return fails() ? (failure) : __real_##name arguments; \
    }
/* clang-format off */
WRAP(void *, malloc, (size_t size), (size), NULL)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), NULL)
WRAP(void *, realloc, (void *old, size_t size), (old, size), NULL)
WRAP(int, posix_memalign, (void **memory, size_t align, size_t size), (memory, align, size), ENOMEM)
WRAP(int, vasprintf, (char **text, const char *format, va_list args), (text, format, args), -1)
WRAP(DIR *, fdopendir, (int file), (file), NULL)
/* clang-format on */
/* NOLINTEND(bugprone-reserved-identifier) */

struct pair {
    int32_t low, high;
};

static const jp_type pair_type = {"pair",
                                  "#define ONE 1\ntypedef struct { int32_t low, high; } pair;",
                                  sizeof(struct pair),
                                  _Alignof(struct pair),
                                  NULL,
                                  {0}};

/* Each gives a status, with JP_ERROR_DEVICE for a wrong answer. */
static jp_status sum_with_snippets(jp_context *ctx)
{
    jp_op make =
        jp_function("make", "#undef ONE\n#define ONE 10\n"
                            "pair make(jp_type_a a) { return (pair){.high = ONE * a.f0, .low = a.f1}; }");
    jp_view parts[] = {jp_counting(1, JP_I32), jp_counting(2, JP_I32)};
    struct pair sum = {0};
    jp_status status =
        jp_reduce(ctx, jp_map(jp_zip(parts, 2, NULL), make, &pair_type), jp_result(&sum, &pair_type), 3,
                  jp_expr("(pair){a.low + b.low, a.high + b.high}"), JP_NONE);
    return status || (sum.low == 9 && sum.high == 60) ? status : JP_ERROR_DEVICE;
}

static jp_status sum(jp_context *ctx, jp_op op)
{
    int32_t total = 0;
    jp_status status = jp_reduce(ctx, jp_counting(1, JP_I32), jp_result(&total, JP_I32), 3, op, JP_NONE);
    return status || total == 6 ? status : JP_ERROR_DEVICE;
}

static jp_status sum_once(jp_context *ctx)
{
    return sum(ctx, JP_SUM);
}

static jp_status sum_twice(jp_context *ctx)
{
    jp_status status = sum(ctx, JP_SUM);
    return status ? status : sum(ctx, JP_PRODUCT);
}

static jp_status sum_with_a_mistake(jp_context *ctx)
{
    return sum(ctx, jp_function("f", "int absent(int); int f(int a, int b) { return absent(a + b); }"));
}

static jp_status sum_with_an_open_brace(jp_context *ctx)
{
    return sum(ctx, jp_function("f", "int f(int a, int b) {"));
}

static jp_status refused_sum(jp_context *ctx)
{
    return jp_reduce(ctx, jp_array(NULL, JP_I32), jp_discard(JP_I32), 3, JP_SUM, JP_NONE);
}

static const struct scenario {
    const char *name;
    jp_status (*call)(jp_context *ctx);
    jp_status usual;
    bool cold;
    const char *variable, *value;
} scenarios[] = {
    {"a refusal", refused_sum, JP_ERROR_ARGUMENT, false, "JITPRIM_CACHE_PATH", "/nowhere:/neither"},
    {"a compile in the worker", sum_once, JP_OK, true, "JITPRIM_COMPILE", ""},
    {"compiling in this process, and evicting", sum_twice, JP_OK, true, "JITPRIM_COMPILE", "inprocess"},
    {"disk hits and unloading", sum_twice, JP_OK, false, "JITPRIM_LOADED_MODULES", "1"},
    {"recording types and snippets", sum_with_snippets, JP_OK, false, "JITPRIM_RECORD", "record"},
    {"a miss with no compiling", sum_twice, JP_ERROR_NOT_CACHED, true, "JITPRIM_COMPILE", "never"},
    {"a mistake in C", sum_with_an_open_brace, JP_ERROR_COMPILE, false, "JITPRIM_COMPILE", ""},
    {"a compiler's error", sum_with_a_mistake, JP_ERROR_COMPILE, false, "JITPRIM_COMPILE", ""},
};

/* A cache with a new name shares no code in memory with the last. */
static void name_a_cache(bool cold)
{
    static int serial;
    char name[32];
    snprintf(name, sizeof name, "cache%d", serial++);
    if (!cold && symlink(".", name) != 0)
        bail_out("cannot make a link");
    setenv("JITPRIM_CACHE_DIR", name, 1);
    setenv("JITPRIM_CACHE_SIZE", cold ? "180K" : "1G", 1); /* room for one entry, or for all */
}

static bool survives(const struct scenario *scenario, long allocation, bool lasting)
{
    name_a_cache(scenario->cold);
    jp_context *ctx;
    shortage.countdown = allocation, shortage.lasting = lasting, shortage.met = false;
    jp_status status = jp_context_create(&ctx, "cpu");
    setenv("JITPRIM_CACHE_DIR", "off", 1); /* a changed environment would start a new worker each time */
    if (!status)
        status = scenario->call(ctx);
    shortage.countdown = 0;
    bool right = status == scenario->usual || (shortage.met && status == JP_ERROR_MEMORY);
    right &= !status || *jp_last_error();
    if (right && ctx && !lasting)
        right = (status = scenario->call(ctx)) == scenario->usual;
    jp_context_destroy(ctx);
    if (!right)
        diag("allocation %ld%s: %s: %s", allocation, lasting ? " and all later" : "", jp_status_name(status),
             jp_last_error());
    return right;
}

int main(void)
{
    const char *directory = getenv("STAND_IN");
    if (!directory || chdir(directory) != 0)
        bail_out("this needs the stand-in compiler");
    for (const struct scenario *scenario = scenarios; scenario < *(&scenarios + 1); scenario++) {
        setenv(scenario->variable, scenario->value, 1);
        bool right = true;
        long count = 0;
        do {
            count++;
            right &= survives(scenario, count, true) && survives(scenario, count, false);
        } while (shortage.met && right);
        ok(right && count > 1, "%s survives the failure of each allocation", scenario->name);
        diag("%ld allocations", count - 1);
        unsetenv(scenario->variable);
    }
    return done_testing();
}
