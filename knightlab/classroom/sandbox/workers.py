"""The grader's hold on a worker: it sends jobs, reads replies, and ends one that goes too far."""

import io
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

import psutil

import knightlab
from knightlab.classroom.sandbox.jobs import READY, Job
from knightlab.errors import KnightlabError
from knightlab.tracing.budget import Why

MAX_MEMORY_BYTES = 1_200_000_000
MAX_WRITTEN_BYTES = 20_000_000
MAX_REPLY_BYTES = 30_000_000
START_SECONDS = 300
_BYTES_FOR_A_NAME = 4096  # an empty file or folder takes room too
_POLL_SECONDS = 0.1
_PILE_UP_SECONDS = 0.002
_SMALLEST_PIPE_BYTES = 4096
_BATCH_BYTES = 65_536

PACKAGE = Path(knightlab.__file__).resolve().parent


class CannotConfine(KnightlabError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"The students' code cannot be confined, so nothing was graded. {cause.strip()}\n"
            "Mend that, or grade on another computer. If you trust every submission, "
            "--unconfined runs their code as you, with your files and your network."
        )


class Ended(Exception):
    """A worker died, or had to be ended, in the middle of a job."""

    def __init__(self, why: Why) -> None:
        super().__init__(why)
        self.why = why


class Child(NamedTuple):
    """A process that has just been started."""

    process: psutil.Process
    requests: IO[bytes]
    replies: io.BufferedReader


class _InBatches(io.RawIOBase):
    """Lets short replies pile up. To be woken for each costs more than a case takes to run."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self._stream, self._last_size = stream, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._last_size < _SMALLEST_PIPE_BYTES:
            time.sleep(_PILE_UP_SECONDS)
        self._last_size = self._stream.readinto1(buffer)
        return self._last_size


class Worker:
    """One process, which does one job at a time. Nothing that it sends is trusted."""

    def __init__(self, child: Child, scratch: Path) -> None:
        self._child, self._scratch = child, scratch
        self._replies = io.BufferedReader(_InBatches(child.replies), _BATCH_BYTES)
        self._seconds_left: float = START_SECONDS
        self._why: Why | None = None
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def __enter__(self) -> "Worker":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def is_closed(self) -> bool:
        return self._closed.is_set()

    def is_ready(self) -> bool:
        """Wait for it to start."""
        return self._replies.readline(len(READY)) == READY.encode()

    def run(self, job: Job, seconds: float) -> Generator[Any, None, None]:
        """The items that the job yields; or Ended. To stop before the last closes the worker."""
        self._seconds_left, done = seconds, False
        try:
            with suppress(OSError):  # that it has died is seen below
                self._child.requests.write(job.to_line().encode())
                self._child.requests.flush()
            while (item := self._read()) is not None:
                yield item
            self._seconds_left, done = START_SECONDS, True
        finally:
            if not done:
                self.close()

    def _read(self) -> Any:
        try:
            line = self._replies.readline(MAX_REPLY_BYTES)
            if len(line) == MAX_REPLY_BYTES:
                raise Ended(Why.OUTPUT)
            return json.loads(line.decode())
        except (OSError, ValueError, RecursionError):  # at its end, it "writes" an empty line
            raise Ended(self._why or self._limit_passed() or Why.CRASH) from None

    def _watch(self) -> None:
        """Counting the polls leaves out a pause, as by Ctrl-Z or a closed lid."""
        while not self._closed.wait(_POLL_SECONDS):
            self._seconds_left -= _POLL_SECONDS
            if why := self._limit_passed():
                self._why = why
                self.kill()
                return

    def _limit_passed(self) -> Why | None:
        with suppress(psutil.Error):
            if self._child.process.memory_info().rss > MAX_MEMORY_BYTES:
                return Why.MEMORY
        if _is_full(self._scratch):
            return Why.OUTPUT
        return Why.CLOCK if self._seconds_left < 0 else None

    def kill(self) -> None:
        """Any thread may call this."""
        with suppress(psutil.Error):
            self._child.process.kill()

    def close(self) -> None:
        if self.is_closed:
            return
        self._closed.set()
        self.kill()
        for stream in (self._child.requests, self._child.replies):
            with suppress(OSError):
                stream.close()
        remove(self._scratch)


def _is_full(folder: Path) -> bool:
    size = 0
    try:
        for path in folder.rglob("*"):
            size += path.lstat().st_size + _BYTES_FOR_A_NAME
            if size > MAX_WRITTEN_BYTES:
                return True
    except FileNotFoundError:
        return False  # the next look will tell
    except (OSError, RecursionError):
        return True  # folders in folders, without end
    return False


def remove(folder: Path) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)


class Sandbox(ABC):
    """A way to start workers. Any thread may start one, and `close` ends them all."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="knightlab-")).resolve()
        self._workers: list[Worker] = []
        self._lock, self._closed = threading.Lock(), False

    def prepare(self, warm_up: Sequence[Job]) -> None:  # noqa: B027
        """Do once whatever is the same for every worker."""

    @abstractmethod
    def launch(self, scratch: Path) -> Child:
        """Start a process that serves jobs, and that may write in `scratch`."""

    def start(self) -> Worker:
        """A new worker, which has seen nothing of any other."""
        with self._lock:
            if self._closed:
                raise KnightlabError("Grading was stopped.")
            scratch = Path(tempfile.mkdtemp(dir=self.folder))
            try:
                worker = Worker(self.launch(scratch), scratch)
            except (OSError, psutil.Error) as error:
                raise CannotConfine(f"A process for it could not be started: {error}.") from None
            self._workers = [other for other in self._workers if not other.is_closed] + [worker]
        if not worker.is_ready():
            worker.close()
            raise CannotConfine("The process for it ended before it was ready.")
        return worker

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._workers:
                worker.kill()
        remove(self.folder)


class Unconfined(Sandbox):
    """A fresh Python for each worker, which can do whatever the teacher can."""

    def launch(self, scratch: Path) -> Child:
        command = python_calling("knightlab.classroom.sandbox.jobs")
        return spawn(command, scratch, os.environ | environment(scratch))


def spawn(command: Sequence[str], folder: Path, variables: dict[str, str]) -> Child:
    process = _Family(
        command,
        cwd=folder,
        env=variables,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # Ctrl-C and Ctrl-Z reach the grader alone
    )
    return Child(process, process.stdin, process.stdout)


class _Family(psutil.Popen):  # type: ignore[misc]
    """A process that takes with it whatever it has started."""

    def kill(self) -> None:
        if self.returncode is not None:
            return
        with suppress(psutil.Error, OSError):
            if sys.platform == "win32":
                for member in [*self.children(recursive=True), self]:
                    member.terminate()
            else:
                os.killpg(self.pid, signal.SIGKILL)
        self.wait()


def python_calling(module: str) -> list[str]:
    """The command that calls `main` of one of our modules."""
    return [sys.executable, "-P", "-c", f"from {module} import main; main()"]


def package_folders() -> list[Path]:
    """Where packages are installed. Any other folder on the path may hold the teacher's files."""
    folders = [Path(place).resolve() for place in sys.path if place.endswith("-packages")]
    return [folder for folder in dict.fromkeys(folders) if folder.is_dir()]


def environment(scratch: Path) -> dict[str, str]:
    """All the variables that a confined process has."""
    needed_to_start = ("LD_LIBRARY_PATH", "PYTHONHOME", "SYSTEMROOT")
    return {
        **{name: os.environ[name] for name in needed_to_start if name in os.environ},
        **dict.fromkeys(["TMPDIR", "TEMP", "TMP"], str(scratch)),
        "PYTHONPATH": os.pathsep.join(map(str, [PACKAGE.parent, *package_folders()])),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "MPLBACKEND": "agg",
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
