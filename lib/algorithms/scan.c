#include "lib/algorithms/accumulate.h"
#include "lib/algorithms/tiles.h"

enum { CLEAR, SCAN_TILES };
static const struct jpi_algorithm algorithm = {"device/scan.h", {{"clear", 3}, {"scan_tiles", 2}}};

static const struct jpi_tuning tunings[] = {
    [JPI_AMD] = {256, 64, 1, 32, 1},
    [JPI_NVIDIA] = {256, 192, 1, 48, 3},
    [JPI_SERIAL] = {1, 1 << 15, 256, 1 << 14, 1},
    [JPI_FIBERS] = {128, 64, 1, 64, 1},
};

/* Tiles that publish into one sector of memory slow each other down. */
enum { SECTOR_WORDS = 4 };

static jp_status scan(jp_context *ctx, const char *function, const jp_view *in, const jp_view *out, size_t n,
                      const jp_op *combine, const jp_view *init, bool exclusive)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, function, &algorithm, n))
        return jpi_finish(&call);
    const struct jpi_view *input = jpi_read_view(&call, "in", in, n, JPI_IN_PLACE);
    const struct jpi_view *output = jpi_read_view(&call, "out", out, n, JPI_WRITE);
    const struct jpi_view *start =
        jpi_is_none(init) ? NULL : jpi_read_view(&call, "init", init, n > 0, JPI_READ);
    const struct jpi_op *op = jpi_pass_accumulation(&call, input, output, combine, start);
    call.argument = "init";
    if (exclusive && !start && jpi_is_snippet(op))
        jpi_refuse(&call, JP_ERROR_ARGUMENT,
                   "an exclusive scan with the caller's operator needs one, not JP_NONE");

    size_t size = op->result->size;
    struct jpi_tile tile = jpi_pass_tile(&call, tunings, size, size);
    unsigned slot_words = jpi_round_up(jpi_divide_up(size, sizeof(uint32_t)), SECTOR_WORDS);
    jpi_pass_setting(&call, "exclusive", exclusive);
    jpi_pass_setting(&call, "slot_words", slot_words);
    uint64_t tiles = jpi_divide_up(n, tile.items), slot_bytes = slot_words * sizeof(uint64_t);
    unsigned group = call.target->wave_size;
    uint64_t slots = tiles > 1 ? 1 + (group > 1 ? tiles : 0) + jpi_divide_up(tiles, group) : 0;
    size_t states = jpi_carve(&call, slots, slot_bytes);
    if (jpi_prepare(&call)) {
        jpi_launch_clear(&call, CLEAR, call.scratch + states, slots * slot_bytes);
        jpi_launch(&call, SCAN_TILES, tiles, JPI_WORDS(n, call.scratch + states));
    }
    return jpi_finish(&call);
}

jp_status jp_inclusive_scan(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_op combine, jp_view init)
{
    return scan(ctx, __func__, &in, &out, n, &combine, &init, false);
}

jp_status jp_exclusive_scan(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_op combine, jp_view init)
{
    return scan(ctx, __func__, &in, &out, n, &combine, &init, true);
}
