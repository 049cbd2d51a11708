/* Kernels on the toolkit, in C. peers/block_kernels.h has the same on CUB and rocPRIM. */
#ifndef BENCH_BLOCK_KERNELS_H
#define BENCH_BLOCK_KERNELS_H

#include <jitprim.h>

enum { BLOCK_THREADS = 256, BLOCK_ITEMS = 8 };

/* `name` is block_transpose, block_reduce, block_scan or block_sort. */
static inline jp_status launch_block_kernel(jp_context *ctx, const char *name, const uint32_t *in,
                                            uint32_t *out, uint32_t tiles)
{
    static const char source[] = JP_SOURCE(
        static size_t first(void) { return (size_t)blockIdx.x * JP_BLOCK_THREADS * ITEMS; }

        void block_transpose(const uint32_t *in, uint32_t *out) {
            uint32_t items[ITEMS];
            jp_block_load(JP_TRANSPOSE, in + first(), items);
            jp_block_store(JP_STRIPED, out + first(), items);
        }

        void block_reduce(const uint32_t *in, uint32_t *out) {
            uint32_t items[ITEMS];
            jp_block_load(JP_VECTORIZE, in + first(), items);
            uint32_t total = jp_block_reduce(items, JP_SUM);
            if (threadIdx.x == 0)
                out[blockIdx.x] = total;
        }

        void block_scan(const uint32_t *in, uint32_t *out) {
            uint32_t items[ITEMS];
            jp_block_load(JP_WARP_TRANSPOSE, in + first(), items);
            jp_block_exclusive_scan(items, 0, JP_SUM);
            jp_block_store(JP_WARP_TRANSPOSE, out + first(), items);
        }

        void block_sort(const uint32_t *in, uint32_t *out) {
            uint32_t items[ITEMS];
            jp_block_load(JP_WARP_TRANSPOSE, in + first(), items);
            jp_block_radix_sort(items);
            jp_block_store(JP_WARP_TRANSPOSE, out + first(), items);
        });
    static const jp_definition items = {"ITEMS", NULL, BLOCK_ITEMS};
    const jp_kernel kernel = {name, source, {BLOCK_THREADS, 1, 1}, &items, 1, false, {0}};
    const jp_argument arguments[] = {jp_pointer(in, JP_U32), jp_pointer(out, JP_U32)};
    const jp_dim grid = {tiles, 1, 1};
    return jp_launch(ctx, &kernel, grid, arguments, 2);
}

#endif
