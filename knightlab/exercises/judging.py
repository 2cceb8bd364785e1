"""Compare an answer's runs with the right results. The notebook and the grader both decide here."""

import ast
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any, cast

from knightlab.errors import BadInput
from knightlab.exercises.exercise import Exercise
from knightlab.exercises.plain import has_only_lists
from knightlab.exercises.program import Program, Statement, parsed, statements_of, words_in
from knightlab.exercises.results import Case, Trial, WrongForm
from knightlab.exercises.rules import Breach
from knightlab.exercises.running import Task, run_task
from knightlab.exercises.runs import Run
from knightlab.exercises.starters import is_untouched
from knightlab.exercises.verdict import Status, Verdict
from knightlab.sentences import Sentence
from knightlab.tracing.budget import Why
from knightlab.tracing.limits import MAX_NESTING

RunTask = Callable[[Task, Program], Iterator[Run]]

_EARLY = 16  # cases

STOPPED = {
    Why.STEPS: Sentence(
        "out-of-steps",
        "It used up all the steps that one case may take. Is there a loop that never ends?",
    ),
    Why.CLOCK: Sentence(
        "out-of-time",
        "It took too long on this machine, though it did not take too many steps. That says "
        "nothing against your answer. Does it wait for something? If not, try again when the "
        "machine is less busy.",
    ),
    Why.RECURSION: Sentence(
        "too-deep",
        "Its calls went deeper and deeper, until there was no room for them. A check allows "
        "about {most} calls inside one another, whatever limit your code sets.",
    )(most=MAX_NESTING),
    Why.INPUT: Sentence("no-input", "It called `input()`, and there was nothing left to read."),
    Why.MEMORY: Sentence("out-of-memory", "It asked for more and more memory, and was stopped."),
    Why.OUTPUT: Sentence("too-much-output", "It wrote or returned far too much, and was stopped."),
    Why.CRASH: Sentence("crash", "It ended the whole Python process."),
}
_STATUS_IF_STOPPED = {
    Why.STEPS: Status.TIMEOUT,
    Why.CLOCK: Status.NOT_JUDGED,
    Why.MEMORY: Status.CRASHED,
    Why.OUTPUT: Status.CRASHED,
    Why.CRASH: Status.CRASHED,
}
RAISED = Sentence("raised", "It stopped with `{error}`.")
MUST_RAISE = Sentence("must-raise", "It returned `{mine}`, where it should raise `{right}`.")
RAISED_ANOTHER = Sentence("raised-another", "It raised `{error}`, where it should raise `{right}`.")
JUDGED = Sentence("judged", "{words}")
ODD_FORM = Sentence("odd-form", "It returned `{mine}`, which is not what was asked.")
JUDGE_FAILED = Sentence(
    "judge-failed", "The exercise's own judge failed on your result, with `{error}`."
)
TOO_SLOW = Sentence(
    "too-slow",
    "It was right on the first {count} case, and then it used up all the steps that one case may "
    "take. Does it do the same work again and again?",
    "It was right on the first {count} cases, and then it used up all the steps that one case may "
    "take. Does it do the same work again and again?",
)
RIGHT_ALONE = Sentence(
    "right-alone", "On its own this call is right: it goes wrong after earlier calls."
)
STARTERS_CASE = Sentence("starters-case", "Here is the smallest case that the starter gets wrong.")
NOT_YOURS = Sentence(
    "not-yours",
    "That is knightlab's own `{name}`. Run the cell that holds yours. If Python complains of it, "
    "fix that first.",
)


def judge(
    exercise: Exercise,
    program: Program,
    *,
    hidden: bool = False,
    seconds: float | None = None,
    run: RunTask = run_task,
    modules: Sequence[str] = (),
) -> Verdict:
    """Try an answer until a case fails. Only `run` runs its code.

    `hidden` adds the grader's cases. `modules` are the sources of the learner's files that it
    imports, for the rules to read.
    """

    def trials_of(cases: Sequence[Case]) -> list[Trial]:
        trials = []
        runs = cast(Generator[Run, None, None], run(exercise.task(cases, seconds), program))
        with closing(runs):
            for case, outcome in zip(cases, runs, strict=True):
                trials.append(compare(exercise, case, outcome))
                if trials[-1].faults:
                    break
        return trials

    trials = trials_of(schedule(exercise, hidden))
    last = trials[-1]
    code = _with_modules(program, modules).without(exercise.given)
    verdict = Verdict(
        exercise,
        _status(last),
        last.faults,
        program=program,
        trial=last if last.faults else None,
        cases_right=len({id(trial.case) for trial in trials if not trial.faults}),
        borrowed=_borrowed(exercise, code, last.run),
        hidden=hidden,
        seconds=seconds,
    )
    if verdict.passed and _is_knightlabs(program):
        faults = (NOT_YOURS(name=exercise.name),)
        return replace(verdict, status=Status.NOT_ATTEMPTED, faults=faults, trial=None)
    breach = _breach(exercise, code, trials)
    if (last.faults or breach) and _is_unattempted(verdict, program, last):
        return _unattempted(verdict, last)
    if breach:
        faults = (breach.fault,)
        return replace(verdict, status=Status.WRONG, faults=faults, trial=None, breach=breach)
    if verdict.status not in (Status.WRONG, Status.TIMEOUT):
        return verdict
    if verdict.cases_right and not program.is_live and not trials_of([last.case])[0].faults:
        return replace(verdict, faults=(*last.faults, RIGHT_ALONE), right_alone=True)
    return replace(verdict, faults=_faults_to_tell(verdict, last))


def _faults_to_tell(verdict: Verdict, failure: Trial) -> tuple[Sentence, ...]:
    """Those of the failing case, unless they would give a prediction away, or mislead."""
    exercise = verdict.exercise
    if not exercise.is_function and failure.readable and failure.run.ended_well:
        return (exercise.returns.compare_prediction(failure),)
    if verdict.status is Status.TIMEOUT and verdict.cases_right > len(exercise.shown_cases) // 2:
        return (TOO_SLOW(count=verdict.cases_right),)
    return failure.faults


def schedule(exercise: Exercise, hidden: bool = False) -> list[Case]:
    """The cases, in the order in which to try them. The grader's begin with the notebook's.

    Some of the first are tried twice, to catch an answer that keeps things from call to call.
    """
    shown = exercise.shown_cases
    early = shown[: min(_EARLY, len(shown) // 2 + 1)]
    cases = exercise.all_cases if hidden else shown
    return early + early[::4] + cases[len(early) :]


def compare(exercise: Exercise, case: Case, run: Run) -> Trial:
    """A run beside its case, with its faults if it has any."""
    if case.raises and not run.stopped:
        return Trial(case, run, run.result, _faults_in_raising(case, run), readable=False)
    is_compared = run.ended_well and not (exercise.judge or exercise.returns.is_printed)
    is_alike = is_compared and type(run.result) is type(case.expected)
    if is_alike and has_only_lists(run.result) and run.result == case.expected:
        return Trial(case, run, run.result)  # as most are, and quickly
    if not exercise.is_function and {type(run.result), type(case.expected)} == {int, float}:
        return Trial(case, run, run.result, (ODD_FORM(mine=run.returned),))  # 3.0 is not 7 // 2
    try:
        trial = Trial(case, run, exercise.returns.read(run, case.setting))
    except WrongForm as wrong:
        trial = Trial(case, run, run.result, (wrong.fault,), readable=False)
    if not run.ended_well:
        fault = STOPPED[run.stopped] if run.stopped else RAISED(error=str(run.error))
        return replace(trial, faults=(fault,), readable=trial.readable and run.result is not None)
    if not trial.readable:
        return trial
    if exercise.judge:
        return _ask_the_judge(exercise, exercise.judge, trial)
    return replace(trial, faults=tuple(exercise.returns.compare(trial)))


def _faults_in_raising(case: Case, run: Run) -> tuple[Sentence, ...]:
    if run.error is None:
        return (MUST_RAISE(mine=run.returned, right=case.raises),)
    if case.raises not in run.error.types:
        return (RAISED_ANOTHER(error=str(run.error), right=case.raises),)
    return ()


def _ask_the_judge(exercise: Exercise, ask: Callable[[Trial], Any], trial: Trial) -> Trial:
    """If it raises, that is the learner's fault only where their result is of an odd form."""
    try:
        words = ask(trial)
    except Exception as error:
        try:
            if isinstance(error, NameError | ImportError):
                raise
            ask(Trial(trial.case, Run(trial.expected, trial.case.returned), trial.expected))
        except Exception as slip:
            raise BadInput(
                f"The judge of {exercise.id} does not work on the case {trial.case.call:.80} "
                f"({type(slip).__name__}: {slip}). Fix the exercise: the answers are not at fault."
            ) from slip
        fault = ODD_FORM(mine=trial.run.returned)
        if _same_form(trial.result, trial.expected):
            fault = JUDGE_FAILED(error=f"{type(error).__name__}: {error}"[:300])
        return replace(trial, faults=(fault,), readable=False)
    if words is True:
        raise BadInput(
            f"The judge of {exercise.id} returns True. Let it return None for a right result, and "
            "a sentence for a wrong one."
        )
    return replace(trial, faults=(JUDGED(words=words),) if words else ())


def _same_form(mine: Any, right: Any) -> bool:
    if isinstance(mine, tuple) and isinstance(right, tuple):
        return all(any(_same_form(part, other) for other in right[:9]) for part in mine[:99])
    return type(mine) is type(right)


def _status(last: Trial) -> Status:
    if not last.faults:
        return Status.PASSED
    if last.faults[0].code == JUDGE_FAILED.code:
        return Status.NOT_JUDGED
    return _STATUS_IF_STOPPED.get(last.run.stopped, Status.WRONG)  # type: ignore[arg-type]


def _is_unattempted(verdict: Verdict, program: Program, failure: Trial) -> bool:
    is_placeholder = failure.run.raised == "NotImplementedError" and not verdict.cases_right
    return is_placeholder or is_untouched(verdict.exercise, program)


def _unattempted(verdict: Verdict, failure: Trial) -> Verdict:
    """A starter that is to be repaired shows what is wrong with it."""
    verdict = replace(verdict, status=Status.NOT_ATTEMPTED)
    if verdict.exercise.kind == "repair" and failure.faults and not failure.run.stopped:
        return replace(verdict, faults=(STARTERS_CASE, *verdict.faults))
    return replace(verdict, faults=(), trial=None)


def _breach(exercise: Exercise, code: Program, trials: Sequence[Trial]) -> Breach | None:
    """What can be read in the code is told at once; the rest only when no result is wrong."""
    breaches = [rule.read(code) for rule in exercise.rules]
    if not trials[-1].faults or trials[-1].run.stopped is Why.STEPS:
        breaches += [rule.weigh(trials) for rule in exercise.rules]
    return next(filter(None, breaches), None)


def _with_modules(program: Program, modules: Sequence[str]) -> Program:
    """With those statements of the learner's own files that it reaches by name."""
    others: list[Statement] = []
    for source in modules:
        with suppress(SyntaxError):  # then it cannot be imported either
            others += statements_of(source)
    reached = list(program.statements) if others else []
    for statement in reached:  # which grows on the way
        words = words_in(statement.node)
        reached += [s for s in others if s not in reached and not words.isdisjoint(_binds(s))]
    return replace(program, statements=tuple(reached)) if others else program


def _binds(statement: Statement) -> set[str]:
    node = statement.node
    imported = {alias.asname or alias.name for alias in ast.walk(node) if type(alias) is ast.alias}
    assigned = {word for target in getattr(node, "targets", ()) for word in words_in(target)}
    return {statement.defines} if statement.defines else imported | assigned


def _is_knightlabs(program: Program) -> bool:
    """Does the answer's name simply mean something that was imported from knightlab?"""
    for statement in reversed(program.statements):
        match statement.node:
            case ast.ImportFrom(module=module, names=aliases):
                if program.name in [alias.asname or alias.name for alias in aliases]:
                    return str(module).partition(".")[0] == "knightlab"
            case _ if program.name == statement.defines or program.name in words_in(statement.node):
                return False
    return False


def _borrowed(exercise: Exercise, code: Program, run: Run) -> tuple[str, ...]:
    """The parts of knightlab that the answer uses, though the exercise itself does not."""
    used = {name for name in run.library_calls if not name.startswith(tuple(exercise.tools))}
    names = {name.rpartition(".")[2] for name in used}
    if any("exec" in cell or "eval" in cell for cell in code.cells):
        words = words_in(code.tree)
        if "knightlab" in code.imports or "solution" in words:  # no run sees a solution being read
            names |= words & {"exec", "eval"}
    for source in (exercise.starter, exercise.solution, exercise.given) if names else ():
        names -= words_in(parsed(source))
    return tuple(sorted(names))
