"""Search for a small repair of the learner's own code.

Each edit is tried on a few small cases, the likeliest edit first. One that makes those cases
better is a base for further edits. The budget is counted in steps, so the result never varies.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from knightlab.exercises.diagnosis.edits import Edit, Editor, all_edits, renamed
from knightlab.exercises.diagnosis.evidence import Evidence
from knightlab.exercises.diagnosis.probes import COST_OF_A_STEP, Probes, Scores, gain, score
from knightlab.exercises.diagnosis.watching import Variables, Watch, counterparts
from knightlab.exercises.program import Place, Program, Statement, parsed
from knightlab.exercises.results import Trial
from knightlab.exercises.runner import Runner
from knightlab.exercises.starters import gist
from knightlab.exercises.trials import schedule

MAX_CHANGED_LINES = 3
MAX_EDITED_CHARACTERS = 5_000  # in one statement
_STEPS_TO_COMPILE = 4  # for each character
_STEPS_TO_PLAN = 150_000
_STEPS_TO_FINISH = 1_000_000  # a repair that is being confirmed may overdraw the budget so far
_MOST_COST = 8  # three long shots that happen to pass say nothing about the fault
_EDITABLE = (ast.FunctionDef, ast.ClassDef, ast.Assign)
_BORROWED_LINES = ("missing before", "missing after")
_MAY_BYPASS = (*_BORROWED_LINES, "line", "value", "test", "test incomplete", "result", "not needed")
_ADDITIONS = ("no result", "empty", "undo before", "undo after", *_BORROWED_LINES)

Texts = tuple[str, ...]  # of each statement of the answer


class Found(NamedTuple):
    """The first edit of a repair; or, if `cell` is None, an edit that fixes several cases."""

    place: Place
    kind: str
    old: str  # the lines that it changes
    new: str  # and what they become
    edits: int  # how many the repair needs
    cell: str | None


class _Version(NamedTuple):
    texts: Texts
    edits: tuple[tuple[int, Edit], ...]  # that led to it, each with its statement's number
    scores: Scores


def search_for_repair(evidence: Evidence, program: Program) -> Found | None:
    """Code that nobody wrote is run only if it can do no harm."""
    return _Search(evidence, program).run() if program.is_harmless else None


def is_fixed_by(evidence: Evidence, example: str, kind: str) -> bool:
    """Does a single edit of this kind repair a wrong answer?"""
    return _Search(evidence, Program.from_source(example, evidence.exercise.name)).has_fix(kind)


class _Search:
    def __init__(self, evidence: Evidence, program: Program) -> None:
        self.evidence, self.program, self.probes = evidence, program, Probes(evidence)
        self.original = tuple(statement.text for statement in program.statements)
        self.editable = [
            number
            for number, s in enumerate(program.statements)
            if isinstance(s.node, _EDITABLE) and len(s.text) <= MAX_EDITED_CHARACTERS and s.typed
        ]
        self.start = _Version(self.original, (), tuple(map(score, self.probes.cases)))
        self.seen = {self.original}
        self.best: _Version | None = None  # the single edit that helped most

    def run(self) -> Found | None:
        if repair := self._repair(self.start, self.probes.left):
            return self._found(repair, self._cell(repair))
        if self.best and self._is_convincing(self.best):
            return self._found(self.best, None)
        return None

    def has_fix(self, kind: str) -> bool:
        probes = range(len(self.probes.cases))
        for number, edit in self._plan(self.start):
            if edit.kind == kind:
                runner = self._runner(_with(self.original, number, edit.text))
                if all(self.probes.score(runner, probe) == 1 for probe in probes):
                    return True
        return False

    def _repair(self, base: _Version, allowance: int) -> _Version | None:
        """A repair that begins with `base`, if one is found in so many steps."""
        probes, better = self.probes, list[_Version]()
        end, may_go_on = probes.left - allowance, len(base.edits) + 1 < MAX_CHANGED_LINES
        for version in self._improvements(base):
            if version and min(version.scores) < 1:
                better.append(version)
            elif version and self._is_a_repair(version):
                return version
            if probes.left < (end + allowance // 2 if better and may_go_on else end):
                break
        better.sort(key=lambda v: v.edits[-1][1].cost / 12 - gain(base.scores, v.scores))
        if better and not base.edits:
            self.best = better[0]
        distinct = [
            v for n, v in enumerate(better) if all(v.scores != w.scores for w in better[:n])
        ]
        for version in distinct if may_go_on else []:
            spare = probes.left - end
            if spare > _STEPS_TO_PLAN and (repair := self._repair(version, spare * 2 // 3)):
                return repair
        return None

    def _improvements(self, base: _Version) -> Iterator[_Version | None]:
        """For each edit in turn, the version that it makes; or None if that is no better."""
        for number, edit in self._plan(base):
            if (texts := _with(base.texts, number, edit.text)) not in self.seen:
                self.seen.add(texts)
                self.probes.left -= _STEPS_TO_COMPILE * len(edit.text)
                scores = self.probes.better_than(base.scores, self._runner(texts))
                version = _Version(texts, (*base.edits, (number, edit)), scores or ())
                likely = sum(edit.cost for _, edit in version.edits) <= _MOST_COST
                yield version if scores and likely and self._cell(version) else None

    def _plan(self, base: _Version) -> list[tuple[int, Edit]]:
        """The edits of the lines that a failing case runs, the likeliest first."""
        self.probes.left -= _STEPS_TO_PLAN
        solution, scored = (
            self.evidence.solution,
            list(zip(self.probes.cases, base.scores, strict=False)),
        )
        failing = [case for case, points in scored if points < 1][:3]
        cases = failing + [case for case, points in scored if points == 1][:2]
        watch = Variables(self.evidence.runner(mine := self._program(base.texts)), mine, cases)
        names = counterparts(Variables(self.evidence.solved, solution, cases), watch)
        names.setdefault(solution.name, self.program.name)
        model = renamed(solution, names)
        phrases = _phrases(ast.unparse(model))
        reached = {place for lines in watch.lines[: len(failing)] for place in lines}
        cut_short = watch.runs[0].stopped and not failing[0].run.stopped
        right = set(map(gist, solution.statements))
        plan = []
        for number in self.editable:
            if gist(Statement(text := base.texts[number], 0)) in right:
                continue
            editor = Editor(text, watch.types)
            run = _lines_run(editor, {place.line for place in reached if place.cell == text})
            for edit in all_edits(editor, model):
                if edit.kind in _ADDITIONS or edit.line in run or cut_short:
                    cost = edit.cost - _approach(editor, edit, phrases)
                    cost -= 0.5 if watch.runs[0].place == (text, edit.line) else 0
                    plan.append((number, edit._replace(cost=cost)))
        return sorted(plan, key=lambda pair: pair[1].cost)

    def _program(self, texts: Texts) -> Program:
        """Each statement is a cell of its own, so that only the edited one is compiled again."""
        own = enumerate(self.program.statements)
        statements = (Statement(texts[n], 0) if n in self.editable else s for n, s in own)
        return Program(tuple(statements), self.program.name)

    def _runner(self, texts: Texts) -> Runner:
        evidence = self.evidence
        return Runner(evidence.exercise, self._program(texts), evidence.seconds, self.program)

    def _watch(self, texts: Texts, cases: Sequence[Trial]) -> Watch:
        return Watch(self.evidence.runner(program := self._program(texts)), program, cases)

    def _is_a_repair(self, version: _Version) -> bool:
        """Does it pass every case, the grader's too, and still use the learner's own lines?"""
        if _unread(version.texts) - _unread(self.original):
            return False
        probes, runner = self.probes, self._runner(version.texts)
        for case in schedule(self.evidence.exercise, hidden=True):
            steps = min(runner.steps, max(1, (probes.left + _STEPS_TO_FINISH) // COST_OF_A_STEP))
            if (trial := probes.attempt(runner, case, steps)).fault:
                probes.add(trial, however_slow=True)  # the next such edit is turned down sooner
                return False
        if not any(edit.kind in _MAY_BYPASS for _, edit in version.edits):
            return True
        probes.left -= _STEPS_TO_PLAN // 2
        before, after = (self._watch(t, probes.cases) for t in (self.original, version.texts))
        kept = {line.strip() for text in version.texts for line in text.split("\n")}
        borrows_a_line = any(edit.kind in _BORROWED_LINES for _, edit in version.edits)
        return len((_texts_run(before) & kept) - _texts_run(after)) <= (0 if borrows_a_line else 1)

    def _is_convincing(self, version: _Version) -> bool:
        """An everyday edit that fixes most failing cases, and breaks no other, is no fluke."""
        if version.edits[0][1].cost > 2.2 or version.scores[0] < 1:
            return False
        runner, trials = self._runner(version.texts), self.evidence.trials
        after = [self.probes.attempt(runner, t, 3 * t.run.steps + 1000).fault for t in trials]
        broken = any(fault and not t.fault for t, fault in zip(trials, after, strict=True))
        return not broken and 2 * sum(map(bool, after)) <= len(self.evidence.failures)

    def _cell(self, version: _Version) -> str | None:
        """The learner's cell with the edits made, if they are all in one cell, and small."""
        edited = {self.program.statements[number]: number for number, _ in version.edits}
        cell, *others = {statement.cell for statement in edited}
        old, new = cell.split("\n"), cell.split("\n")
        for statement, number in sorted(edited.items(), reverse=True):
            new[statement.lines[0] - 1 : statement.lines[-1]] = version.texts[number].split("\n")
        changed = sum(max(map(len, change)) for change in _changes(old, new))
        return None if others or changed > MAX_CHANGED_LINES else "\n".join(new)

    def _found(self, version: _Version, cell: str | None) -> Found:
        number, edit = version.edits[0]
        statement = self.program.statements[number]
        changes = _changes(statement.text.split("\n"), edit.text.split("\n"))
        old, new = ("\n".join(line for c in changes for line in c[side]) for side in (0, 1))
        place = Place(statement.cell, statement.lines[0] + edit.line - 1)
        return Found(place, edit.kind, old, new, len(version.edits), cell)


def _with(texts: Texts, number: int, text: str) -> Texts:
    return (*texts[:number], text, *texts[number + 1 :])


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


def _texts_run(watch: Watch) -> set[str]:
    return {place.text.strip() for place in {p for lines in watch.lines for p in lines}}


def _unread(texts: Texts) -> set[str]:
    """The variables that are set and never read: an edit that adds one throws work away."""
    names = [n for text in texts for n in ast.walk(parsed(text)) if isinstance(n, ast.Name)]
    return {n.id for n in names} - {n.id for n in names if type(n.ctx) is ast.Load} - {"_"}


def _changes(old: list[str], new: list[str]) -> list[tuple[list[str], list[str]]]:
    codes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [(old[a:b], new[c:d]) for tag, a, b, c, d in codes if tag != "equal"]
