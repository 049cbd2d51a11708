#include "bench/peers/sort.h"
#include "bench/operands.h"
#include "bench/trial.h"

using peer::Scratch;

template <class K> static void sort(Trial &t)
{
    K *keys = t.input(random_key<K>);
    Output<K> out = t.output<K>(t.n);
    t.ours = [=, &t] { return jp_sort(t.ctx, view(keys), view(out.ours), t.n, JP_LESS); };
    t.theirs = [=, &t](Scratch &s) { peer::sort(s, keys, out.theirs, t.n); };
}

template <class K, class V> static void sort_pairs(Trial &t)
{
    K *keys = t.input(random_key<K>);
    V *values = t.input(random_item<V>);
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

static const Family family({
    {"sort, u32", sort<uint32_t>},
    {"sort, f32", sort<float>},
    {"sort, u64", sort<uint64_t>},
    {"sort, u32 with u32 values", sort_pairs<uint32_t, uint32_t>},
});
