"""`bad_search` and `correct_search` side by side, one statement at a time."""

import ast
import inspect
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, zip_longest
from types import FrameType
from typing import Any

import ipywidgets as ui

from knightlab.board import Board
from knightlab.distances import DistanceMap, distance_map
from knightlab.distances.paths import bad_search, correct_search
from knightlab.distances.recursive import NOWHERE
from knightlab.drawing import Mark, Route, Scene
from knightlab.squares import Square, SquareLike
from knightlab.tracing.budget import Budget
from knightlab.tracing.events import Event, noting
from knightlab.tracing.limits import Tracer
from knightlab.tracing.recorder import MAX_TRACE_SECONDS, MAX_TRACED_STEPS
from knightlab.translation import _
from knightlab.widgets import markup
from knightlab.widgets.board_view import BoardView
from knightlab.widgets.lab import Lab, button, column, first_square, lab_board, row
from knightlab.widgets.player import Player

MAX_STEPPER_SIDE = 12  # beyond this, two numbers no longer fit in a square


@dataclass(frozen=True)
class WalkState:
    """A search, just after one of its statements."""

    line: int | None = None
    variables: dict[str, int] = field(default_factory=dict)
    reported: int = 0
    reads: dict[str, Square] = field(default_factory=dict)  # in this round of the loop, by grid
    remark: str = ""

    @property
    def square(self) -> Square:
        return self.variables["row"], self.variables["col"]


class Walk:
    """One search on one target: the squares that it reports, and its states."""

    def __init__(self, search: Any, m: DistanceMap, target: Square) -> None:
        self.code, self.m, self.target = search.__code__, m, target
        events, self.squares = _run(search, m, target)
        self.loops = self.squares[-1] in self.squares[:-1]
        self.syntax = _statements_by_line(search)
        self.states: list[WalkState] = []
        before = WalkState()
        for event, after in pairwise(events):
            if event.kind != "line":
                continue
            reported, reads, remark = before.reported, before.reads, ""
            match self.syntax[event.line]:
                case ast.While():
                    reads = {}
                case ast.Expr(ast.Yield()):
                    # Translators: the search yields this square.
                    remark = _("Reports {square}.").format(square=self.squares[reported])
                    reported += 1
                case ast.Assign(
                    value=ast.Subscript(
                        ast.Subscript(ast.Attribute(attr=grid), ast.Name(first)), ast.Name(second)
                    )
                ):  # ... = m.grid[first][second]
                    r, c = before.variables[first], before.variables[second]
                    reads = reads | {grid: (r % m.board.rows, c)}
                    remark = _("Reads {grid}[{row}][{col}], which holds {value}.").format(
                        grid=grid, row=r, col=c, value=getattr(m, grid)[r][c]
                    )
                    if r == NOWHERE:
                        remark += " " + _("Row -1 wraps round to the last row!")
            before = WalkState(event.line, after.seen, reported, reads, remark)
            self.states.append(before)

    def only_copies(self, state: WalkState) -> bool:
        """Whether the statement that led here only kept one variable's value in another."""
        node = self.syntax.get(state.line or 0)
        return isinstance(node, ast.Assign) and isinstance(node.value, ast.Name)

    def scene(self, state: WalkState, astray: bool) -> Scene:
        """Each square holds its note, "prev_row,prev_col". R and C mark the two reads."""
        m = self.m
        notes = {
            (r, c): f"{m.prev_row[r][c]},{m.prev_col[r][c]}"
            for r, c in m.board.squares()
            if m.prev_row[r][c] != NOWHERE
        }
        marks = []
        for square in dict.fromkeys(state.reads.values()):
            grids = [grid for grid, read in state.reads.items() if read == square]
            badge = "".join({"prev_row": "R", "prev_col": "C"}[grid] for grid in grids)
            kind = "option" if "prev_row" in grids else "wrong"
            note = (
                _("{grid} read here") if len(grids) == 1 else _("prev_row and prev_col read here")
            )
            marks.append(Mark(square, kind, badge, note.format(grid=grids[0])))
        path = self.squares[: state.reported]
        if self.loops and state.reported == len(self.squares):
            marks.append(Mark(path[-1], "wrong", "↻", _("the loop closes here")))
        route = Route(path, "wrong" if astray else "arrows")
        return Scene(
            m.board,
            title=self.code.co_name,
            knight=m.start,
            target=self.target,
            routes=[route],
            marks=marks,
            labels=notes,
        )


def _run(search: Any, m: DistanceMap, target: Square) -> tuple[list[Event], list[Square]]:
    """What a search does and reports, until it ends or reports a square for the second time."""

    def whole_numbers(frame: FrameType, *_: object) -> dict[str, int]:
        return {name: value for name, value in frame.f_locals.items() if isinstance(value, int)}

    events, squares = list[Event](), list[Square]()
    budget, walk = Budget(MAX_TRACED_STEPS, MAX_TRACE_SECONDS), search(m, target)
    with Tracer(budget, lambda f: f.f_code is search.__code__, noting(events, whole_numbers)):
        for square in walk:
            squares.append(square)
            if square in squares[:-1]:
                break
    return events, squares


def _statements_by_line(function: Any) -> dict[int, ast.stmt]:
    lines, first = inspect.getsourcelines(function)
    tree = ast.increment_lineno(ast.parse("".join(lines)), first - 1)
    return {node.lineno: node for node in ast.walk(tree) if isinstance(node, ast.stmt)}


def _in_step(bad: Walk, good: Walk) -> list[tuple[WalkState, WalkState]]:
    """Pair the states up. One search waits while the other runs a statement of its own."""
    waits = iter(bad.states)
    left: list[WalkState] = []
    for state in good.states:
        if good.only_copies(state):
            left.append(replace(left[-1], line=None, remark=""))
        elif following := next(waits, None):
            left.append(following)
        else:
            break
    ends = [replace(walk.states[-1], line=None, remark=_ending(walk)) for walk in (bad, good)]
    pairs = zip_longest([*left, *waits], good.states)
    return [(a or ends[0], b or ends[1]) for a, b in pairs] + [(ends[0], ends[1])]


def _ending(walk: Walk) -> str:
    last = walk.squares[-1]
    if walk.loops:
        return _("Back on {square}: it will go round like this for ever.").format(square=last)
    if last == walk.m.start:
        return _("It has ended at the start.")
    return _("It has ended on {square}, which is not the start.").format(square=last)


class PathStepper(Lab):
    """Step through both searches on a map (by default, 8x8 from the corner)."""

    def __init__(self, m: DistanceMap | Board | None = None, target: SquareLike | None = None):
        super().__init__()
        board = lab_board(m.board if isinstance(m, DistanceMap) else m, MAX_STEPPER_SIDE)
        self.map = (
            m if isinstance(m, DistanceMap) else distance_map(board, first_square(board, None))
        )
        self.player = Player()
        self.to_parting = button(_("Where they part"))
        self.to_loop = button(_("Where the loop closes"))
        self.views = [BoardView(350), BoardView(350)]
        self._texts = [ui.HTML(), ui.HTML()]
        self._aim(self.map.farthest() if target is None else target)

        self.on(self.player.position)
        self.on(self.to_parting, lambda: self._go_to(self.parting))
        self.on(self.to_loop, lambda: self._go_to(self.closing))
        for view in self.views:
            self.on(view, self._aim)
        self.player.children = [*self.player.children, self.to_parting, self.to_loop]
        # Translators: the board shows the letters R and C in every language.
        help_text = _(
            "Each square shows its note: prev_row,prev_col. R marks the square whose prev_row was "
            "read, and C the one whose prev_col was. Click a square to make it the target."
        )
        self.build(
            self.player,
            self.status,
            row(*(column(*pair, width=340) for pair in zip(self.views, self._texts, strict=True))),
            markup.paragraph(help_text),
        )

    def _aim(self, target: SquareLike) -> None:
        self.target = self.map.reached(target)
        self.walks = [
            Walk(search, self.map, self.target) for search in (bad_search, correct_search)
        ]
        self.steps = _in_step(*self.walks)
        bad, good = self.walks
        differ = (n for n, (a, b) in enumerate(self.steps) if a.square != b.square)
        self.parting = next(differ) if bad.squares != good.squares else None
        repeats = (n for n, (a, _b) in enumerate(self.steps) if a.reported == len(bad.squares))
        self.closing = next(repeats) if bad.loops else None
        self.to_parting.disabled, self.to_loop.disabled = self.parting is None, not bad.loops
        self.player.position.max = len(self.steps) - 1
        self._go_to(0)

    def _go_to(self, step: int | None) -> None:
        self.player.position.value = step or 0

    def _scenes(self, step: int) -> list[Scene]:
        parted = self.parting is not None and step >= self.parting
        (bad, good), (left, right) = self.walks, self.steps[step]
        return [bad.scene(left, astray=parted), good.scene(right, astray=False)]

    def draw(self) -> None:
        step = self.player.position.value
        for side, scene in enumerate(self._scenes(step)):
            state = self.steps[step][side]
            self.views[side].show(scene)
            values = ", ".join(f"{name} = {value}" for name, value in state.variables.items())
            code = markup.listing(self.walks[side].code, state.line, body_only=True)
            self._texts[side].value = markup.paragraphs(f"{values}. {state.remark}") + code
        self.say(self._commentary(step))

    def _commentary(self, step: int) -> str:
        bad, good = self.steps[step]
        if self.parting is None:
            return _("From {target} the bug does no harm, by luck. Try another target.").format(
                target=self.target
            )
        if step < self.parting:
            return _("So far both searches have the same row and the same column.")
        if step == self.parting:
            return _("Here they part: bad_search is on {bad}, correct_search on {good}.").format(
                bad=bad.square, good=good.square
            )
        if step == self.closing:
            return _(
                "Here the loop closes: bad_search reports {square} for the second time."
            ).format(square=bad.square)
        return _("They parted at step {step}.").format(step=self.parting)

    def still(self) -> Sequence[Scene]:
        """Without a kernel nobody can step, so show where the searches end up."""
        return self._scenes(self.player.position.value or len(self.steps) - 1)
