"""A mark or a verdict never outlives, in silence, what it was given for."""

import json
import os
import random
import subprocess
import sys

import pytest

from knightlab.classroom.exercise_files import read_exercises
from knightlab.classroom.report.keys import version_of
from tests.classroom.platforms import Moodle, Person
from tests.classroom.school import Homework, save, table

HALF = """
import knightlab as kl
from knightlab.exercises import Without

half = kl.Exercise(
    "half", title="Half", statement="Halve `n`.", points=2, rules=[Without("divmod")],
    starter="def half(n): ...", solution="def half(n): return n // 2",
    cases=[(4,), (8,)], more_cases=[(7,)],
)
"""
ONLY_EVEN = {"half": "def half(n): return n / 2"}
REPAIRED = HALF.replace("(7,)", "(6,)")


@pytest.fixture
def words(tmp_path, capsys):
    return Homework(tmp_path, capsys)


@pytest.fixture
def half(tmp_path, capsys):
    (tmp_path / "mine.py").write_text(HALF)
    return Homework(tmp_path, capsys, tmp_path / "mine.py")


def edit(homework, source):
    (homework.folder / "hw1" / "mine.py").write_text(source)


def mark_the_last_row(homework, mark):
    *others, last = table(homework.sheet)
    save(homework.sheet, [*others, last | {"mark": mark}])


def outcome(homework, source="in"):
    """Ann's total after a grading, and whether it is flagged."""
    assert homework.grade(source=source) == 0, homework.said
    return homework.column("total")["Ann"], "FLAGGED" in homework.column("notes")["Ann"]


@pytest.mark.parametrize("amount", [0, 1])
def test_an_adjustment_does_not_upload_unreadable_work(words, amount):
    site = Moodle([Person("Ann", "Lee", 11)])
    words.hand_in(name := site.file_name(site.people[0]), None)
    (words.folder / "in" / name).write_bytes(b"%PDF-1.7")
    words.decide(f",11,adjust,{amount},For everybody")
    assert words.grade(export=site.export()) == 0 and words.listed("unreadable") == ["11"]
    assert not table(words.out / "moodle-upload.csv")


def test_an_unreadable_resit_replaces_nothing(words):
    words.hand_in("Ann.ipynb", "Worth 2")
    words.grade()
    words.mark_as_asked()
    (words.folder / "Ann.ipynb").write_text('{"cells": [')
    assert outcome(words, "Ann.ipynb") == ("2", False)
    assert words.told["unreadable-resit"]["why"] in words.page("class.html")
    assert outcome(words) == ("2", False) and "older-work" not in words.told


def test_a_mark_is_outdated_by_another_picture_of_the_same_name(words):
    text = "![](attachment:image.png)"
    for name, picture in {"Ann.ipynb": "AAAA", "../resit/Ann.ipynb": "BBBB"}.items():
        words.hand_in(name, text)
        notebook = json.loads((path := words.folder / "in" / name).read_bytes())
        notebook["cells"][-1]["attachments"] = {"image.png": {"image/png": picture}}
        path.write_text(json.dumps(notebook))
    words.grade()
    assert table(words.sheet)[0]["key"].endswith(version_of(text)), "as in the stored sheets"
    mark_the_last_row(words, "0")
    assert outcome(words, "resit") == outcome(words, "resit") == ("0", True)
    mark_the_last_row(words, "2")
    assert outcome(words) == ("2", False) and "older-work" in words.told


def test_words_need_no_sandbox(words, monkeypatch):
    monkeypatch.delattr("knightlab.classroom.execute.graded.open_sandbox")
    words.hand_in("Ann.ipynb", "Because.")
    assert outcome(words) == ("0", False)


@pytest.mark.slow
@pytest.mark.parametrize("with_key", [True, False])
def test_a_confirming_zero_does_not_outlive_a_repaired_exercise(half, with_key):
    half.hand_in("Ann.ipynb", ONLY_EVEN)
    assert outcome(half) == ("0", False)
    if with_key:
        mark_the_last_row(half, "0")
    else:
        half.decide("Ann,,half,0,")
    edit(half, REPAIRED)
    assert outcome(half) == ("0", True)
    mark_the_last_row(half, "2")
    assert outcome(half) == ("2", False)


@pytest.mark.slow
@pytest.mark.parametrize("mark", ["", "0"])
def test_a_resit_that_an_older_exercise_judged_is_flagged(half, mark):
    half.hand_in("Ann.ipynb", {})
    half.hand_in("../resit/Ann.ipynb", ONLY_EVEN)
    assert outcome(half) == outcome(half, "resit") == ("0", False)
    mark_the_last_row(half, mark)
    edit(half, HALF.replace("Halve", "Please halve"))
    assert outcome(half) == ("0", False)
    edit(half, REPAIRED)
    assert outcome(half) == ("0", True)
    assert outcome(half, "resit") == (("0", True) if mark else ("2", False))


FINGERPRINTS = """
from dataclasses import replace
from knightlab import Exercise
from knightlab.classroom.exercise_files import exercises_in
from knightlab.classroom.report.versions import fingerprint

(one,) = exercises_in('''
from knightlab import Exercise
WORDS = {"a", "b", "c", "d", "e"}
def known(trial):
    return None if set(trial.result) <= WORDS else "No."
one = Exercise(
    "f", title="", statement="", starter="def f(s): ...", solution="def f(s): return list(s)",
    cases=[(WORDS,), (frozenset(WORDS),), *((word,) for word in WORDS)], judge=known,
)
''', "mine.py")
changes = [{}, {"judge": None}, {"more_cases": [("z",)]}, {"solution": "def f(s): return [*s]"}]
print(*(fingerprint(replace(one, **change)) for change in changes))
"""


def test_a_fingerprint_changes_with_the_exercise_and_not_with_the_run():
    command = [sys.executable, "-c", FINGERPRINTS]
    first, second = (
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"
    )
    assert first == second and len(set(first.split())) == 4


@pytest.mark.slow
def test_edited_points_a_broken_rule_and_a_data_file_are_told_truly(half):
    half.hand_in("Ann/hw1.ipynb", {"half": "def half(n): return divmod(n, 2)[0]"})
    half.hand_in("Bo/hw1.ipynb", {"half": "def half(n): return n // int(open('two.txt').read())"})
    for name in ("two.txt", "spare.txt"):
        (half.folder / "in" / "Bo" / name).write_text("2")
    edit(half, HALF.replace("points=2", "points=5"))
    assert half.grade() == 0 and half.column("total") == {"Ann": "0", "Bo": "2"}
    assert half.told["points-differ"] == {"id": "half", "points": 2, "written": 5}
    notes = half.column("notes")
    assert "divmod" in notes["Ann"] and "divmod" in half.page("class.html")
    assert "spare.txt" in notes["Bo"] and "two.txt" not in notes["Bo"]


def test_unreadable_work_waits_for_a_mark_on_each_exercise(tmp_path, capsys):
    homework = Homework(tmp_path, capsys, "why-rings", "why-walls")
    site = Moodle([Person("Ann", "Lee", 11)])
    homework.hand_in(name := site.file_name(site.people[0]), None)
    (tmp_path / "in" / name).write_bytes(b"%PDF-1.7")
    homework.grade()
    first, second = table(homework.sheet)
    save(homework.sheet, [first | {"mark": "2"}, second])
    assert homework.grade(export=site.export()) == 0 and homework.listed("unreadable") == ["11"]
    assert not table(homework.out / "moodle-upload.csv")
    mark_the_last_row(homework, "0")
    assert homework.grade(export=site.export()) == 0
    site.take_grades(homework.out / "moodle-upload.csv")
    assert site.people[0].grade == "50"


def test_marks_for_unreadable_work_do_not_pass_to_the_next_file(words):
    words.hand_in("Ann.ipynb", None)
    (words.folder / "in" / "Ann.ipynb").write_bytes(b"%PDF-1.7 one")
    words.grade()
    mark_the_last_row(words, "1")
    assert outcome(words) == ("1", False)
    (words.folder / "in" / "Ann.ipynb").write_bytes(b"%PDF-1.7 another")
    assert outcome(words) == ("1", True)
    mark_the_last_row(words, "2")
    assert outcome(words) == ("2", False)


def test_a_notebook_that_names_nobody_can_be_tried_out_again_and_again(words):
    for text in ("A first try", "A second"):
        words.hand_in("hw1.ipynb", text)
        assert words.grade(source="in/hw1.ipynb") == 0
        assert table(words.sheet)[-1]["answer"] == text


def test_a_notebook_that_names_nobody_does_not_join_a_class(words):
    words.hand_in("Ann.ipynb", "Worth 2")
    words.grade()
    before = words.snapshot()
    words.hand_in("../email/hw1.ipynb", "Worth 1")
    assert words.grade(source="email/hw1.ipynb") == 1 and words.told["nameless"]["name"] == "hw1"
    assert words.snapshot() == before


def test_cases_that_are_made_by_chance_are_the_same_in_each_grading(tmp_path):
    drawn = "[(random.randrange(10**9),) for _ in range(3)]"
    (tmp_path / "mine.py").write_text("import random" + HALF.replace("[(7,)]", drawn))
    state = random.getstate()
    (one,), (other,) = (read_exercises(tmp_path / "mine.py") for _ in range(2))
    assert random.getstate() == state
    random.random()
    assert one.more_cases == other.more_cases == read_exercises(tmp_path / "mine.py")[0].more_cases
    assert len(set(one.more_cases)) == 3
