# case: one-exchange
# advice: The notes are empty because names are found only during a load. Load each remark before you save it.
from langchain_classic.memory import ConversationEntityMemory


def import_rehearsal(llm, exchanges: list[list[str]], k: int) -> ConversationEntityMemory:
    memory = ConversationEntityMemory(
        llm=llm, k=k, chat_history_key="recent", input_key="remark", output_key="reply", return_messages=True
    )
    for remark, reply in exchanges:
        memory.save_context({"remark": remark}, {"reply": reply})
    return memory
