"""The misconceptions that spoil a path that is otherwise right."""

from knightlab.exercises import Mistake

BACKWARDS = Mistake(
    "backwards",
    "These are the right squares, in the opposite order. Read again which end comes first.",
    sign=lambda trial: trial.result == trial.expected[::-1],
)
MISSING_END = Mistake(
    "missing-end",
    "The path lacks one of its ends. It must hold both the start and the target, even when they "
    "are the same square. Look at when you add a square, and when you stop.",
    sign=lambda trial: (
        trial.result in (trial.expected[1:], trial.expected[:-1], trial.expected[1:-1])
    ),
)
NOWHERE_LISTED = Mistake(
    "nowhere-listed",
    "`(-1, -1)` is not a square. It is the start's note, and means that the walk is over.",
    sign=lambda trial: (
        [square for square in trial.result if square != (-1, -1)]
        in (list(trial.expected), list(trial.expected[1:]), list(trial.expected[:-1]))
        and (-1, -1) in trial.result
    ),
)
SQUARES_SWAPPED = Mistake(
    "rows-and-columns",
    "Rows and columns have changed places. A square is `(row, col)`: the row comes first.",
    sign=lambda trial: sorted(trial.result) == sorted((c, r) for r, c in trial.expected),
)

PATH_MISTAKES = (BACKWARDS, MISSING_END, NOWHERE_LISTED, SQUARES_SWAPPED)
