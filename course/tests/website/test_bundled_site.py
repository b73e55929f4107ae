"""The whole of the real site, built once."""

import pytest
from playwright.sync_api import expect

from memcourse.content.course import Course, bundled_root

COURSE = Course()
LINKS = """() => [...document.querySelectorAll("a[href]")].map(link => link.href)"""
ANCHORS = """() => [...document.querySelectorAll("[id]")].map(element => element.id)"""
PASS = """async (ids) => {
    const store = await import("../assets/scripts/store.js");
    store.forgetAll();
    ids.forEach((id) => store.recordScore(id, 1, true, {}));
}"""


def test_it_has_every_lesson_notebook_and_page(public):
    wanted = [
        *(f"lessons/{lesson.id}/index.html" for lesson in COURSE.lessons),
        *(f"notebooks/{lesson.folder.name}.ipynb" for lesson in COURSE.lessons),
        *(f"reference/{name}/index.html" for name in ("cheat-sheet", "glossary")),
        *(f"manual/{path.stem}/index.html" for path in (bundled_root() / "docs").glob("*.md")),
    ]
    assert [name for name in wanted if not (public / name).is_file()] == []


def test_every_page_is_light_fits_a_phone_asks_no_other_site_and_links_soundly(public, serve, watch, page):
    site = serve(public)
    responses, faults = watch(page, site)
    page.set_viewport_size({"width": 360, "height": 740})
    links, places = set(), {site + path.relative_to(public).as_posix() for path in public.rglob("*") if path.is_file()}
    for index in sorted(public.rglob("index.html")):
        address = site + index.relative_to(public).as_posix().removesuffix("index.html")
        responses.clear()
        page.goto(address, wait_until="networkidle")
        loaded = {one.url: one.headers for one in responses if not one.headers["content-type"].startswith("image/")}
        assert address in loaded and sum(int(one["content-length"]) for one in loaded.values()) < 500_000, address
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
        links |= {link for link in page.evaluate(LINKS) if link.startswith("http://127.0.0.1")}
        places |= {address, *(f"{address}#{anchor}" for anchor in page.evaluate(ANCHORS))}
    assert not faults
    assert links - places == set()


def test_the_syllabus_continues_on_the_route_that_the_work_shows_and_writes_points_one_way(public, serve, page):
    site = serve(public)
    page.goto(f"{site}syllabus/")
    total = f"{sum(sum(COURSE.points(lesson).values()) for lesson in COURSE.lessons):,g} points"
    expect(page.locator(".mc-facts")).to_contain_text(total)
    expect(page.locator("[data-course] [data-score]")).to_have_text(f"0 of {total}")

    def items(number):
        return [item.id for item in COURSE.lesson(str(number)).items]

    whole, short = "Continue with lesson", "The short route: continue with lesson"
    for passed, words, address in [
        ([], "Start lesson 1", "why-memory/"),
        (items(1), f"{whole} 2", "buffer-memory/"),
        (["buffer-memory-quiz"], f"{whole} 2", "buffer-memory/"),
        (["front-desk"], f"{short} 3", "window-memory/#today-trim_messages"),
        (["front-desk", "last-exchanges"], f"{short} 3", "window-memory/#today-trim_messages"),
        (["front-desk", "entity-memory-quiz"], f"{short} 10", "profiles-and-schemas/"),
        (["front-desk", *items(4)], f"{whole} 5", "persistent-memory/"),
        ([*items(2), "last-exchanges"], f"{whole} 3", "window-memory/"),
        ([*items(2), *items(12)], f"{short} 14", "evaluating-memory/"),
        ([*items(9), *items(12)], f"{whole} 13", f"{COURSE.lesson('13').id}/"),
        (items(19), f"{whole} 20", "capstone/"),
    ]:
        page.evaluate(PASS, passed)
        link = page.locator("[data-continue]")
        assert (link.inner_text(), link.get_attribute("href")) == (words, f"{site}lessons/{address}"), passed


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_inspector_works_in_the_page_with_no_serious_axe_finding(public, serve, page, serious_findings, scheme):
    site = serve(public)
    page.emulate_media(color_scheme=scheme)
    for address in ("", "lessons/summary-memory/"):
        page.goto(site + address)
        inspector = page.locator(".mci").first
        inspector.get_by_label("Turn 2", exact=True).check()
        assert "Turn 2 of" in inspector.locator(".mci-turn:visible").inner_text()
        assert serious_findings(page) == [], address
