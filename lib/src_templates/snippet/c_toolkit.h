// The toolkit's common pieces for kernels in C. They take the block's size from the launch, bring their own
// shared memory, and have the barriers that let one follow another.
#pragma once

#include "../thread/ordering.h"
#include "../toolkit/toolkit.h"
#include "calling.h"

namespace jp
{
template <int Method> struct method {
};

// A built-in operator, on whichever type it is given.
template <class Op> struct generic_op {
    template <class T> JP_DEVICE auto operator()(const T &a, const T &b) const
    {
        constexpr bool compares = same<Op, op_ranks_below> || same<Op, op_ranks_above>;
        JP_REQUIRE(number_of<T> != JP_NOT_A_NUMBER || (compares && has_fields<T>),
                   "a built-in operator takes numbers; give a function for a struct");
        return builtin<Op, either<is_short_float<T>, float, T>, either<compares, bool, T>>(nullptr)(a, b);
    }
};

// On any struct with an `index` and a `value`.
template <class Op> struct generic_arg_op {
    template <class T> JP_DEVICE T operator()(const T &a, const T &b) const
    {
        return Op::second_wins(a, b) ? b : a;
    }
};

// C's comparisons give an int, which can be summed.
template <class T> using in_c = either<same<T, bool>, int, T>;

template <class> using dim_of = dim;

template <class T> struct pointee_of : type_is<T> {
};
template <class T> struct pointee_of<T *> : bare_of<T> {
};
template <class T> using pointee = typename pointee_of<T>::type;

// A pointer parameter takes its operand's address, unless the operand is itself a pointer of that depth.
template <class Parameter, class Operand>
constexpr bool by_address = is_pointer<Parameter> &&
                            (!is_pointer<Operand> ||
                             (!same<Parameter, Operand> && same<pointee<Parameter>, Operand>));

template <class Parameter, class Operand>
using received = either<by_address<Parameter, Operand>,
                        either<same<pointee<Parameter>, void>, Operand, pointee<Parameter>>, Parameter>;

template <class T> struct held {
    T item;
    JP_DEVICE operator T *() { return &item; }
};

template <class Parameter, class Operand> JP_DEVICE decltype(auto) pass(const Operand &operand)
{
    using T = received<Parameter, Operand>;
    if constexpr (same<Parameter, Operand>)
        return (operand);
    else if constexpr (!by_address<Parameter, Operand>)
        return convert<Parameter>(operand);
    else if constexpr (same<Parameter, const Operand *>)
        return &operand;
    else
        return held<T>{convert<T>(operand)};
}

template <class Op> JP_DEVICE Op as_op(Op op)
{
    return op;
}

// A function may take its operands by address.
template <class Result, class A, class B> JP_DEVICE auto as_op(Result (*function)(A, B))
{
    return [=](const auto &a, const auto &b) { return function(pass<bare<A>>(a), pass<bare<B>>(b)); };
}

// As jp_operator passed it, JP_LESS orders NaNs as it does in jp_sort.
template <class Less> JP_DEVICE auto as_ordering(Less less)
{
    return ordering(as_op(less));
}

template <class Collective> JP_DEVICE auto &storage_for()
{
    return freed<typename Collective::storage_type>();
}

template <class Items> using element = bare<decltype(as_array(some<Items>())[0])>;
template <class T, unsigned Items, int Method>
using block_transfer = transfer<T, whole_block<JP_BLOCK_THREADS>, Items, Method>;
}

namespace jp_c
{
template <int Method, class Tile, class T, unsigned Items, class... Guard>
JP_DEVICE void jp_block_load(jp::method<Method>, Tile tile, T (&items)[Items], Guard... guard)
{
    using load = jp::block_transfer<T, Items, Method>;
    load::read(jp::storage_for<load>(), tile, items, guard...);
}

template <int Method, class Tile, class T, unsigned Items, class... Guard>
JP_DEVICE void jp_block_store(jp::method<Method>, Tile tile, const T (&items)[Items], Guard... guard)
{
    using store = jp::block_transfer<T, Items, Method>;
    store::write(jp::storage_for<store>(), tile, items, guard...);
}

// Every thread gets the result. The barrier that brings it also frees the storage.
template <class Items, class Op>
JP_DEVICE auto jp_block_reduce(const Items &items, Op op, jp::valid_count valid_threads = JP_BLOCK_THREADS)
{
    using T = jp::in_c<jp::element<Items>>;
    using reduce = jitprim::block_reduce<T, JP_BLOCK_THREADS>;
    struct storage {
        typename reduce::storage_type reducing;
        jp::raw_storage<T> result;
    } &memory = jp::shared<storage>();
    T own[sizeof items / sizeof(jp::element<Items>)];
    jitprim::unrolled_copy<sizeof own / sizeof(T)>(jp::as_array(items), own);
    T total = own[0];
    if (valid_threads == JP_BLOCK_THREADS || jp::thread_in_block() < valid_threads)
        total = jitprim::thread_reduce(own, jp::as_op(op));
    reduce().reduce(total, total, valid_threads, memory.reducing, jp::as_op(op));
    if (jp::thread_in_block() == 0)
        *memory.result = total;
    jp::block_barrier();
    return *memory.result;
}

// In place. These give the total, without `init`.
template <class Items, class Op> JP_DEVICE auto jp_block_inclusive_scan(Items &items, Op op)
{
    using scan = jitprim::block_scan<jp::element<Items>, JP_BLOCK_THREADS>;
    jp::element<Items> total;
    scan().inclusive_scan(items, items, total, jp::storage_for<scan>(), jp::as_op(op));
    return total;
}

template <class Items, class Op>
JP_DEVICE auto jp_block_exclusive_scan(Items &items, jp::element<Items> init, Op op)
{
    using scan = jitprim::block_scan<jp::element<Items>, JP_BLOCK_THREADS>;
    jp::element<Items> total;
    scan().exclusive_scan(items, items, init, total, jp::storage_for<scan>(), jp::as_op(op));
    return total;
}

template <class Key, unsigned Items, class Less>
JP_DEVICE void jp_block_sort(Key (&keys)[Items], Less less, jp::valid_count valid = ~0u)
{
    using sort = jitprim::block_sort<Key, JP_BLOCK_THREADS, Items>;
    sort().sort(keys, jp::storage_for<sort>(), valid, jp::as_ordering(less));
}

template <class Key, class Value, unsigned Items, class Less>
JP_DEVICE void jp_block_sort_pairs(Key (&keys)[Items], Value (&values)[Items], Less less,
                                   jp::valid_count valid = ~0u)
{
    using sort = jitprim::block_sort<Key, JP_BLOCK_THREADS, Items, Value>;
    sort().sort(keys, values, jp::storage_for<sort>(), valid, jp::as_ordering(less));
}

// These begin with a barrier of their own.
template <class Key, unsigned Items>
JP_DEVICE void jp_block_radix_sort(Key (&keys)[Items], unsigned begin_bit = 0, unsigned end_bit = ~0u)
{
    using sort = jitprim::block_radix_sort<Key, JP_BLOCK_THREADS, Items>;
    sort().sort(keys, jp::shared<typename sort::storage_type>(), begin_bit, end_bit);
}

template <class Key, class Value, unsigned Items>
JP_DEVICE void jp_block_radix_sort_pairs(Key (&keys)[Items], Value (&values)[Items], unsigned begin_bit = 0,
                                         unsigned end_bit = ~0u)
{
    using sort = jitprim::block_radix_sort<Key, JP_BLOCK_THREADS, Items, Value>;
    sort().sort(keys, values, jp::shared<typename sort::storage_type>(), begin_bit, end_bit);
}

// All lanes of a wave call these. A block's last wave may be short.
template <class T, class Op> JP_DEVICE auto jp_warp_inclusive_scan(T item, Op op)
{
    return jp::scan_lanes<jp::wave_size>(jp::in_c<T>(item), jp::as_op(op));
}

template <class T, class Op> JP_DEVICE auto jp_warp_reduce(T item, Op op)
{
    return jp::from_lane(jp_warp_inclusive_scan(item, op), jp::lanes_in_wave<JP_BLOCK_THREADS>() - 1);
}

// Not macros, in which the user's own `block_size` would be replaced.
JP_DEVICE jp::dim jp_block_thread_id()
{
    return jitprim::block_thread_id();
}
JP_DEVICE jp::dim jp_block_id()
{
    return jitprim::block_id();
}
JP_DEVICE jp::dim jp_block_size()
{
    return jitprim::block_size();
}
JP_DEVICE jp::dim jp_grid_size()
{
    return jitprim::grid_size();
}
}
