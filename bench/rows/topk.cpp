/* Where a GPU's peer has no such function, a row is compared with jitprim's own sort of everything. */
#include <algorithm>
#include <cmath>
#include <memory>

#include "bench/operands.h"
#include "bench/peers/topk.h"
#include "bench/trial.h"

using peer::Scratch;

enum Keys { RANDOM, SORTED, REVERSED, ALL_EQUAL, FOUR_VALUES, ZIPF };

static uint32_t key_of(Trial &t, Keys kind, size_t i)
{
    auto bits = static_cast<uint32_t>(t.random_bits()), position = static_cast<uint32_t>(i);
    if (kind == ZIPF)
        return static_cast<uint32_t>(std::exp2(static_cast<float>(bits) * 24 * 0x1p-32F));
    return kind == RANDOM      ? bits
           : kind == SORTED    ? position
           : kind == REVERSED  ? t.n - position
           : kind == ALL_EQUAL ? 7
                               : bits % 4;
}

static uint32_t *keys_of(Trial &t, Keys kind)
{
    return t.input(t.n, [&](size_t i) { return key_of(t, kind, i); });
}

/* The user's is a < b, written so that jitprim finds no key in it. */
static jp_op order(bool users)
{
    return users ? jp_expr("(a < b ? b : a) != a") : JP_LESS;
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

#if PEER_IS_LOOPS
enum { SELECTS_ON_HOST = true };
#define PEER ""
#else
enum { SELECTS_ON_HOST = false };
#define PEER " beside our sort"
#endif

static void select_on_host(const uint32_t *keys, uint32_t *out, size_t n, size_t nth)
{
    std::copy(keys, keys + n, out);
    std::nth_element(out, out + nth, out + n);
}

static uint32_t *sorted_by_peer(Trial &t, uint32_t *keys, bool users)
{
    auto *sorted = static_cast<uint32_t *>(t.allocate(t.n * sizeof(uint32_t)));
    t.theirs = [=, &t, ctx = peer_context()](Scratch &) {
        check(jp_sort(ctx.get(), view(keys), view(sorted), t.n, order(users)));
    };
    return sorted;
}

template <int k, bool users = false> static void topk(Trial &t)
{
    uint32_t *keys = keys_of(t, RANDOM), *sorted = sorted_by_peer(t, keys, users);
    int best = std::min(k, t.n);
    uint32_t *out = t.output<uint32_t>(best).ours;
    t.ours = [=, &t] {
        return jp_topk(t.ctx, view(keys), JP_NONE, view(out), JP_NONE, t.n, k, order(users));
    };
    if (SELECTS_ON_HOST)
        t.theirs = [=, &t](Scratch &) {
            if (best < t.n / 1000) {
                std::partial_sort_copy(keys, keys + t.n, sorted, sorted + best);
            } else {
                select_on_host(keys, sorted, t.n, best);
                std::sort(sorted, sorted + best);
            }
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
    if (SELECTS_ON_HOST)
        t.theirs = [=, &t](Scratch &) {
            select_on_host(keys, sorted, t.n, k);
            if (how == PARTIAL_SORT)
                std::sort(sorted, sorted + k);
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

/* The k greatest f32 of each row, and their indices. A length of 0 makes all the items one row. */
template <int k, int length, Keys kind = RANDOM, bool by_offsets = false> static void greatest(Trial &t)
{
    size_t each = length ? std::min(length, t.n) : t.n, rows = t.n / each, best = std::min<size_t>(k, each);
    float *keys = t.input(t.n, [&](size_t i) {
        return kind == RANDOM ? random_key<float>(t.random_bits()) : static_cast<float>(key_of(t, kind, i));
    });
    Output<float> out = t.output<float>(rows * best);
    Output<uint32_t> where = t.output<uint32_t>(rows * best);
    jp_view positions = jp_counting(0, JP_U32);
    jp_segments segments = jp_fixed(each, rows);
    if (by_offsets)
        segments = jp_offsets(
            view(t.input(rows + 1, [=](size_t i) { return static_cast<int32_t>(i * each); })), rows);
    t.ours = [=, &t] {
        return length ? jp_segmented_topk(t.ctx, view(keys), positions, view(out.ours), view(where.ours), t.n,
                                          best, segments, JP_GREATER)
                      : jp_topk(t.ctx, view(keys), positions, view(out.ours), view(where.ours), t.n, k,
                                JP_GREATER);
    };
    auto *order = static_cast<uint32_t *>(t.allocate(t.n * sizeof(uint32_t)));
    auto *sorted = static_cast<float *>(t.allocate(t.n * sizeof(float)));
    auto sort = [=, &t, ctx = peer_context()](Scratch &) {
        check(length ? jp_segmented_sort(ctx.get(), view(keys), positions, view(sorted), view(order), t.n,
                                         segments, JP_GREATER)
                     : jp_sort_pairs(ctx.get(), view(keys), positions, view(sorted), view(order), t.n,
                                     JP_GREATER));
    };
    t.theirs = sort;
    bool has_peer = false;
#if PEER_HAS_TOPK
    if constexpr (length == 0) {
        has_peer = true;
        t.theirs = [=, &t](Scratch &s) { peer::greatest(s, keys, out.theirs, where.theirs, t.n, best); };
    }
#endif
#if PEER_HAS_TOPK_BY_ROWS
    if constexpr (length > 0) {
        has_peer = t.n >= length;
        if (has_peer)
            t.theirs = [=](Scratch &s) {
                peer::greatest_by_rows<k, length>(s, keys, out.theirs, where.theirs, rows);
            };
    }
#endif
    /* Ours must be the stable sort's first, and the peer's keys the same once they are in order. */
    t.agree = [=, &t] {
        Scratch none;
        sort(none);
        jp_view numbers[] = {jp_counting(0, JP_U64), jp_constant(&best, JP_U64), jp_constant(&each, JP_U64)};
        jp_view places = jp_map_n(numbers, 3, jp_expr("a / b * c + a % b"), JP_U64);
        auto same = [&](jp_view got, jp_view all) {
            return sum_of(t, {got, jp_permute(all, places)}, rows * best, "a != b") == 0;
        };
        if (has_peer)
            check(jp_segmented_sort(t.ctx, view(out.theirs), JP_NONE, view(out.theirs), JP_NONE, rows * best,
                                    jp_fixed(best, rows), JP_GREATER));
        return same(view(out.ours), view(sorted)) && same(view(where.ours), view(order)) &&
               (!has_peer || same(view(out.theirs), view(sorted)));
    };
}

#if PEER_HAS_TOPK
#define OF_ALL(k) "topk, f32 with indices, " #k " of all"
#else
#define OF_ALL(k) "topk beside our sort, f32 with indices, " #k " of all"
#endif
#if PEER_HAS_TOPK_BY_ROWS
#define OF_EACH(k, length) "segmented_topk, f32 with indices, " #k " of each " #length
#else
#define OF_EACH(k, length) "segmented_topk beside our sort, f32 with indices, " #k " of each " #length
#endif
#define TOPK "topk of 1000" PEER ", u32"
#define NTH "nth_element" PEER ", u32"

static const Family family({
    {OF_ALL(50), greatest<50, 0>}, {OF_ALL(50) ", ascending", greatest<50, 0, SORTED>, OF_ALL(50)},
        {OF_ALL(50) ", descending", greatest<50, 0, REVERSED>, OF_ALL(50)},
        {OF_ALL(50) ", all equal", greatest<50, 0, ALL_EQUAL>, OF_ALL(50)},
        {OF_ALL(50) ", Zipf", greatest<50, 0, ZIPF>, OF_ALL(50)}, {OF_ALL(2048), greatest<2048, 0>},
        {OF_EACH(2048, 131072), greatest<2048, 131072>}, {OF_EACH(50, 100000), greatest<50, 100000>},
        {OF_EACH(32, 4000), greatest<32, 4000>},
        {OF_EACH(32, 4000) ", ascending", greatest<32, 4000, SORTED>, OF_EACH(32, 4000)},
        {OF_EACH(32, 4000) ", four values", greatest<32, 4000, FOUR_VALUES>, OF_EACH(32, 4000)},
        {OF_EACH(32, 4000) ", by offsets", greatest<32, 4000, RANDOM, true>, OF_EACH(32, 4000)},
        {OF_EACH(8, 250), greatest<8, 250>}, {OF_EACH(2, 8), greatest<2, 8>},
#if PEER_IS_LOOPS
        {OF_EACH(3, 20), greatest<3, 20>}, {OF_EACH(1, 1), greatest<1, 1>},
#endif
        {TOPK, topk<1000>}, {TOPK ", user's comparator", topk<1000, true>},
        {"topk of 2^20" PEER ", u32", topk<1 << 20>}, {NTH, arrange<NTH_ELEMENT>},
        {NTH ", user's comparator", arrange<NTH_ELEMENT, RANDOM, true>},
        {NTH ", in place", arrange<NTH_IN_PLACE>}, {NTH ", sorted", arrange<NTH_ELEMENT, SORTED>, NTH},
        {NTH ", reversed", arrange<NTH_ELEMENT, REVERSED>, NTH},
        {NTH ", all equal", arrange<NTH_ELEMENT, ALL_EQUAL>, NTH},
        {NTH ", four values", arrange<NTH_ELEMENT, FOUR_VALUES>, NTH},
        {NTH ", Zipf", arrange<NTH_ELEMENT, ZIPF>, NTH},
        {"partial_sort of 1%" PEER ", u32", arrange<PARTIAL_SORT>},
});
