"""Changes within a line."""

import ast
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from knightlab.exercises.diagnosis.edits.editor import Edit, Editor

# For each operator, what may have been meant, the likeliest first.
_COMPARISONS: dict[type, list[str]] = {
    ast.Lt: ["<=", ">", ">=", "==", "!="],
    ast.LtE: ["<", ">=", ">", "=="],
    ast.Gt: [">=", "<", "<=", "==", "!="],
    ast.GtE: [">", "<=", "<", "=="],
    ast.Eq: ["!=", "<=", ">=", "<", ">", "in"],
    ast.NotEq: ["==", "<", ">"],
    ast.In: ["not in"],
    ast.NotIn: ["in"],
    ast.Is: ["==", "is not"],
    ast.IsNot: ["!=", "is"],
}
_OPERATORS: dict[type, list[str]] = {
    ast.Add: ["-", "*"],
    ast.Sub: ["+"],
    ast.Mult: ["+", "**"],
    ast.Div: ["//"],
    ast.FloorDiv: ["/", "%"],
    ast.Mod: ["//"],
    ast.BitXor: ["**"],
}
_LOOKALIKES = [
    ("min", "max"),
    ("any", "all"),
    ("len", "sum"),
    ("pop", "popleft"),
    ("pop", "remove"),
    ("append", "appendleft"),
    ("append", "extend"),
    ("append", "add"),
    ("list", "tuple"),
    ("sorted", "frozenset"),
    ("set", "frozenset"),
    ("sort", "sorted"),
]
_CONTAINERS = ("list", "set", "dict")


def expression_edits(editor: Editor) -> Iterator[Edit]:
    for node in editor.nodes:
        if edits := _BY_TYPE.get(type(node)):
            yield from edits(editor, node)
        if isinstance(node, ast.expr) and type(getattr(node, "ctx", ast.Load())) is ast.Load:
            yield from _by_role(editor, node, editor.parents[node])
    for line, nodes in editor.nodes_by_line():
        yield from _all_comparisons(editor, line, nodes)


def _sides(node: ast.Compare) -> Iterator[tuple[ast.expr, type, ast.expr]]:
    for op, (left, right) in zip(node.ops, pairwise([node.left, *node.comparators]), strict=True):
        yield left, type(op), right


def _comparison(editor: Editor, node: ast.Compare) -> Iterator[Edit]:
    for left, op, right in _sides(node):
        for rank, new in enumerate(_COMPARISONS[op]):
            change = editor.between(left, right, new)
            yield editor.edit("comparison", 1 + min(rank, 3) / 2, node.lineno, change)
        if op is ast.Lt and editor.source(right) == "0":  # -1 and -2 may mean different things
            changes = editor.between(left, right, "=="), (*editor.span(right), "-1")
            yield editor.edit("comparison", 2.2, node.lineno, *changes)
        if editor.holds(left, "pair") or editor.holds(right, "pair"):  # was one part of it meant?
            ends = [editor.span(side)[1] for side in (left, right)]
            for part in ("[0]", "[1]"):
                yield editor.edit("type", 2.2, node.lineno, *((end, end, part) for end in ends))


def _all_comparisons(editor: Editor, line: int, nodes: list[Any]) -> Iterator[Edit]:
    """What is wrong for the row is often wrong for the column too."""
    tests = [node for node in nodes if isinstance(node, ast.Compare)]
    sides = [side for test in tests for side in _sides(test)]
    for op, (new, *_) in _COMPARISONS.items():
        changes = [editor.between(left, right, new) for left, its, right in sides if its is op]
        if len(changes) > 1:
            yield editor.edit("comparison", 1.1, line, *changes)
    chains = [list(_sides(test)) for test in tests if len(test.ops) == 2]
    for ends in zip(*chains, strict=True) if len(chains) > 1 else []:
        changes = [editor.between(left, right, _COMPARISONS[op][0]) for left, op, right in ends]
        yield editor.edit("comparison", 1.1, line, *changes)
    forms = {ast.Lt: "0 <= {test}", ast.GtE: "{left} < 0 or {test}"}
    for bounded, form in forms.items():
        changes = [
            (
                *editor.span(test),
                form.format(test=editor.source(test), left=editor.source(test.left)),
            )
            for test in tests
            if [*map(type, test.ops)] == [bounded] and type(test.comparators[0]) is not ast.Constant
        ]
        if changes:
            yield editor.edit("test incomplete", 1.6, line, *changes)


def _and_or(editor: Editor, node: ast.BoolOp) -> Iterator[Edit]:
    own, other = ("and", "or") if isinstance(node.op, ast.And) else ("or", "and")
    changes = [editor.between(left, right, other) for left, right in pairwise(node.values)]
    yield editor.edit("and or", 1.2, node.lineno, *changes)
    for change in changes if len(changes) > 1 else []:
        yield editor.edit("and or", 1.8, node.lineno, change)
    for dropped in node.values:
        kept = [part for part in node.values if part is not dropped]
        texts = [editor.operand(p) if isinstance(p, ast.BoolOp) else editor.source(p) for p in kept]
        yield editor.replace("test", 2.4, node, f" {own} ".join(texts))


def _arithmetic(editor: Editor, node: ast.BinOp) -> Iterator[Edit]:
    left, right = node.left, node.right
    for rank, new in enumerate(_OPERATORS.get(type(node.op), [])):
        yield editor.edit("value", 1.8 + rank, node.lineno, editor.between(left, right, new))
    if isinstance(node.op, ast.Add | ast.Sub):
        swap = (
            (*editor.span(left), editor.source(right)),
            (*editor.span(right), editor.source(left)),
        )
        yield editor.edit("order", 1.8, node.lineno, *swap)
        by_one = isinstance(right, ast.Constant)
        kind, cost = ("one off", 1.3) if by_one else ("value", 2.8)
        yield editor.replace(kind, cost, node, editor.source(left))
    match node:
        case ast.BinOp(ast.List([ast.BinOp() | ast.List() as row]), ast.Mult(), count):
            rows = f"[{editor.source(row)} for _ in range({editor.source(count)})]"
            yield editor.replace("copy", 1, node, rows)
        case ast.BinOp(_, ast.Add() | ast.Sub(), ast.BinOp(left=inner)):
            start, end = editor.span(node)[0], editor.span(inner)[1]
            yield editor.edit("brackets", 1.8, node.lineno, (start, start, "("), (end, end, ")"))


def _constant(editor: Editor, node: ast.Constant) -> Iterator[Edit]:
    value, parent = node.value, editor.parents[node]
    if isinstance(value, bool):
        yield editor.replace("value", 1.8, node, str(not value))
    elif isinstance(value, int):
        negative = isinstance(parent, ast.UnaryOp) and isinstance(parent.op, ast.USub)
        number, whole = (-value, parent) if negative else (value, node)
        scales = not isinstance(getattr(parent, "op", ast.Add()), ast.Add | ast.Sub | ast.USub)
        for other in dict.fromkeys([number + 1, number - 1, -number, 0]):
            if other != number:
                yield editor.replace("one off", 3 if scales else 1.7, whole, str(other))
        for name in editor.names_of("int") if abs(number) > 2 else []:
            same = [n for n in editor.nodes if isinstance(n, ast.Constant) and n.value == value]
            yield editor.edit("value", 2, node.lineno, *((*editor.span(n), name) for n in same))


def _call(editor: Editor, node: ast.Call) -> Iterator[Edit]:
    called = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
    end, close = editor.span(node.func)[1], editor.span(node)[1] - 1
    args = [editor.source(arg) for arg in node.args]
    for pair in _LOOKALIKES:
        if called in pair:
            other = pair[pair[0] == called]
            yield editor.edit("function", 1.6, node.lineno, (end - len(called), end, other))
    if called == "append" and args and {"heappop", "heapq"} & {*editor.types}:
        heap = editor.source(getattr(node.func, "value", node.func))
        for push in ("heappush", "heapq.heappush"):
            yield editor.replace("function", 1.5, node, f"{push}({heap}, {args[0]})")
    if called == "pop":
        for new in ("pop(0)", "popleft()", "pop()"):
            yield editor.edit("function", 1.4, node.lineno, (end - 3, close + 1, new))
    if called in ("min", "max", "sorted", "sort"):
        comma = ", " if node.args or node.keywords else ""
        for option in ("key=len", "reverse=True", *(f"key=lambda item: item[{n}]" for n in (0, 1))):
            yield editor.edit("order", 1.9, node.lineno, (close, close, comma + option))
    if len(args) == 1:
        if called in ("set", "list", "deque", "frozenset", "extend"):
            yield editor.replace("square taken apart", 1.5, node.args[0], f"[{args[0]}]")
        if called == "range":
            yield editor.replace("one off", 1.8, node.args[0], f"1, {args[0]}")
        if called == "len":
            inner = node.args[0]
            other = editor.source(inner.value) if type(inner) is ast.Subscript else f"{args[0]}[0]"
            yield editor.replace("size", 1.3, inner, other)
        if isinstance(node.func, ast.Name) and not isinstance(node.args[0], ast.GeneratorExp):
            yield editor.replace("function", 2.8, node, editor.operand(node.args[0]))
    if called in ("append", "add") and len(args) == 2:
        yield editor.edit("brackets", 1, node.lineno, (end, end, "("), (close, close, ")"))
    yield from _neighbours_swapped(editor, node.args)


def _neighbours_swapped(editor: Editor, parts: list[ast.expr]) -> Iterator[Edit]:
    for a, b in pairwise(parts):
        swap = (*editor.span(a), editor.source(b)), (*editor.span(b), editor.source(a))
        yield editor.edit("order", 2.3, a.lineno, *swap)


def _display(editor: Editor, node: ast.List | ast.Tuple) -> Iterator[Edit]:
    items = ", ".join(map(editor.source, node.elts))
    if isinstance(node.ctx, ast.Load):
        as_tuple = f"({items},)" if len(node.elts) == 1 else f"({items})"
        yield editor.replace("type", 2, node, as_tuple if type(node) is ast.List else f"[{items}]")
    if len(node.elts) <= 3:
        yield from _neighbours_swapped(editor, node.elts)


def _lookup(editor: Editor, node: ast.Subscript) -> Iterator[Edit]:
    if isinstance(node.ctx, ast.Load):
        whole = editor.source(node.value)
        yield editor.replace("value", 3, node, whole)
        if isinstance(node.value, ast.Attribute):
            yield editor.replace("not called", 1, node, f"{whole}({editor.source(node.slice)})")
        if isinstance(node.slice, ast.Slice):
            yield editor.replace("one off", 1.9, node.slice, ":")
        for name in editor.names_of("pair") if editor.source(node.slice) == "-1" else []:
            yield editor.replace("name", 2.4, node, name)
        if editor.source(node.slice) == "0" and isinstance(editor.parents[node], ast.Assign):
            for taken in ("pop(0)", "popleft()"):
                yield editor.replace("function", 2, node, f"{whole}.{taken}")


def _not(editor: Editor, node: ast.UnaryOp) -> Iterator[Edit]:
    if not isinstance(node.operand, ast.Constant):
        kind = "test" if isinstance(node.op, ast.Not) else "value"
        yield editor.replace(kind, 1.9, node, editor.operand(node.operand))


def _by_role(editor: Editor, node: Any, parent: Any) -> Iterator[Edit]:
    """Changes that suit an expression because of where it stands."""
    source, operand = editor.source(node), editor.operand(node)
    is_argument = isinstance(parent, ast.Call) and node is not parent.func
    is_value = isinstance(parent, ast.Assign | ast.AugAssign | ast.Return)
    is_index = isinstance(parent, ast.Subscript | ast.Slice) and node is not getattr(
        parent, "value", 0
    )
    if node is getattr(parent, "test", None):
        yield editor.replace("test", 2.2, node, f"not {operand}")
    if node is getattr(parent, "iter", None):
        yield editor.replace("loop over a copy", 1.2, node, f"list({source})")
        for form in ("range({})", "range(len({}))", "reversed({})", "enumerate({})"):
            yield editor.replace("loop", 2.7, node, form.format(source))
    if (is_argument or is_value) and editor.holds(node, *_CONTAINERS):
        yield editor.replace("copy", 1.4, node, f"{source}.copy()")
    if isinstance(node, ast.Attribute) and node is not getattr(parent, "func", None):
        yield editor.replace("not called", 1, node, f"{source}()")
    if isinstance(parent, ast.Return) and not editor.holds(node, "int", "bool"):
        yield editor.replace("order", 2.9, node, f"{operand}[::-1]")
    if editor.holds(node, "list", "pair") and not isinstance(parent, ast.Attribute):
        for form in ("len({})", "tuple({})", "list({})", "[{}]", "{}[0]", "{}[1]"):
            yield editor.replace("type", 3.2, node, form.format(source))
    if isinstance(node, ast.Subscript) and isinstance(parent, ast.BinOp | ast.Compare):
        for form in ("[{}]", "{}[0]", "{}[1]"):
            yield editor.replace("type", 3.2, node, form.format(source))
    may_be_a_number = editor.holds(node, "int") or type(node) in (
        ast.Call,
        ast.BinOp,
        ast.Subscript,
    )
    if isinstance(parent, ast.Tuple | ast.Lambda) and (
        may_be_a_number or editor.holds(node, "float")
    ):
        yield editor.replace("order", 2.5, node, f"-{operand}")
    if may_be_a_number and (is_value or isinstance(parent, ast.Tuple)):
        for name in (name for name in editor.names_of("int") if name in editor.unread):
            yield editor.replace("value", 1.7, node, f"{name} + {source}")
    if may_be_a_number and (is_argument or is_value or is_index or type(parent) is ast.Compare):
        in_range = is_argument and getattr(parent.func, "id", "") == "range"
        for step in (" + 1", " - 1"):
            yield editor.replace("one off", 1.8 if in_range else 2.5, node, source + step, True)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub):
            yield editor.replace("value", 2.6, node, f"abs({source})")
        if isinstance(parent, ast.Return):
            yield editor.replace("value", 2.9, node, f"{operand} // 2")


_BY_TYPE: dict[type, Any] = {
    ast.Compare: _comparison,
    ast.BoolOp: _and_or,
    ast.BinOp: _arithmetic,
    ast.Constant: _constant,
    ast.Call: _call,
    ast.List: _display,
    ast.Tuple: _display,
    ast.Subscript: _lookup,
    ast.UnaryOp: _not,
}
