# case: tool-kept
# advice: The agent cannot run a tool that it was never given. Pass `tools` to `create_agent`.
from langchain.agents import create_agent
from langchain.agents.middleware import wrap_model_call
from langchain_core.messages import SystemMessage, trim_messages
from langgraph.checkpoint.memory import InMemorySaver

from memcourse import count_tokens


def make_trimming_agent(model, tools: list, instructions: str, budget: int):
    room = budget - count_tokens([SystemMessage(instructions)])

    @wrap_model_call
    def trim(request, handler):
        recent = trim_messages(request.messages, max_tokens=room, token_counter=count_tokens, start_on="human")
        return handler(request.override(messages=recent))

    return create_agent(model, system_prompt=instructions, middleware=[trim], checkpointer=InMemorySaver())
