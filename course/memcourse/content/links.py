"""The links and pictures in a course's Markdown, which each output rewrites in its own way."""

import base64
import mimetypes
import re
from collections.abc import Callable
from pathlib import Path

_CODE_OR_LINK = re.compile(
    r"^(?P<fence>`{3,}|~{3,})(?s:.*?)^(?P=fence)[`~]* *$|`[^`\n]+`"
    r"|(?P<label>!?\[(?:[^\[\]]|\[[^\]]*\])*\])\((?P<target>[^()\s]+)\)",
    re.MULTILINE,
)


def rewrite_links(markdown: str, rewrite: Callable[[str], str | None]) -> str:
    """Pass each relative target, such as `../03-window-memory/lesson.md` or `flow.svg`, through `rewrite`.

    Where that returns None, only the link's text remains.
    """

    def replace(match: re.Match[str]) -> str:
        if not match["target"] or re.match(r"[a-z]+:|#", match["target"]):
            return match[0]
        target = rewrite(match["target"])
        return f"{match['label']}({target})" if target else match["label"].removeprefix("!")[1:-1]

    return _CODE_OR_LINK.sub(replace, markdown)


def embedded_picture(path: Path) -> str | None:
    """The file as a `data:` address, if it is a picture."""
    kind = mimetypes.guess_type(path)[0] or ""
    if kind.startswith("image/") and path.is_file():
        return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
    return None
