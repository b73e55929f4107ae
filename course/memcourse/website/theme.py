"""Runs MkDocs on the generated pages, with the configuration and theme in `site/`."""

import logging
import os
from html import escape
from logging.handlers import BufferingHandler
from pathlib import Path

from memcourse.content.course import Course, bundled_root
from memcourse.website.layout import HOME, LAB, SYLLABUS, Layout, LessonPage
from memcourse.website.pages import Offer
from memcourse.website.python_files import LICENCES
from memgrader.errors import InputError

_Entry = dict[str, "str | list[_Entry]"]


def theme_files() -> dict[str, bytes]:
    """Our styles and scripts, by address."""
    site = bundled_root() / "site"
    paths = (path for path in (site / "assets").rglob("*") if path.is_file())
    return {path.relative_to(site).as_posix(): path.read_bytes() for path in paths}


def run_mkdocs(course: Course, layout: Layout, offer: Offer, source: Path, built: Path, url: str | None) -> None:
    os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")  # MkDocs is pinned below 2
    from mkdocs.commands.build import build
    from mkdocs.config import load_config
    from mkdocs.exceptions import MkDocsException

    warnings = BufferingHandler(capacity=10_000)
    warnings.setLevel(logging.WARNING)
    logging.getLogger("mkdocs").addHandler(warnings)
    try:
        config = load_config(
            str(bundled_root() / "site" / "mkdocs.yml"),
            docs_dir=str(source),
            site_dir=str(built),
            site_url=url,
            # MkDocs' templates escape nothing.
            site_name=escape(course.settings.title),
            site_description=escape(course.settings.description),
            nav=_navigation(layout),
        )
        config.extra["lessons"] = [_for_scripts(page, offer) for page in layout.lessons]
        config.extra["licences"] = LICENCES if offer.has_runner else ""
        config.plugins.on_startup(command="build", dirty=False)
        try:
            build(config)
        finally:
            config.plugins.on_shutdown()
    except MkDocsException as error:
        said = "\n".join(record.getMessage() for record in warnings.buffer)
        raise InputError(f"{course.root}: MkDocs refused the site. {error}\n{said}") from None
    finally:
        logging.getLogger("mkdocs").removeHandler(warnings)


def _for_scripts(page: LessonPage, offer: Offer) -> dict[str, object]:
    return {
        "id": page.lesson.id,
        "address": page.address,
        "number": page.number,
        "notebook": page.notebook.rpartition("/")[2],
        "items": {item.id: item.points for item in page.items},
        "inPage": page.ids_in_page(offer.runs),
        "written": [item.id for item in page.items if item.kind == "written"],
        "withheld": [item.id for item in page.items if item.is_challenge and offer.challenges[item.id].withheld_weight],
    }


def _navigation(layout: Layout) -> list[_Entry]:
    lessons = [_entry("Syllabus", SYLLABUS)]
    for part, pages in layout.parts:
        entries = [_entry(f"{page.number}. {page.lesson.title}", page.address) for page in pages]
        lessons += [{escape(part): entries}] if part else entries
    sections: dict[str, list[_Entry]] = {
        "Lessons": [*lessons, _entry("Go on in JupyterLab", LAB)],
        "Reference": [_entry(page.title, address) for address, page in layout.reference.items()],
        "Manual": [_entry(page.title, address) for address, page in layout.manual.items()],
    }
    tabs: list[_Entry] = [{title: entries} for title, entries in sections.items() if entries]
    return [_entry("Home", HOME), *tabs]


def _entry(title: str, address: str) -> _Entry:
    return {escape(title.replace("`", "")): f"{address}index.md"}
