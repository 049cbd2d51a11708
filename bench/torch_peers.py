#!/usr/bin/env python3
"""Times calls beside PyTorch's own, and checks that they agree.

Both sides take the same tensor and allocate their results, with int64 indices. A time is that of a loop of
calls, from an idle device until it is idle again, divided by their number. So Python's share is in it.
"""

import sys
from typing import Any

import torch

import jitprim as jp
from python_rows import Row, new_parser, print_table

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
    Row("sum", steps, lambda x: jp.reduce(x), lambda x: torch.sum(x), same),
    Row("cumsum", steps, lambda x: jp.inclusive_scan(x), lambda x: torch.cumsum(x, 0), same),
    Row("`x[x > 0]`", normal, lambda x: jp.select(x, "a > 0"), lambda x: x[x > 0], same),
    Row("stable argsort", normal, lambda x: jp.argsort(x), lambda x: torch.argsort(x, stable=True), same),
    Row(f"top {K}", normal, lambda x: jp.topk(x, K, jp.GREATER, values=range(x.shape[0])),
        lambda x: torch.topk(x, K), same_best),
    Row("unique, i64", labels, lambda x: jp.unique(jp.sort(x)), lambda x: torch.unique(x), same),
    Row(f"stable sort of rows of {ROW_LENGTH}, with indices", table,
        lambda x: jp.sort_pairs(x, range(ROW_LENGTH)), lambda x: torch.sort(x, stable=True), same_pairs),
    Row(f"top {ROW_K} of each row", table, lambda x: jp.topk(x, ROW_K, jp.GREATER, values=range(ROW_LENGTH)),
        lambda x: torch.topk(x, ROW_K), same_best),
    Row("sums of rows", table_of_steps, lambda x: jp.reduce(x, axis=1), lambda x: torch.sum(x, 1), same),
    Row("sums of columns", table_of_steps, lambda x: jp.reduce(x, axis=0), lambda x: torch.sum(x, 0), same),
    Row(f"sums into n / {ITEMS_PER_BIN} bins", labelled_steps, lambda x: jp.reduce_by_index(*x),
        lambda x: x[1].new_zeros(x[2]).index_add_(0, x[0], x[1]), same),
]


def main() -> int:
    parser = new_parser(__doc__, [1 << 12, 1 << 20, 1 << 25])
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda", help="cuda stands for ROCm too")
    options = parser.parse_args()
    if options.device == "cuda" and not torch.cuda.is_available():
        parser.error("PyTorch finds no GPU; try --device cpu with a smaller -n")
    torch.manual_seed(0)
    model = torch.cuda.get_device_name() if options.device == "cuda" else "CPU"
    print(f"{model}, PyTorch {torch.__version__}, jitprim {jp.library_version()}, median of {options.r}\n")
    wait = torch.cuda.synchronize if options.device == "cuda" else lambda: None
    return print_table(ROWS, options, options.device, lambda n: max(5, min(200, (1 << 27) // n)), wait)


if __name__ == "__main__":
    sys.exit(main())
