"""The mistakes that can be made in any exercise."""

from knightlab.exercises.exercise import Mistake

PRINTS = Mistake(
    "prints",
    "Your function prints, but returns nothing. `print` shows a value to you; only `return` "
    "hands it to the code that made the call.",
)
NO_RETURN = Mistake(
    "no-return",
    "Your function returns `None`, which is what Python hands back when it reaches the end of a "
    "function without meeting `return` and a value.",
)
NEW_GRID = Mistake(
    "new-grid",
    "Your function returns something, and leaves the grid that it was given as it was. Write on "
    "that grid itself: the caller still holds it, and looks for the result there.",
)
SIGNATURE = Mistake(
    "signature",
    "The call could not even begin. Keep the parameters that the starter has, in the same order.",
)
LEFTOVERS = Mistake(
    "leftovers",
    "The same call gave two different results. Does something live on from one call to the next, "
    "such as a list made outside the function, or a default value like `seen=[]`?",
)
EXIT = Mistake(
    "exit-for-return",
    "`exit()` ends the whole program, and in a notebook the kernel too. To end just this call, "
    "use `return`.",
)
NO_VALUE_YET = Mistake(
    "no-value-yet",
    "A variable is read before it has a value. On this case, no line that sets it has run yet. "
    "Is that line in a loop or an `if` that was skipped?",
)
NOT_THE_OUTER_ONE = Mistake(
    "no-value-yet",
    "A variable that a function assigns to is that function's own, and has no value at first. "
    "If you mean the one of the function around it, begin the inner function with `nonlocal` "
    "and its name. If not, give it a value before you use it.",
)
DEQUE_POP = Mistake(
    "deque-pop", "A deque has no `pop(0)`. To take from its front, use `popleft()`."
)
NUMBER_FOR_SQUARE = Mistake(
    "number-for-square",
    "Here is one number, where a square should be. Was a square taken apart on the way? "
    "`deque(start)` and `list(start)` do that: write `deque([start])` or `[start]`.",
)
NOTHING_TO_CHOOSE = Mistake(
    "nothing-to-choose",
    "`min` and `max` need something to choose from, and here there is nothing. Find out why: is "
    "that right on this case, or has something gone wrong earlier?",
)
GIVES_NONE = Mistake(
    "append-returns-none",
    "Methods such as `append`, `reverse` and `sort` change their list, and return `None`. "
    "Call the method on a line of its own, and then use the list.",
)
BACKWARDS = Mistake(
    "backwards", "These are the right items, in the opposite order. Read again which comes first."
)
REPEATS = Mistake("listed-twice", "These are the right items, but some are added more than once.")
# By the kind of edit that repairs the answer, and by the kind of clue.
BY_EDIT = {
    "gives none": GIVES_NONE,
    "loop over a copy": Mistake(
        "changes-while-looping",
        "You change a list while a loop goes through it, so the loop loses its place and skips "
        "items. Loop over a copy, or build a new list.",
    ),
    "result dropped": Mistake(
        "results-dropped",
        "A result is worked out, and then thrown away. It is lost unless you keep it or return it.",
    ),
    "returns early": Mistake(
        "returns-early",
        "A `return` in a loop ends the whole call, whatever came of the first try. The other "
        "tries never get their turn.",
    ),
    "compares": Mistake("compares-for-assigns", "`==` only asks a question. To assign, use `=`."),
}
BY_CLUE = BY_EDIT | {
    "unused": Mistake(
        "argument-unused", "The result depends on an argument that your code never looks at."
    ),
    "no return": Mistake(
        "no-return",
        "On this case your function gets to its end without meeting `return` and a value, so "
        "Python hands back `None`.",
    ),
    "endless recursion": Mistake(
        "no-base-case",
        "The calls never get to a case that returns without calling again. Either there is no "
        "such base case, or the calls do not move towards it.",
    ),
}
