"""Search for a small repair of the learner's own code.

Each edit is tried on a few small cases, the likeliest edit first. One that makes those cases
better is a base for further edits. The budget is counted in steps, so the result never varies.
"""

import ast
from collections.abc import Iterable, Iterator

from knightlab.exercises.diagnosis.edits import Editor, ways_to_switch_off
from knightlab.exercises.diagnosis.evidence import Evidence
from knightlab.exercises.diagnosis.patterns import names_in
from knightlab.exercises.diagnosis.planning import BORROWED_LINES, plan
from knightlab.exercises.diagnosis.probes import COST_OF_A_STEP, Probes, gain, score
from knightlab.exercises.diagnosis.versions import (
    MAX_CHANGED_LINES,
    Answer,
    Found,
    Move,
    Texts,
    Version,
    after,
)
from knightlab.exercises.program import Program, parsed
from knightlab.exercises.runner import Runner
from knightlab.exercises.trials import schedule

_STEPS_TO_COMPILE = 4  # for each character
_STEPS_TO_PLAN = 150_000
_STEPS_TO_FINISH = 1_000_000  # a repair that is being confirmed may overdraw the budget so far
_STEPS_FOR_A_RIVAL = 400_000
_MOST_COST = 8  # three long shots that happen to pass say nothing about the fault
_MAY_TAKE_OVER = (*BORROWED_LINES, "test", "test incomplete")
_MAY_BYPASS = (*_MAY_TAKE_OVER, "line", "value", "result", "not needed")


def search_for_repair(evidence: Evidence, program: Program) -> Found | None:
    """Code that nobody wrote is run only if it can do no harm."""
    return _Search(evidence, program).run() if program.is_harmless else None


def is_fixed_by(evidence: Evidence, example: str, kind: str) -> bool:
    """Does a single edit of this kind repair a wrong answer?"""
    search = _Search(evidence, Program.from_source(example, evidence.exercise.name))
    moves = (move for move in search.first_moves if move[1].kind == kind)
    return any(search.passes_the_probes(after(search.start.texts, move)) for move in moves)


class _Search:
    def __init__(self, evidence: Evidence, program: Program) -> None:
        self.evidence, self.answer = evidence, Answer(evidence, program)
        self.probes = Probes(evidence)
        self.start = Version(self.answer.texts, (), tuple(map(score, self.probes.cases)))
        self.first_moves = self._plan(self.start)
        self.seen = {self.start.texts}
        self.best: Version | None = None  # the single edit that helped most

    def run(self) -> Found | None:
        if repair := self._repair(self.start, self.first_moves, self.probes.left):
            return self._at_the_root(repair)
        if self.best and self._is_convincing(self.best):
            return self.answer.found(self.best)._replace(cell=None)
        return None

    def passes_the_probes(self, texts: Texts) -> bool:
        runner, numbers = self._runner(texts), range(len(self.probes.cases))
        return all(self.probes.score(runner, number) == 1 for number in numbers)

    def _plan(self, base: Version) -> list[Move]:
        self.probes.left -= _STEPS_TO_PLAN
        return plan(self.answer, base, self.probes.cases)

    def _runner(self, texts: Texts) -> Runner:
        edited = set(texts) - set(self.start.texts)
        self.probes.left -= _STEPS_TO_COMPILE * sum(map(len, edited))
        return self.answer.runner(texts)

    def _repair(self, base: Version, moves: list[Move], allowance: int) -> Version | None:
        """A repair that begins with `base` and one of the moves, if so many steps find one."""
        probes, better = self.probes, list[Version]()
        end, may_go_on = probes.left - allowance, len(base.moves) + 1 < MAX_CHANGED_LINES
        for version in self._improvements(base, moves):
            if version and min(version.scores) < 1:
                better.append(version)
            elif version and self._is_a_repair(version):
                return version
            if probes.left < (end + allowance // 2 if better and may_go_on else end):
                break
        better.sort(key=lambda v: v.moves[-1][1].cost / 12 - gain(base.scores, v.scores))
        if better and not base.moves:
            self.best = better[0]
        distinct = [
            v for n, v in enumerate(better) if all(v.scores != w.scores for w in better[:n])
        ]
        for version in distinct if may_go_on else []:
            if (spare := probes.left - end) <= _STEPS_TO_PLAN:
                break
            further = self._plan(version)
            if repair := self._repair(version, further, spare * 2 // 3 - _STEPS_TO_PLAN):
                return repair
        return None

    def _improvements(self, base: Version, moves: Iterable[Move]) -> Iterator[Version | None]:
        """For each move in turn, the version that it makes; or None if that is no better."""
        for move in moves:
            if (texts := after(base.texts, move)) not in self.seen:
                self.seen.add(texts)
                scores = self.probes.better_than(base.scores, self._runner(texts))
                version = Version(texts, (*base.moves, move), scores or ())
                likely = sum(edit.cost for _, edit in version.moves) <= _MOST_COST
                yield version if scores and likely and self.answer.cell(version) else None

    def _is_a_repair(self, version: Version) -> bool:
        """Does it pass every case, and still use the learner's own lines?"""
        original, texts = self.start.texts, version.texts
        if _unread(texts) - _unread(original) or not self._passes_every_case(texts):
            return False
        kinds = {edit.kind for _, edit in version.moves}
        if kinds.isdisjoint(_MAY_BYPASS):
            return True
        self.probes.left -= _STEPS_TO_PLAN // 2
        before, now = (self.answer.lines_run(t, self.probes.cases) for t in (original, texts))
        kept = {line.strip() for text in texts for line in text.split("\n")}
        return len((before & kept) - now) <= (1 if kinds.isdisjoint(BORROWED_LINES) else 0)

    def _passes_every_case(self, texts: Texts) -> bool:
        """The grader's too."""
        probes, runner = self.probes, self._runner(texts)
        for case in schedule(self.evidence.exercise, hidden=True):
            steps = max(1, (probes.left + _STEPS_TO_FINISH) // COST_OF_A_STEP)
            if (trial := probes.attempt(runner, case, min(runner.steps, steps))).fault:
                probes.add(trial, however_slow=True)  # the next such edit is turned down sooner
                return False
        return True

    def _at_the_root(self, repair: Version) -> Found:
        """An edit that adds code may do a job for which the learner has a faulty line elsewhere.

        That line is needless after the edit, or feeds the edited one. It is the one to repair.
        """
        found = self.answer.found(repair)
        adds = found.kind in _MAY_TAKE_OVER and _extends(found.old, found.new)
        if found.edits > 1 or not adds:
            return found
        self.probes.left = _STEPS_FOR_A_RIVAL
        needless = list(self._needless(repair, found))
        (number, edit), lines = repair.moves[0], {move[1].line for move, _ in needless}
        if found.old:
            lines |= Editor(self.start.texts[number], {}).lines_behind(edit.line)
        rivals = [move for move in self.first_moves if move[0] == number and move[1].line in lines]
        for rival in self._improvements(self.start, rivals):
            if rival and min(rival.scores) == 1 and self._is_a_repair(rival):
                return self.answer.found(rival)
            if self.probes.left < 0:
                break
        for move, repaired_without in needless:
            mattered = self.probes.differ(self._runner(after(self.start.texts, move)))
            if mattered and self._passes_every_case(repaired_without):
                return found._replace(attempt=self.answer.place(move))
        return found

    def _needless(self, repair: Version, found: Found) -> Iterator[tuple[Move, Texts]]:
        """Each move that switches off a line that the repair can do without; and it without."""
        number = repair.moves[0][0]
        own, repaired = (
            ways_to_switch_off(Editor(version.texts[number], {}))
            for version in (self.start, repair)
        )
        for line in (line for line in own if line in repaired and self.probes.left > 0):
            without = after(repair.texts, (number, repaired[line]))
            elsewhere = self.answer.place(move := (number, own[line])) != found.place
            if elsewhere and self.passes_the_probes(without):
                # If that is a repair by itself, the line only brings the fault out, as a cache may.
                alone = self.passes_the_probes(after(self.start.texts, move))
                yield from [] if alone else [(move, without)]

    def _is_convincing(self, version: Version) -> bool:
        """An everyday edit that fixes most failing cases, and breaks no other, is no fluke."""
        if version.moves[0][1].cost > 2 or version.scores[0] < 1:
            return False
        runner, trials = self._runner(version.texts), self.evidence.trials
        faults = [self.probes.attempt(runner, t, 3 * t.run.steps + 1000).fault for t in trials]
        broken = any(fault and not t.fault for t, fault in zip(trials, faults, strict=True))
        return not broken and 2 * sum(map(bool, faults)) <= len(self.evidence.failures)


def _extends(old: str, new: str) -> bool:
    """Can the new text be made by only typing into the old?"""
    rest = iter(new)
    return all(character in rest for character in old)


def _unread(texts: Texts) -> set[str]:
    """The variables that are set and never read: an edit that adds one throws work away."""
    whole = ast.Module([node for text in texts for node in parsed(text).body], [])
    return names_in(whole) - names_in(whole, ast.Load) - {"_"}
