/* What is measured. A new algorithm takes a function and its rows here, and a function in each peer. */
#include "bench/operands.h"
#include "bench/trial.h"

using peer::Minus;
using peer::Scratch;
using peer::Sum;

template <class T> static void copy(Trial &t)
{
    T *in = t.input(random_item<T>);
    Output<T> out = t.output<T>(t.n);
    t.ours = [=, &t] { return jp_copy(t.ctx, view(in), view(out.ours), t.n); };
    t.theirs = [=, &t](Scratch &) { peer::copy(out.theirs, in, t.n * sizeof(T)); };
}

/* Algorithms that take n items to n items by an operator. */
template <class T, class F, auto ours, void theirs(Scratch &, T *, T *, int, F)>
static void item_by_item(Trial &t)
{
    T *in = t.input(random_item<T>);
    Output<T> out = t.output<T>(t.n);
    t.ours = [=, &t] { return ours(t.ctx, view(in), view(out.ours), t.n, op_of(F{})); };
    t.theirs = [=, &t](Scratch &s) { theirs(s, in, out.theirs, t.n, F{}); };
}

template <class T, class F> static void reduce(Trial &t)
{
    T *in = t.input(random_item<T>), init = random_item<T>(7);
    Output<T> out = t.output<T>(1);
    t.ours = [=, &t] {
        return jp_reduce(t.ctx, view(in), view(out.ours), t.n, op_of(F{}), jp_constant(&init, type_of<T>));
    };
    t.theirs = [=, &t](Scratch &s) { peer::reduce(s, in, out.theirs, t.n, F{}, init); };
}

template <class T, class F> static void inclusive_scan(Trial &t)
{
    T *in = t.input(random_item<T>);
    Output<T> out = t.output<T>(t.n);
    t.ours = [=, &t] { return jp_inclusive_scan(t.ctx, view(in), view(out.ours), t.n, op_of(F{}), JP_NONE); };
    t.theirs = [=, &t](Scratch &s) { peer::inclusive_scan(s, in, out.theirs, t.n, F{}); };
}

template <class T, class F> static void exclusive_scan(Trial &t)
{
    T *in = t.input(random_item<T>), init = random_item<T>(7);
    Output<T> out = t.output<T>(t.n);
    t.ours = [=, &t] {
        return jp_exclusive_scan(t.ctx, view(in), view(out.ours), t.n, op_of(F{}),
                                 jp_constant(&init, type_of<T>));
    };
    t.theirs = [=, &t](Scratch &s) { peer::exclusive_scan(s, in, out.theirs, t.n, F{}, init); };
}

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

/* The peer stays in its ordinary mode. */
template <void set_up(Trial &)> static void deterministic(Trial &t)
{
    check(jp_set_deterministic(t.ctx, true));
    set_up(t);
}

std::vector<Row> all_rows()
{
    return {
        {"copy, u32", copy<uint32_t>},
        {"transform, f32", item_by_item<float, Scale, jp_transform, peer::transform>},
        {"adjacent difference, u32",
         item_by_item<uint32_t, Minus, jp_adjacent_difference, peer::adjacent_difference>},
        {"adjacent difference right, u32",
         item_by_item<uint32_t, Minus, jp_adjacent_difference_right, peer::adjacent_difference_right>},
        {"reduce, f32 sum", reduce<float, Sum>},
        {"reduce, f32, user's operator", reduce<float, Add>},
        {"inclusive scan, f32 sum", inclusive_scan<float, Sum>},
        {"inclusive scan, f32, user's operator", inclusive_scan<float, Add>},
        {"inclusive scan, 8-byte struct", inclusive_scan<affine, Compose>},
        {"inclusive scan, f32 sum, deterministic", deterministic<inclusive_scan<float, Sum>>},
        {"exclusive scan, f32 sum", exclusive_scan<float, Sum>},
        {"exclusive scan, f32, user's operator", exclusive_scan<float, Add>},
        {"exclusive scan, 8-byte struct", exclusive_scan<affine, Compose>},
        {"exclusive scan, f32 sum, deterministic", deterministic<exclusive_scan<float, Sum>>},
        {"sort, u32", sort<uint32_t>},
        {"sort, f32", sort<float>},
        {"sort, u64", sort<uint64_t>},
        {"sort, u32 with u32 values", sort_pairs<uint32_t, uint32_t>},
    };
}
