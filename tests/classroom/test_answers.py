"""Which of a notebook's code or words is taken for an exercise's answer."""

import json

import pytest

from knightlab.classroom.intake.candidates import MAX_CANDIDATES, find_code
from knightlab.classroom.intake.code import parse
from knightlab.classroom.intake.dependencies import Dependencies
from knightlab.classroom.intake.notebooks import read_notebook, where
from knightlab.classroom.intake.words import find_words
from knightlab.cli import lessons
from knightlab.course import catalogue
from knightlab.exercises.cells import BLANK, exercise_cells
from knightlab.exercises.running import Runner
from knightlab.exercises.starters import is_untouched
from tests.classroom.school import code, words

MOVES, RING, WHY = (catalogue()[id] for id in ("moves", "predict-ring", "why-tuple"))
FIRST, SECOND, BROKEN = "def moves(): return 1", "def moves(): return 2", "def moves(:"
CHECK = 'kl.check("moves", moves)'


def read(cells):
    return read_notebook(json.dumps({"cells": cells}).encode())


def candidates(*sources, marked=(), modules=None):
    cells = [code(source) for source in sources]
    for place in marked:
        cells[place]["metadata"] = {"knightlab": {"exercise": "moves", "role": "answer"}}
    return find_code(read(cells), MOVES, modules or {}).candidates


def attempts(found, exercise=MOVES):
    return [c for c in found if not (c.guess or is_untouched(exercise, c.program))]


def results(found, exercise=MOVES):
    args = (8, 0, 0) if exercise.is_function else ()
    call = f"{exercise.name}(*{args!r})" if exercise.is_function else exercise.name
    return [Runner(exercise.task(), c.program).run(call).result for c in found if not c.broken]


def test_only_what_the_answer_needs_is_kept():
    first, *_ = candidates(
        "import numpy as np, sys\nimport pandas",
        "def grow(items): items.append(0)\ngrow([len('ab')])",
        "size = 1\nsize = 2\ntwice = 2 * size\nsize = 3\nrow = input()",
        "table = {}\ndef fill():\n    table[0] = 1\nfill()\nprint(table)",
        "def moves(n, row, col):\n    return twice, size, table, len(row)",
        "table[1] = moves(8, 0, 0)\nsize = 4",
    )
    assert [statement.text for statement in first.program.statements] == [
        "size = 2",
        "twice = 2 * size",
        "size = 3",
        "table = {}",
        "def fill():\n    table[0] = 1",
        "fill()",
        "def moves(n, row, col):\n    return twice, size, table, len(row)",
    ]


@pytest.mark.parametrize(
    ("sources", "marked", "tried"),
    [
        ([FIRST, SECOND], [0], [FIRST, SECOND]),
        ([FIRST, SECOND], [0, 1], [SECOND, FIRST]),
        ([FIRST, SECOND, CHECK], [0], [SECOND, FIRST]),
        ([FIRST, CHECK, SECOND], [0], [FIRST, SECOND]),
        ([FIRST, CHECK, SECOND, f"# {CHECK}"], [0], [FIRST, SECOND]),
        ([FIRST, CHECK, SECOND, CHECK], [0], [SECOND, FIRST]),
        ([f"{FIRST}\n{SECOND}"], [], [SECOND, FIRST]),
        ([MOVES.starter, FIRST], [0], [FIRST]),
        ([FIRST, MOVES.starter], [1], [FIRST]),
        ([FIRST, BROKEN], [0, 1], [BROKEN, FIRST]),
        ([FIRST, "moves = [1, 2]"], [], [FIRST]),
        ([MOVES.starter, BROKEN], [0], [BROKEN]),
        (["df moves(): return 1"], [0], ["df moves(): return 1"]),
        ([MOVES.starter + "\nfound = moves(8, 0, 0)  # hm"], [0], []),
        (["from knightlab.tours import moves", MOVES.starter], [1], []),
        (["def move(n): return 1"], [0], ["def move(n): return 1"]),
        (["# I gave up"], [0], []),
    ],
)
def test_the_order_in_which_versions_are_tried(sources, marked, tried):
    found = attempts(candidates(*sources, marked=marked))
    assert (
        list(dict.fromkeys(c.broken.cell if c.broken else c.program.text for c in found)) == tried
    )


USES_D = "def moves(*_): return D[0]"
DISPATCH = "from functools import singledispatch\n@singledispatch"


@pytest.mark.parametrize(
    "sources",
    [
        [MOVES.starter, "def mine(n, r, c): return 7\nmoves = mine"],
        [MOVES.starter, "def mine(n, r, c): return 7\nkl.check('moves', mine)", CHECK],
        [MOVES.starter, "kl.check('moves', answer=lambda *_: 7)"],
        ["def mine(n, r, c): return 7\ndef test(): print(mine(8, 0, 0))\ntest()"],
        ["from functools import cache\n@cache\ndef moves(*_): return 7\nmoves = cache(moves)"],
        ["def init():\n    global D\n    D = [7]\ninit()", USES_D],
        ["def init():\n    global D\n    D = [7]\ninit()", USES_D, CHECK, "D = [0]"],
        ["D = []\ndef a(): D.append(7)\ndef b(): a()\nb()", USES_D],
        ["D = []\ndef fill(d): d.append(7)\nfill(D)", USES_D],
        ["D = [7]\ndef demo(d): 1 / 0\ndemo(D)", USES_D],
        ["D = [7]\ndef moves(*_): return D.pop()\ndef a(): moves()\ndef b(): a()\nb()"],
        ["D = []\nfor n in (7, 8):\n    D = D + [n]", USES_D],
        ["D = [1, 7]\ndel D[0]", USES_D],
        ["D = [1, 7]\nx = D.pop(0)", USES_D],
        ["D = []\n[D.append(n) for n in (7, 8)]", USES_D],
        ["k = 1\ndef f(): return [k]\nk = 7\nD = f()\nk = 2", USES_D],
        ["def h(): return 7\ndef moves(*_): return h()", CHECK, "def h(): return 0", CHECK],
        ["def moves(*_): return isqrt(49)", "from math import isqrt\nprint 'hi'"],
        ["def moves(*_): return isqrt(49)", "from math import *"],
        ["pip install numpy\ndef moves(*_): return 7\ndef unused(:\n    pass\nprint(moves("],
        ['def moves(*_):\n    """Two\nlines."""\n    return 7\nif True print(1)'],
        ["%%time\n!ls\n%time D = [7]\ndef moves(*_):\n    %matplotlib inline\n    return D[0]"],
        ["    def moves(*_):\n        return 7"],
        [USES_D, "D = [6]\nD[0] += 1", "D = [0]"],
        ["D = []\ndef rule(f): D.append(f())", "@rule\ndef a(): return 7", USES_D],
        ["D = []\nclass A:\n    def __init_subclass__(c): D.append(7)", "class B(A): ...", USES_D],
        ["class A: ...\nclass B(A): k = 7\ndef moves(*_): return A.__subclasses__()[0].k"],
        [
            f"{DISPATCH}\ndef moves(*_): return 0",
            "@moves.register\ndef _(n: int, *_): return 7",
            CHECK,
        ],
        [
            f"from numbers import Real\n{DISPATCH}\ndef moves(*_): return 0",
            "@moves.register\ndef _(n: Real, *_): return 7",
            CHECK,
        ],
        [
            f"{DISPATCH}\ndef f(n): ...\n@f.register(int)\ndef _(n): return 7",
            "moves = lambda *_: f(1)",
        ],
    ],
)
def test_right_code_is_tried_first_wherever_it_stands(sources):
    assert results(attempts(candidates(*sources, marked=[0])))[0] == 7


@pytest.mark.parametrize(
    "sources",
    [
        ["def h(): return 0\ndef moves(*_): return h()", CHECK, "def h(): return 7"],
        ["import heapq\nD = [9]\nheapq.heappush(D, 7)", USES_D],
        ["D = [0]\nsame = D\nsame[0] = 7", USES_D],
        ["def moves(*_): return 7\nmoves = moves(8, 0, 0)"],
        ["def make(k): return lambda *_: k", "moves = make(7)"],
        ["D = [7]", "D = [7", USES_D],
        ["D = []\ndef rule(k): return D.append", "@rule(1)\nclass A: k = 7", USES_D + ".k"],
        ["class R(list): __call__ = list.append\nD = R()\n@D\nclass A: k = 7", USES_D + ".k"],
        ["D = [7]\nif not D:\n    D = [0]", USES_D],
        ["D = [7]\nfor _ in []:\n    D = [0]", USES_D],
        [f"{MOVES.starter}\ndef mine(n, row, col): return 7"],
    ],
)
def test_other_readings_are_tried_too(sources):
    assert 7 in results(candidates(*sources, marked=[0]))


@pytest.mark.parametrize(
    "line",
    ["from mine import moves", "from mine import *", "%run mine.py", "from mine import f as moves"],
)
def test_a_function_from_the_students_own_file_is_read_as_if_typed(line):
    mine = "K = 7\ndef f(*_): return K\nmoves = f\ninput()"
    found = attempts(candidates(MOVES.starter, line, marked=[0], modules={"mine": mine}))
    assert results(found[:1]) == [7] and "input" not in found[0].program.text


def test_a_statement_that_does_not_compile_keeps_the_lines_in_place():
    parts = parse("\nx = (\n\ndef f():\n    return 1\nreturn 2\ny = 3")
    lines = [(part.error or part.node).lineno for part in parts]
    assert lines == [2, 4, 6, 7] and [bool(p.error) for p in parts] == [True, False, True, False]


@pytest.mark.parametrize(
    "cell", ["a b\n" * 2000, "x" * 300_000, "(" * 999, "\0", "-" * 9999 + "1"], ids=len
)
def test_any_text_can_be_parsed(cell):
    assert all(part.error for part in parse(cell)) and 0 < len(parse(cell)) < 30


def test_the_candidates_are_limited():
    found = find_code(read([code(f"def moves(): return {n}") for n in range(99)]), MOVES, {})
    assert len(found.candidates) == MAX_CANDIDATES and not found.complete


@pytest.mark.parametrize("program", [None, 7, {}, {"name": "f", "cells": ["("], "statements": []}])
def test_a_damaged_receipt_leaves_the_cells(program):
    receipt = {"format": 1, "exercise": "moves", "status": "passed", "program": program}
    check = code(CHECK) | {"outputs": [3, {"metadata": {"knightlab": receipt}}]}
    found = find_code(read([code(FIRST), check]), MOVES, {})
    assert [c.program.text for c in found.candidates] == [FIRST] and found.saw_green


def test_a_lesson_that_is_handed_in_untouched_has_no_answers():
    for lesson in lessons():
        cells = read_notebook(lesson.read_bytes())
        for exercise in (catalogue()[id] for id in {cell.tag[0] for cell in cells} - {None}):
            if exercise.in_words:
                assert not find_words(cells, exercise).text, exercise
            else:
                found = find_code(cells, exercise, {})
                assert not attempts(found.candidates, exercise) and not found.saw_green, exercise


def test_a_cell_is_told_by_what_the_screen_shows():
    ran = code("") | {"execution_count": 41}
    cells = read([code(""), words("# hw\n### Moves\nText."), code(""), words("Hm."), ran])
    assert where(cells, 0) == "code cell 1 from the top"
    assert where(cells, 4) == 'cell [41], code cell 2 under "Moves"'


def with_cell_added(exercise, cell):
    statement, answer, check = exercise_cells(exercise).values()
    return read([statement, answer, cell, check])


@pytest.mark.parametrize(
    "source",
    [
        "ring.append((0, 3))",
        "ring = [(0, 3)]",
        "ring = [(9, 9), (0, 3)]\ndel ring[0]",
        "ring = []\nfor col in [3]:\n    ring = ring + [(0, col)]",
        "kl.check('predict-ring', [(0, 3)])",
    ],
)
def test_a_prediction_in_a_new_cell(source):
    found = find_code(with_cell_added(RING, code(source)), RING, {}).candidates
    assert results(attempts(found, RING), RING)[0] == ((0, 3),)


def test_a_prediction_under_another_name():
    _, answer, _ = exercise_cells(RING).values()
    found = find_code(read([answer | {"source": "a = [(1, 1)]\nb = [(0, 3)]"}]), RING, {})
    assert results(found.candidates, RING) == [((0, 3),), None]


@pytest.mark.parametrize(
    "cell",
    [
        code("# It comes first."),
        code("It comes first."),
        code('"""It comes first."""'),
        code('answer = "It comes first."'),
        code('print("It comes first.")'),
        code("# It comes first. For example:\na, b = 1, 2\na, b = b, a"),
        words("## Mine\nIt comes first."),
        words(f"{BLANK[:-1]}It comes first.*"),
    ],
)
def test_words_in_any_new_cell(cell):
    text = find_words(with_cell_added(WHY, cell), WHY).text
    assert "It comes first." in text and "Double-click" not in text


@pytest.mark.parametrize("source", ['kl.solution("why-tuple")', "a, b = 1, 2", ""])
def test_code_alone_is_no_written_answer(source):
    assert not find_words(with_cell_added(WHY, code(source)), WHY).text


def test_a_placeholder_that_the_teacher_translated_is_no_answer():
    statement, answer, _ = exercise_cells(WHY).values()

    def notebook(text):
        return read([statement, answer | {"source": text}, words("Hodně štěstí!")])

    handout = notebook("*Sem napište odpověď.*")
    assert not find_words(handout, WHY, handout).text
    assert find_words(notebook("*Sem napište odpověď.* Nevím."), WHY, handout).text == "Nevím."


def test_a_pasted_picture_comes_with_the_words():
    attachments = {
        "a.png": {"image/png": ["AAAA\n", "BB=="]},
        "deleted.png": {"image/png": "CCCC"},
        "b.svg": {"image/svg+xml": "DDDD"},
        "c.png": {"image/png": '" onerror="alert(1)'},
    }
    cell = words("![](attachment:a.png) ![](attachment:b.svg) ![](attachment:c.png)")
    found = find_words(with_cell_added(WHY, cell | {"attachments": attachments}), WHY)
    assert found.attachments == {"a.png": "data:image/png;base64,AAAABB=="}


def test_calling_a_method_on_what_a_function_returns_changes_nothing_of_that_function():
    cell = "def a(): return open('w').read()\nkl.check('a', a)\ndef b(): return open('w').read()"
    statements = parse(f"import knightlab as kl\n{cell}\nb()\nkl.check('b', b)")
    for generous in (False, True):
        assert Dependencies(statements, "a", generous).needed(6, 6) == [statements[1]]
