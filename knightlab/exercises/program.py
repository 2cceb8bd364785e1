"""An answer as source code: the statements that it needs, each in the cell where it was typed."""

import __future__

import ast
import dis
import inspect
import io
import linecache
import os
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from hashlib import sha256
from types import CodeType
from typing import Any, NamedTuple

from knightlab.errors import BadInput

RECEIPT_FORMAT = 1  # a check saves its Program with its output, in the form of `to_json`
GENERATED = "  # as it was at the check"  # the end of a cell that the checker has written
_LENIENT = __future__.annotations.compiler_flag  # a notebook may have asked for this earlier
_LIBRARIES = (os.path.dirname(os.__file__), os.path.dirname(os.path.dirname(__file__)) + os.sep)


class Line(NamedTuple):
    """A line of a cell, counted from 1 as in a traceback."""

    cell: str
    number: int

    @property
    def text(self) -> str:
        return "".join(self.cell.split("\n")[self.number - 1 : self.number])


class Use(NamedTuple):
    """A statement reads a global name, or `sets` it."""

    name: str
    line: Line
    sets: bool
    is_inner: bool  # within a function, a class or a comprehension


class Statement(NamedTuple):
    """One of the top-level statements of a cell."""

    cell: str
    index: int  # type: ignore[assignment]

    @property
    def node(self) -> ast.stmt:
        """Its syntax tree, which is shared and must not be changed."""
        return parsed(self.cell).body[self.index]

    def new_node(self) -> ast.stmt:
        """One that may be changed. Parsing again is far quicker than a deep copy."""
        return parsed.__wrapped__(self.cell).body[self.index]

    @property
    def typed(self) -> bool:
        """Did the learner type it, on lines of its own? If not, it cannot be shown or edited."""
        return not self.cell.endswith(GENERATED) and len(parsed(self.text).body) == 1

    @property
    def lines(self) -> range:
        first = min(node.lineno for node in [self.node, *getattr(self.node, "decorator_list", [])])
        return range(first, (self.node.end_lineno or first) + 1)

    @property
    def text(self) -> str:
        return "\n".join(self.cell.split("\n")[self.lines[0] - 1 : self.lines[-1]])

    @property
    def defines(self) -> str:
        """The name of its function or class, if it is a definition."""
        return getattr(self.node, "name", "")

    def global_uses(self, flags: int = 0) -> Iterator[Use]:
        """Python's compiler knows which names are global, so they are read from the bytecode."""
        with warnings.catch_warnings(action="ignore"):
            tree = ast.Module([self.node], [])
            codes = [compile(tree, "<cell>", "exec", flags, dont_inherit=True)]
        for code in codes:  # which grows on the way
            codes += filter(inspect.iscode, code.co_consts)
            is_inner = code is not codes[0]
            for step in dis.get_instructions(code):
                sets = step.opname == "STORE_GLOBAL" or step.opname == "STORE_NAME" and not is_inner
                if (sets or step.opname in ("LOAD_GLOBAL", "LOAD_NAME")) and step.positions:
                    line = Line(self.cell, step.positions.lineno or 0)
                    yield Use(step.argval, line, sets, is_inner)

    def global_reads(self) -> list[Use]:
        """Not those in annotations: `items: list` breaks no rule against `list`."""
        return [use for use in self.global_uses(_LENIENT) if not use.sets]


@dataclass(frozen=True)
class Program:
    """Statements to run in order, after which `name` holds the answer.

    Some answers, such as a closure, cannot be rebuilt from statements. Then `live` is the answer
    itself, which is run where it lives, and the statements are only for reading.
    """

    statements: tuple[Statement, ...]
    name: str
    live: Any = field(default=None, compare=False)

    @classmethod
    def from_source(cls, cell: str, name: str) -> "Program":
        """All of one cell. Raises SyntaxError."""
        return cls(statements_of(cell), name)

    def to_json(self) -> dict[str, Any]:
        cells = self.cells
        places = [[cells.index(cell), index] for cell, index in self.statements]
        return {"name": self.name, "cells": cells, "statements": places}

    @classmethod
    def from_json(cls, data: Any) -> "Program":
        try:
            cells = [statements_of(cell) for cell in data["cells"]]
            return cls(tuple(cells[c][index] for c, index in data["statements"]), str(data["name"]))
        except (LookupError, TypeError, ValueError, SyntaxError, RecursionError) as error:
            raise BadInput(f"This is not a stored answer ({type(error).__name__}).") from None

    @property
    def is_live(self) -> bool:
        return self.live is not None

    @property
    def cells(self) -> list[str]:
        return list(dict.fromkeys(statement.cell for statement in self.statements))

    @property
    def text(self) -> str:
        """The statements as one listing."""
        texts = (statement.text for statement in self.statements)
        return "\n".join(f"\n{text}\n" if "\n" in text else text for text in texts).strip()

    @property
    def tree(self) -> ast.Module:
        return ast.Module([statement.node for statement in self.statements], [])

    def without(self, given: str) -> "Program":
        """Without its own copies of some source's definitions, which count as they were given."""
        names = {statement.defines for statement in statements_of(given)} - {""}
        if not names:
            return self
        return replace(self, statements=tuple(s for s in self.statements if s.defines not in names))

    def nodes(self, *types: type) -> Iterator[tuple[Line, Any]]:
        """Each node of these types, with the line on which it begins."""
        for statement in self.statements:
            for node in ast.walk(statement.node):
                if isinstance(node, types):
                    yield Line(statement.cell, getattr(node, "lineno", 0)), node

    @cached_property
    def imports(self) -> frozenset[str]:
        """The top-level packages that it imports."""
        modules = []
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Import):
                modules += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                modules.append(node.module or "")
            elif isinstance(node, ast.Name) and node.id in ("__import__", "exec", "eval"):
                modules.append("importlib")  # through these it may reach any package
            elif isinstance(node, ast.Attribute) and node.attr == "modules":
                modules.append("importlib")
        return frozenset(module.partition(".")[0] for module in modules)


def statements_of(cell: str) -> tuple[Statement, ...]:
    return tuple(Statement(cell, index) for index in range(len(parsed(cell).body)))


@lru_cache(maxsize=128)
def parsed(cell: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(cell)


def words_in(tree: ast.AST) -> set[str]:
    """The names of all the variables, attributes and imports in some code."""
    words = set()
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=word) | ast.Attribute(attr=word) | ast.alias(name=word):
                words.add(word)
    return words


def cell_name(cell: str) -> str:
    """A file name for some source that is in no file."""
    return f"<cell {sha256(cell.encode(errors='replace')).hexdigest()[:12]}>"


def compiled(
    source: str, filename: str, tree: ast.Module | None = None, *, quotable: bool = True
) -> CodeType:
    """Compile the source, or a tree made from it, so that its lines can be quoted later."""
    if quotable:
        linecache.cache[filename] = (len(source), None, io.StringIO(source).readlines(), filename)
    code: CodeType = compile(tree or source, filename, "exec", _LENIENT, dont_inherit=True)
    return code


def cell_of(code: CodeType) -> str:
    """The cell or file that some code was compiled from, if Python still has it."""
    return "".join(linecache.getlines(code.co_filename))


def is_own_file(filename: str) -> bool:
    """Is this a cell or a file of the learner's, and not part of Python or of a library?"""
    return not (filename.startswith((*_LIBRARIES, "<frozen")) or "-packages" + os.sep in filename)


def is_own_class(kind: type) -> bool:
    """Was it written by the learner or the teacher? A cell's module has no `__spec__`."""
    spec = getattr(inspect.getmodule(kind), "__spec__", None)
    if spec is None or kind.__module__ == "__main__":
        return True
    return bool(spec.has_location) and is_own_file(spec.origin)
