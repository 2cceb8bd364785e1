"""Changes of one name for another."""

import ast
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import pairwise, permutations
from typing import Any

from knightlab.exercises.explaining.edits.editor import Change, Editor
from knightlab.exercises.explaining.patterns import names_in

_METHODS = sorted({n for kind in (list, set, dict, str) for n in dir(kind) if n[0] != "_"})


def _renaming(editor: Editor, uses: list[Any], name: str, extra_cost: float = 0) -> Change:
    splices = [editor.instead_of(use, name) for use in uses]
    return editor.change(min(use.lineno for use in uses), *splices, extra_cost=extra_cost)


def _uses(editor: Editor, name: str) -> list[Any]:
    return [node for node in editor.of_type(ast.Name) if node.id == name]


def _reads(editor: Editor) -> list[ast.Name]:
    return [node for node in editor.of_type(ast.Name) if isinstance(node.ctx, ast.Load)]


def _attributes(editor: Editor) -> list[ast.Attribute]:
    """Those of `self`."""
    return [node for node in editor.of_type(ast.Attribute) if editor.source(node.value) == "self"]


def another_variable(editor: Editor) -> Iterator[Change]:
    """One that holds the same sort of thing."""
    for node in _reads(editor):
        if node.id in editor.names:
            for name in editor.names_of(*editor.types.get(node.id, ())):
                if name != node.id:
                    yield _renaming(editor, [node], name)


def misspelt_variable(editor: Editor) -> Iterator[Change]:
    """It never held anything. Is it a typing error, or a name from another version of the code?"""
    for node in _reads(editor):
        if not editor.types.get(node.id):
            others = [name for name in editor.names if name != node.id]
            likely = [*get_close_matches(node.id, [*editor.types], 3), *others]
            uses = [node] if node.id in editor.names else _uses(editor, node.id)
            for rank, name in enumerate(dict.fromkeys(likely)):
                yield _renaming(editor, uses, name, extra_cost=min(rank / 8, 1.6))


def misspelt_method(editor: Editor) -> Iterator[Change]:
    for node in editor.of_type(ast.Attribute):
        end = editor.span(node)[1]
        for other in [] if node.attr in _METHODS else get_close_matches(node.attr, _METHODS, 1):
            yield editor.change(node.lineno, (end - len(node.attr), end, other))


def another_attribute(editor: Editor) -> Iterator[Change]:
    """`left` for `right`, or one attribute of `self` for another."""
    nodes = [n for n in editor.of_type(ast.Attribute) if n.attr not in _METHODS]
    theirs = [n for n in ast.walk(editor.model) if isinstance(n, ast.Attribute)]
    names = dict.fromkeys(n.attr for n in nodes + theirs if n.attr not in _METHODS)
    for node in nodes:
        end = editor.span(node)[1]
        for name in (name for name in names if name != node.attr):
            yield editor.change(node.lineno, (end - len(node.attr), end, name))


def self_forgotten(editor: Editor) -> Iterator[Change]:
    attributes = {node.attr for node in _attributes(editor)}
    for node in editor.of_type(ast.Name):
        if node.id in attributes:
            yield editor.replace(node, f"self.{node.id}")


def self_as_a_parameter(editor: Editor) -> Iterator[Change]:
    for node in editor.of_type(ast.FunctionDef):
        is_method = isinstance(editor.parents.get(node), ast.ClassDef) and not node.decorator_list
        parameters = [parameter.arg for parameter in node.args.args]
        if is_method and (not parameters or "self" in names_in(node) - {*parameters}):
            start = editor.text.index("(", editor.span(node)[0]) + 1
            yield editor.change(node.lineno, (start, start, "self, " if parameters else "self"))


def set_and_never_read(editor: Editor) -> Iterator[Change]:
    for node in editor.of_type(ast.Assign):
        if getattr(target := node.targets[0], "id", "") in editor.unread:
            for name in (name for name in editor.names if name != target.id):
                yield _renaming(editor, [target], name)


def another_pair_of_names(editor: Editor) -> Iterator[Change]:
    """(row, col) where (col, row) was meant, or (r, c)."""
    pairs = list(pairwise(editor.names_of("int")))
    renamings = [(pair, pair[::-1], 0.0) for pair in pairs]
    renamings += [(old, new, 0.5) for old, new in permutations(pairs, 2) if len({*old, *new}) == 4]
    for line, nodes in editor.by_line(ast.Name):
        read = [node for node in nodes if isinstance(node.ctx, ast.Load)]
        for old, new, extra_cost in renamings:
            if set(old) <= {node.id for node in read}:
                splices = [editor.instead_of(n, new[old.index(n.id)]) for n in read if n.id in old]
                yield editor.change(line, *splices, extra_cost=extra_cost)
