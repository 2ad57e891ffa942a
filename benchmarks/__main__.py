"""Run the benchmarks and print a Markdown table for each. The exit status is 1 if a target is missed."""

import argparse
import os
import pkgutil
import platform
import sys
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from benchmarks.measuring import Row

NAMES = sorted(
    {module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])} - {"__main__", "measuring"}
)


def machine() -> str:
    cpu_info = Path("/proc/cpuinfo")
    lines = cpu_info.read_text().splitlines() if cpu_info.exists() else []
    cpu = next((line.partition(": ")[2] for line in lines if line.startswith("model name")), platform.machine())
    software = f"{platform.system()}, Python {platform.python_version()}, numba {version('numba')}"
    return f"{cpu}, {os.cpu_count()} cores; {software}"


def figure(value: float) -> str:
    """Three digits are all that a timing can promise."""
    return f"{float(f'{value:.3g}'):,.10g}"


def line(row: Row) -> str:
    target = "" if row.target is None else f"{'at most' if row.at_most else 'at least'} {figure(row.target)}"
    return f"| {row.work} | {figure(row.value)} {row.unit} | {target}{' **missed**' * row.missed} |"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}; all if left out")
    names = parser.parse_args().names or NAMES
    if unknown := set(names) - set(NAMES):
        parser.error(f"there is no benchmark {', '.join(sorted(unknown))}. Choose from: {', '.join(NAMES)}.")
    print(machine())
    missed = False
    for name in names:
        print(f"\n| {name} | Measured | Target |\n|---|---|---|", flush=True)
        for row in import_module(f"benchmarks.{name}").measure():
            print(line(row), flush=True)
            missed |= row.missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
