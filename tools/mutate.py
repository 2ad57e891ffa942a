"""Change one rule at a time in a copy of the code, and show that the notebooks alone catch it."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tomllib import loads

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Change:
    name: str
    notebook: str
    """The one that should catch it."""
    file: str
    old: str
    new: str


CHANGES = {
    name: Change(name, **change)
    for name, change in loads(Path(__file__).with_name("rule_changes.toml").read_text("utf-8")).items()
}


def _failure(copy: Path, notebook: str) -> str | None:
    """Where nbval first objects to a notebook that runs on the copied code. None if it passes."""
    environment = os.environ | {"PYTHONPATH": str(copy), "PYTHONDONTWRITEBYTECODE": "1"}
    environment["NUMBA_CACHE_DIR"] = str(copy / "compiled")
    command = [sys.executable, "-m", "pytest", "-x", "--nbval", "--nbval-current-env", f"notebooks/{notebook}.ipynb"]
    done = subprocess.run(command, cwd=copy, env=environment, capture_output=True, text=True, errors="replace")
    if done.returncode == 0:
        return None
    cell = re.search(r"^FAILED .*::(Cell \d+)", done.stdout, re.MULTILINE)
    # A change that merely breaks the code proves nothing about the notebook.
    if cell is None or re.search("SyntaxError|ImportError|NameError|TypingError", done.stdout):
        raise RuntimeError(f"nbval could not judge {notebook}:\n{done.stdout}{done.stderr}")
    return cell[1]


def try_changes(changes: Sequence[Change]) -> Iterator[tuple[Change, str | None]]:
    """Each change, with the cell that caught it. Each notebook must first pass on the unchanged copy."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder)
        for name in ("gamekit", "data", "notebooks"):
            shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
        for notebook in dict.fromkeys(change.notebook for change in changes):
            if cell := _failure(copy, notebook):
                raise RuntimeError(f"{notebook} fails at {cell} with no rule changed. Refresh or mend it first.")
        for change in changes:
            original = (ROOT / change.file).read_text("utf-8")
            if original.count(change.old) != 1:
                raise RuntimeError(f"{change.name}: {change.old!r} must stand exactly once in {change.file}.")
            (copy / change.file).write_text(original.replace(change.old, change.new), "utf-8")
            yield change, _failure(copy, change.notebook)
            (copy / change.file).write_text(original, "utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python run.py mutate", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="CHANGE", help=f"any of {', '.join(CHANGES)} (default: all)")
    names = parser.parse_args().names or list(CHANGES)
    if unknown := [name for name in names if name not in CHANGES]:
        parser.error(f"unknown change {unknown[0]!r}; choose from {', '.join(CHANGES)}")
    caught = 0
    for change, cell in try_changes([CHANGES[name] for name in names]):
        caught += cell is not None
        print(f"{change.name:<28} {f'caught at {cell} of' if cell else 'MISSED by'} {change.notebook}", flush=True)
    print(f"The notebooks caught {caught} of {len(names)} changes.")
    return 0 if caught == len(names) else 1


if __name__ == "__main__":
    sys.exit(main())
