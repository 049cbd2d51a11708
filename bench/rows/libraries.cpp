/* The CPU beside the best libraries for it. Only bench/cpu-libraries has these rows, since they need Highway
 * and oneTBB. */
#include <algorithm>
#include <hwy/contrib/sort/vqsort.h>
#include <numeric>
#include <tbb/parallel_reduce.h>
#include <tbb/parallel_scan.h>
#include <tbb/parallel_sort.h>

#include "bench/keys.h"
#include "bench/trial.h"

using peer::Scratch;
using Range = tbb::blocked_range<size_t>;

/* Both peers sort in place, and neither is stable. Filling their array is not timed. */
template <class K, K key(uint64_t), class Sort> static void sort(Trial &t)
{
    K *keys = t.input(key);
    Output<K> out = t.output<K>(t.n);
    t.ours = [=, &t] { return jp_sort(t.ctx, view(keys), view(out.ours), t.n, JP_LESS); };
    t.restore = [=, &t] { std::copy_n(keys, t.n, out.theirs); };
    t.theirs = [=, &t](Scratch &) { Sort::sort(out.theirs, t.n); };
}

struct Vqsort {
    template <class K> static void sort(K *keys, size_t n) { hwy::Sorter()(keys, n, hwy::SortAscending()); }
};

struct Tbb {
    template <class K> static void sort(K *keys, size_t n) { tbb::parallel_sort(keys, keys + n); }
};

template <class T> static void reduce(Trial &t)
{
    T *in = t.input(random_item<T>);
    Output<T> out = t.output<T>(1);
    t.ours = [=, &t] { return jp_reduce(t.ctx, view(in), view(out.ours), t.n, JP_SUM, JP_NONE); };
    auto sum = [=](Range range, T total) { return std::reduce(in + range.begin(), in + range.end(), total); };
    t.theirs = [=, &t](Scratch &) {
        *out.theirs = tbb::parallel_reduce(Range(0, t.n), T(), sum, std::plus());
    };
}

template <class T> static void scan(Trial &t)
{
    T *in = t.input(random_item<T>);
    Output<T> out = t.output<T>(t.n);
    t.ours = [=, &t] { return jp_inclusive_scan(t.ctx, view(in), view(out.ours), t.n, JP_SUM, JP_NONE); };
    auto pass = [=](Range range, T total, bool is_final) {
        if (!is_final)
            return std::reduce(in + range.begin(), in + range.end(), total);
        for (size_t i = range.begin(); i < range.end(); i++)
            out.theirs[i] = total += in[i];
        return total;
    };
    t.theirs = [=, &t](Scratch &) { tbb::parallel_scan(Range(0, t.n), T(), pass, std::plus()); };
}

static const Family family({
    {"vqsort: u32", sort<uint32_t, random_key, Vqsort>},
    {"vqsort: u64", sort<uint64_t, random_key, Vqsort>},
    {"vqsort: f64, log-normal", sort<double, log_normal, Vqsort>},
    {"vqsort: i64 ids, Zipf", sort<int64_t, zipf_ids, Vqsort>},
    {"oneTBB: sort, u32", sort<uint32_t, random_key, Tbb>},
    {"oneTBB: sort, f64, log-normal", sort<double, log_normal, Tbb>},
    {"oneTBB: reduce, f32 sum", reduce<float>},
    {"oneTBB: reduce, u64 sum", reduce<uint64_t>},
    {"oneTBB: inclusive scan, f32 sum", scan<float>},
    {"oneTBB: inclusive scan, u64 sum", scan<uint64_t>},
});
