"""Which edits are worth trying on an answer, and in what order."""

import ast
import re
from functools import lru_cache

from knightlab.exercises.diagnosis.edits import Edit, Editor, all_edits, renamed
from knightlab.exercises.diagnosis.versions import Answer, Move, Version
from knightlab.exercises.diagnosis.watching import Variables, counterparts
from knightlab.exercises.program import Statement
from knightlab.exercises.results import Trial
from knightlab.exercises.starters import gist

BORROWED_LINES = ("missing before", "missing after")
_ADDITIONS = ("no result", "empty", "undo before", "undo after", *BORROWED_LINES)


def plan(answer: Answer, base: Version, probes: list[Trial]) -> list[Move]:
    """The edits of the lines that a failing case runs, the likeliest first."""
    evidence, solution = answer.evidence, answer.evidence.solution
    scored = list(zip(probes, base.scores, strict=False))
    failing = [case for case, points in scored if points < 1][:3]
    cases = failing + [case for case, points in scored if points == 1][:2]
    watch = Variables(evidence.runner(mine := answer.program(base.texts)), mine, cases)
    names = counterparts(Variables(evidence.solved, solution, cases), watch)
    names.setdefault(solution.name, mine.name)
    model = renamed(solution, names)
    phrases = _phrases(ast.unparse(model))
    reached = {place for lines in watch.lines[: len(failing)] for place in lines}
    cut_short = watch.runs[0].stopped and not failing[0].run.stopped
    right = set(map(gist, solution.statements))
    moves = []
    for number in answer.editable:
        if gist(Statement(text := base.texts[number], 0)) in right:
            continue
        editor = Editor(text, watch.types)
        run = _lines_run(editor, {place.line for place in reached if place.cell == text})
        for edit in all_edits(editor, model):
            if edit.kind in _ADDITIONS or edit.line in run or cut_short:
                cost = edit.cost - _approach(editor, edit, phrases)
                cost -= 0.5 if watch.runs[0].place == (text, edit.line) else 0
                moves.append((number, edit._replace(cost=cost)))
    return sorted(moves, key=lambda move: move[1].cost)


@lru_cache(maxsize=256)
def _phrases(code: str) -> set[tuple[str, ...]]:
    """Each run of three words or signs."""
    words = re.findall(r"\w+|[^\w\s]", code)
    return set(zip(words, words[1:], words[2:], strict=False))


def _approach(editor: Editor, edit: Edit, solution: set[tuple[str, ...]]) -> float:
    """How far an edit within a line takes it towards the solution, from -1 to 0.5."""
    lines = edit.text.split("\n")
    if len(lines) != len(editor.lines):
        return 0
    old, new = _phrases(editor.lines[edit.line - 1]), _phrases(lines[edit.line - 1])
    if old and old <= solution and not new <= solution:
        return -1
    return max(-0.5, min((len(new & solution) - len(old & solution)) / 6, 0.5))


def _lines_run(editor: Editor, lines: set[int]) -> set[int]:
    """A statement of several lines has run if any of them has."""
    if isinstance(editor.tree, ast.Assign):
        return set(range(1, len(editor.lines) + 1))
    for node in editor.nodes:
        if isinstance(node, ast.stmt):
            last = node.body[0].lineno - 1 if hasattr(node, "body") else node.end_lineno or 0
            own = set(range(node.lineno, max(last, node.lineno) + 1))
            lines = lines | own if own & lines or isinstance(node, ast.FunctionDef) else lines
    return lines
