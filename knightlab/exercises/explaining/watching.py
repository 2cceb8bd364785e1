"""Read a recording of an answer: which lines it runs, and what its variables hold."""

import builtins
from collections import defaultdict, deque
from collections.abc import Sequence
from functools import cache
from itertools import count
from types import FrameType
from typing import Any, NamedTuple

from knightlab.exercises.program import Line, cell_name
from knightlab.exercises.results import Case
from knightlab.exercises.running import Runner
from knightlab.exercises.runs import Run
from knightlab.tracing.events import Event
from knightlab.tracing.limits import Look

MAX_WATCHED_STEPS = 1_000
MAX_LOOKS = 250  # at the variables, on each case
_MOST_VALUES = 30  # of each variable, on each case
_SIMPLE = (int, float, str, type(None))
_SEQUENCES = (list, tuple, deque)


class Watched(NamedTuple):
    """The first steps of one case."""

    run: Run
    events: list[Event]
    lines: list[Line]  # in the order in which they ran
    exit: Line | None  # where the last call ended


def watch(
    runner: Runner, case: Case, look: Look | None = None, steps: int = MAX_WATCHED_STEPS
) -> Watched:
    run, events = runner.watch(case.call, steps, look or (lambda *_: None))
    cells = {cell_name(cell): cell for cell in runner.program.cells}
    events = [event for event in events if event.code.co_filename in cells]

    def lines(kind: str) -> list[Line]:
        return [Line(cells[e.code.co_filename], e.line) for e in events if e.kind == kind]

    returns = lines("return")
    return Watched(run, events, lines("line"), returns[-1] if returns else None)


class Variables:
    """What a program's variables hold on some cases."""

    def __init__(self, runner: Runner, cases: Sequence[Case], steps: int) -> None:
        self.types: dict[str, set[str]] = defaultdict(set)  # such as "list", "pair" or "empty"
        self.values: dict[str, set[object]] = defaultdict(set)  # marks by which to know each
        for name, value in (vars(builtins) | runner.names).items():
            self.types[name].add(_sort_of(value))
        self.watched = [self._watch(runner, case, steps) for case in cases]

    def _watch(self, runner: Runner, case: Case, steps: int) -> Watched:
        histories: dict[str, list[object]] = defaultdict(list)
        looks = count()

        def look(frame: FrameType, *_: Any) -> None:
            if next(looks) < MAX_LOOKS and runner.notes.is_answer(frame):
                for name, value in frame.f_locals.items():
                    history, summary = histories[name], _summary(value)
                    if len(history) < _MOST_VALUES and history[-1:] != [summary]:
                        marks = (case.call, summary), (case.call, len(history), summary)
                        self.values[name].update(marks)
                        self.types[name].update(_sorts_of(value))
                        history.append(summary)

        return watch(runner, case, look, steps)


def counterparts(solution: Variables, mine: Variables) -> dict[str, str]:
    """For each variable of the solution, the learner's whose values are most like its own."""

    @cache
    def likeness(pair: tuple[str, str]) -> float:
        theirs, own = solution.values[pair[0]], mine.values[pair[1]]
        return len(theirs & own) / len(theirs | own) + (0.3 if pair[0] == pair[1] else 0)

    found: dict[str, str] = {}
    pairs = [(a, b) for a in solution.values for b in mine.values if (a + b).isidentifier()]
    for theirs, own in sorted(pairs, key=likeness, reverse=True):
        if theirs not in found and own not in found.values() and likeness((theirs, own)) > 0.05:
            found[theirs] = own
    return found


def _sort_of(value: Any) -> str:
    if isinstance(value, tuple) and len(value) == 2 and not isinstance(value[0], tuple | list):
        return "pair"
    if isinstance(value, _SEQUENCES):
        return "list"
    return "function" if callable(value) else type(value).__name__.removeprefix("frozen")


def _sorts_of(value: Any) -> list[str]:
    is_empty = isinstance(value, list | tuple | str) and not value
    return [_sort_of(value), "empty"] if is_empty else [_sort_of(value)]


def _summary(value: Any, depth: int = 2) -> object:
    """Something small and hashable, which is the same for much the same value."""
    if isinstance(value, _SIMPLE):
        return value
    if isinstance(value, _SEQUENCES) and value and depth:
        return len(value), _summary(value[0], depth - 1), _summary(value[-1], depth - 1)
    return (len(value),) if isinstance(value, (*_SEQUENCES, set, dict)) else _sort_of(value)
