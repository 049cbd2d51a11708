/* For harness/vendors.sh: compiles the kernel templates that hold structs, on the default device.
 *
 * Usage: struct_kernels TYPE, by its name below; or struct_kernels uneven */
#include <jitprim.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

JP_STRUCT(three_floats, { float key, y, z; });
JP_STRUCT(two_longs, { uint64_t key, load; });
JP_STRUCT(with_array, {
    int key;
    int rest[3];
});
JP_STRUCT(three_shorts, { short key, y, z; });
JP_STRUCT(tagged, {
    int key;
    char tag;
});
JP_STRUCT(gapped, {
    char key;
    int64_t load;
});

#define KEYLESS "max(a.key, b.key) != a.key" /* a.key < b.key, for the merge sort */

static const size_t n = 1 << 24;

static void must(jp_status status)
{
    if (status) {
        puts(jp_last_error());
        exit(1);
    }
}

static void compile_all(jp_context *ctx, const jp_type *type)
{
    jp_view items = jp_array(NULL, type), numbers = jp_array(NULL, JP_U32);
    jp_segments segments = jp_offsets(numbers, 1000);
    jp_op less = jp_expr(KEYLESS), equal = jp_expr("a.key == b.key"), keep = jp_expr("a.key > 3"),
          add = jp_expr("(a.key += b.key, a)");
    must(jp_copy(ctx, items, items, n));
    must(jp_adjacent_difference(ctx, items, items, n, add));
    must(jp_reduce(ctx, items, items, n, add, items));
    must(jp_exclusive_scan(ctx, items, items, n, add, items));
    must(jp_segmented_inclusive_scan(ctx, items, items, n, segments, add, JP_NONE));
    must(jp_reduce_by_key(ctx, items, items, items, items, numbers, n, add, equal));
    must(jp_run_length_encode(ctx, items, items, numbers, numbers, n, equal));
    must(jp_partition(ctx, items, items, numbers, n, keep));
    must(jp_sort_pairs(ctx, numbers, items, numbers, items, n, JP_LESS));
    must(jp_sort_pairs(ctx, items, numbers, items, numbers, n, less));
    must(jp_sort(ctx, items, items, n, jp_expr("a.key < b.key")));
    must(jp_segmented_sort(ctx, items, JP_NONE, items, JP_NONE, n, segments, less));
    must(jp_merge_in_place(ctx, items, n, n, less));
    must(jp_partial_sort(ctx, items, items, n, n / 100, less));
    must(jp_segmented_topk(ctx, items, JP_NONE, items, JP_NONE, n, 8, segments, less));
    must(jp_lower_bound(ctx, items, items, numbers, n, n, less));
    must(jp_search(ctx, items, items, numbers, n, 9, equal));
}

/* Items that are not whole words, or have padding in them or beside them. Each call copies them in a way of
 * its own. */
static void compile_uneven(jp_context *ctx)
{
    jp_view shorts = jp_array(NULL, &three_shorts_type), tags = jp_array(NULL, &tagged_type),
            gaps = jp_array(NULL, &gapped_type), bytes = jp_array(NULL, JP_U8),
            numbers = jp_array(NULL, JP_U32);
    jp_op less = jp_expr(KEYLESS), add = jp_expr("(a.key += b.key, a)");
    must(jp_sort(ctx, shorts, shorts, n, less));
    must(jp_segmented_inclusive_scan(ctx, shorts, shorts, n, jp_offsets(numbers, 1000), add, JP_NONE));
    must(jp_reduce_by_key(ctx, numbers, bytes, numbers, bytes, numbers, n, JP_SUM, JP_EQUAL));
    must(jp_merge_pairs(ctx, tags, numbers, tags, numbers, tags, numbers, n, n, less));
    must(jp_nth_element(ctx, tags, tags, n, n / 2, less));
    must(jp_nth_element(ctx, gaps, gaps, n, n / 2, less));
}

int main(int argc, char **argv)
{
    const jp_type *const types[] = {&three_floats_type, &two_longs_type, &with_array_type, NULL};
    const jp_type *const *type = types;
    while (argc == 2 && *type && strcmp((*type)->name, argv[1]) != 0)
        type++;
    if (argc != 2 || (!*type && strcmp(argv[1], "uneven") != 0)) {
        puts("usage: struct_kernels TYPE|uneven");
        return 2;
    }
    jp_context *ctx;
    must(jp_context_create(&ctx, NULL));
    must(jp_set_reserving(ctx, true));
    if (*type)
        compile_all(ctx, *type);
    else
        compile_uneven(ctx);
    jp_context_destroy(ctx);
    return 0;
}
