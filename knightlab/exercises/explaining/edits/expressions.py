"""Changes within a line, where a `rewrite` cannot say them."""

import ast
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from knightlab.exercises.explaining.edits.editor import Change, Editor, Splice
from knightlab.exercises.explaining.edits.kinds import Way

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
    ast.Mult: ["+", "**", "/"],
    ast.Div: ["//"],
    ast.FloorDiv: ["/", "%"],
    ast.Mod: ["//"],
    ast.BitXor: ["**"],
}


def _sides(node: ast.Compare) -> list[tuple[ast.expr, type, ast.expr]]:
    neighbours = pairwise([node.left, *node.comparators])
    return [(left, type(op), right) for op, (left, right) in zip(node.ops, neighbours, strict=True)]


def another_comparison(editor: Editor) -> Iterator[Change]:
    for node in editor.of_type(ast.Compare):
        for left, op, right in _sides(node):
            for rank, new in enumerate(_COMPARISONS[op]):
                splice = editor.between(left, right, new)
                yield editor.change(node.lineno, splice, extra_cost=min(rank, 3) / 2)


def all_comparisons_of_a_line(editor: Editor) -> Iterator[Change]:
    """What is wrong for one index is often wrong for the other too."""
    for line, tests in editor.by_line(ast.Compare):
        sides = [side for test in tests for side in _sides(test)]
        groups = [[side for side in sides if side[1] is op] for op in _COMPARISONS]
        chains = [_sides(test) for test in tests if len(test.ops) == 2]
        groups += [[chain[end] for chain in chains] for end in (0, 1)]
        for group in (group for group in groups if len(group) > 1):
            splices = [editor.between(a, b, _COMPARISONS[op][0]) for a, op, b in group]
            yield editor.change(line, *splices)


def lower_bounds(editor: Editor) -> Iterator[Change]:
    """Each test against an upper end gets one against 0."""
    forms = {ast.Lt: "0 <= {test}", ast.GtE: "{left} < 0 or {test}"}
    for line, tests in editor.by_line(ast.Compare):
        for op, form in forms.items():
            splices = [
                editor.instead_of(t, form.format(test=editor.source(t), left=editor.source(t.left)))
                for t in tests
                if len(t.ops) == 1 and type(t.ops[0]) is op
                if type(t.comparators[0]) is not ast.Constant
            ]
            if splices:
                yield editor.change(line, *splices)


def parts_of_pairs(editor: Editor) -> Iterator[Change]:
    """Two pairs are compared, where one part of each was meant."""
    for node in editor.of_type(ast.Compare):
        for left, _, right in _sides(node):
            if editor.holds(left, "pair") or editor.holds(right, "pair"):
                ends = [editor.span(side)[1] for side in (left, right)]
                for part in ("[0]", "[1]"):
                    yield editor.change(node.lineno, *((end, end, part) for end in ends))


def and_for_or(editor: Editor) -> Iterator[Change]:
    for node in editor.of_type(ast.BoolOp):
        other = "or" if isinstance(node.op, ast.And) else "and"
        splices = [editor.between(left, right, other) for left, right in pairwise(node.values)]
        yield editor.change(node.lineno, *splices)
        for splice in splices if len(splices) > 1 else []:
            yield editor.change(node.lineno, splice, extra_cost=0.6)


def alternatives_compared(editor: Editor) -> Iterator[Change]:
    """`x == 1 or 2` becomes `x in (1, 2)`."""
    for node in editor.of_type(ast.BoolOp):
        match node.values:
            case [ast.Compare(left, [ast.Eq()], [first]), *others] if type(node.op) is ast.Or:
                if all(isinstance(other, ast.Constant) for other in others):
                    values = ", ".join(map(editor.source, [first, *others]))
                    yield editor.replace(node, f"{editor.source(left)} in ({values})")


def part_of_a_test_dropped(editor: Editor) -> Iterator[Change]:
    for node in editor.of_type(ast.BoolOp):
        word = " and " if isinstance(node.op, ast.And) else " or "
        for dropped in node.values:
            kept = [editor.condition(part) for part in node.values if part is not dropped]
            yield editor.replace(node, word.join(kept))


def another_operator(editor: Editor) -> Iterator[Change]:
    for node in editor.of_type(ast.BinOp):
        for rank, new in enumerate(_OPERATORS.get(type(node.op), [])):
            splice = editor.between(node.left, node.right, new)
            yield editor.change(node.lineno, splice, extra_cost=rank)


def sum_in_brackets(editor: Editor) -> Iterator[Change]:
    """`a + b // 2` becomes `(a + b) // 2`."""
    for node in editor.of_type(ast.BinOp):
        if isinstance(node.op, ast.Add | ast.Sub) and isinstance(node.right, ast.BinOp):
            start, end = editor.span(node)[0], editor.span(node.right.left)[1]
            yield editor.change(node.lineno, (start, start, "("), (end, end, ")"))


def _whole_numbers(editor: Editor) -> list[Any]:
    return [node for node in editor.of_type(ast.Constant) if type(node.value) is int]


def nearby_number(editor: Editor) -> Iterator[Change]:
    for node in _whole_numbers(editor):
        parent = editor.parents[node]
        op = getattr(parent, "op", None)
        number, whole = (-node.value, parent) if isinstance(op, ast.USub) else (node.value, node)
        scales = op is not None and not isinstance(op, ast.Add | ast.Sub | ast.USub)
        for other in dict.fromkeys([number + 1, number - 1, -number, 0]):
            if other != number:
                yield editor.replace(whole, str(other), extra_cost=1.3 if scales else 0)


def variable_for_a_number(editor: Editor) -> Iterator[Change]:
    """As where every 8 should be `n`."""
    for node in _whole_numbers(editor):
        same = [other for other in _whole_numbers(editor) if other.value == node.value]
        for name in editor.names_of("int") if node.value > 2 else []:
            yield editor.change(node.lineno, *(editor.instead_of(other, name) for other in same))


def _called(node: ast.Call) -> str:
    return getattr(node.func, "attr", None) or getattr(node.func, "id", "")


def mixed_up(*pairs: str) -> Way:
    """One function or method for the other, in each of pairs like "min max"."""

    def way(editor: Editor) -> Iterator[Change]:
        for node in editor.of_type(ast.Call):
            called, end = _called(node), editor.span(node.func)[1]
            for first, second in map(str.split, pairs):
                if called in (first, second):
                    other = second if called == first else first
                    yield editor.change(node.lineno, (end - len(called), end, other))

    return way


def sorting_option(editor: Editor) -> Iterator[Change]:
    options = ("key=len", "reverse=True", "key=lambda item: item[0]", "key=lambda item: item[1]")
    for node in editor.of_type(ast.Call):
        if _called(node) in ("min", "max", "sorted", "sort"):
            close, comma = editor.span(node)[1] - 1, ", " if node.args or node.keywords else ""
            for option in options:
                yield editor.change(node.lineno, (close, close, comma + option))


def call_left_out(editor: Editor) -> Iterator[Change]:
    for node in editor.of_type(ast.Call):
        match node:
            case ast.Call(ast.Name(), [inner]) if not isinstance(inner, ast.GeneratorExp):
                yield editor.replace(node, editor.operand(inner))


def _swapped(editor: Editor, a: Any, b: Any) -> tuple[Splice, Splice]:
    return (*editor.span(a), editor.source(b)), (*editor.span(b), editor.source(a))


def neighbours_swapped(editor: Editor) -> Iterator[Change]:
    """Two arguments, or two items of a short list."""
    rows = [node.args for node in editor.of_type(ast.Call)]
    rows += [node.elts for node in editor.of_type(ast.List, ast.Tuple) if len(node.elts) <= 3]
    for row in rows:
        for a, b in pairwise(row):
            yield editor.change(a.lineno, *_swapped(editor, a, b))


def list_for_tuple(editor: Editor) -> Iterator[Change]:
    for node in editor.of_type(ast.List, ast.Tuple):
        if isinstance(node.ctx, ast.Load):
            items = ", ".join(map(editor.source, node.elts))
            as_tuple = f"({items},)" if len(node.elts) == 1 else f"({items})"
            yield editor.replace(node, as_tuple if type(node) is ast.List else f"[{items}]")


def f_string(editor: Editor) -> Iterator[Change]:
    for node in editor.of_type(ast.Constant):
        if isinstance(node.value, str) and "{" in node.value and "format" not in editor.words:
            yield editor.replace(node, f"f{editor.source(node)}")


def whole_slice(editor: Editor) -> Iterator[Change]:
    return (editor.replace(node, ":") for node in editor.of_type(ast.Slice))


def narrower_comprehension(editor: Editor) -> Iterator[Change]:
    """Leave out what was seen, or what is below zero."""
    for node in editor.of_type(ast.ListComp, ast.SetComp, ast.GeneratorExp):
        last = node.generators[-1]
        end, word = editor.span((last.ifs or [last.iter])[-1])[1], "and" if last.ifs else "if"
        tests = []
        if editor.holds(last.target, "pair") or isinstance(last.target, ast.Tuple):
            containers = editor.names_of("list", "set", "dict")
            tests += [f"{ast.unparse(last.target)} not in {name}" for name in containers]
        if isinstance(node.elt, ast.Subscript):
            tests.append(f"{editor.source(node.elt)} >= 0")
        for test in tests:
            yield editor.change(node.lineno, (end, end, f" {word} {test}"))
