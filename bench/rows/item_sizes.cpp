/* The main algorithms on items of other sizes than 4 bytes. Those over 8 bytes come in as many bytes as n
 * of 8. */
#include "bench/operands.h"
#include "bench/peers/reduce_and_scan.h"
#include "bench/peers/select.h"
#include "bench/peers/sort.h"
#include "bench/trial.h"

using peer::Scratch;

JP_STRUCT(words2, { uint64_t w[2]; });
JP_STRUCT(words8, { uint64_t w[8]; });
template <> inline const jp_type *const type_of<words2> = &words2_type;
template <> inline const jp_type *const type_of<words8> = &words8_type;

#define OPERATORS_OF_NUMBER(T, Name) \
    OPERATOR(T, Add##Name, (T a, T b), { return a + b; }) \
    OPERATOR(bool, Odd##Name, (T a), { return a & 1; })
#define OPERATORS_OF_WORDS(T, Name) \
    OPERATOR(T, Add##Name, (T a, T b), { \
        for (unsigned i = 0; i < sizeof a / 8; i++) \
            a.w[i] += b.w[i]; \
        return a; \
    }) \
    OPERATOR(bool, Odd##Name, (T a), { return a.w[0] & 1; })
OPERATORS_OF_NUMBER(uint8_t, 1)
OPERATORS_OF_NUMBER(uint16_t, 2)
OPERATORS_OF_NUMBER(uint64_t, 8)
OPERATORS_OF_WORDS(words2, 16)
OPERATORS_OF_WORDS(words8, 64)

template <class T> static int count_of(const Trial &t)
{
    return sizeof(T) <= 8 ? t.n : static_cast<int>((t.n - 1) / (sizeof(T) / 8) + 1);
}

template <class T> static T *random_items(Trial &t)
{
    return t.input(count_of<T>(t), [&](size_t) {
        T item{};
        if constexpr (sizeof(T) <= 8)
            item = static_cast<T>(t.random_bits());
        else
            for (uint64_t &word : item.w)
                word = t.random_bits();
        return item;
    });
}

template <class T, class F> static void reduce(Trial &t)
{
    T *in = random_items<T>(t), init{};
    int n = count_of<T>(t);
    Output<T> out = t.output<T>(1);
    t.ours = [=, &t] {
        return jp_reduce(t.ctx, view(in), view(out.ours), n, op_of(F{}), jp_constant(&init, type_of<T>));
    };
    t.theirs = [=](Scratch &s) { peer::reduce(s, in, out.theirs, n, F{}, init); };
}

template <class T, class F> static void scan(Trial &t)
{
    T *in = random_items<T>(t);
    int n = count_of<T>(t);
    Output<T> out = t.output<T>(n);
    t.ours = [=, &t] { return jp_inclusive_scan(t.ctx, view(in), view(out.ours), n, op_of(F{}), JP_NONE); };
    t.theirs = [=](Scratch &s) { peer::inclusive_scan(s, in, out.theirs, n, F{}); };
}

template <class T, class F> static void select(Trial &t)
{
    T *in = random_items<T>(t);
    int n = count_of<T>(t);
    Output<int> count = t.output<int>(1);
    Output<T> out = t.output<T>(n, count);
    t.ours = [=, &t] { return jp_select(t.ctx, view(in), view(out.ours), view(count.ours), n, op_of(F{})); };
    t.theirs = [=](Scratch &s) { peer::select(s, in, out.theirs, count.theirs, n, F{}); };
}

template <class T> static void sort(Trial &t)
{
    T *keys = random_items<T>(t);
    Output<T> out = t.output<T>(t.n);
    t.ours = [=, &t] { return jp_sort(t.ctx, view(keys), view(out.ours), t.n, JP_LESS); };
    t.theirs = [=, &t](Scratch &s) { peer::sort(s, keys, out.theirs, t.n); };
}

#define OF_SIZE(T, bytes) \
    Row{"reduce, " #bytes "-byte items", reduce<T, Add##bytes>}, \
        Row{"inclusive scan, " #bytes "-byte items", scan<T, Add##bytes>}, \
        Row(Row{"select, " #bytes "-byte items", select<T, Odd##bytes>})

static const Family family({
    OF_SIZE(uint8_t, 1),
    OF_SIZE(uint16_t, 2),
    OF_SIZE(uint64_t, 8),
    OF_SIZE(words2, 16),
    OF_SIZE(words8, 64),
    {"sort, 1-byte items", sort<uint8_t>},
    {"sort, 2-byte items", sort<uint16_t>},
});
