"""Compile a statement so that it counts its own steps: each call, and each turn of a loop."""

import ast
from functools import lru_cache
from types import CodeType
from typing import Any

from knightlab.exercises.program import Statement, cell_name, compiled

STEP, SIZE = "__step__", "__size__"  # the functions that the code calls
SCRATCH = "<scratch>"


@lru_cache(maxsize=256)
def counting_code(statement: Statement, experiment: bool = False) -> CodeType:
    """In an `experiment`, which runs code that nobody wrote, whatever may grow is measured too."""
    node = statement.new_node()
    _add_counters(node, experiment)
    filename = SCRATCH if experiment else cell_name(statement.cell)
    return compiled(statement.cell, filename, ast.Module([node], []))


def _add_counters(node: Any, experiment: bool) -> Any:
    """Written out, because a search does this thousands of times and NodeTransformer is slow."""
    for field in node._fields:
        value = getattr(node, field, None)
        if type(value) is list:
            value[:] = [_add_counters(v, experiment) if _has_parts(v) else v for v in value]
        elif _has_parts(value):
            setattr(node, field, _add_counters(value, experiment))
    kind = type(node)
    if kind in (ast.For, ast.While, ast.FunctionDef):
        first = node.body[0]
        place = int(kind is ast.FunctionDef and ast.get_docstring(node, clean=False) is not None)
        near = node.body[place] if place < len(node.body) else first
        node.body.insert(place, ast.copy_location(ast.Expr(_call(STEP, near)), near))
    elif kind is ast.comprehension:
        node.ifs.insert(0, _call(STEP, node.target))
    elif kind is ast.Lambda:
        both = ast.BoolOp(ast.And(), [_call(STEP, node.body), node.body])
        node.body = ast.copy_location(both, node.body)
    elif experiment:
        return _measured(node)
    return node


def _has_parts(value: object) -> bool:
    return bool(getattr(value, "_fields", ())) and type(value) not in (ast.Name, ast.Constant)


def _measured(node: Any) -> Any:
    """In a loop, `x * x`, `x += x` or `x.extend(x)` would fill the memory within forty steps."""
    match node:
        case (
            ast.BinOp(op=ast.Add(), left=ast.Constant())
            | ast.BinOp(op=ast.Add(), right=ast.Constant())
        ):
            pass
        case ast.BinOp(op=ast.Add() | ast.Mult() | ast.Pow() | ast.LShift()):
            return _call(SIZE, node, node)
        case ast.AugAssign() | ast.Starred(ctx=ast.Load()):
            node.value = _call(SIZE, node.value, node.value)
        case ast.Call(func=ast.Attribute(attr="extend" | "extendleft"), args=[items]):
            node.args = [_call(SIZE, items, items)]
    return node


def _call(name: str, near: ast.AST, *args: ast.expr) -> ast.expr:
    function = ast.copy_location(ast.Name(name, ast.Load()), near)
    return ast.copy_location(ast.Call(function, list(args), []), near)
