// Scans, in pieces that fit the cache. A piece is scanned on its own into the thread's buffer, takes its
// prefix from the piece before, and is then written out. So the input is read once, and pieces barely wait.
#pragma once

#include "fold.h"
#include "pass_interface.h"

namespace jp::cpu
{
// One item after another, from `total`, which it leaves as the total through the last.
template <bool Exclusive, class T, class In, class Out, class Op>
JP_DEVICE void scan_from(T &total, const In &in, const Out &out, u64 begin, u64 end, const Op &op)
{
    for (u64 i = begin; i < end; i++) {
        T through = op(total, load(in, i));
        out.write(i, Exclusive ? total : through);
        total = through;
    }
}

// Its strands are scanned side by side, so that one's step need not wait for another's.
template <class T> struct scanned_piece {
    static constexpr unsigned strands = sizeof(T) <= 16 ? 4 : 1;
    // No power of two, or the strands would meet in the same sets of the cache.
    static constexpr u64 capacity = ((128 << 10) / strands - 640) / sizeof(T) * strands;
    T items[capacity];

    template <class In, class Out, class Op>
    JP_DEVICE void scan(const In &in, const Out &out, u64 first, u64 each, const Op &op)
    {
        T totals[strands];
        JP_UNROLL_ALL
        for (unsigned strand = 0; strand < strands; strand++) {
            in.read(first + strand * each, totals[strand]);
            items[strand * each] = totals[strand];
        }
        constexpr u64 line_items = sizeof(T) < 64 ? 64 / sizeof(T) : 1;
        for (u64 i = 1; i < each;) {
            JP_UNROLL_ALL
            for (unsigned strand = 0; strand < strands; strand++) {
                fetch_ahead<line_items>(in, first + strand * each + i);
                fetch<line_items>(out, first + strand * each + i);
            }
            for (u64 end = least(i + line_items, each); i < end; i++) {
                JP_UNROLL_ALL
                for (unsigned strand = 0; strand < strands; strand++) {
                    totals[strand] = op(totals[strand], load(in, first + strand * each + i));
                    items[strand * each + i] = totals[strand];
                }
            }
        }
    }

    // Both of these leave `total` as the total through the last item.
    template <class Op> JP_DEVICE void add_to(T &total, u64 each, const Op &op) const
    {
        for (unsigned strand = 1; strand <= strands; strand++)
            total = op(total, items[strand * each - 1]);
    }

    template <bool Exclusive, class Out, class Op>
    JP_DEVICE void write(T &total, const Out &out, u64 first, u64 each, const Op &op) const
    {
        for (const T *strand = items; strand < items + strands * each; strand += each, first += each) {
            if constexpr (Exclusive)
                out.write(first, total);
            JP_INDEPENDENT
            for (u64 i = Exclusive; i < each; i++)
                out.write(first + i, op(total, strand[i - Exclusive]));
            total = op(total, strand[each - 1]);
        }
    }
};

// Scans the items from `first` to `last`, from `start`. Not for a task to call.
template <bool Exclusive, class T, class In, class Out, class Op>
JP_DEVICE void scan_in_parallel(const T &start, const In &in, const Out &out, u64 first, u64 last,
                                const Op &op)
{
    using piece_type = scanned_piece<T>;
    relay<T> prefix;
    prefix.value = start;
    each_piece(last - first, piece_type::capacity, [=, &prefix](u64 piece, u64 begin, u64 end) {
        u64 at = first + begin, each = (end - begin) / piece_type::strands;
        bool is_direct = piece == 0 || each == 0 || (is_exact<T> && is_alone());
        auto &own = shared<piece_type>();
        if (!is_direct)
            own.scan(in, out, at, each, op);
        prefix.wait_for(piece);
        T total = prefix.value;
        if (!is_direct) {
            own.add_to(prefix.value, each, op);
            prefix.pass_on(piece);
            own.template write<Exclusive>(total, out, at, each, op);
            touch_page_ahead(out, at, first + end, last);
            at += each * piece_type::strands; // only the last piece has any left
        }
        scan_from<Exclusive>(total, in, out, at, first + end, op);
        if (is_direct) {
            prefix.value = total;
            prefix.pass_on(piece);
        }
    });
}
}

namespace jp
{
template <class Given> JP_DEVICE void scan_pieces(const Given &given, grid, jp_scan_pieces_args args)
{
    const accumulation<Given> &call = given;
    u64 n = counted(call.counts, args.n);
    if (n == 0)
        return;
    auto start = scan_start(call);
    constexpr bool has_start = present<decltype(start)>;
    total_of<accumulation<Given>> total;
    if constexpr (has_start) {
        start.read(0, total);
    } else {
        call.in.read(0, total);
        call.out.write(0, total);
    }
    cpu::scan_in_parallel<Given::exclusive>(total, call.in, call.out, !has_start, n, call.combine);
}
}
