/* For t/command/record.sh: calls the algorithms with every kind of descriptor, on a "compile:" device.
 * format1.jsonl is a record of it, so calls may be added here, but not changed.
 *
 * Usage: every_descriptor [ROUNDS], each in a new context */
#include <jitprim.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1000 };

static jp_context *ctx;

static void must(jp_status status)
{
    if (status) {
        printf("%s: %s\n", jp_status_name(status), jp_last_error());
        exit(1);
    }
}

static void *memory(void)
{
    void *device;
    must(jp_malloc(ctx, &device, 1 << 20));
    return device;
}

#define ARRAY(type) jp_array(memory(), type)
#define OF(name) ARRAY(JP_##name)
#define VIEWS(...) ((const jp_view[]){__VA_ARGS__})
#define TYPES(...) ((const jp_type *const[]){__VA_ARGS__, NULL})

JP_STRUCT(point, { float x, y; });
static const jp_type *const points[] = {&point_type, NULL};
JP_STRUCT_USING(edge, points, { point from, to; });
static const jp_type *const shapes[] = {&edge_type, &point_type, NULL};
JP_STRUCT_USING(scene, shapes, {
    edge axis;
    point origin;
});

static void descriptors(void)
{
    const jp_type *numbers[] = {JP_BOOL, JP_I8,  JP_I16,  JP_I32, JP_I64,  JP_I128, JP_U8,  JP_U16,
                                JP_U32,  JP_U64, JP_U128, JP_F16, JP_BF16, JP_F32,  JP_F64, JP_POINTER};
    jp_view fields[16];
    for (size_t i = 0; i < 16; i++)
        fields[i] = ARRAY(numbers[i]);
    must(jp_transform(ctx, jp_zip(fields, 16, NULL), OF(U8), N, jp_expr("a.f6")));

    const jp_op ops[] = {JP_SUM, JP_PRODUCT, JP_MINUS,     JP_MIN,  JP_MAX,     JP_AND,         JP_OR,
                         JP_XOR, JP_EQUAL,   JP_NOT_EQUAL, JP_LESS, JP_GREATER, jp_not(JP_LESS)};
    for (size_t i = 0; i < sizeof ops / sizeof *ops; i++)
        fields[i] = jp_map_n(VIEWS(OF(I32), jp_counting(7, JP_I32)), 2, ops[i], JP_I32);
    must(jp_transform_n(ctx, fields, sizeof ops / sizeof *ops, OF(I32), N, JP_SUM));

    jp_type indexed = jp_indexed_type(JP_F32);
    must(jp_reduce(ctx, jp_indexed(OF(F32)), ARRAY(&indexed), N, JP_ARG_MIN, JP_NONE));
    must(jp_reduce(ctx, jp_indexed(OF(F32)), ARRAY(&indexed), N, JP_ARG_MAX, ARRAY(&indexed)));

    float sum;
    must(jp_reduce(ctx, jp_reverse(jp_strided(memory(), JP_F32, 12), N),
                   jp_reverse(jp_result(&sum, JP_F32), 1), N, JP_DEFAULT,
                   jp_reverse(jp_constant(&(float){2.5f}, JP_F32), 5)));
    must(jp_copy(ctx, jp_permute(jp_map(OF(I64), JP_IDENTITY, JP_I16), OF(U32)),
                 jp_map_output(jp_permute(OF(F64), OF(I8)), jp_expr("a / 3.0"), JP_I16), N));
    must(jp_segmented_reduce(ctx, jp_transpose(OF(F32), N / 2, 2), OF(F32), N, jp_fixed(N / 2, 2), JP_SUM,
                             JP_NONE));
    must(jp_copy(ctx, jp_zip(VIEWS(OF(F32), OF(F32)), 2, &point_type),
                 jp_zip(VIEWS(OF(F32), jp_discard(JP_F32)), 2, &point_type), N));

    jp_op shifted = jp_function("shifted", "\xEF\xBB\xBF// \"caf\xC3\xA9\" \\ \xF0\x9F\x8D\xB5\r\n"
                                           "point shifted(point p, scene s)\r\n{\n\treturn s.origin;\f\n}");
    must(jp_transform(ctx, ARRAY(&point_type), ARRAY(&point_type), N,
                      jp_bind(shifted, &(scene){0}, &scene_type)));
    must(jp_transform(ctx, OF(U8), OF(F32), N,
                      jp_bind_array(jp_using(jp_expr("s[a] * sizeof(edge) /* caf\xE9 */"), TYPES(&edge_type)),
                                    memory(), JP_F32)));
    must(jp_transform(ctx, OF(U8), OF(U8), N, jp_expr("a /* \xED\xA0\x80 \xC0\x80 */")));
}

static void accumulating(void)
{
    jp_op join = jp_expr("a > b ? a : b");
    must(jp_adjacent_difference(ctx, OF(I32), OF(I32), N, JP_DEFAULT));
    must(jp_adjacent_difference_right(ctx, OF(I32), OF(I64), N, join));
    must(jp_inclusive_scan(ctx, OF(U8), OF(U32), N, JP_SUM, JP_NONE));
    must(jp_exclusive_scan(ctx, OF(F32), OF(F32), N, join, OF(F32)));
    must(jp_segmented_reduce(ctx, OF(F32), OF(F64), N, jp_offsets(OF(I32), 9), JP_SUM, JP_NONE));
    must(jp_segmented_reduce(ctx, OF(F32), OF(F64), N, jp_fixed(10, 9), JP_SUM, OF(F64)));
    must(
        jp_segmented_inclusive_scan(ctx, OF(I32), OF(I32), N, jp_ranges(OF(I32), OF(U64), 9), join, JP_NONE));
    must(jp_segmented_exclusive_scan(ctx, OF(I32), OF(I32), N, jp_head_flags(OF(U8)), JP_SUM, JP_NONE));
    must(jp_reduce_by_key(ctx, OF(U8), OF(F32), OF(U16), OF(F64), OF(U32), N, JP_MAX, JP_EQUAL));
    must(jp_inclusive_scan_by_key(ctx, OF(U8), OF(I32), OF(I64), N, JP_SUM, jp_expr("a / 2 == b / 2"),
                                  JP_NONE));
    must(jp_exclusive_scan_by_key(ctx, OF(U8), OF(I32), OF(I64), N, join, JP_DEFAULT, OF(I64)));
}

static void selecting(void)
{
    jp_op odd = jp_expr("a & 1");
    must(jp_unique(ctx, OF(U8), OF(U16), OF(U32), N, JP_EQUAL));
    must(jp_unique_by_key(ctx, OF(U8), OF(F32), OF(U16), OF(F64), OF(U32), N, JP_EQUAL));
    must(jp_run_length_encode(ctx, OF(U8), OF(U16), OF(U32), OF(U64), N, JP_DEFAULT));
    must(jp_non_trivial_runs(ctx, OF(U8), OF(U16), OF(U32), OF(U64), N, JP_DEFAULT));
    must(jp_select(ctx, OF(U8), OF(U16), OF(U32), N, jp_not(odd)));
    must(jp_select_flagged(ctx, OF(U8), OF(BOOL), OF(U16), OF(U32), N));
    must(jp_partition(ctx, OF(U8), OF(U16), OF(U32), N, odd));
    must(jp_partition_flagged(ctx, OF(U8), OF(BOOL), OF(U16), OF(U32), N));
    must(jp_partition_two_way(ctx, OF(U8), OF(U16), OF(I32), OF(U32), N, odd));
    must(jp_partition_two_way_flagged(ctx, OF(U8), OF(BOOL), OF(U16), OF(I32), OF(U32), N));
    must(jp_partition_three_way(ctx, OF(U8), OF(U16), OF(I32), OF(I64), OF(U32), OF(U64), N, odd,
                                jp_expr("a > 9")));
}

static void sorting(void)
{
    jp_op left = jp_expr("a.x < b.x");
    jp_radix_options bits = {.descending = true, .begin_bit = 4, .end_bit = 20};
    jp_radix_options by_fields = {.fields = (const jp_op[]){jp_expr("a.y"), jp_expr("(int)a.x")},
                                  .field_types = TYPES(JP_F32, JP_I32),
                                  .field_count = 2};
    must(jp_sort(ctx, ARRAY(&point_type), ARRAY(&point_type), N, left));
    must(jp_sort_pairs(ctx, OF(U32), OF(F32), OF(U32), OF(F64), N, JP_GREATER));
    must(jp_segmented_sort(ctx, OF(F32), JP_NONE, OF(F32), JP_NONE, N, jp_offsets(OF(U32), 9), JP_LESS));
    must(jp_radix_sort(ctx, OF(U32), JP_NONE, OF(U32), JP_NONE, N, &bits));
    must(jp_radix_sort(ctx, ARRAY(&point_type), OF(U8), ARRAY(&point_type), OF(U8), N, &by_fields));
    must(jp_segmented_radix_sort(ctx, OF(I16), OF(U8), OF(I16), OF(U8), N, jp_fixed(10, 9), NULL));
    must(jp_radix_sort_buffers(ctx, VIEWS(OF(U32), OF(U32)), NULL, &(int){0}, N, &bits));
    must(jp_radix_sort_buffers(ctx, VIEWS(OF(U8), jp_strided(memory(), JP_U8, 2)), VIEWS(OF(F32), OF(F32)),
                               &(int){1}, N, NULL));
    must(jp_merge(ctx, OF(U8), OF(U16), OF(U32), N, 7, JP_LESS));
    must(jp_merge_pairs(ctx, OF(U8), OF(F32), OF(U16), OF(F16), OF(U32), OF(F64), N, 7, JP_GREATER));
    must(jp_merge_in_place(ctx, ARRAY(&point_type), N, 7, left));
}

static void finding(void)
{
    jp_op near = jp_expr("a - b < 3");
    must(jp_nth_element(ctx, OF(F32), OF(F32), N, 500, JP_LESS));
    must(jp_partial_sort(ctx, OF(I32), OF(I32), N, 30, near));
    must(jp_topk(ctx, OF(F32), OF(U32), OF(F32), OF(U32), N, 30, JP_GREATER));
    must(jp_segmented_topk(ctx, OF(F32), JP_NONE, OF(F32), JP_NONE, N, 3, jp_fixed(10, 9), JP_LESS));
    must(jp_lower_bound(ctx, OF(I32), OF(I16), OF(U32), N, 7, JP_LESS));
    must(jp_upper_bound(ctx, OF(I32), OF(I16), OF(U32), N, 7, near));
    must(jp_binary_search(ctx, OF(I32), OF(I16), OF(BOOL), N, 7, JP_DEFAULT));
    must(jp_find_if(ctx, OF(I32), OF(U32), N, jp_expr("a > 3")));
    must(jp_adjacent_find(ctx, OF(I32), OF(U32), N, near));
    must(jp_find_first_of(ctx, OF(I32), OF(I16), OF(U32), N, 7, JP_EQUAL));
    must(jp_search(ctx, OF(I32), OF(I16), OF(U32), N, 7, near));
    must(jp_find_end(ctx, OF(I32), OF(I16), OF(U32), N, 7, near));
    must(jp_search_n(ctx, OF(I32), jp_constant(&(int){4}, JP_I32), OF(U32), N, 3, JP_DEFAULT));
}

static void binning(void)
{
    jp_view lower = jp_constant(&(float){-9}, JP_F32), upper = jp_constant(&(float){-1}, JP_F32);
    jp_image image = {.width = 30, .height = 20, .channels = 4, .row_stride = 128};
    const size_t bins[] = {256, 7};
    must(jp_histogram_even(ctx, OF(F32), OF(U32), N, 100, lower, upper));
    must(jp_histogram_range(ctx, OF(U16), OF(U64), N, 100, jp_reverse(OF(I32), 101)));
    must(jp_multi_histogram_even(ctx, OF(U8), VIEWS(OF(U32), OF(U16)), 2, &image, bins,
                                 VIEWS(lower, jp_counting(3, JP_I32)), VIEWS(upper, jp_counting(9, JP_I32))));
    must(jp_multi_histogram_range(ctx, OF(U8), VIEWS(OF(U32), OF(U16)), 2, &image, bins,
                                  VIEWS(OF(F32), OF(I32))));
    must(jp_batch_memcpy(ctx, OF(POINTER), OF(POINTER), OF(U32), N));
    must(jp_batch_copy(ctx, OF(U16), OF(POINTER), OF(U32), N, JP_U64, jp_expr("a + b")));
    must(jp_batch_copy(ctx, OF(POINTER), OF(POINTER), OF(U32), N, &edge_type, JP_DEFAULT));
}

static void own_kernels(void)
{
    jp_definition definitions[] = {{"T", &point_type, 0}, {"LEAST", NULL, INT64_MIN}, {"ROWS", NULL, 4}};
    jp_kernel kernel = {.name = "fill",
                        .source =
                            "void fill(T *to, T item, jp_view in, jp_view out, jp_op f) { *to = item; }",
                        .block = {64, 2, 0},
                        .definitions = definitions,
                        .definition_count = 3};
    jp_argument arguments[] = {jp_pointer(memory(), &point_type), jp_value(&(point){1, 2}, &point_type),
                               jp_input(jp_indexed(OF(U8)), N), jp_output(OF(F32), N),
                               jp_operator(jp_expr("a * b"), JP_F64, TYPES(JP_F32, JP_I32), 2)};
    must(jp_launch(ctx, &kernel, (jp_dim){5, 3, 2}, arguments, 5));
    kernel = (jp_kernel){.name = "idle", .source = "void idle() {}", .block = {1, 1, 32}, .cplusplus = true};
    must(jp_launch(ctx, &kernel, (jp_dim){1, 0, 0}, NULL, 0));
}

static void borrowed_and_counted(void)
{
    jp_view fields[16], count = OF(U16);
    for (size_t i = 0; i < 16; i++)
        fields[i] = jp_strided(memory(), JP_F16, 6);
    jp_view wide = jp_zip(fields, 16, NULL), borrowed = jp_borrow(&wide);
    jp_view sums = jp_map_n(VIEWS(borrowed, jp_borrow(&borrowed)), 2, jp_expr("a.f0 + b.f15"), JP_F32);
    must(jp_reduce(ctx, jp_zip(VIEWS(jp_counted(sums, jp_borrow(&count)), OF(U8)), 2, NULL),
                   jp_zip(VIEWS(OF(F32), OF(U32)), 2, NULL), N, JP_SUM, jp_borrow(&JP_NONE)));
    must(jp_select(ctx, jp_permute(OF(F32), jp_counted(OF(U32), count)), jp_counted(OF(F32), count), count, N,
                   jp_expr("a > 0")));

    jp_view halved = jp_map(count, jp_expr("a / 2"), JP_I32);
    jp_segments kinds[] = {jp_offsets(OF(I32), 9), jp_ranges(OF(I32), OF(U8), 9), jp_fixed(10, 9)};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        must(jp_segmented_reduce(ctx, jp_counted(OF(F32), count), OF(F32), N,
                                 jp_counted_segments(kinds[i], halved), JP_SUM, JP_NONE));
}

static void configured(void)
{
    must(jp_set_config(ctx, "scan", "block_size", 192));
    must(jp_set_config(ctx, "scan", "items_per_thread", 8));
    must(jp_inclusive_scan(ctx, OF(U16), OF(U16), N, JP_SUM, JP_NONE));
    must(jp_set_deterministic(ctx, true));
    must(jp_reduce(ctx, OF(F64), OF(F64), N, JP_PRODUCT, JP_NONE));
}

int main(int argc, char **argv)
{
    for (long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1; rounds > 0; rounds--) {
        must(jp_context_create(&ctx, NULL));
        descriptors();
        accumulating();
        selecting();
        sorting();
        finding();
        binning();
        own_kernels();
        borrowed_and_counted();
        configured();
        printf("%d compiled\n", (int)jp_count(ctx, JP_COUNT_COMPILES));
        jp_context_destroy(ctx);
    }
    return 0;
}
