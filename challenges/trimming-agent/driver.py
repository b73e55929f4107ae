from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import tool

from memcourse import count_tokens


@tool
def track() -> str:
    """Find the parcel."""
    return "In Leeds."


def drive(entry, instructions, budget, texts):
    """Say each text, or for None go on with a new agent. The model answers "Track it." with a tool call."""
    prompts = []

    class Model(BaseChatModel):
        @property
        def _llm_type(self):
            return "numbering"

        def bind_tools(self, tools, **kwargs):
            return self

        def get_num_tokens_from_messages(self, messages, tools=None):
            return count_tokens(messages)

        def _generate(self, messages, stop=None, run_manager=None, **kwargs):
            prompts.append([f"{message.type}: {message.text or '(calls a tool)'}" for message in messages])
            reply = AIMessage(f"Reply {len(prompts)}")
            if messages and messages[-1].text == "Track it.":
                reply = AIMessage("", tool_calls=[{"name": "track", "args": {}, "id": f"call-{len(prompts)}"}])
            return ChatResult(generations=[ChatGeneration(message=reply)])

    agent, stored = entry(Model(), [track], instructions, budget), 0
    for text in texts:
        if text is None:
            agent = entry(Model(), [track], instructions, budget)
        else:
            message = {"role": "user", "content": text}
            stored = len(agent.invoke({"messages": [message]}, {"configurable": {"thread_id": "kofi"}})["messages"])
    return {"prompts": prompts, "messages stored": stored}
