"""Build the source text of starters, solutions and wrong answers."""

import ast
from typing import cast

# For a starter that needs the moves. They are spelt out, so that its cell runs on its own.
MOVES_LINE = "MOVES = [(2, 1), (2, -1), (-2, 1), (-2, -1), (1, 2), (1, -2), (-1, 2), (-1, -2)]"

_GAP = "    ...  # your code goes here"

_NEIGHBOURS = '''
def neighbours(rows, cols, square):
    """The squares one move away: neighbours(3, 4, (0, 0)) is [(2, 1), (1, 2)]."""
    landings = [(square[0] + down, square[1] + right) for down, right in MOVES]
    return [(r, c) for r, c in landings if 0 <= r < rows and 0 <= c < cols]
'''


def with_moves(source: str) -> str:
    """Some source, below the definition of MOVES."""
    return f"{MOVES_LINE}\n\n\n{source.strip()}"


def unwritten(solution: str) -> str:
    """A starter: the solution as far as its last function's docstring, and then a gap to fill."""
    docstring = cast(ast.FunctionDef, ast.parse(solution).body[-1]).body[0]
    return "\n".join([*solution.splitlines()[: docstring.end_lineno], _GAP])


def with_neighbours(source: str) -> str:
    """Some source, below the definitions of MOVES and `neighbours`."""
    return with_moves(f"{_NEIGHBOURS}\n\n{source.strip()}")


def changed(source: str, old: str, new: str) -> str:
    """`source.replace(old, new)`, but an error if `old` is not there."""
    if old not in source:
        raise ValueError(f"{old!r} is not in this source, so nothing would change:\n{source}")
    return source.replace(old, new)


def changed_all(source: str, changes: dict[str, str]) -> str:
    """`changed`, for each old text and its new one in turn."""
    for old, new in changes.items():
        source = changed(source, old, new)
    return source
