"""Search for a small repair of the learner's own code.

Each edit is tried on a few small cases, the likeliest edit first. One that makes those cases
better is a base for further edits. The budget is counted in steps, so the result never varies.
"""

import ast
from collections.abc import Iterable, Iterator
from functools import cached_property

from knightlab.exercises.explaining.edits import table
from knightlab.exercises.explaining.edits.editor import Editor
from knightlab.exercises.explaining.edits.kinds import EditKind, Reach
from knightlab.exercises.explaining.edits.lines import ways_to_switch_off
from knightlab.exercises.explaining.evidence import Evidence
from knightlab.exercises.explaining.experiments import Experiment, is_harmless
from knightlab.exercises.explaining.new_cases import cases_like_the_teachers
from knightlab.exercises.explaining.patterns import names_in
from knightlab.exercises.explaining.planning import plan
from knightlab.exercises.explaining.probes import COST_OF_A_STEP, Probes, gain, score
from knightlab.exercises.explaining.versions import (
    MAX_CHANGED_LINES,
    Answer,
    Edit,
    Repair,
    Texts,
    Version,
)
from knightlab.exercises.judging import schedule
from knightlab.exercises.program import Line, Program, parsed
from knightlab.exercises.results import Case

_STEPS_TO_COMPILE = 4  # for each character
_STEPS_TO_PLAN = 150_000
_STEPS_TO_FINISH = 1_000_000  # a repair that is being confirmed may overdraw the budget so far
_STEPS_FOR_A_RIVAL = 400_000
_MOST_COST = 6.5  # three long shots that happen to pass say nothing about the fault
_EVERYDAY_COST = 2
_MANY_CASES = 10
_OUTSIDE_THE_TASK = 0.05  # the share of the new cases that a true repair may still fail
# A rival is as likely as a repair if it costs no more than this above it.
_AS_LIKELY = {Reach.ONE_SLIP: 0.8, Reach.SOME: 0.8, Reach.ANYTHING: 0.15}


def search_for_repair(evidence: Evidence) -> Repair | None:
    """Code that nobody wrote is run only if it can do no harm."""
    return _Search(evidence, evidence.program).run() if is_harmless(evidence.program) else None


def is_fixed_by(evidence: Evidence, example: str, kind: EditKind) -> bool:
    """Does a single edit of this kind repair a wrong answer?"""
    search = _Search(evidence, Program.from_source(example, evidence.exercise.name))
    edits = (edit for edit in search.first_edits if edit.kind is kind)
    return any(search.passes_the_probes(edit.made_in(search.start.texts)) for edit in edits)


class _Search:
    def __init__(self, evidence: Evidence, program: Program) -> None:
        self.evidence, self.answer = evidence, Answer(evidence, program)
        self.probes = Probes(evidence)
        self.start = Version(self.answer.texts, (), tuple(map(score, self.probes.trials)))
        self.first_edits = self._plan(self.start)
        self.seen = {self.start.texts}
        self.lucky: Version | None = None  # the first that passed only the teacher's own cases

    def run(self) -> Repair | None:
        if version := self._repair(self.start, self.first_edits, self.probes.left):
            repair = self._at_the_root(version)
            is_as_found = repair.line == self.answer.line_of(version.edits[0])
            return repair._replace(rival=self._rival(version, repair)) if is_as_found else repair
        if self.lucky:  # with many cases of the teacher's, it is likelier that ours are unfair
            is_thin = len(self.evidence.exercise.all_cases) < _MANY_CASES
            counts = is_thin or self.lucky.cost > _EVERYDAY_COST
            return self.answer.repair(self.lucky)._replace(fails_new_cases=counts)
        return None

    def passes_the_probes(self, texts: Texts) -> bool:
        return self.probes.all_pass(self._runner(texts))

    def _plan(self, base: Version) -> list[Edit]:
        self.probes.left -= _STEPS_TO_PLAN
        return plan(self.answer, base, self.probes.cases)

    def _runner(self, texts: Texts) -> Experiment:
        edited = set(texts) - set(self.start.texts)
        self.probes.left -= _STEPS_TO_COMPILE * sum(map(len, edited))
        return self.answer.runner(texts)

    def _repair(self, base: Version, edits: list[Edit], allowance: int) -> Version | None:
        """A repair that begins with `base` and one of the edits, if so many steps find one."""
        probes, better = self.probes, list[Version]()
        end, may_go_on = probes.left - allowance, len(base.edits) + 1 < MAX_CHANGED_LINES
        for version in self._improvements(base, edits):
            if version and min(version.scores) < 1:
                better.append(version)
            elif version and self._is_a_sure_repair(version):
                return version
            kept_for_later = allowance // 2 if better and may_go_on else 0
            if probes.left < end + kept_for_later:
                break
        better.sort(key=lambda v: v.edits[-1].cost / 12 - gain(base.scores, v.scores))
        tried = set()
        for version in better if may_go_on else []:
            if (spare := probes.left - end) <= _STEPS_TO_PLAN:
                break
            if version.scores not in tried:
                tried.add(version.scores)
                further = self._plan(version)
                if repair := self._repair(version, further, spare * 2 // 3 - _STEPS_TO_PLAN):
                    return repair
        return None

    def _improvements(self, base: Version, edits: Iterable[Edit]) -> Iterator[Version | None]:
        """For each edit in turn, the version that it makes; or None if that is no better."""
        for edit in edits:
            version = Version(edit.made_in(base.texts), (*base.edits, edit), scores=())
            if self._take_up(version):
                scores = self.probes.better_than(base.scores, self._runner(version.texts))
                version = version._replace(scores=scores or ())
                yield version if scores and self.answer.fix(version) else None

    def _take_up(self, version: Version) -> bool:
        """Note that it is being tried. False if it was tried before, or costs too much."""
        if version.texts in self.seen or version.cost > _MOST_COST:
            return False
        self.seen.add(version.texts)
        return True

    @cached_property
    def _new_cases(self) -> list[Case]:
        return cases_like_the_teachers(self.evidence)

    def _is_a_sure_repair(self, version: Version) -> bool:
        if not self._is_a_repair(version):
            return False
        runner, cases = self._runner(version.texts), self._new_cases
        trials = (self.probes.attempt(runner, case, 5000 + 20 * case.steps) for case in cases)
        if sum(bool(trial.faults) for trial in trials) <= _OUTSIDE_THE_TASK * len(cases):
            return True
        self.lucky = self.lucky or version
        return False

    def _is_a_repair(self, version: Version) -> bool:
        """Does it pass every case, keep the rules, and still use the learner's own lines?"""
        original, texts = self.start.texts, version.texts
        if any(rule.read(self.answer.program(texts)) for rule in self.evidence.exercise.rules):
            return False
        if _unread(texts) - _unread(original) or _cuts_off(texts) > _cuts_off(original):
            return False
        if not self._passes_every_case(texts):
            return False
        sweeping = [edit for edit in version.edits if edit.kind.reach is Reach.ANYTHING]
        if not sweeping:
            return True
        self.probes.left -= _STEPS_TO_PLAN // 2
        before, now = (self.answer.lines_run(t, self.probes.cases) for t in (original, texts))
        kept = {line.strip() for text in texts for line in text.split("\n")}
        adds_lines = "\n".join(texts).count("\n") > "\n".join(original).count("\n")
        return len((before & kept) - now) <= (0 if adds_lines else 1)

    def _passes_every_case(self, texts: Texts) -> bool:
        """The grader's too."""
        probes, runner = self.probes, self._runner(texts)
        for case in schedule(self.evidence.exercise, hidden=True):
            steps = max(1, (probes.left + _STEPS_TO_FINISH) // COST_OF_A_STEP)
            if (trial := probes.attempt(runner, case, min(runner.task.steps, steps))).faults:
                probes.add(trial)  # the next such edit is turned down sooner
                return False
        return True

    def _at_the_root(self, version: Version) -> Repair:
        """An edit that adds code may do a job for which the learner has a faulty line elsewhere.

        That line is needless after the edit, or feeds the edited one. It is the one to repair.
        """
        repair, edit = self.answer.repair(version), version.edits[0]
        adds_code = edit.kind.reach is Reach.ANYTHING and _extends(repair.old, repair.new)
        if repair.edits > 1 or not adds_code:
            return repair
        self.probes.left = _STEPS_FOR_A_RIVAL
        needless = list(self._needless(version))
        lines = {switch_off.line for switch_off, _ in needless}
        if repair.old:
            lines |= Editor(self.start.texts[edit.statement]).lines_behind(edit.line)
        rivals = [e for e in self.first_edits if e.statement == edit.statement and e.line in lines]
        if rival := self._repair_by_one_of(rivals):
            return self.answer.repair(rival)
        for switch_off, repaired_without in needless:
            mattered = self.probes.any_differs(self._runner(switch_off.made_in(self.start.texts)))
            if mattered and self._passes_every_case(repaired_without):
                return repair._replace(attempt=self.answer.line_of(switch_off))
        return repair

    def _rival(self, version: Version, repair: Repair) -> Line | None:
        """Another line, of which an edit that is about as likely would do as well."""
        if repair.edits > 1:
            return None
        self.probes.left = _STEPS_FOR_A_RIVAL
        likely = [e for e in self.first_edits if e.cost <= repair.cost + _AS_LIKELY[e.kind.reach]]
        elsewhere = [edit for edit in likely if self.answer.line_of(edit) != repair.line]
        if not repair.old:  # a missing line can often be added at several places
            lines = _sorted_lines(version.edits[0].text)
            elsewhere = [edit for edit in elsewhere if _sorted_lines(edit.text) != lines]
        rival = self._repair_by_one_of(elsewhere)
        return self.answer.line_of(rival.edits[0]) if rival else None

    def _repair_by_one_of(self, edits: list[Edit]) -> Version | None:
        for edit in edits:
            if self.probes.left < 0:
                break
            version = Version(edit.made_in(self.start.texts), (edit,), scores=())
            passes = self._take_up(version) and self.passes_the_probes(version.texts)
            if passes and self.answer.fix(version) and self._is_a_sure_repair(version):
                return version
        return None

    def _needless(self, version: Version) -> Iterator[tuple[Edit, Texts]]:
        """Each edit that switches off a line that the repair can do without; and it without."""
        edit = version.edits[0]

        def switches(texts: Texts) -> dict[object, Edit]:
            ways = ways_to_switch_off(Editor(texts[edit.statement]))
            return {k: Edit(table.NOT_NEEDED, 0, edit.statement, c.line, c.text) for k, c in ways}

        own, repaired = switches(self.start.texts), switches(version.texts)
        for way, switch_off in own.items():
            if way in repaired and switch_off.line != edit.line and self.probes.left > 0:
                without = repaired[way].made_in(version.texts)
                # If that is a repair by itself, the line only brings the fault out, as a cache may.
                alone = switch_off.made_in(self.start.texts)
                if self.passes_the_probes(without) and not self.passes_the_probes(alone):
                    yield switch_off, without


def _extends(old: str, new: str) -> bool:
    """Can the new text be made by only typing into the old?"""
    rest = iter(new)
    return all(character in rest for character in old)


def _sorted_lines(text: str) -> list[str]:
    return sorted(map(str.strip, text.split("\n")))


def _unread(texts: Texts) -> set[str]:
    """The variables that are set and never read: an edit that adds one throws work away."""
    whole = ast.Module([node for text in texts for node in parsed(text).body], [])
    return names_in(whole) - names_in(whole, ast.Load) - {"_"}


def _cuts_off(texts: Texts) -> int:
    """How many `return`s leave code unreachable: the lines below them, or a loop's second turn."""
    count = 0
    for node in (node for text in texts for node in ast.walk(parsed(text))):
        if isinstance(node, ast.FunctionDef | ast.If | ast.For | ast.While):
            lines = node.body if isinstance(node, ast.For) else node.body[:-1]
            count += any(isinstance(line, ast.Return) for line in lines)
    return count
