"""Lesson 10: bending a path, remembering, and probing."""

from knightlab.board import Board
from knightlab.course.sources import changed, changed_all, unwritten, with_neighbours
from knightlab.course.tour_cases import every_start, knight_at, ridden, rides
from knightlab.drawing import Scene
from knightlab.exercises import Exercise, Mistake, Squares, Value

PREDICT_PROBES = Exercise(
    "predict-probes",
    title="Four probes",
    kind="predict",
    difficulty="easy",
    points=1,
    statement="""
        You send four probes. Three get stuck. The fourth finishes a tour: it chose among 2 moves,
        then 3, then 4, and after that it never had a choice. What is your estimate of the number
        of tours?
    """,
    starter="estimate = ...",
    solution="estimate = (0 + 0 + 0 + 2 * 3 * 4) / 4",
    hints=["What does each of the four probes guess?", "The estimate is the average of all four."],
    mistakes=[
        Mistake(
            "failures-dropped",
            "That is the lucky probe's guess alone. The others guess 0, and count in the average.",
            "estimate = 24",
        ),
        Mistake(
            "choices-added",
            "Choices multiply: each of the 2 first moves stands for 3 second ones.",
            ["estimate = 9", "estimate = 9 / 4"],
        ),
    ],
)

_NEW_ENDS = with_neighbours('''
def new_ends(rows, cols, path):
    """The squares on which the path can be made to end by one bend."""
    near = neighbours(rows, cols, path[-1])
    return [path[pivot + 1] for pivot in range(len(path) - 2) if path[pivot] in near]
''')

NEW_ENDS = Exercise(
    "new-ends",
    title="Where can it bend to?",
    statement="""
        Write `new_ends(rows, cols, path)`. It returns a list of the squares, other than the
        present end, on which one bend can make `path` end.
    """,
    starter=unwritten(_NEW_ENDS),
    solution=_NEW_ENDS,
    cases=lambda: [
        (4, 3, [(3, 2), (2, 0), (0, 1), (2, 2), (3, 0), (1, 1)]),
        *rides((3, 4), (4, 4), (5, 5), (4, 6), (6, 6)),
    ],
    more_cases=lambda: rides((7, 4), (8, 8), seed=1),
    returns=Squares(ridden),
    hints=[
        "A pivot is a square of the path that is one move from its last square.",
        "After the bend, the path ends on the square that used to come right after the pivot.",
    ],
    mistakes=[
        Mistake(
            "pivots",
            "Those are the pivots. The new end is the square that came just after a pivot.",
            [changed_all(_NEW_ENDS, {"pivot + 1": "pivot", "- 2": end}) for end in ("- 1", "- 2")],
        ),
        Mistake(
            "same-end",
            "The last square but one is a pivot too, but bending there changes nothing.",
            changed(_NEW_ENDS, "- 2", "- 1"),
        ),
    ],
    seconds=0.1,
)

_REMEMBER = with_neighbours('''
def number_of_tours(rows, cols, start):
    """How many tours begin on start?"""
    known = {}

    def ways(here, visited):
        if len(visited) == rows * cols:
            return 1
        key = (here, visited)
        if key not in known:
            moves = [s for s in neighbours(rows, cols, here) if s not in visited]
            known[key] = sum(ways(move, visited | {move}) for move in moves)
        return known[key]

    return ways(start, frozenset([start]))
''')

FIX_MEMORY = Exercise(
    "fix-memory",
    title="A false memory",
    kind="repair",
    statement="This counter remembers its answers, and is quick. It is also wrong. Fix it.",
    starter=changed(_REMEMBER, "(here, visited)\n", "(here, len(visited))\n"),
    solution=_REMEMBER,
    cases=every_start((1, 1), (3, 3), (3, 4), (4, 3)),
    more_cases=[(4, 4, (0, 0)), (3, 5, (1, 1))],
    returns=Value(knight_at),
    hints=[
        "Two positions may share a key only if they are sure to have the same answer.",
        "The future depends on *which* squares are visited, and not only on how many.",
    ],
    mistakes=[
        Mistake(
            "forgets-the-knight",
            "The same squares can be visited with the knight in another place. The key needs both.",
            changed(_REMEMBER, "(here, visited)\n", "visited\n"),
        ),
        Mistake(
            "forgets-the-squares",
            "What the knight can still do depends on the visited squares. The key needs them.",
            changed(_REMEMBER, "(here, visited)\n", "here\n"),
        ),
    ],
    seconds=0.4,
)

_CLOSED = with_neighbours('''
def count_closed(rows, cols, walls):
    """How many closed tours are there, wherever they start and whichever way they go?"""
    free = {(r, c) for r in range(rows) for c in range(cols)} - set(walls)
    start = min(free)

    def ways(here, left):
        near = neighbours(rows, cols, here)
        if not left:
            return 1 if start in near else 0
        return sum(ways(square, left - {square}) for square in near if square in left)

    return ways(start, free - {start}) // 2
''')

COUNT_CLOSED = Exercise(
    "count-closed",
    title="Each round trip once",
    difficulty="stretch",
    points=3,
    statement="""
        Write `count_closed(rows, cols, walls)`, the number of closed tours of a small board whose
        `walls` are a list of squares. A round trip counts once, wherever you enter it and
        whichever way you ride it.
    """,
    starter=unwritten(_CLOSED),
    solution=_CLOSED,
    cases=[
        (3, 3, [(1, 1)]),
        (3, 3, []),
        (3, 4, []),
        (4, 4, [(0, 0), (0, 3), (3, 0), (3, 3)]),
        (4, 4, [(0, 0), (0, 3)]),
        (3, 5, [(1, 2)]),
        (5, 3, [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (3, 1)]),
        (4, 5, [(0, 0), (0, 4), (3, 0), (3, 4)]),
    ],
    more_cases=[(4, 4, []), (5, 3, [(2, 1)]), (5, 4, [(0, 0), (4, 0), (0, 3), (4, 3)])],
    returns=Value(lambda rows, cols, walls: Scene(Board(rows, cols, walls))),
    hints=[
        "A closed tour passes through every free square, so you may fix any one as the start.",
        "Count the tours from there that end one move from it. How often is each round trip met?",
    ],
    mistakes=[
        Mistake(
            "both-ways",
            "Your count is twice too large: you meet each round trip once in each direction.",
            changed(_CLOSED, " // 2", ""),
        ),
        Mistake(
            "every-start",
            "You count each round trip again from each of its squares. Fix one start.",
            [changed(_CLOSED, " // 2", f" * len(free){half}") for half in ("", " // 2")],
        ),
    ],
    seconds=2,
)

WHY_REMEMBER = Exercise(
    "why-remember",
    title="What to remember",
    kind="explain",
    statement="""
        To count tours, we remember one answer for each pair of the knight's square and the set of
        free squares. Why is the knight's square alone not enough? And why would it be useless to
        remember an answer for each whole path?
    """,
    solution="""
Two rides can stand on the same square with different squares still free. They have different ways
to finish, so the answer for one would be wrong for the other. The whole path would give right
answers, but the search never meets the same path twice, so no answer would ever be used again.
The key must hold all that decides the future, and no more.
""",
    hints=[
        "Two rides stand on the same square. Must they have the same number of ways to finish?",
        "A remembered answer saves work only when its key comes up again.",
    ],
)

EXERCISES = [PREDICT_PROBES, NEW_ENDS, FIX_MEMORY, WHY_REMEMBER, COUNT_CLOSED]
