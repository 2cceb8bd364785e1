"""Find why an answer fails, once its mark is fixed.

That takes the solution beside the student's code. So it has a sandbox and a worker of its own,
and only a line number and codes are taken from there.
"""

import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from knightlab.classroom import confined_jobs
from knightlab.classroom.assignment import Assignment
from knightlab.classroom.sandbox.jobs import Job
from knightlab.classroom.sandbox.opening import open_sandbox
from knightlab.classroom.sandbox.workers import Ended, Sandbox
from knightlab.exercises.explaining.codes import from_codes
from knightlab.exercises.verdict import Explanation, Status, Verdict

PATIENCE_SECONDS = 120


class Explainer:
    """Any thread may ask. The sandbox is opened when it is first needed."""

    def __init__(self, assignment: Assignment, folder: Path, unconfined: bool) -> None:
        self.unconfined = unconfined
        self.files = {
            f"assignment/{name}": (folder / name).read_bytes() for name in assignment.files
        }
        finder = assignment.find_in_course
        self.finder = f"{finder.__module__}:{finder.__qualname__}" if finder else ""
        self._sandbox: Sandbox | None = None
        self._lock, self._stack = threading.Lock(), ExitStack()

    def explain(
        self, verdict: Verdict, files: Mapping[str, bytes], modules: Sequence[str]
    ) -> Explanation:
        exercise, program = verdict.exercise, verdict.program
        if program is None or verdict.status not in (Status.WRONG, Status.TIMEOUT):
            return Explanation()
        arguments = [self.finder, exercise.id, program.to_json(), modules, verdict.seconds]
        job = Job(f"{confined_jobs.__name__}:explain", arguments, {**files, **self.files})
        try:
            with self.sandbox().start() as worker:
                call, codes = islice(worker.run(job, PATIENCE_SECONDS), 2)
        except (Ended, ValueError):
            return Explanation()
        if call != (verdict.trial.case.call if verdict.trial else ""):  # it explains another fault
            return Explanation()
        return from_codes(codes, exercise, program)

    def sandbox(self) -> Sandbox:
        with self._lock:
            if self._sandbox is None:
                warm_up = Job(f"{confined_jobs.__name__}:solve_cases", [self.finder], self.files)
                opening = open_sandbox([warm_up], unconfined=self.unconfined)
                self._sandbox = self._stack.enter_context(opening)
            return self._sandbox

    def close(self) -> None:
        with self._lock:
            self._stack.close()
