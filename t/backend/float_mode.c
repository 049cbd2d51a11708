/* Results do not follow the caller's rounding, flush-to-zero or traps, and a call leaves those as they were.
 */
#include <fenv.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "t/harness/harness.h"

static void round_down(void)
{
    fesetround(FE_DOWNWARD);
}

static void flush_to_zero(void)
{
#if defined(__SSE__)
    _mm_setcsr(_mm_getcsr() | 0x8040); /* results, and operands */
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"(UINT64_C(1) << 24));
#else
    skip_test("this test cannot turn on flush-to-zero here");
#endif
}

static void trap(void)
{
    if (feenableexcept(FE_ALL_EXCEPT) < 0)
        skip_test("this processor has no traps");
}

static const struct mode {
    const char *name;
    void (*set)(void);
} modes[] = {{"rounding down", round_down}, {"flush to zero", flush_to_zero}, {"traps", trap}};

static uint64_t mode_now(void)
{
    uint64_t controls = 0;
#if defined(__SSE__)
    controls = _mm_getcsr() & ~_MM_EXCEPT_MASK;
#elif defined(__aarch64__)
    __asm__ volatile("mrs %0, fpcr" : "=r"(controls));
#endif
    return controls << 32 | (uint32_t)fegetexcept() << 16 | fegetround();
}

static uint64_t mode_set;

static void enter(const struct mode *mode)
{
    feclearexcept(FE_ALL_EXCEPT);
    mode->set();
    mode_set = mode_now();
}

/* Takes the status of a call that was made in the mode. */
static jp_status leave(jp_status status)
{
    uint64_t left = mode_now();
    int raised = fetestexcept(FE_ALL_EXCEPT);
    fesetenv(FE_DFL_ENV);
    SAME(left, mode_set);
    SAME(raised, 0);
    return status;
}
#define IN_MODE(mode, call) leave((enter(mode), call))

/* The call in the mode comes first, so that threads and fibers start in it. */
TEST_EACH(a_sum_has_the_bits_of_the_default_mode, ON_CPU | ON_FIBERS, modes)
{
    size_t n = many(8);
    uint32_t *bits = room(n * sizeof *bits), sums[2];
    for (size_t i = 0; i < n; i++)
        bits[i] = random_below(1 << 23); /* subnormal, and their sum is rounded */
    jp_view in = input(JP_F32, bits, n);
    MUST(IN_MODE(row, jp_reduce(ctx, in, jp_result(&sums[0], JP_F32), n, JP_SUM, JP_NONE)));
    MUST(jp_reduce(ctx, in, jp_result(&sums[1], JP_F32), n, JP_SUM, JP_NONE));
    CHECK(sums[1] > 1 << 23);
    SAME(sums[0], sums[1]);
}

/* The sample sort and the log read a clock on the host. A GPU's driver may do anything. */
TEST(a_logged_sort_trips_no_trap, ON_CPU | ON_FIBERS)
{
    struct trial trial = new_trial(algorithm_named("jp_sort"), many(4));
    MUST(jp_set_config(ctx, "radix_sort", "planning_threshold", 10000));
    MUST(jp_set_debug(ctx, true));
    capture_stderr();
    MUST(IN_MODE(&modes[2], run_trial(&trial)));
    MENTIONS(captured_stderr(), " ms");
    check_trial(&trial);
}

TEST_EACH(so_do_the_hosts_checks_of_bounds, ON_CPU, modes)
{
    float samples[] = {0x1p-140f, 0x3p-140f, 0x3p-140f}, bounds[] = {0, 0x4p-140f, NAN};
    jp_view in = input(JP_F32, samples, 3), out = output(JP_U32, 2), lower = jp_constant(&bounds[0], JP_F32);
    MUST(IN_MODE(row, jp_histogram_even(ctx, in, out, 3, 2, lower, jp_constant(&bounds[1], JP_F32))));
    EXPECT(out, ((uint32_t[]){1, 2}));
    GIVES(JP_ERROR_ARGUMENT,
          IN_MODE(row, jp_histogram_even(ctx, in, out, 3, 2, lower, jp_constant(&bounds[2], JP_F32))),
          "not finite");
}
