#include "sorting.h"

void *awkward_keys(const jp_type *type, size_t n)
{
    static const double specials[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, -NAN, 1, -1};
    void *keys = random_items(type, n);
    for (size_t i = 0; i < n && type != JP_BOOL; i++) {
        uint8_t *key = item_at(type, keys, i);
        size_t choice = random_below(8);
        if (choice == 0) {
            memmove(key, item_at(type, keys, random_below(i + 1)), type->size);
        } else if (choice == 1 && number_of(type)->kind == FLOAT) {
            set_real(type, keys, i, specials[random_below(COUNT(specials))]);
        } else if (choice == 2) {
            memset(key, random_below(2) ? 0xff : 0, type->size);
            key[random_below(type->size)] ^= random_below(2) << 7;
        }
    }
    return keys;
}

struct order by_number(const jp_type *type, bool descending)
{
    return (struct order){type, descending ? JP_GREATER : JP_LESS, .fields = {{type}},
                          .options = {.descending = descending}};
}

struct order by_bits(const jp_type *type, unsigned begin, unsigned end, bool descending)
{
    return (struct order){type, .by_bits = true, .fields = {{type}},
                          .options = {.descending = descending, .begin_bit = begin, .end_bit = end}};
}

struct order by_fields(const jp_type *blob, const struct field *fields, size_t most)
{
    static const char source[] =
        "%s field(const blob *key) { %s x; memcpy(&x, key->bytes + %zu, sizeof x); return x; }";
    jp_op *ops = room(most * sizeof *ops);
    const jp_type **types = room(most * sizeof *types);
    struct order order = {blob, .by_bits = true, .options = {.fields = ops, .field_types = types}};
    for (size_t i = 0; i < most && fields[i].type; i++, order.options.field_count++) {
        order.fields[i] = fields[i];
        types[i] = fields[i].type;
        ops[i] = jp_function("field", text(source, types[i]->name, types[i]->name, fields[i].offset));
    }
    return order;
}

struct order by_top_byte(void)
{
    return (struct order){JP_U32, jp_expr("max(a, b) >> 24 != a >> 24"), .fields = {{JP_U8, 3}}};
}

struct order by_last_byte(size_t bytes, size_t align)
{
    return (struct order){blob_type(bytes, align),
                          jp_expr(text("max(a.bytes[%1$zu], b.bytes[%1$zu]) != a.bytes[%1$zu]", bytes - 1)),
                          .fields = {{JP_U8, bytes - 1}}};
}

/* As an unsigned number of the same order. */
static u128 ordered_bits(const jp_type *type, const void *number)
{
    u128 bits = 0, sign = (u128)1 << (8 * type->size - 1);
    memcpy(&bits, number, type->size);
    if (number_of(type)->kind == FLOAT && bits & sign)
        return bits == sign ? sign : sign - 1 - (bits - sign);
    return number_of(type)->kind == FLOAT || number_of(type)->kind == SIGNED ? bits ^ sign : bits;
}

/* The order of the keys at `indices` by one field, whose lowest bit is bit `low` of the key. */
static uint32_t *field_order(const struct order *order, const struct field *field, unsigned low,
                             const void *keys, const uint32_t *indices, size_t n)
{
    const jp_type *type = order->by_bits ? JP_U128 : field->type;
    u128 mask = 0;
    for (unsigned bit = 0; bit < 8 * field->type->size; bit++)
        if (low + bit >= order->options.begin_bit &&
            (!order->options.end_bit || low + bit < order->options.end_bit))
            mask |= (u128)1 << bit;
    void *column = room(n * type->size);
    for (size_t i = 0; i < n; i++) {
        const char *number = (const char *)item_at(order->key, keys, indices[i]) + field->offset;
        u128 bits = order->by_bits ? ordered_bits(field->type, number) & mask : 0;
        memcpy(item_at(type, column, i), order->by_bits ? (const char *)&bits : number, type->size);
    }
    return sorting_order(type, column, n, order->options.descending);
}

uint32_t *stable_order(const struct order *order, const void *keys, size_t n)
{
    uint32_t *indices = counted(0, n);
    unsigned low = 0;
    for (size_t i = COUNT(order->fields); i-- > 0;) {
        const struct field *field = &order->fields[i];
        if (field->type) {
            indices = gathered(JP_U32, indices, field_order(order, field, low, keys, indices, n), n);
            low += 8 * field->type->size;
        }
    }
    return indices;
}

void *in_order(const struct order *order, const void *keys, size_t n)
{
    return gathered(order->key, keys, stable_order(order, keys, n), n);
}

jp_status run_sort(const struct order *order, jp_view keys, const jp_view *values, jp_view out_keys,
                   const jp_view *out_values, size_t n, const struct layout *layout)
{
    jp_view in = values ? *values : JP_NONE, out = values ? *out_values : JP_NONE;
    if (layout && order->by_bits)
        return jp_segmented_radix_sort(ctx, keys, in, out_keys, out, n, layout->segments, &order->options);
    if (layout)
        return jp_segmented_sort(ctx, keys, in, out_keys, out, n, layout->segments, order->less);
    if (order->by_bits)
        return jp_radix_sort(ctx, keys, in, out_keys, out, n, &order->options);
    return values ? jp_sort_pairs(ctx, keys, in, out_keys, out, n, order->less)
                  : jp_sort(ctx, keys, out_keys, n, order->less);
}

enum { NO_ITEM = -1 };

/* Where each item of the result comes from. The order of all the keys holds that of each segment. */
static int64_t *sources(const struct order *order, const void *keys, size_t n, const struct layout *layout)
{
    int64_t *from = room(n * sizeof *from), *segment_of = room(n * sizeof *segment_of);
    size_t *next = room(layout->count * sizeof *next);
    for (size_t i = 0; i < n; i++)
        from[i] = segment_of[i] = NO_ITEM;
    for (size_t s = 0; s < layout->count; s++)
        for (size_t i = next[s] = layout->spans[s].begin; i < layout->spans[s].end && i < n; i++)
            segment_of[i] = (int64_t)s;
    const uint32_t *indices = stable_order(order, keys, n);
    for (size_t i = 0; i < n; i++)
        if (segment_of[indices[i]] != NO_ITEM)
            from[next[segment_of[indices[i]]]++] = indices[i];
    return from;
}

/* Keys or values, as a call takes them and as its output should end. */
struct column {
    const jp_type *type;
    const void *items;
    jp_view in, out;
    void *wanted;
};

static struct column make_column(const jp_type *type, const void *items, size_t n, size_t capacity,
                                 bool in_place)
{
    struct column column = {type, items, .in = JP_NONE, .out = JP_NONE};
    if (!type)
        return column;
    column.wanted = unwritten(type, capacity);
    if (in_place) {
        memcpy(column.wanted, items, n * type->size);
        column.in = column.out = input(type, column.wanted, capacity);
    } else {
        column.in = n < capacity ? partly_filled(type, items, n, capacity) : input(type, items, n);
        column.out = output(type, capacity);
    }
    return column;
}

static void check_column(const struct column *column, const int64_t *from, size_t n)
{
    const jp_type *type = column->type;
    for (size_t i = 0; i < n; i++)
        if (from[i] != NO_ITEM)
            memcpy(item_at(type, column->wanted, i), item_at(type, column->items, from[i]), type->size);
    EXPECT(column->out, column->wanted);
}

enum { NOT_COUNTED = -1 };

void check_counted_sorting(const struct order *order, const void *keys, const jp_type *value, size_t n,
                           size_t capacity, const struct layout *layout, int in_place)
{
    bool is_counted = capacity != (size_t)NOT_COUNTED;
    capacity = is_counted ? capacity : n;
    const void *values = value ? random_items(value, n) : NULL;
    struct column of_keys = make_column(order->key, keys, n, capacity, in_place & KEYS_IN_PLACE);
    struct column of_values = make_column(value, values, n, capacity, in_place & VALUES_IN_PLACE);
    if (is_counted) {
        jp_view *either = value && random_below(2) ? &of_values.in : &of_keys.in;
        *either = jp_counted(*either, count_on_device(n));
    }
    MUST(run_sort(order, of_keys.in, value ? &of_values.in : NULL, of_keys.out, &of_values.out, capacity,
                  layout));
    struct layout whole = {.count = 1, .spans = &(struct span){0, n}};
    const int64_t *from = sources(order, keys, n, layout ? layout : &whole);
    check_column(&of_keys, from, n);
    if (value)
        check_column(&of_values, from, n);
}

void check_sorting(const struct order *order, const void *keys, const jp_type *value, size_t n,
                   const struct layout *layout, int in_place)
{
    check_counted_sorting(order, keys, value, n, NOT_COUNTED, layout, in_place);
}

int any_places(void)
{
    return (int)random_below(4);
}

jp_op bad_comparator(jp_view *switches)
{
    *switches = input(JP_U32, (uint32_t[2]){0}, 2);
    return jp_bind_array(jp_function("bad", JP_SOURCE(bool bad(float a, float b, const uint32_t *switches) {
                                         uint32_t x, y;
                                         memcpy(&x, &a, sizeof x);
                                         memcpy(&y, &b, sizeof y);
                                         if ((x & 255) != 90 || (y & 255) != 90)
                                             ((uint32_t *)switches)[1] = 1;
                                         switch (switches[0]) {
                                         case 0:
                                             return a < b;
                                         case 1:
                                             return a <= b;
                                         case 2:
                                             return true;
                                         default:
                                             return (x * 2654435761u ^ y * 2246822519u) * 3266489917u >> 31;
                                         }
                                     })),
                         address(*switches), JP_U32);
}

float *marked_keys(size_t n)
{
    uint32_t *keys = random_items(JP_U32, n);
    for (size_t i = 0; i < n; i++)
        keys[i] = ((random_below(8) ? keys[i] : keys[i] | 0x7fc00000) & ~0xffu) | 90;
    return (float *)keys;
}

void check_permutation(jp_view array, const void *items, size_t n)
{
    struct order order = by_number(JP_U32, false);
    CHECK(memcmp(in_order(&order, fetch(array), n), in_order(&order, items, n), n * sizeof(uint32_t)) == 0);
}
