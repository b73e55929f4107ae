# case: once
# advice: `limit` counts messages, not tokens, so the trigger is `("messages", limit)`.
from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware
from langgraph.checkpoint.memory import InMemorySaver


class TicketLine:
    def __init__(self, model, summarizer, limit: int):
        summarize = SummarizationMiddleware(summarizer, trigger=("tokens", limit), keep=("messages", 1))
        self.agent = create_agent(model, middleware=[summarize], checkpointer=InMemorySaver())

    def ask(self, customer: str, text: str) -> str:
        thread = {"configurable": {"thread_id": customer}}
        state = self.agent.invoke({"messages": [{"role": "user", "content": text}]}, thread)
        return state["messages"][-1].text
