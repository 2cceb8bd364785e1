"""Run somebody's code in this process: muted, and stopped when it goes too far.

It is stopped between two lines of Python, so not within a single operation that never returns,
such as `sum(itertools.count())`.
"""

import builtins
import dis
import io
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

from knightlab.tracing.budget import Budget, Stop, Why
from knightlab.tracing.steps import STEP

MAX_NESTING = 900
MAX_PRINTED = 10_000  # characters kept; the rest is thrown away
BROWSER_STACK_BYTES = 120_000  # Chromium's own stack runs out at 164,000; Firefox's at 352,000
_STACK_MARGINS = 16_384  # what Python keeps back of a stack, to raise its error in
_SPARE_NESTING = 60  # for our own calls, below the deepest of theirs

Follows = Callable[[FrameType], bool]
# Takes what `sys.settrace` gives: a frame, the kind of event, and the result or the exception.
Look = Callable[[FrameType, str, Any], Any]


class Output(io.StringIO):
    """The beginning of what was printed."""

    def __init__(self, most: int = MAX_PRINTED) -> None:
        super().__init__()
        self.most = most

    def write(self, text: str) -> int:
        super().write(text[: self.most - self.tell()])
        return len(text)


def typed(*lines: object) -> None:
    """Inside `contained`: the lines that `input()` will read."""
    sys.stdin = io.StringIO("".join(f"{line}\n" for line in lines))


@contextmanager
def contained(budget: Budget, output: Output, names: dict[str, Any]) -> Iterator[None]:
    """Inside, code prints to `output`, and can neither wait for a key nor end the kernel.

    `names` are its globals. How deep it may recurse depends on nothing that it or a kernel sets.
    """

    def read_line(prompt: object = "") -> str:
        return (sys.stdin.readline() or budget.stop(Why.INPUT)).removesuffix("\n")

    guard_browser_stack()
    set_limit, limit = sys.setrecursionlimit, sys.getrecursionlimit()
    stand_ins: list[tuple[dict[str, Any], str, object]] = [
        (vars(sys), "stdin", io.StringIO()),
        (vars(sys), "stdout", output),
        (vars(sys), "stderr", output),
        (vars(sys), "setrecursionlimit", lambda _: None),
        (vars(warnings), "filters", [("ignore", None, Warning, None, 0)]),
        (vars(builtins), "input", read_line),
        (vars(builtins), "display", print),
        (vars(builtins), "exit", sys.exit),
        (vars(builtins), "quit", sys.exit),
        (names, "exit", sys.exit),
        (names, "quit", sys.exit),
    ]
    originals = [(home, name, home[name]) for home, name, _ in stand_ins if name in home]
    try:
        for home, name, stand_in in stand_ins:
            if name in home:
                home[name] = stand_in
        set_limit(_depth() + MAX_NESTING + _SPARE_NESTING)
        yield
    except Exception:
        if not budget.why:
            raise
    finally:
        set_limit(limit)
        for home, name, original in originals:
            home[name] = original
    if budget.why:  # the code has caught the Stop
        raise Stop(budget.why)


def guard_browser_stack() -> None:
    """In a browser, have Python raise RecursionError before the browser's own stack runs out.

    That would end the kernel. Only calls that pass through C use it, as those through
    `functools.cache` or `sum(generator)` do, so a plain recursion may still go as deep as ever.
    """
    if sys.platform == "emscripten":
        from pyodide_js import _module as c

        if protect := getattr(c, "_PyUnstable_ThreadState_SetStackProtection", None):
            size = BROWSER_STACK_BYTES + _STACK_MARGINS
            protect(c._PyThreadState_Get(), c._emscripten_stack_get_base() - size, size)


def _depth() -> int:
    depth, frame = 0, sys._getframe().f_back
    while frame:
        depth, frame = depth + 1, frame.f_back
    return depth


class Tracer:
    """Inside `with`, shows `observe` the frames that `follows` picks.

    Where their code was not compiled to count its own steps, it spends those steps for them.
    """

    def __init__(self, budget: Budget, follows: Follows, observe: Look | None = None) -> None:
        self.budget, self.follows, self.observe = budget, follows, observe
        self.places: list[int] = []  # for each frame under way, the instruction that it last ran
        self.active = False

    def __enter__(self) -> None:
        self.earlier, self.active = sys.gettrace(), True
        sys.settrace(self.enter)

    def __exit__(self, *_: object) -> None:
        self.active = False
        sys.settrace(self.earlier)

    def enter(self, frame: FrameType, event: str, _: Any) -> Any:
        if frame.f_globals.get("__package__") == __package__ or not self.follows(frame):
            return None
        if _jumps_to_itself(frame.f_code):
            frame.f_trace_opcodes = True
        self.places.append(-1)
        return self.event(frame, event, None)

    def event(self, frame: FrameType, event: str, arg: Any) -> Any:
        budget, is_line = self.budget, event in ("line", "opcode")
        if not budget.why:
            try:
                if self.observe and event != "opcode":
                    self.observe(frame, event, arg)
                if len(self.places) > MAX_NESTING:
                    budget.stop(Why.RECURSION)
                is_step = event == "call" or is_line and frame.f_lasti <= self.places[-1]
                if is_step and STEP not in frame.f_globals:
                    budget.step()
            except Stop as stop:
                budget.why = stop.why
            except RecursionError:
                budget.why = Why.RECURSION
        if event == "return":
            self.places.pop()
        elif is_line:
            self.places[-1] = frame.f_lasti
            if budget.why:
                frame.f_trace = _Reattach(self, frame)
                raise Stop(budget.why)
        return self.event


@lru_cache(maxsize=256)
def _jumps_to_itself(code: CodeType) -> bool:
    """Does it hold a `while True: pass`? Python 3.11 reports no lines while it runs that."""
    steps = dis.get_instructions(code)
    return any(step.opname == "JUMP_BACKWARD" and step.argval == step.offset for step in steps)


class _Reattach:
    """Turns tracing back on, so that not even a bare `except:` in a loop can get away.

    When a trace function raises, Python turns tracing off and drops the frame's `f_trace`.
    Being that `f_trace`, this object is finalised at exactly that moment.
    """

    def __init__(self, tracer: Tracer, frame: FrameType) -> None:
        self.tracer, self.frame = tracer, frame

    def __call__(self, frame: FrameType, event: str, arg: Any) -> Any:
        return self.tracer.event(frame, event, arg)

    def __del__(self) -> None:
        if self.tracer.active:
            sys.settrace(self.tracer.enter)
            self.frame.f_trace = self.tracer.event
