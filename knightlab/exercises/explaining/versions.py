"""An answer with some edits made in it: how to run it, and how to show it to the learner."""

import ast
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from knightlab.exercises.explaining.edits.kinds import EditKind, Reach
from knightlab.exercises.explaining.evidence import Evidence
from knightlab.exercises.explaining.experiments import Experiment
from knightlab.exercises.explaining.probes import Scores
from knightlab.exercises.explaining.watching import watch
from knightlab.exercises.program import Line, Program, Statement
from knightlab.exercises.results import Case
from knightlab.exercises.verdict import Fix

MAX_CHANGED_LINES = 3
MAX_EDITED_CHARACTERS = 5_000  # in one statement
_MOST_TELLING_COST = 5
_EDITABLE = (ast.FunctionDef, ast.ClassDef, ast.Assign)

Texts = tuple[str, ...]  # of each statement of the answer


class Edit(NamedTuple):
    kind: EditKind
    cost: float  # from 1 for an everyday slip to 5 for a long shot
    statement: int  # its number in the answer
    line: int  # within the statement
    text: str  # the whole statement afterwards

    def made_in(self, texts: Texts) -> Texts:
        return (*texts[: self.statement], self.text, *texts[self.statement + 1 :])


class Version(NamedTuple):
    texts: Texts
    edits: tuple[Edit, ...]  # that led to it
    scores: Scores

    @property
    def cost(self) -> float:
        return sum(edit.cost for edit in self.edits)


class Repair(NamedTuple):
    """What the search has found. Most fields tell of its first edit."""

    fix: Fix
    kind: EditKind
    line: Line
    old: str  # the lines that it changes
    new: str  # and what they become
    edits: int  # how many the repair needs
    cost: float  # of them all
    attempt: Line | None = None  # the learner's own line for the job that the edit takes over
    rival: Line | None = None  # where another edit would do as well
    fails_new_cases: bool = False  # though they are much like the teacher's

    @property
    def is_believable(self) -> bool:
        """A costly repair may pass by accident, or by a method other than the learner's."""
        return self.cost <= _MOST_TELLING_COST and not self.fails_new_cases

    @property
    def only_adds(self) -> bool:
        return not self.old and self.kind.reach is not Reach.ONE_SLIP

    @property
    def adds_a_case(self) -> bool:
        return self.kind.reach is Reach.ANYTHING and not self.old and "\n" in self.new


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

    def runner(self, texts: Texts) -> Experiment:
        return Experiment(self.evidence.task, self.program(texts), self.original)

    def lines_run(self, texts: Texts, cases: Sequence[Case]) -> set[str]:
        runner = self.runner(texts)
        lines = {line for case in cases for line in watch(runner, case).lines}
        return {line.text.strip() for line in lines}

    def line_of(self, edit: Edit) -> Line:
        """In the learner's cell, of an edit of their own text."""
        statement = self.original.statements[edit.statement]
        return Line(statement.cell, statement.lines[0] + edit.line - 1)

    def fix(self, version: Version) -> Fix | None:
        """The learner's cell with the edits made, if they are all in one cell, and small."""
        edited = {self.original.statements[e.statement]: e.statement for e in version.edits}
        cell, *others = {statement.cell for statement in edited}
        old, new = cell.split("\n"), cell.split("\n")
        for statement, number in sorted(edited.items(), reverse=True):
            new[statement.lines[0] - 1 : statement.lines[-1]] = version.texts[number].split("\n")
        changed = sum(max(len(gone), len(come)) for gone, come in _changes(old, new))
        if others or changed > MAX_CHANGED_LINES:
            return None
        return Fix(cell, "\n".join(new))

    def repair(self, version: Version) -> Repair:
        edit, fix = version.edits[0], self.fix(version)
        assert fix, "the search keeps only versions that have one"
        changes = _changes(self.texts[edit.statement].split("\n"), edit.text.split("\n"))
        old = "\n".join(line for gone, _ in changes for line in gone)
        new = "\n".join(line for _, come in changes for line in come)
        return Repair(
            fix, edit.kind, self.line_of(edit), old, new, len(version.edits), version.cost
        )


def _changes(old: list[str], new: list[str]) -> list[tuple[list[str], list[str]]]:
    """Each run of lines that goes, with the lines that come in its place."""
    codes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [(old[a:b], new[c:d]) for tag, a, b, c, d in codes if tag != "equal"]
