#include <cstring>
#include <stdexcept>

#include "bench/peers/runtime.h"

namespace peer
{

const Platform platform = {"cpu", "qsort and plain loops on one thread, unless a row names another",
                           size_t{1} << 24};

void copy(void *to, const void *from, size_t bytes)
{
    memcpy(to, from, bytes);
}

void fill(void *to, int byte, size_t bytes)
{
    memset(to, byte, bytes);
}

bool same_bytes(const void *a, const void *b, size_t bytes)
{
    return memcmp(a, b, bytes) == 0;
}

/* On the CPU, jitprim too has finished a call's work when it returns. */
void synchronize() {}

double device_microseconds(const std::function<void()> &work)
{
    return host_microseconds(work);
}

void *create_stream()
{
    throw std::runtime_error("the CPU has no streams");
}

void launch_empty_kernel(void *)
{
    throw std::runtime_error("the CPU has no launches");
}

}
