"""Lesson 5: the way back."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from knightlab.board import Board, Grid
from knightlab.course.map_cases import board_of, starts
from knightlab.course.map_mistakes import PAST_THE_END, WRAPS
from knightlab.course.path_mistakes import BACKWARDS, MISSING_END, PATH_MISTAKES
from knightlab.course.sources import changed, unwritten, with_moves
from knightlab.distances import distance_map
from knightlab.drawing import Scene
from knightlab.exercises import Exercise, Mistake, Path, Recursive, Trial, Value, Without
from knightlab.exercises.exercise import Arguments
from knightlab.exercises.explaining import patterns
from knightlab.squares import Square

PREDICT_BAD_STEP = Exercise(
    "predict-bad-step",
    title="Follow the bug",
    kind="predict",
    difficulty="easy",
    points=1,
    statement="""
        These are the notes of a **4x4** board, for a knight that started on `(0, 1)`. Each is
        `prev_row, prev_col`. Which are the first **four** squares that `bad_search` reports for
        the target `(3, 2)`? The target itself is the first.

        | | col 0 | col 1 | col 2 | col 3 |
        |---|:-:|:-:|:-:|:-:|
        | **row 0** | 1, 2 | -1, -1 | 1, 0 | 2, 2 |
        | **row 1** | 2, 2 | 0, 3 | 2, 0 | 0, 1 |
        | **row 2** | 0, 1 | 1, 3 | 0, 1 | 1, 1 |
        | **row 3** | 2, 2 | 1, 0 | 2, 0 | 1, 2 |
    """,
    starter="first_four = []  # begin with (3, 2)",
    solution="""
        # The row comes from this square's note; the column from the note in the new row.
        first_four = [(3, 2), (2, 1), (1, 3), (0, 2)]
    """,
    returns=Path(lambda: Scene(Board(4), knight=(0, 1), target=(3, 2))),
    hints=[
        "Take the two statements one at a time. After the first, what are `row` and `col`?",
        "The row becomes 2 while the column is still 2. So whose note gives the new column?",
        "The second square is `(2, 1)`: the row from the note on `(3, 2)`, and the column from "
        "the note on `(2, 2)`.",
    ],
    mistakes=[
        Mistake(
            "follows-the-notes",
            "That is where the notes really lead. `bad_search` has already changed `row` when "
            "it looks up the column, so it reads that from another square's note.",
            "first_four = [(3, 2), (2, 0), (0, 1)]",
            lambda trial: trial.result[:2] == ((3, 2), (2, 0)),
        ),
        Mistake(
            "missing-end",
            "The target itself is reported first, before any note is read.",
            "first_four = [(2, 1), (1, 3), (0, 2), (1, 0)]",
            lambda trial: trial.result[:3] == trial.expected[1:],
        ),
    ],
)

_WALK_BACK = '''
def walk_back(prev_row, prev_col, row, col):
    """The squares from the target, (row, col), back to the start."""
    path = []
    while row != -1:
        path.append((row, col))
        row, col = prev_row[row][col], prev_col[row][col]
    return path
'''
_BOTH_AT_ONCE = "row, col = prev_row[row][col], prev_col[row][col]"
_ROW_FIRST = "row = prev_row[row][col]\n        col = prev_col[row][col]"


def _targets(hidden: bool, each: int) -> Iterator[tuple[Board, Square, Square]]:
    """A few squares in reach of each start, from the farthest to the start itself."""
    # From (0, 2), the walk of `fix-path` goes astray but ends: its check need not wait for a loop.
    for board, start in dict.fromkeys([(Board(3), (0, 2))] * (not hidden) + starts(hidden)):
        m = distance_map(board, start)
        reached = sorted((s for s in board.squares() if m[s] >= 0), key=m.__getitem__)
        if min(board.rows, board.cols) > 2 or board.rows * board.cols > 9:
            chosen = [*reached[:: -1 - len(reached) // each], start]
            yield from ((board, start, target) for target in dict.fromkeys(chosen))


def _notes(hidden: bool = False) -> Iterator[Arguments]:
    for board, start, target in _targets(hidden, each=3):
        m = distance_map(board, start)
        yield m.prev_row, m.prev_col, *target


def _notes_scene(prev_row: Grid, prev_col: Grid, row: int, col: int) -> Scene:
    start = (row, col)
    while prev_row[start[0]][start[1]] != -1:
        start = prev_row[start[0]][start[1]], prev_col[start[0]][start[1]]
    return Scene(Board(len(prev_row), len(prev_row[0])), knight=start, target=(row, col))


def _clobbered_walk(trial: Trial, row_first: bool) -> Iterator[Square]:
    prev_row, prev_col, row, col = trial.args
    while True:
        yield row, col
        if row_first:
            row = prev_row[row][col]
            col = prev_col[row][col]
        else:
            col = prev_col[row][col]
            row = prev_row[row][col]


def _clobbers(trial: Trial, row_first: bool) -> bool | None:
    """Does it follow that walk, wherever it chose to stop or was stopped?"""
    if trial.result is None:
        return None
    walk = list(islice(_clobbered_walk(trial, row_first), len(trial.result)))
    if list(trial.result) not in (walk, walk[::-1]):
        return False
    return walk != [*trial.expected, (-1, -1)][: len(walk)] or None


_CLOBBERED_ROW = Mistake(
    "clobbered-row",
    "`row` is overwritten before the column is looked up, so the column comes from the wrong "
    "square's note. Both lookups need the old row.",
    sign=lambda trial: _clobbers(trial, row_first=True),
    code=patterns.reads_what_it_just_set,
)
_CLOBBERED_COLUMN = Mistake(
    "clobbered-column",
    "Changing the order only moves the bug: now `col` is overwritten before the row is looked "
    "up. Both lookups need the old square.",
    sign=lambda trial: _clobbers(trial, row_first=False),
    code=patterns.reads_what_it_just_set,
)

FIX_PATH = Exercise(
    "fix-path",
    title="Fix the walk",
    kind="repair",
    difficulty="easy",
    statement="""
        `walk_back` should return the list of squares from the target, `(row, col)`, back to the
        start, with both ends. It has the bug of lesson 5. Fix it.
    """,
    starter=changed(_WALK_BACK, _BOTH_AT_ONCE, _ROW_FIRST),
    solution=_WALK_BACK,
    cases=_notes,
    more_cases=lambda: _notes(hidden=True),
    returns=Path(_notes_scene),
    hints=[
        "Which square's note does the second lookup read?",
        "Both lookups must use the row and the column as they were before the step.",
        "Keep the old row in a temporary, or assign both at once: `row, col = ..., ...`.",
    ],
    mistakes=[*PATH_MISTAKES, _CLOBBERED_ROW, _CLOBBERED_COLUMN],
    seconds=0.1,
)

_PATH_TO = '''
def path_to(prev_row, prev_col, row, col):
    """The squares from the start to the target, (row, col)."""
    if row == -1:
        return []
    before = path_to(prev_row, prev_col, prev_row[row][col], prev_col[row][col])
    return before + [(row, col)]
'''

FORWARDS = Exercise(
    "forwards",
    title="Forwards, by recursion",
    statement="""
        Write `path_to(prev_row, prev_col, row, col)`. It returns the list of squares from the
        start **to** the target, with both ends. The path
        to a square is the path to the square before it, and then one more.
    """,
    starter=unwritten(_PATH_TO),
    solution=_PATH_TO,
    rules=[Recursive(), Without("for", "while", "reversed", ".reverse")],
    cases=_notes,
    more_cases=lambda: _notes(hidden=True),
    returns=Path(_notes_scene),
    hints=[
        "The base case: the start's note is `(-1, -1)`. What is the path to nowhere?",
        "Trust the recursive call to return the whole path to the square in the note.",
        "Return that path `+ [(row, col)]`.",
    ],
    mistakes=[
        replace(
            BACKWARDS, example=changed(_PATH_TO, "before + [(row, col)]", "[(row, col)] + before")
        ),
        replace(MISSING_END, example=changed(_PATH_TO, "row == -1", "prev_row[row][col] == -1")),
        *PATH_MISTAKES[2:],
        _CLOBBERED_ROW,
        Mistake(
            "append-returns-none",
            "Somewhere `None` stands in for a list. `append` changes a list but returns `None`, "
            "and so does a bare `return`. Make sure that every call returns a list.",
            changed(_PATH_TO, "return []", "return"),
            lambda t: (
                t.result is None
                if t.run.ended_well
                else t.run.raised in ("TypeError", "AttributeError")
            ),
            code=patterns.may_return_none,
        ),
    ],
    seconds=0.1,
)

WHY_TUPLE = Exercise(
    "why-tuple",
    title="One line or two",
    kind="explain",
    statement="""
        Why does `row, col = prev_row[row][col], prev_col[row][col]` work, when the same two
        assignments on two lines do not? Would it help to swap the two lines?
    """,
    solution="""
Python works out the whole right side before it assigns anything, so both lookups use the old `row`
and the old `col`. On two lines, the first assignment is over before the second lookup begins, and
that lookup reads the note of a different square. Swapping the lines does not help: then `col` is
overwritten first, and it is the row that comes from the wrong note.
""",
    hints=[
        "In each version, what does `row` hold at the moment when `prev_col` is read?",
        "Each lookup needs both the old row and the old column.",
    ],
)

_COUNT_PATHS = with_moves('''
def count_paths(dist, row, col):
    """How many shortest paths lead from the start of the map to (row, col)."""
    if dist[row][col] < 0:
        return 0
    if dist[row][col] == 0:
        return 1
    paths = 0
    for down, right in MOVES:
        r, c = row + down, col + right
        if 0 <= r < len(dist) and 0 <= c < len(dist[0]) and dist[r][c] == dist[row][col] - 1:
            paths += count_paths(dist, r, c)
    return paths
''')


def _finished_maps(hidden: bool = False) -> Iterator[Arguments]:
    for board, start, target in _targets(hidden, each=2):
        m = distance_map(board, start)
        yield m.grid.tolist(), *target
        if target == start:
            unreached = (square for square in board.squares() if m[square] < 0)
            yield from ((m.grid.tolist(), *square) for square in islice(unreached, 1))


COUNT_PATHS = Exercise(
    "count-paths",
    title="All the shortest paths",
    difficulty="stretch",
    points=3,
    statement="""
        The notes keep one shortest path, but the map knows them all. `dist` is a finished map.
        Write `count_paths(dist, row, col)`, which returns how many different shortest paths lead
        from the start to `(row, col)`. That is 1 for the start itself, and 0 for a square that
        holds -1. On 8x8, from corner to corner, you should get 108.
    """,
    starter=unwritten(_COUNT_PATHS),
    solution=_COUNT_PATHS,
    cases=_finished_maps,
    more_cases=lambda: _finished_maps(hidden=True),
    returns=Value(lambda dist, row, col: Scene(board_of(dist), dist, target=(row, col))),
    hints=[
        "A shortest path to a square that holds 4 comes from a neighbour that holds what?",
        "Each shortest path to such a neighbour gives one shortest path to this square.",
        "On the 0, return 1. Elsewhere, add up the counts of the neighbours that hold one less.",
    ],
    mistakes=[
        Mistake(
            "last-step-only",
            "You count the neighbours that a path can come from. Each of them may itself be "
            "reached in several ways: add up their counts, not 1 for each.",
            changed(_COUNT_PATHS, "+= count_paths(dist, r, c)", "+= 1"),
        ),
        Mistake(
            "first-path-only",
            "You stop at the first neighbour that fits. Add up the paths through all of them.",
            changed(_COUNT_PATHS, "paths += ", "return "),
        ),
        Mistake(
            "start-counts-zero",
            "Every count is a sum of the start's count, so that cannot be 0. There is exactly "
            "one way to the start: to stay there.",
            changed(_COUNT_PATHS, "return 1", "return 0"),
        ),
        Mistake(
            "unreached-counted",
            "A square that holds -1 cannot be reached, so no path leads to it.",
            changed(_COUNT_PATHS, "return 0", "return 1"),
        ),
        replace(WRAPS, example=changed(_COUNT_PATHS, "0 <= ", ""), sign=None),
        replace(PAST_THE_END, example=changed(_COUNT_PATHS, "< len", "<= len")),
    ],
    seconds=0.4,
)

EXERCISES = [PREDICT_BAD_STEP, FIX_PATH, FORWARDS, WHY_TUPLE, COUNT_PATHS]
