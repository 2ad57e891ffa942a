"""An algorithm's own source, as a class is shown it."""

import ast
import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from gamekit.core.errors import SettingsError, quoted


@dataclass(frozen=True)
class Listing:
    """The lines of a function, without its decorator and docstring, by their numbers in its file."""

    lines: dict[int, str]
    body: int
    """The number of the first line after the signature."""
    _work: dict[int, range]

    def work(self, line: int) -> range:
        """The lines that did what the step on `line` reports: the statement before a `yield`, and the line itself."""
        return self._work.get(line, range(line, line + 1))


@functools.cache
def listing(function: Callable[..., Any]) -> Listing:
    text, first = inspect.getsourcelines(function)
    definition = ast.increment_lineno(ast.parse("".join(text)), first - 1).body[0]
    assert isinstance(definition, ast.FunctionDef)
    docstring = definition.body[0]
    hidden = {*range(first, definition.lineno), *range(docstring.lineno, (docstring.end_lineno or 0) + 1)}
    lines = {number: line.rstrip() for number, line in enumerate(text, first) if number not in hidden and line.strip()}
    blocks = [body for part in ast.walk(definition) if isinstance(body := getattr(part, "body", None), list)]
    work = {
        statement.lineno: range(before.lineno, statement.lineno + 1)
        for block in blocks
        for before, statement in pairwise(block)
        if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Yield)
        # A statement that yields has reported its own work.
        if not any(isinstance(part, ast.Yield | ast.YieldFrom) for part in ast.walk(before))
    }
    return Listing(lines, docstring.lineno, work)


def source(algorithm: Callable[..., Any]) -> str:
    """The code of one of our algorithms, such as `search.a_star`: what runs, and what the stepper shows.

    >>> from gamekit import search
    >>> search.source(search.breadth_first).splitlines()[1]
    '    frontier = Queue(root(problem))'
    """
    if not getattr(algorithm, "__module__", "").startswith("gamekit.search.") or not hasattr(algorithm, "__wrapped__"):
        raise SettingsError(f"Give an algorithm itself, such as search.a_star, not {quoted(algorithm)}.")
    return "\n".join(listing(inspect.unwrap(algorithm)).lines.values())
