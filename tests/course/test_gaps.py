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

# An exercise and a part of its solution, and what may stand in its place.
NEARLY_RIGHT = {
    ("fix-count", 'row[0] == "#"'): ['row[0] != "."'],
    ("finish-power", "x * smaller"): ["x * abs(smaller)"],
    ("ways-round", 'grid[row][col] == "#"'): [
        'grid[row][col] == "#" or grid[-1][-2:] == "#." and grid[len(grid) - 2][-1] == "#"'
    ],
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
