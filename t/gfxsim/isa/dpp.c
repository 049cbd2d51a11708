/* Data-parallel primitives: the modifiers with which a first source comes from another lane. */
#include "vector.h"

enum { ROW = 16, BANK = 4, NO_LANE = -1 };

static int in_row(int lane, int column)
{
    return column >= 0 && column < ROW ? lane / ROW * ROW + column : NO_LANE;
}

static int in_wave(int lane)
{
    return lane >= 0 && lane < MAX_LANES ? lane : NO_LANE;
}

/* X(modifier, bits in each item if it takes a list, the lane that is read given the modifier's value n) */
#define PATTERNS(X) \
    X(quad_perm, 2, lane / 4 * 4 + (n >> lane % 4 * 2 & 3)) \
    X(dpp8, 3, lane / 8 * 8 + (n >> lane % 8 * 3 & 7)) \
    X(row_shl, 0, in_row(lane, lane % ROW + n)) \
    X(row_shr, 0, in_row(lane, lane % ROW - n)) \
    X(row_ror, 0, in_row(lane, (lane + ROW - n) % ROW)) \
    X(row_mirror, 0, lane ^ (ROW - 1)) \
    X(row_half_mirror, 0, lane ^ (ROW / 2 - 1)) \
    X(row_share, 0, in_row(lane, n)) \
    X(row_newbcast, 0, in_row(lane, n)) \
    X(row_xmask, 0, lane ^ n) \
    X(row_bcast, 0, in_wave(lane / (n + 1) * (n + 1) - 1)) \
    X(wave_shl, 0, in_wave(lane + n)) \
    X(wave_shr, 0, in_wave(lane - n)) \
    X(wave_rol, 0, (lane + n) % MAX_LANES) \
    X(wave_ror, 0, (lane + MAX_LANES - n) % MAX_LANES)

static int take_value(struct syntax *syntax, const char *name, unsigned item_bits)
{
    return item_bits ? (int)take_list(syntax, name, item_bits, 0) : (int)take_number(syntax, name, 0);
}

static bool take_pattern(struct syntax *syntax, struct dpp *dpp)
{
#define TRY(name, item_bits, source) \
    if (take_modifier(syntax, #name)) { \
        __attribute__((unused)) const int n = take_value(syntax, #name, item_bits); \
        for (int lane = 0; lane < MAX_LANES; lane++) \
            dpp->source_lane[lane] = (int8_t)(source); \
        return true; \
    }
    PATTERNS(TRY)
#undef TRY
    return false;
}

bool dpp_decode(struct syntax *syntax, struct dpp *dpp)
{
    if (!take_pattern(syntax, dpp))
        return false;
    long rows = take_number(syntax, "row_mask", 15), banks = take_number(syntax, "bank_mask", 15);
    for (int lane = 0; lane < MAX_LANES; lane++)
        dpp->enabled |= (uint64_t)(rows >> lane / ROW & banks >> lane % ROW / BANK & 1) << lane;
    dpp->zero_if_missing = take_modifier(syntax, "bound_ctrl");
    dpp->fetch_inactive = take_number(syntax, "fi", 0);
    /* dpp8 has no bound control: an inactive lane reads as zero. */
    if (take_modifier(syntax, "dpp8"))
        dpp->zero_if_missing = true;
    return true;
}

uint64_t dpp_move(const struct wave *wave, const struct dpp *dpp, const uint32_t *from, uint32_t *to)
{
    uint64_t exec = wave_exec(wave), readable = dpp->fetch_inactive ? UINT64_MAX : exec, found = 0;
    for (unsigned lane = 0; lane < wave->size; lane++) {
        unsigned source = (uint8_t)dpp->source_lane[lane];
        bool exists = source < wave->size && readable >> source & 1;
        to[lane] = exists ? from[source] : 0;
        found |= exists ? 1ull << lane : 0;
    }
    return exec & dpp->enabled & (dpp->zero_if_missing ? UINT64_MAX : found);
}
