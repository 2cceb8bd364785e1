"""Show a learner how far they have come, and where to go on."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from knightlab import progress_file
from knightlab.course.catalog import catalogue
from knightlab.exercises import Exercise
from knightlab.tours.levels import levels

_BADGES = {  # a symbol and a colour, which is see-through so that it suits both themes
    "passed": ("✓", "rgba(30, 150, 70, 0.3)"),
    "tried": ("◐", "rgba(245, 170, 40, 0.35)"),
    "new": ("○", "rgba(128, 128, 128, 0.12)"),
    "in words": ("✎", "transparent"),  # no check can judge these, so they earn no points here
}
_NOTES = {
    "": "Run this cell again to bring it up to date.",
    "no file": (
        "Run this cell to bring it up to date. Progress is kept only in a folder of lessons that "
        "was made by knightlab start or knightlab copy, and on the course's web site."
    ),
    "not writable": (
        f"{progress_file.FILE_NAME} cannot be written, so new progress lasts only as long as its "
        "kernel. Make the file writable, or work in a folder of your own."
    ),
    "newer format": (
        f"{progress_file.FILE_NAME} was made by a newer knightlab, and is left as it is. "
        "Upgrade knightlab to go on with it."
    ),
    "damaged": (
        f"Some lines of {progress_file.FILE_NAME} are damaged, and were skipped. If a tick is "
        "missing, run that exercise's check again."
    ),
}


@dataclass(frozen=True, repr=False)
class Progress:
    """`passed` and `tried` hold ids of exercises, and `solved` the numbers of puzzle levels."""

    passed: set[str]
    tried: set[str]  # and not passed yet
    solved: set[int]
    next: Exercise | None  # the exercise to go on with
    note: str

    @property
    def points(self) -> int:
        """The points of the exercises that were passed."""
        return sum(catalogue()[id].points for id in self.passed)

    def _state(self, exercise: Exercise) -> str:
        if exercise.id in self.passed:
            return "passed"
        if exercise.id in self.tried:
            return "tried"
        return "new" if exercise in _checked() else "in words"

    def _points(self, exercises: list[Exercise]) -> str:
        earned = sum(exercise.points for exercise in exercises if exercise.id in self.passed)
        return f"{earned} of {sum(each.points for each in _checked() if each in exercises)}"

    def _totals(self) -> str:
        return (
            f"Exercises passed: {len(self.passed)} of {len(_checked())}. "
            f"Points: {self._points(_checked())}. "
            f"Puzzles solved: {len(self.solved)} of {len(levels())}."
        )

    def _advice(self, lesson: str) -> str:
        if self.next is None:
            return "You have passed every exercise."
        if not self.passed | self.tried:
            return f"Begin with {lesson}."
        return f"Go on with {lesson}, at the exercise “{self.next.id}”."

    def __repr__(self) -> str:
        lines = [
            f"Lesson {lesson}: " + ", ".join(f"{e.id} ({self._state(e)})" for e in exercises)
            for lesson, exercises in _by_lesson().items()
        ]
        advice = self._advice(f"lesson {self.next and self.next.lesson}")
        return "\n".join([self._totals(), advice, *lines, self.note])

    def _repr_html_(self) -> str:
        left = 'style="text-align: left; white-space: normal"'
        rows = "".join(
            f'<tr><th scope="row" {left}>{_link("Lesson", lesson)}</th>'
            f"<td {left}>{' '.join(_badge(e.id, self._state(e)) for e in exercises)}</td>"
            f'<td style="white-space: nowrap">{self._points(exercises)}</td></tr>'
            for lesson, exercises in _by_lesson().items()
        )
        advice = self._advice(_link("lesson", self.next.lesson) if self.next else "")
        return (
            f"<p><b>{advice}</b><br>{self._totals()}</p>"
            '<table style="margin-left: 0; table-layout: auto">'
            f"<thead><tr><td></td><th {left}>Exercises</th>"
            f"<th>Points</th></tr></thead><tbody>{rows}</tbody></table>"
            f"<p>{' '.join(_badge(state, state) for state in _BADGES)}<br>{self.note}</p>"
        )


def progress() -> Progress:
    """Your exercises, points and puzzles so far, as they are kept in this folder."""
    saved, checked = progress_file.load(), _checked()
    ids = {exercise.id for exercise in checked}
    passed, tried = saved.names("passed") & ids, saved.names("tried") & ids
    solved = {n for n, level in enumerate(levels(), start=1) if level.name in saved.names("solved")}
    # Go on from the lesson of the latest news, so that a lesson that was skipped can wait.
    news = [name for kind, name in saved.entries if kind in ("tried", "passed") and name in ids]
    lesson = (catalogue()[news[-1]].lesson or 0) if news else 0
    to_do = [exercise for exercise in checked if exercise.id not in passed]
    following = min(to_do, key=lambda exercise: (exercise.lesson or 0) < lesson, default=None)
    return Progress(passed, tried - passed, solved, following, _NOTES[saved.trouble])


def _checked() -> list[Exercise]:
    """The exercises that `kl.check` can pass."""
    return [exercise for exercise in catalogue().values() if not exercise.in_words]


def _by_lesson() -> dict[int | None, list[Exercise]]:
    lessons = defaultdict(list)
    for exercise in catalogue().values():
        lessons[exercise.lesson].append(exercise)
    return lessons


def _badge(text: str, state: str) -> str:
    symbol, colour = _BADGES[state]
    style = "display: inline-block; margin: 1px; padding: 1px 7px; border-radius: 9px"
    return f'<span title="{state}" style="{style}; background: {colour}">{symbol} {text}</span>'


def _link(word: str, lesson: int | None) -> str:
    """A link to a lesson, if its notebook is here. A learner's copies of it have longer names."""
    names = {file.name for file in Path().glob(f"{lesson or 0:02}_*.ipynb")}
    name = min((name for name in names if not name.startswith("00_index")), key=len, default="")
    text = f"{word}&nbsp;{lesson}"
    return f'<a href="{quote(name)}">{text}</a>' if name else text
