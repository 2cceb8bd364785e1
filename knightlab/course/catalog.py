"""Find the exercises of the course."""

from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from pathlib import Path

from knightlab.errors import BadInput
from knightlab.exercises import Exercise
from knightlab.translation import _


@cache
def _exercises() -> tuple[Exercise, ...]:
    """The name of an exercise's module says which lesson it belongs to."""
    return tuple(
        replace(exercise, lesson=int(file.stem.removeprefix("lesson")))
        for file in sorted(Path(__file__).parent.glob("lesson*.py"))
        for exercise in import_module(f"{__package__}.{file.stem}").EXERCISES
    )


def catalogue() -> dict[str, Exercise]:
    """Every exercise of the course by its id, in the order of the lessons."""
    return {exercise.id: exercise for exercise in _exercises()}


def find(id: str, others: Iterable[str] = ()) -> Exercise:
    """The exercise with this id, or an error that suggests one: of these, or of the `others`."""
    known = catalogue()
    if id in known:
        return known[id]
    if close := get_close_matches(id.lower(), [*others, *known], n=1):
        raise BadInput(
            _('There is no exercise {id!r}. Did you mean "{suggestion}"?').format(
                id=id, suggestion=close[0]
            )
        )
    raise BadInput(
        _(
            "There is no exercise {id!r}. If it is in a homework, run that notebook's first cell. "
            "The course has: {choices}."
        ).format(id=id, choices=", ".join(known))
    )
