"""Watch an answer from outside: which lines it runs, and what its variables hold."""

import builtins
from collections import defaultdict, deque
from collections.abc import Iterable
from functools import cache
from types import FrameType
from typing import Any, NamedTuple

from knightlab.exercises.program import Place, Program, cell_name
from knightlab.exercises.results import Trial
from knightlab.exercises.runner import Runner
from knightlab.exercises.runs import Run

MAX_WATCHED_STEPS = 1_500
_MOST_VALUES = 30  # of each variable, on each case
_MOST_LINES = 250  # of each case, at which the variables are looked at
_SIMPLE = (int, float, str, type(None))
_SEQUENCES = (list, tuple, deque)
_COLLECTIONS = (*_SEQUENCES, set, dict)


class Exit(NamedTuple):
    place: Place
    variables: dict[str, Any]


class Watch:
    """Which lines a program runs in the first steps of some cases."""

    def __init__(
        self,
        runner: Runner,
        program: Program,
        cases: Iterable[Trial],
        steps: int = MAX_WATCHED_STEPS,
    ) -> None:
        self._cells = {cell_name(s.cell): s.cell for s in program.statements}
        self.lines: list[list[Place]] = []  # for each case, in the order in which they ran
        self.runs: list[Run] = []
        self.exits: list[Exit] = []  # for each case, where the outermost call ended
        for case in cases:
            self.lines.append([])
            self.exits.append(Exit(Place("", 0), {}))
            self.runs.append(runner(case.args, steps, self._observe))

    def _observe(self, frame: FrameType, event: str, _: Any) -> None:
        if (cell := self._cells.get(frame.f_code.co_filename)) is None:
            return
        if event == "line":
            self.lines[-1].append(Place(cell, frame.f_lineno))
        elif event == "return":
            self.exits[-1] = Exit(Place(cell, frame.f_lineno), dict(frame.f_locals))


class Variables(Watch):
    """And what its variables hold on the way, which takes far longer to watch."""

    def __init__(self, runner: Runner, program: Program, cases: Iterable[Trial]) -> None:
        self.types: dict[str, set[str]] = defaultdict(set)
        for name, value in (vars(builtins) | runner.names).items():
            self.types[name].add(_type_of(value))
        self._histories: dict[tuple[str, int], list[object]] = defaultdict(list)
        super().__init__(runner, program, cases)
        self.values: dict[str, set[object]] = defaultdict(set)
        for (name, case), history in self._histories.items():
            self.values[name] |= {(case, value) for value in history}
            self.values[name] |= {(case, *pair) for pair in enumerate(history)}

    def _observe(self, frame: FrameType, event: str, _: Any) -> None:
        super()._observe(frame, event, _)
        if len(self.lines[-1]) >= _MOST_LINES or frame.f_code.co_filename not in self._cells:
            return
        for name, value in frame.f_locals.items():
            history = self._histories[name, len(self.lines)]
            if len(history) < _MOST_VALUES and history[-1:] != [summary := _summary(value)]:
                history.append(summary)
                self.types[name] |= {_type_of(value), *(["empty"] if _is_empty(value) else [])}


def counterparts(solution: Variables, mine: Variables) -> dict[str, str]:
    """For each variable of the solution, the learner's whose values are most like its own."""

    @cache
    def likeness(pair: tuple[str, str]) -> float:
        theirs, own = solution.values[pair[0]], mine.values[pair[1]]
        return len(theirs & own) / len(theirs | own) + (0.3 if pair[0] == pair[1] else 0)

    found: dict[str, str] = {}
    pairs = [(a, b) for a in solution.values for b in mine.values if a[0] != "." != b[0]]
    for theirs, own in sorted(pairs, key=likeness, reverse=True):
        if theirs not in found and own not in found.values() and likeness((theirs, own)) > 0.05:
            found[theirs] = own
    return found


def _type_of(value: Any) -> str:
    if isinstance(value, tuple) and len(value) == 2 and not isinstance(value[0], tuple | list):
        return "pair"
    if isinstance(value, _SEQUENCES):
        return "list"
    return "function" if callable(value) else type(value).__name__.removeprefix("frozen")


def _is_empty(value: Any) -> bool:
    return isinstance(value, list | tuple | str) and not value


def _summary(value: Any, depth: int = 2) -> object:
    """Something small and hashable, which is the same for much the same value."""
    if isinstance(value, _SIMPLE):
        return value
    if isinstance(value, _SEQUENCES) and value and depth:
        return len(value), _summary(value[0], depth - 1), _summary(value[-1], depth - 1)
    return (len(value),) if isinstance(value, _COLLECTIONS) else _type_of(value)
