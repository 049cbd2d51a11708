#include "bench/peers/select.h"

#include <algorithm>

#include "bench/operands.h"
#include "bench/trial.h"

using peer::Scratch;

OPERATOR(bool, IsOdd, (uint32_t x), { return x & 1; })
OPERATOR(bool, HasTwo, (uint32_t x), { return x & 2; })
OPERATOR(bool, HasOddFactor, (affine f), { return f.times & 1; })

template <int percent> static uint8_t flag(uint64_t bits)
{
    return static_cast<int>((bits >> 32) % 100) < percent;
}

template <int percent> static uint32_t odd(uint64_t bits)
{
    return bits << 1 | flag<percent>(bits);
}

/* The items pass by their own value, or by flags. */
struct Choice {
    uint32_t *in;
    uint8_t *flags;
    Output<int> count;

    Choice(Trial &t, uint32_t item(uint64_t), bool flagged)
        : in(t.input(item)), flags(flagged ? t.input(flag<50>) : nullptr), count(t.output<int>(1))
    {
    }

    void their_partition(Scratch &s, uint32_t *out, int n) const
    {
        if (flags)
            peer::partition_flagged(s, in, flags, out, count.theirs, n);
        else
            peer::partition(s, in, out, count.theirs, n, IsOdd{});
    }
};

template <int percent, bool flagged = false> static void select(Trial &t)
{
    Choice c(t, odd<percent>, flagged);
    Output<uint32_t> out = t.output<uint32_t>(t.n, c.count);
    t.ours = [=, &t] {
        return flagged
                   ? jp_select_flagged(t.ctx, view(c.in), view(c.flags), view(out.ours), view(c.count.ours),
                                       t.n)
                   : jp_select(t.ctx, view(c.in), view(out.ours), view(c.count.ours), t.n, op_of(IsOdd{}));
    };
    t.theirs = [=, &t](Scratch &s) {
        if (flagged)
            peer::select_flagged(s, c.in, c.flags, out.theirs, c.count.theirs, t.n);
        else
            peer::select(s, c.in, out.theirs, c.count.theirs, t.n, IsOdd{});
    };
}

/* Two columns go in as one zip. The peer has the same pairs in one array. */
static void select_a_zip(Trial &t)
{
    auto low = [](uint64_t i) { return static_cast<uint32_t>(i * 0x9e3779b97f4a7c15 >> 32); };
    uint32_t *first = t.input(t.n, low),
             *second = t.input(t.n, [](size_t i) { return static_cast<uint32_t>(i); });
    affine *pairs = t.only_theirs(t.input(t.n, [&](size_t i) {
        return affine{low(i), static_cast<uint32_t>(i)};
    }));
    Output<int> count = t.output<int>(1);
    Output<affine> out = t.output<affine>(t.n, count);
    t.ours = [=, &t] {
        jp_view columns[] = {view(first), view(second)};
        return jp_select(t.ctx, jp_zip(columns, 2, &affine_type), view(out.ours), view(count.ours), t.n,
                         op_of(HasOddFactor{}));
    };
    t.theirs = [=, &t](Scratch &s) { peer::select(s, pairs, out.theirs, count.theirs, t.n, HasOddFactor{}); };
}

template <int percent, bool flagged = false> static void partition(Trial &t)
{
    Choice c(t, odd<percent>, flagged);
    Output<uint32_t> out = t.output<uint32_t>(t.n);
    t.ours = [=, &t] {
        return flagged
                   ? jp_partition_flagged(t.ctx, view(c.in), view(c.flags), view(out.ours),
                                          view(c.count.ours), t.n)
                   : jp_partition(t.ctx, view(c.in), view(out.ours), view(c.count.ours), t.n, op_of(IsOdd{}));
    };
    t.theirs = [=, &t](Scratch &s) { c.their_partition(s, out.theirs, t.n); };
}

/* No peer has two outputs, so theirs holds our first, and then our second backwards. */
template <bool flagged> static void partition_two_way(Trial &t)
{
    Choice c(t, odd<50>, flagged);
    Output<uint32_t> out = t.output<uint32_t>(t.n);
    auto *rest = static_cast<uint32_t *>(t.allocate(t.n * sizeof(uint32_t)));
    t.ours = [=, &t] {
        jp_view in = view(c.in), count = view(c.count.ours);
        return flagged
                   ? jp_partition_two_way_flagged(t.ctx, in, view(c.flags), view(out.ours), view(rest), count,
                                                  t.n)
                   : jp_partition_two_way(t.ctx, in, view(out.ours), view(rest), count, t.n, op_of(IsOdd{}));
    };
    t.theirs = [=, &t](Scratch &s) { c.their_partition(s, out.theirs, t.n); };
    t.agree = [=, &t] {
        int kept = t.download(c.count.theirs, 1)[0];
        std::vector<uint32_t> their_rest = t.download(out.theirs + kept, t.n - kept);
        std::reverse(their_rest.begin(), their_rest.end());
        return t.download(c.count.ours, 1)[0] == kept && t.download(rest, t.n - kept) == their_rest &&
               t.download(out.ours, kept) == t.download(out.theirs, kept);
    };
}

static void partition_three_way(Trial &t)
{
    size_t sizes[3] = {};
    uint32_t *in = t.input(t.n, [&](size_t) {
        auto item = static_cast<uint32_t>(t.random_bits());
        sizes[IsOdd{}(item) ? 0 : 2 - HasTwo{}(item)]++;
        return item;
    });
    Output<int> counts = t.output<int>(2);
    Output<uint32_t> first = t.output<uint32_t>(sizes[0]), second = t.output<uint32_t>(sizes[1]),
                     rest = t.output<uint32_t>(sizes[2]);
    t.ours = [=, &t] {
        return jp_partition_three_way(t.ctx, view(in), view(first.ours), view(second.ours), view(rest.ours),
                                      view(counts.ours), view(counts.ours + 1), t.n, op_of(IsOdd{}),
                                      op_of(HasTwo{}));
    };
    t.theirs = [=, &t](Scratch &s) {
        peer::partition_three_way(s, in, first.theirs, second.theirs, rest.theirs, counts.theirs, t.n,
                                  IsOdd{}, HasTwo{});
    };
}

static const char select_half[] = "select, u32, half kept", partition_half[] = "partition, u32, half kept";

static const Family family({
    {select_half, select<50>},
    {"select, u32, 1% kept", select<1>, select_half},
    {"select, u32, all kept", select<100>, select_half},
    {"select, a zip of two u32, half kept", select_a_zip, select_half},
    {"select, u32 by u8 flags", select<50, true>},
    {partition_half, partition<50>},
    {"partition, u32, none kept", partition<0>, partition_half},
    {"partition, u32 by u8 flags", partition<50, true>},
    {"partition in two, u32 (peer: one output)", partition_two_way<false>},
    {"partition in two, u32 by u8 flags (peer: one output)", partition_two_way<true>},
    {"partition in three, u32", partition_three_way},
});
