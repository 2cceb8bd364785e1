"""Follow Warnsdorff's rule, and bend the path whenever it is stuck or ends in the wrong place.

The bend is Pósa's rotation.
Squares are numbered row by row, on a board with a fence around it, so a move is an addition.
"""

from collections import Counter
from collections.abc import Callable
from math import inf, sqrt
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knightlab.board import MOVES
from knightlab.distances.wavefront import FENCE
from knightlab.squares import Square
from knightlab.tours.random_numbers import uniform
from knightlab.tours.request import TourRequest

MOVES_PER_REPORT = 20_000  # moves between two reports of progress
MAX_BENDING = 1_500_000_000  # bends times squares, in one attempt: a bend may move every square
WILD_NOISE = 3  # how many onward moves chance may outweigh in a wild attempt

# These three are distances, in squares.
CENTRE_NOISE = 2  # added at random to a square's distance from the centre, so that seeds differ
REVISIT_PENALTY = 2  # added to a square's distance from the goal for each visit of the head
BEND_NOISE = 2  # added to it at random, so that bending does not go round in circles


def rotate(path: Any, pivot: int) -> None:
    """Reverse all after the pivot, which must be one move from the last square."""
    path[pivot + 1 :] = path[pivot + 1 :][::-1]


def most_bends(request: TourRequest) -> int:
    """After this many, an attempt has failed. It is enough to cross the board several times."""
    return min(100 + 40 * (request.board.rows + request.board.cols), MAX_BENDING // request.size)


class BendablePath:
    """One attempt at a tour: a path with a fixed start, whose head can grow and be bent."""

    def __init__(
        self,
        request: TourRequest,
        rng: Random,
        report: Callable[[int], object],
        *,
        wild: bool = False,
    ) -> None:
        self.request, self.rng, self.report = request, rng, report
        self.width = request.board.cols + 2 * FENCE
        self.jumps = [down * self.width + right for down, right in MOVES]
        self.score: list[float] = self._scores(wild).ravel().tolist()
        self.path = np.empty(request.size, dtype=np.intp)
        self.place = np.full(len(self.score), -1, dtype=np.int32)  # the index in the path
        self.places = np.arange(request.size, dtype=np.int32)
        self.length = 0
        self.bends_left = most_bends(request)

    def _scores(self, wild: bool) -> NDArray[np.float64]:
        """Onward moves, less a fraction that grows toward the rim; infinity where not free.

        A wild attempt takes off a random amount instead. On a narrow board that gets the knight
        out of habits that would make every attempt fail alike.
        """
        rows, cols = self.request.free.shape
        row, col = np.ogrid[:rows, :cols]
        noise = uniform(self.rng, rows * cols).reshape(rows, cols)
        outward = np.sqrt((row - (rows - 1) / 2) ** 2 + (col - (cols - 1) / 2) ** 2)
        bonus = (
            WILD_NOISE * noise
            if wild
            else (outward + CENTRE_NOISE * noise) / (rows + cols + CENTRE_NOISE)
        )
        scores = np.where(self.request.free, self.request.exits - bonus, inf)
        return np.pad(scores, FENCE, constant_values=inf)

    def tour(self, start: Square, end: Square | None) -> list[Square] | None:
        """The squares of a tour, or None if this attempt has failed."""
        last = self._set_aside(end)
        self._grow(self._number(start))
        while self.length + len(last) < self.request.size:
            if not self._bend(self._nearest_free(), self._can_grow):
                return None
            self._grow(min(self._around(self._head()), key=self.score.__getitem__))
        if end is not None or self.request.closed:
            goal = last[0] if last else self._number(end or start)
            fits = self._around(goal) if last or end is None else [goal]
            if not self._bend(goal, fits.__contains__):
                return None
        self.path[self.length :] = last
        rows, cols = np.divmod(self.path, self.width)
        # All the squares of a line share one int, which saves memory.
        shared = np.arange(-FENCE, max(self.request.free.shape)).astype(object)
        return list(zip(shared[rows].tolist(), shared[cols].tolist(), strict=True))

    def _set_aside(self, end: Square | None) -> list[int]:
        """Keep the end for last if it is a dead end: no bend leads out of one."""
        if end is None or self.request.exits[end] != 1:
            return []
        self.score[self._number(end)] = inf
        return [self._number(end)]

    def _grow(self, head: int) -> None:
        """Go to `head`, and on from there by Warnsdorff's rule until there is no move."""
        score, jumps, stuck = self.score, self.jumps, False
        while not stuck:
            stretch: list[int] = []
            while not stuck and len(stretch) < MOVES_PER_REPORT:
                stretch.append(here := head)
                score[here] = lowest = inf
                for jump in jumps:
                    score[here + jump] = lowered = score[here + jump] - 1
                    if lowered < lowest:
                        head, lowest = here + jump, lowered
                stuck = head == here
            self.path[self.length : self.length + len(stretch)] = stretch
            self.length += len(stretch)
            self._renumber(self.length - len(stretch))
            self.report(self.length)

    def _bend(self, goal: int, fits: Callable[[int], bool]) -> bool:
        """Rotate until the head `fits`, steering it toward `goal` and away from where it was."""
        path, visits = self.path[: self.length], Counter[int]()
        goal_row, goal_col = divmod(goal, self.width)

        def cost(pivot: int) -> float:
            head = path.item(pivot + 1)
            row, col = divmod(head, self.width)
            away = sqrt((row - goal_row) ** 2 + (col - goal_col) ** 2)
            away += REVISIT_PENALTY * visits[head] + BEND_NOISE * self.rng.random()
            return -inf if fits(head) else away

        while not fits(head := self._head()):
            visits[head] += 1
            pivots = [i for i in map(self.place.item, self._around(head)) if 0 <= i < len(path) - 2]
            if not pivots or not self.bends_left:
                return False
            self.bends_left -= 1
            pivot = min(pivots, key=cost)
            rotate(path, pivot)
            self._renumber(pivot + 1)
        return True

    def _renumber(self, since: int) -> None:
        self.place[self.path[since : self.length]] = self.places[since : self.length]

    def _nearest_free(self) -> int:
        """Bends keep the head on its colour, so it can only go on to the other one."""
        head_row, head_col = divmod(self._head(), self.width)
        unvisited = self.place.reshape(-1, self.width)[FENCE:-FENCE, FENCE:-FENCE] < 0
        rows, cols = np.array(np.nonzero(unvisited & self.request.free)) + FENCE
        away = (rows - head_row) ** 2 + (cols - head_col) ** 2
        nearest = np.argmin(np.where(away % 2 == 1, away, inf))
        return int(rows[nearest] * self.width + cols[nearest])

    def _can_grow(self, head: int) -> bool:
        return any(self.score[square] < inf for square in self._around(head))

    def _around(self, square: int) -> list[int]:
        return [square + jump for jump in self.jumps]

    def _head(self) -> int:
        return int(self.path[self.length - 1])

    def _number(self, square: Square) -> int:
        return (square[0] + FENCE) * self.width + square[1] + FENCE
