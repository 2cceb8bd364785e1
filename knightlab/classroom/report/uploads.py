"""What goes back to Moodle or Canvas: a sheet of the grades that must change, and the feedback.

The forms are those that Moodle reads in mod/assign/feedback (offline/importgradeslib.php and
file/importziplib.php), and Canvas in lib/gradebook_importer.rb and abstract_assignment.rb.
"""

import html
import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from knightlab.classroom.intake.collecting import Submission
from knightlab.classroom.intake.gradebook import CanvasGradebook, Gradebook
from knightlab.classroom.intake.students import Student, plain
from knightlab.classroom.report.folder import ResultsFolder, digest
from knightlab.classroom.report.scores import Result
from knightlab.classroom.sheets import Row, csv_bytes, figure, number

FEEDBACK = "feedback.zip"
_CANVAS_IDENTITY = (
    *("student", "lastname", "firstname", "id", "sisuserid", "sisloginid"),
    *("integrationid", "rootaccount", "section"),
)
_TICK = (
    'If you have uploaded since you downloaded this worksheet, tick "Allow updating records that '
    'have been modified more recently in Moodle than in the spreadsheet".'
)


class Sent(NamedTuple):
    """A row of an earlier upload. It tells our grade in the gradebook from a person's."""

    id: str
    total: float
    comment: str  # ours
    found: str  # the comment that was there already
    export: str  # the digest of the gradebook that the row was made from


class Upload:
    """The rows that change the gradebook, and lists of those whose rows do not."""

    def __init__(self, book: Gradebook, folder: ResultsFolder, points: int, replace: bool) -> None:
        self.book, self.folder, self.points, self.replace = book, folder, points, replace
        self.most = number(book.maximum) or points
        self.export = digest(csv_bytes(book.sheet.rows))[:16]
        self.sent = [Sent(*fields) for fields in folder.recall("upload")]
        self.lists: dict[str, list[str]] = defaultdict(list)

    def write(self, results: Sequence[Result]) -> list[str]:
        """Returns what to tell the teacher."""
        book, rows, absent = self.book, [], dict.fromkeys(self.book.rows)
        for result in results:
            person = book.people.get(result.student, result.student)
            if person not in book.rows:
                self.lists[f"Not found in {book.path.name}"].append(str(result.student))
            elif why := result.unfinished:
                self.lists[f"Not filled in, because {why}"].append(str(result.student))
            elif row := self._row(person, result):
                rows.append(row)
            absent.pop(person, None)
        canvas_groups = isinstance(book, CanvasGradebook) and book.notes
        nothing = "Nothing handed in, unless with a group" if canvas_groups else "Nothing handed in"
        self.lists[nothing] = list(map(str, absent))
        path = self.folder.write(f"{book.platform.lower()}-upload.csv", self._csv(rows))
        said = [f"No grade in {book.path.name} needs to change."]
        if rows:
            column = book.sheet.header[book.column]
            said = [f"Upload {path} to {book.platform}. The grades are in its column {column!r}."]
            if self.most != self.points:
                said.append(f"Grades are scaled from {self.points} points to {figure(self.most)}.")
            if book.platform == "Moodle":
                said.append(_TICK)
        return said + [f"{what}: {'; '.join(who)}." for what, who in self.lists.items() if who]

    def _row(self, person: Student, result: Result) -> Row | None:
        book, row = self.book, list(self.book.rows[person])
        earlier = [sent for sent in self.sent if sent.id == person.id]
        held, grade = row[book.column].strip(), self._grade(result.total)
        remark = found = "" if book.comments is None else html.unescape(row[book.comments])
        for comment in sorted((sent.comment for sent in earlier), key=len, reverse=True):
            found = found.replace(comment, "").strip()
        ours = any(
            _equal(held, self._grade(sent.total)) and plain(sent.found) == plain(found)
            for sent in earlier
        )
        if held and not ours and not _equal(held, grade):
            was = f"{held}, {found!r}" if found else held
            kept = "Kept as set in the gradebook (--replace-grades replaces them)"
            self.lists["Replaced" if self.replace else kept].append(
                f"{person} had {was}, and gets {grade} here"
            )
            if not self.replace:
                return None
        comment = "" if book.comments is None else _comment(result)
        overtaken = any(  # the export is older than an upload, so it is no guide
            sent.export == self.export and (sent.total, sent.comment) != (result.total, comment)
            for sent in earlier
        )
        same_comment = plain(remark) == plain(found + comment)
        if _equal(held, grade) and same_comment and not overtaken:
            return None
        row[book.column] = grade.replace(".", ",") if "," in book.maximum else grade
        if book.comments is not None and not same_comment:
            row[book.comments] = html.escape(f"{found} {comment}".strip(), quote=False)
        self.folder.remember("upload", *Sent(person.id, result.total, comment, found, self.export))
        return row

    def _grade(self, total: float) -> str:
        """Moodle would skip a grade above its maximum. Canvas allows one."""
        grade = total * self.most / self.points if self.points else 0
        return figure(min(grade, self.most) if self.book.platform == "Moodle" else grade)

    def _csv(self, rows: list[Row]) -> bytes:
        """Canvas would put back the old grades of any other column."""
        book = self.book
        if not isinstance(book, CanvasGradebook):
            return csv_bytes([book.sheet.header, *rows])
        identity = [n for n, heading in enumerate(book.headings) if heading in _CANVAS_IDENTITY]
        table = [book.sheet.header, book.points_possible, *rows]
        return csv_bytes(([row[n] for n in (*identity, book.column)] for row in table), mark=False)


def _equal(held: str, grade: str) -> bool:
    value = number(held)
    return value is not None and abs(value - float(grade)) < 0.006


def _comment(result: Result) -> str:
    """The teacher's decisions, in a line."""
    parts = []
    for id, score in result.scores.items():
        if score.decision.comment or score.decision.mark is not None and not score.is_written:
            points = f"{figure(score.points or 0)} of {score.exercise.points}"
            parts.append(f"{id} ({points}): {score.decision.comment}".removesuffix(": "))
    return " ".join(" | ".join([*parts, *result.adjustment_notes]).split())


def write_feedback_zip(
    folder: ResultsFolder,
    pages: Mapping[Student, str],
    submissions: Sequence[Submission],
    book: Gradebook | None,
) -> Iterator[str]:
    """`pages` are the files in feedback/. Yields what to tell the teacher."""
    handed_in = {submission.student: submission for submission in submissions}
    names = {s: _name_in_zip(handed_in.get(s, Submission(s)), book) for s in pages}
    platforms = {submission.platform for submission in submissions} | {book and book.platform}
    where = ""
    if not any(names.values()):
        names = dict(pages)
    elif "Canvas" in platforms:
        where = " to Canvas, with Re-Upload Submissions"
    else:
        where = ' to Moodle, with "Upload multiple feedback files in a zip"'
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for student, name in names.items():
            if name:
                page = (folder.path / "feedback" / pages[student]).read_bytes()
                archive.writestr(zipfile.ZipInfo(name), page, zipfile.ZIP_DEFLATED)
    path = folder.write(FEEDBACK, data.getvalue())
    yield f"Return the feedback: upload {path}{where}." if where else f"All the feedback: {path}"
    if missing := [f"feedback/{pages[student]}" for student, name in names.items() if not name]:
        yield f"The zip cannot name these students, so send them: {', '.join(missing)}"


def _name_in_zip(submission: Submission, book: Gradebook | None) -> str:
    """Both platforms split a name at its underscores, and go by the numbers in it."""
    student, upload = submission.student, max((f.upload for f in submission.files), default=0)
    name = " ".join(re.findall(r"[^\W_]+", student.name))[:50]
    name = name if name and not name.isdecimal() and name not in ("anon", "LATE") else "student"
    if submission.platform == "Canvas" and upload:
        whose = student.id if student.id.startswith("anon_") else f"{name}_{student.id}"
        return f"{whose}_{upload}_feedback.html"
    id = student.id if submission.platform == "Moodle" else ""
    if not id and book and book.platform == "Moodle" and not book.members:
        person = book.people.get(student, student)
        id = person.id if person in book.rows else ""
    return f"{name}_{id}_assignsubmission_file_feedback.html" if id else ""
