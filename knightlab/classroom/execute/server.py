"""A process that holds an assignment ready, and starts and watches the children that judge.

It reads pickled jobs from its standard input, and writes a pickled reply to each. It runs no code
of a student's, so it is there to end the child whatever becomes of that, or of the grader.
"""

import gc
import multiprocessing
import os
import pickle
import shutil
import signal
import sys
import time
from contextlib import ExitStack, suppress
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from knightlab.classroom.execute import child
from knightlab.errors import BadInput
from knightlab.exercises import Exercise, Verdict
from knightlab.exercises.judging import judge, status_of
from knightlab.exercises.program import Program
from knightlab.exercises.runs import Run
from knightlab.exercises.trials import assess, schedule

MAX_MEMORY_BYTES = 1_000_000_000
MAX_WRITTEN_BYTES = 20_000_000
_MOST_LEFT_BYTES = 20_000_000  # what one program leaves behind would count against the next
_POLL_SECONDS = 0.1
_LONGEST_POLL = 0.5  # seconds: a longer one was a pause, as by Ctrl-Z, and counts as only this
_POLLS_PER_SEARCH = 10  # looking for a child's own children is slow

Reply = dict[str, Any] | BadInput


class _Watch:
    """Holds a child, and whatever it starts, to the limits."""

    def __init__(self, pid: int, folder: Path, grader: psutil.Process) -> None:
        self.top, self.folder, self.grader = psutil.Process(pid), folder, grader
        self.family, self.polls = {self.top}, 0

    def wait(self, results: Connection, patience: float) -> str:
        """Nothing once there is something to read; or else why the child must be ended."""
        waited, last = 0.0, time.monotonic()
        while not results.poll(_POLL_SECONDS):
            now = time.monotonic()
            waited, last = waited + min(now - last, _LONGEST_POLL), now
            if not _is_alive(self.grader):
                raise EOFError
            if not _is_alive(self.top):  # one of its own children may hold the pipe open
                return "" if results.poll() else "crash"
            if self.growth() > MAX_MEMORY_BYTES:
                return "memory"
            if self._written() > MAX_WRITTEN_BYTES:
                return "output"
            if waited > patience:
                return "clock"
        return ""

    def end(self) -> None:
        for member in self.family:
            with suppress(psutil.Error):
                member.kill()

    def growth(self) -> int:
        """How much more memory the largest of the family holds than this process."""
        self.polls, memory = self.polls + 1, 0
        if self.polls % _POLLS_PER_SEARCH == 0:
            with suppress(psutil.Error):
                self.family.update(self.top.children(recursive=True))
        for member in self.family:
            with suppress(psutil.Error):
                memory = max(memory, member.memory_info().rss)
        return memory - int(psutil.Process().memory_info().rss)

    def _written(self) -> int:
        try:
            return sum(file.stat().st_size for file in self.folder.rglob("*"))
        except OSError:
            return 0


def _is_alive(process: psutil.Process) -> bool:
    try:
        return bool(process.status() != psutil.STATUS_ZOMBIE)
    except psutil.Error:
        return False


@cache
def _warm_up(assignment: Path) -> None:
    """Work out once whatever is the same for every answer. Each forked child inherits it."""
    for exercise in child.exercises_of(assignment).values():
        if not exercise.in_words:
            judge(exercise, Program.from_source(exercise.starter, exercise.name), hidden=True)
    gc.freeze()  # so that collecting garbage in a child does not copy all of this


class _Children:
    """One child at a time. A new one costs as much as judging a right answer does.

    So a child goes on to the same student's next program, if the last was harmless and passed.
    """

    def __init__(self, scratch: Path, grader: psutil.Process) -> None:
        self.scratch, self.grader, self.ending = scratch, grader, ExitStack()
        self.student: int | None = None  # whose next program the child may take

    def judge(self, job: child.Job) -> Reply:
        exercise = child.exercises_of(job.assignment)[job.exercise]
        if job.student == self.student:
            self.case.value = 0
            with suppress(OSError):  # that it has died is seen below
                self.pipe.send(job)
        else:
            self._start(job)
        reply, why = _last_reply(self.pipe, self.watch, job.patience)
        passed = isinstance(reply, dict) and reply["status"] == "passed"
        clean = passed and job.program.is_harmless and self.watch.growth() < _MOST_LEFT_BYTES
        self.student = job.student if clean else None
        if self.student is None:
            self.ending.close()
        return reply or child.as_data(_cut_short(exercise, self.case.value, why), job)

    def _start(self, job: child.Job) -> None:
        self.ending.close()
        context: Any = multiprocessing.get_context("fork" if job.fork else "spawn")
        if job.fork:
            _warm_up(job.assignment)
        temporary = TemporaryDirectory(dir=self.scratch, ignore_cleanup_errors=True)
        folder = Path(self.ending.enter_context(temporary))
        self.pipe, theirs = context.Pipe()
        self.case: Any = context.RawValue("i", 0)
        process = context.Process(target=child.main, args=(job, folder, self.case, theirs))
        with theirs:
            process.start()
        self.watch = _Watch(process.pid, folder, self.grader)
        for step in (self.pipe.close, process.close, process.join, self.watch.end):
            self.ending.callback(step)  # they run in the reverse order


def _last_reply(results: Connection, watch: _Watch, patience: float) -> tuple[Reply | None, str]:
    reply = None
    while not (why := watch.wait(results, patience)):
        try:
            if (latest := results.recv()) is None:
                break
        except (EOFError, OSError, pickle.UnpicklingError):
            break
        reply = latest
    return reply, why or "crash"


def _cut_short(exercise: Exercise, number: int, why: str) -> Verdict:
    """The verdict on a program whose process ended, or was ended, on a case."""
    cases = schedule(exercise, hidden=True)
    trial = assess(exercise, cases[number], Run(stopped=why))
    right = len({id(case) for case in cases[:number]})
    return Verdict(exercise, status_of(trial), trial=trial, cases_right=right, hidden=True)


def main(scratch: str, grader_id: str) -> None:
    jobs, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=replies.close)
    children = _Children(Path(scratch), psutil.Process(int(grader_id)))
    try:
        while True:
            job = pickle.load(jobs)
            try:
                reply = children.judge(job)
            except BadInput as error:
                reply = error
            pickle.dump(reply, replies)
            replies.flush()
    except (EOFError, BrokenPipeError, KeyboardInterrupt):  # the grader is gone
        children.ending.close()
        shutil.rmtree(scratch, ignore_errors=True)
        if sys.platform != "win32":
            os.killpg(os.getpid(), signal.SIGKILL)  # with whatever an answer has left running


if __name__ == "__main__":
    main(*sys.argv[1:])
