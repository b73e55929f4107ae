# case: one-exchange
# advice: Name the variable with `chat_history_key`. This class has no `memory_key`, and ignores one if you pass it.
from langchain_classic.memory import ConversationEntityMemory


def import_rehearsal(llm, exchanges: list[list[str]], k: int) -> ConversationEntityMemory:
    memory = ConversationEntityMemory(
        llm=llm, k=k, memory_key="recent", input_key="remark", output_key="reply", return_messages=True
    )
    for remark, reply in exchanges:
        memory.load_memory_variables({"remark": remark})
        memory.save_context({"remark": remark}, {"reply": reply})
    return memory
