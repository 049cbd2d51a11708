#include "bench/peers/runs.h"

#include "bench/operands.h"
#include "bench/shapes.h"

using peer::Scratch;

template <Shape shape> static void unique(Trial &t)
{
    uint32_t *keys = keys_in_runs(t, shape(t));
    Output<int> count = t.output<int>(1);
    Output<uint32_t> out = t.output<uint32_t>(t.n, count);
    t.ours = [=, &t] {
        return jp_unique(t.ctx, view(keys), view(out.ours), view(count.ours), t.n, JP_EQUAL);
    };
    t.theirs = [=, &t](Scratch &s) { peer::unique(s, keys, out.theirs, count.theirs, t.n); };
}

template <Shape shape, class K, auto ours, void theirs(Scratch &, uint32_t *, K *, int *, int *, int)>
static void run_lengths(Trial &t)
{
    uint32_t *keys = keys_in_runs(t, shape(t));
    Output<int> count = t.output<int>(1), lengths = t.output<int>(t.n, count);
    Output<K> out = t.output<K>(t.n, count);
    t.ours = [=, &t] {
        return ours(t.ctx, view(keys), view(out.ours), view(lengths.ours), view(count.ours), t.n, JP_EQUAL);
    };
    t.theirs = [=, &t](Scratch &s) { theirs(s, keys, out.theirs, lengths.theirs, count.theirs, t.n); };
}

template <Shape shape>
constexpr auto run_length_encode =
    run_lengths<shape, uint32_t, jp_run_length_encode, peer::run_length_encode>;
template <Shape shape>
constexpr auto non_trivial_runs = run_lengths<shape, int, jp_non_trivial_runs, peer::non_trivial_runs>;

/* A value for each run: its sum, or else its first. */
template <Shape shape, bool sums = true, class K = uint32_t, class V = float>
static void reduce_by_key(Trial &t)
{
    K *keys = keys_in_runs<K>(t, shape(t));
    V *values = t.input(t.n, [&](size_t) -> V { return random_item<float>(t.random_bits()); });
    Output<int> count = t.output<int>(1);
    Output<K> out_keys = t.output<K>(t.n, count);
    Output<V> out = t.output<V>(t.n, count);
    t.ours = [=, &t] {
        return sums ? jp_reduce_by_key(t.ctx, view(keys), view(values), view(out_keys.ours), view(out.ours),
                                       view(count.ours), t.n, JP_SUM, JP_EQUAL)
                    : jp_unique_by_key(t.ctx, view(keys), view(values), view(out_keys.ours), view(out.ours),
                                       view(count.ours), t.n, JP_EQUAL);
    };
    t.theirs = [=, &t](Scratch &s) {
        if constexpr (sums)
            peer::sum_by_key(s, keys, values, out_keys.theirs, out.theirs, count.theirs, t.n);
        else
            peer::unique_by_key(s, keys, values, out_keys.theirs, out.theirs, count.theirs, t.n);
    };
}

template <Shape shape, bool inclusive = true> static void scan_by_key(Trial &t)
{
    uint32_t *keys = keys_in_runs(t, shape(t));
    float *in = t.input(random_item<float>);
    Output<float> out = t.output<float>(t.n);
    auto ours = inclusive ? jp_inclusive_scan_by_key : jp_exclusive_scan_by_key;
    auto theirs =
        inclusive ? peer::inclusive_sum_by_key<uint32_t, float> : peer::exclusive_sum_by_key<uint32_t, float>;
    t.ours = [=, &t] {
        return ours(t.ctx, view(keys), view(in), view(out.ours), t.n, JP_SUM, JP_EQUAL, JP_NONE);
    };
    t.theirs = [=, &t](Scratch &s) { theirs(s, keys, in, out.theirs, t.n); };
}

#define IN_EVERY_SHAPE(name, set_up) \
    Row{name ", runs of 16", set_up<each<16>>}, \
        Row{name ", all equal", set_up<huge<1>>, name ", runs of 16"}, \
        Row{name ", all distinct", set_up<each<1>>, name ", runs of 16"}, \
        Row{name ", power law", set_up<power_law>, name ", runs of 16"}, Row \
    { \
        name ", sorted power law", set_up<sorted_power_law>, name ", runs of 16" \
    }

static const Family family({
    IN_EVERY_SHAPE("unique, u32", unique),
    {"unique by key, u32 and f32, runs of 16", reduce_by_key<each<16>, false>},
    IN_EVERY_SHAPE("run-length encode, u32", run_length_encode),
    IN_EVERY_SHAPE("non-trivial runs, u32", non_trivial_runs),
    IN_EVERY_SHAPE("reduce by key, u32 and f32", reduce_by_key),
    {"reduce by key, u32 and f32, deterministic", deterministic<reduce_by_key<each<16>>>},
    {"reduce by key, i64 and f64, runs of 3", reduce_by_key<each<3>, true, int64_t, double>},
    IN_EVERY_SHAPE("inclusive scan by key, u32 and f32", scan_by_key),
    {"exclusive scan by key, u32 and f32, runs of 16", scan_by_key<each<16>, false>},
});
