"""Changes to whole lines: rewrite one, move it, drop it, or add one."""

import ast
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from knightlab.exercises.diagnosis.edits.editor import Edit, Editor, is_docstring
from knightlab.exercises.diagnosis.patterns import IN_PLACE

_UNDO = {"append": "{0}.pop()", "add": "{0}.remove({1})", "remove": "{0}.add({1})"}
_PLAIN_RESULTS = ("0", "1", "[]", "None", "False", "True")
_LOOPS = (ast.For, ast.While)


def line_edits(editor: Editor) -> Iterator[Edit]:
    for owner, block in editor.blocks():
        for node in block:
            yield from _rewritten(editor, node)
            yield from _added_for(editor, node)
        yield from _moved(editor, owner, [node for node in block if not is_docstring(node)])
    for node in editor.nodes:
        if isinstance(node, ast.FunctionDef):
            yield from _function_completed(editor, node)
        elif isinstance(node, ast.If | ast.While):
            yield from _keyword_changed(editor, node)
        if isinstance(node, _LOOPS) and node.body[0].lineno > node.lineno:
            yield from _carried_on(editor, node)


def ways_to_switch_off(editor: Editor) -> dict[tuple[str, str], Edit]:
    """Edits that make one line do nothing, by the text of that line and what is put in it."""
    ways = {}
    parts: list[tuple[ast.AST, str]]
    for node in editor.nodes:
        match node:
            case ast.If(test):
                parts = [(test, "False"), (test, "True")]
            case ast.For(iter=items):
                parts = [(items, "()")]
            case ast.Assign() | ast.AugAssign() | ast.Expr(ast.Call()):
                parts = [(node, "pass")]
            case _:
                continue
        for part, new in parts:
            ways[editor.lines[node.lineno - 1], new] = editor.replace("not needed", 3, part, new)
    return ways


def _rewritten(editor: Editor, node: Any) -> Iterator[Edit]:
    def instead(kind: str, cost: float, new: str) -> Edit:
        return editor.replace(kind, cost, node, new.replace("\n", "\n" + editor.margin(node)))

    value: Any = getattr(node, "value", None)
    source = editor.source(value) if value else ""
    in_loop = any(isinstance(outer, _LOOPS) for outer in editor.around(node))
    match node:
        case ast.Return(ast.Call(ast.Attribute(whole, method))) if method in IN_PLACE:
            yield instead("gives none", 0.8, f"{source}\nreturn {editor.source(whole)}")
        case ast.Assign([target], ast.Call(ast.Attribute(whole, method))) if method in IN_PLACE:
            same = editor.source(target) == editor.source(whole)
            again = "" if same else f"\n{editor.source(target)} = {editor.source(whole)}"
            yield instead("gives none", 0.8, source + again)
        case ast.Expr(ast.Compare(left, [ast.Eq()], [right])):
            yield editor.edit("compares", 0.8, node.lineno, editor.between(left, right, "="))
        case ast.Expr(ast.Call(ast.Name("print" | "exit" | "quit"), args)):
            yield instead("result", 1.2, f"return {', '.join(map(editor.source, args))}".strip())
        case ast.Expr(ast.Call(ast.Attribute(_, method))) if method in IN_PLACE:
            pass
        case ast.Expr() if not is_docstring(node):
            yield instead("result dropped", 1.3, f"return {source}")
            yield instead("result dropped", 1.6, f"if {source}:\n    return True")
            for name in editor.names_of("int", "list"):
                yield instead("result dropped", 1.4, f"{name} += {source}")
                yield instead("result dropped", 1.5, f"{name} = {source}")
            for name in editor.names_of("list"):
                yield instead("result dropped", 1.9, f"{name} = {source} + {name}")
        case ast.Return(ast.Call() | ast.Name()) if in_loop:
            yield instead("returns early", 1.3, source)
            yield instead("returns early", 1.5, f"if {source}:\n    return True")
            yield instead("returns early", 1.7, f"if found := {source}:\n    return found")
        case ast.Assign([ast.Name(name) as target]) if name in editor.names:
            yield editor.edit("value", 2.2, node.lineno, editor.between(target, value, "+="))
            if editor.holds(target, "list") and name in editor.parameters:
                yield editor.replace("new list", 2, target, f"{name}[:]")
        case ast.AugAssign(target):
            yield instead("order", 2.3, "{0} = {1} + {0}".format(editor.source(target), source))
            for sign in ("=", "+=", "-=", "*="):
                yield editor.edit("value", 2.3, node.lineno, editor.between(target, value, sign))
    if isinstance(node, ast.Return):
        plain = value is None or isinstance(value, ast.Constant | ast.List | ast.Tuple)
        for result in _results(editor):
            yield instead("result", 2.1 if plain else 3.3, f"return {result}")
    if isinstance(node, ast.Return | ast.Break | ast.Continue) and in_loop:
        for word in ("continue", "break"):
            yield instead("leaves the loop", 2.4 if value else 1.4, word)
    if not is_docstring(node) and not isinstance(node, (ast.FunctionDef, *_LOOPS)):
        yield editor.edit("not needed", 3, node.lineno, editor.removal(node.lineno, node))
        yield instead("not needed", 3.4, "pass")


def _results(editor: Editor) -> list[str]:
    sizes = [f"len({name})" for name in editor.names_of("list") if name in editor.parameters]
    return [*_PLAIN_RESULTS, *sizes, *editor.names_of("list", "int", "bool")]


def _moved(editor: Editor, owner: Any, block: list[Any]) -> Iterator[Edit]:
    def move(kind: str, cost: float, node: Any, *to: tuple[int, int, str]) -> Edit:
        return editor.edit(kind, cost, node.lineno, editor.removal(node.lineno, node), *to)

    if not block:
        return
    last, outer = block[-1], [owner, *editor.around(owner)]
    for level in (node for node in outer[:3] if isinstance(node, (ast.If, *_LOOPS))):
        moved = editor.after(level, editor.whole(last))
        if len(block) > 1:
            yield move("indentation", 1.2, last, moved)
        elif block is not owner.body and editor.lines[last.lineno - 2].strip() == "else:":
            removal = editor.removal(last.lineno - 1, last)
            yield editor.edit("indentation", 1.4, last.lineno, removal, moved)
    for first, second in pairwise(block):
        inner = first
        while isinstance(inner, (ast.If, *_LOOPS)):
            inner = (inner.orelse or inner.body)[-1]
            yield move("indentation", 1.9, second, editor.after(first, editor.whole(second), inner))
        if not isinstance(second, ast.Return | ast.Continue | ast.Break):
            yield move("too early", 2.3, first, editor.after(second, editor.whole(first)))
        match first, second:
            case ast.Assign([a], x), ast.Assign([b], y):
                both = "{}, {} = {}, {}".format(*map(editor.source, (a, b, x, y)))
                change = editor.span(first)[0], editor.span(second)[1], both
                yield editor.edit("overwritten", 1.1, second.lineno, change)
    for place, node in enumerate(block):
        if isinstance(
            node, ast.Assign | ast.AugAssign
        ):  # is it set afresh too often, or not often enough?
            if isinstance(owner, _LOOPS):
                yield move("set once", 2, node, editor.before(owner, editor.whole(node)))
            for loop in (later for later in block[place:] if isinstance(later, _LOOPS)):
                yield move("set once", 2, node, editor.before(loop.body[0], editor.whole(node)))


def _added_for(editor: Editor, node: Any) -> Iterator[Edit]:
    """A line that goes with this one: its undo, or the `nonlocal` that it needs."""
    functions = [outer for outer in editor.around(node) if isinstance(outer, ast.FunctionDef)]
    match node:
        case ast.Expr(ast.Call(ast.Attribute(whole, method), [item])) if method in _UNDO:
            undo = _UNDO[method].format(editor.source(whole), editor.source(item))
            later = (edit for edit in editor.gaps("undo", 2.2, undo) if edit.line > node.lineno)
            yield from later
        case ast.Assign([ast.Name(name)]) | ast.AugAssign(ast.Name(name)) if len(functions) > 1:
            first = next(part for part in functions[0].body if not is_docstring(part))
            yield editor.edit(
                "nonlocal", 1.5, node.lineno, editor.before(first, f"nonlocal {name}")
            )


def _function_completed(editor: Editor, function: ast.FunctionDef) -> Iterator[Edit]:
    """A result at its end, and an answer for an empty list at its beginning."""
    first = next((node for node in function.body if not is_docstring(node)), None)
    if first is None or first.lineno == function.lineno:
        return
    last: Any = function.body[-1]
    bare = [n for n in ast.walk(function) if isinstance(n, ast.Return) and not n.value]
    for result in _PLAIN_RESULTS if len(bare) > 1 else []:
        changes = [(*editor.span(node), f"return {result}") for node in bare]
        yield editor.edit("result", 2, min(node.lineno for node in bare), *changes)
    for result in _results(editor) if not isinstance(last, ast.Return) else []:
        change = editor.after(last, f"return {result}")
        yield editor.edit("no result", 1.6, last.end_lineno, change)
    for name in (arg.arg for arg in function.args.args if editor.holds(ast.Name(arg.arg), "empty")):
        for result in _PLAIN_RESULTS:
            change = editor.before(first, f"if len({name}) == 0:\n    return {result}")
            yield editor.edit("empty", 2.2, first.lineno, change)


def _carried_on(editor: Editor, loop: Any) -> Iterator[Edit]:
    """`previous = current` at the end of a loop that reads `previous` and never sets it."""
    names = [node for node in ast.walk(loop) if isinstance(node, ast.Name)]
    changing = dict.fromkeys(name.id for name in names if isinstance(name.ctx, ast.Store))
    last = loop.body[-1]
    for name in dict.fromkeys(name.id for name in names):
        if name in editor.names and name not in changing:
            alike = editor.names_of(*editor.types.get(name, set()) & {"int", "pair"})
            for new in (f"{name} = {other}" for other in alike if other in changing):
                yield editor.edit("missing after", 3, last.end_lineno, editor.after(last, new))
            if isinstance(loop, ast.While) and editor.holds(ast.Name(name), "int"):
                for new in (f"{name} += 1", f"{name} -= 1"):
                    yield editor.edit("missing after", 2, last.end_lineno, editor.after(last, new))


def _keyword_changed(editor: Editor, node: ast.If | ast.While) -> Iterator[Edit]:
    start = editor.span(node)[0]
    word = editor.source(node)[:5].partition(" ")[0].partition("(")[0]
    for other in {"if": ["elif", "while"], "elif": ["if"], "while": ["if"]}.get(word, []):
        yield editor.edit("test", 2.8, node.lineno, (start, start + len(word), other))
    if word == "elif":
        yield editor.edit("test", 2.6, node.lineno, (start, editor.span(node.test)[1], "else"))
