"""Check a live answer in a notebook: run, compare, explain, show."""

import sys
from typing import Any
from warnings import warn

from knightlab.errors import KnightlabError
from knightlab.exercises import help, view
from knightlab.exercises.capture import capture
from knightlab.exercises.exercise import Exercise
from knightlab.exercises.explaining import explain
from knightlab.exercises.feedback import Feedback
from knightlab.exercises.help import Offer
from knightlab.exercises.judging import judge
from knightlab.exercises.program import RECEIPT_FORMAT
from knightlab.exercises.replay import can_replay, replay
from knightlab.exercises.verdict import Explanation, Status, Verdict
from knightlab.sentences import Sentence
from knightlab.short_repr import short_repr

NO_FUNCTION = Sentence(
    "no-function",
    "The check needs a function, and it got `{given}`. Give it `{name}` itself, with no brackets "
    "after the name.",
)
NOTHING_TO_REPLAY = Sentence(
    "nothing-to-replay",
    "There is nothing to replay. To watch any call, use `kl.CallTree(kl.trace(function, ...))`.",
)


def check_answer(
    exercise: Exercise,
    answer: Any,
    offer: Offer = Offer.FIX,
    written_as: str = "",
    hidden: bool = False,
) -> "Check":
    """`written_as` is how the learner's code names the exercise, if not by its id."""
    if exercise.in_words:
        verdict = Verdict(exercise, Status.NEEDS_MARKING)
    elif exercise.is_function and not callable(answer):
        fault = NO_FUNCTION(given=short_repr(answer), name=exercise.name)
        verdict = Verdict(exercise, Status.WRONG, (fault,))
    elif answer is ... or answer is None and exercise.shown_cases[0].expected is not None:
        verdict = Verdict(exercise, Status.NOT_ATTEMPTED)
    else:
        verdict = judge(exercise, capture(answer, exercise.name, exercise.given), hidden=hidden)
    return Check(verdict, offer, written_as or f'"{exercise.id}"')


class Check(Feedback):
    """What `kl.check` returns. As the last line of a cell, it draws itself."""

    def __init__(self, verdict: Verdict, offer: Offer, written_as: str) -> None:
        super().__init__(verdict)
        self.offer, self._written_as = offer, written_as

    @property
    def explanation(self) -> Explanation:
        """It may take a few seconds, so it is worked out when it is first asked for."""
        if self._explanation is None:
            try:
                self._explanation = explain(self.verdict)
            except KnightlabError:
                raise
            except Exception as error:  # code of a form that we did not foresee: the verdict stands
                warn(f"knightlab could not look for the cause: {error!r}", stacklevel=2)
                self._explanation = Explanation()
        return self._explanation

    @property
    def repair(self) -> str | None:
        """The learner's cell with at most three lines changed, so that its results are right."""
        fix = self.explanation.fix if self.offer is Offer.FIX else None
        return fix.after if fix else None

    def replay(self) -> Any:
        """Watch the answer at work on the failing case, from the moment when it goes wrong."""
        if self.offer is Offer.NONE:
            return view.Text(str(help.NOT_ON_OFFER))
        return replay(self.verdict, self.explanation) or view.Text(str(NOTHING_TO_REPLAY))

    def receipt(self) -> dict[str, Any]:
        """What was checked. It is saved with the output, for the grader to run again."""
        program = self.verdict.program
        return {
            "format": RECEIPT_FORMAT,
            "exercise": self.verdict.exercise.id,
            "status": str(self.status),
            "python": "{}.{}".format(*sys.version_info),
            "program": program.to_json() if program and not program.is_live else None,
        }

    def _ipython_display_(self) -> None:
        """The failing case is on the screen before the search for its cause begins.

        The picture is an output of its own, because an image shows even where HTML is not trusted.
        """
        from IPython.display import display

        def show(blocks: list[view.Block], **metadata: Any) -> None:
            if text := view.as_text(blocks):
                bundle = {"text/html": view.as_html(blocks, self.status), "text/plain": text}
                display(bundle, raw=True, metadata=metadata)

        show(view.verdict_blocks(self.verdict), knightlab=self.receipt())
        if picture := self.picture():
            display(picture)
        show(view.explanation_blocks(self.verdict, self.explanation))
        if buttons := self.buttons():
            display(buttons)

    def buttons(self) -> Any:
        """For the help that is on offer; or None if there is none."""
        exercise, fix = self.verdict.exercise, self.explanation.fix
        if self.passed or self.offer is Offer.NONE:
            return None
        fix = fix if self.offer is Offer.FIX else None
        if not (exercise.hints or fix or can_replay(self.verdict)):
            return None
        from knightlab.widgets.help import HelpButtons

        after = help.after_the_hints(exercise, self.offer, self._written_as)
        return HelpButtons(
            next_hints=(lambda: help.next_hints(exercise)) if exercise.hints else None,
            hints_left=lambda: help.hints_left(exercise),
            after_the_hints=" ".join(map(str, after)),
            replay=self.replay if can_replay(self.verdict) else None,
            fix=view.as_html(view.fix_blocks(fix), Status.NOT_ATTEMPTED) if fix else "",
        )
