"""Handing out: the notebooks, a teacher's own exercises, nbgrader, and the stored formats."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import nbformat
import pytest

from knightlab import KnightlabError
from knightlab.classroom.assignment import assigned
from knightlab.course import catalogue
from knightlab.exercises import Verdict
from tests.classroom.school import SOLUTIONS, Homework, filled, knightlab, table

EXAMPLES = Path(__file__).parents[2] / "examples"
FORMAT_1 = Path(__file__).parent / "format1"
OWN = EXAMPLES / "my_exercises.py"


def verdicts(notebook):
    """Run every cell, and return what the checks say."""
    names, found = {}, []
    for cell in nbformat.read(notebook, as_version=4).cells:
        if cell.cell_type == "code":
            *lines, last = cell.source.splitlines()
            if cell.id.endswith("-check"):
                exec("\n".join(lines), names)
                found.append(eval(last, names))
            else:
                exec(cell.source, names)
    assert all(isinstance(verdict, Verdict) for verdict in found)
    return [verdict.status for verdict in found]


def test_the_list_has_a_line_for_each_exercise(capsys):
    assert knightlab("exercises", OWN) == 0
    lines = [line.split()[:5] for line in capsys.readouterr().out.splitlines()]
    assert ["bfs", "6", "write", "medium", "3"] in lines and len(lines) == len(catalogue()) + 3


@pytest.mark.slow
def test_the_handout_is_blank_and_the_key_earns_every_point(tmp_path, capsys):
    hw = tmp_path / "hw2"
    shutil.copy(OWN, own := tmp_path / "mine.py")
    assert knightlab("assign", own, "--lesson", 1, "--out", hw) == 0
    own.unlink()
    assert f"Hand out {hw / 'hw2.ipynb'} (6 exercises, 12 points)" in capsys.readouterr().out
    handout = (hw / "hw2.ipynb").read_text("utf-8")
    assert "squares.append" not in handout and "kl.solution" not in handout
    assert verdicts(hw / "hw2.ipynb") == ["not attempted"] * 4
    assert verdicts(hw / "hw2-key.ipynb") == ["passed"] * 4
    assert knightlab("grade", hw, hw / "hw2-key.ipynb", "--out", tmp_path / "out") == 0
    (row,) = table(tmp_path / "out" / "grades.csv")
    assert (row["camel_status"], row["why-camel_status"], row["total"]) == (
        "passed",
        "needs marking",
        "8",
    )


def test_an_assignment_is_never_overwritten(tmp_path, capsys):
    assert knightlab("assign", "moves", "--out", tmp_path) == 0
    assert knightlab("assign", "moves", "--out", tmp_path, "--nbgrader") == 0
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    assert knightlab("assign", "jump", "--out", tmp_path) == 1
    assert "Nothing has been changed" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.glob("*.*")} == before


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"camel",', '"moves",', "'moves' in"),
        ('"camel",', '"total",', "is taken"),
        ('"camel",', '"adjust",', "is taken"),
        ("import knightlab as kl", "import knightlab as", "line 3: SyntaxError"),
        ("...  # your code goes here", "return 1 +", "not valid Python"),
        ("(4, 3, 1)", "(4, 3)", "does not work on the case (4, 3)"),
        ('CAMEL.replace("3", "2")', '"x = 1"', "must run and define camel_moves"),
    ],
)
def test_a_slip_in_a_teachers_file_is_caught_at_once(tmp_path, capsys, old, new, words):
    (own := tmp_path / "mine.py").write_text(OWN.read_text().replace(old, new))
    assert knightlab("assign", own, "--out", tmp_path / "hw") == 1
    assert words in capsys.readouterr().err and not (tmp_path / "hw").exists()


HALF = """
import knightlab as kl

half = kl.Exercise(
    "half",
    title="Half",
    statement="Return a proper divisor of `n` that is 2 or half of it, or None if `n` is odd.",
    starter="def half(n): ...",
    solution="def half(n): return None if n % 2 else n // 2",
    cases=[(4,), (8,), (7,)],
    more_cases=[(100,)],
    # more
)
"""
JUDGE = "judge=lambda trial: None if trial.result in (trial.expected, 2) else 'No.',"


def own_homework(folder, capsys, source, *wanted):
    (own := folder / "mine.py").write_text(source)
    return Homework(folder, capsys, own, *wanted)


def test_a_handout_that_shows_every_graded_result_gets_a_warning(tmp_path, capsys):
    homework = own_homework(tmp_path, capsys, HALF.replace("[(100,)]", "[]"))
    assert "shows the result of every case of half" in homework.said
    (tmp_path / "more").mkdir()
    assert "Warning" not in own_homework(tmp_path / "more", capsys, HALF).said


def test_the_example_for_an_exercise_with_a_judge_has_a_result(tmp_path, capsys):
    own_homework(tmp_path, capsys, HALF.replace("# more", JUDGE))
    example = nbformat.read(tmp_path / "hw1" / "hw1.ipynb", as_version=4).cells[-1].source
    assert example == "# Several results may be right. One is:\n# 4\nhalf(8)"


def test_nbgraders_hidden_tests_hold_no_solution(tmp_path, capsys):
    own_homework(tmp_path, capsys, OWN.read_text() + HALF, "half", "--nbgrader")
    source = tmp_path / "hw1" / "nbgrader" / "source" / "hw1" / "hw1.ipynb"
    *_, answer, test = nbformat.read(source, as_version=4).cells
    assert "camel" not in source.read_text() and "n // 2" not in test.source
    exec(f"import knightlab as kl\n{answer.source}\n{test.source}", {})
    with pytest.raises(AssertionError):
        exec(
            f"import knightlab as kl\ndef half(n): return {{4: 2, 8: 4}}.get(n)\n{test.source}", {}
        )


def test_nbgraders_tests_find_an_assignment_that_has_moved(tmp_path, capsys, monkeypatch):
    (old := tmp_path / "old").mkdir()
    own_homework(old, capsys, HALF)
    course = old.rename(tmp_path / "course")
    (running := course / "autograded" / "ann" / "hw1").mkdir(parents=True)
    (running / "manifest.json").write_text("A file of the student's")
    monkeypatch.chdir(running)
    assert assigned("half", str(old / "hw1")).cases == [(4,), (8,), (7,), (100,)]
    shutil.rmtree(course / "hw1")
    with pytest.raises(KnightlabError, match="no longer in"):
        assigned("half", str(old / "hw1"))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("# more", JUDGE.replace("trial.result", "trial.reslt"), "The judge of half does not work"),
        ("n // 2", "n // 4", "half has changed, and the solution in hw1-key.ipynb now fails"),
        ("half(n): ...", "half(n): return n // 2 * (1 - n % 2) or None", "passes already"),
    ],
)
def test_an_exercise_that_was_broken_later_stops_the_grading(tmp_path, capsys, old, new, words):
    homework = own_homework(tmp_path, capsys, HALF)
    homework.hand_in("ann.ipynb", {"half": "def half(n): return None if n & 1 else n >> 1"})
    (tmp_path / "hw1" / "mine.py").write_text(HALF.replace(old, new))
    assert homework.grade() == 1 and words in homework.said and not homework.out.exists()


@pytest.mark.slow
def test_a_regrading_says_what_a_new_case_has_changed(tmp_path, capsys):
    homework = own_homework(tmp_path, capsys, HALF)
    homework.hand_in("Jana.ipynb", {"half": "def half(n): return None if n & 1 else n >> 1"})
    assert homework.grade() == 0
    fixed = HALF.replace("[(100,)]", "[(2,)]").replace("if n % 2", "if n % 2 or n == 2")
    (tmp_path / "hw1" / "mine.py").write_text(fixed)
    assert homework.grade() == 0
    assert "Jana: half 2 → 0" in homework.said and "Warning: The exercise half" in homework.said


@pytest.mark.slow
def test_format_1_is_still_graded_as_the_teaching_guide_says(tmp_path, capsys):
    """The manifest, the marked sheet and the sample notebooks are as version 0.1 wrote them."""
    shutil.copy(FORMAT_1 / "marking.csv", tmp_path)
    flags = "--out", tmp_path, "--gradebook", EXAMPLES / "sample-worksheet.csv"
    assert knightlab("grade", FORMAT_1, EXAMPLES / "sample-class", *flags) == 0
    assert [row["total"] for row in table(tmp_path / "grades.csv")] == [
        "13",
        "5",
        "5.5",
        "3",
        "9",
        "0",
    ]
    uploaded = [row["Grade"] for row in table(tmp_path / "moodle-upload.csv")]
    assert uploaded == ["100", "38.46", "42.31", "23.08", "69.23"]
    assert "3 students: visit-once" in (tmp_path / "class.html").read_text("utf-8")

    manifest = (FORMAT_1 / "manifest.json").read_text()
    for text, words in {manifest.replace('": 1,', '": 2,', 1): "format 2", "[": "damaged"}.items():
        (tmp_path / "manifest.json").write_text(text)
        assert knightlab("grade", tmp_path, EXAMPLES / "sample-class") == 1
        assert words in capsys.readouterr().err


@pytest.mark.slow
def test_the_source_notebook_goes_through_nbgrader(tmp_path):
    wanted = "moves", "fix-path", "jump", "why-rings", OWN
    assert knightlab("assign", *wanted, "--out", tmp_path / "old" / "hw1", "--nbgrader") == 0
    course = (tmp_path / "old").rename(tmp_path / "moved") / "hw1" / "nbgrader"
    env = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"], str(tmp_path))

    def nbgrader(*words):
        command = [sys.executable, "-m", "nbgrader", *words]
        subprocess.run(command, cwd=course, env=os.environ | env, check=True)

    nbgrader("generate_assignment", "hw1")
    release = course / "release" / "hw1" / "hw1.ipynb"
    sources = [cell.source for cell in nbformat.read(release, as_version=4).cells]
    assert any(source.startswith(catalogue()["fix-path"].starter) for source in sources)
    assert not any("squares.append" in source or "A way of 3" in source for source in sources)

    answers = {id: SOLUTIONS[id] for id in ("moves", "fix-path")}
    answers["jump"] = SOLUTIONS["jump"].replace(" or dist[row][col] > depth", "")
    answers["camel"] = SOLUTIONS["moves"].replace("2", "3").replace("def ", "def camel_")
    (submitted := course / "submitted" / "ann" / "hw1").mkdir(parents=True)
    (submitted / "hw1.ipynb").write_bytes(filled(release, answers))
    nbgrader("autograde", "hw1")

    with closing(sqlite3.connect(course / "gradebook.db")) as book:
        earned = book.execute(
            "SELECT name, auto_score FROM grade JOIN base_cell ON base_cell.id = cell_id "
            "WHERE auto_score"
        )
        assert dict(earned) == {"moves-check": 2, "fix-path-check": 2, "camel-check": 2}


def test_the_exercise_in_the_teaching_guide_can_be_assigned(tmp_path):
    guide = (EXAMPLES.parent / "docs" / "teaching.md").read_text("utf-8")
    (own := tmp_path / "mine.py").write_text(guide.split("```python")[1].split("```")[0])
    assert knightlab("assign", own, "--out", tmp_path / "hw") == 0
    assert verdicts(tmp_path / "hw" / "hw-key.ipynb") == ["passed"]
    named = set(re.findall(r"`([a-z-]+)`", guide.split("## The lessons")[-1]))
    known = {m.name for exercise in catalogue().values() for m in exercise.mistakes}
    assert named - known == {"prints", "jump"}
