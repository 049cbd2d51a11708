/* CUB 3.0 has none of these, so the peer is jitprim's own sort of everything. */
#include <algorithm>
#include <cmath>
#include <memory>

#include "bench/operands.h"
#include "bench/trial.h"

using peer::Scratch;

enum Keys { RANDOM, SORTED, REVERSED, ALL_EQUAL, FOUR_VALUES, ZIPF };

static uint32_t *keys_of(Trial &t, Keys kind)
{
    return t.input(t.n, [&](size_t i) {
        auto bits = static_cast<uint32_t>(t.random_bits()), position = static_cast<uint32_t>(i);
        if (kind == ZIPF)
            return static_cast<uint32_t>(std::exp2(static_cast<float>(bits) * 24 * 0x1p-32F));
        return kind == RANDOM      ? bits
               : kind == SORTED    ? position
               : kind == REVERSED  ? ~position
               : kind == ALL_EQUAL ? 7
                                   : bits % 4;
    });
}

static jp_op order(bool users)
{
    return users ? jp_expr("a < b") : JP_LESS;
}

static uint64_t sum_of(Trial &t, const std::vector<jp_view> &columns, size_t count, const char *expression)
{
    uint64_t sum = 0;
    check(jp_reduce(t.ctx, jp_map_n(columns.data(), columns.size(), jp_expr(expression), JP_U64),
                    jp_result(&sum, JP_U64), count, JP_SUM, JP_NONE));
    return sum;
}

/* So that the sort's scratch is not counted as ours. */
static std::shared_ptr<jp_context> peer_context()
{
    jp_context *ctx;
    check(jp_context_create(&ctx, peer::platform.device));
    return {ctx, jp_context_destroy};
}

static uint32_t *sorted_by_peer(Trial &t, uint32_t *keys, bool users)
{
    auto *sorted = static_cast<uint32_t *>(t.allocate(t.n * sizeof(uint32_t)));
    t.theirs = [=, &t, ctx = peer_context()](Scratch &) {
        check(jp_sort(ctx.get(), view(keys), view(sorted), t.n, order(users)));
    };
    return sorted;
}

template <int k, Keys kind = RANDOM, bool users = false> static void topk(Trial &t)
{
    uint32_t *keys = keys_of(t, kind), *sorted = sorted_by_peer(t, keys, users);
    int best = std::min(k, t.n);
    uint32_t *out = t.output<uint32_t>(best).ours;
    t.ours = [=, &t] {
        return jp_topk(t.ctx, view(keys), JP_NONE, view(out), JP_NONE, t.n, k, order(users));
    };
    t.agree = [=, &t] { return t.download(out, best) == t.download(sorted, best); };
}

enum Arranging { NTH_ELEMENT, NTH_IN_PLACE, PARTIAL_SORT };

/* For the middle item, or the first 1%. */
template <Arranging how, Keys kind = RANDOM, bool users = false> static void arrange(Trial &t)
{
    uint32_t *keys = keys_of(t, kind), *sorted = sorted_by_peer(t, keys, users),
             *out = t.output<uint32_t>(t.n).ours;
    size_t k = how == PARTIAL_SORT ? t.n / 100 : t.n / 2;
    if (how == NTH_IN_PLACE)
        t.restore = [=, &t] { peer::copy(out, keys, t.n * sizeof *out); };
    t.ours = [=, &t] {
        return (how == PARTIAL_SORT ? jp_partial_sort : jp_nth_element)(
            t.ctx, view(how == NTH_IN_PLACE ? out : keys), view(out), t.n, k, order(users));
    };
    /* Sums of a hash tell whether two stretches hold the same keys. */
    t.agree = [=, &t] {
        auto same_keys = [&](size_t first, size_t count) {
            return sum_of(t, {view(out + first), view(sorted + first)}, count,
                          "(a * 0x9e3779b97f4a7c15 >> 20) - (b * 0x9e3779b97f4a7c15 >> 20)") == 0;
        };
        bool placed =
            how == PARTIAL_SORT ? sum_of(t, {view(out), view(sorted)}, k, "a != b") == 0 : same_keys(k, 1);
        return placed && same_keys(0, k) && same_keys(k, t.n - k);
    };
}

template <int k, int longest> static void segmented_topk(Trial &t)
{
    size_t length = std::min(longest, t.n), count = t.n / length, best = std::min<size_t>(k, length);
    uint32_t *keys = keys_of(t, RANDOM), *out = t.output<uint32_t>(count * best).ours;
    auto *sorted = static_cast<uint32_t *>(t.allocate(t.n * sizeof(uint32_t)));
    jp_segments segments = jp_fixed(length, count);
    t.ours = [=, &t] {
        return jp_segmented_topk(t.ctx, view(keys), JP_NONE, view(out), JP_NONE, t.n, best, segments,
                                 JP_LESS);
    };
    t.theirs = [=, &t, ctx = peer_context()](Scratch &) {
        check(
            jp_segmented_sort(ctx.get(), view(keys), JP_NONE, view(sorted), JP_NONE, t.n, segments, JP_LESS));
    };
    t.agree = [=, &t] {
        jp_view numbers[] = {jp_counting(0, JP_U64), jp_constant(&best, JP_U64),
                             jp_constant(&length, JP_U64)};
        jp_view places = jp_map_n(numbers, 3, jp_expr("a / b * c + a % b"), JP_U64);
        return sum_of(t, {view(out), jp_permute(view(sorted), places)}, count * best, "a != b") == 0;
    };
}

#define TOPK "topk of 1000 beside our sort, u32"
#define NTH "nth_element beside our sort, u32"

static const Family family({
    {TOPK, topk<1000>},
    {TOPK ", user's comparator", topk<1000, RANDOM, true>},
    {TOPK ", sorted", topk<1000, SORTED>, TOPK},
    {TOPK ", reversed", topk<1000, REVERSED>, TOPK},
    {TOPK ", all equal", topk<1000, ALL_EQUAL>, TOPK},
    {TOPK ", four values", topk<1000, FOUR_VALUES>, TOPK},
    {TOPK ", Zipf", topk<1000, ZIPF>, TOPK},
    {"topk of 2^20 beside our sort, u32", topk<1 << 20>},
    {NTH, arrange<NTH_ELEMENT>},
    {NTH ", user's comparator", arrange<NTH_ELEMENT, RANDOM, true>},
    {NTH ", in place", arrange<NTH_IN_PLACE>},
    {NTH ", sorted", arrange<NTH_ELEMENT, SORTED>, NTH},
    {NTH ", reversed", arrange<NTH_ELEMENT, REVERSED>, NTH},
    {NTH ", all equal", arrange<NTH_ELEMENT, ALL_EQUAL>, NTH},
    {NTH ", four values", arrange<NTH_ELEMENT, FOUR_VALUES>, NTH},
    {NTH ", Zipf", arrange<NTH_ELEMENT, ZIPF>, NTH},
    {"partial_sort of 1% beside our sort, u32", arrange<PARTIAL_SORT>},
    {"segmented_topk beside our sort, u32, 8 of 64", segmented_topk<8, 64>},
    {"segmented_topk beside our sort, u32, 32 of 2^12", segmented_topk<32, 1 << 12>},
    {"segmented_topk beside our sort, u32, 100 of 2^16", segmented_topk<100, 1 << 16>},
    {"segmented_topk beside our sort, u32, 1000 of 2^27", segmented_topk<1000, 1 << 27>},
});
