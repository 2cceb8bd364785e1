"""Changes that take a piece of the solution, and put it in the learner's own names."""

import ast
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from typing import Any

from knightlab.exercises.diagnosis.edits.editor import Edit, Editor, is_docstring
from knightlab.exercises.program import Program

_SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return)
_PAIRS: list[Any] = [(ast.Eq, ast.NotEq), (ast.Lt, ast.GtE), (ast.Gt, ast.LtE), (ast.In, ast.NotIn)]
_OPPOSITES = dict(_PAIRS) | {b: a for a, b in _PAIRS}


def borrowed_edits(editor: Editor, solution: ast.Module) -> Iterator[Edit]:
    """The solution must have been `renamed` already."""
    functions = [node for node in solution.body if hasattr(node, "body")]
    theirs = [node for function in functions for node in ast.walk(function)]
    known = {*editor.types, *editor.names}
    usable = [n for n in theirs if isinstance(n, ast.expr | ast.stmt) and _free(n) <= known]
    pieces = [(role, node) for role, node in _roles(theirs) if node in usable]
    for role, mine in _roles(editor.nodes):
        for other_role, other in pieces:
            if other_role == role:
                new = ast.unparse(other)
                kind = "test" if role == "test" else "value"
                yield editor.replace(kind, _cost(editor.source(mine), new), mine, new, True)
    tests = [test for role, test in pieces if role == "test"]
    tests += [node for node in usable if isinstance(node, ast.Compare)]
    extras = dict.fromkeys(text for test in tests for text in _both_ways(test))
    for mine in (test for role, test in _roles(editor.nodes) if role == "test"):
        for extra in (extra for extra in extras if extra not in editor.source(mine)):
            own = editor.operand(mine) if isinstance(mine, ast.BoolOp) else editor.source(mine)
            for new in (f"{own} and {extra}", f"{own} or {extra}", f"{extra} and {own}"):
                yield editor.replace("test incomplete", 3 + len(extra) / 100, mine, new)
    for line in (node for node in usable if _is_short(node)):
        new = ast.unparse(line)
        if new not in editor.text:
            yield from editor.gaps("missing", 3.6, new)
        for old in (node for node in editor.nodes if isinstance(node, _SIMPLE)):
            if isinstance(line, _SIMPLE) and not is_docstring(old):
                yield editor.replace("line", _cost(editor.source(old), new) + 0.4, old, new)


def _cost(mine: str, theirs: str) -> float:
    """The more alike two pieces are, the likelier it is that one was meant to be the other."""
    return 4.4 - 2.4 * SequenceMatcher(None, mine, theirs).ratio()


def _roles(nodes: list[Any]) -> Iterator[tuple[str, ast.expr]]:
    for node in nodes:
        match node:
            case ast.If(test) | ast.While(test) | ast.IfExp(test) | ast.comprehension(ifs=[test]):
                yield "test", test
            case ast.Return(value) if value:
                yield "result", value
            case ast.Assign(value=value) | ast.AugAssign(value=value):
                yield "value", value
            case ast.BoolOp(values=parts):
                yield from (("part", part) for part in parts)
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), args):
                yield from ((f"{name} {place}", arg) for place, arg in enumerate(args))
        if isinstance(node, ast.For | ast.comprehension):
            yield "loop", node.iter


def _both_ways(test: ast.expr) -> list[str]:
    """A test and its opposite, each fit to stand beside `and`."""
    text = ast.unparse(test)
    opposite = ast.unparse(ast.UnaryOp(ast.Not(), test))
    if isinstance(test, ast.Compare) and len(test.ops) == 1 and type(test.ops[0]) in _OPPOSITES:
        opposite = ast.unparse(
            ast.Compare(test.left, [_OPPOSITES[type(test.ops[0])]()], test.comparators)
        )
    return [f"({text})" if isinstance(test, ast.BoolOp) else text, opposite]


def _is_short(node: Any) -> bool:
    if isinstance(node, ast.If):
        return len(node.body) == 1 and not node.orelse and not hasattr(node.body[0], "body")
    return isinstance(node, _SIMPLE) and not is_docstring(node)


def _free(node: ast.AST) -> set[str]:
    """The names that it reads and does not itself set."""
    names = [name for name in ast.walk(node) if isinstance(name, ast.Name)]
    own = {name.id for name in names if type(name.ctx) is ast.Store}
    own |= {arg.arg for arg in ast.walk(node) if isinstance(arg, ast.arg)}
    return {name.id for name in names} - own


def renamed(solution: Program, names: Mapping[str, str]) -> ast.Module:
    """`names` gives, for a variable of the solution, the learner's that plays the same part."""
    tree = ast.Module([statement.new_node() for statement in solution.statements], [])
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
    return tree
