#!/usr/bin/env python3
"""Times calls beside PyTorch's own, and checks that they agree.

Both sides take the same tensor and allocate their results, with int64 indices. A time is that of a loop of
calls, from an idle device until it is idle again, divided by their number. So Python's share is in it.
"""

import argparse
import statistics
import sys
import time
import traceback
from typing import Any, Callable, NamedTuple

import torch

import jitprim as jp

K = 50
ROW_LENGTH = 1024
ROW_K = 32
ITEMS_PER_BIN = 16


def same(items: Any, ours: Any, theirs: Any) -> bool:
    return bool(ours.dtype == theirs.dtype and torch.equal(ours, theirs))


def same_pairs(items: Any, ours: Any, theirs: Any) -> bool:
    return same(items, ours[0], theirs[0]) and same(items, ours[1], theirs[1])


def same_best(items: Any, ours: Any, theirs: Any) -> bool:
    """torch.topk may take any of equal items."""
    return (same(items, ours[0], theirs[0]) and same(items, items.gather(-1, ours[1]), ours[0])
            and bool(ours[1].sort().values.diff().all()))


class Row(NamedTuple):
    name: str
    data: Callable[[int, str], Any]
    ours: Callable[[Any], Any]
    theirs: Callable[[Any], Any]
    agree: Callable[[Any, Any, Any], bool] = same


def normal(n: int, device: str) -> Any:
    return torch.randn(n, device=device)


def table(n: int, device: str) -> Any:
    return normal(n + -n % ROW_LENGTH, device).view(-1, ROW_LENGTH)


def steps(n: int, device: str) -> Any:
    """Of -1, 0 and 1, whose sums stay small enough to be exact as floats, in any order."""
    return torch.randint(-1, 2, (n,), device=device).float()


def table_of_steps(n: int, device: str) -> Any:
    return steps(n + -n % ROW_LENGTH, device).view(-1, ROW_LENGTH)


def labels(n: int, device: str) -> Any:
    return torch.randint(n // ITEMS_PER_BIN, (n,), device=device)


def labelled_steps(n: int, device: str) -> Any:
    return labels(n, device), steps(n, device), n // ITEMS_PER_BIN


ROWS = [
    Row("sum", steps, lambda x: jp.reduce(x), lambda x: torch.sum(x)),
    Row("cumsum", steps, lambda x: jp.inclusive_scan(x), lambda x: torch.cumsum(x, 0)),
    Row("`x[x > 0]`", normal, lambda x: jp.select(x, "a > 0"), lambda x: x[x > 0]),
    Row("stable argsort", normal, lambda x: jp.argsort(x), lambda x: torch.argsort(x, stable=True)),
    Row(f"top {K}", normal, lambda x: jp.topk(x, K, jp.GREATER, values=range(x.shape[0])),
        lambda x: torch.topk(x, K), same_best),
    Row("unique, i64", labels, lambda x: jp.unique(jp.sort(x)), lambda x: torch.unique(x)),
    Row(f"stable sort of rows of {ROW_LENGTH}, with indices", table,
        lambda x: jp.sort_pairs(x, range(ROW_LENGTH)), lambda x: torch.sort(x, stable=True), same_pairs),
    Row(f"top {ROW_K} of each row", table, lambda x: jp.topk(x, ROW_K, jp.GREATER, values=range(ROW_LENGTH)),
        lambda x: torch.topk(x, ROW_K), same_best),
    Row("sums of rows", table_of_steps, lambda x: jp.reduce(x, axis=1), lambda x: torch.sum(x, 1)),
    Row("sums of columns", table_of_steps, lambda x: jp.reduce(x, axis=0), lambda x: torch.sum(x, 0)),
    Row(f"sums into n / {ITEMS_PER_BIN} bins", labelled_steps, lambda x: jp.reduce_by_index(*x),
        lambda x: x[1].new_zeros(x[2]).index_add_(0, x[0], x[1])),
]


def measure(row: Row, n: int, device: str, repeats: int) -> str | None:
    """Our time and the ratio, unless the results differ."""
    wait = torch.cuda.synchronize if device == "cuda" else lambda: None
    items = row.data(n, device)
    if not row.agree(items, row.ours(items), row.theirs(items)):
        return None
    calls = max(5, min(200, (1 << 27) // n))
    times: tuple[list[float], list[float]] = [], []
    for _ in range(repeats):
        for function, taken in zip((row.ours, row.theirs), times):
            wait()
            start = time.perf_counter()
            for _ in range(calls):
                function(items)
            wait()
            taken.append(1e6 * (time.perf_counter() - start) / calls)
    ours, theirs = statistics.median(times[0]), statistics.median(times[1])
    return f"{ours:.1f} | {theirs / ours:.2f}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, nargs="+", default=[1 << 12, 1 << 20, 1 << 25], help="the sizes")
    parser.add_argument("-r", type=int, default=7, help="loops to take the median of")
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda", help="cuda stands for ROCm too")
    parser.add_argument("rows", nargs="*", help="words from the names of the rows to run")
    options = parser.parse_args()
    if options.device == "cuda" and not torch.cuda.is_available():
        parser.error("PyTorch finds no GPU; try --device cpu with a smaller -n")
    torch.manual_seed(0)
    model = torch.cuda.get_device_name() if options.device == "cuda" else "CPU"
    print(f"{model}, PyTorch {torch.__version__}, jitprim {jp.library_version()}, median of {options.r}\n")
    print("| Call |", *(f"us at {n} | Ratio |" for n in options.n))
    print("|---|" + "---|---|" * len(options.n), flush=True)
    failures = 0
    for row in (row for row in ROWS if any(word in row.name for word in options.rows or [""])):
        try:
            cells = [measure(row, n, options.device, options.r) for n in options.n]
            failures += cells.count(None)
            print(f"| {row.name} |", *(f"{cell or 'the results differ |'} |" for cell in cells), flush=True)
        except (jp.Error, RuntimeError):
            traceback.print_exc()
            failures += 1
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
