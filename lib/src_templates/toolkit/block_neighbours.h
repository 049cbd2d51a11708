// What threads do with their neighbours' items, in the blocked arrangement. One barrier each.
#pragma once

#include "group.h"

namespace jp
{
template <class T, unsigned Threads> struct thread_ends {
    T first[whole_block<Threads>::size], last[Threads];

    template <unsigned Items> JP_DEVICE void share(const T (&items)[Items])
    {
        first[thread_in_block()] = items[0];
        last[thread_in_block()] = items[Items - 1];
        block_barrier();
    }

    // Calls f(i, whether item i has a neighbour, that neighbour). Past the tile's end it is *outside, if
    // given.
    template <bool Right, unsigned Items, class F>
    JP_DEVICE void each(const T (&items)[Items], const T *outside, F f) const
    {
        unsigned thread = thread_in_block();
        bool at_end = thread == (Right ? Threads - 1 : 0);
        T beside = at_end && outside ? *outside
                   : Right           ? first[at_end ? thread : thread + 1]
                                     : last[at_end ? thread : thread - 1];
        // In this order, a result may replace its item.
        unrolled<Items>([&](unsigned k) {
            unsigned i = Right ? k : Items - 1 - k;
            if (k + 1 < Items)
                f(i, true, items[Right ? i + 1 : i - 1]);
            else
                f(i, !at_end || outside, beside);
        });
    }
};

template <class T> struct indexed_call {
    template <class Op> using of = decltype(const_cast<Op &>(some<Op>())(some<T>(), some<T>(), 0u));
};
}

namespace jitprim
{
// A flag is op(earlier, later), or op(earlier, later, the later's place). The tile's ends are flagged, unless
// the item before or after it is given, in its first or last thread.
template <class T, unsigned Threads> class block_discontinuity
{
public:
    using storage_type = jp::raw_storage<jp::thread_ends<T, Threads>>;

    template <class Flag, unsigned Items, class Op>
    JP_DEVICE void flag_heads(Flag (&heads)[Items], const T (&in)[Items], Op op, storage_type &storage) const
    {
        flag(&heads, nullptr, decltype (&heads)(), nullptr, in, op, storage);
    }
    template <class Flag, unsigned Items, class Op>
    JP_DEVICE void flag_heads(Flag (&heads)[Items], T before, const T (&in)[Items], Op op,
                              storage_type &storage) const
    {
        flag(&heads, &before, decltype (&heads)(), nullptr, in, op, storage);
    }
    template <class Flag, unsigned Items, class Op>
    JP_DEVICE void flag_tails(Flag (&tails)[Items], const T (&in)[Items], Op op, storage_type &storage) const
    {
        flag(decltype (&tails)(), nullptr, &tails, nullptr, in, op, storage);
    }
    template <class Flag, unsigned Items, class Op>
    JP_DEVICE void flag_tails(Flag (&tails)[Items], T after, const T (&in)[Items], Op op,
                              storage_type &storage) const
    {
        flag(decltype (&tails)(), nullptr, &tails, &after, in, op, storage);
    }
    template <class Flag, unsigned Items, class Op>
    JP_DEVICE void flag_heads_and_tails(Flag (&heads)[Items], Flag (&tails)[Items], const T (&in)[Items],
                                        Op op, storage_type &storage) const
    {
        flag(&heads, nullptr, &tails, nullptr, in, op, storage);
    }
    template <class Flag, unsigned Items, class Op>
    JP_DEVICE void flag_heads_and_tails(Flag (&heads)[Items], T before, Flag (&tails)[Items],
                                        const T (&in)[Items], Op op, storage_type &storage) const
    {
        flag(&heads, &before, &tails, nullptr, in, op, storage);
    }
    template <class Flag, unsigned Items, class Op>
    JP_DEVICE void flag_heads_and_tails(Flag (&heads)[Items], Flag (&tails)[Items], T after,
                                        const T (&in)[Items], Op op, storage_type &storage) const
    {
        flag(&heads, nullptr, &tails, &after, in, op, storage);
    }
    template <class Flag, unsigned Items, class Op>
    JP_DEVICE void flag_heads_and_tails(Flag (&heads)[Items], T before, Flag (&tails)[Items], T after,
                                        const T (&in)[Items], Op op, storage_type &storage) const
    {
        flag(&heads, &before, &tails, &after, in, op, storage);
    }

private:
    template <class Flag, unsigned Items, class Op>
    JP_DEVICE static void flag(Flag (*heads)[Items], const T *before, Flag (*tails)[Items], const T *after,
                               const T (&in)[Items], Op &op, storage_type &storage)
    {
        auto differ = [&](const T &earlier, const T &later, [[maybe_unused]] unsigned i) -> Flag {
            if constexpr (jp::can<jp::indexed_call<T>::template of, Op>)
                return op(earlier, later, flat_block_thread_id() * Items + i);
            else
                return op(earlier, later);
        };
        storage->share(in);
        if (heads)
            storage->template each<false>(in, before, [&](unsigned i, bool real, const T &left) {
                (*heads)[i] = real ? differ(left, in[i], i) : Flag(1);
            });
        if (tails)
            storage->template each<true>(in, after, [&](unsigned i, bool real, const T &right) {
                (*tails)[i] = real ? differ(in[i], right, i + 1) : Flag(1);
            });
    }
};

// out[i] = op(in[i], its neighbour). An item that has none, or is past the `valid`, is copied.
template <class T, unsigned Threads> class block_adjacent_difference
{
public:
    using storage_type = jp::raw_storage<jp::thread_ends<T, Threads>>;

#define JP_SUBTRACT(name, Right, outside, valid, ...) \
    template <class U, unsigned Items, class Op> \
    JP_DEVICE void name(const T(&in)[Items], U(&out)[Items], Op op, __VA_ARGS__ storage_type &storage) const \
    { \
        subtract<Right>(in, out, op, outside, valid, storage); \
    }
    JP_SUBTRACT(subtract_left, false, nullptr, ~0u, )
    JP_SUBTRACT(subtract_left, false, &before, ~0u, T before, )
    JP_SUBTRACT(subtract_left_partial, false, nullptr, valid, jp::valid_count valid, )
    JP_SUBTRACT(subtract_left_partial, false, &before, valid, T before, jp::valid_count valid, )
    JP_SUBTRACT(subtract_right, true, nullptr, ~0u, )
    JP_SUBTRACT(subtract_right, true, &after, ~0u, T after, )
    JP_SUBTRACT(subtract_right_partial, true, nullptr, valid, jp::valid_count valid, )
#undef JP_SUBTRACT

private:
    template <bool Right, class U, unsigned Items, class Op>
    JP_DEVICE static void subtract(const T (&in)[Items], U (&out)[Items], Op &op, const T *outside,
                                   unsigned valid, storage_type &storage)
    {
        storage->share(in);
        storage->template each<Right>(in, outside, [&](unsigned i, bool real, const T &beside) {
            if (real && (valid == ~0u || flat_block_thread_id() * Items + i + Right < valid))
                out[i] = op(in[i], beside);
            else
                out[i] = in[i];
        });
    }
};

// Where there is no item to take, `out` is left as it is.
template <class T, unsigned Threads> struct block_shuffle {
    using storage_type = jp::raw_storage<jp::thread_ends<T, Threads>>;

    // Thread t reads thread t + distance.
    JP_DEVICE void offset(T in, T &out, int distance, storage_type &storage) const
    {
        storage->share({in});
        if (unsigned source = flat_block_thread_id() + distance; source < Threads)
            out = storage->first[source];
    }
    JP_DEVICE void rotate(T in, T &out, int distance, storage_type &storage) const
    {
        int thread = flat_block_thread_id(), threads = Threads;
        offset(in, out, (thread + distance % threads + threads) % threads - thread, storage);
    }

    // Items move one place. All threads can learn the one that falls off the end.
    template <unsigned Items>
    JP_DEVICE void up(const T (&in)[Items], T (&out)[Items], storage_type &storage) const
    {
        shift<false>(in, out, storage);
    }
    template <unsigned Items>
    JP_DEVICE void up(const T (&in)[Items], T (&out)[Items], T &last, storage_type &storage) const
    {
        up(in, out, storage);
        last = storage->last[Threads - 1];
    }
    template <unsigned Items>
    JP_DEVICE void down(const T (&in)[Items], T (&out)[Items], storage_type &storage) const
    {
        shift<true>(in, out, storage);
    }
    template <unsigned Items>
    JP_DEVICE void down(const T (&in)[Items], T (&out)[Items], T &first, storage_type &storage) const
    {
        down(in, out, storage);
        first = storage->first[0];
    }

private:
    template <bool Right, unsigned Items>
    JP_DEVICE static void shift(const T (&in)[Items], T (&out)[Items], storage_type &storage)
    {
        storage->share(in);
        storage->template each<Right>(in, nullptr, [&](unsigned i, bool real, const T &beside) {
            if (real)
                out[i] = beside;
        });
    }
};
}
