// Loads and stores with a hint for the caches.
#pragma once

#include "group.h"

namespace jp
{
enum access_kind { plain_access, streaming_access, coherent_access };

// Calls f(a part of the item in memory, the same in registers). A part is as wide as the alignment allows.
template <class T, class F> JP_DEVICE void each_part(const T *memory, const T &own, F f)
{
    using part = unsigned_of<(alignof(T) < 8 ? alignof(T) : 8)>;
    unrolled<sizeof(T) / sizeof(part)>(
        [&](unsigned i) { f((part *)memory + i, (char *)&own + i * sizeof(part)); });
}

template <access_kind Kind, class T> JP_DEVICE T load_as(const T *address)
{
    if constexpr (Kind == plain_access)
        return *address;
    T item;
    each_part(address, item, [](auto *part, char *own) {
        bare<decltype(*part)> bits =
            Kind == streaming_access ? streaming_load(part) : *(volatile bare<decltype(*part)> *)part;
        copy_bytes(own, &bits, sizeof bits);
    });
    return item;
}

template <access_kind Kind, class T> JP_DEVICE void store_as(T *address, const T &item)
{
    if constexpr (Kind == plain_access) {
        *address = item;
    } else {
        each_part(address, item, [](auto *part, const char *own) {
            bare<decltype(*part)> bits;
            copy_bytes(&bits, own, sizeof bits);
            if constexpr (Kind == streaming_access)
                streaming_store(part, bits);
            else
                *(volatile decltype(bits) *)part = bits;
        });
    }
}
}

namespace jitprim
{
// A hint is plain, or for data that is used once, or volatile, which passes the compute unit's own cache.
enum cache_load_modifier {
    load_default,
    load_ca,
    load_ldg,
    load_nontemporal,
    load_cg,
    load_cv,
    load_volatile
};
enum cache_store_modifier { store_default, store_wb, store_nontemporal, store_cg, store_wt, store_volatile };

template <cache_load_modifier Hint = load_default, class T> JP_DEVICE T thread_load(const T *address)
{
    return jp::load_as<(Hint < load_nontemporal    ? jp::plain_access
                        : Hint == load_nontemporal ? jp::streaming_access
                                                   : jp::coherent_access)>(address);
}

template <cache_store_modifier Hint = store_default, class T>
JP_DEVICE void thread_store(T *address, const jp::bare<T> &item)
{
    jp::store_as<(Hint < store_nontemporal    ? jp::plain_access
                  : Hint == store_nontemporal ? jp::streaming_access
                                              : jp::coherent_access)>(address, item);
}

template <unsigned Count, cache_load_modifier Hint = load_default, class T>
JP_DEVICE void unrolled_thread_load(const T *in, T *out)
{
    jp::unrolled<Count>([&](unsigned i) { out[i] = thread_load<Hint>(in + i); });
}
}
