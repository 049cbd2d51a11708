"""What the benchmarks from Python share: a row's shape, its timing, and the table."""

import argparse
import statistics
import time
import traceback
from typing import Any, Callable, NamedTuple

import jitprim as jp


class Row(NamedTuple):
    name: str
    data: Callable[[int, str], Any]
    ours: Callable[[Any], Any]
    theirs: Callable[[Any], Any]
    agree: Callable[[Any, Any, Any], bool]


def new_parser(description: str | None, sizes: list[int]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("-n", type=int, nargs="+", default=sizes, help="the sizes")
    parser.add_argument("-r", type=int, default=7, help="loops to take the median of")
    parser.add_argument("rows", nargs="*", help="words from the names of the rows to run")
    return parser


def measure(row: Row, items: Any, calls: int, repeats: int, wait: Callable[[], Any]) -> str | None:
    """Our time and the ratio, unless the results differ."""
    if not row.agree(items, row.ours(items), row.theirs(items)):
        return None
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


def print_table(rows: list[Row], options: argparse.Namespace, device: str, calls: Callable[[int], int],
                wait: Callable[[], Any] = lambda: None) -> int:
    """Times loops of `calls(n)` calls. Gives the program's exit status."""
    print("| Call |", *(f"us at {n} | Ratio |" for n in options.n))
    print("|---|" + "---|---|" * len(options.n), flush=True)
    failures = 0
    for row in (row for row in rows if any(word in row.name for word in options.rows or [""])):
        try:
            cells = [measure(row, row.data(n, device), calls(n), options.r, wait) for n in options.n]
            failures += cells.count(None)
            print(f"| {row.name} |", *(f"{cell or 'the results differ |'} |" for cell in cells), flush=True)
        except (jp.Error, RuntimeError):
            traceback.print_exc()
            failures += 1
    return int(failures > 0)
