"""Charts of a study's result. Each draws on `ax`, or on a new figure, and returns the axes.

Give a chart a `title` that states its finding. `variants` picks some of the study's variants, by name.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from gamekit.core.errors import SettingsError
from gamekit.core.settings import checked_int, checked_name
from gamekit.draw import chart_parts as parts
from gamekit.draw.chart_parts import FONT, Variants
from gamekit.draw.figures import new_figure
from gamekit.draw.standings import ratings
from gamekit.draw.style import RED
from gamekit.study import StudyResult
from gamekit.study.define.panels import ranked_measures
from gamekit.study.define.variants import MAX_VARIANTS
from gamekit.study.estimate import statistics
from gamekit.study.present import answers, result_text

__all__ = [
    "ecdf",
    "estimates",
    "forest",
    "heat_map",
    "histogram",
    "overview",
    "panel",
    "ranking",
    "ratings",
    "score_over_time",
    "seat_bars",
]

_MOST_BINS = 60
_MOST_SERIES = 6
_MOST_ROWS = 60
_SHADES = LinearSegmentedColormap.from_list("shades", ["#f7fbff", "#62a8d6"])
"""Light enough throughout for small black text. No ink reads well on the middle of a scale that ends dark."""


def histogram(
    result: StudyResult, *, variants: Variants = None, title: str = "Final scores", ax: Axes | None = None
) -> Axes:
    """How often each final score came up, over all seats.

    >>> from gamekit import Study, draw, tunnelz
    >>> result = Study.grid(tunnelz.Rules, {"blocks": [4, 6]}, players="random", games=20).run()
    >>> ax = draw.charts.histogram(result)
    """
    rows = parts.of_variants(parts.checked(result).distribution(), variants)
    ax, edges, keyed = parts.axes(ax), _bin_edges(rows["score"]), []
    for series, (name, own) in enumerate(rows.groupby("variant", sort=False)):
        shares = np.histogram(own["score"], edges, weights=own["share"])[0].clip(max=1)
        seen = slice(np.flatnonzero(shares)[0], np.flatnonzero(shares)[-1] + 1)
        colour, hatch = parts.look(ax, series)["color"], parts.HATCHES[series % len(parts.HATCHES)]
        middles, shares = (edges[:-1] + np.diff(edges) / 2)[seen], shares[seen]
        bars = ax.bar(middles, shares, np.diff(edges)[seen], facecolor=(colour, 0.35), edgecolor=colour, hatch=hatch)
        lines: Any = own["score"], own["low"], own["high"]
        if not np.isin(own["score"], middles).all():  # of a bin that joins several scores, only the mean is known
            lines = middles, *statistics.share_interval(shares, result.seeds_by_variant[str(name)])
        ax.vlines(*lines, color=parts.inks(ax).strong, linewidth=1.5)
        keyed.append((bars, str(name)))
    _score_axes(ax, rows, "Share of all final scores")
    return parts.finish(ax, result, rows, title, "Lines: 95% intervals", keyed)


def _bin_edges(scores: pd.Series) -> Any:
    low, high = scores.min(), scores.max()
    if (scores % 1 != 0).any():
        return np.histogram_bin_edges(scores, _MOST_BINS // 2)
    width = (high - low) // _MOST_BINS + 1  # equally many whole scores in each bin
    return np.arange(low - 0.5, high + width, width)


def _score_axes(ax: Axes, rows: pd.DataFrame, y_label: str) -> None:
    ax.set(xlabel="Final score (points)", ylabel=y_label)
    if (rows["score"] % 1 == 0).all():
        parts.whole_ticks(ax.xaxis)
    parts.percent(ax.yaxis)
    ax.grid(axis="y")


def ecdf(
    result: StudyResult, *, variants: Variants = None, title: str = "Final scores", ax: Axes | None = None
) -> Axes:
    """The share of final scores that are at most each value.

    >>> from gamekit import Study, draw, tunnelz
    >>> result = Study.grid(tunnelz.Rules, {"blocks": [4, 6]}, players="random", games=20).run()
    >>> ax = draw.charts.ecdf(result, variants="blocks=6")
    """
    rows = parts.of_variants(parts.checked(result).distribution(), variants)
    ax, edges, keyed = parts.axes(ax), _bin_edges(rows["score"]), []
    for series, (name, own) in enumerate(rows.groupby("variant", sort=False)):
        scores, shares = np.r_[edges[0], own["score"], edges[-1]], np.r_[0, own["at_most"], 1]
        look = parts.look(ax, series, markevery=(0.03 * series, 0.2))
        band = own["score"], own["at_most_low"], own["at_most_high"]
        ax.fill_between(*band, step="post", color=look["color"], alpha=0.25, linewidth=0)
        keyed.append((ax.step(scores, shares, where="post", linewidth=2.2, **look)[0], str(name)))
    _score_axes(ax, rows, "Share with at most that score")
    return parts.finish(ax, result, rows, title, "Bands: 95% intervals", keyed)


def seat_bars(
    result: StudyResult, *, variants: Variants = None, title: str = "Win share by seat", ax: Axes | None = None
) -> Axes:
    """Each seat's win share, against the share that a fair game would give it.

    >>> from gamekit import Study, draw, tunnelz
    >>> result = Study.grid(tunnelz.Rules, {"blocks": [4, 6]}, players="random", games=20).run()
    >>> ax = draw.charts.seat_bars(result)
    """
    rows = parts.of_variants(parts.checked(result).estimates("win share by seat"), variants)
    ax, by_variant = parts.axes(ax), rows.groupby("variant", sort=False)
    step, ink, seats = by_variant.size().max() + 1, parts.inks(ax), list[float]()
    for place, (_, own) in enumerate(by_variant):
        x = place * step + np.arange(len(own)) + (step - 1 - len(own)) / 2
        ax.bar(
            x, own["estimate"], 0.85, yerr=parts.errors(own), color=(ink.series[0], 0.55), ecolor=ink.strong, capsize=3
        )
        fair = ax.hlines(own["fair"].iloc[0], x[0] - 0.7, x[-1] + 0.7, RED, "--", linewidth=2)
        seats.extend(x)
    ax.xaxis.remove_overlapping_locs = False
    ax.set_xticks(seats, rows["subject"].str.removeprefix("seat "), minor=True, fontsize=FONT)
    ax.set_xticks(np.arange(len(by_variant)) * step + step / 2 - 1)
    ax.tick_params(axis="x", which="major", length=0, pad=24)
    ax.set_xlabel("Seat and variant")
    parts.scale(ax.yaxis, result, "win share by seat")
    ax.grid(axis="y")
    parts.finish(ax, result, rows, title, "Lines: 95% intervals", [(fair, "fair")])
    return parts.name_columns(ax, rows["variant"].unique())


def score_over_time(
    result: StudyResult,
    measure: str = "running score",
    *,
    variants: Variants = None,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """A measure turn by turn: "running score", "running lead" or "points by turn".

    >>> from gamekit import Study, draw, tricky_ways
    >>> result = Study.grid(tricky_ways.Rules, {"seats": [2]}, players="random", games=20).run()
    >>> ax = draw.charts.score_over_time(result)
    """
    rows = parts.of_variants(parts.checked(result).estimates(measure), variants)
    if "turn" not in rows:
        raise SettingsError(f'{measure!r} is not measured by turn. "running score" and "points by turn" are.')
    return _lines(result, rows, "turn", ["variant", "subject"], title, ax)


def estimates(
    result: StudyResult,
    measure: str,
    *,
    over: str | None = None,
    subject: str | None = None,
    variants: Variants = None,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """A measure with its intervals: a row for each variant, or lines `over` a parameter of a grid.

    `subject` picks one of the things that are measured, such as a seat or a player.

    >>> from gamekit import Study, draw, tunnelz
    >>> result = Study.grid(tunnelz.Rules, {"blocks": [4, 6]}, players="random", games=20).run()
    >>> ax = draw.charts.estimates(result, "seat gap", over="blocks")
    """
    rows = parts.of_subject(parts.of_variants(parts.checked(result).estimates(measure), variants), subject)
    name = rows["measure"].iloc[0]
    if over is not None:
        over = checked_name(over, result.parameters, "parameter")
        others = [parameter for parameter in result.parameters if parameter != over]
        return _lines(result, rows.dropna(subset=over), over, [*others, *_subjects(name)], title, ax)
    ax, keyed = _rows(ax, rows), []
    places, look = np.arange(len(rows)), parts.look(ax, 0, linestyle="")
    ax.errorbar(rows["estimate"], places, xerr=parts.errors(rows), capsize=4, ms=8, **look)
    if rows["fair"].notna().all():
        keyed.append((ax.vlines(rows["fair"], places - 0.5, places + 0.5, RED, "--", linewidth=2), "fair"))
    parts.scale(ax.xaxis, result, name)
    return parts.finish(ax, result, rows, title or name.capitalize(), "Lines: 95% intervals", keyed)


def _subjects(name: str) -> list[str]:
    """The skill reward is one line, whoever was the strongest."""
    return [] if name == "skill reward" else ["subject", "turn"]


def _rows(ax: Axes | None, rows: pd.DataFrame) -> Axes:
    ax = parts.axes(ax, parts.height_for(len(rows)))
    names = parts.names(rows, ["variant", "subject", "turn"])
    labels = [parts.text(name or rows["variant"].iloc[0], 36, 2) for name in names]
    ax.set_yticks(range(len(rows)), labels, linespacing=1.05)
    ax.set_ylim(len(rows) - 0.5, -0.5)
    ax.grid(axis="x")
    return ax


def _lines(result: StudyResult, rows: pd.DataFrame, x: str, apart: list[str], title: str, ax: Axes | None) -> Axes:
    ax, keyed, name = parts.axes(ax), [], rows["measure"].iloc[0]
    numeric = rows[x].dtype.kind in "iuf"
    values = sorted(rows[x].unique()) if numeric else list(rows[x].unique())
    places = rows[x].astype(float) if numeric else rows[x].map(values.index)
    for series, (label, own) in enumerate(rows.groupby(np.array(parts.names(rows, apart)), sort=False)):
        own = own.loc[places[own.index].sort_values().index]
        look = parts.look(ax, series) if numeric else parts.look(ax, series, linestyle="")
        line = ax.errorbar(places[own.index], own["estimate"], parts.errors(own), capsize=4, ms=7, lw=2, **look)
        keyed.append((line[0], str(label)))
    if rows["fair"].notna().all() and rows["fair"].nunique() == 1:
        keyed.append((ax.axhline(rows["fair"].iloc[0], color=parts.inks(ax).soft, ls=(0, (1, 1)), lw=2), "fair"))
    if not numeric:
        ax.set_xticks(range(len(values)))
        ax.set_xlim(-0.5, len(values) - 0.5)
    elif len(values) <= 12 and (np.diff(values) > np.ptp(values) / 20).all():
        ax.set_xticks(values, [f"{value:g}" for value in values])
    elif rows[x].dtype.kind != "f":
        parts.whole_ticks(ax.xaxis)
    ax.set_xlabel("Turn" if x == "turn" else parts.text(x))
    parts.scale(ax.yaxis, result, name)
    ax.grid(axis="y")
    parts.finish(ax, result, rows, title or name.capitalize(), "Bars: 95% intervals", keyed)
    return ax if numeric else parts.name_columns(ax, values)


def forest(
    result: StudyResult,
    measure: str,
    *,
    subject: str | None = None,
    variants: Variants = None,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """How each variant differs from the baseline in a measure, with its verdict, and the margin if one was set.

    >>> from gamekit import Study, draw, tunnelz
    >>> result = Study.grid(tunnelz.Rules, {"blocks": [4, 6]}, players="random", games=20).run()
    >>> ax = draw.charts.forest(result, "win share by seat")
    """
    rows = parts.checked(result).differences(measure)
    if rows.empty:
        raise SettingsError(f"This study has no variant whose {measure} can be compared with the baseline's.")
    rows = parts.of_subject(parts.of_variants(rows, variants), subject).reset_index(drop=True)
    ax, keyed, name = _rows(ax, rows), [], rows["measure"].iloc[0]
    ink = parts.inks(ax)
    looks: dict[str, dict[str, Any]] = {
        statistics.DIFFERS: {"fmt": "o", "color": RED},
        statistics.EQUIVALENT: {"fmt": "s", "color": ink.series[0]},
        statistics.UNDECIDED: {"fmt": "D", "color": ink.soft, "markerfacecolor": ax.get_facecolor()},
    }
    for verdict, own in rows.groupby("verdict"):
        look = looks[str(verdict)]
        line = ax.errorbar(own["difference"], own.index, xerr=parts.errors(own, "difference"), capsize=4, ms=8, **look)
        keyed.append((line[0], str(verdict)))
    ax.axvline(0, color=ink.strong, linewidth=1)
    if pd.notna(margin := rows["margin"].iloc[0]):
        keyed.append((ax.axvspan(-margin, margin, color=ink.faint, zorder=0), "margin"))
    parts.scale(ax.xaxis, result, name)
    variant = rows["variant"].iloc[0] if rows["variant"].nunique() == 1 else "variant"
    baseline = rows["baseline"].iloc[0] if rows["baseline"].nunique() == 1 else "its baseline"
    ax.set_xlabel(parts.text(f"{parts.quantity(result, name)}: {variant} minus {baseline}", 56))
    marks = "Lines: paired 95% intervals, corrected"
    return parts.finish(ax, result, rows.drop(columns="baseline"), title or f"Differences in {name}", marks, keyed)


def panel(
    result: StudyResult,
    measure: str,
    *,
    subject: str | None = None,
    against: str | None = None,
    variants: Variants = None,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """`result.answer` as a chart: which way a measure goes for each member of the panel.

    `variants` are named without a member.

    >>> from gamekit import Study, draw, tunnelz
    >>> result = Study.grid(tunnelz.Rules, {"blocks": [4, 6]}, panel=["random"], games=20).run()
    >>> ax = draw.charts.panel(result, "seat gap")
    """
    if not parts.checked(result).panel:
        raise SettingsError('This chart needs a study with a panel, as in Study(…, panel="standard").')
    rows = parts.of_variants(answers.directions(result, measure, subject, against), variants)
    name, blocks = rows["measure"].iloc[0], rows.groupby(["variant", "subject"], sort=False)
    rows = pd.concat([own for _, own in blocks], ignore_index=True)
    # Each block of members has room above it, for its heading.
    rows.index += 1.5 * (rows.groupby(["variant", "subject"], sort=False).ngroup() + 1)
    ax, keyed = parts.axes(ax, parts.height_for(len(rows) + 3 * len(blocks) // 2)), []
    ink = parts.inks(ax)
    looks: dict[str, dict[str, Any]] = {
        answers.HIGHER: {"fmt": ">", "color": RED},
        answers.LOWER: {"fmt": "<", "color": ink.series[0]},
        answers.SAME: {"fmt": "s", "color": ink.series[2]},
        answers.UNSETTLED: {"fmt": "o", "color": ink.soft, "markerfacecolor": ax.get_facecolor()},
    }
    for way, own in rows.groupby("way"):
        line = ax.errorbar(own["value"], own.index, xerr=parts.errors(own, "value"), capsize=4, ms=9, **looks[str(way)])
        keyed.append((line[0], str(way)))
    places = rows.index.to_numpy()
    level = ax.vlines(rows.get("fair", np.zeros(len(rows))), places - 0.5, places + 0.5, ink.strong, linewidth=1.2)
    for (variant, about), own in rows.groupby(["variant", "subject"], sort=False):
        heading = f"{variant}, {about}" if about else str(variant)
        parts.heading(ax, own.index[0] - 1.2, parts.text(f"{heading}: {answers.overall(own['way'])}", 54, 2))
    ax.set_yticks(places, [parts.text(member, 24, 1) for member in rows["member"]])
    ax.set_ylim(places[-1] + 0.6, -0.5)
    parts.scale(ax.xaxis, result, name)
    if "fair" in rows:
        keyed.append((level, "fair"))
    else:
        baseline = rows["baseline"].iloc[0] if rows["baseline"].nunique() == 1 else "each group's baseline"
        ax.set_xlabel(parts.text(f"{parts.quantity(result, name)}: change from {baseline}", 64))
    marks = "Lines: 95% intervals that hold together"
    return parts.finish(ax, result, rows, title or f"{name.capitalize()} over the panel", marks, keyed)


def ranking(
    result: StudyResult,
    minimise: str | None = None,
    *,
    maximise: str | None = None,
    at_most: Mapping[str, float] | None = None,
    at_least: Mapping[str, float] | None = None,
    top: int = 8,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """`result.ranking` as a chart: the worst cases of the `top` variants of each group, and of its baseline.

    >>> from gamekit import Study, draw, tunnelz
    >>> result = Study.grid(tunnelz.Rules, {"blocks": [4, 6]}, panel=["random"], games=20).run()
    >>> ax = draw.charts.ranking(result, "seat gap")
    """
    rank = answers.goal(parts.checked(result), minimise, maximise, at_most, at_least)
    rows, name = _ranked(result, rank, checked_int(top, "top", 1, MAX_VARIANTS)), ranked_measures(rank)[0]
    rows.index += (rows["rank"] == 1).cumsum() * 0.6  # room between the groups
    ax, keyed = parts.axes(ax, parts.height_for(round(1.3 * len(rows)) + 1)), []
    ink = parts.inks(ax)
    for allowed, own in rows.groupby("allowed"):
        look = {"color": ink.series[0]} if allowed else {"color": ink.soft, "markerfacecolor": ax.get_facecolor()}
        line = ax.errorbar(own["worst"], own.index, xerr=parts.errors(own, "worst"), fmt="o", capsize=4, ms=8, **look)
        keyed += [] if rows["allowed"].all() else [(line[0], "within the limits" if allowed else "outside them")]
    for place, worst, who in zip(rows.index, rows["worst"], rows["worst_for"], strict=True):
        parts.remark(ax, (worst, place), who)
    labels = [parts.text(f"{row.rank}. {row.variant}", 36, 2) for row in rows.itertuples()]
    ax.set_yticks(rows.index, labels, linespacing=1.05)
    ax.set_ylim(rows.index[-1] + 0.5, rows.index[0] - 0.8)
    ax.margins(x=0.1)
    ax.grid(axis="x")
    parts.scale(ax.xaxis, result, name)
    return parts.finish(ax, result, rows, title or f"Worst case of {name}", "Lines: 95% intervals", keyed)


def _ranked(result: StudyResult, rank: Mapping[str, Any], top: int = 8) -> pd.DataFrame:
    rows = answers.ranking(result, rank)
    return rows[(rows["rank"] <= top) | rows["variant"].isin(answers.groups(result))].reset_index(drop=True)


def heat_map(
    result: StudyResult,
    measure: str,
    *,
    x: str | None = None,
    y: str | None = None,
    subject: str | None = None,
    variants: Variants = None,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """A measure over a grid, each cell with its interval. Parameters other than `x` and `y` add rows.

    >>> from gamekit import Study, draw, tunnelz
    >>> result = Study.grid(tunnelz.Rules, {"blocks": [4, 6]}, players="random", games=20).run()
    >>> ax = draw.charts.heat_map(result, "seat gap")
    """
    rows = parts.of_subject(parts.of_variants(parts.checked(result).estimates(measure), variants), subject)
    if not result.parameters:
        raise SettingsError("A heat map needs a grid of parameters, from Study.grid.")
    y = y and checked_name(y, result.parameters, "parameter")
    rest = [parameter for parameter in result.parameters if parameter != y]
    x = checked_name(rest[-1] if x is None and rest else x, rest, "parameter for x")
    rows, name = rows.dropna(subset=x), rows["measure"].iloc[0]
    down = [*([y] if y else []), *(other for other in rest if other != x), *_subjects(name)]
    row_of, row_names = pd.Series(parts.names(rows, down)).factorize()
    column_of, column_names = rows[x].factorize()
    values = np.full((len(row_names), len(column_names)), np.nan)
    values[row_of, column_of] = rows["estimate"]

    ax = parts.axes(ax, max(3.2, 1.7 + 0.62 * len(row_names)))
    ax.imshow(values, cmap=_SHADES, aspect="auto")
    size, ink = min(FONT, 2 + 60 / len(column_names)), dict[str, Any](ha="center", color="black")
    for row, column, cell in zip(row_of, column_of, rows.to_dict("records"), strict=True):
        middle, ends = result_text.with_interval(result.about(name), cell["estimate"], cell["low"], cell["high"])
        if len(column_names) > 5:
            ends = ends.replace("%", "")
        ax.text(column, row, middle, va="bottom", size=size + 1, weight="bold", **ink)
        ax.annotate(ends, (column, row), (0, -2), textcoords="offset points", va="top", size=size - 2, **ink)
    ax.set_xticks(range(len(column_names)))
    ax.set_yticks(range(len(row_names)), [parts.text(value, 24, 3) for value in row_names])
    ax.set_xlabel(parts.text(x))
    parts.finish(ax, result, rows, title or name.capitalize(), f"{parts.quantity(result, name)} with 95% intervals")
    return parts.name_columns(ax, column_names)


def overview(result: StudyResult) -> list[tuple[Figure, str]]:
    """The charts that suit this result, each with a sentence on what it shows.

    >>> from gamekit import Study, draw, tunnelz
    >>> result = Study.grid(tunnelz.Rules, {"blocks": [4, 6]}, players="random", games=20).run()
    >>> figure, sentence = draw.charts.overview(result)[0]
    """
    figures = []
    for chart, rows, sentence in _suitable(parts.checked(result)):
        figure = new_figure(parts.SIZE[0], parts.height_for(rows))
        chart(result, ax=figure.subplots())
        figures.append((figure, sentence))
    return figures


def _suitable(result: StudyResult) -> Iterator[tuple[Callable[..., Axes], int, str]]:
    """Each chart, with its height in rows."""
    variants, differences = len(result.variants()), result.differences()
    rank = result.settings.get("rank", {})
    if rank and (rows := len(_ranked(result, rank))) <= _MOST_ROWS:
        yield ranking, round(1.3 * rows) + 1, "The best variants by their worst case, which is named at each point."
    for name in dict.fromkeys([*ranked_measures(rank)[:1], "seat gap", *result.settings["margins"]]):
        if result.panel and 0 < (rows := (differences["measure"] == name).sum()) <= _MOST_ROWS:
            sentence = f"How {name} changes for each member of the panel, against that member's own baseline."
            yield partial(panel, measure=name), rows + 3 * rows // len(result.panel) // 2, sentence
    if variants <= _MOST_SERIES:
        yield seat_bars, 8, "Each seat's share of the wins. In a fair game every bar reaches the dashed line."
        if result.distribution()["score"].nunique() > 2:
            yield histogram if variants <= 2 else ecdf, 8, "The final scores of all seats."
    if "seat gap" in result.measures and variants > 1:
        sentence = result.about("seat gap").note
        if len(result.parameters) > 1:
            columns = result.variants()[result.parameters[-1]].nunique()
            if not result.panel or variants // columns <= _MOST_ROWS:
                yield partial(heat_map, measure="seat gap"), 2 * variants // columns + 2, sentence
        else:
            yield partial(estimates, measure="seat gap"), variants, sentence
    if (name := "win share by player") in result.measures and (rows := len(result.estimates(name))) <= _MOST_ROWS:
        yield partial(estimates, measure=name), rows, "Each player's share of the wins, per seat held."
    shown = result_text.worth_showing(result, ("score", "win share by seat"))
    for name in (name for name in shown if name in ("score", "win share by seat", *result.settings["margins"])):
        if not result.panel and 0 < len(own := differences[differences["measure"] == name]) <= _MOST_ROWS:
            verdicts = "; ".join(f"{verdict}: {count}" for verdict, count in own["verdict"].value_counts().items())
            yield partial(forest, measure=name), len(own), f"Differences from the baseline in {name} ({verdicts})."
    if "running lead" in result.measures:
        baseline = result.estimates("running lead")["variant"].iloc[0]
        sentence = f"How far each seat is ahead of the table's mean as the game goes on, in {baseline}."
        yield partial(score_over_time, measure="running lead", variants=baseline), 8, sentence
