/* A warm call allocates nothing on the host either. Drivers do, so only the CPU can show it. */
#include <pthread.h>
#include <stdatomic.h>

#include "t/harness/harness.h"

static _Atomic size_t allocations;

#ifdef __SANITIZE_ADDRESS__
#define COUNTED(name, parameters, arguments)
#else
#define COUNTED(name, parameters, arguments) \
    void *__libc_##name parameters; /* NOLINT(bugprone-reserved-identifier) */ \
    void *name parameters \
    { \
        allocations++; \
        return __libc_##name arguments; \
    }
#endif
COUNTED(malloc, (size_t size), (size))
COUNTED(calloc, (size_t count, size_t size), (count, size))
COUNTED(realloc, (void *old, size_t size), (old, size))

/* More threads than a short call has blocks for, whatever the machine. And no GPU is opened, since its
 * driver's threads allocate now and then. */
__attribute__((constructor)) static void use_many_threads_and_no_gpu(void)
{
    setenv("JITPRIM_TEST_DEVICES", "cpu", 0);
    setenv("JITPRIM_CPU_THREADS", "16", 0);
}

struct warm_calls {
    const struct algorithm *algorithm;
    jp_view in, out;
    size_t n, allocations;
    jp_status status;
};

static void *make_warm_calls(void *pointer)
{
    struct warm_calls *calls = pointer;
    size_t before = allocations;
    for (size_t part = 1; part <= 2 && !calls->status; part++)
        calls->status = calls->algorithm->call(calls->in, calls->out, calls->n / part);
    calls->allocations = allocations - before;
    return NULL;
}

static void check_warm(const struct algorithm *algorithm, jp_view in, jp_view out, size_t n)
{
#ifdef __SANITIZE_ADDRESS__
    skip_test("the address sanitizer has replaced malloc");
#endif
    size_t cold = allocations;
    MUST(jp_set_reserving(ctx, true));
    MUST(algorithm->call(in, out, n));
    MUST(jp_set_reserving(ctx, false));
    CHECK(allocations > cold);
    size_t blocks = scratch.allocations;
    /* Which of the pool's threads join a call is chance, but this one is sure to be new to the kernels. */
    struct warm_calls calls = {algorithm, in, out, n, 0, JP_OK};
    pthread_t thread;
    SAME(pthread_create(&thread, NULL, make_warm_calls, &calls), 0);
    pthread_join(thread, NULL);
    SAME(calls.status, JP_OK);
    SAME(calls.allocations, 0);
    SAME(scratch.allocations, blocks);
    fetch(out);
}

TEST_ALGORITHMS(a_warm_call_allocates_nothing, ON_CPU)
{
    struct trial trial = new_trial(row, many(4));
    check_warm(row, trial.in, trial.out, trial.n);
}

TEST(nor_does_one_with_types_and_snippets, ON_CPU)
{
    const jp_type *type = blob_type(100, 4);
    jp_view both[] = {jp_indexed(input(type, random_items(type, 1000), 1000)), jp_constant(room(100), type)};
    jp_op f = jp_bind(jp_expr("a.f0.value.bytes[3] + a.f1.bytes[0] + s"), &(int32_t){1}, JP_I32);
    check_warm(algorithm_named("jp_reduce"), jp_map(jp_zip(both, 2, NULL), f, JP_U32), output(JP_U32, 1),
               1000);
}
