/* For harness/vendors.sh: compiles the kernel templates that hold structs, on the default device.
 *
 * Usage: struct_kernels TYPE, by its name below */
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

static void must(jp_status status)
{
    if (status) {
        puts(jp_last_error());
        exit(1);
    }
}

static void compile_all(jp_context *ctx, const jp_type *type)
{
    const size_t n = 1 << 24;
    jp_view items = jp_array(NULL, type), numbers = jp_array(NULL, JP_U32);
    jp_segments segments = jp_offsets(numbers, 1000);
    jp_op less = jp_expr("a.key < b.key"), equal = jp_expr("a.key == b.key"), keep = jp_expr("a.key > 3"),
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
    must(jp_segmented_sort(ctx, items, JP_NONE, items, JP_NONE, n, segments, less));
    must(jp_merge_in_place(ctx, items, n, n, less));
    must(jp_partial_sort(ctx, items, items, n, n / 100, less));
    must(jp_segmented_topk(ctx, items, JP_NONE, items, JP_NONE, n, 8, segments, less));
    must(jp_lower_bound(ctx, items, items, numbers, n, n, less));
    must(jp_search(ctx, items, items, numbers, n, 9, equal));
}

int main(int argc, char **argv)
{
    const jp_type *const types[] = {&three_floats_type, &two_longs_type, &with_array_type, NULL};
    for (const jp_type *const *type = types; argc == 2 && *type; type++) {
        if (strcmp((*type)->name, argv[1]) != 0)
            continue;
        jp_context *ctx;
        must(jp_context_create(&ctx, NULL));
        must(jp_set_reserving(ctx, true));
        compile_all(ctx, *type);
        jp_context_destroy(ctx);
        return 0;
    }
    puts("usage: struct_kernels TYPE");
    return 2;
}
