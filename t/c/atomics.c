/* Atomics in snippets and in the caller's kernels. */
#include "t/harness/harness.h"

enum { THREADS = 1000 };

// clang-format off
JP_STRUCT(tally, {
    int64_t sum, least, swapped, swapped_out;
    uint64_t most, all, any, odd;
    double real_sum, real_least;
    int32_t left, greatest;
    uint32_t tickets, ticket_sum, product, lowest;
    float tiny_sum, half_sum, highest, zero;
    int8_t narrow_least, neighbour;
    uint16_t narrow_sum;
    uint32_t counted;
});

static const char *const count_in = "#include <stdatomic.h>\n" JP_SOURCE(
    void count_in(int i, tally *t)
    {
        int64_t wide = (i - 300) * 0x100000001;
        __atomic_fetch_add(&t->sum, wide, __ATOMIC_RELAXED);
        __atomic_fetch_min(&t->least, wide, __ATOMIC_RELAXED);
        __atomic_fetch_max(&t->most, wide, __ATOMIC_ACQ_REL);
        __atomic_fetch_and(&t->all, ~(1ul << i % 40), __ATOMIC_RELAXED);
        __atomic_or_fetch(&t->any, 1ul << i % 40, __ATOMIC_RELAXED);
        __atomic_fetch_xor(&t->odd, (uint64_t)wide * wide, __ATOMIC_RELAXED);
        __atomic_fetch_add(&t->swapped_out, __atomic_exchange_n(&t->swapped, wide, __ATOMIC_RELAXED), 0);
        __atomic_fetch_add(&t->real_sum, i * 0.25, __ATOMIC_RELAXED);
        __atomic_fetch_min(&t->real_least, i % 7 ? 5.0 - i : NAN, __ATOMIC_RELAXED);
        atomic_fetch_sub((volatile atomic_int *)&t->left, i);
        atomic_fetch_max_explicit((atomic_int *)&t->greatest, 5 - i, memory_order_relaxed);
        atomic_fetch_min((atomic_uint *)&t->lowest, 5 - i);
        *(atomic_uint *)&t->ticket_sum += __atomic_add_fetch(&t->tickets, 1, __ATOMIC_RELAXED);
        for (uint32_t seen = atomic_load((atomic_uint *)&t->product);
             i < 70 && !atomic_compare_exchange_weak((atomic_uint *)&t->product, &seen, 3 * seen);)
            ;
        __atomic_fetch_add(&t->tiny_sum, 0x1p-149f, __ATOMIC_RELAXED);
        *(_Atomic float *)&t->half_sum -= 0.5f;
        __atomic_fetch_max(&t->highest, -1 - i, __ATOMIC_RELAXED);
        __atomic_fetch_min(&t->zero, i == 77 ? -0.0f : 0.0f, __ATOMIC_RELAXED);
        __atomic_fetch_min(&t->narrow_least, 50 - i % 100, __ATOMIC_RELAXED);
        __atomic_fetch_add(&t->narrow_sum, i, __ATOMIC_RELAXED);
        (*(atomic_uint *)&t->counted)++;
    }
    void in_a_block(tally *out)
    {
        __shared__ tally own;
        if (threadIdx.x == 0)
            own = *out;
        __syncthreads();
        for (int i = threadIdx.x; i < 1000; i += blockDim.x)
            count_in(i, &own);
        __syncthreads();
        if (threadIdx.x == 0)
            *out = own;
    });
// clang-format on

static jp_view new_tally(void)
{
    return input(&tally_type,
                 (&(tally){.all = UINT64_MAX,
                           .real_least = NAN,
                           .greatest = -9,
                           .product = 1,
                           .lowest = 9,
                           .highest = -INFINITY,
                           .zero = 1,
                           .neighbour = 7}),
                 1);
}

static void check_tally(jp_view array)
{
    const int64_t total = THREADS * (THREADS - 1) / 2, unit = 0x100000001;
    const tally *got = fetch(array);
    tally wanted = {.sum = (total - 300 * THREADS) * unit,
                    .least = -300 * unit,
                    .most = -unit,
                    .all = UINT64_MAX << 40,
                    .any = ~(UINT64_MAX << 40),
                    .real_sum = total * 0.25,
                    .real_least = 5.0 - 999,
                    .left = -total,
                    .greatest = 5,
                    .tickets = THREADS,
                    .ticket_sum = total + THREADS,
                    .product = 1,
                    .tiny_sum = THREADS * 0x1p-149f,
                    .half_sum = THREADS * -0.5f,
                    .highest = -1,
                    .zero = -0.0f,
                    .narrow_least = -49,
                    .neighbour = 7,
                    .narrow_sum = (uint16_t)total,
                    .counted = THREADS};
    for (int i = 0; i < THREADS; i++) {
        uint64_t wide = (i - 300) * unit;
        wanted.odd ^= wide * wide;
        wanted.product *= i < 70 ? 3 : 1;
    }
    wanted.swapped = got->swapped;
    wanted.swapped_out = wanted.sum - got->swapped;
    EXPECT(array, &wanted);
}

TEST(every_thread_counts_in_device_memory, EVERYWHERE | ON_COMPILERS)
{
    jp_view array = new_tally();
    MUST(jp_for_each(ctx, jp_counting(0, JP_I32), THREADS,
                     jp_bind_array(jp_function("count_in", count_in), address(array), &tally_type)));
    check_tally(array);
}

TEST(every_thread_counts_in_shared_memory, SPREAD | ON_COMPILERS)
{
    jp_view array = new_tally();
    MUST(jp_launch(ctx, &(jp_kernel){"in_a_block", count_in, .block = {.x = 128}}, (jp_dim){.x = 1},
                   (jp_argument[]){jp_pointer(address(array), &tally_type)}, 1));
    check_tally(array);
}

TEST(refuses_bits_of_floats, ON_CPU)
{
    jp_op f = jp_function("f", "void f(int a, float *x) { __atomic_fetch_or(x, a, __ATOMIC_RELAXED); }");
    FAILS(JP_ERROR_COMPILE,
          jp_for_each(ctx, jp_counting(0, JP_I32), 1, jp_bind_array(f, address(output(JP_F32, 1)), JP_F32)),
          "takes integers");
}
