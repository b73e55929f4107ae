"""Two markers at the desk, in a real browser. The tests share one class, and each marks other students."""

import base64
import json
import re

import pytest
from playwright.sync_api import expect

LIVE = "<img src=x onerror='window.ran=1'><script>window.ran=1</script>"
DRAWING = f'<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"><script>{"top.ran=1;" * 100}</script></svg>'
COPIED = "A window that slides keeps the bill flat, and the newest turns are {} the next question is about."
WRITTEN = {
    "ada": "It is recent.",
    "bob": "It is recent.",
    "cy": f"So $x^2$ {LIVE} ![mine](data:image/svg+xml;base64,{base64.b64encode(DRAWING.encode()).decode()})",
    "dee": COPIED.format("what") + LIVE,
    "eve": COPIED.format("all that") + LIVE,
    "fay": "No idea.",
}


@pytest.fixture(scope="module")
def graded(new_classroom):
    classroom = new_classroom()
    classroom.enrol("dee", "eve", "fay")
    notebooks = {student: classroom.notebook(written=text) for student, text in WRITTEN.items()}
    notebooks["fay"] = classroom.notebook(f"def last_turns(turns, k):\n    return [{LIVE!r}]\n", written="No idea.")
    outputs = [{"data": {"text/html": LIVE, "text/plain": LIVE}}, {"data": {"application/javascript": "window.ran=1"}}]
    notebooks["cy"]["cells"].append({"cell_type": "code", "id": "own", "source": "1", "outputs": outputs})
    classroom.collect(**notebooks)
    classroom.grade()
    return classroom


@pytest.fixture(scope="module")
def server(graded, serve_desk):
    return serve_desk(graded.root)


@pytest.fixture
def marker(browser, server):
    """`marker(name, address)` opens a marking page in a browser of that marker's own."""
    contexts, errors = [], []

    def open_page(name, address):
        contexts.append(browser.new_context())
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("dialog", lambda dialog: dialog.accept())
        page.add_init_script(f"localStorage.setItem('memcourse-marker', {json.dumps(name)})")
        page.goto(f"{server.address}/desk/marking/windows?token={server.token}")
        page.goto(f"{server.address}/desk/marking/windows/{address}")
        if "similar" not in address:
            expect(page.locator("#add")).to_be_enabled()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


def marks(classroom):
    query = """
        SELECT student_id, manual_score FROM grade
        JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
        JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
        WHERE manual_score IS NOT NULL
    """
    return dict(classroom.sql(query))


def test_marking_by_keyboard_alone(graded, marker):
    page = marker("Tess", "why")
    expect(page.locator("#identical")).to_contain_text("And 1 identical answer")
    page.keyboard.type("a3")
    page.keyboard.press("Tab")
    page.keyboard.type("Good, as $k$ is small.")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#editor")).to_be_hidden()

    # All at once, ahead of the server: tick, confirm, and comment on the next answer.
    held = []
    page.route("**/mark?*", lambda route: held.append(route), times=1)
    page.keyboard.type("1\ncNice")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(page.locator("#label")).to_have_text("Cy Twombly")
    expect(page.locator("#preview")).to_contain_text("Nice")
    page.keyboard.press("Escape")
    page.keyboard.type("s2,5\n")
    expect(page.locator("#label")).to_have_text("dee")
    assert marks(graded) == {"ada": 3, "bob": 3, "cy": 2.5}
    assert "Nice" not in str(graded.sql("SELECT manual_comment FROM comment WHERE manual_comment LIKE '%Good%'"))

    page.keyboard.type("k1")
    expect(page.locator("#preview")).to_contain_text("Good")
    page.get_by_label("Edit rubric item 1").click()
    page.locator("#item-points").fill("4")
    page.keyboard.press("Enter")
    expect(page.locator("#told")).to_contain_text(re.compile("Rescored 2 answers.*set by hand.*Cy Twombly"))
    assert marks(graded) == {"ada": 4, "bob": 4, "cy": 2.5}


def test_two_markers_keep_apart_and_a_clash_is_shown(graded, marker):
    tess, omar = marker("Tess", "why?student=dee"), marker("Omar", "why")
    expect(omar.locator("#label")).not_to_have_text("dee")
    omar.goto(tess.url)
    expect(omar.locator("#visitors")).to_contain_text("Tess")
    # A hidden tab does not refresh, and a reload drops a refresh under way, so a save is first to hear of another mark.
    omar.add_init_script("Object.defineProperty(document, 'hidden', {value: true})")
    omar.reload()
    expect(omar.locator("#add")).to_be_enabled()
    tess.keyboard.type("f")
    expect(tess.locator("#saved")).to_have_text("Saved")
    omar.keyboard.type("s1")
    expect(omar.locator("#problem")).to_contain_text(re.compile("not saved.*by Tess.*5 of 5", re.DOTALL))
    assert marks(graded)["dee"] == 5
    omar.get_by_role("button", name="Replace it with mine").click()
    expect(omar.locator("#source")).to_contain_text("Marked by Omar")
    expect(omar.locator("#earlier")).to_contain_text("Marked 5 by Tess")
    expect(tess.locator("#told")).to_contain_text("Marked by Omar")
    expect(tess.locator("#typed-score")).to_have_value("1")

    graded.mark("dee", "why", 3)
    omar.locator("#comment").fill("Hmm")
    expect(omar.locator("#problem")).to_contain_text("changed in formgrader")
    omar.get_by_role("button", name="Keep it, and drop mine").click()
    expect(omar.locator("#typed-score")).to_have_value("3")
    assert marks(graded)["dee"] == 3


def test_a_failed_save_is_shown_holds_the_page_and_survives_a_reload(graded, marker):
    page = marker("Tess", "why?student=eve")
    page.keyboard.type("s9")
    expect(page.locator("#problem")).to_contain_text("from 0 to 5")
    page.route("**/mark?*", lambda route: route.abort())
    page.locator("#typed-score").fill("4")
    page.locator("#comment").fill("Do not lose this.")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#problem")).to_contain_text("did not answer")
    page.reload()
    expect(page.locator("#saved")).to_have_text("Not saved")
    expect(page.locator("#comment")).to_have_value("Do not lose this.")
    expect(page.locator("#label")).to_have_text("eve")
    assert "eve" not in marks(graded)
    page.unroute("**/mark?*")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#saved")).to_have_text("Saved")
    assert marks(graded)["eve"] == 4


def test_pictures_maths_and_hidden_cases_are_shown_and_nothing_runs(marker):
    page = marker("Tess", "why?student=cy")
    page.set_viewport_size({"width": 360, "height": 700})
    expect(page.locator("#answer msup")).to_be_visible()
    expect(page.locator("#answer img")).to_have_js_property("naturalWidth", 40)
    expect(page.locator("#answer .printed")).to_have_text(LIVE)
    assert page.locator("#answer script").count() == 0 and page.evaluate("window.ran") is None
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    page = marker("Tess", "last-turns?student=fay")
    assert "SECRET" not in page.content()
    page.keyboard.type("h")
    expect(page.locator("#hidden-cases")).to_contain_text("SECRET-case")
    assert page.locator("#answer :is(script, img)").count() == 0


def test_close_answers_stand_side_by_side_and_hidden_names_never_reach_the_browser(graded, marker):
    before = marks(graded)
    page = marker("Tess", "why/similar")
    expect(page.locator(".pair h3")).to_have_text(["dee", "eve"])
    expect(page.locator(".pair mark").first).to_contain_text("keeps the bill flat")
    assert page.locator(".pair :is(script, img)").count() == 0
    with page.expect_navigation():
        page.get_by_label("Hide names").check()
    sent = page.content()
    with page.expect_response("**/state?*") as state:
        page.locator(".pair a").first.click()
    expect(page.locator("#label")).to_have_text(re.compile("Student [0-9a-f]{6}"))
    assert not re.search(rf"\b({'|'.join(WRITTEN)}|Lovelace|Twombly)\b", sent + state.value.text() + page.url)
    assert marks(graded) == before
