// From a sample to its bin. All threads call prepare, and after a barrier each makes a finder of its own.
// `Levels` is a list of lower and upper, or of the edges alone.
#pragma once

#include "../thread/even_bins.h"
#include "../thread/list.h"

namespace jp
{
template <class Levels> using level_of = item_of<decltype(listed<0>(*(Levels *)nullptr))>;

// Thread `Maker` does the divisions.
template <class Levels, unsigned Maker> struct even_finder : even_bins<level_of<Levels>> {
    using storage = even_bins<level_of<Levels>>;

    JP_DEVICE static void prepare(storage &memory, const Levels &levels, u64 bins)
    {
        if (thread_in_block() == Maker)
            memory = storage(load(listed<0>(levels), 0), load(listed<1>(levels), 0), bins);
    }

    JP_DEVICE even_finder(const storage &memory, const Levels &, u64) : storage(memory) {}
};

// A binary search, whose first steps are in shared memory. They lie there as a heap does: in sorted order,
// the edges that one step reads would all share a bank. Edges in any order give a bin that exists.
template <class Levels, unsigned Threads, unsigned Bytes> class edge_finder
{
    using T = level_of<Levels>;
    static constexpr unsigned most_nodes = 256,
                              nodes = Bytes / sizeof(T) < most_nodes ? Bytes / sizeof(T) : most_nodes;
    static_assert(nodes > 0 && (nodes & (nodes - 1)) == 0);

    const T *heap;
    Levels levels;
    T lower, upper;
    u64 bins;
    unsigned later_steps;

    JP_DEVICE T edge(u64 i) const { return load(listed<0>(levels), i); }
    JP_DEVICE static unsigned log2(u64 number) { return 63 - leading_zeros(number); }
    JP_DEVICE static unsigned steps_after_heap(u64 bins) { return log2((2 * bins - 1) / nodes | 1); }

public:
    struct storage {
        T heap[nodes];
    };

    JP_DEVICE static void prepare(storage &memory, const Levels &levels, u64 bins)
    {
        for (unsigned node = 1 + thread_in_block(); node < nodes; node += Threads) {
            u64 i = u64((2 * node + 1) * (nodes / 2 >> log2(node)) - nodes) << steps_after_heap(bins);
            memory.heap[node] = load(listed<0>(levels), i < bins ? i : bins);
        }
    }

    JP_DEVICE edge_finder(const storage &memory, const Levels &levels, u64 bins)
        : heap(memory.heap), levels(levels), lower(edge(0)), upper(edge(bins)), bins(bins),
          later_steps(steps_after_heap(bins))
    {
    }

    template <class Bin> JP_DEVICE bool find(T sample, Bin &bin) const
    {
        unsigned node = 1;
        JP_UNROLL
        for (unsigned width = 1; width < nodes; width *= 2)
            node = 2 * node + (heap[node] <= sample);
        bin = Bin(node - nodes) << later_steps;
        JP_ROLLED
        for (Bin step = Bin(1) << later_steps >> 1; step > 0; step >>= 1)
            if (bin + step < Bin(bins) && edge(bin + step) <= sample)
                bin += step;
        return sample >= lower && sample < upper;
    }
};
}
