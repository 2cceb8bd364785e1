"""The line that a verdict points at, its repair, and the causes that the code bears out."""

import difflib
import tracemalloc
from dataclasses import replace

import pytest

import knightlab as kl
from knightlab.course import catalogue
from knightlab.course.sources import MOVES_LINE, changed
from knightlab.exercises import view
from knightlab.exercises.checking import check_answer
from knightlab.exercises.explaining import experiments
from knightlab.exercises.explaining.codes import from_codes, to_codes
from knightlab.exercises.handed_out import rebuilt
from knightlab.exercises.program import Program
from knightlab.tracing.budget import Why
from tests.exercises.helpers import codes, own


def check(exercise, *changes):
    """The verdict on the solution, with each (old, new) change made in it."""
    exercise = catalogue().get(exercise, exercise)
    cell = exercise.solution
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        cell = changed(cell, old, new)
    return kl.check(exercise, exercise.answer(cell)), cell


def marked(verdict, cell):
    return cell.split("\n")[verdict.line - 1].strip()


def asked(verdict):
    return verdict.explanation.question.code.removeprefix("ask-")


def clue(verdict):
    return verdict.explanation.clue.code, dict(verdict.explanation.clue.fields)


TOTAL = kl.Exercise(
    "total",
    title="",
    statement="",
    starter="def total(numbers): ...",
    solution="""
        def total(numbers):
            result = 0
            for number in numbers:
                if number > 0 and number % 2 == 0:
                    result += number
            return result
    """,
    cases=[([],), ([2],), ([1, 2],), ([-2, 4, 6],), ([3, 8, 5, 2],), ([4, -1, 4, 7, 0],)],
    seconds=0.01,
)
POWER = replace(
    TOTAL,
    starter="def power(n): ...",
    solution="def power(n):\n    if n == 0:\n        return 1\n    return 2 * power(n - 1)",
    cases=[(3,), (5,), (0,)],
)
SLIPS = [
    (TOTAL, ["and", "or"], "if number > 0 or", "and-or"),
    (TOTAL, ["+=", "="], "result = number", "value"),
    (TOTAL, ["    return result", "        return result"], "return result", "indentation"),
    (TOTAL, ["result = 0", "result = 1"], "result = 1", "one-off"),
    (TOTAL, ["in numbers", "in numbers[1:]"], "for number", "one-off"),
    (TOTAL, ["+= number", "+= numbr"], "result += numbr", "name"),
    (TOTAL, ["and", "or", "return result", "return reslt"], "return reslt", "name"),
    (
        TOTAL,
        ["result = 0", "result = 0  # é\n    é = 'é'", "number > 0", "é and number < 0"],
        "if é",
        "comparison",
    ),
    (
        TOTAL,
        ["if number > 0 and", "counts = number >= -2\n        if counts and"],
        "counts =",
        "comparison",
    ),
    (POWER, ["return 1", "return 0"], "return 0", "one-off"),
    (POWER, ["return 2 *", "2 *"], "2 * power", "result-dropped"),
    ("moves", ["(-1, -2)]", "(-1, -1)]"], "MOVES =", "one-off"),
    ("jump", ["depth + 1", "depth"], "jump(dist, row + down", "one-off"),
    (
        "count-rides",
        ["                visited.remove(square)\n", ""],
        "total += explore",
        "undo-after",
    ),
    ("fix-queue", ["waiting.popleft()", "waiting[0]"], "row, col = waiting[0]", "function"),
]


@pytest.mark.parametrize(
    ("exercise", "changes", "line", "question"), SLIPS, ids=[s[2] for s in SLIPS]
)
def test_a_slip_is_pointed_at_and_repaired_with_no_listed_mistake(
    exercise, changes, line, question
):
    exercise = replace(catalogue().get(exercise, exercise), mistakes=())
    verdict, cell = check(exercise, *changes)
    assert marked(verdict, cell).startswith(line), verdict
    assert kl.check(exercise, exercise.answer(verdict.repair)).passed
    difference = list(difflib.ndiff(cell.split("\n"), verdict.repair.split("\n")))
    assert all(sum(row[0] == sign for row in difference) <= 3 for sign in "+-")
    assert f"→ {verdict.line:2}" in repr(verdict) and asked(verdict) == question


def test_a_faulty_line_is_repaired_rather_than_made_up_for_elsewhere():
    verdict, cell = check(
        TOTAL,
        *("    for number", "    numbers = list(numbers)\n    for n in numbers:\n"
          "        if n < 0:\n            numbers.remove(n)\n    for number"),
        *("number > 0 and ", ""),
    )  # fmt: skip
    assert verdict.passed  # no case has two negative numbers in a row
    harder = replace(TOTAL, cases=[*TOTAL.cases, ([-2, -4, 6],)])
    verdict = kl.check(harder, harder.answer(cell))
    assert marked(verdict, cell) == "for n in numbers:" and "number > 0" not in verdict.repair


def test_the_learners_own_line_is_marked_where_the_repair_takes_over_its_job():
    exercise, call = catalogue()["fix-once"], "explore(dist, r, c, depth + 1)"
    only_writes = "elif dist[r][c] > depth + 1:\n            dist[r][c] = depth + 1"
    changes = " or dist[r][c] > depth + 1", "", call, f"{call}\n        {only_writes}"
    verdict, cell = check(exercise, *changes)
    assert marked(verdict, cell) in ("elif dist[r][c] > depth + 1:", "dist[r][c] = depth + 1")
    assert kl.check(exercise, exercise.answer(verdict.repair)).passed


def test_a_repair_that_adds_a_whole_case_blames_no_line():
    exercise = catalogue()["fix-colours"]
    cell = (
        f"def {exercise.name}(n, start, end):"
        + """
    start_is_light = (start[0] + start[1]) % 2 == 0
    end_is_light = (end[0] + end[1]) % 2 == 0
    odd = n // 2 == 1
    if odd:
        return start_is_light or end_is_light
    return start_is_light != end_is_light"""
    )
    verdict = kl.check(exercise, exercise.answer(cell))
    assert verdict.repair and verdict.line is None


def test_the_fix_is_the_same_each_time():
    first, second = (check(TOTAL, "and", "or")[0] for _ in range(2))
    assert first.repair == second.repair == TOTAL.solution


def test_with_no_evidence_there_is_no_line():
    verdict = kl.check(TOTAL, TOTAL.answer("def total(numbers):\n    return len(str(numbers))"))
    assert verdict.status == "wrong"
    assert (verdict.line, verdict.repair, verdict.mistake) == (None, None, None)


def test_an_untouched_starter_is_not_given_away():
    exercise = catalogue()["fix-queue"]
    translated = changed(exercise.starter, "Fill `dist`", "Vyplň `dist`")
    verdict = kl.check(exercise, exercise.answer(translated))
    assert (verdict.status, verdict.line, verdict.repair) == ("not attempted", None, None)


def test_code_that_touches_files_is_never_varied(tmp_path):
    log = tmp_path / "log"
    line = f"open({str(log)!r}, 'a').write(str(numbers))\n    result = 1"
    verdict, _ = check(TOTAL, "result = 0", line)
    assert verdict.repair is None
    assert set(log.read_text().replace("][", "]\n[").split("\n")) <= {
        str(n) for (n,) in TOTAL.cases
    }


@pytest.mark.parametrize(
    "growth",
    [
        *("items = items + items", "items += items", "items.extend(items)", "items *= 9"),
        *("items = [*items, *items]", "text = f'{text}{text}'", "text = text.join([text] * 3)"),
        *("n = n * n", "n **= n", "n = 9 ** 9 ** n", "n <<= n", "items = [0] * 10 ** 9"),
        *("items = list(range(10 ** 10))", "n = math.factorial(10 ** 7)"),
    ],
)
def test_a_variation_that_would_fill_the_memory_is_stopped_before_it_does(growth):
    cell = "import math\ndef total(numbers):\n    items, text, n = [1], 'a', 3\n    while True:\n"
    program = Program.from_source(f"{cell}        {growth}", "total")
    tracemalloc.start()
    run = experiments.Experiment(TOTAL.task(), program, program).run("total([])")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert run.stopped is Why.MEMORY and peak < 5_000_000


def test_a_variation_that_goes_through_all_orders_runs_out_of_steps():
    cell = "import itertools\ndef total(n): return list(itertools.permutations(range(20)))"
    program = Program.from_source(cell, "total")
    assert experiments.Experiment(TOTAL.task(), program, program).run("total([])").stopped


@pytest.mark.slow
def test_the_whole_search_needs_little_memory():
    exercise = own("def squares(n): return [i * i for i in range(n)]", [(3,), (5,), (40,)])
    cell = "def squares(n):\n    out = [0]\n    for i in range(2, n):\n        s = i * i\n"
    checked = kl.check(exercise, exercise.answer(f"{cell}        out += s\n    return out"))
    tracemalloc.start()
    assert checked.line == 5
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30_000_000


def test_two_lines_that_could_equally_be_at_fault_are_not_chosen_between():
    exercise = own("def gap(*both): return -both[1] + both[0]", [(1, 2), (5, 3)])
    cell = "def gap(a, b):\n    x, y = b, a\n    return int.__sub__(x, y)"
    checked = kl.check(exercise, exercise.answer(cell))
    assert checked.repair and checked.line is None


def test_a_repair_by_the_solutions_own_method_blames_no_line():
    exercise = own(
        "def unique(L): return list(dict.fromkeys(L))", [([1],), ([1, 2, 1],), ([2, 1, 3, 2],)]
    )
    cell = "def unique(L):\n    res = []\n    for i in range(len(L)):\n"
    cell += "        if L[i] not in L[i + 1 :]:\n            res.append(L[i])\n    return res"
    assert kl.check(exercise, exercise.answer(cell)).line in (None, 4)


def test_a_start_that_is_left_out_of_seen_is_marked_where_seen_is_made():
    exercise = catalogue()["bfs"]
    cell = f"""{MOVES_LINE}
def distances(n, start, walls):
    dist = [[-2 if (r, c) in walls else -1 for c in range(n)] for r in range(n)]
    seen = set(walls)
    waiting = [(start, 0)]
    for (r, c), moves in waiting:
        dist[r][c] = moves
        for there in [(r + down, c + right) for down, right in MOVES]:
            if min(there) >= 0 and max(there) < n and there not in seen:
                seen.add(there)
                waiting.append((there, moves + 1))
    return dist"""
    assert marked(kl.check(exercise, exercise.answer(cell)), cell) == "seen = set(walls)"


@pytest.fixture
def no_search(monkeypatch):
    monkeypatch.setattr("knightlab.exercises.explaining.search_for_repair", lambda *_: None)


@pytest.mark.usefixtures("no_search")
class TestClues:
    def test_the_deepest_wrong_call(self):
        verdict, cell = check(POWER, "2 *", "1 +")
        found = {"call": "power(2)", "mine": "3", "right": "4", "number": 1}
        assert clue(verdict) == ("wrong-call", found)
        assert marked(verdict, cell).startswith("return 1 +")
        lab = verdict.replay()
        assert lab.trace.calls[lab.replay.steps[lab.player.position.value].call].args == {"n": 2}

    def test_the_first_wrong_write(self):
        verdict, _ = check("jump", " or dist[row][col] > depth", "")
        assert {"square": (0, 1), "mine": 5, "right": 3}.items() <= clue(verdict)[1].items()
        lab = verdict.replay()
        assert lab.replay.landings.square_of(lab.replay.steps[lab.player.position.value].call) == (
            0,
            1,
        )

    def test_the_square_that_decides_a_yes_or_no(self):
        verdict, _ = check("audit", "== -2", "< 0")
        trial = verdict.verdict.trial
        row, col = next(
            (r, c)
            for r, cells in enumerate(trial.args[0])
            for c, cell in enumerate(cells)
            if cell != kl.distance_map(trial.setting.board, trial.args[1])[r, c]
        )
        assert clue(verdict)[1]["values"] == f"row = {row}, col = {col}"
        verdict, _ = check("is-tour", "sorted(path) != squares", "len(path) != len(squares)")
        assert "Square number 12 of the list" in verdict.message

    def test_a_none_that_is_returned_is_no_missing_return(self):
        verdict, _ = check("tour-to", "== end", "== [end]")
        assert verdict.verdict.trial.result is None and verdict.mistake != "no-return"

    def test_an_endless_loop(self):
        verdict, cell = check("fix-queue", "waiting.popleft()", "waiting[0]")
        line = cell.split("\n").index("    while waiting:") + 1
        assert clue(verdict) == ("endless-loop", {"line": line}) and verdict.line is None

    def test_an_endless_recursion(self):
        verdict, _ = check(POWER, "n == 0", "n == 9")
        assert clue(verdict) == ("endless-recursion", {"line": 4}) and verdict.line is None
        assert verdict.mistake == "no-base-case"

    def test_a_loop_whose_test_cannot_change(self):
        loop = "place = 0\n    while place < len(numbers):\n        number = numbers[place]"
        verdict, cell = check(TOTAL, "for number in numbers:", loop)
        assert marked(verdict, cell) == "while place < len(numbers):"

    @pytest.mark.parametrize(
        ("old", "new", "line", "mistake", "question"),
        [
            (
                "            result += n",
                "            pass\n    result += n",
                "result += n",
                None,
                "after-the-loop",
            ),
            (
                "    return result",
                "        return result",
                "return result",
                "returns-early",
                "returns-early",
            ),
            (
                "= 0\n",
                "= 1\n    copy = numbers.sort()\n",
                "copy =",
                "append-returns-none",
                "gives-none",
            ),
        ],
    )
    def test_a_line_that_can_hardly_be_right(self, old, new, line, mistake, question):
        verdict, cell = check(replace(TOTAL, cases=TOTAL.cases[1:]), old, new)
        assert marked(verdict, cell).startswith(line) and verdict.mistake == mistake
        assert asked(verdict) == question

    def test_the_line_that_raised(self):
        verdict, cell = check(TOTAL, "result += number", "result += numbers")
        assert marked(verdict, cell) == "result += numbers"


REMOVES = """
    squares = [(row + down, col + right) for down, right in MOVES]
    for r, c in squares:
        if not (0 <= r < n and 0 <= c < n):
            squares.remove((r, c))
    return squares
"""
ENTERS = "    if dist[row][col] == -1 or dist[row][col] > depth:"
NEVER = "    if dist[row][col] != -1 or dist[row][col] <= depth:\n        return\n    if True:"
MEMO = [
    *("row, col):", "row, col, memo={}):"),
    *("    paths = 0", "    if (row, col) in memo:\n        return memo[row, col]\n    paths = 0"),
    *("    return paths", "    memo[row, col] = paths\n    return paths"),
]
CAUSES = [
    ("forwards", ["before = path_to", "before = []\n    path_to"], "results-dropped", "path_to("),
    ("cheapest", ["return path", "return path.reverse()"], "append-returns-none", "return path."),
    ("jump", [ENTERS, NEVER], None, "if dist[row][col] != -1 or"),
    ("moves", ['"""\n    squares = []', f'"""{REMOVES}'], "changes-while-looping", "for r, c in"),
    ("count-paths", MEMO, "leftovers", "def count_paths"),
    ("finish-power", ["x * smaller", "smaller * smaller"], None, "return smaller *"),
    ("jump", ["        return", "        exit()"], "exit-for-return", "exit()"),
    ("count-paths", ["paths += count", "paths =+ count"], None, "paths =+"),
    ("moves", ["    return squares", "    return [] if n == 100 else squares"], None, "return []"),
]


@pytest.mark.parametrize(("id", "changes", "mistake", "line"), CAUSES, ids=[c[3] for c in CAUSES])
def test_a_cause_is_named_only_if_the_code_bears_it_out(id, changes, mistake, line):
    verdict, cell = check(id, *changes)
    assert verdict.mistake == mistake and marked(verdict, cell).startswith(line), verdict


def test_a_case_that_is_right_alone_is_not_offered_to_run_alone():
    verdict, _ = check("count-paths", *MEMO)
    assert codes(verdict)[-1] == "right-alone" and clue(verdict) == ("kept", {"name": "memo"})
    assert not view.can_be_pasted(verdict.verdict, verdict.verdict.trial)


@pytest.mark.parametrize(
    ("right", "wrong", "arguments"),
    [
        ("for name, n in a.items():\n        b += n", "for name, n in a:", ({"abc": 1}, 2)),
        ("b = b % len(a)\n    a = a[b:]", "b = len(a) % b", ([1, 2, 3], 4)),
        ("b = a[b][0]", "b = a[0][b]", ([[1, 2], [3, 4]], 1)),
        ('b = "#" + str(b)', 'b = "#" + b', (None, 1)),
    ],
)
def test_an_everyday_slip_is_repaired_with_no_solution_to_borrow_from(right, wrong, arguments):
    solution = f"def f(a, b):\n    {right}\n    return a, b"
    exercise = rebuilt(own(solution, [arguments]))
    answer = exercise.answer(solution.replace(right.split("\n")[0], wrong))
    assert check_answer(exercise, answer).repair == solution


def test_where_two_lines_can_be_repaired_both_are_named_and_neither_is_marked():
    answer = (
        "def f(a):\n    low = [x for x in a[1:] if x < a[0]]\n"
        "    high = [x for x in a[1:] if x > a[0]]\n    return a and f(low) + a[:1] + f(high)"
    )
    exercise = own("def f(a): return sorted(a)", [([],), ([2, 1],), ([3, 1, 3],), ([4, 2, 2, 9],)])
    verdict = kl.check(exercise, exercise.answer(answer))
    code, fields = clue(verdict)
    assert verdict.line is None and code == "either-line"
    assert (fields["line"], fields["other"]) == (2, 3)
    program = verdict.verdict.program
    carried = from_codes(to_codes(verdict.explanation, exercise, program), exercise, program)
    assert str(carried.clue) == str(verdict.explanation.clue), "the feedback page has it too"


def test_a_template_is_not_blamed_for_the_line_that_formats_it():
    solution = "def f(name):\n    text = 'Hi, {name}!'\n    return text.format(name=name)"
    verdict, cell = check(own(solution, [("Ada",), ("Bo",)]), "name=name", "name")
    assert marked(verdict, cell) == "return text.format(name)"
