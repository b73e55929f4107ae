"""The course's token count. It needs only the standard library, and no download."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

TOKENS_PER_MESSAGE = 3
# Up to eight letters, up to three digits, or any other visible character. CJK scripts cost a token a character.
TOKEN = re.compile(r"[^\W\d_\u2e80-\ud7ff]{1,8}|\d{1,3}|\S")


def content_text(content: Any) -> str:
    """The text of a message's content, which is a string or a list of blocks."""
    if isinstance(content, list):
        parts = (block.get("text") if isinstance(block, Mapping) else block for block in content)
        return "\n".join(str(part) for part in parts if part)
    return "" if content is None else str(content)


def count_tokens(text_or_messages: str | Iterable[Any]) -> int:
    """Count the tokens of a string, or of LangChain messages, role/content dicts or (role, content) pairs.

    A message costs its text, its tool calls, and three tokens for its role and delimiters.
    """
    if isinstance(text_or_messages, str):
        return len(TOKEN.findall(text_or_messages))
    if isinstance(text_or_messages, Mapping) or hasattr(text_or_messages, "content"):
        return _message_tokens(text_or_messages)
    if not isinstance(text_or_messages, Iterable):
        raise TypeError(f"count_tokens takes a string or a list of messages, not {type(text_or_messages).__name__}")
    return sum(map(_message_tokens, text_or_messages))


def _message_tokens(message: Any) -> int:
    content: Any
    calls = None
    if isinstance(message, str):
        content = message
    elif isinstance(message, Mapping) and ("content" in message or "role" in message):
        content, calls = message.get("content"), message.get("tool_calls")
    elif isinstance(message, tuple | list) and len(message) == 2:
        content = message[1]
    elif hasattr(message, "content"):
        content, calls = message.content, getattr(message, "tool_calls", None)
    else:
        raise TypeError(f"count_tokens needs messages with a role and content, but got {message!r:.60}")
    texts = [content_text(content), *map(call_text, calls or ())]
    return TOKENS_PER_MESSAGE + sum(map(count_tokens, texts))


def call_text(call: Mapping[str, Any]) -> str:
    """A tool call, in LangChain's or OpenAI's form, as it is counted and shown."""
    call = call.get("function", call)
    arguments = call.get("args", call.get("arguments", {}))
    if not isinstance(arguments, str):
        arguments = json.dumps(arguments, ensure_ascii=False, default=str)
    return f"{call.get('name', '')}({arguments})"
