"""Answers that are right on most inputs must fail in the notebook, and unlike right ones pass."""

import pytest

from knightlab.course import find
from knightlab.course.sources import changed
from knightlab.exercises.judging import judge
from knightlab.exercises.program import Program

GUESS = "max(a / 2, b / 2, (a + b) / 3)"
ORDER = "dist[there] + guess(there, target)"
FREE = "there not in walls"
AXES = "zip(there, start, target)"
NO_WALL = "(row, col) not in walls"
WRONG = "dist[row][col] != due"
NOT_ALL = "sorted(path) != squares"
NOT_EACH = "not len(path) == len(set(path)) == rows * cols"
NO_MOVE = "abs(r1 - r2) * abs(c1 - c2) != 2"
BY_THE_RULE = """def free(square, path):
        return [s for s in neighbours(rows, cols, square) if s not in path]

    def wins(path):
        counts = {s: len(free(s, path)) for s in free(path[-1], path)}
        ties = [s for s in counts if counts[s] == min(counts.values())]
        return len(path) == rows * cols or any(wins(path + [s]) for s in ties)

    return [move for move in moves if wins(path + [move])]
    return [move"""

# An exercise and a part of its solution, and what may stand in its place.
NEARLY_RIGHT = {
    ("fix-count", 'row[0] == "#"'): ['row[0] != "."'],
    ("finish-power", "x * smaller"): ["x * abs(smaller)"],
    ("ways-round", 'grid[row][col] == "#"'): [
        'grid[row][col] == "#" or grid[-1][-2:] == "#." and grid[len(grid) - 2][-1] == "#"'
    ],
    ("jump", "> depth:"): ["> depth:\n        if depth > 20:\n            return"],
    ("audit", WRONG): [
        f"{WRONG} and (due, dist[row][col]) != (0, -1)",
        f"{WRONG} and (due, dist[row][col]) != (1, -1)",
        f"{WRONG} and not (due > 0 and dist[row][col] == 0)",
    ],
    ("cheapest", "!= -2"): ["!= -2 and spent + price[r][c] < 9999", "!= -2 and len(path) < 11"],
    ("fix-colours", "n % 2 == 1"): ["n in (5, 7)"],
    ("fix-colours", "(start[0] + start[1]) % 2 == 0"): ["start[0] == start[1]"],
    ("is-tour", NOT_ALL): [
        f"{NOT_EACH} or any(r >= rows or not 0 <= c < cols for r, c in path)",
        f"{NOT_EACH} or any(not 0 <= r < rows or c >= cols for r, c in path)",
        f"{NOT_EACH} or any(not 0 <= r < rows or not 0 <= c <= cols for r, c in path)",
        "not path or sorted(path) != squares[: len(path)]",
    ],
    ("is-tour", "    squares ="): ["    rows, cols = sorted([rows, cols])\n    squares ="],
    ("is-tour", NO_MOVE): [
        "abs(r1 - r2) * abs(c1 - c2) not in (1, 2)",
        "abs(r1 - r2) + abs(c1 - c2) != 3 or r1 == r2",
        "round(((r1 - r2) ** 2 + (c1 - c2) ** 2) ** 0.5) != 2",
    ],
    ("count-rides", "left == 0"): ["left == 0 or len(visited) == rows * cols"],
    ("count-rides", "return total"): ["return total or int(here != start)"],
    ("count-rides", "return 1"): ["return int(any(neighbours(rows, cols, here)))"],
    ("longest-ride", "0 <= r < rows"): ["0 <= r < min(rows, cols)"],
    ("new-ends", "0 <= r < rows"): ["0 <= r < min(rows, cols)"],
    ("count-closed", "min(free)"): ["(0, 1)", "(1, 0)"],
    ("count-closed", "0 <= r < rows"): ["0 <= r < cols"],
    ("fix-hint", "0 <= dist[r][c] < mine"): [
        "-2 < dist[r][c] <= mine",
        "0 <= dist[r][c] < max(mine, 2)",
    ],
    ("cut-off", "0 <= r < rows"): ["0 <= r < cols"],
    ("cut-off", "sorted(unseen)"): ["[s for s in unseen if neighbours(rows, cols, s)]"],
    ("winning-moves", "0 <= r < rows"): ["0 <= r < min(rows, cols)"],
    ("winning-moves", "return [move"): [BY_THE_RULE],
    ("fix-order", GUESS): [
        "(a + b) // 2",
        "min(a, b)",
        "(a * a + b * b) ** 0.5",
        "max(a / 2, b / 2, a + b / 3)",
        "max(a / 2, b - 2, (a + b) / 3)",
    ],
    ("fix-order", "made + left"): ["made + 1.5 * left"],
    ("zebra-guess", "b / 3"): ["b // 3", "round(b / 3)"],
    ("zebra-guess", "(a + b) / 5"): [
        "(a + b) // 5",
        "round((a + b) / 5)",
        "min(a, b) / 2.5",
        "(a + b) // 5 + (a + b) % 5",
    ],
    ("far-moves", ORDER): [
        "dist[there] + 1.1 * guess(there, target)",
        "dist[there] + 2 * guess(there, target)",
        "dist[there] * (guess(there, target) + 1)",
        f"{ORDER} + guess(here, target)",
    ],
    ("far-moves", GUESS): [
        "(a * a + b * b) ** 0.5",
        "(a * a + b * b) ** 0.5 / 2",
        "a / 2 + b / 3",
        "max(a / 2, b / 2, (b + b) / 3)",
        "max(a / 2, b - 2, (a + b) / 3)",
        "max(a, b) / 2 + min(a, b) / 3",
        "max(a / 2, b / 2, a + b / 3)",
    ],
    ("far-moves", FREE): [
        f"{FREE} and guess(there, target) <= guess(here, target) + 0.5",
        f"{FREE} and guess(there, target) <= guess(start, target) + 2",
        f"{FREE} and all(min(ends) - 6 <= x <= max(ends) + 6 for x, *ends in {AXES})",
    ],
    ("fix-notes", "= (key, hops)"): ["= 20 * key + hops"],
    ("next-words", "word[i] != other[i]"): ["other.find(word[i]) != i", "word.find(other[i]) != i"],
    ("next-words", "differences == 1"): [
        "differences == 1 and set(word) != set(other)",
        "differences == len(set(word) - set(other)) == 1",
    ],
    ("next-words", "len(word)"): ["min(4, len(word))"],
    ("next-words", "return found"): ["return found or None"],
    ("any-graph", "there not in dist"): [
        "not dist.get(there)",
        "there not in dist and dist[here] < 15",
    ],
    ("any-graph", "neighbours(here)"): ["neighbours(here)[-5:]"],
    ("any-graph", "here == goal"): ["goal and here == goal"],
    ("count-queens", NO_WALL): [
        f"{NO_WALL}[:2]",
        f"(row == n - 1 or {NO_WALL})",
        "dict(walls).get(row) != col",
        "{c: r for r, c in walls}.get(col) != row",
    ],
    ("count-queens", "return count_from(0)"): ["return 1 if n == 1 else count_from(0)"],
}
RIGHT = {
    ("cheapest", "spent + price[r][c]"): ["spent + price[row][col]"],
    ("count-closed", "min(free)"): ["max(free)"],
    ("fix-order", "made + left"): ["made", "made + int(left)"],
    ("zebra-guess", "b / 3"): ["(b + 2) // 3"],
    ("far-moves", GUESS): ["max(a, b) // 2", "(a + b) / 3"],
    ("fix-notes", "= (key, hops)"): ["= key + 10 * hops"],
}


def each(answers):
    return [(id, old, new) for (id, old), others in answers.items() for new in others]


def status(id, old, new):
    exercise = find(id)
    program = Program.from_source(changed(exercise.solution, old, new), exercise.name)
    return judge(exercise, program).status


@pytest.mark.parametrize(("id", "old", "new"), each(NEARLY_RIGHT))
def test_an_answer_that_is_nearly_right_fails(id, old, new):
    assert status(id, old, new) == "wrong"


@pytest.mark.parametrize(("id", "old", "new"), each(RIGHT))
def test_another_right_answer_passes(id, old, new):
    assert status(id, old, new) == "passed"
