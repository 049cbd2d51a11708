/* What the benchmark needs of a device, without going through jitprim. */
#ifndef BENCH_PEERS_RUNTIME_H
#define BENCH_PEERS_RUNTIME_H

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>

namespace peer
{

struct Platform {
    const char *device; /* as jp_context_create names it */
    std::string peer;
    size_t default_n;
};
extern const Platform platform;

/* Without data, an algorithm that needs scratch only sets the bytes that it needs. */
struct Scratch {
    void *data = nullptr;
    size_t bytes = 0;
};

void copy(void *to, const void *from, size_t bytes);
void fill(void *to, int byte, size_t bytes);
bool same_bytes(const void *a, const void *b, size_t bytes);
void synchronize();
/* The time that the device takes over what `work` queues on the default stream. */
double device_microseconds(const std::function<void()> &work);

void *create_stream();
void launch_empty_kernel(void *stream);

inline double host_microseconds(const std::function<void()> &work)
{
    auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

}

#endif
