"""Call an answer on one case after another, each on a budget of steps."""

import random
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from operator import length_hint
from types import FrameType
from typing import Any

from knightlab.exercises.counting import SIZE, STEP, counting_code
from knightlab.exercises.exercise import STEPS_PER_SECOND, Case, Exercise, fresh
from knightlab.exercises.program import Program, Statement, is_own_file
from knightlab.exercises.runs import Run, failed, finished
from knightlab.tracing.budget import Budget
from knightlab.tracing.limits import Observer, Output, Tracer, contained

CLOCK_SECONDS = 30  # the backstop for a whole check is this,
CLOCK_FACTOR = 8  # and so many times the exercise's seconds
_LARGEST_IN_AN_EXPERIMENT = 20_000  # items in a list, or bits in a number
_SOLVERS = ("knightlab.distances", "knightlab.tours", "knightlab.course")


class Runner:
    """Runs a Program in a namespace of its own. Any other answer is traced where it lives."""

    def __init__(
        self,
        exercise: Exercise,
        answer: Any,
        seconds: float | None = None,
        experiment: Program | None = None,
    ) -> None:
        """`experiment` is the learner's Program, if `answer` is a variation of it."""
        seconds = seconds or exercise.seconds
        self.exercise, self.steps = exercise, round(seconds * STEPS_PER_SECOND)
        self.budget = Budget(self.steps, CLOCK_SECONDS + CLOCK_FACTOR * seconds)
        self.borrowed: set[str] = set()  # the solvers of knightlab that it has called
        self.program = answer if isinstance(answer, Program) else None
        self._trouble: Run | None = None  # the first thing that went wrong in a statement
        imports = (experiment or answer).imports if self.program else {"knightlab", "random"}
        self._is_experiment = bool(experiment)
        self._traced, self._seeded = "knightlab" in imports, "random" in imports
        if self.program:
            self.names = self._namespace()
            load = partial(self._load, self.program.statements)
            loaded = self._attempt(load, self.steps)
            self._trouble = None if loaded.ended_well else loaded
            self.answer: Any = self.names.get(self.program.name)
        else:
            self.names, self.answer = getattr(answer, "__globals__", {}), answer

    @property
    def is_ours(self) -> bool:
        """Is the answer simply one of knightlab's own functions?"""
        return str(getattr(self.answer, "__module__", "")).startswith(_SOLVERS)

    def __call__(
        self,
        case: Case,
        steps: int | None = None,
        observe: Observer | None = None,
        expected: Any = ...,
    ) -> Run:
        if self.program and self.program.name not in self.names:
            error = f"NameError: name '{self.program.name}' is not defined"
            return self._trouble or Run(raised="NameError", error=error)
        answer, args, fills = self.answer, fresh(case), self.exercise.fills

        def call() -> Run:
            value = answer(*args) if self.exercise.is_function else answer
            if self._is_experiment:
                return finished(value, args, fills, _LARGEST_IN_AN_EXPERIMENT, quote=False)
            return finished(value, args, fills, expected=expected)

        run = self._attempt(call, steps or self.steps, observe, args)
        return self._trouble or run if run.raised == "NameError" else run

    def _namespace(self) -> dict[str, Any]:
        names = {"__name__": "__main__", STEP: self.budget.step, "display": print}
        names["get_ipython"] = _NoShell
        if self._is_experiment:
            names |= {SIZE: self._size, "print": lambda *_, **__: None}
        return names

    def _load(self, statements: Sequence[Statement]) -> Run:
        """Cells may be out of order, so a statement that lacks a name waits for the others."""
        first, postponed = Run(), []
        for statement in statements:
            try:
                exec(counting_code(statement, self._is_experiment), self.names)
            except (Exception, SystemExit) as error:
                first = failed(error) if first.ended_well else first
                postponed += [statement] if isinstance(error, NameError) else []
        if 0 < len(postponed) < len(statements):
            self._load(postponed)
        return first

    def _attempt(
        self, job: Callable[[], Run], steps: int, observe: Observer | None = None, args: Case = ()
    ) -> Run:
        budget, output, dice = self.budget, Output(), self._seeded and random.getstate()
        budget.renew(steps)
        follows = self._follows_all if observe or not self.program else self._follows_solvers
        tracer = Tracer(budget, follows, observe) if observe or self._traced else nullcontext()
        try:
            if dice:
                random.seed(0)  # so that an answer that uses chance gets one verdict too
            with contained(budget, output, self.names), tracer:
                run = job()
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            run = failed(error, args, self.exercise.fills if args else None)
        finally:
            if dice:
                random.setstate(dice)
        return run._replace(printed=output.getvalue(), steps=budget.used)

    def _follows_all(self, frame: FrameType) -> bool:
        return self._follows_solvers(frame) or is_own_file(frame.f_code.co_filename)

    def _follows_solvers(self, frame: FrameType) -> bool:
        """Our solvers do not count their own steps. This also notes which of them are called."""
        code, caller = frame.f_code, frame.f_back
        if not str(frame.f_globals.get("__name__")).startswith(_SOLVERS):
            return False
        if code.co_name[0] not in "_<" and caller and is_own_file(caller.f_code.co_filename):
            self.borrowed.add(code.co_name)
        return True

    def _size(self, value: Any) -> Any:
        size = value.bit_length() if type(value) is int else length_hint(value)
        if size > _LARGEST_IN_AN_EXPERIMENT:
            self.budget.stop("memory")
        return value


class _NoShell:
    """Stands in for IPython, so that % and ! lines do nothing."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *args, **kwargs: None
