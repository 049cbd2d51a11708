/* jp_adjacent_difference and jp_adjacent_difference_right. */
#include "t/harness/harness.h"

static const struct side {
    const char *name;
    jp_status (*call)(jp_context *, jp_view, jp_view, size_t, jp_op);
    int step;
} sides[] = {{"left", jp_adjacent_difference, -1}, {"right", jp_adjacent_difference_right, 1}};

/* In place, tiles save their edges first: that extra launch leads FOR_SIZES to the tile's size. */
static void check_differences(const struct side *side, const jp_type *type)
{
    FOR_SIZES (n, type->size) {
        void *items = room(n * type->size), *wanted = room(n * type->size);
        for (size_t i = 0; i < n; i++)
            set_real(type, items, i, (double)random_below(100));
        for (size_t i = 0, other = side->step; i < n; i++, other++)
            set_real(type, wanted, i,
                     real_at(type, items, i) - (other < n ? real_at(type, items, other) : 0));
        jp_view in = input(type, items, n), out = output(type, n);
        MUST(side->call(ctx, in, out, n, JP_DEFAULT));
        EXPECT(out, wanted);
        EXPECT(in, items);
        MUST(side->call(ctx, in, in, n, JP_DEFAULT));
        EXPECT(in, wanted);
    }
}

TEST_EACH(subtracts_its_neighbour, EVERYWHERE, sides)
{
    check_differences(row, JP_U32);
}

TEST_EACH(subtracts_every_number, SPREAD, numbers)
{
    check_differences(&sides[(row - numbers) % 2], row->type);
}

TEST_EACH(subtracts_in_the_type_of_the_output, SPREAD, sides)
{
    jp_view out = output(JP_I32, 3);
    MUST(row->call(ctx, INPUT(JP_U8, uint8_t, 200, 10, 255), out, 3, JP_MINUS));
    EXPECT(out, row->step < 0 ? REALS(JP_I32, 200, -190, 245) : REALS(JP_I32, 190, -245, 255));
}

/* join wants the earlier interval first, which is the right-hand form's order. */
TEST(gives_the_operator_only_real_neighbours, EVERYWHERE)
{
    const jp_type *type = interval_type(12);
    FOR_SIZES (n, type->size) {
        uint32_t(*wanted)[3] = unit_intervals(type, n);
        jp_view items = input(type, wanted, n);
        MUST(jp_adjacent_difference_right(ctx, items, items, n, join_intervals()));
        for (size_t i = 0; i + 1 < n; i++)
            wanted[i][1]++, wanted[i][2] *= 2;
        EXPECT(items, wanted);
    }
}

TEST_EACH(passes_the_item_and_then_its_neighbour, SPREAD, sides)
{
    jp_view out = output(JP_I32, 4);
    MUST(row->call(ctx, INPUT(JP_I32, int32_t, 1, 2, 3, 4), out, 4, jp_expr("10 * a + b")));
    EXPECT(out, row->step < 0 ? REALS(JP_I32, 1, 21, 32, 43) : REALS(JP_I32, 12, 23, 34, 4));
}

TEST_EACH(moves_large_items_in_place, SPREAD, sides)
{
    const jp_type *type = blob_type(1000, 4);
    FOR_FEW_SIZES (n, type->size) {
        char *items = random_items(type, n);
        jp_view array = input(type, items, n);
        MUST(row->call(ctx, array, array, n, jp_expr("b")));
        if (n > 0)
            memmove(item_at(type, items, row->step < 0), item_at(type, items, row->step > 0),
                    (n - 1) * type->size);
        EXPECT(array, items);
    }
}

TEST_EACH(refuses_to_narrow_the_copied_item, SPREAD, sides)
{
    FAILS(JP_ERROR_TYPE, row->call(ctx, output(JP_I64, 3), output(JP_I32, 3), 3, JP_MINUS), "i64", "i32");
}
