#include "bench/peers/segmented.h"

#include "bench/operands.h"
#include "bench/shapes.h"

using peer::Scratch;

/* How we are told of the segments. A peer that lacks the form gets offsets. */
enum Form { OFFSETS, RANGES, FIXED, HEAD_FLAGS };

struct Segmented {
    float *in;
    jp_segments ours;
    peer::Segments theirs;

    Segmented(Trial &t, const Offsets &offsets, Form form) : in(t.input(random_item<float>))
    {
        int count = static_cast<int>(offsets.size()) - 1, n = t.n;
        if (form == FIXED) {
            count = n / offsets[1];
            n = offsets[count];
        }
        int *places = t.input(offsets);
        theirs = {n, count, form == OFFSETS || form == RANGES ? places : t.only_theirs(places), nullptr,
                  nullptr};
        auto is_head = [](uint32_t, size_t j) -> uint8_t { return j == 0; };
        if (form == HEAD_FLAGS)
            theirs.heads = input_by_segment(t, offsets, is_head);
        ours = form == OFFSETS  ? jp_offsets(view(places), count)
               : form == RANGES ? jp_ranges(view(places), view(places + 1), count)
               : form == FIXED  ? jp_fixed(offsets[1], count)
                                : jp_head_flags(view(theirs.heads));
    }
};

template <Shape shape, Form form = OFFSETS> static void reduce(Trial &t)
{
    Segmented data(t, shape(t), form);
    Output<float> out = t.output<float>(data.theirs.count);
    t.ours = [=, &t] {
        return jp_segmented_reduce(t.ctx, view(data.in), view(out.ours), t.n, data.ours, JP_SUM, JP_NONE);
    };
    t.theirs = [=](Scratch &s) { peer::segmented_sum(s, data.in, out.theirs, data.theirs); };
}

#if PEER_SCANS_ONLY_BY_KEY
#define SCAN " scan (CUB: by key), f32"
static const bool peer_needs_keys = true;
#else
#define SCAN " scan, f32"
static const bool peer_needs_keys = false;
#endif

template <Shape shape, Form form = OFFSETS, bool inclusive = true> static void scan(Trial &t)
{
    Offsets offsets = shape(t);
    Segmented data(t, offsets, form);
    if (peer_needs_keys || form == HEAD_FLAGS)
        data.theirs.keys = t.only_theirs(keys_in_runs(t, offsets));
    Output<float> out = t.output<float>(data.theirs.n);
    auto ours = inclusive ? jp_segmented_inclusive_scan : jp_segmented_exclusive_scan;
    auto theirs = inclusive ? peer::segmented_inclusive_sum<float> : peer::segmented_exclusive_sum<float>;
    t.ours = [=, &t] {
        return ours(t.ctx, view(data.in), view(out.ours), data.theirs.n, data.ours, JP_SUM, JP_NONE);
    };
    t.theirs = [=](Scratch &s) { theirs(s, data.in, out.theirs, data.theirs); };
}

/* No peer has this. A matrix has so many columns, or with `of_rows` so many rows. */
template <size_t side, bool of_rows = false> static void sum_columns(Trial &t)
{
    size_t given = std::min<size_t>(side, t.n), columns = of_rows ? t.n / given : given, rows = t.n / columns;
    std::vector<uint32_t> sums(columns);
    uint32_t *in = t.input(rows * columns, [&](size_t i) {
        auto item = static_cast<uint32_t>(t.random_bits());
        sums[i % columns] += item;
        return item;
    });
    Output<uint32_t> out = t.output<uint32_t>(columns);
    t.expect(out, sums);
    t.ours = [=, &t] {
        return jp_segmented_reduce(t.ctx, jp_transpose(view(in), rows, columns), view(out.ours),
                                   rows * columns, jp_fixed(rows, columns), JP_SUM, JP_NONE);
    };
}

#define SHAPE(name, set_up, text, ...) \
    Row \
    { \
        name ", " text, set_up<__VA_ARGS__>, name ", offsets, 64 each" \
    }
#define IN_EVERY_SHAPE(name, set_up) \
    Row{name ", offsets, 64 each", set_up<each<64>>}, \
        SHAPE(name, set_up, "offsets, 1,000 each", each<1000>), \
        SHAPE(name, set_up, "offsets, 4,096 each", each<4096>), \
        SHAPE(name, set_up, "offsets, 50,000 each", each<50000>), \
        SHAPE(name, set_up, "offsets, 1,000,001 each", each<1000001>), \
        SHAPE(name, set_up, "2 huge", huge<2>), SHAPE(name, set_up, "n / 16 tiny", tiny), \
        SHAPE(name, set_up, "1 each", each<1>), SHAPE(name, set_up, "power law", power_law), \
        SHAPE(name, set_up, "sorted power law", sorted_power_law), \
        SHAPE(name, set_up, "mostly empty", mostly_empty), \
        SHAPE(name, set_up, "ranges, 64 each", each<64>, RANGES), \
        SHAPE(name, set_up, "ranges, power law", power_law, RANGES), \
        SHAPE(name, set_up, "fixed, 64 each", each<64>, FIXED), \
        SHAPE(name, set_up, "fixed, 4,096 each", each<4096>, FIXED)

static const Family family({
    IN_EVERY_SHAPE("segmented reduce, f32", reduce),
    {"sums of 3 columns, u32", sum_columns<3>},
    {"sums of 1,000 columns, u32", sum_columns<1000>},
    {"sums of columns of 10 rows, u32", sum_columns<10, true>},
    IN_EVERY_SHAPE("segmented inclusive" SCAN, scan),
    {"segmented inclusive" SCAN ", head flags, 64 each", scan<each<64>, HEAD_FLAGS>},
    {"segmented inclusive" SCAN ", deterministic", deterministic<scan<each<64>>>},
    {"segmented exclusive" SCAN ", offsets, 64 each", scan<each<64>, OFFSETS, false>},
});
