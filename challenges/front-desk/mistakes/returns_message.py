# case: remembers
# advice: That is the whole message. Return its `.text`.
from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver


class FrontDesk:
    def __init__(self, model, instructions: str):
        self.checkpointer = InMemorySaver()
        self.agent = create_agent(model, system_prompt=instructions, checkpointer=self.checkpointer)

    def ask(self, customer: str, text: str) -> str:
        thread = {"configurable": {"thread_id": customer}}
        state = self.agent.invoke({"messages": [{"role": "user", "content": text}]}, thread)
        return state["messages"][-1]

    def forget(self, customer: str) -> None:
        self.checkpointer.delete_thread(customer)
