"""Run an answer on one case after another, each on a budget of steps.

Nothing here knows a solution or a right result, so all of it can happen in a confined process.
"""

import ast
import random
import shutil
import sys
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, chdir, suppress
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from types import CodeType, FrameType
from typing import Any

from knightlab.exercises.notes import Notes
from knightlab.exercises.plain import MAX_RESULT_ITEMS, TooLarge, plain
from knightlab.exercises.program import (
    Program,
    Statement,
    cell_name,
    compiled,
    is_own_file,
    statements_of,
    words_in,
)
from knightlab.exercises.runs import CASE_FILE, Error, Run, failed
from knightlab.short_repr import short_repr
from knightlab.tracing.budget import Budget
from knightlab.tracing.events import Event, noting
from knightlab.tracing.limits import MAX_PRINTED, Look, Output, Tracer, contained, typed
from knightlab.tracing.recorder import MAX_TRACED_STEPS, trace_calls
from knightlab.tracing.recording import Trace
from knightlab.tracing.steps import PRODUCT, STEP, add_counters, bound_products

STEPS_PER_SECOND = 2_500_000  # about what a laptop does
CLOCK_SECONDS = 30  # the backstop for a whole check is this,
CLOCK_FACTOR = 8  # and so many times the exercise's seconds
_RESULT = "__result__"


@dataclass(frozen=True)
class Task:
    """What an answer is run on."""

    name: str  # by which the cases call it
    calls: tuple[str, ...]  # each case as source: statements that end in an expression
    seconds: float  # each case may take so many times STEPS_PER_SECOND steps
    given: str = ""  # source that the answer and the cases may use
    files: Mapping[str, bytes] = field(default_factory=dict)  # that they may read, by name
    limits: Mapping[str, int] = field(default_factory=dict)  # for the calls that get fewer steps
    has_a_folder: bool = False  # in which each case finds those files, and no others
    most_printed: int = MAX_PRINTED
    watch_recursion: bool = False
    seed: int = 0  # for each case, so that an answer that uses chance gets one verdict too

    @property
    def steps(self) -> int:
        return round(self.seconds * STEPS_PER_SECOND)

    @property
    def clock(self) -> float:
        """The seconds that all the cases together may take."""
        return CLOCK_SECONDS + CLOCK_FACTOR * self.seconds

    def unwatched(self) -> "Task":
        return replace(self, watch_recursion=False)

    def to_json(self) -> dict[str, Any]:
        files = {name: b64encode(content).decode() for name, content in self.files.items()}
        return vars(self) | {"files": files}

    @classmethod
    def from_json(cls, data: Any) -> "Task":
        files = {name: b64decode(text) for name, text in data["files"].items()}
        return cls(**data | {"calls": tuple(data["calls"]), "files": files})


def run_task(task: Task, program: Program) -> Iterator[Run]:
    """A run for each case. None is made before it is asked for."""
    runner = Runner(task, program)
    for call in task.calls:
        yield runner.run(call, task.limits.get(call))


class Runner:
    """Loads a program into a namespace of its own. What it keeps lasts from case to case."""

    most_items = MAX_RESULT_ITEMS

    def __init__(self, task: Task, program: Program) -> None:
        self.task, self.program = task, program
        self.budget = Budget(task.steps, task.clock)
        self.given, self.names = self.new_namespace(), self.new_namespace()
        self.notes = Notes(self.given, task.watch_recursion)
        imports = self.imports() | Program.from_source(task.given, "").imports
        self._uses_chance = program.is_live or "random" in imports
        self._needs_tracing = program.is_live or not imports <= _FREE_OF_CHARGE
        self._home = globals_of(program.live)
        self._loading = self._contained(self._load, task.steps)

    def imports(self) -> frozenset[str]:
        return self.program.imports

    def new_namespace(self) -> dict[str, Any]:
        notebook = {"__name__": "__main__", "display": print, "get_ipython": _NoShell}
        return notebook | {STEP: self.budget.step, PRODUCT: self.budget.product}

    def compile(self, statement: Statement) -> CodeType:
        return _counting_code(statement)

    def run(self, call: str, steps: int | None = None) -> Run:
        """Run one case, with the task's steps unless others are given."""
        return self.watch(call, steps, None)[0]

    def watch(self, call: str, steps: int | None, look: Look | None) -> tuple[Run, list[Event]]:
        """Run one case. With a `look`, also record the answer's events."""
        if self.program.name not in self.names:
            undefined = Error(("NameError",), f"name '{self.program.name}' is not defined")
            return Run(error=undefined) if self._loading.ended_well else self._loading, []
        names: dict[str, Any] = {}
        events: list[Event] = []

        def job() -> Run:
            names.update(self._case_namespace())
            if look is None:
                return self._evaluate(call, names)
            with Tracer(self.budget, self._is_watched, noting(events, look)):
                return self._evaluate(call, names)

        run = self._contained(job, steps or self.task.steps)
        if run.raised == "NameError" and not self._loading.ended_well:
            return self._loading, events  # that is why the name is missing
        if run.error:
            run = run._replace(result=_result_so_far(call, names))
        return run, events

    def trace(self, call: str) -> Trace:
        """Record one case, call by call and write by write, for a replay."""
        self.budget.renew(MAX_TRACED_STEPS)
        names, home = self._case_namespace(), self._home or self.names

        def job() -> Any:
            exec(case_code(call), names)
            return names[_RESULT]

        with self._surroundings():
            return trace_calls(job, home, title="; ".join(call.split("\n")))

    def _case_namespace(self) -> dict[str, Any]:
        """A case sees the answer and the given code, and nothing else of the learner's."""
        for statement in statements_of(self.task.given) if self.task.given else ():
            if isinstance(statement.node, ast.Assign):  # each case finds the given data as it was
                exec(_counting_code(statement), self.given)
                targets = (word for target in statement.node.targets for word in words_in(target))
                self.names.update(
                    {name: self.given[name] for name in targets if name in self.given}
                )
        given = self.given
        if self.program.is_live:  # it knows the given classes as its own notebook has them
            classes = (name for name, value in given.items() if isinstance(value, type))
            given = given | {name: self.names[name] for name in classes if name in self.names}
        return given | {"typed": typed, self.task.name: self.names[self.program.name]}

    def _evaluate(self, call: str, names: dict[str, Any]) -> Run:
        exec(case_code(call), names)
        value = names[_RESULT]
        result = plain(value, self.most_items)  # this also drives a generator
        return Run(result, self.describe(list(result) if isinstance(value, Iterator) else value))

    def describe(self, value: Any) -> str:
        return short_repr(value)

    def _load(self) -> Run:
        for statement in statements_of(self.task.given):
            exec(_counting_code(statement), self.given)
        if self.program.is_live:
            self.names = dict(globals_of(self.program.live))
            self.names[self.program.name] = self.program.live
            return Run()
        self.names.update(self.given)
        return self._execute(self.program.without(self.task.given).statements)

    def _execute(self, statements: Sequence[Statement]) -> Run:
        """Cells may be out of order, so a statement that lacks a name waits for the others."""
        first_failure, postponed = Run(), []
        for statement in statements:
            try:
                exec(self.compile(statement), self.names)
            except (Exception, SystemExit) as error:
                first_failure = failed(error) if first_failure.ended_well else first_failure
                postponed += [statement] if isinstance(error, NameError) else []
        if 0 < len(postponed) < len(statements):
            self._execute(postponed)
        return first_failure

    def _contained(self, job: Callable[[], Run], steps: int) -> Run:
        """Do a job that runs the learner's code, whatever comes of it."""
        output = Output(self.task.most_printed)
        self.budget.renew(steps)
        try:
            with self._surroundings(), contained(self.budget, output, self._home):
                if self._needs_tracing or self.notes.awaits_recursion:
                    with Tracer(self.budget, self.notes.note_call):
                        run = job()
                else:
                    run = job()
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            run = failed(error)
        return run._replace(
            printed=output.getvalue(),
            steps=self.budget.used,
            recursed=self.notes.recursed,
            library_calls=tuple(sorted(self.notes.library_calls)),
        )

    def _surroundings(self) -> ExitStack:
        """Until this is closed, chance and the data files are the same as in every other run."""
        stack = ExitStack()
        if self._uses_chance:
            stack.callback(random.setstate, random.getstate())
            random.seed(self.task.seed)
        if self.task.has_a_folder:
            stack.enter_context(chdir(folder_with(self.task.files)))
        return stack

    def _is_watched(self, frame: FrameType) -> bool:
        return self.notes.note_call(frame) or self.notes.is_answer(frame)


# Their work is not counted. Any other import may be knightlab, or a file of the learner's.
_FREE_OF_CHARGE = (sys.stdlib_module_names - {"importlib"}) | {"numpy"}


def globals_of(live: Any) -> dict[str, Any]:
    """The notebook in which a live function, or a class, was defined."""
    parts = [live, getattr(live, "__wrapped__", None), *getattr(live, "__dict__", {}).values()]
    functions: list[Any] = [part for part in parts if hasattr(part, "__globals__")]
    return next((f.__globals__ for f in functions if is_own_file(f.__code__.co_filename)), {})


@lru_cache(maxsize=256)
def _counting_code(statement: Statement) -> CodeType:
    tree = ast.Module([add_counters(statement.new_node(), also=bound_products)], [])
    return compiled(statement.cell, cell_name(statement.cell), tree)


@lru_cache(maxsize=16_384)
def case_code(call: str) -> CodeType:
    """It leaves the value of its last line in a variable. Raises SyntaxError."""
    tree = ast.parse(call)
    last = tree.body[-1] if tree.body else None
    if not isinstance(last, ast.Expr):
        raise SyntaxError("a case must end in an expression, whose value is the result")
    target = ast.copy_location(ast.Name(_RESULT, ast.Store()), last)
    tree.body[-1] = ast.copy_location(ast.Assign([target], last.value), last)
    may_loop = any(word in call for word in ("for", "while", "def", "lambda"))  # most are data
    return compile(add_counters(tree) if may_loop else tree, CASE_FILE, "exec", dont_inherit=True)


def _result_so_far(call: str, names: Mapping[str, Any]) -> Any:
    """Where a case ends by looking at a variable: what the answer had written there."""
    last_line = call.rpartition("\n")[2]
    with suppress(TooLarge):
        return plain(names.get(last_line))
    return None


def folder_with(files: Mapping[str, bytes]) -> Path:
    """A folder of our own, with these files as they were handed out, and nothing else."""
    folder = Path(_scratch(gettempdir()).name) / "case"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


@cache
def _scratch(parent: str) -> TemporaryDirectory[str]:
    """A confined process has another parent for it than the process that it was forked from."""
    return TemporaryDirectory(prefix="knightlab-", dir=parent, ignore_cleanup_errors=True)


class _NoShell:
    """Stands in for IPython, so that % and ! lines do nothing."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *args, **kwargs: None
