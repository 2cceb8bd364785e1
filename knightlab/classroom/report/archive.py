"""Everyone's graded work stays in the results folder, so that a resit or a latecomer joins it."""

import json
import re
from collections.abc import Collection, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from knightlab.classroom.assignment import Assignment
from knightlab.classroom.intake.collecting import Submission
from knightlab.classroom.intake.plain_names import names_nobody
from knightlab.classroom.intake.students import Student, alphabetical, could_be, same_name
from knightlab.classroom.notices import Notice, refusal
from knightlab.classroom.report.folder import ResultsFolder, is_backup
from knightlab.classroom.report.keys import digest
from knightlab.classroom.report.migration import works_in_old_folder
from knightlab.classroom.report.versions import fingerprint
from knightlab.classroom.report.work import Answer, Work
from knightlab.exercises.verdict import Status

GRADED = "graded"
_README = f"{GRADED}/README.txt"  # a folder without it is an earlier release's
_ABOUT = "Each file is one student's graded work. To take a student out, delete their file.\n"
_FORMAT = 1
_MOST_NAMES = 10
_NOT_GRADED = Answer(
    Status.NOT_JUDGED, flag="this exercise was added later; grade their work again"
)


class Archive:
    def __init__(self, folder: ResultsFolder, assignment: Assignment) -> None:
        self.folder, self.assignment = folder, assignment
        self.notices: list[Notice] = []
        self.warnings: list[Notice] = []  # these go on the class page too
        works = [] if (folder.path / _README).exists() else works_in_old_folder(folder, assignment)
        files = sorted((folder.path / GRADED).glob("[!.]*.json"))
        works += [_load(file) for file in files if not is_backup(file)]
        self._earlier: dict[str, Work] = {}
        for work in works:
            answers = {e.id: work.answers.get(e.id, _NOT_GRADED) for e in assignment.exercises}
            self._earlier[_label(work.student)] = replace(work, answers=answers)

    def earlier(self, student: Student) -> Work | None:
        """Their work as it was before this run."""
        return self._earlier.get(_label(student))

    def everyone(self, submissions: Sequence[Submission]) -> list[Submission]:
        """These submissions, and those of earlier runs that they do not replace."""
        return [*submissions, *(work.submission for work in self._besides(submissions))]

    def _besides(self, submissions: Sequence[Submission]) -> list[Work]:
        labels = {_label(submission.student) for submission in submissions}
        return [work for label, work in self._earlier.items() if label not in labels]

    def fill_in_ids(self, submissions: Sequence[Submission], roll: Collection[Student]) -> None:
        """Change each submission that has only a name, as by email, to its earlier student's."""
        for submission in submissions:
            new = submission.student
            if new.id or self.earlier(new):
                continue
            known = [*roll, *(work.student for work in self._earlier.values())]
            namesakes = {_label(one) for one in known if same_name(one.name, new.name)}
            for work in self._besides(submissions):
                if namesakes == {_label(work.student)} and could_be(work.student.name, new.name):
                    submission.student = work.student
                    sentence = "The work of {name} is taken for that of {student}."
                    self._say("recognised", sentence, name=new.name, student=work.student)

    def refuse_a_nameless_latecomer(self, submissions: Sequence[Submission]) -> None:
        """A lone hw1.ipynb may be tried out. But it must not join a class, as a new student."""
        student = submissions[0].student
        is_new = len(submissions) == 1 and self._earlier and not self.earlier(student)
        if is_new and not student.id and names_nobody(student.name, self.assignment.name):
            raise refusal(
                "nameless",
                "{name} could be anybody's, so it cannot join the work in {path}. Give the "
                "notebook its student's full name, as in Ada Sample.ipynb; or give another --out.",
                name=student.name,
                path=self.folder.path,
            )

    def join(self, works: Sequence[Work]) -> list[Work]:
        """The whole class: these works, and the earlier ones of everybody else."""
        kept = self._besides([work.submission for work in works])
        if kept:
            names = [work.student for work in kept]
            more = [f"{len(names) - _MOST_NAMES} more"] if names[_MOST_NAMES:] else []
            self._say(
                "kept",
                "Kept from an earlier run, and not graded again: {who}. To take a student out, "
                "delete their file in {path}.",
                who=[*names[:_MOST_NAMES], *more],
                path=self.folder.path / GRADED,
            )
        today = {e.id: fingerprint(e) for e in self.assignment.exercises if not e.in_words}
        joined = [_compared_with(today, work) for work in [*kept, *map(self._newer, works)]]
        for work in joined:
            old = self.earlier(work.student)
            data = json.dumps({"format": _FORMAT} | asdict(work), indent=1).encode()
            renamed = old is not None and not could_be(old.student.name, work.student.name)
            self.folder.add(_file_of(work.student), data, keep_old=renamed)
        self.folder.add(_README, _ABOUT.encode())
        return sorted(joined, key=lambda work: alphabetical(work.student))

    def _newer(self, work: Work) -> Work:
        """The first download is graded again after a resit, and must not undo it."""
        old = self.earlier(work.student)
        if old is None:
            return work
        if old.files != work.files and {work.files, _answers_digest(work)} & set(old.replaces):
            self._say(
                "older-work",
                "{student} has handed in other work since this, and that is what counts. To go "
                "back to this, delete {path}.",
                student=work.student,
                path=self.folder.path / _file_of(work.student),
            )
            return old
        if work.is_unreadable and not old.is_unreadable:
            sentence = (
                "Warning: the new work of {student} is unreadable, so their earlier work still "
                "counts. Ask them for it again. {why}"
            )
            why = " ".join(work.notes)
            self.warnings.append(Notice("unreadable-resit", sentence, student=old.student, why=why))
            return old
        if not work.platform:
            work = replace(work, platform=old.platform, upload=old.upload)
        if old.files == work.files or _answers_digest(old) == _answers_digest(work):
            return replace(work, replaces=old.replaces)
        sentence = "The new work of {student} replaces their earlier work."
        if old.student != work.student:
            sentence = "The work of {student} replaces that of {earlier}, who had the same id."
        self._say("replaced-work", sentence, student=work.student, earlier=old.student)
        return replace(work, replaces=[*old.replaces, old.files or _answers_digest(old)])

    def _say(self, code: str, sentence: str, **fields: object) -> None:
        self.notices.append(Notice(code, sentence, **fields))


def _compared_with(today: dict[str, str], work: Work) -> Work:
    """`today` has each exercise's fingerprint. An answer that has none yet gets that one."""
    answers = dict(work.answers)
    for id, answer in work.answers.items():
        if id in today and answer.text:
            judged_by = answer.judged_by or today[id]
            answers[id] = replace(answer, judged_by=judged_by, is_stale=judged_by != today[id])
    return replace(work, answers=answers)


def _label(student: Student) -> str:
    """A name may change, so it counts only where there is no id."""
    return student.id or student.name


def _file_of(student: Student) -> str:
    readable = "-".join(re.findall(r"[A-Za-z0-9]+", _label(student)))[:40] or "student"
    return f"{GRADED}/{readable}-{digest(_label(student))[:8]}.json"


def _answers_digest(work: Work) -> str:
    """It stands for the files where those are not known."""
    return digest(" ".join(answer.version + answer.pasted for answer in work.answers.values()))


def _load(path: Path) -> Work:
    try:
        fields = json.loads(path.read_bytes())
        if fields.pop("format") != _FORMAT:
            raise ValueError("another format")
        answers = {id: Answer(**answer) for id, answer in fields.pop("answers").items()}
        return Work(Student(**fields.pop("student")), answers, **fields)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise refusal(
            "damaged-work",
            "{path} is damaged, or from a newer knightlab. Delete it, and grade that student's "
            "work again.",
            path=path,
        ) from None
