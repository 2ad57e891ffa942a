"""Calling a student's function, which may raise, print, change its arguments or never end."""

import copy
import io
import linecache
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import redirect_stdout
from itertools import islice
from types import FrameType
from typing import Any

from gamekit.core import runtime
from gamekit.core.errors import quoted
from gamekit.course.feedback import Drawing, Mistake, NotStarted

MAX_STEPS = 1_000_000
"""Of the interpreter, for one small case. Counting them gives the same verdict on a slow machine as on a quick one."""
PATIENCE = 10
"""Seconds, for what takes no steps, such as `time.sleep`."""


class _Stop(BaseException):
    """Not an Exception, so that the student's own `except Exception` lets it through."""

    def __del__(self) -> None:
        # Raising this ended the tracing. If a bare `except:` has swallowed it, trace again, and raise another.
        trial, frame = self.args[0], sys._getframe().f_back
        if frame and trial.running:
            frame.f_trace = trial.count_step
            sys.settrace(trial.count_step)


class Trial:
    """One call of a student's function. What it gave is `result`, and `drawing` shows the case."""

    def __init__(self, function: Any, *arguments: object, drawing: Drawing) -> None:
        if not callable(function):
            raise Mistake(f"Give the function itself, by its name and with no brackets, not {quoted(function)}.")
        self._function, self._drawing, self._steps = function, drawing, 0
        self._call = f"{getattr(function, '__name__', 'function')}({', '.join(quoted(a, 300) for a in arguments)})"
        self._own = getattr(function, "__globals__", None)
        self._printed = io.StringIO()
        self._error: BaseException | None = None
        self.result: Any = None
        self.running, self._deadline = True, time.monotonic() + PATIENCE
        with redirect_stdout(self._printed):
            if runtime.has_threads():  # only a thread can be left behind in a call that blocks
                thread = threading.Thread(target=self._run, args=copy.deepcopy(arguments), daemon=True)
                thread.start()
                thread.join(PATIENCE)
            else:
                self._run(*copy.deepcopy(arguments))
        if isinstance(self._error, KeyboardInterrupt):
            raise self._error
        if self._steps > MAX_STEPS or isinstance(self._error, RecursionError):
            raise self._mistake("never ends, or takes far too long for this small case. Does it go round in a circle?")
        if self.running or isinstance(self._error, _Stop):
            raise self._mistake(f"had not ended after {PATIENCE} seconds. Restart the kernel if it feels slow now.")
        if self._error:
            raise self._mistake(f"stopped with an error{self._place(self._error)}")
        if self.result is ...:
            raise NotStarted

    def wrong(self, why: str, drawing: Drawing | None = None) -> Mistake:
        """The mistake to raise if `result` is not right."""
        forgot = " Did you forget `return`?" if self.result is None else ""
        return self._mistake(f"gave {quoted(self.result, 200)}, but {why}{forgot}", drawing)

    def _run(self, *arguments: object) -> None:
        debugger = sys.gettrace()
        sys.settrace(self.count_step)  # for this thread only
        try:
            result = self._function(*arguments)
            self.result = list(islice(result, MAX_STEPS)) if isinstance(result, Iterator) else result
        except BaseException as error:
            self._error = error
        finally:
            self.running = False
            sys.settrace(debugger)

    def count_step(self, frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_globals is self._own:
            frame.f_trace = self.count_step  # since Python 3.12, the next line does nothing without this
            frame.f_trace_opcodes = True  # `while True: pass` never comes to a new line
        self._steps += 1
        if (self._steps > MAX_STEPS or time.monotonic() > self._deadline) and frame.f_globals is not globals():
            raise _Stop(self)
        return self.count_step

    def _place(self, error: BaseException) -> str:
        lines = [(at, line) for at, line in traceback.walk_tb(error.__traceback__) if at.f_globals is self._own]
        code = linecache.getline(lines[-1][0].f_code.co_filename, lines[-1][1]).strip() if lines else ""
        return f"{f' at `{code}`' if code else ''}. {type(error).__name__}: {str(error)[:300]}"

    def _mistake(self, what: str, drawing: Drawing | None = None) -> Mistake:
        lines = self._printed.getvalue()[:1000].splitlines()
        printed = "\n".join(["\nIt printed:", *(lines if len(lines) <= 10 else [*lines[:10], "…"])]) if lines else ""
        return Mistake(f"{self._call} {what}{printed}", drawing or self._drawing)
