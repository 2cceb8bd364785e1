"""The process in which a student's programs are judged. It guards against accidents only."""

import faulthandler
import os
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from knightlab.classroom.assignment import Assignment
from knightlab.errors import BadInput
from knightlab.exercises import Exercise, Verdict
from knightlab.exercises.judging import judge
from knightlab.exercises.program import Program, is_own_file

_LIFETIME_SECONDS = 3600  # it ends itself then, should the grader and the server both be killed


@dataclass(frozen=True)
class Job:
    assignment: Path  # its folder
    student: int  # two students' programs never share a process
    exercise: str
    program: Program
    modules: dict[str, str]  # the student's .py files
    seconds: float | None  # in place of the exercise's
    patience: float  # seconds by the clock, after which the process is ended
    diagnose: bool
    fork: bool = hasattr(os, "fork")  # or else start a fresh Python, which takes far longer


@cache
def exercises_of(assignment: Path) -> dict[str, Exercise]:
    """A forked process finds these loaded, with their cases. Any other loads them now."""
    return {exercise.id: exercise for exercise in Assignment.load(assignment).exercises}


def as_data(verdict: Verdict, job: Job) -> dict[str, Any]:
    """All that a verdict has worked out so far, without the functions, which cannot be sent."""
    return vars(verdict) | {"exercise": None, "answer": job.program}


def main(job: Job, folder: Path, case: Any, server: Connection) -> None:
    """Judge this job, and then those that the server sends. Each one's replies end with None.

    `case.value` is shared with the server, and holds the number of the case that is under way.
    """
    os.dup2(1, 2)  # which leads nowhere
    try:
        exercises = exercises_of(job.assignment)  # before a student's file can hide a module
        _move_into(folder, job.modules)
        while True:
            lifetime = _LIFETIME_SECONDS + 2 * job.patience
            faulthandler.dump_traceback_later(lifetime, exit=True, file=2)
            _reply(exercises[job.exercise], job, case, server)
            server.send(None)
            job = server.recv()
    finally:
        os._exit(0)  # without waiting for any thread that an answer has started


def _reply(exercise: Exercise, job: Job, case: Any, server: Connection) -> None:
    """Send the verdict, and then the same with its diagnosis, should that come to an end."""
    judged = False
    try:
        verdict = judge(
            exercise,
            _answer(exercise, job),
            hidden=True,
            seconds=job.seconds,
            on_case=lambda number: setattr(case, "value", number),
        )
        server.send(as_data(verdict, job))
        judged = True
        if job.diagnose and not verdict.passed:
            verdict.diagnosis  # noqa: B018 - it is worked out on first use
            server.send(as_data(verdict, job))
    except BadInput as error:  # the exercise is at fault
        server.send(error)
    except Exception:  # the checker's own: it catches whatever the answer raises
        if not judged:
            server.send(as_data(Verdict(exercise, "not judged", hidden=True), job))


def _answer(exercise: Exercise, job: Job) -> Any:
    """A program cannot count the steps of a module that it imports, but a function is traced."""
    if exercise.is_function and job.program.imports & {n.partition(".")[0] for n in job.modules}:
        with suppress(Exception, SystemExit):  # the program will say what went wrong
            return exercise.define(job.program.text)[job.program.name]
    return job.program


def _move_into(folder: Path, modules: dict[str, str]) -> None:
    os.chdir(folder)
    sys.path.insert(0, str(folder))
    for name, source in modules.items():
        if is_own_file(getattr(sys.modules.get(name), "__file__", None) or "<frozen"):
            del sys.modules[name]  # a file of the teacher's has the same name
        path = folder.joinpath(*name.split(".")).with_suffix(".py")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(source, encoding="utf-8")
