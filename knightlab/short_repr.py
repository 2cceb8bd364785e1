"""Somebody's value in a few words, however large it is."""

import re
import reprlib
from typing import Any

from knightlab.translation import _


class _Short(reprlib.Repr):
    def repr1(self, value: Any, level: int) -> str:
        """A short row of small numbers is the usual case, and Python's own way is far quicker."""
        if type(value) in (list, tuple) and level > 0 and len(value) <= self.maxlist:
            is_numbers = {int}.issuperset(map(type, value))
            if is_numbers and len(text := repr(value)) <= self.maxlong:
                return text
        return super().repr1(value, level)

    def repr_instance(self, value: Any, level: int) -> str:
        """An object with no `__repr__` of its own shows its attributes."""
        has_repr = type(value).__repr__.__qualname__ != "object.__repr__"
        if has_repr or not (attributes := attributes_of(value)):
            return super().repr_instance(value, level)
        parts = (f"{name}={self.repr1(part, level - 1)}" for name, part in attributes.items())
        return f"{type(value).__name__}({', '.join(parts) if level > 0 else '...'})"


_short = _Short()
_short.maxlist = _short.maxtuple = _short.maxset = _short.maxfrozenset = _short.maxdeque = 12
_short.maxdict, _short.maxlevel, _short.maxstring, _short.maxother = 6, 3, 60, 100


def short_repr(value: object) -> str:
    """A short repr, on one line, with no address in it."""
    try:
        if type(value) in (int, bool):
            return _short.repr(value)
        lines = map(str.strip, _short.repr(value).split("\n"))
        return re.sub(r" at 0x\w+", "", " ".join(filter(None, lines)))[:300]
    except ValueError:
        return _("a number with thousands of digits")


def attributes_of(value: object) -> dict[str, Any]:
    """What an object holds, in its `__dict__` or in slots."""
    slots = [name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ())]
    held = {name: getattr(value, name) for name in slots if hasattr(value, name)}
    held |= getattr(value, "__dict__", {})
    return {name: part for name, part in held.items() if not name.startswith("__")}
