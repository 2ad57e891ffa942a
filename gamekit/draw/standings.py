"""The chart of a tournament."""

from matplotlib.axes import Axes

from gamekit.core.errors import SettingsError, quoted
from gamekit.core.words import counted
from gamekit.draw import chart_parts as parts
from gamekit.study import TournamentResult


def ratings(table: TournamentResult, *, title: str = "", ax: Axes | None = None) -> Axes:
    """Each player's rating with its interval, the best on top. Those who forfeited games have a hollow mark.

    >>> from gamekit import draw, tournament, tunnelz
    >>> ax = draw.charts.ratings(tournament(tunnelz.Rules(), ["random", "blocker"], games=20))
    """
    if not isinstance(table, TournamentResult):
        raise SettingsError(f"Ratings are drawn from what tournament(…) returns, not from {quoted(table)}.")
    rows = table.standings
    ax = parts.axes(ax, parts.height_for(len(rows)))
    ink, clean = parts.inks(ax), rows["forfeits"] == 0
    ax.axvline(0, color=ink.soft, linewidth=1)
    for own, colour, face in ((rows[clean], ink.series[0], None), (rows[~clean], ink.series[1], ax.get_facecolor())):
        ax.hlines(own.index, own["low"], own["high"], color=colour, linewidth=2.2)
        ax.plot(own["rating"], own.index, "o", color=colour, markerfacecolor=face, markersize=7, markeredgewidth=2)
    names = [
        parts.text(name, 28, 1) + (f" ({counted(forfeits, 'forfeit')})" if forfeits else "")
        for name, forfeits in zip(rows["player"], rows["forfeits"], strict=True)
    ]
    ax.set_yticks(rows.index, names)
    ax.set(ylim=(len(rows) - 0.4, -0.6), xlabel="Rating (Elo points; the mean is 0)")
    ax.grid()
    leaders = rows["player"][rows["win_share"] == rows["win_share"].max()]
    finding = f"{leaders[0]} has the highest rating" if len(leaders) == 1 else f"{len(leaders)} players share the lead"
    return parts.captioned(ax, rows, title or finding, f"Lines: 95% intervals; {counted(table.seeds, 'seed')}")
