/* jitprim: parallel primitives for GPUs and CPUs, compiled at run time for the caller's types and
 * operators. The manual is in docs/. SPDX-License-Identifier: MIT */
#ifndef JITPRIM_H
#define JITPRIM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors. The library never exits, and prints only if logging is on. ---- */

typedef enum {
    JP_OK = 0,
    JP_ERROR_ARGUMENT,
    JP_ERROR_TYPE,    /* types that do not fit each other, or a wrong size or alignment */
    JP_ERROR_COMPILE, /* a snippet does not compile, or there is no compiler */
    JP_ERROR_NO_DEVICE,
    JP_ERROR_DEVICE,
    JP_ERROR_MEMORY,
    JP_ERROR_LIMIT, /* past a documented limit */
    JP_ERROR_UNSUPPORTED,
    JP_ERROR_NOT_CACHED /* compiling is off, or a graph is being captured */
} jp_status;

const char *jp_status_name(jp_status status); /* "JP_OK", "JP_ERROR_TYPE" ... */
/* This thread's latest failure: the cause, the argument, the compiler's log. Valid until its next one. */
const char *jp_last_error(void);
const char *jp_version(void);

/* ---- Context: a device, a stream and scratch memory. One thread at a time, cheap to make. ---- */

typedef struct jp_context jp_context;

/* device: "hip", "hip:1", "cuda", "cuda:1", "cpu", "cpu:wave32", "cpu:wave64"; or "compile:gfx90a",
 * "compile:sm_90", where algorithms fill the cache and launch nothing.
 * NULL: $JITPRIM_DEVICE, else the first of hip, cuda and cpu that has a device. */
jp_status jp_context_create(jp_context **ctx, const char *device);
void jp_context_destroy(jp_context *ctx); /* waits for queued work; accepts NULL */
/* The device as jp_context_create names it, then what it is: "cuda:0 (NVIDIA H100 80GB HBM3, sm_90)". */
const char *jp_device_name(const jp_context *ctx);
unsigned jp_wave_size(const jp_context *ctx);
jp_status jp_set_stream(jp_context *ctx, void *stream);   /* the caller's hipStream_t or CUstream */
jp_status jp_set_deterministic(jp_context *ctx, bool on); /* same bits on every run */
jp_status jp_set_debug(jp_context *ctx, bool on);         /* wait for, check and log each launch */
jp_status jp_synchronize(jp_context *ctx);

typedef enum { JP_COUNT_COMPILES, JP_COUNT_DISK_HITS, JP_COUNT_LAUNCHES } jp_counter;
uint64_t jp_count(const jp_context *ctx, jp_counter which);

/* For callers without a runtime of their own. Any device pointer works in the algorithms.
 * Under "compile:", jp_malloc gives an address with nothing behind it, jp_upload does nothing, and
 * jp_download and jp_result give zeros, so that a simple program runs through unchanged. */
jp_status jp_malloc(jp_context *ctx, void **device, size_t bytes);                  /* aligned to 256 */
jp_status jp_free(jp_context *ctx, void *device);                                   /* after queued work */
jp_status jp_upload(jp_context *ctx, void *device, const void *host, size_t bytes); /* host read on return */
jp_status jp_download(jp_context *ctx, void *host, const void *device, size_t bytes); /* waits */

/* ---- Scratch: it grows as calls need it, and is kept for later calls. ---- */

/* Where scratch comes from. allocate gives device memory at any alignment, usable on `stream`, or NULL.
 * release is called once no queued work uses the block. Neither may call into the same context. */
typedef struct jp_allocator {
    void *(*allocate)(void *user, size_t bytes, void *stream);
    void (*release)(void *user, void *device, size_t bytes);
    void *user;
    uint64_t reserved[4];
} jp_allocator;

/* Copies the allocator, after trimming the scratch. NULL goes back to the device's own. */
jp_status jp_set_allocator(jp_context *ctx, const jp_allocator *allocator);
/* While on, algorithms check their arguments, load their kernels and grow the scratch, but launch and
 * write nothing, and arrays may be NULL. The same call at that size or less is then warm. */
jp_status jp_set_reserving(jp_context *ctx, bool on);
jp_status jp_reserve_scratch(jp_context *ctx, size_t bytes);
jp_status jp_trim_scratch(jp_context *ctx);    /* waits, and frees it all; captured graphs become invalid */
size_t jp_scratch_size(const jp_context *ctx); /* the bytes held now */

/* ---- Descriptors: plain values, never created or destroyed. ----
 * A constructor copies the views and operators that it is given, so they nest and can be returned
 * from functions. Strings, types and host values are borrowed, and read during the algorithm's call.
 * A constructor cannot fail: its bad argument is reported by the call that uses its result, as are
 * an all-zero descriptor and a non-zero reserved field in a struct that the caller filled. */

typedef struct jp_type {
    const char *name;                  /* as C spells it: "point" or "struct point" */
    const char *source;                /* C text that defines it */
    size_t size, align;                /* the host's; checked against the device's */
    const struct jp_type *const *uses; /* types that source mentions; NULL-terminated, or NULL */
    uint64_t reserved[4];
} jp_type;

/* Address constants, usable in static tables. */
extern const jp_type jp_type_bool, jp_type_i8, jp_type_i16, jp_type_i32, jp_type_i64, jp_type_i128,
    jp_type_u8, jp_type_u16, jp_type_u32, jp_type_u64, jp_type_u128, jp_type_f16, jp_type_bf16, jp_type_f32,
    jp_type_f64, jp_type_pointer;
#define JP_BOOL (&jp_type_bool)
#define JP_I8 (&jp_type_i8)
#define JP_I16 (&jp_type_i16)
#define JP_I32 (&jp_type_i32)
#define JP_I64 (&jp_type_i64)
#define JP_I128 (&jp_type_i128)
#define JP_U8 (&jp_type_u8)
#define JP_U16 (&jp_type_u16)
#define JP_U32 (&jp_type_u32)
#define JP_U64 (&jp_type_u64)
#define JP_U128 (&jp_type_u128)
#define JP_F16 (&jp_type_f16)
#define JP_BF16 (&jp_type_bf16)
#define JP_F32 (&jp_type_f32)
#define JP_F64 (&jp_type_f64)
#define JP_POINTER (&jp_type_pointer)

/* JP_STRUCT(point, { float x, y; }); gives the host `point` and its descriptor `point_type`.
 * Macros in the body are expanded. JP_STRUCT_USING takes the `uses` list of a nested struct. */
#define JP_SOURCE(...) #__VA_ARGS__
#define JP_STRUCT(T, ...) JP_STRUCT_USING(T, NULL, __VA_ARGS__)
#define JP_STRUCT_USING(T, uses, ...) \
    typedef struct T __VA_ARGS__ T; \
    __attribute__((unused)) static const jp_type T##_type = { \
        #T, JP_SOURCE(typedef struct T __VA_ARGS__ T;), sizeof(T), __alignof__(T), uses, {0}}

jp_type jp_indexed_type(const jp_type *value); /* struct { uint64_t index; T value; } */

typedef struct jp_op {
    uint64_t private_[12];
} jp_op;

jp_op jp_expr(const char *expression);                   /* "a * b + 1": operands a to p; state s */
jp_op jp_function(const char *name, const char *source); /* takes T or const T *, returns a value */
jp_op jp_using(jp_op op, const jp_type *const *uses);    /* types beyond those of the call's views */
jp_op jp_bind(jp_op op, const void *host_state, const jp_type *type);   /* a last parameter, T */
jp_op jp_bind_array(jp_op op, const void *device, const jp_type *type); /* the same, const T * */
jp_op jp_not(jp_op predicate); /* of JP_DEFAULT, the default negated */

/* JP_DEFAULT: sum, minus, less or equal, whichever the parameter calls for. */
extern const jp_op JP_DEFAULT, JP_SUM, JP_PRODUCT, JP_MINUS, JP_MIN, JP_MAX, JP_ARG_MIN, JP_ARG_MAX, JP_AND,
    JP_OR, JP_XOR, JP_EQUAL, JP_NOT_EQUAL, JP_LESS, JP_GREATER, JP_IDENTITY;

/* A view is a typed sequence, fused into the kernel that uses it. One view has room for a zip of 16
 * arrays under two maps; past its room the call gives JP_ERROR_LIMIT. */
typedef struct jp_view {
    uint64_t private_[64];
} jp_view;

extern const jp_view JP_NONE; /* an optional view left out */
jp_view jp_array(const void *device, const jp_type *type);
jp_view jp_strided(const void *device, const jp_type *type, ptrdiff_t stride_bytes);
jp_view jp_constant(const void *host_value, const jp_type *type);
jp_view jp_counting(int64_t first, const jp_type *type); /* a count that leaves the type is an error */
jp_view jp_discard(const jp_type *type);
jp_view jp_result(void *host, const jp_type *type); /* one output value; the call waits for it */
jp_view jp_map(jp_view in, jp_op f, const jp_type *result);
jp_view jp_map_n(const jp_view *in, size_t count, jp_op f, const jp_type *result);
jp_view jp_map_output(jp_view out, jp_op f, const jp_type *accepts); /* accumulates in `accepts` */
/* Reads and writes. Fields match as_struct's members by position, with the same types. NULL makes a
 * struct of f0, f1 ..., which JP_LESS and JP_EQUAL compare field by field. */
jp_view jp_zip(const jp_view *fields, size_t count, const jp_type *as_struct);
jp_view jp_indexed(jp_view in); /* items of jp_indexed_type */
jp_view jp_reverse(jp_view view, size_t n);
jp_view jp_permute(jp_view view, jp_view indices); /* gather, or scatter */

/* The constants again, for languages that bind functions only. */
const jp_type *jp_builtin_type(const char *name); /* "f32"; NULL if unknown */
jp_op jp_builtin_op(const char *name);            /* "sum", "arg_min", "default" */
jp_view jp_none(void);

/* ---- Algorithms: (ctx, inputs, outputs, sizes, operators, extras), queued on the stream. ----
 * init is JP_NONE, or a view whose first item is used: on the host (jp_constant) or on the device. */

jp_status jp_copy(jp_context *ctx, jp_view in, jp_view out, size_t n);
jp_status jp_transform(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_op f);
jp_status jp_transform_n(jp_context *ctx, const jp_view *in, size_t count, jp_view out, size_t n, jp_op f);
/* out[i] = f(in[i], in[i - 1]), with the first item copied. */
jp_status jp_adjacent_difference(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_op f);
/* out[i] = f(in[i], in[i + 1]), with the last item copied. */
jp_status jp_adjacent_difference_right(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_op f);

/* combine must associate and need not commute. init enters once, on the left. */
jp_status jp_reduce(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_op combine, jp_view init);
jp_status jp_inclusive_scan(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_op combine, jp_view init);
jp_status jp_exclusive_scan(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_op combine, jp_view init);

/* Stable. `less` is JP_LESS or JP_GREATER, and keys are numbers; others give JP_ERROR_UNSUPPORTED. */
jp_status jp_sort(jp_context *ctx, jp_view keys, jp_view out_keys, size_t n, jp_op less);
jp_status jp_sort_pairs(jp_context *ctx, jp_view keys, jp_view values, jp_view out_keys, jp_view out_values,
                        size_t n, jp_op less);

#ifdef __cplusplus
}
#endif

#endif
