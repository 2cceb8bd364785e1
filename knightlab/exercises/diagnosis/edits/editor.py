"""Change the text of one statement by way of its syntax tree, and leave the rest as typed."""

import ast
import re
from collections.abc import Iterator, Mapping
from itertools import accumulate
from textwrap import dedent, indent
from typing import Any, NamedTuple

Change = tuple[int, int, str]  # replace the text from here to there with this
_BINDS_TIGHTLY = (ast.BinOp, ast.UnaryOp, ast.Attribute, ast.Starred)


class Edit(NamedTuple):
    kind: str  # a key of wording.QUESTIONS
    cost: float  # from 1 for an everyday slip to 5 for a long shot
    line: int  # within the statement
    text: str  # the whole statement afterwards


class Editor:
    """`types` says, for each variable that was seen to hold something, what sort of thing."""

    def __init__(self, text: str, types: Mapping[str, set[str]]) -> None:
        self.text, self.types, self.lines = text, types, text.split("\n")
        self.tree = ast.parse(text).body[0]
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.nodes: list[Any] = list(ast.walk(self.tree))
        self.parents: dict[ast.AST, Any] = {
            child: node for node in self.nodes for child in ast.iter_child_nodes(node)
        }
        bound = [n.id for n in self.nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Store]
        self.parameters = [n.arg for n in self.nodes if isinstance(n, ast.arg)]
        read = {n.id for n in self.nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Load}
        self.names = list(dict.fromkeys([*self.parameters, *bound]))
        self.unread = [name for name in self.names if name not in read and name != "_"]

    def span(self, node: Any) -> tuple[int, int]:
        return self._at(node.lineno, node.col_offset), self._at(
            node.end_lineno, node.end_col_offset
        )

    def _at(self, line: int, column: int) -> int:
        """Python counts columns in bytes."""
        return self._starts[line - 1] + len(self.lines[line - 1].encode()[:column].decode())

    def source(self, node: Any) -> str:
        return self.text[slice(*self.span(node))]

    def operand(self, node: Any) -> str:
        """Its source, in a form that can stand next to an operator."""
        loose = (ast.BinOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.UnaryOp, ast.Tuple)
        source = self.source(node)
        return f"({source})" if isinstance(node, loose) else source

    def holds(self, node: Any, *types: str) -> bool:
        """Is it a variable that has been seen to hold one of these sorts of thing?"""
        return isinstance(node, ast.Name) and not self.types.get(node.id, set()).isdisjoint(types)

    def names_of(self, *types: str) -> list[str]:
        return [name for name in self.names if self.holds(ast.Name(name), *types)]

    def nodes_by_line(self) -> Iterator[tuple[int, list[Any]]]:
        for line in range(1, len(self.lines) + 1):
            yield line, [node for node in self.nodes if getattr(node, "lineno", 0) == line]

    def lines_behind(self, line: int) -> set[int]:
        """Those that give a value to a name that this line reads."""
        read = {n.id for n in self.nodes if isinstance(n, ast.Name) and n.lineno == line}
        plain = (node for node in self.nodes if isinstance(node, ast.Assign))
        return {n.lineno for n in plain if getattr(n.targets[0], "id", "") in read} - {line}

    def around(self, node: Any) -> Iterator[Any]:
        while node := self.parents.get(node):
            yield node

    def edit(self, kind: str, cost: float, line: int, *changes: Change) -> Edit:
        text = self.text
        for start, end, new in sorted(changes, reverse=True):
            text = text[:start] + new + text[end:]
        return Edit(kind, cost, line, text)

    def replace(self, kind: str, cost: float, node: Any, new: str, loose: bool = False) -> Edit:
        """`loose` says that `new` needs brackets where it stands next to an operator."""
        start, end = self.span(node)
        parent, bracketed = self.parents.get(node), self.text[start - 1] + self.text[end : end + 1]
        if loose and isinstance(parent, _BINDS_TIGHTLY) and bracketed != "()":
            new = f"({new})"
        return self.edit(kind, cost, node.lineno, (start, end, new))

    def between(self, left: Any, right: Any, new: str) -> Change:
        """A change of the operator that stands between two nodes."""
        start, end = self.span(left)[1], self.span(right)[0]
        found = re.search(r"[^\s()\\](?:[^()\n\\]*[^\s()\\])?", self.text[start:end])
        return (start + found.start(), start + found.end(), new) if found else (start, start, "")

    def blocks(self) -> Iterator[tuple[Any, list[ast.stmt]]]:
        """Each indented block, with the statement that it belongs to."""
        for node in self.nodes:
            for field in ("body", "orelse", "finalbody"):
                block = getattr(node, field, None)
                if block and isinstance(block, list) and all(map(self._has_own_lines, block)):
                    is_elif = field == "orelse" and block[0].col_offset == node.col_offset
                    yield from [] if is_elif else [(node, block)]

    def _has_own_lines(self, node: ast.stmt) -> bool:
        return self.span(node)[0] == self._starts[node.lineno - 1] + len(self.margin(node))

    def margin(self, node: ast.stmt) -> str:
        line = self.lines[node.lineno - 1]
        return line[: len(line) - len(line.lstrip())]

    def whole(self, node: Any) -> str:
        """A statement's lines, without their margin."""
        return dedent("\n".join(self.lines[node.lineno - 1 : node.end_lineno]))

    def removal(self, first: int, last: Any) -> Change:
        """From the line `first` to the end of the statement `last`."""
        return self._starts[first - 1] - 1, self._starts[last.end_lineno] - 1, ""

    def before(self, node: Any, new: str) -> Change:
        place = self._starts[node.lineno - 1] - 1
        return place, place, "\n" + indent(new, self.margin(node))

    def after(self, node: Any, new: str, level_of: Any = None) -> Change:
        place = self._starts[node.end_lineno] - 1
        return place, place, "\n" + indent(new, self.margin(level_of or node))

    def gaps(self, kind: str, cost: float, new: str) -> list[Edit]:
        """A new statement, at each place where one may stand.

        Of several that would do, the natural one is in the fewest loops, just before it is needed.
        """
        found = []
        for owner, block in self.blocks():
            loops = sum(isinstance(n, ast.For | ast.While) for n in [owner, *self.around(owner)])
            for edit in self._gaps_in(block, kind, cost, new):
                is_an_afterthought = edit.line == self.tree.end_lineno
                found.append((loops, is_an_afterthought, -edit.line, edit))
        return [edit for *_, edit in sorted(found)]

    def _gaps_in(self, block: list[ast.stmt], kind: str, cost: float, new: str) -> Iterator[Edit]:
        code = [node for node in block if not is_docstring(node)]
        if code:
            yield self.edit(f"{kind} before", cost, code[0].lineno, self.before(code[0], new))
        for node, following in zip(code, [*code[1:], None], strict=False):
            if isinstance(node, ast.Return | ast.Continue | ast.Break):
                break
            if following and (hasattr(node, "body") or new.startswith("if ")):
                yield self.edit(f"{kind} before", cost, following.lineno, self.after(node, new))
            else:
                line = node.end_lineno or node.lineno
                yield self.edit(f"{kind} after", cost, line, self.after(node, new))


def is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
