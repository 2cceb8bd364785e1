"""Lesson 7: what a tour is, and what the colours say about it."""

from collections.abc import Iterator
from itertools import product

from knightlab.board import Board
from knightlab.course.map_cases import starts
from knightlab.course.sources import changed, unwritten
from knightlab.course.tour_cases import first_flaw
from knightlab.drawing import Scene
from knightlab.exercises import Exercise, Mistake, Squares, Trial, Value
from knightlab.exercises.boards import on_board
from knightlab.exercises.exercise import Arguments
from knightlab.squares import Square
from knightlab.tours import find_tour
from knightlab.translation import _

_PREDICT = "ends = [(r, c) for r in range(3) for c in range(4) if (r + c) % 2 == 1]"

PREDICT_ENDS = Exercise(
    "predict-ends",
    title="Where might it end?",
    kind="predict",
    difficulty="easy",
    points=1,
    statement="""
        A tour of a board with **3 rows and 4 columns** starts on `(0, 0)`. List every square on
        which the colours allow it to end.
    """,
    starter="ends = []  # for example [(0, 0), (2, 3)]",
    solution=f"# Twelve squares take eleven moves, so the colour has changed.\n{_PREDICT}",
    returns=Squares(lambda: Scene(Board(3, 4), knight=(0, 0))),
    hints=[
        "How many moves does it take to stand on twelve squares?",
        "After an odd number of moves the knight is on the other colour: `row + col` is odd.",
    ],
    mistakes=[
        Mistake(
            "squares-for-moves",
            "These have the colour of the start. Twelve squares take only eleven moves.",
            [changed(_PREDICT, "== 1", "== 0"), changed(_PREDICT, "== 1", "== 0 and r + c")],
        ),
    ],
)

_IS_TOUR = '''
def is_tour(rows, cols, path):
    """Is this list of squares a tour of the board?"""
    squares = [(r, c) for r in range(rows) for c in range(cols)]
    if sorted(path) != squares:
        return False
    for (r1, c1), (r2, c2) in zip(path, path[1:]):
        if abs(r1 - r2) * abs(c1 - c2) != 2:
            return False
    return True
'''


def _near_tours(*shapes: tuple[int, int]) -> Iterator[Arguments]:
    """Tours, and lists that are spoilt in just one way."""
    for shape in shapes:
        for seed in range(2):
            tour = list(find_tour(Board(*shape), seed=seed))
            yield from ((*shape, path) for path in (tour, tour[:-1], [*tour[:-1], tour[-3]]))
            yield *shape, [*tour, tour[-2]]
            for down, right in ((1, 0), (-1, 0)) if seed else ((0, 1), (0, -1)):
                yield *shape, [(row + down, col + right) for row, col in tour]
            for cut in (1, len(tour) // 2, len(tour) - 1):
                yield *shape, tour[cut:] + tour[:cut]


def _lists_to_referee() -> Iterator[Arguments]:
    """Besides near tours: lists cut short, with one odd step, or for the board on its side."""
    yield from ((1, 1, [(0, 0)]), (1, 1, []), (1, 2, [(0, 0)]))
    tour = list(find_tour(Board(3, 4), (1, 0), (1, 3)))
    for path in (tour[6:] + tour[:6], *(tour[:cut] + tour[cut:][::-1] for cut in range(2, 11))):
        yield 3, 4, path
        yield 4, 3, [(col, row) for row, col in path]
    yield from (*_near_tours((3, 4)), (4, 3, tour), *_near_tours((5, 5)))


def _list_on_board(rows: int, cols: int, path: list[Square]) -> Scene:
    board = Board(rows, cols)
    labels = {square: str(n) for n, square in enumerate(path, start=1) if on_board(board, square)}
    return Scene(board, labels=labels)


def _judge_referee(trial: Trial) -> str | None:
    """A wrong yes is told which square decides it."""
    fault, path = " ".join(map(str, Value().compare(trial))), trial.args[2]
    if not fault or trial.expected:
        return fault or None
    if path and (flaw := first_flaw(trial.setting.board, path[0], path)):
        return f"{fault} {flaw.words}"
    missing = [square for square in trial.setting.board.squares() if square not in path]
    return f"{fault} " + _("The list lacks {square}.").format(square=missing[0])


IS_TOUR = Exercise(
    "is-tour",
    title="Be the referee",
    statement="""
        Write `is_tour(rows, cols, path)`. It returns `True` if the list `path` holds every square
        of the board exactly once, each a knight's move from the one before. Otherwise it returns
        `False`.
    """,
    starter=unwritten(_IS_TOUR),
    solution=_IS_TOUR,
    cases=_lists_to_referee,
    more_cases=lambda: _near_tours((7, 3), (8, 8)),
    returns=Value(_list_on_board),
    judge=_judge_referee,
    hints=[
        "There are two things to test: the squares, and the steps between them.",
        "Make the list of all squares, row by row. `sorted(path)` must be equal to it.",
        "A step is a knight's move when the row changes by 1 and the column by 2, or the reverse.",
    ],
    mistakes=[
        Mistake(
            "length-only",
            "The right length is not enough: a list can hold one square twice and miss another.",
            [
                changed(_IS_TOUR, "sorted(path) != squares", test)
                for test in (
                    "len(path) != rows * cols",
                    "len(path) != rows * cols or not set(path) <= set(squares)",
                )
            ],
        ),
        Mistake(
            "off-the-board",
            "You accept a list with squares that are not on the board.",
            changed(
                _IS_TOUR,
                "sorted(path) != squares",
                "not len(path) == len(set(path)) == rows * cols",
            ),
        ),
        Mistake(
            "three-apart",
            "Three squares in a straight line add up to 3 too, and that is no knight's move.",
            changed(_IS_TOUR, "* abs(c1 - c2) != 2", "+ abs(c1 - c2) != 3"),
        ),
        Mistake(
            "returns-early",
            "You say `True` once the first step is good. Every step must be tested before you can "
            "say so.",
            changed(_IS_TOUR, "    return True", "        return True\n    return True"),
        ),
    ],
    seconds=0.1,
)

_ALLOW = '''
def colours_allow(n, start, end):
    """Do the colours allow a tour of n x n between two different squares?"""
    start_is_light = (start[0] + start[1]) % 2 == 0
    end_is_light = (end[0] + end[1]) % 2 == 0
    if n % 2 == 1:
        return start_is_light and end_is_light
    return start_is_light != end_is_light
'''
_ODD = "    if n % 2 == 1:\n        return start_is_light and end_is_light\n"


def _pairs(*sides: int) -> Iterator[Arguments]:
    near = [(0, 0), (0, 1), (1, 1), (1, 0)]
    return ((n, a, (n - 1 - r, c)) for n, a, (r, c) in product(sides, near, near))


FIX_COLOURS = Exercise(
    "fix-colours",
    title="Right on half of the boards",
    kind="repair",
    difficulty="easy",
    statement="This colour test is right on 8x8. Fix it, so that it is right for every `n`.",
    starter=changed(_ALLOW, _ODD, ""),
    solution=_ALLOW,
    cases=lambda: [*_pairs(4, 5, 6, 7, 8), (9, (4, 2), (0, 8))],
    more_cases=lambda: _pairs(11, 20),
    returns=Value(lambda n, start, end: Scene(Board(n), knight=start, target=end)),
    hints=[
        "Count the light and the dark squares of 5x5.",
        "When `n` is odd, there is one light square more, so both ends must be light.",
    ],
    mistakes=[
        Mistake(
            "either-colour",
            "On an odd board, being alike is not enough. Two dark ends would need more dark "
            "squares than light ones, and there are fewer.",
            changed(_ALLOW, "light and end", "light == end"),
        ),
        Mistake(
            "one-end-only",
            "On an odd board, both ends must be light.",
            [
                changed(_ALLOW, "light and end", "light or end"),
                changed(_ALLOW, " and end_is_light", ""),
            ],
        ),
    ],
    seconds=0.1,
)

_STARTS = '''
def possible_starts(rows, cols, walls):
    """The free squares on which the colours allow a tour to start."""
    free = [(r, c) for r in range(rows) for c in range(cols) if (r, c) not in walls]
    light = [(r, c) for r, c in free if (r + c) % 2 == 0]
    dark = [(r, c) for r, c in free if (r + c) % 2 == 1]
    if len(light) == len(dark):
        return free
    if abs(len(light) - len(dark)) > 1:
        return []
    return light if len(light) > len(dark) else dark
'''


def _walled(hidden: bool = False) -> list[Arguments]:
    boards = dict.fromkeys(board for board, _ in starts(hidden))
    return [(board.rows, board.cols, sorted(board.walls)) for board in boards]


POSSIBLE_STARTS = Exercise(
    "possible-starts",
    title="Colours among walls",
    difficulty="stretch",
    points=3,
    statement="""
        Walls change the count of each colour. Write `possible_starts(rows, cols, walls)`, where
        `walls` is a list of squares. It returns a list of the free squares on which the colours
        allow a tour to start. Sometimes that list is empty.
    """,
    starter=unwritten(_STARTS),
    solution=_STARTS,
    cases=_walled,
    more_cases=lambda: _walled(hidden=True),
    returns=Squares(lambda rows, cols, walls: Scene(Board(rows, cols, walls))),
    hints=[
        "Make a list of the free light squares, and one of the free dark squares.",
        "The colours take turns. What if the lists are equally long? One apart? Two apart?",
        "Equal: any square. One apart: the squares of the longer list. Otherwise: none.",
    ],
    mistakes=[
        Mistake(
            "always-light",
            "Walls can make dark the commoner colour, and then a tour must start on dark.",
            [
                changed(_STARTS, "light if len(light) > len(dark) else dark", other)
                for other in ("light", "light if len(light) > len(dark) else []")
            ],
        ),
        Mistake(
            "any-surplus",
            "Colours that take turns can differ by one at most. Beyond that, no start will do.",
            changed(_STARTS, "> 1", "> 999"),
        ),
    ],
    seconds=0.1,
)

WHY_COLOURS = Exercise(
    "why-colours",
    title="No, and maybe",
    kind="explain",
    statement="""
        Ada walls off a8 and h1 on a chessboard, and says: "There is no tour now. I did not need
        to search." Ben says: "4x4 has eight squares of each colour, so it has a tour." Who has a
        proof? Explain what is right or wrong in each argument.
    """,
    solution="""
Only Ada has a proof. a8 and h1 are both light, so 30 light and 32 dark squares are left. Every
move changes colour, so in any path the two counts differ by at most one. Ben uses the test
backwards. Every tour passes it, but a board that passes may have no tour for another reason. In
fact 4x4 has none.
""",
    hints=[
        "Which colour are a8 and h1? How many squares of each colour are left?",
        "Is the colour test necessary, or sufficient? Which of the two does Ben need?",
    ],
)

EXERCISES = [PREDICT_ENDS, FIX_COLOURS, IS_TOUR, WHY_COLOURS, POSSIBLE_STARTS]
