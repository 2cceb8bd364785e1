"""Read a teacher's Python file of exercises, as Python would run it from its own folder."""

import ast
import random
import sys
import traceback
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from dataclasses import replace
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType

from knightlab.errors import BadInput
from knightlab.exercises.exercise import Exercise
from knightlab.exercises.program import Program, cell_name, compiled


def read_exercises(file: Path) -> list[Exercise]:
    source, path = _source_of(file), file.resolve()
    with _running_in(path.parent):
        return exercises_in(source, str(path))


def exercises_in(source: str, filename: str) -> list[Exercise]:
    """Run some source, and find each Exercise that a variable holds, alone or in a list."""
    module = ModuleType(f"exercises of {cell_name(source)}")
    module.__file__, sys.modules[module.__name__] = filename, module
    try:
        exec(compiled(source, filename), vars(module))
        held = [
            value if isinstance(value, list | tuple) else [value] for value in vars(module).values()
        ]
        found = dict.fromkeys(
            item for items in held for item in items if isinstance(item, Exercise)
        )
        exercises = list(map(_with_cases_listed, found))
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == filename]
        line = frames[-1].lineno if frames else getattr(error, "lineno", "?")
        raise BadInput(f"{filename}, line {line}: {type(error).__name__}: {error}") from None
    if not exercises:
        raise BadInput(f"{filename} has no exercise. Give each a name: corners = kl.Exercise(...).")
    return exercises


def _with_cases_listed(exercise: Exercise) -> Exercise:
    """A function that yields them may read a file, so it runs while we are in that folder."""
    cases, more = (list(c() if callable(c) else c) for c in (exercise.cases, exercise.more_cases))
    return replace(exercise, cases=cases, more_cases=more)


def files_beside(file: Path) -> dict[str, Path]:
    """The files that it names in a string or imports, and that they do; by their names there."""
    folder, found, modules = file.parent, dict[str, Path](), [file]
    for module in modules:  # which grows on the way
        program = Program.from_source(_source_of(module), "")
        imported = [f"{name}.py" for name in program.imports]
        strings = [node.value for _, node in program.nodes(ast.Constant) if type(node.value) is str]
        for name in map(Path, imported + strings):
            with suppress(OSError, ValueError):  # most strings are nothing like a file's name
                is_inside = not name.anchor and ".." not in name.parts
                is_new = name.as_posix() not in found and folder / name != file
                if is_inside and is_new and (folder / name).is_file():
                    found[name.as_posix()] = folder / name
                    modules += [folder / name] if str(name) in imported else []
    return found


def _source_of(file: Path) -> str:
    try:
        return decode_source(file.read_bytes())
    except OSError as error:
        raise BadInput(f"Cannot read {file}: {error.strerror}. Check its name.") from None
    except (SyntaxError, UnicodeDecodeError):
        raise BadInput(f"Python cannot read the letters of {file}. Save it as UTF-8.") from None


@contextmanager
def _running_in(folder: Path) -> Iterator[None]:
    """What is imported from there is forgotten afterwards: another folder may have its own.

    Cases that are made by chance are the same each time, so that a regrade judges by the same.
    """
    before, writes_bytecode, chance = set(sys.modules), sys.dont_write_bytecode, random.getstate()
    random.seed(0)
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    try:
        with chdir(folder):
            yield
    finally:
        random.setstate(chance)
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = writes_bytecode
        for name in set(sys.modules) - before:
            if getattr(sys.modules[name], "__file__", None) == str(folder / f"{name}.py"):
                del sys.modules[name]
