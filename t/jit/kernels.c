/* Every kernel compiles for the "compile:" devices that t/jit/targets_*.sh name. One call compiles them all.
 */
#include "t/harness/harness.h"

static const char *const prefix = "compile:";

TEST_ALGORITHMS(compiles_for_u32, ON_COMPILERS)
{
    try_algorithm(row, 1 << 16);
    SAME(launches(), 0);
}

TEST(compiles_for_a_struct, ON_COMPILERS)
{
    const jp_type *type = interval_type(24);
    jp_view in = output(type, 9), out = output(type, 9);
    MUST(jp_reduce(ctx, in, out, 9, join_intervals(), in));
    MUST(jp_adjacent_difference(ctx, in, out, 9, join_intervals()));
    MUST(jp_set_deterministic(ctx, true));
    MUST(jp_exclusive_scan(ctx, in, out, 9, join_intervals(), output(type, 1)));
    MUST(jp_sort_pairs(ctx, output(JP_F64, 9), in, output(JP_F64, 9), out, 9, JP_GREATER));
}

/* Conversions to and from these have ended ROCm 5.2's compiler, and the process with it. */
TEST(compiles_for_the_types_that_c_lacks, ON_COMPILERS)
{
    jp_view in[] = {output(JP_F16, 9), output(JP_BF16, 9), output(JP_I128, 9)};
    MUST(jp_inclusive_scan(ctx, jp_map_n(in, 3, JP_SUM, JP_F32),
                           jp_map_output(output(JP_U128, 9), JP_IDENTITY, JP_F32), 9, JP_MAX, JP_NONE));
}

TEST(a_simple_program_runs_through, ON_COMPILERS)
{
    uint32_t items[] = {1, 2, 3}, sum = 9;
    void *memory;
    MUST(jp_malloc(ctx, &memory, sizeof items));
    MUST(jp_upload(ctx, memory, items, sizeof items));
    MUST(jp_reduce(ctx, jp_array(memory, JP_U32), jp_result(&sum, JP_U32), 3, JP_SUM, JP_NONE));
    MUST(jp_download(ctx, items, memory, sizeof items));
    MUST(jp_synchronize(ctx));
    MUST(jp_free(ctx, memory));
    CHECK(sum == 0 && items[0] == 0 && items[2] == 0);
    SAME(jp_wave_size(ctx), strstr(device.name, "gfx9") ? 64 : 32);
}

/* Each tile has a state in scratch. */
static size_t scratch_of_select(const char *name)
{
    jp_context *other;
    jp_view items = jp_array(NULL, JP_U32);
    MUST(jp_context_create(&other, name));
    MUST(jp_set_reserving(other, true));
    MUST(jp_select(other, items, items, items, 1 << 30, jp_expr("a & 1")));
    size_t bytes = jp_scratch_size(other);
    jp_context_destroy(other);
    return bytes;
}

TEST(a_family_with_less_shared_memory_takes_smaller_tiles, ON_COMPILERS)
{
    if (strcmp(device.name, "compile:sm_90") != 0)
        skip_test("AMD's families have equally much");
    CHECK(scratch_of_select("compile:sm_75") > scratch_of_select(device.name) * 3 / 2);
}

/* hipRTC itself crashes on these. Neither ROCm 5.2 nor 6.3 knows gfx950, but later ones do. */
TEST(an_unknown_target_is_an_error_that_names_the_known_ones, ON_COMPILERS)
{
    const char *known = device.name + strlen(prefix);
    bool amd = strncmp(known, "gfx", 3) == 0;
    for (const char *const *target = amd ? WORDS("gfx999", "gfx1030:xnack-", "gfx950") : WORDS("sm_999");
         *target; target++) {
        jp_context *other;
        MUST(jp_context_create(&other, text("%s%s", prefix, *target)));
        jp_status status = jp_copy(other, jp_counting(0, JP_I16), jp_discard(JP_I64), 1);
        jp_context_destroy(other);
        if (status != JP_OK || strcmp(*target, "gfx950") != 0)
            GIVES(JP_ERROR_UNSUPPORTED, status, *target, text(" %.*s", (int)strcspn(known, ":"), known));
    }
}
