"""Make the large runs in data/results from the files in data/studies, and fill in the tables of docs/findings.md."""

import argparse
import re
from pathlib import Path

from gamekit.study import StudyResult, load_study

ROOT = Path(__file__).resolve().parent.parent
STUDIES, RESULTS, PAGE = ROOT / "data" / "studies", ROOT / "data" / "results", ROOT / "docs" / "findings.md"
EXAMPLE = "penalties"
"""The one study that has no large run."""

# On the page, <!-- study; measure, measure; which variants; which figures --> stands above each table.
# The last two are regular expressions, and may be left out.
_TABLE = re.compile(r"^(<!-- (.+?) -->\n\n)(?:\|.*\n)+", re.MULTILINE)


def studies() -> list[str]:
    return sorted(file.stem for file in STUDIES.glob("*.toml") if file.stem != EXAMPLE)


def table(study: str, measures: str, variants: str = "", figures: str = "") -> str:
    result = StudyResult.load(RESULTS / f"{study}.json")
    cells = result.table(*measures.split(", ")).T.filter(regex=variants or ".", axis=0).filter(regex=figures or ".")
    counts = result.variants().set_index("variant")
    cells["distinct games"] = [
        f"{row.distinct_games:,} of {row.games:,}" for row in counts.loc[cells.index].itertuples()
    ]
    rows = [[f"`{study}`", *cells.columns], ["---"] * (len(cells.columns) + 1), *cells.itertuples()]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def with_stored_figures(page: str) -> str:
    return _TABLE.sub(lambda found: found[1] + table(*(part.strip() for part in found[2].split(";"))), page)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python run.py findings", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="STUDY", help=f"any of {', '.join(studies())} (default: all)")
    parser.add_argument("--page", action="store_true", help="play nothing, and only fill in the tables")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in studies()]:
        parser.error(f"unknown study {unknown[0]!r}; choose from {', '.join(studies())}")

    for name in [] if options.page else options.names or studies():
        result = load_study(STUDIES / f"{name}.toml").run()
        if result.exploratory:
            raise SystemExit(f"Stopped in {name}, whose stored result is left as it was.")
        result.save(RESULTS / f"{name}.json", overwrite=True)
        print(f"{name}: {result.variants()['games'].sum():,} games", flush=True)
    PAGE.write_text(with_stored_figures(PAGE.read_text("utf-8")), "utf-8", newline="\n")


if __name__ == "__main__":
    main()
