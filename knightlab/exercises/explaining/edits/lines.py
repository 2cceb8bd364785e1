"""Changes to whole lines: move one, drop it, or add one."""

import ast
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from knightlab.exercises.explaining.edits.editor import LOOPS, Change, Editor, Splice
from knightlab.exercises.explaining.edits.kinds import Way
from knightlab.exercises.explaining.edits.places import PLAIN_RESULTS, in_a_loop, results
from knightlab.exercises.explaining.patterns import keeps_a_none

_UNDO = {"append": "{0}.pop()", "add": "{0}.remove({1})", "remove": "{0}.add({1})"}


def _moved(editor: Editor, node: Any, to: Splice, extra_cost: float = 0) -> Change:
    return editor.change(node.lineno, editor.removal(node.lineno, node), to, extra_cost=extra_cost)


def moved_left(editor: Editor) -> Iterator[Change]:
    """The last line of a block goes out of it; or an `else` loses its heading."""
    for owner, block in editor.blocks:
        last = block[-1]
        for level in [owner, *editor.around(owner)][:3]:
            if isinstance(level, (ast.If, *LOOPS)):
                below = editor.after(level, editor.whole(last))
                if len(block) > 1:
                    yield _moved(editor, last, below)
                elif editor.lines[last.lineno - 2].strip() == "else:":
                    removal = editor.removal(last.lineno - 1, last)
                    yield editor.change(last.lineno, removal, below, extra_cost=0.2)


def moved_right(editor: Editor) -> Iterator[Change]:
    """A line goes into the block above it."""
    for _, block in editor.blocks:
        for first, second in pairwise(block):
            inner = first
            while isinstance(inner, (ast.If, *LOOPS)):
                inner = (inner.orelse or inner.body)[-1]
                yield _moved(editor, second, editor.after(first, editor.whole(second), inner))


def moved_down(editor: Editor) -> Iterator[Change]:
    for _, block in editor.blocks:
        for first, second in pairwise(block):
            if not isinstance(second, ast.Return | ast.Continue | ast.Break):
                yield _moved(editor, first, editor.after(second, editor.whole(first)))


def moved_across_a_loop(editor: Editor) -> Iterator[Change]:
    """A variable is set afresh too often, or not often enough."""
    for owner, block in editor.blocks:
        for place, node in enumerate(block):
            if isinstance(node, ast.Assign | ast.AugAssign):
                if isinstance(owner, LOOPS):
                    yield _moved(editor, node, editor.before(owner, editor.whole(node)))
                for loop in (later for later in block[place:] if isinstance(later, LOOPS)):
                    yield _moved(editor, node, editor.before(loop.body[0], editor.whole(node)))


def moved_into_init(editor: Editor) -> Iterator[Change]:
    """A list that is made in the body of a class is shared by all its objects."""
    inits = [first for f, first in _first_lines(editor).items() if f.name == "__init__"]
    for node in editor.of_type(ast.Assign):
        if isinstance(editor.parents.get(node), ast.ClassDef):
            own = f"self.{editor.source(node)}"
            if inits:
                yield _moved(editor, node, editor.before(inits[0], own))
            else:
                yield editor.replace(node, f"def __init__(self):\n    {own}")


def assigned_together(editor: Editor) -> Iterator[Change]:
    for _, block in editor.blocks:
        for first, second in pairwise(block):
            match first, second:
                case ast.Assign([a], x), ast.Assign([b], y):
                    both = "{}, {} = {}, {}".format(*map(editor.source, (a, b, x, y)))
                    start, end = editor.span(first)[0], editor.span(second)[1]
                    yield editor.change(second.lineno, (start, end, both))


def method_on_its_own_line(editor: Editor) -> Iterator[Change]:
    for node in filter(keeps_a_none, editor.nodes):
        call, owner = editor.source(node.value), editor.source(node.value.func.value)
        if isinstance(node, ast.Return):
            yield editor.replace(node, f"{call}\nreturn {owner}")
        elif (target := editor.source(node.targets[0])) == owner:
            yield editor.replace(node, call)
        else:
            yield editor.replace(node, f"{call}\n{target} = {owner}")


def removed(editor: Editor) -> Iterator[Change]:
    for _, block in editor.blocks:
        for node in block:
            if not isinstance(node, (ast.FunctionDef, *LOOPS)):
                yield editor.change(node.lineno, editor.removal(node.lineno, node))
                yield editor.replace(node, "pass", extra_cost=0.4)


def ways_to_switch_off(editor: Editor) -> Iterator[tuple[object, Change]]:
    """Changes that make one line do nothing, each with a key that is the same in any version."""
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
            yield (editor.lines[node.lineno - 1], new), editor.replace(part, new)


def undone(opposite_of: Callable[[Editor, ast.stmt], str], *, before: bool) -> Way:
    """What one line does, a later one takes back. `opposite_of` writes that, if it can."""

    def way(editor: Editor) -> Iterator[Change]:
        for node in editor.of_type(ast.Expr, ast.AugAssign, ast.Assign):
            undo = opposite_of(editor, node)
            for change, is_before in editor.gaps(undo) if undo else []:
                if is_before == before and change.line > node.lineno:
                    yield change

    return way


def item_taken_out(editor: Editor, node: ast.stmt) -> str:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(owner, method), [item])) if method in _UNDO:
            return _UNDO[method].format(editor.source(owner), editor.source(item))
        case ast.Assign([ast.Subscript() as flag], ast.Constant(True)):
            return f"{editor.source(flag)} = False"
    return ""


def attribute_set_back(editor: Editor, node: ast.stmt) -> str:
    match node:
        case ast.AugAssign(ast.Attribute() as count, ast.Add(), ast.Constant(1)):
            return f"{editor.source(count)} -= 1"
        case ast.Assign([ast.Attribute() as flag], ast.Constant(True)):
            return f"{editor.source(flag)} = False"
    return ""


def _first_lines(editor: Editor) -> dict[ast.FunctionDef, Any]:
    """Each function's first statement, above which another may be added."""
    return {owner: block[0] for owner, block in editor.blocks if type(owner) is ast.FunctionDef}


def declared(editor: Editor) -> Iterator[Change]:
    """The `nonlocal` or `global` that an assignment needs."""
    for node in editor.of_type(ast.Assign, ast.AugAssign):
        functions = [outer for outer in editor.around(node) if outer in _first_lines(editor)]
        match node:
            case ast.Assign([ast.Name(name)]) | ast.AugAssign(ast.Name(name)) if functions:
                word = "nonlocal" if len(functions) > 1 else "global"
                first = _first_lines(editor)[functions[0]]
                if word == "nonlocal" or isinstance(node, ast.AugAssign):
                    yield editor.change(node.lineno, editor.before(first, f"{word} {name}"))


def result_at_the_end(editor: Editor) -> Iterator[Change]:
    for function in _first_lines(editor):
        last: Any = function.body[-1]
        for result in [] if isinstance(last, ast.Return) else results(editor):
            yield editor.change(last.end_lineno, editor.after(last, f"return {result}"))


def case_for_nothing(editor: Editor) -> Iterator[Change]:
    for function, first in _first_lines(editor).items():
        for parameter in function.args.args:
            if editor.holds(ast.Name(parameter.arg), "empty"):
                for result in PLAIN_RESULTS:
                    case = f"if len({parameter.arg}) == 0:\n    return {result}"
                    yield editor.change(first.lineno, editor.before(first, case))


def _loops_that_read_and_never_set(editor: Editor) -> Iterator[tuple[Any, str, list[str]]]:
    """Each with such a variable, and those that it does set."""
    for loop in editor.of_type(*LOOPS):
        names = [node for node in ast.walk(loop) if isinstance(node, ast.Name)]
        changing = [name.id for name in names if isinstance(name.ctx, ast.Store)]
        for name in dict.fromkeys(name.id for name in names):
            if name in editor.names and name not in changing and loop.body[0].lineno > loop.lineno:
                yield loop, name, changing


def carried_on(editor: Editor) -> Iterator[Change]:
    """`previous = current`, at the end of a loop."""
    for loop, name, changing in _loops_that_read_and_never_set(editor):
        alike = editor.names_of(*editor.types.get(name, set()) & {"int", "pair", "str", "list"})
        for other in (other for other in alike if other in changing):
            last = loop.body[-1]
            yield editor.change(last.end_lineno, editor.after(last, f"{name} = {other}"))


def item_kept(editor: Editor) -> Iterator[Change]:
    """`seen.add(item)` or `waiting.append(item)`, after a line that does the other."""
    for node in editor.of_type(ast.Expr):
        match node.value:
            case ast.Call(ast.Attribute(owner, "add" | "append"), [item]):
                for name in editor.names_of("list", "set"):
                    method = "add" if editor.holds(ast.Name(name), "set") else "append"
                    if name != editor.source(owner):
                        new = f"{name}.{method}({editor.source(item)})"
                        yield editor.change(node.end_lineno, editor.after(node, new))


def otherwise_set_afresh(editor: Editor) -> Iterator[Change]:
    """An `if` counts on, and nothing starts the count again when its test fails."""
    for node in editor.of_type(ast.If):
        for counting in [] if node.orelse else node.body:
            if isinstance(counting, ast.AugAssign):
                for start in (0, 1):
                    new = f"else:\n    {editor.source(counting.target)} = {start}"
                    yield editor.change(node.end_lineno, editor.after(node, new))


def counted_on(editor: Editor) -> Iterator[Change]:
    for loop, name, _ in _loops_that_read_and_never_set(editor):
        if isinstance(loop, ast.While) and editor.holds(ast.Name(name), "int"):
            for step in (f"{name} += 1", f"{name} -= 1"):
                last: Any = loop.body[-1]
                yield editor.change(last.end_lineno, editor.after(last, step))


def left_when_done(editor: Editor) -> Iterator[Change]:
    """An `if` has done its job, and the loop or the function should end there."""
    for owner, block in editor.blocks:
        last = block[-1]
        if isinstance(owner, ast.If) and isinstance(last, ast.Assign | ast.AugAssign | ast.Expr):
            word = "break" if in_a_loop(editor, owner) else "return"
            yield editor.change(last.end_lineno or 0, editor.after(last, word))


def another_keyword(editor: Editor) -> Iterator[Change]:
    others = {"if": ["elif", "while"], "elif": ["if"], "while": ["if"]}
    for node in editor.of_type(ast.If, ast.While):
        start = editor.span(node)[0]
        word = next(word for word in others if editor.text.startswith(word, start))
        for other in others[word]:
            yield editor.change(node.lineno, (start, start + len(word), other), extra_cost=0.2)
        if word == "elif":
            yield editor.change(node.lineno, (start, editor.span(node.test)[1], "else"))
