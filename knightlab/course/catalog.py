"""Find the exercises of the course."""

from difflib import get_close_matches
from functools import cache
from importlib import import_module
from pathlib import Path

from knightlab.errors import BadInput
from knightlab.exercises.exercise import Exercise


@cache
def _exercises() -> tuple[Exercise, ...]:
    names = sorted(file.stem for file in Path(__file__).parent.glob("lesson*.py"))
    modules = [import_module(f"{__package__}.{name}") for name in names]
    return tuple(exercise for module in modules for exercise in module.EXERCISES)


def catalogue() -> dict[str, Exercise]:
    """Every exercise of the course by its id, in the order of the lessons."""
    return {exercise.id: exercise for exercise in _exercises()}


def find(wanted: str | Exercise, among: dict[str, Exercise] | None = None) -> Exercise:
    """The exercise with this id, or an error that suggests one."""
    known = catalogue() if among is None else among
    if isinstance(wanted, Exercise):
        return wanted
    if not isinstance(wanted, str):
        raise BadInput('The id of the exercise comes first, in quotes: kl.check("moves", moves).')
    if wanted not in known:
        close = get_close_matches(wanted.lower(), known, n=1)
        fix = f'Did you mean "{close[0]}"?' if close else f"Choose from: {', '.join(known)}."
        raise BadInput(f"There is no exercise {wanted!r}. {fix}")
    return known[wanted]
