#include "bench/peers/grouping.h"

#include <cmath>
#include <iterator>

#include "bench/operands.h"
#include "bench/shapes.h"

using peer::Scratch;

/* A spread gives a label below `count`. */
using Spread = uint32_t(uint64_t bits, int count);

static uint32_t even(uint64_t bits, int count)
{
    return bits % count;
}

/* Label k comes about 1 / (k + 1) times as often as the first. */
static uint32_t zipf(uint64_t bits, int count)
{
    return static_cast<uint32_t>(std::pow(count + 1.0, static_cast<double>(bits >> 32) * 0x1p-32)) - 1;
}

static uint32_t key_of(uint32_t label)
{
    return label * 0x9e3779b1;
}

static uint32_t *positions(Trial &t, int n)
{
    return t.only_theirs(t.input(n, [](size_t i) { return static_cast<uint32_t>(i); }));
}

static void sum_integers(Trial &t, Spread spread, int bins)
{
    uint32_t *indices = t.input(t.n, [&](size_t) { return spread(t.random_bits(), bins); });
    uint32_t *values = t.input(random_item<uint32_t>);
    Output<uint32_t> out = t.output<uint32_t>(bins);
    t.ours = [=, &t] {
        return jp_reduce_by_index(t.ctx, view(indices), view(values), view(out.ours), t.n, bins, JP_SUM,
                                  JP_NONE);
    };
    t.theirs = [=, &t](Scratch &) { peer::sum_by_index(indices, values, out.theirs, t.n, bins); };
}

#if !PEER_IS_LOOPS /* which have no atomics */
/* The same in a snippet. */
static void add_atomically(Trial &t, Spread spread, int bins)
{
    uint32_t *indices = t.input(t.n, [&](size_t) { return spread(t.random_bits(), bins); });
    uint32_t *values = t.input(random_item<uint32_t>);
    Output<uint32_t> out = t.output<uint32_t>(bins);
    t.ours = [=, &t] {
        const jp_view fields[] = {view(indices), view(values)};
        jp_op add = jp_expr("__atomic_fetch_add(s + a.f0, a.f1, __ATOMIC_RELAXED)");
        peer::fill(out.ours, 0, bins * sizeof *out.ours);
        return jp_for_each(t.ctx, jp_zip(fields, 2, nullptr), t.n, jp_bind_array(add, out.ours, JP_U32));
    };
    t.theirs = [=, &t](Scratch &) { peer::sum_by_index(indices, values, out.theirs, t.n, bins); };
}
#endif

/* No GPU's peer keeps the order, so there this is beside our sort, of just the bits in use, and reduce by
 * key. */
static void sum_floats(Trial &t, Spread spread, int bins)
{
    uint32_t *indices = t.input(t.n, [&](size_t) { return spread(t.random_bits(), bins); });
    float *values = t.input(random_item<float>);
    Output<float> out = t.output<float>(bins);
    t.ours = [=, &t] {
        return jp_reduce_by_index(t.ctx, view(indices), view(values), view(out.ours), t.n, bins, JP_SUM,
                                  JP_NONE);
    };
#if PEER_IS_LOOPS
#define SUM_FLOATS "sum by index, f32"
    t.theirs = [=, &t](Scratch &) { peer::sum_by_index(indices, values, out.theirs, t.n, bins); };
#else
#define SUM_FLOATS "sum by index, f32, beside our sort"
    auto words = [&](size_t count) { return static_cast<uint32_t *>(t.allocate(count * sizeof(uint32_t))); };
    uint32_t *sorted = words(t.n), *found = words(bins), *count = words(1);
    jp_view sorted_values = jp_array(words(t.n), JP_F32);
    t.theirs = [=, &t](Scratch &) {
        jp_radix_options options = {};
        options.end_bit = static_cast<unsigned>(std::ceil(std::log2(bins)));
        check(jp_radix_sort(t.ctx, view(indices), view(values), view(sorted), sorted_values, t.n, &options));
        check(jp_reduce_by_key(t.ctx, view(sorted), sorted_values, view(found), view(out.theirs), view(count),
                               t.n, JP_SUM, JP_EQUAL));
    };
    t.agree = [=, &t] {
        std::vector<uint32_t> keys = t.download(found, t.download(count, 1)[0]);
        std::vector<float> totals = t.download(out.theirs, keys.size()), wanted(bins);
        for (size_t i = 0; i < keys.size(); i++)
            wanted[keys[i]] = totals[i];
        return t.download(out.ours, bins) == wanted;
    };
#endif
}

static void group(Trial &t, Spread spread, int labels)
{
    uint32_t *keys = t.input(t.n, [&](size_t) { return key_of(spread(t.random_bits(), labels)); });
    uint32_t *order = positions(t, t.n);
    Output<int> count = t.output<int>(1);
    Output<uint32_t> groups = t.output<uint32_t>(t.n), firsts = t.output<uint32_t>(labels, count);
    t.ours = [=, &t] {
        return jp_group(t.ctx, view(keys), view(groups.ours), view(firsts.ours), view(count.ours), t.n,
                        JP_DEFAULT, JP_DEFAULT);
    };
    peer::Grouped grouping = {groups.theirs, firsts.theirs, count.theirs, t.n};
    t.theirs = [=](Scratch &s) { peer::group(s, keys, order, grouping); };
}

/* b has each key so many times. Once is as in a table that `a` refers to. There are about n pairs. */
template <int copies> static void join(Trial &t, Spread spread, int keys)
{
    int na = std::max(t.n / copies, 1), labels = std::min(keys, na), nb = labels * copies,
        pairs = na * copies;
    uint32_t *a = t.input(na, [&](size_t) { return key_of(spread(t.random_bits(), labels)); });
    uint32_t *b = t.input(nb, [=](size_t j) { return key_of(j % labels); }), *order = positions(t, nb);
    Output<uint32_t> out_a = t.output<uint32_t>(pairs), out_b = t.output<uint32_t>(pairs);
    t.ours = [=, &t] {
        return jp_join(t.ctx, view(a), view(b), view(out_a.ours), view(out_b.ours), jp_discard(JP_U64), na,
                       nb, pairs, JP_DEFAULT, JP_DEFAULT);
    };
    peer::Joined joining = {a, out_a.theirs, out_b.theirs, na, nb};
    t.theirs = [=](Scratch &s) { peer::join(s, b, order, joining); };
}

template <void set_up(Trial &, Spread, int), Spread spread, int bits> static void with_keys(Trial &t)
{
    set_up(t, spread, std::min(1 << bits, t.n));
}

/* Each key is 0 to 3 above the one before. */
template <jp_set_kind kind> static void set_operation(Trial &t)
{
    std::vector<uint32_t> sets[] = {std::vector<uint32_t>(t.n - t.n / 2), std::vector<uint32_t>(t.n / 2 + 1)},
                          wanted;
    for (std::vector<uint32_t> &set : sets)
        for (size_t i = 1; i < set.size(); i++)
            set[i] = set[i - 1] + t.random_bits() % 4;
    auto to = std::back_inserter(wanted);
    if (kind == JP_UNION)
        std::set_union(sets[0].begin(), sets[0].end(), sets[1].begin(), sets[1].end(), to);
    else
        std::set_intersection(sets[0].begin(), sets[0].end(), sets[1].begin(), sets[1].end(), to);
    uint32_t *a = t.input(sets[0]), *b = t.input(sets[1]);
    int na = static_cast<int>(sets[0].size()), nb = static_cast<int>(sets[1].size());
    Output<uint32_t> out = t.output<uint32_t>(wanted.size());
    t.ours = [=, &t] {
        return jp_set_operation(t.ctx, view(a), JP_NONE, view(b), JP_NONE, view(out.ours), JP_NONE,
                                jp_discard(JP_U64), na, nb, kind, JP_LESS);
    };
#if PEER_IS_ROCPRIM
    t.expect(out, wanted);
#else
    t.theirs = [=](Scratch &s) { peer::set_operation(s, kind == JP_UNION, a, b, out.theirs, na, nb); };
#endif
}

template <Shape shape> static void expand(Trial &t)
{
    Offsets offsets = shape(t);
    size_t n = offsets.size() - 1;
    int *sizes = t.input(n, [&](size_t i) { return offsets[i + 1] - offsets[i]; });
    Output<uint32_t> items = t.output<uint32_t>(t.n), ranks = t.output<uint32_t>(t.n);
#if PEER_IS_LOOPS
    t.theirs = [=](Scratch &) { peer::expand(sizes, items.theirs, ranks.theirs, n); };
#else
    std::vector<uint32_t> wanted_items(t.n), wanted_ranks(t.n);
    for (size_t i = 0; i < n; i++)
        for (int place = offsets[i]; place < offsets[i + 1]; place++) {
            wanted_items[place] = i;
            wanted_ranks[place] = place - offsets[i];
        }
    t.expect(items, wanted_items);
    t.expect(ranks, wanted_ranks);
#endif
    t.ours = [=, &t] {
        return jp_expand(t.ctx, view(sizes), view(items.ours), view(ranks.ours), jp_discard(JP_U64), n, t.n);
    };
}

// clang-format off
#define BY_KEYS(name, set_up) \
    {name ", 16 keys", with_keys<set_up, even, 4>}, \
    {name ", 16 keys, Zipf", with_keys<set_up, zipf, 4>, name ", 16 keys"}, \
    {name ", 2^16 keys", with_keys<set_up, even, 16>}, \
    {name ", 2^16 keys, Zipf", with_keys<set_up, zipf, 16>, name ", 2^16 keys"}, \
    {name ", 2^24 keys", with_keys<set_up, even, 24>}, \
    {name ", 2^24 keys, Zipf", with_keys<set_up, zipf, 24>, name ", 2^24 keys"}
// clang-format on
#define EXPAND "expand, about 16 each"

#if !PEER_IS_LOOPS
static const Family on_gpus({
    {"atomic additions in jp_for_each, 2^16 keys", with_keys<add_atomically, even, 16>},
});
#endif

static const Family family({
    BY_KEYS("sum by index, u32", sum_integers),
    BY_KEYS(SUM_FLOATS, sum_floats),
    BY_KEYS("group, u32", group),
    BY_KEYS("join, u32", join<1>),
    {"join, u32, 2^16 keys, each twice", with_keys<join<2>, even, 16>},
    {"join, u32, 2^24 keys, each twice", with_keys<join<2>, even, 24>},
    {"set union, u32", set_operation<JP_UNION>},
    {"set intersection, u32", set_operation<JP_INTERSECTION>},
    {EXPAND, expand<tiny>},
    {"expand, 1 each", expand<each<1>>, EXPAND},
    {"expand, power law", expand<power_law>, EXPAND},
    {"expand, mostly none", expand<mostly_empty>, EXPAND},
});
