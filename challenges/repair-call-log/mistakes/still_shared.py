# case: separate
# advice: A list made in the class's body belongs to the class, so every log adds to the same one. Make it in `__init__`.
import json


class CallLog:
    messages = []

    def __init__(self, k: int):
        self.k = k

    def save(self, said: str, reply: str) -> None:
        self.messages += [["Customer", said], ["Clerk", reply]]

    def load(self) -> str:
        recent = self.messages[-2 * self.k :] if self.k else []
        return "\n".join(f"{speaker}: {text}" for speaker, text in recent)

    def dump(self) -> str:
        return json.dumps(self.messages)

    def restore(self, text: str) -> None:
        self.messages = json.loads(text)
