/* The CPU has no peer with block primitives. */
#include "bench/operands.h"

#if PEER_IS_CUB || PEER_IS_ROCPRIM
#include "bench/block_kernels.h"
#include "bench/peers/block_kernels.h"
#include "bench/trial.h"

static void compare(Trial &t, const char *name, void (*peers)(unsigned *, unsigned *), size_t outputs_of_tile)
{
    constexpr size_t tile_items = size_t{BLOCK_THREADS} * BLOCK_ITEMS;
    size_t tiles = (t.n + tile_items - 1) / tile_items;
    uint32_t *in =
        t.input(tiles * tile_items, [&](size_t) { return static_cast<uint32_t>(t.random_bits()); });
    Output<uint32_t> out = t.output<uint32_t>(tiles * (outputs_of_tile ? outputs_of_tile : tile_items));
    t.ours = [=, &t] { return launch_block_kernel(t.ctx, name, in, out.ours, tiles); };
    t.theirs = [=](peer::Scratch &) { peers<<<tiles, BLOCK_THREADS>>>(in, out.theirs); };
}

#define KERNEL(name, outputs_of_tile) \
    [](Trial &t) { compare(t, #name, peer::name<BLOCK_THREADS, BLOCK_ITEMS>, outputs_of_tile); }

static const Family family({
    {"own kernel: block load and store", KERNEL(block_transpose, 0)},
    {"own kernel: block reduce", KERNEL(block_reduce, 1)},
    {"own kernel: block scan", KERNEL(block_scan, 0)},
    {"own kernel: block radix sort", KERNEL(block_sort, 0)},
});
#endif
