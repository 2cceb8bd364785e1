"""What the failing case itself shows, whether or not a repair is found."""

import ast
import inspect
from collections.abc import Iterator
from contextlib import suppress
from types import FrameType
from typing import Any, NamedTuple

from knightlab.exercises.diagnosis.evidence import Evidence
from knightlab.exercises.diagnosis.patterns import names_in
from knightlab.exercises.diagnosis.watching import MAX_WATCHED_STEPS, Watch
from knightlab.exercises.exercise import Case, fresh
from knightlab.exercises.program import Place, Program
from knightlab.exercises.results import Map, Trial, differences, show
from knightlab.exercises.runs import finished, small_values
from knightlab.short_repr import short_repr
from knightlab.tracing import Trace, trace

_LOOPS = (ast.For, ast.While)


class Clue(NamedTuple):
    kind: str  # a key of wording.CLUES
    details: dict[str, Any]
    place: Place | None = None  # only if this line is to blame, and not merely involved


def find_clue(evidence: Evidence, program: Program) -> Clue | None:
    run = evidence.first.run
    if run.stopped == "time":
        return _endless_loop(evidence, program)
    if run.stopped == "recursion":
        return _endless_recursion(evidence, program)
    if not run.ended_well or run.steps > MAX_WATCHED_STEPS:
        return None
    return _wrong_write(evidence) or _wrong_call(evidence, program) or _way_out(evidence, program)


def kept_between_calls(evidence: Evidence, program: Program) -> Clue | None:
    """The global variable or default value that a call changes."""
    runner = evidence.runner()
    before = dict(_state(program, runner.names))
    for trial in evidence.trials[:8]:
        runner(trial.args, MAX_WATCHED_STEPS)
    for (name, place), value in _state(program, runner.names):
        if before.get((name, place)) != value:
            return Clue("kept", {"name": name}, place)
    return None


def _state(program: Program, names: dict[str, Any]) -> Iterator[tuple[tuple[str, Place], str]]:
    uses = [(s, n) for s in program.statements if s.typed for n in ast.walk(s.node)]
    for statement, node in uses:
        if isinstance(node, ast.Name) and isinstance(names.get(node.id), list | set | dict | int):
            yield (node.id, Place(statement.cell, node.lineno)), repr(names[node.id])
        elif isinstance(node, ast.FunctionDef) and callable(names.get(node.name)):
            for name, parameter in inspect.signature(names[node.name]).parameters.items():
                yield (name, Place(statement.cell, node.lineno)), repr(parameter.default)


def nodes_of(program: Program, *types: type) -> Iterator[tuple[Place, Any]]:
    for statement in program.statements:
        for node in ast.walk(statement.node):
            if isinstance(node, types):
                yield Place(statement.cell, node.lineno), node  # type: ignore[attr-defined]


def is_inside(place: Place, start: Place, node: Any) -> bool:
    return place.cell == start.cell and node.lineno <= place.line <= node.end_lineno


def _endless_loop(evidence: Evidence, program: Program) -> Clue | None:
    """A `while` that the run never leaves, on a case that the solution does in a few steps."""
    solved = evidence.solved(evidence.first.args)
    if not solved.ended_well or solved.steps > min(MAX_WATCHED_STEPS, evidence.solved.steps / 500):
        return None
    lines = Watch(evidence.runner(), program, [evidence.first], 10 * MAX_WATCHED_STEPS).lines[0]
    late = set(lines[len(lines) // 2 :])
    for place, loop in reversed(list(nodes_of(program, ast.While))):
        around = [f for p, f in nodes_of(program, ast.FunctionDef) if is_inside(place, p, f)]
        nearby = [line for line in late if around and is_inside(line, place, around[-1])]
        if nearby and all(is_inside(line, place, loop) for line in nearby):
            return Clue("endless loop", {"line": place.line}, place if _is_stuck(loop) else None)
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


def _endless_recursion(evidence: Evidence, program: Program) -> Clue | None:
    """The call that repeats. It is not blamed: as often, the test that should stop it is wrong."""
    lines = Watch(evidence.runner(), program, [evidence.first]).lines[0]
    late = set(lines[len(lines) // 2 :])
    places = {
        Place(start.cell, call.lineno)
        for start, function in nodes_of(program, ast.FunctionDef)
        for call in ast.walk(function)
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") == function.name
    }
    places &= late
    return Clue("endless recursion", {"line": places.pop().line}) if len(places) == 1 else None


def first_wrong_write(recording: Trace, trial: Trial) -> int | None:
    """Of the writes that leave a square wrong for good, the number of the first."""
    with suppress(TypeError, IndexError):
        wrong = {s: trial.result[s[0]][s[1]] for s in differences(trial)}
        last = {write.square: number for number, write in enumerate(recording.writes)}
        stays = (n for s, n in last.items() if s in wrong and recording.writes[n].new == wrong[s])
        return min(stays, default=None)
    return None


def _wrong_write(evidence: Evidence) -> Clue | None:
    trial, answer = evidence.first, evidence.runner().answer
    if not (isinstance(evidence.exercise.returns, Map) and trial.readable):
        return None
    recording = trace(answer, *fresh(trial.args))
    if (number := first_wrong_write(recording, trial)) is None:
        return None
    write = recording.writes[number]
    right = trial.expected[write.square[0]][write.square[1]]
    details = {"line": write.line, "square": write.square, "new": write.new, "right": right}
    return Clue("wrong write", details)


class _Call(NamedTuple):
    number: int  # in the order in which the calls begin
    trial: Trial  # its arguments and its result
    line: int  # by which it returned


def _calls(evidence: Evidence, case: Trial) -> list[_Call]:
    """The answer's calls of itself, in the order in which they return."""
    runner, fills = evidence.runner(), evidence.exercise.fills
    code = getattr(inspect.unwrap(runner.answer), "__code__", None)
    if code is None or code.co_argcount != len(case.args) or code.co_flags & inspect.CO_GENERATOR:
        return []
    under_way: list[tuple[int, Case, Case]] = []
    done: list[_Call] = []

    def observe(frame: FrameType, event: str, value: Any) -> None:
        if frame.f_code is code and event == "call":
            args = tuple(frame.f_locals[name] for name in code.co_varnames[: code.co_argcount])
            under_way.append((len(under_way) + len(done), args, fresh(args)))
        elif frame.f_code is code and event == "return":
            number, args, before = under_way.pop()
            run = finished(value, args, fills)
            done.append(_Call(number, Trial(before, run.result, None, None, run), frame.f_lineno))

    return done if runner(case.args, MAX_WATCHED_STEPS, observe).ended_well else []


def _wrong_call(evidence: Evidence, program: Program) -> Clue | None:
    """The first call to return a result that the solution would not: its own calls were right."""
    exercise = evidence.exercise

    def first_wrong(calls: list[_Call]) -> tuple[_Call, Any] | None:
        for call in calls:
            right = evidence.solved(call.trial.args, MAX_WATCHED_STEPS)
            if right.ended_well and right.result != call.trial.result:
                return call, right.result
        return None

    calls = [] if exercise.judge or exercise.fills is not None else _calls(evidence, evidence.first)
    if len(calls) < 2 or not (wrong := first_wrong(calls)):
        return None
    if any(first_wrong(_calls(evidence, trial)) for trial in evidence.passes[-3:]):
        return None  # its inner calls mean something other than the solution's do
    call, right = wrong
    args = ", ".join(text if len(text) < 25 else "…" for text in map(short_repr, call.trial.args))
    details = {"call": f"{program.name}({args})", "number": call.number}
    details |= {"returned": call.trial.run.returned, "right": show(right)}
    own = next(
        s.cell
        for s in reversed(program.statements)
        if getattr(s.node, "name", program.name) == program.name
    )
    exits = (p for p, node in nodes_of(program, ast.Return) if _works_it_out(program, node))
    return Clue("wrong call", details, next((p for p in exits if p == (own, call.line)), None))


def _works_it_out(program: Program, exit: ast.Return) -> bool:
    """If it is a base case, or hands on what earlier lines have gathered, they may be at fault."""
    gathered = set()
    for _, line in nodes_of(program, ast.Assign, ast.AugAssign):
        if isinstance(line, ast.AugAssign) or program.name in names_in(line.value):
            gathered |= names_in(line) - names_in(line.value)
    return program.name in names_in(exit) and gathered.isdisjoint(names_in(exit))


def _way_out(evidence: Evidence, program: Program) -> Clue | None:
    """How the function ended: with no `return`, or with a yes or a no in the middle of a loop."""
    trial = evidence.first
    watch = Watch(evidence.runner(), program, [trial])
    if not watch.lines[0] or evidence.exercise.fills is not None:
        return None
    last = watch.exits[0].place
    if trial.run.result is None and not any(
        is_inside(last, *r) for r in nodes_of(program, ast.Return)
    ):
        return Clue("no return", {"line": last.line})
    if not isinstance(trial.expected, bool):
        return None
    if values := _loop_values(program, watch):
        return Clue("decided by you", {"line": last.line, "values": values})
    values = _loop_values(evidence.solution, Watch(evidence.solved, evidence.solution, [trial]))
    return Clue("decided", {"values": values}) if values else None


def _loop_values(program: Program, watch: Watch) -> str:
    """The variables of the loops that the last line stood in, if that was a `return`."""
    last, variables = watch.exits[0]
    if not any(is_inside(last, *found) for found in nodes_of(program, ast.Return)):
        return ""
    loops = [loop for place, loop in nodes_of(program, *_LOOPS) if is_inside(last, place, loop)]
    heads = (ast.walk(getattr(loop, "target", None) or loop.test) for loop in loops)
    return small_values((n.id for h in heads for n in h if isinstance(n, ast.Name)), variables)
