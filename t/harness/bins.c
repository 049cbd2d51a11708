#include "bins.h"

#include "harness.h"

/* Integers as unsigned ones of the same order. */
static u128 sign_bit(const jp_type *type)
{
    return (u128)(number_of(type)->kind == SIGNED) << (8 * type->size - 1);
}

static u128 rank_at(const jp_type *type, const void *items, size_t i)
{
    u128 bits = 0;
    memcpy(&bits, item_at(type, items, i), type->size);
    return bits ^ sign_bit(type);
}

static void set_rank(const jp_type *type, void *items, size_t i, u128 rank)
{
    rank ^= sign_bit(type);
    memcpy(item_at(type, items, i), &rank, type->size);
}

static u128 random_up_to(u128 most)
{
    u128 bits = (u128)random_below(UINT64_MAX) << 64 | random_below(UINT64_MAX);
    return most + 1 ? bits % (most + 1) : bits;
}

void *upper_of(const struct bins *bins)
{
    return item_at(bins->type, bins->edges, bins->count);
}

struct bins random_even_bins(const jp_type *type, size_t count)
{
    struct bins bins = {type, count, room((count + 1) * type->size), true};
    if (is_float(type)) {
        /* Random bits are often tiny, so zero must be no inner edge: there the result may be either bin. */
        double lower = count % 19 && random_below(2) ? -7 : (double)random_below(3);
        set_real(type, bins.edges, 0, lower);
        set_real(type, bins.edges, count, lower + (lower < 0 ? 19 : 49 * (1 + (double)random_below(3))));
        return bins;
    }
    unsigned digits = type == JP_BOOL ? 1 : 8 * type->size;
    u128 highest = ~(u128)0 >> (128 - digits),
         widest = highest >> (random_below(2) ? random_below(digits) : 0);
    u128 width = widest - random_up_to(random_below(2) ? widest / 2 : 0),
         lower = random_up_to(highest - width);
    for (size_t i = 0; i <= count; i++) /* the least x for which (x - lower) * count >= i * width */
        set_rank(type, bins.edges, i, lower + width / count * i + (width % count * i + count - 1) / count);
    return bins;
}

struct bins random_edges(const jp_type *type, size_t count)
{
    void *edges = random_items(type, count + 1);
    for (size_t i = 0; i <= count; i++)
        if (is_float(type) && isnan(real_at(type, edges, i)))
            set_real(type, edges, i, i % 2 ? INFINITY : -INFINITY);
        else if (i > 1 && random_below(8) == 0)
            memcpy(item_at(type, edges, i), item_at(type, edges, i - 1), type->size);
    return (struct bins){
        type, count, gathered(type, edges, sorting_order(type, edges, count + 1, false), count + 1), false};
}

static void set_near_edge(const struct bins *bins, void *samples, size_t i)
{
    const jp_type *type = bins->type;
    size_t edge = random_below(bins->count + 1);
    if (!is_float(type))
        set_rank(type, samples, i, rank_at(type, bins->edges, edge) - (type != JP_BOOL && random_below(2)));
    else if (bins->even)
        set_real(type, samples, i, (double)random_below(160 * 8) / 8 - 8);
    else
        memcpy(item_at(type, samples, i), item_at(type, bins->edges, edge), type->size);
}

void *random_samples(const struct bins *bins, size_t n, enum skew skew)
{
    const jp_type *type = bins->type;
    void *samples = random_items(type, n);
    size_t distinct = skew == ONE_VALUE ? 1 : skew == FEW_VALUES ? 40 : n;
    for (size_t i = 0; i < n; i++)
        if (i >= distinct && (skew == ONE_VALUE || random_below(8)))
            memcpy(item_at(type, samples, i), item_at(type, samples, random_below(distinct)), type->size);
        else if (i == 0 || random_below(4))
            set_near_edge(bins, samples, i);
    return samples;
}

static bool reaches(const struct bins *bins, const void *sample, size_t edge)
{
    const jp_type *type = bins->type;
    return is_float(type) ? real_at(type, sample, 0) >= real_at(type, bins->edges, edge)
                          : rank_at(type, sample, 0) >= rank_at(type, bins->edges, edge);
}

static size_t bin_of(const struct bins *bins, const void *sample)
{
    if (bins->even && is_float(bins->type)) {
        long double lower = real_at(bins->type, bins->edges, 0),
                    upper = real_at(bins->type, upper_of(bins), 0);
        return (real_at(bins->type, sample, 0) - lower) * bins->count / (upper - lower);
    }
    size_t low = 0, high = bins->count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(reaches(bins, sample, middle) ? &low : &high) = middle;
    }
    return low;
}

void *counts_of(const struct bins *bins, const void *samples, size_t n, const jp_type *count_type)
{
    void *counts = room(bins->count * count_type->size);
    for (size_t i = 0; i < n; i++) {
        const void *sample = item_at(bins->type, samples, i);
        if (reaches(bins, sample, 0) && !reaches(bins, sample, bins->count)) {
            size_t bin = bin_of(bins, sample);
            set_rank(count_type, counts, bin, rank_at(count_type, counts, bin) + 1);
        }
    }
    return counts;
}
