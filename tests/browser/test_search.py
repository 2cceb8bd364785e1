"""SearchLab, and the call tree's results, in real JupyterLab."""

from playwright.sync_api import expect

from tests.browser.jupyterlab import command, square

TOTAL = """
def total(numbers):
    return numbers[0] + total(numbers[1:]) if numbers else 0

kl.CallTree(kl.trace(total, [5, 2]))
"""
JUGS = """
def pourings(state):
    return [(3, 0), (0, 5)]

def explore(start, neighbours):
    seen, queue = {start}, [start]
    while queue:
        for there in set(neighbours(queue.pop(0))) - seen:
            seen.add(there)
            queue.append(there)
    return seen

kl.CallTree(kl.trace(explore, (0, 0), pourings))
"""


def test_a_race_and_a_recursion(run, page, server):
    labs = run('kl.SearchLab(target="h1", race="a_star")', TOTAL, "kl.CallTree(limit=3)", JUGS)
    race, recursion, tree, jugs = map(labs.nth, range(4))

    race.get_by_role("button", name="Next").click()
    queue = race.get_by_role("list", name="queue").get_by_role("listitem")
    expect(queue).to_have_text(["b6 joins", "c7 joins"])
    expect(race.locator(".kl-code .kl-leaves").first).to_contain_text("queue.popleft()")
    race.get_by_role("button", name="To the end").click()
    expect(race.get_by_role("grid", name="(A*): 7 opened")).to_be_visible()
    race.get_by_role("button", name="wall", exact=True).click()
    for name in ("f2", "g3"):
        square(race.get_by_role("grid").first, name).click()
    expect(race.get_by_role("status")).to_contain_text("There is no way")

    expect(recursion.get_by_role("treeitem")).to_have_text(
        ["total([5, 2])", "total([2])", "total([])"]
    )
    for _ in range(4):
        recursion.get_by_role("button", name="Next").click()
    expect(recursion.locator(".kl-ended .kl-note")).to_have_text(["returns 2", "returns 0"])
    expect(recursion.get_by_role("tree")).not_to_contain_text("returns 7")

    tree.get_by_label("show rejected calls").check()
    expect(tree.get_by_role("tree")).to_contain_text("past the limit")
    clipped = "notes => notes.filter((note) => note.scrollWidth > note.clientWidth).length"
    assert tree.locator(".kl-note").evaluate_all(clipped) == 0
    expect(jugs.get_by_role("treeitem").first).to_have_text("explore((0, 0), pourings)")
    assert jugs.get_by_role("tree").locator("code").evaluate_all(clipped) == 0

    command(page, "docmanager:save")
    saved = max(server.folder.glob("scratch-*"), key=lambda file: file.stat().st_mtime).read_text()
    assert "widget-view" not in saved and "total([2])  returns 2" in saved
