"""Split a cell into its top-level statements, and see what each does with global names."""

import ast
import re
import warnings
from bisect import bisect
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from knightlab.exercises.program import Statement, statements_of

MAX_CELL_CHARACTERS = 200_000
_MOST_BROKEN = 20  # after so many statements that do not compile, the rest of a cell is one more
_MOST_JOINED = 100  # lines of one statement that begin at the margin

_BEGINS_A_STATEMENT = re.compile(r"(?!else\b|elif\b|except\b|finally\b)[^\s#)\]}]")
_NAMES_BOUND = re.compile(r"(?m)^\s*(?:def|class) +(\w+)|\A(\w+) *=(?!=)")
_MAGIC = re.compile(r"(?m)^([ \t]*).*\bget_ipython\(\)\..*$")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(eq=False)
class TopLevel:
    """One top-level statement of a cell."""

    cell: str  # in plain Python, with its lines where they were
    index: int
    node: ast.stmt
    binds: set[str] = field(default_factory=set)
    uses_now: set[str] = field(default_factory=set)  # while the statement itself runs
    uses_later: set[str] = field(default_factory=set)  # when a function that it makes is called
    alters: set[str] = field(default_factory=set)  # as `MOVES.pop()` and `table[0] = 1` do
    alters_an_argument: bool = False  # as `def fill(table): table[0] = 1` does
    checks: dict[object, ast.expr] = field(default_factory=dict)  # what it checks, by exercise id
    error: SyntaxError | None = None  # if it does not compile; `cell` is then the cell as typed

    @cached_property
    def gist(self) -> str:
        """The same for two statements that differ only in comments and layout."""
        return ast.dump(self.node)

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, _DEFINITIONS)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)


@lru_cache(maxsize=256)
def parse(cell: str) -> tuple[TopLevel, ...]:
    """The statements of a cell. % and ! lines do nothing, and a syntax error spoils only one."""
    if len(cell) > MAX_CELL_CHARACTERS:
        error = SyntaxError(f"the cell is longer than {MAX_CELL_CHARACTERS:,} characters")
        return (_broken(cell[:MAX_CELL_CHARACTERS], cell, error),)
    with suppress(*_UNREADABLE):
        return tuple(map(_top_level, statements_of(cell)))
    with warnings.catch_warnings(action="ignore"):
        plain, parts = _without_errors(_without_magic(cell), cell)
    try:
        sound = [(s.node.lineno, _top_level(s)) for s in statements_of(plain)]
    except _UNREADABLE as error:
        return (_broken(cell, cell, SyntaxError(str(error))),)
    return tuple(part for _, part in sorted([*parts.items(), *sound], key=lambda pair: pair[0]))


def _error_in(source: str) -> SyntaxError | None:
    try:
        compile(source, "<cell>", "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    except _UNREADABLE as error:
        return SyntaxError(str(error))
    return None


def _without_magic(cell: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

    cell = re.sub(r"\A(\s*)%%.*", r"\1#", cell)
    cell = re.sub(r"(?m)^([ \t]*)%time +", r"\1", cell)
    cell = re.sub(r"(?m)^%run +(?:-\w +)*(\w+)(?:\.py)?[ \t]*$", r"from \1 import *", cell)
    empty_lines = re.sub(r"(?s)[ \t]*\S.*", "", cell)
    with suppress(SyntaxError, RuntimeError, ValueError):
        cell = empty_lines + TransformerManager().transform_cell(cell)
    return _MAGIC.sub(r"\1pass", cell)


def _without_errors(source: str, cell: str) -> tuple[str, dict[int, TopLevel]]:
    """The source with empty lines for each statement that does not compile; and those, by line."""
    if not _error_in(source):
        return source, {}
    lines = re.findall(r".*\n", source + "\n")
    starts = [
        n
        for n, line in enumerate(lines)
        if n and _BEGINS_A_STATEMENT.match(line) and not lines[n - 1].startswith("@")
    ]
    first, broken = 0, dict[int, TopLevel]()
    while first < len(lines):
        later = starts[bisect(starts, first) :][:_MOST_JOINED] if len(broken) < _MOST_BROKEN else []
        ends = [*later, len(lines)]
        # A string or a bracket may run on past what looks like the next statement.
        end = next((end for end in ends if not _error_in("".join(lines[first:end]))), None)
        if end is None:
            end = ends[0]
            text = "".join(lines[first:end])
            error = _error_in("\n" * first + text) or SyntaxError("invalid syntax")
            broken[first + 1] = _broken(text, cell, error)
            lines[first:end] = ["\n"] * (end - first)
        first = end
    return "".join(lines), broken


def _broken(text: str, cell: str, error: SyntaxError) -> TopLevel:
    binds = {function or variable for function, variable in _NAMES_BOUND.findall(text)}
    return TopLevel(cell, 0, ast.Pass(), binds, error=error)


def _top_level(statement: Statement) -> TopLevel:
    found, node = TopLevel(*statement, statement.node), statement.node
    for use in statement.global_uses():
        if use.is_inner:
            (found.alters if use.sets else found.uses_later).add(use.name)
        elif use.sets:
            found.binds.add(use.name)
        elif use.name not in found.binds:  # as a loop's variable is
            found.uses_now.add(use.name)
    if not isinstance(getattr(node, "value", node), ast.FunctionDef | ast.Lambda):
        found.uses_now |= found.uses_later - found.binds  # a comprehension or a class runs at once
    parts = list(ast.walk(node))
    if not any(isinstance(part, ast.FunctionDef | ast.Lambda) for part in parts):
        found.uses_later.clear()
    altered = set(_altered_in(parts))
    found.alters |= altered & (found.uses_now | found.uses_later)
    found.alters_an_argument = any(isinstance(p, ast.arg) and p.arg in altered for p in parts)
    found.checks = dict(_checks_in(parts))
    return found


def _checks_in(nodes: list[ast.AST]) -> Iterator[tuple[object, ast.expr]]:
    for node in nodes:
        match node:
            case ast.Call(func=ast.Attribute(attr="check") | ast.Name("check")):
                match [*node.args, *(keyword.value for keyword in node.keywords)]:
                    case [ast.Constant(id), answer]:
                        yield id, answer


def _altered_in(nodes: list[ast.AST]) -> Iterator[str]:
    """The names whose values may be changed in place."""
    for node in nodes:
        match node:
            case ast.Call(func=ast.Attribute() as target) | ast.AugAssign(target=target):
                yield root_name(target)
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                yield root_name(node)


def root_name(node: ast.expr) -> str:
    """`table`, for `table[0].append` or `table.get(0)`; but nothing for `open(name).read`."""
    match node:
        case ast.Subscript(inner) | ast.Attribute(inner) | ast.Call(ast.Attribute() as inner):
            return root_name(inner)
    return node.id if isinstance(node, ast.Name) else ""
