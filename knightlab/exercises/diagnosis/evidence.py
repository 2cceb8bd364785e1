"""What an answer does on more cases than the first that it fails."""

import ast
from typing import Any

from knightlab.exercises.exercise import Exercise
from knightlab.exercises.program import Program
from knightlab.exercises.results import Trial
from knightlab.exercises.runner import Runner
from knightlab.exercises.runs import TooLarge
from knightlab.exercises.trials import assess, schedule

MAX_EVIDENCE_STEPS = 300_000
_STEPS_FOR_A_CASE = 500  # what it costs us to try one


class Evidence:
    """The trials in the order of the check, for as long as a budget lasts."""

    def __init__(
        self, exercise: Exercise, answer: Any, failure: Trial, seconds: float | None
    ) -> None:
        self.exercise, self.answer, self.seconds = exercise, answer, seconds
        self.program = answer if isinstance(answer, Program) else None
        self.tree = self.program.tree if self.program else ast.Module([], [])
        self.solution = Program.from_source(exercise.solution, exercise.name)
        self.solved = self.runner(self.solution)
        self.first = failure
        self.trials = self._gather()
        self.failures = [trial for trial in self.trials if trial.fault]
        self.passes = [trial for trial in self.trials if not trial.fault]

    def runner(self, answer: Any = None) -> Runner:
        """One that starts from a fresh state."""
        return Runner(self.exercise, self.answer if answer is None else answer, self.seconds)

    def _gather(self) -> list[Trial]:
        run, left, trials = self.runner(), MAX_EVIDENCE_STEPS, []
        for case in schedule(self.exercise) if self.first.run.raised != TooLarge.__name__ else []:
            if left <= 0 or case.args is self.first.args and self.first.run.stopped == "time":
                break
            trial = assess(self.exercise, case, run(case.args, left, expected=case.expected))
            left -= trial.run.steps + _STEPS_FOR_A_CASE
            if trial.run.raised == TooLarge.__name__:  # reading such a result takes long
                break
            if trial.run.stopped not in ("time", "clock") or trial.result is not None:
                trials.append(trial)  # merely running out of our steps is evidence of nothing
        return (
            trials
            if any(t.fault and t.args is self.first.args for t in trials)
            else [self.first, *trials]
        )
