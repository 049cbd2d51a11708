#include "bench/peers/gpu.h"
#include "bench/peers/runtime.h"

#ifdef __HIP__
#include <rocprim/rocprim_version.hpp>
#else
#include <cub/version.cuh>
#include <cuda.h>
#endif

namespace peer
{

static __global__ void empty_kernel() {}

static std::string with_version(const std::string &name, int number)
{
    return name + " " + std::to_string(number / 100000) + "." + std::to_string(number / 100 % 1000) + "." +
           std::to_string(number % 100);
}

#ifdef __HIP__
const Platform platform = {"hip", with_version("rocPRIM", ROCPRIM_VERSION), size_t{1} << 28};

void launch_empty_kernel(void *stream)
{
    check(hipLaunchKernel(reinterpret_cast<void *>(empty_kernel), 1, 1, nullptr, 0,
                          static_cast<hipStream_t>(stream)));
}
#else
const Platform platform = {"cuda", with_version("CUB", CUB_VERSION), size_t{1} << 28};

/* Through the driver, as jitprim launches: <<< >>> would add the runtime's own cost. */
void launch_empty_kernel(void *stream)
{
    static cudaFunction_t kernel;
    if (!kernel)
        check(cudaGetFuncBySymbol(&kernel, reinterpret_cast<void *>(empty_kernel)));
    if (cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, static_cast<CUstream>(stream), nullptr, nullptr))
        check(cudaErrorLaunchFailure);
}
#endif

void copy(void *to, const void *from, size_t bytes)
{
    check(GPU(MemcpyAsync)(to, from, bytes, GPU(MemcpyDeviceToDevice), nullptr));
}

void fill(void *to, int byte, size_t bytes)
{
    check(GPU(Memset)(to, byte, bytes));
}

static __global__ void find_difference(const char *a, const char *b, size_t bytes, int *differs)
{
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < bytes; i += size_t{gridDim.x} * blockDim.x)
        if (a[i] != b[i])
            *differs = 1;
}

bool same_bytes(const void *a, const void *b, size_t bytes)
{
    static int *flag;
    int differs = 0;
    if (!flag)
        check(GPU(Malloc)(&flag, sizeof *flag));
    fill(flag, 0, sizeof *flag);
    find_difference<<<4096, 256>>>(static_cast<const char *>(a), static_cast<const char *>(b), bytes, flag);
    check(GPU(GetLastError)());
    check(GPU(Memcpy)(&differs, flag, sizeof differs, GPU(MemcpyDeviceToHost)));
    return !differs;
}

void synchronize()
{
    check(GPU(DeviceSynchronize)());
}

double device_microseconds(const std::function<void()> &work)
{
    static GPU(Event_t) start, stop;
    if (!start) {
        check(GPU(EventCreate)(&start));
        check(GPU(EventCreate)(&stop));
    }
    synchronize();
    check(GPU(EventRecord)(start, nullptr));
    work();
    check(GPU(EventRecord)(stop, nullptr));
    check(GPU(EventSynchronize)(stop));
    float milliseconds;
    check(GPU(EventElapsedTime)(&milliseconds, start, stop));
    return 1e3 * milliseconds;
}

void *create_stream()
{
    GPU(Stream_t) stream;
    check(GPU(StreamCreate)(&stream));
    return stream;
}

}
