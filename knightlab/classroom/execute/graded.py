"""Grade each student's answers: try what they may have meant, on all cores, and take the best."""

import gc
import os
import warnings
from collections import deque
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from knightlab.classroom.assignment import Assignment
from knightlab.classroom.execute.doubts import doubt, find_doubt
from knightlab.classroom.execute.explainer import Explainer
from knightlab.classroom.execute.runner import Runner, warm_up
from knightlab.classroom.execute.tries import (
    Try,
    about_syntax_error,
    best,
    note,
    note_on_green,
    notes_on_version,
)
from knightlab.classroom.intake.answers import FoundWork, is_missing, read_work
from knightlab.classroom.intake.candidates import Candidate, Code
from knightlab.classroom.intake.collecting import Submission
from knightlab.classroom.intake.notebooks import Cell, read_notebook
from knightlab.classroom.intake.words import Words
from knightlab.classroom.sandbox.opening import open_sandbox
from knightlab.classroom.sandbox.workers import Sandbox
from knightlab.errors import BadInput
from knightlab.exercises.exercise import Exercise
from knightlab.exercises.feedback import Feedback
from knightlab.exercises.starters import is_untouched
from knightlab.exercises.verdict import Status, Verdict
from knightlab.sentences import Sentence

_FEW_STUDENTS = 20
_STUDENTS_AHEAD = 12  # for each core: enough to keep the others busy while one answer is slow

UNREADABLE = Sentence("unreadable", "Python cannot read it: `{error}`, in line {line}: `{text}`.")


@dataclass(frozen=True)
class GradedAnswer:
    """What a student gave for one exercise, and what came of it."""

    text: str = ""  # the words, or the code that was graded; nothing if it was not attempted
    feedback: Feedback | None = None  # None for words
    notes: Sequence[str] = ()  # for the student and the teacher
    flag: str = ""  # why the teacher must decide, if they must
    attachments: Mapping[str, str] = field(default_factory=dict)  # pasted pictures, as data URIs


@dataclass(frozen=True)
class GradedWork:
    """The answers of a submission by exercise id, or None if it has no readable notebook."""

    answers: dict[str, GradedAnswer] | None
    notes: list[str]


def grade_all(
    assignment: Assignment,
    submissions: Sequence[Submission],
    *,
    seconds: float | None = None,
    jobs: int | None = None,
    unconfined: bool = False,
) -> Generator[tuple[Submission, GradedWork], None, None]:
    """Each submission in turn, with its graded work. Closing this ends every process."""
    if assignment.folder is None:
        raise BadInput(f"{assignment.name} is in no folder. Write it with `knightlab assign`.")
    jobs = jobs or getattr(os, "process_cpu_count", os.cpu_count)() or 1
    handout = _handout(assignment.folder / f"{assignment.name}.ipynb")
    sound = [e for e in assignment.exercises if e.id not in assignment.unsound]
    private = [path for path in assignment.folder.iterdir() if path.is_file()]
    with ExitStack() as stack:  # in the end the sandboxes close first, which frees the threads
        stack.enter_context(_parsing_in_threads())
        threads = stack.enter_context(ThreadPoolExecutor(jobs))
        explainer = Explainer(assignment, assignment.folder, unconfined)
        stack.callback(explainer.close)
        sandbox = None
        if not all(exercise.in_words for exercise in assignment.exercises):
            opening = open_sandbox([warm_up(sound)], private=private, unconfined=unconfined)
            if len(submissions) > _FEW_STUDENTS:  # then some answer is sure to need explaining
                threads.submit(explainer.sandbox)  # so open that sandbox too, in the meantime
            sandbox = stack.enter_context(opening)
        stack.callback(threads.shutdown, wait=False, cancel_futures=True)

        grader = _Grader(assignment, sandbox, explainer, seconds)
        under_way: deque[tuple[Submission, Future[GradedWork]]] = deque()
        for submission in submissions:
            under_way.append((submission, threads.submit(grader.grade, submission, handout)))
            if len(under_way) > _STUDENTS_AHEAD * jobs:
                oldest, grading = under_way.popleft()
                yield oldest, grading.result()
                gc.collect(1)
        for submission, grading in under_way:
            yield submission, grading.result()


@contextmanager
def _parsing_in_threads() -> Iterator[None]:
    """In Python 3.11, collecting garbage in the middle of `ast.parse` can break another thread's.

    So only `grade_all` collects it. Threads also undo each other's filters for warnings.
    """
    gc.disable()
    try:
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            yield
    finally:
        gc.enable()


def _handout(path: Path) -> list[Cell]:
    with suppress(OSError, BadInput):
        return read_notebook(path.read_bytes())
    return []


@dataclass
class _Grader:
    assignment: Assignment
    sandbox: Sandbox | None  # None if every answer is in words
    explainer: Explainer
    seconds: float | None

    def grade(self, submission: Submission, handout: Sequence[Cell]) -> GradedWork:
        work, notes = read_work(submission, self.assignment.exercises, handout)
        if work is None:
            return GradedWork(None, notes)
        answers = {}
        with closing(Runner(self.sandbox, work.files(), self.seconds)) as runner:
            for exercise in self.assignment.exercises:
                answer = work.answers[exercise.id]
                if isinstance(answer, Words):
                    graded = GradedAnswer(answer.text, attachments=answer.attachments)
                else:
                    graded = self._grade_code(exercise, answer, work, runner)
                if is_missing(answer):
                    graded = replace(graded, notes=[note("missing"), *graded.notes])
                if all(map(is_missing, work.answers.values())):
                    graded = replace(graded, flag=doubt("other-homework").flag)
                answers[exercise.id] = graded
        return GradedWork(answers, notes)

    def _grade_code(
        self, exercise: Exercise, code: Code, work: FoundWork, runner: Runner
    ) -> GradedAnswer:
        tries: list[Try] = []
        for candidate in code.candidates:
            verdict = self._judge(exercise, candidate, work, runner)
            beyond = bool(verdict.trial) and self.assignment.fails_beyond_the_check(verdict)
            tries.append(Try(candidate, verdict, beyond))
            if tries[-1].is_plain_pass:
                break
        chosen = best(tries)
        verdict = chosen.verdict if chosen else Verdict(exercise, Status.NOT_ATTEMPTED, hidden=True)

        doubted = find_doubt(chosen, tries, code)
        if chosen and exercise.id in self.assignment.unsound:
            doubted = doubt("unsound", cause=self.assignment.unsound[exercise.id])
        if doubted and doubted.leaves_no_mark:
            verdict = replace(verdict, status=Status.NOT_JUDGED)

        text, notes, explanation = "", list[str](), None
        if chosen:
            text = _listing(chosen.candidate, work)
            notes += notes_on_version(chosen, code, work.cells)
            modules = list(_imported(chosen.candidate, work).values())
            explanation = self.explainer.explain(verdict, runner.files, modules)
        if code.saw_green and not verdict.passed:
            notes.append(note_on_green(verdict, chosen))
        flag = doubted.flag if doubted else ""
        return GradedAnswer(text, Feedback(verdict, explanation), notes, flag)

    def _judge(
        self, exercise: Exercise, candidate: Candidate, work: FoundWork, runner: Runner
    ) -> Verdict:
        if exercise.id in self.assignment.unsound:
            is_blank = not candidate.broken and is_untouched(exercise, candidate.program)
            return Verdict(exercise, Status.NOT_ATTEMPTED if is_blank else Status.NOT_JUDGED)
        if candidate.broken:
            fault = UNREADABLE(**about_syntax_error(candidate.broken))
            return Verdict(exercise, Status.WRONG, (fault,), hidden=True)
        modules = list(_imported(candidate, work).values())
        return runner.judge(exercise, candidate.program, modules)


def _imported(candidate: Candidate, work: FoundWork) -> dict[str, str]:
    """The student's own modules that it imports."""
    program = candidate.program
    return {name: source for name, source in work.modules.items() if name in program.imports}


def _listing(candidate: Candidate, work: FoundWork) -> str:
    """The code that was graded."""
    if candidate.broken:
        return candidate.broken.cell
    files = [
        f"# {name}.py\n{source.strip()}" for name, source in _imported(candidate, work).items()
    ]
    return "\n\n".join([*files, candidate.program.text])
