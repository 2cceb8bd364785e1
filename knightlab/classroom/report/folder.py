"""The results folder. One command at a time changes it, and never loses a teacher's edits."""

import errno
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from filelock import FileLock, Timeout

from knightlab.classroom.assignment import Assignment
from knightlab.classroom.ignoring import EVERYTHING, keep_out_of_git
from knightlab.classroom.intake.gradebook import as_id
from knightlab.classroom.intake.students import Student
from knightlab.classroom.notices import Notice, refusal
from knightlab.classroom.report.keys import digest
from knightlab.classroom.sheets import as_typed, find_table, read_text
from knightlab.errors import BadInput

LEDGER, LOCK = ".knightlab-written", ".knightlab-lock"
GRADES, OVERVIEW, MARKING, FEEDBACK = "grades.csv", "class.html", "marking.csv", "feedback.zip"
_OUR_FILES = (
    *("/.knightlab-*", "/graded/", "/feedback/", "/feedback*.zip", "/grades*.csv"),
    *("/*[Mm]arking*", "/*-upload*.csv", "/class*.html", "/answers*.html"),
)
Grades = dict[Student, dict[str, str]]  # the cells of each student's row, by their columns


@contextmanager
def opened(path: Path) -> Iterator["ResultsFolder"]:
    """Make the folder, see that it can be written, and wait until no other command is using it."""
    if path.exists() and not path.is_dir():
        raise refusal("out-is-a-file", "{path} is a file. Give --out a folder's name.", path=path)
    lock = FileLock(path / LOCK)
    try:
        path.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=path).close()
        keep_out_of_git(path, _OUR_FILES if any(path.iterdir()) else [EVERYTHING])
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print(f"Another command is grading into {path}. Waiting for it.", file=sys.stderr)
            lock.acquire()
    except OSError as error:
        raise _cannot_write(path, error) from None
    try:
        yield ResultsFolder(path)
    finally:
        lock.release()


class ResultsFolder:
    """Files are added in memory, and `save` writes them all.

    The folder keeps a ledger, to which lines are only added. Each is a JSON list, and one of:

    - a file's name and digest, which tell our files from the teacher's
    - "assignment", its name and the ids of its exercises
    - "first-seen", and the circumstances of some answers by their keys: see `versions`
    - "gradebook", the digest of an export, and the column that the teacher named
    - "mark", a row with no key, and the version of the answer that it was meant for
    - "upload", and the fields of an `uploads.Sent`
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._added: dict[str, bytes] = {}
        self._to_back_up: set[str] = set()
        self._ledger: list[list[Any]] = []
        if (path / LEDGER).exists():
            for line in (path / LEDGER).read_bytes().splitlines():
                with suppress(ValueError, TypeError):
                    self._ledger.append(list(json.loads(line)))
        self.last_grades = _grades_in(path / GRADES)
        self.earlier_grades: Grades = {}  # of everyone who has ever been graded here
        for backup in sorted(path.glob("grades.before-*.csv"), key=lambda p: (len(p.name), p)):
            self.earlier_grades |= _grades_in(backup)
        self.earlier_grades |= self.last_grades

    def claim_for(self, assignment: Assignment) -> None:
        """The assignment may have gained exercises, or lost some, but it may not be another."""
        ids = [exercise.id for exercise in assignment.exercises]
        for name, before in self.recall("assignment")[-1:]:
            related = set(ids) <= set(before) or set(before) <= set(ids)
            if name not in (None, assignment.name) or not related:
                raise refusal(
                    "another-assignment",
                    "{path} holds the results of another assignment: {name} ({ids}). Give this "
                    "one a folder of its own, as in --out {new}-results.",
                    path=self.path,
                    name=name or "it has",
                    ids=", ".join(before),
                    new=assignment.name,
                )
        if self.recall("assignment")[-1:] != [[assignment.name, ids]]:
            self._ledger.append(["assignment", assignment.name, ids])

    def recall(self, kind: str) -> list[list[Any]]:
        return [line[1:] for line in self._ledger if line[:1] == [kind]]

    def remember(self, *line: Any) -> None:
        if list(line) not in self._ledger:
            self._ledger.append(list(line))

    def is_edited(self, name: str) -> bool:
        path = self.path / name
        return path.exists() and [name, digest(path.read_bytes())] not in self._ledger

    def add(self, name: str, data: bytes, keep_old: bool = False) -> Path:
        self._added[name] = data
        if keep_old:
            self._to_back_up.add(name)
        return self.path / name

    def save(self) -> list[Notice]:
        """Write the files that have changed, each after a backup if the teacher had edited it."""
        files: dict[Path, bytes] = {}
        notices = []
        for name, data in self._added.items():
            path = self.path / name
            old = path.read_bytes() if path.exists() else data
            if old != data and (name in self._to_back_up or self.is_edited(name)):
                names = (path.with_stem(f"{path.stem}.before-{n}") for n in count(1))
                backup = next(backup for backup in names if not backup.exists())
                files[backup] = old
                sentence = "The earlier {name} is kept as {path}."
                notices.append(Notice("backup", sentence, name=name, path=backup))
            if old != data or not path.exists():
                files[path] = data
            self.remember(name, digest(data))
        ledger = "".join(f"{json.dumps(line)}\n" for line in self._ledger).encode()
        _write_all({self.path / LEDGER: ledger} | files)
        return notices


def _write_all(files: dict[Path, bytes]) -> None:
    """Nothing is replaced until every draft is whole. Even Ctrl-C leaves no half of a file."""
    drafts = {path: path.with_name(f".{path.name}.draft") for path in files}
    try:
        for path, data in files.items():
            path.parent.mkdir(exist_ok=True)
            if path.exists():
                path.open("r+b").close()  # on Windows this fails while Excel has it open
            drafts[path].write_bytes(data)
        for path in files:
            os.replace(drafts[path], path)
    except OSError as error:
        raise _cannot_write(path, error) from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _cannot_write(path: Path, error: OSError) -> BadInput:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        code, fix = "disk-full", "Make room on the disk, and run the command again."
    elif isinstance(error, PermissionError) and path.is_file():
        code, fix = "file-in-use", "If a spreadsheet has it open, close it, and grade again."
    else:
        code, fix = "cannot-write", "Give --out a folder of your own."
    return refusal(code, "Cannot write {path}: {why}. " + fix, path=path, why=error.strerror)


def is_backup(path: Path) -> bool:
    return bool(re.search(r"\.before-\d+$", path.stem))


def _grades_in(path: Path) -> Grades:
    """Nothing, if the file is missing or is no longer a table of grades."""
    with suppress(BadInput):
        if sheet := find_table(read_text(path), lambda row, _: {"student", "id", "total"} < {*row}):
            rows = (dict(zip(sheet.header, row, strict=False)) for row in sheet.rows)
            return {Student(as_typed(row["student"]), as_id(row["id"])): row for row in rows}
    return {}
