"""What an answer did on one case, as plain data."""

import ast
import re
import traceback
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import islice
from numbers import Real
from types import TracebackType
from typing import Any, NamedTuple

from knightlab.errors import BadInput
from knightlab.exercises import plain
from knightlab.exercises.program import Line, cell_of, is_own_file
from knightlab.short_repr import short_repr
from knightlab.tracing.budget import Stop, Why

CASE_FILE = "<case>"  # the file name of a case's code, which is the teacher's and not the learner's
_ARITHMETIC = (ast.Name, ast.Constant, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop)
_LOOKUPS = (
    *_ARITHMETIC,
    ast.Subscript,
    ast.Attribute,
    ast.Tuple,
    ast.List,
    ast.Set,
    ast.Slice,
    ast.Load,
)


class Error(NamedTuple):
    """An exception."""

    types: tuple[str, ...]  # its class, such as "IndexError", and those that it is a kind of
    message: str = ""
    culprit: str = ""  # the part of the line that raised it, such as "dist[row]"
    bad_index: int | None = None  # the index that an IndexError complains of

    def __str__(self) -> str:
        return f"{self.types[0]}: {self.message}" if self.message else self.types[0]


class Run(NamedTuple):
    result: Any = None  # as plain data. After a bad end, as far as it had got
    returned: str = "None"  # the result in short, as Python shows it
    printed: str = ""
    steps: int = 0
    stopped: Why | None = None
    error: Error | None = None
    line: Line | None = None  # the learner's own, at which it raised or was stopped
    values: str = ""  # the numbers and pairs in that line, such as "row = 3, col = -1"
    recursed: bool = False  # whether a function has called itself so far, if that was watched
    library_calls: tuple[str, ...] = ()  # the full names of knightlab's functions that it called

    @property
    def ended_well(self) -> bool:
        return not (self.stopped or self.error)

    @property
    def raised(self) -> str:
        return self.error.types[0] if self.error else ""

    @property
    def bad_index(self) -> int | None:
        return self.error.bad_index if self.error else None

    def to_json(self) -> dict[str, Any]:
        """Only the fields that have something to say: a class makes very many runs."""
        fields = {name: value for name, value in zip(self._fields, self, strict=True) if value}
        return fields | {"result": plain.to_json(self.result)}

    @classmethod
    def from_json(cls, data: Any) -> "Run":
        """This comes from a process that has run somebody's code, so nothing is taken on trust."""
        try:
            return cls(**{name: _READERS[name](value) for name, value in data.items()})
        except Exception as flaw:
            raise BadInput(f"This is not the record of a run ({type(flaw).__name__}).") from None


def _read_error(data: Any) -> Error:
    (kind, *bases), message, culprit, index = data
    types = tuple(map(str, (kind, *bases)))
    return Error(types, str(message), str(culprit), None if index is None else int(index))


_READERS: dict[str, Callable[[Any], Any]] = {
    "result": plain.from_json,
    "returned": lambda text: str(text)[:300],
    "printed": str,
    "steps": int,
    "stopped": Why,
    "error": _read_error,
    "line": lambda line: Line(str(line[0]), int(line[1])),
    "values": lambda text: str(text)[:300],
    "recursed": bool,
    "library_calls": lambda names: tuple(map(str, names)),
}


def failed(exception: BaseException) -> Run:
    """The run that ended with this exception, told by the learner's own last line."""
    own, step = [], exception.__traceback__
    while step:
        filename = step.tb_frame.f_code.co_filename
        own += [step] if is_own_file(filename) and filename != CASE_FILE else []
        step = step.tb_next
    stopped = _why_stopped(exception)
    if stopped is Why.STEPS:
        return _with_runaway_list(Run(stopped=stopped), own)
    if stopped in (Why.CLOCK, Why.RECURSION):  # where those strike is a matter of luck
        return Run(stopped=stopped)
    error = None
    if not stopped:
        message = traceback.format_exception_only(exception)[-1].partition(": ")[2].strip()[:300]
        error = Error(tuple(kind.__name__ for kind in type(exception).__mro__[:-1]), message)
    if not own:
        return Run(stopped=stopped, error=error)
    frame = own[-1].tb_frame
    line, variables = Line(cell_of(frame.f_code), own[-1].tb_lineno or 0), dict(frame.f_locals)
    if error:
        culprit = _culprit(own[-1], line)
        index = _bad_index(culprit, variables) if isinstance(exception, IndexError) else None
        error = error._replace(culprit=culprit, bad_index=index)
    values = small_values(re.findall(r"(?<![.\w])\w+", line.text.partition("#")[0]), variables)
    return Run(stopped=stopped, error=error, line=line, values=values)


def _why_stopped(exception: BaseException) -> Why | None:
    match exception:
        case Stop():
            return Why(exception.why)
        case RecursionError():
            return Why.RECURSION
        case MemoryError():
            return Why.MEMORY
    return None


def small_values(names: Iterable[str], variables: Mapping[str, Any]) -> str:
    """Those of the variables that hold a number or a pair, as "row = 3, col = -1"."""
    small = (name for name in dict.fromkeys(names) if _is_small(variables.get(name)))
    return ", ".join(f"{name} = {short_repr(variables[name])}" for name in small)


def _is_small(value: Any) -> bool:
    if isinstance(value, tuple | list):
        return len(value) == 2 and all(isinstance(part, Real) for part in value)
    return isinstance(value, Real)


def _with_runaway_list(run: Run, steps: list[TracebackType]) -> Run:
    """An endless loop often fills a list with the same few items. Its start shows the way."""
    for step in steps:
        for name, value in step.tb_frame.f_locals.items():
            if type(value) is list and len(value) > 1000 and all(map(_is_small, value[:12])):
                with suppress(plain.TooLarge):
                    if len(set(start := plain.plain(value[:12]))) < 12:
                        values = f"{name} = {short_repr(value[:13])}"
                        return run._replace(result=start, values=values)
    return run


def _culprit(step: TracebackType, line: Line) -> str:
    positions = step.tb_frame.f_code.co_positions()
    first, last, left, right = next(islice(positions, step.tb_lasti // 2, None))
    return line.text.encode()[left:right].decode(errors="replace") if first == last else ""


def value_of(node: ast.expr, variables: Mapping[str, Any]) -> Any:
    """What some names, brackets and sums come to. It makes no call. Raises LookupError."""
    with suppress(Exception):
        if all(isinstance(part, _LOOKUPS) for part in ast.walk(node)):
            return eval(ast.unparse(node), dict(variables))
    raise LookupError


def _bad_index(culprit: str, variables: Mapping[str, Any]) -> int | None:
    """What stood between the brackets, if that was computed."""
    with suppress(Exception):
        lookup: Any = ast.parse(culprit, mode="eval").body
        if any(isinstance(part, ast.Name) for part in ast.walk(lookup.slice)):
            whole, index = value_of(lookup.value, variables), value_of(lookup.slice, variables)
            sizes = getattr(whole, "shape", [len(whole)])
            indices = index if isinstance(index, tuple) else [index]
            return next(int(i) for i, n in zip(indices, sizes, strict=False) if not -n <= i < n)
    return None
