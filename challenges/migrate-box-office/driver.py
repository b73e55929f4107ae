from langchain_classic.memory import ConversationBufferWindowMemory
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult


class Scripted(BaseChatModel):
    """Numbers its replies, and records what it is sent."""

    sent: list

    @property
    def _llm_type(self):
        return "scripted"

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        self.sent.append([f"{message.type}: {message.text}" for message in messages])
        reply = f"Reply {len(self.sent)}"
        return ChatResult(generations=[ChatGeneration(message=AIMessage(reply))])


def drive(entry, k, old_exchanges, turns):
    """Each turn is a customer, a show and their words, or None to migrate again."""
    memories = {}
    for customer, count in old_exchanges.items():
        memories[customer] = ConversationBufferWindowMemory(k=k, input_key="input", return_messages=True)
        for number in range(1, count + 1):
            memories[customer].save_context({"input": f"Old question {number} from {customer}"}, {"text": "Old reply"})

    model = Scripted(sent=[])
    agent = entry(model, k, dict(memories))
    for turn in turns:
        if turn is None:
            agent = entry(model, k, dict(memories))
            continue
        customer, show, said = turn
        thread = {"configurable": {"thread_id": customer}}
        agent.invoke({"messages": [{"role": "user", "content": said}]}, thread, context={"show": show})
    return {
        "sent each turn": model.sent,
        "stored in the last thread": [message.text for message in agent.get_state(thread).values["messages"]],
        "messages in the old memories": [len(memory.chat_memory.messages) for memory in memories.values()],
    }
