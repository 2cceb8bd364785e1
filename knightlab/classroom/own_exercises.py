"""Try a teacher's own exercises, before they are handed out and again before each grading."""

from contextlib import suppress

from knightlab.classroom.assignment import Assignment
from knightlab.classroom.intake.notebooks import read_notebook
from knightlab.errors import BadInput
from knightlab.exercises import Exercise, Verdict
from knightlab.exercises.cells import cell_id
from knightlab.exercises.judging import judge
from knightlab.exercises.program import Program


def try_out(exercise: Exercise) -> None:
    """Raise BadInput unless the solution passes, the starter fails, and the examples run."""
    if exercise.in_words:
        return
    if not exercise.all_cases:
        raise BadInput(f"The solution of {exercise.id} cannot be tried: it has no cases.")
    if not (verdict := _verdict(exercise, exercise.solution)):
        raise BadInput(
            f"The solution of {exercise.id} does not pass its own check. {verdict.fault} "
            "Fix the exercise."
        )
    for source in (exercise.starter, *(e for m in exercise.mistakes for e in m.examples)):
        try:
            exercise.answer(source)
        except Exception as error:
            raise BadInput(
                f"The starter of {exercise.id}, and each example of a mistake, must run and "
                f"define {exercise.name}. One gives {type(error).__name__}: {error}."
            ) from None
    if _verdict(exercise, exercise.starter):
        raise BadInput(f"The starter of {exercise.id} passes already. Add a case that it fails.")


def check_again(assignment: Assignment) -> list[str]:
    """The teacher may have edited them, so try them against the key too. Returns any warnings."""
    warnings = []
    key = _key_of(assignment) if assignment.own else {}
    for exercise in assignment.own:
        try_out(exercise)
        assigned = key.get(cell_id(exercise, "answer"), exercise.solution)
        if exercise.in_words or assigned == exercise.solution:
            continue
        with suppress(SyntaxError):
            if verdict := _verdict(exercise, assigned):
                continue
            problem = (
                f"The exercise {exercise.id} has changed, and the solution in "
                f"{assignment.name}-key.ipynb now fails it. {verdict.fault} Fix the exercise in "
                f"{assignment.folder}; or, if you meant this, put the new solution in the key."
            )
            if not _verdict(exercise, assigned, hidden=False):  # against what the class was told
                raise BadInput(problem)
            warnings.append(f"Warning: {problem}")
    return warnings


def _verdict(exercise: Exercise, source: str, hidden: bool = True) -> Verdict:
    return judge(exercise, Program.from_source(source, exercise.name), hidden=hidden)


def _key_of(assignment: Assignment) -> dict[str, str]:
    """The cells of the answer key by their ids; none, if the key has not been kept."""
    with suppress(OSError, BadInput):
        if assignment.folder:
            data = (assignment.folder / f"{assignment.name}-key.ipynb").read_bytes()
            return {cell.id: cell.source for cell in read_notebook(data)}
    return {}
