from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from memcourse import MemoryModel


class Listener(MemoryModel):
    """Keeps each prompt without reading it: the cases count messages, whatever they say."""

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        self.prompts.append(list(messages))
        return ChatResult(generations=[ChatGeneration(message=AIMessage("Noted."))])


def drive(entry, limit, keep, threads):
    """Play one turn for each name in `threads`. A name that begins with "new:" first makes another agent."""
    model, summarizer = Listener(), Listener()
    agent = entry(model, summarizer, limit, keep)
    summarised = []
    for turn, thread in enumerate(threads, 1):
        if thread.startswith("new:"):
            agent = entry(model, summarizer, limit, keep)
        before = len(summarizer.prompts)
        message = {"role": "user", "content": f"Table {turn} seats six guests."}
        # One checkpoint a turn is cheaper than one a step. Not `durability=`, which a wrapped agent might refuse.
        settings = {"thread_id": thread.removeprefix("new:"), "__pregel_durability": "exit"}
        agent.invoke({"messages": [message]}, {"configurable": settings})
        if len(summarizer.prompts) > before:
            summarised.append(turn)
    return {"messages sent to model": [len(prompt) for prompt in model.prompts], "turns with a summary": summarised}
