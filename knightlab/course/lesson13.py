"""Lesson 13: the same searches, with no knight."""

from collections.abc import Hashable, Iterator
from random import Random

from knightlab.board import Board
from knightlab.course.graphs import AddOrDouble, Jugs, Maze
from knightlab.course.sources import changed, changed_all, unwritten
from knightlab.drawing import Scene
from knightlab.exercises import Efficient, Exercise, Mistake, Recursive, Value
from knightlab.exercises.exercise import Arguments

_NUMBERS = '''
# KEYS[k] lists the keys that are one hop from key k.
KEYS = [[4, 6], [6, 8], [7, 9], [4, 8], [0, 3, 9], [], [0, 1, 7], [2, 6], [1, 3], [2, 4]]


def count_numbers(key, hops, known=None):
    """How many numbers the knight can dial from `key`, with `hops` more hops."""
    if known is None:
        known = {}
    if hops == 0:
        return 1
    question = (key, hops)
    if question not in known:
        known[question] = sum(count_numbers(k, hops - 1, known) for k in KEYS[key])
    return known[question]
'''

FIX_NOTES = Exercise(
    "fix-notes",
    title="The answer to another question",
    kind="repair",
    difficulty="easy",
    statement="""
        This version remembers its answers in the dictionary `known`. It is quick, but wrong. Fix
        one line, and keep it quick: the check goes up to 40 hops.
    """,
    starter=changed(_NUMBERS, "question = (key, hops)", "question = key"),
    solution=_NUMBERS,
    cases=[
        *[(1, 0), (1, 1), (5, 1), (1, 2), (1, 3), (4, 3), (0, 4), (6, 5)],
        *[(2, 10), (2, 24), (1, 40)],
    ],
    more_cases=[(7, 4), (9, 7), (5, 30), (4, 38)],
    hints=[
        "Is the answer for key 6 with 1 hop the same as for key 6 with 3 hops?",
        "A note must be stored under everything that the answer depends on. A tuple can be a key.",
    ],
    mistakes=[
        Mistake(
            "key-forgotten",
            "Now all keys share one note for each number of hops. The answer depends on both.",
            changed(_NUMBERS, "question = (key, hops)", "question = hops"),
        ),
        Mistake(
            "questions-added",
            "Different questions can have the same sum: 4 + 3 is 6 + 1. Keep both, in a tuple.",
            changed(_NUMBERS, "question = (key, hops)", "question = key + hops"),
        ),
    ],
    seconds=0.1,
)

_WAYS = '''
def many_ways(rows, cols, known=None):
    """The number of ways across a grid, from corner to corner, by steps down or right."""
    if known is None:
        known = {}
    if rows == 1 or cols == 1:
        return 1
    if (rows, cols) not in known:
        down = many_ways(rows - 1, cols, known)
        right = many_ways(rows, cols - 1, known)
        known[rows, cols] = down + right
    return known[rows, cols]
'''
_FORGETFUL = '''
def many_ways(rows, cols):
    """The number of ways across a grid, from corner to corner, by steps down or right."""
    if rows == 1 or cols == 1:
        return 1
    return many_ways(rows - 1, cols) + many_ways(rows, cols - 1)
'''

MANY_WAYS = Exercise(
    "many-ways",
    title="Never the same question twice",
    statement="""
        This is `ways` from lesson 0. It is right, but `many_ways(30, 30)` would take it years.
        Make it remember its answers.
    """,
    starter=_FORGETFUL,
    solution=_WAYS,
    cases=[(1, 1), (2, 2), (2, 3), (3, 2), *[(n, n) for n in (3, 4, 6, 8, 10, 12)], (30, 25)],
    more_cases=[(1, 9), (7, 2), (5, 17), (30, 30)],
    rules=[Recursive(), Efficient(times=10)],
    hints=[
        "How often does `many_ways(4, 4)` ask for `many_ways(2, 2)`? Once would be enough.",
        "Keep a dictionary from `(rows, cols)` to the answer, and look there before you call.",
        "All the calls must share one dictionary. Pass it on, as `count_numbers` passes `known`.",
    ],
    mistakes=[
        Mistake(
            "key-forgotten",
            "Different questions share one note. The answer depends on both `rows` and `cols`.",
            [
                changed_all(_WAYS, {"(rows, cols) not": f"{key} not", "[rows, cols]": f"[{key}]"})
                for key in ("rows", "cols", "rows + cols")
            ],
        ),
    ],
    seconds=0.1,
)

_LADDER = '''
def next_words(word, words):
    """Those of `words` that differ from `word` in exactly one place, in their order."""
    found = []
    for other in words:
        differences = 0
        for i in range(len(word)):
            if word[i] != other[i]:
                differences += 1
        if differences == 1:
            found.append(other)
    return found
'''
_WORDS = ["cold", "cord", "card", "ward", "warm", "word", "worm", "corn", "bold", "draw"]

NEXT_WORDS = Exercise(
    "next-words",
    title="A graph of words",
    difficulty="easy",
    statement="""
        In a word ladder you change one letter at a time: cold, cord, card, ward, warm. Replace
        each `...` to finish its neighbours function. All the words are equally long.
    """,
    starter=changed_all(_LADDER, {"word[i] != other[i]": "...", "differences == 1": "..."}),
    solution=_LADDER,
    cases=[
        ("at", ["it"]),
        ("at", ["at", "an", "on"]),
        ("cat", ["act", "cut", "dog", "cat", "bat"]),
        *[(word, _WORDS) for word in _WORDS[:5]],
        ("cat", ["dog"]),
        ("tot", ["too", "not", "tat"]),  # a letter may stand in a word twice
        ("stone", ["stony", "story", "shone"]),
    ],
    more_cases=[("a", ["a", "i"]), *[(word, _WORDS) for word in _WORDS[5:]]],
    hints=[
        "The inner loop compares the two words place by place: `word[i]` and `other[i]`.",
        "A word is not its own neighbour. How many differences does a neighbour have?",
    ],
    mistakes=[
        Mistake(
            "own-neighbour",
            "You list the word itself too. A neighbour differs in exactly one place.",
            changed(_LADDER, "== 1", "<= 1"),
        ),
        Mistake(
            "equal-letters-counted",
            "You count the places where the words agree. Count those where they differ.",
            changed(_LADDER, "!=", "=="),
        ),
        Mistake(
            "place-ignored",
            "You ask whether a letter is anywhere in the other word. Compare the same place.",
            [
                changed(_LADDER, "word[i] != other[i]", test)
                for test in ("word[i] not in other", "other[i] not in word")
            ],
        ),
    ],
    seconds=0.1,
)


_FEWEST = '''
from collections import deque

from knightlab.course.lesson13 import AddOrDouble, Jugs, Maze


def fewest_steps(start, goal, neighbours):
    """The fewest steps from `start` to `goal`; None if there is no way."""
    dist = {start: 0}
    queue = deque([start])
    while queue:
        here = queue.popleft()
        if here == goal:
            return dist[here]
        for there in neighbours(here):
            if there not in dist:
                dist[there] = dist[here] + 1
                queue.append(there)
    return None
'''


def _puzzles(hidden: bool = False) -> Iterator[Arguments]:
    random = Random(hidden)
    goals: list[Hashable] = [7, 15, 24, 31] if hidden else [1, 2, 3, 6, 10, 23, 0]
    yield from ((1, goal, AddOrDouble(up_to=30)) for goal in goals)
    for small, large, litres in [(4, 9, 6), (6, 9, 4)] if hidden else [(3, 5, 4), (2, 4, 3)]:
        yield (0, 0), (0, litres), Jugs(small, large)
    for side in (3, 4, 5, 6, 7, 7):
        start, goal, *walls = random.sample(Board(side).squares(), 2 + side * side // 4)
        yield start, goal, Maze(tuple(Board(side, walls=walls).to_text().split()))
    if not hidden:
        yield 0, 0, AddOrDouble(up_to=30)
        yield (0, 0), (0, 2), Jugs(2, 5)
        yield (2, 0), (0, 3), Jugs(2, 3)  # the start is its own neighbour
        yield (0, 0), (7, 9), Jugs(7, 11)  # a long way


ANY_GRAPH = Exercise(
    "any-graph",
    title="Your search, on any graph",
    points=3,
    statement="""
        Write `fewest_steps(start, goal, neighbours)` from memory, or start from your answer in
        lesson 6. `neighbours(state)` returns a list of states. Return the fewest steps, or `None`
        if there is no way. The check takes its `neighbours` from the three imported names. With
        `AddOrDouble`, a step adds 1 or doubles, so `fewest_steps(1, 6, AddOrDouble(up_to=30))`
        is 3: from 1 to 2, to 3, to 6.
    """,
    starter=unwritten(_FEWEST),
    solution=_FEWEST,
    cases=_puzzles,
    more_cases=lambda: _puzzles(hidden=True),
    hints=[
        "A state may be a number or a pair, so never look inside it. Use a dictionary, not a grid.",
        "Take the oldest state from the queue. Each of its neighbours that is not in the "
        "dictionary gets a number that is one higher, and joins the queue.",
        "If the queue runs empty before you meet the goal, there is no way.",
    ],
    mistakes=[
        Mistake(
            "stack-for-queue",
            "You take the newest state first, so the first way that you find may be a long one. "
            "Add at one end of the queue, and take from the other.",
            changed(_FEWEST, "popleft", "pop"),
        ),
        Mistake(
            "states-for-steps",
            "Every answer is one too high. The start is 0 steps from itself.",
            changed(_FEWEST, "{start: 0}", "{start: 1}"),
        ),
        Mistake(
            "minus-one-for-none",
            "When there is no way, this exercise asks for `None`.",
            changed(_FEWEST, "return None", "return -1"),
        ),
    ],
    seconds=0.1,
)

WHICH_TOOL = Exercise(
    "which-tool",
    title="Choose the tool",
    kind="explain",
    statement="""
        Choose a tool for each problem, and say why. (a) Solve a sudoku. (b) Find the quickest
        drive between two towns. (c) Count the ways to climb 80 stairs, 1 or 2 at a time.
    """,
    solution="""
(a) Backtracking. We want one arrangement that obeys rules: write a digit, go deeper, and undo it at
a dead end. (b) Dijkstra's algorithm, because roads take different times; or A*, with the straight
distance at top speed as a safe guess. (c) Recursion that remembers its answers. There are far too
many ways to list, but only 80 different questions: how many ways are there up `n` stairs?
""",
    hints=[
        "Does the problem ask for a best way, for an arrangement, or for a count?",
        "Do all steps cost the same? Does the same smaller question come up again and again?",
    ],
)

_QUEENS = '''
def count_queens(n, walls):
    """The ways to place n queens on an n x n board, with none on a wall and none attacked."""
    queens = []

    def count_from(row):
        if row == n:
            return 1
        ways = 0
        for col in range(n):
            attacked = any(c == col or abs(c - col) == row - r for r, c in queens)
            if not attacked and (row, col) not in walls:
                queens.append((row, col))
                ways += count_from(row + 1)
                queens.pop()
        return ways

    return count_from(0)
'''

COUNT_QUEENS = Exercise(
    "count-queens",
    title="All the queens",
    difficulty="stretch",
    points=4,
    statement="""
        Write `count_queens(n, walls)`: the number of ways to place `n` queens on an `n` by `n`
        board so that none attacks another. No queen may stand on a square in the list `walls`,
        but queens attack across walls. `count_queens(8, [])` is 92. Speed matters: put one queen
        in each row, and never go on from a queen that is attacked.
    """,
    starter=unwritten(_QUEENS),
    solution=_QUEENS,
    cases=[
        *[(n, []) for n in (1, 2, 3, 4)],
        *[(4, [(0, 1)]), (5, []), (5, [(0, 1), (2, 2)]), (6, []), (6, [(1, 3)])],
        *[(1, [(0, 0)]), (5, [(2, 4), (4, 4)]), (6, [(0, 2), (0, 3), (1, 3)]), (8, [])],
    ],
    more_cases=[(5, [(4, 0), (1, 2)]), (7, []), (7, [(0, 3), (5, 1), (6, 6)])],
    returns=Value(lambda n, walls: Scene(Board(n, walls=walls))),
    hints=[
        "Start from the lesson's `place`. It stops at the first answer; you must go on.",
        "Let each call return a count: 1 if all the rows are filled, or else the sum of the "
        "counts of its smaller calls.",
        "Undo after every try, also after one that succeeded.",
    ],
    mistakes=[
        Mistake(
            "walls-ignored",
            "Your queens stand on walls too. A square whose `(row, col)` is in `walls` must be "
            "skipped.",
            changed(_QUEENS, " and (row, col) not in walls", ""),
        ),
        Mistake(
            "diagonals-ignored",
            "You count rooks. Queens also attack when their rows and their columns are equally "
            "far apart.",
            changed(_QUEENS, " or abs(c - col) == row - r", ""),
        ),
        Mistake(
            "one-diagonal",
            "Only one of the two diagonals is kept free. A queen attacks along both.",
            [changed(_QUEENS, "abs(c - col)", gap) for gap in ("c - col", "col - c")],
        ),
        Mistake(
            "stops-at-first",
            "You stop at the first answer. Add up the counts of all the columns.",
            changed(_QUEENS, "return ways", "return min(ways, 1)"),
        ),
        Mistake(
            "no-undo",
            "A queen stays on the board after its try is over. Take it off again.",
            changed(_QUEENS, "                queens.pop()\n", ""),
        ),
    ],
    seconds=1,
)

EXERCISES = [FIX_NOTES, MANY_WAYS, NEXT_WORDS, ANY_GRAPH, WHICH_TOOL, COUNT_QUEENS]
