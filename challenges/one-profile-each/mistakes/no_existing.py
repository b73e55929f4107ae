# case: keeps-fields
# advice: The earlier fields are gone. Pass the user's profile as `existing`, and turn inserts off, so that the model patches it instead of starting another.
from langmem import create_memory_manager


class ProfileBook:
    def __init__(self, model, schema):
        self.manager = create_memory_manager(model, schemas=[schema], enable_inserts=False)
        self.memories = {}

    def hear(self, user_id: str, text: str) -> None:
        messages = [{"role": "user", "content": text}]
        self.memories[user_id] = self.manager.invoke({"messages": messages})

    def profile(self, user_id: str):
        memories = self.memories.get(user_id)
        return memories[0].content if memories else None
