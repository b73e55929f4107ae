"""Uses the harness and the preloaded libraries once in the server, so that no child pays for their first use.

LangChain's first model call imports some forty modules, which would cost each child far more than its fork.
Nothing here may leave a thread running: a child would inherit the pool and not its workers.
"""

import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

from memgrader import channel, harness
from memgrader.job import Cell, Job

# Python specialises a function's bytecode after a few calls. Done in a child, that would copy the pages holding it.
_TIMES = 10
_JOB = Job((Cell("rehearsal", "def f(x):\n    return [{'a': y} for y in x]"),), "f", ([[1, "b"]],) * 2, 1)


def rehearse() -> None:
    for module, use in (("langchain_core", _chat), ("langgraph", _graph), ("spacy", _tokenize)):
        if module in sys.modules:
            with suppress(Exception):  # another version of the library is slower for this, and no less right
                use()
    for _ in range(_TIMES):
        list(harness.serve(channel.encode_job(_JOB)))


def _model() -> Any:
    if "memcourse.models" in sys.modules:  # the offline model is the one that answers will call
        return sys.modules["memcourse"].MemoryModel()
    return import_module("langchain_core.language_models.fake_chat_models").FakeListChatModel(responses=["Hello."])


def _chat() -> None:
    prompt = import_module("langchain_core.prompts").ChatPromptTemplate([("system", "Be brief."), ("user", "{text}")])
    for text in ("I live in Oslo, and I keep bees.", "Where do I live?") * _TIMES:
        (prompt | _model()).invoke({"text": text})


def _graph() -> None:
    graphs = import_module("langgraph.graph")
    saver = import_module("langgraph.checkpoint.memory").InMemorySaver
    for _ in range(_TIMES):
        if "langchain.agents" in sys.modules:
            summarize = import_module("langchain.agents.middleware").SummarizationMiddleware
            middleware = [summarize(_model(), trigger=("messages", 3), keep=("messages", 1))]
            graph = sys.modules["langchain.agents"].create_agent(_model(), middleware=middleware, checkpointer=saver())
        else:
            builder = graphs.StateGraph(graphs.MessagesState).add_node("echo", lambda state: state)
            graph = builder.set_entry_point("echo").compile(checkpointer=saver())
        for text in ("The 2 hives stand behind the shed.", "Where are they?"):
            graph.invoke({"messages": [{"role": "user", "content": text}]}, {"configurable": {"thread_id": "1"}})


def _tokenize() -> None:
    sys.modules["spacy"].blank("en")("Hello.")
