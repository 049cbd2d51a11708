#include "bench/peers/reduce_and_scan.h"
#include "bench/operands.h"
#include "bench/trial.h"

using peer::Scratch;
using peer::Sum;

template <class T, class F> static void reduce(Trial &t)
{
    T *in = t.input(random_item<T>), init = random_item<T>(7);
    Output<T> out = t.output<T>(1);
    t.ours = [=, &t] {
        return jp_reduce(t.ctx, view(in), view(out.ours), t.n, op_of(F{}), jp_constant(&init, type_of<T>));
    };
    t.theirs = [=, &t](Scratch &s) { peer::reduce(s, in, out.theirs, t.n, F{}, init); };
}

/* The peer has no map, so it sums what that would give. */
static void reduce_a_map(Trial &t)
{
    float *in = t.input(random_item<float>);
    Output<float> out = t.output<float>(1);
    float *mapped = static_cast<float *>(t.allocate(t.n * sizeof *in));
    jp_op f = jp_expr("a > 8 ? a - 3 : a < -8 ? a + 3 : -a");
    check(jp_transform(t.ctx, view(in), view(mapped), t.n, f));
    t.ours = [=, &t] {
        return jp_reduce(t.ctx, jp_map(view(in), f, JP_F32), view(out.ours), t.n, JP_SUM, JP_NONE);
    };
    t.theirs = [=, &t](Scratch &s) { peer::reduce(s, mapped, out.theirs, t.n, Sum{}, 0.0F); };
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

static const Family family({
    {"reduce, f32 sum", reduce<float, Sum>},
    {"reduce, f32, user's operator", reduce<float, Add>},
    {"reduce, f32 sum of a map", reduce_a_map, "reduce, f32 sum"},
    {"inclusive scan, f32 sum", inclusive_scan<float, Sum>},
    {"inclusive scan, f32, user's operator", inclusive_scan<float, Add>},
    {"inclusive scan, 8-byte struct", inclusive_scan<affine, Compose>},
    {"inclusive scan, f32 sum, deterministic", deterministic<inclusive_scan<float, Sum>>},
    {"exclusive scan, f32 sum", exclusive_scan<float, Sum>},
    {"exclusive scan, f32, user's operator", exclusive_scan<float, Add>},
    {"exclusive scan, 8-byte struct", exclusive_scan<affine, Compose>},
    {"exclusive scan, f32 sum, deterministic", deterministic<exclusive_scan<float, Sum>>},
});
