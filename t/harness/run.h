/* Declaring tests, and running each on the devices in $JITPRIM_TEST_DEVICES. */
#ifndef HARNESS_RUN_H
#define HARNESS_RUN_H

#include <jitprim.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PRINTF(at) __attribute__((format(printf, at, at + 1)))

enum where {
    ON_CPU = 1,
    ON_FIBERS = 2,
    ON_EMULATOR = 4,
    ON_GPU = 8,
    ON_COMPILERS = 16, /* "compile:" devices, where statuses are checked and results are not */
    EVERYWHERE = ON_CPU | ON_FIBERS | ON_EMULATOR | ON_GPU,
    /* Compiles are the cost, so the CPU modes and the emulator take turns. A real GPU runs them all. */
    IN_TURN = 32,
    SPREAD = EVERYWHERE | IN_TURN,
};

struct test {
    const char *name;
    int line, where;
    void (*run)(const void *row);
    const void *rows;
    size_t row_size, row_count;
    struct test *next;
};
void register_test(struct test *test);

#define REGISTER_TEST(name, ...) \
    __attribute__((constructor)) static void register_##name(void) \
    { \
        static struct test test; \
        test = (struct test){#name, __LINE__, __VA_ARGS__, NULL}; \
        register_test(&test); \
    }

/* TEST(name, where) { ... } is one TAP result on each device. */
#define TEST(name, where) \
    static void name(const void *); \
    REGISTER_TEST(name, where, name, NULL, 0, 1) \
    static void name(__attribute__((unused)) const void *row)

/* One result for each `row` of a table, whose first member is the row's name. */
#define TEST_EACH(name, where, table) TEST_ROWS(name, where, table, COUNT(table))
#define TEST_ROWS(name, where, table, count) \
    static void name(const __typeof__(*(table)) *); \
    static void run_##name(const void *row) \
    { \
        name(row); \
    } \
    REGISTER_TEST(name, where, run_##name, table, sizeof *(table), count) \
    static void name(const __typeof__(*(table)) *row)

/* The running test's device, and its context: a new one, with the allocator of buffers.h. */
extern struct device {
    const char *name;
    enum where kind;
} device;
extern jp_context *ctx;
void reopen_context(void); /* which reads the environment again */

/* True on a real GPU, unless $JITPRIM_TEST_LIGHT is set. */
bool runs_heavy(void);
size_t heavy_or(size_t whole, size_t smaller);

/* These end the running test. */
__attribute__((noreturn)) PRINTF(1) void fail(const char *format, ...);
__attribute__((noreturn)) void skip_test(const char *reason);
void skip_if_light(void);
/* Fails the test and returns, for callbacks from inside the library. */
PRINTF(1) void note_failure(const char *format, ...);
bool has_failed(void);

/* Actions run last first, when the test or the round of FOR_SIZES ends. */
void defer(void (*action)(void *), void *argument);
size_t deferred_count(void);
void run_deferred(size_t down_to);
void *room(size_t bytes); /* zeroed, and freed in the same way */
PRINTF(1) char *text(const char *format, ...);

#endif
