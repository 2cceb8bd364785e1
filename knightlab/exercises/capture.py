"""Turn a live function, class or value into a Program, with all that it uses as it stands now."""

import ast
import inspect
import io
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

from knightlab.exercises.program import (
    GENERATED,
    Program,
    Statement,
    cell_of,
    is_own_class,
    is_own_file,
    statements_of,
)

Names = dict[str, Any]

MAX_VALUE_BYTES = 100_000
_OF_THE_KERNEL = ("exit", "quit", "display", "get_ipython", "__name__")  # the runner has its own


def capture(answer: Any, name: str, given: str = "") -> Program:
    """The answer's Program. What the source `given` defines is left out of it."""
    if _is_definition(answer) and getattr(answer, "__name__", "").isidentifier():
        name = answer.__name__
    collector = Collector(given)
    try:
        collector.add(name, answer, "", {})
    except RecursionError:
        collector.is_whole = False
    return Program(collector.statements(), name, live=None if collector.is_whole else answer)


class Collector:
    """Gathers the statements that rebuild some values, each after those that it needs."""

    def __init__(self, given: str = "") -> None:
        self.is_whole = True  # until something is met that statements cannot rebuild
        self._statements: list[Statement] = []
        self._bound: dict[str, Any] = {}
        self._read: set[int] = set()
        self._given = {*_OF_THE_KERNEL, *(s.defines for s in statements_of(given))} - {""}

    def statements(self) -> tuple[Statement, ...]:
        return tuple(dict.fromkeys(self._statements))

    def add(self, name: str, value: Any, cell: str, home: Names) -> None:
        """Make `name` hold `value`. `cell` is where it is used, and `home` that cell's globals."""
        if name in self._bound:
            self.is_whole &= self._bound[name] is value
            return
        twin = next((other for other, held in self._bound.items() if held is value), None)
        self._bound[name] = value
        if twin and isinstance(value, list | dict | set):
            self._write(f"{name} = {twin}")
        elif _is_definition(value) and getattr(value, "__qualname__", "") in self._given:
            self._write("" if name == value.__name__ else f"{name} = {value.__name__}")
        elif _is_definition(value) and (statement := _definition_of(value, cell)):
            self._add_definition(name, value, statement, home)
        elif statement := _typed_assignment(name, value, cell):
            self._statements.append(statement)
        elif source := _import_of(name, value) or _copy_of(name, value):
            self._write(source)
        else:
            self._only_read(value)

    def _write(self, source: str) -> None:
        self._statements += statements_of(source + GENERATED)

    def _add_definition(self, name: str, value: Any, statement: Statement, home: Names) -> None:
        defined = statement.defines or ast.unparse(statement.node.targets[0])  # type: ignore[attr-defined]
        self.is_whole &= self._bound.setdefault(defined, value) is value
        functions = _functions_of(value)
        self.add_with_needs(statement, functions[0].__globals__ if functions else home)
        if name != defined:
            self._write(f"{name} = {defined}")
        if _was_added_to(value, statement):
            self._only_read(value)

    def add_with_needs(self, statement: Statement, home: Names) -> None:
        """Add a statement, after whatever it reads of the globals `home`."""
        for name, *_ in statement.global_reads():
            if name in home and name not in self._given:
                self.add(name, home[name], statement.cell, home)
        self._statements.append(statement)

    def _only_read(self, value: Any) -> None:
        """The value cannot be rebuilt. Still gather the learner's code in it, for the rules."""
        self.is_whole = False
        if id(value) not in self._read:
            self._read.add(id(value))
            if _is_own_function(value) and (statement := _statement_around(value)):
                self.add_with_needs(statement, value.__globals__)
            for part in _code_in(value):
                self._only_read(part)


def _is_own_function(value: Any) -> bool:
    return isinstance(value, FunctionType) and is_own_file(value.__code__.co_filename)


def _is_definition(value: Any) -> bool:
    """Is it a class or a function of the learner's, perhaps inside a decorator?"""
    if inspect.isclass(value):
        return is_own_class(value)
    return callable(value) and _is_own_function(inspect.unwrap(value))


def _functions_of(value: Any) -> list[FunctionType]:
    """A definition's own function, or its methods; not those that `dataclass` has made."""
    members = list(vars(value).values()) if inspect.isclass(value) else [value]
    parts = (getattr(member, "fget", member) for member in members)  # a property
    functions = (inspect.unwrap(part) for part in parts if callable(part))
    return [f for f in functions if _is_own_function(f) and cell_of(f.__code__)]


def _statement_around(function: FunctionType) -> Statement | None:
    with suppress(SyntaxError, ValueError):
        for statement in statements_of(cell_of(function.__code__)):
            if function.__code__.co_firstlineno in statement.lines:
                return statement
    return None


def _definition_of(value: Any, cell: str) -> Statement | None:
    """The top-level statement that made this very function or class."""
    if not (functions := _functions_of(value)):  # then only the cell that uses it can say
        named = [s for s in statements_of(cell) if s.defines == getattr(value, "__qualname__", 0)]
        return named[-1] if named and inspect.isclass(value) else None
    statement, code = _statement_around(functions[0]), functions[0].__code__
    match statement and statement.node:
        case ast.FunctionDef(name=name, decorator_list=decorators) if name == code.co_qualname:
            is_decorated = value is not functions[0]
            return statement if is_decorated == bool(decorators) else None
        case ast.ClassDef(name=name) if inspect.isclass(value) and name == value.__qualname__:
            return statement
        case ast.Assign([ast.Name()], ast.Lambda()) if code.co_qualname == "<lambda>":
            return statement if value is functions[0] else None
    return None


def _was_added_to(value: Any, statement: Statement) -> bool:
    """Have later statements changed it: set an attribute, or registered something with it?"""
    if not inspect.isclass(value):
        return bool(vars(inspect.unwrap(value))) or hasattr(value, "registry")
    if any(_statement_around(method) != statement for method in _functions_of(value)):
        return True
    return bool(type.__subclasses__(value)) and (
        "__init_subclass__" in vars(value) or "__subclasses__" in statement.cell
    )


def _code_in(value: Any) -> Iterator[Any]:
    """The parts of a value that may be functions, or hold some."""
    if isinstance(value, partial):
        yield from (value.func, *value.args, *value.keywords.values())
    elif isinstance(value, list | tuple | set | dict):
        parts = value.values() if isinstance(value, dict) else value
        yield from filter(callable, parts)
    elif inspect.ismethod(value):
        yield from (value.__func__, type(value.__self__))
    elif inspect.isclass(value):
        yield from (
            (*_functions_of(value), *type.__subclasses__(value)) if is_own_class(value) else ()
        )
    elif callable(value):
        yield from (type(value), inspect.unwrap(value), *getattr(value, "registry", {}).values())
        for variable in getattr(value, "__closure__", None) or ():
            with suppress(ValueError):  # it has no value yet
                yield variable.cell_contents


def _typed_assignment(name: str, value: Any, cell: str) -> Statement | None:
    """The cell's own `name = literal`, if that still holds. A fault may well be in that line."""
    for statement in reversed(statements_of(cell)):
        match statement.node:
            case ast.Assign([ast.Name(target)], literal) if target == name:
                with suppress(ValueError, TypeError):
                    if repr(ast.literal_eval(literal)) == repr(value):
                        return statement
    return None


def _import_of(name: str, value: Any) -> str:
    """A statement that gives `name` a library, or something from one; if the value is that."""
    if isinstance(value, ModuleType):
        is_own = is_own_file(getattr(value, "__file__", None) or "<frozen")
        return "" if is_own else f"import {value.__name__}{_alias(value.__name__, name)}"
    if inspect.ismethoddescriptor(value) and hasattr(value, "__objclass__"):
        is_built_in = value.__objclass__.__module__ == "builtins"  # as `list.sort` is
        return f"{name} = {value.__qualname__}" if is_built_in else ""
    own_name = str(getattr(value, "__name__", ""))
    path = str(getattr(value, "__module__", "")).lstrip("_")  # heappush is at home in _heapq
    packages = [path.rsplit(".", up)[0] for up in range(path.count("."), 0, -1)]
    # This is stored, so take it from where it is public, and will be in later versions.
    homes = [p for p in packages if own_name in getattr(sys.modules.get(p), "__all__", ())]
    for home in [] if _is_definition(value) else [*homes, path]:
        if getattr(sys.modules.get(home), own_name, ...) is value:
            return f"from {home} import {own_name}{_alias(own_name, name)}"
    return ""


def _alias(own_name: str, name: str) -> str:
    return "" if own_name == name else f" as {name}"


def _copy_of(name: str, value: Any) -> str:
    """Statements that give `name` a copy of some data, if it is data, and not too large."""
    try:
        _DataPickler(pickled := io.BytesIO(), protocol=4).dump(value)
    except Exception:  # each type fails in a way of its own
        return ""
    if pickled.tell() > MAX_VALUE_BYTES:
        return ""
    if is_literal(value):
        return f"{name} = {value!r}"
    return f"import pickle as _pickle\n{name} = _pickle.loads({pickled.getvalue()!r})"


def is_literal(value: Any) -> bool:
    """Does its repr rebuild it? Not if it holds one list twice, as `[[0] * 3] * 3` does."""
    parts, lists = [value], set()
    for part in parts:  # which grows on the way
        if type(part) in (list, dict, set):
            if id(part) in lists:
                return False
            lists.add(id(part))
        if type(part) in (list, tuple, set):
            parts += part
        elif type(part) is dict:
            parts += [*part, *part.values()]
        elif type(part) is float:
            if part - part != 0:  # "inf" and "nan" are no literals
                return False
        elif type(part) not in (int, str, bool, bytes, type(None)):
            return False
    return True


class _DataPickler(pickle.Pickler):
    """Pickle names functions and classes, and the learner's own would not be found by name."""

    def reducer_override(self, value: Any) -> Any:
        if _is_definition(value):
            raise pickle.PicklingError
        return NotImplemented
