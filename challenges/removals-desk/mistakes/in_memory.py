# case: restart
# advice: The threads must be in the database. Give the agent `SqliteSaver(connection)`.
import json

from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver


class RemovalsDesk:
    def __init__(self, model, connection):
        self.saver = InMemorySaver()
        self.agent = create_agent(model, checkpointer=self.saver)

    def ask(self, user: str, chat: str, text: str) -> str:
        thread = {"configurable": {"thread_id": json.dumps([user, chat])}}
        return self.agent.invoke({"messages": [{"role": "user", "content": text}]}, thread)["messages"][-1].text

    def erase(self, user: str) -> None:
        thread_ids = {saved.config["configurable"]["thread_id"] for saved in self.saver.list(None)}
        for thread_id in thread_ids:
            if json.loads(thread_id)[0] == user:
                self.saver.delete_thread(thread_id)
