"""What a result says over its panel: whether a direction holds for all, and which variant's worst case is best."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from gamekit.core.errors import SettingsError
from gamekit.core.settings import checked_name
from gamekit.core.words import counted, escaped
from gamekit.study.define import panels
from gamekit.study.define.measures import COMMON
from gamekit.study.estimate import statistics
from gamekit.study.present import result_text
from gamekit.study.present.result_tables import ResultTables

HIGHER, LOWER, SAME, UNSETTLED = "higher", "lower", "same", "unsettled"

_COLUMNS = (
    "variant",
    "baseline",
    "measure",
    "subject",
    "turn",
    "difference",
    "estimate",
    "low",
    "high",
    "fair",
    "seeds",
)
_MOST_SENTENCES = 4
"""For one measure. More findings than these are counted instead."""


@dataclass(frozen=True, repr=False, eq=False)
class Answer:
    """What `StudyResult.answer` found: `sentences`, and a `table` with a column for each member of the panel.

    >>> from gamekit import Study, tunnelz
    >>> result = Study.grid(tunnelz.Rules, {"blocks": [4, 8]}, panel=["random"], games=50).run()
    >>> result.answer("game length").table.direction.tolist()
    ['holds for all']
    """

    sentences: list[str]
    table: pd.DataFrame

    def __repr__(self) -> str:
        return "\n".join([*map(result_text.wrapped, self.sentences), "", self.table.T.to_string()])

    def _repr_html_(self) -> str:
        text = "".join(f"<p>{escaped(sentence)}</p>" for sentence in self.sentences)
        return f'<div class="mathjax_ignore tex2jax_ignore">{text}{self.table.to_html()}</div>'


def directions(
    result: ResultTables, measure: str, subject: str | None, against: str | None, variants: Iterable[str] | None = None
) -> pd.DataFrame:
    """A row per variant, subject and member: its `value`, intervals that hold together, and which `way` it goes.

    `variant` and `baseline` are named without the member. Against what is fair, the rows have `fair` and no baseline.
    """
    if against is None:
        against = "fair" if result.differences().empty else "baseline"
    if checked_name(against, ("baseline", "fair"), "value of against") == "baseline":
        rows = result.differences(measure)
        lack = f"This study has no variant whose {measure} can be compared with its baseline's."
    else:
        rows = result.estimates(measure).dropna(subset="fair")
        lack = f"There is no fair value of {measure!r}. The win shares and the seat gap have one."
    if rows.empty:
        raise SettingsError(lack)
    rows = rows[[name for name in _COLUMNS if name in rows]].rename(
        columns={"difference": "value", "estimate": "value"}
    )
    if variants is not None:
        rows = rows[rows["variant"].isin(variants)]
    if subject is not None:
        rows = rows[rows["subject"] == checked_name(subject, rows["subject"].unique(), "subject")]
    name, fair = rows["measure"].iloc[0], rows.get("fair", 0.0)
    if "fair" in rows:
        rows = rows.assign(**_widened(result, rows, "value", len(rows)))
    margin = result.settings["margins"].get(name)
    ways = [
        {statistics.EQUIVALENT: SAME, statistics.UNDECIDED: UNSETTLED}.get(statistics.verdict(low, high, margin))
        or (HIGHER if low > 0 else LOWER)
        for low, high in zip(rows["low"] - fair, rows["high"] - fair, strict=True)
    ]
    rows = _by_member(result, rows.assign(way=ways))
    # The skill reward is one figure, whoever was the strongest.
    subjects = [""] * len(rows) if name == "skill reward" else rows["subject"]
    turns = [f"turn {turn}" if pd.notna(turn) else "" for turn in rows.get("turn", [None] * len(rows))]
    return rows.assign(subject=[", ".join(filter(None, parts)) for parts in zip(subjects, turns, strict=True)])


def _by_member(result: ResultTables, rows: pd.DataFrame) -> pd.DataFrame:
    """With each variant's name in two columns: its own, and the member's. Without a panel, the member is ""."""
    variants = result.variants().set_index("variant")
    members = variants[panels.MEMBER] if result.panel else pd.Series("", variants.index)
    own = {name: str(name).removesuffix(f", {member}") if member else name for name, member in members.items()}
    names = {column: rows[column].map(own) for column in ("variant", "baseline") if column in rows}
    return rows.assign(member=rows["variant"].map(members), **names)


def _widened(result: ResultTables, rows: pd.DataFrame, middle: str, count: Any) -> dict[str, Any]:
    """The ends of estimates of one measure, made to hold for `count` of them together."""
    measure, stretch = result.about(rows["measure"].iloc[0]), statistics.stretch(rows["seeds"], count)
    ends = {end: rows[middle] + (rows[end] - rows[middle]) * stretch for end in ("low", "high")}
    return {end: values.clip(measure.floor, measure.ceiling) for end, values in ends.items()}


def overall(ways: Iterable[str]) -> str:
    """Members that are unsettled cannot undo a turn, but they do keep a direction from holding for all."""
    found = set(ways)
    if {HIGHER, LOWER} <= found:
        return "turns"
    if UNSETTLED in found:
        return UNSETTLED
    return "holds for all" if len(found) == 1 else "holds for some"


def answer(result: ResultTables, rows: pd.DataFrame) -> Answer:
    """The answer that rows of `directions` give."""
    measure, sentences, table = result.about(rows["measure"].iloc[0]), [], {}
    for (variant, subject), own in rows.groupby(["variant", "subject"], sort=False):
        cells = [
            result_text.with_interval(measure, value, low, high, signed="fair" not in rows)
            for value, low, high in own[["value", "low", "high"]].to_numpy()
        ]
        sentences.append(_sentence(result, own.assign(text=[value for value, _ in cells], ends=[e for _, e in cells])))
        columns = own["member"] if result.panel else ["estimate" if "fair" in rows else "difference"]
        table[", ".join(filter(None, map(str, (variant, subject))))] = {
            "direction": overall(own["way"]) if result.panel else own["way"].iloc[0],
            **dict(zip(columns, map(" ".join, cells), strict=True)),
        }
    return Answer(sentences, pd.DataFrame(table).T.fillna(""))


def _figure(measure: str, subject: str = "") -> str:
    name = measure.removesuffix(" by seat").removesuffix(" by player")
    name = {"ties": "share of ties", "draws": "share of draws", "comebacks": "share of comebacks"}.get(name, name)
    name = {"lead changes": "number of lead changes"}.get(name, name)
    return (f"the {name}" if measure in COMMON else repr(measure)) + (f" of {subject}" if subject else "")


def _sentence(result: ResultTables, rows: pd.DataFrame) -> str:
    """About one variant and subject, with a row for each member."""
    first = rows.iloc[0]
    figure = _figure(first["measure"], first["subject"])
    if "fair" in rows:
        fair = f"the fair {result.about(first['measure']).text(first['fair'])}" if first["fair"] else "0"
        opening = f"In {first['variant']!r}, {figure} is"
        words = {HIGHER: f"above {fair}", LOWER: f"below {fair}", SAME: f"within the margin of {fair}"}
        words[UNSETTLED] = f"not shown to differ from {fair}"
    else:
        opening = f"Against {first['baseline']!r}, {figure} in {first['variant']!r} is"
        words = {HIGHER: HIGHER, LOWER: LOWER, SAME: "the same within the margin", UNSETTLED: "not shown to differ"}
    if not result.panel:
        return f"{opening} {words[first['way']]}: {first['text']} {first['ends']}."
    clauses = [
        f"{words[way]} for {_listed([f'{row.member} ({row.text})' for row in own.itertuples()])}"
        for way in words
        if len(own := rows[rows["way"] == way])
    ]
    ending = {"turns": "The direction turns with the players."}
    if len(rows) == len(result.panel):  # only a mixed table has a skill reward
        ending |= {
            "holds for all": "This holds for the whole panel.",
            UNSETTLED: "For the whole panel, it is unsettled.",
        }
    return f"{opening} {'; '.join(clauses)}. {ending.get(overall(rows['way']), '')}".strip()


def _listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def _worst(result: ResultTables, measure: str, sign: int) -> pd.DataFrame:
    """Each variant's highest figure of a measure over all members and subjects, or its lowest if `sign` is -1.

    The true worst case is no worse than its own interval allows, so that end needs no correction. The other does:
    of several equal figures, luck makes one look bad.
    """
    estimates = result.estimates(measure)
    rows = _by_member(result, estimates[["variant", "measure", "subject", "estimate", "low", "high", "seeds"]])
    mild = "low" if sign > 0 else "high"
    rows[mild] = _widened(result, rows, "estimate", rows.groupby("variant")["variant"].transform("size"))[mild]
    by_variant = (sign * rows[["estimate", "low", "high"]]).groupby(rows["variant"], sort=False)
    worst = rows.loc[by_variant["estimate"].idxmax()]
    subjects = [""] * len(worst) if measure == "skill reward" and result.panel else worst["subject"]
    who = [", ".join(filter(None, parts)) for parts in zip(worst["member"], subjects, strict=True)]
    return (sign * by_variant.max()).rename(columns={"estimate": "worst"}).assign(worst_for=who)


def groups(result: ResultTables) -> pd.Series:
    """For each variant, the baseline of its group. Both are named without a member."""
    baselines = pd.DataFrame(result.baselines.items(), columns=["variant", "baseline"])
    return _by_member(result, baselines).drop_duplicates("variant").set_index("variant")["baseline"]


def goal(result: ResultTables, minimise: object, maximise: object, at_most: object, at_least: object) -> dict[str, Any]:
    """What to rank by. Without a measure it is the study's own `rank`, in which any limits given replace its own."""
    given = {"minimise": minimise, "maximise": maximise, "at_most": at_most, "at_least": at_least}
    rank = result.settings.get("rank", {}) if minimise is None and maximise is None else {}
    rank |= {key: value for key, value in given.items() if value is not None}
    return panels.checked_rank(rank, lambda name: checked_name(name, result.measures, "measure"), result.about)


def ranking(result: ResultTables, rank: Mapping[str, Any]) -> pd.DataFrame:
    sign = 1 if "minimise" in rank else -1
    table = _worst(result, panels.ranked_measures(rank)[0], sign)
    allowed, met, broken = (pd.Series(start, table.index) for start in (True, True, False))
    for key, side in zip(panels.LIMITS, (1, -1), strict=True):
        for name, limit in rank[key].items():
            worst = _worst(result, name, side).reindex(table.index)
            excess = side * (worst[["worst", "low", "high"]] - limit)
            table[f"{name}, lowest" if name in table else name] = worst["worst"]
            allowed &= excess["worst"] <= 0
            met &= excess.max(axis="columns") <= 0
            broken |= excess.min(axis="columns") > 0
    table = table.assign(allowed=allowed, limits=np.select([met, broken], ["met", "broken"], UNSETTLED))
    group = groups(result)[table.index].factorize()[0]
    order = np.lexsort((sign * table["worst"], ~allowed, group))
    table = table.iloc[order]
    table.insert(0, "rank", table.groupby(group[order]).cumcount() + 1)
    variants = result.variants()
    shown = [name for name in result.parameters if not (result.panel and name in (panels.MEMBER, panels.RULES))]
    parameters = variants[shown].set_index(_by_member(result, variants)["variant"])
    parameters = parameters.rename(columns={name: f"{name} setting" for name in table})
    return parameters[~parameters.index.duplicated()].loc[table.index].join(table).reset_index()


def to_confirm(result: ResultTables) -> list[str]:
    """The variants of each group's pick and of its baseline, with every member."""
    picks = ranking(result, result.settings["rank"]).query("rank == 1 and allowed")["variant"]
    names = result.variants()[["variant"]]
    return list(names["variant"][_by_member(result, names)["variant"].isin([*picks, *groups(result)[picks]])])


def conclusions(result: ResultTables, confirmation: ResultTables | None) -> Iterator[str]:
    if "rank" in result.settings and "first_game" not in result.settings:  # a confirmation picks nothing
        yield from _picks(result, confirmation)
    if "seat gap" in result.measures:
        baselines = result.baselines
        rows = directions(result, "seat gap", None, "fair", [name for name in baselines if baselines[name] == name])
        yield from _briefly(result, rows)
    compared = set(result.differences()["measure"])
    for name in result_text.worth_showing(result, ("seat gap", "skill reward", "score", "ties", "draws")):
        if name in compared:
            yield from _briefly(result, directions(result, name, None, "baseline"))


def _briefly(result: ResultTables, rows: pd.DataFrame) -> list[str]:
    findings = rows.groupby(["variant", "subject"], sort=False)["way"]
    if len(findings) <= _MOST_SENTENCES:
        return answer(result, rows).sentences
    whole = " for the whole panel" if result.panel else ""
    words = {HIGHER: f"higher{whole}", LOWER: f"lower{whole}", SAME: f"the same within the margin{whole}"}
    words |= {"turns": "higher for some members and lower for others", "holds for some": "changed for only some"}
    words[UNSETTLED] = "unsettled for at least one member" if result.panel else "not shown to differ"
    counts = findings.agg(lambda ways: ways.iloc[0] if ways.nunique() == 1 else overall(ways)).value_counts()
    found = _listed([f"{words.get(str(way), way)} in {count:,}" for way, count in counts.items()])
    against = "what is fair" if "fair" in rows else "a baseline"
    return [f"In {counted(len(findings), 'comparison')} with {against}, {_figure(rows['measure'].iloc[0])} is {found}."]


def _picks(result: ResultTables, confirmation: ResultTables | None) -> Iterator[str]:
    settings, first_of = result.settings, groups(result)
    rank, variants, within = settings["rank"], settings["variants"], settings.get("within", ())
    name, *limited = panels.ranked_measures(rank)
    table, best = ranking(result, rank), "lowest" if "minimise" in rank else "highest"

    def worst(row: Any) -> str:
        text = " ".join(result_text.with_interval(result.about(name), row["worst"], row["low"], row["high"]))
        return f"{text} for {row['worst_for']}" if row["worst_for"] else text

    for _, rows in table.groupby(table["variant"].map(first_of), sort=False):
        pick, baseline = rows.iloc[0], first_of[rows["variant"].iloc[0]]
        own = variants[f"{baseline}, {result.panel[0]}" if result.panel else baseline]
        group = ", ".join(f"{key}={own['parameters'][key]}" for key in within)
        among = f"Of {counted(len(rows), 'variant')}" + (f" with {group}" if group else "")
        if not pick["allowed"]:
            yield f"{among}, none keeps the limits on {_listed(limited)}."
            continue
        text = f"{among}, {pick['variant']!r} has the {best} worst case of {_figure(name)}"
        text += f"{' within the limits' if limited else ''}: {worst(pick)}."
        if confirmation is None:
            yield f"{text} Luck flatters a pick, and this one is not confirmed on fresh seeds."
            continue
        fresh = ranking(confirmation, rank).set_index("variant")
        text += f" On fresh seeds it is {worst(fresh.loc[pick['variant']])}"
        text += "." if pick["variant"] == baseline else f", against {worst(fresh.loc[baseline])} in {baseline!r}."
        yield text + (f" There the limits are {fresh['limits'][pick['variant']]}." if limited else "")
