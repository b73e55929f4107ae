"""Fills templates. In an HTML template every value is escaped, so a student's text stays text."""

from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, select_autoescape
from markdown_it import MarkdownIt
from markupsafe import Markup

from memcourse.notebooks.highlighting import python_html
from memgrader.report import FAILED_MARK, MARKS, VERDICT_WORDS
from memgrader.results import show_points


@cache
def environment(package: str = "memcourse.notebooks") -> Environment:
    """Return the templates in `package`, which may include the ones here."""
    jinja = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("memcourse.notebooks")]),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    markdown = MarkdownIt("commonmark", {"html": False})
    jinja.filters.update(
        points=show_points,
        mark=lambda verdict: MARKS.get(verdict, FAILED_MARK),
        in_words=VERDICT_WORDS.__getitem__,
        markdown=lambda text: Markup(markdown.renderInline(text.strip())),
        python=python_html,
    )
    return jinja


def render(template: str, **values: object) -> str:
    return environment().get_template(template).render(values).strip()
