"""Where an edit fits, and the words that it may use: the `where=` and the capitals of a rewrite."""

import ast
from typing import Any

from knightlab.exercises.explaining.edits.editor import LOOPS, Editor, is_docstring
from knightlab.exercises.explaining.patterns import IN_PLACE

PLAIN_RESULTS = ["0", "1", "[]", "None", "False", "True", '""']


def test(editor: Editor, node: Any) -> bool:
    return node is getattr(editor.parents[node], "test", None)


def looped_over(editor: Editor, node: Any) -> bool:
    return node is getattr(editor.parents[node], "iter", None)


def dictionary_looped_over(editor: Editor, node: Any) -> bool:
    return looped_over(editor, node) and editor.holds(node, "dict")


def passed_on(editor: Editor, node: Any) -> bool:
    """Is it an argument, or what is assigned or returned?"""
    parent = editor.parents[node]
    if isinstance(parent, ast.Call):
        return node is not parent.func
    return isinstance(parent, ast.Assign | ast.AugAssign | ast.Return)


def shared_container(editor: Editor, node: Any) -> bool:
    return passed_on(editor, node) and editor.holds(node, "list", "set", "dict")


def sequence(editor: Editor, node: Any) -> bool:
    return editor.holds(node, "list", "pair") and type(editor.parents[node]) is not ast.Attribute


def item_in_a_sum(editor: Editor, node: Any) -> bool:
    return type(node) is ast.Subscript and isinstance(editor.parents[node], ast.BinOp | ast.Compare)


def number_in_a_sum(editor: Editor, node: Any) -> bool:
    is_added = isinstance(getattr(editor.parents[node], "op", None), ast.Add)
    return is_added and editor.holds(node, "int", "float")


def returned_list(editor: Editor, node: Any) -> bool:
    return editor.holds(node.value, "list")


def returned_sequence(editor: Editor, node: Any) -> bool:
    return type(editor.parents[node]) is ast.Return and not editor.holds(node, "int", "bool")


def number(editor: Editor, node: Any) -> bool:
    """May it be a number?"""
    is_unknown = isinstance(node, ast.Call | ast.BinOp | ast.Subscript | ast.Attribute)
    return is_unknown or editor.holds(node, "int", "float")


def counted_number(editor: Editor, node: Any) -> bool:
    """A number that is passed on, compared or used as an index."""
    parent = editor.parents[node]
    is_index = isinstance(parent, ast.Subscript | ast.Slice) and node is not getattr(
        parent, "value", None
    )
    is_used = passed_on(editor, node) or is_index or type(parent) is ast.Compare
    return is_used and number(editor, node)


def compared_index(editor: Editor, node: Any) -> bool:
    return type(editor.parents[node]) is ast.Compare and editor.holds(node, "int")


def end_of_a_range(editor: Editor, node: Any) -> bool:
    parent = editor.parents[node]
    in_range = (
        passed_on(editor, node) and getattr(getattr(parent, "func", None), "id", "") == "range"
    )
    return in_range and number(editor, node)


def returned_number(editor: Editor, node: Any) -> bool:
    return type(editor.parents[node]) is ast.Return and number(editor, node)


def kept_number(editor: Editor, node: Any) -> bool:
    kept = isinstance(editor.parents[node], ast.Assign | ast.AugAssign | ast.Return | ast.Tuple)
    return kept and number(editor, node)


def sorting_key(editor: Editor, node: Any) -> bool:
    return isinstance(editor.parents[node], ast.Tuple | ast.Lambda) and number(editor, node)


def method_only_named(editor: Editor, node: Any) -> bool:
    is_called = node is getattr(editor.parents[node], "func", None)
    return type(node) is ast.Attribute and not is_called


def method_with_square_brackets(editor: Editor, node: Any) -> bool:
    return type(node.value) is ast.Attribute


def assigned(editor: Editor, node: Any) -> bool:
    return type(editor.parents[node]) is ast.Assign


def whole_line(editor: Editor, node: Any) -> bool:
    return type(editor.parents[node]) is ast.Expr


def dropped(editor: Editor, node: Any) -> bool:
    """Is it worked out on a line of its own, for no effect that we know of?"""
    called = getattr(node, "func", None)
    has_effect = getattr(called, "attr", "") in IN_PLACE or getattr(called, "id", "") == "print"
    return whole_line(editor, node) and not has_effect and not is_docstring(editor.parents[node])


def in_a_loop(editor: Editor, node: Any) -> bool:
    return any(isinstance(outer, LOOPS) for outer in editor.around(node))


def try_returned_in_a_loop(editor: Editor, node: Any) -> bool:
    return isinstance(node.value, ast.Call | ast.Name) and in_a_loop(editor, node)


def plain_return(editor: Editor, node: Any) -> bool:
    return isinstance(node.value, ast.Constant | ast.List | ast.Tuple)


def list_parameter_set(editor: Editor, node: Any) -> bool:
    return editor.holds(node.targets[0], "list") and node.targets[0].id in editor.parameters


def variable_set(editor: Editor, node: Any) -> bool:
    return isinstance(node.targets[0], ast.Name | ast.Attribute | ast.Subscript)


def number_set(editor: Editor, node: Any) -> bool:
    return editor.holds(node.targets[0], "int", "float") and in_a_loop(editor, node)


def flag_set(editor: Editor, node: Any) -> bool:
    return editor.holds(node.targets[0], "bool") and in_a_loop(editor, node)


def text(editor: Editor, node: Any) -> bool:
    return editor.holds(node, "str") and type(editor.parents[node]) is not ast.Attribute


def repeated_row(editor: Editor, node: Any) -> bool:
    return isinstance(node.left.elts[0], ast.BinOp | ast.List)


def beside_a_heap(editor: Editor, node: Any) -> bool:
    return not {"heappop", "heapq"}.isdisjoint(editor.types)


def collection_made(editor: Editor, node: Any) -> bool:
    called = editor.source(node.func).rpartition(".")[2]
    return called in ("set", "list", "deque", "frozenset", "extend")


def parameters(editor: Editor) -> list[str]:
    """Those that may be an item of a collection."""
    return [name for name in editor.names_of("int", "pair", "str") if name in editor.parameters]


def numbers_and_lists(editor: Editor) -> list[str]:
    return editor.names_of("int", "float", "list", "str")


def numbers(editor: Editor) -> list[str]:
    return editor.names_of("int")


def lists(editor: Editor) -> list[str]:
    return editor.names_of("list", "str")


def pairs(editor: Editor) -> list[str]:
    return editor.names_of("pair")


def unread_numbers(editor: Editor) -> list[str]:
    return [name for name in editor.names_of("int") if name in editor.unread]


def results(editor: Editor) -> list[str]:
    """What a function may be meant to return."""
    sizes = [f"len({name})" for name in editor.names_of("list") if name in editor.parameters]
    variables = editor.names_of("list", "int", "bool", "float", "str", "dict", "set")
    return [*PLAIN_RESULTS, *sizes, *variables]
