"""Which edits are worth trying on an answer, and in what order."""

import ast
from collections.abc import Mapping, Sequence

from knightlab.exercises.explaining.edits.editor import Change, Editor, phrases
from knightlab.exercises.explaining.edits.table import KINDS
from knightlab.exercises.explaining.versions import Answer, Edit, Version
from knightlab.exercises.explaining.watching import (
    MAX_LOOKS,
    MAX_WATCHED_STEPS,
    Variables,
    counterparts,
)
from knightlab.exercises.program import Line, Statement, statements_of
from knightlab.exercises.results import Case
from knightlab.exercises.starters import bare_code


def plan(answer: Answer, base: Version, probes: list[Case]) -> list[Edit]:
    """The edits of the lines that a failing case runs, the likeliest first."""
    evidence, solution = answer.evidence, answer.evidence.solution
    failing = [case for case, points in zip(probes, base.scores, strict=False) if points < 1][:3]
    passing = [case for case, points in zip(probes, base.scores, strict=False) if points == 1][:2]
    mine = Variables(answer.runner(base.texts), failing + passing, MAX_WATCHED_STEPS)
    names = counterparts(Variables(evidence.solver, failing + passing, MAX_LOOKS), mine)
    teachers = statements_of(evidence.exercise.given) + solution.statements
    model = _renamed(teachers, {solution.name: answer.original.name} | names)
    theirs = phrases(ast.unparse(model))
    reached = {line for watched in mine.watched[: len(failing)] for line in watched.lines}
    first = mine.watched[0]
    raised_at = first.lines[-1] if first.run.error and first.lines else None
    cut_short = first.run.stopped and base.scores[0] > 0  # by us, so any line may matter
    as_in_the_solution = set(map(bare_code, solution.statements))
    edits = []
    for number in answer.editable:
        text = base.texts[number]
        if bare_code(Statement(text, 0)) in as_in_the_solution:
            continue
        editor = Editor(text, mine.types, model)
        lines_run = _whole_statements(
            editor, {line.number for line in reached if line.cell == text}
        )
        for kind in KINDS:
            for cost, change in kind.changes(editor):
                if change.line in lines_run or change.is_addition or cut_short:
                    cost -= _approach(editor, change, theirs)
                    cost -= 0.5 if raised_at == Line(text, change.line) else 0
                    edits.append(Edit(kind, cost, number, change.line, change.text))
    return sorted(edits, key=lambda edit: edit.cost)


def _renamed(solution: Sequence[Statement], names: Mapping[str, str]) -> ast.Module:
    """`names` gives, for a variable of the solution, the learner's that plays the same part."""
    tree = ast.Module([statement.new_node() for statement in solution], [])
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
    return tree


def _approach(editor: Editor, change: Change, solution: set[tuple[str, ...]]) -> float:
    """How far a change within a line takes it towards the solution, from -1 to 0.5."""
    lines = change.text.split("\n")
    if len(lines) != len(editor.lines):
        return 0
    old, new = phrases(editor.lines[change.line - 1]), phrases(lines[change.line - 1])
    if old and old <= solution and not new <= solution:
        return -1
    return max(-0.5, min((len(new & solution) - len(old & solution)) / 6, 0.5))


def _whole_statements(editor: Editor, lines: set[int]) -> set[int]:
    """A statement of several lines has run if any of them has.

    So has each `def` line, and each statement of a class's own, though before the cases did.
    """
    if isinstance(editor.tree, ast.Assign):
        return set(range(1, len(editor.lines) + 1))
    for node in editor.nodes:
        if isinstance(node, ast.stmt):
            last = node.body[0].lineno - 1 if hasattr(node, "body") else node.end_lineno or 0
            own = set(range(node.lineno, max(last, node.lineno) + 1))
            is_of_a_class = isinstance(editor.parents.get(node), ast.ClassDef)
            if own & lines or is_of_a_class or isinstance(node, ast.FunctionDef):
                lines = lines | own
    return lines
