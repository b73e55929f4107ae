# case: short
# advice: Without a checkpointer every call starts from nothing, so there is never anything to fold.
from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware


def make_agent(model, summarizer, limit: int, keep: int):
    summarize = SummarizationMiddleware(summarizer, trigger=("messages", limit), keep=("messages", keep))
    return create_agent(model, middleware=[summarize])
