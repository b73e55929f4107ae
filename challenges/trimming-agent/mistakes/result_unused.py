# case: trims
# advice: `trim_messages` returns a new list and changes nothing. Send it with `request.override(messages=...)`.
from langchain.agents import create_agent
from langchain.agents.middleware import wrap_model_call
from langchain_core.messages import SystemMessage, trim_messages
from langgraph.checkpoint.memory import InMemorySaver

from memcourse import count_tokens


def make_trimming_agent(model, tools: list, instructions: str, budget: int):
    room = budget - count_tokens([SystemMessage(instructions)])

    @wrap_model_call
    def trim(request, handler):
        trim_messages(request.messages, max_tokens=room, token_counter=count_tokens, start_on="human")
        return handler(request)

    return create_agent(model, tools, system_prompt=instructions, middleware=[trim], checkpointer=InMemorySaver())
