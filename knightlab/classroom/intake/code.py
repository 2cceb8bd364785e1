"""Split a cell into its top-level statements, and see what each does with global names."""

import ast
import dis
import re
import warnings
from bisect import bisect
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType

MAX_CELL_CHARACTERS = 200_000
_MOST_BROKEN = 20  # after so many statements that do not compile, the rest of a cell is one more
_MOST_JOINED = 100  # lines of one statement that begin at the margin

_BEGINS_A_STATEMENT = re.compile(r"(?!else\b|elif\b|except\b|finally\b)[^\s#)\]}]")
_NAMES_BOUND = re.compile(r"(?m)^\s*(?:def|class) +(\w+)|\A(\w+) *=(?!=)")
_MAGIC = re.compile(r"(?m)^([ \t]*).*\bget_ipython\(\)\..*$")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True, eq=False)
class TopLevel:
    """One top-level statement of a cell."""

    cell: str  # in plain Python, with its lines where they were
    index: int
    node: ast.stmt
    gist: str  # the same for two statements that differ only in comments and layout
    binds: frozenset[str]
    uses: frozenset[str] = frozenset()
    uses_at_once: frozenset[str] = frozenset()  # without those that a function uses when called
    alters: frozenset[str] = frozenset()  # as `MOVES.pop()` and `table[0] = 1` do
    declares: frozenset[str] = frozenset()  # those that it assigns to as `global`
    checks: Sequence[tuple[object, ast.expr]] = ()  # the id and the answer given to each `check`
    error: SyntaxError | None = None  # if it does not compile; `cell` is then the cell as typed

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, _DEFINITIONS)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def imports_everything(self) -> bool:
        return isinstance(self.node, ast.ImportFrom) and self.node.names[0].name == "*"


@lru_cache(maxsize=256)
def parse(cell: str) -> tuple[TopLevel, ...]:
    """The statements of a cell. % and ! lines do nothing, and a syntax error spoils only one."""
    if len(cell) > MAX_CELL_CHARACTERS:
        error = SyntaxError(f"the cell is longer than {MAX_CELL_CHARACTERS:,} characters")
        return (_broken(cell[:MAX_CELL_CHARACTERS], cell, error),)
    with warnings.catch_warnings(action="ignore"):
        plain, broken = cell, dict[int, TopLevel]()
        if _error_in(plain):
            plain, broken = _without_errors(_without_magic(cell), cell)
        try:
            nodes = enumerate(ast.parse(plain).body)
            parts = {(n.lineno, i): _top_level(plain, i, n) for i, n in nodes}
        except (SyntaxError, RecursionError) as error:
            return (_broken(cell, cell, SyntaxError(str(error))),)
    parts |= {(line, 0): part for line, part in broken.items()}
    return tuple(parts[place] for place in sorted(parts))


def _compile(code: str | ast.Module) -> CodeType:
    return compile(code, "<cell>", "exec", dont_inherit=True)


def _error_in(source: str) -> SyntaxError | None:
    try:
        _compile(source)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError) as error:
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
    binds = frozenset(function or variable for function, variable in _NAMES_BOUND.findall(text))
    return TopLevel(cell, 0, ast.Pass(), text, binds, error=error)


def _top_level(cell: str, index: int, node: ast.stmt) -> TopLevel:
    code = _compile(ast.Module([node], []))
    own = [(step.opname, step.argval) for step in dis.get_instructions(code)]
    inner = [(s.opname, s.argval) for part in _inner(code) for s in dis.get_instructions(part)]
    binds = {name for does, name in own if does in ("STORE_NAME", "STORE_GLOBAL")}
    at_once = {name for does, name in own if does in ("LOAD_NAME", "LOAD_GLOBAL")}
    uses = at_once | {name for does, name in inner if does in ("LOAD_NAME", "LOAD_GLOBAL")}
    declares = frozenset(name for does, name in own + inner if does == "STORE_GLOBAL")
    alters = declares | altered_in(node) & uses
    # A name that is set before it is read, like a loop's variable, needs nothing from outside.
    first_use = {name: does for does, name in reversed(own) if does.endswith(("_NAME", "_GLOBAL"))}
    uses -= {name for name in binds if not first_use[name].startswith("LOAD")} - alters
    if not isinstance(node, _DEFINITIONS) and not _is_lambda(node):
        at_once = uses
    sets = frozenset(binds), frozenset(uses), frozenset(at_once), alters, declares
    checks = _checks_in(node) if any(name == "check" for _, name in own + inner) else []
    return TopLevel(cell, index, node, ast.dump(node), *sets, checks)


def _checks_in(statement: ast.stmt) -> list[tuple[object, ast.expr]]:
    found: list[tuple[object, ast.expr]] = []
    for node in ast.walk(statement):
        match node:
            case ast.Call(func=ast.Attribute(attr="check") | ast.Name("check")):
                match [*node.args, *(keyword.value for keyword in node.keywords)]:
                    case [ast.Constant(id), answer]:
                        found.append((id, answer))
    return found


def _is_lambda(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda)


def _inner(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _inner(constant)


def altered_in(statement: ast.stmt) -> set[str]:
    """The names whose values a statement may change in place."""
    names = set()
    target: ast.expr
    for node in ast.walk(statement):
        match node:
            case ast.Call(func=ast.Attribute() as target) | ast.AugAssign(target=target):
                pass
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                target = node
            case _:
                continue
        while isinstance(target, ast.Subscript | ast.Attribute):
            target = target.value
        if isinstance(target, ast.Name):
            names.add(target.id)
    return names
