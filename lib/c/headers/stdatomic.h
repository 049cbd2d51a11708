typedef enum {
    memory_order_relaxed,
    memory_order_consume,
    memory_order_acquire,
    memory_order_release,
    memory_order_acq_rel,
    memory_order_seq_cst,
} memory_order;

typedef _Atomic _Bool atomic_bool;
typedef _Atomic char atomic_char;
typedef _Atomic signed char atomic_schar;
typedef _Atomic unsigned char atomic_uchar;
typedef _Atomic short atomic_short;
typedef _Atomic unsigned short atomic_ushort;
typedef _Atomic int atomic_int;
typedef _Atomic unsigned atomic_uint;
typedef _Atomic long atomic_long;
typedef _Atomic unsigned long atomic_ulong;
typedef _Atomic long long atomic_llong;
typedef _Atomic unsigned long long atomic_ullong;
typedef _Atomic int_least32_t atomic_int_least32_t;
typedef _Atomic uint_least32_t atomic_uint_least32_t;
typedef _Atomic int_least64_t atomic_int_least64_t;
typedef _Atomic uint_least64_t atomic_uint_least64_t;
typedef _Atomic size_t atomic_size_t;
typedef _Atomic intptr_t atomic_intptr_t;
typedef _Atomic uintptr_t atomic_uintptr_t;
typedef _Atomic _Bool atomic_flag;

#define ATOMIC_VAR_INIT(x) (x)
#define ATOMIC_FLAG_INIT 0
#define atomic_init atomic_store
#define atomic_is_lock_free(p) 1
#define atomic_thread_fence __atomic_thread_fence
#define atomic_flag_test_and_set(p) atomic_exchange(p, 1)
#define atomic_flag_test_and_set_explicit(p, order) atomic_exchange_explicit(p, 1, order)
#define atomic_flag_clear_explicit(p, order) atomic_store_explicit(p, 0, order)
#define atomic_flag_clear(p) atomic_store(p, 0)
#define atomic_load(p) __atomic_load_n(p, 5)
#define atomic_load_explicit __atomic_load_n
#define atomic_store(p, x) __atomic_store_n(p, x, 5)
#define atomic_store_explicit __atomic_store_n
#define atomic_exchange(p, x) __atomic_exchange_n(p, x, 5)
#define atomic_exchange_explicit __atomic_exchange_n
#define atomic_fetch_add(p, x) __atomic_fetch_add(p, x, 5)
#define atomic_fetch_add_explicit __atomic_fetch_add
#define atomic_fetch_sub(p, x) __atomic_fetch_sub(p, x, 5)
#define atomic_fetch_sub_explicit __atomic_fetch_sub
#define atomic_fetch_and(p, x) __atomic_fetch_and(p, x, 5)
#define atomic_fetch_and_explicit __atomic_fetch_and
#define atomic_fetch_or(p, x) __atomic_fetch_or(p, x, 5)
#define atomic_fetch_or_explicit __atomic_fetch_or
#define atomic_fetch_xor(p, x) __atomic_fetch_xor(p, x, 5)
#define atomic_fetch_xor_explicit __atomic_fetch_xor
#define atomic_fetch_min(p, x) __atomic_fetch_min(p, x, 5)
#define atomic_fetch_min_explicit __atomic_fetch_min
#define atomic_fetch_max(p, x) __atomic_fetch_max(p, x, 5)
#define atomic_fetch_max_explicit __atomic_fetch_max
#define atomic_compare_exchange_strong(p, expected, x) __atomic_compare_exchange_n(p, expected, x, 0, 5, 5)
#define atomic_compare_exchange_strong_explicit(p, expected, x, order, order_if_not) \
    __atomic_compare_exchange_n(p, expected, x, 0, order, order_if_not)
#define atomic_compare_exchange_weak atomic_compare_exchange_strong
#define atomic_compare_exchange_weak_explicit atomic_compare_exchange_strong_explicit
