// One thread finds the least entries of a range in one read. Only those that pass a bound go on its list,
// and the bound tightens whenever the list fills up.
#pragma once

#include "entries.h"

namespace jp::cpu
{
// The most that a list with so much room can find at once.
JP_DEVICE u64 list_batch(u64 room)
{
    return (room - JP_LIST_SLACK) / JP_LIST_RATIO;
}

template <class Call> struct shortlist {
    using entry = typename entry_order<Call>::entry;
    using score = typename entry_order<Call>::score;

    entry_order<Call> order;
    entry *entries;
    u64 count = 0;
    bool is_in_input_order = false;

    // Lists the `wanted` least of the range, and perhaps some more. It takes only what comes after `low`,
    // unless that is null.
    JP_DEVICE void gather(u64 begin, u64 end, u64 wanted, const entry *low = nullptr)
    {
        count = 0;
        is_in_input_order = true;
        if (low || end - begin > full_size(wanted))
            return filter(begin, end, wanted, low);
        entry *to = entries;
        for (u64 i = begin; i < end; i++)
            *to++ = order.at(i);
        count = end - begin;
    }

    // Keeps just the `wanted` least, and gives the last of them.
    JP_DEVICE entry prune(u64 wanted)
    {
        if constexpr (Call::by_number)
            if (is_in_input_order && count <= order.most_bisected)
                return prune_numbers(wanted);
        order.select(entries, count, wanted - 1);
        count = wanted;
        is_in_input_order = false;
        return entries[wanted - 1];
    }

private:
    static constexpr u64 longest_stretch = 1024, longest_window = 1 << 16, lanes = 16;
    // Keys that vectors can hold are cheap to read twice.
    static constexpr bool looks_ahead = Call::by_number || (Call::holds_keys && is_arithmetic<score>);

    JP_DEVICE static u64 full_size(u64 wanted) { return 2 * wanted + JP_LIST_SLACK - word_items; }

    JP_OUT_OF_LINE entry prune_numbers(u64 wanted)
    {
        score *values = shared<typename entry_order<Call>::numbers>().values;
        entry *from = entries, *to = entries, *last = entries;
        u64 held = count;
        for (u64 i = 0; i < held; i++)
            values[i] = from[i].value;
        threshold<score> cut = bisect(values, held, wanted);
        for (u64 i = 0; i < held; i++) {
            bool ties = (values[i] == cut.value) & (cut.ties > 0);
            *to = from[i];
            last = ties ? to : last;
            cut.ties -= ties;
            to += ties | (values[i] < cut.value);
        }
        count = wanted;
        return *last;
    }

    // Takes the range as rows, and finds each column's least. Gives an entry that `wanted` items do not come
    // after. Few more pass it, whether the items are random or sorted.
    JP_DEVICE entry bound_by_columns(u64 begin, u64 rows, u64 columns, u64 wanted) const
    {
        entry *spare = entries + count;
        score *best = (score *)spare;
        for (u64 column = 0; column < columns; column++)
            best[column] = order.score_at(begin + column);
        const Call call = order.call; // which no store can change
        const entry_order<Call> reader{call};
        for (u64 first = begin + columns; first < begin + rows * columns; first += columns) {
            for (u64 column = 0; column < columns; column += lanes) {
                reader.template fetch_ahead<lanes>(first + column);
                JP_INDEPENDENT
                for (u64 lane = 0; lane < lanes; lane++) {
                    score own = reader.score_at(first + column + lane), other = best[column + lane];
                    best[column + lane] = reader.less(own, other) ? own : other;
                }
            }
        }
        if constexpr (Call::by_number)
            return {bisect(best, columns, wanted).value, ~0ul};
        for (u64 column = columns; column-- > 0;) // backwards, since the two overlap
            spare[column] = {score(best[column]), column};
        order.select(spare, columns, wanted - 1);
        return {spare[wanted - 1].value, ~0ul};
    }

    JP_OUT_OF_LINE JP_INLINING_ALL void filter(u64 begin, u64 end, u64 wanted, const entry *low)
    {
        const u64 columns = divide_up(2 * wanted, lanes) * lanes, window = most(8192, 32 * columns);
        entry high;
        bool has_high = false;
        u64 stretch = word_items, calm_since = begin;
        for (u64 first = begin; first < end;) {
            bool is_full = count >= full_size(wanted);
            if (is_full) {
                entry last = prune(wanted);
                high = has_high && order(high, last) ? high : last;
                has_high = true;
            }
            // A list that soon fills up again is a sign of a trend, in which ever better keys come.
            if (looks_ahead && !low && (is_full || first == begin) && first >= calm_since) {
                u64 ahead = least(end - first, first == begin ? window : most(window, longest_window));
                bool looks = first - calm_since < window / 4 && ahead >= 3 * columns;
                calm_since = looks ? first + ahead : first;
                if constexpr (looks_ahead)
                    if (looks) {
                        entry bound = bound_by_columns(first, ahead / columns, columns, wanted);
                        high = has_high && !order.less(bound.value, high.value) ? high : bound;
                        has_high = true;
                        stretch = longest_stretch;
                    }
            }
            u64 length = least(end - first, stretch);
            u64 taken = add(first, length, low, has_high ? &high : nullptr, full_size(wanted));
            stretch = taken < length ? taken : least(2 * stretch, longest_stretch);
            first += taken;
        }
        // Too few means that the comparator is no ordering. Any keys will then do.
        for (; count < wanted; count++)
            entries[count] = order.at(begin + count);
    }

    // Adds what lies between the bounds, until the list is full. Gives how many items it has been through.
    JP_DEVICE u64 add(u64 first, u64 length, const entry *low, const entry *high, u64 full)
    {
        u64 passed[longest_stretch / word_items], skipped[longest_stretch / word_items];
        if (high)
            order.mark_up_to(*high, first, length, passed);
        if (low)
            order.mark_up_to(*low, first, length, skipped);
        entry *to = entries + count, *stop = entries + full;
        u64 done = 0;
        for (u64 word = 0; done < length && to < stop; word++, done += word_items) {
            u64 bits = (high ? passed[word] : first_bits(least(length - done, word_items))) &
                       ~(low ? skipped[word] : 0);
            each_marked(bits, first + done, [&](u64 i) { *to++ = order.at(i); });
        }
        count = to - entries;
        return least(done, length);
    }
};
}
