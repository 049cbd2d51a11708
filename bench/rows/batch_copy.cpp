/* n items in all, in ranges of random sizes. Destinations follow one another, and sources run the other way.
 */
#include "bench/peers/batch_copy.h"

#include "bench/operands.h"
#include "bench/trial.h"

using peer::Scratch;

/* The size of range i. */
using Shape = uint32_t(Trial &t, size_t i);

template <int mean, int unit = 1> static uint32_t around(Trial &t, size_t)
{
    return (1 + t.random_bits() % (2 * mean / unit - 1)) * unit;
}

static uint32_t whole(Trial &t, size_t)
{
    return t.n;
}

/* At n = 2^28, a million small ones. */
static uint32_t huge_among_small(Trial &t, size_t i)
{
    return i == static_cast<size_t>(t.n) / 512 ? t.n - t.n / 8 : around<32>(t, i);
}

static uint32_t power_law(Trial &t, size_t)
{
    return (1 << 24) / (1 + t.random_bits() % (1 << 22));
}

static std::vector<uint32_t> sizes_of(Trial &t, Shape shape)
{
    std::vector<uint32_t> sizes;
    for (uint32_t left = t.n; left > 0; left -= sizes.back())
        sizes.push_back(std::min(shape(t, sizes.size()), left));
    return sizes;
}

template <class T> static T **one_after_another(Trial &t, T *next, const std::vector<uint32_t> &sizes)
{
    return t.input(sizes.size(), [&](size_t i) { return (next += sizes[i]) - sizes[i]; });
}

template <Shape shape> static void copy_bytes(Trial &t)
{
    std::vector<uint32_t> sizes = sizes_of(t, shape);
    size_t count = sizes.size();
    auto *in = reinterpret_cast<uint8_t *>(t.input(t.n / 8 + 1, [&](size_t) { return t.random_bits(); }));
    Output<uint8_t> out = t.output<uint8_t>(t.n);
    uint8_t *end = in + t.n, **from = t.input(count, [&](size_t i) { return end -= sizes[i]; });
    uint8_t **to = one_after_another(t, out.ours, sizes);
    uint32_t *lengths = t.input(sizes);
    t.ours = [=, &t] {
        return jp_batch_memcpy(t.ctx, jp_array(from, JP_POINTER), jp_array(to, JP_POINTER), view(lengths),
                               count);
    };
#if PEER_HAS_BATCHES
    uint8_t **theirs = t.only_theirs(one_after_another(t, out.theirs, sizes));
    t.theirs = [=](Scratch &s) { peer::batch_memcpy(s, from, theirs, lengths, count); };
#else
    std::vector<uint8_t> bytes = t.download(in, t.n), expected;
    for (uint32_t size : sizes) {
        expected.insert(expected.end(), bytes.end() - size, bytes.end());
        bytes.resize(bytes.size() - size);
    }
    t.expect(out, expected);
#endif
}

template <Shape shape> static void decode_runs(Trial &t)
{
    std::vector<uint32_t> sizes = sizes_of(t, shape);
    size_t count = sizes.size();
    Output<uint32_t> out = t.output<uint32_t>(t.n);
    uint32_t *values = t.input(count, [](size_t i) { return static_cast<uint32_t>(i); });
    uint32_t **to = one_after_another(t, out.ours, sizes), *lengths = t.input(sizes);
    t.ours = [=, &t] {
        return jp_batch_copy(t.ctx, view(values), jp_array(to, JP_POINTER), view(lengths), count, JP_U32,
                             jp_expr("a"));
    };
#if PEER_HAS_BATCHES
    uint32_t **theirs = t.only_theirs(one_after_another(t, out.theirs, sizes));
    t.theirs = [=](Scratch &s) { peer::decode_runs(s, values, theirs, lengths, count); };
#else
    std::vector<uint32_t> expected;
    for (size_t i = 0; i < count; i++)
        expected.insert(expected.end(), sizes[i], i);
    t.expect(out, expected);
#endif
}

#define MEMCPY "batch memcpy, ranges of 4 KiB"
#define DECODE "batch copy, u32 runs of 1024"

static const Family family({
    {MEMCPY, copy_bytes<around<4096>>},
    {"batch memcpy, ranges of 4 KiB, aligned", copy_bytes<around<4096, 256>>, MEMCPY},
    {"batch memcpy, ranges of 256 bytes", copy_bytes<around<256>>, MEMCPY},
    {"batch memcpy, ranges of 16 bytes", copy_bytes<around<16>>, MEMCPY},
    {"batch memcpy, one range", copy_bytes<whole>, MEMCPY},
    {"batch memcpy, one huge among small", copy_bytes<huge_among_small>, MEMCPY},
    {"batch memcpy, power law", copy_bytes<power_law>, MEMCPY},
    {DECODE, decode_runs<around<1024>>},
    {"batch copy, u32 runs of 16", decode_runs<around<16>>, DECODE},
    {"batch copy, u32, one huge among small", decode_runs<huge_among_small>, DECODE},
});
