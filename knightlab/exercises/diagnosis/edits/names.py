"""Changes of one name for another."""

import ast
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import pairwise, permutations
from typing import Any

from knightlab.exercises.diagnosis.edits.editor import Edit, Editor

_METHODS = sorted({name for kind in (list, set, dict) for name in dir(kind) if name[0] != "_"})


def name_edits(editor: Editor) -> Iterator[Edit]:
    for node in editor.nodes:
        match node:
            case ast.Name(ctx=ast.Load()):
                yield from _read(editor, node)
            case ast.Assign([ast.Name() as target], value):
                yield from _set(editor, target, value)
            case ast.For(ast.Name(name)):
                yield from _read_after_its_loop(editor, name, node)
            case ast.Attribute(attr=method) if method not in _METHODS:
                end = editor.span(node)[1]
                for other in get_close_matches(method, _METHODS, 1):
                    yield editor.edit("function", 1.6, node.lineno, (end - len(method), end, other))
    for line, nodes in editor.nodes_by_line():
        yield from _pairs_of_names(editor, line, nodes)


def _renaming(editor: Editor, cost: float, uses: list[Any], name: str) -> Edit:
    line = min(use.lineno for use in uses)
    return editor.edit("name", cost, line, *((*editor.span(use), name) for use in uses))


def _uses(editor: Editor, name: str) -> list[Any]:
    return [node for node in editor.nodes if isinstance(node, ast.Name) and node.id == name]


def _read(editor: Editor, node: ast.Name) -> Iterator[Edit]:
    if own := editor.types.get(node.id):
        for name in editor.names_of(*own) if node.id in editor.names else []:
            if name != node.id:
                yield _renaming(editor, 2.6, [node], name)
        return
    # It never held anything. Is it a typing error, or a name from another version of the code?
    others = [name for name in editor.names if name != node.id]
    likely = [*get_close_matches(node.id, [*editor.types], 3), *others]
    uses = [node] if node.id in editor.names else _uses(editor, node.id)
    for rank, name in enumerate(dict.fromkeys(likely)):
        yield _renaming(editor, min(1 + rank / 8, 2.6), uses, name)


def _set(editor: Editor, target: ast.Name, value: ast.expr) -> Iterator[Edit]:
    if target.id in editor.unread:
        for name in (name for name in editor.names if name != target.id):
            yield _renaming(editor, 1.8, [target], name)
    if isinstance(value, ast.Name):
        swap = (*editor.span(target), value.id), (*editor.span(value), target.id)
        yield editor.edit("order", 2, target.lineno, *swap)


def _read_after_its_loop(editor: Editor, name: str, loop: Any) -> Iterator[Edit]:
    uses = [use for use in _uses(editor, name) if use.lineno > loop.end_lineno]
    if len(uses) > 1 and all(isinstance(use.ctx, ast.Load) for use in uses):
        for other in editor.names_of(*editor.types.get(name, ())):
            yield _renaming(editor, 1.8, uses, other)


def _pairs_of_names(editor: Editor, line: int, nodes: list[Any]) -> Iterator[Edit]:
    """(row, col) where (r, c) was meant, or (col, row)."""
    read = [node for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Load]
    numbers = editor.names_of("int")
    pairs, used = list(pairwise(numbers)), {node.id for node in read}
    renamings = [(pair, pair[::-1]) for pair in pairs] + list(permutations(pairs, 2))
    for old, new in renamings:
        if set(old) <= used and len({*old, *new}) != 3:
            changes = [(*editor.span(n), new[old.index(n.id)]) for n in read if n.id in old]
            yield editor.edit("name", 2 if old == new[::-1] else 2.5, line, *changes)
