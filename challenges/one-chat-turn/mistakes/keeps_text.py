# case: first-turn
# advice: A bare string in a history counts as the user's. Add the `AIMessage` itself, not its text.
from langchain_core.messages import HumanMessage


def chat_turn(model, history: list, text: str) -> str:
    question = HumanMessage(text)
    reply = model.invoke([*history, question])
    history.extend([question, reply.text])
    return reply.text
