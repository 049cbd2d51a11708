#!/usr/bin/env python3
"""Runs the whole comparison with a benchmark program, and draws it. Needs matplotlib.

Into DIRECTORY go results.md, with every table; summary.md, with the main rows, the sorts' means and
all that we lose; and the plots rows.svg and sizes.svg.
"""

import argparse
import math
import re
import shutil
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

SEGMENTED = "segmented reduce, f32, offsets, 64 each"
MAIN = [
    "reduce, f32 sum",
    "inclusive scan, f32 sum",
    "inclusive scan, f32, user's operator",
    "inclusive scan, 8-byte struct",
    "select, u32, half kept",
    "partition, u32, half kept",
    "unique, u32, runs of 16",
    "reduce by key, u32 and f32, runs of 16",
    "run-length encode, u32, runs of 16",
    "histogram, f32, 256 bins",
    SEGMENTED,
    "sort, u32",
    "sort, u32 with u32 values",
    "sort, u64",
    "sort by comparator, u32",
    "sort by comparator, n / 2 16-byte records",
]
SWEPT = [MAIN[i] for i in (0, 1, 4, 7, 9, 11)]
REALISTIC, EVEN = "sort, realistic", ["sort, u32", "sort, u64"]
REALISTIC_SIZES = [10**8, 3 * 10**6, 10**5]
SHORT = [1111, 55555, 1111111]
OURS, PEER, FLOOR = "#d1495b", "#00798c", "#888888"


@dataclass
class Result:
    """Times are in microseconds. A row with no peer has NaN there."""

    name: str
    n: int
    misaligned: bool
    ours: float
    peer: float
    floor: float

    @property
    def ratio(self) -> float:
        return self.peer / self.ours


def measure(program: Path, results: Path, power: int, jobs: int) -> bool:
    def run(rows: list[str], sizes: list[int], *options: str) -> bool:
        command = [
            str(program.absolute()),
            *options,
            *(f"-n{n}" for n in sizes),
            *(row if row == REALISTIC else f"={row}" for row in rows),
        ]
        which = "some" if rows else "all"
        print(f"Measuring {which} rows at n = {', '.join(map(str, sizes))}", file=sys.stderr)
        with results.open("a") as output:
            return subprocess.run(command, stdout=output, check=False).returncode == 0

    results.write_text("")
    at_once, uneven = f"-j{jobs}", 3 * 2 ** (power - 4) + 1
    return all(
        [
            run([], [2**power], at_once),
            run(MAIN, [2**12, 2**20]),
            run([], [uneven], at_once, "-m"),
            run([], [n for n in SHORT if n < 2**power]),
            run(SWEPT, [2**p for p in range(10, power, 2) if p not in (12, 20)]),
            run(SWEPT, [2 ** (power + 2)], f"-j{min(jobs, 2)}"),
            *(run([*EVEN, REALISTIC], [n], at_once) for n in REALISTIC_SIZES if n < 2**power),
        ]
    )


def read(text: str) -> list[Result]:
    results, n, misaligned = [], 0, False
    for line in text.splitlines():
        cells = [cell.strip() for cell in line.split("|")[1:]]
        if size := re.fullmatch(r"n = (\d+)(, misaligned)?", line):
            n, misaligned = int(size[1]), bool(size[2])
        elif len(cells) > 5 and cells[1][:1].isdigit():
            results.append(
                Result(cells[0], n, misaligned, float(cells[1]), float(cells[2] or "nan"), float(cells[5]))
            )
    return results


def size_name(result: Result) -> str:
    power = result.n.bit_length() - 1
    return (f"2^{power}" if result.n == 2**power else str(result.n)) + (
        ", misaligned" if result.misaligned else ""
    )


def mean_ratio(results: list[Result], n: int) -> float:
    return statistics.geometric_mean(row.ratio for row in results if row.n == n)


def sort_means(results: list[Result]) -> list[str]:
    lines = ["| Sorts, geometric mean | Realistic keys | Evenly random keys |", "|---|---|---|"]
    realistic = [row for row in results if row.name.startswith(REALISTIC) and not row.misaligned]
    even = [row for row in results if row.name in EVEN and not row.misaligned]
    for n in sorted({row.n for row in realistic} & {row.n for row in even}, reverse=True):
        lines.append(f"| n = {n} | {mean_ratio(realistic, n):.2f} | {mean_ratio(even, n):.2f} |")
    return [*lines, ""]


def summary(results: list[Result], main: list[Result], peer: str) -> str:
    ratios = {(result.name, size_name(result)): result.ratio for result in results}
    others = ["2^12", "2^20", *sorted({size_name(result) for result in results if result.misaligned})]
    lines = [
        f"| Work | jitprim | {peer} | Floor | Ratio | " + " | ".join(others) + " |",
        "|---" * (5 + len(others)) + "|",
    ]
    for row in main:
        cells = [f"{row.ours:.0f}", f"{row.peer:.0f}", f"{row.floor:.0f}", f"**{row.ratio:.2f}**"]
        cells += [f"{ratios.get((row.name, size), math.nan):.2f}" for size in others]
        lines.append(f"| {row.name} | " + " | ".join(cells) + " |")
    mean = statistics.geometric_mean(row.ratio for row in main if row.name != SEGMENTED)
    lines += ["", f"The geometric mean of the ratios is {mean:.2f}, without the segmented reduction.", ""]
    lines += sort_means(results)
    lines += ["| Rows that jitprim loses | n | Ratio |", "|---|---|---|"]
    lost = sorted(
        (result for result in results if round(result.ratio, 2) < 1), key=lambda result: result.ratio
    )
    return "\n".join(lines + [f"| {row.name} | {size_name(row)} | {row.ratio:.2f} |" for row in lost]) + "\n"


def draw_rows(main: list[Result], peer: str, title: str) -> Figure:
    figure = Figure(figsize=(9, 7), layout="constrained")
    axes = figure.subplots()
    places = range(len(main))
    bars = axes.barh(
        [i - 0.2 for i in places], [row.ours / row.peer for row in main], 0.4, color=OURS, label="jitprim"
    )
    axes.bar_label(bars, [f"{row.ratio:.2f} times as fast" for row in main], padding=3, fontsize=8)
    axes.barh([i + 0.2 for i in places], [1] * len(main), 0.4, color=PEER, label=peer)
    axes.vlines(
        [row.floor / row.peer for row in main],
        [i - 0.45 for i in places],
        [i + 0.45 for i in places],
        color="black",
        label="floor",
    )
    axes.set_yticks(places, [row.name for row in main])
    axes.invert_yaxis()
    axes.margins(x=0.3, y=0.01)
    axes.set_xlabel(f"time, as a share of {peer}'s")
    axes.legend(loc="lower right")
    figure.suptitle(f"{title}, n = {size_name(main[0])}")
    return figure


def draw_sizes(results: list[Result], peer: str, title: str) -> Figure:
    figure = Figure(figsize=(10, 6), layout="constrained")
    for place, name in enumerate(SWEPT):
        axes = figure.add_subplot(2, 3, place + 1)
        series = sorted(
            (row for row in results if row.name == name and row.n.bit_count() == 1), key=lambda row: row.n
        )
        for label, colour, times in (
            ("jitprim", OURS, [row.ours for row in series]),
            (peer, PEER, [row.peer for row in series]),
            ("floor", FLOOR, [row.floor for row in series]),
        ):
            rates = [row.n / time / 1000 if time else math.nan for row, time in zip(series, times)]
            axes.plot(
                [row.n for row in series], rates, ":" if label == "floor" else ".-", color=colour, label=label
            )
        axes.set_xscale("log", base=2)
        axes.set_ylim(0, 1.3 * max((row.n / min(row.ours, row.peer) / 1000 for row in series), default=1))
        axes.set_title(name, fontsize=10)
    figure.axes[0].legend()
    figure.suptitle(title)
    figure.supxlabel("n")
    figure.supylabel("billions of items a second")
    return figure


def report(directory: Path, power: int) -> None:
    text = (directory / "results.md").read_text()
    results, heading = read(text), re.search(r"Device: (.*)\. Peer: (.*)\. Median", text)
    full_size = {row.name: row for row in results if row.n == 2**power}
    main = [full_size[name] for name in MAIN if name in full_size]
    if not heading or not main:
        sys.exit(f"{directory / 'results.md'} holds no results for n = 2^{power}")
    device, peer = heading[1], heading[2]
    (directory / "summary.md").write_text(summary(results, main, peer))
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "jitprim"})
    for name, figure in ("rows", draw_rows(main, peer, device)), ("sizes", draw_sizes(results, peer, device)):
        figure.savefig(directory / f"{name}.svg", metadata={"Date": None, "Creator": None})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, metavar="DIRECTORY")
    parser.add_argument(
        "program", type=Path, nargs="?", help="such as bench/cuda; without it, results.md is drawn again"
    )
    parser.add_argument(
        "--power",
        type=int,
        default=28,
        choices=range(14, 29, 2),
        help="the full size is 2 to this power, and the largest 4 times that (default: 28)",
    )
    parser.add_argument(
        "--jobs", type=int, default=1, help="rows set up at once, each with up to 17 GiB at 2^28"
    )
    arguments = parser.parse_args()
    if arguments.program and not shutil.which(arguments.program.absolute()):
        parser.error(f"{arguments.program} is no program that can be run")
    try:
        arguments.directory.mkdir(parents=True, exist_ok=True)
        results = arguments.directory / "results.md"
        complete = not arguments.program or measure(
            arguments.program, results, arguments.power, arguments.jobs
        )
        report(arguments.directory, arguments.power)
    except OSError as error:
        sys.exit(str(error))
    print(f"Wrote {arguments.directory}." + ("" if complete else f" Some rows failed; {results} says why."))
    return 0 if complete else 1


if __name__ == "__main__":
    sys.exit(main())
