/* What a count on the device costs, and saves. Every row's peer is our own plain call on all n items. */
#include <algorithm>

#include "bench/operands.h"
#include "bench/trial.h"

/* `out` has room for n items, and for 1000 more. */
using Call = jp_status(jp_context *ctx, jp_view in, uint32_t *out, size_t n);

static const jp_view no_count = jp_discard(JP_U64);

static jp_status copy(jp_context *ctx, jp_view in, uint32_t *out, size_t n)
{
    return jp_copy(ctx, in, view(out), n);
}

static jp_status for_each(jp_context *ctx, jp_view in, uint32_t *out, size_t n)
{
    return jp_for_each(ctx, jp_indexed(in), n, jp_bind_array(jp_expr("s[a.index] = a.value"), out, JP_U32));
}

static jp_status differences(jp_context *ctx, jp_view in, uint32_t *out, size_t n)
{
    return jp_adjacent_difference(ctx, in, view(out), n, JP_DEFAULT);
}

static jp_status sum(jp_context *ctx, jp_view in, uint32_t *out, size_t n)
{
    return jp_reduce(ctx, in, view(out), n, JP_SUM, JP_NONE);
}

static jp_status scan(jp_context *ctx, jp_view in, uint32_t *out, size_t n)
{
    return jp_inclusive_scan(ctx, in, view(out), n, JP_SUM, JP_NONE);
}

static jp_status select_odd(jp_context *ctx, jp_view in, uint32_t *out, size_t n)
{
    /* The count goes in front, so that it is compared too. */
    return jp_select(ctx, in, view(out + 64), view(out), n, jp_expr("a & 1"));
}

static jp_status sum_by_key(jp_context *ctx, jp_view in, uint32_t *out, size_t n)
{
    return jp_reduce_by_key(ctx, jp_map(in, jp_expr("a % 16 == 0"), JP_U32), jp_counting(0, JP_U32),
                            jp_discard(JP_U32), view(out), no_count, n, JP_SUM, JP_EQUAL);
}

static jp_status sum_by_index(jp_context *ctx, jp_view in, uint32_t *out, size_t n)
{
    return jp_reduce_by_index(ctx, jp_map(in, jp_expr("a % 1000"), JP_U32), jp_counting(0, JP_U32), view(out),
                              n, 1000, JP_SUM, JP_NONE);
}

static jp_status group(jp_context *ctx, jp_view in, uint32_t *out, size_t n)
{
    return jp_group(ctx, jp_map(in, jp_expr("a % 65536"), JP_U32), view(out), jp_discard(JP_U32), no_count, n,
                    JP_DEFAULT, JP_DEFAULT);
}

static jp_status sort(jp_context *ctx, jp_view in, uint32_t *out, size_t n)
{
    return jp_sort(ctx, in, view(out), n, JP_LESS);
}

static jp_status argsort(jp_context *ctx, jp_view in, uint32_t *out, size_t n)
{
    return jp_sort_pairs(ctx, in, jp_counting(0, JP_U32), jp_discard(JP_U32), view(out), n, JP_LESS);
}

static jp_status largest(jp_context *ctx, jp_view in, uint32_t *out, size_t n)
{
    return jp_topk(ctx, in, JP_NONE, view(out), JP_NONE, n, std::min<size_t>(n, 50), JP_GREATER);
}

/* The count is one in `share` of the capacity. */
template <Call call, int share> static void counted(Trial &t)
{
    int length = t.n / share;
    size_t room = t.n + size_t{1000};
    uint32_t *in = t.input(random_key<uint32_t>);
    int *count = t.input(std::vector<int>{length});
    Output<uint32_t> out = t.output<uint32_t>(room);
    t.ours = [=, &t] { return call(t.ctx, jp_counted(view(in), view(count)), out.ours, t.n); };
    t.theirs = [=, &t](peer::Scratch &) { check(call(t.ctx, view(in), out.theirs, t.n)); };
    t.agree = [=, &t] {
        size_t bytes = room * sizeof(uint32_t);
        for (uint32_t *each : {out.ours, out.theirs})
            peer::fill(each, 0, bytes);
        check(t.ours());
        check(call(t.ctx, view(in), out.theirs, length));
        return peer::same_bytes(out.ours, out.theirs, bytes);
    };
}

#define FULL_AND_NEARLY_EMPTY(name, call) \
    Row{"counted " name ", full (peer: our plain call)", counted<call, 1>}, \
        Row(Row{"counted " name ", 1% (peer: our plain call on all)", counted<call, 100>})

static const Family family({
    FULL_AND_NEARLY_EMPTY("copy", copy),
    FULL_AND_NEARLY_EMPTY("for each", for_each),
    FULL_AND_NEARLY_EMPTY("differences", differences),
    FULL_AND_NEARLY_EMPTY("reduce", sum),
    FULL_AND_NEARLY_EMPTY("scan", scan),
    FULL_AND_NEARLY_EMPTY("select", select_odd),
    FULL_AND_NEARLY_EMPTY("reduce by key", sum_by_key),
    FULL_AND_NEARLY_EMPTY("sum by index", sum_by_index),
    FULL_AND_NEARLY_EMPTY("group", group),
    FULL_AND_NEARLY_EMPTY("sort", sort),
    FULL_AND_NEARLY_EMPTY("sort of pairs", argsort),
    FULL_AND_NEARLY_EMPTY("top-k", largest),
});
