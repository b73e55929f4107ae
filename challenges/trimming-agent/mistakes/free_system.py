# case: one-over
# advice: The system message is not in `request.messages`, but it is in the prompt. Subtract `count_tokens([SystemMessage(instructions)])` from the budget: as a message it costs more than its text alone.
from langchain.agents import create_agent
from langchain.agents.middleware import wrap_model_call
from langchain_core.messages import trim_messages
from langgraph.checkpoint.memory import InMemorySaver

from memcourse import count_tokens


def make_trimming_agent(model, tools: list, instructions: str, budget: int):
    room = budget - count_tokens(instructions)

    @wrap_model_call
    def trim(request, handler):
        recent = trim_messages(request.messages, max_tokens=room, token_counter=count_tokens, start_on="human")
        return handler(request.override(messages=recent))

    return create_agent(model, tools, system_prompt=instructions, middleware=[trim], checkpointer=InMemorySaver())
