/* Large radix sorts, whose passes the device chooses from the keys. Each shape leads to another plan, or
 * misleads it. */
#include "t/harness/sorting.h"

/* Made as 64 bits, of which a narrower key keeps the top and the bottom. */
#define SHAPE(name, value) \
    static uint64_t name(uint64_t i, __attribute__((unused)) uint64_t n, \
                         __attribute__((unused)) uint64_t bits) \
    { \
        (void)i; \
        return value; \
    }
#define TOP(count) (~UINT64_C(0) << (64 - (count)))
#define HASHED(number) ((number)*UINT64_C(0x9e3779b97f4a7c15))

SHAPE(even, bits)
SHAPE(sorted, i *(UINT64_MAX / n) + bits % 1000)
SHAPE(few_top_digits, bits & ~TOP(7))
SHAPE(two_uneven_digits, bits & ~TOP(7) & ~(TOP(7) >> 8))
SHAPE(constant_top, (bits & ~TOP(8)) | TOP(1))
SHAPE(all_equal, HASHED(1))
SHAPE(one_digit_varies, bits & 0xff00)
SHAPE(three_digits_vary, bits &(TOP(8) | 0xffff))
SHAPE(pairs_of_equals, HASHED(bits % (n / 2)))
SHAPE(some_in_long_bins, i < 4000 && i % 100 < i / 100 ? HASHED(i / 100) + bits % 3 * 256 : bits)
SHAPE(many_copies, HASHED(i % 300))
SHAPE(extremes_among_them, i % 499 == 0 ? -(i & 1) : i % 499 == 1 ? (i & 1) << 63 : bits)
/* The digits of these are as even as random ones, but depend on one another. */
SHAPE(linked_digits, (bits & ~TOP(16)) | (i % 2) << 56 | (i % 2 * 128 + (bits >> 57)) << 48)
SHAPE(oversize_groups, (bits & ~TOP(16)) | (i % 16) << 56 | (i % 16) << 48)
SHAPE(crowded_bins, (bits & ~TOP(24)) | (i % 256) * 0x010101 << 40)
SHAPE(equal_groups, i % 256 * UINT64_C(0x0101010101010101))

static const struct key_shape {
    const char *name;
    uint64_t (*key)(uint64_t i, uint64_t n, uint64_t bits);
} shapes[] = {{"even", even},
              {"sorted", sorted},
              {"few top digits", few_top_digits},
              {"two uneven digits", two_uneven_digits},
              {"constant top", constant_top},
              {"all equal", all_equal},
              {"one digit varies", one_digit_varies},
              {"three digits vary", three_digits_vary},
              {"pairs of equals", pairs_of_equals},
              {"some in long bins", some_in_long_bins},
              {"many copies", many_copies},
              {"extremes among them", extremes_among_them},
              {"linked digits", linked_digits},
              {"oversize groups", oversize_groups},
              {"crowded bins", crowded_bins},
              {"equal groups", equal_groups}};

static void *shaped_keys(const struct key_shape *shape, const jp_type *type, size_t n)
{
    const uint64_t *bits = random_items(JP_U64, n);
    char *keys = room(n * type->size);
    for (size_t i = 0; i < n; i++) {
        uint64_t wide = shape->key(i, n, bits[i]);
        uint32_t narrow = (wide >> 40) << 8 | (wide >> 8 & 0xff);
        memcpy(keys + i * type->size, type->size == 8 ? (void *)&wide : &narrow, type->size);
    }
    return keys;
}

static void check_shapes(const struct order *order, const jp_type *value)
{
    MUST(jp_set_config(ctx, "radix_sort", "planning_threshold", 1));
    for (size_t i = 0; i < COUNT(shapes) && !has_failed(); i++) {
        size_t deferred = deferred_count();
        bool crowds = shapes[i].key == crowded_bins || shapes[i].key == equal_groups;
        size_t n = (crowds ? 70000 : heavy_or(300000, device.kind == ON_FIBERS ? 12000 : 80000)) +
                   random_below(1000);
        check_sorting(order, shaped_keys(&shapes[i], order->key, n), value, n, NULL,
                      value ? any_places() : (int)random_below(2));
        run_deferred(deferred);
    }
}

static const struct {
    const char *name;
    const jp_type *key, *value;
    bool descending, by_bits;
} forms[] = {{"u32", JP_U32, NULL, false, false},
             {"u64", JP_U64, NULL, false, false},
             {"f32 with u32", JP_F32, JP_U32, false, false},
             {"i64 with u8, descending", JP_I64, JP_U8, true, false},
             {"f64 by bits", JP_F64, NULL, false, true},
             {"i32 with u64", JP_I32, JP_U64, true, true},
             {"u64 with values too large to finish", JP_U64, JP_U128, false, false}};

TEST_EACH(sorts_every_shape, SPREAD, forms)
{
    struct order order =
        row->by_bits ? by_bits(row->key, 0, 0, row->descending) : by_number(row->key, row->descending);
    check_shapes(&order, row->value);
}

TEST(sorts_pointers_as_addresses, ON_FIBERS | ON_GPU)
{
    MUST(jp_set_config(ctx, "radix_sort", "planning_threshold", 1));
    for (size_t n = 100; n <= 40000; n *= 400) {
        uint64_t *keys = random_items(JP_U64, n);
        jp_view out = output(JP_POINTER, n);
        MUST(jp_sort(ctx, input(JP_POINTER, keys, n), out, n, JP_GREATER));
        EXPECT(out, gathered(JP_U64, keys, sorting_order(JP_U64, keys, n, true), n));
    }
}

TEST(leaves_out_digits_of_a_bit_range, SPREAD)
{
    struct order order = by_bits(JP_U64, 3, 41, false);
    check_shapes(&order, JP_U32);
}

TEST(leaves_out_digits_on_the_way_to_any_view, SPREAD)
{
    MUST(jp_set_config(ctx, "radix_sort", "planning_threshold", 1));
    size_t n = many(8);
    uint64_t *keys = random_items(JP_U64, n);
    for (size_t i = 0; i < n; i++)
        keys[i] &= 0xff00ff00ff00;
    jp_view out = output(JP_U64, n);
    MUST(jp_sort(ctx, jp_reverse(input(JP_U64, keys, n), n), jp_reverse(out, n), n, JP_GREATER));
    EXPECT(out, gathered(JP_U64, keys, sorting_order(JP_U64, keys, n, false), n));
}
