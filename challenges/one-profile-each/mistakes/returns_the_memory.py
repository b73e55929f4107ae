# case: first
# advice: The manager returns memories, each with an `id` and a `content`. The profile is the `content`.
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
        return memories[0] if memories else None
