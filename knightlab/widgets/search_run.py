"""Run one of the lessons' searches, and record each square that it opens."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from traceback import walk_stack
from types import FrameType
from typing import Any

from knightlab.errors import BadInput
from knightlab.squares import Square
from knightlab.tracing.budget import Budget, Stop
from knightlab.tracing.containers import Change, WatchedContainer
from knightlab.tracing.limits import Output, Tracer, contained
from knightlab.tracing.recorder import MAX_TRACE_SECONDS, MAX_TRACED_STEPS
from knightlab.translation import _

MAX_OPENINGS = 2_000


def square_in(item: Any) -> Square:
    """An item of a queue or a stack is a square. An item of a heap ends with one."""
    square: Square = item[-1] if isinstance(item[-1], tuple) else item
    return square


@dataclass
class Opening:
    """One square leaves the container, and some of its neighbours join."""

    left: Change | None  # None before the first square has left
    joined: list[Change] = field(default_factory=list)
    numbers: dict[Square, int] = field(default_factory=dict)  # what was written in `dist`

    @property
    def square(self) -> Square | None:
        return square_in(self.left.item) if self.left else None


class SearchRun:
    """`search(*args)`, until the target leaves its container, which is the variable `kind`."""

    def __init__(
        self, search: Callable[..., Any], args: tuple[Any, ...], kind: str, target: Square | None
    ) -> None:
        self.code, self.kind, self.target = search.__code__, kind, target
        self.container = WatchedContainer(self.code, kind, [])
        self.openings = [Opening(None)]
        self.cut_short = False
        self._line = 0
        budget = Budget(MAX_TRACED_STEPS, MAX_TRACE_SECONDS)
        watching = Tracer(budget, self._follows, self._look)
        with suppress(Stop), contained(budget, Output(), {}), watching:
            search(*args)
        if budget.why and not (self.found or self.cut_short):
            raise BadInput(_("The guess does not come to an end. Try it on its own, in a cell."))

    @property
    def found(self) -> bool:
        return self.target is not None and self.openings[-1].square == self.target

    def waiting(self, opened: int) -> list[Any]:
        """The items in the container when so many squares are opened, the next to leave first."""
        joined = sum(len(opening.joined) for opening in self.openings[: opened + 1])
        return self.container.waiting(joined + opened, self.kind)

    def repeats(self, opened: int) -> int:
        """How many of the first openings were of a square that had been opened before."""
        return opened - len({opening.square for opening in self.openings[1 : opened + 1]})

    def still_to_open(self, opened: int) -> list[Square]:
        """The squares that wait. One that has left since it last joined has only old entries."""
        waiting: dict[Square, bool] = {}
        for opening in self.openings[: opened + 1]:
            if opening.square:
                waiting[opening.square] = False
            waiting |= dict.fromkeys(opening.numbers, True)
        in_order = dict.fromkeys(map(square_in, self.waiting(opened)))
        return [square for square in in_order if waiting[square]]

    def _follows(self, frame: FrameType) -> bool:
        """The search, and a learner's guess, which might never return."""
        if str(frame.f_globals.get("__name__")).startswith("knightlab."):
            return frame.f_code is self.code
        return any(caller.f_code is self.code for caller, _line in walk_stack(frame))

    def _look(self, frame: FrameType, event: str, _: object) -> None:
        if frame.f_code is not self.code:
            return
        variables = frame.f_locals
        self.container.items = variables.get(self.kind, [])
        for change in self.container.look(self._line):
            square = square_in(change.item)
            if change.joins:
                self.openings[-1].joined.append(change)
                self.openings[-1].numbers[square] = variables["dist"][square]
            elif len(self.openings) > MAX_OPENINGS:
                self.cut_short = True
            else:
                self.openings.append(Opening(change))
        if self.found or self.cut_short:
            raise Stop("enough")
        self._line = frame.f_lineno
