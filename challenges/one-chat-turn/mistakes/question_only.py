# case: second-turn
# advice: The history is kept but never sent. The model knows only what you pass to `invoke`.
from langchain_core.messages import HumanMessage


def chat_turn(model, history: list, text: str) -> str:
    question = HumanMessage(text)
    reply = model.invoke([question])
    history.extend([question, reply])
    return reply.text
