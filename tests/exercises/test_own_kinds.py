"""What a teacher can set: prints, input, objects, classes, any order, exceptions and files."""

import json
from collections import deque
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import knightlab as kl
from knightlab.classroom.exercise_files import read_exercises
from knightlab.course.sources import changed
from knightlab.exercises import AnyOrder, Printed, check_examples, plain
from knightlab.exercises.handed_out import rebuilt
from knightlab.exercises.runs import Run
from tests.exercises.helpers import check, codes, fields, marked, notebook, own

HOMEWORK = {e.id: e for e in read_exercises(Path(__file__).parents[2] / "examples/first_year.py")}
NODE = HOMEWORK["mirror"].given
CHAIN = """
class Link:
    def __init__(self, value):
        self.value, self.next = value, None
def chain(n):
    first = last = Link(0)
    for value in range(1, n):
        last.next = last = Link(value)
    return first
"""
SLIPS = [
    ("bill", "total += int(line)", "total = int(line)", "line-differs"),
    ("mirror", "mirror(tree.left))", "mirror(tree.right))", "differs"),
    ("queue", "self.items.pop(0)", "self.items.pop()", "differs"),
    ("anagrams", "and other != word", "or other != word", "items-extra"),
    ("ordered", "result[place] < number", "result[place] > number", "differs"),
    ("fibonacci", "n < 2", "n <= 2", "differs"),
]


@pytest.mark.parametrize("as_handed_out", [False, True])
@pytest.mark.parametrize(("id", "right", "wrong", "code"), SLIPS, ids=[s[0] for s in SLIPS])
def test_each_kind_has_a_verdict_a_line_and_a_replay(id, right, wrong, code, as_handed_out):
    from knightlab.exercises.checking import check_answer

    exercise = rebuilt(HOMEWORK[id]) if as_handed_out else HOMEWORK[id]
    solution = HOMEWORK[id].solution
    assert check_answer(exercise, exercise.answer(solution)).passed
    assert check_answer(exercise, exercise.answer(exercise.starter)).status == "not attempted"
    checked = check_answer(exercise, exercise.answer(changed(solution, right, wrong)))
    assert codes(checked)[0] == code and wrong in marked(checked), checked
    assert check_answer(exercise, exercise.answer(checked.repair)).passed
    lab = checked.replay()
    assert lab.error == "" and lab.trace.calls and lab.trace.problem is None


def test_prompts_and_spaces_at_the_ends_of_lines_do_not_count():
    bill = HOMEWORK["bill"]
    assert check(bill, changed(bill.solution, '"Price? "', "").replace("total)", "total, '')"))
    assert codes(check(bill, changed(bill.solution, '"Total:"', '" Total:"'))) == ["line-differs"]
    assert codes(check(bill, "def bill():\n    return input()")) == ["not-printed"]
    assert codes(check(bill, "def bill():\n    while True: input()")) == ["no-input"]
    assert codes(check(bill, f"{bill.solution}\n    print('Bye')")) == ["line-extra"]


def test_long_output_is_compared_to_its_end():
    exercise = own("def lines(n):\n    for i in range(n): print(i)", [(9000,)], returns=Printed())
    checked = check(exercise, "def lines(n):\n    for i in range(n): print(min(i, 8990))")
    assert fields(checked)["number"] == 8992


def test_objects_are_compared_to_any_depth():
    exercise = own(CHAIN, [(1,), (3000,)])
    assert check(exercise, CHAIN).passed
    checked = check(exercise, changed(CHAIN, "Link(value)\n", "Link(min(value, 2990))\n"))
    assert codes(checked) == ["differs-at"]
    assert (fields(checked)["mine"], fields(checked)["right"]) == ("2990", "2991")
    assert not check(exercise, CHAIN.replace("Link", "Cell"))


def test_a_cycle_of_objects_is_compared_too():
    ring = changed(CHAIN, "    return first", "    last.next = first\n    return first")
    exercise = own(ring, [(1,), (4,)])
    assert check(exercise, ring).passed and not check(exercise, CHAIN)
    assert not check(exercise, changed(ring, "last.next = first", "last.next = last"))


def test_a_dataclass_works_in_the_solution_and_in_the_answer():
    point = "from dataclasses import dataclass\n@dataclass\nclass Point:\n    x: float\n"
    exercise = own(point + "def third(n): return Point(n / 3)", [(1,), (2,)])
    checked = check(exercise, point + "def third(n): return Point(1 - (3 - n) / 3)")
    assert checked.passed and not checked.verdict.program.is_live
    assert check(exercise, point, "def third(n): return Point(n / 3)").passed
    assert check(exercise, point + "def third(n):\n    return Point(n // 3)").line == 6


def test_the_given_code_counts_as_it_was_handed_out():
    mirror = HOMEWORK["mirror"]
    typed = changed(mirror.solution, "tree is None", "not isinstance(tree, Node)")
    assert check(mirror, typed).passed
    closure = f"{typed}\ndef wrap(f): return lambda tree: f(tree)\nmirror = wrap(mirror)"
    assert (checked := check(mirror, closure)).passed and checked.verdict.program.is_live


@dataclass
class Pair:
    first: int
    second: object = None


class Knot:
    def __init__(self):
        self.other = self


@pytest.mark.parametrize(
    ("argument", "solution", "shown"),
    [
        (Pair(1, Pair(2)), "x.second.first", "Pair(1, Pair(2))"),
        (Knot(), "x.other.other is x", "knot_1.other = knot_1"),
        (deque([1, 2]), "x.popleft()", "deque([1, 2])"),
        (np.arange(3), "x.sum()", "pickle"),
        (len, "x('ab')", "f(len)"),
        ([[0]] * 2, "x[0] is x[1]", "pickle"),
        ([float("inf")], "x[0] > 9", "float('inf')"),
        (kl.Board(3, walls=["a1"]), "len(x.squares())", "Board(3, 3, "),
    ],
    ids=lambda value: type(value).__name__,
)
def test_any_argument_is_written_as_source_that_runs(argument, solution, shown):
    exercise = own(f"def f(x): return {solution}", [(argument,)])
    (case,) = exercise.shown_cases
    assert shown in case.call and case.expected == eval(solution, {"x": argument})
    assert rebuilt(exercise).shown_cases[0].call == case.call


@pytest.mark.parametrize(
    ("right", "mine", "passes"),
    [
        ("{'mean': 0.3}", "{'mean': 0.1 + 0.2}", True),
        ("float('nan')", "float('nan')", True),
        ("[(1, {'a': [0.3]})]", "[[1, {'a': (0.1 + 0.2,)}]]", True),
        ("0.3", "0.3001", False),
        ("{'a': 1}", "{'a': 1, 'b': 2}", False),
        ("'x' * 999 + 'a'", "'x' * 999 + 'b'", False),
        ("complex(1, 2)", "complex(1, 3)", False),
        ("1.0", "10 ** 400", False),
        ("7", "0.07 * 100", True),
        ("10 ** 17 + 1", "float(10 ** 17)", False),
        ("{2, 10}", "[2, 10]", True),
        ("{'a': {2, 10}}", "{'a': [10, 2]}", True),
        ("{2, 10}", "[2, 10, 10]", False),
        ("['a', 'b']", "{'a', 'b'}", False),
        ("{1: ['a', 'b']}", "{1: {'a', 'b'}}", False),
    ],
)
def test_results_are_compared_whole(right, mine, passes):
    assert check(own(f"def f(): return {right}", [()]), f"def f(): return {mine}").passed == passes


def test_the_difference_in_a_long_result_is_pointed_out():
    exercise = own("def f(n): return list(range(n))", [(2000,)])
    checked = check(exercise, "def f(n): return [i + (i == 900) for i in range(n)]")
    assert fields(checked) == {"path": "[900]", "mine": "901", "right": "900"}
    assert (
        fields(check(own("def f(): return [1, 2]", [()]), "def f(): return 3"))["right"] == "[1, 2]"
    )


@pytest.mark.parametrize(
    ("mine", "faults"),
    [
        ("[[2], 0.1 + 0.2, 1, 1]", []),
        ("[1, 0.3, [2]]", ["items-missing"]),
        ("[1, 1, 1, 0.3, [2]]", ["items-extra"]),
        ("[7, 1, 0.1 + 0.2, {}]", ["items-missing", "items-extra"]),
        ("5", ["no-list"]),
    ],
)
def test_any_order_counts_each_item(mine, faults):
    exercise = own("def f(): return [1, 1, 0.3, [2]]", [()], returns=AnyOrder())
    assert codes(check(exercise, f"def f(): return {mine}")) == faults


@pytest.mark.parametrize(
    ("negative", "faults"),
    [
        ("raise ValueError('no')", []),
        ("raise UnicodeError", []),
        ("return None", ["must-raise"]),
        ("raise TypeError", ["raised-another"]),
    ],
)
def test_an_exception_is_required_only_where_the_solution_raises_it(negative, faults):
    source = "def root(n):\n    if n < 0:\n        {}\n    return n ** 0.5"
    exercise = own(source.format("raise ValueError"), [(4,), (-1,), (0,)], raises=ValueError)
    assert codes(check(exercise, source.format(negative))) == faults
    assert codes(check(exercise, exercise.solution.replace("n < 0", "n <= 0"))) == ["raised"]


def test_a_flat_list_that_is_filled_is_shown_with_its_line():
    source = "def double(items):\n    for i in range(len(items)):\n        items[i] *= 2"
    exercise = own(source, [([1],), ([1, 2, 3],)], fills=0)
    checked = check(exercise, changed(source, "range(", "range(1, "))
    assert fields(checked) == {"name": "items", "mine": "[1]", "right": "[2]"} and checked.line == 2
    assert check(exercise, "def double(items): return [2 * n for n in items]").mistake == "new-grid"


def test_a_data_file_that_an_answer_spoils_is_whole_for_the_next(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    anagrams = HOMEWORK["anagrams"]
    assert not check(
        anagrams, "def anagrams(word):\n    open('words.txt', 'w').close()\n    return []"
    )
    assert check(anagrams, anagrams.solution).passed and not list(tmp_path.iterdir())


def test_a_file_that_the_solution_writes_is_not_there_for_the_answer(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    solution = "def save(text):\n    with open('out.txt', 'w') as file: file.write(text)"
    exercise = own(solution, ["save('a'); open('out.txt').read()"])
    assert check(exercise, solution).passed and not check(exercise, "def save(text): print(text)")
    assert not list(tmp_path.iterdir())


def test_each_case_finds_the_given_data_as_it_was():
    solution = "def sell(name):\n    stock[name] -= 1\n    return stock[name]"
    exercise = own(solution, [("a",), ("a",), "sell('b'); stock"], given="stock = {'a': 5, 'b': 2}")
    assert [case.expected for case in exercise.shown_cases] == [4, 4, {"a": 5, "b": 1}]
    assert check(exercise, solution, "sell('a')").passed


@pytest.mark.parametrize(
    ("right", "mine", "passes"), [("7 // 2", 3, True), ("7 // 2", 3.0, False), ("None", None, True)]
)
def test_a_prediction_must_be_of_the_right_type(right, mine, passes):
    fields = {"title": "", "statement": "", "kind": "predict", "starter": "x = ..."}
    assert kl.check(kl.Exercise("x", solution=f"x = {right}", **fields), mine).passed == passes


@pytest.mark.parametrize("turn", ["r = r * r", "r *= r", "r **= 2", "r *= 2", "r, s = s, r + s"])
def test_an_endless_loop_whose_numbers_grow_is_stopped(turn):
    exercise = own("def f(n): return n", [(3,)])
    cell = f"def f(n):\n    r = s = 3\n    while n > 0:\n        {turn}"
    assert check(exercise, cell).status == "timeout"


def test_a_definition_that_counts_by_its_side_effect_is_kept():
    exercise = own("def size(x): return x if isinstance(x, int) else len(x)", [(3,), ("ab",)])
    dispatched = "from functools import singledispatch\n@singledispatch\ndef size(x): return x"
    assert check(exercise, dispatched, "@size.register\ndef _(x: str): return len(x)").passed
    base = "class Kind:\n    all = []\n    def __init_subclass__(cls): Kind.all.append(cls)"
    kind = "class Text(Kind):\n    size = len"
    answer = "def size(x): return x if isinstance(x, int) else Kind.all[0].size(x)"
    assert check(exercise, base, kind, answer).passed


def test_a_wrong_answer_to_stored_examples_gets_a_verdict_with_no_fix():
    checked = check_examples(notebook("def g(n):\n    return n + 1")["g"], [((1,), 3), ((2,), 4)])
    assert codes(checked) == ["differs"] and checked.line == 2 and checked.repair is None


PLAIN = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inside: (
        st.lists(inside, max_size=3)
        | st.dictionaries(st.integers() | st.tuples(st.text(max_size=1)), inside, max_size=2)
        | st.sets(st.integers(), max_size=3)
        | st.builds(Pair, st.integers(), inside)
    ),
    max_leaves=9,
)


@given(PLAIN)
def test_a_run_comes_through_json_unchanged(value):
    run = Run(plain.plain(value))
    again = Run.from_json(json.loads(json.dumps(run.to_json())))
    assert plain.first_difference(again.result, run.result) is None
    assert repr(again) == repr(run)


@pytest.mark.parametrize("result", [None, [], [{"object": 5}], [{"dict": [[{"dict": []}, 1]]}]])
def test_a_run_that_is_not_one_is_refused(result):
    with pytest.raises(kl.KnightlabError):
        Run.from_json(Run().to_json() | {"result": result})


@pytest.mark.parametrize("shape", ["[{}]", "[[0, {}]]", "{{'a': {}}}"])
def test_a_set_does_not_pass_for_a_list_at_any_depth(shape):
    def giving(inner):
        return f"def f(n): return {shape.format(inner)}"

    assert "no-order" in codes(check(own(giving("[1, n]"), [(2,)]), giving("{1, n}")))
    assert check(own(giving("{1, n}"), [(2,)]), giving("[n, 1]")).passed
