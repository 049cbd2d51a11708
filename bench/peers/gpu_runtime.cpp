#include "bench/peers/gpu.h"
#include "bench/peers/runtime.h"

#ifndef __HIP__
#include <cuda.h>
#endif

namespace peer
{

static __global__ void empty_kernel() {}

#ifdef __HIP__
const Platform platform = {"hip", "rocPRIM", size_t{1} << 28};

void launch_empty_kernel(void *stream)
{
    check(hipLaunchKernel(reinterpret_cast<void *>(empty_kernel), 1, 1, nullptr, 0,
                          static_cast<hipStream_t>(stream)));
}
#else
const Platform platform = {"cuda", "CUB", size_t{1} << 28};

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
