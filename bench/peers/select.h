#ifndef BENCH_PEERS_SELECT_H
#define BENCH_PEERS_SELECT_H

#include "bench/peers/peer.h"

#if PEER_IS_ROCPRIM
#include <rocprim/device/device_partition.hpp>
#include <rocprim/device/device_select.hpp>

namespace peer
{

template <class T, class F> void select(Scratch &s, T *in, T *out, int *count, int n, F keep)
{
    check(rocprim::select(s.data, s.bytes, in, out, count, n, keep));
}

template <class T> void select_flagged(Scratch &s, T *in, uint8_t *flags, T *out, int *count, int n)
{
    check(rocprim::select(s.data, s.bytes, in, flags, out, count, n));
}

template <class T, class F> void partition(Scratch &s, T *in, T *out, int *count, int n, F keep)
{
    check(rocprim::partition(s.data, s.bytes, in, out, count, n, keep));
}

template <class T> void partition_flagged(Scratch &s, T *in, uint8_t *flags, T *out, int *count, int n)
{
    check(rocprim::partition(s.data, s.bytes, in, flags, out, count, n));
}

template <class T, class F, class G>
void partition_three_way(Scratch &s, T *in, T *out_first, T *out_second, T *out_rest, int *counts, int n,
                         F first, G second)
{
    check(rocprim::partition_three_way(s.data, s.bytes, in, out_first, out_second, out_rest, counts, n, first,
                                       second));
}

}
#elif PEER_IS_CUB
#include <cub/device/device_partition.cuh>
#include <cub/device/device_select.cuh>

namespace peer
{

template <class T, class F> void select(Scratch &s, T *in, T *out, int *count, int n, F keep)
{
    check(cub::DeviceSelect::If(s.data, s.bytes, in, out, count, n, keep));
}

template <class T> void select_flagged(Scratch &s, T *in, uint8_t *flags, T *out, int *count, int n)
{
    check(cub::DeviceSelect::Flagged(s.data, s.bytes, in, flags, out, count, n));
}

template <class T, class F> void partition(Scratch &s, T *in, T *out, int *count, int n, F keep)
{
    check(cub::DevicePartition::If(s.data, s.bytes, in, out, count, n, keep));
}

template <class T> void partition_flagged(Scratch &s, T *in, uint8_t *flags, T *out, int *count, int n)
{
    check(cub::DevicePartition::Flagged(s.data, s.bytes, in, flags, out, count, n));
}

template <class T, class F, class G>
void partition_three_way(Scratch &s, T *in, T *out_first, T *out_second, T *out_rest, int *counts, int n,
                         F first, G second)
{
    check(cub::DevicePartition::If(s.data, s.bytes, in, out_first, out_second, out_rest, counts, n, first,
                                   second));
}

}
#else

namespace peer
{

template <class T, class F> void select(Scratch &, T *in, T *out, int *count, int n, F keep)
{
    int kept = 0;
    for (int i = 0; i < n; i++)
        if (keep(in[i]))
            out[kept++] = in[i];
    *count = kept;
}

template <class T> void select_flagged(Scratch &, T *in, uint8_t *flags, T *out, int *count, int n)
{
    int kept = 0;
    for (int i = 0; i < n; i++)
        if (flags[i])
            out[kept++] = in[i];
    *count = kept;
}

template <class T, class F> void partition(Scratch &, T *in, T *out, int *count, int n, F keep)
{
    int kept = 0, rest = n;
    for (int i = 0; i < n; i++)
        out[keep(in[i]) ? kept++ : --rest] = in[i];
    *count = kept;
}

template <class T> void partition_flagged(Scratch &, T *in, uint8_t *flags, T *out, int *count, int n)
{
    int kept = 0, rest = n;
    for (int i = 0; i < n; i++)
        out[flags[i] ? kept++ : --rest] = in[i];
    *count = kept;
}

template <class T, class F, class G>
void partition_three_way(Scratch &, T *in, T *out_first, T *out_second, T *out_rest, int *counts, int n,
                         F first, G second)
{
    int firsts = 0, seconds = 0;
    for (int i = 0; i < n; i++)
        (first(in[i]) ? out_first[firsts++] : second(in[i]) ? out_second[seconds++] : *out_rest++) = in[i];
    counts[0] = firsts;
    counts[1] = seconds;
}

}
#endif

#endif
