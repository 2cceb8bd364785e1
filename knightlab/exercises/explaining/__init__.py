"""Why does an answer fail? Find the cause, the line and a repair, or say nothing.

1. `evidence` runs more cases.
2. `clues` and `exceptions` watch the failing one.
3. `search` tries the small changes in `edits` on the learner's own code. Where none helps,
   `suspects` looks for a line that can hardly be right.
4. `causes` names the misconception, and `pointing` chooses the line.

Each of these runs the learner's code, or code that is much like it.
"""

from knightlab.exercises.explaining.causes import name_the_cause
from knightlab.exercises.explaining.clues import find_clue, kept_between_calls
from knightlab.exercises.explaining.common_mistakes import NO_RETURN, PRINTS, RULE
from knightlab.exercises.explaining.evidence import Evidence
from knightlab.exercises.explaining.exceptions import explain_exception
from knightlab.exercises.explaining.pointing import either_line, point
from knightlab.exercises.explaining.search import search_for_repair
from knightlab.exercises.explaining.suspects import find_suspect
from knightlab.exercises.verdict import Explanation, Status, Verdict


def explain(verdict: Verdict) -> Explanation:
    """This may take a few seconds."""
    if verdict.breach:
        return Explanation(RULE, line=verdict.breach.line)
    is_wrong = verdict.status in (Status.WRONG, Status.TIMEOUT)
    if not (is_wrong and verdict.program and verdict.trial):
        return Explanation()
    evidence = Evidence(verdict, verdict.program, verdict.trial)
    if verdict.right_alone:
        return kept_between_calls(evidence)
    seen, repair = explain_exception(evidence), None
    if evidence.has_source:
        seen = seen or find_clue(evidence)
        repair = search_for_repair(evidence)
    telling = repair if repair and repair.is_believable and not repair.rival else None
    if evidence.has_source and not telling and not (seen and seen.line):
        seen = find_suspect(evidence) or seen
    seen = seen or Explanation()  # all that watching the answer has shown
    line, question = point(evidence, seen, telling)
    mistake = name_the_cause(evidence, seen, telling)
    clue = None if mistake in (PRINTS, NO_RETURN) else seen.clue  # they say it all
    if repair and (either := either_line(repair)) and line not in (repair.line, repair.rival):
        clue, line, question = either, None, None  # two repairs outweigh a guess from watching
    return Explanation(mistake, seen.names, clue, line, question, repair.fix if repair else None)
