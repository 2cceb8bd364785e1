"""Lesson 8: try, go deeper, undo."""

from knightlab.board import Board
from knightlab.course.sources import changed, changed_all, unwritten, with_neighbours
from knightlab.course.tour_cases import every_start, first_flaw, knight_at, leaps_from_a_dead_end
from knightlab.drawing import Scene
from knightlab.exercises import Exercise, Mistake, Path, Trial, Value
from knightlab.exercises.explaining import patterns
from knightlab.translation import _, ngettext

PREDICT_PLACEMENTS = Exercise(
    "predict-placements",
    title="A search with a pencil",
    kind="predict",
    difficulty="easy",
    points=1,
    statement="""
        On paper, run the backtracking search on a **3x3** board from `(0, 0)`, until it has tried
        everything. How many placements does it make? The start counts as one.
    """,
    starter="placements = ...",
    solution="""
        # The eight outer squares form a ring. The knight goes round it one way (7 placements),
        # undoes them all, and goes round the other way (7 more).
        placements = 1 + 7 + 7
    """,
    returns=Value(lambda: Scene(Board(3), knight=(0, 0))),
    hints=[
        "The centre is out of reach. From every other square there are exactly two moves.",
        "After the first dead end, how far back is the nearest move that has not been tried?",
    ],
    mistakes=[
        Mistake(
            "first-dead-end",
            "That is the count at the first dead end. The search undoes its moves, and goes on.",
            ["placements = 8", "placements = 7"],
        ),
        Mistake(
            "start-miscounted",
            "Very close. The start is placed exactly once, and is never undone.",
            ["placements = 14", "placements = 16"],
        ),
    ],
)

_TRY_EVERY_MOVE = """for square in neighbours(rows, cols, path[-1]):
            if square not in path:
                path.append(square)
                explore()
                path.pop()"""
_ALL_TOURS = with_neighbours(f'''
def all_tours(rows, cols, start):
    """A list of all the tours from start."""
    path, found = [start], []

    def explore():
        if len(path) == rows * cols:
            found.append(path.copy())
        {_TRY_EVERY_MOVE}

    explore()
    return found
''')


def _judge_tours(trial: Trial) -> str | None:
    for path in trial.result:
        if isinstance(path, str):
            return _(
                "Your list holds `{item}`. To call a method, put brackets after its name."
            ).format(item=path)
        if path not in trial.expected:
            return _("Your list holds `{squares}`, which is not a tour from {start}.").format(
                squares=list(path), start=trial.args[2]
            )
    if sorted(trial.result) != sorted(trial.expected):
        return ngettext(
            "You list {count:,} tour, of {total}.",
            "You list {count:,} tours, of {total}.",
            len(trial.result),
        ).format(count=len(trial.result), total=len(trial.expected))
    return None


FIX_COPY = Exercise(
    "fix-copy",
    title="The vanishing tours",
    kind="repair",
    statement="This search finds every tour, and yet what it returns is useless. Fix it.",
    starter=changed(_ALL_TOURS, "path.copy()", "path"),
    solution=_ALL_TOURS,
    cases=every_start((1, 1), (3, 3), (3, 4)),
    more_cases=every_start((4, 3)),
    returns=Value(knight_at),
    judge=_judge_tours,
    hints=[
        "Print `path` at the moment when it is stored, and print `found` at the end.",
        "How many different lists of squares does this function ever make?",
        "Store `path.copy()`.",
    ],
    mistakes=[
        Mistake(
            "live-board",
            "You store the very list that the search goes on changing. Its undos empty it again.",
            changed(_ALL_TOURS, "found.append(path.copy())", "kept = path; found.append(kept)"),
        ),
        Mistake(
            "missing-undo",
            "Without the undo, a dead end stays in the path while the next move is tried. "
            "Keep the undo, and look at what gets stored.",
            changed(_ALL_TOURS, "path.pop()", "pass"),
            lambda t: (
                any(leaps_from_a_dead_end(t.setting.board, t.args[2], p) for p in t.result) or None
            ),
        ),
    ],
    seconds=0.1,
)

_BASE_CASE = "return path[-1] == end"
_DEEPER = """if explore():
                    return True"""
_TOUR_TO = with_neighbours(f'''
def tour_to(rows, cols, start, end):
    """A tour from start to end, or None if there is none."""
    path = [start]

    def explore():
        if len(path) == rows * cols:
            {_BASE_CASE}
        for square in neighbours(rows, cols, path[-1]):
            if square not in path:
                path.append(square)
                {_DEEPER}
                path.pop()
        return False

    return path if explore() else None
''')
_GAPS = {
    _BASE_CASE: "...  # 1. return True if the path ends on the right square, or else False",
    "path.append(square)": "...  # 2. try the move",
    _DEEPER: "...  # 3. go deeper; if that call returns True, return True and stop",
    "path.pop()": "...  # 4. undo the move",
}


def _judge_tour_to(trial: Trial) -> str | None:
    start, end = trial.args[2:]
    if trial.result is None:
        return _("It returned `None`, but there is such a tour.") if trial.expected else None
    if flaw := first_flaw(trial.setting.board, start, trial.result):
        return flaw.words
    if len(trial.result) < (size := len(trial.setting.board.squares())):
        return ngettext(
            "Your list holds {count:,} square, and a tour has {size}.",
            "Your list holds {count:,} squares, and a tour has {size}.",
            len(trial.result),
        ).format(count=len(trial.result), size=size)
    if trial.result[-1] != end:
        return _("Your tour ends on {last}, and should end on {end}.").format(
            last=trial.result[-1], end=end
        )
    return None


TOUR_TO = Exercise(
    "tour-to",
    title="Fill the four gaps",
    statement="""
        `tour_to` should return a tour from `start` that ends on `end`, or `None` if there is none.
        Its inner function `explore` returns `True` as soon as `path` is such a tour. Write code in
        place of each `...`. Gap 3 needs two lines.
    """,
    starter=changed_all(_TOUR_TO, _GAPS),
    solution=_TOUR_TO,
    cases=[
        (3, 3, (0, 0), (1, 2)),
        *((*case, end) for end in ((1, 0), (2, 3), (1, 3)) for case in every_start((3, 4))),
    ],
    more_cases=[(*case, end) for end in ((0, 1), (3, 0)) for case in every_start((4, 3))],
    returns=Path(lambda rows, cols, start, end: Scene(Board(rows, cols), knight=start, target=end)),
    judge=_judge_tour_to,
    hints=[
        "The last square of the path is `path[-1]`. A move is `append`, and its undo is `pop`.",
        "`explore()` gives `True` or `False`. Only `True` may end the loop.",
        "Gap 3 is `if explore():`, and under it `return True`.",
    ],
    mistakes=[
        Mistake(
            "any-end",
            "You accept every full path. A tour that ends on another square is a dead end too.",
            changed(_TOUR_TO, _BASE_CASE, "return True"),
        ),
        Mistake(
            "missing-undo",
            "A move that failed stays in the path, so the next move does not get a fair try.",
            changed(_TOUR_TO, "path.pop()", "pass"),
        ),
    ],
    seconds=0.1,
)

_COUNT_RIDES = with_neighbours('''
def count_rides(rows, cols, start, moves):
    """How many paths of so many moves stand on no square twice?"""
    visited = {start}

    def explore(here, left):
        if left == 0:
            return 1
        total = 0
        for square in neighbours(rows, cols, here):
            if square not in visited:
                visited.add(square)
                total += explore(square, left - 1)
                visited.remove(square)
        return total

    return explore(start, moves)
''')

COUNT_RIDES = Exercise(
    "count-rides",
    title="Count the rides",
    statement="""
        Write `count_rides(rows, cols, start, moves)`. It returns the number of paths from `start`
        that take exactly `moves` moves and stand on no square twice. With 0 moves there is one.
    """,
    starter=unwritten(_COUNT_RIDES),
    solution=_COUNT_RIDES,
    cases=[
        *((1, 1, (0, 0), moves) for moves in (0, 1)),
        (2, 3, (0, 0), 2),
        *(
            (*case, moves)
            for case in ((3, 3, (0, 0)), (3, 4, (1, 0)), (4, 3, (2, 1)), (5, 5, (2, 2)))
            for moves in range(6)
        ),
    ],
    more_cases=[(*case, moves) for case in every_start((3, 4)) for moves in (7, 11, 12)],
    returns=Value(knight_at),
    hints=[
        "Write a helper, `explore(here, left)`, that returns a count. With no moves left it is 1.",
        "Otherwise add up the counts of the free neighbours. Keep the visited squares in a set.",
        "For each neighbour: add it to the set, call `explore`, and remove it again.",
    ],
    mistakes=[
        Mistake(
            "missing-undo",
            "A square stays visited after the call that tried it, so later paths cannot use it.",
            changed(_COUNT_RIDES, "visited.remove(square)", "pass"),
        ),
        Mistake(
            "start-unmarked",
            "Your paths may come back to the start. It is visited from the beginning.",
            changed(_COUNT_RIDES, "{start}", "set()"),
        ),
        Mistake(
            "repeated-square",
            "You count paths that stand on a square twice.",
            changed_all(
                _COUNT_RIDES,
                {"add(square)": "copy()", "remove(square)": "copy()", "{start}": "set()"},
            ),
        ),
    ],
    seconds=0.8,
)

_LONGEST = with_neighbours(f'''
def longest_ride(rows, cols, start):
    """A longest path from start that stands on no square twice."""
    path, best = [start], []

    def explore():
        nonlocal best
        if len(path) > len(best):
            best = path.copy()
        {_TRY_EVERY_MOVE}

    explore()
    return best
''')


def _judge_longest(trial: Trial) -> str | None:
    if flaw := first_flaw(trial.setting.board, trial.args[2], trial.result or ()):
        return flaw.words
    if len(trial.result) < len(trial.expected):
        return ngettext(
            "Yours has {count:,} square; {most} is possible.",
            "Yours has {count:,} squares; {most} is possible.",
            len(trial.result),
        ).format(count=len(trial.result), most=len(trial.expected))
    return None


LONGEST_RIDE = Exercise(
    "longest-ride",
    title="As far as it goes",
    difficulty="stretch",
    points=3,
    statement="""
        4x4 has no tour, but how near can you get? Write `longest_ride(rows, cols, start)`. It
        returns a longest path from `start` that stands on no square twice, as a list of squares.
    """,
    starter=unwritten(_LONGEST),
    solution=_LONGEST,
    cases=[
        *every_start((1, 1), (2, 3), (3, 3), (3, 4)),
        (4, 3, (1, 0)),
        (3, 5, (1, 2)),
        (4, 4, (0, 0)),
    ],
    more_cases=[*every_start((5, 2), (4, 3)), (4, 4, (1, 2))],
    returns=Path(knight_at),
    judge=_judge_longest,
    hints=[
        "Search as `all_tours` does, and keep the best path that you have seen so far.",
        "Each time `path` is longer than the best, keep a copy of it.",
        "To assign to `best` in an inner function, begin it with `nonlocal best`.",
    ],
    mistakes=[
        Mistake(
            "live-board",
            "Only the start is left. Did you keep the path itself, which the undos empty again? "
            "Keep a copy.",
            changed(_LONGEST, "path.copy()", "path"),
            lambda t: t.result in ((), (t.args[2],)),
            code=patterns.undoes,
            vague=True,
        ),
        Mistake(
            "missing-undo",
            "Your path leaps away from a dead end, which should have been taken off it first.",
            changed(_LONGEST, "path.pop()", "pass"),
            lambda t: leaps_from_a_dead_end(t.setting.board, t.args[2], t.result),
        ),
    ],
    seconds=0.4,
)

WHY_UNDO = Exercise(
    "why-undo",
    title="When to undo",
    kind="explain",
    statement="""
        The search `finish` of lesson 8 calls `path.pop()` after a call that returns `False`, but
        not after one that returns `True`. What would go wrong if it never popped? And if it
        popped in both cases?
    """,
    solution="""
With no pop, a move that failed stays in the path. Its square still counts as visited, and the
next move is added after the dead end, so the list is no longer a knight's path. With a pop in
both cases, the search still finds a tour and returns `True`. But each call removes its move on
the way up, so only the start is left in the list, and the tour is lost.
""",
    hints=[
        "After a call has failed, what must `path` hold for the next move to get a fair try?",
        "When the deepest call returns `True`, where is the tour kept?",
    ],
)

EXERCISES = [PREDICT_PLACEMENTS, FIX_COPY, TOUR_TO, COUNT_RIDES, WHY_UNDO, LONGEST_RIDE]
