/* Plain C, shared with the host library: how a family's interface header declares what passes between its
 * plan and its template. reduce_interface.h is the example.
 *
 *   JP_KERNEL_ARGS(name) { members };   a kernel, and its struct jp_name_args, which JPI_LAUNCH fills
 *   JP_SAME_ARGS(name, other);          a kernel that takes what another does
 *   JP_SETTINGS(group, a, b);           the constants Call::a and Call::b, which JPI_PASS_SETTINGS gives
 *   JP_FOR_BOTH type name(...) {}       a function that both the plan and the kernels call */
#pragma once

typedef unsigned long jp_u64;

#ifdef __cplusplus
#include "../platform/platform.h"

/* It converts to any pointer. */
struct jp_device_address {
    jp_u64 bits;
    JP_DEVICE operator jp_u64() const { return bits; }
    template <class T> JP_DEVICE operator T *() const { return jp::global<T>(bits); }
};

#define JP_KERNEL_ARGS(name) struct jp_##name##_args
#define JP_SAME_ARGS(name, other) using jp_##name##_args = jp_##other##_args
#define JP_SETTINGS(group, ...) static_assert(true)
#define JP_FOR_BOTH JP_DEVICE
#define JP_BY_NAME
#else
typedef jp_u64 jp_device_address;

#define JP_FOR_BOTH static inline

/* With this, GCC refuses members that are given by position. */
#if __has_attribute(designated_init)
#define JP_BY_NAME __attribute__((designated_init))
#pragma GCC diagnostic error "-Wdesignated-init"
#else
#define JP_BY_NAME
#endif

/* The linker keeps one copy of a kernel's name, so its address stands for the kernel. */
#define JP_KERNEL_NAME(name) \
    __attribute__((weak, visibility("hidden"))) const char jpi_kernel_##name[] = #name
#define JP_KERNEL_ARGS(name) \
    JP_KERNEL_NAME(name); \
    typedef struct jp_##name##_args jp_##name##_args; \
    struct JP_BY_NAME jp_##name##_args
#define JP_SAME_ARGS(name, other) \
    JP_KERNEL_NAME(name); \
    typedef jp_##other##_args jp_##name##_args
#define JP_SETTINGS(group, ...) \
    static const char jpi_##group##_names[] = #__VA_ARGS__; \
    struct JP_BY_NAME jp_##group##_settings { \
        unsigned __VA_ARGS__; \
    }
#endif

JP_KERNEL_ARGS(stage_values)
{
    jp_device_address to;
    jp_u64 bytes;
};

JP_KERNEL_ARGS(save_count)
{
    jp_device_address from, to;
    jp_u64 bytes;
};
