"""How often a verdict points at the fault, on answers that the checker was not tuned on.

wrong_answers.json was written and labelled by a model that had seen only the exercises'
statements and starters. Do not tune on it. For real students' answers, name a file:

    python -m benchmarks.verdicts FILE.json.gz FUNCTION

It holds a list of questions, each with `function`, `solution`, `cases` (as source) and `wrong`.
"""

import ast
import gzip
import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import knightlab as kl
from benchmarks.harness import Row
from knightlab.course import find
from knightlab.exercises import Verdict
from knightlab.exercises.judging import judge
from knightlab.exercises.program import Program


def diagnosed(exercise: kl.Exercise, cell: str) -> tuple[Verdict, float]:
    verdict = judge(exercise, Program.from_source(cell, exercise.name))
    began = time.process_time()
    verdict.diagnosis  # noqa: B018
    return verdict, time.process_time() - began


def share(work: str, found: list[object], at_least: float) -> Row:
    count = sum(map(bool, found))
    measured = f"{count} of {len(found)}: {count / len(found):.0%}"
    return Row(work, measured, f"{at_least:.0%}", count >= at_least * len(found))


def rows() -> Iterator[Row]:
    answers = json.loads(Path(__file__).with_name("wrong_answers.json").read_text("utf-8"))
    leads, others, times = [], [], []
    for answer in answers:
        verdict, seconds = diagnosed(find(answer["exercise"]), answer["code"])
        labelled = verdict.line in answer["lines"]
        raised = verdict.trial and verdict.diagnosis.place == verdict.trial.run.place
        leads.append(labelled if verdict.line else verdict.mistake)
        others.append(bool(verdict.line and not labelled and not raised))
        times.append(seconds)
    yield share("A labelled line, or a cause and no line", leads, 0.75)
    astray = sum(others) / len(others)
    measured = f"{sum(others)} of {len(others)}: {astray:.1%}"
    yield Row("Another line, which did not raise", measured, "under 2%", astray < 0.02)
    mean = sum(times) / len(times)
    yield Row("Diagnosis", f"{mean:.2f} s, at most {max(times):.1f} s", "about 2 s", max(times) < 3)


def real_rows(file: str, function: str) -> Iterator[Row]:
    with gzip.open(file) as stream:
        (question,) = (q for q in json.load(stream) if q["function"] == function)
    exercise = kl.Exercise(
        "real",
        title="",
        statement="",
        starter=f"def {function}(*arguments): ...",
        solution=question["solution"],
        cases=[ast.literal_eval(case) for case in question["cases"]],
    )
    verdicts = [diagnosed(exercise, cell)[0] for cell in question["wrong"]]
    wrong = [verdict for verdict in verdicts if verdict.status not in ("passed", "not attempted")]
    yield share(f"{function}: a line or a cause", [v.line or v.mistake for v in wrong], 0.75)
    yield share(f"{function}: a repair", [v.repair for v in wrong], 0.4)


if __name__ == "__main__":
    print(*real_rows(*sys.argv[1:]), sep="\n")
