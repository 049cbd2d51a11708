#include "bench/peers/sort.h"

#include <cmath>
#include <memory>

#include "bench/keys.h"
#include "bench/shapes.h"

using peer::Scratch;

JP_STRUCT(two_fields, {
    int32_t high;
    float low;
});
JP_STRUCT(record, { uint64_t key, load; });
JP_STRUCT(row_of_table, { uint64_t cells[8]; });
template <> inline const jp_type *const type_of<two_fields> = &two_fields_type;
template <> inline const jp_type *const type_of<record> = &record_type;
template <> inline const jp_type *const type_of<row_of_table> = &row_of_table_type;

template <> inline row_of_table random_item(uint64_t bits)
{
    row_of_table row;
    std::iota(std::begin(row.cells), std::end(row.cells), bits);
    return row;
}

template <> inline const jp_type *const type_of<peer::Bfloat16> = JP_BF16;

OPERATOR(bool, Smaller, (uint32_t a, uint32_t b), { return a < b; })
OPERATOR(bool, ByKey, (record a, record b), { return a.key < b.key; })
OPERATOR(bool, MoreEnergy, (particle a, particle b), { return a.energy > b.energy; })
OPERATOR(bool, ByBothEnds, (edge a, edge b), { return a.high != b.high ? a.high < b.high : a.low < b.low; })
OPERATOR(bool, Nearer, (point a, point b),
         { return a.x * a.x + a.y * a.y + a.z * a.z < b.x * b.x + b.y * b.y + b.z * b.z; })

/* Smaller and ByKey, written so that jitprim finds no key in them, and has to merge. */
static const jp_op keyless_smaller = jp_expr("(a < b ? b : a) != a");
static const jp_op keyless_by_key = jp_expr("(a.key < b.key ? b.key : a.key) != a.key");

enum Keys { RANDOM, SORTED, REVERSED, ALL_EQUAL, FOUR_VALUES, ZIPF };

static uint32_t *shaped_keys(Trial &t, Keys shape)
{
    uint32_t step = UINT32_MAX / t.n;
    auto spread = [](uint64_t value) { return static_cast<uint32_t>(value * 0x9e3779b1); };
    return t.input(t.n, [&](size_t i) -> uint32_t {
        uint64_t bits = t.random_bits();
        switch (shape) {
        case SORTED:
        case REVERSED:
            return (shape == SORTED ? i : t.n - 1 - i) * step + static_cast<uint32_t>(bits) % step;
        case ALL_EQUAL:
            return spread(1);
        case FOUR_VALUES:
            return spread(bits % 4);
        case ZIPF: /* value k, up to 2^20, comes with a chance near 1 / k */
            return spread(static_cast<uint32_t>(exp2f(static_cast<float>(bits >> 40) * 0x1p-24F * 20)));
        default:
            return bits;
        }
    });
}

template <class K> static void sort_keys(Trial &t, K *keys)
{
    Output<K> out = t.output<K>(t.n);
    t.ours = [=, &t] { return jp_sort(t.ctx, view(keys), view(out.ours), t.n, JP_LESS); };
    t.theirs = [=, &t](Scratch &s) { peer::sort(s, keys, out.theirs, t.n); };
}

template <class K> static void sort(Trial &t)
{
    sort_keys(t, t.input(random_key<K>));
}

template <auto key> static void sort_made_by(Trial &t)
{
    sort_keys(t, t.input(key));
}

static uint64_t below_2_to_32(uint64_t bits)
{
    return bits >> 32;
}

static uint64_t hashed_ids(uint64_t bits)
{
    return (bits >> 44) * 0x9e3779b97f4a7c15;
}

template <Keys shape> static void sort_shaped(Trial &t)
{
    sort_keys(t, shaped_keys(t, shape));
}

template <class V, bool by_comparator, int share = 1> static void sort_pairs(Trial &t)
{
    int n = t.n / share + (t.n < share);
    uint32_t *keys = t.input(n, [&](size_t) { return random_key<uint32_t>(t.random_bits()); });
    V *values = t.input(n, [&](size_t) { return random_item<V>(t.random_bits()); });
    Output<uint32_t> out_keys = t.output<uint32_t>(n);
    Output<V> out_values = t.output<V>(n);
    t.ours = [=, &t] {
        return jp_sort_pairs(t.ctx, view(keys), view(values), view(out_keys.ours), view(out_values.ours), n,
                             by_comparator ? keyless_smaller : JP_LESS);
    };
    t.theirs = [=](Scratch &s) {
        if constexpr (by_comparator)
            peer::merge_sort_pairs(s, keys, values, out_keys.theirs, out_values.theirs, n, Smaller{});
        else
            peer::sort_pairs(s, keys, values, out_keys.theirs, out_values.theirs, n);
    };
}

/* The values say where each key was. */
template <class V, class K> static void sort_with_indices(Trial &t, K *keys)
{
    V *values = t.input(t.n, [](size_t i) { return static_cast<V>(i); });
    Output<K> out_keys = t.output<K>(t.n);
    Output<V> out_values = t.output<V>(t.n);
    t.ours = [=, &t] {
        return jp_sort_pairs(t.ctx, view(keys), view(values), view(out_keys.ours), view(out_values.ours), t.n,
                             JP_LESS);
    };
    t.theirs = [=, &t](Scratch &s) {
        peer::sort_pairs(s, keys, values, out_keys.theirs, out_values.theirs, t.n);
    };
}

template <auto key, class V> static void sort_with_indices(Trial &t)
{
    sort_with_indices<V>(t, t.input(key));
}

static peer::Bfloat16 normal_bfloat16(uint64_t bits)
{
    return peer::Bfloat16(normal<float>(bits));
}

/* Particles, 8 to a cell of a cube, were in order. Then a tenth of them moved on to a neighbouring cell. */
static void sort_cells(Trial &t)
{
    auto side = static_cast<uint32_t>(cbrt(t.n / 8.0)) + 1;
    const uint32_t steps[] = {1, side, side * side};
    sort_with_indices<uint32_t>(t, t.input(t.n, [&](size_t i) {
        uint32_t cell = side * side + i / 8, move = t.random_bits() % 60;
        return move >= 6 ? cell : move < 3 ? cell + steps[move] : cell - steps[move - 3];
    }));
}

template <class K, class Less> static void sort_by(Trial &t, K *keys, int n, Less less, jp_op ours)
{
    Output<K> out = t.output<K>(n);
    t.ours = [=, &t] { return jp_sort(t.ctx, view(keys), view(out.ours), n, ours); };
    t.theirs = [=](Scratch &s) { peer::merge_sort(s, keys, out.theirs, n, less); };
}

template <Keys shape> static void compare_shaped(Trial &t)
{
    sort_by(t, shaped_keys(t, shape), t.n, Smaller{}, keyless_smaller);
}

template <bool keyless> static void compare_records(Trial &t)
{
    int n = t.n - t.n / 2;
    record *keys = t.input(n, [&](size_t i) { return record{t.random_bits(), i}; });
    sort_by(t, keys, n, ByKey{}, keyless ? keyless_by_key : op_of(ByKey{}));
}

static void sort_points(Trial &t)
{
    sort_by(t, t.input(random_point), t.n, Nearer{}, op_of(Nearer{}));
}

static void sort_particles(Trial &t)
{
    particle *keys = t.input(random_particle);
    Output<particle> out = t.output<particle>(t.n);
    t.ours = [=, &t] { return jp_sort(t.ctx, view(keys), view(out.ours), t.n, op_of(MoreEnergy{})); };
    t.theirs = [=, &t](Scratch &s) { peer::sort_by_energy(s, keys, out.theirs, t.n, MoreEnergy{}); };
}

static void sort_edges(Trial &t)
{
    edge *keys = t.input(random_edge);
    Output<edge> out = t.output<edge>(t.n);
    t.ours = [=, &t] { return jp_sort(t.ctx, view(keys), view(out.ours), t.n, op_of(ByBothEnds{})); };
    t.theirs = [=, &t](Scratch &s) { peer::sort_by_fields(s, keys, out.theirs, t.n); };
}

/* The peers' radix sorts take no zip, so they get the same pairs as structs. */
static void sort_zip(Trial &t)
{
    edge *pairs = t.only_theirs(t.input(random_edge));
    std::vector<edge> made = t.download(pairs, t.n);
    uint32_t *highs = t.input(t.n, [&](size_t i) { return made[i].high; });
    uint32_t *lows = t.input(t.n, [&](size_t i) { return made[i].low; });
    auto *sorted = static_cast<uint32_t *>(t.allocate(t.n * sizeof(edge)));
    Output<edge> out = t.output<edge>(t.n);
    t.ours = [=, &t] {
        const jp_view from[] = {view(highs), view(lows)}, to[] = {view(sorted), view(sorted + t.n)};
        return jp_sort(t.ctx, jp_zip(from, 2, nullptr), jp_zip(to, 2, nullptr), t.n, JP_LESS);
    };
    t.theirs = [=, &t](Scratch &s) { peer::sort_by_fields(s, pairs, out.theirs, t.n); };
    t.agree = [=, &t] {
        const jp_view columns[] = {view(sorted), view(sorted + t.n)};
        check(jp_copy(t.ctx, jp_zip(columns, 2, &edge_type), view(out.ours), t.n));
        return peer::same_bytes(out.ours, out.theirs, t.n * sizeof(edge));
    };
}

static void sort_bits(Trial &t)
{
    uint32_t *keys = shaped_keys(t, RANDOM);
    Output<uint32_t> out = t.output<uint32_t>(t.n);
    jp_radix_options options = {};
    options.begin_bit = 5;
    options.end_bit = 27;
    t.ours = [=, &t] {
        return jp_radix_sort(t.ctx, view(keys), JP_NONE, view(out.ours), JP_NONE, t.n, &options);
    };
    t.theirs = [=, &t](Scratch &s) { peer::sort(s, keys, out.theirs, t.n, 5, 27); };
}

static void sort_fields(Trial &t)
{
    two_fields *keys = t.input(t.n, [&](size_t) {
        return two_fields{random_key<int32_t>(t.random_bits()), random_key<float>(t.random_bits())};
    });
    Output<two_fields> out = t.output<two_fields>(t.n);
    t.ours = [=, &t] {
        const jp_op fields[] = {jp_expr("a.high"), jp_expr("a.low")};
        const jp_type *const types[] = {JP_I32, JP_F32};
        jp_radix_options options = {false, 0, 0, fields, types, 2, {}};
        return jp_radix_sort(t.ctx, view(keys), JP_NONE, view(out.ours), JP_NONE, t.n, &options);
    };
    t.theirs = [=, &t](Scratch &s) { peer::sort_by_fields(s, keys, out.theirs, t.n); };
}

static void sort_buffers(Trial &t)
{
    uint32_t *keys = shaped_keys(t, RANDOM), *buffers[4];
    for (uint32_t *&buffer : buffers)
        buffer = static_cast<uint32_t *>(t.allocate(t.n * sizeof *keys));
    auto results = std::make_shared<Output<uint32_t>>();
    t.other_bytes_moved = t.n * sizeof *keys;
    t.restore = [=, &t] {
        for (uint32_t *first : {buffers[0], buffers[2]})
            check(jp_copy(t.ctx, view(keys), view(first), t.n));
    };
    t.ours = [=, &t] {
        const jp_view views[] = {view(buffers[0]), view(buffers[1])};
        int current = 0;
        jp_status status = jp_radix_sort_buffers(t.ctx, views, nullptr, &current, t.n, nullptr);
        results->ours = buffers[current];
        return status;
    };
    t.theirs = [=, &t](Scratch &s) { results->theirs = peer::sort_buffers(s, buffers[2], buffers[3], t.n); };
    t.agree = [=, &t] { return t.download(results->ours, t.n) == t.download(results->theirs, t.n); };
}

template <Shape shape, auto key = random_key<uint32_t>, bool radix = false>
static void sort_segments(Trial &t)
{
    using K = decltype(key(0));
    K *keys = t.input(key);
    Offsets cuts = shape(t);
    int *offsets = t.input(cuts), count = static_cast<int>(cuts.size()) - 1;
    Output<K> out = t.output<K>(t.n);
    t.ours = [=, &t] {
        jp_segments segments = jp_offsets(view(offsets), count);
        jp_view in = view(keys), to = view(out.ours);
        return radix ? jp_segmented_radix_sort(t.ctx, in, JP_NONE, to, JP_NONE, t.n, segments, nullptr)
                     : jp_segmented_sort(t.ctx, in, JP_NONE, to, JP_NONE, t.n, segments, JP_LESS);
    };
    t.theirs = [=, &t](Scratch &s) {
        if constexpr (radix)
            peer::segmented_radix_sort(s, keys, out.theirs, t.n, count, offsets);
        else
            peer::segmented_sort(s, keys, out.theirs, t.n, count, offsets);
    };
}

template <Shape shape, float key(uint64_t bits)> static void sort_segments_with_values(Trial &t)
{
    float *keys = t.input(key);
    uint32_t *values = shaped_keys(t, RANDOM);
    Offsets cuts = shape(t);
    int *offsets = t.input(cuts), count = static_cast<int>(cuts.size()) - 1;
    Output<float> out = t.output<float>(t.n);
    Output<uint32_t> out_values = t.output<uint32_t>(t.n);
    t.ours = [=, &t] {
        return jp_segmented_sort(t.ctx, view(keys), view(values), view(out.ours), view(out_values.ours), t.n,
                                 jp_offsets(view(offsets), count), JP_LESS);
    };
    t.theirs = [=, &t](Scratch &s) {
        peer::segmented_sort_pairs(s, keys, values, out.theirs, out_values.theirs, t.n, count, offsets);
    };
}

/* The two halves rise by random steps, or else the second lies wholly below the first. */
static uint32_t *two_runs(Trial &t, bool apart)
{
    uint32_t key = apart ? 1U << 31 : 0, most_step = INT32_MAX / (t.n / 2 + 1);
    return t.input(t.n, [&](size_t i) {
        return key = (i == static_cast<size_t>(t.n / 2) ? 0 : key) +
                     static_cast<uint32_t>(t.random_bits()) % most_step;
    });
}

template <bool apart> static void merge(Trial &t)
{
    int na = t.n / 2, nb = t.n - na;
    uint32_t *keys = two_runs(t, apart);
    Output<uint32_t> out = t.output<uint32_t>(t.n);
    t.ours = [=, &t] {
        return jp_merge(t.ctx, view(keys), view(keys + na), view(out.ours), na, nb, JP_LESS);
    };
    t.theirs = [=](Scratch &s) { peer::merge(s, keys, out.theirs, na, nb, Smaller{}); };
}

static void merge_pairs(Trial &t)
{
    int na = t.n / 2, nb = t.n - na;
    uint32_t *keys = two_runs(t, false), *values = shaped_keys(t, RANDOM);
    Output<uint32_t> out = t.output<uint32_t>(t.n), out_values = t.output<uint32_t>(t.n);
    t.ours = [=, &t] {
        return jp_merge_pairs(t.ctx, view(keys), view(values), view(keys + na), view(values + na),
                              view(out.ours), view(out_values.ours), na, nb, JP_LESS);
    };
    t.theirs = [=](Scratch &s) {
        peer::merge_pairs(s, keys, values, out.theirs, out_values.theirs, na, nb, Smaller{});
    };
}

/* CUB has no such merge, so the output is checked against a plain one. */
template <bool apart> static void merge_in_place(Trial &t)
{
    int na = t.n / 2, nb = t.n - na;
    uint32_t *keys = two_runs(t, apart);
    Output<uint32_t> out = t.output<uint32_t>(t.n);
    std::vector<uint32_t> merged = t.download(keys, t.n);
    std::inplace_merge(merged.begin(), merged.begin() + na, merged.end());
    t.expect(out, merged);
    t.restore = [=, &t] { check(jp_copy(t.ctx, view(keys), view(out.ours), t.n)); };
    t.ours = [=, &t] { return jp_merge_in_place(t.ctx, view(out.ours), na, nb, JP_LESS); };
}

#define IN_EVERY_SHAPE(name, set_up) \
    Row{name, set_up<RANDOM>}, Row{name ", sorted", set_up<SORTED>, name}, \
        Row{name ", reversed", set_up<REVERSED>, name}, Row{name ", all equal", set_up<ALL_EQUAL>, name}, \
        Row{name ", 4 values", set_up<FOUR_VALUES>, name}, Row(Row{name ", Zipf", set_up<ZIPF>, name})

static const Family family({
    IN_EVERY_SHAPE("sort, u32", sort_shaped),
    {"sort, f32", sort<float>},
    {"sort, u64", sort<uint64_t>},
    {"sort, u64, below 2^32", sort_made_by<below_2_to_32>, "sort, u64"},
    {"sort, u64, 2^20 values", sort_made_by<hashed_ids>, "sort, u64"},
    {"sort, u32 with u32 values", sort_pairs<uint32_t, false>},
    {"sort, n / 16 u32 with 64-byte values", sort_pairs<row_of_table, false, 16>},
    {"sort, realistic, f32, normal", sort_made_by<normal<float>>},
    {"sort, realistic, f64, log-normal", sort_made_by<log_normal<double>>},
    {"sort, realistic, i64 timestamps", sort_made_by<timestamp_within_a_year>},
    {"sort, realistic, i64 ids, Zipf", sort_made_by<zipf_ids<int64_t>>},
    {"sort, realistic, i64, small, of both signs", sort_made_by<small_of_both_signs>},
    {"sort, realistic, f32, normal, with i64", sort_with_indices<normal<float>, int64_t>},
    {"sort, realistic, Morton codes with u32", sort_with_indices<clustered_morton_code<64, 1024>, uint32_t>},
    {"sort, realistic, nearly sorted cells with u32", sort_cells},
    {"sort, realistic, bf16 with u32", sort_with_indices<normal_bfloat16, uint32_t>},
    {"sort, realistic, 32-byte structs by a field", sort_particles},
    {"sort, realistic, structs by two u32 fields", sort_edges},
    {"sort, realistic, zip of two u32", sort_zip},
    {"sort, realistic, points by distance", sort_points},
    {"sort, crowded, u64 ids, Zipf, hashed", sort_made_by<hashed_zipf_ids>},
    {"sort, crowded, Morton codes of 4000 clouds with u32",
     sort_with_indices<clustered_morton_code<4000, 16>, uint32_t>},
    {"radix sort, 22 bits of u32", sort_bits},
    {"radix sort, fields i32 and f32", sort_fields},
    {"radix sort, u32 between buffers", sort_buffers},
    IN_EVERY_SHAPE("sort by comparator, u32", compare_shaped),
    {"sort by comparator, u32 with u32 values", sort_pairs<uint32_t, true>},
    {"sort by comparator, n / 2 16-byte records", compare_records<true>},
    {"sort by a key, n / 2 16-byte records", compare_records<false>},
    {"segmented sort, u32, n / 16 tiny", sort_segments<tiny>},
    {"segmented sort, u32, 64 each", sort_segments<each<64>>},
    {"segmented sort, u32, 100 each", sort_segments<each<100>>},
    {"segmented sort, u32, 1000 each", sort_segments<each<1000>>},
    {"segmented sort, u32, 5000 each", sort_segments<each<5000>>},
    {"segmented sort, u32, 100000 each", sort_segments<each<100000>>},
    {"segmented sort, u32, sorted power law", sort_segments<sorted_power_law>},
    {"segmented sort, u32, small or missing, 4096 each", sort_segments<each<4096>, small_or_missing>},
    {"segmented sort, f32, 250 each", sort_segments<each<250>, random_key<float>>},
    {"segmented sort, f32, 4096 each", sort_segments<each<4096>, random_key<float>>},
    {"segmented sort, f32, 10000 each", sort_segments<each<10000>, random_key<float>>},
    {"segmented sort, f32, 50000 each", sort_segments<each<50000>, random_key<float>>},
    {"segmented sort, f32, power law", sort_segments<power_law, random_key<float>>},
    {"segmented sort, f32, normal, 4096 each", sort_segments<each<4096>, normal<float>>},
    {"segmented sort, f32, log-normal, 4096 each", sort_segments<each<4096>, log_normal<float>>},
    {"segmented sort, f32, 100 values, 4096 each", sort_segments<each<4096>, of_100_values>},
    {"segmented sort, f32 with u32, normal, 500 each", sort_segments_with_values<each<500>, normal<float>>},
    {"segmented sort, f32 with u32, normal, 4096 each", sort_segments_with_values<each<4096>, normal<float>>},
    {"segmented sort, f32 with u32, 100 values, 4096 each",
     sort_segments_with_values<each<4096>, of_100_values>},
    {"segmented sort, f64, normal, 4096 each", sort_segments<each<4096>, normal<double>>},
    {"segmented sort, u64, Zipf, 4096 each", sort_segments<each<4096>, zipf_ids<uint64_t>>},
    {"segmented radix sort, f32, 4096 each", sort_segments<each<4096>, random_key<float>, true>},
    {"segmented radix sort, u32, 1000 each", sort_segments<each<1000>, random_key<uint32_t>, true>},
    {"segmented radix sort, u32, 100000 each", sort_segments<each<100000>, random_key<uint32_t>, true>},
    {"merge, u32", merge<false>},
    {"merge, u32, runs apart", merge<true>, "merge, u32"},
    {"merge, u32 with u32 values", merge_pairs},
    {"merge in place, u32", merge_in_place<false>},
    {"merge in place, u32, runs apart", merge_in_place<true>, "merge in place, u32"},
});
