# case: folds
# advice: Without `trigger` the middleware never does anything.
from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware
from langgraph.checkpoint.memory import InMemorySaver


def make_agent(model, summarizer, limit: int, keep: int):
    summarize = SummarizationMiddleware(summarizer, keep=("messages", keep))
    return create_agent(model, middleware=[summarize], checkpointer=InMemorySaver())
