"""Where no repair is found: lines of the failing run that can hardly be right."""

import ast
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from knightlab.exercises.diagnosis.clues import Clue, is_inside, nodes_of
from knightlab.exercises.diagnosis.evidence import Evidence
from knightlab.exercises.diagnosis.patterns import (
    IN_PLACE,
    ends_in_return,
    names_in,
    returns_a_value,
)
from knightlab.exercises.diagnosis.watching import Watch
from knightlab.exercises.program import Place, Program
from knightlab.exercises.results import Trial

_MOST_WATCHED = 24  # cases
_MAKES_A_COPY = ("sorted", "reversed", "list", "tuple", "min", "max")


def find_suspect(evidence: Evidence, program: Program) -> Clue | None:
    if evidence.first.run.raised:  # the line that raised says more
        return None
    trials = [evidence.first, *evidence.trials[:: 1 + len(evidence.trials) // _MOST_WATCHED]]
    watch = Watch(evidence.runner(), program, trials)
    reached = {p for t, lines in zip(trials, watch.lines, strict=True) if t.fault for p in lines}
    for find in (_dropped_results, _nones_kept, _changes_while_looping, _loops_misused):
        for kind, place in find(program):
            if place in reached:
                return Clue(kind, {}, place)
    return _wrong_exit(evidence, program, trials, watch) or _unused_parameter(evidence, program)


def _wrong_exit(
    evidence: Evidence, program: Program, trials: list[Trial], watch: Watch
) -> Clue | None:
    """A `return` that gives the wrong sort of thing, or an early one that is never right."""
    returns = list(nodes_of(program, ast.Return))
    exits = [
        next((p for p, node in returns if run.ended_well and is_inside(exit.place, p, node)), None)
        for exit, run in zip(watch.exits, watch.runs, strict=True)
    ]
    if not (taken := exits[0]) or evidence.exercise.fills is not None:
        return None
    if all(_sort_of(t.run.result) != _sort_of(t.expected) != "none" for t in evidence.failures):
        return Clue("wrong sort", {}, taken) if evidence.first.result is not None else None
    is_early = taken != max(place for place, _ in returns if place.cell == taken.cell)
    explains = all(bool(t.fault) == (out == taken) for t, out in zip(trials, exits, strict=True))
    is_common = exits.count(taken) > 2
    return Clue("always wrong", {}, taken) if is_early and explains and is_common else None


def _sort_of(value: Any) -> str:
    if isinstance(value, int | float):
        return "number"
    return "none" if value is None else type(value).__name__


def _dropped_results(program: Program) -> Iterator[tuple[str, Place]]:
    """A statement that only works out a value."""
    giving = {f.name for _, f in nodes_of(program, ast.FunctionDef) if _only_computes(f)}
    for place, node in nodes_of(program, ast.Expr):
        called = getattr(getattr(node.value, "func", None), "id", "")
        if called in (*giving, *_MAKES_A_COPY) or isinstance(node.value, ast.BinOp | ast.Subscript):
            yield "result dropped", place
        elif isinstance(node.value, ast.Attribute):
            yield "not called", place


def _only_computes(function: ast.FunctionDef) -> bool:
    """Does it return a value, and change nothing outside itself, as far as can be seen?"""
    own = names_in(function, ast.Store)
    for node in ast.walk(function):
        match node:
            case ast.Subscript(ctx=ast.Store()) | ast.Global() | ast.Nonlocal():
                return False
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))) if name not in own:
                return False
    return returns_a_value(function)


def _nones_kept(program: Program) -> Iterator[tuple[str, Place]]:
    """As in `path = path.append(square)`."""
    own = {function.name for _, function in nodes_of(program, ast.FunctionDef)}
    for place, node in nodes_of(program, ast.Assign, ast.Return):
        match node.value:
            case ast.Call(ast.Attribute(ast.Name(home), method)) if method in {*IN_PLACE} - own:
                if home not in ("np", *program.imports):  # `np.sort` does give a result
                    yield "gives none", place


def _loops_misused(program: Program) -> Iterator[tuple[str, Place]]:
    """A loop that cannot get to its second turn; or its variable, read once it is over."""
    for place, loop in nodes_of(program, ast.For):
        if ends_in_return(loop.body) and not _has(loop, ast.Continue):
            last = max(n.lineno for n in ast.walk(loop) if isinstance(n, ast.Return))
            yield "returns early", place._replace(line=last)
    for place, owner in nodes_of(program, ast.FunctionDef, ast.For, ast.While):
        for loop, following in pairwise(owner.body):
            if isinstance(loop, ast.For) and not _has(loop, ast.Break):
                stale = names_in(loop.target, ast.Store) - names_in(following, ast.Store)
                if stale & names_in(following, ast.Load) and not hasattr(following, "body"):
                    yield "after the loop", place._replace(line=following.lineno)


def _has(tree: ast.AST, *types: type) -> bool:
    return any(isinstance(node, types) for node in ast.walk(tree))


def _changes_while_looping(program: Program) -> Iterator[tuple[str, Place]]:
    for place, loop in nodes_of(program, ast.For):
        calls = [ast.unparse(node.func) for node in ast.walk(loop) if isinstance(node, ast.Call)]
        shrinks = {f"{ast.unparse(loop.iter)}.{method}" for method in ("remove", "pop")} & {*calls}
        if shrinks and not _has(loop, ast.Break, ast.Return):
            yield "loop over a copy", place


def _unused_parameter(evidence: Evidence, program: Program) -> Clue | None:
    """One that the solution needs."""
    mine, theirs = (_unused(answer) for answer in (program, evidence.solution))
    names = [name for place, name in mine.items() if place not in theirs]
    return Clue("unused", {"name": names[0]}) if names else None


def _unused(program: Program) -> dict[int, str]:
    functions = [f for _, f in nodes_of(program, ast.FunctionDef) if f.name == program.name]
    if not functions:
        return {}
    read = names_in(functions[-1])
    return {n: arg.arg for n, arg in enumerate(functions[-1].args.args) if arg.arg not in read}
