# case: one-exchange
# advice: The exchanges came back as one string. Set `return_messages=True` to get a list of messages.
from langchain_classic.memory import ConversationEntityMemory


def import_rehearsal(llm, exchanges: list[list[str]], k: int) -> ConversationEntityMemory:
    memory = ConversationEntityMemory(llm=llm, k=k, chat_history_key="recent", input_key="remark", output_key="reply")
    for remark, reply in exchanges:
        memory.load_memory_variables({"remark": remark})
        memory.save_context({"remark": remark}, {"reply": reply})
    return memory
