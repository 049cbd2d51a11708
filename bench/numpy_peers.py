#!/usr/bin/env python3
"""Times calls on the CPU beside NumPy's own, and checks that they agree.

Both sides take the same arrays and allocate their results. NumPy uses one core.
"""

import sys
from typing import Any, Callable

import numpy as np

import jitprim as jp
from python_rows import Row, new_parser, print_table

K = 100
ROW_LENGTH = 1000
SEGMENT_LENGTH = 20
BINS = 1000

random = np.random.default_rng(0)


def same(items: Any, ours: Any, theirs: Any) -> bool:
    return bool(np.array_equal(ours, theirs))


def normal(n: int, device: str) -> Any:
    return random.standard_normal(n, dtype=np.float32)


def steps(n: int, device: str) -> Any:
    """Of -1, 0 and 1, whose sums stay small enough to be exact as floats, in any order."""
    return random.integers(-1, 2, n).astype(np.float32)


def integers(limit: int, dtype: Any) -> Callable[[int, str], Any]:
    return lambda n, device: random.integers(0, limit, n, dtype=dtype)


def log_normal(n: int, device: str) -> Any:
    return random.lognormal(size=n)


def table(n: int, device: str) -> Any:
    return normal(n + -n % ROW_LENGTH, device).reshape(-1, ROW_LENGTH)


def table_of_steps(n: int, device: str) -> Any:
    return steps(n + -n % ROW_LENGTH, device).reshape(-1, ROW_LENGTH)


def segments(n: int, device: str) -> Any:
    return steps(n, device), np.append(np.arange(0, n, SEGMENT_LENGTH), n)


def haystack_and_needles(n: int, device: str) -> Any:
    return np.sort(normal(n, device)), normal(n // 10, device)


ROWS = [
    Row("argmax, f32", normal, lambda x: jp.reduce(x, jp.ARG_MAX), np.argmax, same),
    Row("max, f32", normal, lambda x: jp.reduce(x, jp.MAX), np.max, same),
    Row("sum, f32", steps, jp.reduce, np.sum, same),
    Row("cumsum, i64", integers(1000, np.int64), jp.inclusive_scan, np.cumsum, same),
    Row("`x[x > 0]`", normal, lambda x: jp.select(x, "a > 0"), lambda x: x[x > 0], same),
    Row(f"bincount, {BINS} bins", integers(BINS, np.int64), lambda x: jp.histogram_even(x, BINS, 0, BINS),
        lambda x: np.bincount(x, minlength=BINS), same),
    Row(f"reduceat, {SEGMENT_LENGTH} each", segments, lambda x: jp.segmented_reduce(x[0], jp.offsets(x[1])),
        lambda x: np.add.reduceat(x[0], x[1][:-1]), same),
    Row("sort, u32", integers(1 << 32, np.uint32), jp.sort, np.sort, same),
    Row("sort, f64", log_normal, jp.sort, np.sort, same),
    Row(f"sort rows of {ROW_LENGTH}, f32", table, jp.sort, np.sort, same),
    Row("searchsorted, n / 10 needles", haystack_and_needles, lambda x: jp.lower_bound(*x),
        lambda x: np.searchsorted(*x), same),
    Row(f"top {K}", normal, lambda x: jp.topk(x, K, jp.GREATER),
        lambda x: np.sort(np.partition(x, -K)[-K:])[::-1], same),
    Row("stable argsort, f32", normal, jp.argsort, lambda x: np.argsort(x, kind="stable"), same),
    Row("sums of rows", table_of_steps, lambda x: jp.reduce(x, axis=1), lambda x: x.sum(1), same),
    Row("sums of columns", table_of_steps, lambda x: jp.reduce(x, axis=0), lambda x: x.sum(0), same),
    Row("cumsum down columns", table_of_steps, lambda x: jp.inclusive_scan(x, axis=0), lambda x: x.cumsum(0),
        same),
]


def main() -> int:
    options = new_parser(__doc__, [1000, 10 ** 5, 10 ** 7]).parse_args()
    print(f"NumPy {np.__version__}, jitprim {jp.library_version()}, median of {options.r}\n")
    return print_table(ROWS, options, "cpu", lambda n: max(1, min(200, 10 ** 6 // n)))


if __name__ == "__main__":
    sys.exit(main())
