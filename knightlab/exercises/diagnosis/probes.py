"""A few small cases, on which a variation of an answer is quickly scored."""

from collections import Counter
from typing import Any

from knightlab.exercises.diagnosis.evidence import Evidence
from knightlab.exercises.results import Trial
from knightlab.exercises.runner import Runner
from knightlab.exercises.trials import assess

MAX_SEARCH_STEPS = 4_000_000
COST_OF_A_STEP = 2  # of a variation, which also measures whatever may grow
_STEPS_TO_CALL = 250  # our own work is paid for in steps too
_EACH = 3  # so many cases from the beginning, and as many from further on, failing and passing

Scores = tuple[float, ...]  # for each probe: 1 if it passes, and less the further off it is


class Probes:
    """The failing cases come first. `left` is what remains of the search's budget."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.left = evidence, MAX_SEARCH_STEPS
        self.cases, self.limits = list[Trial](), list[int]()
        for trial in [*_spread(evidence.failures), *_spread(evidence.passes)]:
            self.add(trial)
        self.own = list(self.cases)  # those added later hold the result of a variation

    def add(self, trial: Trial, however_slow: bool = False) -> None:
        own = 3 * trial.run.steps if trial.run.ended_well else 0
        limit = min(
            max(200, own, 5 * self.evidence.solved(trial.args).steps), self.evidence.solved.steps
        )
        if however_slow or not self.limits or limit <= 2000 + 3 * self.limits[0]:
            self.cases.append(trial)
            self.limits.append(limit)

    def attempt(self, runner: Runner, case: Trial, limit: int) -> Trial:
        run = runner(case.args, limit)
        self.left -= COST_OF_A_STEP * run.steps + _STEPS_TO_CALL
        return assess(self.evidence.exercise, case, run)

    def score(self, runner: Runner, number: int) -> float:
        return score(self.attempt(runner, self.cases[number], self.limits[number]))

    def differ(self, runner: Runner) -> bool:
        """Is any result other than the learner's own?"""
        return any(
            self.attempt(runner, case, limit).result != case.result
            for case, limit in zip(self.own, self.limits, strict=False)
        )

    def better_than(self, base: Scores, runner: Runner) -> Scores | None:
        """The runner's scores, if they beat the base's. One pass may be lost: it may be luck."""
        before, scores, lost = (*base, *[0.0] * (len(self.cases) - len(base))), {}, 0
        failing = [number for number, old in enumerate(before) if old < 1]
        for number in dict.fromkeys([failing[0], failing[len(failing) // 2]]):
            scores[number] = self.score(runner, number)
        if all(new <= before[number] for number, new in scores.items()):
            return None
        for number in sorted(range(len(before)), key=lambda n: before[n] < 1):
            scores[number] = scores[number] if number in scores else self.score(runner, number)
            lost += scores[number] < 1 == before[number]
            if lost > 1:
                return None
        if lost and scores[failing[0]] < 1:
            return None
        return tuple(scores[number] for number in range(len(before)))


def score(trial: Trial) -> float:
    """1 for a pass. Otherwise up to 0.6, by how much of the result is right."""
    if not trial.fault or trial.run.stopped:
        return 0 if trial.fault else 1
    if trial.run.raised:  # to get further before an exception is progress too
        progress = 0.09 * trial.run.steps / (trial.run.steps + 5)
        return progress / 2 if trial.run.raised == "NameError" else progress
    mine, right = _leaves(trial.run.result), _leaves(trial.expected)
    in_place = sum(a == b for a, b in zip(mine, right, strict=False))
    anywhere = (Counter(mine) & Counter(right)).total()
    same_type = type(trial.run.result) is type(trial.expected)
    return 0.1 + 0.1 * same_type + 0.2 * (in_place + anywhere) / max(len(mine), len(right), 1)


def gain(base: Scores, scores: Scores) -> float:
    """The share of what was wrong with the base that is put right."""
    return (sum(scores[: len(base)]) - sum(base)) / (len(base) - sum(base))


def _leaves(value: Any) -> list[Any]:
    if isinstance(value, tuple | dict):
        return [leaf for part in value for leaf in _leaves(part)]
    return [value]


def _spread(trials: list[Trial]) -> list[Trial]:
    most = 10 * (trials[0].run.steps + 100) if trials else 0
    quick = list({id(t.args): t for t in trials if t.run.steps <= most}.values())
    rest = quick[_EACH:]
    return quick[:_EACH] + rest[:: -1 - len(rest) // _EACH][::-1]
