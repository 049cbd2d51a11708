// Integer names and the few type traits that the templates need, since they include no system header.
#pragma once

namespace jp
{
using i8 = signed char;
using i16 = short;
using i32 = int;
using i64 = long;
using i128 = __int128;
using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long;
using u128 = unsigned __int128;

template <class A, class B> constexpr bool same = false;
template <class A> constexpr bool same<A, A> = true;

template <class T> struct type_is {
    using type = T;
};

template <bool First, class A, class B> struct either_of : type_is<A> {
};
template <class A, class B> struct either_of<false, A, B> : type_is<B> {
};
template <bool First, class A, class B> using either = typename either_of<First, A, B>::type;

template <class T> struct bare_of : type_is<T> {
};
template <class T> struct bare_of<const T> : type_is<T> {
};
template <class T> struct bare_of<T &> : bare_of<T> {
};
template <class T> using bare = typename bare_of<T>::type;

template <u64 Bytes>
using unsigned_of =
    either<Bytes == 1, u8, either<Bytes == 2, u16, either<Bytes == 4, u32, either<Bytes == 8, u64, u128>>>>;

constexpr unsigned wave_size = JP_WAVE_SIZE;
using lane_mask = either<wave_size == 64, u64, u32>;
constexpr lane_mask all_lanes = ~lane_mask(0);
template <unsigned Threads> constexpr unsigned waves_in = (Threads + wave_size - 1) / wave_size;

struct dim {
    unsigned x, y, z;
};

// Whether Use<T> is well formed. The toolkit is C++17, which has no `requires`.
template <template <class> class Use, class T, class = void> constexpr bool can = false;
template <template <class> class Use, class T>
constexpr bool can<Use, T, decltype(void(type_is<Use<T>>()))> = true;

template <bool Condition> struct only_if_of {
};
template <> struct only_if_of<true> : type_is<int> {
};
template <bool Condition> using only_if = typename only_if_of<Condition>::type;
}
