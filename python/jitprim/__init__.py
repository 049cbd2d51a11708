"""Parallel primitives for any array that speaks DLPack, with operators in C. See docs/python.md."""

from ._accumulating import (exclusive_scan, exclusive_scan_by_key, inclusive_scan, inclusive_scan_by_key,
                            reduce, reduce_by_index, reduce_by_key, segmented_exclusive_scan,
                            segmented_inclusive_scan, segmented_reduce)
from ._batches import batch_copy, batch_memcpy
from ._c_structs import lay_out, member_offset
from ._contexts import (add_header, add_include_directory, counters, scratch_size, set_config, set_debug,
                        set_deterministic, trim_scratch)
from ._elementwise import (adjacent_difference, adjacent_difference_right, copy, for_each, transform,
                           transform_n)
from ._errors import ArgumentError, CompileError, DeviceError, Error, OutOfMemoryError, TypeMismatchError
from ._finding import (adjacent_find, binary_search, find_end, find_first_of, find_if, lower_bound, search,
                       search_n, upper_bound)
from ._grouping import expand, group, join, set_operation
from ._histograms import histogram_even, histogram_range, multi_histogram_even, multi_histogram_range
from ._kernels import Kernel, kernel, launch, reads, typed_operator, writes
from ._library import library_version
from ._operators import (AND, ARG_MAX, ARG_MIN, EQUAL, GREATER, IDENTITY, LESS, MAX, MIN, MINUS, NOT_EQUAL,
                         OR, Op, Operator, PRODUCT, SUM, XOR, expr, function)
from ._places import Array
from ._selecting import (non_trivial_runs, partition, partition_flagged, partition_three_way,
                         partition_two_way, partition_two_way_flagged, run_length_encode, select,
                         select_flagged, unique, unique_by_key)
from ._sorting import (argsort, merge, merge_in_place, merge_pairs, nth_element, partial_sort, radix_sort,
                       radix_sort_buffers, segmented_radix_sort, segmented_sort, segmented_topk, sort,
                       sort_pairs, topk)
from ._views import (DISCARD, Input, Output, Segments, counted, counted_segments, fixed, head_flags, mapped,
                     mapped_output, offsets, permute, ranges, rows)
from ._views import zip as zip  # noqa: F401 (not in __all__, where it would hide Python's own)

__all__ = [
    "exclusive_scan", "exclusive_scan_by_key", "inclusive_scan", "inclusive_scan_by_key", "reduce",
    "reduce_by_index", "reduce_by_key", "segmented_exclusive_scan", "segmented_inclusive_scan",
    "segmented_reduce",
    "batch_copy", "batch_memcpy",
    "lay_out", "member_offset",
    "add_header", "add_include_directory", "counters", "scratch_size", "set_config", "set_debug",
    "set_deterministic", "trim_scratch",
    "adjacent_difference", "adjacent_difference_right", "copy", "for_each", "transform", "transform_n",
    "ArgumentError", "CompileError", "DeviceError", "Error", "OutOfMemoryError", "TypeMismatchError",
    "adjacent_find", "binary_search", "find_end", "find_first_of", "find_if", "lower_bound", "search",
    "search_n", "upper_bound",
    "expand", "group", "join", "set_operation",
    "histogram_even", "histogram_range", "multi_histogram_even", "multi_histogram_range",
    "Kernel", "kernel", "launch", "reads", "typed_operator", "writes",
    "library_version",
    "AND", "ARG_MAX", "ARG_MIN", "EQUAL", "GREATER", "IDENTITY", "LESS", "MAX", "MIN", "MINUS", "NOT_EQUAL",
    "OR", "Op", "Operator", "PRODUCT", "SUM", "XOR", "expr", "function",
    "Array",
    "non_trivial_runs", "partition", "partition_flagged", "partition_three_way", "partition_two_way",
    "partition_two_way_flagged", "run_length_encode", "select", "select_flagged", "unique", "unique_by_key",
    "argsort", "merge", "merge_in_place", "merge_pairs", "nth_element", "partial_sort", "radix_sort",
    "radix_sort_buffers", "segmented_radix_sort", "segmented_sort", "segmented_topk", "sort", "sort_pairs",
    "topk",
    "DISCARD", "Input", "Output", "Segments", "counted", "counted_segments", "fixed", "head_flags", "mapped",
    "mapped_output", "offsets", "permute", "ranges", "rows",
]
