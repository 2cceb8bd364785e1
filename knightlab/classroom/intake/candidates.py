"""The programs that may be a student's answer: those that were checked, and those in the cells."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from knightlab.classroom.intake.code import TopLevel, parse
from knightlab.classroom.intake.dependencies import needed
from knightlab.classroom.intake.notebooks import Cell, Receipt, with_role
from knightlab.course import catalogue
from knightlab.exercises import Exercise
from knightlab.exercises.program import Program, Statement

MAX_CANDIDATES = 12
_MOST_VERSIONS = 30


@dataclass(frozen=True)
class Candidate:
    """One reading of an answer."""

    program: Program
    place: int | None  # of the cell that defines it; None if no cell does
    in_cells: bool = True  # False if a receipt holds code that was not handed in
    green: bool = False  # its receipt says that it passed
    guess: bool = False  # it may not be meant as an answer, so it counts only if it passes
    broken: TopLevel | None = None  # a statement that it needs, and that does not compile


class Code(NamedTuple):
    """What a notebook holds for an exercise that is answered in Python."""

    candidates: list[Candidate]  # the likeliest first
    complete: bool  # False if there were more than are tried
    saw_green: bool
    own_places: list[int]  # of the cells that were handed out for the answer


class _Line(NamedTuple):
    place: int
    statement: TopLevel


def find_code(cells: Sequence[Cell], exercise: Exercise, modules: Mapping[str, str]) -> Code:
    """`modules` has the source of each of the student's own .py files, by its module's name."""
    own, checks = with_role(cells, exercise, "answer"), with_role(cells, exercise, "check")
    lines = [
        _Line(place, statement)
        for place, cell in enumerate(cells)
        if cell.is_code or place in own
        for statement in parse(cell.source)
    ]
    checks += [line.place for line in lines if _checked_by(line.statement, exercise)]
    newest_first = sorted(range(len(cells)), key=lambda n: (cells[n].count or 0, n), reverse=True)
    receipts = [
        receipt
        for place in newest_first
        for receipt in reversed(cells[place].receipts)
        if _is_for(receipt, exercise, cells[place])
    ]
    receipts.sort(key=lambda receipt: not receipt.green)
    checked = list(islice(_as_checked(receipts, lines, modules), MAX_CANDIDATES // 2))
    notebook = _Notebook(cells, exercise, modules)
    readings = [notebook.candidates(order) for order in _orders(lines, cells, modules)]
    # A receipt shows best what the student did, unless a function has changed since.
    first = [c for c in checked if c.place is not None]
    last = [c for c in checked if c.place is None]
    typed = _distinct([*first, *_in_turn(readings)])
    found = _distinct(typed[: MAX_CANDIDATES - len(last)] + last)
    saw_green = any(r.green for r in receipts) or any(cells[place].green for place in checks)
    return Code(found, len(typed) + len(last) <= MAX_CANDIDATES, saw_green, own)


def _is_for(receipt: Receipt, exercise: Exercise, cell: Cell) -> bool:
    """A handout checks a teacher's own exercise by its examples, and so without its id."""
    if receipt.exercise in catalogue() or exercise.id in catalogue():
        return receipt.exercise == exercise.id
    named = receipt.program is not None and receipt.program.name == exercise.name
    return cell.tag[0] == exercise.id or named


def _as_checked(
    receipts: list[Receipt], lines: list[_Line], modules: Mapping[str, str]
) -> Iterator[Candidate]:
    places = {statement.gist: place for place, statement in lines}
    imported = [line.place for line in lines if _own_module(line.statement, modules)]
    for statement in (s for source in modules.values() for s in parse(source) if imported):
        places.setdefault(statement.gist, imported[-1])
    seen = set()
    for receipt in receipts:
        if receipt.program and receipt.program.statements and receipt.program not in seen:
            seen.add(receipt.program)
            nodes = receipt.program.tree.body
            nodes = [n for n in nodes if not isinstance(n, ast.Import | ast.ImportFrom)] or nodes
            found = [places.get(ast.dump(node)) for node in nodes]
            functions = [p for p, n in zip(found, nodes, strict=True) if hasattr(n, "body")]
            place = None if None in functions else (functions or found)[-1]
            yield Candidate(receipt.program, place, None not in found, receipt.green)


def _orders(
    lines: list[_Line], cells: Sequence[Cell], modules: Mapping[str, str]
) -> list[list[_Line]]:
    """The ways to read a notebook: from the top, as it was run, and without what is broken."""
    inlined = [_Line(place, s) for place, statement in lines for s in _inlined(statement, modules)]
    sound = [line for line in lines if not line.statement.error]
    ran = sorted(
        (n for n in sound if cells[n.place].count), key=lambda n: cells[n.place].count or 0
    )
    orders = [inlined, sound, ran]
    return [order for n, order in enumerate(orders) if order not in orders[:n]]


def _own_module(statement: TopLevel, modules: Mapping[str, str]) -> str | None:
    node = statement.node
    return modules.get(node.module or "") if isinstance(node, ast.ImportFrom) else None


def _inlined(statement: TopLevel, modules: Mapping[str, str]) -> Sequence[TopLevel]:
    """A check reads what is imported from a student's file as if it were typed, and so do we."""
    source = _own_module(statement, modules)
    if source is None or not isinstance(statement.node, ast.ImportFrom):
        return [statement]
    renamed = [f"{alias.asname} = {alias.name}" for alias in statement.node.names if alias.asname]
    return [*parse(source), *parse("\n".join(renamed))]


def _checked_by(statement: TopLevel, exercise: Exercise) -> list[ast.expr]:
    return [answer for id, answer in statement.checks if id == exercise.id]


def _program(statements: Sequence[TopLevel], name: str) -> Program:
    """Without the statements that do not compile."""
    return Program(tuple(Statement(s.cell, s.index) for s in statements if not s.error), name)


def _in_turn(lists: Sequence[Sequence[Candidate]]) -> list[Candidate]:
    """The first of each, then the second of each, and so on."""
    return [candidate for candidate in chain(*zip_longest(*lists)) if candidate]


def _distinct(candidates: Sequence[Candidate]) -> list[Candidate]:
    found: dict[object, Candidate] = {}
    for candidate in candidates:
        program = candidate.program
        texts = sorted(program.statements) if candidate.in_cells else [*program.statements, ""]
        key = program.name, tuple(texts), candidate.broken
        found.setdefault(key, candidate)
    return list(found.values())


class _Notebook:
    """A notebook's cells, as they bear on one exercise."""

    def __init__(
        self, cells: Sequence[Cell], exercise: Exercise, modules: Mapping[str, str]
    ) -> None:
        self.exercise, self.modules = exercise, modules
        self.own = with_role(cells, exercise, "answer")
        self.task = min(with_role(cells, exercise, "statement"), default=0) if self.own else 0

    def candidates(self, lines: list[_Line]) -> list[Candidate]:
        """Each version of the answer, with what it needs at each moment when it may be meant."""
        name, lines = self.exercise.name, list(lines)
        checks = [n for n, line in enumerate(lines) if _checked_by(line.statement, self.exercise)]
        for n in checks:  # to check something else is to give it as the answer
            given = ast.unparse(_checked_by(lines[n].statement, self.exercise)[-1])
            if given != name and not lines[n].statement.binds:
                lines[n] = _Line(lines[n].place, parse(f"{name} = {given}")[0])
        versions = [n for n, line in enumerate(lines) if self._is_version(line)]
        last_check = max(checks, default=-1)
        versions.sort(key=lambda n: (n <= last_check, not checks and lines[n].place in self.own, n))
        found = [
            self._readings(lines, n, name, checks) for n in reversed(versions[-_MOST_VERSIONS:])
        ]
        found += [
            [replace(c, guess=bool(versions)) for c in self._readings(lines, n, other, checks)]
            for n, other in self._renamed(lines)
        ]
        return _in_turn(found) + self._last_resort(lines, defined=bool(versions))

    def _last_resort(self, lines: list[_Line], defined: bool) -> list[Candidate]:
        """Whatever is in the answer's cell is an attempt, even if it defines no answer."""
        name, own = self.exercise.name, [line for line in lines if line.place in self.own]
        for place, statement in own:
            if statement.error:
                return [Candidate(Program((), name), place, broken=statement)]
        if defined or not own:
            return []
        return [Candidate(_program([line.statement for line in own], name), own[0].place)]

    def _is_version(self, line: _Line) -> bool:
        """Outside the answer's cell, a lesson may use the same name for something else."""
        place, statement = line
        name, node = self.exercise.name, statement.node
        if statement.imports_everything:
            return any(name in s.binds for s in parse(_own_module(statement, self.modules) or ""))
        if name not in statement.binds or name in statement.uses:
            return False
        if place in self.own:
            return True
        if isinstance(node, ast.ImportFrom):
            return (node.module or "").partition(".")[0] != "knightlab"
        return self.exercise.is_function or place >= self.task

    def _renamed(self, lines: list[_Line]) -> Iterator[tuple[int, str]]:
        """What else in the answer's cell may be the answer, from the last, with its name."""
        starter = parse(self.exercise.starter)
        given = {name: statement.node for statement in starter for name in statement.binds}
        for n, (place, statement) in reversed(list(enumerate(lines))):
            if place in self.own and statement.binds.isdisjoint(given):
                match statement.node, given.get(self.exercise.name):
                    case ast.FunctionDef() as mine, ast.FunctionDef() as due:
                        if len(mine.args.args) == len(due.args.args):
                            yield n, mine.name
                    case ast.Assign(targets=[ast.Name(id=name)]), ast.Assign():
                        yield n, name
                        return  # one prediction only

    def _readings(
        self, lines: list[_Line], version: int, name: str, checks: list[int]
    ) -> list[Candidate]:
        statements = [line.statement for line in lines]
        place, statement = lines[version]
        after = range(version + 1, len(lines))
        cell_end = next((n for n in after if lines[n].place != place), len(lines))
        replaced = (n for n in after if name in statements[n].binds - statements[n].uses)
        limit = next(replaced, len(lines))
        horizons = [n + 1 for n in checks if n >= version][:3] + [cell_end, len(lines), version + 1]
        value = getattr(statement.node, "value", None)
        guess = self.exercise.is_function and place not in self.own and value is not None
        guess = guess and not isinstance(value, ast.Lambda | ast.Name) and version not in checks
        found = []
        for generous in (False, True):
            for horizon in dict.fromkeys(horizons):
                chosen = needed(statements, name, min(horizon, limit), horizon, generous=generous)
                if statement not in chosen:  # `from mine import *` does not say what it binds
                    chosen = [statement]
                broken = next((s for s in chosen if s.error), None)
                found.append(Candidate(_program(chosen, name), place, guess=guess, broken=broken))
        return _distinct(found)
