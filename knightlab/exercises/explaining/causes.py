"""Name the misconception behind a wrong answer, or say nothing."""

import ast
from typing import Any

from knightlab.exercises.exercise import Mistake
from knightlab.exercises.explaining import common_mistakes as common
from knightlab.exercises.explaining import patterns
from knightlab.exercises.explaining.edits.kinds import Reach
from knightlab.exercises.explaining.evidence import MAX_EVIDENCE_STEPS, Evidence
from knightlab.exercises.explaining.search import is_fixed_by
from knightlab.exercises.explaining.versions import Repair
from knightlab.exercises.judging import compare
from knightlab.exercises.plain import plain
from knightlab.exercises.program import Program
from knightlab.exercises.results import Trial
from knightlab.exercises.verdict import Explanation

_MOST_COMPARED = 40  # cases on which an answer is compared with a mistake's example


def name_the_cause(evidence: Evidence, seen: Explanation, repair: Repair | None) -> Mistake | None:
    """The first mistake that accounts for all the evidence, and that the code bears out."""
    if evidence.first.run.error and seen.mistake:
        return seen.mistake
    if evidence.exercise.is_function and (basic := _of_the_whole_function(evidence)):
        return basic
    if evidence.first.run.raised == "NameError":  # a slip of the pen; Python has said it all
        return None
    for mistake in evidence.exercise.mistakes:
        if _fits(evidence, mistake) and not _has_another_cause(evidence, mistake, repair):
            return mistake
    return (repair and repair.kind.mistake) or seen.mistake or _of_the_results(evidence)


def _of_the_whole_function(evidence: Evidence) -> Mistake | None:
    exercise, runs = evidence.exercise, [trial.run for trial in evidence.trials]
    if all(run.raised == "TypeError" and not run.line for run in runs):
        if evidence.program.name in [kind.name for _, kind in evidence.program.nodes(ast.ClassDef)]:
            return common.METHOD_SIGNATURE
        return common.SIGNATURE if all(t.args for t in evidence.trials) else None
    if exercise.returns.is_printed or not all(run.ended_well for run in runs):
        return None
    returns_a_value = patterns.returns_a_value(evidence.tree)
    if (place := exercise.fills) is not None:
        unchanged = all(t.args and t.run.result == plain(t.args[place]) for t in evidence.trials)
        return common.NOT_FILLED if unchanged and returns_a_value else None
    if any(run.result is not None for run in runs):
        return None
    if any(isinstance(node, ast.Return) for _, node in patterns.nones_kept(evidence.program)):
        return common.GIVES_NONE
    if returns_a_value:
        return None
    return common.PRINTS if any(run.printed for run in runs) else common.NO_RETURN


def _of_the_results(evidence: Evidence) -> Mistake | None:
    if all(map(_is_reversed, evidence.failures)):
        return common.BACKWARDS
    if all(map(_only_repeats, evidence.failures)):
        return common.REPEATS
    earlier: dict[int, Trial] = {}
    for trial in evidence.trials:
        before = earlier.setdefault(id(trial.case), trial)
        if trial.faults and repr(before.result) != repr(trial.result):
            return None if trial.run.stopped else common.LEFTOVERS
    return None


def _is_reversed(trial: Trial) -> bool:
    is_list = isinstance(trial.expected, tuple) and trial.run.ended_well
    return is_list and trial.result == trial.expected[::-1]


def _only_repeats(trial: Trial) -> bool:
    mine, right = trial.result, trial.expected
    longer = isinstance(mine, tuple) and isinstance(right, tuple) and len(mine) > len(right)
    return longer and set(map(repr, mine)) == set(map(repr, right))


def _fits(evidence: Evidence, mistake: Mistake) -> bool:
    if mistake.code and evidence.program.statements and not mistake.code(evidence.tree):
        return False
    if not mistake.sign:
        return any(_acts_like(evidence, example) for example in mistake.examples)
    # A sign says little about an answer that is right on every case but a rare one.
    is_rare = len(evidence.failures) == 1 and len(evidence.passes) > _MOST_COMPARED
    if is_rare and evidence.first.run.ended_well and evidence.trials[0] is evidence.first:
        return False
    is_seen = False
    for trial in evidence.failures:
        try:
            says = mistake.sign(trial)
        except Exception:  # a sign need not foresee every odd result
            return False
        if says is not None and not says:
            return False
        is_seen = is_seen or bool(says)
    return is_seen


def _has_another_cause(evidence: Evidence, mistake: Mistake, repair: Repair | None) -> bool:
    """Different slips can behave alike. Some kinds of repair tell them apart."""
    if not (repair and repair.edits == 1 and mistake.examples):
        return False
    if repair.kind.reach is not Reach.ONE_SLIP and not mistake.vague:
        return False
    return not any(is_fixed_by(evidence, example, repair.kind) for example in mistake.examples)


def _acts_like(evidence: Evidence, example: str) -> bool:
    exercise, trials = evidence.exercise, evidence.trials
    runner = evidence.runner(Program.from_source(example, exercise.name))
    for mine in [evidence.first, *trials[:: 1 + len(trials) // _MOST_COMPARED]]:
        its = compare(exercise, mine.case, runner.run(mine.case.call, MAX_EVIDENCE_STEPS))
        if _behaviour(evidence, its) != _behaviour(evidence, mine):
            return False
    return True


def _behaviour(evidence: Evidence, trial: Trial) -> Any:
    run = trial.run
    if not run.ended_well:
        return run.stopped, run.raised, None if run.bad_index is None else run.bad_index < 0
    if trial.readable and not evidence.exercise.returns.is_ordered:
        return sorted(trial.result, key=repr)
    return trial.result
