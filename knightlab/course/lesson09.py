"""Lesson 9: Warnsdorff's rule, and a whole solver."""

from collections.abc import Callable
from dataclasses import replace

from knightlab.board import Board
from knightlab.course.sources import changed, unwritten, with_neighbours
from knightlab.course.tour_cases import first_flaw, leaps_from_a_dead_end, ridden, rides
from knightlab.drawing import Scene
from knightlab.exercises import Exercise, Mistake, Path, Squares, Trial
from knightlab.exercises.exercise import Arguments
from knightlab.squares import Square
from knightlab.translation import _, ngettext

_BEST = with_neighbours('''
def best_moves(rows, cols, path):
    """The moves that Warnsdorff's rule allows after this path."""
    counts = {}
    for square in neighbours(rows, cols, path[-1]):
        if square not in path:
            counts[square] = len([s for s in neighbours(rows, cols, square) if s not in path])
    return [square for square in counts if counts[square] == min(counts.values())]
''')

FIX_RULE = Exercise(
    "fix-rule",
    title="A rule with no memory",
    kind="repair",
    difficulty="easy",
    statement="This should list the moves that tie for the fewest free squares onward. Fix it.",
    starter=changed(
        _BEST,
        "[s for s in neighbours(rows, cols, square) if s not in path]",
        "neighbours(rows, cols, square)",
    ),
    solution=_BEST,
    cases=lambda: rides((3, 4), (4, 4), (5, 5), (5, 4), (6, 6), (8, 8)),
    more_cases=lambda: rides((4, 7), (7, 7), seed=1),
    returns=Squares(ridden),
    hints=[
        "Work out the counts by hand for the case that the check shows.",
        "A square that is in `path` is not a way onward. Leave those out before you count.",
    ],
    mistakes=[
        Mistake(
            "counts-visited",
            "Your counts still take in squares that the knight has been on. Each square onward "
            "must be tested against all of `path`.",
            changed(_BEST, "if s not in path", "if s != path[-1]"),
        ),
        Mistake(
            "most-onward",
            "You pick the most squares onward. The rule picks the fewest.",
            changed(_BEST, "min(", "max("),
        ),
    ],
    seconds=0.1,
)

_TOUR = with_neighbours('''
def tour(n, start):
    """A tour of the n x n board from start, or None if there is none."""
    if n % 2 == 1 and (start[0] + start[1]) % 2 == 1:
        return None
    path, visited = [start], {start}

    def free(square):
        return [s for s in neighbours(n, n, square) if s not in visited]

    def explore():
        if len(path) == n * n:
            return True
        counts = {square: len(free(square)) for square in free(path[-1])}
        for square in counts:
            if counts[square] == min(counts.values()):
                path.append(square)
                visited.add(square)
                if explore():
                    return True
                visited.remove(square)
                path.pop()
        return False

    return path if explore() else None
''')
_UNDO = "visited.remove(square)\n                path.pop()"
_GREEDY = changed(_TOUR, _UNDO, "return False")


def _judge_tour(trial: Trial) -> str | None:
    (n, start), path = trial.args, trial.result
    if path is None:
        return trial.expected and _("It returned `None`, but there is a tour from {start}.").format(
            start=start
        )
    if flaw := first_flaw(trial.setting.board, start, path):
        fault = flaw.words
    elif len(path) < n * n:
        fault = ngettext(
            "Your list holds {held} of the {count} square.",
            "Your list holds {held} of the {count} squares.",
            n * n,
        ).format(held=len(path), count=n * n)
    else:
        return None
    no_tour = _("There is no tour from here: return `None`.")
    return fault if trial.expected else f"{fault} {no_tour}"


def _symptom(trial: Trial) -> str | None:
    """The name of the mistake that one wrong result points to."""
    (n, start), path = trial.args, trial.result
    if trial.run.stopped == "time":
        return "colours-first" if n % 2 == sum(start) % 2 == 1 else "too-many-tries"
    if trial.run.stopped or trial.run.error:
        return None
    if path is None:
        return "gives-up"
    if path in ((), (start,)):
        return "live-board" if trial.expected and n > 1 else None
    if leaps_from_a_dead_end(trial.setting.board, start, path):
        return "missing-undo"
    if flaw := first_flaw(trial.setting.board, start, path):
        return {"repeat": "repeated-square", "start": "start-missing"}.get(
            flaw.kind, "illegal-move"
        )
    return "stuck"


def _shows(name: str) -> Callable[[Trial], bool | None]:
    return lambda trial: _symptom(trial) == name or None


def _rules_out_even_boards(trial: Trial) -> bool | None:
    n, start = trial.args
    if trial.run.stopped or trial.result is not None or n % 2 or not sum(start) % 2:
        return False
    return start == (0, 1) or None


def _named(name: str, message: str, *examples: str) -> Mistake:
    return Mistake(name, message, examples, _shows(name), vague=True)


# One answer may show several symptoms. The graver come first.
_TOUR_MISTAKES = [
    _named(
        "illegal-move",
        "A step of your list is not a knight's move on this board. Check your list of moves, and "
        "all four edges: in Python, index -1 is not an error, but the other end of the list.",
        changed(_TOUR, "(-1, -2)]", "(-1, -1)]"),
        changed(_TOUR, "0 <= r < rows", "-1 <= r < rows"),
    ),
    _named(
        "missing-undo",
        "Your list leaps away from a dead end. When a move fails, undo all of it: take the square "
        "off the path, and mark it as free again.",
        changed(_TOUR, _UNDO, "pass"),
        changed(_TOUR, _UNDO, "visited.remove(square)"),
    ),
    _named(
        "repeated-square",
        "Your knight stands on a square twice. Is every square marked as visited, the start too? "
        "And what does your code do when no move is left?",
        changed(_TOUR, "{start}", "set()"),
    ),
    _named(
        "live-board",
        "The tour has vanished from your list. If you keep the list that the search works on, "
        "the undos empty it again. Keep a copy, or stop undoing once a tour is found.",
        changed(
            changed(_TOUR, "if explore():\n                    return True", "found = explore()"),
            _UNDO,
            f"{_UNDO}\n                if found:\n                    return True",
        ),
    ),
    _named(
        "start-missing",
        "The list must begin with the start, and go on in the order of the moves.",
        changed(_TOUR, "return path if", "return path[1:] if"),
    ),
    _named(
        "stuck",
        "Your knight got stuck, and you return its path so far. Undo the move and try the next "
        "tie. Return `None` only when every tie has failed.",
        changed(_GREEDY, "path if explore() else None", "path if explore() else path"),
    ),
    Mistake(
        "colours-on-even",
        "You rule out the dark starts of an even board. Only an odd board has more squares of one "
        "colour, so the colours rule out a start only when `n` is odd.",
        changed(_TOUR, "if n % 2 == 1 and ", "if "),
        _rules_out_even_boards,
    ),
    _named(
        "gives-up",
        "You say that there is no tour, and there is one. Unless a test rules this start out "
        "wrongly, the search gives up too soon: at a dead end, free the square again, go back, "
        "and try the other ties.",
        _GREEDY,
        changed(_TOUR, _UNDO, "path.pop()"),
    ),
    _named(
        "colours-first",
        "No tour starts on this square, and a search takes far too long to find that out. "
        "The colours of lesson 7 tell you at once.",
    ),
    _named(
        "too-many-tries",
        "Trying every move takes too long, even with the best ones first: after an early slip, the "
        "search has countless hopeless endings to go through. Try only the moves that tie for the "
        "fewest squares onward, and a slip is soon undone.",
    ),
]


def _starts(*sides: int) -> list[Arguments]:
    return [(n, start) for n in sides for start in Board(n).squares()]


def _setting(n: int, start: Square = (0, 0)) -> Scene:
    return Scene(Board(n), knight=start)


TOUR = Exercise(
    "tour",
    title="Your own solver",
    difficulty="hard",
    points=4,
    statement="""
        Write `tour(n, start)`. It returns a tour of the `n` x `n` board from `start`, as a list
        of squares, or `None` if there is none. It is tried from every start, from 1x1 to 8x8.
        First rule out starts by their colour. Then follow Warnsdorff's rule, and backtrack over
        its ties **only**. Trying the other moves too is too slow for the check.
    """,
    starter=unwritten(_TOUR),
    solution=_TOUR,
    cases=lambda: _starts(*range(1, 9)),
    returns=Path(_setting),
    judge=_judge_tour,
    hints=[
        "When `n` is odd and `row + col` is odd, return `None` before any search.",
        "Keep a list `path`. Write `explore()`, which returns `True` once the path is a tour.",
        "For each move that ties for the fewest: append it, and return `True` if `explore()` "
        "does. If not, pop it. After the loop, return `False`.",
    ],
    mistakes=_TOUR_MISTAKES,
    seconds=0.4,
)

_BIG = with_neighbours('''
def big_tour(n):
    """A tour of the n x n board from (0, 0)."""
    path, visited = [(0, 0)], {(0, 0)}
    middle = (n - 1) / 2

    def free(square):
        return [s for s in neighbours(n, n, square) if s not in visited]

    def rank(square):
        """Fewest squares onward first. Among those, the farthest from the centre."""
        return len(free(square)), -((square[0] - middle) ** 2 + (square[1] - middle) ** 2)

    while free(path[-1]):
        path.append(min(free(path[-1]), key=rank))
        visited.add(path[-1])
    return path
''')


def _judge_big(trial: Trial) -> str | None:
    from_the_corner = replace(trial.case, args=(*trial.args, (0, 0)))
    return _judge_tour(replace(trial, case=from_the_corner))


BIG_TOUR = Exercise(
    "big-tour",
    title="Deeper than recursion goes",
    difficulty="stretch",
    points=3,
    statement="""
        Write `big_tour(n)`, which returns a tour of the `n` x `n` board from `(0, 0)`. It is tried
        on sizes from 8 to 41. That is too deep for recursion, so use a loop, and choose your
        tie-break well.
    """,
    starter=unwritten(_BIG),
    solution=_BIG,
    cases=[(8,), (12,), (20,), (32,), (41,)],
    more_cases=[(16,), (36,)],
    returns=Path(_setting),
    judge=_judge_big,
    hints=[
        "With Roth's tie-break, these boards need no undo at all.",
        "Keep the visited squares in a set: `in` is slow on a long list.",
        "Tuples compare by their first part first. Take the `min` by (count, minus the distance).",
    ],
    mistakes=[
        Mistake(
            "too-deep",
            "One call for each square is more than Python allows here. Use a `while` loop.",
            changed(_TOUR, "def tour(n, start)", "def big_tour(n, start=(0, 0))"),
            lambda trial: trial.run.stopped == "recursion",
        ),
        Mistake(
            "stuck",
            "Your knight gets stuck. Among the ties, take the square farthest from the centre.",
            changed(_BIG, ", -((", ", +(("),
            lambda t: (
                not first_flaw(t.setting.board, (0, 0), t.result)
                and set(t.setting.board.moves(t.result[-1])) <= set(t.result)
            ),
            vague=True,
        ),
    ],
    seconds=2,
)

WHY_FEWEST = Exercise(
    "why-fewest",
    title="Why the fewest?",
    kind="explain",
    statement="""
        A friend says: "I would move to the square with the **most** free squares onward, to keep
        my options open." Why does that work badly? And when Warnsdorff's rule gets stuck, what do
        you know about tours from that start?
    """,
    solution="""
Every square must be visited in the end. The friend's knight uses up the middle first, and those
squares are the only ways into the corners and edges, which are then cut off. Warnsdorff's rule
visits a square with few ways in while it still can. If the rule gets stuck, you know only that
this one ride failed. It tried one path of very many, so a tour may still exist.
""",
    hints=[
        "A corner has only two ways in. Are those two squares near the edge, or near the middle?",
        "How many different paths does a greedy ride try?",
    ],
)

EXERCISES = [FIX_RULE, WHY_FEWEST, TOUR, BIG_TOUR]
