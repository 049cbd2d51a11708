! jitprim for Fortran 2018: all of jitprim.h, under the same names. docs/fortran.md lists the differences.
! SPDX-License-Identifier: MIT
module jitprim
    use, intrinsic :: iso_c_binding
    implicit none
    private

    public :: JP_OK, JP_ERROR_ARGUMENT, JP_ERROR_TYPE, JP_ERROR_COMPILE, JP_ERROR_NO_DEVICE, JP_ERROR_DEVICE, &
        JP_ERROR_MEMORY, JP_ERROR_LIMIT, JP_ERROR_UNSUPPORTED, JP_ERROR_NOT_CACHED, JP_COUNT_COMPILES, &
        JP_COUNT_DISK_HITS, JP_COUNT_LAUNCHES
    public :: jp_context, jp_type, jp_op, jp_view, jp_segments, jp_argument, jp_allocator, jp_radix_options, &
        jp_image, jp_dim, jp_definition, jp_kernel
    public :: jp_status_name, jp_last_error, jp_version, jp_context_create, jp_context_destroy, &
        jp_device_name, jp_wave_size, jp_set_stream, jp_set_deterministic, jp_set_debug, jp_synchronize, &
        jp_set_config, jp_count, jp_malloc, jp_free, jp_upload, jp_download, jp_set_allocator, &
        jp_set_reserving, jp_reserve_scratch, jp_trim_scratch, jp_scratch_size
    public :: jp_indexed_type, jp_expr, jp_function, jp_using, jp_bind, jp_bind_array, jp_not, jp_array, &
        jp_strided, jp_constant, jp_counting, jp_discard, jp_result, jp_map, jp_map_n, jp_map_output, &
        jp_zip, jp_indexed, jp_reverse, jp_permute, jp_offsets, jp_ranges, jp_fixed, jp_head_flags, &
        jp_builtin_type, jp_builtin_op, jp_none, jp_struct
    public :: jp_copy, jp_transform, jp_transform_n, jp_adjacent_difference, jp_adjacent_difference_right, &
        jp_reduce, jp_inclusive_scan, jp_exclusive_scan, jp_segmented_reduce, jp_segmented_inclusive_scan, &
        jp_segmented_exclusive_scan, jp_reduce_by_key, jp_inclusive_scan_by_key, jp_exclusive_scan_by_key, &
        jp_unique, jp_unique_by_key, jp_run_length_encode, jp_non_trivial_runs, jp_select, &
        jp_select_flagged, jp_partition, jp_partition_flagged, jp_partition_two_way, &
        jp_partition_two_way_flagged, jp_partition_three_way, jp_sort, jp_sort_pairs, jp_segmented_sort, &
        jp_radix_sort, jp_segmented_radix_sort, jp_radix_sort_buffers, jp_merge, jp_merge_pairs, &
        jp_merge_in_place, jp_nth_element, jp_partial_sort, jp_topk, jp_segmented_topk, jp_lower_bound, &
        jp_upper_bound, jp_binary_search, jp_find_if, jp_adjacent_find, jp_find_first_of, jp_search, &
        jp_find_end, jp_search_n, jp_histogram_even, jp_histogram_range, jp_multi_histogram_even, &
        jp_multi_histogram_range, jp_batch_memcpy, jp_batch_copy
    public :: jp_value, jp_pointer, jp_input, jp_output, jp_operator, jp_launch, jp_device_wave_size, &
        jp_stream_wave_size
    public :: JP_BOOL, JP_I8, JP_I16, JP_I32, JP_I64, JP_I128, JP_U8, JP_U16, JP_U32, JP_U64, JP_U128, &
        JP_F16, JP_BF16, JP_F32, JP_F64, JP_TYPE_POINTER
    public :: JP_DEFAULT, JP_SUM, JP_PRODUCT, JP_MINUS, JP_MIN, JP_MAX, JP_ARG_MIN, JP_ARG_MAX, JP_AND, &
        JP_OR, JP_XOR, JP_EQUAL, JP_NOT_EQUAL, JP_LESS, JP_GREATER, JP_IDENTITY

    enum, bind(C)
        enumerator :: JP_OK = 0, JP_ERROR_ARGUMENT, JP_ERROR_TYPE, JP_ERROR_COMPILE, JP_ERROR_NO_DEVICE, &
            JP_ERROR_DEVICE, JP_ERROR_MEMORY, JP_ERROR_LIMIT, JP_ERROR_UNSUPPORTED, JP_ERROR_NOT_CACHED
    end enum
    enum, bind(C)
        enumerator :: JP_COUNT_COMPILES = 0, JP_COUNT_DISK_HITS, JP_COUNT_LAUNCHES
    end enum

    ! These two are C's pointers: a struct of one pointer is passed as the pointer is.
    type, bind(C) :: jp_context
        type(c_ptr) :: pointer = c_null_ptr
    end type
    type, bind(C) :: jp_type
        type(c_ptr) :: pointer = c_null_ptr
    end type

    ! What a jp_type points to.
    type, bind(C) :: c_type
        type(c_ptr) :: name, source
        integer(c_size_t) :: size, align
        type(c_ptr) :: uses
        integer(c_int64_t) :: reserved(4) = 0
    end type

    type, bind(C) :: jp_op
        integer(c_int64_t), private :: private_(12) = 0
    end type
    type, bind(C) :: jp_view
        integer(c_int64_t), private :: private_(64) = 0
    end type
    type, bind(C) :: jp_segments
        integer(c_int64_t), private :: private_(136) = 0
    end type
    type, bind(C) :: jp_argument
        integer(c_int64_t), private :: private_(72) = 0
    end type

    type, bind(C) :: jp_allocator
        type(c_funptr) :: allocate = c_null_funptr, release = c_null_funptr
        type(c_ptr) :: user = c_null_ptr
        integer(c_int64_t), private :: reserved(4) = 0
    end type
    type, bind(C) :: jp_radix_options
        logical(c_bool) :: descending = .false.
        integer(c_int) :: begin_bit = 0, end_bit = 0
        type(c_ptr) :: fields = c_null_ptr, field_types = c_null_ptr ! c_loc of arrays of jp_op and jp_type
        integer(c_size_t) :: field_count = 0
        integer(c_int64_t), private :: reserved(4) = 0
    end type
    type, bind(C) :: jp_image
        integer(c_size_t) :: width = 0, height = 0, channels = 0, row_stride = 0
        integer(c_int64_t), private :: reserved(4) = 0
    end type
    type, bind(C) :: jp_dim
        integer(c_int32_t) :: x = 0, y = 0, z = 0
    end type

    ! These two are made by the functions of their names.
    type, bind(C) :: jp_definition
        private
        type(c_ptr) :: name = c_null_ptr
        type(jp_type) :: type
        integer(c_int64_t) :: value = 0
    end type
    type, bind(C) :: jp_kernel
        private
        type(c_ptr) :: name = c_null_ptr, source = c_null_ptr
        type(jp_dim) :: block
        type(c_ptr) :: definitions = c_null_ptr
        integer(c_size_t) :: definition_count = 0
        logical(c_bool) :: cplusplus = .false.
        integer(c_int64_t) :: reserved(4) = 0
    end type

    interface jp_type
        module procedure type_from_source
    end interface
    interface jp_counting
        module procedure counting_from_32, counting_from_64
    end interface
    interface jp_definition
        module procedure define_type, define_32, define_64
    end interface
    interface jp_kernel
        module procedure kernel_from_source
    end interface

    ! Contexts, memory and scratch.
    interface
        subroutine jp_context_destroy(ctx) bind(C)
            import
            type(jp_context), value :: ctx
        end subroutine
        integer(c_int) function jp_wave_size(ctx) bind(C)
            import
            type(jp_context), value :: ctx
        end function
        integer(c_int) function jp_set_stream(ctx, stream) bind(C)
            import
            type(jp_context), value :: ctx
            type(c_ptr), value :: stream
        end function
        integer(c_int) function jp_synchronize(ctx) bind(C)
            import
            type(jp_context), value :: ctx
        end function
        integer(c_int64_t) function jp_count(ctx, which) bind(C)
            import
            type(jp_context), value :: ctx
            integer(c_int), value :: which
        end function
        integer(c_int) function jp_malloc(ctx, device, bytes) bind(C)
            import
            type(jp_context), value :: ctx
            type(c_ptr), intent(out) :: device
            integer(c_size_t), value :: bytes
        end function
        integer(c_int) function jp_free(ctx, device) bind(C)
            import
            type(jp_context), value :: ctx
            type(c_ptr), value :: device
        end function
        integer(c_int) function jp_set_allocator(ctx, allocator) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_allocator), intent(in), optional :: allocator
        end function
        integer(c_int) function jp_reserve_scratch(ctx, bytes) bind(C)
            import
            type(jp_context), value :: ctx
            integer(c_size_t), value :: bytes
        end function
        integer(c_int) function jp_trim_scratch(ctx) bind(C)
            import
            type(jp_context), value :: ctx
        end function
        integer(c_size_t) function jp_scratch_size(ctx) bind(C)
            import
            type(jp_context), value :: ctx
        end function
    end interface

    ! Descriptors.
    interface
        type(jp_op) function jp_bind(op, host_state, type) bind(C)
            import
            type(jp_op), value :: op
            type(c_ptr), value :: host_state
            type(jp_type), value :: type
        end function
        type(jp_op) function jp_bind_array(op, device, type) bind(C)
            import
            type(jp_op), value :: op
            type(c_ptr), value :: device
            type(jp_type), value :: type
        end function
        type(jp_op) function jp_not(predicate) bind(C)
            import
            type(jp_op), value :: predicate
        end function
        type(jp_view) function jp_array(device, type) bind(C)
            import
            type(c_ptr), value :: device
            type(jp_type), value :: type
        end function
        type(jp_view) function jp_strided(device, type, stride_bytes) bind(C)
            import
            type(c_ptr), value :: device
            type(jp_type), value :: type
            integer(c_ptrdiff_t), value :: stride_bytes
        end function
        type(jp_view) function jp_constant(host_value, type) bind(C)
            import
            type(c_ptr), value :: host_value
            type(jp_type), value :: type
        end function
        type(jp_view) function jp_discard(type) bind(C)
            import
            type(jp_type), value :: type
        end function
        type(jp_view) function jp_result(host, type) bind(C)
            import
            type(c_ptr), value :: host
            type(jp_type), value :: type
        end function
        type(jp_view) function jp_map(in, f, result) bind(C)
            import
            type(jp_view), value :: in
            type(jp_op), value :: f
            type(jp_type), value :: result
        end function
        type(jp_view) function jp_map_output(out, f, accepts) bind(C)
            import
            type(jp_view), value :: out
            type(jp_op), value :: f
            type(jp_type), value :: accepts
        end function
        type(jp_view) function jp_indexed(in) bind(C)
            import
            type(jp_view), value :: in
        end function
        type(jp_view) function jp_reverse(view, n) bind(C)
            import
            type(jp_view), value :: view
            integer(c_size_t), value :: n
        end function
        type(jp_view) function jp_permute(view, indices) bind(C)
            import
            type(jp_view), value :: view, indices
        end function
        type(jp_segments) function jp_offsets(offsets, count) bind(C)
            import
            type(jp_view), value :: offsets
            integer(c_size_t), value :: count
        end function
        type(jp_segments) function jp_ranges(begins, ends, count) bind(C)
            import
            type(jp_view), value :: begins, ends
            integer(c_size_t), value :: count
        end function
        type(jp_segments) function jp_fixed(length, count) bind(C)
            import
            integer(c_size_t), value :: length, count
        end function
        type(jp_segments) function jp_head_flags(flags) bind(C)
            import
            type(jp_view), value :: flags
        end function
        type(jp_view) function jp_none() bind(C)
            import
        end function
    end interface

    ! Algorithms.
    interface
        integer(c_int) function jp_copy(ctx, in, out, n) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, out
            integer(c_size_t), value :: n
        end function
        integer(c_int) function jp_transform(ctx, in, out, n, f) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, out
            integer(c_size_t), value :: n
            type(jp_op), value :: f
        end function
        integer(c_int) function jp_adjacent_difference(ctx, in, out, n, f) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, out
            integer(c_size_t), value :: n
            type(jp_op), value :: f
        end function
        integer(c_int) function jp_adjacent_difference_right(ctx, in, out, n, f) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, out
            integer(c_size_t), value :: n
            type(jp_op), value :: f
        end function
        integer(c_int) function jp_reduce(ctx, in, out, n, combine, init) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, out, init
            integer(c_size_t), value :: n
            type(jp_op), value :: combine
        end function
        integer(c_int) function jp_inclusive_scan(ctx, in, out, n, combine, init) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, out, init
            integer(c_size_t), value :: n
            type(jp_op), value :: combine
        end function
        integer(c_int) function jp_exclusive_scan(ctx, in, out, n, combine, init) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, out, init
            integer(c_size_t), value :: n
            type(jp_op), value :: combine
        end function
        integer(c_int) function jp_segmented_reduce(ctx, in, out, n, segments, combine, init) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, out, init
            integer(c_size_t), value :: n
            type(jp_segments), value :: segments
            type(jp_op), value :: combine
        end function
        integer(c_int) function jp_segmented_inclusive_scan(ctx, in, out, n, segments, combine, init) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, out, init
            integer(c_size_t), value :: n
            type(jp_segments), value :: segments
            type(jp_op), value :: combine
        end function
        integer(c_int) function jp_segmented_exclusive_scan(ctx, in, out, n, segments, combine, init) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, out, init
            integer(c_size_t), value :: n
            type(jp_segments), value :: segments
            type(jp_op), value :: combine
        end function
        integer(c_int) function jp_reduce_by_key(ctx, keys, values, out_keys, out_values, out_count, n, &
                combine, equal) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: keys, values, out_keys, out_values, out_count
            integer(c_size_t), value :: n
            type(jp_op), value :: combine, equal
        end function
        integer(c_int) function jp_inclusive_scan_by_key(ctx, keys, in, out, n, combine, equal, init) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: keys, in, out, init
            integer(c_size_t), value :: n
            type(jp_op), value :: combine, equal
        end function
        integer(c_int) function jp_exclusive_scan_by_key(ctx, keys, in, out, n, combine, equal, init) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: keys, in, out, init
            integer(c_size_t), value :: n
            type(jp_op), value :: combine, equal
        end function
        integer(c_int) function jp_unique(ctx, in, out, out_count, n, equal) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, out, out_count
            integer(c_size_t), value :: n
            type(jp_op), value :: equal
        end function
        integer(c_int) function jp_unique_by_key(ctx, keys, values, out_keys, out_values, out_count, n, &
                equal) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: keys, values, out_keys, out_values, out_count
            integer(c_size_t), value :: n
            type(jp_op), value :: equal
        end function
        integer(c_int) function jp_run_length_encode(ctx, in, out, out_lengths, out_count, n, equal) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, out, out_lengths, out_count
            integer(c_size_t), value :: n
            type(jp_op), value :: equal
        end function
        integer(c_int) function jp_non_trivial_runs(ctx, in, out_offsets, out_lengths, out_count, n, equal) &
                bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, out_offsets, out_lengths, out_count
            integer(c_size_t), value :: n
            type(jp_op), value :: equal
        end function
        integer(c_int) function jp_select(ctx, in, out, out_count, n, keep) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, out, out_count
            integer(c_size_t), value :: n
            type(jp_op), value :: keep
        end function
        integer(c_int) function jp_select_flagged(ctx, in, flags, out, out_count, n) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, flags, out, out_count
            integer(c_size_t), value :: n
        end function
        integer(c_int) function jp_partition(ctx, in, out, out_count, n, keep) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, out, out_count
            integer(c_size_t), value :: n
            type(jp_op), value :: keep
        end function
        integer(c_int) function jp_partition_flagged(ctx, in, flags, out, out_count, n) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, flags, out, out_count
            integer(c_size_t), value :: n
        end function
        integer(c_int) function jp_partition_two_way(ctx, in, out, out_rest, out_count, n, keep) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, out, out_rest, out_count
            integer(c_size_t), value :: n
            type(jp_op), value :: keep
        end function
        integer(c_int) function jp_partition_two_way_flagged(ctx, in, flags, out, out_rest, out_count, n) &
                bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, flags, out, out_rest, out_count
            integer(c_size_t), value :: n
        end function
        integer(c_int) function jp_partition_three_way(ctx, in, out_first, out_second, out_rest, &
                out_first_count, out_second_count, n, first, second) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, out_first, out_second, out_rest, out_first_count, out_second_count
            integer(c_size_t), value :: n
            type(jp_op), value :: first, second
        end function
        integer(c_int) function jp_sort(ctx, keys, out_keys, n, less) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: keys, out_keys
            integer(c_size_t), value :: n
            type(jp_op), value :: less
        end function
        integer(c_int) function jp_sort_pairs(ctx, keys, values, out_keys, out_values, n, less) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: keys, values, out_keys, out_values
            integer(c_size_t), value :: n
            type(jp_op), value :: less
        end function
        integer(c_int) function jp_segmented_sort(ctx, keys, values, out_keys, out_values, n, segments, &
                less) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: keys, values, out_keys, out_values
            integer(c_size_t), value :: n
            type(jp_segments), value :: segments
            type(jp_op), value :: less
        end function
        integer(c_int) function jp_radix_sort(ctx, keys, values, out_keys, out_values, n, options) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: keys, values, out_keys, out_values
            integer(c_size_t), value :: n
            type(jp_radix_options), intent(in), optional :: options
        end function
        integer(c_int) function jp_segmented_radix_sort(ctx, keys, values, out_keys, out_values, n, &
                segments, options) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: keys, values, out_keys, out_values
            integer(c_size_t), value :: n
            type(jp_segments), value :: segments
            type(jp_radix_options), intent(in), optional :: options
        end function
        integer(c_int) function jp_radix_sort_buffers(ctx, keys, values, current, n, options) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), intent(in) :: keys(2)
            type(jp_view), intent(in), optional :: values(2)
            integer(c_int), intent(inout) :: current
            integer(c_size_t), value :: n
            type(jp_radix_options), intent(in), optional :: options
        end function
        integer(c_int) function jp_merge(ctx, a, b, out, na, nb, less) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: a, b, out
            integer(c_size_t), value :: na, nb
            type(jp_op), value :: less
        end function
        integer(c_int) function jp_merge_pairs(ctx, a, a_values, b, b_values, out, out_values, na, nb, less) &
                bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: a, a_values, b, b_values, out, out_values
            integer(c_size_t), value :: na, nb
            type(jp_op), value :: less
        end function
        integer(c_int) function jp_merge_in_place(ctx, items, na, nb, less) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: items
            integer(c_size_t), value :: na, nb
            type(jp_op), value :: less
        end function
        integer(c_int) function jp_nth_element(ctx, in, out, n, nth, less) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, out
            integer(c_size_t), value :: n, nth
            type(jp_op), value :: less
        end function
        integer(c_int) function jp_partial_sort(ctx, in, out, n, k, less) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, out
            integer(c_size_t), value :: n, k
            type(jp_op), value :: less
        end function
        integer(c_int) function jp_topk(ctx, keys, values, out_keys, out_values, n, k, less) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: keys, values, out_keys, out_values
            integer(c_size_t), value :: n, k
            type(jp_op), value :: less
        end function
        integer(c_int) function jp_segmented_topk(ctx, keys, values, out_keys, out_values, n, k, segments, &
                less) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: keys, values, out_keys, out_values
            integer(c_size_t), value :: n, k
            type(jp_segments), value :: segments
            type(jp_op), value :: less
        end function
        integer(c_int) function jp_lower_bound(ctx, sorted, needles, out, n, m, less) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: sorted, needles, out
            integer(c_size_t), value :: n, m
            type(jp_op), value :: less
        end function
        integer(c_int) function jp_upper_bound(ctx, sorted, needles, out, n, m, less) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: sorted, needles, out
            integer(c_size_t), value :: n, m
            type(jp_op), value :: less
        end function
        integer(c_int) function jp_binary_search(ctx, sorted, needles, out_found, n, m, less) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: sorted, needles, out_found
            integer(c_size_t), value :: n, m
            type(jp_op), value :: less
        end function
        integer(c_int) function jp_find_if(ctx, in, out_index, n, match) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, out_index
            integer(c_size_t), value :: n
            type(jp_op), value :: match
        end function
        integer(c_int) function jp_adjacent_find(ctx, in, out_index, n, match) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, out_index
            integer(c_size_t), value :: n
            type(jp_op), value :: match
        end function
        integer(c_int) function jp_find_first_of(ctx, in, keys, out_index, n, m, match) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, keys, out_index
            integer(c_size_t), value :: n, m
            type(jp_op), value :: match
        end function
        integer(c_int) function jp_search(ctx, in, pattern, out_index, n, m, match) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, pattern, out_index
            integer(c_size_t), value :: n, m
            type(jp_op), value :: match
        end function
        integer(c_int) function jp_find_end(ctx, in, pattern, out_index, n, m, match) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, pattern, out_index
            integer(c_size_t), value :: n, m
            type(jp_op), value :: match
        end function
        integer(c_int) function jp_search_n(ctx, in, value, out_index, n, count, match) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, value, out_index
            integer(c_size_t), value :: n, count
            type(jp_op), value :: match
        end function
        integer(c_int) function jp_histogram_even(ctx, in, out, n, bins, lower, upper) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, out, lower, upper
            integer(c_size_t), value :: n, bins
        end function
        integer(c_int) function jp_histogram_range(ctx, in, out, n, bins, edges) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in, out, edges
            integer(c_size_t), value :: n, bins
        end function
        integer(c_int) function jp_multi_histogram_even(ctx, in, out, count, image, bins, lower, upper) &
                bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in
            type(jp_view), intent(in) :: out(*), lower(*), upper(*)
            integer(c_size_t), value :: count
            type(jp_image), intent(in) :: image
            integer(c_size_t), intent(in) :: bins(*)
        end function
        integer(c_int) function jp_multi_histogram_range(ctx, in, out, count, image, bins, edges) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: in
            type(jp_view), intent(in) :: out(*), edges(*)
            integer(c_size_t), value :: count
            type(jp_image), intent(in) :: image
            integer(c_size_t), intent(in) :: bins(*)
        end function
        integer(c_int) function jp_batch_memcpy(ctx, sources, destinations, sizes, count) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: sources, destinations, sizes
            integer(c_size_t), value :: count
        end function
        integer(c_int) function jp_batch_copy(ctx, sources, destinations, sizes, count, item, read) bind(C)
            import
            type(jp_context), value :: ctx
            type(jp_view), value :: sources, destinations, sizes
            integer(c_size_t), value :: count
            type(jp_type), value :: item
            type(jp_op), value :: read
        end function
    end interface

    ! The caller's own kernels.
    interface
        type(jp_argument) function jp_value(host_value, type) bind(C)
            import
            type(c_ptr), value :: host_value
            type(jp_type), value :: type
        end function
        type(jp_argument) function jp_pointer(device, type) bind(C)
            import
            type(c_ptr), value :: device
            type(jp_type), value :: type
        end function
        type(jp_argument) function jp_input(view, n) bind(C)
            import
            type(jp_view), value :: view
            integer(c_size_t), value :: n
        end function
        type(jp_argument) function jp_output(view, n) bind(C)
            import
            type(jp_view), value :: view
            integer(c_size_t), value :: n
        end function
        integer(c_int) function jp_stream_wave_size(ctx, stream, size) bind(C)
            import
            type(jp_context), value :: ctx
            type(c_ptr), value :: stream
            integer(c_int), intent(out) :: size
        end function
    end interface

    ! C's side of the functions that this module wraps.
    interface
        type(c_ptr) function c_status_name(status) bind(C, name="jp_status_name")
            import
            integer(c_int), value :: status
        end function
        type(c_ptr) function c_last_error() bind(C, name="jp_last_error")
            import
        end function
        type(c_ptr) function c_version() bind(C, name="jp_version")
            import
        end function
        integer(c_int) function c_context_create(ctx, device) bind(C, name="jp_context_create")
            import
            type(jp_context), intent(out) :: ctx
            type(c_ptr), value :: device
        end function
        type(c_ptr) function c_device_name(ctx) bind(C, name="jp_device_name")
            import
            type(jp_context), value :: ctx
        end function
        integer(c_int) function c_set_deterministic(ctx, on) bind(C, name="jp_set_deterministic")
            import
            type(jp_context), value :: ctx
            logical(c_bool), value :: on
        end function
        integer(c_int) function c_set_debug(ctx, on) bind(C, name="jp_set_debug")
            import
            type(jp_context), value :: ctx
            logical(c_bool), value :: on
        end function
        integer(c_int) function c_set_config(ctx, family, setting, value) bind(C, name="jp_set_config")
            import
            type(jp_context), value :: ctx
            type(c_ptr), value :: family, setting
            integer(c_int64_t), value :: value
        end function
        integer(c_int) function c_upload(ctx, device, host, bytes) bind(C, name="jp_upload")
            import
            type(jp_context), value :: ctx
            type(c_ptr), value :: device, host
            integer(c_size_t), value :: bytes
        end function
        integer(c_int) function c_download(ctx, host, device, bytes) bind(C, name="jp_download")
            import
            type(jp_context), value :: ctx
            type(c_ptr), value :: host, device
            integer(c_size_t), value :: bytes
        end function
        integer(c_int) function c_set_reserving(ctx, on) bind(C, name="jp_set_reserving")
            import
            type(jp_context), value :: ctx
            logical(c_bool), value :: on
        end function
        type(c_type) function c_indexed_type(value) bind(C, name="jp_indexed_type")
            import
            type(jp_type), value :: value
        end function
        type(jp_op) function c_expr(expression) bind(C, name="jp_expr")
            import
            type(c_ptr), value :: expression
        end function
        type(jp_op) function c_function(name, source) bind(C, name="jp_function")
            import
            type(c_ptr), value :: name, source
        end function
        type(jp_op) function c_using(op, uses) bind(C, name="jp_using")
            import
            type(jp_op), value :: op
            type(c_ptr), value :: uses
        end function
        type(jp_view) function c_counting(first, type) bind(C, name="jp_counting")
            import
            integer(c_int64_t), value :: first
            type(jp_type), value :: type
        end function
        type(jp_view) function c_map_n(in, count, f, result) bind(C, name="jp_map_n")
            import
            type(jp_view), intent(in) :: in(*)
            integer(c_size_t), value :: count
            type(jp_op), value :: f
            type(jp_type), value :: result
        end function
        type(jp_view) function c_zip(fields, count, as_struct) bind(C, name="jp_zip")
            import
            type(jp_view), intent(in) :: fields(*)
            integer(c_size_t), value :: count
            type(jp_type), value :: as_struct
        end function
        type(jp_type) function c_builtin_type(name) bind(C, name="jp_builtin_type")
            import
            character(kind=c_char), intent(in) :: name(*)
        end function
        type(jp_op) function c_builtin_op(name) bind(C, name="jp_builtin_op")
            import
            character(kind=c_char), intent(in) :: name(*)
        end function
        integer(c_int) function c_transform_n(ctx, in, count, out, n, f) bind(C, name="jp_transform_n")
            import
            type(jp_context), value :: ctx
            type(jp_view), intent(in) :: in(*)
            integer(c_size_t), value :: count, n
            type(jp_view), value :: out
            type(jp_op), value :: f
        end function
        type(jp_argument) function c_operator(op, result, operands, count) bind(C, name="jp_operator")
            import
            type(jp_op), value :: op
            type(jp_type), value :: result
            type(c_ptr), value :: operands
            integer(c_size_t), value :: count
        end function
        integer(c_int) function c_launch(ctx, kernel, grid, arguments, count) bind(C, name="jp_launch")
            import
            type(jp_context), value :: ctx
            type(jp_kernel), intent(in) :: kernel
            type(jp_dim), value :: grid
            type(jp_argument), intent(in) :: arguments(*)
            integer(c_size_t), value :: count
        end function
        integer(c_int) function c_device_wave_size(device, size) bind(C, name="jp_device_wave_size")
            import
            type(c_ptr), value :: device
            integer(c_int), intent(out) :: size
        end function
    end interface

    ! The C library.
    interface
        integer(c_size_t) function strlen(text) bind(C)
            import
            type(c_ptr), value :: text
        end function
        integer(c_int) function pthread_mutex_lock(mutex) bind(C)
            import
            type(c_ptr), value :: mutex
        end function
        integer(c_int) function pthread_mutex_unlock(mutex) bind(C)
            import
            type(c_ptr), value :: mutex
        end function
    end interface

    ! The library borrows strings and types until an algorithm's call, and Fortran's temporaries do not last
    ! that long. So each distinct one is copied to this list, for good.
    type :: kept_copy
        integer(c_int64_t), allocatable :: words(:)
        type(kept_copy), pointer :: next
    end type
    type(kept_copy), pointer :: kept_copies => null()
    integer(c_int64_t), target :: kept_mutex(8) = 0 ! on Linux, zeros are an unlocked pthread_mutex_t

contains

    type(c_ptr) function kept(words)
        integer(c_int64_t), intent(in) :: words(:)
        type(kept_copy), pointer :: copy
        if (pthread_mutex_lock(c_loc(kept_mutex)) /= 0) error stop "jitprim: cannot lock a mutex"
        copy => kept_copies
        do while (associated(copy))
            if (size(copy%words) == size(words)) then
                if (all(copy%words == words)) exit
            end if
            copy => copy%next
        end do
        if (.not. associated(copy)) then
            allocate (copy)
            copy%words = words
            copy%next => kept_copies
            kept_copies => copy
        end if
        kept = c_loc(copy%words)
        if (pthread_mutex_unlock(c_loc(kept_mutex)) /= 0) error stop "jitprim: cannot unlock a mutex"
    end function

    ! Without its trailing blanks, and with NULs to the end of its last word.
    type(c_ptr) function kept_string(text)
        character(*), intent(in), optional :: text
        kept_string = c_null_ptr
        if (present(text)) kept_string = &
            kept(transfer(trim(text) // repeat(c_null_char, 8 - mod(len_trim(text), 8)), [0_c_int64_t]))
    end function

    ! With a NULL at its end.
    type(c_ptr) function kept_types(types)
        type(jp_type), intent(in), optional :: types(:)
        kept_types = c_null_ptr
        if (present(types)) kept_types = kept([transfer(types, [0_c_int64_t]), 0_c_int64_t])
    end function

    subroutine read_string(pointer, text)
        type(c_ptr), intent(in) :: pointer
        character(:), allocatable, intent(out) :: text
        character(kind=c_char), pointer :: letters(:)
        call c_f_pointer(pointer, letters, [strlen(pointer)])
        allocate (character(size(letters)) :: text)
        text(:) = transfer(letters, text)
    end subroutine

    function jp_status_name(status) result(name)
        integer(c_int), intent(in) :: status
        character(:), allocatable :: name
        call read_string(c_status_name(status), name)
    end function

    function jp_last_error() result(message)
        character(:), allocatable :: message
        call read_string(c_last_error(), message)
    end function

    function jp_version() result(version)
        character(:), allocatable :: version
        call read_string(c_version(), version)
    end function

    function jp_device_name(ctx) result(name)
        type(jp_context), intent(in) :: ctx
        character(:), allocatable :: name
        call read_string(c_device_name(ctx), name)
    end function

    integer(c_int) function jp_context_create(ctx, device)
        type(jp_context), intent(out) :: ctx
        character(*), intent(in), optional :: device
        jp_context_create = c_context_create(ctx, kept_string(device))
    end function

    integer(c_int) function jp_set_deterministic(ctx, on)
        type(jp_context), intent(in) :: ctx
        logical, intent(in) :: on
        jp_set_deterministic = c_set_deterministic(ctx, logical(on, c_bool))
    end function

    integer(c_int) function jp_set_debug(ctx, on)
        type(jp_context), intent(in) :: ctx
        logical, intent(in) :: on
        jp_set_debug = c_set_debug(ctx, logical(on, c_bool))
    end function

    integer(c_int) function jp_set_config(ctx, family, setting, value)
        type(jp_context), intent(in) :: ctx
        character(*), intent(in) :: family, setting
        integer, intent(in) :: value
        jp_set_config = c_set_config(ctx, kept_string(family), kept_string(setting), int(value, c_int64_t))
    end function

    integer(c_int) function jp_set_reserving(ctx, on)
        type(jp_context), intent(in) :: ctx
        logical, intent(in) :: on
        jp_set_reserving = c_set_reserving(ctx, logical(on, c_bool))
    end function

    integer(c_int) function jp_upload(ctx, device, host, bytes)
        type(jp_context), intent(in) :: ctx
        type(c_ptr), intent(in) :: device
        type(*), intent(in), contiguous, target :: host(..)
        integer(c_size_t), intent(in) :: bytes
        jp_upload = c_upload(ctx, device, c_loc(host), bytes)
    end function

    integer(c_int) function jp_download(ctx, host, device, bytes)
        type(jp_context), intent(in) :: ctx
        type(*), intent(inout), contiguous, target :: host(..)
        type(c_ptr), intent(in) :: device
        integer(c_size_t), intent(in) :: bytes
        jp_download = c_download(ctx, c_loc(host), device, bytes)
    end function

    type(jp_type) function type_from_source(name, source, size, align, uses)
        character(*), intent(in) :: name, source
        integer(c_size_t), intent(in) :: size
        integer, intent(in) :: align
        type(jp_type), intent(in), optional :: uses(:)
        type(c_type) :: described
        described = c_type(kept_string(name), kept_string(source), size, align, kept_types(uses))
        type_from_source%pointer = kept(transfer(described, [0_c_int64_t]))
    end function

    ! As C's JP_STRUCT, without the braces. The members may end in a // comment.
    type(jp_type) function jp_struct(name, members, size, align, uses)
        character(*), intent(in) :: name, members
        integer(c_size_t), intent(in) :: size
        integer, intent(in) :: align
        type(jp_type), intent(in), optional :: uses(:)
        jp_struct = type_from_source(name, "typedef struct " // trim(name) // " { " // trim(members) // &
            c_new_line // "} " // trim(name) // ";", size, align, uses)
    end function

    type(jp_type) function jp_indexed_type(value)
        type(jp_type), intent(in) :: value
        jp_indexed_type%pointer = kept(transfer(c_indexed_type(value), [0_c_int64_t]))
    end function

    type(jp_type) function jp_builtin_type(name)
        character(*), intent(in) :: name
        jp_builtin_type = c_builtin_type(trim(name) // c_null_char)
    end function

    type(jp_op) function jp_builtin_op(name)
        character(*), intent(in) :: name
        jp_builtin_op = c_builtin_op(trim(name) // c_null_char)
    end function

    type(jp_op) function jp_expr(expression)
        character(*), intent(in) :: expression
        jp_expr = c_expr(kept_string(expression))
    end function

    type(jp_op) function jp_function(name, source)
        character(*), intent(in) :: name, source
        jp_function = c_function(kept_string(name), kept_string(source))
    end function

    type(jp_op) function jp_using(op, uses)
        type(jp_op), intent(in) :: op
        type(jp_type), intent(in) :: uses(:)
        jp_using = c_using(op, kept_types(uses))
    end function

    type(jp_view) function counting_from_32(first, type)
        integer(c_int32_t), intent(in) :: first
        type(jp_type), intent(in) :: type
        counting_from_32 = c_counting(int(first, c_int64_t), type)
    end function

    type(jp_view) function counting_from_64(first, type)
        integer(c_int64_t), intent(in) :: first
        type(jp_type), intent(in) :: type
        counting_from_64 = c_counting(first, type)
    end function

    type(jp_view) function jp_map_n(in, f, result)
        type(jp_view), intent(in) :: in(:)
        type(jp_op), intent(in) :: f
        type(jp_type), intent(in) :: result
        jp_map_n = c_map_n(in, size(in, kind=c_size_t), f, result)
    end function

    type(jp_view) function jp_zip(fields, as_struct)
        type(jp_view), intent(in) :: fields(:)
        type(jp_type), intent(in), optional :: as_struct
        type(jp_type) :: struct
        if (present(as_struct)) struct = as_struct
        jp_zip = c_zip(fields, size(fields, kind=c_size_t), struct)
    end function

    integer(c_int) function jp_transform_n(ctx, in, out, n, f)
        type(jp_context), intent(in) :: ctx
        type(jp_view), intent(in) :: in(:), out
        integer(c_size_t), intent(in) :: n
        type(jp_op), intent(in) :: f
        jp_transform_n = c_transform_n(ctx, in, size(in, kind=c_size_t), out, n, f)
    end function

    type(jp_definition) function define_type(name, type)
        character(*), intent(in) :: name
        type(jp_type), intent(in) :: type
        define_type%name = kept_string(name)
        define_type%type = type
    end function

    type(jp_definition) function define_32(name, value)
        character(*), intent(in) :: name
        integer(c_int32_t), intent(in) :: value
        define_32 = define_64(name, int(value, c_int64_t))
    end function

    type(jp_definition) function define_64(name, value)
        character(*), intent(in) :: name
        integer(c_int64_t), intent(in) :: value
        define_64%name = kept_string(name)
        define_64%value = value
    end function

    function kernel_from_source(name, source, block, definitions, cplusplus) result(kernel)
        character(*), intent(in) :: name, source
        type(jp_dim), intent(in) :: block
        type(jp_definition), intent(in), optional :: definitions(:)
        logical, intent(in), optional :: cplusplus
        type(jp_kernel) :: kernel
        kernel%name = kept_string(name)
        kernel%source = kept_string(source)
        kernel%block = block
        if (present(definitions)) kernel%definition_count = size(definitions)
        if (kernel%definition_count > 0) kernel%definitions = kept(transfer(definitions, [0_c_int64_t]))
        if (present(cplusplus)) kernel%cplusplus = cplusplus
    end function

    type(jp_argument) function jp_operator(op, result, operands)
        type(jp_op), intent(in) :: op
        type(jp_type), intent(in) :: result, operands(:)
        jp_operator = c_operator(op, result, kept_types(operands), size(operands, kind=c_size_t))
    end function

    integer(c_int) function jp_launch(ctx, kernel, grid, arguments)
        type(jp_context), intent(in) :: ctx
        type(jp_kernel), intent(in) :: kernel
        type(jp_dim), intent(in) :: grid
        type(jp_argument), intent(in) :: arguments(:)
        jp_launch = c_launch(ctx, kernel, grid, arguments, size(arguments, kind=c_size_t))
    end function

    integer(c_int) function jp_device_wave_size(device, size)
        character(*), intent(in), optional :: device
        integer(c_int), intent(out) :: size
        jp_device_wave_size = c_device_wave_size(kept_string(device), size)
    end function

    ! C's constants are functions here. A Fortran variable bound to one would be a second definition of it,
    ! all zeros, which some linkers prefer. JP_POINTER has another name, since jp_pointer makes an argument.

    type(jp_type) function JP_BOOL(); JP_BOOL = jp_builtin_type("bool"); end function
    type(jp_type) function JP_I8(); JP_I8 = jp_builtin_type("i8"); end function
    type(jp_type) function JP_I16(); JP_I16 = jp_builtin_type("i16"); end function
    type(jp_type) function JP_I32(); JP_I32 = jp_builtin_type("i32"); end function
    type(jp_type) function JP_I64(); JP_I64 = jp_builtin_type("i64"); end function
    type(jp_type) function JP_I128(); JP_I128 = jp_builtin_type("i128"); end function
    type(jp_type) function JP_U8(); JP_U8 = jp_builtin_type("u8"); end function
    type(jp_type) function JP_U16(); JP_U16 = jp_builtin_type("u16"); end function
    type(jp_type) function JP_U32(); JP_U32 = jp_builtin_type("u32"); end function
    type(jp_type) function JP_U64(); JP_U64 = jp_builtin_type("u64"); end function
    type(jp_type) function JP_U128(); JP_U128 = jp_builtin_type("u128"); end function
    type(jp_type) function JP_F16(); JP_F16 = jp_builtin_type("f16"); end function
    type(jp_type) function JP_BF16(); JP_BF16 = jp_builtin_type("bf16"); end function
    type(jp_type) function JP_F32(); JP_F32 = jp_builtin_type("f32"); end function
    type(jp_type) function JP_F64(); JP_F64 = jp_builtin_type("f64"); end function
    type(jp_type) function JP_TYPE_POINTER(); JP_TYPE_POINTER = jp_builtin_type("pointer"); end function

    type(jp_op) function JP_DEFAULT(); JP_DEFAULT = jp_builtin_op("default"); end function
    type(jp_op) function JP_SUM(); JP_SUM = jp_builtin_op("sum"); end function
    type(jp_op) function JP_PRODUCT(); JP_PRODUCT = jp_builtin_op("product"); end function
    type(jp_op) function JP_MINUS(); JP_MINUS = jp_builtin_op("minus"); end function
    type(jp_op) function JP_MIN(); JP_MIN = jp_builtin_op("min"); end function
    type(jp_op) function JP_MAX(); JP_MAX = jp_builtin_op("max"); end function
    type(jp_op) function JP_ARG_MIN(); JP_ARG_MIN = jp_builtin_op("arg_min"); end function
    type(jp_op) function JP_ARG_MAX(); JP_ARG_MAX = jp_builtin_op("arg_max"); end function
    type(jp_op) function JP_AND(); JP_AND = jp_builtin_op("and"); end function
    type(jp_op) function JP_OR(); JP_OR = jp_builtin_op("or"); end function
    type(jp_op) function JP_XOR(); JP_XOR = jp_builtin_op("xor"); end function
    type(jp_op) function JP_EQUAL(); JP_EQUAL = jp_builtin_op("equal"); end function
    type(jp_op) function JP_NOT_EQUAL(); JP_NOT_EQUAL = jp_builtin_op("not_equal"); end function
    type(jp_op) function JP_LESS(); JP_LESS = jp_builtin_op("less"); end function
    type(jp_op) function JP_GREATER(); JP_GREATER = jp_builtin_op("greater"); end function
    type(jp_op) function JP_IDENTITY(); JP_IDENTITY = jp_builtin_op("identity"); end function
end module
