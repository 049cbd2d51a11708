#include "harness.h"

const struct number numbers[] = {
    {"bool", JP_BOOL, BOOLEAN, 0},  {"i8", JP_I8, SIGNED, 0},     {"i16", JP_I16, SIGNED, 0},
    {"i32", JP_I32, SIGNED, 0},     {"i64", JP_I64, SIGNED, 0},   {"i128", JP_I128, SIGNED, 0},
    {"u16", JP_U16, UNSIGNED, 0},   {"u32", JP_U32, UNSIGNED, 0}, {"u64", JP_U64, UNSIGNED, 0},
    {"u128", JP_U128, UNSIGNED, 0}, {"u8", JP_U8, UNSIGNED, 0},   {"f16", JP_F16, FLOAT, 10},
    {"bf16", JP_BF16, FLOAT, 7},    {"f32", JP_F32, FLOAT, 23},   {"f64", JP_F64, FLOAT, 52}};

const struct number *number_of(const jp_type *type)
{
    for (size_t i = 0; i < COUNT(numbers); i++)
        if (numbers[i].type == type)
            return &numbers[i];
    fail("%s is no number", type->name);
}

bool is_float(const jp_type *type)
{
    return type == JP_F16 || type == JP_BF16 || type == JP_F32 || type == JP_F64;
}

void *item_at(const jp_type *type, const void *items, size_t i)
{
    return (char *)items + i * type->size;
}

static u128 top_bit(const jp_type *type)
{
    return (u128)1 << (8 * type->size - 1);
}

/* With the sign extended. */
static u128 bits_at(const jp_type *type, const void *items, size_t i)
{
    u128 bits = 0;
    memcpy(&bits, item_at(type, items, i), type->size);
    return number_of(type)->kind == SIGNED ? (bits ^ top_bit(type)) - top_bit(type) : bits;
}

static void set_bits(const jp_type *type, void *items, size_t i, u128 bits)
{
    memcpy(item_at(type, items, i), &bits, type->size);
}

/* f16 and bf16, worked out from the definition of a binary float. */
static double from_short_float(unsigned bits, int fraction_bits)
{
    int most = (1 << (15 - fraction_bits)) - 1, exponent = (bits >> fraction_bits) & most;
    unsigned one = 1u << fraction_bits, fraction = bits % one;
    double magnitude = exponent == most ? (fraction ? NAN : INFINITY)
                       : exponent       ? ldexp(one + fraction, exponent - most / 2 - fraction_bits)
                                        : ldexp(fraction, 1 - most / 2 - fraction_bits);
    return bits >> 15 ? -magnitude : magnitude;
}

static unsigned to_short_float(double value, int fraction_bits)
{
    int most = (1 << (15 - fraction_bits)) - 1, bias = most / 2;
    unsigned sign = signbit(value) ? 0x8000 : 0, infinity = most << fraction_bits;
    if (!isfinite(value))
        return sign | infinity | (isnan(value) ? 1u << (fraction_bits - 1) : 0);
    int exponent = ilogb(value) < 1 - bias ? 1 - bias : ilogb(value);
    unsigned bits =
        ((exponent + bias - 1) << fraction_bits) + lrint(ldexp(fabs(value), fraction_bits - exponent));
    return sign | (bits < infinity ? bits : infinity);
}

double real_at(const jp_type *type, const void *items, size_t i)
{
    const struct number *number = number_of(type);
    if (type == JP_F32 || type == JP_F64)
        return type == JP_F32 ? ((const float *)items)[i] : ((const double *)items)[i];
    u128 bits = bits_at(type, items, i);
    if (number->kind == FLOAT)
        return from_short_float(bits, number->fraction_bits);
    return number->kind == SIGNED ? (double)(i128)bits : (double)bits;
}

void set_real(const jp_type *type, void *items, size_t i, double value)
{
    const struct number *number = number_of(type);
    if (type == JP_F32)
        ((float *)items)[i] = (float)value;
    else if (type == JP_F64)
        ((double *)items)[i] = value;
    else if (number->kind == FLOAT)
        set_bits(type, items, i, to_short_float(value, number->fraction_bits));
    else
        set_bits(type, items, i, type == JP_BOOL ? value != 0 : value < 0 ? (u128)(i128)value : (u128)value);
}

void *reals(const jp_type *type, const double *values, size_t n)
{
    void *items = room(n * type->size);
    for (size_t i = 0; i < n; i++)
        set_real(type, items, i, values[i]);
    return items;
}

void *converted(const jp_type *to, const jp_type *from, const void *items, size_t n)
{
    void *result = room(n * to->size);
    enum { FROM, TO };
    const struct number *both[] = {number_of(from), number_of(to)};
    for (size_t i = 0; i < n; i++) {
        u128 bits = bits_at(from, items, i);
        if (both[FROM]->kind != FLOAT && to == JP_F32) /* by way of a double it would round twice */
            ((float *)result)[i] = both[FROM]->kind == SIGNED ? (float)(i128)bits : (float)bits;
        else if (both[FROM]->kind == FLOAT || both[TO]->kind == FLOAT || to == JP_BOOL)
            set_real(to, result, i, real_at(from, items, i));
        else
            set_bits(to, result, i, bits);
    }
    return result;
}

/* Orders as the numbers do. */
static u128 rank_at(const jp_type *type, const void *items, size_t i)
{
    u128 bits = bits_at(type, items, i), middle = (u128)1 << 127;
    if (number_of(type)->kind != FLOAT)
        return number_of(type)->kind == SIGNED ? bits + middle : bits;
    u128 magnitude = bits & ~top_bit(type);
    return isnan(real_at(type, items, i)) ? ~(u128)0
           : bits == magnitude            ? middle + magnitude
                                          : middle - magnitude;
}

static void *running_extremes(const jp_type *type, const void *items, size_t n, bool highest,
                              const void *init)
{
    void *totals = room((n + 1) * type->size);
    u128 lowest = number_of(type)->kind == SIGNED ? top_bit(type) : 0;
    if (init)
        memcpy(totals, init, type->size);
    else if (number_of(type)->kind == FLOAT)
        set_real(type, totals, 0, highest ? -INFINITY : INFINITY);
    else
        set_bits(type, totals, 0, highest ? lowest : type == JP_BOOL ? 1 : ~lowest);
    for (size_t i = 0; i < n; i++) {
        u128 held = rank_at(type, totals, i), next = rank_at(type, items, i);
        bool beaten = highest ? next > held : next < held;
        memcpy(item_at(type, totals, i + 1), item_at(type, beaten ? items : totals, i), type->size);
    }
    return totals;
}

void *running_totals(const jp_type *type, const void *items, size_t n, const char *op, const void *init)
{
    if (strcmp(op, "min") == 0 || strcmp(op, "max") == 0)
        return running_extremes(type, items, n, strcmp(op, "max") == 0, init);
    enum { SUM, PRODUCT, AND, OR, XOR };
    int which = strcmp(op, "sum") == 0       ? SUM
                : strcmp(op, "product") == 0 ? PRODUCT
                : strcmp(op, "and") == 0     ? AND
                : strcmp(op, "or") == 0      ? OR
                                             : XOR;
    void *totals = room((n + 1) * type->size);
    u128 bits = init ? bits_at(type, init, 0) : which == AND ? ~(u128)0 : which == PRODUCT;
    double real = init ? real_at(type, init, 0) : which == PRODUCT;
    for (size_t i = 0;; i++) {
        if (number_of(type)->kind == FLOAT)
            set_real(type, totals, i, real);
        else
            set_bits(type, totals, i, type == JP_BOOL ? bits & 1 : bits);
        if (i == n)
            return totals;
        u128 next = bits_at(type, items, i);
        bits = (u128[]){bits + next, bits * next, bits & next, bits | next, bits ^ next}[which];
        real = which == SUM ? real + real_at(type, items, i) : real * real_at(type, items, i);
    }
}

struct ranked {
    u128 rank;
    uint32_t index;
};

static int compare_ranked(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    return a->rank != b->rank ? (a->rank < b->rank ? -1 : 1) : a->index < b->index ? -1 : a->index > b->index;
}

uint32_t *sorting_order(const jp_type *type, const void *keys, size_t n, bool descending)
{
    struct ranked *ranked = room(n * sizeof *ranked);
    uint32_t *order = room(n * sizeof *order);
    for (size_t i = 0; i < n; i++)
        ranked[i] = (struct ranked){descending ? ~rank_at(type, keys, i) : rank_at(type, keys, i), i};
    qsort(ranked, n, sizeof *ranked, compare_ranked);
    for (size_t i = 0; i < n; i++)
        order[i] = ranked[i].index;
    return order;
}

void *gathered(const jp_type *type, const void *items, const uint32_t *indices, size_t n)
{
    void *result = room(n * type->size);
    for (size_t i = 0; i < n; i++)
        memcpy(item_at(type, result, i), item_at(type, items, indices[i]), type->size);
    return result;
}
