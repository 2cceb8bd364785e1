"""Judge one student's programs. They run in a worker, and the right results stay here."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from typing import Any

from knightlab.classroom import confined_jobs
from knightlab.classroom.sandbox.jobs import Job
from knightlab.classroom.sandbox.workers import Ended, Sandbox, Worker
from knightlab.errors import BadInput
from knightlab.exercises.exercise import Exercise
from knightlab.exercises.judging import judge
from knightlab.exercises.program import Program
from knightlab.exercises.running import Task
from knightlab.exercises.runs import Run
from knightlab.exercises.verdict import Verdict
from knightlab.tracing.budget import Why

# A worker is ended so long after the checker's own clock should have stopped it.
SPARE_SECONDS = 10


def warm_up(exercises: Sequence[Exercise]) -> Job:
    calls = [case.call for e in exercises if not e.in_words for case in e.all_cases]
    return Job(f"{confined_jobs.__name__}:compile_cases", [calls])


class Runner:
    """The student's programs share a worker, as they shared a kernel, until one is cut short."""

    def __init__(
        self, sandbox: Sandbox | None, files: Mapping[str, bytes], seconds: float | None
    ) -> None:
        self.sandbox, self.files, self.seconds = sandbox, files, seconds
        self.worker: Worker | None = None

    def judge(self, exercise: Exercise, program: Program, modules: Sequence[str]) -> Verdict:
        """A crash, or a lack of memory, may have another cause. So it gets a second try."""
        for _ in range(2):
            verdict = judge(
                exercise, program, hidden=True, seconds=self.seconds, run=self.run, modules=modules
            )
            if not (verdict.trial and verdict.trial.run.stopped in (Why.CRASH, Why.MEMORY)):
                break
            self.close()
        return verdict

    def run(self, task: Task, program: Program) -> Iterator[Run]:
        """One run for each case, whatever the worker sends."""
        assert self.sandbox, "a homework with code has one"
        if self.worker is None or self.worker.is_closed:
            self.worker = self.sandbox.start()
        job = Job(f"{confined_jobs.__name__}:run", [task.to_json(), program.to_json()], self.files)
        with closing(self.worker.run(job, task.clock + SPARE_SECONDS)) as replies:
            for number in range(1, len(task.calls) + 1):
                run = _next_run(replies)
                if number == len(task.calls):
                    with suppress(Ended):
                        next(replies, None)  # the end of the job: the worker can take another
                yield run

    def close(self) -> None:
        if self.worker:
            self.worker.close()


def _next_run(replies: Iterator[Any]) -> Run:
    try:
        return Run.from_json(next(replies, None))
    except Ended as ended:
        return Run(stopped=ended.why)
    except BadInput:
        return Run(stopped=Why.CRASH)
