/* Every view: read, written, nested, and fused into each kind of kernel. */
#include "t/harness/harness.h"

JP_STRUCT(particle, {
    double mass;
    int32_t charge;
    uint32_t id;
});

static jp_view member(jp_view particles, size_t offset, const jp_type *type)
{
    return jp_strided(address(particles) + offset, type, sizeof(particle));
}

TEST(strided_views_interleave, SPREAD)
{
    FOR_FEW_SIZES (n, sizeof(particle)) {
        particle *items = random_items(&particle_type, n);
        jp_view array = input(&particle_type, items, n);
        MUST(jp_copy(ctx, member(array, offsetof(particle, charge), JP_I32), member(array, 0, JP_F64), n));
        for (size_t i = 0; i < n; i++)
            items[i].mass = items[i].charge;
        EXPECT(array, items);
    }
}

TEST(a_stride_may_be_negative_or_zero, SPREAD)
{
    jp_view in = INPUT(JP_I16, int16_t, 1, 2, 3, 4, 5), out = output(JP_I16, 3);
    MUST(jp_copy(ctx, jp_strided(address(in) + 8, JP_I16, -4), jp_strided(address(out), JP_I16, 2), 3));
    EXPECT_ITEMS(out, int16_t, 5, 3, 1);
    MUST(jp_copy(ctx, jp_strided(address(in) + 2, JP_I16, 0), jp_strided(address(out), JP_I16, 2), 3));
    EXPECT_ITEMS(out, int16_t, 2, 2, 2);
    MUST(jp_copy(ctx, jp_strided(address(in), JP_I16, 2), jp_strided(address(out) + 4, JP_I16, -2), 3));
    EXPECT_ITEMS(out, int16_t, 3, 2, 1);
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, jp_strided(address(in), JP_I16, 3), out, 3), "jp_copy: in",
          "align");
}

TEST(a_constant_is_read_during_the_call, SPREAD)
{
    const jp_type *type = blob_type(4096, 8);
    char *value = room(type->size), *later = random_items(type, 1);
    jp_view constant = jp_constant(value, type), out = output(type, 70);
    memcpy(value, later, type->size);
    MUST(jp_copy(ctx, constant, out, 70));
    memset(value, 0, type->size);
    EXPECT(out, repeated(type, later, 70));
}

static const struct {
    const char *name;
    const jp_type *type;
    int64_t first;
    size_t n;
} counts[] = {{"all of i8", JP_I8, -128, 256},
              {"u32 up to its limit", JP_U32, UINT32_MAX - 4999, 5000},
              {"i128 through zero", JP_I128, -2500, 5000},
              {"f64 past 2^32", JP_F64, UINT32_MAX, 5000}};

TEST_EACH(counts_from_its_first_value, SPREAD, counts)
{
    void *wanted = room(row->n * row->type->size);
    for (size_t i = 0; i < row->n; i++)
        set_real(row->type, wanted, i, (double)(row->first + (int64_t)i));
    jp_view out = output(row->type, row->n);
    MUST(jp_copy(ctx, jp_counting(row->first, row->type), out, row->n));
    EXPECT(out, wanted);
}

TEST(a_count_must_stay_in_its_type, SPREAD)
{
    jp_view out = output(JP_I128, 300);
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, jp_counting(-128, JP_I8), out, 257), "jp_copy: in", "i8");
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, jp_counting(-1, JP_U64), out, 1), "jp_copy: in", "u64");
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, jp_counting(INT64_MAX, JP_I64), out, 2), "jp_copy: in", "i64");
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, jp_reverse(jp_counting(0, JP_U8), 300), out, 2), "jp_copy: in",
          "u8");
    FAILS(JP_ERROR_TYPE, jp_copy(ctx, jp_counting(0, &particle_type), jp_discard(&particle_type), 1),
          "particle");
}

TEST(a_result_is_there_when_the_call_returns, EVERYWHERE)
{
    uint32_t result[3] = {7, 7, 7};
    jp_view in = INPUT(JP_U32, uint32_t, 1, 2, 3), out = jp_result(&result[1], JP_U32);
    MUST(jp_reduce(ctx, in, out, 3, JP_SUM, JP_NONE));
    CHECK(result[0] == 7 && result[1] == 6 && result[2] == 7);
    MUST(jp_copy(ctx, in, out, 1));
    SAME(result[1], 1);
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, in, out, 3), "jp_copy: out", "jp_result");
}

TEST(results_can_be_zipped_and_mapped, SPREAD)
{
    uint64_t index = 0;
    double root = 0;
    jp_type indexed = jp_indexed_type(JP_I32);
    jp_view both[] = {jp_result(&index, JP_U64),
                      jp_map_output(jp_result(&root, JP_F64), jp_expr("sqrt(a)"), JP_I32)};
    MUST(jp_reduce(ctx, jp_indexed(INPUT(JP_I32, int32_t, 4, 81, 9, 81)), jp_zip(both, 2, &indexed), 4,
                   JP_ARG_MAX, JP_NONE));
    CHECK(index == 1 && root == 9);
}

TEST(maps_nest_and_convert_anyway, SPREAD)
{
    FOR_FEW_SIZES (n, 8) {
        int64_t *items = random_items(JP_I64, n);
        uint32_t *wanted = room(4 * n);
        for (size_t i = 0; i < n; i++)
            wanted[i] = (uint8_t)items[i] * 1000 + (uint32_t)i;
        jp_view both[] = {jp_map(input(JP_I64, items, n), JP_IDENTITY, JP_U8), jp_counting(0, JP_U32)};
        jp_view out = output(JP_U32, n);
        MUST(jp_copy(ctx, jp_map_n(both, 2, jp_expr("a * 1000 + b"), JP_U32), out, n));
        EXPECT(out, wanted);
    }
}

TEST(a_mapped_output_accumulates_in_the_type_it_accepts, SPREAD)
{
    FOR_FEW_SIZES (n, 4) {
        uint8_t *items = random_items(JP_U8, n), *wanted = room(n);
        for (size_t i = 0, sum = 0; i < n; i++)
            wanted[i] = (sum += items[i]) >> 9;
        jp_view out = output(JP_U8, n), shifted = jp_map_output(out, jp_expr("a >> 4"), JP_U16);
        MUST(jp_inclusive_scan(ctx, input(JP_U8, items, n), jp_map_output(shifted, jp_expr("a >> 5"), JP_U32),
                               n, JP_SUM, JP_NONE));
        EXPECT(out, wanted);
    }
}

TEST(a_zip_joins_and_splits_a_struct, SPREAD)
{
    FOR_FEW_SIZES (n, sizeof(particle)) {
        double *masses = random_items(JP_F64, n);
        int32_t *charges = random_items(JP_I32, n);
        particle *wanted = room(n * sizeof *wanted);
        for (size_t i = 0; i < n; i++) {
            wanted[i] = (particle){.charge = charges[i], .id = i};
            memcpy(&wanted[i].mass, &masses[i], sizeof *masses);
        }
        jp_view from[] = {input(JP_F64, masses, n), input(JP_I32, charges, n), jp_counting(0, JP_U32)};
        jp_view to[] = {output(JP_F64, n), jp_discard(JP_I32), output(JP_U32, n)},
                joined = output(&particle_type, n);
        MUST(jp_copy(ctx, jp_zip(from, 3, &particle_type), joined, n));
        MUST(jp_copy(ctx, joined, jp_zip(to, 3, &particle_type), n));
        EXPECT(joined, wanted);
        EXPECT(to[0], masses);
        EXPECT(to[2], counted(0, n));
    }
}

TEST(a_zip_must_match_its_struct, SPREAD)
{
    jp_view fields[] = {output(JP_F64, 1), output(JP_F32, 1), output(JP_U32, 1), output(JP_U32, 1)};
    jp_view out = output(&particle_type, 1);
    FAILS(JP_ERROR_TYPE, jp_copy(ctx, jp_zip(fields, 3, &particle_type), out, 1), "jp_copy: in", "particle");
    fields[1] = output(JP_I32, 1);
    FAILS(JP_ERROR_TYPE, jp_copy(ctx, jp_zip(fields, 2, &particle_type), out, 1), "jp_copy: in", "particle");
    FAILS(JP_ERROR_TYPE, jp_copy(ctx, out, jp_zip(fields, 4, &particle_type), 1), "jp_copy: out", "particle");
}

TEST(a_zip_with_no_struct_compares_field_by_field, SPREAD)
{
    jp_view left[] = {INPUT(JP_I32, int32_t, 1, 2, 2, 2, 3), INPUT(JP_F32, float, 9, 1, 2, 3, 0)};
    jp_view right[] = {jp_constant(&(int32_t){2}, JP_I32), jp_constant(&(float){2}, JP_F32)};
    jp_view both[] = {jp_zip(left, 2, NULL), jp_zip(right, 2, NULL)}, out = output(JP_I32, 5);
    jp_view answers[] = {jp_map_n(both, 2, JP_LESS, JP_BOOL), jp_map_n(both, 2, JP_EQUAL, JP_BOOL), both[0]};
    MUST(jp_transform_n(ctx, answers, 3, out, 5, jp_expr("1000 * a + 100 * b + 10 * c.f0 + c.f1")));
    EXPECT_ITEMS(out, int32_t, 1019, 1021, 122, 23, 30);
}

TEST(a_view_has_room_for_sixteen_arrays_under_two_maps, SPREAD)
{
    jp_view fields[17], out = output(JP_I32, 2);
    for (int i = 0; i < 17; i++)
        fields[i] = INPUT(JP_I32, int32_t, i, -i);
    jp_view nested =
        jp_map(jp_map(jp_zip(fields, 16, NULL), jp_expr("a.f1 + a.f15"), JP_I32), jp_expr("2 * a"), JP_I32);
    MUST(jp_copy(ctx, nested, out, 2));
    EXPECT_ITEMS(out, int32_t, 32, -32);
    for (int i = 0; i < 100; i++)
        nested = jp_map(nested, jp_expr("a"), JP_I32);
    FAILS(JP_ERROR_LIMIT, jp_copy(ctx, nested, out, 2), "jp_copy: in");
    FAILS(JP_ERROR_LIMIT, jp_copy(ctx, jp_map(jp_zip(fields, 17, NULL), jp_expr("a.f0"), JP_I32), out, 2),
          "16");
    FAILS(JP_ERROR_LIMIT, jp_copy(ctx, jp_map_n(fields, 17, jp_expr("a"), JP_I32), out, 2), "16");
}

TEST(an_indexed_item_has_the_hosts_layout, SPREAD)
{
    typedef struct {
        uint64_t index;
        particle value;
    } indexed_particle;
    jp_type indexed = jp_indexed_type(&particle_type), of_byte = jp_indexed_type(JP_U8),
            of_wide = jp_indexed_type(JP_I128);
    CHECK(indexed.size == sizeof(indexed_particle) && of_byte.size == 16 && of_wide.size == 32 &&
          of_wide.align == 16);
    FOR_FEW_SIZES (n, indexed.size) {
        particle *items = random_items(&particle_type, n);
        indexed_particle *wanted = room(n * sizeof *wanted);
        for (size_t i = 0; i < n; i++)
            wanted[i] = (indexed_particle){i, items[i]};
        jp_view out = output(&indexed, n);
        MUST(jp_copy(ctx, jp_indexed(input(&particle_type, items, n)), out, n));
        EXPECT(out, wanted);
    }
}

TEST(the_index_counts_what_is_under_it, SPREAD)
{
    jp_view in = INPUT(JP_U8, uint8_t, 1, 2, 3), out = output(JP_U64, 2);
    jp_view both[] = {jp_indexed(jp_reverse(in, 3)), jp_reverse(jp_indexed(in), 3)};
    MUST(jp_transform_n(ctx, both, 2, out, 2,
                        jp_expr("1000 * a.index + 100 * a.value + 10 * b.index + b.value")));
    EXPECT_ITEMS(out, uint64_t, 323, 1212);
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, jp_reverse(in, 3), jp_discard(JP_U8), 4), "jp_copy: in",
          "jp_reverse");
}

static uint32_t *backwards(size_t n)
{
    uint32_t *indices = room(n * sizeof *indices);
    for (size_t i = 0; i < n; i++)
        indices[i] = n - 1 - i;
    return indices;
}

TEST_ALGORITHMS(gathers_its_input_and_reverses_its_output, SPREAD)
{
    FOR_FEW_SIZES (n, 8) {
        size_t count = output_count(row, n);
        uint32_t *items = random_items(JP_U32, n), *indices = random_permutation(n);
        jp_view in = jp_permute(input(JP_U32, items, n), input(JP_U32, indices, n)),
                out = output(JP_U32, count);
        MUST(row->call(in, jp_reverse(out, count), n));
        uint32_t *results = unwritten(JP_U32, count);
        apply_reference(row, gathered(JP_U32, items, indices, n), results, n);
        EXPECT(out, gathered(JP_U32, results, backwards(count), count));
    }
}

/* An output that cannot be read back, so a sort may not use it between passes. */
TEST_ALGORITHMS(maps_its_input_and_scatters_a_mapped_output, SPREAD)
{
    FOR_FEW_SIZES (n, 8) {
        size_t count = output_count(row, n);
        uint32_t *items = random_items(JP_U32, n), *places = random_permutation(count),
                 *results = room(4 * count), *wanted = unwritten(JP_U32, count);
        jp_view in = jp_map(input(JP_U32, items, n), jp_expr("a ^ a >> 7"), JP_U32),
                out = output(JP_U32, count);
        MUST(row->call(
            in, jp_map_output(jp_permute(out, input(JP_U32, places, count)), jp_expr("a / 3"), JP_U32), n));
        for (size_t i = 0; i < n; i++)
            items[i] ^= items[i] >> 7;
        for (size_t i = 0, written = apply_reference(row, items, results, n); i < written; i++)
            wanted[places[i]] = results[i] / 3;
        EXPECT(out, wanted);
    }
}

TEST(sorts_a_struct_by_one_member_in_place, SPREAD)
{
    FOR_FEW_SIZES (n, sizeof(particle)) {
        particle *items = random_items(&particle_type, n);
        uint32_t *ids = room(4 * n);
        for (size_t i = 0; i < n; i++)
            ids[i] = items[i].id;
        jp_view array = input(&particle_type, items, n), keys = member(array, offsetof(particle, id), JP_U32);
        jp_view rest =
            jp_zip((jp_view[]){member(array, 0, JP_F64), member(array, offsetof(particle, charge), JP_I32)},
                   2, NULL);
        MUST(jp_sort_pairs(ctx, keys, rest, keys, rest, n, JP_LESS));
        EXPECT(array, gathered(&particle_type, items, sorting_order(JP_U32, ids, n, false), n));
    }
}

TEST(a_view_must_go_the_way_it_is_used, SPREAD)
{
    uint32_t value = 1;
    jp_view array = output(JP_U32, 1), other = output(JP_U32, 1);
    jp_view unreadable[] = {jp_discard(JP_U32), jp_result(&value, JP_U32),
                            jp_map_output(other, JP_IDENTITY, JP_U32), jp_reverse(jp_discard(JP_U32), 1)};
    jp_view unwritable[] = {jp_constant(&value, JP_U32), jp_counting(0, JP_U32),
                            jp_map(other, JP_IDENTITY, JP_U32), jp_permute(jp_counting(0, JP_U32), other)};
    for (size_t i = 0; i < COUNT(unreadable); i++) {
        FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, unreadable[i], array, 1), "jp_copy: in", "read");
        FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, array, unwritable[i], 1), "jp_copy: out", "writ");
    }
}

TEST(a_constructors_bad_argument_is_reported_by_the_call, SPREAD)
{
    jp_view in = output(JP_U32, 1), out = output(JP_U32, 1), zeros = {{0}};
    jp_view bad[] = {jp_array(address(in), NULL),
                     jp_constant(NULL, JP_U32),
                     jp_counting(0, NULL),
                     jp_map(in, jp_expr(NULL), JP_U32),
                     jp_map(in, JP_IDENTITY, NULL),
                     jp_map(zeros, JP_IDENTITY, JP_U32),
                     jp_map_n(NULL, 1, JP_IDENTITY, JP_U32),
                     jp_zip(&in, 0, NULL),
                     jp_reverse(jp_permute(in, JP_NONE), 1)};
    for (size_t i = 0; i < COUNT(bad); i++)
        FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, bad[i], out, 1), "jp_copy: in");
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, in, jp_result(NULL, JP_U32), 1), "jp_copy: out", "NULL");
    FAILS(JP_ERROR_TYPE, jp_copy(ctx, jp_permute(in, output(JP_F32, 1)), out, 1), "jp_copy: in", "f32");
    const jp_type *large = blob_type(4097, 1);
    FAILS(JP_ERROR_LIMIT, jp_copy(ctx, jp_constant(room(large->size), large), output(large, 1), 1),
          "jp_copy: in");
}
