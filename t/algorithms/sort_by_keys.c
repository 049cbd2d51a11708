/* Comparators that only compare keys, and their near misses, beside a plain stable sort. */
#include "t/harness/sorting.h"

#define FIELDS \
    float f; \
    int32_t i; \
    int16_t h; \
    int8_t c; \
    bool flag; \
    uint32_t low : 5; \
    int32_t middle : 11; \
    uint32_t top : 16;

/* Larger items begin with this. */
struct head {
    FIELDS
};

static const jp_type *item_type(size_t bytes)
{
    jp_type *type = room(sizeof *type);
    const char *load =
        bytes > sizeof(struct head) ? text("char load[%zu];", bytes - sizeof(struct head)) : "";
    *type = (jp_type){"item", text("typedef struct { " EXPANDED_TEXT(FIELDS) " %s } item;", load), bytes,
                      .align = 4};
    return type;
}

static void *items_with_ties(const jp_type *type, size_t n)
{
    static const float reals[] = {0.0f, -0.0f, INFINITY, -INFINITY, 1.5f, -1.5f, 1e-40f, 1e30f, 7};
    static const int32_t wholes[] = {0, -1, 1, 2, 5, INT32_MIN, INT32_MAX, (1 << 24) + 1, 1 << 24};
    void *items = random_items(blob_type(type->size, 4), n);
    for (size_t k = 0; k < n; k++) {
        struct head *head = item_at(type, items, k);
        head->f = random_below(2) ? reals[random_below(COUNT(reals))] : (float)head->h / 16;
        head->i = random_below(4) ? wholes[random_below(COUNT(wholes))] : head->i;
        head->h = (int16_t)(random_below(2) ? head->h : head->h % 3);
        memset(&head->flag, (int)random_below(2), 1);
    }
    return items;
}

static const int16_t table[32] = {9, -3, 9, 0, 700, -700, 1, 2, 3, 4, 5, 4, 3, 2, 1};

#define HELPERS \
    static int digits(uint32_t n) \
    { \
        int count = 0; \
        for (; n; n /= 10) \
            count++; \
        return count; \
    } \
    static float square(float x, float y) \
    { \
        float parts[] = {x - 3, y}, sum = 0; \
        for (int k = 0; k < 2; k++) \
            sum += parts[k] * parts[k]; \
        return sum; \
    }
HELPERS

/* X(name, the key of an item x, with `s` the table). */
#define KEYS(X) \
    X(real, x.f) \
    X(whole, x.i) \
    X(narrow, x.h) \
    X(byte, x.c) \
    X(flag, x.flag) \
    X(low, x.low) \
    X(middle, x.middle) \
    X(without_sign, (uint32_t)x.c) \
    X(rounded, (float)x.i) \
    X(widened, (double)x.h) \
    X(negated, -x.f) \
    X(positive, x.f > 0) \
    X(remainder, x.i % 7) \
    X(masked, x.h & 0x301) \
    X(shifted, x.i >> 20) \
    X(distance, square(x.c, x.low)) \
    X(looked_up, s[x.low]) \
    X(guarded, x.c < 0 || x.c >= 32 ? -1 : s[x.c]) \
    X(counted, digits(x.top))

#define KEY_FUNCTION(name, expression) \
    static double key_##name(struct head x, __attribute__((unused)) const int16_t *s) \
    { \
        return (double)(expression); \
    }
KEYS(KEY_FUNCTION)

#define KEY_ROW(name, expression) {#expression, key_##name},
static const struct key {
    const char *text;
    double (*of)(struct head x, const int16_t *s);
} keys[] = {KEYS(KEY_ROW)};

/* Ways to say that 1 goes before 2, and that ties go by what follows. The last are near misses. */
static const char *const phrases[] = {
    "return %1$s != %2$s ? %1$s < %2$s : rest(a, b, s);",
    "return %2$s > %1$s || (%1$s == %2$s && rest(a, b, s));",
    "return %1$s <= %2$s && (%1$s < %2$s || rest(a, b, s));",
    "if (%1$s == %2$s) return rest(a, b, s); return !(%1$s >= %2$s);",
    "if (%1$s < %2$s) return true; if (%2$s < %1$s) return false; return rest(a, b, s);",
    "int order = (%1$s > %2$s) - (%1$s < %2$s); return order ? order < 0 : rest(a, b, s);",
    "return (%1$s < %2$s) | ((%1$s == %2$s) & rest(a, b, s));",
    "if ((unsigned)a.i - b.i < 0) return true; return %1$s != %2$s ? %1$s < %2$s : rest(a, b, s);",
    "return %1$s != %2$s ? (%1$s < %2$s ? %2$s : %1$s) != %1$s : rest(a, b, s);"};

struct chain {
    size_t count;
    struct link {
        const struct key *key;
        bool descending;
    } links[3];
    const jp_type *type;
    const void *items;
};

static struct chain random_chain(const jp_type *type)
{
    struct chain chain = {1 + random_below(COUNT(chain.links)), .type = type};
    for (size_t i = 0; i < chain.count; i++)
        chain.links[i] = (struct link){&keys[random_below(COUNT(keys))], random_below(2)};
    return chain;
}

static jp_op comparator_of(const struct chain *chain)
{
    const char *source = EXPANDED_TEXT(HELPERS) "\n#define rest(a, b, s) 0\n";
    for (size_t i = chain->count; i--;) {
        const struct link *link = &chain->links[i];
        const char *body = text(phrases[random_below(COUNT(phrases))], link->descending ? "KEY(b)" : "KEY(a)",
                                link->descending ? "KEY(a)" : "KEY(b)");
        source = text("%1$s#define KEY(x) (%2$s)\nbool link%3$zu(item a, item b, const int16_t *s) { %4$s }\n"
                      "#undef KEY\n#undef rest\n#define rest link%3$zu\n",
                      source, link->key->text, i, body);
    }
    source = text("%sbool less(const item *a, const item *b, const int16_t *s) { return link0(*a, *b, s); }",
                  source);
    return jp_bind_array(jp_function("less", source), address(input(JP_I16, table, COUNT(table))), JP_I16);
}

static int compare_places(const void *first, const void *second, void *argument)
{
    const struct chain *chain = argument;
    uint32_t i = *(const uint32_t *)first, j = *(const uint32_t *)second;
    const struct head *a = item_at(chain->type, chain->items, i), *b = item_at(chain->type, chain->items, j);
    for (const struct link *link = chain->links; link < chain->links + chain->count; link++) {
        double x = link->key->of(*a, table), y = link->key->of(*b, table);
        if (x != y)
            return (x < y) != link->descending ? -1 : 1;
    }
    return (i > j) - (i < j);
}

/* Within each run of `length` items. */
static uint32_t *order_by(struct chain chain, const void *items, size_t n, size_t length)
{
    uint32_t *places = counted(0, n);
    chain.items = items;
    for (size_t first = 0; first < n; first += length)
        qsort_r(places + first, n - first < length ? n - first : length, sizeof *places, compare_places,
                &chain);
    return places;
}

static void check_chain(struct chain chain, jp_op less, bool with_values, bool in_place, size_t n)
{
    const jp_type *type = chain.type;
    void *items = items_with_ties(type, n);
    const uint32_t *order = order_by(chain, items, n, n);
    jp_view in = input(type, items, n), out = in_place ? in : output(type, n), places = output(JP_U32, n);
    MUST(with_values ? jp_sort_pairs(ctx, in, jp_counting(0, JP_U32), out, places, n, less)
                     : jp_sort(ctx, in, out, n, less));
    EXPECT(out, gathered(type, items, order, n));
    if (with_values)
        EXPECT(places, order);
}

static const struct {
    const char *name;
    size_t bytes;
    bool with_values;
} rounds[] = {{"of 16 bytes", 16, false},
              {"of 16 bytes, with values", 16, true},
              {"of 16 bytes again", 16, false},
              {"of 20 bytes, with values", 20, true},
              {"of 72 bytes, with values", 72, true},
              {"of 200 bytes", 200, false}};

TEST_EACH(a_random_comparator_sorts_items, SPREAD, rounds)
{
    struct chain chain = random_chain(item_type(row->bytes));
    jp_op less = comparator_of(&chain);
    FOR_FEW_SIZES (n, row->bytes)
        check_chain(chain, less, row->with_values, random_below(2), n);
}

static struct chain by_falling_real(size_t bytes)
{
    return (struct chain){1, {{&keys[0], true}}, .type = item_type(bytes)};
}

/* On the fibers, the last size is one at which indices lose their lowest bits. */
TEST(sorts_large_items_at_every_size, EVERYWHERE)
{
    struct chain chain = by_falling_real(32);
    jp_op less = jp_expr("a.f > b.f");
    FOR_SIZES (n, 32)
        check_chain(chain, less, false, false, n);
    FOR_FEW_SIZES (n, 32)
        check_chain(chain, less, false, true, n);
    for (int in_place = 0; in_place < 2; in_place++)
        check_chain(chain, less, false, in_place, 20001);
}

/* Comparators that are orders in spite of NaNs, since an earlier key sets those apart. */
static const struct {
    const char *name, *source;
    bool breaks_ties;
} with_nans[] = {{"that tie", "a.flag != b.flag ? b.flag : a.f != b.f ? a.f < b.f : a.h < b.h", false},
                 {"that go by the next key",
                  "a.flag != b.flag ? b.flag : a.f < b.f || (!(a.f > b.f) && a.h < b.h)", true}};

TEST_EACH(keeps_the_order_of_nans, SPREAD, with_nans)
{
    enum { N = 3000 };
    struct chain chain = {
        3, {{.key = &keys[4]}, {.key = &keys[0]}, {.key = &keys[2]}}, .type = item_type(16)};
    struct head *items = items_with_ties(chain.type, N), *same_order = room(N * sizeof *items);
    for (size_t i = 0; i < N; i++) {
        same_order[i] = items[i];
        if (items[i].flag) {
            items[i].f = random_below(2) ? NAN : -NAN;
            same_order[i] = (struct head){.flag = true, .h = (int16_t)(row->breaks_ties ? items[i].h : 0)};
        }
    }
    jp_view array = input(chain.type, items, N);
    MUST(jp_sort(ctx, array, array, N, jp_expr(row->source)));
    EXPECT(array, gathered(chain.type, items, order_by(chain, same_order, N, N), N));
}

/* This is an order too, though its first key leaves the NaNs for the second to place. */
TEST(puts_nans_where_a_later_key_says, SPREAD)
{
    jp_view array = INPUT(JP_F32, float, 2, NAN, -1, NAN, 0);
    MUST(jp_sort(ctx, array, array, 5, jp_expr("a < b || (!(a > b) && isnan(a) > isnan(b))")));
    EXPECT_ITEMS(array, float, NAN, NAN, -1, 0, 2);
}

TEST(nan_keys_lose_no_items, SPREAD)
{
    FOR_FEW_SIZES (n, 4) {
        float *items = marked_keys(n);
        jp_view array = input(JP_F32, items, n);
        MUST(jp_sort(ctx, array, array, n, jp_expr("a * a < b * b")));
        check_permutation(array, items, n);
    }
}

/* Under the guard pages and the emulator, a lookup for anything but an item would fault. */
TEST(sorts_indices_by_a_table, SPREAD)
{
    FOR_FEW_SIZES (n, 8) {
        int32_t *ages = awkward_keys(JP_I32, n);
        jp_view order = output(JP_U32, n);
        jp_op older = jp_expr("s[a - 1000000] > s[b - 1000000]");
        MUST(jp_sort(ctx, jp_counting(1000000, JP_U32), order, n,
                     jp_bind_array(older, address(input(JP_I32, ages, n)), JP_I32)));
        uint32_t *wanted = sorting_order(JP_I32, ages, n, true);
        for (size_t i = 0; i < n; i++)
            wanted[i] += 1000000;
        EXPECT(order, wanted);
    }
}

TEST(a_comparator_of_numbers_ties_the_zeros, SPREAD)
{
    jp_view array = INPUT(JP_F32, float, 0.0f, -0.0f, 0.0f, -1, 2);
    MUST(jp_sort(ctx, array, array, 5, jp_not(jp_expr("a <= b"))));
    EXPECT_ITEMS(array, float, 2, 0.0f, -0.0f, 0.0f, -1);
}

static const struct {
    const char *name;
    const jp_type *first;
    bool by_bits;
} zips[] = {{"by JP_GREATER", JP_F32, false}, {"by a range of its bits", JP_F64, true}};

TEST_EACH(sorts_a_zip, SPREAD, zips)
{
    jp_type packed = {.size = row->first->size + sizeof(int16_t)};
    struct order order = {&packed,
                          JP_GREATER,
                          row->by_bits,
                          {{row->first, 0}, {JP_I16, row->first->size}},
                          {.descending = true, .begin_bit = row->by_bits ? 3 : 0}};
    const jp_type *value = blob_type(row->by_bits ? 24 : 2, 2);
    FOR_FEW_SIZES (n, 16) {
        void *reals = awkward_keys(row->first, n), *wholes = awkward_keys(JP_I16, n),
             *both = room(n * packed.size);
        for (size_t i = 0; i < n; i++)
            memcpy(mempcpy(item_at(&packed, both, i), item_at(row->first, reals, i), row->first->size),
                   item_at(JP_I16, wholes, i), sizeof(int16_t));
        const void *loads = random_items(value, n);
        jp_view columns[] = {input(row->first, reals, n), input(JP_I16, wholes, n)},
                zip = jp_zip(columns, 2, NULL), values = input(value, loads, n);
        MUST(run_sort(&order, zip, &values, zip, &values, n, NULL));
        const uint32_t *wanted = stable_order(&order, both, n);
        EXPECT(columns[0], gathered(row->first, reals, wanted, n));
        EXPECT(columns[1], gathered(JP_I16, wholes, wanted, n));
        EXPECT(values, gathered(value, loads, wanted, n));
    }
}

TEST(sorts_segments, SPREAD)
{
    struct chain chain = by_falling_real(16);
    for (size_t length = 70, n = 100 * length; length <= n; length *= 10) {
        void *items = items_with_ties(chain.type, n);
        jp_view array = input(chain.type, items, n);
        MUST(jp_segmented_sort(ctx, array, JP_NONE, array, JP_NONE, n, jp_fixed(length, n / length),
                               jp_expr("a.f > b.f")));
        EXPECT(array, gathered(chain.type, items, order_by(chain, items, n, length), n));
    }
}

static const struct {
    const char *name;
    bool with_values;
} selections[] = {{"alone", false}, {"with values", true}};

TEST_EACH(selects_large_items, SPREAD, selections)
{
    struct chain chain = by_falling_real(40);
    size_t n = many(16);
    void *items = items_with_ties(chain.type, n);
    const uint32_t *order = order_by(chain, items, n, n);
    for (size_t k = 7; k < n; k *= 30) {
        jp_view out = output(chain.type, k), places = row->with_values ? output(JP_U32, k) : JP_NONE;
        MUST(jp_topk(ctx, input(chain.type, items, n), row->with_values ? jp_counting(0, JP_U32) : JP_NONE,
                     out, places, n, k, jp_expr("a.f > b.f")));
        EXPECT(out, gathered(chain.type, items, order, k));
        if (row->with_values)
            EXPECT(places, order);
    }
}
