# case: replaces
# advice: `add_messages` appends to what the memory held. Replace the list, or call `memory.clear()` first.
import json

from langchain_classic.memory import ConversationSummaryBufferMemory, ConversationSummaryMemory
from langchain_core.messages import messages_from_dict, messages_to_dict


class MemoryPacker:
    def pack(self, memory) -> str:
        data = {"messages": messages_to_dict(memory.chat_memory.messages)}
        if field := self.summary_field(memory):
            data["summary"] = getattr(memory, field)
        return json.dumps(data)

    def unpack(self, text: str, memory) -> None:
        data = json.loads(text)
        memory.chat_memory.add_messages(messages_from_dict(data["messages"]))
        if field := self.summary_field(memory):
            setattr(memory, field, data["summary"])

    def summary_field(self, memory) -> str | None:
        if isinstance(memory, ConversationSummaryBufferMemory):
            return "moving_summary_buffer"
        if isinstance(memory, ConversationSummaryMemory):
            return "buffer"
        return None
