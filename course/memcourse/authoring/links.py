"""Links and pictures: each must lead somewhere, in a notebook and on the site."""

import mimetypes
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt

from memcourse.authoring.findings import Finding, as_note, complaint, line_at
from memcourse.content.course import Course
from memcourse.content.links import rewrite_links
from memgrader.loading import read_text, suggest

_MARKDOWN = MarkdownIt("commonmark").enable("table")
_IN_HTML = re.compile(r"""<(img|a)\b[^>]*?\b(?:src|href)=["']([^"']*)["'][^>]*""")


@dataclass(frozen=True)
class Link:
    line: int
    target: str
    alt: str | None = None
    """None unless it is a picture."""

    @property
    def is_external(self) -> bool:
        return bool(re.match(r"[a-z]+:", self.target))

    def path(self, base: Path) -> Path:
        return (base / self.target.partition("#")[0]).resolve()


def links_in(text: str) -> Iterator[Link]:
    lines = text.split("\n")
    for block in _MARKDOWN.parse(text):
        start, end = block.map or (0, len(lines))
        for token in block.children or [block]:
            found: list[tuple[str, str | None]] = []
            if token.type in ("link_open", "image"):
                target = unquote(str(token.attrs.get("href", token.attrs.get("src"))))
                found = [(target, token.content if token.type == "image" else None)]
            elif token.type in ("html_block", "html_inline"):
                found = [(tag[2], _alt_of(tag[0]) if tag[1] == "img" else None) for tag in _tags(token.content)]
            for target, alt in found:
                within = "\n".join(lines[start:end])
                yield Link(start + line_at(within, within.find(target)), target, alt)


def check_links(course: Course, path: Path, text: str, base: Path, *, whole: bool) -> Iterator[Finding]:
    """Short of the `whole` course, a link to a lesson or page that is not written yet is only noted."""
    rewritten: list[str] = []
    rewrite_links(text, rewritten.append)
    for link in links_in(text):
        if link.alt is not None and not link.alt.strip():
            remedy = "Say what it shows, between the square brackets."
            yield complaint(path, link.line, f"the picture {link.target[:60]} has no alt text. {remedy}")
        if link.is_external:
            if link.alt is not None and not link.target.startswith("data:"):
                remedy = "Keep a copy beside the lesson."
                yield complaint(path, link.line, f"the picture {link.target} needs the network. {remedy}")
        elif link.target.startswith("#"):
            if problem := _no_anchor(text, link.target[1:]):
                yield complaint(path, link.line, f"{link.target} {problem}")
        elif problem := _leads_nowhere(course, link, base):
            found = complaint(path, link.line, f"{link.target or 'an empty link'} {problem}")
            to_come = not whole and link.path(base).suffix == ".md" and link.path(base).parent != base.resolve()
            yield as_note(found) if to_come else found
        elif link.target not in rewritten:
            remedy = "Write it as [text](target), with no title, and no space in the target."
            yield complaint(path, link.line, f"{link.target} would be a dead link in a notebook. {remedy}")


def _leads_nowhere(course: Course, link: Link, base: Path) -> str:
    target, anchor = link.path(base), link.target.partition("#")[2]
    pages = [*(folder / "lesson.md" for folder in course.lesson_folders.values()), *course.root.glob("lessons/*.md")]
    if not target.exists():
        return "does not exist. Correct the link, or add the file."
    if link.alt is not None:
        if not target.is_file() or not (mimetypes.guess_type(target)[0] or "").startswith("image/"):
            return "is not a picture. Use an SVG, PNG, JPEG or GIF file."
        return "" if target.is_relative_to(course.root) else "is outside the course. Keep a copy beside the lesson."
    if target not in (page.resolve() for page in pages):
        return "is not in a student's workspace. Link to a lesson.md, a page in lessons/, or a web address."
    return _no_anchor(read_text(target), anchor) if anchor else ""


def _no_anchor(text: str, anchor: str) -> str:
    """Jupyter and the site spell an anchor differently, so only its letters and digits count."""
    tokens = _MARKDOWN.parse(re.sub(r"(?s)\A---\n.*?\n---\n", "", text))
    names = [tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open"]
    names += re.findall(r"""\b(?:id|name)=["']([\w-]+)["']""", text) + re.findall(r"<!-- *(quiz) *-->", text)
    slugs = [re.sub(r"[^\w-]", "", "-".join(name.lower().split())) for name in names]
    if re.sub(r"\W", "", anchor.lower()) in (slug.replace("-", "") for slug in slugs):
        return ""
    return f"names no heading. {suggest(anchor, slugs) if slugs else 'Remove the anchor.'}"


def _tags(html: str) -> Iterator[re.Match[str]]:
    return _IN_HTML.finditer(re.sub(r"(?s)<!--.*?-->", "", html))


def _alt_of(tag: str) -> str:
    found = re.search(r"""\balt=["']([^"']*)""", tag)
    return found[1] if found else ""
