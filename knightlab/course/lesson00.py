"""Lesson 0: a function that calls itself."""

from collections.abc import Iterator
from random import Random

from knightlab.board import Board
from knightlab.course.sources import changed, changed_all, unwritten
from knightlab.drawing import Scene
from knightlab.exercises import Exercise, Mistake, Printed, Recursive, Value, Without
from knightlab.exercises.exercise import Arguments

PREDICT_ECHO = Exercise(
    "predict-echo",
    title="Down, and up again",
    kind="predict",
    difficulty="easy",
    points=1,
    statement="""
        Which numbers does `echo(5)` print, in order? Work it out on paper. (`//` divides and
        rounds down: `5 // 2` is 2.)

        ```python
        def echo(n):
            if n == 0:
                return
            print(n)
            echo(n // 2)
            print(10 * n)
        ```
    """,
    starter="printed = []  # for example [3, 1, 30]",
    solution="printed = [5, 2, 1, 10, 20, 50]",
    hints=[
        "Write the calls one below another: `echo(5)` calls `echo(2)`, which calls...",
        "`echo(0)` prints nothing. Three calls are waiting then. Which of them goes on first?",
    ],
    mistakes=[
        Mistake(
            "caller-does-not-wait",
            "A call waits until the smaller call has finished. Only then does it go on.",
            "printed = [5, 50, 2, 20, 1, 10]",
        ),
        Mistake(
            "oldest-call-first",
            "The way down is right. But the call that began last is the first to finish.",
            "printed = [5, 2, 1, 50, 20, 10]",
        ),
        Mistake(
            "no-way-up",
            "That is the way down. `return` ends one call only: the waiting calls then go on.",
            ["printed = [5, 2, 1]", "printed = [5, 2, 1, 10]", "printed = [5, 2, 1, 50]"],
        ),
        Mistake(
            "one-shared-n",
            "Each call has its own `n`. The smaller call does not change the `n` of its caller.",
            ["printed = [5, 2, 1, 10, 10, 10]", "printed = [5, 2, 1, 0, 0, 0]"],
        ),
        Mistake(
            "base-case-prints",
            "`echo(0)` returns before it comes to a `print`.",
            ["printed = [5, 2, 1, 0, 10, 20, 50]", "printed = [5, 2, 1, 0, 0, 10, 20, 50]"],
        ),
    ],
    seconds=0.1,
)

_COUNT_WALLS = '''
def count_walls(row):
    """How many times "#" stands in the text `row`."""
    if row == "":
        return 0
    if row[0] == "#":
        return 1 + count_walls(row[1:])
    return count_walls(row[1:])
'''

FIX_COUNT = Exercise(
    "fix-count",
    title="The lost result",
    kind="repair",
    difficulty="easy",
    statement="""
        `count_walls("#.#")` should return 2. Run the check, then fix one line. (`row[0]` and
        `row[1:]` work on text just as on a list.)
    """,
    starter=changed(_COUNT_WALLS, "return count_walls", "count_walls"),
    solution=_COUNT_WALLS,
    rules=[Recursive()],
    cases=[(row,) for row in ("", "#", ".", "##", ".#", "#.", "#.#", "...#", "N.#", ".##..#.#")],
    more_cases=[("....",), ("#####",), ("..#.#..##.#..#",)],
    hints=[
        'Which lines run for `count_walls(".")`? What does that call return?',
        "The last line makes the smaller call. What happens to its result?",
    ],
    mistakes=[
        Mistake(
            "rest-not-counted",
            "Only the walls before the first free square are counted. What becomes of the rest of "
            "the row?",
            changed(_COUNT_WALLS, "return count_walls(row[1:])", "return 0"),
        ),
        Mistake(
            "every-square-counted",
            "You count every square. A free square adds nothing to the smaller call's result.",
            changed(_COUNT_WALLS, "return count_walls", "return 1 + count_walls"),
        ),
    ],
    seconds=0.1,
)

_POWER = '''
def power(x, n):
    """x to the power n: power(2, 3) is 2 * 2 * 2."""
    if n == 0:
        return 1
    smaller = power(x, n - 1)
    return x * smaller
'''

FINISH_POWER = Exercise(
    "finish-power",
    title="Two gaps",
    difficulty="easy",
    statement="""
        `power(2, 3)` is 2 × 2 × 2, and `power(2, 0)` is 1. Replace each `...`.
    """,
    starter=changed_all(
        _POWER, {"return 1": "return ...  # the base case", "x * smaller": "...  # use `smaller`"}
    ),
    solution=_POWER,
    rules=[Recursive(), Without("**", "pow")],
    cases=[
        (2, 0),
        (2, 1),
        (2, 2),
        (2, 3),
        (3, 2),
        (5, 3),
        (1, 7),
        (0, 2),
        (-2, 3),
        (-3, 2),
        (2, 20),
    ],
    more_cases=[(7, 0), (10, 6), (-3, 4), (2, 63)],
    hints=[
        "The statement tells you the result for `n == 0`.",
        "In `power(2, 3)`, trust that `smaller` is 4. How do you get 8 from that?",
    ],
    mistakes=[
        Mistake(
            "base-case-zero",
            "Every result is built on the base case, and anything times 0 is 0.",
            changed(_POWER, "return 1", "return 0"),
        ),
        Mistake(
            "one-factor-too-many",
            "Your results have one `x` too many. With `n == 0` there is no `x` to multiply.",
            changed(_POWER, "return 1", "return x"),
        ),
        Mistake(
            "own-step-missing",
            "Every result is the base case's 1. Each call must do its own step too, and bring in "
            "one `x`.",
            changed(_POWER, "x * smaller", "smaller"),
        ),
        Mistake(
            "n-for-x",
            "You multiply by `n`. But `n` only counts the factors: each factor is `x`.",
            changed(_POWER, "x * smaller", "n * smaller"),
        ),
    ],
    seconds=0.1,
)

_STAIRS = '''
def stairs(n):
    """The number of ways to climb n stairs, taking 1 or 2 at a time."""
    if n <= 1:
        return 1
    return stairs(n - 1) + stairs(n - 2)
'''

STAIRS = Exercise(
    "stairs",
    title="Up the stairs",
    points=3,
    statement="""
        You climb 1 or 2 stairs at a time. There are three ways up 3 stairs: 1+1+1, 1+2 and 2+1.
        Write `stairs(n)`, which returns the number of ways. `n` is from 1 to 15.
    """,
    starter=unwritten(_STAIRS),
    solution=_STAIRS,
    rules=[Recursive()],
    cases=[(n,) for n in (1, 2, 3, 4, 5, 6, 10, 14)],
    more_cases=[(n,) for n in (7, 9, 12, 15)],
    hints=[
        "Your first step takes 1 stair or 2. How many stairs are left, in each case?",
        "Trust `stairs(n - 1)` and `stairs(n - 2)`. What do you do with their results?",
        "`n - 2` can jump over a base case. Answer both `n == 1` and `n == 2` without a call.",
    ],
    mistakes=[
        Mistake(
            "steps-for-ways",
            "You add something for the step itself. A step makes a way longer, but it does not "
            "make a new way. Add only the two results.",
            [changed(_STAIRS, "return stairs", f"return {n} + stairs") for n in (1, 2)],
        ),
        Mistake(
            "base-case-too-small",
            "Your numbers come one stair late, so look at the base cases. There are two ways up "
            "2 stairs. And there is one way up no stairs: stay where you are.",
            changed(_STAIRS, "n <= 1", "n <= 2"),
        ),
        Mistake(
            "base-case-missed",
            "Some calls never come to a base case. Follow `n - 2`: can it jump over yours?",
            [changed(_STAIRS, "n <= 1", test) for test in ("n == 1", "n == 0")],
        ),
    ],
    seconds=0.1,
)

WHY_STOPS = Exercise(
    "why-stops",
    title="A base case is not enough",
    kind="explain",
    statement="""
        `count_down` has a base case, yet `count_down(-1)` ends in an error. Why? Which two things
        must be true for a recursion to stop?
    """,
    solution="""
The calls get -1, -2, -3 and so on. They move away from 0, so the test `n == 0` is never true, and
Python gives up when too many calls are waiting. A recursion needs a base case, and every call must
bring it closer to that base case, so that it is reached in the end. Here, `n <= 0` would do.
""",
    hints=[
        "Write down `n` for the first four calls.",
        "Are those numbers getting closer to the one that the base case tests for?",
    ],
)

_HANOI = '''
def hanoi(n, start, goal, spare):
    """Print the moves that take a tower of n discs from peg `start` to peg `goal`."""
    if n == 0:
        return
    hanoi(n - 1, start, spare, goal)
    print(start, "->", goal)
    hanoi(n - 1, spare, goal, start)
'''
_UNCOVER, _COVER = "hanoi(n - 1, start, spare, goal)", "hanoi(n - 1, spare, goal, start)"

HANOI = Exercise(
    "hanoi",
    title="The towers of Hanoi",
    difficulty="hard",
    statement="""
        A tower of `n` discs stands on one of three pegs, with the largest at the bottom. Move it to
        another peg, one disc at a time, and never put a disc on a smaller one. The trick: move the
        `n - 1` smaller discs out of the way, then the largest, then the smaller ones on top of it.
        Replace each `...` with a call. `hanoi(2, "A", "C", "B")` prints `A -> B`, `A -> C` and
        `B -> C`.
    """,
    starter=changed_all(
        _HANOI,
        {
            _UNCOVER: "...  # the smaller discs go to the spare peg",
            _COVER: "...  # and from there to the goal",
        },
    ),
    solution=_HANOI,
    cases=[(1, "A", "C", "B"), *[(n, "A", "C", "B") for n in (2, 3, 4)], (3, "B", "A", "C")],
    more_cases=[(0, "A", "C", "B"), (5, "C", "B", "A"), (7, "left", "right", "middle")],
    returns=Printed(),
    rules=[Recursive()],
    hints=[
        "Trust `hanoi(n - 1, ...)` to move a smaller tower between any two pegs that you name.",
        "After `n`, name the peg that the discs leave, the peg that they go to, and the third one.",
        "In the first call the discs leave `start` and go to `spare`. So the third peg is `goal`.",
    ],
    mistakes=[
        Mistake(
            "pegs-not-swapped",
            "The smaller discs go straight to the goal, where the largest disc must go first. "
            "For the smaller tower, the pegs play other parts.",
            [
                changed(_HANOI, _UNCOVER, "hanoi(n - 1, start, goal, spare)"),
                changed_all(
                    _HANOI, dict.fromkeys((_UNCOVER, _COVER), "hanoi(n - 1, start, goal, spare)")
                ),
            ],
        ),
    ],
    seconds=0.1,
)

_WAYS_FROM = '''
def ways_from(grid, row, col):
    """The number of ways from (row, col) to the bottom right corner, round the walls."""
    if row == len(grid) or col == len(grid[0]) or grid[row][col] == "#":
        return 0
    if row == len(grid) - 1 and col == len(grid[0]) - 1:
        return 1
    return ways_from(grid, row + 1, col) + ways_from(grid, row, col + 1)
'''


def _walled_grids(hidden: bool = False) -> Iterator[Arguments]:
    if not hidden:
        for text in (".", "..", ". .", ".. ..", ".#.", ". # .", ".# ..", "... ...", "... .#. ..."):
            yield text.split(), 0, 0
        yield [".#", "#."], 1, 1
    random = Random(hidden)
    for rows, cols in [(3, 4), (4, 3), (4, 4), (4, 6), (6, 5), (6, 6)] * 2:
        row, col = random.choice([(0, 0), (0, 0), (0, 1), (1, 0)])
        inside = sorted(set(Board(rows, cols).squares()) - {(row, col), (rows - 1, cols - 1)})
        board = Board(rows, cols, random.sample(inside, rows * cols // 8))
        yield board.to_text().split(), row, col


def _corner_scene(grid: list[str], row: int, col: int) -> Scene:
    board = Board.from_text("\n".join(grid))
    return Scene(board, labels={(row, col): "●"}, target=(board.rows - 1, board.cols - 1))


WAYS_ROUND = Exercise(
    "ways-round",
    title="Round the walls",
    difficulty="stretch",
    points=4,
    statement="""
        `grid` is a list of rows, like `["...", ".#.", "..."]`, and `"#"` is a wall. Rows and
        columns count from 0. Return the number of ways from `grid[row][col]` to the bottom right
        corner. Each step goes down or right, never onto a wall and never off the grid. The first
        and last squares are not walls. For this grid, `ways_from(grid, 0, 0)` is 2.
    """,
    starter=unwritten(_WAYS_FROM),
    solution=_WAYS_FROM,
    cases=_walled_grids,
    more_cases=lambda: _walled_grids(hidden=True),
    returns=Value(_corner_scene),
    hints=[
        "Add the ways from the square below, `row + 1`, to the ways from the square on the right.",
        "There are three base cases: off the grid, on a wall, and on the last square.",
        "Off the grid or on a wall there are 0 ways. Test for the edge before you read the grid.",
    ],
    mistakes=[
        Mistake(
            "walls-ignored",
            "You count the ways through walls too. From a wall there are no ways at all.",
            changed(_WAYS_FROM, ' or grid[row][col] == "#"', ""),
        ),
        Mistake(
            "edge-is-not-the-end",
            "In the lesson, the last row or column always left one way. Here a wall may still "
            "block it. Only the corner itself is sure to count as 1.",
            changed(_WAYS_FROM, "- 1 and col", "- 1 or col"),
        ),
    ],
    seconds=0.1,
)

EXERCISES = [PREDICT_ECHO, FIX_COUNT, FINISH_POWER, STAIRS, WHY_STOPS, HANOI, WAYS_ROUND]
