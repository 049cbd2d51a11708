#ifndef BENCH_PEERS_HISTOGRAM_H
#define BENCH_PEERS_HISTOGRAM_H

#include <cstdint>

#include "bench/peers/peer.h"

/* `colours` counts each value of the first three bytes of each pixel's four. */

#if PEER_IS_ROCPRIM
#include <rocprim/device/device_histogram.hpp>

namespace peer
{

template <class T, class Level>
void histogram_even(Scratch &s, T *in, uint32_t *out, unsigned n, unsigned bins, Level upper)
{
    check(rocprim::histogram_even(s.data, s.bytes, in, n, out, bins + 1, Level{0}, upper));
}

template <class T> void histogram_range(Scratch &s, T *in, uint32_t *out, unsigned n, unsigned bins, T *edges)
{
    check(rocprim::histogram_range(s.data, s.bytes, in, n, out, bins + 1, edges));
}

inline void colours(Scratch &s, uint8_t *in, uint32_t *out, unsigned width, unsigned height, size_t stride)
{
    uint32_t *outs[] = {out, out + 256, out + 512};
    unsigned levels[] = {257, 257, 257};
    int lower[] = {0, 0, 0}, upper[] = {256, 256, 256};
    check(rocprim::multi_histogram_even<4, 3>(s.data, s.bytes, in, width, height, stride, outs, levels, lower,
                                              upper));
}

}
#elif PEER_IS_CUB
#include <cub/device/device_histogram.cuh>

namespace peer
{

template <class T, class Level>
void histogram_even(Scratch &s, T *in, uint32_t *out, int n, int bins, Level upper)
{
    check(cub::DeviceHistogram::HistogramEven(s.data, s.bytes, in, out, bins + 1, Level{0}, upper, n));
}

template <class T> void histogram_range(Scratch &s, T *in, uint32_t *out, int n, int bins, T *edges)
{
    check(cub::DeviceHistogram::HistogramRange(s.data, s.bytes, in, out, bins + 1, edges, n));
}

inline void colours(Scratch &s, uint8_t *in, uint32_t *out, int width, int height, size_t stride)
{
    cuda::std::array<uint32_t *, 3> outs = {out, out + 256, out + 512};
    cuda::std::array<int, 3> levels = {257, 257, 257}, lower = {0, 0, 0}, upper = {256, 256, 256};
    check(cub::DeviceHistogram::MultiHistogramEven<4, 3>(s.data, s.bytes, in, outs, levels, lower, upper,
                                                         width, height, stride));
}

}
#else
#include <algorithm>

namespace peer
{

template <class T, class Level>
void histogram_even(Scratch &, T *in, uint32_t *out, int n, int bins, Level upper)
{
    std::fill_n(out, bins, 0);
    double scale = static_cast<double>(bins) / upper;
    for (int i = 0; i < n; i++)
        if (Level sample = in[i]; sample >= 0 && sample < upper)
            out[static_cast<int>(sample * scale)]++;
}

template <class T> void histogram_range(Scratch &, T *in, uint32_t *out, int n, int bins, T *edges)
{
    std::fill_n(out, bins, 0);
    for (int i = 0; i < n; i++)
        if (in[i] >= edges[0] && in[i] < edges[bins])
            out[std::upper_bound(edges, edges + bins, in[i]) - edges - 1]++;
}

inline void colours(Scratch &, const uint8_t *in, uint32_t *out, int width, int height, size_t stride)
{
    std::fill_n(out, 3 * 256, 0);
    for (int y = 0; y < height; y++, in += stride)
        for (int x = 0; x < width; x++)
            for (int c = 0; c < 3; c++)
                out[256 * c + in[4 * x + c]]++;
}

}
#endif

#endif
