/* jp_copy: items of any size and alignment, and the conversions that rule 5 allows and refuses. */
#include "t/harness/harness.h"

TEST(copies_around_every_tile_size, EVERYWHERE)
{
    FOR_ALL_TILES (n)
        try_algorithm(algorithm_named("jp_copy"), n);
}

static void check_copies(const jp_type *type)
{
    FOR_SIZES (n, type->size) {
        void *items = random_items(type, n);
        jp_view out = output(type, n);
        MUST(jp_copy(ctx, input(type, items, n), out, n));
        EXPECT(out, items);
    }
}

TEST_EACH(keeps_every_bit_of_a_number, SPREAD, numbers)
{
    check_copies(row->type);
}

TEST(copies_pointers, SPREAD)
{
    check_copies(JP_POINTER);
}

static const struct {
    const char *name;
    size_t bytes, align;
} layouts[] = {{"1 byte", 1, 1},        {"3 bytes", 3, 1},         {"6 bytes", 6, 2},
               {"12 bytes", 12, 4},     {"16 loose bytes", 16, 1}, {"64 aligned bytes", 64, 64},
               {"1001 bytes", 1001, 1}, {"64 KiB", 65536, 8}};

TEST_EACH(moves_a_type_at_its_least_alignment, SPREAD, layouts)
{
    const jp_type *type = blob_type(row->bytes, row->align), *unit = blob_type(row->align, row->align);
    size_t n = many(row->bytes), units = n * row->bytes / row->align + 1;
    inputs_end_at_guard = false;
    char *items = random_items(unit, units);
    jp_view from = input(unit, items, units), to = output(unit, units);
    MUST(jp_copy(ctx, jp_array(address(from) + row->align, type), jp_array(address(to) + row->align, type),
                 n));
    EXPECT(to, memset(items, UNWRITTEN, row->align));
}

TEST(copies_between_any_two_offsets, EVERYWHERE)
{
    size_t n = 5000, size = n + 16;
    inputs_end_at_guard = false;
    uint8_t *items = random_items(JP_U8, size), *wanted = room(size);
    jp_view in = input(JP_U8, items, size), out = output(JP_U8, size);
    for (size_t from = 0; from <= 16; from += 1 + from / 2)
        for (size_t to = 0; to <= 16; to += 1 + to) {
            refill(out, memset(wanted, UNWRITTEN, size));
            MUST(jp_copy(ctx, jp_array(address(in) + from, JP_U8), jp_array(address(out) + to, JP_U8), n));
            memcpy(wanted + to, items + from, n);
            EXPECT(out, wanted);
        }
}

struct conversion {
    const char *name;
    const jp_type *from, *to;
};
#define CONVERSION(from, to) \
    { \
#from " to " #to, JP_##from, JP_##to \
    }

static const struct conversion lossless[] = {
    CONVERSION(BOOL, I8),  CONVERSION(U8, U32),   CONVERSION(I8, I128),  CONVERSION(U32, I64),
    CONVERSION(U64, U128), CONVERSION(I16, F16),  CONVERSION(U16, BF16), CONVERSION(I64, F32),
    CONVERSION(U64, F64),  CONVERSION(I128, F32), CONVERSION(U128, F64), CONVERSION(F16, F32),
    CONVERSION(BF16, F64), CONVERSION(F16, BF16), CONVERSION(F32, F64)};

TEST_EACH(converts_where_no_range_is_lost, SPREAD, lossless)
{
    size_t n = 3001;
    void *items = random_operands(row->from, n, "max");
    jp_view out = output(row->to, n);
    MUST(jp_copy(ctx, input(row->from, items, n), out, n));
    EXPECT(out, converted(row->to, row->from, items, n));
}

static const struct conversion lossy[] = {CONVERSION(U16, F16),  CONVERSION(I32, F16), CONVERSION(F32, BF16),
                                          CONVERSION(U128, F32), CONVERSION(I8, U32),  CONVERSION(I64, I32),
                                          CONVERSION(U32, I32),  CONVERSION(F64, F32), CONVERSION(F32, I64),
                                          CONVERSION(U8, BOOL),  CONVERSION(BF16, F16)};

TEST_EACH(refuses_to_lose_range, SPREAD, lossy)
{
    FAILS(JP_ERROR_TYPE, jp_copy(ctx, output(row->from, 3), output(row->to, 3), 3), "jp_copy",
          number_of(row->from)->name, number_of(row->to)->name);
}

TEST(reads_a_whole_item_before_a_zip_overwrites_it, EVERYWHERE)
{
    const jp_type *pair = &(jp_type){
        .name = "pair", .source = "typedef struct { int32_t first, second; } pair;", .size = 8, .align = 4};
    jp_view pairs = input(pair, ((int32_t[]){1, 2, 3, 4}), 2), seconds = output(JP_I32, 2);
    jp_view fields[] = {jp_map_output(jp_array(address(pairs), JP_I64), JP_IDENTITY, JP_I32), seconds};
    MUST(jp_copy(ctx, pairs, jp_zip(fields, 2, pair), 2));
    EXPECT_ITEMS(pairs, int64_t, 1, 3);
    EXPECT_ITEMS(seconds, int32_t, 2, 4);
}
