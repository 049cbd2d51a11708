#include "bench/peers/histogram.h"

#include <algorithm>
#include <type_traits>

#include "bench/operands.h"
#include "bench/trial.h"

using peer::Scratch;

/* A shape gives a sample of 24 bits. With powers of two as bins and bounds, every library bins them exactly.
 */
using Shape = uint32_t(uint64_t bits);
static const int sample_bits = 24;

static uint32_t uniform(uint64_t bits)
{
    return bits >> (64 - sample_bits);
}

static uint32_t one_bin(uint64_t)
{
    return 5000000;
}

static uint32_t power_law(uint64_t bits)
{
    return uniform(bits) >> static_cast<uint32_t>(bits) % sample_bits;
}

static uint32_t narrow_band(uint64_t bits)
{
    return uniform(bits) >> 11;
}

static uint32_t coarse(uint64_t bits)
{
    return uniform(bits) >> 16 << 16;
}

template <class T> static const int bits_of = sizeof(T) == 1 ? 8 : sample_bits;

template <class T, Shape shape> static T *samples(Trial &t)
{
    return t.input(
        t.n, [&](size_t) { return static_cast<T>(shape(t.random_bits()) >> (sample_bits - bits_of<T>)); });
}

template <class T, int bins, Shape shape> static void even(Trial &t)
{
    using Level = std::conditional_t<sizeof(T) == 1, int32_t, T>;
    T *in = samples<T, shape>(t);
    Output<uint32_t> out = t.output<uint32_t>(bins);
    Level lower = 0, upper = 1 << bits_of<T>;
    t.ours = [=, &t] {
        return jp_histogram_even(t.ctx, view(in), view(out.ours), t.n, bins,
                                 jp_constant(&lower, type_of<Level>), jp_constant(&upper, type_of<Level>));
    };
    t.theirs = [=, &t](Scratch &s) { peer::histogram_even(s, in, out.theirs, t.n, bins, upper); };
}

template <Shape shape> static void range(Trial &t)
{
    const int bins = 256;
    float *in = samples<float, shape>(t),
          *edges = t.input(bins + 1, [](size_t i) { return static_cast<float>(256 * i * i); });
    Output<uint32_t> out = t.output<uint32_t>(bins);
    t.ours = [=, &t] { return jp_histogram_range(t.ctx, view(in), view(out.ours), t.n, bins, view(edges)); };
    t.theirs = [=, &t](Scratch &s) { peer::histogram_range(s, in, out.theirs, t.n, bins, edges); };
}

/* n pixels or a few less, in rows with a gap after each. */
template <Shape shape, bool by_edges = false> static void colours(Trial &t)
{
    size_t width = std::min(t.n, 4000), height = t.n / width, stride = (4 * width / 512 + 1) * 512;
    auto *in = reinterpret_cast<uint8_t *>(
        t.input(height * stride / 4, [&](size_t) { return shape(t.random_bits()); }));
    Output<uint32_t> out = t.output<uint32_t>(size_t{3} * 256);
    t.ours = [=, &t] {
        jp_image image = {width, height, 4, stride, {}};
        jp_view outs[] = {view(out.ours), view(out.ours + 256), view(out.ours + 512)};
        jp_view first = jp_counting(0, JP_I32), last = jp_counting(256, JP_I32);
        jp_view lower[] = {first, first, first}, upper[] = {last, last, last};
        size_t bins[] = {256, 256, 256};
        return by_edges ? jp_multi_histogram_range(t.ctx, view(in), outs, 3, &image, bins, lower)
                        : jp_multi_histogram_even(t.ctx, view(in), outs, 3, &image, bins, lower, upper);
    };
    t.theirs = [=](Scratch &s) {
        peer::colours(s, in, out.theirs, static_cast<int>(width), static_cast<int>(height), stride);
    };
}

#define FEW "histogram, f32, 256 bins"
#define SOME "histogram, f32, 8192 bins"
#define MANY "histogram, f32, 2^21 bins"
#define BYTES "histogram, u8, 256 bins"
#define EDGES "histogram by edges, f32, 256 bins"
#define COLOURS "multi histogram, 3 of 4 u8"

static const Family family({
    {FEW, even<float, 256, uniform>},
    {FEW ", all in one", even<float, 256, one_bin>, FEW},
    {FEW ", power law", even<float, 256, power_law>, FEW},
    {SOME, even<float, 8192, uniform>},
    {SOME ", all in one", even<float, 8192, one_bin>, SOME},
    {SOME ", every 32nd", even<float, 8192, coarse>, SOME},
    {MANY, even<float, 1 << 21, uniform>},
    {MANY ", all in one", even<float, 1 << 21, one_bin>, MANY},
    {MANY ", power law", even<float, 1 << 21, power_law>, MANY},
    {MANY ", 1024 in use", even<float, 1 << 21, narrow_band>, MANY},
    {"histogram, i32, 256 bins", even<int32_t, 256, uniform>},
    {BYTES, even<uint8_t, 256, uniform>},
    {BYTES ", all in one", even<uint8_t, 256, one_bin>, BYTES},
    {EDGES, range<uniform>},
    {EDGES ", all in one", range<one_bin>, EDGES},
    {COLOURS, colours<uniform>},
    {COLOURS ", all in one", colours<one_bin>, COLOURS},
    {"multi histogram by edges, 3 of 4 u8", colours<uniform, true>},
});
