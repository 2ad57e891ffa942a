"""A study's result in words."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from gamekit.core.measures import Measure
from gamekit.core.words import counted
from gamekit.study.define.measures import HEADLINE
from gamekit.study.estimate import statistics
from gamekit.study.play.distinct import EXACT_UP_TO

if TYPE_CHECKING:
    from gamekit.study.present.result import StudyResult

FEW_SEEDS = 200

_WIDTH = 110
_MANY_VARIANTS = 6
_BRIEF = ("score", "seat gap", "skill reward")
_OUT_OF_REACH = 20
"""A difference that needs this many times the seeds is so far inside its noise that their number is a guess."""


def describe(result: StudyResult) -> str:
    settings, variants = result.settings, result.variants()
    rows = result.summary()
    rows = rows[rows["measure"].isin(worth_showing(result, HEADLINE if len(variants) <= _MANY_VARIANTS else _BRIEF))]
    lines = _aligned([_cells(row, result.about(row["measure"])) for row in rows.to_dict("records")])

    title = f"{result.name or 'Study'}{' (exploratory)' if result.exploratory else ''}"
    text = [f"{title}: {variants['games'].sum():,} games on {result.seeds:,} seeds, from seed {settings['seed']}."]
    key = "Brackets hold 95% intervals."
    if compared := len(result.differences()):
        key += f" Differences from the baseline are paired, and corrected for {counted(compared, 'comparison')}."
    text.append(key)
    for place, variant in enumerate(variants.to_dict("records")):
        role = " (baseline)" if place == 0 and len(variants) > 1 else ""
        about = "about " if variant["distinct_games"] > EXACT_UP_TO else ""
        text += [
            "",
            f"{variant['variant']}{role}: {variant['players']}",
            f"  {variant['games']:,} games, {about}{variant['distinct_games']:,} distinct, "
            f"with {counted(variant['distinct_scores'], 'distinct final score')}",
            *(line for line, name in zip(lines, rows["variant"], strict=True) if name == variant["variant"]),
        ]
    remarks = [f"Caution: {warning}" for warning in result.warnings]
    remarks += [f"Note: {note}" for note in notes(result, rows["measure"])]
    wrapped = [textwrap.fill(remark, _WIDTH, subsequent_indent="  ") for remark in remarks]
    return "\n".join([*text, *([""] if remarks else []), *wrapped])


def worth_showing(result: StudyResult, usual: Sequence[str] = HEADLINE) -> list[str]:
    """The measures that the user asked for, and those of the `usual` ones that tell anything in this game."""
    settings, rows = result.settings, result.estimates()
    default = set(HEADLINE) if set(HEADLINE) <= set(settings["compare"]) else set()
    asked_for = {*settings["margins"], *settings["precision"], *(set(settings["compare"]) - default)}
    # Some games have no draws, or no ties, or only one length.
    zero = (rows["estimate"] == 0).groupby(rows["measure"]).all()
    idle = set(zero.index[zero]) - {"seat gap"}
    lengths = rows["estimate"][rows["measure"] == "game length"]
    if lengths.nunique() == 1 and "longest game" not in set(result.outliers()["kind"]):
        idle.add("game length")
    if set(result.distribution()["score"]) <= {0, 1}:  # without points, these only repeat the share of draws
        idle |= {"score", "winning margin"}
    return [name for name in result.measures if name in asked_for or (name in usual and name not in idle)]


def label(row: Any) -> str:
    """What a row of a table is about: `win share, seat 1`."""
    name = row["measure"].removesuffix(" by seat").removesuffix(" by player").removesuffix(" by turn")
    turn = "" if pd.isna(row.get("turn")) else f"turn {row['turn']}"
    return ", ".join(part for part in (name, row["subject"], turn) if part)


def with_interval(measure: Measure, value: float, low: float, high: float, *, signed: bool = False) -> tuple[str, str]:
    step = (high - low) / 2
    if signed and low * high > 0:  # an interval that excludes 0 must be seen to
        step = min(step, 2 * abs(low), 2 * abs(high))
    middle, left, right = (measure.text(x, signed=signed, precision=step) for x in (value, low, high))
    return middle, f"[{left}, {right}]"


def side_by_side(result: StudyResult, estimates: pd.DataFrame) -> pd.DataFrame:
    columns: dict[str, dict[str, str]] = {}
    for row in estimates.to_dict("records"):
        cell = with_interval(result.about(row["measure"]), row["estimate"], row["low"], row["high"])
        columns.setdefault(row["variant"], {})[label(row)] = " ".join(cell)
    return pd.DataFrame(columns).fillna("")


def _cells(row: Any, measure: Measure) -> list[str]:
    cells = [label(row), *with_interval(measure, row["estimate"], row["low"], row["high"])]
    if pd.isna(row["difference"]):
        return [*cells, "", "", ""]
    ends = row["difference"], row["difference_low"], row["difference_high"]
    return [*cells, *with_interval(measure, *ends, signed=True), verdict(row, measure)]


def verdict(row: Any, measure: Measure) -> str:
    """The verdict of a row, with its margin or with the games that it lacks."""
    words = str(row["verdict"])
    if words == statistics.EQUIVALENT:
        return f"{words} within {measure.text(row['margin'], precision=row['margin'])}"
    if words == statistics.UNDECIDED:
        more = row["more_games"]
        if pd.isna(more) or (pd.isna(row["margin"]) and more > _OUT_OF_REACH * row["seeds"]):
            return f"{words}: no sign of a difference"
        return f"{words}: about {more:,} more"
    return words


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    layout = "  {:<{}}  {:>{}} {:<{}}  {:>{}} {:<{}}  {:<{}}"
    return [layout.format(*(x for pair in zip(row, widths, strict=True) for x in pair)).rstrip() for row in rows]


def notes(result: StudyResult, measures: Iterable[str]) -> Iterator[str]:
    yield from (note for note in dict.fromkeys(result.about(name).note for name in measures) if note)
    if "skill reward" in result.measures and result.settings["rotate"]:
        yield "Seat effects are those at this table: the more that skill decides, the more equal the seats look."
    if any(len(side) > 1 for variant in result.settings["variants"].values() for side in variant["sides"]):
        yield (
            "Partners split a win, so a team's win share is that of its seats together. With teams, the seat gap is "
            "between the best and the worst team."
        )
    if result.variants()["seats"].nunique() > 1:
        yield "Win shares and other figures by seat are compared only between variants with equally many seats."


def warnings(result: StudyResult) -> Iterator[str]:
    settings, variants = result.settings, result.variants().set_index("variant")
    if result.exploratory:
        yield (
            "This run was stopped by hand, so it is exploratory: stopping on what one sees bends the intervals. "
            "Confirm it with a full run on another seed."
        )
    elif result.imprecise:
        yield f"{result.seeds:,} seeds did not give the precision asked for in {', '.join(result.imprecise)}."
    if result.seeds < FEW_SEEDS:
        yield f"With only {result.seeds} seeds, the intervals of skewed measures can be too narrow."

    # A game that is only won or lost has few final scores however varied its play.
    has_points = result.distribution().groupby("variant").size().reindex(variants.index) > variants["seats"].clip(
        lower=3
    )
    few_games = variants["distinct_games"] < result.seeds / 2
    few_scores = variants["distinct_scores"] < (3.0 ** variants["seats"]).clip(upper=result.seeds / 20)
    if (repetitive := variants[few_games | (few_scores & has_points)]).size:
        cases = [
            f"{row['variant']!r} has {counted(row['distinct_games'], 'distinct game')} and "
            f"{counted(row['distinct_scores'], 'distinct final score')} in {row['games']:,}"
            for row in repetitive.reset_index().to_dict("records")
        ]
        yield (
            f"Few games were distinct: {_some(cases)}. Such figures describe one start and one habit, not the game. "
            "Try random starts and imperfect players."
        )
    tables = [(variant["seatings"][0], variant["sides"]) for variant in settings["variants"].values()]
    if not settings["rotate"] and any(len(set(players)) > 1 for players, _ in tables):
        yield "The players kept their seats, so a seat's advantage and a player's skill cannot be told apart."
    if any(len({players[seat - 1] for seat in side}) > 1 for players, sides in tables for side in sides):
        yield "Different players were partners and shared their wins, so win shares understate a gap in skill."


def _some(cases: Sequence[str], most: int = 3) -> str:
    return "; ".join([*cases[:most], *([f"and {len(cases) - most} more"] if len(cases) > most else [])])
