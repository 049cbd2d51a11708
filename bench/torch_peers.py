#!/usr/bin/env python3
"""Times sort, cumsum and topk beside PyTorch's own, and checks that they agree.

Both sides take the same tensor and allocate their results, with int64 indices for sort and topk. A time is
the median of some calls, each from an idle device until it is idle again, so Python's share is in it.
"""

import argparse
import statistics
import sys
import time
import traceback
from typing import Any, Callable, NamedTuple

import torch

import jitprim as jp

K = 100
ROW_LENGTH = 4096
ROW_K = 32


class Row(NamedTuple):
    name: str
    data: Callable[[int, str], Any]
    ours: Callable[[Any], Any]
    theirs: Callable[[Any], Any]
    agree: Callable[[Any, Any, Any], bool]


def uniform(n: int, device: str) -> Any:
    return torch.rand(n, device=device)


def whole_rows(n: int, device: str) -> Any:
    return uniform(n + -n % ROW_LENGTH, device)


def steps(dtype: Any) -> Callable[[int, str], Any]:
    """Of -1, 0 and 1, whose sums stay small enough to be exact as floats, in any order."""
    return lambda n, device: torch.randint(-1, 2, (n,), device=device, dtype=torch.int32).to(dtype)


def same_sums(items: Any, ours: Any, theirs: Any) -> bool:
    return bool(ours.dtype == theirs.dtype and torch.equal(ours, theirs))


def same_pairs(items: Any, ours: Any, theirs: Any) -> bool:
    return bool(torch.equal(ours[0], theirs[0]) and torch.equal(ours[1], theirs[1]))


def same_best(items: Any, ours: Any, theirs: Any) -> bool:
    """torch.topk may take any of equal items."""
    return bool(torch.equal(ours[0], theirs[0]) and torch.equal(items[ours[1]], ours[0])
                and len(set(ours[1].tolist())) == K)


def best_of_rows(items: Any) -> Any:
    return jp.segmented_topk(items, jp.fixed(ROW_LENGTH), ROW_K, jp.GREATER, values=range(len(items)))


def same_best_of_rows(items: Any, ours: Any, theirs: Any) -> bool:
    return bool(torch.equal(ours[0].flatten(), theirs[0].flatten()) and torch.equal(items[ours[1]], ours[0]))


ROWS = [
    Row("stable sort, f32", uniform, lambda x: jp.sort_pairs(x, range(len(x))),
        lambda x: torch.sort(x, stable=True), same_pairs),
    Row("cumsum, f32", steps(torch.float32), jp.inclusive_scan, lambda x: torch.cumsum(x, 0), same_sums),
    Row("cumsum, i64", steps(torch.int64), jp.inclusive_scan, lambda x: torch.cumsum(x, 0), same_sums),
    Row(f"topk {K}, f32", uniform, lambda x: jp.topk(x, K, jp.GREATER, values=range(len(x))),
        lambda x: torch.topk(x, K), same_best),
    Row(f"topk {ROW_K} of each {ROW_LENGTH}, f32", whole_rows, best_of_rows,
        lambda x: torch.topk(x.view(-1, ROW_LENGTH), ROW_K), same_best_of_rows),
]


def measure(row: Row, n: int, device: str, repeats: int) -> bool:
    wait = torch.cuda.synchronize if device == "cuda" else lambda: None
    items = row.data(n, device)
    if not row.agree(items, row.ours(items), row.theirs(items)):
        print(f"| {row.name} | {n} | the results differ | | |", flush=True)
        return False
    times: tuple[list[float], list[float]] = [], []
    for _ in range(repeats):
        for function, taken in zip((row.ours, row.theirs), times):
            wait()
            start = time.perf_counter()
            function(items)
            wait()
            taken.append(1e3 * (time.perf_counter() - start))
    ours, theirs = statistics.median(times[0]), statistics.median(times[1])
    print(f"| {row.name} | {n} | {ours:.3f} | {theirs:.3f} | {theirs / ours:.2f} |", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, nargs="+", default=[1 << 16, 1 << 24, 1 << 28], help="the sizes")
    parser.add_argument("-r", type=int, default=11, help="calls to take the median of")
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda", help="cuda stands for ROCm too")
    options = parser.parse_args()
    if options.device == "cuda" and not torch.cuda.is_available():
        parser.error("PyTorch finds no GPU; try --device cpu with a smaller -n")
    torch.manual_seed(0)
    model = torch.cuda.get_device_name() if options.device == "cuda" else "CPU"
    print(f"{model}, PyTorch {torch.__version__}, jitprim {jp.library_version()}, median of {options.r}\n")
    print("| Call | n | jitprim, ms | PyTorch, ms | Times as fast |\n|---|---|---|---|---|", flush=True)
    failures = 0
    for row in ROWS:
        for n in options.n:
            try:
                failures += not measure(row, n, options.device, options.r)
            except (jp.Error, RuntimeError):
                traceback.print_exc()
                failures += 1
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
