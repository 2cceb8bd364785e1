"""Lesson 4: the visit-once bug, and tests that need no answer."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from knightlab.board import UNVISITED, Board, Grid
from knightlab.course.map_cases import board_of, first_jumps, knight_on, starts
from knightlab.course.map_mistakes import MAP_MISTAKES, PAST_THE_END, RUNAWAY, WRAPS
from knightlab.course.sources import changed, unwritten, with_moves
from knightlab.distances import distance_map, jump_map
from knightlab.drawing import Scene
from knightlab.exercises import Exercise, Map, Mistake, Value
from knightlab.exercises.exercise import Arguments
from knightlab.squares import Square

PREDICT_ONCE = Exercise(
    "predict-once",
    title="Be the bug",
    kind="predict",
    difficulty="easy",
    points=1,
    statement="""
        Run `jump_once` in your head, on an empty **3x3** board from `(0, 1)`, with no limit.
        Fill in the grid that it leaves. It tries the moves in this order:
        `(2, 1) (2, -1) (-2, 1) (-2, -1) (1, 2) (1, -2) (-1, 2) (-1, -2)`.
    """,
    starter="""
        buggy_map = [
            [-1, 0, -1],
            [-1, -1, -1],
            [-1, -1, -1],
        ]
    """,
    solution="""
        # The first move goes to (2, 2), and the knight never turns back until the loop is full.
        buggy_map = [
            [5, 0, 3],
            [2, -1, 6],
            [7, 4, 1],
        ]
    """,
    returns=Map(lambda: Scene(Board(3), knight=(0, 1))),
    hints=[
        "Which of the start's two neighbours comes first in the order of the moves?",
        "From there on, each square has only one empty neighbour. Keep counting.",
        "`(2, 2)` gets 1. By the time the start tries `(2, 0)`, that square is taken.",
    ],
    mistakes=[
        Mistake(
            "true-distances",
            "That is the right map, which `jump` would make. `jump_once` never corrects a "
            "number, and follows its first move to the very end.",
            "buggy_map = [[3, 0, 3], [2, -1, 2], [1, 4, 1]]",
        ),
        Mistake(
            "move-order",
            "The right idea, but the other way round. The first move to be tried is `(2, 1)`: "
            "two down and one to the right.",
            "buggy_map = [[3, 0, 5], [6, -1, 2], [1, 4, 7]]",
        ),
    ],
)

_EXPLORE = with_moves('''
def explore(dist, row, col, depth):
    """Write `depth` on (row, col), and go on wherever that is worth it."""
    dist[row][col] = depth
    for down, right in MOVES:
        r, c = row + down, col + right
        if not (0 <= r < len(dist) and 0 <= c < len(dist[0])):
            continue
        if dist[r][c] == -1 or dist[r][c] > depth + 1:
            explore(dist, r, c, depth + 1)
''')

FIX_ONCE = Exercise(
    "fix-once",
    title="The same bug in disguise",
    kind="repair",
    statement="""
        In `explore` it is the caller that does the checking, before it jumps. The code looks
        different from `jump_once`, but it has the same bug. Fix it, so that
        `explore(dist, row, col, 0)` leaves the true distances. (`continue` skips to the next
        turn of the loop.)
    """,
    starter=changed(_EXPLORE, " or dist[r][c] > depth + 1", ""),
    solution=_EXPLORE,
    cases=first_jumps,
    more_cases=lambda: first_jumps(hidden=True),
    returns=Map(knight_on),
    fills=0,
    hints=[
        "Which line decides whether a square is entered? When should it also say yes?",
        "The knight would arrive on `(r, c)` after `depth + 1` moves. Compare that with what "
        "the square holds.",
        "Add `or dist[r][c] > depth + 1` to the test.",
    ],
    mistakes=[RUNAWAY, *MAP_MISTAKES],
    seconds=0.4,
)

WHY_SYMMETRY = Exercise(
    "why-symmetry",
    title="What the mirror can tell",
    kind="explain",
    statement="""
        Solver A's map from `(0, 0)` is symmetric about the main diagonal. Solver B's map from
        `(0, 1)` is not. Both boards are square and have no walls. Does it follow that A is right?
        That B is wrong? Explain.
    """,
    solution="""
Neither follows. Every right map from `(0, 0)` is symmetric, but so are some wrong ones,
such as the visit-once map at limit 4: this test just found no bug. B's start is not on the
diagonal, so the mirror image of one of its paths begins on another square, `(1, 0)`. Even the right
map is lopsided there, and the test does not apply.
""",
    hints=[
        "For A: look at the table again, in the row for limit 4.",
        "For B: fold the board. Where does its 0 land?",
    ],
)

_AUDIT = with_moves('''
def audit(dist, start):
    """Is `dist` the true map of distances from `start`?"""
    rows, cols = len(dist), len(dist[0])
    for row in range(rows):
        for col in range(cols):
            if dist[row][col] == -2:
                continue
            around = []  # the numbers on its neighbours
            for down, right in MOVES:
                r, c = row + down, col + right
                if 0 <= r < rows and 0 <= c < cols and dist[r][c] >= 0:
                    around.append(dist[r][c])
            if (row, col) == start:
                due = 0
            elif around:
                due = min(around) + 1
            else:
                due = -1
            if dist[row][col] != due:
                return False
    return True
''')


def _forgeries(board: Board, start: Square, random: Random) -> Iterator[Grid]:
    """The true map, and maps that are wrong in each of the ways that a test might overlook."""
    m = distance_map(board, start)
    true, farthest = m.grid, m.farthest()
    yield true.tolist()
    yield jump_map(board, start, rule="unvisited").grid.tolist()
    yield distance_map(board, start, limit=max(int(true.max()) - 1, 0)).grid.tolist()
    yield (true + (true >= 0)).tolist()
    yield distance_map(board, random.choice(board.squares())).grid.tolist()
    unreached = [square for square in board.squares() if true[square] == UNVISITED]
    changes = [(farthest, true[farthest] + step) for step in (2, -2, -1) if true[farthest] > 2]
    changes += [(random.choice(board.squares()), random.randrange(6))]
    for square, number in changes + [(square, random.choice([0, 3])) for square in unreached[:1]]:
        forged = true.copy()
        forged[square] = number
        yield forged.tolist()


def _maps_to_audit(hidden: bool = False) -> Iterator[Arguments]:
    if not hidden:  # no 0, nothing but the 0, and a second 0
        yield [[-1]], (0, 0)
        yield from (([[0, -1, -1], [-1, -1, number]], (0, 0)) for number in (-1, 0))
    random = Random(hidden)
    chosen = [(b, start) for b, start in starts(hidden) if b.rows * b.cols > 16 or sum(start) < 2]
    for board, start in chosen:
        if board.rows * board.cols > 8:
            yield from ((grid, start) for grid in _forgeries(board, start, random))


_LAST_TEST = "dist[row][col] != due"

AUDIT = Exercise(
    "audit",
    title="A test that misses no wrong map",
    difficulty="stretch",
    points=3,
    statement="""
        The mirror tests one property of a map, so it misses some wrong maps. Write a test that
        misses none, and still needs no solver. A pass then proves that this one map is right,
        though not that its solver always is.

        `audit(dist, start)` returns `True` if `dist` is the true map from the square
        `start`, a `(row, col)` pair, and `False` if not. There is no limit, and the walls are
        where `dist` says. Look at one square at a time: what must it hold, given its neighbours?
    """,
    starter=unwritten(_AUDIT),
    solution=_AUDIT,
    cases=_maps_to_audit,
    more_cases=lambda: _maps_to_audit(hidden=True),
    returns=Value(lambda dist, start: Scene(board_of(dist), dist, knight=start)),
    hints=[
        "The start must hold 0. Any other square is reached from one of its neighbours. Which?",
        "Collect the numbers on a square's neighbours, leaving out -1 and -2. What if there are "
        "none?",
        "Apart from the start and the walls, a square must hold its smallest neighbour plus 1, "
        "or -1 if no neighbour has a number.",
    ],
    mistakes=[
        replace(WRAPS, example=changed(_AUDIT, "0 <= ", ""), sign=None),
        replace(PAST_THE_END, example=changed(_AUDIT, "r < rows", "r <= rows")),
        Mistake(
            "holes-pass",
            "You check the squares that have a number, but not the empty ones. A -1 is wrong if "
            "one of its neighbours has been reached.",
            changed(_AUDIT, "== -2", "< 0"),
        ),
        Mistake(
            "too-small-passes",
            "You catch a number that is too large, but not one that is too small. Each number "
            "but the start's needs a neighbour that holds exactly one less.",
            [
                changed(_AUDIT, _LAST_TEST, f"{_LAST_TEST} and not 0 <= dist[row][col] < due"),
                changed(_AUDIT, _LAST_TEST, "due >= 0 and not 0 <= dist[row][col] <= due"),
            ],
        ),
        Mistake(
            "any-neighbour-will-do",
            "A neighbour with one less shows that some way is that long, not that none is "
            "shorter. Compare with the smallest neighbour.",
            changed(
                _AUDIT,
                _LAST_TEST,
                f"{_LAST_TEST} and not (due > 0 and dist[row][col] - 1 in around)",
            ),
        ),
        Mistake(
            "test-too-weak",
            "You never reject a true map, but some wrong ones get through. Find a wrong square in "
            "this one. Which rule does it break that you do not test?",
            "def audit(dist, start):\n    return dist[start[0]][start[1]] == 0",
            lambda trial: trial.result is True,
            vague=True,
        ),
    ],
    seconds=0.2,
)

EXERCISES = [PREDICT_ONCE, FIX_ONCE, WHY_SYMMETRY, AUDIT]
