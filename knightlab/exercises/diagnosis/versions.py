"""An answer with some edits made in it: how to run it, and how to show it to the learner."""

import ast
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from knightlab.exercises.diagnosis.edits import Edit
from knightlab.exercises.diagnosis.evidence import Evidence
from knightlab.exercises.diagnosis.probes import Scores
from knightlab.exercises.diagnosis.watching import Watch
from knightlab.exercises.program import Place, Program, Statement
from knightlab.exercises.results import Trial
from knightlab.exercises.runner import Runner

MAX_CHANGED_LINES = 3
MAX_EDITED_CHARACTERS = 5_000  # in one statement
_EDITABLE = (ast.FunctionDef, ast.ClassDef, ast.Assign)

Texts = tuple[str, ...]  # of each statement of the answer
Move = tuple[int, Edit]  # an edit, with the number of its statement


class Version(NamedTuple):
    texts: Texts
    moves: tuple[Move, ...]  # that led to it
    scores: Scores


class Found(NamedTuple):
    """The first edit of a repair; or, if `cell` is None, an edit that fixes several cases."""

    place: Place
    kind: str
    old: str  # the lines that it changes
    new: str  # and what they become
    edits: int  # how many the repair needs
    cell: str | None
    attempt: Place | None = None  # the learner's own line for the job that the edit takes over


class Answer:
    """The learner's program as the texts of its statements, which edits change."""

    def __init__(self, evidence: Evidence, program: Program) -> None:
        self.evidence, self.original = evidence, program
        self.texts = tuple(statement.text for statement in program.statements)
        self.editable = [
            number
            for number, s in enumerate(program.statements)
            if isinstance(s.node, _EDITABLE) and len(s.text) <= MAX_EDITED_CHARACTERS and s.typed
        ]

    def program(self, texts: Texts) -> Program:
        """Each statement is a cell of its own, so that only the edited one is compiled again."""
        own = enumerate(self.original.statements)
        statements = (Statement(texts[n], 0) if n in self.editable else s for n, s in own)
        return Program(tuple(statements), self.original.name)

    def runner(self, texts: Texts) -> Runner:
        evidence = self.evidence
        return Runner(evidence.exercise, self.program(texts), evidence.seconds, self.original)

    def lines_run(self, texts: Texts, cases: Sequence[Trial]) -> set[str]:
        watch = Watch(self.evidence.runner(program := self.program(texts)), program, cases)
        return {place.text.strip() for place in {p for lines in watch.lines for p in lines}}

    def place(self, move: Move) -> Place:
        """In the learner's cell, of an edit of their own text."""
        statement = self.original.statements[move[0]]
        return Place(statement.cell, statement.lines[0] + move[1].line - 1)

    def cell(self, version: Version) -> str | None:
        """The learner's cell with the edits made, if they are all in one cell, and small."""
        edited = {self.original.statements[number]: number for number, _ in version.moves}
        cell, *others = {statement.cell for statement in edited}
        old, new = cell.split("\n"), cell.split("\n")
        for statement, number in sorted(edited.items(), reverse=True):
            new[statement.lines[0] - 1 : statement.lines[-1]] = version.texts[number].split("\n")
        changed = sum(max(map(len, change)) for change in _changes(old, new))
        return None if others or changed > MAX_CHANGED_LINES else "\n".join(new)

    def found(self, version: Version) -> Found:
        number, edit = move = version.moves[0]
        changes = _changes(self.texts[number].split("\n"), edit.text.split("\n"))
        old, new = ("\n".join(line for c in changes for line in c[side]) for side in (0, 1))
        return Found(self.place(move), edit.kind, old, new, len(version.moves), self.cell(version))


def after(texts: Texts, move: Move) -> Texts:
    number, edit = move
    return (*texts[:number], edit.text, *texts[number + 1 :])


def _changes(old: list[str], new: list[str]) -> list[tuple[list[str], list[str]]]:
    codes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [(old[a:b], new[c:d]) for tag, a, b, c, d in codes if tag != "equal"]
