"""Small changes to a learner's code, each of the kind that fixes a common slip."""

import ast

from knightlab.exercises.diagnosis.edits.borrowed import borrowed_edits, renamed
from knightlab.exercises.diagnosis.edits.editor import Edit, Editor
from knightlab.exercises.diagnosis.edits.expressions import expression_edits
from knightlab.exercises.diagnosis.edits.guards import guard_edits
from knightlab.exercises.diagnosis.edits.lines import line_edits, ways_to_switch_off
from knightlab.exercises.diagnosis.edits.names import name_edits

__all__ = ["Edit", "Editor", "all_edits", "renamed", "ways_to_switch_off"]


def all_edits(editor: Editor, solution: ast.Module) -> list[Edit]:
    own = [
        *expression_edits(editor),
        *line_edits(editor),
        *name_edits(editor),
        *guard_edits(editor),
    ]
    return [*own, *borrowed_edits(editor, solution)]
