# case: carries-on
# advice: The code has moved, but the conversations have not. Put each into its thread with `update_state`.
from langchain.agents import create_agent
from langchain.agents.middleware import wrap_model_call
from langchain_core.messages import SystemMessage
from langgraph.checkpoint.memory import InMemorySaver


def migrate_box_office(model, k: int, memories: dict):
    @wrap_model_call
    def like_the_chain(request, handler):
        system = SystemMessage(f"You sell tickets for {request.runtime.context['show']}.")
        return handler(request.override(system_message=system, messages=request.messages[-(2 * k + 1) :]))

    agent = create_agent(model, middleware=[like_the_chain], checkpointer=InMemorySaver())
    return agent
