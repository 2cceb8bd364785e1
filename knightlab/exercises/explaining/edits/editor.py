"""Change the text of one statement by way of its syntax tree, and leave the rest as typed."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import accumulate
from textwrap import dedent, indent
from typing import Any, NamedTuple

from knightlab.exercises.program import words_in

Splice = tuple[int, int, str]  # replace the text from here to there with this
LOOPS = (ast.For, ast.While)
LOOSE = (ast.BinOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.UnaryOp, ast.Tuple)
BINDS_TIGHTLY = (ast.BinOp, ast.UnaryOp, ast.Attribute, ast.Starred)


class Change(NamedTuple):
    line: int  # within the statement
    text: str  # the whole statement afterwards
    is_addition: bool = False  # it only adds lines
    extra_cost: float = 0  # for the less likely of several


class Gap(NamedTuple):
    """A place for a new statement."""

    change: Change
    is_before: bool  # the change's line; or else after it


class Editor:
    """One statement of a learner's.

    `types` says what sort of thing each variable was seen to hold. `model` is the solution, in the
    learner's own names.
    """

    def __init__(
        self, text: str, types: Mapping[str, set[str]] | None = None, model: ast.AST | None = None
    ) -> None:
        self.text, self.lines, self.types = text, text.split("\n"), types or {}
        self.model = model or ast.Module([], [])
        self.tree = ast.parse(text).body[0]
        self.nodes: list[Any] = list(ast.walk(self.tree))
        self.parents: dict[ast.AST, Any] = {
            child: node for node in self.nodes for child in ast.iter_child_nodes(node)
        }
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self._by_type: dict[type, list[Any]] = defaultdict(list)
        for node in self.nodes:
            self._by_type[type(node)].append(node)
        read = {n.id for n in self.of_type(ast.Name) if type(n.ctx) is ast.Load}
        bound = [n.id for n in self.of_type(ast.Name) if type(n.ctx) is ast.Store]
        self.parameters = [node.arg for node in self.of_type(ast.arg)]
        self.names = list(dict.fromkeys([*self.parameters, *bound]))
        self.unread = [name for name in self.names if name not in read and name != "_"]

    # Reading the statement.

    def of_type(self, *types: type) -> list[Any]:
        return [node for kind in types for node in self._by_type[kind]]

    @cached_property
    def values(self) -> list[Any]:
        """The expressions that give a value."""
        expressions = (node for node in self.nodes if isinstance(node, ast.expr))
        return [node for node in expressions if type(getattr(node, "ctx", ast.Load())) is ast.Load]

    @cached_property
    def words(self) -> set[str]:
        return words_in(self.tree)

    def span(self, node: Any) -> tuple[int, int]:
        start = self._at(node.lineno, node.col_offset)
        return start, self._at(node.end_lineno, node.end_col_offset)

    def _at(self, line: int, column: int) -> int:
        """Python counts columns in bytes."""
        return self._starts[line - 1] + len(self.lines[line - 1].encode()[:column].decode())

    def source(self, node: Any) -> str:
        return self.text[slice(*self.span(node))]

    def operand(self, node: Any) -> str:
        """Its source, in a form that can stand next to an operator."""
        return f"({self.source(node)})" if isinstance(node, LOOSE) else self.source(node)

    def condition(self, node: Any) -> str:
        """Its source, in a form that can stand next to `and` or `or`."""
        return self.operand(node) if isinstance(node, ast.BoolOp) else self.source(node)

    def whole(self, node: Any) -> str:
        """A statement's lines, without their margin."""
        return dedent("\n".join(self.lines[node.lineno - 1 : node.end_lineno]))

    def margin(self, node: Any) -> str:
        line: str = self.lines[node.lineno - 1]
        return line[: len(line) - len(line.lstrip())]

    def holds(self, node: Any, *types: str) -> bool:
        """Is it a variable that has been seen to hold one of these sorts of thing?"""
        return isinstance(node, ast.Name) and not self.types.get(node.id, set()).isdisjoint(types)

    def names_of(self, *types: str) -> list[str]:
        return [name for name in self.names if self.holds(ast.Name(name), *types)]

    def by_line(self, kind: type) -> Iterator[tuple[int, list[Any]]]:
        for line in sorted({node.lineno for node in self.of_type(kind)}):
            yield line, [node for node in self.of_type(kind) if node.lineno == line]

    def lines_behind(self, line: int) -> set[int]:
        """Those that give a value to a name that this line reads."""
        read = {node.id for node in self.of_type(ast.Name) if node.lineno == line}
        assignments = self.of_type(ast.Assign)
        return {n.lineno for n in assignments if getattr(n.targets[0], "id", "") in read} - {line}

    def around(self, node: Any) -> Iterator[Any]:
        while node := self.parents.get(node):
            yield node

    @cached_property
    def blocks(self) -> list[tuple[Any, list[Any]]]:
        """Each indented block without its docstring, beside the statement that it belongs to."""
        found = []
        for node in self.nodes:
            for field in ("body", "orelse", "finalbody"):
                block = getattr(node, field, None)
                if block and isinstance(block, list) and all(map(self._has_own_lines, block)):
                    is_elif = field == "orelse" and block[0].col_offset == node.col_offset
                    if not is_elif and (code := [n for n in block if not is_docstring(n)]):
                        found.append((node, code))
        return found

    def _has_own_lines(self, node: ast.stmt) -> bool:
        return self.span(node)[0] == self._starts[node.lineno - 1] + len(self.margin(node))

    # Splices: the parts of a change.

    def instead_of(self, node: Any, new: str) -> Splice:
        return *self.span(node), new.replace("\n", "\n" + self.margin(node))

    def between(self, left: Any, right: Any, new: str) -> Splice:
        """Another operator between two nodes."""
        start, end = self.span(left)[1], self.span(right)[0]
        found = re.search(r"[^\s()\\](?:[^()\n\\]*[^\s()\\])?", self.text[start:end])
        return (start + found.start(), start + found.end(), new) if found else (start, start, "")

    def removal(self, first: int, last: Any) -> Splice:
        """From the line `first` to the end of the statement `last`."""
        return self._starts[first - 1] - 1, self._starts[last.end_lineno] - 1, ""

    def before(self, node: Any, new: str) -> Splice:
        place = self._starts[node.lineno - 1] - 1
        return place, place, "\n" + indent(new, self.margin(node))

    def after(self, node: Any, new: str, level_of: Any = None) -> Splice:
        place = self._starts[node.end_lineno] - 1
        return place, place, "\n" + indent(new, self.margin(level_of or node))

    # Changes.

    def change(self, line: int, *splices: Splice, extra_cost: float = 0) -> Change:
        text = self.text
        for start, end, new in sorted(splices, reverse=True):
            text = text[:start] + new + text[end:]
        is_addition = all(start == end and new[:1] == "\n" for start, end, new in splices)
        return Change(line, text, is_addition, extra_cost)

    def replace(self, node: Any, new: str, loose: bool = False, extra_cost: float = 0) -> Change:
        """`loose` says that `new` needs brackets where it stands next to an operator."""
        start, end = self.span(node)
        parent, edges = self.parents.get(node), self.text[start - 1] + self.text[end : end + 1]
        is_tight = (
            isinstance(parent, BINDS_TIGHTLY)
            or type(parent) is ast.Subscript
            and node is parent.value
        )
        if loose and is_tight and edges != "()":
            new = f"({new})"
        return self.change(node.lineno, self.instead_of(node, new), extra_cost=extra_cost)

    def gaps(self, new: str) -> list[Gap]:
        """A new statement, at each place where one may stand.

        Of several that would do, the natural one is in the fewest loops, just before it is needed.
        For an attribute it is `__init__`.
        """
        ranked = []
        for owner, block in self.blocks:
            loops = sum(isinstance(node, LOOPS) for node in [owner, *self.around(owner)])
            is_late = new.startswith("self.") and getattr(owner, "name", "") != "__init__"
            for gap in self._gaps_in(block, new):
                is_an_afterthought = gap.change.line == self.tree.end_lineno
                ranked.append((is_late, loops, is_an_afterthought, -gap.change.line, gap))
        return [
            Gap(gap.change._replace(extra_cost=rank / 1000 + 0.6 * is_late), gap.is_before)
            for rank, (is_late, *_, gap) in enumerate(sorted(ranked))
        ]

    def _gaps_in(self, block: list[Any], new: str) -> Iterator[Gap]:
        yield Gap(self.change(block[0].lineno, self.before(block[0], new)), is_before=True)
        for node, following in zip(block, [*block[1:], None], strict=True):
            if isinstance(node, ast.Return | ast.Continue | ast.Break):
                break
            if following and (hasattr(node, "body") or new.startswith("if ")):
                yield Gap(self.change(following.lineno, self.after(node, new)), is_before=True)
            else:
                yield Gap(self.change(node.end_lineno, self.after(node, new)), is_before=False)


def is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


@lru_cache(maxsize=256)
def phrases(code: str) -> set[tuple[str, ...]]:
    """Each run of three words or signs."""
    words = re.findall(r"\w+|[^\w\s]", code)
    return set(zip(words, words[1:], words[2:], strict=False))
