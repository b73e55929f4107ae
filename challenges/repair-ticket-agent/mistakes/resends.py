# case: once
# advice: The checkpointer already has the earlier messages, so those that you send again go in twice. Send only the new one.
from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware
from langgraph.checkpoint.memory import InMemorySaver


class TicketLine:
    def __init__(self, model, summarizer, limit: int):
        summarize = SummarizationMiddleware(summarizer, trigger=("messages", limit), keep=("messages", 1))
        self.agent = create_agent(model, middleware=[summarize], checkpointer=InMemorySaver())
        self.said = {}

    def ask(self, customer: str, text: str) -> str:
        thread = {"configurable": {"thread_id": customer}}
        self.said.setdefault(customer, []).append({"role": "user", "content": text})
        state = self.agent.invoke({"messages": self.said[customer]}, thread)
        return state["messages"][-1].text
