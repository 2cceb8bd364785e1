"""What an exercise may demand of an answer, beyond the right results."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any, NamedTuple

from knightlab.errors import BadInput
from knightlab.exercises.program import GENERATED, Line, Program, parsed, words_in
from knightlab.exercises.results import Case, Trial
from knightlab.sentences import Sentence

SPARE_STEPS = 100  # so that the set-up of a tiny case breaks no rule

MUST_RECURSE = Sentence("must-recurse", "Use recursion: a function of yours must call itself.")
NO_RECURSION = Sentence(
    "no-recursion",
    "The results are right, but no function of yours calls itself. This task asks for recursion.",
)
MUST_DO_WITHOUT = Sentence("must-do-without", "Do not use {words}.")
BANNED = Sentence("banned", "Your code uses `{word}`, and this task asks you to do without it.")
HIDDEN_CODE = Sentence(
    "hidden-code", "Your code uses `{word}`, so the check cannot see if it keeps the task's rules."
)
MUST_BE_QUICK = Sentence(
    "must-be-quick",
    "Take at most {times:g} times as many steps as the teacher's solution. A step is a call, or a "
    "turn of a loop. Work inside Python's built-ins is not counted.",
)
TOO_MANY_STEPS = Sentence(
    "too-many-steps",
    "On `{call}` it takes {mine:,} steps or more, where the solution takes {right:,}. This task "
    "allows {allowed:,}. Does it do the same work again and again? (A step is a call, or a turn "
    "of a loop. Work inside Python's built-ins is not counted.)",
)

_KEYWORDS: dict[str, tuple[type, ...]] = {
    "for": (ast.For, ast.AsyncFor, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp),
    "while": (ast.While,),
    "if": (ast.If, ast.IfExp),
    "lambda": (ast.Lambda,),
    "import": (ast.Import, ast.ImportFrom),
    "global": (ast.Global,),
    "nonlocal": (ast.Nonlocal,),
    "try": (ast.Try,),
    "class": (ast.ClassDef,),
    "yield": (ast.Yield, ast.YieldFrom),
    "break": (ast.Break,),
    "continue": (ast.Continue,),
    "del": (ast.Delete,),
    "in": (ast.In, ast.NotIn),
    "not": (ast.Not,),
}


class Breach(NamedTuple):
    """How an answer breaks a rule."""

    fault: Sentence
    line: Line | None = None
    steps: Sequence[tuple[int, int, int]] = ()  # to plot: a case's size, its steps, the solution's


class Rule:
    """To add a rule, subclass this. Its repr is what an assignment records of it."""

    needs_recursion_watched = False  # which slows the first runs down
    needs_exact_steps = False  # so the solution starts afresh for each case

    def statement(self) -> Sentence:
        """The rule as a task states it."""
        raise NotImplementedError

    def read(self, program: Program) -> Breach | None:
        """A breach that can be seen in the code."""
        return None

    def weigh(self, trials: Sequence[Trial]) -> Breach | None:
        """A breach that the runs show. All were right, unless the last ran out of steps."""
        return None

    def step_limit(self, case: Case) -> int | None:
        """If the rule is broken beyond doubt after so many steps, the run may end there."""
        return None


@dataclass(frozen=True)
class Recursive(Rule):
    """Some function of the answer, or a helper, must re-enter itself while the cases run."""

    needs_recursion_watched = True

    def statement(self) -> Sentence:
        return MUST_RECURSE

    def weigh(self, trials: Sequence[Trial]) -> Breach | None:
        last = trials[-1]
        return None if last.faults or last.run.recursed else Breach(NO_RECURSION)


@dataclass(frozen=True)
class Efficient(Rule):
    """The answer may take so many `times` the solution's steps, on each case."""

    times: float = 5
    needs_exact_steps = True

    def __post_init__(self) -> None:
        if not isinstance(self.times, int | float) or not 1 <= self.times <= 1_000_000:
            raise BadInput(f"Efficient needs times= from 1 to 1,000,000, not {self.times!r}.")

    def statement(self) -> Sentence:
        return MUST_BE_QUICK(times=self.times)

    def allowed(self, case: Case) -> int:
        return ceil(self.times * case.steps) + SPARE_STEPS

    def step_limit(self, case: Case) -> int:
        return max(2 * self.allowed(case), 200_000)  # far enough to plot how the steps grow

    def weigh(self, trials: Sequence[Trial]) -> Breach | None:
        slow = [trial for trial in trials if trial.run.steps > self.allowed(trial.case)]
        if not slow or trials[0].faults:  # what fails the smallest case may just never end
            return None
        case, steps = slow[0].case, slow[0].run.steps
        call = " ".join(case.call.replace("\n", "; ").split())
        call = call if len(call) <= 60 else f"{call[:59]}…"
        fault = TOO_MANY_STEPS(call=call, mine=steps, right=case.steps, allowed=self.allowed(case))
        # A run that was cut short would flatten the curve, so it is drawn only if it must be.
        drawn = [trial for trial in trials if not trial.faults or trial is slow[0]]
        by_size = {_size(t.case): (t.run.steps, t.case.steps) for t in reversed(drawn)}
        return Breach(fault, steps=sorted((size, *both) for size, both in by_size.items()))


def _size(case: Case) -> int:
    """Its longest list or text, or the largest number that it gives to a function."""
    sizes = [0]
    for node in ast.walk(parsed(case.call)):
        match node:
            case ast.List(items) | ast.Tuple(items) | ast.Set(items) | ast.Dict(items):
                sizes.append(len(items))
            case ast.Constant(str(text)):
                sizes.append(len(text))
            case ast.Call(args=args):
                sizes += [n for arg in args if type(n := getattr(arg, "value", None)) is int]
    return max(sizes)


class Without(Rule):
    """The answer may not use these: functions, `.methods`, operators or keywords.

    >>> Without("sorted", ".sort", "**", "for")
    Without('sorted', '.sort', '**', 'for')
    """

    def __init__(self, *words: str) -> None:
        self.words = words
        for word in words or [None]:
            if not isinstance(word, str) or not (_node_types(word) or _name_in(word)):
                raise BadInput(
                    f"Without cannot ban {word!r}. It takes functions, methods, operators and "
                    f'keywords, like Without("sorted", ".sort", "**", "while").'
                )

    def __repr__(self) -> str:
        return f"Without({', '.join(map(repr, self.words))})"

    def statement(self) -> Sentence:
        return MUST_DO_WITHOUT(words=", ".join(f"`{word}`" for word in self.words))

    def read(self, program: Program) -> Breach | None:
        for word in self.words:
            for line in _uses(program, word):
                return Breach(BANNED(word=word), None if line.cell.endswith(GENERATED) else line)
        for word in ("eval", "exec"):
            for line in _uses_of_function(program, word):
                return Breach(HIDDEN_CODE(word=word), line)
        return None


def _name_in(word: str) -> str:
    """The name in "sorted", "sorted()", ".sort" or "math.factorial"."""
    name = word.removesuffix("()").rpartition(".")[2]
    try:
        return name if isinstance(ast.parse(name, mode="eval").body, ast.Name) else ""
    except SyntaxError:
        return ""


def _node_types(word: str) -> tuple[type, ...]:
    """Those by which a keyword or an operator shows in a syntax tree."""
    if word in _KEYWORDS or _name_in(word):
        return _KEYWORDS.get(word, ())
    try:
        example: Any = ast.parse(f"a {word} b", mode="eval").body
    except SyntaxError:
        return ()
    operators = getattr(example, "ops", None) or [getattr(example, "op", None)]
    return tuple(type(operator) for operator in operators if operator)


def _uses(program: Program, word: str) -> Iterator[Line]:
    if types := _node_types(word):
        for line, node in program.nodes(ast.stmt, ast.expr):
            parts = [node, getattr(node, "op", None), *getattr(node, "ops", ())]
            filters = word == "if" and any(loop.ifs for loop in getattr(node, "generators", ()))
            if filters or any(isinstance(part, types) for part in parts):
                yield line
        return
    name = _name_in(word)
    yield from _uses_of_method(program, name, must_be_called=not word.startswith("."))
    if not word.startswith("."):
        yield from _uses_of_function(program, name)
        yield from _uses_of_import(program, name)


def _uses_of_import(program: Program, name: str) -> Iterator[Line]:
    """As in `math.factorial`; under another name; or anything from a module of that name."""
    aliases = [node for _, node in program.nodes(ast.alias)]
    for _, node in program.nodes(ast.Import, ast.ImportFrom):
        for alias in node.names:
            if name in (alias.name, getattr(node, "module", None)):
                yield from _uses_of_function(program, alias.asname or alias.name)
    modules = {"__builtins__", *(alias.asname or alias.name for alias in aliases)}
    for line, node in program.nodes(ast.Attribute, ast.Call):
        if _attribute_in(node) == name and not modules.isdisjoint(words_in(node)):
            yield line


def _uses_of_function(program: Program, name: str) -> Iterator[Line]:
    """Where the name is read, unless the learner has given it a meaning of their own."""
    if not any(name in cell for cell in program.cells):  # as is usual, and quickly seen
        return
    reads = {s: [u.line for u in s.global_reads() if u.name == name] for s in program.statements}
    for statement in program.statements:
        targets = [ast.unparse(target) for target in getattr(statement.node, "targets", [])]
        is_lambda = isinstance(getattr(statement.node, "value", None), ast.Lambda)
        if statement.defines == name or name in targets and (is_lambda or not reads[statement]):
            return
        yield from [] if statement.defines else reads[statement]  # it reads the name at once
    yield from (line for lines in reads.values() for line in lines)


def _uses_of_method(program: Program, name: str, must_be_called: bool) -> Iterator[Line]:
    """As in `items.sort` or `list.sort`.

    Where the learner has written a method of that name, it is taken to be the one that is meant;
    except inside it, where `self.items.sort()` would hand the work on.
    """
    if not any(name in cell for cell in program.cells):
        return
    classes = [node for _, node in program.nodes(ast.ClassDef)]
    methods = [part for node in classes for part in node.body if getattr(part, "name", "") == name]
    inside = {node for method in methods for node in ast.walk(method)}
    called = {node.func for _, node in program.nodes(ast.Call)}
    for line, node in program.nodes(ast.Attribute, ast.Call):
        if must_be_called and node not in called:  # a ban on `next` is none on `node.next`
            continue
        is_own = methods and (node not in inside or ast.unparse(node) == f"self.{name}")
        if _attribute_in(node) == name and not is_own:
            yield line


def _attribute_in(node: ast.AST) -> object:
    match node:
        case ast.Attribute(attr=name) | ast.Call(ast.Name("getattr"), [_, ast.Constant(name), *_]):
            return name
    return None
