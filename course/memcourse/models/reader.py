"""The offline model's replies, without LangChain."""

import re
from collections.abc import Sequence

from memcourse.models.language.words import stems
from memcourse.models.turns import Tool, Turn


def answer(context: str, question: str) -> str:
    """What MemoryModel replies to `question` when `context` is its system message."""
    return respond([Turn("system", context), Turn("human", question)]).text


def respond(turns: Sequence[Turn], tools: Sequence[Tool] = (), choice: str = "auto") -> Turn:
    text = "\n".join(t.text for t in turns if t.role != "ai").rpartition("END OF EXAMPLE")[2]
    lines = [re.sub(r"^\w+: ", "", x) for x in text.splitlines() if not x.startswith("AI:") and not x.endswith(":")]
    said = [s for line in lines for s in re.split(r"(?<=[.?!]) ", line) if s] or [""]
    if text.endswith("New summary:"):
        return Turn("ai", " ".join([s for s in said if re.match(r"(I|My)\b", s)][-8:]))
    if not said[-1].endswith("?"):
        return Turn("ai", "Got it.")
    wanted = set(stems(said[-1]))
    found = [s for s in said if not s.endswith("?") and wanted <= set(stems(s))]
    return Turn("ai", f"You said: {found[-1]}" if found else "I don't know.")
