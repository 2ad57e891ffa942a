"""The Rules page. A setting that is not listed here keeps its value."""

from gamekit.tricky_ways import Penalties, Points, Timer
from gamekit.tricky_ways.house_rules import LEADS
from gamekit.tricky_ways.rules import HANDS
from gamekit.tricky_ways.turn import KINDS
from gamekit.widgets.parts.rules_form import Setting, numbers

START = Setting("Start", "start", "", read=lambda text: str(text).strip() or None)

_POINTS = [Setting(f"{part.title()} points", f"points.{part}", usual) for part, usual in vars(Points()).items()]

SETTINGS = (
    [Setting("Version", "version", 1, (1, 2)), Setting("Seats", "seats", 4, tuple(HANDS))],
    [Setting("Rounds", "rounds", 1), Setting("Teams", "teams", False)],
    [Setting("Penalty points", "penalties", False)],
    [Setting(f"{kind.title()} cost", f"penalties.{kind}", getattr(Penalties, kind)) for kind in KINDS],
    [Setting("Timer", "timer", False), Setting("Stall chance", "stall_chance", 0.0)],
    [Setting("Free seconds", "timer.free", Timer.free), Setting("Period", "timer.period", Timer.period)],
    "Move the cubes to make a start of your own, or type one.",
    [START],
    "House rules, which are not in the rulebook. Write a number for each seat like 2 1 1 1.",
    [Setting("Head start", "head_start", "", read=numbers), Setting("Jokers", "jokers", "", read=numbers)],
    [Setting("Order", "order", "", read=START.read)],
    [Setting("Lead", "lead", LEADS[0], LEADS), Setting("New board", "new_board", False)],
    [Setting("Modifications", "modifications", 3, (1, 2, 3))],
    _POINTS[:2],
    _POINTS[2:],
)
