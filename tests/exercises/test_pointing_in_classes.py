"""The line that a verdict points at, where the answer is a class."""

from dataclasses import replace

import pytest

import knightlab as kl
from knightlab.course.sources import changed, changed_all
from tests.exercises.helpers import check, marked

BAG = """
class Bag:
    def __init__(self):
        self.items = []
        self.count = 0

    def put(self, item):
        self.items.append(item)
        self.count += 1

    def take(self):
        self.count -= 1
        return self.items.pop()

    def label(self):
        return f"{self.count} in {self.items}"
""".strip()
BAG_EXERCISE = kl.Exercise(
    "bag",
    title="",
    statement="",
    starter="class Bag: ...",
    solution=BAG,
    cases=[
        "a = Bag(); a.put(1); a.take()",
        "a, b = Bag(), Bag(); a.put(1); b.label()",
        "a = Bag(); a.put(1); a.put(2); a.take(); a.label()",
    ],
)


@pytest.mark.parametrize(
    ("changes", "line", "question"),
    [
        ({"        self.items = []\n": "", "Bag:": "Bag:\n    items = []"}, "items =", "set-once"),
        ({"        self.count = 0\n": ""}, "self.items = []", "missing-before"),
        ({"take(self)": "take()"}, "def take", "no-self"),
        ({'f"': '"'}, 'return "{self', "braces"),
        ({"        self.count -= 1\n": ""}, "return self.items.pop", "missing-before"),
    ],
)
def test_a_slip_in_a_class_is_pointed_at(changes, line, question):
    verdict = check(BAG_EXERCISE, changed_all(BAG, changes))
    assert marked(verdict).startswith(line)
    assert verdict.explanation.question.code == f"ask-{question}"


def test_a_missing_attribute_is_looked_for_in_init_though_the_cases_would_take_it_anywhere():
    few_cases = replace(BAG_EXERCISE, cases=BAG_EXERCISE.cases[:1])
    verdict = check(few_cases, changed(BAG, "        self.items = []\n", ""))
    assert marked(verdict) == "self.count = 0"
