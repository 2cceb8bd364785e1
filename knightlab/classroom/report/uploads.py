"""What goes back to the platform: a sheet of the grades that must change, and the feedback."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from knightlab.classroom.intake.exports import GRADEBOOKS
from knightlab.classroom.intake.gradebook import Gradebook
from knightlab.classroom.intake.students import Student, plain
from knightlab.classroom.notices import Notice
from knightlab.classroom.report.folder import FEEDBACK, ResultsFolder
from knightlab.classroom.report.keys import digest
from knightlab.classroom.report.pages import Page
from knightlab.classroom.report.scores import Hold, Result
from knightlab.classroom.sheets import Row, csv_bytes, figure, number
from knightlab.translation import _

OVER_THE_POLICY = "over-the-policy"
# The lists of students that the teacher is given, by their codes. The last must not be missed.
_LISTS = {
    "not-found": "Not found in {file}: {who}.",
    Hold.ABSENT: "Nothing handed in: {who}.",
    "maybe-in-a-group": "Nothing handed in, unless with a group: {who}.",
    Hold.UNREADABLE: "Not filled in until you mark each exercise of their unreadable work: {who}.",
    Hold.FLAGGED: "Not filled in until you give their flagged answers a mark: {who}.",
    Hold.UNMARKED: "Not filled in, because their answers need marking: {who}.",
    "locked": "Not filled in, because {platform} has locked their grades: {who}.",
    "set-by-a-person": "Kept as set in the gradebook (--replace-grades replaces them): {who}.",
    "replaced": "Replaced: {who}.",
    "lowered": "Kept, as lowered by {platform}'s late policy or by a person: {who}.",
    OVER_THE_POLICY: "CHECK BEFORE YOU UPLOAD. These grades will be overwritten, as they seem to "
    "come from {platform}'s late policy. If a person set one, take its row out of the upload: "
    "{who}.",
}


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
        self.export = digest(csv_bytes(book.sheet.rows))[:16]
        self.sent = [Sent(*fields) for fields in folder.recall("upload")]
        self.lists: dict[str, list[Student | Notice]] = defaultdict(list)

    def add_sheet(self, results: Sequence[Result]) -> list[Notice]:
        """Add the sheet to the folder. Returns what to tell the teacher."""
        book, rows = self.book, {}
        for result in results:
            person = book.people.get(result.student, result.student)
            if person not in book.rows:
                self.lists["not-found"].append(result.student)
            elif result.hold == Hold.ABSENT and book.hides_members:
                self.lists["maybe-in-a-group"].append(result.student)
            elif result.hold:
                self.lists[result.hold].append(result.student)
            elif row := self._row(person, result):
                rows[person] = row
        path = self.folder.add(f"{book.platform.lower()}-upload.csv", book.upload([*rows.values()]))
        return list(self._notices(path, [*rows]))

    def _notices(self, path: Path, people: Sequence[Student]) -> Iterator[Notice]:
        book = self.book
        if people:
            yield Notice(
                "upload",
                "Upload {path} to {platform}. The grades are in its column {column!r}.",
                path=path,
                platform=book.platform,
                column=book.sheet.header[book.column],
            )
            if (most := book.out_of(self.points)) != self.points:
                sentence = "Grades are scaled from {points} points to {most}."
                yield Notice("scaled", sentence, points=self.points, most=figure(most))
            yield from book.advice(people)
        else:
            yield Notice("no-upload", "No grade in {file} needs to change.", file=book.path.name)
        for code, sentence in _LISTS.items():
            if who := self.lists[code]:
                yield Notice(code, sentence, who=who, file=book.path.name, platform=book.platform)

    def _row(self, person: Student, result: Result) -> Row | None:
        """Their row, if it must change and may."""
        book, grade = self.book, self._grade(result.total)
        earlier = [sent for sent in self.sent if sent.id == person.id]
        comment = _comment(result) if book.takes_comments else ""
        found = _without_ours(book.comment_of(person), earlier)
        ours = [  # the rows that the gradebook may hold now; rounding can make several look alike
            sent
            for sent in earlier
            if book.shows(person, self._grade(sent.total)) and plain(sent.found) == plain(found)
        ]
        same_grade = self._has_the_grade(person, result, ours, earlier)
        same_comment = plain(book.comment_of(person)) == plain(found + comment)
        overtaken = any(  # the export is older than an upload, so it is no guide
            sent.export == self.export and (sent.total, sent.comment) != (result.total, comment)
            for sent in earlier
        )
        if same_grade and same_comment and not overtaken:
            return None
        if book.is_locked(person):
            self.lists["locked"].append(person)
            return None
        if book.grade_of(person) and not ours and not same_grade:
            code = self._about_another_grade(person, result, earlier)
            held = f"{book.grade_of(person)}, {found!r}" if found else book.grade_of(person)
            sentence = "{person} had {held}, and gets {grade} here"
            self.lists[code].append(Notice(code, sentence, person=person, held=held, grade=grade))
            if code not in ("replaced", OVER_THE_POLICY):
                return None
        self.folder.remember("upload", *Sent(person.id, result.total, comment, found, self.export))
        return book.filled(person, grade, f"{found} {comment}".strip())

    def _has_the_grade(
        self, person: Student, result: Result, ours: list[Sent], earlier: list[Sent]
    ) -> bool:
        """Is it sure that the gradebook has this result's grade already?"""
        grade = self._grade(result.total)
        may_be_lowered = self.book.has_late_policy and result.is_late
        if may_be_lowered and earlier and earlier[-1].total != result.total:
            return False  # it may only look right: the last one, less a deduction
        if ours:
            return all(self._grade(sent.total) == grade for sent in ours)
        return number(self.book.grade_of(person)) == float(grade)

    def _about_another_grade(self, person: Student, result: Result, earlier: list[Sent]) -> str:
        """The list for somebody whose grade in the gradebook is not one that we sent.

        A late policy gives 0 for missing work, and takes points off any grade for late work.
        """
        book, work, held = self.book, result.work, number(self.book.grade_of(person))
        if self.replace:
            return "replaced"
        if not book.has_late_policy or held is None:
            return "set-by-a-person"
        was_missing = result.is_late or work is None or work.platform != book.platform
        uploaded = [sent for sent in earlier if sent.export != self.export]
        if held == 0 and was_missing and not uploaded:
            return OVER_THE_POLICY
        if result.is_late and uploaded and 0 < held < float(self._grade(uploaded[-1].total)):
            return "lowered" if uploaded[-1].total == result.total else OVER_THE_POLICY
        return "set-by-a-person"

    def _grade(self, total: float) -> str:
        return self.book.grade_for(total, self.points)


def _comment(result: Result) -> str:
    """The teacher's decisions, in a line."""
    parts = []
    for id, score in result.scores.items():
        overruled = score.decision.mark is not None and not score.answer.is_written
        if score.decision.comment or overruled:
            points = _("{earned} of {possible}").format(
                earned=figure(score.points or 0), possible=score.exercise.points
            )
            parts.append(f"{id} ({points}): {score.decision.comment}".removesuffix(": "))
    return " ".join(" | ".join([*parts, *result.adjustment_notes]).split())


def _without_ours(comment: str, earlier: Sequence[Sent]) -> str:
    """What a person has written in a gradebook's comment."""
    for ours in sorted((sent.comment for sent in earlier), key=len, reverse=True):
        comment = comment.replace(ours, "").strip()
    return comment


def old_uploads(folder: ResultsFolder) -> Iterator[Notice]:
    sentence = "{path} is from an earlier run. Give --gradebook again before you upload it."
    for path in folder.path.glob("*-upload.csv"):
        yield Notice("old-upload", sentence, path=path)


def add_feedback_zip(
    folder: ResultsFolder,
    results: Sequence[Result],
    pages: Mapping[Student, Page],
    book: Gradebook | None,
) -> list[Notice]:
    """Returns what to tell the teacher."""
    platforms = {result.work.platform for result in results if result.work}
    kinds = [kind for kind in GRADEBOOKS if kind.platform in platforms or isinstance(book, kind)]
    names = {r.student: _name_in_zip(r, book) for r in results if r.student in pages}
    for_a_platform = any(names.values())
    if not for_a_platform:
        names = {student: pages[student].name for student in names}
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for student, name in names.items():
            if name:
                archive.writestr(zipfile.ZipInfo(name), pages[student].data, zipfile.ZIP_DEFLATED)
    path = folder.add(FEEDBACK, data.getvalue())
    if for_a_platform:
        said = Notice(
            "feedback",
            'Return the feedback: upload {path} to {platform}, with "{command}".',
            path=path,
            platform=kinds[0].platform,
            command=kinds[0].how_to_return_feedback,
        )
    else:
        said = Notice("feedback", "All the feedback: {path}", path=path)
    if missing := [f"feedback/{pages[s].name}" for s, name in names.items() if not name]:
        sentence = "The zip cannot name these students, so send them: {pages}"
        return [said, Notice("not-in-zip", sentence, pages=missing)]
    return [said]


def _name_in_zip(result: Result, book: Gradebook | None) -> str:
    """Work that came some other way is named by its row in the gradebook."""
    student, work = result.student, result.work
    name = " ".join(re.findall(r"[^\W_]+", student.name))[:50] or "student"
    for kind in GRADEBOOKS:
        if work and work.platform == kind.platform:
            return kind.feedback_name(name, student.id, work.upload)
    if book and not book.members and (person := book.people.get(student, student)) in book.rows:
        return book.feedback_name(name, person.id, 0)
    return ""
