#include "harness.h"

uint32_t *random_labels(size_t n, size_t count, enum spread spread)
{
    enum { FINENESS = 1 << 24 };
    uint32_t *labels = room(n * sizeof *labels);
    for (size_t i = 0; i < n && count > 0; i++)
        labels[i] = spread == EVEN ? random_below(count)
                    : spread == ZIPF
                        ? (size_t)pow((double)count + 1, (double)random_below(FINENESS) / FINENESS) - 1
                    : spread == ONE_REPEATED ? count - 1
                                             : i * count / n;
    return labels;
}

struct extent random_extent(size_t count, bool is_counted, size_t most)
{
    size_t spare[] = {0, 1, random_below(most), most};
    return (struct extent){count, count + (is_counted ? spare[random_below(COUNT(spare))] : 0), is_counted};
}

jp_view input_of(const jp_type *type, const void *items, struct extent extent)
{
    return extent.is_counted ? counted_input(type, items, extent.count, extent.capacity)
                             : input(type, items, extent.count);
}
