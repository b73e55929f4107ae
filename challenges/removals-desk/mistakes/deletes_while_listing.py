# case: erase
# advice: Collect the thread ids into a set first, and delete them after that loop has ended.
import json

from langchain.agents import create_agent
from langgraph.checkpoint.sqlite import SqliteSaver


class RemovalsDesk:
    def __init__(self, model, connection):
        self.saver = SqliteSaver(connection)
        self.agent = create_agent(model, checkpointer=self.saver)

    def ask(self, user: str, chat: str, text: str) -> str:
        thread = {"configurable": {"thread_id": json.dumps([user, chat])}}
        return self.agent.invoke({"messages": [{"role": "user", "content": text}]}, thread)["messages"][-1].text

    def erase(self, user: str) -> None:
        for saved in self.saver.list(None):
            thread_id = saved.config["configurable"]["thread_id"]
            if json.loads(thread_id)[0] == user:
                self.saver.delete_thread(thread_id)
