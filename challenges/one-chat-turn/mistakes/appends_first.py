# case: failure
# advice: The question was added before the call, so it stayed when the call failed. Change `history` only once you have the reply.
from langchain_core.messages import HumanMessage


def chat_turn(model, history: list, text: str) -> str:
    question = HumanMessage(text)
    history.append(question)
    reply = model.invoke(history)
    history.append(reply)
    return reply.text
