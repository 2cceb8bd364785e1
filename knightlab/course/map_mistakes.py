"""The misconceptions that spoil a map of distances, each with the sign that it leaves.

A sign does not depend on the order of the moves, nor on how the answer is written.
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

from knightlab.board import MOVES, UNVISITED, WALL, Board
from knightlab.exercises import Mistake, Trial
from knightlab.exercises.boards import cells_of, differences
from knightlab.exercises.explaining import patterns
from knightlab.squares import Square

Cells = dict[Square, Any]
Sign = Callable[[Trial], bool | None]


def _on_maps(sign: Callable[[Trial, Cells, Square], bool | None]) -> Sign:
    """A sign that looks at a finished map. It is also given the cells, and the start."""

    def ask(trial: Trial) -> bool | None:
        start = next((s for s, due in cells_of(trial.expected).items() if due == 0), None)
        if start is None or trial.run.stopped:
            return None
        cells = cells_of(trial.result)
        whole = not trial.run.error and cells.keys() == cells_of(trial.expected).keys()
        return whole and sign(trial, cells, start)

    return ask


def _rings(board: Board, start: Square, moves: Sequence[Square] = MOVES) -> Cells:
    """The true map, for a piece with these moves."""
    cells = cells_of(board.new_grid()) | {start: 0}
    queue = [start]
    for row, col in queue:
        for down, right in moves:
            if cells.get(there := (row + down, col + right)) == UNVISITED:
                cells[there] = cells[row, col] + 1
                queue.append(there)
    return cells


def _walks(cells: Cells, start: Square, wrap: Board | None = None) -> bool:
    """Does every number but the start's follow from a smaller one, a move away?"""

    def follows(square: Square, number: int) -> bool:
        around = [(square[0] + down, square[1] + right) for down, right in MOVES]
        around = [(r % wrap.rows, c % wrap.cols) for r, c in around] if wrap else around
        return any(0 <= cells.get(other, UNVISITED) < number for other in around)

    return cells[start] == 0 and all(follows(s, n) for s, n in cells.items() if n > 0)


def wraps(trial: Trial) -> bool | None:
    """An index ran so far below 0 that Python noticed, or a move came in from the far side."""
    if trial.run.error:
        return trial.run.bad_index is not None and trial.run.bad_index < 0
    return _wrapped_map(trial)


@_on_maps
def _wrapped_map(trial: Trial, cells: Cells, start: Square) -> bool | None:
    right = cells_of(trial.expected)
    if not _walks(cells, start, wrap=trial.setting.board) or any(
        cells[w] != WALL for w in trial.setting.board.walls
    ):
        return False
    if any(cells[s] <= 0 for s in differences(trial)):
        return False
    return any(right[s] == UNVISITED or cells[s] < right[s] for s in differences(trial)) or None


def below_zero(trial: Trial) -> bool | None:
    """The sign of wrapping where the result is not a map: only an IndexError gives it away."""
    return wraps(trial) if trial.run.error else None


def past_the_end(trial: Trial) -> bool:
    return trial.run.bad_index is not None and trial.run.bad_index >= 0


def swapped(trial: Trial) -> bool | None:
    if (
        trial.setting.board.rows != trial.setting.board.cols
    ):  # there, the mix-up can end in almost anything
        return None
    return _mirrored(trial)


@_on_maps
def _mirrored(trial: Trial, cells: Cells, start: Square) -> bool:
    board = trial.setting.board
    mirror = Board(board.rows, walls=[(c, r) for r, c in board.walls])
    mix_ups = [(board, start[::-1]), (mirror, start), (mirror, start[::-1])]
    return any(cells == _rings(*mix_up) for mix_up in mix_ups)


def assumes_square(trial: Trial) -> bool:
    if trial.setting.board.rows == trial.setting.board.cols:
        return False
    if trial.run.error:
        return past_the_end(trial)
    return any(trial.result[row][col] == UNVISITED for row, col in differences(trial))


@_on_maps
def _shared_rows(trial: Trial, cells: Cells, start: Square) -> bool:
    return len(set(trial.result)) == 1 and max(cells.values()) != UNVISITED


@_on_maps
def _zero(trial: Trial, cells: Cells, start: Square) -> bool | None:
    right = cells_of(trial.expected)
    if max(cells.values()) < 0:
        return None if max(right.values()) == 0 else False
    return all(
        cells[s] in (2, UNVISITED) if s == start else (right[s], cells[s]) == (UNVISITED, 0)
        for s in differences(trial)
    )


@_on_maps
def _infinity(trial: Trial, cells: Cells, start: Square) -> bool:
    right = cells_of(trial.expected)
    return all(
        right[s] == UNVISITED and (cells[s] is None or cells[s] >= len(cells))
        for s in differences(trial)
    )


@_on_maps
def _no_walls(trial: Trial, cells: Cells, start: Square) -> bool:
    board = trial.setting.board
    open_board = _rings(Board(board.rows, board.cols), start)
    return all(cells[s] == open_board[s] or cells[s] == WALL for s in cells) and all(
        cells[s] != WALL for s in board.squares()
    )


@_on_maps
def _walls_unmarked(trial: Trial, cells: Cells, start: Square) -> bool:
    return set(differences(trial)).issubset(trial.setting.board.walls)


@_on_maps
def _only_start(trial: Trial, cells: Cells, start: Square) -> bool:
    return cells == _rings(trial.setting.board, start, moves=())


@_on_maps
def _one_move(trial: Trial, cells: Cells, start: Square) -> bool:
    return any(cells == _rings(trial.setting.board, start, [move]) for move in MOVES)


@_on_maps
def _same_depth(trial: Trial, cells: Cells, start: Square) -> bool:
    return cells == {square: min(due, 0) for square, due in cells_of(trial.expected).items()}


@_on_maps
def _from_one(trial: Trial, cells: Cells, start: Square) -> bool:
    return cells == {square: due + (due >= 0) for square, due in cells_of(trial.expected).items()}


@_on_maps
def _stops_early(trial: Trial, cells: Cells, start: Square) -> bool:
    top, right = max(cells.values()), cells_of(trial.expected)
    return top > 0 and cells == {s: due if due <= top else UNVISITED for s, due in right.items()}


@_on_maps
def _forward(trial: Trial, cells: Cells, start: Square) -> bool:
    return any(
        cells
        == _rings(
            trial.setting.board, start, [(d, r) for d, r in MOVES if d * v >= 0 and r * h >= 0]
        )
        for v, h in product((1, 0, -1), repeat=2)
    )


@_on_maps
def _lacks_a_move(trial: Trial, cells: Cells, start: Square) -> bool:
    def always_made(down: int, right: int) -> bool:
        landings = ((n, cells.get((r + down, c + right), WALL)) for (r, c), n in cells.items())
        return all(there != UNVISITED and there <= n + 1 for n, there in landings if n >= 0)

    return cells == _rings(
        trial.setting.board, start, [move for move in MOVES if always_made(*move)]
    )


@_on_maps
def _first_visit_stays(trial: Trial, cells: Cells, start: Square) -> bool:
    """The right squares are reached, each by a real walk, but not by the shortest."""
    right = cells_of(trial.expected)
    if not all(0 < right[square] < cells[square] for square in differences(trial)):
        return False
    reached = [square for square, number in cells.items() if number > 0]
    return all(cells[s] - 1 in map(cells.get, trial.setting.board.moves(s)) for s in reached)


@_on_maps
def _stack(trial: Trial, cells: Cells, start: Square) -> bool:
    """With a stack, the start's neighbours still get their 1 before the knight dives."""
    first_ring_right = all(cells[square] == 1 for square in trial.setting.board.moves(start))
    return first_ring_right and bool(_first_visit_stays(trial))


WRAPS = Mistake(
    "index-wraps",
    "A row or a column goes below 0. Python counts a negative index from the other end, so the "
    "knight leaves by one edge and comes back in at the opposite one, or falls off that too. "
    "Test `0 <= row` and `0 <= col` as well, before you look at the grid.",
    sign=wraps,
)
PAST_THE_END = Mistake(
    "past-the-end",
    "An index is too large. A list of 3 items has the indices 0, 1 and 2, so before you look "
    "at the grid, test each index with `<` against the length that belongs to it.",
    sign=past_the_end,
)
SWAPPED = Mistake(
    "rows-and-columns",
    "Rows and columns have changed places somewhere. A square is `(row, col)`, and its number "
    "is `dist[row][col]`: the row always comes first.",
    sign=swapped,
)
ASSUMES_SQUARE = Mistake(
    "assumes-square",
    "You are right on every square board, but not on oblong ones. A grid has `len(dist)` rows "
    "and `len(dist[0])` columns: test each index against its own size.",
    sign=assumes_square,
)
WALLS_IGNORED = Mistake(
    "walls-ignored",
    "Your knight lands on walls, and goes on from there. A square that holds -2 may be jumped "
    "over, but never entered or written on.",
    sign=_no_walls,
)
STACK = Mistake(
    "stack-for-queue",
    "The newest square is taken first, as from a stack, so the knight dives deep and leaves "
    "numbers that are too large. A queue gives you the oldest square: add at one end, and take "
    "from the other.",
    sign=_stack,
    code=patterns.uses_a_stack,
)
VISIT_ONCE = Mistake(
    "visit-once",
    "Each square keeps the number of its first visit. But your knight goes depth-first, so the "
    "first way that it finds is often not the shortest. A shorter way must be let in, unless you "
    "take the squares ring by ring.",
    sign=_first_visit_stays,
    code=lambda tree: patterns.recurses(tree) or patterns.uses_a_stack(tree),
)

# The more a sign says, the earlier it stands.
MAP_MISTAKES = (
    Mistake(
        "shared-rows",
        "All the rows of your grid are one and the same list, so a write to one shows in all. "
        "That is what `[[-1] * n] * n` makes. Use `[[-1] * n for _ in range(n)]`.",
        sign=_shared_rows,
        code=patterns.repeats_a_list,
    ),
    Mistake(
        "only-the-start",
        "The start gets its number, and nothing else does. Either the knight does not go on "
        "from there, or a test turns every move away, even one to an empty square.",
        sign=_only_start,
    ),
    Mistake(
        "returns-early",
        "Only one of the eight moves is ever tried. Is there a `return` inside the loop?",
        sign=_one_move,
        code=patterns.leaves_a_loop,
    ),
    Mistake(
        "same-depth",
        "Every square gets the same number. Each move must add 1 to the count.",
        sign=_same_depth,
    ),
    Mistake(
        "counts-from-one",
        "Every number is one too large. The map counts moves, not squares, so the start holds 0.",
        sign=_from_one,
    ),
    Mistake(
        "zero-is-unvisited",
        "Your code cannot tell the start from a square that is not reached yet. The start counts "
        "as reached from the beginning, and it alone holds 0. Let -1 mean not reached.",
        sign=_zero,
    ),
    Mistake(
        "unreached-not-marked",
        "The distances are right, but a square that cannot be reached must end up holding -1.",
        sign=_infinity,
    ),
    WALLS_IGNORED,
    Mistake(
        "walls-overwritten",
        "The knight keeps off the walls, but they are lost from your map. Each must hold -2 at "
        "the end.",
        sign=_walls_unmarked,
    ),
    Mistake(
        "stops-early",
        "The first rings are right, and then the map just ends. Go on for as long as there is a "
        "square to go on from, however many moves that takes.",
        sign=_stops_early,
    ),
    SWAPPED,
    ASSUMES_SQUARE,
    WRAPS,
    PAST_THE_END,
    Mistake(
        "forward-only",
        "Your knight only ever moves toward one side of the board. The shortest way often turns "
        "back: a1 to b1, right next door, takes three moves. Try all eight from each square.",
        sign=_forward,
    ),
    STACK,
    VISIT_ONCE,
    Mistake(
        "missing-move",
        "This is the map of a knight that lacks some of its moves. There are eight, all "
        "different: 2 one way and 1 the other, with every choice of signs.",
        sign=_lacks_a_move,
    ),
)

RUNAWAY = Mistake(
    "no-base-case",
    "Nothing stops the knight from going back and forth, or on and on. A call must return "
    "without calling again when it is off the board, and when it has nothing new to write.",
    sign=lambda trial: trial.run.stopped == "recursion",
)
