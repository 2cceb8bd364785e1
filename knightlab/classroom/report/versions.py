"""A mark is for one version of an answer, and a verdict for one version of an exercise."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from knightlab.classroom.report.folder import ResultsFolder
from knightlab.classroom.report.keys import digest, key_of, version_of
from knightlab.classroom.report.work import Work
from knightlab.errors import BadInput
from knightlab.exercises import Exercise
from knightlab.exercises.literals import Writer


def tell_versions_apart(works: Sequence[Work], folder: ResultsFolder) -> list[Work]:
    """Give an answer another version if its text is as it was, but its circumstances are not.

    The key that the text alone gives, as in every stored sheet, belongs to the circumstances in
    which that text was first seen. Those are added to the ledger.
    """
    first = {key: state for (seen,) in folder.recall("first-seen") for key, state in seen.items()}
    new, told_apart = {}, []
    for work in works:
        answers = dict(work.answers)
        for id, answer in work.answers.items():
            key, now = key_of(work.student, id, answer.version), answer.circumstances
            if work.is_unreadable:  # it has no text, so only its files tell it from the next
                if not work.files:  # release 0.1 did not note them
                    continue
                now += f" {work.files}"
            if key not in first:
                new[key] = now
            elif first[key] != now:
                answers[id] = replace(answer, version=version_of(f"{answer.version} {now}"))
        told_apart.append(replace(work, answers=answers))
    if new:
        folder.remember("first-seen", new)
    return told_apart


def fingerprint(exercise: Exercise) -> str:
    """A digest of what decides a verdict, and not of the wording, the hints or the points.

    The solution stands for its results, whose order may differ from run to run.
    """
    parts = [exercise.solution, exercise.given, exercise.rules, exercise.seconds, exercise.tools]
    parts += [type(exercise.returns).__name__, sorted(exercise.task().files.items())]
    with suppress(BadInput):  # the exercise is unsound
        parts += sorted(f"{_sets_sorted(case.call)} {case.raises}" for case in exercise.all_cases)
    with suppress(BadInput):  # only the course's exercises have code that cannot be written down
        writer = Writer()
        code = writer.expression([exercise.judge, vars(exercise.returns)])
        parts += sorted(map(_sets_sorted, [code, *writer.preamble()]))
    return digest(repr(parts))[:16]


def _sets_sorted(source: str) -> str:
    """Python writes a set of strings in another order on each run."""
    if "{" not in source and "frozenset" not in source:  # as is usual, and quickly seen
        return source
    tree = ast.parse(source)
    for node in reversed(list(ast.walk(tree))):  # the inner ones first
        match node:
            case ast.Set(items) | ast.Call(ast.Name("frozenset"), [ast.List(items)]):
                items.sort(key=ast.unparse)
    return ast.unparse(tree)
