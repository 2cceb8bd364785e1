"""What the failing case itself shows, whether or not a repair is found.

A clue has a `line` only if that line is to blame, and not merely involved.
"""

import ast
import inspect
from collections.abc import Iterator
from contextlib import suppress
from types import FrameType
from typing import Any, NamedTuple

from knightlab.errors import BadInput
from knightlab.exercises.explaining import common_mistakes as common
from knightlab.exercises.explaining.evidence import Evidence
from knightlab.exercises.explaining.patterns import is_inside, names_in
from knightlab.exercises.explaining.watching import MAX_WATCHED_STEPS, watch
from knightlab.exercises.judging import compare
from knightlab.exercises.literals import call_source
from knightlab.exercises.plain import plain
from knightlab.exercises.program import Line, Program
from knightlab.exercises.results import Case
from knightlab.exercises.running import Runner
from knightlab.exercises.runs import Run, small_values
from knightlab.exercises.verdict import Explanation
from knightlab.sentences import Sentence
from knightlab.short_repr import short_repr
from knightlab.tracing.budget import Why

KEPT = Sentence("kept", "`{name}` lives on from one call to the next.")
ASK_KEPT = Sentence(
    "ask-kept", "When is this made, and how often? What is in it when the second call begins?"
)
ENDLESS_LOOP = Sentence(
    "endless-loop", "On this case it never gets out of the loop that begins in line {line}."
)
ASK_ENDLESS_LOOP = Sentence(
    "ask-endless-loop", "What should change in each turn, so that this loop ends?"
)
ENDLESS_RECURSION = Sentence(
    "endless-recursion", "The call in line {line} is made again and again. What should stop it?"
)
WRONG_CALL = Sentence(
    "wrong-call",
    "It first goes wrong in the call `{call}`, which returns `{mine}` where `{right}` is right. "
    "Any calls that this one makes are right.",
)
OWN_CALLS_RIGHT = Sentence(
    "own-calls-right", "The calls that it makes of itself all give right results on this case."
)
ASK_WRONG_CALL = Sentence(
    "ask-wrong-call", "The wrong result comes from here. Work out by hand what it should be."
)
LAST_LINE = Sentence("last-line", "On this case, the last line that it runs is line {line}.")
YOU_DECIDE = Sentence("you-decide", "Your code gives its answer in line {line}, when `{values}`.")
DECIDED_AT = Sentence("decided-at", "What decides this case comes up at `{values}`.")


def find_clue(evidence: Evidence) -> Explanation | None:
    run = evidence.first.run
    if run.stopped is Why.STEPS:
        return _endless_loop(evidence)
    if run.stopped is Why.RECURSION:
        return _endless_recursion(evidence)
    if not run.ended_well or run.steps > MAX_WATCHED_STEPS or not evidence.first.readable:
        return _no_return(evidence) if run.ended_well else None
    clues = (find(evidence) for find in (_wrong_write, _wrong_call, _no_return, _yes_or_no))
    return next(filter(None, clues), None)


def kept_between_calls(evidence: Evidence) -> Explanation:
    """The global variable, class attribute or default value that a call changes."""
    runner = evidence.runner()
    before = dict(_state(runner))
    for trial in evidence.trials[:8]:
        runner.run(trial.case.call, MAX_WATCHED_STEPS)
    for (name, line), value in _state(runner):
        if before.get((name, line)) != value:
            return Explanation(common.LEFTOVERS, clue=KEPT(name=name), line=line, question=ASK_KEPT)
    return Explanation(common.LEFTOVERS)


def _state(runner: Runner) -> Iterator[tuple[tuple[str, Line], str]]:
    """What outlasts a call: its name and its line, and its repr."""
    for statement in (s for s in runner.program.statements if s.typed):
        scopes: list[tuple[ast.AST, dict[str, Any]]] = [(statement.node, runner.names)]
        if inspect.isclass(kind := runner.names.get(statement.defines)):
            scopes.insert(0, (statement.node, dict(vars(kind))))
        for tree, names in scopes:
            for node in ast.walk(tree):
                line = Line(statement.cell, getattr(node, "lineno", 0))
                if isinstance(node, ast.Name) and isinstance(
                    names.get(node.id), list | set | dict | int
                ):
                    yield (node.id, line), repr(names[node.id])
                elif isinstance(node, ast.FunctionDef) and callable(names.get(node.name)):
                    for name, parameter in inspect.signature(names[node.name]).parameters.items():
                        yield (name, line), repr(parameter.default)


def _endless_loop(evidence: Evidence) -> Explanation | None:
    """A `while` that the run never leaves, on a case that the solution does in a few steps."""
    program, case = evidence.program, evidence.first.case
    if case.steps > min(MAX_WATCHED_STEPS, evidence.task.steps / 500):
        return None
    lines = watch(evidence.runner(), case, steps=10 * MAX_WATCHED_STEPS).lines
    late = set(lines[len(lines) // 2 :])
    for start, loop in reversed(list(program.nodes(ast.While))):
        around = [f for at, f in program.nodes(ast.FunctionDef) if is_inside(start, at, f)]
        nearby = [line for line in late if around and is_inside(line, start, around[-1])]
        if nearby and all(is_inside(line, start, loop) for line in nearby):
            clue = ENDLESS_LOOP(line=start.number)
            if _is_stuck(loop):
                return Explanation(clue=clue, line=start, question=ASK_ENDLESS_LOOP)
            return Explanation(clue=clue)
    return None


def _is_stuck(loop: ast.While) -> bool:
    """Is its test about variables that its body never touches? If not, any line may be at fault."""
    tested = names_in(loop.test)
    for node in (part for statement in loop.body for part in ast.walk(statement)):
        match node:
            case ast.Name(name, ast.Store()) | ast.Attribute(ast.Name(name)) if name in tested:
                return False
            case ast.Call(args=[ast.Name(name), *_]) if name in tested:  # as `heappush` does
                return False
    return bool(tested)


def _endless_recursion(evidence: Evidence) -> Explanation | None:
    """The call that repeats. It is not blamed: as often, the test that should stop it is wrong."""
    lines = watch(evidence.runner(), evidence.first.case, steps=MAX_WATCHED_STEPS // 2).lines
    calls_of_itself = {
        Line(start.cell, call.lineno)
        for start, function in evidence.program.nodes(ast.FunctionDef)
        for call in ast.walk(function)
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") == function.name
    }
    repeated = calls_of_itself.intersection(lines[len(lines) // 2 :])
    if len(repeated) != 1:
        return None
    return Explanation(common.NO_BASE_CASE, clue=ENDLESS_RECURSION(line=repeated.pop().number))


def _wrong_write(evidence: Evidence) -> Explanation | None:
    trial = evidence.first
    clue = evidence.exercise.returns.wrong_write(
        trial, lambda: evidence.runner().trace(trial.case.call)
    )
    return Explanation(clue=clue) if clue else None


class _Call(NamedTuple):
    number: int  # in the order in which the calls begin
    source: str  # that would make it again
    label: str
    run: Run
    line: int  # by which it returned


def _calls_of_itself(evidence: Evidence, case: Case) -> list[_Call]:
    """The answer's calls, in the order in which they return."""
    exercise, runner = evidence.exercise, evidence.runner()
    code = getattr(inspect.unwrap(runner.names[evidence.program.name]), "__code__", None)
    if code is None or code.co_flags & inspect.CO_GENERATOR:
        return []

    def look(frame: FrameType, kind: str, value: Any) -> Any:
        if frame.f_code is code and kind == "call":
            args = tuple(frame.f_locals[name] for name in code.co_varnames[: code.co_argcount])
            labels = (text if len(text) < 25 else "…" for text in map(short_repr, args))
            source = ""
            with suppress(BadInput):
                source = call_source(exercise.name, args, (), None, exercise.given)
            return source, f"{evidence.program.name}({', '.join(labels)})"
        if frame.f_code is code and kind == "return":
            return Run(plain(value), short_repr(value))
        return None

    watched = watch(runner, case, look)
    under_way, done = list[tuple[int, str, str]](), list[_Call]()
    for event in watched.events if watched.run.ended_well else ():
        if event.seen and event.kind == "call":
            source, label = event.seen
            under_way.append((len(under_way) + len(done), source, label))
        elif event.seen:
            done.append(_Call(*under_way.pop(), event.seen, event.line))
    return done


def _first_wrong(evidence: Evidence, calls: list[_Call]) -> tuple[_Call, Case] | None:
    """A handout has no solution to ask, but it may have that very call among its cases."""
    exercise = evidence.exercise
    known = {case.call: case for case in exercise.shown_cases}
    for call in calls:
        if call.source not in known and not exercise.solution:
            return None  # this call may be the one
        if call.source and call.source not in known:
            with suppress(BadInput):
                solved = exercise.solved(call.source, evidence.solver, MAX_WATCHED_STEPS)
                known[call.source] = solved
        if (right := known.get(call.source)) and compare(exercise, right, call.run).faults:
            return call, right
    return None


def _wrong_call(evidence: Evidence) -> Explanation | None:
    """The first call to return a result that the solution would not: its own calls were right."""
    exercise, program = evidence.exercise, evidence.program
    if exercise.judge or exercise.fills is not None or exercise.returns.is_printed:
        return None
    calls = _calls_of_itself(evidence, evidence.first.case)
    if len(calls) < 2 or not (wrong := _first_wrong(evidence, calls)):
        return None
    for trial in [t for t in evidence.passes if t.run.steps <= MAX_WATCHED_STEPS][-3:]:
        if _first_wrong(evidence, _calls_of_itself(evidence, trial.case)):
            return None  # its inner calls mean something other than the solution's do
    call, right = wrong
    clue = WRONG_CALL(
        call=call.label, mine=call.run.returned, right=right.returned, number=call.number
    )
    if call.number == 0:  # the verdict has told of that one
        clue = OWN_CALLS_RIGHT(number=0)
    cells = [s.cell for s in program.statements if s.defines == program.name]
    for line, node in program.nodes(ast.Return):
        if line.cell in cells and line.number == call.line and _works_it_out(program, node):
            return Explanation(clue=clue, line=line, question=ASK_WRONG_CALL)
    return Explanation(clue=clue)


def _works_it_out(program: Program, exit: ast.Return) -> bool:
    """If it is a base case, or hands on what earlier lines have gathered, they may be at fault."""
    gathered = set()
    for _, line in program.nodes(ast.Assign, ast.AugAssign):
        if isinstance(line, ast.AugAssign) or program.name in names_in(line.value):
            gathered |= names_in(line) - names_in(line.value)
    return program.name in names_in(exit) and gathered.isdisjoint(names_in(exit))


def _is_a_return(program: Program, line: Line) -> bool:
    return any(is_inside(line, start, node) for start, node in program.nodes(ast.Return))


def _no_return(evidence: Evidence) -> Explanation | None:
    trial = evidence.first
    if trial.run.result is not None or evidence.exercise.returns.is_printed or trial.case.raises:
        return None
    watched = watch(evidence.runner(), trial.case)
    if (
        not watched.run.ended_well
        or not watched.exit
        or _is_a_return(evidence.program, watched.exit)
    ):
        return None
    return Explanation(common.NO_RETURN_HERE, clue=LAST_LINE(line=watched.exit.number))


def _yes_or_no(evidence: Evidence) -> Explanation | None:
    """Where in its loops the answer, or else the solution, made up its mind."""
    case = evidence.first.case
    if not isinstance(case.expected, bool):
        return None
    if decided := _decision(evidence.runner(), case):
        return Explanation(clue=YOU_DECIDE(line=decided[0].number, values=decided[1]))
    decided = _decision(evidence.solver, case)
    return Explanation(clue=DECIDED_AT(values=decided[1])) if decided else None


def _decision(runner: Runner, case: Case) -> tuple[Line, str] | None:
    """The `return` that ended a run, with the variables of the loops that it stands in."""
    watched = watch(runner, case, lambda frame, kind, _: kind == "return" and dict(frame.f_locals))
    if not (watched.exit and _is_a_return(runner.program, watched.exit)):
        return None
    names = []
    for start, loop in runner.program.nodes(ast.For, ast.While):
        if is_inside(watched.exit, start, loop):
            head = loop.target if isinstance(loop, ast.For) else loop.test
            names += [node.id for node in ast.walk(head) if isinstance(node, ast.Name)]
    values = small_values(names, watched.events[-1].seen or {})
    return (watched.exit, values) if values else None
