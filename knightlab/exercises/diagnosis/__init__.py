"""Why does an answer fail? Find the cause, the line and a repair, or say nothing."""

from dataclasses import dataclass
from typing import Any

from knightlab.exercises.diagnosis.causes import name_the_cause
from knightlab.exercises.diagnosis.clues import (
    Clue,
    find_clue,
    first_wrong_write,
    kept_between_calls,
)
from knightlab.exercises.diagnosis.common_mistakes import LEFTOVERS
from knightlab.exercises.diagnosis.evidence import Evidence
from knightlab.exercises.diagnosis.planning import BORROWED_LINES
from knightlab.exercises.diagnosis.search import search_for_repair
from knightlab.exercises.diagnosis.suspects import find_suspect
from knightlab.exercises.diagnosis.versions import Found
from knightlab.exercises.exercise import Exercise
from knightlab.exercises.program import Place
from knightlab.exercises.results import Trial
from knightlab.tracing import Trace


@dataclass(frozen=True)
class Diagnosis:
    mistake: str | None = None  # the short name of the misconception
    advice: str = ""  # and what it means
    clue: Clue | None = None
    edit: Found | None = None
    place: Place | None = None  # the edit's, or else the line that raised, or else the clue's

    @property
    def repair(self) -> str | None:
        return self.edit.cell if self.edit else None


def diagnose(
    exercise: Exercise, answer: Any, failure: Trial, seconds: float | None, right_alone: bool
) -> Diagnosis:
    evidence = Evidence(exercise, answer, failure, seconds)
    program = evidence.program if exercise.is_function else None
    if program and right_alone:
        clue = kept_between_calls(evidence, program)
        return Diagnosis(
            LEFTOVERS.name, LEFTOVERS.message, clue, place=clue.place if clue else None
        )
    clue = find_clue(evidence, program) if program else None
    edit = search_for_repair(evidence, program) if program else None
    if program and not edit and not (clue and clue.place):
        clue = find_suspect(evidence, program) or clue
    cause = name_the_cause(evidence, edit, clue)
    name, advice = (cause.name, cause.message) if cause else (None, "")
    return Diagnosis(name, advice, clue, edit, _place(failure.run.place, edit, clue))


def _place(raised: Place | None, edit: Found | None, clue: Clue | None) -> Place | None:
    if edit is None:
        return raised or (clue.place if clue else None)
    only_adds = not edit.old and edit.kind != "nonlocal"
    if raised and (only_adds or edit.cell is None):
        return raised
    if edit.kind in BORROWED_LINES and "\n" in edit.new:
        return edit.attempt or raised  # a whole new case can make up for a fault in any other line
    return edit.attempt or edit.place


def moment_of_failure(recording: Trace, trial: Trial, found: Diagnosis) -> tuple[str, int] | None:
    """Where a replay of the failing case should open."""
    if (write := first_wrong_write(recording, trial)) is not None and not trial.run.raised:
        return "write", write
    if found.clue and found.clue.kind == "wrong call":
        own = [n for n, call in enumerate(recording.calls) if call.code is recording.calls[0].code]
        return "call", own[min(found.clue.details["number"], len(own) - 1)]
    if trial.run.raised:
        if len(recording.calls) > 1:
            return "call", len(recording.calls) - 1
        kind, steps = ("write", recording.writes) if recording.writes else ("line", recording.lines)
        return (kind, len(steps) - 1) if steps else None
    if found.place and not recording.writes:
        numbers = [line.number for line in recording.lines]
        return ("line", numbers.index(found.place.line)) if found.place.line in numbers else None
    return None
