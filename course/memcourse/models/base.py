"""What the offline model and the real ones share: the record, the context window and the token count."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from zlib import crc32

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from pydantic import Field, PrivateAttr

from memcourse.models.errors import ModelError
from memcourse.models.record import Prompt, PromptLog, readable
from memcourse.models.tokens import TOKEN, count_tokens


class RecordingModel(BaseChatModel):
    """A chat model that keeps the prompts it receives."""

    context_window: int | None = Field(default=None, gt=0)
    """The most tokens that a prompt may hold. The oldest part of a longer one is dropped without a word."""

    _prompts: PromptLog = PrivateAttr(default_factory=PromptLog)

    def model_post_init(self, context: Any, /) -> None:
        super().model_post_init(context)
        if self.context_window and not self.profile:
            # SummarizationMiddleware's ("fraction", ...) limits read this.
            self.profile = {"max_input_tokens": self.context_window}

    @property
    def prompts(self) -> list[Prompt]:
        """Every call so far, oldest first. `prompts.clear()` starts afresh."""
        return self._prompts

    @property
    def last_prompt(self) -> Prompt:
        if not self._prompts:
            raise ModelError("This model has not been called yet, so it has no last prompt. Send it a message first.")
        return self._prompts[-1]

    def _record(self, prompt: Prompt, reply: BaseMessage) -> None:
        self._prompts.append(replace(prompt, reply=readable(reply)))

    def get_token_ids(self, text: str) -> list[int]:
        return [crc32(token.encode(errors="replace")) for token in TOKEN.findall(text)]

    def get_num_tokens(self, text: str) -> int:
        return count_tokens(text)

    def get_num_tokens_from_messages(self, messages: list[BaseMessage], tools: Sequence[Any] | None = None) -> int:
        return count_tokens(messages)
