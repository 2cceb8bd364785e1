"""An answer as source code: the statements that it needs, each in the cell where it was typed."""

import __future__

import ast
import linecache
import os
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import sha256
from types import CodeType
from typing import Any, NamedTuple

from knightlab.errors import BadInput

GENERATED = "  # as it was at the check"  # the end of a cell that the checker has written
_LIBRARIES = (os.path.dirname(os.__file__), os.path.dirname(os.path.dirname(__file__)) + os.sep)
_HARMLESS_IMPORTS = {
    *("__future__", "bisect", "collections", "copy", "dataclasses", "functools", "heapq"),
    *("itertools", "knightlab", "math", "numpy", "operator", "pickle", "random", "string"),
    *("sys", "typing"),
}
_HARMFUL_NAMES = {"open", "exec", "eval", "__import__", "save", "savetxt", "tofile", "savefig"}


class Place(NamedTuple):
    """A line of a cell, counted from 1 as in a traceback."""

    cell: str
    line: int

    @property
    def text(self) -> str:
        return "".join(self.cell.split("\n")[self.line - 1 : self.line])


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


@dataclass(frozen=True)
class Program:
    """Statements to run in order, after which `name` holds the answer."""

    statements: tuple[Statement, ...]
    name: str

    @classmethod
    def from_source(cls, cell: str, name: str) -> "Program":
        """All of one cell. Raises SyntaxError."""
        return cls(statements_of(cell), name)

    def to_json(self) -> dict[str, Any]:
        cells = list(dict.fromkeys(statement.cell for statement in self.statements))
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
    def text(self) -> str:
        """The statements as one listing."""
        texts = (statement.text for statement in self.statements)
        return "\n".join(f"\n{text}\n" if "\n" in text else text for text in texts).strip()

    @property
    def tree(self) -> ast.Module:
        return ast.Module([statement.node for statement in self.statements], [])

    @cached_property
    def imports(self) -> frozenset[str]:
        """The top-level packages that it imports."""
        return frozenset(name.partition(".")[0] for name in _imported(self.tree))

    @property
    def is_harmless(self) -> bool:
        """Short of malice, it cannot wait, start a thread, or touch a file."""
        words = {getattr(n, "id", None) or getattr(n, "attr", None) for n in ast.walk(self.tree)}
        return self.imports <= _HARMLESS_IMPORTS and not words & _HARMFUL_NAMES


def _imported(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module or ""


def statements_of(cell: str) -> tuple[Statement, ...]:
    return tuple(Statement(cell, index) for index in range(len(parsed(cell).body)))


@lru_cache(maxsize=128)
def parsed(cell: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(cell)


def cell_name(cell: str) -> str:
    """A file name for some source that is in no file."""
    return f"<cell {sha256(cell.encode(errors='replace')).hexdigest()[:12]}>"


def compiled(source: str, filename: str, tree: ast.Module | None = None) -> CodeType:
    """Compile the source, or a tree made from it, so that its lines can be quoted later."""
    lines = [f"{line}\n" for line in source.removesuffix("\n").split("\n")]
    linecache.cache[filename] = (len(source), None, lines, filename)
    lenient = __future__.annotations.compiler_flag  # a notebook may have asked for this earlier
    code: CodeType = compile(tree or source, filename, "exec", lenient, dont_inherit=True)
    return code


def is_own_file(filename: str) -> bool:
    """Is this a cell or a file of the learner's, and not part of Python or of a library?"""
    return not (filename.startswith((*_LIBRARIES, "<frozen")) or "-packages" + os.sep in filename)
