"""The two outcomes of a check, as data: whether the answer is right, and why it is not."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from knightlab.exercises.exercise import Exercise, Mistake
from knightlab.exercises.program import Line, Program
from knightlab.exercises.results import Trial
from knightlab.exercises.rules import Breach
from knightlab.sentences import Sentence


class Status(StrEnum):
    PASSED = "passed"
    WRONG = "wrong"
    TIMEOUT = "timeout"  # out of steps
    CRASHED = "crashed"
    NOT_ATTEMPTED = "not attempted"
    NOT_JUDGED = "not judged"  # through no fault of the answer's
    NEEDS_MARKING = "needs marking"  # by a person


@dataclass(frozen=True, eq=False)
class Verdict:
    """Whether an answer is right. Reading it runs nothing."""

    exercise: Exercise
    status: Status
    faults: tuple[Sentence, ...] = ()  # what is wrong
    _: KW_ONLY
    program: Program | None = None
    trial: Trial | None = None  # the smallest failing case, if one fails
    breach: Breach | None = None  # or else the rule that is broken
    cases_right: int = 0
    right_alone: bool = False  # whether that case fails only after earlier ones
    borrowed: tuple[str, ...] = ()  # the parts of knightlab that do its work
    hidden: bool = False  # whether the grader's cases were tried too
    seconds: float | None = None  # in place of the exercise's

    @property
    def passed(self) -> bool:
        return self.status is Status.PASSED


class Fix(NamedTuple):
    """A cell of the learner's, before and after a repair of at most three lines."""

    before: str
    after: str


@dataclass(frozen=True)
class Explanation:
    """Why an answer is wrong, as far as that is known."""

    mistake: Mistake | None = None  # the misconception
    names: Mapping[str, Any] = field(default_factory=dict)  # the learner's, for its message
    clue: Sentence | None = None  # what the failing case shows
    line: Line | None = None
    question: Sentence | None = None  # about that line. It leads to the fix
    fix: Fix | None = None
