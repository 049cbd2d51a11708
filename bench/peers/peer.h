/* Which peer this compiler builds: rocPRIM, CUB, or on the CPU what a C programmer would write. A family's
 * header gives the same functions for each. Counts are at least 1, and are int, for which CUB has its fastest
 * kernels. */
#ifndef BENCH_PEERS_PEER_H
#define BENCH_PEERS_PEER_H

#include <cstdint>

#include "bench/peers/runtime.h"

#if defined(__HIP__)
#define PEER_IS_ROCPRIM 1
#include <iostream> /* rocPRIM uses it without including it */

#include "bench/peers/gpu.h"

#include <rocprim/functional.hpp>
namespace peer
{
namespace functors = rocprim;
}
#elif defined(__CUDACC__)
#define PEER_IS_CUB 1
#include "bench/peers/gpu.h"

#include <cuda/std/functional>
namespace peer
{
namespace functors = cuda::std;
}
#else
#define PEER_IS_LOOPS 1
#define HOST_DEVICE
namespace peer
{
namespace functors = std;
}
#endif

namespace peer
{

/* The peers recognise their own, and tune for them. */
using Sum = functors::plus<>;
using Minus = functors::minus<>;

}

#endif
