#include "lib/call/overlap.h"

/* With items that touch made one, so that a stride that is left exceeds the size. */
static struct jpi_span ascending(struct jpi_span span)
{
    if (span.stride < 0) {
        span.address += (span.count - 1) * span.stride;
        span.stride = -span.stride;
    }
    if ((uint64_t)span.stride <= span.size || span.count == 1) {
        span.size += (span.count - 1) * span.stride;
        span.stride = (int64_t)span.size;
        span.count = 1;
    }
    return span;
}

static uint64_t end_of(struct jpi_span span)
{
    return span.address + (span.count - 1) * span.stride + span.size;
}

bool jpi_spans_overlap(struct jpi_span a, struct jpi_span b)
{
    /* Most lie far apart. */
    if (a.stride >= 0 && b.stride >= 0 && (a.address >= end_of(b) || b.address >= end_of(a)))
        return false;
    a = ascending(a);
    b = ascending(b);
    uint64_t b_end = end_of(b), period = b.stride;
    if (a.address >= b_end || b.address >= end_of(a))
        return false;
    /* Walk a's items within b's bounds. Where they fall among b's items repeats, so one round is enough. */
    uint64_t i = a.address + a.size > b.address ? 0 : (b.address - a.address - a.size) / a.stride + 1;
    for (uint64_t first = i; i < a.count && a.address + i * a.stride < b_end; i++) {
        uint64_t start = a.address + i * a.stride;
        if (start < b.address || (start - b.address) % period < b.size ||
            (start - b.address) % period + a.size > period)
            return true;
        if (i > first && (i - first) * a.stride % period == 0)
            break;
    }
    return false;
}
