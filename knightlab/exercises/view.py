"""Lay a verdict and its explanation out, as HTML and as plain text."""

import re
from dataclasses import dataclass
from html import escape
from textwrap import indent
from typing import Any, NamedTuple

from knightlab.exercises import wording
from knightlab.exercises.program import Line, statements_of
from knightlab.exercises.results import Trial
from knightlab.exercises.running import case_code
from knightlab.exercises.verdict import Explanation, Fix, Status, Verdict

_MOST_LINES = 12  # of what was printed
_MOST_CASE_CHARACTERS = 3_000
_LINES_AROUND = 10
_WRAPS = "white-space: pre-wrap; overflow-wrap: anywhere"  # or a narrow window would clip a line

# Each colour stands out on both a white and a black page, and only ever paints a border.
_GREY, _RED = "#8a909c", "#e0454f"
_LOOKS = {
    Status.PASSED: ("✓", "#2e9e57"),
    Status.WRONG: ("✗", _RED),
    Status.CRASHED: ("✗", _RED),
    Status.TIMEOUT: ("✗", "#d98a1f"),
    Status.NOT_ATTEMPTED: ("○", _GREY),
    Status.NEEDS_MARKING: ("○", _GREY),
    Status.NOT_JUDGED: ("?", _GREY),
}
_TINTS = {"→": "255, 193, 7", "-": "224, 69, 79", "+": "46, 158, 87"}  # by a line's first sign


@dataclass(frozen=True, repr=False)
class Text:
    """Markdown that shows itself."""

    markdown: str

    def _repr_markdown_(self) -> str:
        return self.markdown

    def __repr__(self) -> str:
        return self.markdown


class Block(NamedTuple):
    """A paragraph or a listing, in both forms."""

    text: str
    html: str


def verdict_blocks(verdict: Verdict) -> list[Block]:
    """What goes above the picture."""
    symbol = _LOOKS[verdict.status][0]
    blocks = [_bold(f"{symbol} {wording.headline(verdict)}"), paragraph(wording.fault(verdict))]
    if trial := verdict.trial:
        run = trial.run
        blocks.append(_code(run.line.text.strip()[:300] if run.line else ""))
        blocks.append(paragraph(wording.AT_THAT_MOMENT(values=run.values) if run.values else ""))
        blocks += _titled(wording.IT_PRINTED, _beginning(run.printed.splitlines()))
        if verdict.exercise.returns.is_printed and not trial.case.raises:
            blocks += _titled(wording.RIGHT_PRINT, _beginning(list(trial.expected)))
    return [*blocks, paragraph(wording.borrowing(verdict))]


def explanation_blocks(verdict: Verdict, explanation: Explanation) -> list[Block]:
    """What goes below it."""
    blocks = []
    if advice := wording.advice(explanation):
        blocks += [_bold(wording.LIKELY_CAUSE), paragraph(advice)]
    blocks.append(paragraph(explanation.clue or ""))
    if explanation.line:
        blocks += [_bold(wording.look_at(explanation)), _listing(_around(explanation.line))]
        blocks.append(paragraph(explanation.question or ""))
    if verdict.trial and verdict.exercise.is_function:
        title = wording.RUN_IT if can_be_pasted(verdict, verdict.trial) else wording.THE_CASE
        call = verdict.trial.case.call
        blocks += _titled(
            title, call[:_MOST_CASE_CHARACTERS] + ("…" * (len(call) > _MOST_CASE_CHARACTERS))
        )
        blocks.append(paragraph(wording.TYPED if _types_input(verdict.trial) else ""))
    return blocks


def _types_input(trial: Trial) -> bool:
    return "typed" in case_code(trial.case.call).co_names


def can_be_pasted(verdict: Verdict, trial: Trial) -> bool:
    """Not if making the call would hang the kernel or end it, or would show no failure."""
    is_dangerous = trial.run.stopped or trial.run.raised == "SystemExit"
    needs_the_checker = verdict.right_alone or _types_input(trial)
    return not (is_dangerous or needs_the_checker or len(trial.case.call) > _MOST_CASE_CHARACTERS)


def fix_blocks(fix: Fix) -> list[Block]:
    return [paragraph(wording.WHAT_IF), _listing(wording.changed_lines(fix))]


def scenes(verdict: Verdict) -> list[Any]:
    """The failing case, where its kind of result can draw it."""
    if verdict.trial is None or verdict.status is Status.NOT_JUDGED:
        return []
    return verdict.exercise.returns.scenes(verdict.trial, wording.titles(verdict))


def picture(verdict: Verdict) -> Any:
    """Of the failing case, or of the steps that were too many; or None."""
    steps = verdict.breach.steps if verdict.breach else ()
    if not steps and not scenes(verdict):
        return None
    from knightlab.drawing.charts import Chart
    from knightlab.drawing.picture import Picture

    if not steps:
        return Picture(*scenes(verdict))
    series = {
        str(wording.YOURS): {size: mine for size, mine, _ in steps},
        str(wording.THE_SOLUTION): {size: right for size, _, right in steps},
    }
    return Picture(diagram=Chart(series, str(wording.SIZE_AXIS), str(wording.STEPS_AXIS), True, ""))


def as_text(blocks: list[Block]) -> str:
    return "\n".join(block.text for block in blocks if block.text)


def as_html(blocks: list[Block], status: Status) -> str:
    style = f"border-left: 4px solid {_LOOKS[status][1]}; padding: 2px 12px"
    return f'<div class="kl-verdict" style="{style}">{"".join(b.html for b in blocks)}</div>'


def with_code(words: str) -> str:
    """Words as HTML, in which `backticks` mark code and nothing else is markup."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(words))


def paragraph(sentence: object) -> Block:
    words = str(sentence)
    return Block(words, words and f'<p style="margin: 6px 0">{with_code(words)}</p>')


def _bold(sentence: object) -> Block:
    return Block(str(sentence), f'<p style="margin: 6px 0"><b>{with_code(str(sentence))}</b></p>')


def _code(code: str) -> Block:
    style = f"margin: 6px 0 6px 16px; {_WRAPS}"
    return Block(indent(code, "    "), code and f'<pre style="{style}">{escape(code)}</pre>')


def _titled(title: object, code: str) -> list[Block]:
    return [paragraph(title), _code(code)] if code else []


def _beginning(lines: list[str]) -> str:
    return "\n".join(
        [line[:200] for line in lines[:_MOST_LINES]] + ["…"] * bool(lines[_MOST_LINES:])
    )


def _around(line: Line) -> list[str]:
    """The numbered lines of the statement that holds a line, with an arrow at that one."""
    try:
        numbers = next(s.lines for s in statements_of(line.cell) if line.number in s.lines)
    except (StopIteration, SyntaxError):
        numbers = range(line.number, line.number + 1)
    return [
        f"{'→' if number == line.number else ' '} {number:2} {Line(line.cell, number).text}"
        for number in numbers
        if abs(number - line.number) <= _LINES_AROUND
    ]


def _listing(lines: list[str]) -> Block:
    """Lines that begin with a sign are tinted too, so that colour carries nothing alone."""
    marked = [
        f'<b style="background-color: rgba({_TINTS[line[0]]}, 0.3)">{escape(line)}</b>'
        if line[0] in _TINTS
        else escape(line)
        for line in lines
    ]
    style = f"margin: 6px 0; {_WRAPS}"
    return Block("\n".join(lines), f'<pre style="{style}">{chr(10).join(marked)}</pre>')
