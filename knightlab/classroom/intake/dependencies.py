"""Pick out the statements of a notebook that an answer needs, where no receipt says which."""

import ast
import builtins
from collections.abc import Sequence

from knightlab.classroom.intake.code import TopLevel, altered_in


def needed(
    statements: Sequence[TopLevel], answer: str, end: int, horizon: int, *, generous: bool
) -> list[TopLevel]:
    """The statements that make `answer` what it is after the first `end` of them.

    To a function, any other name means what it does after the first `horizon`, or else what a
    later statement makes of it. Statements that only try things out are left behind. To be
    `generous` is to keep every statement that so much as touches a value that is needed.
    """
    notebook = _Names(statements, answer, generous)
    waiting = notebook.history(answer, end)
    chosen, unknown = set(waiting), False
    while waiting:
        statement = statements[place := waiting.pop()]
        for name in statement.uses:
            at_once = name in statement.uses_at_once
            if name == answer and not at_once:
                continue
            found = notebook.history(name, place if at_once else horizon)
            for helper in (statements[n] for n in list(found) if at_once):
                if helper.is_definition:  # it is called here, with the names as they are here
                    found += [n for used in helper.uses for n in notebook.history(used, place)]
            unknown = unknown or not (found or hasattr(builtins, name))
            waiting += set(found) - chosen
            chosen.update(found)
    chosen |= {n for n, s in enumerate(statements) if unknown and s.imports_everything}
    return [statements[n] for n in sorted(chosen)]


class _Names:
    """What a notebook's statements do to its global names."""

    def __init__(self, statements: Sequence[TopLevel], answer: str, generous: bool) -> None:
        self.statements, self.answer, self.generous = statements, answer, generous
        self.modules = {n for s in statements if isinstance(s.node, ast.Import) for n in s.binds}
        self.helpers = {name: s for s in statements if s.is_definition for name in s.binds}
        self.declared = {name for s in self.helpers.values() for name in s.declares}

    def history(self, name: str, before: int) -> list[int]:
        """Where a name is last set afresh, and each change to it from there on."""
        statements = self.statements
        fresh = [n for n, statement in enumerate(statements) if self._sets(statement, name)]
        if not fresh:
            return [
                n
                for n, s in enumerate(statements[:before])
                if name in s.binds or name in self.declared and self._alters(s, name, False)
            ]
        earlier = [n for n in fresh if n < before]
        if not earlier:  # the cells are out of order
            earlier, before = fresh[:1], [*fresh, len(statements)][1]
        if self.generous:  # an `if` or a loop may leave the name as it was
            earlier = [n for n in earlier if not _may_be_skipped(statements[n])] or earlier[:1]
        first = statements[earlier[-1]]
        is_value = not (first.is_definition or first.is_import)
        found, aliases = [earlier[-1]], {name}
        for place in range(earlier[-1] + 1, before):
            statement = statements[place]
            if name in statement.binds or self._alters(statement, name, is_value):
                found.append(place)
            elif self.generous and is_value and self._touches(statement, aliases):
                found.append(place)
                aliases |= statement.binds
        return found

    def _sets(self, statement: TopLevel, name: str) -> bool:
        """By itself, or by calling a function that declares the name `global`."""
        if name in statement.binds:
            return name not in statement.uses
        if name not in self.declared or statement.is_definition or self.answer in statement.uses:
            return False
        return any(name in helper.declares - helper.uses for helper in self._called(statement))

    def _alters(self, statement: TopLevel, name: str, is_value: bool) -> bool:
        if statement.is_definition or name in self.modules:
            return False
        if self.answer in statement.uses and name != self.answer:  # it tries the answer out
            return False
        called = self._called(statement)
        return (
            name in statement.alters
            or any(name in helper.alters for helper in called)
            or (is_value and name in statement.uses and any(map(_alters_an_argument, called)))
        )

    def _touches(self, statement: TopLevel, names: set[str]) -> bool:
        if statement.is_definition or statement.error or statement.checks:
            return False
        if self.answer in statement.uses and self.answer not in names:
            return False
        return any(names & part.uses for part in [statement, *self._called(statement)])

    def _called(self, statement: TopLevel) -> list[TopLevel]:
        """The helpers that a statement calls, and theirs, unless one of them tries the answer."""
        helpers = self.helpers
        names = [name for name in statement.uses if name in helpers]
        directly = len(names)
        for name in names:
            names += [used for used in helpers[name].uses if used in helpers and used not in names]
        return [helpers[name] for name in (names[:directly] if self.answer in names else names)]


def _may_be_skipped(statement: TopLevel) -> bool:
    return isinstance(statement.node, ast.If | ast.For | ast.While | ast.Try)


def _alters_an_argument(helper: TopLevel) -> bool:
    parameters = {node.arg for node in ast.walk(helper.node) if isinstance(node, ast.arg)}
    return not parameters.isdisjoint(altered_in(helper.node))
