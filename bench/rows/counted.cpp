/* What a count on the device costs, and saves. Every row's peer is our own plain call on all n items. */
#include "bench/operands.h"
#include "bench/trial.h"

using Call = jp_status(jp_context *ctx, jp_view in, jp_view out, jp_view out_count, size_t n);

static jp_status copy(jp_context *ctx, jp_view in, jp_view out, jp_view, size_t n)
{
    return jp_copy(ctx, in, out, n);
}

static jp_status sum(jp_context *ctx, jp_view in, jp_view out, jp_view, size_t n)
{
    return jp_reduce(ctx, in, out, n, JP_SUM, JP_NONE);
}

static jp_status select_odd(jp_context *ctx, jp_view in, jp_view out, jp_view out_count, size_t n)
{
    return jp_select(ctx, in, out, out_count, n, jp_expr("a & 1"));
}

static jp_status sort(jp_context *ctx, jp_view in, jp_view out, jp_view, size_t n)
{
    return jp_sort(ctx, in, out, n, JP_LESS);
}

/* The count is one in `share` of the capacity. */
template <Call call, int share> static void counted(Trial &t)
{
    int length = t.n / share;
    uint32_t *in = t.input(random_item<uint32_t>);
    int *count = t.input(std::vector<int>{length});
    size_t room = call == sum ? 1 : t.n;
    Output<uint32_t> out = t.output<uint32_t>(room);
    Output<int> kept = t.output<int>(1);
    auto plain = [=, &t](size_t n) { check(call(t.ctx, view(in), view(out.theirs), view(kept.theirs), n)); };
    t.ours = [=, &t] {
        return call(t.ctx, jp_counted(view(in), view(count)), view(out.ours), view(kept.ours), t.n);
    };
    t.theirs = [=, &t](peer::Scratch &) { plain(t.n); };
    t.agree = [=, &t] {
        plain(length);
        int used = call == sum ? 1 : call == select_odd ? t.download(kept.theirs, 1)[0] : length;
        return (call != select_odd || t.download(kept.ours, 1)[0] == used) &&
               t.download(out.ours, used) == t.download(out.theirs, used);
    };
}

static const Family family({
    {"counted copy, u32, full (peer: our plain call)", counted<copy, 1>},
    {"counted copy, u32, 1% (peer: our plain call on all)", counted<copy, 100>},
    {"counted reduce, u32, full (peer: our plain call)", counted<sum, 1>},
    {"counted reduce, u32, 1% (peer: our plain call on all)", counted<sum, 100>},
    {"counted select, u32, full (peer: our plain call)", counted<select_odd, 1>},
    {"counted select, u32, 1% (peer: our plain call on all)", counted<select_odd, 100>},
    {"counted sort, u32, full (peer: our plain call)", counted<sort, 1>},
    {"counted sort, u32, 1% (peer: our plain call on all)", counted<sort, 100>},
});
