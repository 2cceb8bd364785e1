"""Lesson 6: queues and heaps."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from knightlab.board import WALL, Board, Grid
from knightlab.course.map_cases import board_of, knight_on, knights, starts
from knightlab.course.map_mistakes import MAP_MISTAKES, WRAPS
from knightlab.course.path_faults import why_no_answer, why_no_path
from knightlab.course.path_mistakes import MISSING_END
from knightlab.course.sources import changed, unwritten, with_moves
from knightlab.distances import distance_map
from knightlab.drawing import Scene
from knightlab.exercises import Exercise, Map, Mistake, Path, Trial
from knightlab.exercises.exercise import Arguments
from knightlab.squares import Square
from knightlab.translation import _

_IMPORT_DEQUE = "from collections import deque\n\n"
_IMPORT_HEAP = "from heapq import heappop, heappush\n\n"

_FLOOD = _IMPORT_DEQUE + with_moves('''
def flood(dist, row, col):
    """Fill `dist` with the distances from (row, col), writing each square once."""
    dist[row][col] = 0
    waiting = deque([(row, col)])
    while waiting:
        row, col = waiting.popleft()
        for down, right in MOVES:
            r, c = row + down, col + right
            if 0 <= r < len(dist) and 0 <= c < len(dist[0]) and dist[r][c] == -1:
                dist[r][c] = dist[row][col] + 1
                waiting.append((r, c))
''')


FIX_QUEUE = Exercise(
    "fix-queue",
    title="Who goes next?",
    kind="repair",
    difficulty="easy",
    statement="""
        `flood` is meant to be a breadth-first search, yet some of its numbers are too large.
        Run the check, press **Replay**, and watch which square leaves
        `waiting` next. One word fixes it.
    """,
    starter=changed(_FLOOD, "popleft()", "pop()"),
    solution=_FLOOD,
    cases=knights,
    more_cases=lambda: knights(hidden=True),
    returns=Map(knight_on),
    fills=0,
    hints=[
        "In the replay, is ring 1 dealt with completely before the knight moves on from ring 2?",
        "`append` adds at the right end of the deque. From which end are squares taken?",
        "`pop()` takes the newest square. `popleft()` takes the oldest.",
    ],
    mistakes=MAP_MISTAKES,
    seconds=0.4,
)

_DISTANCES = _IMPORT_DEQUE + with_moves('''
def distances(n, start, walls):
    """The map of an n x n board: the fewest moves from `start`, -1 if none, -2 on walls."""
    dist = [[-1] * n for _ in range(n)]
    for row, col in walls:
        dist[row][col] = -2
    dist[start[0]][start[1]] = 0
    queue = deque([start])
    while queue:
        row, col = queue.popleft()
        for down, right in MOVES:
            r, c = row + down, col + right
            if 0 <= r < n and 0 <= c < n and dist[r][c] == -1:
                dist[r][c] = dist[row][col] + 1
                queue.append((r, c))
    return dist
''')


def _square_boards(hidden: bool = False) -> Iterator[Arguments]:
    for board, start in starts(hidden, square=True):
        yield board.rows, start, sorted(board.walls)
    yield (23, (20, 3), [(18, 4), (11, 11)]) if hidden else (13, (12, 5), [(10, 4), (10, 6)])
    yield (37, (5, 30), []) if hidden else (40, (0, 0), [(2, 1)])


def _too_deep(trial: Trial) -> bool:
    return trial.run.stopped in ("recursion", "time") and trial.setting.board.rows > 20


BFS = Exercise(
    "bfs",
    title="Breadth-first, from nothing",
    points=3,
    statement="""
        Write `distances(n, start, walls)`. The board is `n` by `n`, `start` is a `(row, col)`
        pair, and `walls` is a list of such pairs. Make the grid yourself and **return** it: a
        list of lists, with -1 on squares out of reach and -2 on walls. The boards go up to
        40x40, which is too much for `jump`, so use a queue: `from collections import deque`.
    """,
    starter=unwritten(_DISTANCES.removeprefix(_IMPORT_DEQUE)),
    solution=_DISTANCES,
    cases=_square_boards,
    more_cases=lambda: _square_boards(hidden=True),
    returns=Map(lambda n, start, walls: Scene(Board(n, walls=walls), knight=start)),
    hints=[
        "First the grid: `[[-1] * n for _ in range(n)]`, then the walls, then 0 on the start.",
        "Put the start in a deque. While it is not empty, take the oldest square and try its "
        "eight moves.",
        "If a move lands on the board and on a -1, write the number there at once, and then "
        "append that square to the queue.",
    ],
    mistakes=[
        *MAP_MISTAKES,
        Mistake(
            "squares-revisited",
            "Your maps are right, but squares are dealt with many times over, and a large board "
            "is too much for that. Use a queue, and give a square its number as it joins the "
            "queue, not as it leaves: then it can join only once.",
            sign=_too_deep,
        ),
    ],
    seconds=0.8,
)

WHY_QUEUE = Exercise(
    "why-queue",
    title="When once is enough",
    kind="explain",
    statement="""
        In lesson 4, visiting each square only once was a bug. Breadth-first search does just
        that, and is right. What makes the difference? And why does a plain queue stop being
        enough when squares have different prices?
    """,
    solution="""
A queue hands out squares in the order in which they were found, so all of ring 1 comes before any
of ring 2, and so on. The first way to reach a square therefore has the fewest moves, and nothing
needs correcting. Recursion follows one way as deep as it goes, so its first visit can be a detour.
With prices, the fewest moves need not be the cheapest: a way with more moves is found later and may
cost less. A heap restores the order that matters, the cheapest first.
""",
    hints=[
        "In which order do the numbers get written, with a queue and with recursion?",
        "Compare one move through the swamp with three moves round it. Which does a queue find "
        "first?",
    ],
)

_CHEAPEST = _IMPORT_HEAP + with_moves('''
def cheapest(price, start, target):
    """A cheapest path from `start` to `target`, with both ends; None if there is no path."""
    done = set()
    heap = [(0, [start])]  # what a path has cost so far, and the path
    while heap:
        spent, path = heappop(heap)
        row, col = path[-1]
        if (row, col) == target:
            return path
        if (row, col) not in done:
            done.add((row, col))
            for down, right in MOVES:
                r, c = row + down, col + right
                if 0 <= r < len(price) and 0 <= c < len(price[0]) and price[r][c] != -2:
                    heappush(heap, (spent + price[r][c], path + [(r, c)]))
    return None
''')


def _toll_roads(hidden: bool = False) -> Iterator[Arguments]:
    random = Random(hidden)
    for board, start in starts(hidden):
        if min(board.rows, board.cols) > 2:
            price = [
                [WALL if cell == WALL else random.choice([1, 1, 2, 5, 9]) for cell in row]
                for row in board.new_grid()
            ]
            farthest = distance_map(board, start).farthest()
            for target in (farthest, *(random.choice(board.squares()) for _more in range(2))):
                yield price, start, target
    if not hidden:  # dearer than a 9999 that stands for "not reached"
        yield [[1000] * 23 for _ in range(2)], (0, 0), (1, 22)


def _price_scene(price: Grid, start: Square, target: Square) -> Scene:
    board = board_of(price)
    labels = {(row, col): str(price[row][col]) for row, col in board.squares()}
    return Scene(board, knight=start, target=target, labels=labels)


def _cost(trial: Trial, path: tuple[Square, ...]) -> int:
    return sum(trial.args[0][row][col] for row, col in path[1:])


def _judge_cheapest(trial: Trial) -> str | None:
    path, best = trial.result, trial.expected
    if (fault := why_no_answer(trial)) or path is None:
        return fault
    if _cost(trial, path) > _cost(trial, best):
        return _("Your path costs {cost}, but there is one for {least}.").format(
            cost=_cost(trial, path), least=_cost(trial, best)
        )
    return None


def _fewest_moves(trial: Trial) -> bool:
    _, start, target = trial.args
    moves = distance_map(trial.setting.board, start)[target]
    return not why_no_path(trial, trial.result) and len(trial.result) == moves + 1


def _lacks_an_end(trial: Trial) -> bool:
    _, start, target = trial.args
    fixed = [(start, *trial.result), (*trial.result, target), (start, *trial.result, target)]
    return any(not why_no_path(trial, path) for path in fixed)


CHEAPEST = Exercise(
    "cheapest",
    title="The cheapest way",
    difficulty="stretch",
    points=4,
    statement="""
        Landing on `(row, col)` costs `price[row][col]`, which is at least 1; a -2 there is a
        wall. The start is free. Write `cheapest(price, start, target)`, which returns a cheapest
        **path**: the list of squares from `start` to `target`, with both ends. Of several equally
        cheap ones, any will do. If there is no path, return `None`. You will want
        `from heapq import heappop, heappush`.
    """,
    starter=unwritten(_CHEAPEST.removeprefix(_IMPORT_HEAP)),
    solution=_CHEAPEST,
    cases=_toll_roads,
    more_cases=lambda: _toll_roads(hidden=True),
    returns=Path(_price_scene),
    judge=_judge_cheapest,
    hints=[
        "Start from the lesson's `dijkstra`. It finds the cost; you also need the way.",
        "Either leave a note on each square, as in lesson 5, or keep whole paths in the heap.",
        "Push pairs: the cost so far, then the path. The first path to come *out* of the heap "
        "that ends on the target is a cheapest one. Go on from each square only once.",
    ],
    mistakes=[
        Mistake(
            "backwards",
            "Your path runs from the target to the start. Turn it round.",
            changed(_CHEAPEST, "return path", "return path[::-1]"),
            lambda trial: not why_no_path(trial, trial.result[::-1]),
        ),
        replace(
            MISSING_END,
            example=changed(_CHEAPEST, "return path", "return path[1:]"),
            sign=_lacks_an_end,
        ),
        Mistake(
            "fewest-moves",
            "Your paths have the fewest moves, and that is not always the cheapest. Go on from "
            "the square that has cost least so far: use a heap, with the cost first in each pair.",
            changed(_CHEAPEST, "spent + price[r][c]", "spent + 1"),
            _fewest_moves,
            vague=True,
        ),
        Mistake(
            "cost-for-path",
            "You return the cost. The task asks for the path that has this cost.",
            changed(_CHEAPEST, "return path", "return spent"),
            lambda trial: trial.expected and trial.result == _cost(trial, trial.expected),
        ),
        Mistake(
            "walls-ignored",
            "Your knight lands on walls. Their -2 is not a bargain: it means keep off.",
            changed(_CHEAPEST, " and price[r][c] != -2", ""),
            lambda trial: any(square in trial.setting.board.walls for square in trial.result),
        ),
        replace(
            WRAPS,
            example=changed(_CHEAPEST, "0 <= ", ""),
            sign=lambda t: t.run.bad_index < 0 if t.run.bad_index else min(map(min, t.result)) < 0,
        ),
    ],
    seconds=0.4,
)

EXERCISES = [FIX_QUEUE, BFS, WHY_QUEUE, CHEAPEST]
