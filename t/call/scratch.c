/* Scratch: the caller's allocator, growing, reserving, trimming, the caps, and running out. */
#include "t/harness/harness.h"

enum { MIB = 1 << 20 };

TEST_ALGORITHMS(a_reserved_size_covers_all_smaller_ones, SPREAD)
{
    size_t most = device.kind & (ON_CPU | ON_GPU) ? 1000000 : 70000, sizes[] = {1, 1000, 65537, most - 1};
    reserve_for(row, most);
    size_t allocations = scratch.allocations;
    uint64_t modules = modules_fetched();
    for (size_t i = 0; i < COUNT(sizes); i++)
        try_algorithm(row, sizes[i]);
    for (size_t n = 1; n < most; n += 1 + n / 50)
        reserve_for(row, n);
    SAME(scratch.allocations, allocations);
    SAME(modules_fetched(), modules);
}

TEST(reserving_checks_arguments_and_writes_nothing, EVERYWHERE)
{
    uint32_t result = 7;
    struct trial trial = new_trial(algorithm_named("jp_sort"), 100);
    MUST(jp_set_reserving(ctx, true));
    MUST(run_trial(&trial));
    MUST(jp_reduce(ctx, trial.in, jp_result(&result, JP_U32), 100, JP_SUM, JP_NONE));
    GIVES(JP_ERROR_TYPE, jp_copy(ctx, trial.in, jp_array(NULL, JP_U8), 100), "u32", "u8");
    SAME(result, 7);
    SAME(launches(), 0);
    MUST(jp_set_reserving(ctx, false));
    size_t allocations = scratch.allocations;
    MUST(jp_reduce(ctx, trial.in, jp_result(&result, JP_U32), 100, JP_SUM, JP_NONE));
    SAME(scratch.allocations, allocations);
}

TEST_ALGORITHMS(the_allocator_may_give_any_alignment, SPREAD)
{
    for (scratch.offset = 1; scratch.offset <= 4; scratch.offset += 3) {
        try_algorithm(row, device.kind & (ON_CPU | ON_GPU) ? 1000000 / (5 - scratch.offset) : many(4));
        MUST(jp_trim_scratch(ctx));
    }
}

TEST(algorithms_share_the_scratch_that_others_left, EVERYWHERE)
{
    for (int pass = 0; pass < 2; pass++) {
        const uint32_t *order = random_permutation(algorithm_count);
        for (size_t i = 0; i < algorithm_count; i++)
            if (device.kind & (ON_CPU | ON_GPU) || !(algorithms[order[i]].traits & VARIANT))
                try_algorithm(&algorithms[order[i]], 1 + random_below(many(4)));
    }
}

TEST(scratch_is_kept_until_it_is_trimmed, EVERYWHERE)
{
    SAME(jp_scratch_size(ctx), 0);
    MUST(jp_reserve_scratch(ctx, 8 * MIB));
    CHECK(scratch.bytes >= 8 * MIB);
    SAME(jp_scratch_size(ctx), scratch.bytes);
    size_t allocations = scratch.allocations;
    MUST(jp_reserve_scratch(ctx, MIB));
    try_algorithm(algorithm_named("jp_sort"), many(4));
    SAME(scratch.allocations, allocations);
    MUST(jp_trim_scratch(ctx));
    SAME(scratch.bytes, 0);
    SAME(jp_scratch_size(ctx), 0);
    try_algorithm(algorithm_named("jp_sort"), many(4));
}

TEST(slow_growth_does_not_pile_up, ON_CPU | ON_GPU)
{
    const struct algorithm *sort = algorithm_named("jp_sort");
    size_t n = 8 * MIB;
    for (int step = 0; step < 10; step++)
        reserve_for(sort, n += n / 20);
    CHECK(jp_scratch_size(ctx) <= 4 * n + 4 * n / 10 + 16 * MIB);
}

TEST(a_new_allocator_takes_over_from_the_old, EVERYWHERE)
{
    const struct algorithm *sort = algorithm_named("jp_sort");
    try_algorithm(sort, many(4));
    size_t allocations = scratch.allocations;
    CHECK(allocations > 0);
    MUST(jp_set_allocator(ctx, NULL));
    SAME(scratch.bytes, 0);
    try_algorithm(sort, many(4));
    CHECK(jp_scratch_size(ctx) > 0 && scratch.allocations == allocations);
    FAILS(JP_ERROR_ARGUMENT, jp_set_allocator(ctx, &(jp_allocator){0}), "jp_set_allocator", "allocate");
    jp_allocator later = {.allocate = (void *)abort, .release = (void *)abort, .reserved = {0, 1}};
    FAILS(JP_ERROR_ARGUMENT, jp_set_allocator(ctx, &later), "jp_set_allocator", "reserved");
}

/* The address sanitizer would otherwise end the program. */
const char *__asan_default_options(void) // NOLINT(bugprone-reserved-identifier)
{
    return "allocator_may_return_null=1";
}

TEST(too_little_memory_is_an_error_and_no_more, EVERYWHERE)
{
    struct trial trial = new_trial(algorithm_named("jp_sort"), many(4));
    scratch.limit = 2 * trial.n;
    FAILS(JP_ERROR_MEMORY, run_trial(&trial), "jp_sort", "scratch", "bytes");
    EXPECT(trial.out, unwritten(JP_U32, trial.n));
    scratch.limit = 0;
    MUST(run_trial(&trial));
    check_trial(&trial);

    void *memory;
    size_t petabyte = (size_t)1 << 50;
    MUST(jp_set_allocator(ctx, NULL));
    FAILS(JP_ERROR_MEMORY, jp_malloc(ctx, &memory, petabyte), "jp_malloc", "memory");
    FAILS(JP_ERROR_MEMORY, jp_reserve_scratch(ctx, petabyte), "jp_reserve_scratch", "bytes");
    FAILS(JP_ERROR_MEMORY, jp_reserve_scratch(ctx, SIZE_MAX), "jp_reserve_scratch", "bytes");
}

static const struct {
    const char *name;
    const jp_type *type, *values;
    double share; /* of the input's bytes */
} caps[] = {{"reduce of u32", JP_U32, NULL, 0.01},
            {"scan of u32", JP_U32, NULL, 0.01},
            {"scan of u8", JP_U8, NULL, 0.01},
            {"scan of f64", JP_F64, NULL, 0.01},
            {"sort of u32", JP_U32, NULL, 1.1},
            {"sort of u8", JP_U8, NULL, 1.1},
            {"sort of f32 with u32", JP_F32, JP_U32, 1.1}};

TEST_EACH(scratch_is_under_its_cap, EVERYWHERE, caps)
{
    jp_view none = jp_array(NULL, row->type), values = jp_array(NULL, row->values);
    bool takes_none = device.kind == ON_CPU && strstr(row->name, "scan");
    start_pretending();
    for (size_t n = 1 << 28; n <= (size_t)1 << 33; n <<= 5) {
        MUST(row->values                 ? jp_sort_pairs(ctx, none, values, none, values, n, JP_LESS)
             : strstr(row->name, "sort") ? jp_sort(ctx, none, none, n, JP_LESS)
             : strstr(row->name, "scan") ? jp_inclusive_scan(ctx, none, none, n, JP_SUM, JP_NONE)
                                         : jp_reduce(ctx, none, none, n, JP_SUM, JP_NONE));
        size_t held = jp_scratch_size(ctx);
        double input_bytes = (double)n * (double)(row->type->size + (row->values ? row->values->size : 0));
        if ((held == 0) != takes_none || (double)held > row->share * input_bytes + 16 * MIB)
            fail("%zu items take %zu bytes, %.3f of the input", n, held, (double)held / input_bytes);
        MUST(jp_trim_scratch(ctx));
    }
}

TEST(scratch_for_large_items_is_under_its_cap, ON_CPU | ON_GPU)
{
    const size_t n = 1 << 23, bytes = 1024;
    jp_view none = jp_array(NULL, interval_type(bytes));
    start_pretending();
    MUST(jp_inclusive_scan(ctx, none, none, n, jp_expr("b"), JP_NONE));
    MUST(jp_adjacent_difference(ctx, none, none, n, jp_expr("b")));
    CHECK(jp_scratch_size(ctx) > 0 && jp_scratch_size(ctx) < n * bytes / 100);
    MUST(jp_trim_scratch(ctx));
}
