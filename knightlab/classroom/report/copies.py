"""Find answers that are the same as each other, or as the solution. That never costs a point."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from knightlab.classroom.intake.students import plain
from knightlab.classroom.report.scores import Result
from knightlab.classroom.report.work import Answer
from knightlab.exercises import Exercise
from knightlab.exercises.cells import shown_solution

MIN_OWN_CHARACTERS = 80  # of code that is not the starter's; below that, equal answers are usual
_MOST_NAMES = 5
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
_NAME_FIELDS = {ast.Name: "id", ast.arg: "arg", ast.FunctionDef: "name", ast.ClassDef: "name"}


class Copies(NamedTuple):
    exercise: Exercise
    results: list[Result]
    of_solution: bool


def point_out_copies(exercises: Sequence[Exercise], results: Sequence[Result]) -> list[Copies]:
    """Each set of equal answers. The score of each gets a note that names the others."""
    found = [copies for exercise in exercises for copies in _copies(exercise, results)]
    for exercise, group, of_solution in found:
        for result in group:
            others = [str(other.student) for other in group if other is not result]
            if len(others) > _MOST_NAMES:
                others[_MOST_NAMES:] = [f"{len(others) - _MOST_NAMES} more"]
            names = ", ".join(["the solution", *others] if of_solution else others)
            score = result.scores[exercise.id]
            result.scores[exercise.id] = replace(score, likeness=f"the same as {names}")
    return found


def _copies(exercise: Exercise, results: Sequence[Result]) -> Iterator[Copies]:
    if not (exercise.in_words or exercise.is_function):
        return
    alike = defaultdict(list)
    for result in results:
        if form := _form(exercise, result.scores[exercise.id].answer):
            alike[form].append(result)
    solution = _form(exercise, Answer("", shown_solution(exercise)))
    for form, group in alike.items():
        texts = [result.scores[exercise.id].answer.text for result in group]
        texts += [exercise.solution] if form == solution else []
        if len(texts) > 1 and (exercise.in_words or _is_long_enough(exercise, texts)):
            yield Copies(exercise, group, form == solution)


def _form(exercise: Exercise, answer: Answer) -> str:
    """What is left of an answer without all that is easy to change."""
    if exercise.in_words:
        return plain(answer.text) and plain(answer.text) + answer.pasted
    return "\n".join(sorted(_definitions(answer.text, "name{}")))


def _is_long_enough(exercise: Exercise, texts: Sequence[str]) -> bool:
    """Has one of them more than a line that is not the starter's, and enough characters there?"""
    given = {line for code in _definitions(exercise.starter, "_") for line in code.splitlines()}
    for text in texts:
        own = [
            line.strip()
            for code, nameless in zip(_definitions(text), _definitions(text, "_"), strict=True)
            for line, shape in zip(code.splitlines(), nameless.splitlines(), strict=False)
            if shape not in given
        ]
        if len(own) > 1 and sum(map(len, own)) >= MIN_OWN_CHARACTERS:
            return True
    return False


def _definitions(source: str, new_name: str = "") -> list[str]:
    """Its functions and classes, as Python would write them, with no docstrings or annotations.

    A `new_name` replaces each name that the answer makes up. Its `{}` counts them as they come.
    """
    try:
        module = ast.parse(source)
        _strip(module)
        made_up = _made_up_names(module) if new_name else set()
        found = []
        for node in module.body:
            if isinstance(node, _DEFINITIONS):
                numbers: dict[str, int] = {}
                for user, field, name in list(_uses(node, made_up)):
                    setattr(user, field, new_name.format(numbers.setdefault(name, len(numbers))))
                found.append(ast.unparse(node))
        return found
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return [source]


def _strip(module: ast.Module) -> None:
    for node in ast.walk(module):
        if isinstance(node, _DEFINITIONS) and ast.get_docstring(node) is not None:
            del node.body[0]
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        if isinstance(node, ast.arg):
            node.annotation = None


def _made_up_names(module: ast.Module) -> set[str]:
    """Those of its variables, parameters, functions and classes; and ".size" for an attribute."""
    names = set()
    for node in ast.walk(module):
        if isinstance(node, _DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            names.add(f".{node.attr}")
    return names


def _uses(definition: ast.AST, names: set[str]) -> Iterator[tuple[ast.AST, str, str]]:
    """Each node that holds one of the names, the field that holds it, and the name."""
    for node in ast.walk(definition):
        if isinstance(node, ast.Attribute) and f".{node.attr}" in names:
            yield node, "attr", f".{node.attr}"
        elif (field := _NAME_FIELDS.get(type(node))) and getattr(node, field) in names:
            yield node, field, getattr(node, field)
