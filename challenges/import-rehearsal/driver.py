from langchain_core.language_models import LLM
from langchain_core.messages import BaseMessage


class NoteTaker(LLM):
    """Takes capitalised words for names, and adds each line to the note as it is."""

    @property
    def _llm_type(self):
        return "note-taker"

    def _call(self, prompt, stop=None, run_manager=None, **kwargs):
        before, _, after = prompt.rpartition("Human: ")
        line = after.splitlines()[0]
        if not prompt.endswith("Updated summary:"):
            return ", ".join(word for word in line.split() if word.istitle()) or "NONE"
        note = before.rpartition("Existing summary of ")[2].splitlines()[1]
        return f"{note} {line}."


def plain(value):
    if isinstance(value, list):
        return [f"{item.type}: {item.content}" if isinstance(item, BaseMessage) else item for item in value]
    return value


def drive(entry, exchanges, k, later, question):
    """Import the log, play the `later` remarks as the chain would, and return what the question loads."""
    memory = entry(NoteTaker(), exchanges, k)
    for remark in later:
        inputs = {"play": "Hamlet", "remark": remark}
        memory.load_memory_variables(inputs)
        memory.save_context(inputs, {"mood": "calm", "reply": "Noted"})
    loaded = memory.load_memory_variables({"play": "Hamlet", "remark": question})
    return {key: plain(value) for key, value in loaded.items()}
