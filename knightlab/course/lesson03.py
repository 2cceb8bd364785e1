"""Lesson 3: the call tree, and the limit."""

from collections.abc import Iterator
from dataclasses import replace

from knightlab.board import Board
from knightlab.course.map_cases import knight_on, starts
from knightlab.course.map_mistakes import RUNAWAY
from knightlab.course.sources import changed, unwritten, with_moves
from knightlab.drawing import Scene
from knightlab.exercises import Exercise, Map, Mistake, Recursive, Value, Without
from knightlab.exercises.exercise import Arguments
from knightlab.exercises.explaining import patterns

PREDICT_CALLS = Exercise(
    "predict-calls",
    title="Count before you trace",
    kind="predict",
    difficulty="easy",
    points=1,
    statement="""
        On an empty **3x3** board we run `jump` from `(0, 0)` with **limit 3**. How many calls
        are there in all, with the first one and the rejected ones? Work it out on paper.
    """,
    starter="how_many_calls = None  # put a number in place of None",
    solution="""
        # The start is written, and then three squares in each direction round the board.
        how_many_calls = 1 + 8 * 7
    """,
    returns=Value(lambda: Scene(Board(3), knight=(0, 0))),
    hints=[
        "Count the writes first. On 3x3, each outer square has just two neighbours.",
        "The knight goes three moves one way round, and then three moves the other way.",
        "With the start, that makes 7 writes. Each write is followed by eight calls.",
    ],
    mistakes=[
        Mistake(
            "writes-for-calls",
            "That is the number of writes. Each of them goes on to make eight calls, most of "
            "which are rejected.",
            "how_many_calls = 7",
        ),
        Mistake(
            "first-call-forgotten",
            "You have counted every call that `jump` makes. There is one more: the one we make.",
            "how_many_calls = 56",
        ),
        Mistake(
            "start-not-counted",
            "Nearly. Writing 0 on the start is a write too, with eight calls of its own.",
            "how_many_calls = 49",
        ),
        Mistake(
            "stops-at-limit",
            "A call at the limit still writes, and still makes its eight calls. It is those "
            "eight that find themselves past the limit.",
            "how_many_calls = 41",
        ),
    ],
)

WHY_REWRITE = Exercise(
    "why-rewrite",
    title="Written twice",
    kind="explain",
    statement="""
        With limit 3, square `(1, 2)` is written twice: first 3, and later 1. Why does the longer
        way get there first? And why must the second write make all eight calls again, although
        the first one has already made them?
    """,
    solution="""
The start tries `(2, 1)` first, and waits until everything below that call has finished. One of
those deeper calls lands on `(1, 2)` after 3 moves, before the start gets to its own direct move
there. The eight calls after that first write carried a depth of 4. Now that the square is known
to be 1 move away, its neighbours may be only 2 away, and only new calls can tell them so.
""",
    hints=[
        "Select the first of the two writes in the call tree. Which calls are on the stack?",
        "What depth did the eight calls carry the first time, and what depth the second?",
    ],
)

_WITHIN = with_moves('''
def jump_within(dist, row, col, depth, limit):
    """Like jump, but fill only the squares that are at most `limit` moves from the start."""
    if not (0 <= row < len(dist) and 0 <= col < len(dist[0])) or depth > limit:
        return
    if dist[row][col] == -1 or dist[row][col] > depth:
        dist[row][col] = depth
        for down, right in MOVES:
            jump_within(dist, row + down, col + right, depth + 1, limit)
''')
_COUNTS_TWICE = changed(_WITHIN, "depth + 1, limit)", "depth + 1, limit - 1)")


def _limited_jumps(hidden: bool = False) -> Iterator[Arguments]:
    for number, (board, start) in enumerate(starts(hidden)):
        small = board.rows * board.cols <= 9
        for limit in (1, 2, 0, 3, 5) if small else (number % 5, 5 + number % 3):
            if min(board.rows, board.cols) > 2 or not small:
                yield board.new_grid(), *start, 0, limit


FIX_LIMIT = Exercise(
    "fix-limit",
    title="A limit that bites too soon",
    kind="repair",
    statement="""
        `jump_within` should fill every square up to `limit` moves from the start, and no other.
        It stops too soon, for **two** reasons. Do not guess: run the check, and press
        **Replay**. Tick **show rejected calls**, and look at the arguments of a
        call that should have written.
    """,
    starter=changed(_COUNTS_TWICE, "depth > limit", "depth >= limit"),
    solution=_WITHIN,
    cases=_limited_jumps,
    more_cases=lambda: _limited_jumps(hidden=True),
    returns=Map(knight_on),
    fills=0,
    hints=[
        "With limit 1, should a call with depth 1 write? Does it?",
        "Follow `depth` and `limit` down one branch of the tree. How fast does the gap close?",
        "Return only when `depth > limit`, and pass `limit` on as it is.",
    ],
    mistakes=[
        Mistake(
            "limit-off-by-one",
            "The last ring is missing. A square exactly `limit` moves away is within the limit.",
            changed(_WITHIN, "depth > limit", "depth >= limit"),
        ),
        Mistake(
            "limit-counted-twice",
            "You get only half as far as you should. Each move is counted twice: once as "
            "`depth` goes up, and once more as `limit` comes down.",
            [_COUNTS_TWICE, changed(_COUNTS_TWICE, "depth > limit", "limit <= depth")],
        ),
        Mistake(
            "limit-ignored",
            "Now the knight goes on past the limit. What do `depth` and `limit` hold in a call "
            "that is too deep? That call must return at once.",
            [changed(_WITHIN, " or depth > limit", ""), changed(_WITHIN, "> limit", "> limit + 1")],
        ),
    ],
    seconds=0.1,
)

_COUNT = with_moves('''
def count_calls(dist, row, col, depth, limit):
    """Do what jump does, and return how many calls that took, counting this one."""
    calls = 1
    if not (0 <= row < len(dist) and 0 <= col < len(dist[0])) or depth > limit:
        return calls
    if dist[row][col] == -1 or dist[row][col] > depth:
        dist[row][col] = depth
        for down, right in MOVES:
            calls += count_calls(dist, row + down, col + right, depth + 1, limit)
    return calls
''')

COUNT_CALLS = Exercise(
    "count-calls",
    title="A recursion that counts itself",
    difficulty="stretch",
    points=3,
    statement="""
        Write `count_calls(dist, row, col, depth, limit)`. It does just what `jump` does, with
        the moves in the same order, and **returns** the number of calls in its tree: itself and
        all below it, rejected ones too. Keep no counter outside the function.
        On 8x8 from `(0, 0)` with limit 2, you should get 97.
    """,
    starter=unwritten(_COUNT),
    solution=_COUNT,
    rules=[Recursive(), Without("global", "nonlocal", "kl.trace")],
    cases=_limited_jumps,
    more_cases=lambda: _limited_jumps(hidden=True),
    returns=Value(knight_on),
    hints=[
        "Start from a copy of `jump`. How many calls are in the tree of a rejected call?",
        "A tree is its top call, and the trees of that call's children.",
        "Begin with `calls = 1`, add what each recursive call returns, and return `calls` on "
        "every way out of the function.",
    ],
    mistakes=[
        replace(RUNAWAY, example="def count_calls(*args):\n    return 1 + count_calls(*args)"),
        Mistake(
            "writes-for-calls",
            "You count the calls that write. A rejected call is a call too, so it counts 1.",
            sign=lambda trial: 1 + 8 * trial.result == trial.expected,
        ),
        Mistake(
            "first-call-forgotten",
            "You are one short every time: the top call belongs to its own tree.",
            sign=lambda trial: trial.result + 1 == trial.expected,
        ),
        Mistake(
            "results-dropped",
            "You never count more than one level. Each recursive call returns the size of its "
            "own tree, and you have to add that to yours.",
            [changed(_COUNT, "calls += ", ""), changed(_COUNT, "calls += ", "calls += 1; ")],
        ),
        Mistake(
            "some-calls-uncounted",
            "A call that is off the board, or past the limit, returns at once. It is still a "
            "call, and counts 1.",
            changed(_COUNT, "        return calls", "        return 0"),
        ),
        Mistake(
            "bare-return",
            "Some call returns `None`, and that cannot be added to a count. Every way out of "
            "the function must return a number.",
            changed(_COUNT, "        return calls", "        return"),
            lambda trial: trial.run.raised == "TypeError",
            code=patterns.may_return_none,
        ),
        Mistake(
            "visit-once",
            "Your knight never enters a square twice. `jump` does, when it has a smaller number "
            "to write, and then it makes eight more calls.",
            changed(_COUNT, " or dist[row][col] > depth", ""),
        ),
    ],
    seconds=0.1,
)

EXERCISES = [PREDICT_CALLS, WHY_REWRITE, FIX_LIMIT, COUNT_CALLS]
