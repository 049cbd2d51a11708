#include <algorithm>

#include "bench/operands.h"
#include "bench/peers/find.h"
#include "bench/trial.h"

using peer::Scratch;

/* Needles are spread over the same numbers as the items, of which one in 8 is there. */
template <class Out, auto ours, void theirs(Scratch &, uint32_t *, uint32_t *, Out *, int, int),
          int fewer = 1, bool in_order = false>
static void bounds(Trial &t)
{
    int m = std::max(t.n / fewer, 1);
    uint32_t *sorted =
        t.input(t.n, [&](size_t i) { return static_cast<uint32_t>(8 * i + t.random_bits() % 8); });
    uint32_t *needles = t.input(m, [&](size_t i) {
        return static_cast<uint32_t>(in_order ? 8 * i * fewer + t.random_bits() % (8UL * fewer)
                                              : t.random_bits() % (8UL * t.n));
    });
    Output<Out> out = t.output<Out>(m);
    t.ours = [=, &t] { return ours(t.ctx, view(sorted), view(needles), view(out.ours), t.n, m, JP_LESS); };
    t.theirs = [=, &t](Scratch &s) { theirs(s, sorted, needles, out.theirs, t.n, m); };
}

/* Random items, no two neighbours equal, and none below 32 but for a run of 16 zeros at a percentage of n. */
static uint32_t *haystack(Trial &t, size_t percent)
{
    size_t at = t.n * percent / 100;
    return t.input(t.n, [&](size_t i) {
        return static_cast<uint32_t>(i - at < 16 ? 0 : (t.random_bits() & ~1U) | 32 | i % 2);
    });
}

OPERATOR(bool, IsSmall, (uint32_t x), { return x < 32; })

template <int percent> static void find_if(Trial &t)
{
    uint32_t *in = haystack(t, percent);
    Output<int> out = t.output<int>(1);
    t.ours = [=, &t] { return jp_find_if(t.ctx, view(in), view(out.ours), t.n, op_of(IsSmall{})); };
    t.theirs = [=, &t](Scratch &s) { peer::find_if(s, in, out.theirs, t.n, IsSmall{}); };
}

/* The peers have none of the rest, and get each as the first position that passes a test. */
struct EqualsNext {
    const uint32_t *in;
    int n;
    HOST_DEVICE bool operator()(int i) const { return i + 1 < n && in[i] == in[i + 1]; }
};

struct IsAmong {
    const uint32_t *keys;
    int m;
    HOST_DEVICE bool operator()(uint32_t item) const
    {
        bool found = false;
        for (int key = 0; key < m; key++)
            found |= item == keys[key];
        return found;
    }
};

/* A step of -1 counts positions from the end. */
struct Begins {
    const uint32_t *in, *pattern;
    int n, m, step;
    HOST_DEVICE bool operator()(int i) const
    {
        const uint32_t *items = in + (step > 0 ? i : n - m - i);
        int same = 0;
        while (i <= n - m && same < m && items[same] == pattern[same])
            same++;
        return same == m;
    }
};

static void adjacent_find(Trial &t)
{
    uint32_t *in = haystack(t, 100);
    Output<int> out = t.output<int>(1);
    t.ours = [=, &t] { return jp_adjacent_find(t.ctx, view(in), view(out.ours), t.n, JP_EQUAL); };
    t.theirs = [=, &t](Scratch &s) { peer::first_position(s, out.theirs, t.n, EqualsNext{in, t.n}); };
}

static void find_first_of(Trial &t)
{
    const int m = 16;
    uint32_t *in = haystack(t, 100), *keys = t.input(m, [](size_t i) { return static_cast<uint32_t>(i); });
    Output<int> out = t.output<int>(1);
    t.ours = [=, &t] {
        return jp_find_first_of(t.ctx, view(in), view(keys), view(out.ours), t.n, m, JP_EQUAL);
    };
    t.theirs = [=, &t](Scratch &s) { peer::find_if(s, in, out.theirs, t.n, IsAmong{keys, m}); };
}

template <auto ours, int percent, int step = 1> static void search(Trial &t)
{
    const int m = 16;
    uint32_t *in = haystack(t, percent), *zeros = t.input(std::vector<uint32_t>(m));
    Output<int> out = t.output<int>(1);
    t.ours = [=, &t] { return ours(t.ctx, view(in), view(zeros), view(out.ours), t.n, m, JP_EQUAL); };
    t.theirs = [=, &t](Scratch &s) {
        peer::first_position(s, out.theirs, t.n, Begins{in, zeros, t.n, m, step});
    };
}

/* m zeros, among runs of one fewer. The peers' test would take m / 2 steps at each position. */
template <auto ours, int m> static void near_matches(Trial &t)
{
    uint32_t *in = t.input(t.n, [](size_t i) { return static_cast<uint32_t>(i % m == m - 1); });
    uint32_t *zeros = t.input(std::vector<uint32_t>(m));
    Output<int> out = t.output<int>(1);
    t.ours = [=, &t] { return ours(t.ctx, view(in), view(zeros), view(out.ours), t.n, m, JP_EQUAL); };
    t.expect(out, {t.n});
}

static const Family family({
    {"lower_bound, u32, n needles", bounds<int, jp_lower_bound, peer::lower_bound>},
    {"lower_bound, u32, n / 256 needles", bounds<int, jp_lower_bound, peer::lower_bound, 256>},
    {"lower_bound, u32, n sorted needles", bounds<int, jp_lower_bound, peer::lower_bound, 1, true>},
    {"upper_bound, u32, n needles", bounds<int, jp_upper_bound, peer::upper_bound>},
    {"binary_search, u32, n needles", bounds<uint8_t, jp_binary_search, peer::binary_search>},
    {"find_if, u32, no match", find_if<100>},
    {"find_if, u32, a match at 1%", find_if<1>, "find_if, u32, no match"},
    {"adjacent_find, u32, no match", adjacent_find},
    {"find_first_of, u32, 16 keys, no match", find_first_of},
    {"search, u32, no match", search<jp_search, 100>},
    {"search, u32, a match at 1%", search<jp_search, 1>, "search, u32, no match"},
    {"search, u32, near matches of 2^8", near_matches<jp_search, 1 << 8>},
    {"search, u32, near matches of 2^14", near_matches<jp_search, 1 << 14>},
    {"search, u32, near matches of 2^20", near_matches<jp_search, 1 << 20>},
    {"find_end, u32, no match", search<jp_find_end, 100, -1>},
    {"search_n, u32, no match", search<jp_search_n, 100>},
    {"search_n, u32, near matches of 2^8", near_matches<jp_search_n, 1 << 8>},
    {"search_n, u32, near matches of 2^20", near_matches<jp_search_n, 1 << 20>},
});
