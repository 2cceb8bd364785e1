"""Every kind of edit: the question that it asks, and each way to make it, with its cost."""

from knightlab.exercises.explaining import common_mistakes as common
from knightlab.exercises.explaining.edits import borrowed, expressions, lines, names, places
from knightlab.exercises.explaining.edits.kinds import EditKind, Reach, rewrite
from knightlab.sentences import Sentence

# fmt: off

# Tests.
COMPARISON = EditKind(
    Sentence("ask-comparison",
             "For which values should this test be true? Try it at the very boundary."),
    [(1.0, expressions.another_comparison),
     (1.1, expressions.all_comparisons_of_a_line),
     (2.2, rewrite("A < 0", "A == -1"))],
)
BARE_ALTERNATIVE = EditKind(
    Sentence("ask-bare-alternative",
             "Each side of `or` is a test of its own. When is each of them true?"),
    [(1.0, expressions.alternatives_compared)],
    Reach.ONE_SLIP,
)
AND_OR = EditKind(
    Sentence("ask-and-or", "Must all the parts of this test hold, or is one of them enough?"),
    [(1.2, expressions.and_for_or)],
    Reach.ONE_SLIP,
)
TEST = EditKind(
    Sentence("ask-test", "Say in words when this should be true. Is that what it says?"),
    [(1.9, rewrite("not A", "A")),
     (2.0, borrowed.their_test),
     (2.2, rewrite("A", "not A", where=places.test)),
     (2.4, expressions.part_of_a_test_dropped),
     (2.6, lines.another_keyword)],
    Reach.ANYTHING,
)
TEST_INCOMPLETE = EditKind(
    Sentence("ask-test-incomplete",
             "Does this test cover everything? Try it by hand on the failing case."),
    [(1.6, expressions.lower_bounds),
     (2.8, expressions.narrower_comprehension),
     (3.0, borrowed.their_test_added)],
    Reach.ANYTHING,
)

# Values.
ONE_OFF = EditKind(
    Sentence("ask-one-off",
             "Count by hand on the failing case. Is each number here exactly the one you need?"),
    [(1.3, rewrite("A + 1", "A")),
     (1.3, rewrite("A - 1", "A")),
     (1.7, expressions.nearby_number),
     (1.8, rewrite("range(A)", "range(1, A)")),
     (1.8, rewrite("A", "A + 1", "A - 1", where=places.end_of_a_range)),
     (1.6, rewrite("range(A, -1)", "range(A, -1, -1)")),
     (1.9, expressions.whole_slice),
     (2.0, rewrite("A[1:]", "A[:-1]")),
     (2.0, rewrite("A[:-1]", "A[1:]")),
     (2.4, rewrite("range(A, B)", "range(B)")),
     (2.4, rewrite("A[B:C]", "A[B:B + C]")),
     (2.5, rewrite("A", "A + 1", "A - 1", where=places.counted_number))],
)
VALUE = EditKind(
    Sentence("ask-value",
             "Work this line out by hand on the failing case. Is that the value you meant?"),
    [(1.7, rewrite("A", "N + A", where=places.kept_number, N=places.unread_numbers)),
     (1.8, expressions.another_operator),
     (1.8, rewrite("True", "False")),
     (1.8, rewrite("False", "True")),
     (1.9, rewrite("-A", "A")),
     (2.0, expressions.variable_for_a_number),
     (2.0, borrowed.their_value),
     (2.2, rewrite("A = B", "A += B", where=places.variable_set)),
     (2.2, rewrite("A = B", "A = max(A, B)", "A = min(A, B)", where=places.number_set)),
     (2.6, rewrite("0", 'float("inf")', '-float("inf")', where=places.assigned)),
     (2.3, rewrite("A += B", "A = B", "A -= B", "A *= B")),
     (2.3, rewrite("A -= B", "A += B")),
     (2.4, rewrite("A = B", "A = A and B", where=places.flag_set)),
     (2.6, rewrite("A - B", "abs(A - B)")),
     (2.7, rewrite("A", "A[-1]", "[A[-1]]", where=places.shared_container)),
     (2.7, rewrite("A", "A + [N]", where=places.shared_container, N=places.pairs)),
     (2.8, rewrite("return A", "return N + A", where=places.returned_list, N=places.lists)),
     (2.8, rewrite("A += B", "A += N[B]", N=places.lists)),
     (2.8, rewrite("A + B", "A")),
     (2.8, rewrite("A - B", "A")),
     (2.9, rewrite("A", "A // 2", where=places.returned_number)),
     (3.0, rewrite("A[B]", "A"))],
    Reach.ANYTHING,
)
ADDS_FOR_ASSIGNS = EditKind(
    Sentence("ask-plus-equals",
             "Read this line sign by sign. Does it add to the variable, or replace it?"),
    [(0.8, rewrite("A = +B", "A += B")),
     (1.6, rewrite("A = -B", "A -= B"))],
    Reach.ONE_SLIP,
)
NAME = EditKind(
    Sentence("ask-name", "Read each name in this line. Does it hold what you need at this moment?"),
    [(1.0, names.misspelt_variable),
     (1.2, names.self_forgotten),
     (1.8, names.set_and_never_read),
     (2.0, names.another_pair_of_names),
     (2.0, names.another_attribute),
     (2.4, rewrite("A[-1]", "N", N=places.pairs)),
     (2.6, names.another_variable),
     (2.8, rewrite("A[0]", "A[N]", N=places.numbers))],
    Reach.ONE_SLIP,
)
ORDER = EditKind(
    Sentence("ask-order", "What comes first here, and what should come first?"),
    [(1.8, rewrite("A + B", "B + A")),
     (1.8, rewrite("A - B", "B - A")),
     (1.8, rewrite("A % B", "B % A")),
     (1.8, rewrite("A[B][C]", "A[C][B]")),
     (1.9, expressions.sorting_option),
     (2.0, rewrite("A = B", "B = A")),
     (2.3, rewrite("A += B", "A = B + A")),
     (2.3, expressions.neighbours_swapped),
     (2.5, rewrite("A", "-A", where=places.sorting_key)),
     (2.9, rewrite("A", "A[::-1]", where=places.returned_sequence))],
)
SIZE = EditKind(
    Sentence("ask-size", "Which length does this line measure, and which does it need?"),
    [(1.3, rewrite("len(A[B])", "len(A)")),
     (1.3, rewrite("len(A)", "len(A[0])"))],
)
FUNCTION = EditKind(
    Sentence("ask-function",
             "What exactly does the function or method in this line do? Is that what you need?"),
    [(1.4, rewrite("A.pop()", "A.pop(0)", "A.popleft()")),
     (1.4, rewrite("A.pop(B)", "A.pop(0)", "A.popleft()", "A.pop()")),
     (1.5, rewrite("A.append(B)", "heappush(A, B)", "heapq.heappush(A, B)",
                   where=places.beside_a_heap)),
     (1.5, rewrite("A.pop(0)", "heappop(A)", "heapq.heappop(A)", where=places.beside_a_heap)),
     (1.6, expressions.mixed_up(
         "min max", "any all", "len sum", "pop popleft", "pop remove", "append appendleft",
         "append extend", "append add", "list tuple", "sorted frozenset", "set frozenset",
         "sort sorted", "add update", "ljust rjust", "upper lower")),
     (1.6, names.misspelt_method),
     (1.6, rewrite("A.get(B)", "A.get(B, 0)")),
     (1.6, rewrite("A.reverse()", "A[::-1]", where=places.passed_on)),
     (2.0, rewrite("A[0]", "A.pop(0)", "A.popleft()", where=places.assigned)),
     (2.8, expressions.call_left_out)],
)
TYPE = EditKind(
    Sentence("ask-type",
             "What sort of thing is each part of this line: a number, a tuple, a list?"),
    [(2.0, expressions.list_for_tuple),
     (2.0, rewrite("{}", "set()")),
     (2.0, rewrite("[]", "{}", where=places.assigned)),
     (2.2, expressions.parts_of_pairs),
     (2.8, rewrite("A", "int(A)", "list(A)", where=places.text)),
     (2.8, rewrite("A", "str(A)", where=places.number_in_a_sum)),
     (3.0, rewrite("A.append(B)", "A.append(str(B))")),
     (3.2, rewrite("A", "len(A)", "tuple(A)", "list(A)", "[A]", "A[0]", "A[1]",
                   where=places.sequence)),
     (2.6, rewrite("A += B", "A.append(B)")),
     (2.8, rewrite("A > B", "len(A) > len(B)")),
     (2.8, rewrite("A < B", "len(A) < len(B)")),
     (2.4, rewrite("A", "N[A]", where=places.compared_index, N=places.lists)),
     (3.2, rewrite("A", "[A]", "A[0]", "A[1]", where=places.item_in_a_sum))],
)
BRACKETS = EditKind(
    Sentence("ask-brackets", "How does Python group the parts of this line?"),
    [(1.0, rewrite("A.append(B, C)", "A.append((B, C))")),
     (1.0, rewrite("A.add(B, C)", "A.add((B, C))")),
     (1.8, expressions.sum_in_brackets)],
    Reach.ONE_SLIP,
)
NOT_CALLED = EditKind(
    Sentence("ask-not-called", "Does this line call the method, or only name it?"),
    [(1.0, rewrite("A", "A()", where=places.method_only_named)),
     (1.0, rewrite("A[B]", "A(B)", where=places.method_with_square_brackets))],
    Reach.ONE_SLIP,
)
NO_SELF = EditKind(
    Sentence("ask-no-self", "What does Python hand to a method, before its other arguments?"),
    [(1.0, names.self_as_a_parameter)],
    Reach.ONE_SLIP,
)
BRACES = EditKind(
    Sentence("ask-braces", "Does Python fill in the braces of this text, or leave them as typed?"),
    [(1.0, expressions.f_string)],
    Reach.ONE_SLIP,
)
COMPARES = EditKind(
    Sentence("ask-compares", "Does this line change anything?"),
    [(0.8, rewrite("A == B", "A = B", where=places.whole_line))],
    Reach.ONE_SLIP, common.COMPARES,
)

# Lists.
COPY = EditKind(
    Sentence("ask-copy",
             "How many different lists are there after this line? Who else changes them?"),
    [(1.0, rewrite("[A] * B", "[A for _ in range(B)]", where=places.repeated_row)),
     (1.4, rewrite("A.copy()", "[list(row) for row in A]")),
     (1.4, rewrite("A", "A.copy()", where=places.shared_container))],
)
NEW_LIST = EditKind(
    Sentence("ask-new-list",
             "After this line, does the name still mean the list that the caller gave you?"),
    [(2.0, rewrite("A = B", "A[:] = B", where=places.list_parameter_set))],
)
TAKEN_APART = EditKind(
    Sentence("ask-taken-apart",
             "What is in this collection afterwards: one item, or the parts of one?"),
    [(1.5, rewrite("F(A)", "F([A])", where=places.collection_made))],
)
STARTS_EMPTY = EditKind(
    Sentence("ask-starts-empty", "What should be in this collection before the loop begins?"),
    [(2.2, rewrite("set()", "{N}", where=places.assigned, N=places.parameters)),
     (2.3, rewrite("set(A)", "{*A, N}", where=places.assigned, N=places.parameters)),
     (2.4, rewrite("set()", "set(N)", where=places.assigned, N=places.lists))],
)
GIVES_NONE = EditKind(
    Sentence("ask-gives-none", "What does this method return?"),
    [(0.8, lines.method_on_its_own_line)],
    Reach.ONE_SLIP, common.GIVES_NONE,
)

# Loops.
LOOP = EditKind(
    Sentence("ask-loop", "Which values does this loop go through? Print them."),
    [(1.6, rewrite("A", "A.items()", "A.values()", where=places.dictionary_looped_over)),
     (2.7, rewrite("A", "range(A)", "range(len(A))", "reversed(A)", "enumerate(A)",
                   where=places.looped_over))],
)
LOOP_OVER_A_COPY = EditKind(
    Sentence("ask-loop-over-a-copy",
             "What happens to this list while the loop is going through it?"),
    [(1.2, rewrite("A", "list(A)", where=places.looped_over))],
    Reach.ONE_SLIP, common.CHANGES_WHILE_LOOPING,
)
LEAVES_THE_LOOP = EditKind(
    Sentence("ask-leaves-the-loop", "After this line, which turns of the loop are still made?"),
    [(1.4, rewrite("break", "continue")),
     (1.4, rewrite("continue", "break")),
     (1.1, rewrite("pass", "continue", "break", where=places.in_a_loop)),
     (1.4, rewrite("return", "continue", "break", where=places.in_a_loop)),
     (2.4, rewrite("return A", "continue", "break", where=places.in_a_loop))],
    Reach.ONE_SLIP,
)
RETURNS_EARLY = EditKind(
    Sentence("ask-returns-early", "If this try fails, do the others still get their turn?"),
    [(1.3, rewrite("return A", "A", where=places.try_returned_in_a_loop)),
     (1.5, rewrite("return A", "if A:\n    return True", where=places.try_returned_in_a_loop)),
     (1.7, rewrite("return A", "if found := A:\n    return found",
                   where=places.try_returned_in_a_loop))],
    Reach.ONE_SLIP, common.RETURNS_EARLY,
)

# The order of lines.
INDENTATION = EditKind(
    Sentence("ask-indentation",
             "When should this line run: in each turn, only sometimes, or once at the end?"),
    [(1.2, lines.moved_left),
     (1.9, lines.moved_right)],
    Reach.ONE_SLIP,
)
SET_ONCE = EditKind(
    Sentence("ask-set-once", "How often should this be set afresh?"),
    [(1.0, lines.moved_into_init),
     (2.0, lines.moved_across_a_loop)],
)
TOO_EARLY = EditKind(
    Sentence("ask-too-early", "Does this line come at the right moment? Compare it with the next."),
    [(2.3, lines.moved_down)],
)
OVERWRITTEN = EditKind(
    Sentence("ask-overwritten",
             "The line above has just changed a variable. Which value does this one need?"),
    [(1.1, lines.assigned_together)],
)
WHOSE_VARIABLE = EditKind(
    Sentence("ask-whose-variable",
             "Whose variable does this line set: this function's own, or the one outside it?"),
    [(1.5, lines.declared)],
    Reach.ONE_SLIP,
)

# Results.
RESULT = EditKind(
    Sentence("ask-result", "What should the caller get back from here?"),
    [(1.2, rewrite("print(A)", "return A", where=places.whole_line)),
     (1.2, rewrite("print(A, B)", "return A, B", where=places.whole_line)),
     (1.2, rewrite("exit()", "return")),
     (2.4, rewrite("return []", "return [N]", N=places.parameters)),
     (2.6, rewrite("return True", "return N == 0", N=places.numbers)),
     (2.0, rewrite("return []", "return [[]]", 'return [""]')),
     (2.1, rewrite("return", "return N", N=places.results)),
     (2.1, rewrite("return A", "return N", where=places.plain_return, N=places.results)),
     (3.3, rewrite("return A", "return N", N=places.results))],
    Reach.ANYTHING,
)
PRINTED = EditKind(
    Sentence("ask-printed", "What does this line put on the screen?"),
    [(1.6, rewrite("return A", "print(A)"))],
)
RESULT_DROPPED = EditKind(
    Sentence("ask-result-dropped", "This line works something out. Where does the result go?"),
    [(1.3, rewrite("A", "return A", where=places.dropped)),
     (1.4, rewrite("A", "N += A", where=places.dropped, N=places.numbers_and_lists)),
     (1.5, rewrite("A", "N = A", where=places.dropped, N=places.numbers_and_lists)),
     (1.6, rewrite("A", "if A:\n    return True", where=places.dropped)),
     (1.9, rewrite("A", "N = A + N", where=places.dropped, N=places.lists))],
    Reach.ONE_SLIP, common.RESULTS_DROPPED,
)
NO_RESULT = EditKind(
    Sentence("ask-no-result", "What does the function return when it gets past this line?"),
    [(1.6, lines.result_at_the_end)],
    Reach.ONE_SLIP,
)

# Lines too many, or too few.
NOT_NEEDED = EditKind(
    Sentence("ask-not-needed", "What does this line do on the failing case? Do you want that?"),
    [(3.0, lines.removed)],
    Reach.ANYTHING,
)
LINE = EditKind(
    Sentence("ask-line", "What should this line achieve? Follow it by hand on the failing case."),
    [(2.4, borrowed.their_line)],
    Reach.ANYTHING,
)
EMPTY = EditKind(
    Sentence("ask-empty",
             "What does your code do when it is given nothing: an empty list, or an empty text?"),
    [(2.2, lines.case_for_nothing)],
)
UNDO_BEFORE = EditKind(
    Sentence("ask-undo-before",
             "When the search gets to this line, is everything as it was before the try?"),
    [(2.2, lines.undone(lines.item_taken_out, before=True))],
)
UNDO_AFTER = EditKind(
    Sentence("ask-undo-after", "After this line, is everything as it was before the try?"),
    [(2.2, lines.undone(lines.item_taken_out, before=False))],
)
MISSING_BEFORE = EditKind(
    Sentence("ask-missing-before",
             "Something is missing just before this line. What has to happen there, that your "
             "code does not do yet?"),
    [(2.2, lines.undone(lines.attribute_set_back, before=True)),
     (3.6, borrowed.their_line_added(before=True))],
    Reach.ANYTHING,
)
MISSING_AFTER = EditKind(
    Sentence("ask-missing-after",
             "Something is missing just after this line. What has to happen there, that your "
             "code does not do yet?"),
    [(2.0, lines.counted_on),
     (2.2, lines.undone(lines.attribute_set_back, before=False)),
     (2.4, lines.left_when_done),
     (3.0, lines.carried_on),
     (3.2, lines.item_kept),
     (3.2, lines.otherwise_set_afresh),
     (3.6, borrowed.their_line_added(before=False))],
    Reach.ANYTHING,
)

# fmt: on

KINDS = [value for value in list(globals().values()) if isinstance(value, EditKind)]
