"""Choose the line to mark, and the question to ask about it. A wrong line costs more than none."""

import ast

from knightlab.exercises.explaining.codes import MAX_QUOTED
from knightlab.exercises.explaining.edits.kinds import Reach
from knightlab.exercises.explaining.evidence import Evidence
from knightlab.exercises.explaining.exceptions import parse_culprit
from knightlab.exercises.explaining.patterns import is_inside, names_in
from knightlab.exercises.explaining.versions import Repair
from knightlab.exercises.program import Line
from knightlab.exercises.verdict import Explanation
from knightlab.sentences import Sentence

_MOSTLY_MADE_ELSEWHERE = ("UnboundLocalError", "IndexError", "ValueError")

ASK_RAISED = Sentence(
    "ask-raised", "Python stopped there. What does each name in it hold at that moment?"
)
ASK_ATTEMPT = Sentence(
    "ask-attempt",
    "This line is meant for cases like the failing one. Try it by hand: is it enough?",
)
EITHER_LINE = Sentence(
    "either-line",
    "A small change in one of two places would put its results right: at line {line}, `{text}`, or "
    "at line {other}, `{other_text}`.",
)


def point(
    evidence: Evidence, seen: Explanation, repair: Repair | None
) -> tuple[Line | None, Sentence | None]:
    run = evidence.first.run
    if run.error and seen.line:  # the exception has shown the cause, and where it is
        return seen.line, None
    without_repair = (seen.line, seen.question)
    if run.line:
        without_repair = (run.line, ASK_RAISED) if _is_its_own_doing(evidence) else (None, None)
    if repair is None or run.line and repair.only_adds and repair.edits > 1:
        return without_repair
    is_nearby = run.line and _in_one_function(evidence, run.line, repair.line)
    adds_nearby = repair.only_adds and is_nearby
    if run.line and (adds_nearby or repair.line == run.line and _is_sweeping(repair)):
        return run.line, ASK_RAISED
    if repair.attempt:
        return repair.attempt, ASK_ATTEMPT
    if repair.adds_a_case:  # a whole new case can make up for a fault in any other line
        return None, None
    return repair.line, repair.kind.question


def either_line(repair: Repair) -> Sentence | None:
    """Where two lines can each be repaired, neither is blamed, but both are worth a look."""
    if not (repair.is_believable and repair.rival and repair.rival.cell == repair.line.cell):
        return None
    first, second = sorted([repair.line, repair.rival])
    text, other_text = (line.text.strip()[:MAX_QUOTED] for line in (first, second))
    return EITHER_LINE(line=first.number, text=text, other=second.number, other_text=other_text)


def _in_one_function(evidence: Evidence, *lines: Line) -> bool:
    functions = evidence.program.nodes(ast.FunctionDef)
    return any(all(is_inside(line, *function) for line in lines) for function in functions)


def _is_sweeping(repair: Repair) -> bool:
    return repair.kind.reach is Reach.ANYTHING


def _is_its_own_doing(evidence: Evidence) -> bool:
    """Is the line that raised at fault? Not if it only stumbles on what another has made."""
    run, program = evidence.first.run, evidence.program
    if not (run.error and run.line) or run.raised in _MOSTLY_MADE_ELSEWHERE:
        return False
    match parse_culprit(run.error.culprit):
        case ast.Subscript(part, ast.Constant()):
            stumbled_on = names_in(part)
        case ast.Subscript(slice=part) | ast.AugAssign(value=part) | ast.Attribute(value=part):
            stumbled_on = names_in(part)
        case ast.Call(function, args):
            stumbled_on = {arg.id for arg in [function, *args[-1:]] if isinstance(arg, ast.Name)}
        case other:
            stumbled_on = names_in(other)
    made_elsewhere = set()
    for line, node in program.nodes(ast.Assign):
        if line != run.line:
            made_elsewhere |= {
                name for target in node.targets for name in names_in(target, ast.Store)
            }
    for start, helper in program.nodes(ast.FunctionDef):
        if helper.name != program.name and is_inside(run.line, start, helper):
            made_elsewhere |= {parameter.arg for parameter in helper.args.args}
    return run.raised == "NameError" or stumbled_on.isdisjoint(made_elsewhere)
