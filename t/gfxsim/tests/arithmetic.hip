// Three kernels for each case, since the compiler picks other instructions for each way of holding values.
#include "types.h"

template <class T> struct alignas(4 * sizeof(T)) four {
    T item[4];
};

#define KERNEL(name, T, R) \
    extern "C" __global__ void name(const T *__restrict a, const T *__restrict b, const T *__restrict c, \
                                    R *__restrict result)

#define CASE(name, T, R, error, expression) \
    __device__ static R name(T a, T b, T c) \
    { \
        return (R)(expression); \
    } \
    KERNEL(name##_by_lane, T, R) \
    { \
        u32 i = blockIdx.x * 64 + threadIdx.x; \
        result[i] = name(a[i], b[i], c[i]); \
    } \
    KERNEL(name##_by_block, T, R) \
    { \
        u32 i = blockIdx.x; \
        result[i] = name(a[i], b[i], c[i]); \
    } \
    KERNEL(name##_packed, four<T>, four<R>) \
    { \
        u32 i = blockIdx.x * 64 + threadIdx.x; \
        four<T> x = a[i], y = b[i], z = c[i]; \
        result[i] = {name(x.item[0], y.item[0], z.item[0]), name(x.item[1], y.item[1], z.item[1]), \
                     name(x.item[2], y.item[2], z.item[2]), name(x.item[3], y.item[3], z.item[3])}; \
    }
#include "arithmetic.def"
