"""A verdict in words. `Backticks` mark code, and nothing else is markup."""

import ast
from pprint import pformat
from textwrap import dedent
from typing import TYPE_CHECKING, Any

from knightlab.drawing.text import plural
from knightlab.exercises.exercise import Exercise
from knightlab.exercises.program import parsed
from knightlab.exercises.results import Path, Trial, first_difference
from knightlab.exercises.runs import Run
from knightlab.tracing.limits import MAX_NESTING

if TYPE_CHECKING:
    from knightlab.exercises.verdict import Verdict

_STOPS = {
    "time": "It used up all the steps that one case may take. Is there a loop that never ends?",
    "clock": "It took too long on this machine, though it did not take too many steps. That says "
    "nothing against your answer. Does it wait for something? If not, try again when the machine "
    "is less busy.",
    "recursion": "Its calls went deeper and deeper, until there was no room for them. A check "
    f"allows about {MAX_NESTING} calls inside one another, whatever limit your code sets.",
    "input": "It called `input()`, and nobody is there to type. All it needs is in its arguments.",
    "memory": "It asked for more and more memory, and was stopped.",
    "output": "It wrote or returned far too much, and was stopped.",
    "crash": "It ended the whole Python process.",
}
_HEADLINES = {
    "ours": "That is the course's `{name}`; your cell has not run.",
    "no function": "The check needs a function.",
    "syntax": "Python cannot read it.",
    "needs marking": "Only a person can judge words.",
    "not attempted": "Not attempted yet.",
    "not judged": "It could not be judged here.",
    "wrong": "Not right yet{where}.",
    "timeout": "Too slow, or it never ends{where}.",
    "crashed": "It crashed{where}.",
}
_FAULTS = {
    "ours": "Run the cell that holds your own `{name}`. If Python complains of it, fix that first.",
    "no function": "It got `{detail}`. Give it the function itself, with no brackets after its "
    'name: `kl.check("{id}", {name})`.',
    "syntax": "{detail}",
    "needs marking": 'Compare yours with `kl.solution("{id}")`.',
}
CLUES = {
    "wrong write": "The first write that stays wrong is made by line {line}: it puts {new} on "
    "{square}, where {right} is right.",
    "wrong call": "It first goes wrong in the call `{call}`, which returns `{returned}` where "
    "`{right}` is right. Any calls that this one makes are right.",
    "no return": "On this case, the last line that it runs is line {line}.",
    "decided by you": "Your code gives its answer in line {line}, when `{values}`.",
    "decided": "What decides this case comes up at `{values}`.",
    "endless loop": "On this case it never gets out of the loop that begins in line {line}.",
    "endless recursion": "The call in line {line} is made again and again. What should stop it?",
    "unused": "Your code never uses `{name}`.",
    "kept": "`{name}` lives on from one call to the next.",
}
_BROAD = ("test", "value", "line")  # kinds of edit that say less than an exception does
_MISSING = "What has to happen there, that your code does not do yet?"
QUESTIONS = {
    "raised": "Python stopped there. What does each name in it hold at that moment?",
    "attempt": "This line is meant for cases like the failing one. Try it by hand: is it enough?",
    "kept": "When is this made, and how often? What is in it when the second call begins?",
    "endless loop": "What should change in each turn, so that this loop ends?",
    "wrong call": "That call returns from here. Work out by hand what it should return.",
    "wrong sort": "What sort of thing does the task ask for, and what does this line give?",
    "always wrong": "Every case that leaves by this line is wrong. Which cases get here, and what "
    "should they return?",
    "after the loop": "The loop above is over by now. Which item does its variable still hold?",
    "comparison": "For which values should this test be true? Try it at the very boundary.",
    "and or": "Must all the parts of this test hold, or is one of them enough?",
    "test": "Say in words when this should be true. Is that what it says?",
    "test incomplete": "Does this test cover everything? Try it by hand on the failing case.",
    "one off": "Count by hand on the failing case. Is each number here exactly the one you need?",
    "value": "Work this line out by hand on the failing case. Is that the value you meant?",
    "line": "What should this line achieve? Follow it by hand on the failing case.",
    "name": "Read each name in this line. Does it hold what you need at this moment?",
    "order": "What comes first here, and what should come first?",
    "size": "Which length does this line measure, and which does it need?",
    "function": "What exactly does the function or method in this line do? Is that what you need?",
    "type": "What sort of thing is each part of this line: a number, a tuple, a list?",
    "brackets": "How does Python group the parts of this line?",
    "not called": "Does this line call the method, or only name it?",
    "copy": "How many different lists are there after this line? Who else changes them?",
    "new list": "After this line, does the name still mean the list that the caller gave you?",
    "square taken apart": "What is in this collection afterwards: one square, or two numbers?",
    "loop": "Which values does this loop go through? Print them.",
    "loop over a copy": "What happens to this list while the loop is going through it?",
    "leaves the loop": "After this line, which turns of the loop are still made?",
    "returns early": "If this try fails, do the others still get their turn?",
    "indentation": "When should this line run: in each turn, only sometimes, or once at the end?",
    "set once": "How often should this be set afresh?",
    "too early": "Does this line come at the right moment? Compare it with the next.",
    "overwritten": "The line above has just changed a variable. Which value does this one need?",
    "not needed": "What does this line do on the failing case? Do you want that?",
    "nonlocal": "Whose variable does this line set: the inner function's, or the outer one's?",
    "compares": "Does this line change anything?",
    "gives none": "What does this method return?",
    "result": "What should the caller get back from here?",
    "result dropped": "This line works something out. Where does the result go?",
    "no result": "What does the function return when it gets past this line?",
    "empty": "What does your code do when it is given an empty list?",
    "undo before": "When the search gets to this line, is everything as it was before the try?",
    "undo after": "After this line, is everything as it was before the try?",
    "missing before": f"Something is missing just before this line. {_MISSING}",
    "missing after": f"Something is missing just after this line. {_MISSING}",
}


def bad_end(run: Run) -> str:
    """The fault of a run that did not come back with a result."""
    if run.stopped == "judge":
        return f"The exercise's own judge failed on your result, with `{run.error}`."
    return _STOPS.get(run.stopped) or f"It stopped with `{run.error}`."


def bad_form(exercise: Exercise, run: Run, wanted: str) -> str:
    """The fault of a result that is not even of the right form."""
    if not wanted:
        return f"It returned `{run.returned}`, which is not what was asked."
    found = f"Yours is `{run.returned}`" if exercise.fills is None else "Yours is not"
    return f"The result should be {wanted}. {found}."


def headline(verdict: "Verdict") -> str:
    exercise, trial = verdict.exercise, verdict.trial
    if verdict.passed:
        cases = plural(verdict.cases_right, "case")
        return f"Right on all {cases}." if exercise.is_function else "Right."
    where = f", on {_where(verdict, trial)}" if trial and exercise.is_function else ""
    form = _HEADLINES.get(verdict.reason) or _HEADLINES[verdict.status]
    return form.format(name=exercise.name, where=where)


def _where(verdict: "Verdict", trial: Trial) -> str:
    if not trial.setting:
        call = f"{verdict.exercise.name}({', '.join(map(repr, trial.args))})"
        return f"`{call}`" if len(call) <= 60 and "`" not in call else "this case"
    rows = str(trial.board.rows)
    vowel = rows[0] == "8" or rows[:2] in ("11", "18") and len(rows) % 3 == 2
    return f"{'an' if vowel else 'a'} {rows}x{trial.board.cols} board"


def fault(verdict: "Verdict") -> str:
    """What is wrong on the smallest failing case."""
    exercise, trial = verdict.exercise, verdict.trial
    if trial is None:
        form = _FAULTS.get(verdict.reason or verdict.status, "")
        return form.format(id=exercise.id, name=exercise.name, detail=verdict.detail)
    if verdict.status == "not attempted":
        return f"Here is the smallest case that the starter gets wrong. {trial.fault}"
    if not exercise.is_function and trial.readable and trial.run.ended_well:
        return _without_telling(exercise, trial)
    if verdict.reason == "right alone":
        return f"{trial.fault} On its own this call is right: it goes wrong after earlier calls."
    if verdict.status == "timeout" and verdict.cases_right > len(exercise.shown_cases) // 2:
        return (
            f"It was right on the first {plural(verdict.cases_right, 'case')}, and then it used "
            "up all the steps that one case may take. Does it do the same work again and again?"
        )
    return trial.fault or ""


def _without_telling(exercise: Exercise, trial: Trial) -> str:
    """A prediction is not told the answer: there would be nothing left to think about."""
    mine, right = trial.result, trial.expected
    if isinstance(mine, tuple) and isinstance(right, tuple) and len(mine) != len(right):
        return f"Your list has {plural(len(mine), 'item')}, and the right one has {len(right)}."
    if isinstance(exercise.returns, Path) and mine and right:
        return f"Square number {first_difference(trial) + 1} is the first wrong one."
    return f"You predicted `{trial.run.returned}`."


def borrowing(verdict: "Verdict") -> str:
    names = ", ".join(f"`{name}`" for name in verdict.borrowed)
    return f"It calls knightlab's own {names}. The task is to write your own." if names else ""


def look_at(verdict: "Verdict") -> str:
    return f"Look at line {verdict.line}." if verdict.line else ""


def clue(verdict: "Verdict") -> str:
    found = verdict.diagnosis.clue
    return CLUES.get(found.kind, "").format(**found.details) if found else ""


def question(verdict: "Verdict") -> str:
    """About the marked line. It leads to the fix, and does not give it away."""
    found = verdict.diagnosis
    raised = verdict.trial and verdict.trial.run.place == found.place
    if (
        found.edit
        and found.place == found.edit.place
        and not (raised and found.edit.kind in _BROAD)
    ):
        return QUESTIONS[found.edit.kind]
    if found.edit and found.place == found.edit.attempt:
        return QUESTIONS["attempt"]
    if found.clue and found.place and found.place == found.clue.place:
        return QUESTIONS[found.clue.kind]
    return QUESTIONS["raised"] if found.place else ""


def last_step(verdict: "Verdict") -> tuple[str, str]:
    """A question that all but gives the fix away, and the code that goes with it."""
    edit = verdict.diagnosis.edit
    if verdict.hidden and verdict.exercise.lesson is None:  # it may quote a teacher's own solution
        return "", ""
    if edit is None or edit.cell is None and edit.place != verdict.diagnosis.place:
        return "", ""
    if not edit.new:
        return "What if this were not there?", dedent(edit.old)
    if edit.old.split() == edit.new.split():
        return "What if it stood in another place, or further left or right?", ""
    if not edit.old:
        side = "after" if edit.kind in ("no result", "undo after", "missing after") else "before"
        return f"What if you added this {side} line {edit.place.line}?", dedent(edit.new)
    what = "it" if edit.place == verdict.diagnosis.place else f"line {edit.place.line}"
    return f"What if {what} were like this?", dedent(edit.new)


def message(verdict: "Verdict") -> str:
    found = verdict.diagnosis
    parts = [headline(verdict), fault(verdict), found.advice, look_at(verdict), question(verdict)]
    return " ".join(filter(None, [*parts, borrowing(verdict)]))


def can_replay(verdict: "Verdict") -> bool:
    shows = verdict.status in ("wrong", "timeout", "not attempted") and not verdict.reason
    started = verdict.trial and (verdict.trial.run.place or not verdict.trial.run.raised)
    return bool(shows and started and verdict.exercise.is_function)


def nothing_to_replay(verdict: "Verdict") -> str:
    return (
        f"{headline(verdict)} There is nothing to replay. To watch any call, use "
        "`kl.CallTree(kl.trace(function, arguments...))`."
    )


def call(verdict: "Verdict") -> str:
    """Nothing, if making the call would hang the kernel or end it, or would show no failure."""
    trial = verdict.trial
    if trial is None or trial.run.stopped or trial.run.raised == "SystemExit" or verdict.reason:
        return ""
    return the_case(verdict)


def the_case(verdict: "Verdict") -> str:
    """The failing call as code."""
    exercise = verdict.exercise
    if verdict.trial is None or not exercise.is_function:
        return ""
    function = [n for n in parsed(exercise.starter).body if isinstance(n, ast.FunctionDef)][-1]
    parameters = [parameter.arg for parameter in function.args.args]
    lines, words = [], []
    for place, value in enumerate(verdict.trial.args):
        name = parameters[place] if place < len(parameters) else f"argument_{place}"
        if place == exercise.fills or len(repr(value)) > 24:
            lines.append(_assignment(name, value))
            words.append(name)
        else:
            words.append(repr(value))
    lines.append(f"{exercise.name}({', '.join(words)})")
    return "\n".join(lines if exercise.fills is None else [*lines, words[exercise.fills]])


def _assignment(name: str, value: Any) -> str:
    """A grid gets a line for each row."""
    if isinstance(value, list) and len(value) > 1 and all(isinstance(r, list) for r in value):
        return f"{name} = [" + f",\n{' ' * len(name)}    ".join(map(repr, value)) + "]"
    text = pformat(value, width=90 - len(name), compact=True)
    return f"{name} = " + text.replace("\n", "\n" + " " * (len(name) + 3))


def offers(verdict: "Verdict") -> str:
    """What else a learner in a notebook may ask for."""
    exercise, said = verdict.exercise, []
    if exercise.lesson is None or verdict.passed or verdict.hidden or exercise.in_words:
        return ""
    check = f'kl.check("{exercise.id}", {exercise.name})'
    if can_replay(verdict):
        said.append(f"To watch it step by step: `{check}.replay()`.")
    if exercise.hints:
        said.append(f'For a hint: `kl.hint("{exercise.id}")`.')
    if verdict.repair:
        said.append(f"As a last resort, to see your code repaired: `print({check}.repair)`.")
    return " ".join(said)
