"""Lesson 11: the parts of a game: hints, warnings and winning moves."""

from collections.abc import Iterator

from knightlab.board import Board, Grid
from knightlab.course.map_cases import board_of, starts
from knightlab.course.sources import changed, unwritten, with_neighbours
from knightlab.course.tour_cases import ridden, rides
from knightlab.distances import distance_map
from knightlab.drawing import Scene
from knightlab.exercises import Exercise, Mistake, Squares
from knightlab.exercises.exercise import Arguments
from knightlab.squares import Square
from knightlab.tours import find_tour

_HINTS = with_neighbours('''
def good_moves(dist, here):
    """The moves that lead one step nearer to the square that holds 0."""
    near = neighbours(len(dist), len(dist[0]), here)
    mine = dist[here[0]][here[1]]
    return [(r, c) for r, c in near if 0 <= dist[r][c] < mine]
''')


def _maps(hidden: bool = False) -> Iterator[Arguments]:
    if not hidden:  # on the target, and cut off from it with a move to make
        yield from (([[0, -1, -1], [-1, -1, 1]], here) for here in ((0, 0), (0, 2)))
    for board, target in starts(hidden):
        if board.walls:
            m = distance_map(board, target)
            reached = [square for square in board.squares() if m[square] > 0]
            yield from ((m.grid.tolist(), here) for here in reached[:: 1 + len(reached) // 6])
            cut_off = [square for square in board.squares() if m[square] < 0]
            yield from ((m.grid.tolist(), here) for here in cut_off[:3])


def _on_the_map(dist: Grid, here: Square) -> Scene:
    return Scene(board_of(dist), dist, knight=here)


FIX_HINT = Exercise(
    "fix-hint",
    title="A hint that hurts",
    kind="repair",
    difficulty="easy",
    statement="""
        `dist` is a map of distances from the target, and `good_moves` should list every move that
        keeps the knight on a shortest way. Players say that it sometimes suggests a move that they
        cannot make. Fix it.
    """,
    starter=changed(_HINTS, "0 <= dist", "dist"),
    solution=_HINTS,
    cases=_maps,
    more_cases=lambda: _maps(hidden=True),
    returns=Squares(_on_the_map),
    hints=["Which numbers on a map are not distances?", "A wall holds -2, which is very small."],
    mistakes=[
        Mistake(
            "into-a-wall",
            "A wall still gets through your tests. It holds -2, which looks like a square near "
            "the target.",
            changed(_HINTS, "0 <= dist", "-1 != dist"),
        ),
        Mistake(
            "target-left-out",
            "The target holds 0, and a move onto it is the best move of all.",
            changed(_HINTS, "0 <= dist", "0 < dist"),
        ),
    ],
    seconds=0.1,
)

_CUT_OFF = with_neighbours('''
def cut_off(rows, cols, path):
    """The free squares that the knight can no longer reach."""
    unseen = {(r, c) for r in range(rows) for c in range(cols)} - set(path)

    def explore(here):
        for square in neighbours(rows, cols, here):
            if square in unseen:
                unseen.remove(square)
                explore(square)

    explore(path[-1])
    return sorted(unseen)
''')

CUT_OFF = Exercise(
    "cut-off",
    title="Sound the warning",
    statement="""
        Write `cut_off(rows, cols, path)`. The knight has ridden `path`. Return a list of the free
        squares that it cannot reach any more, in any number of moves over free squares.
    """,
    starter=unwritten(_CUT_OFF),
    solution=_CUT_OFF,
    cases=lambda: [
        (3, 2, [(0, 1)]),
        (3, 3, [(2, 2), (0, 1)]),
        *rides((3, 3), (3, 4), (4, 4), (4, 5), (5, 5), (6, 6)),
    ],
    more_cases=lambda: rides((6, 4), (7, 7), seed=1),
    returns=Squares(ridden),
    hints=[
        "This is Part 1 again, with the squares of `path` as walls.",
        "Put all free squares in a set. Explore from `path[-1]`, and remove each one you reach.",
        "Here visiting once is right, and there is nothing to undo. Return what is left.",
    ],
    mistakes=[
        Mistake(
            "one-move-only",
            "You look only one move ahead. Go on from each square that you reach.",
            changed(_CUT_OFF, "explore(square)", "pass"),
        ),
        Mistake(
            "from-the-start",
            "You explore from the first square of the path. The knight is on the last.",
            changed(_CUT_OFF, "path[-1]", "path[0]"),
        ),
    ],
    seconds=0.1,
)

_WINNING = with_neighbours('''
def winning_moves(rows, cols, path):
    """The moves after which the path can still become a tour."""
    moves = [square for square in neighbours(rows, cols, path[-1]) if square not in path]
    if len(path) == rows * cols - 1:
        return moves
    return [move for move in moves if winning_moves(rows, cols, path + [move])]
''')


def _endgames(*shapes: tuple[int, int]) -> Iterator[Arguments]:
    """Positions with few squares left: along some tours, and along rides that go wrong."""
    for shape in shapes:
        least = max(1, shape[0] * shape[1] - 12)
        for seed in range(2):
            tour = find_tour(Board(*shape), seed=seed)
            yield from ((*shape, list(tour[:length])) for length in range(least, len(tour)))
        yield from rides(shape, least=least)


def _against_the_rule() -> Arguments:
    """To finish after one of its winning moves, the knight must break Warnsdorff's rule."""
    return 4, 6, list(find_tour(Board(4, 6), seed=0))[::-1][:13]


WINNING_MOVES = Exercise(
    "winning-moves",
    title="The perfect hint",
    difficulty="stretch",
    points=3,
    statement="""
        Write `winning_moves(rows, cols, path)`. It returns a list of *all* the next moves after
        which `path` can still become a tour. There are never more than 12 squares left.
    """,
    starter=unwritten(_WINNING),
    solution=_WINNING,
    cases=lambda: [*_endgames((3, 4), (5, 4)), _against_the_rule(), *_endgames((5, 5), (6, 6))],
    more_cases=lambda: _endgames((7, 3), (8, 8)),
    returns=Squares(ridden),
    hints=[
        "With one square left, a move to it wins. When does an earlier move win?",
        "A move wins if there is a winning move after it. `path + [move]` needs no undo.",
    ],
    mistakes=[
        Mistake(
            "no-base-case",
            "You never find a winning move. The move onto the last free square wins, though no "
            "move follows it.",
            changed(_WINNING, "cols - 1", "cols"),
            lambda trial: trial.result == (),
            vague=True,
        ),
        Mistake(
            "first-only",
            "You stop at the first winning move. List them all.",
            changed(_WINNING, "[move])]", "[move])][:1]"),
            lambda trial: len(trial.result) == 1 and trial.result[0] in trial.expected,
            vague=True,
        ),
    ],
    seconds=0.4,
)

WHY_FROM_TARGET = Exercise(
    "why-from-target",
    title="One map for the whole game",
    kind="explain",
    statement="""
        On a shortest-way level, the game makes its map of distances from the **target**, not from
        the start. Why is that more useful for hints? Which fact about the knight's move makes it
        correct?
    """,
    solution="""
The player moves, but the target stays. So one map from the target tells how far every square is
from it, even after a bad move, and a good move is one to a number that is one smaller. A map from
the start would have to be made again after each move. It is correct because a knight can make
every move backwards too: the distance from the target to a square is also the distance from that
square to the target.
""",
    hints=[
        "The player makes a bad move. Which of the two maps still tells you how far the target is?",
        "Would it work for a piece that can only move down the board?",
    ],
)

EXERCISES = [FIX_HINT, CUT_OFF, WHY_FROM_TARGET, WINNING_MOVES]
