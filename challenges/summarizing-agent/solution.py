from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware
from langgraph.checkpoint.memory import InMemorySaver


def make_agent(model, summarizer, limit: int, keep: int):
    summarize = SummarizationMiddleware(summarizer, trigger=("messages", limit), keep=("messages", keep))
    return create_agent(model, middleware=[summarize], checkpointer=InMemorySaver())
