// Runs rocPRIM, which owes nothing to this project, and holds its results against the C++ library's.
// Usage: rocprim N...   Prints a line for each algorithm and size, and fails if any result is wrong.
#include <hip/hip_runtime.h>

#include <rocprim/device/device_radix_sort.hpp>
#include <rocprim/device/device_reduce.hpp>
#include <rocprim/device/device_scan.hpp>
#include <rocprim/device/device_select.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <vector>

static void must(hipError_t status)
{
    if (status != hipSuccess) {
        std::fprintf(stderr, "rocprim: %s\n", hipGetErrorString(status));
        std::exit(2);
    }
}

template <class T> struct device_array {
    T *items = nullptr;

    explicit device_array(size_t n) { must(hipMalloc(&items, n * sizeof(T))); }
    explicit device_array(const std::vector<T> &host) : device_array(host.size())
    {
        must(hipMemcpy(items, host.data(), host.size() * sizeof(T), hipMemcpyHostToDevice));
    }
    device_array(const device_array &) = delete;
    ~device_array() { must(hipFree(items)); }

    std::vector<T> first(size_t n) const
    {
        std::vector<T> host(n);
        must(hipMemcpy(host.data(), items, n * sizeof(T), hipMemcpyDeviceToHost));
        return host;
    }
};

template <class Call> static void with_scratch(Call call)
{
    size_t bytes = 0;
    must(call(nullptr, bytes));
    device_array<char> scratch(bytes);
    must(call(scratch.items, bytes));
}

template <class T> static bool reduces(const std::vector<T> &x)
{
    device_array<T> in(x), out(1);
    with_scratch([&](void *scratch, size_t &bytes) {
        return rocprim::reduce(scratch, bytes, in.items, out.items, x.size(), rocprim::plus<T>());
    });
    return out.first(1)[0] == std::accumulate(x.begin(), x.end(), T(0));
}

template <class T> static bool scans(std::vector<T> x)
{
    device_array<T> in(x), out(x.size());
    with_scratch([&](void *scratch, size_t &bytes) {
        return rocprim::inclusive_scan(scratch, bytes, in.items, out.items, x.size(), rocprim::plus<T>());
    });
    std::partial_sum(x.begin(), x.end(), x.begin());
    return out.first(x.size()) == x;
}

struct divisible_by_three {
    __host__ __device__ bool operator()(unsigned x) const { return x % 3 == 0; }
};

static bool selects(const std::vector<unsigned> &x)
{
    device_array<unsigned> in(x), out(x.size()), count(1);
    with_scratch([&](void *scratch, size_t &bytes) {
        return rocprim::select(scratch, bytes, in.items, out.items, count.items, x.size(),
                               divisible_by_three());
    });
    std::vector<unsigned> kept;
    std::copy_if(x.begin(), x.end(), std::back_inserter(kept), divisible_by_three());
    return count.first(1)[0] == kept.size() && out.first(kept.size()) == kept;
}

static bool sorts(std::vector<unsigned> x)
{
    device_array<unsigned> in(x), out(x.size());
    with_scratch([&](void *scratch, size_t &bytes) {
        return rocprim::radix_sort_keys(scratch, bytes, in.items, out.items, x.size());
    });
    std::sort(x.begin(), x.end());
    return out.first(x.size()) == x;
}

int main(int argc, char **argv)
{
    std::mt19937 random;
    bool all_right = true;
    for (int i = 1; i < argc; i++) {
        size_t n = std::strtoull(argv[i], nullptr, 10);
        std::vector<unsigned> words(n);
        std::generate(words.begin(), words.end(), std::ref(random));
        // Small whole numbers, so that a sum is the same in any order.
        std::vector<float> floats(n);
        std::generate(floats.begin(), floats.end(), [&] { return float(random() % 8); });
        std::vector<double> doubles(words.begin(), words.end());

        auto report = [&](const char *algorithm, bool right) {
            std::printf("%s %zu %s\n", algorithm, n, right ? "right" : "wrong");
            all_right &= right;
        };
        report("reduce", reduces(floats));
        report("scan", scans(floats) && scans(doubles));
        report("select", selects(words));
        report("radix_sort", sorts(words));
    }
    return !all_right;
}
