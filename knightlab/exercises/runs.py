"""What one call of an answer did, as plain data."""

import ast
import linecache
import re
import traceback
from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import suppress
from itertools import chain, islice
from numbers import Integral, Real
from types import TracebackType
from typing import Any, NamedTuple

from knightlab.exercises.program import Place, is_own_file
from knightlab.short_repr import short_repr

MAX_RESULT_ITEMS = 500_000
_MOST_NESTED = 20
_SMALL = 1 << 30
_MOST_BITS = 10_000  # Python refuses to print a number that is much longer
_STOPS: dict[type, str] = {RecursionError: "recursion", MemoryError: "memory"}
_ARITHMETIC = (ast.Name, ast.Constant, ast.BinOp, ast.UnaryOp, ast.Load, ast.operator, ast.unaryop)
_LOOKUPS = (*_ARITHMETIC, ast.Subscript, ast.Tuple)


class Run(NamedTuple):
    result: Any = None  # as `plain` gives it
    returned: str = "None"  # the start of its repr
    printed: str = ""
    steps: int = 0
    stopped: str = ""  # a Stop's `why`; "judge"; or from the grader, "output" or "crash"
    raised: str = ""  # the type of its exception, such as "IndexError"
    error: str = ""  # and the whole message, such as "IndexError: list index out of range"
    place: Place | None = None  # the learner's own line, at which it stopped or failed
    culprit: str = ""  # the part of that line that raised, such as "dist[row]"
    values: str = ""  # the numbers and squares in that line, such as "row = 3, col = -1"
    bad_index: int | None = None  # the index that an IndexError complains of

    @property
    def line(self) -> str:
        return self.place.text.strip()[:300] if self.place else ""

    @property
    def ended_well(self) -> bool:
        return not (self.stopped or self.raised)


class TooLarge(Exception):
    """A result that never ends, or holds itself."""


def finished(
    value: Any,
    args: tuple[Any, ...],
    fills: int | None,
    room: int = MAX_RESULT_ITEMS,
    expected: Any = ...,
    quote: bool = True,
) -> Run:
    """The run of a call that returned `value`. Its result may be left in an argument."""
    own = plain(value, room)  # this also drives a generator, which may write on the arguments
    result = own if fills is None else plain(args[fills], room)
    if not quote or result == expected:  # a repr takes longer than most calls do
        return Run(result, "the right result" if quote else "")
    return Run(result, short_repr(list(own) if hasattr(value, "__next__") else value))


def plain(value: Any, room: int = MAX_RESULT_ITEMS) -> Any:
    """The value, whatever its containers, as numbers, strings, None, dicts and tuples."""

    def convert(item: Any, depth: int) -> Any:
        nonlocal room
        room -= 1
        if room < 0 or depth > _MOST_NESTED:
            raise TooLarge(f"the result holds more than {MAX_RESULT_ITEMS:,} items, or itself")
        if type(item) is int and item.bit_length() > _MOST_BITS:
            raise TooLarge("the result holds a number with thousands of digits")
        if type(item) in (int, bool, float, type(None)):
            return item
        if type(item) in (list, tuple):
            if size := _size_of_table([item], room):  # the usual cases, made quick
                room -= size - 1
                return tuple(item)
            if size := _size_of_table(item, room):
                room -= size
                return tuple(map(tuple, item))
            return tuple([convert(part, depth + 1) for part in item])
        if isinstance(item, str):
            return str(item[:MAX_RESULT_ITEMS])
        if hasattr(item, "tolist") and not isinstance(item, type):
            return convert(item.tolist(), depth + 1)
        if isinstance(item, Real):
            return int(item) if isinstance(item, Integral) else float(item)
        if isinstance(item, Mapping):
            return {convert(k, depth + 1): convert(v, depth + 1) for k, v in item.items()}
        if isinstance(item, Iterable):
            parts = [convert(part, depth + 1) for part in item]
            unordered = isinstance(item, Set) and not hasattr(item, "mapping")
            return tuple(sorted(parts, key=repr) if unordered else parts)
        return short_repr(item)

    return convert(value, 0)


def _size_of_table(rows: Sequence[Any], room: int) -> int:
    """How many items a grid or a list of squares has; or 0 if it is not one, or does not fit."""
    if len(rows) > room or not {list, tuple}.issuperset(map(type, rows)):
        return 0
    size = len(rows) + sum(map(len, rows))
    if size > room or not {int}.issuperset(map(type, chain.from_iterable(rows))):
        return 0
    return size if max(map(abs, chain.from_iterable(rows)), default=0) < _SMALL else 0


def failed(error: BaseException, args: tuple[Any, ...] = (), fills: int | None = None) -> Run:
    """The run of a call that raised, told by the learner's own last line."""
    run = Run(stopped=_STOPS.get(type(error), ""))
    if not isinstance(error, Exception):
        run = Run(stopped=getattr(error, "why", ""))
    if not run.stopped:
        raised = type(error).__name__
        message = traceback.format_exception_only(error)[-1].partition(": ")[2].strip()[:300]
        run = Run(raised=raised, error=f"{raised}: {message}" if message else raised)
        with suppress(TooLarge):
            run = run._replace(result=None if fills is None else plain(args[fills]))
    if run.stopped in ("clock", "recursion"):  # where those strike is a matter of luck
        return run
    own, step = [], error.__traceback__
    while step:
        own += [step] if is_own_file(step.tb_frame.f_code.co_filename) else []
        step = step.tb_next
    if run.stopped == "time":
        return _with_runaway_list(run, own)
    if not own:
        return run
    last, variables = own[-1], dict(own[-1].tb_frame.f_locals)
    cell = "".join(linecache.getlines(last.tb_frame.f_code.co_filename))
    place = Place(cell, last.tb_lineno or 0)
    culprit = _culprit(last, place.text)
    index = _bad_index(culprit, variables) if isinstance(error, IndexError) else None
    values = small_values(re.findall(r"(?<![.\w])\w+", place.text.partition("#")[0]), variables)
    return run._replace(place=place, culprit=culprit, values=values, bad_index=index)


def small_values(names: Iterable[str], variables: Mapping[str, Any]) -> str:
    """Those of the variables that hold a number or a square, as "row = 3, col = -1"."""
    small = (name for name in dict.fromkeys(names) if _is_small(variables.get(name)))
    return ", ".join(f"{name} = {short_repr(variables[name])}" for name in small)


def _is_small(value: Any) -> bool:
    if isinstance(value, tuple | list):
        return len(value) == 2 and all(isinstance(part, Real) for part in value)
    return isinstance(value, Real)


def _with_runaway_list(run: Run, steps: list[TracebackType]) -> Run:
    """An endless loop often fills a list with the same few squares. Its start shows the way."""
    for step in steps:
        for name, value in step.tb_frame.f_locals.items():
            long = type(value) is list and len(value) > 1000 and all(map(_is_small, value[:12]))
            if long and len(set(start := plain(value[:12]))) < 12:
                return run._replace(result=start, values=f"{name} = {short_repr(value[:13])}")
    return run


def _culprit(step: TracebackType, line: str) -> str:
    positions = step.tb_frame.f_code.co_positions()
    first, last, left, right = next(islice(positions, step.tb_lasti // 2, None))
    return line.encode()[left:right].decode(errors="replace") if first == last else ""


def _bad_index(culprit: str, variables: dict[str, Any]) -> int | None:
    """Work out what stood between the brackets, if that was computed."""
    with suppress(Exception):
        lookup: Any = ast.parse(culprit, mode="eval").body
        computed = any(isinstance(part, ast.Name) for part in ast.walk(lookup.slice))
        if computed and all(isinstance(part, _LOOKUPS) for part in ast.walk(lookup)):
            whole, index = eval(ast.unparse(ast.Tuple([lookup.value, lookup.slice])), variables)
            sizes = getattr(whole, "shape", [len(whole)])
            indices = index if isinstance(index, tuple) else [index]
            return next(int(i) for i, n in zip(indices, sizes, strict=False) if not -n <= i < n)
    return None
