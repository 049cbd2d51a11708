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
unsigned jp_wave_size(const jp_context *ctx);             /* as the caller's own kernels find it */
jp_status jp_set_stream(jp_context *ctx, void *stream);   /* the caller's hipStream_t or CUstream */
jp_status jp_set_deterministic(jp_context *ctx, bool on); /* same bits on every run */
jp_status jp_set_debug(jp_context *ctx, bool on);         /* wait for, check and log each launch */
jp_status jp_synchronize(jp_context *ctx);
/* A launch setting for later calls, as in (ctx, "scan", "block_size", 128); 0 takes it back. See
 * docs/tuning.md. */
jp_status jp_set_config(jp_context *ctx, const char *family, const char *setting, uint64_t value);

/* Where #include looks. The standard headers are always ours. A name in quotes is first sought beside the
 * file that includes it. Then come the named texts, these directories, and $JITPRIM_INCLUDE_PATH (colons
 * between). jp_add_header copies its text, and refuses another text under the same name. A context reads a
 * file once. Keys and records hold the text, never the path. */
jp_status jp_add_header(jp_context *ctx, const char *name, const char *text);
jp_status jp_add_include_directory(jp_context *ctx, const char *directory);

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
    jp_type_f64, jp_type_pointer, jp_type_c64, jp_type_c128;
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
/* float _Complex and double _Complex. JP_SUM, JP_MINUS, JP_PRODUCT, JP_EQUAL and JP_NOT_EQUAL take them. */
#define JP_C64 (&jp_type_c64)
#define JP_C128 (&jp_type_c128)

/* Fills in size and align for a type that has only its name, source and uses. */
jp_status jp_lay_out(jp_context *ctx, jp_type *type);
/* offsetof, for a member such as "low.x". */
jp_status jp_member_offset(jp_context *ctx, const jp_type *type, const char *member, size_t *offset);

/* JP_STRUCT(point, { float x, y; }); gives the host `point` and its descriptor `point_type`.
 * Macros in the body are expanded. JP_STRUCT_USING takes the `uses` list of a nested struct. */
#define JP_SOURCE(...) #__VA_ARGS__
#define JP_STRUCT(T, ...) JP_STRUCT_USING(T, NULL, __VA_ARGS__)
#define JP_STRUCT_USING(T, uses, ...) \
    JPI_DECLARE_STRUCT(T, __VA_ARGS__); \
    __attribute__((unused)) static const jp_type T##_type = { \
        #T, JP_SOURCE(typedef struct T __VA_ARGS__ T;), sizeof(T), __alignof__(T), uses, {0}}
#ifdef __cplusplus /* in a function, g++ takes the typedef to shadow its struct */
#define JPI_DECLARE_STRUCT(T, ...) struct T __VA_ARGS__
#else
#define JPI_DECLARE_STRUCT(T, ...) typedef struct T __VA_ARGS__ T
#endif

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
 * arrays under two maps; past its room the call gives JP_ERROR_LIMIT. Larger ones take jp_borrow. */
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
 * struct of f0, f1 ..., on which the built-in operators work field by field. */
jp_view jp_zip(const jp_view *fields, size_t count, const jp_type *as_struct);
jp_view jp_indexed(jp_view in); /* items of jp_indexed_type */
jp_view jp_reverse(jp_view view, size_t n);
jp_view jp_permute(jp_view view, jp_view indices); /* gather, or scatter */
/* `view` holds one matrix or more, row after row. This goes through each of them column after column. */
jp_view jp_transpose(jp_view view, size_t rows, size_t columns);
/* Stands for *view, which must last until the call that uses it returns. It takes almost no room in a zip or
 * a map, so views of any size can be made while jp_view keeps its own. */
jp_view jp_borrow(const jp_view *view);
/* An input whose length is the first item of `count`, an integer that is read in stream order. The call's n
 * (or m, na, nb) is then its capacity. As an output it is its plain view. */
jp_view jp_counted(jp_view view, jp_view count);

/* The type for the results of f on the views' items, as an array library would choose it: u8 + 1 is u8. With
 * untyped_state, a bound number counts as a literal. NULL stands for a zip's or an indexed view's item. */
jp_status jp_result_type(jp_context *ctx, const jp_view *in, size_t count, jp_op f, bool untyped_state,
                         const jp_type **result);

/* Stretches of an input. A segment is cut to lie within the n items, and is empty unless its end is past its
 * begin. Offsets, begins and ends are integers of any type. */
typedef struct jp_segments {
    uint64_t private_[136];
} jp_segments;

jp_segments jp_offsets(jp_view offsets, size_t count); /* count + 1 offsets, as in CSR */
jp_segments jp_ranges(jp_view begins, jp_view ends, size_t count);
jp_segments jp_fixed(size_t length, size_t count);
jp_segments jp_head_flags(jp_view flags); /* scans only: one for each item, not zero where a segment begins */
jp_segments jp_counted_segments(jp_segments segments, jp_view count); /* only the first `count` of them */

/* The constants again, for languages that bind functions only. */
const jp_type *jp_builtin_type(const char *name); /* "f32"; NULL if unknown */
jp_op jp_builtin_op(const char *name);            /* "sum", "arg_min", "default" */
jp_view jp_none(void);

/* ---- Algorithms: (ctx, inputs, outputs, sizes, operators, extras), queued on the stream. ----
 * init, value, lower and upper are views whose first item is used: on the host (jp_constant) or on the
 * device. init may be JP_NONE. Counts and indices go to a view of any integer type that can hold n. */

jp_status jp_copy(jp_context *ctx, jp_view in, jp_view out, size_t n);
jp_status jp_transform(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_op f);
jp_status jp_transform_n(jp_context *ctx, const jp_view *in, size_t count, jp_view out, size_t n, jp_op f);
/* Runs f exactly once on each item, in no stated order, for what it does through pointers. f may return void,
 * and may take jp_bind_array's state as `T *`. */
jp_status jp_for_each(jp_context *ctx, jp_view in, size_t n, jp_op f);
/* out[i] = f(in[i], in[i - 1]), with the first item copied. */
jp_status jp_adjacent_difference(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_op f);
/* out[i] = f(in[i], in[i + 1]), with the last item copied. */
jp_status jp_adjacent_difference_right(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_op f);

/* combine must associate and need not commute. init enters once, on the left. */
jp_status jp_reduce(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_op combine, jp_view init);
jp_status jp_inclusive_scan(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_op combine, jp_view init);
jp_status jp_exclusive_scan(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_op combine, jp_view init);

/* out[s] is segment s, combined. Segments may overlap. */
jp_status jp_segmented_reduce(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_segments segments,
                              jp_op combine, jp_view init);
/* Items outside every segment are left unwritten. */
jp_status jp_segmented_inclusive_scan(jp_context *ctx, jp_view in, jp_view out, size_t n,
                                      jp_segments segments, jp_op combine, jp_view init);
jp_status jp_segmented_exclusive_scan(jp_context *ctx, jp_view in, jp_view out, size_t n,
                                      jp_segments segments, jp_op combine, jp_view init);

/* out[b] is init, then the values whose index is b, combined in their order. Indices are integers, need not
 * be sorted, and are dropped if outside [0, bins). An empty bin is as an empty segment. */
jp_status jp_reduce_by_index(jp_context *ctx, jp_view indices, jp_view values, jp_view out, size_t n,
                             size_t bins, jp_op combine, jp_view init);

/* A run is a stretch of keys in which equal(previous, next) holds of all neighbours. */
jp_status jp_reduce_by_key(jp_context *ctx, jp_view keys, jp_view values, jp_view out_keys,
                           jp_view out_values, jp_view out_count, size_t n, jp_op combine, jp_op equal);
jp_status jp_inclusive_scan_by_key(jp_context *ctx, jp_view keys, jp_view in, jp_view out, size_t n,
                                   jp_op combine, jp_op equal, jp_view init);
jp_status jp_exclusive_scan_by_key(jp_context *ctx, jp_view keys, jp_view in, jp_view out, size_t n,
                                   jp_op combine, jp_op equal, jp_view init);
/* The first item of each run. */
jp_status jp_unique(jp_context *ctx, jp_view in, jp_view out, jp_view out_count, size_t n, jp_op equal);
jp_status jp_unique_by_key(jp_context *ctx, jp_view keys, jp_view values, jp_view out_keys,
                           jp_view out_values, jp_view out_count, size_t n, jp_op equal);
jp_status jp_run_length_encode(jp_context *ctx, jp_view in, jp_view out, jp_view out_lengths,
                               jp_view out_count, size_t n, jp_op equal);
/* The runs of two items or more. */
jp_status jp_non_trivial_runs(jp_context *ctx, jp_view in, jp_view out_offsets, jp_view out_lengths,
                              jp_view out_count, size_t n, jp_op equal);

/* These keep order. out_count is the number of items that passed. */
jp_status jp_select(jp_context *ctx, jp_view in, jp_view out, jp_view out_count, size_t n, jp_op keep);
jp_status jp_select_flagged(jp_context *ctx, jp_view in, jp_view flags, jp_view out, jp_view out_count,
                            size_t n);
/* The items that pass, then the rest in reverse order. */
jp_status jp_partition(jp_context *ctx, jp_view in, jp_view out, jp_view out_count, size_t n, jp_op keep);
jp_status jp_partition_flagged(jp_context *ctx, jp_view in, jp_view flags, jp_view out, jp_view out_count,
                               size_t n);
jp_status jp_partition_two_way(jp_context *ctx, jp_view in, jp_view out, jp_view out_rest, jp_view out_count,
                               size_t n, jp_op keep);
jp_status jp_partition_two_way_flagged(jp_context *ctx, jp_view in, jp_view flags, jp_view out,
                                       jp_view out_rest, jp_view out_count, size_t n);
/* An item that passes both tests goes to out_first. */
jp_status jp_partition_three_way(jp_context *ctx, jp_view in, jp_view out_first, jp_view out_second,
                                 jp_view out_rest, jp_view out_first_count, jp_view out_second_count,
                                 size_t n, jp_op first, jp_op second);

/* Stable. A radix sort for JP_LESS and JP_GREATER on numbers, else a merge sort. */
jp_status jp_sort(jp_context *ctx, jp_view keys, jp_view out_keys, size_t n, jp_op less);
jp_status jp_sort_pairs(jp_context *ctx, jp_view keys, jp_view values, jp_view out_keys, jp_view out_values,
                        size_t n, jp_op less);
/* values and out_values may be JP_NONE, here and below. */
jp_status jp_segmented_sort(jp_context *ctx, jp_view keys, jp_view values, jp_view out_keys,
                            jp_view out_values, size_t n, jp_segments segments, jp_op less);

typedef struct jp_radix_options {
    bool descending;
    unsigned begin_bit, end_bit; /* end_bit 0: up to the top bit */
    const jp_op *fields;         /* numbers taken from the key, the most significant first */
    const jp_type *const *field_types;
    size_t field_count;
    uint64_t reserved[4];
} jp_radix_options;

/* NULL options: ascending, on all bits. */
jp_status jp_radix_sort(jp_context *ctx, jp_view keys, jp_view values, jp_view out_keys, jp_view out_values,
                        size_t n, const jp_radix_options *options);
jp_status jp_segmented_radix_sort(jp_context *ctx, jp_view keys, jp_view values, jp_view out_keys,
                                  jp_view out_values, size_t n, jp_segments segments,
                                  const jp_radix_options *options);
/* Works between the two buffers, with no scratch of size n. *current says which holds the items: 0 or 1. */
jp_status jp_radix_sort_buffers(jp_context *ctx, const jp_view keys[2], const jp_view values[2], int *current,
                                size_t n, const jp_radix_options *options);

/* Among equal items, those of `a` come first. */
jp_status jp_merge(jp_context *ctx, jp_view a, jp_view b, jp_view out, size_t na, size_t nb, jp_op less);
jp_status jp_merge_pairs(jp_context *ctx, jp_view a, jp_view a_values, jp_view b, jp_view b_values,
                         jp_view out, jp_view out_values, size_t na, size_t nb, jp_op less);
jp_status jp_merge_in_place(jp_context *ctx, jp_view items, size_t na, size_t nb, jp_op less);

/* On sorted inputs, with the C++ standard's rules for repeated keys and for which input an item comes from.
 * The three views of values are all given, or all JP_NONE. */
typedef enum { JP_UNION, JP_INTERSECTION, JP_DIFFERENCE, JP_SYMMETRIC_DIFFERENCE } jp_set_kind;
jp_status jp_set_operation(jp_context *ctx, jp_view a, jp_view a_values, jp_view b, jp_view b_values,
                           jp_view out, jp_view out_values, jp_view out_count, size_t na, size_t nb,
                           jp_set_kind kind, jp_op less);

/* Item i makes sizes[i] outputs, in order: out_items has i, and out_ranks 0 to sizes[i] - 1. A size below 0
 * is 0. Only the first `room` outputs are written, and out_count is the number of all, so a caller can try
 * again. It stops at its type's largest value, which must be above `room`. */
jp_status jp_expand(jp_context *ctx, jp_view sizes, jp_view out_items, jp_view out_ranks, jp_view out_count,
                    size_t n, size_t room);

/* Numbers the distinct keys from 0, in the order in which they first appear. out_groups has each item's
 * number, and out_keys each group's first key; either may be jp_discard. `hash` gives a uint64_t that equal
 * keys share. Give both operators or neither: JP_DEFAULT for both takes numbers, pointers and zips of them,
 * where the two zeros are one key and so are all NaNs. n is at most 2^31. */
jp_status jp_group(jp_context *ctx, jp_view keys, jp_view out_groups, jp_view out_keys, jp_view out_count,
                   size_t n, jp_op hash, jp_op equal);
/* The index pairs (i, j) with a[i] equal to b[j], ordered by i and then j. Keys are as for jp_group, a and b
 * have one type, and nb is at most 2^31. `room` and out_count are as for jp_expand. */
jp_status jp_join(jp_context *ctx, jp_view a, jp_view b, jp_view out_a, jp_view out_b, jp_view out_count,
                  size_t na, size_t nb, size_t room, jp_op hash, jp_op equal);

/* out[nth] is as in sorted order, with nothing greater before it and nothing less after it. */
jp_status jp_nth_element(jp_context *ctx, jp_view in, jp_view out, size_t n, size_t nth, jp_op less);
/* Writes n items, of which the first k are as in sorted order. */
jp_status jp_partial_sort(jp_context *ctx, jp_view in, jp_view out, size_t n, size_t k, jp_op less);
/* The first min(k, n) items of jp_sort_pairs, in that order. JP_GREATER gives the largest. */
jp_status jp_topk(jp_context *ctx, jp_view keys, jp_view values, jp_view out_keys, jp_view out_values,
                  size_t n, size_t k, jp_op less);
/* Segment s writes at s * k, and leaves its spare slots unwritten. */
jp_status jp_segmented_topk(jp_context *ctx, jp_view keys, jp_view values, jp_view out_keys,
                            jp_view out_values, size_t n, size_t k, jp_segments segments, jp_op less);

/* One result for each of m needles, among n sorted items. */
jp_status jp_lower_bound(jp_context *ctx, jp_view sorted, jp_view needles, jp_view out, size_t n, size_t m,
                         jp_op less);
jp_status jp_upper_bound(jp_context *ctx, jp_view sorted, jp_view needles, jp_view out, size_t n, size_t m,
                         jp_op less);
jp_status jp_binary_search(jp_context *ctx, jp_view sorted, jp_view needles, jp_view out_found, size_t n,
                           size_t m, jp_op less);

/* These give an index, which is n if nothing is found. `match` takes the input's item first. */
jp_status jp_find_if(jp_context *ctx, jp_view in, jp_view out_index, size_t n, jp_op match);
jp_status jp_adjacent_find(jp_context *ctx, jp_view in, jp_view out_index, size_t n, jp_op match);
jp_status jp_find_first_of(jp_context *ctx, jp_view in, jp_view keys, jp_view out_index, size_t n, size_t m,
                           jp_op match);
jp_status jp_search(jp_context *ctx, jp_view in, jp_view pattern, jp_view out_index, size_t n, size_t m,
                    jp_op match);
jp_status jp_find_end(jp_context *ctx, jp_view in, jp_view pattern, jp_view out_index, size_t n, size_t m,
                      jp_op match);
jp_status jp_search_n(jp_context *ctx, jp_view in, jp_view value, jp_view out_index, size_t n, size_t count,
                      jp_op match);

/* Bins include their lower edge and not their upper. Samples outside all bins are dropped. */
jp_status jp_histogram_even(jp_context *ctx, jp_view in, jp_view out, size_t n, size_t bins, jp_view lower,
                            jp_view upper);
/* edges holds bins + 1 numbers in rising order. */
jp_status jp_histogram_range(jp_context *ctx, jp_view in, jp_view out, size_t n, size_t bins, jp_view edges);

/* Rows of pixels, each of `channels` neighbouring samples. */
typedef struct jp_image {
    size_t width, height, channels;
    size_t row_stride; /* in samples; 0 for rows with no gap between them */
    uint64_t reserved[4];
} jp_image;

/* A histogram of each of the first `count` channels, in one pass. The arrays have an entry for each. */
jp_status jp_multi_histogram_even(jp_context *ctx, jp_view in, const jp_view *out, size_t count,
                                  const jp_image *image, const size_t *bins, const jp_view *lower,
                                  const jp_view *upper);
jp_status jp_multi_histogram_range(jp_context *ctx, jp_view in, const jp_view *out, size_t count,
                                   const jp_image *image, const size_t *bins, const jp_view *edges);

/* sources and destinations are views of JP_POINTER, and sizes are in bytes. */
jp_status jp_batch_memcpy(jp_context *ctx, jp_view sources, jp_view destinations, jp_view sizes,
                          size_t count);
/* Sizes are in items, and destination[j] = read(a, b), where a is the range's item of sources and b is j, a
 * uint64_t. JP_DEFAULT reads item j at the pointer a. Other operators take any view as sources: jp_expr("a")
 * is a run-length decode, and jp_expr("a + b") writes ranges of numbers. */
jp_status jp_batch_copy(jp_context *ctx, jp_view sources, jp_view destinations, jp_view sizes, size_t count,
                        const jp_type *item, jp_op read);

/* ---- The caller's own kernels: see docs/kernels.md. ---- */

typedef struct jp_dim {
    uint32_t x, y, z; /* y and z: 0 counts as 1 */
} jp_dim;

/* A name that the kernel's source may use: for a type, or if that is NULL for a compile-time constant. */
typedef struct jp_definition {
    const char *name;
    const jp_type *type;
    int64_t value;
} jp_definition;

typedef struct jp_kernel {
    const char *name;   /* of a function in the source that returns void */
    const char *source; /* a snippet, which may use the toolkit */
    jp_dim block;       /* at most 1024 threads */
    const jp_definition *definitions;
    size_t definition_count;
    bool cplusplus; /* the source is C++, not C */
    uint64_t reserved[4];
} jp_kernel;

typedef struct jp_argument {
    uint64_t private_[72];
} jp_argument;

/* Each for a parameter of the type on its right. */
jp_argument jp_value(const void *host_value, const jp_type *type); /* T */
jp_argument jp_pointer(const void *device, const jp_type *type);   /* T * or const T * */
jp_argument jp_input(jp_view view, size_t n);                      /* jp_view, of n items to read */
jp_argument jp_output(jp_view view, size_t n);                     /* jp_view, of n items to write */
jp_argument jp_operator(jp_op op, const jp_type *result, const jp_type *const *operands,
                        size_t count); /* jp_op */

/* Runs a grid of blocks. A grid whose x is 0 compiles the kernel and launches nothing. */
jp_status jp_launch(jp_context *ctx, const jp_kernel *kernel, jp_dim grid, const jp_argument *arguments,
                    size_t count);

/* As jp_wave_size, for a device as jp_context_create names it, and for the device that a stream belongs to.
 */
jp_status jp_device_wave_size(const char *device, unsigned *size);
jp_status jp_stream_wave_size(const jp_context *ctx, void *stream, unsigned *size);

#ifdef __cplusplus
}
#endif

#endif
