/* The least that a program compiles for one call, with -DSCAN, -DUSER_SCAN, -DSORT or -DKERNEL=NAME: see
 * bench/compile-times. */
#ifdef __HIP__
#include <iostream> /* rocPRIM uses it without including it */

#include <hip/hip_runtime.h>
#endif

struct add {
    __host__ __device__ float operator()(float a, float b) const { return a + b; }
};

#ifdef KERNEL
#include "block_kernels.h"

void call(unsigned *in, unsigned *out, unsigned tiles)
{
    peer::KERNEL<256, 8><<<tiles, 256>>>(in, out);
}
#elif defined(__HIP__) && defined(SORT)
#include <rocprim/device/device_radix_sort.hpp>

auto call(void *scratch, size_t &bytes, unsigned *in, unsigned *out, unsigned n)
{
    return rocprim::radix_sort_keys(scratch, bytes, in, out, n);
}
#elif defined(__HIP__)
#include <rocprim/device/device_scan.hpp>

auto call(void *scratch, size_t &bytes, float *in, float *out, unsigned n)
{
#ifdef USER_SCAN
    return rocprim::inclusive_scan(scratch, bytes, in, out, n, add{});
#else
    return rocprim::inclusive_scan(scratch, bytes, in, out, n);
#endif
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
#ifdef USER_SCAN
    return cub::DeviceScan::InclusiveScan(scratch, bytes, in, out, add{}, n);
#else
    return cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, n);
#endif
}
#endif
