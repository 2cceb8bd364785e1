"""Whatever happens to the grader or to an answer's process, no grade is wrong and none lives on."""

import json
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import partial

import psutil
import pytest

from knightlab.classroom.assignment import Assignment
from knightlab.classroom.execute import grade_all, graded
from knightlab.classroom.intake.collecting import collect
from knightlab.errors import BadInput
from tests.classroom.school import code, knightlab, table

pytestmark = pytest.mark.slow
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")

EXERCISE = """
import knightlab as kl
from knightlab.exercises import Mistake
print("What an exercise file prints does no harm.")
double = kl.Exercise(
    "double",
    title="Double",
    statement="Write `double(n)`.",
    starter="def double(n): ...",
    solution="def double(n): return 2 * n",
    cases=[(1,), (2,), (3,)],
    judge=lambda trial: None if trial.result == trial.expected else "Not double.",
    mistakes=[Mistake("squares", "That is the square.", "def double(n): return n * n")],
    seconds=0.01,
)
"""
RIGHT = "def double(n): return 2 * n"


def doing(lines):
    return f"import os, time\ndef double(n):\n    {lines}\n    return 2 * n"


@pytest.fixture
def home(tmp_path):
    (tmp_path / "mine.py").write_text(EXERCISE)
    assert knightlab("assign", tmp_path / "mine.py", "--out", tmp_path / "hw1") == 0
    return tmp_path


def hand_in(home, *sources):
    for name, source in zip("abcdefg", sources, strict=False):
        (folder := home / "class" / name).mkdir(parents=True, exist_ok=True)
        (folder / "hw1.ipynb").write_text(json.dumps({"cells": [code(source)]}))


def answers(home, *sources, seconds=None):
    hand_in(home, *sources)
    with ExitStack() as stack:
        submissions = collect(home / "class", "hw1", stack)[0]
        works = grade_all(Assignment.load(home / "hw1"), submissions, seconds=seconds, jobs=1)
        return [work.answers["double"] for _, work in works]


def test_without_fork_the_verdicts_are_the_same(home, monkeypatch):
    monkeypatch.setattr(graded, "Job", partial(graded.Job, fork=False))
    found = answers(home, RIGHT, "def double(n): return n**2", doing("n == 3 and os._exit(0)"))
    assert [(a.verdict.status, a.verdict.mistake) for a in found] == [
        ("passed", None), ("wrong", "squares"), ("crashed", None)
    ]  # fmt: skip
    assert found[2].verdict.trial.args == (3,)


def test_seconds_are_a_budget_of_steps(home):
    busy = doing("for _ in range(100_000): pass")
    assert answers(home, busy)[0].verdict.status == "timeout"
    assert answers(home, busy, seconds=1)[0].verdict.passed


def test_steps_are_counted_in_a_students_own_module(home):
    (home / "class" / "a").mkdir(parents=True)
    (home / "class" / "a" / "mine.py").write_text(doing("while True: pass"))
    (answer,) = answers(home, "import mine\ndef double(n): return mine.double(n)")
    assert answer.verdict.status == "timeout" and "while True" in answer.text


def test_what_only_the_clock_can_end_is_not_judged_and_is_flagged(home, monkeypatch):
    monkeypatch.setattr(graded, "SPARE_SECONDS", 1 - graded.CLOCK_SECONDS)
    for answer in answers(home, doing("sum(iter(int, 1))"), doing("time.sleep(999)")):
        assert answer.verdict.status == "not judged" and "could not be judged" in answer.flag


def test_a_process_that_is_killed_from_outside_gets_a_second_try(home):
    def once(name, ending):
        mark = str(home / name)
        return doing(f"if not os.path.exists({mark!r}): open({mark!r}, 'w').close(); {ending}")

    dies = once("child", "os._exit(1)")
    server_dies = once("server", "__import__('psutil').Process().parent().kill(); time.sleep(99)")
    assert [a.verdict.status for a in answers(home, dies, server_dies)] == ["passed", "passed"]


@pytest.mark.parametrize("fork", [True, False])
def test_what_one_answer_leaves_behind_costs_no_other_its_points(home, monkeypatch, fork):
    monkeypatch.setattr(graded, "Job", partial(graded.Job, fork=fork and graded.Job.fork))
    (home / "mine.py").write_text(EXERCISE + EXERCISE.replace("double", "twice"))
    assert knightlab("assign", home / "mine.py", "--out", home / "hw2") == 0
    spoils, twice = "import math\ndef double(n):\n    math.pi = 0\n    return ", "\ndef twice(n): "
    uses_pi = f"{twice}return round(math.pi - 1) * n"
    hand_in(
        home,
        f"{spoils}2 * n{twice}return 2 * n",
        f"import math\n{RIGHT}{uses_pi}",  # after another student's
        f"{spoils}0{uses_pi}",  # after a wrong one
        doing("open('notes', 'w').close()") + f"{twice}return 2 * n * (os.listdir() == [])",
    )
    with ExitStack() as stack:
        submissions = collect(home / "class", "hw1", stack)[0]
        works = grade_all(Assignment.load(home / "hw2"), submissions, jobs=1)
        assert [work.answers["twice"].verdict.status for _, work in works] == ["passed"] * 4


def test_a_judge_that_is_broken_stops_the_run(home):
    copy = home / "hw1" / "mine.py"
    copy.write_text(copy.read_text().replace('"Not double."', "typo"))
    with pytest.raises(BadInput, match="judge of double"):
        answers(home, "def double(n): return 0")


def until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.02)
    raise AssertionError("It never happened.")


@pytest.fixture
def grading(home):
    """The command under way, in the middle of an answer that waits for the file `go`."""
    waits = f"open({str(home / 'began')!r}, 'w').close()\n    "
    hand_in(home, doing(f"{waits}while not os.path.exists({str(home / 'go')!r}): time.sleep(0.01)"))
    family = []

    def start(patience):
        program = (
            # A shell's background job inherits a SIGINT that is ignored.
            "import signal\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n"
            "from knightlab.cli import main\nfrom knightlab.classroom.execute import graded\n"
            f"graded.SPARE_SECONDS = {patience} - graded.CLOCK_SECONDS\n"
            f"main(['grade', {str(home / 'hw1')!r}, {str(home / 'class')!r}, "
            f"'--out', {str(home / 'results')!r}])"
        )
        grader = psutil.Popen([sys.executable, "-c", program], stdout=subprocess.DEVNULL)
        family.append(grader)
        until((home / "began").exists)
        family.extend(grader.children(recursive=True))
        return family

    yield start
    for process in filter(is_alive, family):
        process.kill()


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@posix
@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_the_children_end_with_the_grader(grading, how):
    grader, *children = grading(patience=999)
    assert len(children) >= 2
    grader.send_signal(getattr(signal, how))
    until(lambda: not any(map(is_alive, [grader, *children])))


@posix
def test_a_pause_costs_nothing(grading, home):
    family = grading(patience=3)
    for process in family:
        process.suspend()
    time.sleep(3.5)
    for process in family:
        process.resume()
    time.sleep(0.1)
    (home / "go").touch()
    family[0].wait()
    assert table(home / "results" / "grades.csv")[0]["double_status"] == "passed"
