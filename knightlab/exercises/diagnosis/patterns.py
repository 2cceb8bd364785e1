"""What can be seen in an answer's syntax tree. A cause is named only if the code bears it out."""

import ast
from itertools import pairwise

IN_PLACE = ("append", "extend", "insert", "remove", "reverse", "sort", "add", "update")


def names_in(tree: ast.AST, use: type = ast.expr_context) -> set[str]:
    """All its names; or with `ast.Load` those that it reads, with `ast.Store` those it sets."""
    return {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}


def _within(tree: ast.AST, outer: tuple[type, ...]) -> list[ast.AST]:
    return [part for node in ast.walk(tree) if isinstance(node, outer) for part in ast.walk(node)]


def leaves_a_loop(tree: ast.AST) -> bool:
    return any(isinstance(n, ast.Return | ast.Break) for n in _within(tree, (ast.For, ast.While)))


def recurses(tree: ast.AST) -> bool:
    """Does one of its functions call itself, directly or by way of another?"""
    calls = {
        node.name: {getattr(n.func, "id", "") for n in ast.walk(node) if isinstance(n, ast.Call)}
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef)
    }
    return any(name in calls.get(other, ()) for name, others in calls.items() for other in others)


def uses_a_stack(tree: ast.AST) -> bool:
    """Does it take from the end of a list, or add at the front?"""
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(attr="pop"), [] | [ast.UnaryOp()]):
                return True
            case ast.Call(ast.Attribute(attr="appendleft" | "insert")):
                return True
    return False


def undoes(tree: ast.AST) -> bool:
    """Does it take something out of a list only to be rid of it?"""
    for node in ast.walk(tree):
        match node:
            case ast.Delete() | ast.Expr(ast.Call(ast.Attribute(attr="pop" | "remove"))):
                return True
    return False


def uses_result_of_in_place_method(tree: ast.AST) -> bool:
    """As `return path.reverse()` does."""
    values = (n.value for n in ast.walk(tree) if isinstance(n, ast.Return | ast.Assign))
    calls = (value.func for value in values if isinstance(value, ast.Call))
    return any(isinstance(call, ast.Attribute) and call.attr in IN_PLACE for call in calls)


def returns_a_value(tree: ast.AST) -> bool:
    return any(isinstance(node, ast.Return) and node.value for node in ast.walk(tree))


def may_return_none(tree: ast.AST) -> bool:
    """Has a function that returns values a bare `return` too, or a way to its end?"""
    functions = (n for n in ast.walk(tree) if isinstance(n, ast.FunctionDef) and returns_a_value(n))
    return uses_result_of_in_place_method(tree) or any(
        not ends_in_return(function.body)
        or any(isinstance(n, ast.Return) and not n.value for n in ast.walk(function))
        for function in functions
    )


def ends_in_return(block: list[ast.stmt]) -> bool:
    if block and isinstance(last := block[-1], ast.If):
        return ends_in_return(last.body) and ends_in_return(last.orelse)
    return bool(block) and isinstance(block[-1], ast.Return)


def reads_what_it_just_set(tree: ast.AST) -> bool:
    """Two assignments in a row, each of which looks something up by both names."""
    for node in ast.walk(tree):
        block = getattr(node, "body", None)
        for pair in pairwise(block if isinstance(block, list) else []):
            match pair:
                case ast.Assign([ast.Name(first)], ast.Subscript()), ast.Assign(value=lookup):
                    if any(getattr(name, "id", "") == first for name in ast.walk(lookup)):
                        return True
    return False


def repeats_a_list(tree: ast.AST) -> bool:
    """Could the rows of a grid be one list? Not if each is made by a loop of its own."""
    for node in ast.walk(tree):
        match node:
            case ast.BinOp(ast.List([row]), ast.Mult()) | ast.ListComp(ast.Name() as row):
                if not isinstance(row, ast.Constant | ast.UnaryOp):
                    return True
            case ast.Call(ast.Attribute(attr="append"), [ast.Name()]):
                return True
    return False


def compares_with_minus_one(tree: ast.AST) -> bool:
    return any(isinstance(node, ast.USub) for node in _within(tree, (ast.Compare,)))


def assigns_to_an_outer_name(tree: ast.AST, name: str) -> bool:
    """Is `name` set in a function, and also outside that function?"""
    stores = [n for n in ast.walk(tree) if isinstance(n, ast.Name) and type(n.ctx) is ast.Store]
    own = {node for node in stores if node.id == name}
    functions = (set(ast.walk(n)) for n in ast.walk(tree) if isinstance(n, ast.FunctionDef))
    return any(own & inside and own - inside for inside in functions)


def adds_to_a_call(tree: ast.AST, function: str) -> bool:
    sums = (node for node in ast.walk(tree) if isinstance(node, ast.BinOp))
    sides = (side for node in sums for side in (node.left, node.right))
    return any(isinstance(s, ast.Call) and getattr(s.func, "id", "") == function for s in sides)
