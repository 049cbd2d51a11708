/* CUDA's and HIP's runtimes differ by a prefix. */
#ifndef BENCH_PEERS_GPU_H
#define BENCH_PEERS_GPU_H

#include <stdexcept>
#include <string>

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#else
#include <cuda_runtime.h>
#define GPU(name) cuda##name
#endif

#define HOST_DEVICE __host__ __device__

namespace peer
{

inline void check(GPU(Error_t) error)
{
    if (error != GPU(Success))
        throw std::runtime_error(std::string("the peer failed: ") + GPU(GetErrorString)(error));
}

}

#endif
