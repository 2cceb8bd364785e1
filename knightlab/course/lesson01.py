"""Lesson 1: squares, moves and rings."""

from collections.abc import Iterator
from dataclasses import replace

from knightlab.board import Board, Grid
from knightlab.course.map_cases import board_of, starts
from knightlab.course.map_mistakes import ASSUMES_SQUARE, PAST_THE_END, WRAPS
from knightlab.course.path_mistakes import SQUARES_SWAPPED
from knightlab.course.sources import changed, unwritten, with_moves
from knightlab.distances import distance_map
from knightlab.drawing import Scene
from knightlab.exercises import Exercise, Map, Mistake, Squares, Trial
from knightlab.exercises.boards import is_move, on_board
from knightlab.exercises.exercise import Arguments
from knightlab.exercises.explaining import patterns

PREDICT_RING = Exercise(
    "predict-ring",
    title="Ring 2, with a pencil",
    kind="predict",
    difficulty="easy",
    points=1,
    statement="""
        A knight starts on `(0, 1)` of a **4x4** board. Draw the board on paper, and fill in
        ring 1. Which squares make up ring 2? List them as `(row, col)`, in any order.
    """,
    starter="ring = []  # for example [(0, 0), (3, 2)]",
    solution="""
        # Ring 1 is (1, 3), (2, 0) and (2, 2). Ring 2 is their neighbours, without the start.
        ring = [(0, 3), (1, 0), (1, 2), (2, 1), (3, 0), (3, 2)]
    """,
    returns=Squares(lambda: Scene(Board(4), knight=(0, 1))),
    hints=[
        "Write 0 on the start. Only three of its eight moves stay on the board.",
        "Ring 1 is `(1, 3)`, `(2, 0)` and `(2, 2)`. Now try all eight moves from each of them.",
        "Ring 2 has six squares. The start is not one of them: it already holds 0.",
    ],
    mistakes=[
        Mistake(
            "start-relabelled",
            "Two moves can lead back to the start, but it already holds 0, and keeps it.",
            "ring = [(0, 1), (0, 3), (1, 0), (1, 2), (2, 1), (3, 0), (3, 2)]",
        ),
        Mistake(
            "wrong-ring",
            "That is ring 1, the squares one move away. Go one move further from each.",
            "ring = [(1, 3), (2, 0), (2, 2)]",
        ),
        replace(SQUARES_SWAPPED, example="ring = [(3, 0), (0, 1), (2, 1), (1, 2), (0, 3), (2, 3)]"),
    ],
)

_MOVES = with_moves('''
def moves(n, row, col):
    """The squares that are one move from (row, col), on an n x n board."""
    squares = []
    for down, right in MOVES:
        r, c = row + down, col + right
        if 0 <= r < n and 0 <= c < n:
            squares.append((r, c))
    return squares
''')


def _every_square(*sides: int) -> Iterator[Arguments]:
    return ((n, row, col) for n in sides for row in range(n) for col in range(n))


def _extra(trial: Trial) -> list[tuple[int, int]]:
    return [square for square in trial.result if square not in trial.expected]


def _some_moves_only(trial: Trial) -> bool:
    return set(trial.result) < set(trial.expected)


def _forward_only(trial: Trial) -> bool:
    _, row, col = trial.args
    sides = [
        {(r, c) for r, c in trial.expected if (r - row) * v >= 0 and (c - col) * h >= 0}
        for v in (-1, 0, 1)
        for h in (-1, 0, 1)
    ]
    return _some_moves_only(trial) and set(trial.result) in sides


MOVES = Exercise(
    "moves",
    title="Where can it go?",
    difficulty="easy",
    statement="""
        Write `moves(n, row, col)`. It returns a list of the squares that a knight on
        `(row, col)` can reach in one move, on a board of `n` rows and `n` columns. Any order
        will do. For example, `moves(8, 0, 0)` is `[(2, 1), (1, 2)]`.
    """,
    starter=unwritten(_MOVES),
    solution=_MOVES,
    tools=("knightlab.board.Board.name", "knightlab.board.Board.square"),  # but not its `moves`
    cases=lambda: [*_every_square(3, 1, 2, 4, 5, 8), (12, 11, 9), (12, 7, 8), (100, 98, 50)],
    more_cases=lambda: _every_square(6, 11),
    returns=Squares(lambda n, row, col: Scene(Board(n), knight=(row, col))),
    hints=[
        "Start with an empty list, and loop over the moves: `for down, right in MOVES:`.",
        "A move lands on `(row + down, col + right)`. Keep that square only if it is on the board.",
        "A row `r` is on the board when `0 <= r < n`. So is a column. Return the list at the end.",
    ],
    mistakes=[
        Mistake(
            "always-eight",
            "Your squares are those of an 8x8 board. This one has `n` rows and `n` columns.",
            changed(_MOVES, "< n", "< 8"),
        ),
        Mistake(
            "below-zero",
            "Some of your squares have a negative row or column. The board has four edges: "
            "test that each is at least 0, as well as less than `n`.",
            changed(_MOVES, "0 <= ", ""),
            lambda t: set(t.result) > set(t.expected) and all(min(s) < 0 for s in _extra(t)),
        ),
        Mistake(
            "past-the-end",
            "Rows and columns count from 0, so the last is `n - 1`. Row `n` is off the board.",
            changed(_MOVES, "< n", "<= n"),
            lambda t: (
                set(t.result) > set(t.expected) and all(max(s) == t.args[0] for s in _extra(t))
            ),
        ),
        Mistake(
            "off-the-board",
            "You keep squares that are off the board. Keep one only if its row and its column "
            "are both from 0 to `n - 1`.",
            [
                changed(_MOVES, "0 <= r < n and 0 <= c < n", "True"),
                changed(_MOVES, " and ", " or "),
            ],
            lambda t: (
                set(t.result) > set(t.expected)
                and all(
                    is_move(t.args[1:], s) and not on_board(t.setting.board, s) for s in _extra(t)
                )
            ),
        ),
        Mistake(
            "zero-left-out",
            "You leave out row 0 or column 0, and they are part of the board.",
            changed(_MOVES, "0 <= ", "0 < "),
            lambda t: _some_moves_only(t) and all(0 in s for s in {*t.expected} - {*t.result}),
        ),
        Mistake(
            "returns-early",
            "You return as soon as the first move has been tried. The `return` belongs after "
            "the loop, not inside it.",
            [changed(_MOVES, "    return", " " * depth + "return") for depth in (8, 12)],
            lambda t: (
                not (t.run.error or t.run.stopped)
                and len(t.result or ()) <= 1
                and set(t.result or ()) <= set(t.expected)
            ),
            code=patterns.leaves_a_loop,
        ),
        Mistake(
            "forward-only",
            "Your knight moves only toward one side of the board. It has eight moves: up and "
            "down, left and right.",
            changed(_MOVES, "in MOVES", "in [(1, 2), (2, 1)]"),
            _forward_only,
        ),
        Mistake(
            "moves-for-squares",
            "You return the moves, not the squares on which they land. Add each move to the "
            "knight's row and column.",
            changed(_MOVES, "append((r, c))", "append((down, right))"),
        ),
        replace(SQUARES_SWAPPED, example=changed(_MOVES, "append((r, c))", "append((c, r))")),
    ],
    seconds=0.1,
)

WHY_RINGS = Exercise(
    "why-rings",
    title="Why the rings cannot lie",
    kind="explain",
    statement="""
        A square is in ring 4. A friend says: "Perhaps there is a clever way to it in 3 moves,
        and the rings just missed it." In two or three sentences, explain why there cannot be.
    """,
    solution="""
A way of 3 moves would stand, one move before its end, on a square that can be reached in 2
moves, and so is in ring 2 or an earlier one. We tried *every* move from every such square before
we began ring 4. So our square would already have been given a 3 or less, and a square that has a
number never gets another.
""",
    hints=[
        "Where would the knight stand one move before the end of that clever way?",
        "That square is in ring 2 at the latest. What did we do with all of its neighbours?",
    ],
)

_NEXT_RING = with_moves('''
def next_ring(dist, depth):
    """Write depth + 1 on each empty square that is one move from a square holding depth."""
    rows, cols = len(dist), len(dist[0])
    for row in range(rows):
        for col in range(cols):
            if dist[row][col] == depth:
                for down, right in MOVES:
                    r, c = row + down, col + right
                    if 0 <= r < rows and 0 <= c < cols and dist[r][c] == -1:
                        dist[r][c] = depth + 1
''')


def _half_made_maps(hidden: bool = False) -> Iterator[Arguments]:
    for board, start in starts(hidden):
        last = int(distance_map(board, start).grid.max())
        for depth in sorted({0, min(1, last), last // 2, max(last - 1, 0), last}):
            yield distance_map(board, start, limit=depth).grid.tolist(), depth


def _overwrites(trial: Trial, walls: bool) -> bool:
    """Is the only fault that the next number went on walls, or on numbered squares?"""
    pairs = zip(sum(trial.result, ()), sum(trial.expected, ()), strict=True)
    wrong = [(mine, due) for mine, due in pairs if mine != due]
    return all(mine == trial.args[1] + 1 and (due == -2 or due >= 0) for mine, due in wrong) and (
        all(due == -2 for _, due in wrong) or not walls
    )


def _grid_scene(dist: Grid, depth: int) -> Scene:
    return Scene(board_of(dist), dist)


NEXT_RING = Exercise(
    "next-ring",
    title="Add one ring",
    difficulty="stretch",
    points=3,
    statement="""
        Teach Python one step of the pencil method. The grid `dist` is filled in up to ring
        `depth`. Write `next_ring(dist, depth)`, which writes the next ring into that same grid
        and returns nothing. Leave walls and numbers as they are. The board need not be square.
    """,
    starter=unwritten(_NEXT_RING),
    solution=_NEXT_RING,
    cases=_half_made_maps,
    more_cases=lambda: _half_made_maps(hidden=True),
    returns=Map(_grid_scene),
    fills=0,
    hints=[
        "Two loops, one inside the other, visit every square. Which squares do you move from?",
        "From each square that holds `depth`, try all eight moves, as you did in `moves`.",
        "Write `depth + 1` only if `0 <= r < len(dist)`, `0 <= c < len(dist[0])` and the square "
        "holds -1.",
    ],
    mistakes=[
        replace(ASSUMES_SQUARE, example=changed(_NEXT_RING, "len(dist[0])", "len(dist)")),
        replace(WRAPS, example=changed(_NEXT_RING, "0 <= ", "")),
        replace(PAST_THE_END, example=changed(_NEXT_RING, "r < rows", "r <= rows")),
        Mistake(
            "walls-overwritten",
            "You write on walls. Only -1 is empty; -2 is a wall, and must stay one.",
            changed(_NEXT_RING, "== -1", "< 0"),
            lambda trial: not trial.run.error and _overwrites(trial, walls=True),
        ),
        Mistake(
            "numbers-overwritten",
            "You write on squares that already have a number. They were reached in fewer moves, "
            "so they keep it: write only where you find -1.",
            changed(_NEXT_RING, " and dist[r][c] == -1", ""),
            lambda trial: not trial.run.error and _overwrites(trial, walls=False),
        ),
        Mistake(
            "runs-ahead",
            "You also move on from squares that you have only just filled. Move only from those "
            "that hold exactly `depth`.",
            changed(_NEXT_RING, "== depth", ">= depth"),
        ),
    ],
    seconds=0.1,
)

EXERCISES = [PREDICT_RING, MOVES, WHY_RINGS, NEXT_RING]
