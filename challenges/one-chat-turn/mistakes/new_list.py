# case: first-turn
# advice: `history = ...` makes a new list that the caller never sees. Use `append` or `extend` on the one you were given.
from langchain_core.messages import HumanMessage


def chat_turn(model, history: list, text: str) -> str:
    question = HumanMessage(text)
    reply = model.invoke([*history, question])
    history = [*history, question, reply]
    return reply.text
