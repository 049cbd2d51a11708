/* Kernels whose blocks wait for each other: no hang, no torn value, and no effect of timing. Fibers start
 * blocks last first, and the emulator in the order that $GFXSIM_ORDER names. */
#include "t/harness/harness.h"

enum { WITH_TILES = ON_FIBERS | ON_EMULATOR | ON_GPU };

static void scan_ones(size_t n)
{
    jp_view out = output(JP_U32, n);
    MUST(jp_inclusive_scan(ctx, input(JP_U32, repeated(JP_U32, &(uint32_t){1}, n), n), out, n, JP_SUM,
                           JP_NONE));
    EXPECT(out, counted(1, n));
}

static const struct {
    const char *name;
    bool deterministic;
} modes[] = {{"fast", false}, {"deterministic", true}};

TEST_EACH(looks_back_over_more_tiles_than_a_wave_has_lanes, WITH_TILES, modes)
{
    MUST(jp_set_deterministic(ctx, row->deterministic));
    FOR_SIZES (n, 4)
        scan_ones(n);
    size_t tile = first_switch(), counts[] = {200, 31, 32, 33, 63, 64, 65};
    for (size_t i = 0; i < heavy_or(COUNT(counts), 1); i++)
        scan_ones(counts[i] * tile);
}

static void scan_intervals(size_t n)
{
    const jp_type *type = interval_type(8);
    jp_view array = input(type, unit_intervals(type, n), n);
    MUST(jp_inclusive_scan(ctx, array, array, n, join_intervals(), JP_NONE));
    EXPECT(array, joined_intervals(type, n));
}

/* The longest look-backs happen only when several waves' worth of tiles run at once. */
TEST(keeps_order_however_far_it_looks, WITH_TILES)
{
    FOR_SIZES (n, 8)
        scan_intervals(n);
    scan_intervals(heavy_or(2000, 5 * jp_wave_size(ctx) + 3) * first_switch());
}

JP_STRUCT(triple, { uint64_t x, y, z; });

/* The device compares, since a thousand downloads would take minutes. */
TEST(never_reads_half_of_a_large_prefix, EVERYWHERE)
{
    size_t n = heavy_or(1 << 22, many(sizeof(triple)));
    jp_view in = input(&triple_type, repeated(&triple_type, &(triple){1, 2, 3}, n), n),
            out = output(&triple_type, n);
    jp_op add = jp_expr("(triple){a.x + b.x, a.y + b.y, a.z + b.z}");
    jp_view right = jp_map_n((jp_view[]){out, jp_counting(1, JP_U64)}, 2,
                             jp_expr("a.x == b && a.y == 2 * b && a.z == 3 * b"), JP_U32);
    for (size_t run = 0; run < heavy_or(1000, 3); run++) {
        uint32_t count = 0;
        dirty_scratch_again();
        MUST(jp_inclusive_scan(ctx, in, out, n, add, JP_NONE));
        MUST(jp_reduce(ctx, right, jp_result(&count, JP_U32), n, JP_SUM, JP_NONE));
        SAME(count, n);
    }
    SAME(((const triple *)fetch(out))[n - 1].z, 3 * n);
}

TEST(a_deterministic_scan_gives_the_same_bits, EVERYWHERE)
{
    size_t n = heavy_or(1 << 24, 4 * many(4));
    float *items = mixed_magnitudes(n), *first = room(n * sizeof *first);
    jp_view in = input(JP_F32, items, n), out = output(JP_F32, n);
    MUST(jp_set_deterministic(ctx, true));
    for (size_t run = 0; run < heavy_or(100, 4); run++) {
        MUST(jp_inclusive_scan(ctx, in, out, n, JP_SUM, JP_NONE));
        if (run == 0)
            memcpy(first, fetch(out), n * sizeof *first);
        EXPECT(out, first);
    }
    double sum = 0, largest = 0;
    for (size_t i = 0; i < n; i++) {
        sum += items[i];
        largest = fmax(largest, fabs(sum));
        CHECK(fabs(first[i] - sum) <= 1e-3 * largest);
    }
}

TEST(processes_that_share_the_device_all_finish, ON_CPU | ON_GPU)
{
    const struct algorithm *sort = algorithm_named("jp_sort");
    try_algorithm(sort, 1);
    if (!IN_PROCESSES(heavy_or(8, 3)))
        return;
    struct trial trial = new_trial(sort, heavy_or(1 << 22, many(4)));
    const uint32_t *wanted = trial_result(&trial);
    for (size_t run = 0; run < heavy_or(100, 5); run++) {
        MUST(run_trial(&trial));
        EXPECT(trial.out, wanted);
    }
}
