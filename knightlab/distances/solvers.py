"""The front door to the solvers: check the arguments, run one, and wrap up its result."""

from collections import Counter
from math import inf

import numpy as np

from knightlab.board import MOVES, Board, require_board
from knightlab.distances import wavefront
from knightlab.distances.guarded import MAX_SQUARES_ONE_BY_ONE, at_most
from knightlab.distances.maps import MAX_DEPTH, DistanceMap
from knightlab.distances.recursive import NOWHERE, RULES, jump_and_remember
from knightlab.errors import BadInput, whole_number
from knightlab.squares import SquareLike
from knightlab.translation import _

MAX_CALLS = 2_500_000
MAX_SQUARES_COUNTED = 1_000_000


def distance_map(board: Board, start: SquareLike, limit: int | None = None) -> DistanceMap:
    """The fewest moves from `start` to every square, or to those within `limit` moves."""
    first, limit = require_board(board).free_square(start), _limit(limit)
    grid = wavefront.distances(board, first, inf if limit is None else limit)
    return DistanceMap(board, first, limit, grid)


def jump_map(
    board: Board, start: SquareLike, limit: int | None = None, rule: str = "shorter"
) -> DistanceMap:
    """The map that the recursive solver makes. `rule` says when it enters a square again.

    "shorter": when it has found a shorter way there. "not_longer": after an equally short one
    too. "unvisited": never, which is the bug of lesson 4.
    """
    first, limit = at_most(MAX_SQUARES_ONE_BY_ONE, board).free_square(start), _limit(limit)
    if not isinstance(rule, str) or rule not in RULES:
        raise BadInput(
            _("There is no rule {rule!r}. Choose from {choices}.").format(
                rule=rule, choices=", ".join(map(repr, RULES))
            )
        )
    calls, may_enter = 1, RULES[rule]

    def metered(known: int, depth: int) -> bool:
        """Each square that is entered makes eight calls, so the rule can keep count."""
        nonlocal calls
        if not may_enter(known, depth):
            return False
        calls += len(MOVES)
        if depth > MAX_DEPTH:
            raise RecursionError
        if calls > MAX_CALLS:
            cause = _(
                "On this {rows}x{cols} board the recursive solver needs more than {most:,} calls."
            )
            raise _too_much(board, cause)
        return True

    dist = board.new_grid()
    prev_row, prev_col = ([[NOWHERE] * board.cols for _row in dist] for _grid in range(2))
    try:
        jump_and_remember(dist, prev_row, prev_col, first, inf if limit is None else limit, metered)
    except RecursionError:
        raise _too_much(
            board,
            _(
                "On this {rows}x{cols} board the recursive solver needs more calls inside one "
                "another than Python allows."
            ),
        ) from None
    grid = np.array(dist, dtype=np.int32)
    return DistanceMap(board, first, limit, grid, calls, _notes=(prev_row, prev_col))


def count_shortest_paths(board: Board, start: SquareLike, target: SquareLike) -> int:
    """How many different paths lead from `start` to `target` in the fewest moves; 0 if none."""
    last = at_most(MAX_SQUARES_COUNTED, board).free_square(target)
    m = distance_map(board, start)
    dist = m.grid.tolist()
    ways = Counter({last: 1})  # for each square at one distance, the ways on to the target
    for depth in reversed(range(m[last])):
        farther, ways = ways, Counter()
        for square, count in farther.items():
            for row, col in board.moves(square):
                if dist[row][col] == depth:
                    ways[row, col] += count
    return ways[m.start]


def _limit(limit: int | None) -> int | None:
    return None if limit in (None, inf) else whole_number(limit, "limit")


def _too_much(board: Board, cause: str) -> BadInput:
    fix = _("Give it a small limit, or use kl.distance_map, which needs no recursion.")
    return BadInput(f"{cause.format(rows=board.rows, cols=board.cols, most=MAX_CALLS)} {fix}")
