"""Record the calls that a function makes, and what it writes in a grid."""

import inspect
import traceback
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from types import CodeType, FrameType
from typing import Any

from knightlab.errors import BadInput
from knightlab.short_repr import short_repr
from knightlab.tracing.arguments import snapshot
from knightlab.tracing.budget import Budget, Stop
from knightlab.tracing.containers import WatchedContainer
from knightlab.tracing.grids import WatchedGrid, is_row, rows_of, shape_of
from knightlab.tracing.limits import Output, Tracer, contained
from knightlab.tracing.recording import Call, Trace, TracedLine, Write
from knightlab.translation import N_, _

MAX_TRACED_CALLS = 50_000
MAX_TRACED_WRITES = 50_000
MAX_TRACED_SQUARES = 2_500
MAX_TRACED_LINES = 2_000
MAX_TRACED_STEPS = 200_000
MAX_TRACE_SECONDS = 60
_OUTSIDE_FUNCTIONS = {"<module>", "<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>"}
_MOST_GRIDS = 8  # how many grids are watched at once, while it is unclear which one matters

_STOPS = {
    "time": N_("It was still running after {steps:,} steps. Does a loop never end?"),
    "clock": N_("It could not be traced to its end here, within {seconds} seconds."),
    "memory": N_("It asked for more and more memory."),
    "recursion": N_(
        "The calls went deeper and deeper, and did not come back: runaway recursion. What should "
        "have made them return?"
    ),
    "input": N_("It called input(), and nobody is there to type. Pass the value as an argument."),
    "calls": N_("It made more than {calls:,} calls. Try a smaller case."),
    "writes": N_("It made more than {writes:,} writes. Does it ever settle?"),
}


def trace(function: Callable[..., Any], *args: Any, watch: Any = None, **kwargs: Any) -> Trace:
    """Call `function(*args, **kwargs)`, and record its calls and its writes to a grid.

    The grid is `watch`, if given. Otherwise it is looked for among the arguments and the
    variables. If the function fails or runs away, the trace ends there and has a `problem`.
    """
    inner = inspect.unwrap(function)
    while isinstance(inner, partial):
        inner = inspect.unwrap(inner.func)
    if not hasattr(inner, "__code__"):
        raise BadInput(
            _(
                "trace needs a function written in Python, and then its arguments: trace(count, "
                "3), not trace(count(3))."
            )
        )
    if watch is not None and not shape_of(watch):
        raise BadInput(
            _("watch= needs the grid itself: a list of equally long lists, or an array.")
        )
    recorder = _Recorder(inner.__globals__, searching=watch is None)
    recorder.shown.add(inner.__code__)
    for value in (*args, *kwargs.values()) if watch is None else (watch,):
        if (shape := shape_of(value)) and shape[0] * shape[1] > MAX_TRACED_SQUARES:
            raise BadInput(
                _(
                    "A {rows}x{cols} grid is too large to trace. Use one with at most {most:,} "
                    "squares."
                ).format(rows=shape[0], cols=shape[1], most=MAX_TRACED_SQUARES)
            )
        recorder.consider(value)
    return recorder.run(partial(function, *args, **kwargs), title=f"{inner.__name__}(…)")


def trace_calls(job: Callable[[], Any], names: dict[str, Any], title: str) -> Trace:
    """Call `job()`, and record the calls that it makes of the functions defined in `names`.

    If it makes several, they stand under one root, which is called `title`.
    """
    return _Recorder(names, searching=True).run(job, title)


class _Recorder:
    """Notes every call, helpers' too. `_finish` keeps those that are worth a row in a tree."""

    def __init__(self, names: dict[str, Any], searching: bool) -> None:
        self.names = names
        self.searching = searching  # whether to look for more grids
        self.output = Output()
        self.time = 0
        self.calls: list[Call] = []
        self.lines: list[TracedLine] = []
        self.prints = [(0, 0)]
        self.grids: dict[int, WatchedGrid] = {}
        self.containers: dict[tuple[CodeType, str], WatchedContainer] = {}
        self.stack: list[int] = []  # the calls that are under way
        self.running: Counter[CodeType] = Counter()  # how many of those each function has
        self.generators: dict[FrameType, int] = {}
        self.shown: set[CodeType] = set()  # the functions that are no mere helpers
        self.recursed = self.written = False
        self.raised = False  # whether the last event was an exception

    def run(self, job: Callable[[], Any], title: str) -> Trace:
        budget = Budget(MAX_TRACED_STEPS, MAX_TRACE_SECONDS)
        try:
            with (
                contained(budget, self.output, self.names),
                Tracer(budget, self._follows, self._look),
            ):
                result = job()
                result = list(result) if inspect.isgenerator(result) else result
        except (Exception, Stop, SystemExit) as error:
            if not self.calls:
                raise BadInput(
                    _("The call did not start: {error}. Check the arguments.").format(error=error)
                ) from None
            return self._finish(title, None, self._problem(error))
        return self._finish(title, result, None)

    def consider(self, value: Any) -> None:
        """Watch it from now on, if it is a grid."""
        if id(value) not in self.grids and len(self.grids) < _MOST_GRIDS:
            shape = shape_of(value)
            small = shape and shape[0] * shape[1] <= MAX_TRACED_SQUARES
            if small and not (is_row(value[0][0]) or isinstance(value[0][0], tuple)):
                self.grids[id(value)] = WatchedGrid(value)

    def _follows(self, frame: FrameType) -> bool:
        """The functions in `names` count. A library's do if their module sets `__traced__`."""
        if not self.stack and frame.f_code.co_name in _OUTSIDE_FUNCTIONS:
            return False
        return frame.f_globals is self.names or "__traced__" in frame.f_globals

    def _look(self, frame: FrameType, kind: str, value: Any) -> None:
        self.time += 1  # first for what the last line did, and then for this event
        if self.stack:
            self._note_writes()
            if not self.recursed and kind != "call":
                self._note_containers(frame)
        self._note_prints()
        self.time += 1
        if kind == "call":
            self._note_call(frame)
        elif kind == "line":
            self._note_line(frame)
        elif kind == "return":
            self._note_return(frame, value)
        self.raised = kind == "exception" and value[0] is not StopIteration

    def _note_call(self, frame: FrameType) -> None:
        code = frame.f_code
        if self.running[code]:
            self.shown.add(code)
            self.recursed = True
        self.running[code] += 1
        if frame in self.generators:  # it is only being resumed
            self.stack.append(self.generators[frame])
            return
        if len(self.calls) >= MAX_TRACED_CALLS:
            raise Stop("calls")
        if code.co_flags & inspect.CO_GENERATOR:
            self.generators[frame] = len(self.calls)
        if self.searching and not self.stack:
            for name in code.co_names:
                self.consider(frame.f_globals.get(name))
        names, values = code.co_varnames[: code.co_argcount], frame.f_locals
        args = {name: snapshot(values[name]) for name in names if name in values}
        parent = self.stack[-1] if self.stack else None
        self.stack.append(len(self.calls))
        self.calls.append(Call(code, args, parent, frame.f_lineno, began=self.time))

    def _note_line(self, frame: FrameType) -> None:
        here = self.stack[-1]
        self.calls[here].line = frame.f_lineno
        if self._keeps_variables(frame):
            self.lines.append(TracedLine(here, frame.f_lineno, _variables(frame), self.time))
        if self.searching:
            for value in frame.f_locals.values():
                if not isinstance(value, int):  # most are, and this runs for every line
                    self.consider(value)

    def _note_return(self, frame: FrameType, result: Any) -> None:
        call = self.calls[self.stack.pop()]
        self.running[frame.f_code] -= 1
        if not self.raised:
            call.returned, call.ended = True, self.time
            call.result = "" if result is None else short_repr(result)
            call.last_variables = _variables(frame) if self._keeps_variables(frame) else {}

    def _keeps_variables(self, frame: FrameType) -> bool:
        unnamed = frame.f_code.co_name.startswith("<")  # a comprehension or a lambda
        return not (unnamed or self.written) and len(self.lines) < MAX_TRACED_LINES

    def _note_prints(self) -> None:
        if self.output.tell() != self.prints[-1][1]:
            self.prints.append((self.time, self.output.tell()))

    def _note_containers(self, frame: FrameType) -> None:
        code, line = frame.f_code, self.calls[self.stack[-1]].line
        for name, value in frame.f_locals.items():
            if isinstance(value, list | deque) and len(self.stack) <= 2:
                container = self.containers.get((code, name))
                if container is None or container.items is not value:
                    container = self.containers[code, name] = WatchedContainer(code, name, value)
                container.look(line, self.time)

    def _note_writes(self) -> None:
        here = self.stack[-1]
        call = self.calls[here]
        for watched in self.grids.values():
            for square, old, new in watched.changes():
                watched.writes.append(
                    Write(here, call.code, call.line, square, old, new, self.time)
                )
                self.written = True
                self.searching = self.searching and len(self.stack) < 3  # too deep to be set-up
                if len(watched.writes) >= MAX_TRACED_WRITES:
                    raise Stop("writes")

    def _finish(self, title: str, result: Any, problem: str | None) -> Trace:
        """Keep the outermost calls and the recursive ones. A helper's work goes to its caller."""
        self._note_prints()
        calls: list[Call] = []
        if sum(call.parent is None for call in self.calls) > 1:
            calls.append(self._root(title, result, problem))
        root = 0 if calls else None
        stands_for: list[int] = []  # for each recorded call, the kept call that it belongs to
        for call in self.calls:
            if call.parent is None or call.code in self.shown:
                call.parent = root if call.parent is None else stands_for[call.parent]
                stands_for.append(len(calls))
                calls.append(call)
            else:
                stands_for.append(stands_for[call.parent])
        lines = [
            replace(line, call=stands_for[line.call])
            for line in self.lines
            if calls[stands_for[line.call]] is self.calls[line.call]
        ]
        grid = max(self.grids.values(), key=partial(_importance, result), default=None)
        return Trace(
            calls,
            writes=[replace(w, call=stands_for[w.call]) for w in grid.writes] if grid else [],
            first_grid=grid.first if grid else [],
            result=result,
            problem=problem,
            printed=self.output.getvalue(),
            lines=lines,
            container=self._busiest_container() if len(calls) == 1 else None,
            prints=self.prints,
        )

    def _root(self, title: str, result: Any, problem: str | None) -> Call:
        """A call that stands for the whole job."""
        root = Call(compile("", "<job>", "exec"), {}, parent=None, line=0, title=title)
        if problem is None:
            root.returned, root.ended = True, self.time + 1
            root.result = "" if result is None else short_repr(result)
        return root

    def _busiest_container(self) -> WatchedContainer | None:
        """The list or deque that the most items left. A list that none left is no container."""
        leavers = {
            c: sum(not change.joins for change in c.changes) for c in self.containers.values()
        }
        found = [c for c in leavers if leavers[c] or c.changes and isinstance(c.items, deque)]
        return max(found, key=leavers.__getitem__, default=None)

    def _problem(self, error: BaseException) -> str:
        if isinstance(error, Stop | RecursionError):
            words = _STOPS[getattr(error, "why", "recursion")]
            return _(words).format(
                steps=MAX_TRACED_STEPS,
                seconds=MAX_TRACE_SECONDS,
                calls=MAX_TRACED_CALLS,
                writes=MAX_TRACED_WRITES,
            )
        files = {call.code.co_filename for call in self.calls}
        own = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in files]
        kind = type(error).__name__
        if own and own[-1].line:
            return _("It stopped with {kind} ({error}), in the line: {line}").format(
                kind=kind, error=error, line=own[-1].line
            )
        return _("It stopped with {kind} ({error}).").format(kind=kind, error=error)


def _importance(result: Any, watched: WatchedGrid) -> tuple[bool, bool, int]:
    """Which grid to show: the one returned, else the busiest that is more than flags."""
    returned = result is watched.grid or (shape_of(result) and rows_of(result) == watched.last)
    numbers = any(not isinstance(write.new, bool) for write in watched.writes)
    return bool(returned), numbers, len(watched.writes)


def _variables(frame: FrameType) -> dict[str, str]:
    return {
        name: short_repr(value) for name, value in frame.f_locals.items() if not callable(value)
    }
