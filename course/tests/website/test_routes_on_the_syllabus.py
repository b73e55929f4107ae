from memcourse.content import routes
from memcourse.content.course import Course
from memcourse.website.building import build_site


def test_the_syllabus_opens_with_the_routes_and_links_to_the_rest(tmp_path):
    root = tmp_path / "course"
    for folder in ("challenges", "lessons/01-only"):
        (root / folder).mkdir(parents=True)
    (root / "lessons/01-only/lesson.md").write_text("---\ntitle: Only\nminutes: 1\n---\n\n## Today: one\n")
    (root / "lessons/routes.md").write_text(
        "# Both ways\n\nGo [slowly](01-only/lesson.md#Today:-one) or [fast](routes.md#Fast).\n\n## Fast\n\nSkim it.\n"
    )
    build_site(Course(root), tmp_path / "site", tell=lambda _: None)
    syllabus = (tmp_path / "site/syllabus/index.html").read_text(encoding="utf-8")
    assert '<a href="../lessons/only/#today-one">slowly</a>' in syllabus
    assert '<a href="../reference/routes/#fast">fast</a>' in syllabus
    assert "Skim it." not in syllabus and syllabus.count("<h1") == 1


def test_a_lesson_on_a_route_ends_with_a_link_to_the_routes_next_stop(tmp_path, monkeypatch):
    root = tmp_path / "course"
    (root / "challenges").mkdir(parents=True)
    for name in ("01-one", "02-two", "03-three"):
        (root / "lessons" / name).mkdir(parents=True)
        (root / "lessons" / name / "lesson.md").write_text(f"---\ntitle: T{name}\nminutes: 1\n---\n\n## Now: `a_b`\n")
    (root / "lessons/routes.md").write_text(
        "# Ways\n\n## The fast way\n\nIt leaves out [2](02-two/lesson.md).\n\n| Read | Unlike |\n|---|---|\n"
        "| [1](01-one/lesson.md) | [2](02-two/lesson.md) |\n| [3](03-three/lesson.md#Now:-a_b) | |\n"
    )
    readings, read_routes = [], routes.read_routes
    monkeypatch.setattr(routes, "read_routes", lambda path: readings.append(path.name) or read_routes(path))
    build_site(Course(root), tmp_path / "site", tell=lambda _: None)
    assert readings == ["routes.md"]
    one, two, three = (
        (tmp_path / "site/lessons" / name / "index.html").read_text(encoding="utf-8")
        for name in ("one", "two", "three")
    )
    assert '<a href="../../reference/routes/#the-fast-way">The fast way</a> goes on with' in one
    assert '"../../lessons/three/#now-a_b"><strong>3. T03-three</strong>, from “Now: <code>a_b</code>”</a>' in one
    assert "mc-route" not in two + three
