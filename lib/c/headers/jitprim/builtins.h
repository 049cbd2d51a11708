/* gcc's built-ins. __builtin_ before the name of any function of the library means that function. */
#define __builtin_expect(value, likely) ((long)(value))
#define __builtin_expect_with_probability(value, likely, probability) ((long)(value))
#define __builtin_assume_aligned(pointer, ...) ((void *)(pointer))
#define __builtin_prefetch(pointer, ...) ((void)(pointer))
#define __builtin_object_size(pointer, kind) ((kind) < 2 ? ~0UL : 0UL)
#define __builtin_offsetof(T, member) ((unsigned long)&((__typeof__(T) *)0)->member)
#define __builtin_trap() __jitprim_fail("__builtin_trap was called")
#define __builtin_LINE() __LINE__
#define __builtin_FILE() __FILE__
#define __builtin_FUNCTION() __func__
#define __builtin_inff() (1.0f / 0)
#define __builtin_inf() (1.0 / 0)
#define __builtin_infl() (1.0L / 0)
#define __builtin_huge_valf __builtin_inff
#define __builtin_huge_val __builtin_inf
#define __builtin_huge_vall __builtin_infl
#define __builtin_nanf(payload) (0.0f / 0)
#define __builtin_nan(payload) (0.0 / 0)
#define __builtin_nanl(payload) (0.0L / 0)
#define __builtin_signbitf __builtin_signbit
#define __builtin_signbitl __builtin_signbit
#define __builtin_fpclassify(nan, infinite, normal, subnormal, zero, x) \
    ((int[]){nan, infinite, zero, subnormal, normal}[fpclassify(x)])
int __builtin_isinf_sign(long double x)
{
    return !isinf(x) ? 0 : x < 0 ? -1 : 1;
}

#define __sync_fetch_and_add(p, x) __atomic_fetch_add(p, x, __ATOMIC_SEQ_CST)
#define __sync_add_and_fetch(p, x) __atomic_add_fetch(p, x, __ATOMIC_SEQ_CST)
#define __sync_fetch_and_sub(p, x) __atomic_fetch_sub(p, x, __ATOMIC_SEQ_CST)
#define __sync_sub_and_fetch(p, x) __atomic_sub_fetch(p, x, __ATOMIC_SEQ_CST)
#define __sync_fetch_and_and(p, x) __atomic_fetch_and(p, x, __ATOMIC_SEQ_CST)
#define __sync_and_and_fetch(p, x) __atomic_and_fetch(p, x, __ATOMIC_SEQ_CST)
#define __sync_fetch_and_or(p, x) __atomic_fetch_or(p, x, __ATOMIC_SEQ_CST)
#define __sync_or_and_fetch(p, x) __atomic_or_fetch(p, x, __ATOMIC_SEQ_CST)
#define __sync_fetch_and_xor(p, x) __atomic_fetch_xor(p, x, __ATOMIC_SEQ_CST)
#define __sync_xor_and_fetch(p, x) __atomic_xor_fetch(p, x, __ATOMIC_SEQ_CST)
#define __sync_lock_test_and_set(p, x) __atomic_exchange_n(p, x, __ATOMIC_ACQUIRE)
#define __sync_lock_release(p) __atomic_store_n(p, 0, __ATOMIC_RELEASE)
#define __sync_synchronize() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#define __jitprim_sync_swap(p, expected, x, result) \
    ({ \
        __typeof_unqual__(*(p)) __seen = (expected); \
        _Bool __swapped = __atomic_compare_exchange_n(p, &__seen, x, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
        result; \
    })
#define __sync_bool_compare_and_swap(p, expected, x) __jitprim_sync_swap(p, expected, x, __swapped)
#define __sync_val_compare_and_swap(p, expected, x) __jitprim_sync_swap(p, expected, x, __seen)

/* Each of a call's further arguments takes a multiple of 16 bytes. */
typedef char *__builtin_va_list;
#define __jitprim_slot(T) ((sizeof(T) + 15) / 16 * 16)
#define __builtin_va_start(list, ...) ((void)((list) = __jitprim_further_arguments()))
#define __builtin_va_arg(list, T) (*(__typeof__(T) *)(((list) += __jitprim_slot(T)) - __jitprim_slot(T)))
#define __builtin_va_copy(to, from) ((void)((to) = (from)))
#define __builtin_va_end(list) ((void)(list))

__jitprim_provided _Noreturn void __jitprim_unreachable(void);
#define __builtin_unreachable __jitprim_unreachable
__jitprim_provided __auto_type __jitprim_complex_product(), __jitprim_complex_quotient();
__jitprim_provided _Bool __builtin_add_overflow(), __builtin_sub_overflow(), __builtin_mul_overflow();
#define __builtin_add_overflow_p(a, b, like) __builtin_add_overflow(a, b, &(__typeof_unqual__(like)){0})
#define __builtin_sub_overflow_p(a, b, like) __builtin_sub_overflow(a, b, &(__typeof_unqual__(like)){0})
#define __builtin_mul_overflow_p(a, b, like) __builtin_mul_overflow(a, b, &(__typeof_unqual__(like)){0})
#define __builtin_sadd_overflow(a, b, to) __builtin_add_overflow((int)(a), (int)(b), to)
#define __builtin_saddl_overflow(a, b, to) __builtin_add_overflow((long)(a), (long)(b), to)
#define __builtin_saddll_overflow(a, b, to) __builtin_add_overflow((long long)(a), (long long)(b), to)
#define __builtin_uadd_overflow(a, b, to) __builtin_add_overflow((unsigned)(a), (unsigned)(b), to)
#define __builtin_uaddl_overflow(a, b, to) __builtin_add_overflow((unsigned long)(a), (unsigned long)(b), to)
#define __builtin_uaddll_overflow(a, b, to) __builtin_add_overflow((unsigned long long)(a), (unsigned long long)(b), to)
#define __builtin_ssub_overflow(a, b, to) __builtin_sub_overflow((int)(a), (int)(b), to)
#define __builtin_ssubl_overflow(a, b, to) __builtin_sub_overflow((long)(a), (long)(b), to)
#define __builtin_ssubll_overflow(a, b, to) __builtin_sub_overflow((long long)(a), (long long)(b), to)
#define __builtin_usub_overflow(a, b, to) __builtin_sub_overflow((unsigned)(a), (unsigned)(b), to)
#define __builtin_usubl_overflow(a, b, to) __builtin_sub_overflow((unsigned long)(a), (unsigned long)(b), to)
#define __builtin_usubll_overflow(a, b, to) __builtin_sub_overflow((unsigned long long)(a), (unsigned long long)(b), to)
#define __builtin_smul_overflow(a, b, to) __builtin_mul_overflow((int)(a), (int)(b), to)
#define __builtin_smull_overflow(a, b, to) __builtin_mul_overflow((long)(a), (long)(b), to)
#define __builtin_smulll_overflow(a, b, to) __builtin_mul_overflow((long long)(a), (long long)(b), to)
#define __builtin_umul_overflow(a, b, to) __builtin_mul_overflow((unsigned)(a), (unsigned)(b), to)
#define __builtin_umull_overflow(a, b, to) __builtin_mul_overflow((unsigned long)(a), (unsigned long)(b), to)
#define __builtin_umulll_overflow(a, b, to) __builtin_mul_overflow((unsigned long long)(a), (unsigned long long)(b), to)

__jitprim_provided int __builtin_popcount(unsigned), __builtin_clz(unsigned), __builtin_ctz(unsigned);
int __builtin_parity(unsigned x)
{
    return __builtin_popcount(x) & 1;
}
int ffs(int x)
{
    return x ? __builtin_ctz(x) + 1 : 0;
}
int __builtin_clrsb(int x)
{
    return __builtin_clz((unsigned)(x < 0 ? ~x : x) << 1 | 1);
}
__jitprim_provided int __builtin_popcountl(unsigned long), __builtin_clzl(unsigned long),
    __builtin_ctzl(unsigned long);
int __builtin_parityl(unsigned long x)
{
    return __builtin_popcountl(x) & 1;
}
int ffsl(long x)
{
    return x ? __builtin_ctzl(x) + 1 : 0;
}
int __builtin_clrsbl(long x)
{
    return __builtin_clzl((unsigned long)(x < 0 ? ~x : x) << 1 | 1);
}
__jitprim_provided int __builtin_popcountll(unsigned long long), __builtin_clzll(unsigned long long),
    __builtin_ctzll(unsigned long long);
int __builtin_parityll(unsigned long long x)
{
    return __builtin_popcountll(x) & 1;
}
int ffsll(long long x)
{
    return x ? __builtin_ctzll(x) + 1 : 0;
}
int __builtin_clrsbll(long long x)
{
    return __builtin_clzll((unsigned long long)(x < 0 ? ~x : x) << 1 | 1);
}

unsigned short __builtin_bswap16(unsigned short x)
{
    return x << 8 | x >> 8;
}
unsigned __builtin_bswap32(unsigned x)
{
    return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24;
}
jp_u128 __builtin_bswap128(jp_u128 x)
{
    return (jp_u128)__builtin_bswap64(x) << 64 | __builtin_bswap64(x >> 64);
}
unsigned long __builtin_bswap64(unsigned long x)
{
    return (unsigned long)__builtin_bswap32(x) << 32 | __builtin_bswap32(x >> 32);
}

__jitprim_provided __auto_type __jitprim_atomic_read(), __jitprim_atomic_exchange(), __jitprim_atomic_add(),
    __jitprim_atomic_sub(), __jitprim_atomic_and(), __jitprim_atomic_or(), __jitprim_atomic_xor(),
    __jitprim_atomic_min(), __jitprim_atomic_max();
__jitprim_provided _Bool __jitprim_atomic_replace();
__jitprim_provided void __jitprim_fence(int);
#define __ATOMIC_RELAXED 0
#define __ATOMIC_CONSUME 1
#define __ATOMIC_ACQUIRE 2
#define __ATOMIC_RELEASE 3
#define __ATOMIC_ACQ_REL 4
#define __ATOMIC_SEQ_CST 5
#define __atomic_thread_fence(order) __jitprim_fence(order)
#define __atomic_load_n(p, order) __jitprim_atomic_read(p, (int)(order))
#define __atomic_store_n(p, x, order) ((void)__atomic_exchange_n(p, x, order))
#define __atomic_exchange_n(p, x, order) __jitprim_atomic_exchange(p, x, (int)(order))
#define __atomic_compare_exchange_n(p, expected, x, weak, order, order_if_not) \
    __jitprim_atomic_replace(p, expected, x, (int)(order), (int)(order_if_not))
#define __atomic_fetch_add(p, x, order) __jitprim_atomic_add(p, x, (int)(order))
#define __atomic_fetch_sub(p, x, order) __jitprim_atomic_sub(p, x, (int)(order))
#define __atomic_fetch_and(p, x, order) __jitprim_atomic_and(p, x, (int)(order))
#define __atomic_fetch_or(p, x, order) __jitprim_atomic_or(p, x, (int)(order))
#define __atomic_fetch_xor(p, x, order) __jitprim_atomic_xor(p, x, (int)(order))
#define __atomic_fetch_min(p, x, order) __jitprim_atomic_min(p, x, (int)(order))
#define __atomic_fetch_max(p, x, order) __jitprim_atomic_max(p, x, (int)(order))
#define __jitprim_new_value(fetch, op, p, x, order) \
    ({ \
        __auto_type __p = (p); \
        __typeof_unqual__(*__p) __x = (x); \
        (__typeof__(__x))(fetch(__p, __x, order) op __x); \
    })
#define __atomic_add_fetch(p, x, order) __jitprim_new_value(__atomic_fetch_add, +, p, x, order)
#define __atomic_sub_fetch(p, x, order) __jitprim_new_value(__atomic_fetch_sub, -, p, x, order)
#define __atomic_and_fetch(p, x, order) __jitprim_new_value(__atomic_fetch_and, &, p, x, order)
#define __atomic_or_fetch(p, x, order) __jitprim_new_value(__atomic_fetch_or, |, p, x, order)
#define __atomic_xor_fetch(p, x, order) __jitprim_new_value(__atomic_fetch_xor, ^, p, x, order)
