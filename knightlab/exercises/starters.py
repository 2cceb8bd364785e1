"""Is an answer still what was handed out?"""

import ast
import dis
from functools import lru_cache
from typing import Any

from knightlab.exercises.exercise import Exercise
from knightlab.exercises.program import Program, Statement, statements_of

_IMPORTS = (ast.Import, ast.ImportFrom)
_DOES_NOTHING = {"NOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}


def is_untouched(exercise: Exercise, answer: Program | Any) -> bool:
    """Is it the starter, or a function with nothing in it? Comments and docstrings are no work."""
    if not isinstance(answer, Program):
        return _is_empty(answer)
    given = set(map(gist, statements_of(exercise.starter)))
    nodes = [statement.node for statement in answer.statements]
    own = [n for n in nodes if isinstance(n, ast.FunctionDef) and n.name == answer.name]
    if own and all(map(_is_filler, own[-1].body)):
        return True
    work = [
        s for s in answer.statements if not (_is_filler(s.node) or isinstance(s.node, _IMPORTS))
    ]
    return bool(work) and given.issuperset(map(gist, work))


@lru_cache(maxsize=128)
def gist(statement: Statement) -> str:
    """The same for two statements that differ only in comments, docstrings and layout."""
    tree = statement.new_node()
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.body = [part for part in node.body if not _is_filler(part)]
    return ast.dump(tree)


def _is_filler(node: ast.stmt) -> bool:
    """A docstring, `...`, `pass`, or nbgrader's reminder."""
    match node:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
        case ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name))):
            return name == "NotImplementedError"
    return False


def _is_empty(function: Any) -> bool:
    """For a function whose source is not to be had."""
    if not hasattr(function, "__code__"):
        return False
    steps = dis.get_instructions(function)
    return all(
        s.opname == "RESUME" or s.opname in _DOES_NOTHING and s.argval is None for s in steps
    )
