# case: one-exchange
# advice: The chain has two inputs, so set `input_key` to the one that the memory should read.
from langchain_classic.memory import ConversationEntityMemory


def import_rehearsal(llm, exchanges: list[list[str]], k: int) -> ConversationEntityMemory:
    memory = ConversationEntityMemory(llm=llm, k=k, chat_history_key="recent", output_key="reply", return_messages=True)
    for remark, reply in exchanges:
        memory.load_memory_variables({"remark": remark})
        memory.save_context({"remark": remark}, {"reply": reply})
    return memory
