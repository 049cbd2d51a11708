/* Sorts each tile of an array of structs, with one block for a tile. The kernel is written for any type and
 * order, and the call gives it both.
 *
 * usage: block_sort      Runs on $JITPRIM_DEVICE, and checks the result on the host. */
#include <jitprim.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 128, ITEMS = 5, TILE = THREADS * ITEMS, N = 10000 };

JP_STRUCT(particle, { int cell, id; });

static const char source[] = JP_SOURCE(void sort_tiles(T *all, size_t n, jp_op less) {
    size_t first = (size_t)blockIdx.x * JP_BLOCK_THREADS * ITEMS;
    unsigned valid = n - first < JP_BLOCK_THREADS * ITEMS ? n - first : JP_BLOCK_THREADS * ITEMS;
    T items[ITEMS];
    jp_block_load(JP_TRANSPOSE, all + first, items, valid);
    jp_block_sort(items, less, valid);
    jp_block_store(JP_TRANSPOSE, all + first, items, valid);
});

static void check(jp_status status)
{
    if (status != JP_OK) {
        fprintf(stderr, "block_sort: %s\n", jp_last_error());
        exit(1);
    }
}

/* The block sort is stable, so a cell's particles stay in the order of their ids. */
static int by_cell_and_id(const void *left, const void *right)
{
    const particle *a = left, *b = right;
    return a->cell != b->cell ? a->cell - b->cell : a->id - b->id;
}

int main(void)
{
    static particle particles[N], sorted[N];
    for (int i = 0; i < N; i++)
        particles[i] = (particle){i * i % 97, i};
    size_t n = N;

    jp_context *ctx;
    void *memory;
    check(jp_context_create(&ctx, NULL));
    check(jp_malloc(ctx, &memory, sizeof particles));
    check(jp_upload(ctx, memory, particles, sizeof particles));

    jp_definition definitions[] = {{.name = "T", .type = &particle_type}, {.name = "ITEMS", .value = ITEMS}};
    jp_kernel kernel = {.name = "sort_tiles",
                        .source = source,
                        .block = {.x = THREADS},
                        .definitions = definitions,
                        .definition_count = 2};
    const jp_type *operands[] = {&particle_type, &particle_type};
    jp_argument arguments[] = {jp_pointer(memory, &particle_type), jp_value(&n, JP_U64),
                               jp_operator(jp_expr("a.cell < b.cell"), JP_BOOL, operands, 2)};
    check(jp_launch(ctx, &kernel, (jp_dim){.x = (N + TILE - 1) / TILE}, arguments, 3));

    check(jp_download(ctx, sorted, memory, sizeof sorted));
    for (size_t first = 0; first < n; first += TILE)
        qsort(particles + first, n - first < TILE ? n - first : TILE, sizeof *particles, by_cell_and_id);
    bool right = memcmp(sorted, particles, sizeof sorted) == 0;
    printf("%d particles in tiles of %d on %s: %s qsort\n", N, TILE, jp_device_name(ctx),
           right ? "the same as" : "not the same as");
    check(jp_free(ctx, memory));
    jp_context_destroy(ctx);
    return !right;
}
