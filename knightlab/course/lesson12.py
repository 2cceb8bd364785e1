"""Lesson 12: A*, and guesses that are safe."""

from collections.abc import Iterator
from itertools import product
from math import ceil
from random import Random

from knightlab.board import Board
from knightlab.course.path_faults import why_no_answer
from knightlab.course.sources import changed, changed_all, unwritten, with_moves
from knightlab.drawing import Scene
from knightlab.exercises import Exercise, Mistake, Path, Trial
from knightlab.exercises.exercise import Arguments
from knightlab.exercises.explaining import patterns
from knightlab.squares import Square
from knightlab.translation import _, ngettext

PREDICT_GUESS = Exercise(
    "predict-guess",
    title="Be the guess",
    kind="predict",
    difficulty="easy",
    points=1,
    statement="""
        What does `safe_guess` give for a gap of 9 rows and 0 columns? For 7 and 7? For 6 and 0?
        Work it out on paper.
    """,
    starter="guesses = []  # three numbers, like [2, 7, 3]",
    solution="guesses = [5, 6, 4]",
    hints=[
        "Take the largest of `a / 2`, `b / 2` and `(a + b) / 3`, and round it up.",
        "The guess must be even if `a + b` is even, and odd if it is odd. If it is not, add 1.",
    ],
    mistakes=[
        Mistake(
            "rows-plus-columns",
            "Those are rows plus columns, the guess that is too high. One move covers three.",
            "guesses = [9, 14, 6]",
        ),
        Mistake(
            "colours-forgotten",
            "You have left out the colours. Can that many moves end on the target's colour?",
            "guesses = [5, 5, 3]",
        ),
        Mistake(
            "rounded-down",
            "Round up. Part of a move is still one more move.",
            ["guesses = [4, 4, 3]", "guesses = [5, 4, 4]"],
        ),
    ],
    seconds=0.1,
)

_WITH_GUESS = "from heapq import heappop, heappush\n\n" + with_moves('''
def guess(here, target):
    """A safe guess of the moves that are left."""
    a, b = abs(here[0] - target[0]), abs(here[1] - target[1])
    return max(a / 2, b / 2, (a + b) / 3)
''')

_ROUTE = f'''{_WITH_GUESS}


def route(n, start, target, walls):
    """A shortest path on an n x n board, with both ends; None if there is no path."""
    done = set(walls)
    heap = [(0, [start])]  # a path's place in the order, and the path
    while heap:
        _, path = heappop(heap)
        row, col = here = path[-1]
        if here == target:
            return path
        if here not in done:
            done.add(here)
            for down, right in MOVES:
                there = (row + down, col + right)
                if 0 <= there[0] < n and 0 <= there[1] < n and there not in done:
                    made, left = len(path), guess(there, target)
                    heappush(heap, (made + left, path + [there]))
    return None
'''


# On most boards a wrong order finds a shortest path all the same. On these, one wall shows it up.
_NEAR_MISSES = [
    (9, (8, 7), (0, 2), [(3, 3)]),
    (12, (1, 3), (8, 11), [(6, 10)]),
    (10, (5, 1), (7, 9), [(6, 7)]),
    (10, (6, 0), (1, 7), [(3, 3)]),
    (10, (2, 1), (9, 6), [(7, 5)]),
    (12, (0, 5), (9, 11), [(3, 8)]),
]
# And these show up a guess that is a little too high.
_HIGH_GUESSES = [
    (5, (3, 0), (0, 0), []),
    (11, (1, 10), (6, 0), []),
    (12, (2, 10), (11, 1), []),
    (14, (5, 12), (0, 1), [(1, 3), (4, 10)]),
]


def _journeys(hidden: bool = False) -> Iterator[Arguments]:
    random = Random(hidden)
    if not hidden:
        yield from [(3, (0, 0), target, []) for target in ((0, 0), (1, 2), (2, 2), (1, 1))]
    for n in (4, 5, 6, 7, 8, 10):
        for walls in (0, 0, 0, n, n, 2 * n, 2 * n):
            start, target, *others = random.sample(Board(n).squares(), 2 + walls)
            yield n, start, target, sorted(others)
    yield from _NEAR_MISSES[hidden::2]
    if not hidden:
        yield from _HIGH_GUESSES


def _journey_scene(n: int, start: Square, target: Square, walls: list[Square]) -> Scene:
    return Scene(Board(n, walls=walls), knight=start, target=target)


def _judge_route(trial: Trial) -> str | None:
    path, best = trial.result, trial.expected
    if (fault := why_no_answer(trial)) or path is None or len(path) == len(best):
        return fault
    return ngettext(
        "Your path has {count} move, but there is one with {fewest}.",
        "Your path has {count} moves, but there is one with {fewest}.",
        len(path) - 1,
    ).format(count=len(path) - 1, fewest=len(best) - 1)


FIX_ORDER = Exercise(
    "fix-order",
    title="Too greedy",
    kind="repair",
    difficulty="easy",
    statement="""
        This search keeps whole paths in its heap. Its guess is safe, yet some of its paths are
        too long. Fix one line.
    """,
    starter=changed(_ROUTE, "made + left", "left"),
    solution=_ROUTE,
    cases=_journeys,
    more_cases=lambda: _journeys(hidden=True),
    returns=Path(_journey_scene),
    judge=_judge_route,
    hints=[
        "What decides which path leaves the heap next?",
        "Two paths end equally near the target. One has 2 moves, and one has 6. Which is better?",
    ],
    mistakes=[
        Mistake(
            "longest-first",
            "The moves made count against a path, and so do the moves left. Add them.",
            changed(_ROUTE, "made + left", "left - made"),
        )
    ],
    seconds=0.1,
)

_ZEBRA = '''
def zebra_guess(a, b):
    """A safe guess of a zebra's moves, across a gap of `a` rows and `b` columns."""
    for_rows = a / 3
    for_columns = b / 3
    for_both = (a + b) / 5
    return max(for_rows, for_columns, for_both)
'''


def _zebra_moves(a: int, b: int) -> int:
    """The fewest moves of a zebra on a board with no edges."""
    leaps = [(r, c) for r, c in product((-3, -2, 2, 3), repeat=2) if abs(r) != abs(c)]
    ring, moves = {(0, 0)}, 0
    while (a, b) not in ring:
        ring, moves = {(r + down, c + right) for r, c in ring for down, right in leaps}, moves + 1
    return moves


def _judge_zebra(trial: Trial) -> str | None:
    guess = trial.result
    if type(guess) not in (int, float):
        return _("A guess must be a number.")
    if not guess >= trial.expected - 1e-9:
        return _(
            "Your guess, {guess:.3g}, is safe, but too low to help. One of the limits is higher."
        ).format(guess=guess)
    if guess > ceil(trial.expected) and guess > (moves := _zebra_moves(*trial.args)):
        return ngettext(
            "Your guess, {guess:.3g}, is too high: the zebra gets there in {count} move.",
            "Your guess, {guess:.3g}, is too high: the zebra gets there in {count} moves.",
            moves,
        ).format(guess=guess, count=moves)
    return None


ZEBRA_GUESS = Exercise(
    "zebra-guess",
    title="A guess for a zebra",
    statement="""
        A **zebra** jumps 3 squares one way and 2 the other. Replace each `...` with the fewest
        moves that it could need: to cross `a` rows, to cross `b` columns, and to cross `a + b`
        in all. Make each as high as is safe. Fractions are fine.
    """,
    starter=changed_all(_ZEBRA, {"a / 3": "...", "b / 3": "...", "(a + b) / 5": "..."}),
    solution=_ZEBRA,
    cases=[
        *[(0, 0), (3, 2), (2, 3), (6, 0), (0, 6), (5, 5), (9, 2), (1, 12), (10, 10), (7, 1)],
        *[(1, 7), (5, 6), (4, 0), (0, 4)],  # these show up rounding
    ],
    more_cases=[(12, 0), (2, 15), (15, 15), (9, 6), (4, 4), (1, 0)],
    judge=_judge_zebra,
    hints=[
        "At most how many rows does one move cover? So how many moves do `a` rows need?",
        "One move covers 3 + 2 rows and columns together.",
    ],
    mistakes=[
        Mistake(
            "knights-guess",
            "That is the knight's guess. A zebra jumps farther, so it may need fewer moves.",
            changed_all(_ZEBRA, {"/ 3": "/ 2", "/ 5": "/ 3"}),
        ),
        Mistake(
            "rounded-down",
            "Your guess is rounded down, which throws some of it away. `/` keeps the fraction.",
            changed(_ZEBRA, "/", "//"),
        ),
    ],
    seconds=0.1,
)

WHY_SAFE = Exercise(
    "why-safe",
    title="Too low, too high",
    kind="explain",
    statement="""
        A guess that is too low costs time. A guess that is too high can cost the right answer.
        Explain both. What does A\\* become if every guess is 0?
    """,
    solution="""
A low guess makes bad squares look good, so they are opened for nothing. But a square on a shortest
path never has a total above the true length, so it always leaves the heap before the target can
leave by a longer path. A high guess can make that square look worse than a longer path. It is then
still waiting when the target leaves, and the search stops too early. With every guess 0, the heap
is ordered by the moves made alone: that is Dijkstra's algorithm, which goes ring by ring.
""",
    hints=[
        "Think of one square on the shortest path, waiting in the heap. What is its total?",
        "The search stops when the target leaves. Could that square still be waiting then?",
    ],
)

_FAR = f'''{_WITH_GUESS}


def far_moves(start, target, walls):
    """The fewest moves from `start` to `target`, on a board with no edges."""
    dist = {{start: 0}}
    heap = [(guess(start, target), start)]
    while heap:
        _, here = heappop(heap)
        if here == target:
            return dist[here]
        for down, right in MOVES:
            there = (here[0] + down, here[1] + right)
            if there not in walls and (there not in dist or dist[here] + 1 < dist[there]):
                dist[there] = dist[here] + 1
                heappush(heap, (dist[there] + guess(there, target), there))
'''


# Only a long way shows up an order, or a guess, that is nearly right. The last two are detours:
# one begins by going away from the target, and one goes far round a barrier.
_TRAPS = [
    ((0, 0), (-8, 13), {(-1, 2)}),
    ((0, 0), (-24, -45), {(-23, -43)}),
    ((0, 0), (-50, 21), {(-2, 1)}),
    ((0, 0), (8, -7), {(-2, -1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)}),
    ((0, 0), (3, 0), set(product((1, 2), range(-8, 9)))),
]


def _far_journeys(hidden: bool = False) -> Iterator[Arguments]:
    random = Random(hidden)
    if not hidden:
        yield from [((0, 0), target, set()) for target in ((0, 0), (2, 1), (1, 1), (0, -1), (2, 2))]
        yield (0, 0), (4, 2), {(2, 1)}
        # On these two, the first way that A* finds to some square is not the shortest.
        yield (0, 0), (-2, -4), {(-3, -2), (-2, -1), (-1, -2), (1, -3), (1, -2), (2, 1)}
        yield (0, 0), (7, -4), {(2, -1), (3, -6), (3, -1), (5, -3), (6, -6), (6, -2)}
    near = list(product(range(-5, 6), repeat=2))
    for walls in (0, 0, 5, 10, 15, 20, 25, 30) * 3:
        start, target, *others = random.sample(near, 2 + walls)
        yield start, target, set(others)
    if not hidden:
        yield from _TRAPS
    yield ((7, 3), (-193, 403), {(-192, 401)}) if hidden else ((0, 0), (400, 200), {(398, 199)})


FAR_MOVES = Exercise(
    "far-moves",
    title="A board with no edges",
    difficulty="stretch",
    points=4,
    statement="""
        Write A\\* yourself. Return the fewest moves from `start` to `target`. The board has no
        edges, so rows and columns may be negative. `walls` is a set of squares, and there is
        always a way. Speed matters: one target is 200 moves away, too far for a plain queue.
    """,
    starter=unwritten(_FAR),
    solution=_FAR,
    cases=_far_journeys,
    more_cases=lambda: _far_journeys(hidden=True),
    hints=[
        "No grid is large enough. Keep the moves made in a dictionary: `dist = {start: 0}`.",
        "Push pairs: `(dist[there] + guess(there, target), there)`.",
        "As in Dijkstra's algorithm, a square joins again if you find a shorter way to it.",
        "Return `dist[target]` when the target *leaves* the heap.",
    ],
    mistakes=[
        Mistake(
            "walls-ignored",
            "Your knight lands on walls. Skip a square that is in `walls`.",
            changed(_FAR, "there not in walls and ", ""),
        ),
        Mistake(
            "first-way-kept",
            "You keep the first way that you find to a square. That is right with a queue, but A* "
            "may find a shorter way later. Ask whether this way is shorter than the known one.",
            changed(_FAR, " or dist[here] + 1 < dist[there]", ""),
            code=lambda tree: patterns.adds_to_a_call(tree, "guess"),
        ),
        Mistake(
            "guess-too-high",
            "Your numbers are those of a guess that is too high, rows plus columns. Use `guess`.",
            changed(_FAR, "max(a / 2, b / 2, (a + b) / 3)", "a + b"),
        ),
        Mistake(
            "guess-alone",
            "Your heap is ordered by the guess alone, so the search forgets how far a path has "
            "already come. Order it by the moves made plus the guess.",
            changed(_FAR, "dist[there] + guess", "guess"),
            code=lambda tree: not patterns.adds_to_a_call(tree, "guess"),
        ),
    ],
    seconds=0.4,
)

EXERCISES = [PREDICT_GUESS, FIX_ORDER, ZEBRA_GUESS, WHY_SAFE, FAR_MOVES]
