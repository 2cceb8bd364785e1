"""Each student's points, from the graded work and the teacher's decisions; and grades.csv."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from knightlab.classroom.intake.students import Student, alphabetical
from knightlab.classroom.report.work import UNREADABLE, Answer, Work
from knightlab.classroom.sheets import Row, as_text, figure
from knightlab.exercises import Exercise
from knightlab.exercises.verdict import Status

ADJUST = "adjust"  # in place of an exercise: the mark is added to the total
WAITING, PART_MARKS, MARKED_ZERO = "waiting", "part marks", "marked 0"


class Hold(StrEnum):
    """Why a total is not a grade yet."""

    ABSENT = "absent"
    UNREADABLE = "unreadable"
    FLAGGED = "flagged"
    UNMARKED = "unmarked"


@dataclass(frozen=True)
class Decision:
    """What a teacher wrote in a marking sheet."""

    mark: float | None = None
    comment: str = ""
    outdated: bool = False  # the answer, or its verdict, has changed since

    @property
    def is_a_valid_mark(self) -> bool:
        return self.mark is not None and not self.outdated


@dataclass(frozen=True)
class Score:
    """One student's outcome on one exercise."""

    exercise: Exercise
    answer: Answer
    decision: Decision = Decision()
    likeness: str = ""  # whose answer it is the same as

    @property
    def points(self) -> float | None:
        """None where only a person can say."""
        is_open = self.answer.status in (Status.NEEDS_MARKING, Status.NOT_JUDGED)
        if self.decision.mark is not None or is_open:
            return self.decision.mark
        return self.exercise.points if self.answer.status == Status.PASSED else 0

    @property
    def flag(self) -> str:
        """Why the teacher must look at it. A mark shows that they have."""
        if self.decision.outdated and not self.answer.is_stale:
            change = "or its verdict has changed" if self.answer.text else "has gone"
            return f"the answer {change} since it was marked; mark it again"
        return "" if self.decision.is_a_valid_mark else self.answer.doubt

    @property
    def is_waiting(self) -> bool:
        return self.points is None or bool(self.flag)

    @property
    def status(self) -> str:
        """For grades.csv: what the checker found. Where it has nothing to say, the mark decides."""
        unchecked = self.exercise.in_words or self.answer.status in (Status.NOT_JUDGED, UNREADABLE)
        if not unchecked or self.decision.mark is None:
            return self.answer.status
        return Status.PASSED if self.decision.mark or not self.exercise.points else Status.WRONG

    @property
    def outcome(self) -> str:
        """For the pages: the teacher's mark, if there is one, and else what the checker found."""
        if self.is_waiting:
            return WAITING
        if self.decision.mark is None:
            return self.answer.status
        if self.decision.mark == self.exercise.points:
            return Status.PASSED
        return PART_MARKS if self.decision.mark else MARKED_ZERO

    @property
    def note(self) -> str:
        """The reason for any points lost, and whatever else the teacher should know."""
        notes, answer, mark = [], self.answer, self.decision.mark
        if answer.is_failure:
            notes.append(answer.reason[:160].rstrip("."))
        elif self.status in (Status.NEEDS_MARKING, Status.NOT_ATTEMPTED, Status.NOT_JUDGED):
            notes.append(self.status)
        if mark is not None and (mark < self.exercise.points or not answer.is_written):
            notes.append(f"marked {figure(mark)} of {self.exercise.points}")
        if self.decision.comment:
            notes.append(f'"{self.decision.comment}"')
        return "; ".join(filter(None, [*notes, *answer.notes, self.likeness])).replace("`", "")


@dataclass
class Result:
    """One student's outcome on the assignment, or one group's."""

    student: Student
    work: Work | None  # None if nothing was handed in. A member of a group has the group's
    scores: dict[str, Score]  # by exercise id
    notes: list[str]  # about the submission as a whole
    adjustments: Sequence[Decision] = ()
    members: list["Result"] = field(default_factory=list)  # of a group

    @property
    def adjustment(self) -> float:
        return sum(decision.mark or 0 for decision in self.adjustments)

    @property
    def total(self) -> float:
        return max(0, sum(score.points or 0 for score in self.scores.values()) + self.adjustment)

    @property
    def is_late(self) -> bool:
        return self.work is not None and self.work.late

    @property
    def is_unreadable(self) -> bool:
        return self.work is not None and self.work.is_unreadable

    @property
    def hold(self) -> Hold | None:
        """Unreadable work needs a mark for each exercise: a blank does not show that it was read.

        Missing work has a grade once it has any mark, or an adjustment that is no penalty.
        """
        marked = [score.decision.is_a_valid_mark for score in self.scores.values()]
        if self.is_unreadable and not all(marked):
            return Hold.UNREADABLE
        amounts = [one.mark for one in self.adjustments if one.mark is not None]
        if self.work is None and not any(marked) and not any(amount >= 0 for amount in amounts):
            return Hold.ABSENT
        if self.flags:
            return Hold.FLAGGED
        return Hold.UNMARKED if any(s.is_waiting for s in self.scores.values()) else None

    @property
    def has_page(self) -> bool:
        return self.hold != Hold.ABSENT

    @property
    def flags(self) -> list[str]:
        return [f"{id}: {score.flag}" for id, score in self.scores.items() if score.flag]

    @property
    def remarks(self) -> list[str]:
        """What the teacher should look at."""
        return [*(self.notes if self.work else ()), *(f"{flag}." for flag in self.flags)]

    @property
    def adjustment_notes(self) -> list[str]:
        return [
            f"{ADJUST} {figure(decision.mark or 0)}: {decision.comment}".removesuffix(": ")
            for decision in self.adjustments
        ]

    def all_notes(self) -> list[str]:
        flags = [f"FLAGGED {flag}" for flag in self.flags]
        reasons = [
            f"{id}: {score.note}"
            for id, score in self.scores.items()
            if score.note and (self.work or score.decision != Decision())
        ]
        return [*self.notes, *flags, *reasons, *self.adjustment_notes]


def individuals(results: Sequence[Result]) -> list[Result]:
    """With each group replaced by its members."""
    people = (member for result in results for member in result.members or [result])
    return sorted(people, key=lambda result: alphabetical(result.student))


def with_members(results: Sequence[Result]) -> list[Result]:
    """Each group, and its members too."""
    return [one for result in results for one in (result, *result.members)]


def grade_rows(exercises: Sequence[Exercise], results: Sequence[Result]) -> Iterator[Row]:
    adjusted = any(result.adjustments for result in results)
    headings = (heading for e in exercises for heading in (e.id, f"{e.id}_status"))
    yield ["student", "id", *headings, *([ADJUST] if adjusted else []), "total", "notes"]
    for result in results:
        row = [as_text(result.student.name), as_text(result.student.id)]
        for score in result.scores.values():
            row += ["" if score.points is None else figure(score.points), score.status]
        row += [figure(result.adjustment)] if adjusted else []
        yield [*row, figure(result.total), as_text(" | ".join(result.all_notes()))]
