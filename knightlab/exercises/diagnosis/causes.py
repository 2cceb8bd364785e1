"""Name the misconception behind a wrong answer, or say nothing."""

import ast
from typing import Any

from knightlab.errors import BadInput
from knightlab.exercises.diagnosis import common_mistakes as common
from knightlab.exercises.diagnosis import patterns
from knightlab.exercises.diagnosis.clues import Clue
from knightlab.exercises.diagnosis.evidence import MAX_EVIDENCE_STEPS, Evidence
from knightlab.exercises.diagnosis.search import is_fixed_by
from knightlab.exercises.diagnosis.versions import Found
from knightlab.exercises.exercise import Mistake
from knightlab.exercises.program import Program
from knightlab.exercises.results import Squares, Trial
from knightlab.exercises.runs import Run

_MOST_COMPARED = 40  # cases on which an answer is compared with a mistake's example

_TELLING = (
    *common.BY_EDIT,
    *("and or", "indentation", "leaves the loop", "not called", "brackets", "name"),
)


def name_the_cause(evidence: Evidence, edit: Found | None, clue: Clue | None) -> Mistake | None:
    """The first mistake that accounts for all the evidence, and that the code bears out."""
    if evidence.exercise.is_function and (basic := _basic_mistake(evidence) or _slip(evidence)):
        return basic
    if evidence.first.run.raised == "NameError":  # a slip of the pen; Python has said it all
        return None
    for mistake in evidence.exercise.mistakes:
        if _fits(evidence, mistake) and not _has_another_cause(evidence, mistake, edit):
            return mistake
    if edit and edit.kind in common.BY_EDIT:
        return common.BY_EDIT[edit.kind]
    if clue and clue.kind in common.BY_CLUE:
        return common.BY_CLUE[clue.kind]
    if all(_is_reversed(trial) for trial in evidence.failures):
        return common.BACKWARDS
    if all(_only_repeats(trial) for trial in evidence.failures):
        return common.REPEATS
    earlier: dict[int, Trial] = {}
    for trial in evidence.trials:
        before = earlier.setdefault(id(trial.args), trial)
        if trial.fault and repr(before.result) != repr(trial.result):
            return None if trial.run.stopped else common.LEFTOVERS
    return None


def _fits(evidence: Evidence, mistake: Mistake) -> bool:
    if mistake.code and evidence.program and not mistake.code(evidence.tree):
        return False
    if (
        mistake.sign
    ):  # a sign says little about an answer that is right on every case but a rare one
        rare = len(evidence.failures) == 1 and len(evidence.passes) > _MOST_COMPARED
        if rare and evidence.first.run.ended_well and evidence.trials[0] is evidence.first:
            return False
        return _shows_sign(mistake, evidence.failures)
    return any(_acts_like(evidence, example) for example in mistake.examples)


def _has_another_cause(evidence: Evidence, mistake: Mistake, edit: Found | None) -> bool:
    """Different slips can behave alike. Some kinds of repair tell them apart."""
    if not (edit and edit.cell and edit.edits == 1 and mistake.examples):
        return False
    if edit.kind not in _TELLING and not mistake.vague:
        return False
    return not any(is_fixed_by(evidence, example, edit.kind) for example in mistake.examples)


def _is_reversed(trial: Trial) -> bool:
    is_list = isinstance(trial.expected, tuple) and trial.run.ended_well
    return is_list and trial.result == trial.expected[::-1]


def _only_repeats(trial: Trial) -> bool:
    mine, right = trial.result, trial.expected
    longer = isinstance(mine, tuple) and isinstance(right, tuple) and len(mine) > len(right)
    return longer and set(map(repr, mine)) == set(map(repr, right))


def _basic_mistake(evidence: Evidence) -> Mistake | None:
    """The mistakes that are about functions, whatever the exercise."""
    trials, place = evidence.trials, evidence.exercise.fills
    runs = [trial.run for trial in trials]
    if all(run.raised == "TypeError" and not run.place for run in runs):
        return common.SIGNATURE
    if not all(run.ended_well for run in runs):
        return None
    if place is not None:
        unchanged = all(t.result == tuple(map(tuple, t.args[place])) for t in trials)
        return common.NEW_GRID if unchanged and any(r.returned[0] in "[(a" for r in runs) else None
    if all(run.result is None for run in runs):
        if patterns.uses_result_of_in_place_method(evidence.tree):
            return common.GIVES_NONE
        if any(run.printed for run in runs) and not patterns.returns_a_value(evidence.tree):
            return common.PRINTS
        if not patterns.returns_a_value(evidence.tree):
            return common.NO_RETURN
    return None


def _slip(evidence: Evidence) -> Mistake | None:
    """The slips that the type of an exception gives away, with the code that raised it."""
    run = evidence.first.run
    try:
        culprit = ast.parse(run.culprit, mode="eval").body
    except SyntaxError:
        culprit = ast.Constant(None)
    calls = [node for node in ast.walk(evidence.tree) if isinstance(node, ast.Call)]
    made = {ast.unparse(call.func).rpartition(".")[2]: call.args for call in calls}
    match run.raised, culprit:
        case "SystemExit", _:
            return common.EXIT
        case "UnboundLocalError", _:
            outer = patterns.assigns_to_an_outer_name(evidence.tree, run.culprit)
            return (
                common.NOT_THE_OUTER_ONE if outer or not evidence.program else common.NO_VALUE_YET
            )
        case "TypeError", ast.Call(func=ast.Attribute(attr="pop"), args=[_]) if "deque" in made:
            return common.DEQUE_POP
        case "TypeError", ast.Tuple():
            taken_apart = [args[0] for name in ("deque", "list") if (args := made.get(name))]
            if any(isinstance(arg, ast.Name | ast.Tuple) for arg in taken_apart):
                return common.NUMBER_FOR_SQUARE
        case "ValueError", ast.Call(func=ast.Name(id="min" | "max"), args=[_]):
            return common.NOTHING_TO_CHOOSE
    return None


def _shows_sign(mistake: Mistake, failures: list[Trial]) -> bool:
    seen = False
    for trial in failures:
        try:
            says = mistake.sign(trial) if mistake.sign else None
        except Exception:  # a sign need not foresee every odd result
            return False
        if says is not None and not says:
            return False
        seen = seen or bool(says)
    return seen


def _acts_like(evidence: Evidence, example: str) -> bool:
    trials = evidence.trials
    run = evidence.runner(Program.from_source(example, evidence.exercise.name))
    return all(
        _behaviour(evidence, trial, run(trial.args, MAX_EVIDENCE_STEPS))
        == _behaviour(evidence, trial, trial.run)
        for trial in [evidence.first, *trials[:: 1 + len(trials) // _MOST_COMPARED]]
    )


def _behaviour(evidence: Evidence, trial: Trial, run: Run) -> Any:
    returns = evidence.exercise.returns
    if not run.ended_well:
        return run.stopped, run.raised, None if run.bad_index is None else run.bad_index < 0
    try:
        result = returns.read(run.result, trial.setting)
    except BadInput:
        return run.result
    return sorted(result) if type(returns) is Squares else result
