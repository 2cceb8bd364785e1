"""Choose among the tries of an answer, and say whatever makes its grade less than obvious."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from knightlab.classroom.assignment import EXAMPLES_SHOWN
from knightlab.classroom.intake.candidates import MAX_CANDIDATES, Candidate, Code
from knightlab.classroom.intake.code import TopLevel, parse
from knightlab.classroom.intake.notebooks import Cell, where
from knightlab.course import catalogue
from knightlab.exercises import Verdict
from knightlab.exercises.starters import is_untouched


class Try(NamedTuple):
    candidate: Candidate
    verdict: Verdict

    @property
    def is_attempt(self) -> bool:
        return self.verdict.passed or not (
            self.verdict.status == "not attempted" or self.candidate.guess
        )

    @property
    def is_plain_pass(self) -> bool:
        """Nothing better can be found."""
        return self.verdict.passed and self.candidate.in_cells and not self.verdict.borrowed


def best(tries: Sequence[Try]) -> Try | None:
    """The first of the best. What could not be judged might have passed, so it beats a failure."""
    return max(
        (one for one in tries if one.is_attempt),
        key=lambda one: (one.is_plain_pass, one.verdict.passed, one.verdict.status == "not judged"),
        default=None,
    )


def syntax_error(broken: TopLevel) -> str:
    error = broken.error or SyntaxError()
    said = f"`{type(error).__name__}: {error.msg}`"
    line = "".join(broken.cell.split("\n")[(error.lineno or 0) - 1 : error.lineno or 0]).strip()
    return f"{said}, in line {error.lineno}: `{line:.200}`" if line else said


def notes(chosen: Try, tries: Sequence[Try], code: Code, cells: Sequence[Cell]) -> Iterator[str]:
    """For the student and the teacher: which code was graded, and why green was not enough."""
    candidate, verdict = chosen
    exercise, place = verdict.exercise, candidate.place
    if not candidate.in_cells and verdict.passed:
        yield "graded the code that was checked in the notebook; the cells handed in do not pass"
    elif place is None:
        yield "graded the code that was checked in the notebook, which is no longer in its cells"
    elif any(
        c.place not in (place, None) and not (c.guess or is_untouched(exercise, c.program))
        for c in code.candidates
    ):
        yield f"several versions; graded the one in {where(cells, place)}"
    if candidate.program.name != exercise.name:
        yield f"graded {candidate.program.name:.60} as {exercise.name}"
    if place is not None and not candidate.broken:
        for broken in [s for s in parse(cells[place].source) if s.error][:1]:
            yield f"left out a statement that Python cannot read: {syntax_error(broken)}"
    yield from after_green(verdict, tries, code)


def after_green(verdict: Verdict, tries: Sequence[Try], code: Code) -> Iterator[str]:
    """Why a student who saw a green check has no points."""
    if verdict.passed or not code.saw_green:
        return
    if verdict.status == "not judged":
        yield "the check in the notebook was green, but the answer could not be judged here"
    elif _fails_beyond_the_check(verdict):
        yield "the check in the notebook was green, but grading tries more cases, and one fails"
    elif any(one.candidate.green and _fails_beyond_the_check(one.verdict) for one in tries):
        yield (
            "the check in the notebook was green for another version, but grading tries more "
            "cases, and that version fails one"
        )
    elif any(one.candidate.green for one in tries):
        yield "the check in the notebook was green, but the code that it ran fails that check here"
    else:
        yield (
            "the check in the notebook was green, but no code in the cells passes that check; "
            "a cell may have been changed or deleted since"
        )


def flag(chosen: Try | None, tries: Sequence[Try], code: Code) -> str:
    """Why the teacher should look at this grade, if they should."""
    if chosen and chosen.verdict.passed:
        return _doubt_of_a_pass(chosen, tries)
    if chosen and chosen.verdict.status == "not judged":
        return "could not be judged here; grade again when the machine is idle, or give a mark"
    for _, verdict in (one for one in tries if one.is_attempt):
        if verdict.trial and verdict.trial.run.raised in ("ModuleNotFoundError", "ImportError"):
            return "imports something that was not handed in and is not installed here"
    if code.saw_green and not any(_fails_beyond_the_check(one.verdict) for one in tries):
        return "its check was green in the notebook, and is not here"
    if not code.complete:
        return f"its cells can be read in more ways than the {MAX_CANDIDATES} that were tried"
    return ""


def _doubt_of_a_pass(chosen: Try, tries: Sequence[Try]) -> str:
    candidate, verdict = chosen
    if verdict.borrowed:
        return f"calls knightlab's own {', '.join(verdict.borrowed)}"
    if not candidate.in_cells:
        return "the points are for code stored with a check, and not for the cells handed in"
    failed = [one.candidate for one in tries if one.is_attempt and not one.verdict.passed]
    hedged = any(other.in_cells and not other.broken for other in failed)
    if hedged and not verdict.exercise.is_function and not candidate.green:
        return "gives several predictions, and only one of them is right"
    return ""


def _fails_beyond_the_check(verdict: Verdict) -> bool:
    """The check of a teacher's own exercise tries only a few examples."""
    cases = verdict.exercise.shown_cases
    checked = len(cases if verdict.exercise.id in catalogue() else cases[:EXAMPLES_SHOWN])
    return verdict.trial is not None and verdict.cases_right >= checked
