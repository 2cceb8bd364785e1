"""An explanation as a few codes, to carry it out of a process that is not trusted.

That process held the solution beside the learner's code. So nothing comes out of it but a line
number, codes, and words that the learner wrote.
"""

import builtins
from collections.abc import Mapping
from typing import Any

from knightlab.exercises.exercise import Exercise
from knightlab.exercises.explaining import common_mistakes
from knightlab.exercises.program import Line, Program
from knightlab.exercises.verdict import Explanation
from knightlab.sentences import Sentence, sentence_with

MAX_QUOTED = 80  # characters of the learner's code, in one field
_PYTHONS_WORDS = {*dir(builtins), "NoneType", "deque", "function", "global", "nonlocal"}


def to_codes(explanation: Explanation, exercise: Exercise, program: Program) -> dict[str, Any]:
    mistakes = [*exercise.mistakes, *common_mistakes.ALL]
    mistake, clue, line = explanation.mistake, explanation.clue, explanation.line
    is_in_a_cell = line is not None and line.cell in program.cells
    return {
        "mistake": mistake and [mistakes.index(mistake), dict(explanation.names)],
        "clue": clue and [clue.code, {n: str(value) for n, value in clue.fields.items()}],
        "line": [program.cells.index(line.cell), line.number] if line and is_in_a_cell else None,
        "question": explanation.question and explanation.question.code,
    }


def from_codes(data: Any, exercise: Exercise, program: Program) -> Explanation:
    """Whatever is not as it should be is left out."""
    parts: dict[str, Any] = {}
    for read in (_mistake, _clue, _line):
        try:
            parts |= read(data, exercise, program)
        except (LookupError, TypeError, ValueError, AttributeError):
            continue
    return Explanation(**parts)


def _mistake(data: Any, exercise: Exercise, program: Program) -> dict[str, Any]:
    number, names = data["mistake"]
    mistake = [*exercise.mistakes, *common_mistakes.ALL][number]
    if mistake not in common_mistakes.ALL:
        return {"mistake": mistake}
    names = _own_words(names, exercise, program)
    mistake.message.format_map(names)  # raises KeyError if one is missing
    return {"mistake": mistake, "names": names}


def _clue(data: Any, exercise: Exercise, program: Program) -> dict[str, Any]:
    code, fields = data["clue"]
    return {"clue": _sentence(code, _own_words(fields, exercise, program))}


def _line(data: Any, exercise: Exercise, program: Program) -> dict[str, Any]:
    cell, number = data["line"]
    line = Line(program.cells[cell], number)
    if not line.text:
        return {}
    return {"line": line, "question": data["question"] and _sentence(data["question"], {})}


def _sentence(code: str, fields: Mapping[str, str]) -> Sentence:
    sentence = sentence_with(code)(**fields)
    str(sentence)  # raises KeyError if a field is missing
    return sentence


def _own_words(fields: Any, exercise: Exercise, program: Program) -> dict[str, str]:
    """The fields that tell the learner nothing new."""
    known = "".join(f"{program.text} {exercise.given}".split())

    def is_known(name: str, text: str) -> bool:
        if name in ("line", "other"):
            return text.isdecimal() and len(text) <= 4
        is_their_own = "".join(text.split()) in known and len(text) <= MAX_QUOTED
        return text in _PYTHONS_WORDS or is_their_own

    return {str(name): text for name, text in fields.items() if is_known(name, text)}
