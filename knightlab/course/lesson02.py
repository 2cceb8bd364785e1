"""Lesson 2: the recursive solver, and the edge of the board."""

from collections.abc import Iterator
from dataclasses import replace

from knightlab.board import MOVES, Board
from knightlab.course.map_cases import first_jumps, knight_on, knights
from knightlab.course.map_mistakes import (
    ASSUMES_SQUARE,
    MAP_MISTAKES,
    PAST_THE_END,
    RUNAWAY,
    WALLS_IGNORED,
    WRAPS,
    below_zero,
)
from knightlab.course.sources import changed, changed_all, unwritten, with_moves
from knightlab.drawing import Scene
from knightlab.exercises import Exercise, Map, Mistake, Path, Recursive, Trial, Value
from knightlab.exercises.boards import differences
from knightlab.exercises.exercise import Arguments
from knightlab.exercises.explaining import patterns

PREDICT_FIRST_JUMPS = Exercise(
    "predict-first-jumps",
    title="The first dive",
    kind="predict",
    difficulty="easy",
    points=1,
    statement="""
        On an empty **5x5** board we call `jump(dist, 0, 4, 0)`. It writes 0 on `(0, 4)`. Which
        **four** squares does it write on next, in order? It tries the moves in this order:
        `(2, 1) (2, -1) (-2, 1) (-2, -1) (1, 2) (1, -2) (-1, 2) (-1, -2)`.
    """,
    starter="next_four = []  # for example [(0, 0), (2, 1), (4, 2), (3, 4)]",
    solution="""
        # From each square, take the first move that stays on the board and may write.
        next_four = [(2, 3), (4, 4), (3, 2), (1, 3)]
    """,
    returns=Path(lambda: Scene(Board(5), knight=(0, 4))),
    hints=[
        "The first move, `(2, 1)`, falls off the board. The second does not.",
        "The knight goes on from the square that it has just written, starting again at the "
        "first move.",
        "It begins with `(2, 3)` and `(4, 4)`. From there, `(2, 3)` is rejected: it holds 1.",
    ],
    mistakes=[
        Mistake(
            "ring-by-ring",
            "You finish the start's neighbours first, as with a pencil. But a call waits for the "
            "call that it makes, so the knight goes on from its newest square.",
            "next_four = [(2, 3), (1, 2), (4, 4), (4, 2)]",
            lambda trial: set(trial.result[:2]) == {(2, 3), (1, 2)},
        ),
        Mistake(
            "start-listed",
            "The start has been written already. List the four squares that come after it.",
            "next_four = [(0, 4), (2, 3), (4, 4), (3, 2)]",
            lambda trial: trial.result[0] == (0, 4),
        ),
    ],
)

_MARK = with_moves('''
def mark_moves(dist, row, col):
    """Write 1 on each empty square that is one move from (row, col)."""
    for down, right in MOVES:
        r, c = row + down, col + right
        if 0 <= r < len(dist) and 0 <= c < len(dist[0]) and dist[r][c] == -1:
            dist[r][c] = 1
''')
_ONE_SIDED = changed(_MARK, "0 <= ", "")


def _roomy_knights(hidden: bool = False) -> Iterator[Arguments]:
    """From 3x3 up, where an index of -2 never raises: the wrap shows in the picture."""
    for dist, row, col in knights(hidden):
        if min(len(dist), len(dist[0])) > 2:
            if len(dist) > 4:  # squares that are not empty, and not walls either
                dist[1] = [4 if cell == -1 else cell for cell in dist[1]]
            yield dist, row, col


def _marks_far_side(trial: Trial) -> bool | None:
    if trial.run.error or not any(trial.result[r][c] == 1 for r, c in differences(trial)):
        return None if trial.setting.board.rows != trial.setting.board.cols else False
    dist, row, col = trial.args
    landings = {((row + down) % len(dist), (col + right) % len(dist[0])) for down, right in MOVES}
    return all(
        (r, c) in landings and dist[r][c] == -1 or trial.result[r][c] == -1
        for r, c in differences(trial)
    )


FIX_EDGE = Exercise(
    "fix-edge",
    title="Fix the edges",
    kind="repair",
    difficulty="easy",
    statement="""
        `mark_moves` should write 1 on each empty square that the knight can reach in one move.
        It works in the middle of a chessboard, but it has **two** bugs, both in one line. Run
        the check to see the first. When you have fixed it, the check will find the second.
    """,
    starter=changed(_ONE_SIDED, "len(dist[0])", "len(dist)"),
    solution=_MARK,
    cases=_roomy_knights,
    more_cases=lambda: _roomy_knights(hidden=True),
    returns=Map(knight_on),
    fills=0,
    hints=[
        "Work out `r` and `c` for the move `(-2, 1)` from the corner. What is `dist[r][c]`?",
        "For the second bug, think of a board with 3 rows and 4 columns. What is `len(dist)`?",
        "The test needs `0 <= r < len(dist)`, and the same for `c` with `len(dist[0])`.",
    ],
    mistakes=[
        replace(WRAPS, example=_ONE_SIDED, sign=_marks_far_side),
        replace(ASSUMES_SQUARE, example=changed(_MARK, "len(dist[0])", "len(dist)")),
        replace(PAST_THE_END, example=changed(_MARK, "< len", "<= len")),
        Mistake(
            "walls-overwritten",
            "The edges are right, but now you write on squares that are not empty.",
            [changed(_MARK, " and dist[r][c] == -1", ""), changed(_MARK, "== -1", "< 0")],
        ),
        Mistake(
            "zero-left-out",
            "Now row 0 or column 0 is left out, and they are part of the board. Use `<=` there.",
            changed(_MARK, "0 <= ", "0 < "),
            lambda trial: all(0 in square for square in differences(trial)),
        ),
    ],
    seconds=0.1,
)

_JUMP = with_moves('''
def jump(dist, row, col, depth):
    """Land on (row, col) after `depth` moves; go on if that is the best yet."""
    if not (0 <= row < len(dist) and 0 <= col < len(dist[0])):
        return
    if dist[row][col] == -1 or dist[row][col] > depth:
        dist[row][col] = depth
        for down, right in MOVES:
            jump(dist, row + down, col + right, depth + 1)
''')


JUMP = Exercise(
    "jump",
    title="Write it yourself",
    points=3,
    statement="""
        From memory, write `jump(dist, row, col, depth)`. The grid `dist` holds -1 on
        empty squares and -2 on walls, and need not be square. After `jump(dist, row, col, 0)`,
        each square in reach must hold its distance from `(row, col)`. You need no limit, and
        nothing is returned.
    """,
    starter=unwritten(_JUMP),
    solution=_JUMP,
    cases=lambda: [*first_jumps(), (Board(2, 45).new_grid(), 0, 0, 0)],  # the last is 22 deep
    more_cases=lambda: first_jumps(hidden=True),
    returns=Map(knight_on),
    fills=0,
    hints=[
        "Begin with the base case: when is there nothing to do but return?",
        "On the board, you may write if the square is empty, or if its number is larger than "
        "`depth`.",
        "After writing, loop over `MOVES` and call "
        "`jump(dist, row + down, col + right, depth + 1)`. The loop goes inside the `if`.",
    ],
    mistakes=[
        RUNAWAY,
        Mistake(
            "always-eight",
            "You test against a chessboard's 8. Ask the grid for its size: it has `len(dist)` rows "
            "and `len(dist[0])` columns.",
            changed_all(_JUMP, {"len(dist[0])": "8", "len(dist)": "8"}),
        ),
        Mistake(
            "never-enters",
            "Nothing is ever written, not even on the start. An empty square holds -1, which is "
            "not larger than `depth`, so it needs a test of its own.",
            changed(_JUMP, "dist[row][col] == -1 or ", ""),
            code=lambda tree: not patterns.compares_with_minus_one(tree),
        ),
        *MAP_MISTAKES,
    ],
    seconds=0.4,
)

WHY_WALLS = Exercise(
    "why-walls",
    title="A wall by another number",
    kind="explain",
    statement="""
        `jump` never mentions walls, yet it never lands on one. Suppose that we marked walls with
        **99** in place of -2. What would `jump` do at a wall, and why? Would **0** work?
    """,
    solution="""
`jump` enters a square that holds -1, or a number larger than its depth. 99 is larger than the
depth, so the knight would take the wall for a square that was reached by a poor way, write over
it, and go on from there. 0 is neither -1 nor larger than any depth, so it would keep the knight
out. But on the finished map, a wall would look just like the start.
""",
    hints=[
        "Put 99 through both halves of the test, with a depth of 3.",
        "Now do the same with 0. Which other square holds 0?",
    ],
)

_REACHABLE = with_moves('''
def reachable(grid, row, col):
    """How many empty squares a knight can get to from (row, col), counting that one."""
    if not (0 <= row < len(grid) and 0 <= col < len(grid[0])) or grid[row][col] != -1:
        return 0
    grid[row][col] = 0  # seen: no later call may count it again
    count = 1
    for down, right in MOVES:
        count += reachable(grid, row + down, col + right)
    return count
''')

REACHABLE = Exercise(
    "reachable",
    title="How big is the pen?",
    difficulty="stretch",
    points=3,
    statement="""
        Write `reachable(grid, row, col)`, which **returns** how many squares a knight
        on `(row, col)` can get to, in any number of moves, counting the one where it stands.
        The grid holds -1 and -2, and you may write on it as you like. From a corner of an empty
        3x3 board the answer is 8.
    """,
    starter=unwritten(_REACHABLE),
    solution=_REACHABLE,
    rules=[Recursive()],
    cases=knights,
    more_cases=lambda: knights(hidden=True),
    returns=Value(knight_on),
    hints=[
        "Let each call return how many *new* squares it has found. What does a call that lands "
        "off the board return?",
        "Mark a square as soon as you land on it, so that it is never counted again.",
        "A call that marks its square returns 1, plus whatever its eight calls return.",
    ],
    mistakes=[
        replace(RUNAWAY, example=changed(_REACHABLE, "grid[row][col] = 0", "pass")),
        Mistake(
            "results-dropped",
            "You always count just the first square. Each recursive call returns a count of its "
            "own, and that is lost unless you add it to yours.",
            changed(_REACHABLE, "count += ", ""),
        ),
        Mistake(
            "start-not-counted",
            "You are one short every time. The square where the knight stands counts too.",
            sign=lambda trial: trial.result == trial.expected - 1,
        ),
        Mistake(
            "bare-return",
            "Some call returns `None`, and that cannot be added to a count. Every `return` needs "
            "a number: a call that finds nothing new returns 0.",
            changed(_REACHABLE, "return 0", "return"),
            lambda trial: trial.run.raised == "TypeError",
            code=patterns.may_return_none,
        ),
        replace(WALLS_IGNORED, example=changed(_REACHABLE, "!= -1", "== 0"), sign=None),
        replace(ASSUMES_SQUARE, example=changed(_REACHABLE, "grid[0]", "grid"), sign=None),
        replace(WRAPS, example=changed(_REACHABLE, "0 <= ", ""), sign=below_zero),
        replace(PAST_THE_END, example=changed(_REACHABLE, "< len", "<= len")),
    ],
    seconds=0.2,
)

EXERCISES = [PREDICT_FIRST_JUMPS, FIX_EDGE, JUMP, WHY_WALLS, REACHABLE]
