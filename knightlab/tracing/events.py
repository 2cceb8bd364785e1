"""What some code did, as a list of its calls, lines and returns."""

from types import CodeType, FrameType
from typing import Any, NamedTuple

from knightlab.tracing.limits import Look


class Event(NamedTuple):
    kind: str  # "call", "line" (which is about to run), "return" or "exception"
    code: CodeType
    line: int
    seen: Any  # what `look` made of the frame at that moment


def noting(events: list[Event], look: Look) -> Look:
    """An observer for a Tracer. A frame's variables go on changing, so `look` copies some."""

    def note(frame: FrameType, kind: str, value: Any) -> None:
        events.append(Event(kind, frame.f_code, frame.f_lineno, look(frame, kind, value)))

    return note
