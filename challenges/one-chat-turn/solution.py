from langchain_core.messages import HumanMessage


def chat_turn(model, history: list, text: str) -> str:
    question = HumanMessage(text)
    reply = model.invoke([*history, question])
    history.extend([question, reply])
    return reply.text
