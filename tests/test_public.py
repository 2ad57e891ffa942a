"""A program written against a release keeps working: no public name, member or argument may go or move.

When the surface grows, record it with `python -m tests.test_public`, which only ever adds to the sample.
"""

import dataclasses
import inspect
import json
from importlib import import_module
from pathlib import Path

SAMPLE = Path(__file__).parent / "samples" / "public-surface.json"
MODULES = [
    f"gamekit.{name}".rstrip(".")
    for name in (
        *("", "cli", "course", "search", "study", "widgets"),
        *("tricky_ways", "tricky_ways.problems", "tunnelz", "tunnelz.problems"),
        *("draw", "draw.charts", "draw.search", "draw.tricky_ways", "draw.tunnelz"),
    )
]


def arguments(thing):
    """Those that can be given by position, in order, then `*`, then the others. An optional one ends in `=`."""
    thing = thing.__init__ if inspect.isclass(thing) and inspect.isfunction(thing.__init__) else thing
    if not (inspect.isfunction(thing) or inspect.ismethod(thing)):
        return "*"
    listed = {False: [], True: []}
    for name, parameter in inspect.signature(thing).parameters.items():
        optional = parameter.default is not parameter.empty or "VAR" in parameter.kind.name
        if name != "self":
            listed[parameter.kind is parameter.KEYWORD_ONLY].append(name + "=" * optional)
    return " ".join([*listed[False], "*", *listed[True]])


def surface():
    found = {}
    for module in map(import_module, MODULES):
        for name in module.__all__:
            thing = getattr(module, name)
            found[f"{module.__name__}.{name}"] = arguments(thing)
            if inspect.isclass(thing):
                ours = [kind for kind in thing.__mro__ if kind.__module__.startswith("gamekit")]
                members = {member for kind in ours for member in vars(kind)}
                members |= (
                    {field.name for field in dataclasses.fields(thing)} if dataclasses.is_dataclass(thing) else set()
                )
                for member in (member for member in members if not member.startswith("_")):
                    found[f"{module.__name__}.{name}.{member}"] = arguments(getattr(thing, member, None))
    return found


def still_accepts(old, new):
    (old_order, _, _), (new_order, _, _) = (text.replace("=", "").partition("*") for text in (old, new))
    kept = all(word in new.split() or f"{word}=" in new.split() for word in old.split())
    nothing_more_needed = all(word.endswith("=") or word in old.split() for word in new.split())
    return new_order.startswith(old_order) and kept and nothing_more_needed


def test_nothing_that_was_released_is_gone():
    now = surface()
    released = json.loads(SAMPLE.read_text())
    assert [name for name, old in released.items() if name not in now or not still_accepts(old, now[name])] == []
    assert now.keys() <= released.keys(), "Is the new name meant to be public? Then record it."


def test_the_check_tells_a_break_from_growth():
    assert still_accepts("a b= * c=", "a= b= d= * e= c=")
    assert not any(still_accepts("a b= * c=", new) for new in ("b= a * c=", "a b * c=", "a b= *", "a b= * c= d"))


def test_the_manual_names_everything_public():
    manual = (Path(__file__).parent.parent / "docs" / "api.md").read_text("utf-8")
    assert [name for module in MODULES for name in import_module(module).__all__ if f"`{name}`" not in manual] == []


if __name__ == "__main__":
    earlier = json.loads(SAMPLE.read_text()) if SAMPLE.exists() else {}
    SAMPLE.write_text(json.dumps(surface() | earlier, indent=0, sort_keys=True) + "\n")
