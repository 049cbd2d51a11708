/* The least that a program compiles for one scan, or with -DSORT one sort: see bench/compile-times. */
#ifdef __HIP__
#include <iostream> /* rocPRIM uses it without including it */
#endif

#if defined(__HIP__) && defined(SORT)
#include <rocprim/device/device_radix_sort.hpp>

auto call(void *scratch, size_t &bytes, unsigned *in, unsigned *out, unsigned n)
{
    return rocprim::radix_sort_keys(scratch, bytes, in, out, n);
}
#elif defined(__HIP__)
#include <rocprim/device/device_scan.hpp>

auto call(void *scratch, size_t &bytes, float *in, float *out, unsigned n)
{
    return rocprim::inclusive_scan(scratch, bytes, in, out, n);
}
#elif defined(SORT)
#include <cub/device/device_radix_sort.cuh>

auto call(void *scratch, size_t &bytes, unsigned *in, unsigned *out, int n)
{
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, in, out, n);
}
#else
#include <cub/device/device_scan.cuh>

auto call(void *scratch, size_t &bytes, float *in, float *out, int n)
{
    return cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, n);
}
#endif
