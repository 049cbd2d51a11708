// How a CPU kernel shares its work. It starts on the caller's thread, and hands tasks to the pool.
//
// Any number of threads may join, down to none, so results must never depend on who runs a task. Tasks start
// in their order, so one may wait for an earlier one. A task's own memory is shared<T>(), of which each
// thread has one. Capture by value: a task works on a copy, which the compiler keeps in registers across
// stores.
#pragma once

#include "../device/kernel.h"

// No iteration of the loop that follows reads what another writes. But all share the locals that are in
// memory, so a compiler may be told so only if it cannot vectorize those. g++ can where a snippet takes their
// address, and clang also where it indexes an operand.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#define JP_INDEPENDENT _Pragma("clang loop vectorize(enable)")
#elif defined(JP_ADDRESSES_LOCALS)
#define JP_INDEPENDENT
#else
#define JP_INDEPENDENT _Pragma("GCC ivdep")
#endif
// For a short loop of a known length, whose arrays should be registers.
#define JP_UNROLL_ALL _Pragma("GCC unroll 64")

namespace jp::cpu
{
JP_DEVICE u64 least(u64 a, u64 b)
{
    return a < b ? a : b;
}
JP_DEVICE u64 most(u64 a, u64 b)
{
    return a < b ? b : a;
}
JP_DEVICE u64 divide_up(u64 count, u64 each)
{
    return (count + each - 1) / each;
}

// As the host's `host_threads`.
JP_DEVICE unsigned seats()
{
    return jp_module.seats;
}
// Below seats(). No two tasks that run at once have the same.
JP_DEVICE unsigned seat()
{
    return running()->seat;
}
// Then all earlier tasks are done, and no later one starts before this one ends.
JP_DEVICE bool is_alone()
{
    return running()->is_alone;
}

template <class F> JP_OUT_OF_LINE JP_INLINING_ALL void run_task(const void *job, u64 index)
{
    const F f = *(const F *)job;
    f(index);
}

// Calls f(index) for each index below `tasks`, and waits for all. A task may not call this again.
template <class F> JP_DEVICE void parallel_for(u64 tasks, F f, bool may_be_quick = false)
{
    if (tasks == 1)
        run_task<F>(&f, 0);
    else if (tasks > 1)
        jp_module.run_tasks(run_task<F>, &f, tasks, may_be_quick);
}

// Below this, a cheap pass is done before other threads are awake, and only a costly operator makes them pay.
constexpr u64 surely_long_items = 1 << 19;

// Calls f(piece, begin, end) for each `piece_items` of the `n`.
template <class F> JP_DEVICE void each_piece(u64 n, u64 piece_items, F f)
{
    parallel_for(
        n <= piece_items ? n > 0 : divide_up(n, piece_items),
        [=](u64 piece) { f(piece, piece * piece_items, least(n, (piece + 1) * piece_items)); },
        n < surely_long_items);
}

// For work whose result does not depend on the pieces: small enough to share a short call of a costly
// operator.
template <class F> JP_DEVICE void each_range(u64 n, u64 item_bytes, F f)
{
    u64 fewest = most(4096 / item_bytes, 1), items = least(most(n / 64, fewest), 64 * fewest);
    each_piece(n, items / fewest * fewest, [=](u64, u64 begin, u64 end) { f(begin, end); });
}

// Passes a value, such as a scan's prefix, from each task to the next. Tasks hold it by its address.
template <class T> class alignas(64) relay
{
    u64 turn = 0;

public:
    T value; // belongs to a task from wait_for to pass_on, which every task must reach

    JP_DEVICE void wait_for(u64 task)
    {
        for (unsigned spins = 0; __atomic_load_n(&turn, __ATOMIC_ACQUIRE) != task; spins++)
            if (spins >= 2000) // the task before may be waiting for this core
                pause();
    }
    JP_DEVICE void pass_on(u64 task) { __atomic_store_n(&turn, task + 1, __ATOMIC_RELEASE); }
};
}
