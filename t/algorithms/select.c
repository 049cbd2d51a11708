/* jp_select, jp_select_flagged and the five partitions. */
#include "t/harness/harness.h"

struct split {
    const char *name;
    enum { SELECT, SELECT_IN_PLACE, PARTITION, TWO_WAY, THREE_WAY } form;
    struct item_type item;
    const jp_type *flag, *count; /* with no flags, predicates decide */
};

struct views {
    jp_view in, flags, out[3], counts[2];
};

static jp_status call(const struct split *split, const struct views *v, size_t n)
{
    jp_op first = tag_predicate("a & 1");
    switch (split->form) {
    case PARTITION:
        return split->flag ? jp_partition_flagged(ctx, v->in, v->flags, v->out[0], v->counts[0], n)
                           : jp_partition(ctx, v->in, v->out[0], v->counts[0], n, first);
    case TWO_WAY:
        return split->flag
                   ? jp_partition_two_way_flagged(ctx, v->in, v->flags, v->out[0], v->out[2], v->counts[0], n)
                   : jp_partition_two_way(ctx, v->in, v->out[0], v->out[2], v->counts[0], n, first);
    case THREE_WAY:
        return jp_partition_three_way(ctx, v->in, v->out[0], v->out[1], v->out[2], v->counts[0], v->counts[1],
                                      n, first, tag_predicate("a & 2"));
    default:
        return split->flag ? jp_select_flagged(ctx, v->in, v->flags, v->out[0], v->counts[0], n)
                           : jp_select(ctx, v->in, v->out[0], v->counts[0], n, first);
    }
}

static struct views make_views(const struct split *split, jp_view in, jp_view flags, size_t n,
                               make_array *make)
{
    const jp_type *type = type_of(split->item);
    return (struct views){in,
                          flags,
                          {split->form == SELECT_IN_PLACE ? in : make(type, n),
                           split->form == THREE_WAY ? make(type, n) : JP_NONE,
                           split->form >= TWO_WAY ? make(type, n) : JP_NONE},
                          {make(split->count, 1), make(split->count, 1)}};
}

static void check_tags(const struct split *split, const uint8_t *tags, size_t n)
{
    const jp_type *type = type_of(split->item);
    void *items = tagged_items(type, tags, n);
    bool *passes = room(n);
    for (size_t i = 0; i < n; i++)
        passes[i] = tags[i] & 1;
    jp_view flags = split->flag ? input(split->flag, as_flags(split->flag, passes, n), n) : JP_NONE;
    inputs_end_at_guard = random_below(2); /* so that the two are aligned apart */
    struct views v = make_views(split, input(type, items, n), flags, n, real_array);

    void *wanted[] = {contents(v.out[0]), unwritten(type, n), unwritten(type, n)};
    size_t counts[3] = {0};
    for (size_t i = 0; i < n; i++) {
        int part = passes[i] ? 0 : split->form == THREE_WAY && tags[i] & 2 ? 1 : 2;
        size_t place = counts[part]++;
        bool from_the_end = split->form == PARTITION && part == 2;
        memcpy(item_at(type, wanted[from_the_end ? 0 : part], from_the_end ? n - 1 - place : place),
               item_at(type, items, i), type->size);
    }
    MUST(call(split, &v, n));
    for (int part = 0; part < (split->form == THREE_WAY ? 2 : 1); part++) {
        EXPECT(v.counts[part], REALS(split->count, (double)counts[part]));
        EXPECT(v.out[part], wanted[part]);
    }
    if (split->form >= TWO_WAY)
        EXPECT(v.out[2], wanted[2]);
}

/* Items go the same way in stretches of this shape. */
static void check_shape(const struct split *split, size_t n, enum shape shape)
{
    struct layout stretches = random_runs(n, shape);
    uint8_t *tags = room(n);
    for (struct span *span = stretches.spans; span < stretches.spans + stretches.count; span++)
        memset(tags + span->begin, (int)random_below(4), span->end - span->begin);
    check_tags(split, tags, n);
}

static void check_split(const struct split *split)
{
    const jp_type *type = type_of(split->item);
    FOR_FEW_SIZES (n, type->size) {
        check_shape(split, n, SINGLES);
        check_shape(split, n, POWER_LAW);
        check_tags(split, repeated(JP_U8, &(uint8_t){1}, n), n);
        check_tags(split, room(n), n);
    }
    size_t n = pretend_count(type->size);
    jp_view flags = split->flag ? pretend_array(split->flag, n) : JP_NONE;
    struct views v = make_views(split, pretend_array(type, n), flags, n, pretend_array);
    TAKES_LITTLE_SCRATCH(call(split, &v, n), n * (type->size + (split->flag ? split->flag->size : 0)));
}

static const struct split main_case = {"u32", SELECT_IN_PLACE, OF(U32), NULL, JP_U32};

TEST(selects_around_every_tile_size, EVERYWHERE)
{
    FOR_ALL_TILES (n)
        check_shape(&main_case, n, SINGLES);
}

TEST(selects_stretches_of_any_shape, EVERYWHERE)
{
    check_split(&main_case);
    FOR_SHAPES (shape)
        check_shape(&main_case, many(4), shape);
}

TEST(looks_back_over_many_tiles, EVERYWHERE)
{
    check_shape(&main_case, very_many(), POWER_LAW);
}

static const struct split splits[] = {
    {"select u8", SELECT, OF(U8), NULL, JP_I32},
    {"select f16 in place by f32 flags", SELECT_IN_PLACE, OF(F16), JP_F32, JP_U64},
    {"select f64 by bool flags", SELECT, OF(F64), JP_BOOL, JP_I64},
    {"select 3 bytes in place", SELECT_IN_PLACE, BLOB(3, 1), NULL, JP_U32},
    {"select 64 aligned bytes in place by i128 flags", SELECT_IN_PLACE, BLOB(64, 64), JP_I128, JP_U128},
    {"select 1001 bytes in place", SELECT_IN_PLACE, BLOB(1001, 1), NULL, JP_U32},
    {"select 4 KiB", SELECT, BLOB(4096, 4), NULL, JP_U32},
    {"select 64 KiB in place by u8 flags", SELECT_IN_PLACE, BLOB(65536, 8), JP_U8, JP_U32},
    {"partition u32", PARTITION, OF(U32), NULL, JP_U32},
    {"partition i8 by pointers", PARTITION, OF(I8), JP_POINTER, JP_U64},
    {"partition 260 bytes by bf16 flags", PARTITION, BLOB(260, 4), JP_BF16, JP_I32},
    {"in two, i128", TWO_WAY, OF(I128), NULL, JP_U32},
    {"in two, u16 by i16 flags", TWO_WAY, OF(U16), JP_I16, JP_U32},
    {"in two, 64 KiB by f64 flags", TWO_WAY, BLOB(65536, 1), JP_F64, JP_U32},
    {"in three, f32", THREE_WAY, OF(F32), NULL, JP_U32},
    {"in three, u8", THREE_WAY, OF(U8), NULL, JP_U64},
    {"in three, 12 bytes", THREE_WAY, BLOB(12, 4), NULL, JP_I32},
    {"in three, 200 bytes", THREE_WAY, BLOB(200, 8), NULL, JP_U32}};

TEST_EACH(keeps_order_and_every_bit, SPREAD, splits)
{
    check_split(row);
}

TEST(partitions_around_every_tile_size, SPREAD)
{
    FOR_ALL_TILES (n)
        check_shape(&(struct split){"", THREE_WAY, OF(U64), NULL, JP_U32}, n, SINGLES);
}

static const struct {
    const char *name;
    size_t bytes;
} mapped_sizes[] = {{"4 bytes", 4}, {"300 bytes", 300}};

/* A second read of an item that was already written would turn it twice. */
TEST_EACH(selects_in_place_through_maps, SPREAD, mapped_sizes)
{
    const jp_type *type = blob_type(row->bytes, 4);
    jp_op turn = jp_function("turn", "blob turn(blob x) { x.bytes[1] += 3; return x; }");
    FOR_FEW_SIZES (n, type->size) {
        uint8_t *items = random_items(type, n);
        jp_view array = input(type, items, n);
        uint64_t count = 99, kept = 0;
        MUST(jp_select(ctx, jp_map(array, turn, type), jp_map_output(array, turn, type),
                       jp_result(&count, JP_U64), n, jp_expr("a.bytes[1] > 20")));
        for (uint8_t *item = items; item < items + n * type->size; item += type->size)
            if ((uint8_t)(item[1] + 3) > 20)
                ((uint8_t *)memmove(item_at(type, items, kept++), item, type->size))[1] += 6;
        SAME(count, kept);
        EXPECT(array, items);
    }
}

TEST(selects_again_in_place_by_the_count_that_it_left, EVERYWHERE)
{
    size_t capacity = many(4);
    FOR_COUNTS (count, capacity) {
        uint32_t *items = random_items(JP_U32, capacity), left = count;
        jp_view array = input(JP_U32, items, capacity), on_device = count_on_device(count);
        for (uint32_t bit = 1; bit < 16; bit *= 2) {
            MUST(jp_select(ctx, jp_counted(array, on_device), array, on_device, capacity,
                           jp_bind(jp_expr("a & s"), &bit, JP_U32)));
            uint32_t kept = 0;
            for (size_t i = 0; i < left; i++)
                if (items[i] & bit)
                    items[kept++] = items[i];
            left = kept;
        }
        EXPECT(on_device, &left);
        EXPECT(array, items);
    }
}

TEST(counted_flags_count_the_items_too, SPREAD)
{
    jp_view flags = jp_counted(INPUT(JP_U8, uint8_t, 0, 1, 0, 1, 1, 0), count_on_device(4));
    jp_view out = INPUT(JP_U32, uint32_t, 9, 9, 9, 9, 9, 9), count = output(JP_U32, 1);
    MUST(jp_partition_flagged(ctx, jp_counting(0, JP_U32), flags, out, count, 6));
    EXPECT_ITEMS(out, uint32_t, 1, 3, 2, 0, 9, 9);
    EXPECT_ITEMS(count, uint32_t, 2);
}

TEST(any_byte_but_0_is_a_true_flag, ON_CPU)
{
    enum { N = 300 };
    uint8_t flags[N];
    uint32_t *places = unwritten(JP_U32, N), kept = 0;
    for (uint32_t i = 0; i < N; i++)
        if ((flags[i] = (uint8_t)i))
            places[kept++] = i;
    jp_view out = output(JP_U32, N), count = output(JP_U32, 1);
    MUST(jp_select_flagged(ctx, jp_counting(0, JP_U32), input(JP_BOOL, flags, N), out, count, N));
    EXPECT(count, &kept);
    EXPECT(out, places);
}

TEST(selects_columns_by_one_of_them_in_place, SPREAD)
{
    FOR_FEW_SIZES (n, 8) {
        int16_t *weights = random_items(JP_I16, n);
        uint32_t *places = unwritten(JP_U32, n), kept = 0;
        jp_view column = input(JP_I16, weights, n), count = output(JP_U32, 1);
        jp_view from[] = {column, jp_counting(0, JP_U32)}, to[] = {column, output(JP_U32, n)};
        MUST(jp_select_flagged(ctx, jp_zip(from, 2, NULL), jp_map(column, jp_expr("a > 0"), JP_BOOL),
                               jp_zip(to, 2, NULL), count, n));
        for (size_t i = 0; i < n; i++)
            if (weights[i] > 0) {
                places[kept] = i;
                weights[kept++] = weights[i];
            }
        EXPECT(count, &kept);
        EXPECT(to[0], weights);
        EXPECT(to[1], places);
    }
}

TEST(tests_items_as_they_are_and_converts_them_for_each_output, SPREAD)
{
    jp_view in = INPUT(JP_I8, int8_t, -1, 7, 2, -8, 4, 9);
    jp_view first = output(JP_I64, 2), second = output(JP_F32, 2), rest = output(JP_I16, 2);
    uint8_t first_count = 0;
    int16_t second_count = 0;
    MUST(jp_partition_three_way(ctx, in, first, second, rest, jp_result(&first_count, JP_U8),
                                jp_result(&second_count, JP_I16), 6, jp_expr("sizeof a == 1 && a < 0"),
                                jp_expr("a % 2")));
    EXPECT_ITEMS(first, int64_t, -1, -8);
    EXPECT_ITEMS(second, float, 7, 9);
    EXPECT_ITEMS(rest, int16_t, 2, 4);
    CHECK(first_count == 2 && second_count == 2);
}

TEST(a_result_keeps_its_value_unless_the_item_passes, SPREAD)
{
    for (int32_t item = 0; item < 2; item++) {
        int32_t result = 7, count = 9;
        MUST(jp_select(ctx, jp_counting(item, JP_I32), jp_result(&result, JP_I32), jp_result(&count, JP_I32),
                       1, jp_expr("a")));
        SAME(result, item ? 1 : 7);
        SAME(count, item);
    }
}

TEST(a_count_may_be_as_narrow_as_holds_n, ON_CPU)
{
    uint8_t count = 0;
    jp_view in = jp_counting(1, JP_I32), out = jp_discard(JP_I32), narrow = jp_result(&count, JP_U8);
    jp_op all = jp_expr("a");
    MUST(jp_select(ctx, in, out, narrow, 255, all));
    SAME(count, 255);
    FAILS(JP_ERROR_TYPE, jp_select(ctx, in, out, narrow, 256, all), "jp_select: out_count", "u8");
    FAILS(JP_ERROR_TYPE, jp_partition(ctx, in, out, output(JP_I8, 1), 128, all), "jp_partition: out_count",
          "i8");
    FAILS(JP_ERROR_TYPE, jp_partition_two_way(ctx, in, out, out, output(JP_F32, 1), 3, all), "out_count",
          "f32");
    FAILS(JP_ERROR_TYPE,
          jp_partition_three_way(ctx, in, out, out, out, output(JP_U32, 1), narrow, 256, all, all),
          "out_second_count", "u8");
}

TEST(refuses_missing_and_unfit_arguments, ON_CPU)
{
    int32_t host;
    const jp_type *blob = blob_type(8, 1), *large = blob_type(4097, 1);
    jp_view in = output(JP_I32, 3), out = output(JP_I32, 3), rest = output(JP_I32, 3),
            count = output(JP_I32, 1);
    jp_view flags = output(JP_U8, 3), none = jp_discard(JP_I32);
    jp_op keep = jp_expr("a > 0");
    FAILS(JP_ERROR_ARGUMENT, jp_select(ctx, in, out, JP_NONE, 3, keep), "jp_select: out_count", "JP_NONE");
    FAILS(JP_ERROR_ARGUMENT, jp_select(ctx, in, out, jp_array(NULL, JP_I32), 0, keep), "out_count", "NULL");
    FAILS(JP_ERROR_ARGUMENT, jp_select(ctx, in, jp_result(&host, JP_I32), count, 2, keep), "jp_select: out",
          "jp_result");
    FAILS(JP_ERROR_ARGUMENT, jp_select(ctx, in, out, count, 3, (jp_op){{0}}), "jp_select: keep");
    FAILS(JP_ERROR_ARGUMENT, jp_select(ctx, in, out, count, 3, JP_DEFAULT), "jp_select: keep");
    FAILS(JP_ERROR_COMPILE, jp_partition(ctx, in, out, count, 3, jp_expr("a +")), "jp_partition", "keep");
    FAILS(JP_ERROR_TYPE, jp_select(ctx, in, output(JP_I16, 3), count, 3, keep), "jp_select: out: i32", "i16");
    FAILS(JP_ERROR_LIMIT, jp_select(ctx, output(large, 3), output(large, 3), count, 3, jp_expr("a.bytes[0]")),
          "jp_select", "4097");
    FAILS(JP_ERROR_ARGUMENT, jp_select_flagged(ctx, in, JP_NONE, out, count, 3), "jp_select_flagged: flags");
    FAILS(JP_ERROR_TYPE, jp_partition_flagged(ctx, in, output(blob, 3), out, count, 3),
          "jp_partition_flagged: flags", "blob");
    FAILS(JP_ERROR_ARGUMENT, jp_partition_two_way(ctx, in, out, JP_NONE, count, 3, keep), "out_rest",
          "JP_NONE");
    FAILS(JP_ERROR_TYPE, jp_partition_two_way_flagged(ctx, in, flags, out, output(JP_U32, 3), count, 3),
          "out_rest: i32", "u32");
    FAILS(JP_ERROR_TYPE,
          jp_partition_three_way(ctx, in, out, output(JP_I8, 3), rest, count, none, 3, keep, keep),
          "out_second: i32", "i8");
    FAILS(JP_ERROR_ARGUMENT, jp_partition_three_way(ctx, in, JP_NONE, out, rest, count, none, 3, keep, keep),
          "out_first", "JP_NONE");
    FAILS(JP_ERROR_ARGUMENT,
          jp_partition_three_way(ctx, in, none, out, rest, count, none, 3, keep, (jp_op){{0}}),
          "jp_partition_three_way: second");
}

TEST(refuses_outputs_that_overlap, ON_CPU)
{
    jp_view in = output(JP_I32, 3), out = output(JP_I32, 3), count = output(JP_I32, 1),
            none = jp_discard(JP_I32);
    jp_op keep = jp_expr("a > 0");
    FAILS(JP_ERROR_ARGUMENT, jp_select(ctx, in, out, out, 3, keep), "out_count", "overlap");
    FAILS(JP_ERROR_ARGUMENT, jp_select(ctx, in, out, in, 3, keep), "out_count", "overlap");
    FAILS(JP_ERROR_ARGUMENT, jp_partition_flagged(ctx, in, out, out, count, 3), "flags", "overlap");
    FAILS(JP_ERROR_ARGUMENT, jp_partition_two_way(ctx, in, out, out, count, 3, keep), "out_rest", "overlap");
    FAILS(JP_ERROR_ARGUMENT, jp_partition_three_way(ctx, in, out, none, none, count, count, 3, keep, keep),
          "out_second_count", "overlap");
}

/* The host cannot know where the first ends. */
TEST(outputs_may_follow_each_other_in_one_array, ON_CPU)
{
    jp_view out = output(JP_I32, 6);
    MUST(jp_partition_two_way(ctx, INPUT(JP_I32, int32_t, -1, 2, -3, 4, -5), out,
                              jp_array(address(out) + 8, JP_I32), jp_array(address(out) + 20, JP_I32), 5,
                              jp_expr("a > 0")));
    EXPECT_ITEMS(out, int32_t, 2, 4, -1, -3, -5, 2);
}
