/* The public functions that compile, with their parameters after ctx. Recording and replaying are both made
 * from this list. A parameter's name is its key in record files, so it never changes. */
#ifndef JPI_FUNCTIONS_H
#define JPI_FUNCTIONS_H

#include "jitprim.h"

/* X(function, (kind, name)...) */
/* clang-format off */
#define JPI_FUNCTIONS(X) \
    X(copy, (view, in), (view, out), (size, n)) \
    X(transform, (view, in), (view, out), (size, n), (op, f)) \
    X(transform_n, (views, in), (count, count), (view, out), (size, n), (op, f)) \
    X(adjacent_difference, (view, in), (view, out), (size, n), (op, f)) \
    X(adjacent_difference_right, (view, in), (view, out), (size, n), (op, f)) \
    X(reduce, (view, in), (view, out), (size, n), (op, combine), (view, init)) \
    X(inclusive_scan, (view, in), (view, out), (size, n), (op, combine), (view, init)) \
    X(exclusive_scan, (view, in), (view, out), (size, n), (op, combine), (view, init)) \
    X(segmented_reduce, (view, in), (view, out), (size, n), (segments, segments), (op, combine), \
      (view, init)) \
    X(segmented_inclusive_scan, (view, in), (view, out), (size, n), (segments, segments), (op, combine), \
      (view, init)) \
    X(segmented_exclusive_scan, (view, in), (view, out), (size, n), (segments, segments), (op, combine), \
      (view, init)) \
    X(reduce_by_key, (view, keys), (view, values), (view, out_keys), (view, out_values), (view, out_count), \
      (size, n), (op, combine), (op, equal)) \
    X(inclusive_scan_by_key, (view, keys), (view, in), (view, out), (size, n), (op, combine), (op, equal), \
      (view, init)) \
    X(exclusive_scan_by_key, (view, keys), (view, in), (view, out), (size, n), (op, combine), (op, equal), \
      (view, init)) \
    X(unique, (view, in), (view, out), (view, out_count), (size, n), (op, equal)) \
    X(unique_by_key, (view, keys), (view, values), (view, out_keys), (view, out_values), (view, out_count), \
      (size, n), (op, equal)) \
    X(run_length_encode, (view, in), (view, out), (view, out_lengths), (view, out_count), (size, n), \
      (op, equal)) \
    X(non_trivial_runs, (view, in), (view, out_offsets), (view, out_lengths), (view, out_count), (size, n), \
      (op, equal)) \
    X(select, (view, in), (view, out), (view, out_count), (size, n), (op, keep)) \
    X(select_flagged, (view, in), (view, flags), (view, out), (view, out_count), (size, n)) \
    X(partition, (view, in), (view, out), (view, out_count), (size, n), (op, keep)) \
    X(partition_flagged, (view, in), (view, flags), (view, out), (view, out_count), (size, n)) \
    X(partition_two_way, (view, in), (view, out), (view, out_rest), (view, out_count), (size, n), \
      (op, keep)) \
    X(partition_two_way_flagged, (view, in), (view, flags), (view, out), (view, out_rest), \
      (view, out_count), (size, n)) \
    X(partition_three_way, (view, in), (view, out_first), (view, out_second), (view, out_rest), \
      (view, out_first_count), (view, out_second_count), (size, n), (op, first), (op, second)) \
    X(sort, (view, keys), (view, out_keys), (size, n), (op, less)) \
    X(sort_pairs, (view, keys), (view, values), (view, out_keys), (view, out_values), (size, n), (op, less)) \
    X(segmented_sort, (view, keys), (view, values), (view, out_keys), (view, out_values), (size, n), \
      (segments, segments), (op, less)) \
    X(radix_sort, (view, keys), (view, values), (view, out_keys), (view, out_values), (size, n), \
      (radix_options, options)) \
    X(segmented_radix_sort, (view, keys), (view, values), (view, out_keys), (view, out_values), (size, n), \
      (segments, segments), (radix_options, options)) \
    X(radix_sort_buffers, (view_pair, keys), (view_pair, values), (current, current), (size, n), \
      (radix_options, options)) \
    X(merge, (view, a), (view, b), (view, out), (size, na), (size, nb), (op, less)) \
    X(merge_pairs, (view, a), (view, a_values), (view, b), (view, b_values), (view, out), \
      (view, out_values), (size, na), (size, nb), (op, less)) \
    X(merge_in_place, (view, items), (size, na), (size, nb), (op, less)) \
    X(nth_element, (view, in), (view, out), (size, n), (size, nth), (op, less)) \
    X(partial_sort, (view, in), (view, out), (size, n), (size, k), (op, less)) \
    X(topk, (view, keys), (view, values), (view, out_keys), (view, out_values), (size, n), (size, k), \
      (op, less)) \
    X(segmented_topk, (view, keys), (view, values), (view, out_keys), (view, out_values), (size, n), \
      (size, k), (segments, segments), (op, less)) \
    X(lower_bound, (view, sorted), (view, needles), (view, out), (size, n), (size, m), (op, less)) \
    X(upper_bound, (view, sorted), (view, needles), (view, out), (size, n), (size, m), (op, less)) \
    X(binary_search, (view, sorted), (view, needles), (view, out_found), (size, n), (size, m), (op, less)) \
    X(find_if, (view, in), (view, out_index), (size, n), (op, match)) \
    X(adjacent_find, (view, in), (view, out_index), (size, n), (op, match)) \
    X(find_first_of, (view, in), (view, keys), (view, out_index), (size, n), (size, m), (op, match)) \
    X(search, (view, in), (view, pattern), (view, out_index), (size, n), (size, m), (op, match)) \
    X(find_end, (view, in), (view, pattern), (view, out_index), (size, n), (size, m), (op, match)) \
    X(search_n, (view, in), (view, value), (view, out_index), (size, n), (size, count), (op, match)) \
    X(histogram_even, (view, in), (view, out), (size, n), (bins, bins), (view, lower), (view, upper)) \
    X(histogram_range, (view, in), (view, out), (size, n), (bins, bins), (view, edges)) \
    X(multi_histogram_even, (view, in), (views, out), (count, count), (image, image), (bins_list, bins), \
      (views, lower), (views, upper)) \
    X(multi_histogram_range, (view, in), (views, out), (count, count), (image, image), (bins_list, bins), \
      (views, edges)) \
    X(batch_memcpy, (view, sources), (view, destinations), (view, sizes), (size, count)) \
    X(batch_copy, (view, sources), (view, destinations), (view, sizes), (size, count), (type, item), \
      (op, read)) \
    X(launch, (kernel, kernel), (grid, grid), (kernel_arguments, arguments), (count, count))
/* clang-format on */

/* X(kind, its type) */
#define JPI_RECORDED_KINDS(X) \
    X(view, jp_view) \
    X(views, const jp_view *) /* as many as the parameter of kind count says */ \
    X(view_pair, const jp_view *) \
    X(op, jp_op) \
    X(type, const jp_type *) \
    X(segments, jp_segments) \
    X(radix_options, const jp_radix_options *) \
    X(image, const jp_image *) \
    X(kernel, const jp_kernel *) \
    X(kernel_arguments, const jp_argument *)
/* These never decide a call's code. */
#define JPI_UNRECORDED_KINDS(X) \
    X(size, size_t) \
    X(count, size_t) \
    X(current, int *) \
    X(grid, jp_dim) \
    X(bins, size_t) \
    X(bins_list, const size_t *)
#define JPI_KINDS(X) JPI_RECORDED_KINDS(X) JPI_UNRECORDED_KINDS(X)

#define JPI_KIND_TYPE(kind, type) typedef type jpi_##kind##_parameter;
JPI_KINDS(JPI_KIND_TYPE)
#define JPI_KIND_ENUMERATOR(kind, type) JPI_KIND_##kind,
enum jpi_kind { JPI_KINDS(JPI_KIND_ENUMERATOR) };

enum { JPI_RECORD_FORMAT = 1, JPI_MOST_PARAMETERS = 10 };

struct jpi_function {
    const char *name;
    struct jpi_parameter {
        enum jpi_kind kind;
        const char *name; /* NULL after the last */
    } parameters[JPI_MOST_PARAMETERS];
};
#define JPI_PARAMETER(kind, name) \
    { \
        JPI_KIND_##kind, #name \
    }
#define JPI_FUNCTION(function, ...) \
    { \
        "jp_" #function, \
        { \
            JPI_EACH(JPI_PARAMETER, __VA_ARGS__) \
        } \
    }

/* F(kind, name) for each of up to nine parameters, with commas between. */
#define JPI_EACH(F, ...) \
    JPI_TENTH(__VA_ARGS__, JPI_EACH9, JPI_EACH8, JPI_EACH7, JPI_EACH6, JPI_EACH5, JPI_EACH4, JPI_EACH3, \
              JPI_EACH2, JPI_EACH1, ) \
    (F, __VA_ARGS__)
#define JPI_TENTH(a, b, c, d, e, f, g, h, i, tenth, ...) tenth
#define JPI_EACH1(F, first) F first
#define JPI_EACH2(F, first, ...) F first, JPI_EACH1(F, __VA_ARGS__)
#define JPI_EACH3(F, first, ...) F first, JPI_EACH2(F, __VA_ARGS__)
#define JPI_EACH4(F, first, ...) F first, JPI_EACH3(F, __VA_ARGS__)
#define JPI_EACH5(F, first, ...) F first, JPI_EACH4(F, __VA_ARGS__)
#define JPI_EACH6(F, first, ...) F first, JPI_EACH5(F, __VA_ARGS__)
#define JPI_EACH7(F, first, ...) F first, JPI_EACH6(F, __VA_ARGS__)
#define JPI_EACH8(F, first, ...) F first, JPI_EACH7(F, __VA_ARGS__)
#define JPI_EACH9(F, first, ...) F first, JPI_EACH8(F, __VA_ARGS__)

#endif
