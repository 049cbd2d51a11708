#include "harness.h"

static uint64_t state;

void seed_random(uint64_t seed)
{
    state = seed;
}

/* SplitMix64 */
static uint64_t random_bits(void)
{
    uint64_t bits = state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

uint64_t random_below(uint64_t limit)
{
    return random_bits() % limit;
}

void *random_items(const jp_type *type, size_t n)
{
    size_t words = (n * type->size + 7) / 8;
    uint64_t *items = room(8 * words);
    for (size_t i = 0; i < words; i++)
        items[i] = random_bits() & (type == JP_BOOL ? 0x0101010101010101 : UINT64_MAX);
    return items;
}

void *random_operands(const jp_type *type, size_t n, const char *op)
{
    void *items = random_items(type, n);
    bool is_sum = strcmp(op, "sum") == 0;
    bool is_product = strcmp(op, "product") == 0, is_and = strcmp(op, "and") == 0,
         is_or = strcmp(op, "or") == 0;
    size_t bits = type == JP_BOOL ? 1 : 8 * type->size;
    for (size_t i = 0; i < n; i++) {
        uint8_t *item = item_at(type, items, i);
        if (is_float(type) && is_product) {
            set_real(type, items, i, (random_below(2) ? 1 : -1) * (random_below(n) < 3 ? 2 : 1));
        } else if (is_float(type) &&
                   (is_sum || isnan(real_at(type, items, i)) || real_at(type, items, i) == 0)) {
            set_real(type, items, i, (double)random_below(17) - 8);
        } else if (is_product) {
            *item |= 1;
        } else if (is_and || is_or) {
            size_t bit = random_below(bits);
            memset(item, !is_and ? 0 : type == JP_BOOL ? 1 : 0xff, type->size);
            item[bit / 8] ^= (random_below(n) < bits) << bit % 8;
        }
    }
    return items;
}

uint32_t *counted(uint32_t first, size_t n)
{
    uint32_t *items = room(n * sizeof *items);
    for (size_t i = 0; i < n; i++)
        items[i] = first + i;
    return items;
}

uint32_t *random_permutation(size_t n)
{
    uint32_t *items = room(n * sizeof *items);
    for (size_t i = 0; i < n; i++) {
        size_t other = random_below(i + 1);
        items[i] = items[other];
        items[other] = i;
    }
    return items;
}

void *repeated(const jp_type *type, const void *item, size_t n)
{
    void *items = room(n * type->size);
    for (size_t i = 0; i < n; i++)
        memcpy(item_at(type, items, i), item, type->size);
    return items;
}

float *mixed_magnitudes(size_t n)
{
    float *items = room(n * sizeof *items);
    for (size_t i = 0; i < n; i++)
        items[i] = ldexpf((float)random_below(1 << 24) - 0x1p23f, (int)random_below(24) - 36);
    return items;
}

void *as_flags(const jp_type *type, const bool *set, size_t n)
{
    uint8_t *flags = room(n * type->size);
    for (size_t i = 0; i < n; i++) {
        size_t bit = type == JP_BOOL ? 0 : random_below(8 * type->size);
        if (is_float(type))
            set_real(type, flags, i, set[i] ? (double[]){1, -0.25, NAN}[bit % 3] : bit % 2 ? 0.0 : -0.0);
        else
            flags[i * type->size + bit / 8] = set[i] << bit % 8;
    }
    return flags;
}
