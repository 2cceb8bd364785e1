"""Results as plain data: numbers, strings, None, tuples, dictionaries and `Object`s.

In that form they can be compared whatever their containers were, and sent as JSON.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from enum import Enum
from itertools import chain
from math import isclose, isnan
from numbers import Integral, Real
from typing import Any, NamedTuple

from knightlab.exercises.program import is_own_class
from knightlab.short_repr import attributes_of, short_repr

MAX_RESULT_ITEMS = 500_000
MAX_RESULT_DEPTH = 100  # of lists in lists. A chain of objects may be any length
MAX_RESULT_BITS = 10_000  # Python refuses to print a number that is much longer
_SMALL = 1 << 30
_EXACT_FROM = 1_000_000  # a float near a larger whole number has lost some of its digits
_LONGEST_PATH = 80  # characters


class TooLarge(Exception):
    """A result that never ends, or holds itself."""


class SetItems(tuple[Any, ...]):
    """Stands for a set. Its items are sorted, but their order means nothing."""


class Object:
    """Stands for an instance. It has the same attributes, as plain data.

    A library's object, such as a date, has only `repr`; one that cannot be compared has nothing.
    """

    __slots__ = ("__dict__", "class_name")

    def __init__(self, class_name: str, /, **attributes: Any) -> None:
        self.class_name = class_name
        vars(self).update(attributes)

    def __eq__(self, other: object) -> bool:
        return first_difference(self, other) is None

    def __hash__(self) -> int:
        return hash(self.class_name)

    def __repr__(self) -> str:
        if list(vars(self)) == ["repr"]:
            return str(vars(self)["repr"])
        parts = (f"{name}={_in_brief(part)}" for name, part in vars(self).items())
        return f"{self.class_name}({', '.join(parts)})"


def _in_brief(value: Any) -> str:
    if isinstance(value, Object):
        return f"{value.class_name}(...)"
    return "..." if isinstance(value, tuple | dict) and value else short_repr(value)


def plain(value: Any, room: int = MAX_RESULT_ITEMS) -> Any:
    """The value as plain data, of at most `room` items. Raises TooLarge."""
    if type(value) in (int, bool) and -_SMALL < value < _SMALL:  # the usual results, made quick
        return value
    if type(value) in (list, tuple):
        if _is_table(value, room):
            return tuple(map(tuple, value))
        if _is_table([value], room):
            return tuple(value)
    return _Converter(room).convert_all(value)


def _is_table(rows: Sequence[Any], room: int = MAX_RESULT_ITEMS) -> bool:
    """Is it rows of small whole numbers, and no larger than `room`?"""
    if len(rows) > room or not {list, tuple}.issuperset(map(type, rows)):
        return False
    if sum(map(len, rows)) > room or not {int}.issuperset(map(type, chain.from_iterable(rows))):
        return False
    return bool(max(map(abs, chain.from_iterable(rows)), default=0) < _SMALL)


class _Converter:
    """An object's attributes wait their turn, so that a chain or a cycle needs no recursion."""

    def __init__(self, room: int) -> None:
        self.room = room
        self.stand_ins: dict[int, Object] = {}
        self.originals: list[Any] = []

    def convert_all(self, value: Any) -> Any:
        result = self.convert(value, 0)
        for original in self.originals:  # which grows on the way
            for name, part in attributes_of(original).items():
                vars(self.stand_ins[id(original)])[name] = self.convert(part, 0)
        return result

    def convert(self, item: Any, depth: int) -> Any:
        self.room -= 1
        if self.room < 0 or depth > MAX_RESULT_DEPTH:
            raise TooLarge(f"the result holds more than {MAX_RESULT_ITEMS:,} items, or itself")
        if type(item) is int and item.bit_length() > MAX_RESULT_BITS:
            raise TooLarge("the result holds a number with thousands of digits")
        if type(item) in (int, bool, float, type(None), Object):
            return item
        if isinstance(item, list | tuple | Iterator):
            return (SetItems if type(item) is SetItems else tuple)(
                [self.convert(part, depth + 1) for part in item]
            )
        if isinstance(item, str):
            if len(item) > MAX_RESULT_ITEMS:
                raise TooLarge(f"the result holds more than {MAX_RESULT_ITEMS:,} characters")
            return str(item)
        if isinstance(item, Real):
            return int(item) if isinstance(item, Integral) else float(item)
        if isinstance(item, Mapping):
            return self._mapping(item, depth + 1)
        if isinstance(item, Set) and not hasattr(item, "mapping"):  # a dict's keys have an order
            return SetItems(self._sorted(item, depth + 1))
        if is_own_class(type(item)) and not isinstance(item, Enum):
            if id(item) not in self.stand_ins:
                self.stand_ins[id(item)] = Object(type(item).__name__)
                self.originals.append(item)
            return self.stand_ins[id(item)]
        if hasattr(item, "tolist") and not isinstance(item, type):  # from numpy
            return self.convert(item.tolist(), depth + 1)
        if isinstance(item, Iterable) and not isinstance(item, type):
            return self.convert(iter(item), depth)
        if re.search(r" at 0x\w+", text := repr(item)):
            return Object(type(item).__name__)
        return Object(type(item).__name__, repr=text[:MAX_RESULT_ITEMS])

    def _mapping(self, item: Mapping[Any, Any], depth: int) -> Any:
        keys = [self.convert(key, depth) for key in item]
        if any(isinstance(part, Object) for key in keys for part in parts_of(key)):
            return self._sorted(item.items(), depth)  # unfinished, all those keys would be equal
        values = [self.convert(value, depth) for value in item.values()]
        return dict(zip(keys, values, strict=True))

    def _sorted(self, items: Iterable[Any], depth: int) -> tuple[Any, ...]:
        pairs = [(self.convert(item, depth), item) for item in items]
        pairs.sort(key=lambda pair: short_repr(pair[1]) if self.originals else repr(pair[0]))
        return tuple(converted for converted, _ in pairs)


def parts_of(value: Any) -> list[Any]:
    """Plain data, and everything in it."""
    parts, seen = [value], set()
    for part in parts:  # which grows on the way
        if isinstance(part, tuple):
            parts += part
        elif isinstance(part, dict):
            parts += [*part, *part.values()]
        elif isinstance(part, Object) and id(part) not in seen:
            seen.add(id(part))
            parts += vars(part).values()
    return parts


def has_only_lists(value: Any) -> bool:
    """Then `==` can compare it. A set at any depth would be taken for a list."""
    level = [value]
    while (kinds := set(map(type, level))).isdisjoint((SetItems, dict, Object)):
        if tuple not in kinds:
            return True
        level = list(chain.from_iterable(part for part in level if type(part) is tuple))
    return False


class Difference(NamedTuple):
    path: str  # such as "[3].left"
    mine: Any
    right: Any


def first_difference(mine: Any, right: Any) -> Difference | None:
    """Where two results first differ. Floats may differ by rounding."""
    waiting = [Difference("", mine, right)]
    seen = set()  # pairs of objects, for a cycle must not be followed for ever
    while waiting:
        path, a, b = pair = waiting.pop()
        parts: list[tuple[str, Any, Any]] = []
        if isinstance(b, SetItems) and type(a) is tuple:  # any order will do
            a = tuple(sorted(a, key=repr))
        elif isinstance(a, SetItems) and type(b) is tuple and len(b) > 1:  # an order is asked for
            return pair
        if isinstance(a, tuple) and isinstance(b, tuple) and len(a) == len(b):
            parts = [(f"[{n}]", a[n], b[n]) for n in range(len(b))]
        elif isinstance(a, dict) and isinstance(b, dict) and a.keys() == b.keys():
            parts = [(f"[{short_repr(key)}]", a[key], b[key]) for key in b]
        elif _are_objects_of_one_form(a, b):
            if (id(a), id(b)) not in seen:
                seen.add((id(a), id(b)))
                parts = [(f".{name}", vars(a)[name], vars(b)[name]) for name in vars(b)]
        elif not _are_equal(a, b):
            return pair
        path = path if len(path) < _LONGEST_PATH else path[:_LONGEST_PATH] + "…"
        waiting += [Difference(path + step, x, y) for step, x, y in reversed(parts)]
    return None


def _are_objects_of_one_form(a: Any, b: Any) -> bool:
    if not (isinstance(a, Object) and isinstance(b, Object)):
        return False
    return a.class_name == b.class_name and vars(a).keys() == vars(b).keys()


def _are_equal(mine: Any, right: Any) -> bool:
    """For two values that are not to be taken apart."""
    if isinstance(mine, tuple | dict | Object) or isinstance(right, Object):
        return False
    may_be_rounded = type(right) is float or type(right) is int and abs(right) < _EXACT_FROM
    if may_be_rounded and isinstance(mine, int | float) and mine != right:
        with suppress(OverflowError):
            return isclose(mine, right, abs_tol=1e-12) or isnan(mine) and isnan(right)
    return bool(mine == right)


def to_json(value: Any) -> list[Any]:
    """Plain data as JSON: the value, and then each of its objects, which are named by number."""
    if isinstance(value, int):
        return [value]
    if type(value) is tuple and (_is_table(value) or _is_table([value])):
        return [value]
    objects = {id(part): part for part in parts_of(value) if isinstance(part, Object)}
    numbers = {identity: number for number, identity in enumerate(objects)}

    def encoded(item: Any) -> Any:
        if isinstance(item, Object):
            return {"object": numbers[id(item)]}
        if isinstance(item, dict):
            return {"dict": encoded(tuple(item.items()))}
        if isinstance(item, SetItems):
            return {"set": encoded(tuple(item))}
        return list(map(encoded, item)) if isinstance(item, tuple) else item

    return [encoded(value), *([o.class_name, encoded(vars(o))] for o in objects.values())]


def from_json(data: Any) -> Any:
    """The reverse of `to_json`. Whatever it is given, it makes plain data, or raises."""
    value, *listed = data
    if isinstance(value, int):
        return plain(value)
    if isinstance(value, list | tuple) and _is_table(value):
        return tuple(map(tuple, value))
    if isinstance(value, list | tuple) and _is_table([value]):
        return tuple(value)
    objects = [Object(str(name)) for name, _ in listed]

    def decoded(item: Any) -> Any:
        if isinstance(item, dict) and "set" in item:
            return SetItems(decoded(item["set"]))
        if isinstance(item, dict):
            return objects[item["object"]] if "object" in item else dict(decoded(item["dict"]))
        return tuple(map(decoded, item)) if isinstance(item, list | tuple) else item

    for made, (_, attributes) in zip(objects, listed, strict=True):
        vars(made).update({str(name): part for name, part in decoded(attributes).items()})
    return plain(decoded(value))
