/* The host's side of machine.def and machine.hip. */
#include "harness.h"
#include "t/tap.h"
#include "types.h"

enum { THREADS = 256, CELLS = 64, ARGUMENT_WORDS = 1020 };

static hipModule_t module;
static union items {
    u32 of_u32[ARGUMENT_WORDS];
    i32 of_i32[ARGUMENT_WORDS];
    u64 of_u64[THREADS];
    i64 of_i64[THREADS];
} x, wanted;

static void check(const char *kernel, size_t size)
{
    union items got;
    void *in = to_device(&x, sizeof x), *out = to_device(NULL, size);
    launch(module, kernel, 1, THREADS, (void *[]){&in, &out, &x});
    from_device(&got, out, size);
    MUST(hipFree, in);
    ok(memcmp(&got, &wanted, size) == 0, "%s", kernel);
}

static void check_lookup(const char *kernel, u32 size)
{
    for (int t = 0; t < THREADS; t++)
        wanted.of_u32[t] = x.of_u32[x.of_u32[t] % size];
    check(kernel, THREADS * sizeof(u32));
}

#define MOVE(name, expression, source) \
    for (int t = 0; t < THREADS; t++) { \
        int lane = t % wave, from = (source); \
        wanted.of_u32[t] = from < 0 ? OLD : x.of_u32[t - lane + from]; \
    } \
    check(#name, THREADS * sizeof(u32));
#define MOVE_IF(condition, ...) \
    if (condition) { \
        MOVE(__VA_ARGS__) \
    }
#define MOVE32(...) MOVE_IF(wave == 32, __VA_ARGS__)
#define MOVE64(...) MOVE_IF(wave == 64, __VA_ARGS__)

#define ATOMIC(name, T, expression, result) \
    for (int t = 0; t < CELLS; t++) \
        wanted.of_##T[t] = ~x.of_##T[t]; \
    for (int t = 0; t < THREADS; t++) { \
        int cell = t * 7 / 2 % CELLS; \
        T old = wanted.of_##T[cell], v = x.of_##T[t]; \
        wanted.of_##T[cell] = wanted.of_##T[CELLS + cell] = (result); \
    } \
    check(#name, 2 * CELLS * sizeof(T));

int main(void)
{
    module = load_file("machine.hip");
    int wave = (int)wave_size();
    for (int i = 0; i < ARGUMENT_WORDS; i++)
        x.of_u32[i] = (u32)mrand48();
#include "machine.def"
    check_lookup("from_arguments", ARGUMENT_WORDS);
    check_lookup("from_registers", 16);
    check_lookup("from_scratch", 300);
    check_lookup("from_flat_pointers", THREADS);
    return done_testing();
}
