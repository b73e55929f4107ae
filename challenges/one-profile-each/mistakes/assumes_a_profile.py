# case: small-talk-first
# advice: When there is no profile yet and nothing to learn, the manager returns an empty list. Look before you take `[0]`.
from langmem import create_memory_manager


class ProfileBook:
    def __init__(self, model, schema):
        self.manager = create_memory_manager(model, schemas=[schema], enable_inserts=False)
        self.memories = {}

    def hear(self, user_id: str, text: str) -> None:
        messages = [{"role": "user", "content": text}]
        existing = self.memories.get(user_id, [])
        self.memories[user_id] = self.manager.invoke({"messages": messages, "existing": existing})

    def profile(self, user_id: str):
        memories = self.memories.get(user_id)
        return memories[0].content if memories is not None else None
