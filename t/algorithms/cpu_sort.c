/* The ways of the CPU's own sorts, which one kernel hides from the loops over sizes. */
#include "t/harness/sorting.h"

enum { PIECE = 1 << 16, PAST_A_PIECE = PIECE + 4321, THREE_PIECES = 3 * PIECE + 77 };

static uint64_t any_bits(size_t i)
{
    (void)i;
    return random_below(1ul << 32) << 32 | random_below(1ul << 32);
}
static uint64_t ascending(size_t i)
{
    return i / 3;
}
static uint64_t descending(size_t i)
{
    return 1000000 - i / 3;
}
static uint64_t sorted_but_for_the_last(size_t i)
{
    return i == PAST_A_PIECE - 1 ? 0 : i;
}
static uint64_t few(size_t i)
{
    return any_bits(i) % 40 * 0x0301030103010301;
}
static uint64_t few_but_for_the_last(size_t i)
{
    return few(i) + (i == PAST_A_PIECE - 1);
}
static uint64_t very_few(size_t i)
{
    return any_bits(i) % 3;
}
/* No sample sees the others, so they share the buckets of the few. */
static uint64_t few_and_rarely_others(size_t i)
{
    return i % 30000 == 29999 ? any_bits(i) : 100 + 10 * (i % 50 == 0);
}
static uint64_t one_and_rarely_others(size_t i)
{
    return i % 30000 == 29999 ? any_bits(i) : 100;
}
static uint64_t of_every_magnitude(size_t i)
{
    return (any_bits(i) >> 33) >> random_below(31);
}
static uint64_t in_tight_clusters(size_t i)
{
    return any_bits(i) % 5 * 0x1100000011000000 + random_below(1000) * random_below(2);
}

static const struct {
    const char *name;
    uint64_t (*key)(size_t i);
    size_t n;
} spreads[] = {{"any bits", any_bits, THREE_PIECES},
               {"ascending", ascending, PAST_A_PIECE},
               {"descending", descending, PAST_A_PIECE},
               {"sorted but for the last", sorted_but_for_the_last, PAST_A_PIECE},
               {"few", few, PAST_A_PIECE},
               {"very few", very_few, PAST_A_PIECE},
               {"few, but for the last", few_but_for_the_last, PAST_A_PIECE},
               {"few and rarely others", few_and_rarely_others, PAST_A_PIECE},
               {"one and rarely others", one_and_rarely_others, PAST_A_PIECE},
               {"of every magnitude", of_every_magnitude, PAST_A_PIECE},
               {"in tight clusters", in_tight_clusters, PAST_A_PIECE}};

/* A key of 16 bytes has the number in both halves. */
static void *keys_from(const jp_type *type, uint64_t (*key)(size_t i), size_t n)
{
    void *keys = room(n * type->size);
    for (size_t i = 0; i < n; i++) {
        uint64_t bits = key(i);
        memcpy(item_at(type, keys, i), (uint64_t[]){bits, bits}, type->size);
    }
    return keys;
}

static void check_spreads(const struct order *order, const jp_type *value)
{
    for (size_t i = 0; i < COUNT(spreads); i++) {
        size_t kept = deferred_count(), n = spreads[i].n;
        check_sorting(order, keys_from(order->key, spreads[i].key, n), value, n, NULL, any_places());
        run_deferred(kept);
        if (has_failed())
            fail("the keys were %s", spreads[i].name);
    }
}

static const struct {
    const char *name;
    const jp_type *key, *value;
    bool descending;
} kinds[] = {{"u32", JP_U32, NULL, false},
             {"i16, descending", JP_I16, NULL, true},
             {"f64, descending", JP_F64, NULL, true},
             {"i64 with u32", JP_I64, JP_U32, false},
             {"u128 with u8", JP_U128, JP_U8, false}};

TEST_EACH(sorts_numbers_however_they_are_spread, ON_CPU, kinds)
{
    struct order order = by_number(row->key, row->descending);
    check_spreads(&order, row->value);
}

TEST(merges_keys_however_they_are_spread, ON_CPU)
{
    struct order order = by_top_byte();
    check_spreads(&order, JP_U32);
}

TEST(sorts_lone_numbers_by_all_or_some_of_their_bits, ON_CPU)
{
    for (unsigned begin = 0; begin <= 3; begin += 3) {
        struct order order = by_bits(JP_U32, begin, 32 - begin, false);
        check_sorting(&order, keys_from(JP_U32, few, PAST_A_PIECE), NULL, PAST_A_PIECE, NULL, any_places());
        check_sorting(&order, keys_from(JP_U32, one_and_rarely_others, PAST_A_PIECE), NULL, PAST_A_PIECE,
                      NULL, any_places());
        uint32_t *close = room(PAST_A_PIECE * sizeof *close);
        for (size_t i = 0; i < PAST_A_PIECE; i++)
            close[i] = random_below(64);
        check_sorting(&order, close, NULL, PAST_A_PIECE, NULL, any_places());
    }
}

TEST(keeps_the_order_of_zeros_and_nans, ON_CPU)
{
    static const double twins[] = {0.0, -0.0, NAN, -NAN, 1};
    struct order orders[] = {by_number(JP_F64, true), by_bits(JP_F32, 0, 0, false)};
    for (const struct order *order = orders; order < orders + COUNT(orders); order++) {
        void *keys = awkward_keys(order->key, PAST_A_PIECE);
        check_sorting(order, keys, NULL, 1000, NULL, any_places());
        check_sorting(order, keys, NULL, PAST_A_PIECE, NULL, any_places());
        for (size_t i = 0; i < PAST_A_PIECE; i++)
            set_real(order->key, keys, i, twins[random_below(COUNT(twins))]);
        check_sorting(order, keys, NULL, PAST_A_PIECE, NULL, any_places());
    }
}

/* A NaN's rank, turned back into bits, is this number. */
TEST(does_not_count_nans_as_another_key, ON_CPU)
{
    uint64_t *keys = room(PIECE * 2 * sizeof *keys);
    const uint64_t pair[] = {0x7ff8000000000000, 0x800fffffffffffff};
    for (size_t i = 0; i < PIECE * 2; i++)
        keys[i] = pair[i % 2];
    struct order order = by_number(JP_F64, true);
    check_sorting(&order, keys, NULL, PIECE * 2, NULL, 0);
}

/* Segments of these lengths, end to end. */
static struct layout with_lengths(const size_t *lengths, size_t count)
{
    struct layout layout = {.count = count, .spans = room(count * sizeof *layout.spans)};
    uint64_t *offsets = room((count + 1) * sizeof *offsets);
    for (size_t i = 0; i < count; i++) {
        offsets[i + 1] = offsets[i] + lengths[i];
        layout.spans[i] = (struct span){offsets[i], offsets[i + 1]};
    }
    layout.segments = jp_offsets(input(JP_U64, offsets, count + 1), count);
    return layout;
}

static const struct {
    const char *name, *level;
    const jp_type *key;
} widths[] = {
    {"i32", NULL, JP_I32},
    {"u64", NULL, JP_U64},
#ifdef __x86_64__
    {"i32 with AVX2", "x86-64-v3", JP_I32},
    {"u64 with AVX2", "x86-64-v3", JP_U64},
    {"i32 without", "x86-64", JP_I32},
    {"u64 without", "x86-64", JP_U64},
#endif
};

TEST_EACH(sorts_segments_of_every_length_at_each_level, ON_CPU, widths)
{
    if (row->level) {
        set_variable("JITPRIM_CPU_LEVEL", row->level);
        reopen_context();
    }
    size_t lengths[300];
    for (size_t i = 0; i < COUNT(lengths); i++)
        lengths[i] = i;
    lengths[270] = PIECE, lengths[280] = PIECE + 1, lengths[290] = 5000;
    struct layout layout = with_lengths(lengths, COUNT(lengths));
    size_t n = layout.spans[layout.count - 1].end;
    struct order order = by_number(row->key, false);
    check_sorting(&order, awkward_keys(row->key, n), NULL, n, &layout, KEYS_IN_PLACE);
    check_sorting(&order, keys_from(row->key, in_tight_clusters, n), NULL, n, &layout, 0);
}

TEST(ties_under_less_or_equal_are_sorted_in_the_end, ON_CPU)
{
    uint32_t *keys = keys_from(JP_U32, one_and_rarely_others, PAST_A_PIECE);
    jp_view items = input(JP_U32, keys, PAST_A_PIECE);
    MUST(jp_sort(ctx, items, items, PAST_A_PIECE, jp_not(JP_GREATER)));
    struct order order = by_number(JP_U32, false);
    EXPECT(items, in_order(&order, keys, PAST_A_PIECE));
}

/* Past about 13 million bytes there is no room to note each one's bucket, so it is found again. */
enum { PAST_THE_NOTES = 14 << 20 };

static void check_same_bytes(const uint8_t *before, const uint8_t *after)
{
    size_t balances[256] = {0};
    for (size_t i = 0; i < PAST_THE_NOTES; i++)
        balances[before[i]]++, balances[after[i]]--;
    CHECK(memcmp(balances, (size_t[256]){0}, sizeof balances) == 0);
}

TEST(is_stable_past_the_notes, ON_CPU)
{
    uint8_t *keys = random_items(JP_U8, PAST_THE_NOTES), *wanted = room(PAST_THE_NOTES);
    size_t next[17] = {0};
    for (size_t i = 0; i < PAST_THE_NOTES; i++)
        next[keys[i] % 16 + 1]++;
    for (size_t digit = 1; digit < 16; digit++)
        next[digit] += next[digit - 1];
    for (size_t i = 0; i < PAST_THE_NOTES; i++)
        wanted[next[keys[i] % 16]++] = keys[i];
    jp_view items = input(JP_U8, keys, PAST_THE_NOTES);
    MUST(jp_radix_sort(ctx, items, JP_NONE, items, JP_NONE, PAST_THE_NOTES,
                       &(jp_radix_options){.end_bit = 4}));
    EXPECT(items, wanted);
}

TEST(keys_that_change_past_the_notes_stay_a_permutation, ON_CPU)
{
    jp_view counter = INPUT(JP_U32, uint32_t, 1);
    uint8_t *keys = random_items(JP_U8, PAST_THE_NOTES);
    jp_view items = input(JP_U8, keys, PAST_THE_NOTES);
    jp_op field =
        jp_bind_array(jp_expr("a ? a : (uint8_t)++*(volatile uint32_t *)s"), address(counter), JP_U32);
    jp_radix_options options = {
        .fields = &field, .field_types = (const jp_type *[]){JP_U8}, .field_count = 1};
    MUST(jp_radix_sort(ctx, items, JP_NONE, items, JP_NONE, PAST_THE_NOTES, &options));
    fetch(counter);
    check_same_bytes(keys, fetch(items));
}

TEST(large_items_are_scattered_too, ON_CPU)
{
    struct order order = by_last_byte(100, 4);
    check_sorting(&order, random_items(order.key, 1500), blob_type(8192, 4), 1500, NULL, any_places());
}

TEST(keys_and_values_may_trade_places, ON_CPU)
{
    struct order order = by_number(JP_U32, false);
    for (size_t n = 100; n <= PAST_A_PIECE; n += PAST_A_PIECE - 100) {
        void *keys = awkward_keys(JP_U32, n), *values = random_items(JP_U32, n);
        const uint32_t *from = stable_order(&order, keys, n);
        jp_view first = input(JP_U32, keys, n), second = input(JP_U32, values, n);
        MUST(jp_sort_pairs(ctx, first, second, second, first, n, JP_LESS));
        EXPECT(second, gathered(JP_U32, keys, from, n));
        EXPECT(first, gathered(JP_U32, values, from, n));

        refill(first, keys);
        MUST(jp_sort_pairs(ctx, first, jp_counting(0, JP_U32), jp_discard(JP_U32), first, n, JP_LESS));
        EXPECT(first, from);
    }
}

TEST(scatters_between_two_buffers, ON_CPU)
{
    size_t n = PAST_A_PIECE;
    struct order order = by_bits(JP_U32, 0, 0, false);
    void *keys = keys_from(JP_U32, few_and_rarely_others, n);
    const uint32_t *from = stable_order(&order, keys, n);
    for (int reverses = 0; reverses < 2; reverses++) {
        jp_view key_arrays[] = {output(JP_U32, n), input(JP_U32, keys, n)};
        jp_view value_arrays[] = {output(JP_U32, n), input(JP_U32, counted(0, n), n)};
        jp_view key_views[] = {reverses ? jp_reverse(key_arrays[0], n) : key_arrays[0], key_arrays[1]};
        int current = 1;
        MUST(jp_radix_sort_buffers(ctx, key_views, value_arrays, &current, n, NULL));
        SAME(current, 1);
        EXPECT(key_arrays[1], gathered(JP_U32, keys, from, n));
        EXPECT(value_arrays[1], from);
        fetch(key_arrays[0]);
        fetch(value_arrays[0]);
    }
}

TEST(a_count_past_a_piece_leaves_the_rest, ON_CPU)
{
    struct order order = by_number(JP_U32, false);
    check_counted_sorting(&order, awkward_keys(JP_U32, PAST_A_PIECE), NULL, PAST_A_PIECE, THREE_PIECES, NULL,
                          0);
}
