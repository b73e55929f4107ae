# case: new-customer
# advice: The chain's `k` counts exchanges, and the new message comes on top: send `2 * k + 1` messages.
from langchain.agents import create_agent
from langchain.agents.middleware import wrap_model_call
from langchain_core.messages import SystemMessage
from langgraph.checkpoint.memory import InMemorySaver


def migrate_box_office(model, k: int, memories: dict):
    @wrap_model_call
    def like_the_chain(request, handler):
        system = SystemMessage(f"You sell tickets for {request.runtime.context['show']}.")
        return handler(request.override(system_message=system, messages=request.messages[-(k + 1) :]))

    agent = create_agent(model, middleware=[like_the_chain], checkpointer=InMemorySaver())
    for customer, memory in memories.items():
        agent.update_state({"configurable": {"thread_id": customer}}, {"messages": memory.chat_memory.messages})
    return agent
