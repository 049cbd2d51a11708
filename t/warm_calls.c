/* A warm call allocates nothing on the host either. Drivers do, so only the CPU can show it. */
#include <dlfcn.h>
#include <stdatomic.h>
#include <sys/auxv.h>

#include "harness/harness.h"

static _Atomic size_t allocations;

#ifdef __SANITIZE_ADDRESS__
#define COUNTED(name, parameters, arguments)
#else
/* It makes a thread's copy of a module's shared memory when that thread first gets a block of it, which may
 * be in any call. */
static bool is_in_the_loader(void *code)
{
    Dl_info place;
    return dladdr(code, &place) && (uintptr_t)place.dli_fbase == getauxval(AT_BASE);
}

#define COUNTED(name, parameters, arguments) \
    void *__libc_##name parameters; /* NOLINT(bugprone-reserved-identifier) */ \
    void *name parameters \
    { \
        allocations += !is_in_the_loader(__builtin_return_address(0)); \
        return __libc_##name arguments; \
    }
#endif
COUNTED(malloc, (size_t size), (size))
COUNTED(calloc, (size_t count, size_t size), (count, size))
COUNTED(realloc, (void *old, size_t size), (old, size))

static void check_warm(const struct algorithm *algorithm, jp_view in, jp_view out, size_t n)
{
#ifdef __SANITIZE_ADDRESS__
    skip_test("the address sanitizer has replaced malloc");
#endif
    size_t cold = allocations;
    MUST(algorithm->call(in, out, n));
    size_t warm = allocations, blocks = scratch.allocations;
    CHECK(warm > cold);
    MUST(algorithm->call(in, out, n));
    MUST(algorithm->call(in, out, n / 2));
    SAME(allocations, warm);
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
