"""Changes that take a piece of the solution, and put it in the learner's own names."""

import ast
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any

from knightlab.exercises.explaining.edits.editor import Change, Editor, is_docstring, phrases
from knightlab.exercises.explaining.edits.kinds import Way
from knightlab.exercises.explaining.patterns import has, names_in

_SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Raise)
_PAIRS: list[Any] = [(ast.Eq, ast.NotEq), (ast.Lt, ast.GtE), (ast.Gt, ast.LtE), (ast.In, ast.NotIn)]
_OPPOSITES = dict(_PAIRS) | {b: a for a, b in _PAIRS}
_LOOPS_IN_A_LINE = (ast.comprehension, ast.Lambda)
_SAME_STYLE = 0.25  # the share of the learner's phrases that the solution has too
_TEST = "test"


def their_test(editor: Editor) -> Iterator[Change]:
    return _same_role(editor, tests=True)


def their_value(editor: Editor) -> Iterator[Change]:
    return _same_role(editor, tests=False)


def their_test_added(editor: Editor) -> Iterator[Change]:
    usable = _usable(editor)
    tests = [node for role, node in _roles(ast.walk(editor.model)) if role == _TEST]
    tests += [node for node in ast.walk(editor.model) if isinstance(node, ast.Compare)]
    extras = dict.fromkeys(text for test in tests if test in usable for text in _both_ways(test))
    foreign = 0 if _is_in_their_style(editor) else 2.5
    for mine in (node for role, node in _roles(editor.nodes) if role == _TEST):
        own = editor.condition(mine)
        for extra in (extra for extra in extras if extra not in own):
            for new in (f"{own} and {extra}", f"{own} or {extra}", f"{extra} and {own}"):
                yield editor.replace(mine, new, extra_cost=len(extra) / 100 + foreign)


def their_line(editor: Editor) -> Iterator[Change]:
    for theirs, new in _usable(editor).items():
        if isinstance(theirs, _SIMPLE):
            for old in (node for node in editor.of_type(*_SIMPLE) if not is_docstring(node)):
                yield editor.replace(old, new, extra_cost=_cost(editor, editor.source(old), theirs))


def their_line_added(*, before: bool) -> Way:
    def way(editor: Editor) -> Iterator[Change]:
        for theirs, new in _usable(editor).items():
            if _is_short(theirs) and new not in editor.text:
                cost = _foreignness(editor, "", theirs)
                for change, is_before in editor.gaps(new):
                    if is_before == before:
                        yield change._replace(extra_cost=change.extra_cost + cost)

    return way


@lru_cache(maxsize=1)
def _usable(editor: Editor) -> dict[Any, str]:
    """The pieces of the solution that use no name that the learner lacks, with their source."""
    functions = [node for node in ast.iter_child_nodes(editor.model) if hasattr(node, "body")]
    nodes = [node for function in functions for node in ast.walk(function)]
    pieces = [n for n in nodes if isinstance(n, ast.Compare) or _is_short(n)]
    pieces += [node for _, node in _roles(nodes)]
    known = {*editor.types, *editor.names}
    return {piece: ast.unparse(piece) for piece in pieces if _free_names(piece) <= known}


def _free_names(node: ast.AST) -> set[str]:
    """Those that it reads and does not itself set."""
    parameters = {arg.arg for arg in ast.walk(node) if isinstance(arg, ast.arg)}
    return names_in(node) - names_in(node, ast.Store) - parameters


def _same_role(editor: Editor, *, tests: bool) -> Iterator[Change]:
    usable = _usable(editor)
    pieces = [(role, n) for role, n in _roles(ast.walk(editor.model)) if n in usable]
    for role, mine in _roles(editor.nodes):
        for their_role, theirs in pieces:
            if their_role == role and (role == _TEST) == tests:
                cost = _cost(editor, editor.source(mine), theirs)
                yield editor.replace(mine, usable[theirs], loose=True, extra_cost=cost)


def _cost(editor: Editor, mine: str, theirs: ast.AST) -> float:
    """The more alike two pieces are, the likelier it is that one was meant to be the other."""
    likeness = SequenceMatcher(None, mine, _usable(editor)[theirs]).ratio()
    return 2.4 * (1 - likeness) + (_foreignness(editor, mine, theirs) if likeness < 0.8 else 0)


def _foreignness(editor: Editor, mine: str, theirs: ast.AST) -> float:
    """A piece that works by other means than the learner's replaces their idea, and not a slip."""
    if not _is_in_their_style(editor):
        return 2.5
    calls = [node for node in ast.walk(theirs) if isinstance(node, ast.Call)]
    means = {ast.unparse(call.func).rpartition(".")[2] for call in calls}
    means |= {str(keyword.arg) for call in calls for keyword in call.keywords}
    foreign = means - editor.words - {"len", "range"}
    has_a_loop = has(theirs, *_LOOPS_IN_A_LINE)
    new_variables = {name for name in names_in(theirs) if name in editor.names and name not in mine}
    return 2 * (len(foreign) > 1 or has_a_loop or bool(mine) and len(new_variables) > 3)


@lru_cache(maxsize=1)
def _is_in_their_style(editor: Editor) -> bool:
    """Does the learner's code have much of the solution's in it?"""
    mine, theirs = phrases(ast.unparse(editor.tree)), phrases(ast.unparse(editor.model))
    return len(mine & theirs) >= _SAME_STYLE * len(mine)


def _roles(nodes: Any) -> Iterator[tuple[str, ast.expr]]:
    """Expressions, each with the part that it plays."""
    for node in nodes:
        match node:
            case ast.If(test) | ast.While(test) | ast.IfExp(test) | ast.comprehension(ifs=[test]):
                yield _TEST, test
            case ast.Return(value) if value:
                yield "result", value
            case ast.Assign(value=value) | ast.AugAssign(value=value):
                yield "value", value
            case ast.BoolOp(values=parts):
                yield from (("part of a test", part) for part in parts)
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), args):
                yield from ((f"argument {place} of {name}", arg) for place, arg in enumerate(args))
        if isinstance(node, ast.For | ast.comprehension):
            yield "looped over", node.iter


def _both_ways(test: ast.expr) -> list[str]:
    """A test and its opposite, each fit to stand beside `and`."""
    opposite: ast.expr = ast.UnaryOp(ast.Not(), test)
    if isinstance(test, ast.Compare) and len(test.ops) == 1 and type(test.ops[0]) in _OPPOSITES:
        opposite = ast.Compare(test.left, [_OPPOSITES[type(test.ops[0])]()], test.comparators)
    text = ast.unparse(test)
    return [f"({text})" if isinstance(test, ast.BoolOp) else text, ast.unparse(opposite)]


def _is_short(node: Any) -> bool:
    if isinstance(node, ast.If):
        return len(node.body) == 1 and not node.orelse and not hasattr(node.body[0], "body")
    return isinstance(node, _SIMPLE) and not is_docstring(node)
