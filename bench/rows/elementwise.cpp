#include "bench/peers/elementwise.h"
#include "bench/operands.h"
#include "bench/trial.h"

using peer::Minus;
using peer::Scratch;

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

/* Its peer is the transform that does the same. */
static void scale_by_index(Trial &t)
{
    float *in = t.input(random_item<float>);
    Output<float> out = t.output<float>(t.n);
    t.ours = [=, &t] {
        jp_op scale = jp_expr("s[a.index] = 3 * a.value + 1");
        return jp_for_each(t.ctx, jp_indexed(view(in)), t.n, jp_bind_array(scale, out.ours, JP_F32));
    };
    t.theirs = [=, &t](Scratch &s) { peer::transform(s, in, out.theirs, t.n, Scale{}); };
}

static void add_borrowed_columns(Trial &t)
{
    const size_t width = 16, rows = (t.n - 1) / width + 1;
    std::vector<uint32_t> sums(rows);
    uint32_t *table = t.input(rows * width, [&](size_t i) {
        auto item = static_cast<uint32_t>(t.random_bits());
        sums[i % rows] += 3 * item;
        return item;
    });
    Output<uint32_t> out = t.output<uint32_t>(rows);
    t.expect(out, sums);
    std::vector<jp_view> columns(width);
    for (size_t i = 0; i < width; i++)
        columns[i] = jp_map(view(table + i * rows), jp_expr("3 * a"), JP_U32);
    t.ours = [=, &t] {
        jp_view borrowed[width];
        for (size_t i = 0; i < width; i++)
            borrowed[i] = jp_borrow(&columns[i]);
        return jp_copy(t.ctx, jp_map_n(borrowed, width, JP_SUM, JP_U32), view(out.ours), rows);
    };
}

static const Family family({
    {"copy, u32", copy<uint32_t>},
    {"transform, f32", item_by_item<float, Scale, jp_transform, peer::transform>},
    {"for each, f32", scale_by_index},
    {"sums across 16 borrowed columns, u32", add_borrowed_columns, "copy, u32"},
    {"adjacent difference, u32",
     item_by_item<uint32_t, Minus, jp_adjacent_difference, peer::adjacent_difference>},
    {"adjacent difference right, u32",
     item_by_item<uint32_t, Minus, jp_adjacent_difference_right, peer::adjacent_difference_right>},
});
