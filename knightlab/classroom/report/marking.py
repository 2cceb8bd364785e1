"""The marking sheets: answers go out in them, and whatever the teacher has typed comes back."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from knightlab.classroom.intake.gradebook import as_id
from knightlab.classroom.intake.students import Student
from knightlab.classroom.notices import refusal
from knightlab.classroom.report.folder import MARKING, is_backup
from knightlab.classroom.report.keys import KEY, key_of
from knightlab.classroom.report.one_column import from_one_column, is_one_column
from knightlab.classroom.report.scores import Result, Score
from knightlab.classroom.sheets import (
    Row,
    Sheet,
    as_text,
    as_typed,
    csv_bytes,
    find_table,
    local_delimiter,
    read_text,
)
from knightlab.errors import BadInput
from knightlab.exercises.verdict import Status

COLUMNS = (
    *("student", "id", "exercise", "answer", "out_of", "mark", "comment"),
    *("verdict", "question", "model_answer", "key"),
)
MAX_ANSWER_CHARACTERS = 30_000  # a little less than a cell of Excel holds
_FROM_STUDENTS = ("student", "answer", "verdict")
# Colab pastes a picture so, with the whole file for its address.
_PICTURE = re.compile(r"!\[[^][]*\]\(data:[^()]*\)|data:image/[^\s\"'>]*")


class MarkingSheet:
    """One sheet as the teacher left it: rows in any order, and columns of their own."""

    def __init__(self, path: Path) -> None:
        self.path, self.was_one_column = path, False
        self.sheet = Sheet(list(COLUMNS), [], [], local_delimiter())
        if path.exists():
            text = read_text(path)
            sheet = find_table(text, _is_header)
            if is_one_column(text, sheet):
                sheet, self.was_one_column = from_one_column(text), True
            if sheet is None:
                raise refusal(
                    "no-headings",
                    "{path} has lost its heading 'mark', or both 'key' and 'exercise'. Put that "
                    "column back. If it is no marking sheet, give the file another name.",
                    path=path,
                )
            self.sheet = sheet
        self.columns = _names(self.sheet.header)

    def records(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Where each row is, and its cells by their columns."""
        for line, row in zip(self.sheet.numbers, self.sheet.rows, strict=True):
            place, cells = f"{self.path}, row {line}", dict.fromkeys(COLUMNS, "")
            for column, cell in zip(self.columns, map(as_typed, row), strict=False):
                if column == "mark" and cell and cells["mark"] not in ("", cell):
                    sentence = "{place} has two different marks. Keep one column 'mark'."
                    raise refusal("two-marks", sentence, place=place)
                cells[column] = cells.get(column) or cell
            cells["key"], cells["id"] = cells["key"].lower(), as_id(cells["id"])
            if not KEY.fullmatch(cells["key"]) and any(KEY.fullmatch(c.strip()) for c in row):
                sentence = "{place} has slipped sideways. Is there a comma outside quotes?"
                raise refusal("slipped", sentence, place=place)
            yield place, cells

    def updated(self, results: Sequence[Result], listed: set[str]) -> bytes | None:
        """With today's verdicts, and rows for the answers whose keys are not `listed` anywhere.

        None if that changes nothing. No row is removed, and what the teacher typed stays as it is.
        """
        answers = [(r.student, r.scores[id]) for id in results[0].scores for r in results]
        scores = {_key(student, score): (student, score) for student, score in answers}
        new = [key for key, (_, s) in scores.items() if _needs_a_row(s) and key not in listed]
        records = [cells for _, cells in self.records()]
        keys = [cells["key"] for cells in records]
        stale = any(
            cells["verdict"] not in ("", _verdict(scores[cells["key"]][1]))
            for cells in records
            if cells["key"] in scores
        )
        if not (new or stale or self.was_one_column):
            return None
        width = max(map(len, [self.columns, *self.sheet.rows]))
        header = self.sheet.header + [""] * (width - len(self.columns))
        header += [column for column in COLUMNS if column not in self.columns]
        rows = [header]
        for key, old in [*zip(keys, self.sheet.rows, strict=True), *((key, []) for key in new)]:
            ours = _cells(*scores[key]) if key in scores else {}
            padded = zip(_names(header), old + [""] * (len(header) - len(old)), strict=True)
            rows.append([_guarded(column, ours.get(column, cell)) for column, cell in padded])
        return csv_bytes(rows, self.sheet.delimiter)


def read_sheets(folder: Path) -> list[MarkingSheet]:
    """marking.csv, and then every other sheet that is named like it, or has its headings."""
    named = marking_files(folder, ".csv")
    others = [path for path in _files(folder, ".csv") if path in named or _is_a_copy(path)]
    paths = dict.fromkeys([folder / MARKING, *others])
    return [MarkingSheet(path) for path in paths]


def marking_files(folder: Path, *suffixes: str) -> list[Path]:
    return [path for path in _files(folder, *suffixes) if "marking" in path.name.lower()]


def _files(folder: Path, *suffixes: str) -> list[Path]:
    """Neither our backups, nor the files that a spreadsheet keeps beside an open sheet."""
    files = (path for path in folder.glob("[!.~]*") if not is_backup(path))
    return sorted(path for path in files if path.suffix.lower() in suffixes)


def _is_a_copy(path: Path) -> bool:
    ours = {"exercise", "mark", "key"}
    with suppress(BadInput):
        return bool(find_table(read_text(path), lambda row, _: ours <= set(_names(row))))
    return False


def _needs_a_row(score: Score) -> bool:
    is_plain = score.answer.status in (Status.PASSED, Status.NOT_ATTEMPTED)
    return not is_plain or bool(score.flag)


def _key(student: Student, score: Score) -> str:
    return key_of(student, score.exercise.id, score.answer.version)


def _cells(student: Student, score: Score) -> dict[str, str]:
    exercise = score.exercise
    return {
        "student": student.name,
        "id": student.id,
        "exercise": exercise.id,
        "answer": _PICTURE.sub("[picture]", score.answer.text)[:MAX_ANSWER_CHARACTERS],
        "verdict": _verdict(score),
        "out_of": str(exercise.points),
        "question": as_text(exercise.statement),
        "model_answer": as_text(exercise.solution),
        "key": _key(student, score),
    }


def _verdict(score: Score) -> str:
    """What the marker should know. It does not depend on the mark."""
    answer = score.answer
    parts = [f"{answer.status}: {answer.message}" if answer.message else answer.status]
    if answer.doubt:
        parts.append(f"FLAGGED {answer.doubt}")
    if answer.is_written and ("<img" in answer.html or "<math" in answer.html):
        parts.append("see answers.html for its picture or formula")
    return " | ".join(filter(None, [*parts, score.likeness]))[:2000].replace("`", "").strip()


def _guarded(column: str, cell: str) -> str:
    return as_text(cell) if column in _FROM_STUDENTS else cell


def _names(header: Row) -> list[str]:
    return [cell.strip().lower() for cell in header]


def _is_header(row: Row, _: Row) -> bool:
    return "mark" in _names(row) and bool({"key", "exercise"} & set(_names(row)))
