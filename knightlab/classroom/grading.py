"""Grade a class in three stages.

1. `collect` finds out whose each file is. It grades nothing, and keeps no notebook in memory.
2. `grade_all` takes one submission at a time: it reads the notebooks (`intake.answers.read_work`),
   and runs the answers that it finds there.
3. `Reporter` adds the teacher's marks, and writes the results.

No result is written until every answer has been run and every marking sheet understood.
"""

from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from tqdm import tqdm

from knightlab.classroom.assignment import Assignment
from knightlab.classroom.execute import grade_all
from knightlab.classroom.intake.collecting import Submission, collect
from knightlab.classroom.intake.exports import read_gradebook
from knightlab.classroom.intake.gradebook import Gradebook
from knightlab.classroom.notices import refusal
from knightlab.classroom.own_exercises import check_again
from knightlab.classroom.report.archive import Archive
from knightlab.classroom.report.folder import ResultsFolder, opened
from knightlab.classroom.report.keys import digest
from knightlab.classroom.report.migration import complete_ledger
from knightlab.classroom.report.reporter import Reporter
from knightlab.classroom.report.uploads import Upload
from knightlab.classroom.report.work import work_from
from knightlab.errors import BadInput
from knightlab.languages import speaking

_LAST_GRADEBOOK = ".knightlab-gradebook"


def grade(
    assignment: Assignment,
    source: Path,
    out: Path,
    *,
    gradebook: Path | None = None,
    column: str | None = None,
    replace_grades: bool = False,
    seconds: float | None = None,
    jobs: int | None = None,
    unconfined: bool = False,
) -> list[str]:
    """Add the grades of the work in `source` to `out`. Returns what to tell the teacher."""
    if (column or replace_grades) and not gradebook:
        sentence = "--column and --replace-grades are about a gradebook: give --gradebook too."
        raise refusal("needs-gradebook", sentence)
    if out.resolve() == source.resolve():
        sentence = "The results would be mixed with the submissions. Choose another --out."
        raise refusal("out-is-source", sentence)
    doubts = check_again(assignment)
    with ExitStack() as stack:
        skip = [path for path in (out, assignment.folder, gradebook) if path]
        submissions, assumed = collect(source, assignment.name, stack, skip)
        stack.enter_context(speaking(assignment.language))
        folder = stack.enter_context(opened(out))
        complete_ledger(folder)
        folder.claim_for(assignment)
        archive = Archive(folder, assignment)
        book: Gradebook | None
        upload = None
        if gradebook:
            book = read_gradebook(gradebook, assignment.name, column, archive.everyone(submissions))
            _identify_students(submissions, archive, book)
            _keep_for_later_runs(gradebook, column, folder)
            upload = Upload(book, folder, assignment.points, replace_grades)
        else:
            book = _identify_by_the_last_gradebook(submissions, archive, assignment.name)
        archive.refuse_a_nameless_latecomer(submissions)
        reporter = Reporter(assignment, folder, archive, book)
        # A slip in a marking sheet should be found before the long part.
        reporter.read_marks([submission.student for submission in archive.everyone(submissions)])

        ids = [exercise.id for exercise in assignment.exercises]
        run = grade_all(assignment, submissions, seconds=seconds, jobs=jobs, unconfined=unconfined)
        with closing(run) as graded:
            progress = tqdm(graded, total=len(submissions), unit="student")
            works = [work_from(submission, work, ids) for submission, work in progress]

        return reporter.report(archive.join(works), [*doubts, *assumed], upload)


def _identify_students(
    submissions: Sequence[Submission], archive: Archive, book: Gradebook
) -> None:
    archive.fill_in_ids(submissions, book.rows)
    book.match(archive.everyone(submissions))


def _keep_for_later_runs(gradebook: Path, column: str | None, folder: ResultsFolder) -> None:
    data = gradebook.read_bytes()
    folder.add(_LAST_GRADEBOOK, data)
    folder.remember("gradebook", digest(data), column)


def _identify_by_the_last_gradebook(
    submissions: Sequence[Submission], archive: Archive, assignment: str
) -> Gradebook | None:
    """It still says who is in the course and in which group, so nobody's row goes missing."""
    path = archive.folder.path / _LAST_GRADEBOOK
    with suppress(OSError, BadInput):
        column = dict(archive.folder.recall("gradebook")).get(digest(path.read_bytes()))
        book = read_gradebook(path, assignment, column, archive.everyone(submissions))
        _identify_students(submissions, archive, book)
        book.notes.clear()  # its statuses may be out of date
        return book
    archive.fill_in_ids(submissions, roll=())
    return None
