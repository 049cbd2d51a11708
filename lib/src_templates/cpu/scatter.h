// Combining items into bins, with no atomics, and each bin's items in their order.
//
// The items come from each(begin, end, f), which calls f(bin, item) for those from `begin` to `end` that have
// a bin. Tasks form a pipeline: the bins are divided among some stages, and a task enters a stage once the
// task before it has left.
#pragma once

#include "parallel.h"

namespace jp::cpu
{
constexpr unsigned most_stages = 32;
constexpr u64 bin_table_bytes = 1 << 20;

struct scatter_storage {
    alignas(64) char bytes[bin_table_bytes + bin_table_bytes / 4];
};

// Calls apply(bin, item). For more bins than a task can have a copy of: it sorts its piece into bands of
// them, and each band is a stage. locate(bin) gives the address to fetch ahead.
template <class Each, class Apply, class Locate>
JP_DEVICE void scatter_in_bands(u64 n, Each each, Apply apply, Locate locate)
{
    constexpr unsigned item_bits = 14, ahead = 24;
    unsigned band_bits = 3;
    while (1u << band_bits < least(2 * seats(), most_stages))
        band_bits++;
    u64 piece_items = bin_table_bytes / sizeof(u64) >> band_bits, band_room = piece_items + ahead;
    relay<bool> pipeline[most_stages], *stages = pipeline;
    each_piece(n, piece_items, [=](u64 piece, u64 begin, u64 end) {
        if (is_alone()) {
            each(begin, end, apply);
            for (unsigned band = 0; band < 1u << band_bits; band++)
                stages[band].pass_on(piece);
            return;
        }
        u64 *entries = (u64 *)&shared<scatter_storage>(), *ends[most_stages];
        for (unsigned band = 0; band < 1u << band_bits; band++)
            ends[band] = entries + band * band_room;
        each(begin, end, [&](u64 bin, u64 item) {
            u32 band = u32(bin / 16) * 0x9e3779b1 >> (32 - band_bits); // neighbours share a cache line
            *ends[band]++ = bin << item_bits | (item - begin);
        });
        for (unsigned band = 0; band < 1u << band_bits; band++) {
            u64 *entry = entries + band * band_room, *last = ends[band];
            for (unsigned i = 0; i < ahead; i++)
                last[i] = 0;
            stages[band].wait_for(piece);
            for (; entry < last; entry++) {
                __builtin_prefetch(locate(entry[ahead] >> item_bits), 1);
                apply(*entry >> item_bits, begin + *entry % (1 << item_bits));
            }
            stages[band].pass_on(piece);
        }
    });
}

struct bin_span {
    u64 first, end;
    JP_DEVICE u64 count() const { return end > first ? end - first : 0; }
    JP_DEVICE void include(bin_span other) { *this = {least(first, other.first), most(end, other.end)}; }
};

template <class Each> JP_OUT_OF_LINE JP_INLINING_ALL bin_span span_of(const Each each, u64 begin, u64 end)
{
    bin_span span = {~0ul, 0};
    each(begin, end, [&](u64 bin, u64) { span.include({bin, bin + 1}); });
    return span;
}

// The bins that the items have, or some that are more than `wanted`, which a sample shows at once as a rule.
template <class Each> JP_DEVICE bin_span bins_in_use(u64 n, u64 wanted, Each each)
{
    constexpr u64 samples = 64, most_pieces = 256;
    bin_span span = {~0ul, 0}, spans[most_pieces], *of_piece = spans;
    for (u64 item = 0; item < n; item += n / samples + 1)
        span.include(span_of(each, item, least(item + 8, n)));
    if (span.count() > wanted)
        return span;
    u64 piece_items = most(divide_up(n, most_pieces), 1 << 14);
    each_piece(n, piece_items,
               [=](u64 piece, u64 begin, u64 end) { of_piece[piece] = span_of(each, begin, end); });
    for (u64 piece = 0; piece * piece_items < n; piece++)
        span.include(spans[piece]);
    return span;
}

// Totals that start from a value which changes no item.
template <class T, class Op> struct neutral_bins {
    using item = T;
    static constexpr bool is_exact = !is_float<T>;
    static constexpr u64 most_private = bin_table_bytes / sizeof(T);
    T *totals;
    Op op;

    JP_DEVICE void add(u64 bin, const T &value) const { totals[bin] = op(totals[bin], value); }
    JP_DEVICE void merge(u64 bin, const neutral_bins &later) const { add(bin, later.totals[bin]); }
    JP_DEVICE neutral_bins private_copy(bin_span bins) const
    {
        T *own = (T *)&shared<scatter_storage>(), neutral = op.identity();
        if constexpr (is_float<T>)
            neutral = neutral == T(0) ? T(-0.0f) : neutral;
        for (u64 bin = 0; bin < bins.count(); bin++)
            own[bin] = neutral;
        return {own - bins.first, op};
    }
};

// Totals that may have no item in them yet.
template <class T, class Op> struct flagged_bins {
    using item = T;
    static constexpr bool is_exact = false;
    static constexpr u64 most_private = bin_table_bytes / (sizeof(T) + sizeof(bool));
    T *totals;
    bool *filled;
    Op op;

    JP_DEVICE void add(u64 bin, const T &value) const
    {
        if (filled[bin]) {
            totals[bin] = op(totals[bin], value);
        } else {
            totals[bin] = value;
            filled[bin] = true;
        }
    }
    JP_DEVICE void merge(u64 bin, const flagged_bins &later) const
    {
        if (later.filled[bin])
            add(bin, later.totals[bin]);
    }
    JP_DEVICE flagged_bins private_copy(bin_span bins) const
    {
        T *own = (T *)((u64(&shared<scatter_storage>()) + alignof(T) - 1) & -alignof(T));
        bool *flags = (bool *)__builtin_memset((void *)(own + bins.count()), 0, bins.count());
        return {own - bins.first, flags - bins.first, op};
    }
};

// Each task has a copy of the bins, which it then merges. Where the grouping can show, the pieces follow from
// the sizes alone.
template <class Bins, class Each, class Value>
JP_DEVICE void scatter_in_copies(u64 n, Bins common, bin_span bins, Each each, Value value)
{
    u64 piece_items = most(most(1 << 14, 8 * bins.count()), n / (Bins::is_exact ? 16 * seats() : 1024));
    u64 stage_bins = most(divide_up(bins.count(), most_stages), 4096 / sizeof(typename Bins::item));
    relay<bool> pipeline[most_stages], *stages = pipeline;
    each_piece(n, piece_items, [=](u64 piece, u64 begin, u64 end) {
        bool is_direct = piece == 0 || (Bins::is_exact && is_alone());
        const Bins own = is_direct ? common : common.private_copy(bins);
        each(begin, end, [&](u64 bin, u64 item) { own.add(bin, value(item)); });
        for (u64 stage = 0, first = bins.first; first < bins.end; stage++, first += stage_bins) {
            stages[stage].wait_for(piece);
            u64 last = is_direct ? first : least(first + stage_bins, bins.end);
            JP_INDEPENDENT
            for (u64 bin = first; bin < last; bin++)
                common.merge(bin, own);
            stages[stage].pass_on(piece);
        }
    });
}

// Adds value(item) to the bin of each item. `totals` is one of the two kinds above. `is_cheap` means that
// finding an item's bin and value costs no more than adding it.
template <class Bins, class Each, class Value>
JP_DEVICE void scatter(u64 n, Bins totals, u64 bins, Each each, Value value, bool is_cheap)
{
    // If the totals also fit the cache, bands more than double the work, and two threads lose to one.
    constexpr u64 most_cached = (16 << 20) / sizeof(typename Bins::item);
    bool stays_alone = seats() <= (is_cheap && bins <= most_cached ? 2 : 1);
    bin_span span = {0, bins};
    u64 most_copied = bins <= Bins::most_private ? bins : Bins::most_private / 4; // to repay the search
    if (bins > most_copied && n >= surely_long_items && !(stays_alone && Bins::is_exact))
        span = bins_in_use(n, most_copied, each);
    auto add = [=](u64 bin, u64 item) { totals.add(bin, value(item)); };
    if (span.count() <= most_copied)
        scatter_in_copies(n, totals, span, each, value);
    else if (stays_alone)
        parallel_for(n > 0, [=](u64) { each(0, n, add); });
    else
        scatter_in_bands(n, each, add, [=](u64 bin) { return totals.totals + bin; });
}

template <class T> JP_DEVICE void fill(T *items, u64 count, T value)
{
    each_range(count, sizeof(T), [=](u64 begin, u64 end) {
        for (u64 i = begin; i < end; i++)
            items[i] = value;
    });
}
}
