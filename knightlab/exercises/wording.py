"""A verdict and its explanation in words. This is the last step: nothing is decided here."""

from difflib import SequenceMatcher

from knightlab.exercises.verdict import Explanation, Fix, Status, Verdict
from knightlab.sentences import Sentence
from knightlab.translation import _

_LONGEST_CALL = 60  # characters, in a headline

RIGHT = Sentence("right", "Right.")
RIGHT_ON_ALL = Sentence("right-on-all", "Right on the {count} case.", "Right on all {count} cases.")
BREAKS_A_RULE = Sentence("breaks-a-rule", "Not right yet: it breaks a rule of the task.")
HEADLINES = {
    Status.WRONG: Sentence("wrong", "Not right yet."),
    Status.TIMEOUT: Sentence("timeout", "Too slow, or it never ends."),
    Status.CRASHED: Sentence("crashed", "It crashed."),
    Status.NOT_ATTEMPTED: Sentence("not-attempted", "Not attempted yet."),
    Status.NOT_JUDGED: Sentence("not-judged", "It could not be judged here."),
    Status.NEEDS_MARKING: Sentence("needs-marking", "Only a person can judge words."),
}
HEADLINES_WITH_CALL = {
    Status.WRONG: Sentence("wrong-on", "Not right yet, on `{call}`."),
    Status.TIMEOUT: Sentence("timeout-on", "Too slow, or it never ends, on `{call}`."),
    Status.CRASHED: Sentence("crashed-on", "It crashed, on `{call}`."),
}
BORROWED = Sentence(
    "borrowed",
    "It hands the work to knightlab's own {names}. The task is to write your own: in a homework, "
    "this gets no mark until your teacher decides.",
)
LOOK_AT = Sentence("look-at", "Look at line {line}.")
AT_THAT_MOMENT = Sentence("at-that-moment", "At that moment: `{values}`.")
IT_PRINTED = Sentence("it-printed", "On this case it printed:")
RIGHT_PRINT = Sentence("right-print", "It should print:")
LIKELY_CAUSE = Sentence("likely-cause", "The likely cause")
RUN_IT = Sentence("run-it", "To see it yourself, run:")
THE_CASE = Sentence("the-case", "The case was:")
TYPED = Sentence("typed", "`typed(...)` stands for the lines that `input()` reads.")
WHAT_IF = Sentence("what-if", "What if you changed it like this? Then its results are right.")

# The titles of pictures.
YOURS = Sentence("yours", "Yours")
THE_STARTER = Sentence("the-starter", "The starter")
SO_FAR = Sentence("so-far", "How far it got")
THE_RIGHT_ONE = Sentence("the-right-one", "Right")
ONE_RIGHT_ANSWER = Sentence("one-right-answer", "One right answer")
THE_SOLUTION = Sentence("the-solution", "The solution")
STEPS_AXIS = Sentence("steps-axis", "steps")
SIZE_AXIS = Sentence("size-axis", "size of the case")


def headline(verdict: Verdict) -> str:
    exercise, trial = verdict.exercise, verdict.trial
    if verdict.passed:
        return str(RIGHT_ON_ALL(count=verdict.cases_right) if exercise.is_function else RIGHT)
    if verdict.breach:
        return str(BREAKS_A_RULE)
    plain = HEADLINES[verdict.status]
    if trial is None or not exercise.is_function or verdict.status not in HEADLINES_WITH_CALL:
        return str(plain)
    if about_the_case := exercise.returns.headline(trial):
        return f"{plain} {about_the_case}"
    call = trial.case.call
    if len(call) > _LONGEST_CALL or "\n" in call or "`" in call:
        return str(plain)
    return str(HEADLINES_WITH_CALL[verdict.status](call=call))


def fault(verdict: Verdict) -> str:
    return " ".join(map(str, verdict.faults))


def borrowing(verdict: Verdict) -> str:
    names = ", ".join(f"`{name}`" for name in verdict.borrowed)
    return (
        str(BORROWED(names=names)) if names and verdict.status is not Status.NOT_ATTEMPTED else ""
    )


def advice(explanation: Explanation) -> str:
    """A teacher's message may hold braces of its own, but then it has no names to fill in."""
    message = _(explanation.mistake.message) if explanation.mistake else ""
    return message.format_map(explanation.names) if explanation.names else message


def look_at(explanation: Explanation) -> str:
    return str(LOOK_AT(line=explanation.line.number)) if explanation.line else ""


def message(verdict: Verdict, explanation: Explanation) -> str:
    """The whole of it, in one paragraph."""
    parts = [headline(verdict), fault(verdict), advice(explanation), look_at(explanation)]
    return " ".join(filter(None, [*parts, str(explanation.question or ""), borrowing(verdict)]))


def titles(verdict: Verdict) -> list[Sentence]:
    """Of the learner's result; and of the right one, where that is shown."""
    exercise, trial = verdict.exercise, verdict.trial
    if trial and not trial.run.ended_well:
        return [SO_FAR]
    mine = THE_STARTER if verdict.status is Status.NOT_ATTEMPTED else YOURS
    if not exercise.is_function:  # the right prediction stays a secret
        return [mine]
    return [
        mine,
        ONE_RIGHT_ANSWER if exercise.judge and trial and trial.expected else THE_RIGHT_ONE,
    ]


def changed_lines(fix: Fix) -> list[str]:
    """The lines that go, behind a minus, and those that come, behind a plus; with one around."""
    old, new, lines = fix.before.split("\n"), fix.after.split("\n"), list[str]()
    for group in SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes(1):
        lines += ["  …"] if lines else []
        for tag, a, b, c, d in group:
            if tag == "equal":
                lines += [f"  {line}" for line in old[a:b] if line.strip()]
            else:
                lines += [f"- {line}" for line in old[a:b]] + [f"+ {line}" for line in new[c:d]]
    return lines
